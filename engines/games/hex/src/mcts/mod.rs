//! Hex's own MCTS: RAVE and learned patterns, with the [knowledge](super::knowledge) at busy nodes.

mod frame;
mod learning;
mod pacing;
mod patterns;
mod playout;
mod priors;
mod search;
mod settings;
mod swap;
#[cfg(test)]
mod tests;
mod tree;
mod two_distance;
mod weights;

use std::sync::LazyLock;

use frame::{PLACES, cell_at, place_of};
pub use learning::learn_hex_weights;
use pacing::Schedule;
use parlour_catalog::EngineEntry;
use parlour_rules::{
    Budget, Engine, Error, Game, Meter, Player, Result, Rng, RootMove, Turn, Value, erase_engine,
};
use playout::NOWHERE;
use search::{ROOT, Search, Task};
pub(crate) use settings::Settings;
use tree::Status;
use weights::{SHIPPED, UNTRAINED};

use crate::game::{Hex, Move, SWAP, State};

/// The same engine as `mcts`, with features to leave out.
pub fn entry() -> EngineEntry {
    let keys = [&Budget::KEYS[..], &[Settings::WITHOUT], &Settings::KEYS].concat();
    let summary = "Hex's mcts with features left out, to measure what they are worth";
    EngineEntry::new("hexmcts", summary, &keys, |game, params, _| {
        let (budget, settings) = (Budget::from_params(params)?, Settings::from_params(params)?);
        let hex = game.any().typed::<Hex>().ok_or_else(|| Error::input("it plays only Hex"))?;
        Ok(erase_engine(&hex, move || HexMcts::new(budget, settings)))
    })
}

/// Threads search trees of their own and pool the counts at the root.
pub(super) struct HexMcts {
    budget: Budget,
    settings: Settings,
    searches: Vec<Option<Search>>,
    iterations: u64,
    root_moves: Vec<RootMove<Move>>,
}

impl HexMcts {
    pub(super) fn new(budget: Budget, settings: Settings) -> Self {
        // The tables are built now, before any clock runs.
        LazyLock::force(&SHIPPED);
        if !settings.patterns {
            LazyLock::force(&UNTRAINED);
        }
        Self { budget, settings, searches: Vec::new(), iterations: 0, root_moves: Vec::new() }
    }

    fn decide(&mut self, hex: &Hex, state: &State, turn: &mut Turn<'_>) -> Move {
        let mut moves = Vec::new();
        hex.moves(state, &mut moves);
        (self.iterations, self.root_moves) = (0, Vec::new());
        let wins = |chosen: &&Move| hex.child(state, chosen).winning_colour.is_some();
        if let Some(&winning) = moves.iter().find(wins) {
            self.root_moves.push(RootMove {
                chosen: winning,
                visits: 0,
                mean: None,
                proved: Some(Value::Win),
            });
            return winning;
        }
        let mut favourite = None;
        if hex.can_swap(state) {
            state.stones[0]
                .for_each(|opening| favourite = swap::favourite(hex.board.grid, opening));
        }
        if favourite == Some(Player::First) {
            return SWAP;
        }
        let (chosen, chance) = self.search(hex, state, turn);
        let swaps = hex.can_swap(state) && favourite.is_none() && chance < 0.5;
        if swaps { SWAP } else { chosen }
    }

    /// Searches on each thread, and returns the best move with the mover's chance of winning.
    fn search(&mut self, hex: &Hex, state: &State, turn: &mut Turn<'_>) -> (Move, f32) {
        let task = Task {
            board: &hex.board,
            weights: &SHIPPED,
            playouts: if self.settings.patterns { &SHIPPED.patterns } else { &UNTRAINED },
            settings: &self.settings,
            stones: state.stones,
            mover: state.colour_to_move,
            recent: recent_places(hex, state, turn.history),
        };
        let seeks_balance = hex.swap_is_open(state) && !hex.can_swap(state);
        let (player, clock) = (hex.turn(state), turn.clock);
        let paces = self.settings.pacing && self.budget.follows_clock(turn);
        let pace = Schedule::new(&task, clock, player).filter(|_| paces);
        turn.clock = pace.map_or(clock, Schedule::limit);
        let counts = self.budget.run(player, turn, &mut self.searches, |search, rng, meter| {
            let search = search.get_or_insert_with(|| Search::new(task.board, task.settings));
            search.begin(&task, rng);
            if let Some(chosen) = swap::solved(hex, state, meter) {
                return (0, Some(chosen));
            }
            match seeks_balance {
                true => swap::seek_balance(search, &task, pace, rng, meter),
                false => seek_win(search, &task, pace, rng, meter),
            }
            (meter.done(), None)
        });
        turn.clock = clock;
        self.iterations = counts.iter().map(|(count, _)| count).sum();
        if let Some(chosen) = counts[0].1 {
            return (chosen, f32::from(chosen != SWAP));
        }
        let (place, chance) = conclude(self.searches.iter().flatten(), seeks_balance);
        self.root_moves = root_moves(hex, state, self.searches.iter().flatten());
        (Move(cell_at(hex.board.grid, place) as u16), chance)
    }
}

impl Engine<Hex> for HexMcts {
    fn new_game(&mut self) {
        self.searches.iter_mut().flatten().for_each(Search::forget);
    }

