use std::collections::HashMap;

use parlour_rules::{Game, Stop};

use super::*;
use crate::lands::Lands;
use crate::misere::Misere;
use crate::tests::{every_move, listed_moves, position, random_states};

/// Whether the side to move loses beside a nim-heap, by plain search over the rules.
fn is_lost(
    game: &Sprouts,
    state: &State,
    heap: u8,
    known: &mut HashMap<(Vec<u8>, u8), bool>,
) -> bool {
    if state.layout.is_finished() {
        return heap == 0 && !game.misere;
    }
    let class = (game.class(state), heap);
    if let Some(&is_lost) = known.get(&class) {
        return is_lost;
    }
    let wins = (0..heap).any(|smaller| is_lost(game, state, smaller, known))
        || listed_moves(state)
            .iter()
            .any(|link| is_lost(game, &game.child(state, link), heap, known));
    *known.entry(class).or_insert(!wins)
}

fn choose<R: Convention>(player: &mut Mcts<R>, game: &Sprouts, state: &State, seed: u64) -> Link {
    let (mut rng, stop) = (Rng::seeded(seed), Stop::default());
    let chosen = player.choose(game, state, &mut Turn::new(&mut rng, &stop)).unwrap();
    assert_eq!(game.parse_move(state, &game.move_text(state, &chosen)), Ok(chosen));
    chosen
}

fn check_wins<R: Convention>(misere: bool) {
    let (game, known) = (Sprouts { spots: 1, misere }, &mut HashMap::new());
    let (mut player, mut won) = (Mcts::<R>::new(Budget::iterations(3_000), Default::default()), 0);
    let given = ["0*2+0*2+1", "0*3+22", "0.AB|0.AB+0*2"].map(position);
    for (seed, state) in (0..).zip(random_states(5, 12).into_iter().chain(given)) {
        let child = game.child(&state, &choose(&mut player, &game, &state, seed));
        let has_won = is_lost(&game, &child, 0, known);
        assert_eq!(has_won, !is_lost(&game, &state, 0, known), "{state:?}");
        won += usize::from(has_won);
        if seed % 7 == 0 {
            player.new_game();
        }
    }
    assert!(won > 50, "{won}");
}

#[test]
fn it_keeps_every_small_win() {
    check_wins::<Lands>(false);
    check_wins::<Misere>(true);
}

#[test]
fn the_tree_proves_only_what_is_true() {
    let (game, known, mut proved) = (Sprouts { spots: 1, misere: false }, &mut HashMap::new(), 0);
    for state in random_states(4, 10) {
        let (mut rng, stop) = (Rng::seeded(1), Stop::default());
        let mut graphs: Vec<Graph<Lands>> = Vec::new();
        let turn = &mut Turn::new(&mut rng, &stop);
        Budget::iterations(300).run(state.turn, turn, &mut graphs, |graph, rng, meter| {
            let budget = &mut WorkBudget::new(meter);
            graph.reset(&state.layout, budget);
            while budget.start_iteration() {
                graph.iterate(rng, budget);
            }
        });
        let graph = &mut graphs[0];
        for node in 0..graph.nodes.len() as u32 {
            let (Some(is_won), Couple { parts, heap }) = (graph.proof(node), graph.couple(node))
            else {
                continue;
            };
            let rest = State { layout: key::layout(parts), turn: state.turn };
            assert_eq!(is_won, is_lost(&game, &rest, heap, known), "{rest:?} + {heap}");
            proved += usize::from(!parts.is_empty());
        }
    }
    assert!(proved > 300, "{proved}");
}

#[test]
fn it_plays_fifty_spots_within_its_count() {
    fn play<R: Convention>(misere: bool, iterations: u64) {
        let game = Sprouts { spots: 50, misere };
        let (mut player, mut state) =
            (Mcts::<R>::new(Budget::iterations(iterations), Default::default()), game.start());
        while game.outcome(&state).is_none() {
            state = game.child(&state, &choose(&mut player, &game, &state, 1));
            assert!((1..=iterations).contains(&player.iterations));
        }
    }
    for iterations in [1, 30] {
        play::<Lands>(false, iterations);
        play::<Misere>(true, iterations);
    }
}

#[test]
fn what_it_solves_lasts_for_one_game() {
    let game = Sprouts { spots: 9, misere: false };
    let mut player = Mcts::<Lands>::new(Budget::iterations(10_000), Default::default());
    let effort =
        |player: &mut Mcts<Lands>| (choose(player, &game, &game.start(), 1), player.iterations);
    let (first, second) = (effort(&mut player), effort(&mut player));
    assert!(second.1 < first.1 / 4 && first.1 < 10_000, "{first:?} {second:?}");
    player.new_game();
    assert_eq!(effort(&mut player), first);
}

#[test]
fn grouped_moves_reach_every_move_and_no_other() {
    let mut rng = Rng::seeded(1);
    for state in random_states(3, 5) {
        let drawn: Vec<_> =
            (0..3_000).map(|_| playout::grouped_move(&state.layout, &mut rng)).collect();
        let legal = every_move(&state);
        assert!(drawn.iter().all(|link| legal.contains(link)), "{state:?}");
        assert!(legal.iter().all(|link| drawn.contains(link)), "{state:?}");
    }
}

#[test]
fn the_ways_to_close_a_loop_do_not_swamp_the_joins() {
    let (state, mut rng) = (position("0*3.1.11.111.1111.12.122.1a1a.1a2a.22.222"), Rng::seeded(1));
    let is_join =
        |link: Link| !state.layout.boundary_around(link.ends()[0]).contains(&link.ends()[1]);
    let joins = (0..1_000).filter(|_| is_join(playout::grouped_move(&state.layout, &mut rng)));
    assert!(joins.count() > 800);
}
