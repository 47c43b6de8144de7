//! Choosing the positions of a table.

use std::collections::BTreeSet;

use parlour_rules::{
    AnyGame, AnyOracle, AnyRanking, Error, KeyIndex, Limits, Position, Rank, RankSampler, Result,
    Rng, Value, bail_if, slices_from,
};

use super::sample;
use super::strategy::{MoveChooser, key_of};

const MOST_WALKED_POSITIONS: usize = 1 << 31;
/// A strategy from a search has at most so many positions, as it works for each.
const MOST_SEARCHED_POSITIONS: usize = 20_000;

/// Which positions a table lists. The default is all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableOptions {
    /// Only those at most this many plies from the root.
    pub depth: Option<u32>,
    /// Only one of each class of equivalent positions.
    pub symmetry: bool,
    /// Only those that can arise when the winner follows one strategy, each with its one move. In a
    /// drawn position the strategy is the mover's, and never loses.
    pub strategy: bool,
    /// A binary table has only win, draw or loss, and so is many times smaller.
    pub values_only: bool,
    /// Only so many of those positions, drawn uniformly.
    pub sample: Option<u64>,
    /// What the sample depends on.
    #[doc(hidden)]
    pub seed: u64,
}

/// Hears of a position, with its move if a strategy fixes one, and says whether to go on.
type Visitor<'a> = dyn FnMut(&Position, Option<&str>) -> Result<bool> + 'a;

/// The whole table of a ranked game's start lists every legal position, and keeps none in memory.
/// Any other has those of a breadth-first walk. They are kept as text and read back before use, so
/// that a row's moves fit its position as a reader will parse it.
pub(super) struct Selection<'a> {
    pub(super) count: u64,
    game: &'a AnyGame,
    options: TableOptions,
    /// A graph has arrows, and a strategy's has the opponent's positions too.
    is_graph: bool,
    pub(super) limits: &'a Limits,
    ranking: Option<&'a dyn AnyRanking>,
    seen: KeyIndex,
    texts: Vec<Box<str>>,
    text_bytes: usize,
    /// For a strategy, whether the strategist is to move in each position.
    is_strategists: Vec<bool>,
    strategy_moves: Vec<Option<String>>,
    /// The places of a sample among all the rows.
    sampled: Option<BTreeSet<u64>>,
}

impl<'a> Selection<'a> {
    pub(super) fn new(
        game: &'a AnyGame,
        oracle: &AnyOracle,
        root: &Position,
        options: TableOptions,
        is_graph: bool,
        limits: &'a Limits,
    ) -> Result<Self> {
        let (start, is_whole) = (game.start(), options.depth.is_none() && !options.strategy);
        let is_start = (root.text(), root.turn()) == (start.text(), start.turn());
        let ranking = game.ranking().filter(|_| is_whole && is_start && !is_graph);
        let (count, seen, texts, text_bytes, is_strategists, strategy_moves) = Default::default();
        let mut selection = Self {
            count,
            game,
            options,
            is_graph,
            limits,
            ranking,
            seen,
            texts,
            text_bytes,
            is_strategists,
            strategy_moves,
            sampled: None,
        };
        let mut rng = Rng::from_identity(options.seed, &["table", "sample"]);
        if let Some((ranking, wanted)) = ranking.zip(options.sample) {
            let sampler = RankSampler::new(ranking, root, &mut rng)?;
            if let Some(texts) =
                sample::by_rank(sampler, (wanted, options.symmetry), &mut rng, limits)?
            {
                return Ok(Self { count: wanted, ranking: None, texts, ..selection });
            }
        }
        if ranking.is_some() {
            let mut count = 0;
            selection.for_each(&mut |_, _| {
                count += 1;
                Ok(true)
            })?;
            selection.count = count;
        } else {
            selection.walk(oracle, root, is_whole)?;
        }
        if let Some(wanted) = options.sample.filter(|&wanted| wanted < selection.count) {
            limits
                .check_memory(wanted as f64 * 16.0, format_args!("a sample of {wanted} needs"))?;
            selection.sampled = Some(sample::of_numbers(selection.count, wanted, &mut rng));
            selection.count = wanted;
        }
        Ok(selection)
    }

    fn walk(&mut self, oracle: &AnyOracle, root: &Position, is_whole: bool) -> Result<()> {
        let (options, limits) = (self.options, self.limits);
        if let Some(classes) = root.class_count_estimate().filter(|_| is_whole) {
            limits.check_memory(
                classes * 64.0,
                format_args!("a table of some {classes:.1e} positions needs"),
            )?;
        }
        let (truth, mut chooser) =
            (oracle.evaluate(root)?, MoveChooser::new(oracle, options.symmetry, limits));
        let is_entire = options.strategy && options.depth.is_none();
        if is_entire {
            let may_circle =
                self.game.can_repeat() && truth.value != Value::Draw && truth.gain().is_none();
            bail_if!(
                may_circle,
                Error::undecided(
                    "the solver gives no distances, so a strategy of its moves might never finish"
                )
            );
            chooser.plan(self.game, root)?;
        }
        let is_searched = is_entire && !oracle.covers(root);
        self.add(root, truth.value != Value::Loss);
        let (mut depth, mut next) = (0, 0);
        while next < self.texts.len() {
            for number in std::mem::replace(&mut next, self.texts.len())..next {
                self.check_size()?;
                bail_if!(
                    is_searched && self.texts.len() > MOST_SEARCHED_POSITIONS,
                    Error::undecided(format_args!(
                        "the strategy has over {MOST_SEARCHED_POSITIONS} positions, the most for a search; \
                         try --symmetry or --depth, or for Hex a txt file, which is far smaller"
                    ))
                );
                self.expand(&chooser, number, options.depth == Some(depth))?;
            }
            depth += 1;
        }
        self.count = (0..self.texts.len()).filter(|&number| self.is_listed(number)).count() as u64;
        Ok(())
    }

