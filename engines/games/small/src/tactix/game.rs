//! The rules and the notation of Tac Tix.

use parlour_games_common::bit_sets::members;
use parlour_games_common::grid::{SYMMETRIES, parse_filled, parse_side, write_filled};
use parlour_games_common::lattice::Lattice;
use parlour_games_common::planes;
use parlour_games_common::symmetries::Subsets;
use parlour_rules::interaction::{Gesture, Introduction, Locate};
use parlour_rules::{
    Cell, CellShape, Encoded, Error, Game, Outcome, Player, Rank, Ranked, Result, Symmetric, bail,
};

pub(super) struct TacTix {
    pub(super) lattice: Lattice<u64>,
    pub(super) take: usize,
    pub(super) least: usize,
    pub(super) misere: bool,
    pub(super) subsets: Subsets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct State {
    pub(super) coins: u64,
    turn: Player,
}

impl State {
    fn first_to_move(coins: u64) -> Self {
        Self { coins, turn: Player::First }
    }

    /// Coins are shown as the first player's pieces.
    fn piece(&self, cell: usize) -> Option<Player> {
        (self.coins >> cell & 1 == 1).then_some(Player::First)
    }
}

impl TacTix {
    /// Shows `visit` each run of two coins or more that may be taken, moved to the first cell, with the cells
    /// at which `coins` has it.
    #[inline]
    fn for_each_run(&self, coins: u64, mut visit: impl FnMut(u64, u64)) {
        for (stride, may_go_on) in
            [(1, self.lattice.not_last), (self.lattice.grid.columns, u64::MAX)]
        {
            // A run starts where one that is a coin shorter starts, and another a step further on.
            let (mut starts, mut run) = (coins, 1);
            for length in 2..=self.take {
                starts &= starts >> stride & may_go_on;
                run |= run << stride;
                if length >= self.least {
                    visit(run, starts);
                }
            }
        }
    }

    #[inline]
    fn has_move(&self, coins: u64) -> bool {
        let mut found = coins;
        if self.least > 1 {
            found = 0;
            self.for_each_run(coins, |_, starts| found |= starts);
        }
        found != 0
    }

    /// The cells of `a1+b1+c1`, or of the same as `a1-c1`.
    fn parse_cells(&self, text: &str) -> Result<u64> {
        let grid = self.lattice.grid;
        let Some((one, other)) = text.split_once('-') else {
            return text.split('+').try_fold(0, |cells, name| {
                match 1 << grid.parse_cell(name)? {
                    cell if cell & cells == 0 => Ok(cells | cell),
                    _ => Err(Error::input("a cell is named twice")),
                }
            });
        };
        let ends = [grid.parse_cell(one)?, grid.parse_cell(other)?];
        let (first, last) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        let stride = if first / grid.columns == last / grid.columns { 1 } else { grid.columns };
        Ok((first..last).step_by(stride).fold(1 << last, |cells, cell| cells | 1 << cell))
    }
}

impl Game for TacTix {
    type State = State;
    /// The coins that are taken.
    type Move = u64;

    fn spec(&self) -> String {
        let least = if self.least == 1 { String::new() } else { format!(",least={}", self.least) };
        format!(
            "tactix:size={},take={}{least},misere={}",
            self.lattice.grid, self.take, self.misere
        )
    }

    fn is_built_in(&self) -> bool {
        true
    }

    fn introduction(&self) -> Option<Introduction> {
        Some(Introduction::impartial(
            format!("Tac Tix on {}", self.lattice.grid.both_sides()),
            self.misere,
            "Click the first and the last coin of a run, or drag over it: a1+b1+c1. Click a coin twice to \
             take it alone: b2.",
        ))
    }

    fn start(&self) -> State {
        State::first_to_move(self.lattice.all)
    }

    #[inline]
    fn turn(&self, state: &State) -> Player {
        state.turn
    }

    #[inline]
    fn outcome(&self, state: &State) -> Option<Outcome> {
        (!self.has_move(state.coins)).then(|| Outcome::without_a_move(state.turn, self.misere))
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<u64>) {
        members(if self.least == 1 { state.coins } else { 0 })
            .for_each(|coin| moves.push(1 << coin));
        self.for_each_run(state.coins, |run, starts| {
            members(starts).for_each(|start| moves.push(run << start))
        });
    }

