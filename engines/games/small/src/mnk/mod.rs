//! Stones in a row: tic-tac-toe, the m,n,k games, and Peggity or gomoku.

mod lines;
mod notation;

use lines::{LONGEST_SIDE, RowRule};
use parlour_catalog::{Binding, BoundGame, GameEntry};
use parlour_games_common::bitboard::Cells;
use parlour_games_common::drop_and_slide::{already_won, out_of_turn};
use parlour_games_common::grid::{Grid, SYMMETRIES};
use parlour_games_common::planes;
use parlour_games_common::symmetries::{BoardClasses, Contents};
use parlour_rules::{
    Cell, CellShape, Encoded, Error, Game, Key, Outcome, Player, Result, Rng, Symmetric,
};

const SIZES: &str = "1 to 19, or COLUMNSxROWS";

pub(crate) fn tictactoe_entry() -> GameEntry {
    GameEntry::new("tictactoe", "Three in a row on 3x3", &[], |_| {
        Ok(bind("tictactoe".into(), Grid::square(3), 3, true))
    })
}

pub(crate) fn entry() -> GameEntry {
    let keys = [
        Key::new("size", "4x4", SIZES),
        Key::new("k", "3", "so many in a row or more win, 1 to 19"),
    ];
    GameEntry::new("mnk", "k in a row on a board of any size", &keys, |params| {
        let grid = Grid::from_params(params, LONGEST_SIDE)?;
        let length = params.number("k", 1..=LONGEST_SIDE)?;
        Ok(bind(format!("mnk:size={},k={length}", grid.both_sides()), grid, length, true))
    })
}

pub(crate) fn peggity_entry() -> GameEntry {
    let keys = [
        Key::new("size", "19", SIZES),
        Key::new("overline", "false", "six or more in a row win too"),
    ];
    GameEntry::new("peggity", "Gomoku: exactly five in a row", &keys, |params| {
        let grid = Grid::from_params(params, LONGEST_SIDE)?;
        let overline = params.flag("overline")?;
        Ok(bind(format!("peggity:size={grid},overline={overline}"), grid, 5, overline))
    })
}

fn bind(spec: String, grid: Grid, length: usize, overline: bool) -> BoundGame {
    let (all, rule) = ((0..grid.cells()).collect(), RowRule::new(grid, length, overline));
    let binding = Binding::new(Mnk { spec, grid, rule, all, classes: BoardClasses::new(grid) });
    let heuristic = |mnk: &Mnk, state: &State| mnk.rule.open_stretches(&state.stones, state.turn);
    binding.symmetric().encoded().heuristic(heuristic).finish()
}

struct Mnk {
    spec: String,
    grid: Grid,
    rule: RowRule,
    all: Cells,
    classes: BoardClasses,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    stones: [Cells; 2],
    turn: Player,
    /// Whether the side that moved last has its row.
    is_won: bool,
}

impl State {
    fn owner(&self, cell: usize) -> Option<Player> {
        Player::BOTH.into_iter().find(|player| self.stones[player.index()].contains(cell))
    }
}

impl Mnk {
    #[inline]
    fn empty(&self, state: &State) -> Cells {
        self.all & !(state.stones[0] | state.stones[1])
    }

    /// Whether the stone on `cell` is in a row that wins.
    #[inline]
    fn is_in_a_row(&self, stones: &Cells, cell: usize) -> bool {
        let Grid { columns, rows } = self.grid;
        let (x, y) = ((cell % columns) as isize, (cell / columns) as isize);
        let run = |right: isize, down: isize| {
            let cells =
                (1..).map(|steps| ((x + steps * right) as usize, (y + steps * down) as usize));
            cells
                .take_while(|&(x, y)| x < columns && y < rows && stones.contains(y * columns + x))
                .count()
        };
        [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().any(|(right, down)| {
            self.rule.is_winning_run(1 + run(right, down) + run(-right, -down))
        })
    }

    fn has_a_row(&self, stones: &Cells) -> bool {
        (0..self.grid.cells()).any(|cell| stones.contains(cell) && self.is_in_a_row(stones, cell))
    }
}

impl Game for Mnk {
    type State = State;
    type Move = u16;

    fn spec(&self) -> String {
        self.spec.clone()
    }

    fn start(&self) -> State {
        State { stones: [Cells::EMPTY; 2], turn: Player::First, is_won: false }
    }

