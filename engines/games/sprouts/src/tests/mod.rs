mod forest;
mod geometry;
mod merging;
mod notation;
mod pictures;
mod reference;
mod solving;

use parlour_conformance::check_rules;
use parlour_rules::{Error, ErrorKind, Game, Limits, Rng, Value};

use crate::game::{Sprouts, State};
use crate::layout::MOST_SPOTS;
use crate::link::Link;

fn sprouts(spots: u16) -> Sprouts {
    Sprouts { spots, misere: false }
}

pub(super) fn position(text: &str) -> State {
    sprouts(1).parse_position(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

pub(super) fn listed_moves(state: &State) -> Vec<Link> {
    let mut moves = Vec::new();
    parlour_rules::list_moves(&sprouts(1), state, &mut moves).unwrap();
    moves
}

pub(super) fn every_move(state: &State) -> Vec<Link> {
    Link::all(&state.layout).collect()
}

/// The unfinished states of games in which any labelled move may be played.
pub(super) fn random_states(spots: u16, games: usize) -> Vec<State> {
    let (game, mut rng) = (sprouts(spots), Rng::seeded(spots.into()));
    let mut states = Vec::new();
    for _ in 0..games {
        let mut state = game.start();
        while game.outcome(&state).is_none() {
            states.push(state.clone());
            let moves = every_move(&state);
            game.play(&mut state, &moves[rng.below(moves.len())]);
        }
    }
    states
}

#[test]
fn keeps_the_contracts_of_a_game() {
    for (spots, misere) in [(1, false), (2, true), (3, false), (5, true), (8, false), (20, false)] {
        check_rules(&Sprouts { spots, misere }).unwrap();
    }
}

#[test]
fn large_random_games_replay_from_their_text() {
    let mut rng = Rng::seeded(1);
    for spots in [50; 20].into_iter().chain([MOST_SPOTS; 3]) {
        let game = sprouts(spots);
        let (mut state, mut plies) = (game.start(), 0);
        while game.outcome(&state).is_none() {
            let chosen = game.random_move(&state, &mut rng, &mut Vec::new());
            assert_eq!(game.parse_move(&state, &game.move_text(&state, &chosen)), Ok(chosen));
            game.play(&mut state, &chosen);
            assert_eq!(game.class(&position(&game.position_text(&state))), game.class(&state));
            plies += 1;
        }
        assert!((2 * spots..3 * spots).contains(&plies), "{plies} moves from {spots} spots");
    }
}

#[test]
fn the_widest_region_can_be_counted_and_played() {
    let eyes = || (1..MOST_SPOTS).map(|number| format!("Z({number})"));
    let rims: Vec<_> = eyes().collect();
    let text = format!("{}.{}|{}", "2".repeat(220), rims.join("."), eyes().collect::<String>());
    let (game, state) = (sprouts(1), position(&text));
    assert!(game.move_count_bound(&state) > Some(1 << 109));
    let chosen = game.random_move(&state, &mut Rng::seeded(1), &mut Vec::new());
    assert_eq!(game.parse_move(&state, &game.move_text(&state, &chosen)), Ok(chosen));
    // So many open letters need symbols of more than a byte.
    let unlabelled = super::key::layout(&game.class(&state));
    assert_eq!(crate::survey::Survey::of(&unlabelled).regions[1].eyes, rims.len());
}

#[test]
fn the_catalog_solves_small_starts_and_refuses_the_rest() {
    let value = |spec| {
        let game = sprouts_alone().game(spec)?;
        let start = game.any().start();
        let limits = Limits::default().with_memory(12 << 30);
        Ok(game.oracle(&start, None, &limits)?.evaluate(&start)?.value)
    };
    let kind = |spec| value(spec).map_err(|error: Error| error.kind());
    assert_eq!(value("sprouts"), Ok(Value::Win));
    assert_eq!(value("sprouts:misere"), Ok(Value::Loss));
    assert_eq!(kind("sprouts:spots=8"), Err(ErrorKind::Undecided));
    assert_eq!(kind("sprouts:spots=0"), Err(ErrorKind::Input));
    assert_eq!(kind("sprouts:spots=111"), Err(ErrorKind::Input));
}

/// The other games would only lengthen the build.
fn sprouts_alone() -> parlour_catalog::Catalog {
    parlour_catalog::Catalog::default().with_game(super::entry())
}
