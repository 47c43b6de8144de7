//! The exact search for a puzzle that lists its queries.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use foldhash::HashMap;
use parlour_puzzle_rules::{
    Aim, LANES, Lanes, Measure, Query, QueryList, SecretPuzzle, Situation, Tree, capacities,
};
use parlour_rules::{Error, KeyIndex, Limits, Result};
use smallvec::SmallVec;

use super::scores::Classes;
use super::search::{NEVER, Node, Space, search_tree};

const MOST_SECRETS: usize = u16::MAX as usize;
const MOST_QUERIES: usize = 1 << 22;
/// Up to so many queries, every reply is worked out once and kept. A longer list is made anew for
/// each set of secrets, since few secrets may need few queries.
const MOST_TABLED_QUERIES: usize = 1 << 15;
/// With fewer secrets, it costs more to find the symmetry than it saves.
const FEWEST_FOR_SYMMETRY: usize = 12;
const REPLIES_BETWEEN_POLLS: usize = 1 << 20;

/// Whether the exact search is worth trying unasked.
pub fn is_within_reach(rules: &dyn SecretPuzzle, secrets: &[u32], aim: Aim) -> bool {
    const MOST_REPLIES: usize = 1 << 26;
    let most = if aim.minimise == Measure::Total { 1 << 12 } else { 1 << 13 };
    let queries = MOST_QUERIES.min(MOST_REPLIES / secrets.len());
    rules.solver().is_some()
        || secrets.len() <= most && rules.list(secrets, queries).is_some_and(|l| l.is_complete())
}

/// A best strategy, by the puzzle's own solver or else by a search of its list. `None` if no
/// strategy meets the aim. The situation must be open, with no pending query.
///
/// # Errors
/// `Undecided` if the puzzle is too large, or the limits run out.
pub fn exact_tree(
    rules: &dyn SecretPuzzle,
    situation: &Situation,
    aim: Aim,
    limits: &Limits,
) -> Result<Option<Tree>> {
    match rules.solver() {
        Some(own) => own.best_tree(&situation.secrets, aim, limits),
        None => {
            let space = Listed::new(rules, situation, limits)?;
            let found = search_tree(rules, &space, &situation.secrets, aim, limits);
            space.cut_short.into_inner().map_or(found, Err)
        }
    }
}

/// Places in the root's list of secrets.
type Set = SmallVec<[u16; 12]>;

#[derive(Clone)]
enum Ask {
    /// A place in the root's list of queries.
    Tabled(u32),
    Other(Box<[u32]>),
}

/// A query that is worth considering: its least cost, its largest class and its place in the list.
type Candidate = (u32, u16, u32);

struct Listed<'a> {
    rules: &'a dyn SecretPuzzle,
    root: &'a Situation,
    list: Arc<QueryList>,
    /// The replies to each block of the list, for each secret. Empty if the list is long.
    table: Vec<Lanes>,
    /// The winning guess for each secret. Empty if play ends by naming the answer.
    guesses: Vec<Ask>,
    answers: Vec<u32>,
    winning: Option<u8>,
    reply_count: usize,
    /// The most secrets that 0, 1, 2... queries can finish, while that is less than all.
    capacities: Vec<u16>,
    classes: RefCell<Classes>,
    limits: &'a Limits,
    /// Why a scan ended early. Its bounds are then wrong, and so is whatever the search returns.
    cut_short: OnceCell<Error>,
}

