//! The theory of heap games: Nim, the octal games and Daisy.

use parlour_files::binary::{BlockKind, Fact, Header};
use parlour_rules::{AnyGame, Error, Limits, Result, Score, Value, mex};

use super::family::Family;
use super::period::ByHeap;
use super::quotient::Quotient;
use super::sequence;
use crate::rules::{SPRAGUE_GRUNDY, known_spec};
use crate::source::Source;

/// A game whose theory the checker knows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeapGame {
    /// The octal game whose values a proof must bring, such as `0.77`; `None` for Nim.
    pub code: Option<String>,
    /// Daisy's rows are heaps of Kayles.
    pub is_daisy: bool,
    /// Whoever moves last loses.
    pub misere: bool,
}

impl HeapGame {
    /// Which one `game` is, if the checker knows its theory.
    pub fn of(game: &AnyGame) -> Option<Self> {
        let spec = known_spec(
            game,
            &["nim heaps misere", "octal code heaps misere", "daisy petals misere"],
        )?;
        let is_daisy = spec.name() == "daisy";
        let code = if is_daisy { Some("0.77") } else { spec.get("code") };
        Some(Self { code: code.map(Into::into), is_daisy, misere: spec.get("misere")? == "true" })
    }

    /// The sizes of the heaps or rows of a position. An unbroken ring counts as one.
    ///
    /// # Errors
    /// If the position is malformed.
    pub fn heaps(&self, position: &str) -> Result<Vec<u64>> {
        if !self.is_daisy {
            return position.split('-').map(|size| size.parse().map_err(Error::failed)).collect();
        }
        // The row that runs over the end of the text goes on at its beginning.
        let (head, tail) = position.split_once('.').unwrap_or(("", position));
        Ok(format!("{tail}{head}").split('.').map(|row| row.len() as u64).collect())
    }

    /// The Grundy value that these heaps have in Nim.
    pub fn nim_value(&self, heaps: &[u64]) -> u64 {
        let is_endgame = self.misere && heaps.iter().all(|&size| size <= 1);
        heaps.iter().fold(is_endgame.into(), |sum, size| sum ^ size)
    }
}

/// A heap game with the Grundy values, or the misere quotient, that have been checked for it.
#[derive(Debug)]
pub struct HeapTheory {
    game: HeapGame,
    /// Grundy values, or images in the quotient.
    values: ByHeap,
    quotient: Option<Quotient>,
}

impl HeapTheory {
    pub(super) fn check(
        game: &AnyGame,
        header: &Header,
        source: &Source<'_>,
        limits: &Limits,
    ) -> Result<Self> {
        let game =
            HeapGame::of(game).ok_or_else(|| Error::failed("this game has no heap theory"))?;
        let (mut values, mut quotient) =
            (ByHeap { listed: Vec::new(), period: header.period }, None);
        let Some(code) = &game.code else {
            let theory = header.period.is_none().then_some(Self { game, values, quotient });
            return theory.ok_or_else(|| Error::failed("Nim has no period"));
        };
        let digits: Vec<_> = code.chars().filter_map(|digit| digit.to_digit(8)).collect();
        if game.misere {
            let (monoid, images) = Quotient::read(&source.numbers(BlockKind::Quotient)?)?;
            monoid.check(&digits, &images, limits)?;
            (quotient, values.listed) = (Some(monoid), images);
        } else {
            values.listed = source.numbers(BlockKind::Grundy)?;
            sequence::check(&digits, &values.listed, limits)?;
        }
        values
            .check_period(digits.len() - 1, if game.misere { "images" } else { "Grundy values" })?;
        Ok(Self { game, values, quotient })
    }

    pub(super) fn values_checked(&self) -> u64 {
        self.values.listed.len() as u64
    }

