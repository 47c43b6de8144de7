//! Mancala as Oware: sow seeds round the board, and capture twos and threes.

mod picture;
mod ranking;
mod sowing;

use std::fmt::Write;

use parlour_catalog::{Binding, GameEntry};
use parlour_games_common::bit_sets::{byte_sum, byte_with, members, rough_choose};
use parlour_games_common::grid::{letter, parse_counts, parse_side, split_suffix};
use parlour_games_common::heaps::parse_number;
use parlour_rules::drawing::Drawing;
use parlour_rules::interaction::{Gesture, Introduction, Locate};
use parlour_rules::{
    Encoded, Error, Game, Key, LOOPING_PLAYOUT_PLIES, Outcome, Player, Result, Rng, Value, bail,
};
use sowing::{MOST_PITS, Row, Sowings, seeds_in};

/// So that all the seeds of a board fit in one byte.
const MOST_SEEDS_A_PIT: usize = 15;

pub(crate) fn entry() -> GameEntry {
    let captures = "where a last seed captures: any pit of the opponent's, or the last";
    let keys = [
        Key::new("pits", "6", "pits a side, 1 to 8"),
        Key::new("seeds", "4", "seeds in each pit, 1 to 15").for_the_start(),
        Key::new("capture", "any", captures),
        Key::new("majority", "false", "the game ends once a side has over half the seeds"),
    ];
    GameEntry::new("mancala", "Oware: sow seeds, and capture twos and threes", &keys, |params| {
        let pits = params.number("pits", 1..=MOST_PITS)?;
        let total = 2 * pits * params.number("seeds", 1..=MOST_SEEDS_A_PIT)?;
        let only_last = params.choice("capture", &[("any", false), ("last", true)])?;
        let majority = params.flag("majority")?;
        // With a majority, the seeds already captured matter to the rules.
        let ways = ways_to_lie(2 * pits, total).filter(|_| !majority).unwrap_or_default();
        let (sowings, has_ranking) = (Sowings::new(pits, total, only_last), !ways.is_empty());
        let mancala = Mancala { pits, total, only_last, majority, sowings, ways };
        let binding = Binding::new(mancala).encoded().heuristic(|_, state| lead_and_surplus(state));
        Ok(if has_ranking { binding.ranked() } else { binding }.finish())
    })
}

/// `ways[k][n]`: in how many ways fewer than n seeds can lie in k + 1 pits. The last pit has no row, as
/// the others settle its seeds. `None` if there are too many boards to number.
fn ways_to_lie(pits: usize, seeds: usize) -> Option<Vec<Vec<u64>>> {
    let mut ways = vec![Vec::from_iter(0..seeds as u64 + 2)];
    while ways.len() < pits {
        let mut sum = Some(0_u64);
        let running = ways[ways.len() - 1].iter().map(|&count| {
            sum = sum?.checked_add(count).filter(|&sum| sum < 1 << 62);
            sum
        });
        ways.push(running.collect::<Option<_>>()?);
    }
    ways.pop();
    Some(ways)
}

struct Mancala {
    pits: usize,
    total: usize,
    only_last: bool,
    majority: bool,
    sowings: Sowings,
    /// See [`ways_to_lie`]. Empty if the game has no ranking.
    ways: Vec<Vec<u64>>,
}

/// All is seen from the side to move. A finished game has no seeds on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    own: Row,
    other: Row,
    stores: [u8; 2],
    turn: Player,
}

impl State {
    #[inline]
    fn level(own: Row, other: Row) -> Self {
        Self { own, other, stores: [0; 2], turn: Player::First }
    }

    #[inline]
    fn lead(&self) -> i32 {
        i32::from(self.stores[0]) - i32::from(self.stores[1])
    }

    /// How many more seeds lie on the mover's side.
    fn surplus(&self) -> i32 {
        byte_sum(self.own) as i32 - byte_sum(self.other) as i32
    }

    #[inline]
    fn on_board(&self) -> usize {
        byte_sum(self.own + self.other)
    }

    fn side(&self, player: Player) -> (Row, u8) {
        if player == self.turn { (self.own, self.stores[0]) } else { (self.other, self.stores[1]) }
    }
}

fn lead_and_surplus(state: &State) -> i32 {
    100 * state.lead() + 10 * state.surplus()
}