impl<'a> Listed<'a> {
    fn new(rules: &'a dyn SecretPuzzle, root: &'a Situation, limits: &'a Limits) -> Result<Self> {
        let secrets = &root.secrets;
        let list = (secrets.len() <= MOST_SECRETS).then(|| rules.list(secrets, MOST_QUERIES));
        let list = list.flatten().filter(|list| list.is_complete()).ok_or_else(|| {
            Error::undecided(format_args!(
                "an exact search takes at most {MOST_SECRETS} secrets and {MOST_QUERIES} {}",
                rules.nouns()[1]
            ))
        })?;
        let (mut table, mut places) = (Vec::new(), HashMap::default());
        if list.count() <= MOST_TABLED_QUERIES {
            let rows = list.block_count() * secrets.len();
            limits.check_memory((rows * LANES) as f64, "the table of replies needs")?;
            table = vec![[0; LANES]; rows];
            for (block, rows) in table.chunks_mut(secrets.len()).enumerate() {
                limits.check()?;
                rules.reply_block(&list, block, secrets, rows);
            }
            places.extend((0..list.count()).map(|index| (list.query(index), index as u32)));
        }
        let ask = |query: Query| match places.get(&query) {
            Some(&index) => Ask::Tabled(index),
            None => Ask::Other(query.into()),
        };
        let answers: Vec<_> = secrets.iter().map(|&secret| rules.answer(secret)).collect();
        let mut sorted = answers.clone();
        sorted.sort_unstable();
        let sharing = sorted.chunk_by(u32::eq).map(<[u32]>::len).max().unwrap_or(1) as u64;
        let capacities = capacities(rules).map(|answers| answers.saturating_mul(sharing));
        let capacities = capacities.take_while(|&most| most < secrets.len() as u64);
        Ok(Self {
            guesses: secrets.iter().filter_map(|&secret| rules.guess(secret)).map(ask).collect(),
            capacities: capacities.take(secrets.len()).map(|most| most as u16).collect(),
            winning: rules.winning_reply(),
            reply_count: rules.replies().len(),
            classes: Classes::new(rules).into(),
            cut_short: OnceCell::new(),
            limits,
            rules,
            root,
            list,
            table,
            answers,
        })
    }

    fn secrets(&self, set: &[u16]) -> Vec<u32> {
        set.iter().map(|&place| self.root.secrets[usize::from(place)]).collect()
    }

    fn rows(&self, block: usize) -> &[Lanes] {
        &self.table[block * self.answers.len()..][..self.answers.len()]
    }

    #[inline]
    fn reply(&self, ask: &Ask, place: u16) -> u8 {
        match *ask {
            Ask::Tabled(index) => {
                let (block, lane) = (index as usize / LANES, index as usize % LANES);
                self.table[block * self.answers.len() + usize::from(place)][lane]
            }
            Ask::Other(ref query) => self.rules.reply(query, self.root.secrets[usize::from(place)]),
        }
    }

    fn capacity(&self, depth: Option<u32>) -> u16 {
        depth.and_then(|depth| self.capacities.get(depth as usize)).map_or(u16::MAX, |&most| most)
    }

    /// Shows `each` the queries that tell some of `set` apart and leave no class too large for
    /// `depth_after`. Returns the list that they come from.
    #[inline]
    fn scan(
        &self,
        set: &[u16],
        depth_after: Option<u32>,
        mut each: impl FnMut(Candidate),
    ) -> Arc<QueryList> {
        if self.cut_short.get().is_some() {
            return self.list.clone();
        }
        let secrets = self.table.is_empty().then(|| self.secrets(set));
        let own_list = secrets.as_ref().and_then(|secrets| self.rules.list(secrets, MOST_QUERIES));
        let list = own_list.filter(|list| list.is_complete()).unwrap_or_else(|| self.list.clone());
        let size = set.len() as u16;
        let most = self.capacity(depth_after).max(1).min(size - 1);
        let capacities = &self.capacities[..self.capacities.partition_point(|&most| most < size)];
        let classes = &mut *self.classes.borrow_mut();
        let is_long = list.count() * set.len() > REPLIES_BETWEEN_POLLS;
        for block in 0..list.block_count() {
            if is_long && let Err(error) = self.limits.check() {
                self.cut_short.get_or_init(|| error);
                break;
            }
            match &secrets {
                Some(secrets) => classes
                    .count(secrets, |some, rows| self.rules.reply_block(&list, block, some, rows)),
                None => classes.count(set, |some, rows| {
                    let table = self.rows(block);
                    rows.iter_mut().zip(some).for_each(|(row, &at)| *row = table[usize::from(at)]);
                }),
            }
            let (largest, bound) = (classes.largest(), classes.lower_bound(capacities));
            for ((index, largest), bound) in list.indices(block).zip(largest).zip(bound) {
                if largest <= most {
                    each((u32::from(size) + u32::from(bound), largest, index as u32));
                }
            }
        }
        list
    }
}

