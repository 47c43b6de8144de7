//! The theorems with which a proof covers positions that are too large to search, and endless families of them.

mod family;
mod heaps;
mod hex;
mod period;
mod quotient;
mod sequence;
mod sprouts;

pub use family::Family;
pub use heaps::{HeapGame, HeapTheory};
pub use hex::{EmptyBoard, NO_STRATEGY};
use parlour_files::binary::{Fact, Header};
use parlour_rules::{AnyGame, Error, Limits, Result, bail_if};
pub use sprouts::SproutsStart;

use crate::fact_store::Bounds;
use crate::faults::require;
use crate::source::Source;

/// What the checker has established of one game, beyond single facts.
#[derive(Debug)]
#[non_exhaustive]
pub enum Theory {
    /// Of Nim, an octal game or Daisy.
    Heaps(HeapTheory),
    /// Of who wins an empty board of Hex.
    Hex(EmptyBoard),
    /// Of how long a game of Sprouts lasts.
    Sprouts(SproutsStart),
}

impl Theory {
    /// The one that `header` calls on, if any.
    pub(crate) fn check(
        source: &Source<'_>,
        header: &Header,
        game: &AnyGame,
        limits: &Limits,
    ) -> Result<Option<Self>> {
        require(header.heap_theory || header.period.is_none(), || {
            "it claims a period, but has no Grundy values".into()
        })?;
        let root = header.claims.first().filter(|_| header.theorem).map(|root| &root.position);
        let theory = if header.heap_theory {
            Some(Self::Heaps(HeapTheory::check(game, header, source, limits)?))
        } else if let Some(start) = root.and_then(|root| SproutsStart::of(game, root)) {
            start.replay(&header.extreme_games, limits)?;
            Some(Self::Sprouts(start))
        } else {
            root.and_then(|root| EmptyBoard::of(game, root)).map(Self::Hex)
        };
        let (is_named, has_games) = match theory {
            Some(Self::Hex(_)) => (true, false),
            Some(Self::Sprouts(_)) => (true, true),
            _ => (false, false),
        };
        require(
            header.theorem == is_named && header.extreme_games.is_empty() != has_games,
            || {
                "no theorem applies: one is for an empty board of Hex, and one for a start of Sprouts".into()
            },
        )?;
        Ok(theory)
    }

    /// How many values or moves were checked for it.
    pub(crate) fn steps_checked(&self) -> u64 {
        match self {
            Self::Heaps(heaps) => heaps.values_checked(),
            Self::Hex(_) => 1,
            Self::Sprouts(start) => 5 * start.spots - 1,
        }
    }

    pub(crate) fn lemmas(&self) -> Vec<&'static str> {
        match self {
            Self::Heaps(heaps) => heaps.lemmas(),
            Self::Hex(board) => vec![board.theorem().1],
            Self::Sprouts(_) => sprouts::BOUNDS.into(),
        }
    }

    /// What it says of a position of `game`.
    pub(crate) fn fact(&self, game: &AnyGame, position: &str) -> Result<Fact> {
        Ok(match self {
            Self::Heaps(heaps) => heaps.fact(position)?,
            Self::Hex(_) => {
                EmptyBoard::of(game, position).map(|own| own.fact()).unwrap_or_default()
            }
            Self::Sprouts(start) if SproutsStart::of(game, position) == Some(*start) => {
                start.fact()
            }
            Self::Sprouts(_) => Fact::default(),
        })
    }

    /// The family of `root`, which must be the position that the theory was checked for. Its sizes are its
    /// heaps, its petals, its columns and rows, or its spots.
    ///
    /// # Errors
    /// `Failed` if the theory does not cover it.
    pub fn family(&self, root: &str, steps: &[u64]) -> Result<Family<'_>> {
        bail_if!(steps.iter().all(|&step| step == 0), Error::failed("its sizes do not grow"));
        match (self, steps) {
            (Self::Heaps(heaps), _) => heaps.family(root, steps),
            (Self::Hex(board), &[columns, rows]) => Ok(board.family([columns, rows])),
            (Self::Sprouts(start), &[spots]) => start.family(spots),
            _ => Err(Error::failed("it has not one step for each size")),
        }
    }

    /// Passes if the value and the nimber that `claim` gives its root hold of all its family. Returns what that
    /// takes on trust.
    pub(crate) fn check_all_sizes(&self, claim: &Fact, steps: &[u64]) -> Result<Vec<&'static str>> {
        let fits = !claim.is_empty() && claim.lengths.is_some() == matches!(self, Self::Sprouts(_));
        require(fits, || {
            "a claim for all sizes is of a value or a nimber, or in Sprouts of the lengths".into()
        })?;
        let Family { facts, lemmas } = self.family(&claim.position, steps)?;
        for (count, known) in facts.enumerate() {
            let holds = Bounds::of(&known).implies(Bounds::of(claim))
                && claim.nimber.is_none_or(|own| known.nimber == Some(own));
            require(holds, || format!("the claim for all sizes fails after {count} steps"))?;
        }
        Ok(lemmas)
    }
}
