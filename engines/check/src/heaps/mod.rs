//! The theory of heap games, with which a proof covers heaps too large to search.

mod sequence;

use std::ops::Range;

use parlour_files::binary::{Fact, Header};
use parlour_rules::{AnyGame, Error, Limits, Result, Score, Value, mex};
use sequence::Sequence;

use crate::fact_store::Bounds;
use crate::faults::require;
use crate::rules::{SPRAGUE_GRUNDY, known_spec};

/// A game whose theory the checker knows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HeapGame {
    /// Nim in either convention.
    Nim {
        /// Whoever moves last loses.
        misere: bool,
    },
    /// An octal game in normal play.
    Octal {
        /// Such as `0.77`.
        code: String,
    },
    /// Daisy in normal play. Its rows are heaps of Kayles.
    Daisy,
}

impl HeapGame {
    /// Which one `game` is, if the checker knows its theory.
    pub fn of(game: &AnyGame) -> Option<Self> {
        let spec = known_spec(
            game,
            &["nim heaps misere", "octal code heaps misere", "daisy petals misere"],
        )?;
        match (spec.name(), spec.get("misere")? == "true") {
            ("nim", misere) => Some(Self::Nim { misere }),
            ("octal", false) => Some(Self::Octal { code: spec.get("code")?.into() }),
            ("daisy", false) => Some(Self::Daisy),
            _ => None,
        }
    }

    /// The octal game whose Grundy values a proof must bring.
    pub fn code(&self) -> Option<&str> {
        match self {
            Self::Nim { .. } => None,
            Self::Octal { code } => Some(code),
            Self::Daisy => Some("0.77"),
        }
    }

    /// The key of the spec that, given one number, makes the start one heap or ring of that size.
    pub fn size_key(&self) -> &'static str {
        if *self == Self::Daisy { "petals" } else { "heaps" }
    }

    /// The sizes of the heaps or rows of a position. An unbroken ring counts as one.
    ///
    /// # Errors
    /// If the position is malformed.
    pub fn heaps(&self, position: &str) -> Result<Vec<u64>> {
        if *self != Self::Daisy {
            return position.split('-').map(|size| size.parse().map_err(Error::failed)).collect();
        }
        // The row that runs over the end of the text goes on at its beginning.
        let (head, tail) = position.split_once('.').unwrap_or(("", position));
        Ok(format!("{tail}{head}").split('.').map(|row| row.len() as u64).collect())
    }
}

/// A heap game with the Grundy values that have been checked for it.
#[derive(Debug)]
pub struct HeapTheory {
    game: HeapGame,
    sequence: Sequence,
}

impl HeapTheory {
    pub(crate) fn check(
        game: &AnyGame,
        header: &Header,
        values: Vec<u16>,
        limits: &Limits,
    ) -> Result<Self> {
        let game =
            HeapGame::of(game).ok_or_else(|| Error::failed("this game has no heap theory"))?;
        let sequence = match game.code() {
            Some(code) => Sequence::check(code, values, header.period, limits)?,
            None if header.period.is_none() => Sequence::default(),
            None => return Err(Error::failed("Nim has no period")),
        };
        Ok(Self { game, sequence })
    }

    pub(crate) fn values_checked(&self) -> u64 {
        self.sequence.values.len() as u64
    }

