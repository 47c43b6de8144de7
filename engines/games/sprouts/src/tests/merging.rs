//! Merging moves and classes loses nothing, and merges what it should.

use std::collections::BTreeSet;

use parlour_rules::Game;

use super::forest::Forest;
use super::{MOST_SPOTS, State, every_move, listed_moves, position, random_states, sprouts};
use crate::key;

/// Positions with symmetries that random games seldom reach.
const SYMMETRIC: [&str; 12] = [
    "1212.22",
    "122.122.2",
    "2a2a2.2a2a2",
    "1a2a2.21",
    "1AB.2CD|AB|CD",
    "AB.CD.EF|AB|CD|2EF",
    "A.B.C.12|2A|2B|1C",
    "1AB2|AB.0",
    "1AB2|A.B.0",
    "A2B22|2A|2B",
    "ABCD|ABCD+ABCD|ACBD",
    "12AB|12AB",
];

#[test]
fn a_start_lists_one_move_for_each_child() {
    for spots in 2..=MOST_SPOTS {
        assert_eq!(listed_moves(&sprouts(spots).start()).len(), usize::from((spots - 1) / 2 + 2));
    }
}

#[test]
fn trees_are_the_same_without_merging() {
    let mut forest = Forest::default();
    for state in SYMMETRIC.map(position).into_iter().chain([sprouts(3).start()]) {
        let tree = forest.plain_tree(&state);
        assert_eq!(forest.tree(&state), tree, "{}", sprouts(1).position_text(&state));
    }
}

#[test]
fn every_move_has_the_tree_of_a_listed_one() {
    let (game, mut forest) = (sprouts(1), Forest::default());
    let is_light = |state: &State| game.class_count_estimate(state) < Some(500.0);
    let states: Vec<_> = [5, 7, 9].into_iter().flat_map(|n| random_states(n, 60)).collect();
    let light: Vec<_> = states.into_iter().filter(is_light).collect();
    assert!(light.len() > 1_000);
    for state in light {
        let [all, listed] = [every_move(&state), listed_moves(&state)].map(|moves| {
            moves.iter().map(|m| forest.tree(&game.child(&state, m))).collect::<BTreeSet<_>>()
        });
        assert_eq!(all, listed, "{}", game.position_text(&state));
    }
}

#[test]
fn a_key_turns_back_into_the_same_game() {
    let (game, mut forest) = (sprouts(1), Forest::default());
    for state in random_states(3, 30) {
        let unlabelled = State { layout: key::layout(&game.class(&state)), ..state };
        assert_eq!(forest.plain_tree(&unlabelled), forest.plain_tree(&state));
    }
}

#[test]
fn equivalent_moves_are_listed_once() {
    for (text, moves) in [
        ("22+22+AB|AB", 2),
        ("0+0+0", 1),
        ("ABC|ABC", 1),
        ("222222", 3),
        ("0.AB|0.AB", 3),
        ("1a1a+1a1a", 3),
        ("AB.CD.EF|AB|CD|EF", 4),
    ] {
        assert_eq!(listed_moves(&position(text)).len(), moves, "{text}");
    }
}

#[test]
fn keys_ignore_names_order_rotation_and_mirroring() {
    let class = |text| sprouts(1).class(&position(text));
    assert_eq!(class("0.AB|AB+1a2a"), class("b1b2+DC|CD.0"));
    assert_eq!(class("12A.122B|2A|2B"), class("A2|B2|A221.21B"));
    assert_eq!(class("A.2.B|0.AB"), class("BA.0|AB2"));
    assert_ne!(class("12A.12B|2A|2B"), class("12A.21B|2A|2B"));
}
