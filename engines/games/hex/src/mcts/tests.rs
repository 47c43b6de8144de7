use parlour_games_common::grid::Grid;
use parlour_rules::Stop;

use super::frame::seen_by;
use super::patterns::RING_SHIFT;
use super::playout::Filling;
use super::*;
use crate::board::{AROUND, Board};
use crate::knowledge::tests::BruteForce;

fn hex(columns: usize, rows: usize, swap: bool) -> Hex {
    Hex { board: Board::new(Grid { columns, rows }), swap }
}

fn after(hex: &Hex, moves: &str) -> State {
    let play = |state, text| hex.child(&state, &hex.parse_move(&state, text).unwrap());
    moves.split_whitespace().fold(hex.start(), play)
}

fn random_state(hex: &Hex, plies: usize, rng: &mut Rng) -> State {
    (0..plies).fold(hex.start(), |state, _| match hex.outcome(&state) {
        Some(_) => state,
        None => hex.child(&state, &hex.random_move(&state, rng, &mut Vec::new())),
    })
}

fn choose(engine: &mut HexMcts, hex: &Hex, state: &State, rng: &mut Rng) -> Move {
    engine.choose(hex, state, &mut Turn::new(rng, &Stop::default())).unwrap()
}

fn task<'a>(hex: &'a Hex, state: &State, settings: &'a Settings) -> Task<'a> {
    Task {
        board: &hex.board,
        weights: &SHIPPED,
        playouts: &SHIPPED.patterns,
        settings,
        stones: state.stones,
        mover: state.colour_to_move,
        recent: [NOWHERE; 2],
    }
}

#[test]
fn the_codes_spell_out_the_cells_around() {
    let mut rng = Rng::seeded(1);
    for (columns, rows) in [(1, 1), (2, 5), (11, 11), (19, 19), (19, 3)] {
        let hex = hex(columns, rows, false);
        let state = random_state(&hex, columns * rows / 3, &mut rng);
        let filling = Filling::new(hex.board.grid, &state.stones);
        for (cell, colour) in
            (0..columns * rows).flat_map(|cell| Player::BOTH.map(|colour| (cell, colour)))
        {
            let digits = AROUND.map(|step| {
                let (dx, dy) = seen_by(colour, step);
                let x = (cell % columns).checked_add_signed(dx).filter(|&x| x < columns);
                let y = (cell / columns).checked_add_signed(dy).filter(|&y| y < rows);
                let owner = match (x, y) {
                    (Some(x), Some(y)) => state.owner(y * columns + x),
                    (Some(_), None) => Some(Player::First),
                    (None, Some(_)) => Some(Player::Second),
                    (None, None) => Some(colour),
                };
                owner.map_or(0, |owner| if owner == colour { 1 } else { 2 })
            });
            let number =
                |digits: &[u32]| digits.iter().rev().fold(0, |number, digit| 3 * number + digit);
            let code = number(&digits[..6]) << RING_SHIFT | number(&digits[6..]);
            assert_eq!(filling.code(place_of(hex.board.grid, cell), colour), code);
        }
    }
}

#[test]
fn the_playouts_have_learned_to_hold_bridges() {
    // Each of c2 and b4 has a bridge to its edge, and one to the other, which c3 has entered.
    let hex = hex(5, 5, false);
    let state = after(&hex, "c2 e1 b4 c3");
    let last = place_of(hex.board.grid, hex.board.grid.parse_cell("c3").unwrap());
    let mut rng = Rng::seeded(1);
    let mut wins = |patterns| {
        let won = (0..1000).filter(|_| {
            let mut filling = Filling::new(hex.board.grid, &state.stones);
            let winner =
                filling.finish((&hex.board, patterns), Player::First, last, &mut rng, &mut ());
            assert_eq!(filling.stones[0] | filling.stones[1], hex.board.all);
            winner == Player::First
        });
        won.count()
    };
    assert!(wins(&SHIPPED.patterns) > 900);
    assert!(wins(&UNTRAINED) < 800);
}

#[test]
fn what_the_tree_proves_is_true_even_when_it_must_shed_nodes() {
    let (mut rng, mut proved) = (Rng::seeded(2), 0);
    for (columns, rows, plies) in [(4, 4, 3), (5, 4, 7), (5, 5, 12)] {
        let hex = hex(columns, rows, false);
        let mut truth = BruteForce::new(hex.board.grid);
        for trial in 0..40 {
            let mut settings =
                Settings { analysis_visits: 2, most_bytes: 6000, ..Settings::default() };
            // Without connections the proofs must come from deep in the tree.
            settings.knowledge.connections = trial % 4 == 0;
            let state = random_state(&hex, plies + trial % 2, &mut rng);
            if hex.outcome(&state).is_some() {
                continue;
            }
            let (task, mut search) =
                (task(&hex, &state, &settings), Search::new(&hex.board, &settings));
            search.begin(&task, &mut rng);
            for _ in 0..1500 {
                if !search.is_decided() {
                    search.iterate(&task, None, &mut rng);
                    assert!(search.tree.bytes() <= settings.most_bytes);
                }
            }
            proved += usize::from(search.is_decided());
            let Task { stones, mover, .. } = task;
            match search.status() {
                Status::Won(place) => {
                    assert!(truth.wins_by(stones, mover, cell_at(hex.board.grid, place.into())));
                }
                Status::Lost => assert_eq!(truth.winner(stones, mover), !mover),
                _ => {}
            }
        }
    }
    assert!(proved > 40, "{proved}");
}

