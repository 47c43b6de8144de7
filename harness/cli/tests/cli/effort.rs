//! The time and nodes of engines, and of single moves.

use std::fs;

use crate::arena::{Arena, PARLOUR, RANDOM, mock, program};

const GAMES: &str = "games = ['boxes:size=2', 'nim']\nrounds = 3\nopenings = { random = 1 }";
const SEARCHERS: &str =
    "[[engine]]\nspec = 'uct:iterations=40'\n[[engine]]\nspec = 'alphabeta:depth=20'";

#[test]
fn each_move_has_its_engine_its_cost_and_its_values() {
    let served = program("served", &[PARLOUR, "engine", "uct:iterations=25", "--game", "nim"]);
    let arena = Arena::new(&[GAMES, "moves = true", SEARCHERS, RANDOM, &served]);
    arena.play(2).exits(0);
    let (games, moves) = (arena.games(), arena.rows("out/moves.csv"));
    assert_eq!(
        moves.len(),
        games.iter().map(|game| game["moves"].split(' ').count() - 1).sum::<usize>()
    );
    for row in &moves {
        let game = &games[row["number"].parse::<usize>().unwrap() - 1];
        assert_eq!(
            game["moves"].split(' ').nth(row["ply"].parse::<usize>().unwrap() - 1).unwrap(),
            row["move"]
        );
        assert!(
            game["game"] == row["game"]
                && [&game["first"], &game["second"]].contains(&&row["engine"])
        );
        if game["losing_ply"] == row["ply"] {
            assert!(row["value_before"] != "loss" && row["value_after"] == "loss");
        }
        let (nodes, score) = (row["nodes"].as_str(), row["score"].as_str());
        match row["engine"].as_str() {
            "random" => assert_eq!((nodes, score), ("", "")),
            // It sees to the end, so it knows the truth, unless its move is forced.
            "alphabeta:depth=20" => {
                assert_eq!(row["value_before"], row["value_after"]);
                assert!(
                    !score.contains('M')
                        || score.starts_with('M') == (row["value_before"] == "win")
                );
                assert!(!score.is_empty());
            }
            name => {
                assert_eq!(nodes, if name == "served" { "25" } else { "40" }, "{row:?}");
                assert!(score.parse::<f64>().unwrap().abs() <= 1.0);
            }
        }
    }
    let efforts = arena.rows("out/effort.csv");
    assert_eq!(efforts.len(), 8);
    for effort in efforts {
        let own = moves
            .iter()
            .filter(|row| row["game"] == effort["game"] && row["engine"] == effort["engine"]);
        let seconds = Vec::from_iter(own.map(|row| row["seconds"].parse::<f64>().unwrap()));
        assert_eq!(effort["moves"], seconds.len().to_string());
        let mean = seconds.iter().sum::<f64>() / seconds.len() as f64;
        assert!(
            mean > 0.0 && (effort["seconds_per_move"].parse::<f64>().unwrap() - mean).abs() < 2e-9
        );
        assert_eq!(effort["nodes_per_move"] == "40.0", effort["engine"] == "uct:iterations=40");
    }
}

#[test]
fn an_engine_is_charged_for_its_own_thinking() {
    let arena =
        Arena::new(&["games = ['nim:heaps=1-1']\nrounds = 1", &mock("slow", &["slow"]), RANDOM]);
    arena.play(2).exits(0);
    let slow =
        arena.rows("out/effort.csv").into_iter().find(|row| row["engine"] == "slow").unwrap();
    // It sleeps 0.2 s, of which the harness's own delays are not charged.
    assert!(
        slow["moves"] == "2" && slow["seconds_per_move"].parse::<f64>().unwrap() > 0.02,
        "{slow:?}"
    );
    assert!(!arena.path("out/moves.csv").exists() && arena.path("out/plots/effort.png").exists());
}

#[test]
fn no_other_output_holds_a_time() {
    let runs = [1, 2].map(|threads| {
        let arena = Arena::new(&[GAMES, "moves = true", SEARCHERS, RANDOM]);
        (arena.play(threads).exits(0).stdout, arena)
    });
    assert_eq!(runs[0].0, runs[1].0);
    let mut compared = 0;
    for folder in ["out", "out/plots"] {
        for entry in fs::read_dir(runs[0].1.path(folder)).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            if !["effort", "moves.csv", "journal"].iter().any(|timed| name.starts_with(timed)) {
                let [one, other] =
                    [0, 1].map(|run| fs::read(runs[run].1.path(folder).join(&name)).ok());
                assert!(one == other, "{name}");
                compared += 1;
            }
        }
    }
    assert!(compared > 25);
}

#[test]
fn a_game_says_why_it_is_not_graded_and_joins_the_journal() {
    let games =
        "rounds = 1\ngames = ['hex', 'morra', 'daisy']\ngame = [{ spec = 'nim', grade = false }]";
    let arena = Arena::new(&[games, RANDOM, RANDOM]);
    let run = arena.play(1).exits(0);
    run.prints("not graded: the game is too large")
        .prints("with secrets")
        .prints("has grade = false");
    assert_eq!(run.stdout.matches("not graded").count(), 3);
    let specs = arena.column("spec");
    assert!(arena.records().iter().all(|record| specs.iter().any(|spec| record["game"] == **spec)));
}
