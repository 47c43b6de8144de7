//! Cop and Robber: each in turn goes along one street, and the cop has only so many moves.

mod map;
mod map_file;

use std::fmt::Write;
use std::sync::OnceLock;

use map::Map;
use parlour_catalog::{Binding, GameEntry};
use parlour_games_common::dot_grid::graph_marks;
use parlour_games_common::grid::{Grid, letter, parse_side, split_suffix};
use parlour_games_common::heaps::parse_number;
use parlour_rules::drawing::Drawing;
use parlour_rules::interaction::{Gesture, Introduction, Locate};
use parlour_rules::{
    Cell, CellShape, Encoded, Error, Game, Key, Outcome, Params, Player, Result, bail, bail_if,
};

const LONGEST_SIDE: usize = 15;
const COP: Player = Player::First;
const GRID_KEYS: [Key; 2] = [
    Key::new("size", "5", "street corners: 2 to 15, or COLUMNSxROWS"),
    Key::new("shortcut", "true", "the top left block is a triangle"),
];

pub(crate) fn entry() -> GameEntry {
    let keys = [
        GRID_KEYS[0],
        GRID_KEYS[1],
        Key::new("limit", "20", "the cop's moves, 1 to 1000").for_the_start(),
        Key::optional("graph", "a file of streets, two places a line, in place of the grid"),
        Key::optional("edges", "the same in the spec, as a-b+b-c"),
        Key::optional("cop", "where the cop starts (bottom left, or the first place named)")
            .for_the_start(),
        Key::optional("robber", "where the robber starts (top right, or the last place named)")
            .for_the_start(),
    ];
    GameEntry::new("cop", "Catch a robber who must also keep moving", &keys, |params| {
        Ok(Binding::new(CopAndRobber::new(params)?)
            .encoded()
            .heuristic(CopAndRobber::nearness)
            .finish())
    })
}

struct CopAndRobber {
    spec: String,
    map: Map,
    start: State,
    /// Between each two places.
    distances: OnceLock<Vec<Vec<u8>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    /// The cop's place and the robber's.
    places: [u8; 2],
    turn: Player,
    /// The cop's.
    moves_left: u16,
}

impl CopAndRobber {
    fn new(params: &Params) -> Result<Self> {
        let given = match (params.path("graph"), params.is_set("edges")) {
            (Some(_), true) => bail!("give graph or edges, not both"),
            (Some(path), false) => Some(Map::of_file(&path)?),
            (None, inline) => inline.then(|| params.parsed("edges", Map::of_edges)).transpose()?,
        };
        let has_grid_keys = GRID_KEYS
            .iter()
            .any(|key| params.parsed(key.name, |text| Ok(Some(text) != key.default)) == Ok(true));
        if given.is_some() && has_grid_keys {
            bail!("size and shortcut are for the grid, not for a graph");
        }
        // The spec holds the streets themselves, so that records and proofs need no other file.
        let (keys, mut places, map) = match given {
            Some(map) => (format!("edges={}", map.edges()), [0, map.names.len() as u8 - 1], map),
            None => {
                let grid = Grid::from_params(params, LONGEST_SIDE)?;
                let shortcut = params.flag("shortcut")?;
                let map = params.parsed("size", |_| Map::of_grid(grid, shortcut))?;
                let corner = |cell| map.place(&grid.cell_text(cell));
                let places = [corner(grid.cells() - grid.columns)?, corner(grid.columns - 1)?];
                (format!("size={grid},shortcut={shortcut}"), places, map)
            }
        };
        for (place, key) in
            places.iter_mut().zip(["cop", "robber"]).filter(|(_, key)| params.is_set(key))
        {
            *place = params.parsed(key, |name| map.place(name))?;
        }
        let ([cop, robber], limit) =
            (places.map(|place| map.name(place)), params.number("limit", 1..=1000)?);
        bail_if!(cop == robber, "the cop and the robber both start at {cop}");
        let spec = format!("cop:{keys},limit={limit},cop={cop},robber={robber}");
        let start = State { places, turn: COP, moves_left: limit };
        Ok(Self { spec, map, start, distances: OnceLock::new() })
    }

    /// The cop wants to be near, and to have the move at an odd distance.
    fn nearness(&self, state: &State) -> i32 {
        let all =
            || (0..self.map.names.len()).map(|place| self.map.distances_from(place)).collect();
        let [cop, robber] = state.places.map(usize::from);
        let distance = i32::from(self.distances.get_or_init(all)[cop][robber]);
        let for_cop = 50 * ((distance + state.turn.index() as i32) % 2) - 10 * distance;
        state.turn.signed(for_cop)
    }

    fn owner(state: &State, place: u8) -> Option<Player> {
        Player::BOTH.into_iter().find(|player| state.places[player.index()] == place)
    }

    fn places(&self, state: &State) -> Vec<Cell> {
        let cell = |place| {
            let (name, piece) = (self.map.name(place).into(), Self::owner(state, place));
            Cell::new(name, self.map.point(place), CellShape::Square, piece)
        };
        (0..self.map.names.len() as u8).map(cell).collect()
    }
}

impl Game for CopAndRobber {
    type State = State;
    /// The place to go to.
    type Move = u8;