impl Space for Listed<'_> {
    type Known = Set;
    type Ask = Ask;

    fn known(&self, secrets: &[u32]) -> Set {
        let place = |secret: &u32| self.root.secrets.partition_point(|own| own < secret) as u16;
        secrets.iter().map(place).collect()
    }

    fn query(&self, _: &[u32], ask: &Ask) -> Query {
        match ask {
            Ask::Tabled(index) => self.list.query(*index as usize),
            Ask::Other(query) => query.to_vec(),
        }
    }

    fn size(&self, set: &Set) -> u64 {
        set.len() as u64
    }

    fn parts(&self, set: &Set, ask: &Ask) -> Vec<Set> {
        let mut parts: Vec<_> = (0..self.reply_count).map(|_| Set::new()).collect();
        for &place in set {
            let reply = self.reply(ask, place);
            if Some(reply) != self.winning {
                parts[usize::from(reply)].push(place);
            }
        }
        parts.retain(|part| !part.is_empty());
        parts
    }

    fn lower_bound(&self, set: &Set, depth: Option<u32>) -> u64 {
        let answer = |&place: &u16| self.answers[usize::from(place)];
        if self.winning.is_none() && set.iter().all(|place| answer(place) == answer(&set[0])) {
            return 0;
        }
        let size = set.len() as u16;
        if depth == Some(0) || size > self.capacity(depth) {
            return NEVER;
        }
        let later =
            self.capacities.iter().skip(1).map(|&most| u64::from(size.saturating_sub(most)));
        u64::from(size) + later.sum::<u64>()
    }

    fn tighter_bound(&self, set: &Set, depth: Option<u32>) -> u64 {
        let mut least = u32::MAX;
        self.scan(set, depth.map(|depth| depth - 1), |(cost, ..)| least = least.min(cost));
        if least == u32::MAX { NEVER } else { least.into() }
    }

    /// Guessing one of n secrets costs 2n - 1 if that tells all apart, and 2n if it leaves one pair.
    /// No query that cannot win costs less than 2n.
    fn obvious(&self, set: &Set, depth: Option<u32>) -> Option<(u64, Ask)> {
        if self.guesses.is_empty() || set.len() > self.reply_count + 1 {
            return None;
        }
        let (size, mut nearly) = (set.len() as u32, None);
        for guess in set.iter().map(|&place| &self.guesses[usize::from(place)]) {
            let (mut seen, mut repeats) = ([0_u64; 4], 0);
            for reply in set.iter().map(|&place| self.reply(guess, place)) {
                let (word, bit) = (&mut seen[usize::from(reply / 64)], 1 << (reply % 64));
                repeats += u32::from(*word & bit != 0);
                *word |= bit;
                if repeats > 1 {
                    break;
                }
            }
            match repeats {
                0 => return Some((u64::from(2 * size - 1), guess.clone())),
                1 if nearly.is_none() => nearly = Some(guess),
                _ => {}
            }
        }
        let has_room = depth.is_none_or(|depth| depth >= 3);
        nearly.filter(|_| has_room).map(|guess| (u64::from(2 * size), guess.clone()))
    }

    fn offer(&self, set: &Set, node: &mut Node<'_, '_, Self>) -> Result<()> {
        let (mut candidates, upper_bound) = (Vec::new(), node.upper_bound());
        let list = self.scan(set, node.depth_after(), |candidate| {
            if u64::from(candidate.0) < upper_bound {
                candidates.push(candidate);
            }
        });
        candidates.sort_unstable();
        let secrets = self.secrets(set);
        let symmetry = (set.len() >= FEWEST_FOR_SYMMETRY).then(|| {
            let since_root = node.asked().iter().map(|ask| self.query(&[], ask));
            let asked: Vec<_> = self.root.asked.iter().cloned().chain(since_root).collect();
            self.rules.symmetry(&secrets, &asked)
        });
        let (mut seen, mut replies) = (KeyIndex::default(), Vec::new());
        for (bound, _, index) in candidates {
            if u64::from(bound) >= node.upper_bound() {
                break;
            }
            node.poll()?;
            if let Some(Some(canonical)) = &symmetry {
                let query = list.query(index as usize);
                if canonical(&query) != query {
                    continue;
                }
            }
            let ask = match self.table.is_empty() {
                true => Ask::Other(list.query(index as usize).into()),
                false => Ask::Tabled(index),
            };
            replies.clear();
            replies.extend(set.iter().map(|&place| self.reply(&ask, place)));
            if seen.insert(&replies).1 {
                node.consider(ask)?;
            }
        }
        Ok(())
    }

    fn heap_bytes(&self, set: &Set) -> usize {
        if set.spilled() { size_of_val(&set[..]) + 16 } else { 0 }
    }
}
