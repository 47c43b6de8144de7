//! Soundness on tiny games that loop and give extra turns: true proofs pass, and no false one does.

use std::sync::Arc;

use parlour_check::check_facts;
use parlour_files::binary::{Fact, Header, Purpose};
use parlour_prove::Certifier;
use parlour_rules::{
    AnyGame, AnyOracle, Evaluation, Game, Limits, Oracle, Rng, Score, Solver, Value,
};
use parlour_solve::ProofSearch;
use parlour_testkit::{Maze, Room};

use crate::support::{asking, scratch};

fn accepts(maze: &Maze, facts: &[Fact]) -> bool {
    let header = Header::new(Purpose::Certificate, maze.spec(), facts[..1].to_vec());
    check_facts(&header, facts, &AnyGame::new(Arc::new(maze.clone())), &Limits::default()).is_ok()
}

#[test]
fn every_room_gets_a_certificate_from_a_table_and_from_a_search() {
    let (limits, (_folder, path)) = (Limits::default(), scratch());
    for seed in 0..20 {
        let maze = Arc::new(Maze::random(seed, seed % 2 == 0));
        let (game, truth) = (AnyGame::new(maze.clone()), maze.truth());
        let table = AnyOracle::new::<Maze>(Arc::new(truth.clone()));
        let search = AnyOracle::new(ProofSearch.solve(&maze, &maze.start(), &limits).unwrap());
        for (room, known) in truth.0.iter().enumerate() {
            let root = game.parse_position(&room.to_string()).unwrap();
            let prove = |oracle: &AnyOracle, distance| {
                let question =
                    asking(|question| (question.value, question.distance) = (true, distance));
                let checked =
                    Certifier::new(&game, &path, &limits)
                        .certify(&root, question, &|_| Ok(oracle.clone()));
                checked.unwrap().header.claims.remove(0)
            };
            let (score, case) = (Some(Score::from(*known)), format!("seed {seed} room {room}"));
            assert_eq!(prove(&table, true).exact(), score, "{case}");
            if !maze.can_repeat() {
                assert_eq!(prove(&search, false).value(), Some(known.value), "{case}");
            } else if known.value != Value::Draw {
                assert_eq!(prove(&search, true).exact(), score, "{case}");
            }
        }
    }
}

#[test]
fn a_lying_solver_gets_no_certificate() {
    let (limits, (_folder, path)) = (Limits::default(), scratch());
    for seed in 0..100 {
        let maze = Maze::random(seed, true);
        let (game, mut liar) = (AnyGame::new(Arc::new(maze.clone())), maze.truth());
        let start = liar.0.last_mut().unwrap();
        *start = if start.value == Value::Win {
            Evaluation::new(Value::Draw, None)
        } else {
            Evaluation::new(Value::Win, Some(9))
        };
        let oracle = AnyOracle::new::<Maze>(Arc::new(liar));
        let question = asking(|question| question.value = true);
        let checked =
            Certifier::new(&game, &path, &limits)
                .certify(&game.start(), question, &|_| Ok(oracle.clone()));
        assert!(checked.is_err(), "seed {seed}");
        assert!(!path.exists());
    }
}

#[test]
fn a_cycle_of_wins_is_refused() {
    let door_to = |room| Room { doors: vec![(room, false)], ending: Value::Loss };
    let maze = Maze::new(vec![door_to(1), door_to(0)]);
    let holds = |lines: [&str; 2]| accepts(&maze, &lines.map(|line| line.parse().unwrap()));
    assert!(holds(["0 =d", "1 =d"]));
    for forgery in [
        ["0 >=w", "1 <=l"],
        ["0 >=w3", "1 <=l2"],
        ["0 =w3", "1 =l4"],
        ["0 >=w18446744073709551615", "1 <=l"],
        ["0 2..2", "1 1..1"],
    ] {
        assert!(!holds(forgery), "{forgery:?}");
    }
}

#[test]
fn whatever_set_of_bounds_is_accepted_is_true() {
    let (mut rng, mut verdicts) = (Rng::seeded(1), [0, 0]);
    for seed in 0..3_000 {
        let maze = Maze::random(seed, true);
        let truth = maze.truth();
        let true_score = |room: usize| {
            Score::from(truth.evaluate(&(room, parlour_rules::Player::First)).unwrap())
        };
        let mut facts: Vec<_> = (0..truth.0.len())
            .map(|room| Fact::about(room.to_string()).with_score(true_score(room)))
            .collect();
        for _ in 0..=rng.below(2) {
            let plies = rng.below(8) as u64;
            let score =
                [None, Some(Score::DRAW), Some(Score::win_in(plies)), Some(Score::loss_in(plies))]
                    [rng.below(4)];
            let fact = &mut facts[rng.below(truth.0.len())];
            *(if rng.chance(0.5) { &mut fact.lower } else { &mut fact.upper }) = score;
        }
        let is_true = |(room, fact): (usize, &Fact)| {
            fact.lower.is_none_or(|lower| lower <= true_score(room))
                && fact.upper.is_none_or(|upper| true_score(room) <= upper)
        };
        let is_accepted = accepts(&maze, &facts);
        assert!(!is_accepted || facts.iter().enumerate().all(is_true), "seed {seed}");
        verdicts[usize::from(is_accepted)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
}