    #[inline]
    fn turn(&self, state: &State) -> Player {
        state.turn
    }

    #[inline]
    fn outcome(&self, state: &State) -> Option<Outcome> {
        let winner = state.is_won.then(|| Outcome::win(!state.turn));
        winner.or_else(|| self.empty(state).is_empty().then_some(Outcome::DRAW))
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<u16>) {
        self.empty(state).for_each(|cell| moves.push(cell as u16));
    }

    #[inline]
    fn play(&self, state: &mut State, &cell: &u16) {
        let stones = &mut state.stones[state.turn.index()];
        stones.insert(cell.into());
        (state.is_won, state.turn) = (self.is_in_a_row(stones, cell.into()), !state.turn);
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<u16> {
        let cell = self.grid.parse_cell(text)?;
        state.owner(cell).map_or(Ok(cell as u16), |_| Err(Error::input("the cell is taken")))
    }

    fn respell_line(&self, line: &str) -> Option<String> {
        notation::respell(self.grid, line)
    }

    fn write_move(&self, _: &State, &cell: &u16, text: &mut String) {
        self.grid.write_cell(cell.into(), text);
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let mut stones = [Cells::EMPTY; 2];
        let turn =
            self.grid.parse_position(text, |cell, player| stones[player.index()].insert(cell))?;
        match stones.map(|stones| stones.count() as u32) {
            counts @ [x, o] if x != o + turn.index() as u32 => Err(out_of_turn(counts, turn)),
            _ if self.has_a_row(&stones[turn.index()]) => Err(already_won(turn)),
            _ => Ok(State { stones, turn, is_won: self.has_a_row(&stones[(!turn).index()]) }),
        }
    }

    fn write_position(&self, state: &State, text: &mut String) {
        self.grid.write_position(state.turn, |cell| state.owner(cell), text);
    }

    #[inline]
    fn write_class(&self, state: &State, key: &mut Vec<u8>) {
        let mut contents = Contents::new();
        for (kind, stones) in (0..).zip(&state.stones) {
            stones.for_each(|cell| contents.push((cell as u16, kind)));
        }
        self.classes.write(&contents, key);
    }

    fn class_count_estimate(&self, state: &State) -> Option<f64> {
        // Of all ways to fill n cells, about one in the root of n has the stones of alternate turns.
        let boards = |cells: usize| 3_f64.powi(cells as i32) / (cells.max(1) as f64).sqrt();
        Some(boards(self.empty(state).count()).min(boards(self.grid.cells()) / SYMMETRIES as f64))
    }

    fn playout(&self, state: &State, rng: &mut Rng, _: &mut Vec<u16>) -> Outcome {
        self.outcome(state)
            .unwrap_or_else(|| self.rule.random_outcome(&state.stones, state.turn, rng))
    }

    fn cells(&self, state: &State) -> Vec<Cell> {
        self.grid.picture_cells(CellShape::Square, |cell| state.owner(cell))
    }

    fn diagram(&self, state: &State) -> String {
        self.grid.diagram(0, |cell| state.owner(cell))
    }
}

impl Symmetric for Mnk {
    fn symmetry_count(&self, _: &State) -> usize {
        SYMMETRIES
    }

    fn map_state(&self, symmetry: usize, state: &State) -> State {
        let image = |stones: Cells| stones.mapped(|cell| self.grid.image(symmetry, cell));
        State { stones: state.stones.map(image), ..*state }
    }

    fn map_move(&self, symmetry: usize, _: &State, &cell: &u16) -> u16 {
        self.grid.image(symmetry, cell.into()) as u16
    }
}

/// Planes: own stones, and the other side's.
impl Encoded for Mnk {
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_> {
        Box::new((0..self.grid.cells()).map(|cell| self.grid.cell_text(cell)))
    }

    #[inline]
    fn action(&self, _: &State, &cell: &u16) -> Option<usize> {
        Some(cell.into())
    }

    fn write_mask(&self, state: &State, mask: &mut [bool]) -> bool {
        planes::write_mask(self.empty(state), mask);
        true
    }

    fn observation_shape(&self) -> Vec<usize> {
        planes::shape(2, self.grid)
    }

    fn observe(&self, state: &State, out: &mut [f32]) -> Result<()> {
        planes::write_wide(
            [state.turn, !state.turn].map(|side| state.stones[side.index()]),
            self.grid.cells(),
            out,
        );
        Ok(())
    }
}
