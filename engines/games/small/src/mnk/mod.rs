//! Stones in a row: tic-tac-toe, the m,n,k games, and Peggity or gomoku.

mod lines;
mod notation;
mod potential;

use lines::{Cells, LONGEST_SIDE, RowRule};
use parlour_catalog::{Binding, BoundGame, GameEntry};
use parlour_games_common::drop_and_slide::{already_won, out_of_turn};
use parlour_games_common::grid::{Grid, SYMMETRIES, letter};
use parlour_games_common::planes;
use parlour_games_common::symmetries::{BoardClasses, Contents};
use parlour_rules::interaction::Introduction;
use parlour_rules::{
    Cell, CellShape, Encoded, Error, Game, Key, Outcome, Player, Prospect, Result, Rng, Symmetric,
    bail, bail_if, plain_playout,
};
use potential::WinningRows;

/// The number of the symmetry that flips the columns, which alone keeps gravity.
const MIRROR: usize = 2;

pub(crate) fn tictactoe_entry() -> GameEntry {
    GameEntry::new("tictactoe", "Three in a row on 3x3", &[], |_| {
        Ok(Mnk::new("tictactoe".into(), Grid::square(3), 3, Variant::PLAIN).bind())
    })
}

pub(crate) fn entry() -> GameEntry {
    let keys = [
        Key::new("size", "4x4", "1 to 19, or COLUMNSxROWS"),
        Key::new("k", "3", "so many in a row or more win, 1 to 19"),
        Key::new(
            "gravity",
            "false",
            "a stone falls to the last row; size=7x6,k=4 is then Connect Four",
        ),
        Key::new("misere", "false", "a row loses"),
    ];
    GameEntry::new("mnk", "k in a row on a board of any size", &keys, |params| {
        let (grid, length) = (Grid::from_params(params, 19)?, params.number("k", 1..=19)?);
        let variant = Variant {
            gravity: params.flag("gravity")?,
            misere: params.flag("misere")?,
            ..Variant::PLAIN
        };
        let mut spec = format!("mnk:size={},k={length}", grid.both_sides());
        spec.extend(variant.gravity.then_some(",gravity=true"));
        spec.extend(variant.misere.then_some(",misere=true"));
        Ok(Mnk::new(spec, grid, length, variant).bind())
    })
}

pub(crate) fn peggity_entry() -> GameEntry {
    let keys = [
        Key::new("size", "19", "1 to 20, or COLUMNSxROWS"),
        Key::new("overline", "false", "six or more in a row win too"),
    ];
    GameEntry::new("peggity", "Gomoku: exactly five in a row", &keys, |params| {
        let (grid, overline) = (Grid::from_params(params, LONGEST_SIDE)?, params.flag("overline")?);
        let spec = format!("peggity:size={grid},overline={overline}");
        Ok(Mnk::new(spec, grid, 5, Variant { overline, ..Variant::PLAIN }).bind())
    })
}

#[derive(Clone, Copy, PartialEq)]
struct Variant {
    overline: bool,
    gravity: bool,
    misere: bool,
}

impl Variant {
    const PLAIN: Self = Self { overline: true, gravity: false, misere: false };
}

struct Mnk {
    spec: String,
    grid: Grid,
    length: usize,
    variant: Variant,
    rule: RowRule,
    /// Where the board is small enough for a proof search to weigh them.
    rows: Option<WinningRows>,
    all: Cells,
    classes: BoardClasses,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    stones: [Cells; 2],
    turn: Player,
    /// Whether the side that moved last has a row.
    is_won: bool,
}

impl State {
    fn owner(&self, cell: usize) -> Option<Player> {
        Player::BOTH.into_iter().find(|player| self.stones[player.index()].contains(cell))
    }
}

