use std::collections::HashSet;
use std::sync::Arc;

use parlour_games_common::grid::Grid;
use parlour_rules::{ErrorKind, Game, Limits, Oracle, Player, Rng, Score, Solver, Value};
use parlour_solve::Retrograde;

use super::HexSolver;
use super::search::Search;
use super::shared::lock;
use super::store::Store;
use super::wins::{Argument, Position};
use crate::board::Board;
use crate::game::{Hex, State};
use crate::knowledge::Set;
use crate::knowledge::tests::BruteForce;

fn solver(grid: Grid, swap: bool, limits: &Limits) -> (Arc<Hex>, Arc<dyn Oracle<Hex>>) {
    let hex = Arc::new(Hex { board: Board::new(grid), swap });
    let oracle = HexSolver::default().solve(&hex, &hex.start(), limits).unwrap();
    (hex, oracle)
}

fn children(hex: &Hex, state: &State) -> Vec<State> {
    let mut moves = Vec::new();
    hex.moves(state, &mut moves);
    moves.iter().map(|listed| hex.child(state, listed)).collect()
}

#[test]
fn every_state_of_a_small_board_agrees_with_retrograde_analysis() {
    let sizes = [(1, 1), (4, 1), (1, 4), (2, 2), (5, 2), (2, 5), (3, 3), (4, 3)];
    for ((columns, rows), swap) in sizes.into_iter().flat_map(|size| [(size, false), (size, true)])
    {
        let (hex, search) = solver(Grid { columns, rows }, swap, &Limits::default());
        let table = Retrograde.solve(&hex, &hex.start(), &Limits::default()).unwrap();
        let (mut waiting, mut seen) = (vec![hex.start()], HashSet::new());
        while let Some(state) = waiting.pop() {
            let truth = table.evaluate(&state).unwrap();
            assert_eq!(search.evaluate(&state).unwrap().value, truth.value, "{state:?}");
            if hex.outcome(&state).is_none() {
                waiting
                    .extend(children(&hex, &state).into_iter().filter(|&child| seen.insert(child)));
                let hint = search.move_achieving(&state, Score::WIN).unwrap();
                let left =
                    hint.map(|hint| table.evaluate(&hex.child(&state, &hint)).unwrap().value);
                assert_eq!(left, (truth.value == Value::Win).then_some(Value::Loss), "{state:?}");
            }
        }
    }
}

#[test]
fn odd_positions_agree_with_brute_force() {
    let mut rng = Rng::seeded(1);
    for (columns, rows) in [(4, 4), (5, 4), (5, 5), (6, 6), (9, 8)] {
        let grid = Grid { columns, rows };
        let (hex, search) = solver(grid, false, &Limits::default());
        let mut truth = BruteForce::new(grid);
        for _ in 0..15 {
            let stones = truth.random_position(12, &mut rng);
            for mover in Player::BOTH {
                let state = State { stones, colour_to_move: mover, ..hex.start() };
                let wins = search.evaluate(&state).unwrap().value == Value::Win;
                assert_eq!(wins, truth.winner(stones, mover) == mover, "{grid} {state:?}");
            }
        }
    }
}

#[test]
fn a_small_table_finds_the_same_openings_but_no_proof() {
    let limits = Limits::default().with_memory(1 << 20);
    let (hex, search) = solver(Grid::square(6), false, &limits);
    let openings = children(&hex, &hex.start());
    let wins = |state: &&State| search.evaluate(state).unwrap().value == Value::Loss;
    assert_eq!(openings.iter().filter(wins).count(), 24);
    let openings: Vec<_> = openings.iter().collect();
    assert_eq!(search.derivation(&openings, &limits).err().unwrap().kind(), ErrorKind::Undecided);
}