fn pit_name(player: Player, pit: usize) -> char {
    char::from(b"Aa"[player.index()] + pit as u8)
}

impl Mancala {
    #[inline]
    fn playable(&self, state: &State) -> Row {
        self.sowings.playable(state.own, state.other)
    }

    /// Where the game is over, each side takes the seeds on its side.
    #[inline]
    fn settled(&self, state: State) -> State {
        let State { own, other, stores: [mine, yours], turn } = state;
        let is_decided = self.majority && 2 * usize::from(mine.max(yours)) > self.total;
        if (own != 0 && other != 0 || self.playable(&state) != 0) && !is_decided {
            return state;
        }
        let stores = [mine + byte_sum(own) as u8, yours + byte_sum(other) as u8];
        State { own: 0, other: 0, stores, turn }
    }

    fn parse_row(&self, text: &str) -> Result<(Row, u64)> {
        let counts: Option<Vec<_>> =
            text.split('-').map(|count| parse_number(count).filter(|&count| count < 256)).collect();
        let counts = counts.filter(|counts| counts.len() == self.pits);
        let counts = counts.ok_or_else(|| {
            Error::input(format_args!("a row is {} counts of seeds with - between", self.pits))
        })?;
        Ok((counts.iter().rfold(0, |row, count| row << 8 | count), counts.iter().sum()))
    }
}

impl Game for Mancala {
    type State = State;
    /// One of the mover's pits, from 0.
    type Move = u8;

    fn spec(&self) -> String {
        let Self { pits, total, only_last, majority, .. } = *self;
        let (seeds, capture) = (total / (2 * pits), if only_last { "last" } else { "any" });
        format!("mancala:pits={pits},seeds={seeds},capture={capture},majority={majority}")
    }

    fn introduction(&self) -> Option<Introduction> {
        Some(Introduction {
            title: format!("Mancala with {} pits a side", self.pits),
            aim: "A last seed that makes 2 or 3 on the other side takes them. Most seeds win."
                .into(),
            moves: "Click one of your pits to sow its seeds anticlockwise. A move is the pit's letter.",
            sides: Some(["the lower row", "the upper row"]),
        })
    }

    fn start(&self) -> State {
        let row = (0..self.pits).fold(0, |row, _| row << 8 | (self.total / (2 * self.pits)) as Row);
        State::level(row, row)
    }

    #[inline]
    fn turn(&self, state: &State) -> Player {
        state.turn
    }

    #[inline]
    fn outcome(&self, state: &State) -> Option<Outcome> {
        (state.own == 0).then(|| Value::of_lead(state.lead()).outcome(state.turn))
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<u8>) {
        members(self.playable(state)).for_each(|bit| moves.push(bit as u8 / 8));
    }

