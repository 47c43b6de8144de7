//! Draws fleets that fit every reply, and shoots where most of them have a ship.

use parlour_puzzle_rules::{HiddenEngine, HiddenEngineEntry, HiddenGame};
use parlour_rules::{Budget, Clock, Key, Result, Rng, Turn};

use super::{Battleships, Berth, Cells, Order, Sea, hunt};

const DEFAULT_SAMPLES: u64 = 200;
/// One attempt at a fleet gives up after placing so many ships. Fresh starts beat long backtracking.
const MOST_PLACINGS: u32 = 200;

pub(crate) fn entry() -> HiddenEngineEntry {
    let [_, time, threads] = Budget::KEYS;
    let samples = Key::optional("iterations", "fleets a move (200 with no time and no clock)");
    let summary = "battleships: shoots where most of the fleets that fit the replies have a ship";
    let keys = [samples, time, threads];
    HiddenEngineEntry::new("sampler", summary, &keys, |_: &Battleships, params, _| {
        let has_budget = params.is_set("iterations") || params.is_set("time");
        Ok(Sampler { budget: Budget::from_params(params)?, has_budget })
    })
}

#[derive(Clone)]
struct Sampler {
    budget: Budget,
    has_budget: bool,
}

impl HiddenEngine<Battleships> for Sampler {
    fn choose(&mut self, game: &Battleships, sea: &Sea, turn: &mut Turn<'_>) -> Result<Order> {
        if sea.fleet.is_empty() {
            return Ok(game.random_move(sea, turn.rng));
        }
        if !self.has_budget && turn.clock == Clock::Unlimited {
            turn.iterations.get_or_insert(DEFAULT_SAMPLES);
        }
        let tallies = self.budget.run(sea.player, turn, &mut Vec::<()>::new(), |(), rng, meter| {
            let (mut search, berths) = FleetSearch::new(game, sea);
            let mut tally = vec![0; game.size * game.size];
            while meter.tick() {
                if let Some(fleet) = search.sample(&berths, rng) {
                    fleet.iter().for_each(|cell| tally[cell] += 1);
                }
            }
            tally
        });
        if tallies.iter().flatten().all(|&count| count == 0) {
            return Ok(hunt::salvo(game, sea, turn.rng));
        }
        let total = |cell: usize| tallies.iter().map(|tally| tally[cell]).sum();
        let worth: Vec<i64> = (0..game.size * game.size).map(total).collect();
        Ok(game.best_salvo(sea, turn.rng, Some(&worth)))
    }
}

/// Hits on ships of one length in one salvo that no placed ship explains yet.
#[derive(Clone, Copy)]
struct HitGroup {
    length: usize,
    shots: Cells,
    hits: usize,
}

/// What is still to be explained and placed.
#[derive(Clone)]
struct Needs {
    unexplained: Vec<HitGroup>,
    /// By length: the ships, and their cells that have not been shot at.
    unplaced: Vec<(usize, usize)>,
}

/// A berth, with how many of its cells have not been shot at.
type Open<'a> = (&'a Berth, usize);

struct FleetSearch {
    start: Needs,
    placings: u32,
}