    #[inline]
    fn play(&self, state: &mut State, taken: &u64) {
        *state = State { coins: state.coins ^ taken, turn: !state.turn };
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<u64> {
        let (cells, mut moves) = (self.parse_cells(text)?, Vec::new());
        if let Some(gap) = members(cells & !state.coins).next() {
            bail!("there is no coin on {}", self.lattice.grid.cell_text(gap));
        }
        self.moves(state, &mut moves);
        moves.contains(&cells).then_some(cells).ok_or_else(|| {
            let least = if self.least == 1 {
                String::new()
            } else {
                format!("at least {} and ", self.least)
            };
            Error::input(format_args!(
                "take {least}at most {} adjacent coins of one row or column",
                self.take
            ))
        })
    }

    fn write_move(&self, _: &State, taken: &u64, text: &mut String) {
        for (place, cell) in members(*taken).enumerate() {
            text.extend((place > 0).then_some('+'));
            self.lattice.grid.write_cell(cell, text);
        }
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let (cells, side) = text.split_once(':').unwrap_or((text, "x"));
        let coins = parse_filled(cells, self.lattice.grid.cells(), "coin")? as u64;
        Ok(State { coins, turn: parse_side(side)? })
    }

    fn write_position(&self, state: &State, text: &mut String) {
        write_filled(state.coins.into(), self.lattice.grid.cells(), text);
    }

    #[inline]
    fn write_class(&self, state: &State, key: &mut Vec<u8>) {
        self.subsets.write_class(state.coins.into(), key);
    }

    fn summands(&self, state: &State) -> Option<Vec<State>> {
        let mut rest = state.coins;
        let groups = std::iter::from_fn(|| {
            let coins = self.lattice.flood(1 << members(rest).next()?, rest);
            rest ^= coins;
            Some(State { coins, ..*state })
        });
        (!self.misere).then(|| groups.filter(|group| self.has_move(group.coins)).collect())
    }

    fn class_count_estimate(&self, state: &State) -> Option<f64> {
        Some(self.subsets.classes_within(state.coins.into()))
    }

    fn cells(&self, state: &State) -> Vec<Cell> {
        self.lattice.grid.picture_cells(CellShape::Square, |cell| state.piece(cell))
    }

    fn gestures(&self, _: &State, text: &str, locate: &Locate<'_>) -> Vec<Gesture> {
        let ends = [text.split('+').next(), text.rsplit('+').next()].map(|name| locate(name?));
        ends[0].zip(ends[1]).map(<[_; 2]>::from).map(Gesture::on_ends).unwrap_or_default()
    }

    fn diagram(&self, state: &State) -> String {
        self.lattice.grid.diagram(0, |cell| state.piece(cell))
    }
}

impl Symmetric for TacTix {
    fn symmetry_count(&self, _: &State) -> usize {
        SYMMETRIES
    }

    fn map_state(&self, symmetry: usize, state: &State) -> State {
        State { coins: self.map_move(symmetry, state, &state.coins), ..*state }
    }

    fn map_move(&self, symmetry: usize, _: &State, taken: &u64) -> u64 {
        self.lattice.grid.image_of_set(symmetry, *taken)
    }
}

impl Ranked for TacTix {
    fn slice_lengths(&self) -> Vec<u64> {
        self.subsets.indices().into_iter().collect()
    }

    #[inline]
    fn rank(&self, state: &State) -> Rank {
        Rank { slice: 0, index: self.subsets.least(state.coins.into()) as u64 }
    }

    #[inline]
    fn unrank(&self, rank: Rank) -> Option<State> {
        Some(State::first_to_move(rank.index)).filter(|state| self.rank(state) == rank)
    }

    fn expand(&self, state: &State, states: &mut Vec<State>) {
        let images = self.subsets.distinct_images(state.coins.into());
        states.extend(images.into_iter().map(|coins| State::first_to_move(coins as u64)));
    }
}

/// One plane: the coins.
impl Encoded for TacTix {
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_> {
        let (start, mut moves) = (self.start(), Vec::new());
        self.moves(&start, &mut moves);
        Box::new(moves.into_iter().map(move |taken| self.move_text(&start, &taken)))
    }

    fn observation_shape(&self) -> Vec<usize> {
        planes::shape(1, self.lattice.grid)
    }

    fn observe(&self, state: &State, out: &mut [f32]) -> Result<()> {
        planes::write([state.coins.into()], self.lattice.grid.cells(), out);
        Ok(())
    }
}
