//! The solvers against searches with no bounds and no symmetry.

use std::collections::HashMap;

use parlour_puzzle_rules::{Kind, Puzzle, Query, SecretPuzzle, is_named, split};
use parlour_rules::Rng;

use super::support::{proved, puzzle, with_file};

struct Plain<'a> {
    rules: &'a dyn SecretPuzzle,
    queries: Vec<Query>,
    known: HashMap<Vec<u32>, Option<(u64, u64)>>,
}

impl Plain<'_> {
    /// The least worst case and the least total.
    fn least(&mut self, secrets: &[u32]) -> Option<(u64, u64)> {
        if is_named(self.rules, secrets) {
            return Some((0, 0));
        }
        if let Some(&known) = self.known.get(secrets) {
            return known;
        }
        let mut best: Option<(u64, u64)> = None;
        for place in 0..self.queries.len() {
            let parts = split(self.rules, secrets, &self.queries[place]);
            let own =
                parts.iter().try_fold((1, secrets.len() as u64), |(worst, total), (_, part)| {
                    let (steps, sum) = (part.len() < secrets.len()).then(|| self.least(part))??;
                    Some((worst.max(steps + 1), total + sum))
                });
            best = best.into_iter().chain(own).reduce(|a, b| (a.0.min(b.0), a.1.min(b.1)));
        }
        self.known.insert(secrets.into(), best);
        best
    }
}

fn compare(puzzle: &Puzzle, texts: impl Iterator<Item = String>) {
    let Ok(Kind::Secret(rules)) = puzzle.kind() else { panic!("no secret") };
    let queries = texts.filter_map(|text| rules.parse_query(&text).ok()).collect();
    let secrets: Vec<_> = (0..rules.secret_count() as u32).collect();
    let plain = Plain { rules: &**rules, queries, known: HashMap::new() }.least(&secrets);
    let answer = proved(puzzle);
    assert_eq!(answer.valuation.steps.zip(answer.valuation.total), plain, "{}", puzzle.spec());
}

fn strings(symbols: &str, length: u32) -> impl Iterator<Item = String> {
    let base = symbols.len();
    let symbol =
        move |number: usize, place| char::from(symbols.as_bytes()[number / base.pow(place) % base]);
    (0..base.pow(length))
        .map(move |number| (0..length).map(|place| symbol(number, place)).collect())
}

#[test]
fn weighing_in_every_variant() {
    for stones in 1..=5 {
        for choices in strings("012", 2).filter(|choices| stones < 5 || !choices.ends_with('2')) {
            let [odd, spare] = [0, 1].map(|place| usize::from(choices.as_bytes()[place] - b'0'));
            let pan = |pans: &str, side: char| {
                let own = (1..).zip(pans.chars()).filter(|(_, pan)| *pan == side);
                own.map(|(stone, _): (u32, _)| stone.to_string()).collect::<Vec<_>>().join("+")
            };
            for flags in ["none=false", "none", "direction=false", "direction=false,none"] {
                let odd = ["either", "light", "heavy"][odd];
                let spec = format!(
                    "weighing:stones={stones},odd={odd},spare={spare},{flags},minimise=total"
                );
                let weighings = strings("LR.", stones + spare as u32)
                    .map(|pans| [pan(&pans, 'L'), pan(&pans, 'R')].join("v"));
                compare(&puzzle(&spec), weighings);
            }
        }
    }
}

#[test]
fn small_codes() {
    for (length, count) in [(1, 1), (1, 4), (2, 2), (2, 3), (2, 5), (3, 2), (3, 3), (4, 2), (5, 2)]
    {
        let (pegs, letters) =
            (strings(&"12345"[..count], length), strings(&"ABCDE"[..count], length));
        compare(&puzzle(&format!("mastermind:pegs={length},colours={count},minimise=total")), pegs);
        compare(
            &puzzle(&format!("coincidences:length={length},letters={count},minimise=total")),
            letters,
        );
    }
}

#[test]
fn random_word_lists() {
    let mut rng = Rng::seeded(1);
    for count in 1..=14 {
        let mut words: Vec<_> = strings("ABC", 3).collect();
        rng.shuffle(&mut words);
        let puzzle =
            with_file("coincidences:words=f,minimise=total", &words[..count].join("\n")).unwrap();
        compare(&puzzle, strings("ABCD", 3));
    }
}

/// The checker accepts an equilibrium only if each side's mix makes sure of the same value.
#[test]
fn random_matrices_with_many_ties() {
    let mut rng = Rng::seeded(2);
    for _ in 0..200 {
        let (rows, columns) = (1 + rng.below(6), 1 + rng.below(6));
        let mut cell = |_| format!("{}/{}", rng.below(5) as i32 - 2, 1 + rng.below(2));
        let lines: Vec<_> =
            (0..rows).map(|_| (0..columns).map(&mut cell).collect::<Vec<_>>().join(",")).collect();
        let answer = proved(&with_file("matrix:file=f", &lines.join("\n")).unwrap());
        assert!(answer.certificate.is_some() && answer.puzzle.margin.unwrap().abs() <= 2.0);
    }
}

#[test]
fn every_position_reads_back_and_every_listed_move_plays() {
    let mut rng = Rng::seeded(3);
    let builtin = parlour_api::builtin();
    let need_keys = ["matrix", "arrangement", "tiling", "crossword"];
    let names =
        builtin.puzzles().iter().map(|entry| entry.name).filter(|name| !need_keys.contains(name));
    for spec in names.chain(["crossing:islands=2", "pouring:capacity=3-5,tap,measure=4"]) {
        let puzzle = puzzle(spec);
        assert!(super::support::puzzle(puzzle.spec()).is_same(&puzzle), "{spec}");
        let Ok(Kind::Path(rules)) = puzzle.kind() else { continue };
        let mut state = rules.start();
        for _ in 0..30 {
            assert_eq!(
                rules.parse_position(&rules.position_text(&state)).unwrap(),
                state,
                "{spec}"
            );
            let mut options = rules.options(&state);
            if options.is_empty() {
                break;
            }
            let chosen = options.swap_remove(rng.below(options.len()));
            assert_eq!(
                rules.play(&state, &chosen.0.text.to_uppercase()).unwrap(),
                chosen,
                "{spec}"
            );
            state = chosen.1;
        }
    }
}