    #[inline]
    fn play(&self, state: &mut State, &pit: &u8) {
        let (sown, other, taken) = self.sowings.sow(state.own, state.other, pit.into());
        let stores = [state.stores[1], state.stores[0] + taken];
        *state = self.settled(State { own: other, other: sown, stores, turn: !state.turn });
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<u8> {
        let is_named = |&pit: &usize| {
            text.eq_ignore_ascii_case(pit_name(state.turn, pit).encode_utf8(&mut [0; 4]))
        };
        let Some(pit) = (0..self.pits).find(is_named) else {
            let [first, last] = [0, self.pits - 1].map(|pit| pit_name(state.turn, pit));
            bail!("expected a pit from {first} to {last}");
        };
        match [state.own, self.playable(state)].map(|row| seeds_in(row, pit)) {
            [0, _] => Err(Error::input("the pit is empty")),
            [_, 0] => Err(Error::input("the opponent has no seeds, and this gives none")),
            _ => Ok(pit as u8),
        }
    }

    fn write_move(&self, state: &State, &pit: &u8, text: &mut String) {
        text.push(pit_name(state.turn, pit.into()));
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let (board, stores) = split_suffix(text);
        let parts =
            board.split_once(':').and_then(|(rows, side)| Some((rows.split_once('/')?, side)));
        let malformed = || {
            Error::input(
                "write x's pits, o's pits, the side to move and the captures, as 3-0-4/1-2-0:x:5-3",
            )
        };
        let ((x, o), side) = parts.ok_or_else(malformed)?;
        let (rows, turn) = ([self.parse_row(x)?, self.parse_row(o)?], parse_side(side)?);
        let stores = parse_counts(stores.unwrap_or("0-0"), "captured seeds")?;
        let seeds = rows[0].1 + rows[1].1 + u64::from(stores[0]) + u64::from(stores[1]);
        if seeds > self.total as u64 {
            bail!("it has {seeds} seeds, but the game has {}", self.total);
        }
        let [own, other] = [turn, !turn].map(Player::index);
        let stores = [stores[own], stores[other]];
        Ok(self.settled(State { own: rows[own].0, other: rows[other].0, stores, turn }))
    }

    fn write_position(&self, state: &State, text: &mut String) {
        let [(x, x_store), (o, o_store)] = Player::BOTH.map(|player| state.side(player));
        for (row, end) in [(x, '/'), (o, ':')] {
            for pit in 0..self.pits {
                let separator = if pit + 1 < self.pits { '-' } else { end };
                let _ = write!(text, "{}{separator}", seeds_in(row, pit));
            }
        }
        let _ = write!(text, "{}:{x_store}-{o_store}", letter(state.turn));
    }

    #[inline]
    fn write_class(&self, state: &State, key: &mut Vec<u8>) {
        key.extend_from_slice(&state.own.to_le_bytes()[..self.pits]);
        key.extend_from_slice(&state.other.to_le_bytes()[..self.pits]);
        key.extend_from_slice(&state.stores);
    }

    fn can_repeat(&self) -> bool {
        true
    }

    #[inline]
    fn lead(&self, state: &State) -> Option<i32> {
        Some(state.lead())
    }

    #[inline]
    fn levelled(&self, state: &State) -> State {
        State {
            stores: if self.majority { state.stores } else { [0; 2] },
            ..State::level(state.own, state.other)
        }
    }

    fn lead_if_stopped(&self, state: &State) -> Option<i32> {
        Some(state.lead() + state.surplus())
    }

    fn class_count_estimate(&self, state: &State) -> Option<f64> {
        Some(rough_choose(state.on_board() + 2 * self.pits, 2 * self.pits))
    }

    #[inline]
    fn random_move(&self, state: &State, rng: &mut Rng, _: &mut Vec<u8>) -> u8 {
        let playable = self.playable(state);
        byte_with(playable, rng.below(byte_sum(playable))).0 as u8
    }

    /// It stops once the seeds on the board can no longer change who leads.
    fn playout(&self, state: &State, rng: &mut Rng, scratch: &mut Vec<u8>) -> Outcome {
        let mut state = *state;
        for _ in 0..LOOPING_PLAYOUT_PLIES {
            if state.own == 0 || state.lead().unsigned_abs() as usize > state.on_board() {
                break;
            }
            let pit = self.random_move(&state, rng, scratch);
            self.play(&mut state, &pit);
        }
        Value::of_lead(state.lead()).outcome(state.turn)
    }

    fn gestures(&self, state: &State, text: &str, locate: &Locate<'_>) -> Vec<Gesture> {
        let row = if state.turn == Player::First { 1.0 } else { 0.0 };
        locate(text).map(|(x, _)| Gesture::at((x, row), None)).unwrap_or_default()
    }

    fn diagram(&self, state: &State) -> String {
        self.as_text(state)
    }

    fn draw(&self, start: &State, moves: &[u8]) -> Result<Drawing> {
        Ok(Drawing::of_states(self, start, moves, |before, state| self.marks(before, state)))
    }
}

/// The seeds in own pits and in the other side's, own captures and the other side's, and the side to move.
impl Encoded for Mancala {
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_> {
        let pits = |player| (0..self.pits).map(move |pit| pit_name(player, pit).into());
        Box::new(Player::BOTH.into_iter().flat_map(pits))
    }

    fn observation_shape(&self) -> Vec<usize> {
        vec![2 * self.pits + 3]
    }

    fn observe(&self, state: &State, out: &mut [f32]) -> Result<()> {
        let pits =
            [state.own, state.other].map(|row| row.to_le_bytes().into_iter().take(self.pits));
        let numbers = pits.into_iter().flatten().chain(state.stores).chain([state.turn as u8]);
        out.iter_mut().zip(numbers).for_each(|(out, number)| *out = number.into());
        Ok(())
    }
}