#[test]
fn the_tree_is_kept_for_the_next_move_and_not_for_the_next_game() {
    let (hex, settings, mut rng) = (hex(9, 9, false), Settings::default(), Rng::seeded(3));
    let mut search = Search::new(&hex.board, &settings);
    let start = task(&hex, &hex.start(), &settings);
    search.begin(&start, &mut rng);
    (0..2000).for_each(|_| search.iterate(&start, None, &mut rng));
    let (place, _) = conclude([&search].into_iter(), false);
    let state = hex.child(&hex.start(), &Move(cell_at(hex.board.grid, place) as u16));
    search.begin(&task(&hex, &state, &settings), &mut rng);
    assert!(search.tree.nodes[ROOT as usize].visits > 100);
    search.forget();
    search.begin(&task(&hex, &state, &settings), &mut rng);
    assert_eq!(search.tree.nodes[ROOT as usize].visits, 0);
}

#[test]
fn it_beats_random_play_on_any_board_with_any_feature_left_out() {
    let mut rng = Rng::seeded(4);
    let boards = [(1, 1), (2, 2), (19, 1), (7, 3), (6, 6), (12, 12), (19, 19)];
    let features =
        ["patterns", "priors", "connections", "inferior", "reuse", "transpositions", "pacing"];
    for (game, (columns, rows)) in boards.into_iter().chain([(6, 6); 7]).enumerate() {
        let mut settings = Settings::default();
        game.checked_sub(boards.len())
            .iter()
            .for_each(|&left_out| settings.switch_off(features[left_out]).unwrap());
        let (hex, mut engine) =
            (hex(columns, rows, false), HexMcts::new(Budget::iterations(100), settings));
        let mut state = hex.start();
        while hex.outcome(&state).is_none() {
            let chosen = match hex.turn(&state) {
                Player::First => choose(&mut engine, &hex, &state, &mut rng),
                Player::Second => hex.random_move(&state, &mut rng, &mut Vec::new()),
            };
            assert!(!state.is_taken(chosen.0.into()));
            hex.play(&mut state, &chosen);
        }
        assert_eq!(state.winning_colour, Some(Player::First), "{columns}x{rows}");
    }
}

/// Each square board's side, an opening, and whether it wins.
fn solved_openings() -> impl Iterator<Item = (usize, &'static str, bool)> {
    include_str!("../../../reference/hex_openings.csv").lines().skip(1).map(|row| {
        let [side, opening, wins] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
        (side.parse().unwrap(), opening, wins == "true")
    })
}

#[test]
fn no_solved_board_contradicts_the_favourite() {
    for (side, opening, wins) in solved_openings() {
        let grid = Grid::square(side);
        let loser = if wins { Player::Second } else { Player::First };
        let favourite = swap::favourite(grid, grid.parse_cell(opening).unwrap());
        assert_ne!(favourite, Some(loser), "{side} {opening}");
    }
}

#[test]
fn it_swaps_exactly_the_winning_openings_of_small_boards() {
    let mut rng = Rng::seeded(5);
    for (side, opening, wins) in solved_openings().filter(|(side, ..)| (2..=6).contains(side)) {
        let (hex, mut engine) =
            (hex(side, side, true), HexMcts::new(Budget::iterations(100), Settings::default()));
        let swaps = choose(&mut engine, &hex, &after(&hex, opening), &mut rng) == SWAP;
        assert_eq!(swaps, wins, "{side} {opening}");
    }
}

#[test]
fn on_an_oblong_board_it_takes_the_colour_that_wins() {
    let mut rng = Rng::seeded(6);
    for (columns, rows) in [(4, 3), (3, 4), (2, 5), (5, 2)] {
        let (hex, mut truth) = (hex(columns, rows, true), BruteForce::new(Grid { columns, rows }));
        for cell in 0..columns * rows {
            let state = hex.child(&hex.start(), &Move(cell as u16));
            let chosen = choose(
                &mut HexMcts::new(Budget::iterations(1), Settings::default()),
                &hex,
                &state,
                &mut rng,
            );
            assert_eq!(chosen == SWAP, truth.winner(state.stones, Player::Second) == Player::First);
        }
    }
}

#[test]
fn facing_the_swap_it_opens_away_from_the_centre() {
    let (hex, mut rng) = (hex(9, 9, true), Rng::seeded(7));
    let Move(cell) = choose(
        &mut HexMcts::new(Budget::iterations(5000), Settings::default()),
        &hex,
        &hex.start(),
        &mut rng,
    );
    assert!([cell % 9, cell / 9].iter().any(|line| !(2..7).contains(line)), "{cell}");
}

/// A change here means that the shipped weights are no longer those that their command gives. Learn
/// them again, and paste in the new digest.
#[test]
#[ignore = "slow"]
fn learning_is_pinned() {
    let mut digests = Vec::new();
    let digest = |bytes: &[u8]| {
        bytes.iter().fold(0u32, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
    };
    let learned = learn_hex_weights(1, 0.004, |_, bytes| {
        digests.push(digest(bytes));
        Ok::<_, ()>(())
    });
    assert_eq!((learned, &digests[..]), (Ok(()), &[496851688, 395980401, 2491147564][..]));
}
