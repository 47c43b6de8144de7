//! A puzzle and a hidden engine, added as another crate would add them.

use std::sync::Arc;

use parlour::puzzles::{
    HiddenEngine, HiddenEngineEntry, MatrixMatch, Puzzle, PuzzleEntry, Query, QueryList, Rounds,
    SecretPuzzle,
};
use parlour::rules::{Error, Limits, Result, Rng, Stop, Turn};

/// Finds a number below 100 by asking whether it is below another.
struct HigherOrLower([String; 2]);

impl SecretPuzzle for HigherOrLower {
    fn secret_count(&self) -> f64 {
        100.0
    }

    fn secret_text(&self, secret: u32) -> String {
        secret.to_string()
    }

    fn replies(&self) -> &[String] {
        &self.0
    }

    fn reply(&self, query: &[u32], secret: u32) -> u8 {
        u8::from(secret < query[0])
    }

    fn parse_query(&self, text: &str) -> Result<Query> {
        text.parse().map(|number| vec![number]).map_err(Error::input)
    }

    fn query_text(&self, query: &[u32]) -> String {
        query[0].to_string()
    }

    fn list(&self, _: &[u32], _: usize) -> Option<Arc<QueryList>> {
        let mut list = QueryList::new(1, 0);
        (0..100).for_each(|number| list.push(&[number]));
        Some(list.into())
    }
}

#[test]
fn a_new_puzzle_gets_the_solver_and_the_checker() {
    let rules = || HigherOrLower(["no", "yes"].map(String::from));
    let catalog = parlour::builtin()
        .with_puzzle(PuzzleEntry::new("number", "", &[], move |_| Ok(Puzzle::secret(rules()))));
    let (file, mut request) =
        (tempfile::NamedTempFile::new().unwrap(), parlour::SolveRequest::new("number"));
    request.certificate = Some(file.path().into());
    let answer = parlour::Parlour::new(catalog).solve(&request).unwrap();
    assert_eq!((answer.valuation.steps, answer.certificate.is_some()), (Some(7), true));
}

/// Repeats the other side's last move, and would use the history if it had one.
#[derive(Clone)]
struct Echo;

impl HiddenEngine<MatrixMatch> for Echo {
    fn choose(&mut self, _: &MatrixMatch, view: &Rounds, turn: &mut Turn<'_>) -> Result<usize> {
        assert_eq!(turn.history, "");
        Ok(view.played.last().map_or(0, |(_, other)| *other))
    }
}

#[test]
fn a_new_engine_sees_finished_rounds_only() {
    let catalog = parlour::builtin().with_hidden_engine(HiddenEngineEntry::new(
        "echo",
        "",
        &[],
        |_: &MatrixMatch, _, _| Ok(Echo),
    ));
    let morra = catalog.puzzle("morra", &Default::default()).unwrap();
    let mut engine = catalog
        .engine_for(&catalog.subject("morra").unwrap(), "echo", &Limits::default())
        .unwrap()();
    let (mut position, mut rng, stop, mut text) =
        (morra.refereed().unwrap().start(), Rng::seeded(1), Stop::default(), String::new());
    let mut turn = Turn::new(&mut rng, &stop);
    turn.history = "two one=-1 one";
    position.play_line(turn.history).unwrap();
    engine.choose(&position, &mut turn, &mut text).unwrap();
    assert_eq!(text, "two");
}