impl Mnk {
    fn new(spec: String, grid: Grid, length: usize, variant: Variant) -> Self {
        let (all, rule) =
            ((0..grid.cells()).collect(), RowRule::new(grid, length, variant.overline));
        let classes = if variant.gravity {
            BoardClasses::under(grid, MIRROR)
        } else {
            BoardClasses::new(grid)
        };
        let rows = WinningRows::new(grid, length).filter(|_| variant.overline && !variant.misere);
        Self { spec, grid, length, variant, rule, rows, all, classes }
    }

    fn bind(self) -> BoundGame {
        let heuristic = |mnk: &Mnk, state: &State| {
            let Variant { gravity, misere, .. } = mnk.variant;
            let worth = mnk.rule.open_stretches(&state.stones, state.turn, !gravity && !misere);
            if misere { -worth } else { worth }
        };
        Binding::new(self).symmetric().encoded().heuristic(heuristic).finish()
    }

    #[inline]
    fn playable(&self, state: &State) -> Cells {
        let empty = self.empty(state);
        if self.variant.gravity { empty & !empty.lowered(self.grid.columns as u32) } else { empty }
    }

    /// The cell to which a stone falls in the column that `text` names, by its letter or its number.
    fn parse_column(&self, state: &State, text: &str) -> Option<Result<usize>> {
        let column = match text.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => {
                usize::from(letter.to_ascii_lowercase() - b'a')
            }
            _ => text.parse::<usize>().ok()?.wrapping_sub(1),
        };
        let Grid { columns, rows } = self.grid;
        if column >= columns {
            let last = char::from(b'a' + columns as u8 - 1);
            return Some(Err(Error::input(format_args!(
                "expected a column from a to {last}, or from 1 to {columns}"
            ))));
        }
        let lowest =
            (0..rows).map(|row| row * columns + column).rfind(|&cell| state.owner(cell).is_none());
        Some(lowest.ok_or_else(|| Error::input("the column is full")))
    }

    #[inline]
    fn empty(&self, state: &State) -> Cells {
        self.all & !(state.stones[0] | state.stones[1])
    }

    /// Whether a stone on `cell` is, or would be, in a row that wins.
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

    fn is_built_in(&self) -> bool {
        true
    }

    fn introduction(&self) -> Option<Introduction> {
        let title = match self.spec.split(':').next() {
            Some("tictactoe") => "Tic-tac-toe".into(),
            Some("peggity") => format!("Peggity on {}", self.grid.both_sides()),
            _ => format!("{} in a row on {}", self.length, self.grid.both_sides()),
        };
        let result = if self.variant.misere { "lose" } else { "win" };
        let more = if self.variant.overline { " or more" } else { "" };
        let aim = format!("{}{more} stones in a row, column or diagonal {result}.", self.length);
        Some(Introduction::new(title, aim, "Click a cell to put a stone there: b2."))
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
        let winner = state.is_won.then(|| Outcome::without_a_move(state.turn, self.variant.misere));
        winner.or_else(|| self.empty(state).is_empty().then_some(Outcome::DRAW))
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<u16>) {
        self.playable(state).for_each(|cell| moves.push(cell as u16));
    }

    #[inline]
    fn play(&self, state: &mut State, &cell: &u16) {
        let stones = &mut state.stones[state.turn.index()];
        stones.insert(cell.into());
        (state.is_won, state.turn) = (self.is_in_a_row(stones, cell.into()), !state.turn);
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<u16> {
        let column = self.variant.gravity.then(|| self.parse_column(state, text)).flatten();
        let cell = column.unwrap_or_else(|| self.grid.parse_cell(text))?;
        bail_if!(state.owner(cell).is_some(), "the cell is taken");
        bail_if!(
            !self.playable(state).contains(cell),
            "a stone would fall from there; give its column"
        );
        Ok(cell as u16)
    }

    fn respell_line(&self, line: &str) -> Option<String> {
        let columns = self.variant.gravity.then(|| notation::split_columns(self.grid, line));
        columns.flatten().or_else(|| notation::respell(self.grid, line))
    }

    fn write_move(&self, _: &State, &cell: &u16, text: &mut String) {
        self.grid.write_cell(cell.into(), text);
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let mut stones = [Cells::EMPTY; 2];
        let turn =
            self.grid.parse_position(text, |cell, player| stones[player.index()].insert(cell))?;
        let taken = stones[0] | stones[1];
        let floating = taken & (self.all & !taken).lowered(self.grid.columns as u32);
        if let Some(cell) =
            (0..self.grid.cells()).find(|&cell| self.variant.gravity && floating.contains(cell))
        {
            bail!(
                "the stone on {} has none below it; stones fall to the last row",
                self.grid.cell_text(cell)
            );
        }
        match stones.map(|stones| stones.count() as u32) {
            counts @ [x, o] if x != o + turn.index() as u32 => Err(out_of_turn(counts, turn)),
            _ if self.has_a_row(&stones[turn.index()]) => match self.variant.misere {
                true => Err(Error::input(format_args!(
                    "{} has a row already, so cannot be to move",
                    letter(turn)
                ))),
                false => Err(already_won(turn)),
            },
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
        if self.variant.gravity {
            // A column has 2^h fillings of each height h. Few have the stones of alternate turns, and no row.
            let (empty, Grid { columns, rows }) = (self.empty(state), self.grid);
            let room =
                |column| (0..rows).filter(|row| empty.contains(row * columns + column)).count();
            let boards: f64 =
                (0..columns).map(|column| 2_f64.powi(room(column) as i32 + 1) - 1.0).product();
            return Some(boards / empty.count().max(1) as f64);
        }
        // Of all ways to fill n cells, about one in the root of n has the stones of alternate turns.
        let boards = |cells: usize| 3_f64.powi(cells as i32) / (cells.max(1) as f64).sqrt();
        Some(boards(self.empty(state).count()).min(boards(self.grid.cells()) / SYMMETRIES as f64))
    }

    fn prospect(&self, state: &State, must_win: bool) -> Prospect {
        let sides = [state.turn, !state.turn].map(|side| state.stones[side.index()].0[0]);
        let playable = self.variant.gravity.then(|| self.playable(state).0[0]);
        let rows = self.rows.as_ref();
        rows.map_or(Prospect::Open { proof: 1, disproof: 1 }, |rows| {
            rows.prospect(sides, playable, must_win)
        })
    }

    fn narrow_moves(&self, state: &State, must_win: bool, moves: &mut Vec<u16>) {
        if self.variant.misere {
            return;
        }
        // A side that can finish a row does, and else it must stop the other's.
        let completes = |side: Player| {
            moves
                .iter()
                .copied()
                .find(|&cell| self.is_in_a_row(&state.stones[side.index()], cell.into()))
        };
        if let Some(forced) = completes(state.turn).or_else(|| completes(!state.turn)) {
            *moves = vec![forced];
        } else if let Some(rows) = &self.rows {
            let sides = [state.turn, !state.turn].map(|side| state.stones[side.index()].0[0]);
            rows.order(sides, must_win, self.variant.gravity, moves);
        }
    }

    fn playout(&self, state: &State, rng: &mut Rng, scratch: &mut Vec<u16>) -> Outcome {
        if self.variant.gravity || self.variant.misere {
            return plain_playout(self, state, rng, scratch);
        }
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
        if self.variant.gravity { 2 } else { SYMMETRIES }
    }

    fn map_state(&self, symmetry: usize, state: &State) -> State {
        let image = |stones: Cells| {
            stones.mapped(|cell| self.map_move(symmetry, state, &(cell as u16)).into())
        };
        State { stones: state.stones.map(image), ..*state }
    }

    fn map_move(&self, symmetry: usize, _: &State, &cell: &u16) -> u16 {
        self.grid
            .image(if self.variant.gravity { symmetry * MIRROR } else { symmetry }, cell.into())
            as u16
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
        planes::write_mask(self.playable(state), mask);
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
