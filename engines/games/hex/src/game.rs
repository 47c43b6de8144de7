//! The rules of Hex, and its notation.

use parlour_games_common::bitboard::Cells;
use parlour_games_common::grid::letter;
use parlour_rules::drawing::{Drawing, Mark, Tone};
use parlour_rules::interaction::{Gesture, Introduction, Locate};
use parlour_rules::{
    Cell, CellShape, Error, Game, Outcome, Player, Result, Rng, Symmetric, bail, bail_if,
};

use crate::board::{Board, half_turned, transposed};
use crate::picture;

/// Ends a position in which the players have traded colours.
pub(crate) const SWAPPED: &str = ":swapped";

pub(crate) struct Hex {
    pub(crate) board: Board,
    pub(crate) swap: bool,
}

/// Stones are held by colour. A player's colour is his own, unless the players have traded colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(crate) stones: [Cells; 2],
    pub(crate) colour_to_move: Player,
    pub(crate) winning_colour: Option<Player>,
    /// An oblong board has no mirror image, so a swap there trades the colours instead.
    pub(crate) colours_traded: bool,
}

impl State {
    /// The player of a colour, and equally the colour of a player.
    #[inline]
    fn player(&self, colour: Player) -> Player {
        if self.colours_traded { !colour } else { colour }
    }

    #[inline]
    pub(crate) fn is_taken(&self, cell: usize) -> bool {
        self.stones[0].contains(cell) | self.stones[1].contains(cell)
    }

    pub(crate) fn owner(&self, cell: usize) -> Option<Player> {
        let colour =
            Player::BOTH.into_iter().find(|colour| self.stones[colour.index()].contains(cell));
        colour.map(|colour| self.player(colour))
    }
}

/// A cell's number, or [`SWAP`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move(pub(crate) u16);

pub(crate) const SWAP: Move = Move(u16::MAX);

impl Hex {
    /// How many fewer stones the side to move needs than the other.
    pub(crate) fn lead_in_stones(&self, state: &State) -> i32 {
        let empty = self.board.empty(&state.stones);
        let needed = |colour: Player| {
            self.board.stones_needed(colour, state.stones[colour.index()], empty) as i32
        };
        100 * (needed(!state.colour_to_move) - needed(state.colour_to_move))
    }

    /// Whether the swap is legal now, or will be after the first stone.
    #[inline]
    pub(crate) fn swap_is_open(&self, state: &State) -> bool {
        self.swap
            && !state.colours_traded
            && state.stones[1].is_empty()
            && state.stones[0].count() == state.colour_to_move.index()
    }

    #[inline]
    pub(crate) fn can_swap(&self, state: &State) -> bool {
        self.swap_is_open(state) && state.colour_to_move == Player::Second
    }
}

impl Game for Hex {
    type State = State;
    type Move = Move;

    fn spec(&self) -> String {
        format!("hex:size={},swap={}", self.board.grid, self.swap)
    }

    fn is_built_in(&self) -> bool {
        true
    }

    fn introduction(&self) -> Option<Introduction> {
        let rule = if self.swap { ", with the swap rule" } else { "" };
        Some(Introduction::new(
            format!("Hex on {}{rule}", self.board.grid.both_sides()),
            "A chain of stones that joins the two edges of its colour wins.",
            if self.swap {
                "Click a cell to put a stone there: c3. As the second move, click the stone to swap."
            } else {
                "Click a cell to put a stone there: c3."
            },
        ))
    }

    fn start(&self) -> State {
        State {
            stones: [Cells::EMPTY; 2],
            colour_to_move: Player::First,
            winning_colour: None,
            colours_traded: false,
        }
    }

    #[inline]
    fn turn(&self, state: &State) -> Player {
        state.player(state.colour_to_move)
    }

    #[inline]
    fn outcome(&self, state: &State) -> Option<Outcome> {
        state.winning_colour.map(|colour| Outcome::win(state.player(colour)))
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<Move>) {
        let empty = self.board.empty(&state.stones);
        let first = moves.len();
        moves.resize(first + empty.count(), SWAP);
        let mut slots = moves[first..].iter_mut();
        empty.for_each(|cell| slots.next().into_iter().for_each(|slot| *slot = Move(cell as u16)));
        if self.can_swap(state) {
            moves.push(SWAP);
        }
    }

