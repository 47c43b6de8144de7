//! Audits on small random games with loops and extra turns, against trying every strategy of the opponent.

use std::sync::Arc;

use parlour_agents::{Agent, Auditor, SeatGrade};
use parlour_rules::{
    AnyEngine, AnyGame, Game, Limits, MoveDistribution, Player, Position, Reply, Result, Rng, Turn,
    Value, erase_engine,
};
use parlour_search::Random;
use parlour_testkit::{Maze, Room};

const ROOMS: usize = 8;
/// A state is twice its room, plus 1 if the engine is to move.
const STATES: usize = 2 * ROOMS;

/// The chance of each door of each room.
struct Policy(Vec<Vec<f64>>);

impl AnyEngine for Policy {
    fn choose(&mut self, _: &Position, _: &mut Turn<'_>, _: &mut String) -> Result<Reply> {
        unreachable!("an audit asks for distributions")
    }

    fn distributions(
        &mut self,
        positions: &[&Position],
        _: &Limits,
    ) -> Option<Result<Vec<MoveDistribution>>> {
        let of = |position: &&Position| {
            Ok(MoveDistribution::Listed(self.0[position.state::<Maze>()?.0].clone()))
        };
        Some(positions.iter().map(of).collect())
    }
}

fn random_rooms(rng: &mut Rng) -> Vec<Room> {
    let room = |number| {
        let count = if number < 3 { 0 } else { 1 + rng.below(3) };
        let door = |_| {
            (
                if rng.chance(0.3) { rng.below(3) } else { 3 + rng.below(ROOMS - 3) },
                rng.chance(0.25),
            )
        };
        Room {
            doors: (0..count).map(door).collect(),
            ending: [Value::Loss, Value::Draw, Value::Win][number % 3],
        }
    };
    (0..ROOMS).map(room).collect()
}

fn policy(rooms: &[Room], mut weight: impl FnMut() -> f64) -> Policy {
    let chances = |room: &Room| {
        let mut weights = Vec::from_iter(room.doors.iter().map(|_| weight()));
        if weights.iter().all(|&weight| weight == 0.0) {
            weights.iter_mut().take(1).for_each(|weight| *weight = 1.0);
        }
        weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect()
    };
    Policy(rooms.iter().map(chances).collect())
}

fn next(rooms: &[Room], state: usize, door: usize) -> usize {
    let (room, again) = rooms[state / 2].doors[door];
    2 * room + (state % 2 + usize::from(!again)) % 2
}

/// For the engine, who gets a draw where play goes on.
fn result(rooms: &[Room], state: usize) -> Value {
    match (&rooms[state / 2], state % 2) {
        (Room { doors, .. }, _) if !doors.is_empty() => Value::Draw,
        (Room { ending, .. }, 1) => *ending,
        (Room { ending, .. }, _) => !*ending,
    }
}

/// The least over the opponent's strategies of the engine's score after 2^60 plies.
fn least_score(rooms: &[Room], policy: &Policy, root: usize) -> f64 {
    let score = |mut strategy: usize| {
        let mut chain = [[0.0; STATES]; STATES];
        for (state, row) in chain.iter_mut().enumerate() {
            match (rooms[state / 2].doors.len(), state % 2) {
                (0, _) => row[state] = 1.0,
                (doors, 1) => (0..doors)
                    .for_each(|door| row[next(rooms, state, door)] += policy.0[state / 2][door]),
                (doors, _) => {
                    (row[next(rooms, state, strategy % doors)], strategy) = (1.0, strategy / doors)
                }
            }
        }
        for _ in 0..60 {
            chain = chain.map(|row| {
                let twice: [f64; STATES] = std::array::from_fn(|to| {
                    (0..STATES).map(|via| row[via] * chain[via][to]).sum()
                });
                let sum: f64 = twice.iter().sum();
                twice.map(|chance| chance / sum)
            });
        }
        (0..STATES)
            .map(|state| chain[root][state] * f64::from(result(rooms, state) as u8) / 2.0)
            .sum()
    };
    (0..rooms.iter().map(|room| room.doors.len().max(1)).product()).map(score).fold(1.0, f64::min)
}

fn may_take(policy: &Policy, state: usize, door: usize) -> bool {
    state.is_multiple_of(2) || policy.0[state / 2][door] > 0.0
}

