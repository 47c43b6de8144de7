//! The search over couples against the exhaustive solvers and the published outcomes.

use parlour_rules::{Limits, Score, Value};
use parlour_solve::NimberSearch;

use super::forest::Forest;
use super::{Game, random_states, sprouts};
use crate::convention::Convention;
use crate::lands::Lands;
use crate::misere::Misere;

#[test]
fn every_class_of_five_spots_has_its_nimber_and_its_misere_value() {
    let mut forest = Forest::default();
    forest.tree(&sprouts(5).start());
    let mut normal = NimberSearch::<Lands>::new(16 << 20);
    let mut misere = NimberSearch::<Misere>::new(16 << 20);
    for (class, &tree) in &forest.by_class {
        let (tree, part) = (&forest.trees[tree], misere.rules().sum(class));
        assert_eq!(normal.nimber_within(class, u64::MAX), Some(tree.nimber as u8));
        assert_eq!(misere.nimber_within(&part, u64::MAX), Some(tree.misere_grundy as u8));
    }
}

#[test]
fn winning_moves_win() {
    let limits = Limits::default();
    for spec in ["sprouts:spots=4", "sprouts:spots=4,misere=true"] {
        let game = super::sprouts_alone().game(spec).unwrap();
        let oracle = |name| game.oracle(&game.any().start(), Some(name), &limits).unwrap();
        let (table, search) = (oracle("retrograde"), oracle("couples"));
        for state in random_states(4, 20) {
            let position = game.any().parse_position(&sprouts(4).position_text(&state)).unwrap();
            let after = search.move_achieving(&position, Score::WIN).unwrap();
            let value = after.map(|(_, after)| search.evaluate(&after).unwrap().value);
            let is_won = search.evaluate(&position).unwrap().value == Value::Win;
            assert_eq!(value, is_won.then_some(Value::Loss), "{position:?}");
            // The table may know this position only by another key.
            if let Ok(known) = table.evaluate(&position) {
                assert_eq!(known.value == Value::Win, is_won, "{position:?}");
            }
        }
    }
}

#[test]
fn starts_have_their_published_outcomes_in_a_table_that_keeps_forgetting() {
    for spots in 1..=12 {
        let (game, mut search) = (sprouts(spots), NimberSearch::<Lands>::new(0));
        let is_lost = search.has_nimber(&game.class(&game.start()), 0, &Limits::default());
        assert_eq!(is_lost, Ok(spots % 6 < 3), "{spots} spots");
    }
}

#[test]
fn misere_starts_have_their_published_outcomes() {
    let mut search = NimberSearch::<Misere>::new(64 << 20);
    for spots in 1..=11 {
        let start = search.rules().sum(&sprouts(spots).class(&sprouts(spots).start()));
        let is_lost = search.has_nimber(&start, 0, &Limits::default());
        assert_eq!(is_lost, Ok([2, 3, 4, 7, 8, 9].contains(&spots)), "{spots} spots");
    }
}
