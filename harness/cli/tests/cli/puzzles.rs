use std::fs::read_to_string;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Folder, run};

const PUBLISHED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../results/published");

fn fields<const N: usize>(answer: &Value, keys: [&str; N]) -> Value {
    keys.iter().map(|key| answer[key].clone()).collect()
}

#[test]
fn solve_gives_steps_and_says_what_is_not_exact() {
    let solve = |arguments: &[&str], code| {
        run(&[&["solve", "--json"], arguments].concat()).exits(code).json()
    };
    let summary = |arguments: &[&str], code| {
        fields(&solve(arguments, code), ["value", "steps", "total", "exact"])
    };
    assert_eq!(summary(&["weighing"], 0), json!(["win", 3, 72, true]));
    assert_eq!(summary(&["weighing:stones=2"], 0), json!(["loss", null, null, true]));
    assert_eq!(summary(&["mastermind", "--solver=knuth"], 0), json!(["win", 5, 5801, false]));
    assert_eq!(
        summary(&["mastermind:minimise=total", "--time-limit=1ms"], 3),
        json!(["win", 5, 5801, false])
    );
    assert_eq!(summary(&["hanoi", "--moves", "1>3 1>2"], 0), json!(["win", 5, null, true]));
    for too_large in
        [&["hanoi:discs=40"][..], &["coincidences:length=9"], &["strand", "--memory=1MB"]]
    {
        assert_eq!(summary(too_large, 3), json!(["unknown", null, null, false]));
    }
    let holt = solve(&["morra", "--strategy=two"], 0);
    assert_eq!(
        fields(&holt, ["value", "exploitability", "best_reply"]),
        json!(["1/8", "9/8", "one"])
    );
    assert_eq!(holt["first"][0], json!({ "move": "one", "probability": "3/8" }));
    assert_eq!(solve(&["flights"], 0)["words"][0], "fly from A to B");
    let played = solve(&["mastermind:symbols=GBRYWK", "--secret=GBRY", "--moves=RGWG"], 0);
    assert_eq!(played["position"], "RGWG=0b2w");
    assert_eq!(played["solution"].as_array().unwrap().last().unwrap(), "GBRY=4b0w");
}

#[test]
fn bad_input_names_the_cause() {
    run("solve mastermnd").refuses(&["did you mean `mastermind`"]);
    run("solve weighing --moves '1v2=level 1v2=lighter'").refuses(&["no secret fits"]);
    run("solve hanoi --moves '1>2 1>2'").refuses(&["move 2", "legal moves"]);
    run("solve pouring:capacity=8-5-3").refuses(&["4 amounts", "3 vessels"]);
    run("solve morra --strategy 1/2-1/3").refuses(&["add up to 5/6"]);
    run("solve battleships").refuses(&["tournament"]);
    run("solve nim --secret=1").refuses(&["only for puzzles"]);
    run("perft hanoi 2").refuses(&["two players"]);
    run("match hanoi random random").refuses(&["one player"]);
    run("match morra uct random").refuses(&["unknown engine `uct`", "adaptive"]);
    run("match battleships:size=5 random random").refuses(&["lay out the fleet"]);
}

#[test]
fn the_checker_accepts_every_table_and_certificate_and_refuses_other_rules() {
    let folder = Folder::new();
    folder.write("r.toml", "travellers = ['@a\"', '<b&', 'c']");
    for game in ["weighing", "mastermind:colours=3", "pouring", "crossing:file=r.toml", "morra"] {
        for file in ["t.csv", "t.json", "t.txt", "t.md", "t.dot", "t.svg"] {
            folder.run(&["table", game, "--out", file]).exits(0);
        }
        folder.run(&["table", game, "--strategy", "--out", "s.csv"]).exits(0);
        folder.run(&["solve", game, "--each-move", "--certificate", "t.cert"]).exits(0);
        for file in ["t.csv", "s.csv", "t.json", "t.cert"] {
            folder.run(&["check", file, "--game", game]).exits(0);
        }
        folder.run("check t.cert --game weighing:stones=11").exits(1);
        let whole = folder.read("t.cert");
        folder.write("t.cert", &whole[..whole.len() / 2]);
        folder.run("check t.cert").exits(1).remarks("damaged");
    }
    folder.run("solve crossing:file=r.toml --certificate r.toml").refuses(&["is an input"]);
    folder.run("solve crossing:file=r.toml --certificate r.cert").exits(0);
    std::fs::remove_file(folder.path("r.toml")).unwrap();
    assert_eq!(folder.run("check r.cert --json").exits(0).json()["steps"], 3);

    folder.run("table hanoi --out h.csv").exits(0);
    let table = folder.read("h.csv");
    folder.write("h.csv", table.replace("1-1-1,7", "1-1-1,6"));
    folder.run("check h.csv --game hanoi").exits(1).remarks("1-1-1");
}