    pub(super) fn lemmas(&self) -> Vec<&'static str> {
        let [sums, period] = match self.game {
            HeapGame { code: None, .. } => {
                return vec!["Bouton's theorem, and the distances that follow from it"];
            }
            HeapGame { misere: false, .. } => {
                [SPRAGUE_GRUNDY, "Guy and Smith's periodicity theorem"]
            }
            _ => [
                "Plambeck and Siegel's finite test of a misere quotient",
                "Plambeck's periodicity theorem for misere quotients",
            ],
        };
        let rows =
            self.game.is_daisy.then_some("that each row of a broken ring is a heap of Kayles");
        [Some(sums), self.values.period.map(|_| period), rows].into_iter().flatten().collect()
    }

    /// The game.
    pub fn game(&self) -> &HeapGame {
        &self.game
    }

    /// How many elements the misere quotient has, for the heaps that are covered.
    pub fn quotient_order(&self) -> Option<u64> {
        self.quotient.as_ref().map(|quotient| quotient.order() as u64)
    }

    /// A size from which the values of single heaps or rings repeat, and their period.
    pub fn period_of_starts(&self) -> Option<(u64, u64)> {
        let (start, length) = self.values.period?;
        Some((if self.game.is_daisy { start.max(1) + 2 } else { start }, length))
    }

    /// Once each heap that grows has reached the period, one period of steps stands for all.
    pub(super) fn family(&self, root: &str, steps: &[u64]) -> Result<Family<'_>> {
        let heaps = self.game.heaps(root)?;
        let fits = heaps.len() == steps.len() && !root.contains('.');
        let cause =
            "a claim for all sizes needs a period, and a step for each heap or for one ring";
        let (start, length) =
            self.period_of_starts().filter(|_| fits).ok_or_else(|| Error::failed(cause))?;
        let growing = Vec::from_iter(heaps.into_iter().zip(steps.iter().copied()));
        let wait = |&(heap, step): &(u64, u64)| {
            (step > 0).then(|| start.saturating_sub(heap).div_ceil(step))
        };
        let counts = 0..growing.iter().filter_map(wait).max().unwrap_or(0) + length;
        let member = move |count: u64| {
            let grown = |&(heap, step): &(u64, u64)| {
                u128::from(heap) + u128::from(count) * u128::from(step)
            };
            self.of_heaps(&Vec::from_iter(growing.iter().map(grown)), self.game.is_daisy)
        };
        Ok(Family { facts: Box::new(counts.map(member)), lemmas: Vec::new() })
    }

    /// What the theory says of a position.
    pub(super) fn fact(&self, position: &str) -> Result<Fact> {
        let heaps = self.game.heaps(position)?;
        if self.game.code.is_none() {
            let fact = Fact::default().with_score(nim_score(&heaps, self.game.misere));
            return Ok(Fact { nimber: Some(self.game.nim_value(&heaps)), ..fact });
        }
        let is_ring = self.game.is_daisy && !position.contains('.');
        Ok(self.of_heaps(&Vec::from_iter(heaps.into_iter().map(u128::from)), is_ring))
    }

    fn of_heaps(&self, heaps: &[u128], is_ring: bool) -> Fact {
        let value = match *heaps {
            [petals] if is_ring && petals > 2 => {
                let rows = [1, 2].map(|taken| self.value(&[petals - taken]));
                rows.into_iter().collect::<Option<_>>().map(mex)
            }
            _ => self.value(heaps),
        };
        let Some(value) = value else { return Fact::default() };
        let fact = Fact::default().with_score(Score::new(Value::of_nimber(value), None));
        Fact { nimber: (!self.game.misere).then_some(value), ..fact }
    }

    /// The nimber; in misere play, 0 for a loss and 1 for a win.
    fn value(&self, heaps: &[u128]) -> Option<u64> {
        let mut values = heaps.iter().map(|&heap| self.values.get(heap));
        Some(match &self.quotient {
            None => values.try_fold(0, |sum, value| Some(sum ^ value?))?.into(),
            Some(quotient) => {
                let image = values.try_fold(0, |all, image| Some(quotient.times(all, image?)))?;
                (!quotient.is_lost(image)).into()
            }
        })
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
