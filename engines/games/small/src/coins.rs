//! Holt's Ticktacktoe with Coins: drop three each, then slide them, to make a line.

use parlour_catalog::{Binding, GameEntry};
use parlour_games_common::bit_sets::members;
use parlour_games_common::drop_and_slide::{Pieces, already_won, drops_and_slides, out_of_turn};
use parlour_games_common::grid::{Grid, SYMMETRIES};
use parlour_games_common::lattice::Lattice;
use parlour_games_common::planes;
use parlour_games_common::symmetries::{BoardClasses, contents_of};
use parlour_rules::interaction::Introduction;
use parlour_rules::{Cell, CellShape, Encoded, Error, Game, Outcome, Player, Result, Symmetric};

const GRID: Grid = Grid::square(3);
const COINS: u32 = 3;
/// An octal digit is a row.
const LINES: [u64; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o124, 0o421];

pub(crate) fn entry() -> GameEntry {
    let summary = "Drop three coins each on 3x3, then slide them into a line";
    GameEntry::new("coins", summary, &[], |_| {
        let coins = Coins { lattice: Lattice::new(GRID), classes: BoardClasses::new(GRID) };
        Ok(Binding::new(coins)
            .symmetric()
            .encoded()
            .heuristic(|_, state| open_lines(state))
            .finish())
    })
}

struct Coins {
    lattice: Lattice<u64>,
    classes: BoardClasses,
}

/// Each coin counts for every line through it that the other side has not blocked.
fn open_lines(state: &Pieces) -> i32 {
    let count = |own: u64, other: u64| -> u32 {
        LINES.iter().filter(|&line| line & other == 0).map(|line| (line & own).count_ones()).sum()
    };
    10 * (count(state.movers, state.waiters) as i32 - count(state.waiters, state.movers) as i32)
}

fn is_sliding(state: &Pieces) -> bool {
    state.movers.count_ones() == COINS
}

impl Game for Coins {
    type State = Pieces;
    type Move = u64;

    fn spec(&self) -> String {
        "coins".into()
    }

    fn introduction(&self) -> Option<Introduction> {
        let aim = "Each side has three coins, and wins with a line of three.";
        Some(Introduction::new("Coins".into(), aim, parlour_games_common::drop_and_slide::CLICKS))
    }

    fn start(&self) -> Pieces {
        Pieces::NONE
    }

    fn turn(&self, state: &Pieces) -> Player {
        state.mover
    }

    /// Only three coins in a line can block three others, so nobody else is ever without a move.
    fn outcome(&self, state: &Pieces) -> Option<Outcome> {
        LINES.contains(&state.waiters).then(|| Outcome::win(!state.mover))
    }

    fn moves(&self, state: &Pieces, moves: &mut Vec<u64>) {
        let empty = self.lattice.all & !state.taken();
        match is_sliding(state) {
            true => moves.extend(state.slides(empty, |from| self.lattice.neighbours(1 << from))),
            false => moves.extend(members(empty).map(|cell| 1 << cell)),
        }
    }

    fn play(&self, state: &mut Pieces, change: &u64) {
        *state = state.after(*change, 0);
    }

    fn parse_move(&self, state: &Pieces, text: &str) -> Result<u64> {
        match is_sliding(state) {
            true => state.parse_slide(&GRID, text, |from| self.lattice.neighbours(1 << from)),
            false => state.parse_drop(&GRID, text),
        }
    }

    fn write_move(&self, state: &Pieces, change: &u64, text: &mut String) {
        state.write_move(&GRID, *change, text);
    }

    fn parse_position(&self, text: &str) -> Result<Pieces> {
        let state = Pieces::parse(GRID, text)?;
        match state.counts() {
            [x, o] if x.max(o) > COINS => Err(Error::input("a side has three coins")),
            counts if counts != [COINS; 2] && !state.are_dropped_in_turn() => {
                Err(out_of_turn(counts, state.mover))
            }
            _ if LINES.contains(&state.movers) => Err(already_won(state.mover)),
            _ => Ok(state),
        }
    }

    fn write_position(&self, state: &Pieces, text: &mut String) {
        GRID.write_position(state.mover, |cell| state.owner(cell), text);
    }

    fn write_class(&self, state: &Pieces, key: &mut Vec<u8>) {
        self.classes.write(&contents_of(&[state.movers, state.waiters]), key);
    }

    fn can_repeat(&self) -> bool {
        true
    }

    fn cells(&self, state: &Pieces) -> Vec<Cell> {
        GRID.picture_cells(CellShape::Square, |cell| state.owner(cell))
    }

    fn diagram(&self, state: &Pieces) -> String {
        GRID.diagram(0, |cell| state.owner(cell))
    }
}

impl Symmetric for Coins {
    fn symmetry_count(&self, _: &Pieces) -> usize {
        SYMMETRIES
    }

    fn map_state(&self, symmetry: usize, state: &Pieces) -> Pieces {
        state.mapped(|set| GRID.image_of_set(symmetry, set))
    }

    fn map_move(&self, symmetry: usize, _: &Pieces, change: &u64) -> u64 {
        GRID.image_of_set(symmetry, *change)
    }
}

/// Planes: own coins, and the other side's.
impl Encoded for Coins {
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_> {
        Box::new(
            drops_and_slides(&GRID, GRID.cells(), |from| self.lattice.neighbours(1 << from))
                .into_iter(),
        )
    }

    fn observation_shape(&self) -> Vec<usize> {
        planes::shape(2, GRID)
    }

    fn observe(&self, state: &Pieces, out: &mut [f32]) -> Result<()> {
        planes::write([state.movers.into(), state.waiters.into()], GRID.cells(), out);
        Ok(())
    }
}
