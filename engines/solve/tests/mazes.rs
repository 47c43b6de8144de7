//! The solvers on tiny games that loop and give extra turns.

use std::sync::Arc;

use parlour_conformance as conformance;
use parlour_rules::{
    ErrorKind, Evaluation, Game, Limits, Oracle, Solver, Stop, Value, evaluate_move,
};
use parlour_solve::{ProofSearch, RankedRetrograde, Retrograde};
use parlour_testkit::{Maze, Room};

const RETROGRADES: [&dyn Solver<Maze>; 2] = [&Retrograde, &RankedRetrograde];

fn solve_start(rooms: &[&[(usize, bool)]]) -> [Evaluation; 2] {
    let rooms = rooms.iter().map(|doors| Room { doors: doors.to_vec(), ending: Value::Loss });
    let maze = Arc::new(Maze::new(rooms.collect()));
    RETROGRADES.map(|solver| {
        let oracle = solver.solve(&maze, &maze.start(), &Limits::default()).unwrap();
        oracle.evaluate(&maze.start()).unwrap()
    })
}

#[test]
fn endless_play_is_a_draw() {
    // Rooms 2 and 3 lead to each other; leaving them hands the opponent the win in room 1.
    let rooms: [&[_]; 4] =
        [&[], &[(0, false)], &[(3, false), (1, false)], &[(2, false), (1, false)]];
    assert_eq!(solve_start(&rooms), [Evaluation::new(Value::Draw, None); 2]);
}

#[test]
fn an_extra_turn_keeps_the_value_with_the_mover() {
    for (again, value) in [(true, Value::Win), (false, Value::Loss)] {
        let solved = solve_start(&[&[], &[(0, false)], &[(1, again)]]);
        assert_eq!(solved, [Evaluation::new(value, Some(2)); 2]);
    }
}

#[test]
fn both_retrogrades_give_the_true_value_and_distance_of_every_room() {
    let mut seen = std::collections::HashSet::new();
    for seed in 0..300 {
        let maze = Arc::new(Maze::random(seed, seed % 4 != 0));
        let truth = maze.truth();
        for solver in RETROGRADES {
            // Rooms that the start cannot reach are solved on demand.
            let oracle = solver.solve(&maze, &maze.start(), &Limits::default()).unwrap();
            for state in maze.states() {
                assert_eq!(
                    oracle.evaluate(&state),
                    truth.evaluate(&state),
                    "seed {seed} {state:?}"
                );
            }
        }
        seen.extend(truth.0);
    }
    assert!(seen.len() > 20, "the mazes should have many values and distances");
}

#[test]
fn the_maze_conforms() {
    let maze = Maze::random(1, true);
    assert_eq!(conformance::check_rules(&maze).and(conformance::check_ranking(&maze)), Ok(()));
}

#[test]
fn a_stop_or_too_little_memory_ends_a_solve() {
    let maze = Arc::new(Maze::random(1, true));
    let stop = Stop::default();
    stop.request();
    for solver in RETROGRADES {
        let kind =
            |limits| solver.solve(&maze, &maze.start(), &limits).err().map(|error| error.kind());
        assert_eq!(kind(Limits::default().with_stop(stop.clone())), Some(ErrorKind::Interrupted));
        assert_eq!(kind(Limits::default().with_memory(1)), Some(ErrorKind::Undecided));
    }
}

#[test]
fn proof_search_finds_what_it_can_even_in_a_tiny_table() {
    for (seed, memory) in (0..60).flat_map(|seed| [(seed, 1 << 20), (seed, 2_000)]) {
        let maze = Arc::new(Maze::random(seed, seed % 2 == 0));
        let truth = maze.truth();
        let oracle = ProofSearch
            .solve(&maze, &maze.start(), &Limits::default().with_memory(memory))
            .unwrap();
        for state in maze.states().filter(|state| maze.outcome(state).is_none()) {
            let mut expected = truth.evaluate(&state).unwrap();
            if maze.can_repeat() && expected.value == Value::Draw {
                // Without a table, the horizon is too far off.
                assert!(
                    memory < 1 << 20 || oracle.evaluate(&state).is_err(),
                    "seed {seed} {state:?}"
                );
                continue;
            }
            expected.plies = expected.plies.filter(|_| maze.can_repeat());
            assert_eq!(oracle.evaluate(&state), Ok(expected), "seed {seed} {state:?}");
            if expected.value != Value::Loss {
                let chosen = oracle.move_achieving(&state, expected.into()).unwrap().unwrap();
                assert_eq!(
                    evaluate_move(&*maze, &truth, &state, &chosen).unwrap().value,
                    expected.value
                );
            }
        }
    }
}