#[test]
fn a_board_that_has_fallen_apart_is_solved_by_its_regions() {
    let (mut rng, mut splits, limits) = (Rng::seeded(2), [0; 2], Limits::default());
    let grid = Grid { columns: 3, rows: 5 };
    for trial in 0..40 {
        let (mut search, mut truth) = (Search::<1>::new(grid, 1), BruteForce::new(grid));
        let mut cells: Vec<_> = (0..6).chain(9..15).collect();
        rng.shuffle(&mut cells);
        let stones = [(6..9).collect::<Set<1>>(), cells[..trial % 3].iter().copied().collect()];
        for mover in Player::BOTH {
            let winner = search.solve((stones, mover), &limits).unwrap().winner;
            assert_eq!(winner, truth.winner(stones.map(Into::into), mover), "{stones:?}");
            splits[winner.index()] += 1;
        }
    }
    assert!(splits.iter().all(|&count| count > 5), "{splits:?}");

    let mut search = Search::<1>::new(Grid::square(7), 1);
    search.solve(([(21..28).collect(), Set::EMPTY], Player::First), &limits).unwrap();
    let arguments = lock(&search.shared.arguments).0.take().unwrap();
    assert!(arguments.iter().any(|argument| matches!(argument, Argument::Split { .. })));
}

fn opening(grid: Grid, cell: &str) -> Position<1> {
    ([Set::single(grid.parse_cell(cell).unwrap()), Set::EMPTY], Player::Second)
}

#[test]
fn any_number_of_threads_finds_the_same_openings() {
    let (grid, limits) = (Grid::square(6), Limits::default());
    let winners = |threads| {
        let mut search = Search::<1>::new(grid, threads);
        let winner =
            |cell| search.solve(opening(grid, &grid.cell_text(cell)), &limits).unwrap().winner;
        let winners = Vec::from_iter((0..grid.cells()).map(winner));
        assert!(search.workers.len() == threads && search.workers[threads - 1].examined > 0);
        winners
    };
    assert_eq!(winners(1), winners(4));
}

#[test]
fn collecting_garbage_leaves_a_proof_as_it_was() {
    let (grid, limits) = (Grid::square(7), Limits::default());
    let [kept, collected] = [false, true].map(|collects| {
        let mut search = Search::<1>::new(grid, 1);
        search.solve(opening(grid, "c3"), &limits).unwrap();
        let before = search.shared.bytes();
        if collects {
            search.shared.collect_garbage();
            search.workers[0].index = super::theorems::TheoremIndex::new();
            assert!(search.shared.bytes() < before * 3 / 4);
        }
        search.certify(&[opening(grid, "c3")], &limits).unwrap()
    });
    assert!(kept == collected);
}

#[test]
fn a_saved_win_needs_no_search_and_has_its_proof_unless_the_file_is_damaged() {
    let (grid, folder) = (Grid { columns: 8, rows: 7 }, tempfile::tempdir().unwrap());
    let limits = Limits::default().with_cache(Some(folder.path().into()));
    let (store, position) = (Store::of(grid, &limits).unwrap(), opening(grid, "b2"));
    let mut first = Search::<1>::new(grid, 1);
    let winner = first.solve(position, &limits).unwrap().winner;
    first.save(&store, &limits);
    let resumed = || {
        let mut search = Search::<1>::new(grid, 1);
        search.load(&store, &limits);
        search
    };
    let mut second = resumed();
    assert_eq!(
        (second.solve(position, &limits).unwrap().winner, second.workers[0].examined),
        (winner, 0)
    );
    assert!(second.certify(&[position], &limits).unwrap()[0].len() > 10_000);

    let path = folder.path().join("hex-8x7-1.wins");
    let bytes = std::fs::read(&path).unwrap();
    for damaged in
        [&bytes[..bytes.len() - 1], &bytes[..10], &[&bytes[..99], &bytes[100..]].concat()]
    {
        std::fs::write(&path, damaged).unwrap();
        assert!(lock(&resumed().shared.theorems).is_empty());
    }
}

#[test]
fn a_released_store_opens() {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../harness/cli/tests/fixtures/4");
    let (grid, limits) = (Grid { columns: 8, rows: 8 }, Limits::default());
    let mut search = Search::<1>::new(grid, 1);
    search.load(
        &Store::of(grid, &limits.with_cache(Some(fixtures.into()))).unwrap(),
        &Limits::default(),
    );
    assert!(!lock(&search.shared.theorems).is_empty());
}
