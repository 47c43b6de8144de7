//! The checker refuses each way in which a proof can be wrong.

use parlour_puzzle_check::{Goal, Proof, check};
use parlour_rules::{ErrorKind, Limits};

use super::support::{certified, puzzle};

#[track_caller]
fn refuses(spec: &str, cause: &str, forge: impl FnOnce(&mut Proof)) {
    let puzzle = puzzle(spec);
    let mut certificate = certified(&puzzle, None).1;
    forge(&mut certificate.proofs[0]);
    let error = check(&puzzle, &certificate, &Limits::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Failed);
    assert!(error.to_string().contains(cause), "{error}");
}

#[test]
fn a_wrong_tree() {
    let rows = |change: fn(&mut Vec<parlour_puzzle_check::TreeRow>)| {
        move |proof: &mut Proof| {
            if let Proof::Tree { rows, .. } = proof {
                change(rows);
            }
        }
    };
    refuses("weighing", "fails on the secret", rows(|rows| drop(rows.pop())));
    refuses(
        "weighing",
        "it answers 12-heavy",
        rows(|rows| rows[3].answer = Some("12-heavy".into())),
    );
    refuses("weighing", "equally many", rows(|rows| rows[0].query = Some("1..4v5..7".into())));
    refuses("weighing", "number of steps", rows(|rows| rows[0].steps = Some(2)));
    refuses(
        "mastermind:pegs=1,colours=2",
        "never plays it",
        rows(|rows| (rows[1].answer, rows[1].query) = (rows[1].query.clone(), None)),
    );
    refuses("weighing", "there is a strategy", |proof| *proof = Proof::NoTree { after: None });
}

#[test]
fn a_tree_that_works_and_is_not_best() {
    let (_, mut slow) = certified(&puzzle("weighing"), Some("1v2"));
    refuses("weighing", "shorter worst case", |proof| *proof = slow.proofs.remove(0));
}

#[test]
fn a_wrong_path() {
    let path = |moves: Option<&str>, solutions: Option<&str>, reachable| {
        let moves = moves.map(|line| line.split(' ').map(String::from).collect());
        let solutions = solutions.map(String::from);
        move |proof: &mut Proof| {
            *proof =
                Proof::Path { after: None, goal: Goal::LeastSteps, moves, solutions, reachable }
        }
    };
    refuses("hanoi:discs=2", "move 2", path(Some("1>3 1>3"), None, None));
    refuses("hanoi:discs=2", "not the goal", path(Some("1>2 1>3"), None, None));
    refuses("hanoi:discs=2", "a solution in 3 moves", path(Some("1>2 1>3 2>1 1>3"), None, None));
    refuses("hanoi:discs=2", "a solution in 3 moves", path(None, None, None));
    refuses("hanoi:discs=2", "number of solutions", path(Some("1>2 1>3 2>3"), Some("2"), None));
    refuses("hanoi:discs=2", "number of positions", path(Some("1>2 1>3 2>3"), None, Some(8)));
    refuses("hanoi:discs=2", "another kind", |proof| *proof = Proof::NoTree { after: None });
}

#[test]
fn a_wrong_equilibrium() {
    let mixes = |value: &str, first: [&str; 2]| {
        let (value, first, second) =
            (Some(value.into()), first.map(String::from).into(), vec!["5/8".into(), "3/8".into()]);
        move |proof: &mut Proof| *proof = Proof::Equilibrium { value, first, second }
    };
    refuses("morra", "no equilibrium", mixes("1/8", ["1/2", "1/2"]));
    refuses("morra", "add up to 2", mixes("1/8", ["3/4", "5/4"]));
    refuses("morra", "the value", mixes("1/4", ["3/8", "5/8"]));
}

/// Each tree is a best one after some first move, and the solver's totals say which of them are least.
#[test]
fn a_total_is_accepted_exactly_if_it_is_the_least() {
    for (spec, openings) in [
        ("mastermind:pegs=3,colours=4,minimise=total", &["111", "112", "123"][..]),
        ("mastermind:pegs=4,colours=3,minimise=total,limit=4", &["1112", "1122", "1123"]),
        ("coincidences:length=3,letters=3,minimise=total", &["AAA"]),
        ("weighing:stones=7,minimise=total", &["1v2", "1+2v3+4", "1..3v4..6"]),
        (
            "weighing:stones=6,direction=false,none=true,minimise=total",
            &["1v2", "1+2v3+4", "1..3v4..6"],
        ),
    ] {
        let puzzle = puzzle(spec);
        let (best, mut certificate) = certified(&puzzle, None);
        for opening in openings {
            let (own, mut proved) = certified(&puzzle, Some(opening));
            certificate.proofs = vec![proved.proofs.remove(0)];
            let is_least = check(&puzzle, &certificate, &Limits::default())
                .map(|checked| checked.findings[0].is_least);
            let refusal = Err("another strategy has a smaller total".into());
            let expected =
                if own.valuation.total == best.valuation.total { Ok(true) } else { refusal };
            assert_eq!(is_least.map_err(|error| error.to_string()), expected, "{spec} {opening}");
        }
    }
}

#[test]
fn a_secret_or_a_position_that_the_puzzle_does_not_have() {
    for (spec, secret, position) in
        [("hanoi", Some("7".into()), "start"), ("morra", None, "round-9")]
    {
        let mut certificate = certified(&puzzle(spec), None).1;
        (certificate.secret, certificate.position) = (secret, position.into());
        assert_eq!(
            check(&puzzle(spec), &certificate, &Limits::default()).unwrap_err().kind(),
            ErrorKind::Failed
        );
    }
}
