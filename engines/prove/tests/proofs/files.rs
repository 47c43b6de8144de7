//! The binary format.

use parlour_catalog::TableOptions;
use parlour_check::check;
use parlour_files::binary::FileReader;
use parlour_rules::Limits;

use crate::support::scratch;

#[test]
fn every_altered_byte_and_every_cut_is_refused_by_name() {
    let (bound, limits, (_folder, path)) =
        (parlour_games::builtin().game("nim:heaps=2-3").unwrap(), Limits::default(), scratch());
    let (start, path) = (bound.any().start(), path.with_extension("table"));
    let oracle = bound.oracle(&start, None, &limits).unwrap();
    bound.write_table(&oracle, &start, TableOptions::default(), &path, &|_| {}, &limits).unwrap();
    let whole = std::fs::read(&path).unwrap();
    let verdict = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        FileReader::open(&path)
            .and_then(|file| check(&file, bound.any(), &limits))
            .map(|checked| checked.facts)
    };
    assert_eq!(verdict(&whole), Ok(9));
    for place in 0..whole.len() {
        let mut altered = whole.clone();
        altered[place] ^= 1 << (place % 8);
        for damaged in
            [&altered, &whole[..place], &[&whole[..place], b"\0", &whole[place..]].concat()]
        {
            assert!(
                verdict(damaged).unwrap_err().to_string().contains("proof.table"),
                "byte {place}"
            );
        }
    }
}

#[test]
fn a_stored_table_gives_the_solvers_values() {
    let (limits, (_folder, path)) = (Limits::default(), scratch());
    for spec in ["hex:size=3x3,swap=true", "sprouts:spots=3", "daisy:petals=28,misere=true"] {
        let bound = parlour_games::builtin().game(spec).unwrap();
        let (start, path) = (bound.any().start(), path.with_extension("table"));
        let oracle = bound.oracle(&start, None, &limits).unwrap();
        let rows = bound
            .write_table(&oracle, &start, TableOptions::default(), &path, &|_| {}, &limits)
            .unwrap();
        assert_eq!(
            check(&FileReader::open(&path).unwrap(), bound.any(), &limits).unwrap().facts,
            rows
        );
        let (stored, mut rng) =
            (bound.stored_oracle(&path).unwrap(), parlour_rules::Rng::seeded(1));
        for mut position in std::iter::repeat_n(start, 30) {
            while let Some(text) = position.random_move(&mut rng) {
                assert_eq!(stored.evaluate(&position), oracle.evaluate(&position), "{position:?}");
                position.play(&text).unwrap();
            }
        }
    }
}