impl FleetSearch {
    fn new<'a>(game: &'a Battleships, sea: &Sea) -> (Self, Vec<Open<'a>>) {
        let (mut unexplained, mut berths, shot) = (Vec::new(), Vec::new(), sea.shot());
        for salvo in &sea.salvos {
            let shots = salvo.shots.iter().copied().collect();
            let runs = salvo.hits.chunk_by(usize::eq);
            unexplained.extend(runs.map(|run| HitGroup { length: run[0], shots, hits: run.len() }));
        }
        for (length, own) in game.berths.iter().enumerate() {
            let waters = game.waters(sea, length);
            let possible = own.iter().filter(|berth| (berth.hull - waters).is_empty());
            berths.extend(possible.map(|berth| (berth, (berth.hull - shot).count())));
        }
        let ships = |length| game.lengths.iter().filter(|&&own| own == length).count();
        let unplaced =
            (0..game.berths.len()).map(|length| (ships(length), game.afloat(sea, length)));
        let start = Needs { unexplained, unplaced: unplaced.collect() };
        berths.retain(|open| start.allows(open));
        (Self { start, placings: 0 }, berths)
    }

    /// The cells of a fleet that fits the replies, if this attempt finds one.
    fn sample(&mut self, berths: &[Open<'_>], rng: &mut Rng) -> Option<Cells> {
        self.placings = 0;
        self.complete(&self.start.clone(), berths, rng)
    }

    /// Explains first the hit that has the fewest berths, and places the unhit ships last.
    fn complete(&mut self, needs: &Needs, berths: &[Open<'_>], rng: &mut Rng) -> Option<Cells> {
        let Some(longest) = needs.unplaced.iter().rposition(|&(ships, _)| ships > 0) else {
            return needs.unexplained.is_empty().then(Cells::default);
        };
        let of_length = |length: usize| {
            let from = berths.partition_point(|(berth, _)| berth.length < length);
            berths[from..].iter().take_while(move |(berth, _)| berth.length == length)
        };
        let explaining = |group: HitGroup| {
            of_length(group.length).filter(move |(berth, _)| berth.hull.meets(group.shots))
        };
        let mut choices: Vec<_> =
            match needs.unexplained.iter().min_by_key(|group| explaining(**group).count()) {
                Some(&group) => explaining(group).collect(),
                None => of_length(longest).collect(),
            };
        while !choices.is_empty() && self.placings < MOST_PLACINGS {
            self.placings += 1;
            let &(berth, unshot) = choices.swap_remove(rng.below(choices.len()));
            let (after, explained) = needs.after(berth, unshot);
            let is_left = |open: &&Open<'_>| {
                !open.0.hull.meets(berth.halo)
                    && (open.0.length != berth.length
                        || !open.0.hull.meets(explained) && after.allows(open))
            };
            let left: Vec<_> = berths.iter().filter(is_left).copied().collect();
            if let Some(others) = self.complete(&after, &left, rng) {
                return Some(others | berth.hull);
            }
        }
        None
    }
}

impl Needs {
    /// Whether a ship there takes no more hits, and no more unshot cells, than are left for its length.
    fn allows(&self, &(berth, unshot): &Open<'_>) -> bool {
        let (ships, afloat) = self.unplaced[berth.length];
        let is_exceeded = |group: &HitGroup| {
            group.length == berth.length && (berth.hull & group.shots).count() > group.hits
        };
        ships > 0
            && unshot <= afloat
            && (berth.length - unshot < 2 || !self.unexplained.iter().any(is_exceeded))
    }

    /// The needs once a ship lies in `berth`, and the shots of the salvos that this fully explains.
    fn after(&self, berth: &Berth, unshot: usize) -> (Self, Cells) {
        let (mut after, mut explained) = (self.clone(), Cells::default());
        let (ships, afloat) = &mut after.unplaced[berth.length];
        (*ships, *afloat) = (*ships - 1, *afloat - unshot);
        for group in after.unexplained.iter_mut().filter(|group| group.length == berth.length) {
            group.hits -= (berth.hull & group.shots).count();
            if group.hits == 0 {
                explained = explained | group.shots;
            }
        }
        after.unexplained.retain(|group| group.hits > 0);
        (after, explained)
    }
}

#[cfg(test)]
mod tests {
    use parlour_rules::{Player, Status};

    use super::*;

    #[test]
    fn every_sampled_fleet_gives_the_replies_that_were_heard() {
        let game = Battleships::new(10, 3, vec![4, 3, 3, 2, 2, 2, 1, 1, 1, 1]).unwrap();
        let (mut seas, mut rng, mut found) = (game.start(), Rng::seeded(1), 0);
        while let Status::ToMove(mover) = game.status(&seas) {
            let order = game.random_move(&seas[mover.index()], &mut rng);
            game.play(&mut seas, &order);
            let sea = game.view(&seas, Player::First);
            let (mut search, berths) = FleetSearch::new(&game, sea);
            for fleet in (0..10).filter_map(|_| search.sample(&berths, &mut rng)) {
                let is_ship = |berth: &&Berth| berth.halo & fleet == berth.hull;
                let ships: Vec<_> =
                    game.berths.iter().flatten().filter(is_ship).map(|b| b.ship).collect();
                game.check_fleet(&ships).unwrap();
                let mut supposed = game.start();
                supposed[1].fleet = ships.clone();
                supposed[0].fleet = ships;
                assert!(
                    sea.salvos.iter().all(|salvo| game.hits(&supposed, &salvo.shots) == salvo.hits)
                );
                found += 1;
            }
        }
        assert!(found > 400, "{found}");
    }
}
