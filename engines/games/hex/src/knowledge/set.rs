//! Sets of cells in as few words as the board needs.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use parlour_games_common::arrays::from_fn;
use parlour_games_common::bitboard::{Bits, Cells};

/// One word holds 8x8, two 11x11, three 13x13 and six 19x19.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Set<const WORDS: usize>(pub(crate) [u64; WORDS]);

impl<const WORDS: usize> Set<WORDS> {
    pub(crate) const EMPTY: Self = Self([0; WORDS]);

    #[inline]
    pub(crate) fn single(cell: usize) -> Self {
        Self(from_fn(|word| u64::from(WORDS == 1 || word == cell / 64) << (cell % 64)))
    }

    #[inline]
    pub(crate) fn has(self, cell: usize) -> bool {
        self.meets(Self::single(cell))
    }

    #[inline]
    pub(crate) fn with(self, cell: usize) -> Self {
        self | Self::single(cell)
    }

    #[inline]
    pub(crate) fn without(self, cell: usize) -> Self {
        self - Self::single(cell)
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub(crate) fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline]
    pub(crate) fn size(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn first(self) -> Option<usize> {
        self.cells().next()
    }

    #[inline]
    pub(crate) fn cells(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
            let cell = 64 * index + word.trailing_zeros() as usize;
            *word &= *word - 1;
            Some(cell)
        })
    }
}

impl<const WORDS: usize> Default for Set<WORDS> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const WORDS: usize> From<Cells> for Set<WORDS> {
    #[inline]
    fn from(cells: Cells) -> Self {
        Self(from_fn(|word| (cells.0[word / 2] >> (word % 2 * 64)) as u64))
    }
}

impl<const WORDS: usize> From<Set<WORDS>> for Cells {
    #[inline]
    fn from(set: Set<WORDS>) -> Self {
        let word = |index: usize| u128::from(set.0.get(index).copied().unwrap_or(0));
        Bits(from_fn(|limb| word(2 * limb) | word(2 * limb + 1) << 64))
    }
}

impl<const WORDS: usize> FromIterator<usize> for Set<WORDS> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        cells.into_iter().fold(Self::EMPTY, Self::with)
    }
}

macro_rules! operator {
    ($name:ident $method:ident $assigning:ident $assign:ident $word:expr) => {
        impl<const WORDS: usize> $name for Set<WORDS> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|word| $word(self.0[word], other.0[word])))
            }
        }

        impl<const WORDS: usize> $assigning for Set<WORDS> {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = $name::$method(*self, other);
            }
        }
    };
}

#[inline]
fn difference(left: u64, right: u64) -> u64 {
    left & !right
}

operator!(BitAnd bitand BitAndAssign bitand_assign u64::bitand);
operator!(BitOr bitor BitOrAssign bitor_assign u64::bitor);
operator!(Sub sub SubAssign sub_assign difference);
