//! The players on tiny games whose values are known.

use std::sync::Arc;

use parlour_rules::{
    Budget, Engine, Evaluation, Game, Oracle, Player, Rng, Stop, Turn, Value, evaluate_move,
};
use parlour_search::{Mcts, Perfect, Uct};
use parlour_testkit::{Maze, Room, Truth};

fn choose(
    engine: &mut impl Engine<Maze>,
    maze: &Maze,
    state: &(usize, Player),
    seed: u64,
) -> usize {
    engine.choose(maze, state, &mut Turn::new(&mut Rng::seeded(seed), &Stop::default())).unwrap()
}

/// For each unfinished room of some mazes: its true value, and that of the engine's move.
fn graded<E: Engine<Maze>>(
    loops: bool,
    create: impl Fn(&Truth) -> E,
) -> Vec<(Evaluation, Evaluation)> {
    let mut grades = Vec::new();
    for seed in 0..30 {
        let maze = Maze::random(seed, loops);
        let truth = maze.truth();
        let mut engine = create(&truth);
        for state in maze.states().filter(|state| maze.outcome(state).is_none()) {
            let chosen = choose(&mut engine, &maze, &state, seed);
            grades.push((
                truth.evaluate(&state).unwrap(),
                evaluate_move(&maze, &truth, &state, &chosen).unwrap(),
            ));
        }
    }
    grades
}

fn blunders(grades: &[(Evaluation, Evaluation)]) -> usize {
    grades.iter().filter(|(before, after)| before.value != after.value).count()
}

#[test]
fn perfect_keeps_the_value_and_the_distance() {
    let grades = graded(true, |truth| Perfect::new(Arc::new(truth.clone()), 0.0));
    assert!(grades.iter().all(|(before, after)| before == after));
    assert!(blunders(&graded(true, |truth| Perfect::new(Arc::new(truth.clone()), 0.5))) > 20);
}

#[test]
fn lost_without_distances_perfect_leaves_the_fewest_winning_replies() {
    let room = |doors: &[usize]| Room {
        doors: doors.iter().map(|&to| (to, false)).collect(),
        ending: Value::Loss,
    };
    // Every reply in room 1 wins, and only half of those in room 2.
    let maze = Maze::new(vec![room(&[]), room(&[0]), room(&[0, 1]), room(&[1, 2])]);
    let values =
        Truth(maze.truth().0.iter().map(|known| Evaluation::new(known.value, None)).collect());
    let mut perfect = Perfect::new(Arc::new(values), 0.0);
    assert!((0..20).all(|seed| choose(&mut perfect, &maze, &maze.start(), seed) == 1));
}

#[test]
fn mcts_proves_small_games_and_so_never_errs() {
    assert_eq!(
        blunders(&graded(false, |_| Mcts::new(Budget::iterations(3000), Default::default(), None))),
        0
    );
}

#[test]
fn searchers_rarely_err_in_games_that_loop() {
    let uct = graded(true, |_| Uct::new(Budget::iterations(1000), 1.414));
    let mcts = graded(true, |_| Mcts::new(Budget::iterations(1000), Default::default(), None));
    let guessing = blunders(&graded(true, |_| Uct::new(Budget::iterations(1), 1.414)));
    assert!(10 * blunders(&uct) < guessing && 10 * blunders(&mcts) < guessing);
}
