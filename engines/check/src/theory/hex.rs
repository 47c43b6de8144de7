//! Who wins an empty board of Hex.

use std::cmp::Ordering;

use parlour_files::binary::Fact;
use parlour_rules::{AnyGame, Score};

use super::family::Family;
use crate::Rules;
use crate::rules::hex::{Hex, SWAP};
use crate::rules::spec_with_own_rules;

const STEALING: &str =
    "Nash's strategy-stealing theorem: who moves first wins an empty square board of Hex";
const PAIRING: &str =
    "Shannon's pairing strategy: who has the closer edges wins an empty oblong board of Hex";
const ONE_ROW: &str = "that the first stone wins a board of one row";

/// A proof that trusts one of these shows that a winning strategy exists, and gives none.
pub const NO_STRATEGY: [&str; 2] = [STEALING, SWAP];

/// A position of Hex with no stones.
#[derive(Clone, Copy, Debug)]
pub struct EmptyBoard {
    columns: u128,
    rows: u128,
    swap: bool,
    /// Whether the side to move joins top to bottom.
    goes_down: bool,
}

impl EmptyBoard {
    /// If `position` is one. With the swap, it must be the start.
    pub fn of(game: &AnyGame, position: &str) -> Option<Self> {
        let spec = spec_with_own_rules(game).filter(|spec| spec.name() == "hex")?;
        let hex = Hex::new(&spec, false).ok()?;
        let state = hex.parse(position).ok()?;
        let (is_empty, goes_down) =
            (state.cells.iter().all(|&mark| mark == b'.'), state.mover == b'x');
        let (columns, rows, swap) = (hex.columns as u128, hex.rows as u128, hex.swap);
        (is_empty && !state.traded && (goes_down || !swap)).then_some(Self {
            columns,
            rows,
            swap,
            goes_down,
        })
    }

    /// How many cells it has.
    pub fn cells(&self) -> u128 {
        self.columns * self.rows
    }

    /// The value for the side to move.
    pub fn fact(&self) -> Fact {
        Fact::default().with_score(if self.theorem().0 { Score::WIN } else { Score::LOSS })
    }

    /// Whether the side to move wins, and why.
    pub(super) fn theorem(&self) -> (bool, &'static str) {
        match self.rows.cmp(&self.columns) {
            _ if self.swap && self.rows == 1 => (true, ONE_ROW),
            _ if self.swap => (false, SWAP),
            Ordering::Equal => (true, STEALING),
            order => (order.is_lt() == self.goes_down, PAIRING),
        }
    }

    /// The side that grows faster is the longer one for good, once it has made up the difference.
    pub(super) fn family(self, [columns, rows]: [u64; 2]) -> Family<'static> {
        let member = move |count: u128| Self {
            columns: self.columns + count * u128::from(columns),
            rows: self.rows + count * u128::from(rows),
            ..self
        };
        let boards = (0..self.columns.abs_diff(self.rows) + 2).map(member);
        let mut lemmas = Vec::from_iter(boards.clone().map(|board| board.theorem().1));
        lemmas.sort_unstable();
        lemmas.dedup();
        Family { facts: Box::new(boards.map(|board| board.fact())), lemmas }
    }
}