#[test]
fn a_users_tree_is_refuted_by_a_named_secret() {
    let folder = Folder::new();
    let worked = read_to_string(Path::new(PUBLISHED).join("puzzles/twelve-stones.csv")).unwrap();
    folder.write("mine.csv", worked.replace(",,7-light", ",,7-heavy"));
    let checked = folder.run("check mine.csv --game weighing").exits(1);
    checked.remarks("fails on the secret 7-light");

    let claims = [
        "game = 'weighing'\nstrategy = 'mine.csv'",
        "game = 'weighing'\nsteps = 4",
        "game = 'weighing'\nwithin = 2",
        "game = 'weighing'\ntotal = 71",
        "game = 'weighing'\nwinning_moves = '1..3v4..6'",
        "game = 'hanoi'\nsolutions = 2",
        "game = 'hanoi'\nsteps = 'impossible'",
        "game = 'hanoi'\nbest_moves = '1>2'",
        "game = 'morra'\nvalue = 0",
        "game = 'mastermind'\nsecret = 1234\nmoves = '1122'\nreplies = '2b0w'",
    ];
    folder.write("c.toml", claims.map(|claim| format!("[[claim]]\n{claim}\n")).concat());
    let verdicts = folder.run("verify c.toml --json").exits(1).json_lines();
    assert!(verdicts.iter().all(|verdict| verdict["verdict"] == "refuted"), "{verdicts:?}");
    assert_eq!(verdicts[0]["counterexample"]["line"].as_array().unwrap().len(), 3);

    folder.write("c.toml", "[[claim]]\ngame = 'nim'\nsteps = 3");
    folder.run("verify c.toml").refuses(&["line 3", "only for puzzles"]);
    folder.write("c.toml", "[[claim]]\ngame = 'hanoi'\nplies = 3");
    folder.run("verify c.toml").refuses(&["line 3", "takes steps"]);
}

/// The share of the points that `engine` takes from `other`.
fn score(game: &str, engine: &str, other: &str, rounds: &str) -> f64 {
    let folder = Folder::new();
    folder.run(&["match", game, engine, other, "--rounds", rounds, "--out", "m"]).exits(0);
    let points = folder.rows("m/games.csv").into_iter().map(|game| {
        assert_eq!(game["reason"], "rules");
        let first =
            ["0-1", "1/2-1/2", "1-0"].iter().position(|result| *result == game["result"]).unwrap()
                as f64
                / 2.0;
        if game["first"] == engine { first } else { 1.0 - first }
    });
    points.sum::<f64>() / (2.0 * rounds.parse::<f64>().unwrap())
}

#[test]
fn the_stronger_engines_win_and_nobody_beats_the_equilibrium() {
    assert!(score("morra", "adaptive", "fixed:mix=two", "10") > 0.95);
    // The second seat would win every round if it could see the first one's move.
    assert!((score("morra", "adaptive", "equilibrium", "100") - 0.5).abs() < 0.12);
    assert!(score("mastermind", "perfect", "random", "10") > 0.9);
    assert!(score("mastermind", "knuth", "consistent", "200") > 0.5);
    assert!(score("coincidences", "consistent", "random", "3") > 0.9);
    assert!(score("battleships", "hunt", "random", "20") > 0.8);
    assert!(score("battleships", "sampler:iterations=20", "hunt", "15") > 0.6);
    assert!(score("eleusis", "consistent", "random", "100") >= 0.95);
    let words = Folder::new();
    words
        .write("w.txt", "at to on no an in it is tea ten net ant tan sit tin note tone seat stone");
    let game = format!("crossword:words={}", words.path("w.txt").display());
    assert!(score(&game, "greedy", "random", "20") >= 0.95);
}