fn plies_to_a_worse_finish(
    rooms: &[Room],
    policy: &Policy,
    root: usize,
    value: Value,
) -> Option<usize> {
    let mut states = std::collections::BTreeSet::from([root]);
    (0..STATES).find(|_| {
        let is_worse = states
            .iter()
            .any(|&state| rooms[state / 2].doors.is_empty() && result(rooms, state) < value);
        let doors = states
            .iter()
            .flat_map(|&state| (0..rooms[state / 2].doors.len()).map(move |door| (state, door)));
        states = doors
            .filter(|&(state, door)| may_take(policy, state, door))
            .map(|(state, door)| next(rooms, state, door))
            .collect();
        is_worse
    })
}

/// Returns whether the line is one of endless play.
fn check(rooms: &[Room], policy: &Policy, root: usize, value: Value, grade: &SeatGrade) -> bool {
    let truth = least_score(rooms, policy, root);
    assert!(
        (grade.score - truth).abs() < 1e-7,
        "{grade:?}, not {truth}, in {rooms:?} with {:?}",
        policy.0
    );
    let shortest = plies_to_a_worse_finish(rooms, policy, root, value);
    let Some(line) = &grade.line else {
        assert!(shortest.is_none() && truth > f64::from(value as u8) / 2.0 - 1e-12, "{rooms:?}");
        return false;
    };
    let mut states = vec![root];
    for door in line.iter().map(|text| text.parse().unwrap()) {
        let state = states[states.len() - 1];
        assert!(may_take(policy, state, door));
        states.push(next(rooms, state, door));
    }
    let last = states.pop().unwrap();
    assert!(result(rooms, last) < value);
    assert_eq!(shortest, (!states.contains(&last)).then_some(line.len()), "{line:?} in {rooms:?}");
    assert_eq!(shortest.is_some(), rooms[last / 2].doors.is_empty());
    shortest.is_none()
}

#[test]
fn scores_and_lines_are_those_of_the_best_of_all_strategies() {
    let (mut rng, limits, mut endless, mut mixed) = (Rng::seeded(1), Limits::default(), 0, 0);
    for case in 0..1200 {
        let rooms = random_rooms(&mut rng);
        let maze = Arc::new(Maze::new(rooms.clone()));
        let weights: &[f64] =
            [&[1.0][..], &[0.0], &[0.0, 1.0, 0.3], &[1.0, 1e-3, 1e-6, 0.0]][case % 4];
        let policy = policy(&rooms, || weights[rng.below(weights.len())]);
        let mut engine: Box<dyn AnyEngine> = match case % 4 {
            0 => erase_engine(&maze, Random::default)(),
            _ => Box::new(Policy(policy.0.clone())),
        };
        let game = if case % 8 == 0 {
            AnyGame::ranked(Arc::new(Maze::new(rooms.clone())))
        } else {
            AnyGame::new(maze.clone())
        };
        let mut auditor =
            Auditor::new(&game, Agent { engine: &mut *engine, seed: 1, limits: &limits });
        for seat in Player::BOTH {
            let value = maze.truth().0[ROOMS - 1].value.outcome(Player::First).value_for(seat);
            let (root, grade) = (
                2 * maze.start().0 + usize::from(seat == Player::First),
                auditor.grade(seat, value).unwrap(),
            );
            endless += usize::from(check(&rooms, &policy, root, value, &grade));
            mixed += usize::from((2.0 * grade.score).fract() != 0.0);
        }
    }
    assert!(endless > 10 && mixed > 100, "{endless} endless lines and {mixed} mixed scores");
}

#[test]
fn a_loop_that_is_seldom_left_is_valued_by_its_ways_out() {
    let end = |ending| Room { doors: Vec::new(), ending };
    let open = |doors: &[(usize, bool)]| Room { doors: doors.into(), ending: Value::Draw };
    let rooms = vec![
        end(Value::Loss),
        end(Value::Win),
        open(&[(3, false)]),
        open(&[(2, false), (0, false), (1, false)]),
    ];
    let (game, limits) = (AnyGame::new(Arc::new(Maze::new(rooms))), &Limits::default());
    for (wins, loses, score) in [(3e-11, 1e-11, 0.75), (0.0, 1e-200, 0.0), (0.0, 0.0, 0.5)] {
        let mut policy =
            Policy(vec![vec![], vec![], vec![1.0], vec![1.0 - wins - loses, wins, loses]]);
        let mut auditor = Auditor::new(&game, Agent { engine: &mut policy, seed: 1, limits });
        let grade = auditor.grade(Player::First, Value::Win).unwrap();
        assert!((grade.score - score).abs() < 1e-12, "{grade:?}, not {score}");
    }
}