    fn choose(&mut self, hex: &Hex, state: &State, turn: &mut Turn<'_>) -> Result<Move> {
        let chosen = self.decide(hex, state, turn);
        // A move that took no search counts as one visit, so that visits are always a distribution.
        if self.root_moves.iter().all(|one| one.visits == 0) {
            if self.root_moves.iter().all(|one| one.chosen != chosen) {
                self.root_moves.push(RootMove { chosen, visits: 0, mean: None, proved: None });
            }
            self.root_moves.iter_mut().for_each(|one| one.visits = (one.chosen == chosen).into());
        }
        Ok(chosen)
    }

    fn iterations(&self) -> Option<u64> {
        Some(self.iterations)
    }

    fn root_moves(&self) -> Vec<RootMove<Move>> {
        self.root_moves.clone()
    }
}

fn seek_win(
    search: &mut Search,
    task: &Task<'_>,
    pace: Option<Schedule>,
    rng: &mut Rng,
    meter: &mut Meter<'_>,
) {
    search.analyse_root(task, meter.time_left());
    while meter.tick() && !search.is_decided() {
        search.iterate(task, None, rng);
        if pace.is_some_and(|pace| pace.has_done(&search.tree, meter.done())) {
            break;
        }
    }
}

/// The place to play, and the mover's chance of winning. A proof counts for more than any visits,
/// and when all is lost the move that took longest to refute is the one to try.
fn conclude<'a>(searches: impl Iterator<Item = &'a Search>, seeks_balance: bool) -> (usize, f32) {
    #[derive(Clone, Copy, Default)]
    struct Pooled {
        visits: f64,
        wins: f64,
        is_closed: bool,
    }
    let mut pooled = [Pooled::default(); PLACES];
    let (mut places, mut is_lost) = (Vec::new(), false);
    for search in searches {
        match search.status() {
            Status::Won(place) if !seeks_balance => return (place.into(), 1.0),
            status => is_lost |= status == Status::Lost,
        }
        places.clear();
        for (_, tally) in search.tree.edges(ROOT) {
            let pooled = &mut pooled[tally.place];
            pooled.visits += f64::from(tally.visits);
            pooled.wins += f64::from(tally.wins);
            pooled.is_closed |= !tally.is_open && !seeks_balance;
            places.push(tally.place);
        }
    }
    // The likeliest move comes first, and `max_by` takes the last of equals.
    let merit =
        |&place: &usize| (!pooled[place].is_closed, pooled[place].visits + pooled[place].wins);
    let best = places
        .into_iter()
        .rev()
        .max_by(|a, b| merit(a).partial_cmp(&merit(b)).expect("counts are finite"));
    let best = best.expect("an unfinished game has an empty cell");
    let Pooled { visits, wins, is_closed } = pooled[best];
    (best, if is_lost || is_closed { 0.0 } else { ((wins + 0.5) / (visits + 1.0)) as f32 })
}

/// The threads' counts, with those of a subtree that was kept from the move before. A move that is no longer
/// open may only be no better than another, so just the root's own status counts as a proof.
fn root_moves<'a>(
    hex: &Hex,
    state: &State,
    searches: impl Iterator<Item = &'a Search>,
) -> Vec<RootMove<Move>> {
    let mut pooled = [(0.0, 0.0, None); PLACES];
    for search in searches {
        for (_, tally) in search.tree.edges(ROOT) {
            let (visits, wins, proved) = &mut pooled[tally.place];
            (*visits, *wins) = (*visits + f64::from(tally.visits), *wins + f64::from(tally.wins));
            *proved = proved.or((search.status() == Status::Lost).then_some(Value::Loss));
        }
        if let Status::Won(place) = search.status() {
            pooled[usize::from(place)].2 = Some(Value::Win);
        }
    }
    // The tree knows nothing of the swap, which may answer the first move.
    let may_be_swapped = hex.swap_is_open(state) && !hex.can_swap(state);
    let tried = pooled
        .into_iter()
        .enumerate()
        .filter(|(_, (visits, _, proved))| *visits > 0.0 || proved.is_some());
    let root_move = |(place, (visits, wins, proved)): (usize, (f64, f64, Option<Value>))| {
        let mean = (visits > 0.0).then(|| 2.0 * wins / visits - 1.0);
        RootMove {
            chosen: Move(cell_at(hex.board.grid, place) as u16),
            visits: visits as u64,
            mean: mean.map(|mean| if may_be_swapped { -mean.abs() } else { mean }),
            proved: proved.map(|value| if may_be_swapped { Value::Loss } else { value }),
        }
    };
    tried.map(root_move).collect()
}

/// The places of the last move and the one before, as far as the history bears them out.
fn recent_places(hex: &Hex, state: &State, history: &str) -> [usize; 2] {
    let mut moves = history.rsplit(' ');
    [!state.colour_to_move, state.colour_to_move].map(|colour| {
        let cell = moves.next().and_then(|text| hex.board.grid.parse_cell(text).ok());
        let cell = cell.filter(|&cell| state.stones[colour.index()].contains(cell));
        cell.map_or(NOWHERE, |cell| place_of(hex.board.grid, cell))
    })
}
