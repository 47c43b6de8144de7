//! All that a proof asserts, by position.

use foldhash::HashMap;
use parlour_files::binary::Fact;
use parlour_rules::text::quoted;
use parlour_rules::{Error, Gain, Result, Score};

use crate::Rules;
use crate::nimbers::Nimbers;

/// The least and the most that a position can be worth to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bounds {
    pub(crate) lower: Score,
    pub(crate) upper: Score,
}

impl Bounds {
    /// What is true of every unfinished position.
    pub(crate) const UNFINISHED: Self = Self { lower: Score::loss_in(1), upper: Score::win_in(1) };

    pub(crate) fn exactly(score: Score) -> Self {
        Self { lower: score, upper: score }
    }

    #[inline]
    pub(crate) fn of_ending<R: Rules>(rules: &R, state: &R::State) -> Option<Self> {
        Some(Self::exactly(Score::new(rules.ending(state)?, Some(0))))
    }

    /// With what the rules see for themselves in an unfinished `state`.
    #[inline]
    pub(crate) fn with_evident<R: Rules>(self, rules: &R, state: &R::State) -> Self {
        rules.evident_bounds(state).map_or(self, |[lower, upper]| self.meet(Self { lower, upper }))
    }

    pub(crate) fn of(fact: &Fact) -> Self {
        Self {
            lower: fact.lower.unwrap_or(Score::loss_in(0)),
            upper: fact.upper.unwrap_or(Score::win_in(0)),
        }
    }

    pub(crate) fn before_move(self, same_mover: bool) -> Self {
        let [a, b] = [self.lower, self.upper].map(|score| score.before_move(same_mover));
        if same_mover { Self { lower: a, upper: b } } else { Self { lower: b, upper: a } }
    }

    pub(crate) fn meet(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    pub(crate) fn implies(self, other: Self) -> bool {
        other.lower <= self.lower && self.upper <= other.upper
    }
}

/// Reads the position that a proof names.
pub(crate) fn parse<R: Rules>(rules: &R, text: &str) -> Result<R::State> {
    rules.parse(text).map_err(|error| Error::failed(error).at(quoted(text)))
}

/// A fact, with its position as a key.
pub(crate) struct Entry<K> {
    key: K,
    bounds: Option<Bounds>,
    /// With the outline of the position.
    nimber: Option<(u64, u64)>,
    lengths: Option<(u64, u64)>,
    /// With the key of the levelled position.
    gain: Option<Box<(K, Gain)>>,
}

impl<K> Entry<K> {
    pub(crate) fn of<R: Rules<Key = K>>(rules: &R, fact: &Fact) -> Result<Self> {
        let state = parse(rules, &fact.position)?;
        let given = Bounds::of_ending(rules, &state).unwrap_or(Bounds::UNFINISHED);
        let bounds = fact.lower.or(fact.upper).map(|_| Bounds::of(fact).meet(given));
        let gain = rules.lead(&state).and_then(|lead| fact.gain(Some(lead)));
        let gain = gain.map(|gain| Box::new((rules.levelled_key(&state), gain)));
        let nimber = fact.nimber.map(|nimber| (nimber, rules.outline(&state)));
        Ok(Self { key: rules.key(&state), bounds, nimber, lengths: fact.lengths, gain })
    }
}

/// Every fact is checked on its own, so where several are about one position, all of them hold.
pub(crate) struct FactStore<R: Rules> {
    /// Few bounds are distinct, so a position holds only the number of its own.
    bounds: HashMap<R::Key, u32>,
    distinct_bounds: Vec<Bounds>,
    numbers: HashMap<Bounds, u32>,
    pub(crate) nimbers: Nimbers<R>,
    lengths: HashMap<R::Key, (u64, u64)>,
    gains: HashMap<R::Key, Gain>,
}

impl<R: Rules> Default for FactStore<R> {
    fn default() -> Self {
        Self {
            bounds: HashMap::default(),
            distinct_bounds: Vec::new(),
            numbers: HashMap::default(),
            nimbers: Nimbers::default(),
            lengths: HashMap::default(),
            gains: HashMap::default(),
        }
    }
}

impl<R: Rules> FactStore<R> {
    pub(crate) fn enter(&mut self, Entry { key, bounds, nimber, lengths, gain }: Entry<R::Key>) {
        self.gains.extend(gain.map(|entry| *entry));
        if let Some(nimber) = nimber {
            self.nimbers.enter(key.clone(), nimber);
        }
        self.lengths.extend(lengths.map(|lengths| (key.clone(), lengths)));
        if let Some(bounds) = bounds {
            let bounds = self.listed(&key).map_or(bounds, |earlier| earlier.meet(bounds));
            let number = *self.numbers.entry(bounds).or_insert_with(|| {
                self.distinct_bounds.push(bounds);
                self.distinct_bounds.len() as u32 - 1
            });
            self.bounds.insert(key, number);
        }
    }

    /// About how many bytes are in use. A key that is not a number owns more on the heap.
    pub(crate) fn memory(&self) -> usize {
        let per_key = size_of::<R::Key>() + if std::mem::needs_drop::<R::Key>() { 48 } else { 0 };
        2 * (self.bounds.len() + self.nimbers.len() + self.lengths.len() + self.gains.len())
            * (per_key + 8)
    }

    /// With `uses_nimbers`, a claim rests on them even if no fact does.
    pub(crate) fn lemmas(
        &self,
        rules: &R,
        uses_nimbers: bool,
    ) -> impl Iterator<Item = &'static str> {
        let nimbers =
            (uses_nimbers || self.nimbers.len() > 0).then(|| rules.nimber_lemma()).flatten();
        let sums = (!self.lengths.is_empty()).then_some("the lengths of independent parts add up");
        [nimbers, sums, nimbers.or(sums).and(rules.splitting_lemma())].into_iter().flatten()
    }

    #[inline]
    pub(crate) fn listed(&self, key: &R::Key) -> Option<&Bounds> {
        self.bounds.get(key).map(|&number| &self.distinct_bounds[number as usize])
    }

    /// What the proof or the end of the game says of `state`.
    pub(crate) fn bounds(&self, rules: &R, state: &R::State) -> Option<Bounds> {
        self.listed(&rules.key(state)).copied().or_else(|| Bounds::of_ending(rules, state))
    }

    pub(crate) fn has_gains(&self) -> bool {
        !self.gains.is_empty()
    }

    /// What the proof or the end of the game says is still to be scored.
    pub(crate) fn gain(&self, rules: &R, state: &R::State) -> Option<Gain> {
        let listed = || self.gains.get(&rules.levelled_key(state)).copied();
        rules.ending(state).map(|_| Gain::NONE).or_else(listed)
    }

    /// The shortest and longest ways to finish, if the proof has them for every summand.
    pub(crate) fn lengths(&self, rules: &R, state: &R::State) -> Option<(u64, u64)> {
        let of_part = |part: &R::State| {
            rules
                .ending(part)
                .map(|_| (0, 0))
                .or_else(|| self.lengths.get(&rules.key(part)).copied())
        };
        let add = |(shortest, longest): (u64, u64), part: &R::State| {
            let (more_at_least, more_at_most) = of_part(part)?;
            shortest.checked_add(more_at_least).zip(longest.checked_add(more_at_most))
        };
        rules.summands(state).unwrap_or_else(|| vec![state.clone()]).iter().try_fold((0, 0), add)
    }
}
