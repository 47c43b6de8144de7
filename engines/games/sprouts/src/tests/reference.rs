//! The values that other programs computed; see `engines/games/reference/sprouts`.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use parlour_rules::Game;
use parlour_solve::NimberSearch;

use super::forest::Forest;
use super::{State, listed_moves, position, sprouts};
use crate::convention::Convention;
use crate::lands::Lands;
use crate::misere::Misere;

const TREES: &str = include_str!("../../../reference/sprouts/trees.csv");
const POSITIONS: &str = include_str!("../../../reference/sprouts/positions.csv");
const CHILDREN: &str = include_str!("../../../reference/sprouts/children.csv");

type Row = HashMap<String, String>;

fn rows(file: &str) -> Vec<Row> {
    csv::Reader::from_reader(file.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn number(row: &Row, column: &str) -> usize {
    row[column].parse().unwrap()
}

/// Compares every column that the row fills.
fn check_row(forests: &mut [Forest; 2], state: &State, row: &Row) {
    let [labelled, compact] = forests;
    let roots = [labelled.tree(state), compact.compact_tree(&sprouts(1).class(state))];
    forests.iter().zip(roots).for_each(|(forest, root)| check_tree(forest, root, row));
}

fn check_tree(forest: &Forest, root: usize, row: &Row) {
    let (tree, all) = (&forest.trees[root], forest.reachable(root));
    let count = |nimber| all.iter().filter(|tree| tree.nimber == nimber).count();
    let histogram = (0..).map(count).take_while(|&count| count > 0).map(|count| count.to_string());
    let found = [
        ("nimber", tree.nimber),
        ("misere_grundy", tree.misere_grundy),
        ("min_moves", tree.min_moves),
        ("max_moves", tree.max_moves),
        ("child_trees", tree.children.len()),
        ("trees", all.len()),
        ("tree_edges", all.iter().map(|tree| tree.children.len()).sum()),
    ];
    let found = found.map(|(column, value)| (column, value.to_string())).into_iter();
    for (column, value) in
        found.chain([("nimber_histogram", histogram.collect::<Vec<_>>().join(" "))])
    {
        assert!(row[column].is_empty() || row[column] == value, "{column} is {value} in {row:?}");
    }
}

fn check_start(spots: u16) {
    let (game, mut forests) = (sprouts(spots), Default::default());
    let row = &rows(TREES)[usize::from(spots) - 1];
    check_row(&mut forests, &game.start(), row);
    let classes = forests[0].by_class.len();
    assert!(classes <= number(row, "peer_strings"), "{spots} spots take {classes} keys");
    let error = game.class_count_estimate(&game.start()).unwrap() / classes as f64;
    assert!((0.3..3.0).contains(&error), "the estimate is {error} times the {classes} classes");
}

fn check_positions(lives: RangeInclusive<usize>) {
    let mut forests = Default::default();
    let mut rows = rows(POSITIONS);
    rows.retain(|row| lives.contains(&number(row, "lives")));
    assert!(!rows.is_empty());
    rows.iter().for_each(|row| check_row(&mut forests, &position(&row["position"]), row));
}

#[test]
fn starts_to_five_spots() {
    (1..=5).for_each(check_start);
}

#[test]
fn positions_to_eighteen_lives() {
    check_positions(0..=18);
}

#[test]
fn the_search_finds_every_nimber() {
    let mut search = NimberSearch::<Lands>::new(64 << 20);
    for (file, column) in [(POSITIONS, "position"), (CHILDREN, "child")] {
        for row in rows(file) {
            let sum = sprouts(1).class(&position(&row[column]));
            let nimber = search.nimber_within(&sum, u64::MAX).map(usize::from);
            assert_eq!(nimber, Some(number(&row, "nimber")), "{row:?}");
        }
    }
}

#[test]
fn the_search_finds_every_misere_value() {
    let mut search = NimberSearch::<Misere>::new(64 << 20);
    for row in rows(POSITIONS).iter().filter(|row| !row["misere_grundy"].is_empty()) {
        let part = search.rules().sum(&sprouts(1).class(&position(&row["position"])));
        let value = search.nimber_within(&part, u64::MAX).map(usize::from);
        assert_eq!(value, Some(number(row, "misere_grundy")), "{row:?}");
    }
}

#[test]
fn the_listed_moves_of_a_start_lead_to_its_children() {
    for spots in 1..=7 {
        let game = sprouts(spots);
        let start = game.start();
        let listed = listed_moves(&start).into_iter().map(|m| game.class(&game.child(&start, &m)));
        let rows =
            rows(CHILDREN).into_iter().filter(|row| number(row, "spots") == usize::from(spots));
        let expected = rows.map(|row| game.class(&position(&row["child"])));
        assert_eq!(listed.collect::<BTreeSet<_>>(), expected.collect());
    }
}

#[test]
#[ignore = "slow: 150,147 trees"]
fn exhaustive_start_of_six_spots() {
    check_start(6);
}

#[test]
#[ignore = "slow: a million classes"]
fn exhaustive_largest_positions() {
    check_positions(19..=usize::MAX);
}
