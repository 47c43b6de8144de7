//! The binary format.

use std::path::Path;

use parlour_catalog::{BoundGame, TableOptions};
use parlour_rules::{AnyOracle, Limits, Rng};

use crate::support::{bound_game, check_file, scratch};

/// Writes the table of the game's start, and returns the solver's oracle and the number of rows.
fn write_table(bound: &BoundGame, path: &Path) -> (AnyOracle, u64) {
    let (start, limits) = (bound.any().start(), Limits::default());
    let oracle = bound.oracle(&start, None, &limits).unwrap();
    let rows = bound.write_table(&oracle, &start, TableOptions::default(), path, &|_| {}, &limits);
    (oracle, rows.unwrap())
}

#[test]
fn every_altered_byte_and_every_cut_is_refused_by_name() {
    let (bound, (_folder, path)) = (bound_game("nim:heaps=2-3"), scratch());
    let path = path.with_extension("table");
    write_table(&bound, &path);
    let whole = std::fs::read(&path).unwrap();
    let verdict = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        check_file(&path, bound.any()).map(|checked| checked.facts)
    };
    assert_eq!(verdict(&whole), Ok(9));
    for place in 0..whole.len() {
        let mut altered = whole.clone();
        altered[place] ^= 1 << (place % 8);
        for damaged in
            [&altered, &whole[..place], &[&whole[..place], b"\0", &whole[place..]].concat()]
        {
            let error = verdict(damaged).unwrap_err().to_string();
            assert!(error.contains("proof.table"), "byte {place}");
        }
    }
}

#[test]
fn a_stored_table_gives_the_solvers_values() {
    let (_folder, path) = scratch();
    for spec in ["hex:size=3x3,swap=true", "sprouts:spots=3", "daisy:petals=28,misere=true"] {
        let (bound, path) = (bound_game(spec), path.with_extension("table"));
        let (oracle, rows) = write_table(&bound, &path);
        assert_eq!(check_file(&path, bound.any()).unwrap().facts, rows);
        let (stored, mut rng) = (bound.stored_oracle(&path).unwrap(), Rng::seeded(1));
        for mut position in std::iter::repeat_n(bound.any().start(), 30) {
            while let Some(text) = position.random_move(&mut rng) {
                assert_eq!(stored.evaluate(&position), oracle.evaluate(&position), "{position:?}");
                position.play(&text).unwrap();
            }
        }
    }
}
