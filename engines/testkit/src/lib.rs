//! A game on a small random graph, with loops, extra turns and draws, and its true values found in
//! the plainest way. Solvers, searchers and the checker are tested on it.

use std::fmt::Write;

use parlour_rules::{
    Error, Evaluation, Game, Oracle, Outcome, Player, Rank, Ranked, Result, Rng, Value,
};

const ROOMS_PER_SLICE: usize = 8;

/// Rooms joined by doors. The token starts in the last room.
#[derive(Clone, Debug)]
pub struct Maze {
    rooms: Vec<Room>,
    loops: bool,
    is_misranked: bool,
}

/// A room: its doors or, with none, what being in it is worth to the side to move.
#[derive(Clone, Debug)]
pub struct Room {
    /// Where each door leads, and whether the same side then moves again.
    pub doors: Vec<(usize, bool)>,
    /// Counts only if there are no doors.
    pub ending: Value,
}

impl Maze {
    /// A maze of these rooms.
    pub fn new(rooms: Vec<Room>) -> Self {
        let goes_up = |(from, room): (usize, &Room)| room.doors.iter().any(|&(to, _)| to >= from);
        Self { loops: rooms.iter().enumerate().any(goes_up), rooms, is_misranked: false }
    }

    /// The same with a wrong ranking, which sends room 0 to the index of room 1.
    #[must_use]
    pub fn misranked(self) -> Self {
        Self { is_misranked: true, ..self }
    }

    /// 32 rooms in slices of 8. Doors lead to lower rooms or, with `loops`, anywhere in the slice.
    pub fn random(seed: u64, loops: bool) -> Self {
        let mut rng = Rng::seeded(seed);
        let room = |from: usize| {
            let reach = if loops { (from + 1).next_multiple_of(ROOMS_PER_SLICE) } else { from };
            let count = if from < 2 || from < 28 && rng.chance(0.1) { 0 } else { 1 + rng.below(3) };
            let door = |_| (reach - 1 - rng.below(reach.min(12)), rng.chance(0.25));
            let doors = (0..count).map(door).collect();
            let endings =
                [Value::Loss, Value::Loss, Value::Loss, Value::Win, Value::Win, Value::Draw];
            Room { doors, ending: endings[rng.below(endings.len())] }
        };
        Self::new((0..4 * ROOMS_PER_SLICE).map(room).collect())
    }

    /// Every room, with the first player to move.
    pub fn states(&self) -> impl Iterator<Item = (usize, Player)> + use<> {
        (0..self.rooms.len()).map(|room| (room, Player::First))
    }

    /// The true values. After k rounds of looking one move ahead, those within k plies are right.
    pub fn truth(&self) -> Truth {
        let open = Evaluation::new(Value::Draw, None);
        let mut values = vec![open; self.rooms.len()];
        for _ in 0..=self.rooms.len() {
            let best = |room: &Room| {
                let after = room.doors.iter().map(|&(to, again)| values[to].before_move(again));
                after
                    .max_by(Evaluation::preference)
                    .unwrap_or(Evaluation::new(room.ending, Some(0)))
            };
            values = self.rooms.iter().map(best).collect();
        }
        Truth(values)
    }
}

/// The true value of each room of a [`Maze`]. Tests may alter it to make a liar.
#[derive(Clone, Debug)]
pub struct Truth(pub Vec<Evaluation>);

impl Oracle<Maze> for Truth {
    fn evaluate(&self, &(room, _): &(usize, Player)) -> Result<Evaluation> {
        Ok(self.0[room])
    }
}

impl Game for Maze {
    type State = (usize, Player);
    type Move = usize;

    fn spec(&self) -> String {
        "maze".into()
    }

    fn start(&self) -> Self::State {
        (self.rooms.len() - 1, Player::First)
    }

    fn turn(&self, state: &Self::State) -> Player {
        state.1
    }

    fn outcome(&self, &(room, turn): &Self::State) -> Option<Outcome> {
        self.rooms[room].doors.is_empty().then(|| self.rooms[room].ending.outcome(turn))
    }

    fn moves(&self, &(room, _): &Self::State, moves: &mut Vec<usize>) {
        moves.extend(0..self.rooms[room].doors.len());
    }

    fn play(&self, state: &mut Self::State, &door: &usize) {
        let (to, again) = self.rooms[state.0].doors[door];
        *state = (to, if again { state.1 } else { !state.1 });
    }

    fn parse_move(&self, &(room, _): &Self::State, text: &str) -> Result<usize> {
        let door = text.parse().ok().filter(|&door| door < self.rooms[room].doors.len());
        door.ok_or_else(|| Error::input("no such door"))
    }

    fn write_move(&self, _: &Self::State, door: &usize, text: &mut String) {
        let _ = write!(text, "{door}");
    }

    fn parse_position(&self, text: &str) -> Result<Self::State> {
        let room = text.parse().ok().filter(|&room| room < self.rooms.len());
        Ok((room.ok_or_else(|| Error::input("no such room"))?, Player::First))
    }

    fn write_position(&self, (room, _): &Self::State, text: &mut String) {
        let _ = write!(text, "{room}");
    }

    fn can_repeat(&self) -> bool {
        self.loops
    }
}

impl Ranked for Maze {
    fn slice_lengths(&self) -> Vec<u64> {
        self.rooms.chunks(ROOMS_PER_SLICE).map(|slice| slice.len() as u64).collect()
    }

    fn rank(&self, &(room, _): &Self::State) -> Rank {
        let room = if self.is_misranked { room.max(1) } else { room };
        Rank { slice: room / ROOMS_PER_SLICE, index: (room % ROOMS_PER_SLICE) as u64 }
    }

    fn unrank(&self, rank: Rank) -> Option<Self::State> {
        Some((rank.slice * ROOMS_PER_SLICE + rank.index as usize, Player::First))
    }

    fn expand(&self, &(room, _): &Self::State, states: &mut Vec<Self::State>) {
        states.push((room, Player::First));
    }

    fn unmoves(&self, &(room, turn): &Self::State, parents: &mut Vec<Self::State>) {
        let first = room / ROOMS_PER_SLICE * ROOMS_PER_SLICE;
        for (from, source) in self.rooms.iter().enumerate().skip(first).take(ROOMS_PER_SLICE) {
            let inward = source.doors.iter().filter(|&&(to, _)| to == room);
            parents.extend(inward.map(|&(_, again)| (from, if again { turn } else { !turn })));
        }
    }
}