    pub(crate) fn lemmas(&self) -> Vec<&'static str> {
        if let HeapGame::Nim { .. } = self.game {
            return vec!["Bouton's theorem, and the distances that follow from it"];
        }
        let period = self.sequence.period.map(|_| "Guy and Smith's periodicity theorem");
        let rows = (self.game == HeapGame::Daisy)
            .then_some("that each row of a broken ring is a heap of Kayles");
        [Some(SPRAGUE_GRUNDY), period, rows].into_iter().flatten().collect()
    }

    /// The game.
    pub fn game(&self) -> &HeapGame {
        &self.game
    }

    /// The sizes from `first` on that stand for all the others, as their nimbers repeat.
    pub fn sizes_from(&self, first: u64) -> Option<Range<u64>> {
        let (start, length) = self.period_of_starts()?;
        Some(first..first.max(start).checked_add(length)?)
    }

    /// Passes if `claim`, about one heap or ring, holds of that and of every larger one.
    pub(crate) fn check_all_sizes(&self, claim: &Fact) -> Result<()> {
        let is_whole = self.game != HeapGame::Daisy || !claim.position.contains('.');
        let sizes = match self.game.heaps(&claim.position)?[..] {
            [size] if is_whole && claim.lengths.is_none() && !claim.is_empty() => {
                self.sizes_from(size)
            }
            _ => None,
        };
        let cause = "a claim for all sizes needs a period, and is of the value or nimber of one heap or ring";
        for size in sizes.ok_or_else(|| Error::failed(cause))? {
            let holds = self.nimber_of_start(size).is_some_and(|nimber| {
                let known = Fact::default().with_score(Score::new(Value::of_nimber(nimber), None));
                Bounds::of(&known).implies(Bounds::of(claim))
                    && claim.nimber.is_none_or(|own| own == nimber)
            });
            require(holds, || format!("the claim for all sizes fails at {size}"))?;
        }
        Ok(())
    }

    /// The nimber of a start that is one heap or one ring of this size, if the values reach it.
    pub fn nimber_of_start(&self, size: u64) -> Option<u64> {
        if self.game == HeapGame::Daisy && size > 2 {
            return Some(mex(vec![self.sequence.value(size - 1)?, self.sequence.value(size - 2)?]));
        }
        self.sequence.value(size)
    }

    /// A size from which [`nimber_of_start`](Self::nimber_of_start) repeats, and its period.
    pub fn period_of_starts(&self) -> Option<(u64, u64)> {
        let (start, length) = self.sequence.period?;
        Some((if self.game == HeapGame::Daisy { start.max(1) + 2 } else { start }, length))
    }

    /// What the theory says of a position.
    pub(crate) fn fact(&self, position: &str) -> Result<Fact> {
        let heaps = self.game.heaps(position)?;
        let mut fact = Fact::default();
        match self.game {
            HeapGame::Nim { misere } => {
                fact = fact.with_score(nim_score(&heaps, misere));
                fact.nimber = (!misere).then(|| heaps.iter().fold(0, |sum, size| sum ^ size));
            }
            HeapGame::Daisy if !position.contains('.') => {
                fact.nimber = self.nimber_of_start(position.len() as u64)
            }
            _ => {
                fact.nimber =
                    heaps.iter().try_fold(0, |sum, &size| Some(sum ^ self.sequence.value(size)?))
            }
        }
        Ok(fact)
    }
}

/// How long a position of Nim lasts, if the mover loses it: a ply for each counter, and one fewer in
/// misere play while a heap has more than one.
fn plies_if_lost(heaps: &[u64], misere: bool) -> Option<u128> {
    let counters: u128 = heaps.iter().map(|&size| u128::from(size)).sum();
    if misere && heaps.iter().all(|&size| size <= 1) {
        return (counters % 2 == 1).then_some(counters);
    }
    (heaps.iter().fold(0, |sum, size| sum ^ size) == 0).then(|| counters - u128::from(misere))
}

fn nim_score(heaps: &[u64], misere: bool) -> Score {
    if let Some(plies) = plies_if_lost(heaps, misere) {
        return Score::new(Value::Loss, plies.try_into().ok());
    }
    // A winning move makes the XOR zero or, at the end of a misere game, one.
    let sum = heaps.iter().fold(0, |sum, size| sum ^ size);
    let mut fastest = None;
    for (heap, &size) in heaps.iter().enumerate() {
        for left in [size ^ sum, size ^ sum ^ 1].into_iter().filter(|&left| left < size) {
            let mut after = heaps.to_vec();
            after[heap] = left;
            fastest = fastest
                .into_iter()
                .chain(plies_if_lost(&after, misere).map(|plies| plies + 1))
                .min();
        }
    }
    Score::new(Value::Win, fastest.unwrap_or(0).try_into().ok())
}