    fn spec(&self) -> String {
        self.spec.clone()
    }

    fn introduction(&self) -> Option<Introduction> {
        Some(Introduction {
            title: "Cop and Robber".into(),
            aim: format!(
                "The cop wins if they meet within {} of his moves.",
                self.start.moves_left
            ),
            moves: "Click the place to go to, or drag your piece there: a5-b5.",
            sides: Some(["the cop, black", "the robber, white"]),
        })
    }

    fn start(&self) -> State {
        self.start
    }

    fn turn(&self, state: &State) -> Player {
        state.turn
    }

    /// A robber who runs into the cop is caught too.
    fn outcome(&self, state: &State) -> Option<Outcome> {
        let is_caught = state.places[0] == state.places[1];
        (is_caught || state.moves_left == 0)
            .then(|| Outcome::win(if is_caught { COP } else { !COP }))
    }

    fn moves(&self, state: &State, moves: &mut Vec<u8>) {
        moves.extend(&self.map.neighbours[usize::from(state.places[state.turn.index()])]);
    }

    fn play(&self, state: &mut State, &place: &u8) {
        state.places[state.turn.index()] = place;
        state.moves_left -= u16::from(state.turn == COP);
        state.turn = !state.turn;
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<u8> {
        let here = state.places[state.turn.index()];
        let (from, to) = text.split_once('-').unwrap_or((self.map.name(here), text));
        let (from, to) = (self.map.place(from)?, self.map.place(to)?);
        if from == here && self.map.neighbours[usize::from(here)].contains(&to) {
            return Ok(to);
        }
        Err(Error::input(format_args!("go along one street from {}", self.map.name(here))))
    }

    fn write_move(&self, state: &State, &place: &u8, text: &mut String) {
        text.extend([self.map.name(state.places[state.turn.index()]), "-", self.map.name(place)]);
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let ((board, left), limit) = (split_suffix(text), self.start.moves_left);
        let parts =
            board.split_once(':').and_then(|(places, side)| Some((places.split_once('-')?, side)));
        let malformed = || {
            Error::input(
                "write the cop's place, the robber's, the side to move and the cop's moves left, as a5-e1:x:20",
            )
        };
        let ((cop, robber), side) = parts.ok_or_else(malformed)?;
        let left =
            left.map_or(Some(limit.into()), parse_number).filter(|&left| left <= limit.into());
        let left =
            left.ok_or_else(|| Error::input(format_args!("the cop has 0 to {limit} moves left")))?;
        let places = [self.map.place(cop)?, self.map.place(robber)?];
        Ok(State { places, turn: parse_side(side)?, moves_left: left as u16 })
    }

    fn write_position(&self, state: &State, text: &mut String) {
        let [cop, robber] = state.places.map(|place| self.map.name(place));
        let _ = write!(text, "{cop}-{robber}:{}:{}", letter(state.turn), state.moves_left);
    }

    fn write_class(&self, state: &State, key: &mut Vec<u8>) {
        let ([cop, robber], [low, high]) = (state.places, state.moves_left.to_le_bytes());
        key.extend([cop, robber, state.turn as u8, low, high]);
    }

    fn gestures(&self, state: &State, text: &str, _: &Locate<'_>) -> Vec<Gesture> {
        let Ok(to) = self.parse_move(state, text) else { return Vec::new() };
        let way = [state.places[state.turn.index()], to].map(|place| self.map.point(place));
        Gesture::at(way[1], Some(way))
    }

    fn diagram(&self, state: &State) -> String {
        let [cop, robber] = state.places.map(|place| self.map.name(place));
        let grid = self.map.diagram(&|place| Self::owner(state, place).map_or('+', letter));
        let words = format!(
            "cop (x) at {cop}, robber (o) at {robber}; the cop's moves left: {}",
            state.moves_left
        );
        grid.map_or(String::new(), |grid| grid + "\n") + &words
    }

    fn draw(&self, start: &State, moves: &[u8]) -> Result<Drawing> {
        let points = |ends: &[u8; 2]| ends.map(|end| self.map.point(end));
        let streets: Vec<_> = self.map.streets.iter().map(points).collect();
        Ok(Drawing::of_states(self, start, moves, |before, state| {
            graph_marks(&streets, &self.places(before), &self.places(state))
        }))
    }
}

/// Own place, the other side's, whether the robber is to move, and the cop's moves left.
impl Encoded for CopAndRobber {
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_> {
        let ways = self.map.streets.iter().flat_map(|&[from, to]| [[from, to], [to, from]]);
        Box::new(ways.map(|way| way.map(|place| self.map.name(place)).join("-")))
    }

    fn observation_shape(&self) -> Vec<usize> {
        vec![2 * self.map.names.len() + 2]
    }

    fn observe(&self, state: &State, out: &mut [f32]) -> Result<()> {
        let (count, side) = (self.map.names.len(), state.turn.index());
        out[usize::from(state.places[side])] = 1.0;
        out[count + usize::from(state.places[1 - side])] = 1.0;
        out[2 * count..].copy_from_slice(&[side as f32, state.moves_left.into()]);
        Ok(())
    }
}