    #[inline]
    fn play(&self, state: &mut State, chosen: &Move) {
        let colour = state.colour_to_move;
        if *chosen != SWAP {
            let stones = &mut state.stones[colour.index()];
            stones.insert(chosen.0.into());
            state.winning_colour = self.board.connects(colour, stones).then_some(colour);
            state.colour_to_move = !colour;
        } else if self.board.grid.is_square() {
            let image = state.stones[0].mapped(|cell| transposed(self.board.grid, cell));
            state.stones = [Cells::EMPTY, image];
            state.colour_to_move = !colour;
        } else {
            state.colours_traded = true;
        }
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<Move> {
        let own_name = if self.board.grid.is_square() { "swap-pieces" } else { "swap-sides" };
        if text.eq_ignore_ascii_case("swap") || text.eq_ignore_ascii_case(own_name) {
            return match (self.swap, self.can_swap(state)) {
                (_, true) => Ok(SWAP),
                (true, _) => Err(Error::input("only the second move can be a swap")),
                (false, _) => Err(Error::input("this game has swap=false")),
            };
        }
        let cell = self.board.grid.parse_cell(text)?;
        bail_if!(state.is_taken(cell), "the cell is taken");
        Ok(Move(cell as u16))
    }

    fn write_move(&self, _: &State, chosen: &Move, text: &mut String) {
        match *chosen {
            SWAP => text.push_str("swap"),
            Move(cell) => self.board.grid.write_cell(cell.into(), text),
        }
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let mut state = self.start();
        let untraded = text.strip_suffix(SWAPPED);
        if untraded.is_some() && (self.board.grid.is_square() || !self.swap) {
            bail!("only an oblong board with swap=true can be `:swapped`");
        }
        state.colours_traded = untraded.is_some();
        let mover = self.board.grid.parse_position(untraded.unwrap_or(text), |cell, player| {
            state.stones[state.player(player).index()].insert(cell);
        })?;
        state.colour_to_move = state.player(mover);
        state.winning_colour = self.board.winner(&state.stones);
        Ok(state)
    }

    fn write_position(&self, state: &State, text: &mut String) {
        self.board.grid.write_position(self.turn(state), |cell| state.owner(cell), text);
        if state.colours_traded {
            text.push_str(SWAPPED);
        }
    }

    fn write_class(&self, state: &State, key: &mut Vec<u8>) {
        let turned = self.map_state(0, state).stones;
        let length = self.board.grid.cells().div_ceil(8);
        for stones in state.stones.min(turned) {
            key.extend_from_slice(&stones.0.map(u128::to_le_bytes).as_flattened()[..length]);
        }
        key.push(state.colour_to_move as u8 | u8::from(state.colours_traded) << 1);
    }

    fn move_count_bound(&self, state: &State) -> Option<u128> {
        Some(self.board.empty(&state.stones).count() as u128 + 1)
    }

    fn class_count_estimate(&self, state: &State) -> Option<f64> {
        // Of the 3^n colourings, about 1.4/sqrt(n) are balanced; symmetry and early wins leave a third.
        let empty = self.board.empty(&state.stones).count() as f64;
        Some(3_f64.powf(empty) * 0.5 / (empty + 1.0).sqrt())
    }

    #[inline]
    fn random_move(&self, state: &State, rng: &mut Rng, _: &mut Vec<Move>) -> Move {
        let cells = self.board.grid.cells();
        let choices = cells + usize::from(self.can_swap(state));
        loop {
            match rng.below(choices) {
                beyond if beyond == cells => return SWAP,
                cell if !state.is_taken(cell) => return Move(cell as u16),
                _ => {}
            }
        }
    }

    #[inline]
    fn playout(&self, state: &State, rng: &mut Rng, scratch: &mut Vec<Move>) -> Outcome {
        if let Some(outcome) = self.outcome(state) {
            return outcome;
        }
        if self.swap_is_open(state) {
            let child = self.child(state, &self.random_move(state, rng, scratch));
            return self.playout(&child, rng, scratch);
        }
        let colour = self.board.random_winner(&state.stones, state.colour_to_move, rng);
        Outcome::win(state.player(colour))
    }

    fn cells(&self, state: &State) -> Vec<Cell> {
        self.board.grid.picture_cells(CellShape::Hexagon, |cell| state.owner(cell))
    }

    fn draw(&self, start: &State, moves: &[Move]) -> Result<Drawing> {
        let mut drawing = Drawing::of_boards(self, start, moves);
        let mut states = vec![*start];
        for chosen in moves {
            states.push(self.child(&states[states.len() - 1], chosen));
        }
        // A swap on an oblong board trades the edges.
        let traded = states.partition_point(|state| state.colours_traded == start.colours_traded);
        for (colour, rim) in picture::rims(&self.cells(start), self.board.grid.columns) {
            let owner = start.player(colour);
            for (player, frames) in [(owner, 0..traded), (!owner, traded..states.len())] {
                let mark = Mark::new(rim.clone()).filled(Tone::Piece(player));
                drawing.add(mark.stroked(Tone::Ink, 0.03), frames);
            }
        }
        Ok(drawing)
    }

    fn gestures(&self, state: &State, text: &str, locate: &Locate<'_>) -> Vec<Gesture> {
        let stones = || self.cells(state).into_iter().filter(|cell| cell.piece.is_some());
        match text {
            "swap" => stones().flat_map(|stone| Gesture::at(stone.centre, None)).collect(),
            _ => Gesture::on_names(text, locate),
        }
    }

    fn diagram(&self, state: &State) -> String {
        let [down, across] = Player::BOTH.map(|colour| letter(state.player(colour)));
        let board = self.board.grid.diagram(1, |cell| state.owner(cell));
        format!("{board}\n   {down} joins top to bottom, {across} left to right")
    }
}

/// The half turn.
impl Symmetric for Hex {
    fn symmetry_count(&self, _: &State) -> usize {
        1
    }

    fn map_state(&self, _: usize, state: &State) -> State {
        let turned = |stones: Cells| stones.mapped(|cell| half_turned(self.board.grid, cell));
        State { stones: state.stones.map(turned), ..*state }
    }

    fn map_move(&self, _: usize, _: &State, chosen: &Move) -> Move {
        match *chosen {
            SWAP => SWAP,
            Move(cell) => Move(half_turned(self.board.grid, cell.into()) as u16),
        }
    }
}