#[test]
fn arrangements_are_listed_checked_and_claimed() {
    let folder = Folder::new();
    let hats = "unknowns = ['hat[{Al, Bo}] in {red, blue}', 'x[1..2] in -1..1']\nconstraints = ['different(hat)', 'sum(x) == 0']";
    folder.write("p.toml", hats);
    for (game, count) in
        [("arrangement:file=p.toml", 6), ("tiling:board=3x2,pieces=3*I2,symmetry", 2)]
    {
        for file in ["t.csv", "t.json", "t.txt", "t.md", "t.dot", "t.svg", "t.html"] {
            folder.run(&["table", game, "--out", file]).exits(0);
        }
        assert_eq!(folder.rows("t.csv").len(), count);
        for file in ["t.csv", "t.json"] {
            folder
                .run(&["check", file, "--game", game])
                .exits(0)
                .prints(&format!("{count} solutions"));
        }
        let whole = folder.read("t.csv");
        folder.write("t.csv", whole.trim_end().rsplit_once('\n').unwrap().0);
        folder.run(&["check", "t.csv", "--game", game]).exits(1).remarks("but there are");
    }
    folder.write("least.toml", format!("{hats}\nminimise = 'x[1]'"));
    let claims = [
        ("p", "solutions = 6", "proved"),
        ("p", "solutions = 5", "refuted"),
        ("p", "solutions = 'some'", "proved"),
        ("p", "solution = 'hat[Al]=red hat[Bo]=blue x=0,0'", "proved"),
        ("p", "solution = 'hat[Al]=red hat[Bo]=red x=0,0'", "refuted"),
        ("least", "optimum = -1\nsolutions = 2", "proved"),
        ("least", "optimum = 0", "refuted"),
        ("least", "solution = 'hat[Al]=red hat[Bo]=blue x=0,0'", "refuted"),
    ];
    let claim = |(file, keys, verdict)| {
        format!("[[claim]]\ngame = 'arrangement:file={file}.toml'\n{keys}\nexpect = '{verdict}'\n")
    };
    folder.write("c.toml", claims.map(claim).concat());
    for flags in ["--out proofs", "--certificates proofs"] {
        folder.run(&*format!("verify c.toml {flags}")).exits(0).prints("4 proved, 4 refuted");
    }
    folder.write("large.toml", "unknowns = ['x[1..40] in 1..40']\nconstraints = ['different(x)']");
    let large =
        folder.run("solve arrangement:file=large.toml --memory 50MB --json").exits(3).json();
    assert!(
        large["value"] == "unknown" && large["solutions"].is_null() && large["solution"].is_array()
    );
}

#[test]
fn the_umpire_has_a_rule_with_no_penalty() {
    let answer = run("solve eleusis --json").exits(0).json();
    assert_eq!((&answer["optimum"], &answer["solution"][0]), (&0.into(), &"rule=knight".into()));
    run("solve eleusis").exits(0).prints("out in round 15");
}

#[test]
fn a_tournament_with_secrets_resumes_exactly() {
    let folder = Folder::new();

    std::fs::create_dir(folder.path("plans")).unwrap();
    folder.write("plans/m.csv", "1,-1\n-2,3");
    folder.write("plans/w.txt", "shirt\nskirt\nshort");
    let plan = |rounds: u32, more: &str| {
        let games = "games = ['matrix:file=m.csv', 'coincidences:words=w.txt', 'battleships']";
        let engines = [("adaptive", "matrix"), ("knuth", "coincidences"), ("hunt", "battleships")]
            .map(|(spec, game)| format!("[[engine]]\nspec = '{spec}'\ngames = ['{game}']\n"));
        let text = format!(
            "rounds = {rounds}\n{games}\n[[engine]]\nspec = 'random'\n{}{more}",
            engines.concat()
        );
        folder.write("plans/t.toml", text);
    };
    plan(2, "");
    folder.run("tournament plans/t.toml --out resumed --threads 1").exits(0);
    plan(4, "");
    for out in ["resumed", "whole"] {
        folder.run(&["tournament", "plans/t.toml", "--out", out]).exits(0);
    }
    let games = folder.read("whole/games.csv");
    assert_eq!((games.lines().count(), &games), (25, &folder.read("resumed/games.csv")));

    folder.write("plans/m.csv", "1,-1\n-2,4");
    folder.run("tournament plans/t.toml --out whole").refuses(&["matrix"]);
    plan(1, "[[engine]]\nname = 'spy'\ncommand = ['cat']");
    folder.run("tournament plans/t.toml --out spied").refuses(&["only built-in engines"]);
}