    pub(super) fn for_each(&self, visit: &mut Visitor<'_>) -> Result<()> {
        let Some(sampled) = &self.sampled else { return self.for_all(visit) };
        let mut places = 0..;
        self.for_all(&mut |position, chosen| match places.next() {
            Some(place) if sampled.contains(&place) => visit(position, chosen),
            _ => Ok(true),
        })
    }

    /// The strategy's move in one of its positions, or in one that is equivalent and so has other names for its moves.
    pub(super) fn strategy_move(&self, position: &Position) -> Result<Option<(String, Position)>> {
        let number = self.seen.find(&self.key_of(position, true)).map(|number| number as usize);
        let Some((number, chosen)) =
            number.and_then(|number| Some((number, self.move_of(number)?)))
        else {
            return Ok(None);
        };
        let listed = self.game.parse_position(&self.texts[number])?;
        let key =
            |from: &Position, child: &Position| self.key_of(child, child.turn() == from.turn());
        let wanted = key(&listed, &listed.after(chosen)?);
        Ok(position.options()?.into_iter().find(|(_, child)| key(position, child) == wanted))
    }

    /// Whether the walk came to `position`.
    pub(super) fn has(&self, position: &Position, is_strategists: bool) -> bool {
        self.seen.find(&self.key_of(position, is_strategists)).is_some()
    }

    fn for_all(&self, visit: &mut Visitor<'_>) -> Result<()> {
        if let Some(ranking) = self.ranking {
            return self.enumerate(ranking, visit);
        }
        for number in (0..self.texts.len()).filter(|&number| self.is_listed(number)) {
            self.limits.check()?;
            if !visit(&self.game.parse_position(&self.texts[number])?, self.move_of(number))? {
                break;
            }
        }
        Ok(())
    }

    /// In a graph, the number of the `child` of `position`, which has the number `parent`.
    pub(super) fn arrow_to(
        &self,
        parent: u64,
        position: &Position,
        child: &Position,
    ) -> Option<u64> {
        self.is_graph.then(|| self.number_of(parent as usize, position, child))?.map(u64::from)
    }

    /// The start, and then from its slice down, which is the order of play.
    fn enumerate(&self, ranking: &dyn AnyRanking, visit: &mut Visitor<'_>) -> Result<()> {
        let start = self.game.start();
        let (top, start_text) = (ranking.rank_of(&start)?, start.text());
        if !visit(&start, None)? {
            return Ok(());
        }
        for slice in slices_from(top.slice, &|slice| ranking.next_slices(slice)).into_iter().rev() {
            for rank in (0..ranking.lengths()[slice]).map(|index| Rank { slice, index }) {
                if rank.index % 1024 == 0 {
                    self.limits.check()?;
                }
                let positions = match self.options.symmetry {
                    true => Vec::from_iter(ranking.position_at(rank).filter(|_| rank != top)),
                    false => ranking.positions_at(rank),
                };
                for position in
                    positions.iter().filter(|one| rank != top || one.text() != start_text)
                {
                    if !visit(position, None)? {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    fn move_of(&self, number: usize) -> Option<&str> {
        self.strategy_moves.get(number)?.as_deref()
    }

    fn is_listed(&self, number: usize) -> bool {
        self.is_graph || !self.options.strategy || self.move_of(number).is_some()
    }

    fn expand(&mut self, chooser: &MoveChooser<'_>, number: usize, is_last: bool) -> Result<()> {
        let position = self.game.parse_position(&self.texts[number])?;
        let is_strategists = self.is_strategists[number];
        let children = if self.options.strategy && is_strategists {
            let (text, child) = chooser
                .choose(&position, &|child| self.number_of(number, &position, child).is_some())?
                .unzip();
            self.strategy_moves.resize(number, None);
            self.strategy_moves.push(text);
            Vec::from_iter(child)
        } else if is_last {
            Vec::new()
        } else {
            position.children()?
        };
        for child in children.iter().filter(|_| !is_last) {
            self.add(child, is_strategists == (child.turn() == position.turn()));
        }
        Ok(())
    }

    pub(super) fn key_of(&self, position: &Position, is_strategists: bool) -> Vec<u8> {
        key_of(position, self.options.strategy && is_strategists, self.options.symmetry)
    }

    fn number_of(&self, parent: usize, position: &Position, child: &Position) -> Option<u32> {
        let is_strategists = self.is_strategists[parent] == (child.turn() == position.turn());
        self.seen.find(&self.key_of(child, is_strategists))
    }

    fn add(&mut self, position: &Position, is_strategists: bool) {
        if self.seen.insert(&self.key_of(position, is_strategists)).1 {
            let text = position.text();
            self.text_bytes += text.len();
            self.texts.push(text.into());
            self.is_strategists.push(is_strategists);
        }
    }

    fn check_size(&self) -> Result<()> {
        const OVERHEAD_PER_TEXT: usize = 48;
        let count = self.texts.len();
        let bytes = self.seen.memory() + self.text_bytes + count * OVERHEAD_PER_TEXT;
        let bytes = if count > MOST_WALKED_POSITIONS { f64::MAX } else { bytes as f64 };
        self.limits.check()?;
        self.limits.check_memory(bytes, format_args!("the table's first {count} positions need"))
    }
}
