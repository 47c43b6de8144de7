//! `audit`, and `cmd:` engines wherever a spec goes.

use serde_json::{Value, json};

use crate::support::{Folder, run};

/// It knows a position only by its moves, and takes one counter from the first heap that has any.
const NIBBLER: &str = r#"
while read -r line; do
    case $line in
    ugi) echo ugiok ;;
    isready) echo readyok ;;
    "position startpos"*) left=3; for text in $line; do case $text in 1:?) left=$((left - ${text#1:})) ;; esac; done ;;
    position*) exit 1 ;;
    "go nodes "*) if [ $left -gt 0 ]; then echo "bestmove 1:1"; else echo "bestmove 2:1"; fi ;;
    esac
done"#;

fn served(game: &str, engine: &str) -> String {
    format!("cmd:'{}' engine --game {game} {engine}", env!("CARGO_BIN_EXE_parlour"))
}

fn with_mock() -> Folder {
    let folder = Folder::new();
    folder.write("mock.sh", include_str!("../data/mock_ugi.sh"));
    folder.add_program("nibbler", NIBBLER);
    folder
}

/// OpenSpiel 2.0.2's `exploitability` of its `UniformRandomPolicy` is 0.95983, from -1 to 1.
#[test]
fn random_play_at_tic_tac_toe_is_as_exploitable_as_open_spiel_finds() {
    let audit = run("audit tictactoe random --json").exits(0).json();
    assert!((2.0 * audit["exploitability"].as_f64().unwrap() - 0.95983).abs() < 5e-6);
    let seats = audit["seats"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(seats.iter().map(|seat| seat["line"].as_array().unwrap().len())),
        [6, 5]
    );
    assert!((seats[1]["score"].as_f64().unwrap() - 1.0 / 384.0).abs() < 1e-12);
    run("audit tictactoe random").exits(0).prints("exploitability: 0.47991");
}

#[test]
fn an_audit_and_a_strategy_claim_see_the_same_engine() {
    let folder = Folder::new();
    for (seed, engine) in (1..=4).flat_map(|seed| [(seed, "uct:iterations=20"), (seed, "mcts")]) {
        let audit = folder
            .run(&format!("audit nim:heaps=1-2-4 {engine} --seed {seed} --json")[..])
            .exits(0)
            .json();
        folder.write(
            "c.toml",
            format!("[[claim]]\nname = 'c'\ngame = 'nim:heaps=1-2-4'\nstrategy = '{engine}'"),
        );
        let verdict = folder.run(&format!("verify c.toml --seed {seed} --json")[..]).json();
        let plies = |line: &Value| line.as_array().map(Vec::len);
        assert_eq!(plies(&audit["seats"][0]["line"]), plies(&verdict["counterexample"]["line"]));
        assert_eq!(audit["seats"][0]["score"], f64::from(engine == "mcts"));
    }
}

#[test]
fn a_sample_depends_on_the_game_and_the_seed_alone() {
    let audit = |rest: &str| {
        run(&format!("audit hex:size=3 {rest} --sample 2000 --json")[..]).exits(0).json()
    };
    let (random, perfect) = (audit("random"), audit("perfect --threads 1"));
    assert_eq!(
        (&random["critical"], &perfect["mistake_share"]),
        (&perfect["critical"], &json!(0.0))
    );
    assert_ne!(random["critical"], audit("random --seed 2")["critical"]);
    let share = |audit: &Value| audit["mistake_share"].as_f64().unwrap();
    assert!((share(&audit("perfect:mistakes=0.1")) - share(&random) / 10.0).abs() < 1e-12);
    assert_eq!(run("audit hex:size=5 random --sample 5 --json").exits(0).json()["uniform"], false);
}

#[test]
fn what_cannot_be_audited_is_refused_or_undecided() {
    run("audit tictactoe mcts:time=1s").refuses(&["not deterministic"]);
    run("audit tictactoe random --sample 0").refuses(&["at least one"]);
    run("audit weighing random").refuses(&["two players"]);
    for game in ["hex:size=11", "hex:size=6", "mnk:size=4x4,k=4 --memory 1MiB"] {
        let (game, flags) = game.split_once(' ').unwrap_or((game, ""));
        let audit = run(&format!("audit {game} random {flags} --json")[..]).exits(3).json();
        assert!(audit["exploitability"].is_null() && audit["reason"].is_string(), "{audit}");
    }
}

#[test]
fn an_outside_engine_is_audited_by_the_moves_that_lead_to_each_position() {
    let folder = with_mock();
    let audit = folder.run("audit nim:heaps=3-1 cmd:nibbler --json").exits(0).json();
    assert_eq!(
        audit["seats"][0],
        json!({"player": "first", "value": 1.0, "score": 0.0, "line": ["1:1", "1:1", "1:1", "2:1"]})
    );
    folder.run("audit nim:heaps=3-1 cmd:nibbler --sample 50").exits(0).prints("mistake share");
    let perfect = served("tactix:size=2x3", "perfect");
    assert_eq!(
        folder.run(&["audit", "tactix:size=2x3", &perfect, "--json"]).exits(0).json()["exploitability"],
        0.0
    );
    let sampled = folder.run(&["audit", "tactix:size=2x3", &perfect, "--sample", "50", "--json"]);
    assert_eq!(sampled.exits(0).json()["mistake_share"], 0.0);
    let resigner = folder.run("audit tictactoe 'cmd:sh mock.sh resign' --json").exits(0).json();
    assert_eq!(
        (&resigner["exploitability"], &resigner["seats"][1]["line"]),
        (&json!(0.5), &json!(["a1", "resign"]))
    );
}

#[test]
fn an_outside_engine_goes_wherever_a_spec_does() {
    let (folder, perfect) = (with_mock(), served("nim:heaps=3-1", "perfect"));
    let run = folder
        .run(&["match", "nim:heaps=3-1", &perfect, "cmd:nibbler", "--nodes", "1", "--json"])
        .exits(0)
        .json();
    assert_eq!(
        (&run["overall"]["ratings"][0]["engine"], &run["overall"]["ratings"][0]["wins"]),
        (&json!(perfect), &json!(20))
    );
    let analysis = folder
        .run("analyse nim:heaps=3-1 --moves '1:3 2:1' --engine cmd:nibbler --json")
        .exits(0)
        .json();
    assert_eq!([0, 1].map(|ply| analysis["moves"][ply]["search"]["move"].clone()), ["1:1", "2:1"]);
    let played =
        folder.run("play nim:heaps=3-1 --engine cmd:nibbler --moves 1:3 --json").exits(0).json();
    assert_eq!(played["moves"], "1:3 2:1");
    let claim = |engine: &str| {
        format!("[[claim]]\nname = 'c'\ngame = 'nim:heaps=3-1'\nstrategy = {engine:?}\n")
    };
    folder.write("c.toml", claim(&perfect) + &claim("cmd:nibbler").replace("'c'", "'d'"));
    let verdicts = folder.run("verify c.toml --json").exits(1).json_lines();
    assert_eq!([&verdicts[0]["verdict"], &verdicts[1]["verdict"]], ["proved", "refuted"]);
}

#[test]
fn an_outside_engines_faults_are_named() {
    let folder = with_mock();
    folder.run("audit tictactoe 'cmd:sh mock.sh illegal'").refuses(&["in .........:x", "z99"]);
    folder.run("audit tictactoe 'cmd:sh mock.sh die'").refuses(&["out of cheese"]);
    folder
        .run("audit tictactoe 'cmd:sh mock.sh silent' --time-limit 200ms")
        .exits(3)
        .prints("time limit");
    folder.run("analyse tictactoe --moves a1 --engine cmd:./missing").refuses(&["missing"]);
    folder.run(r#"match tictactoe random "cmd:sh 'mock""#).refuses(&["quote"]);
    folder.run("audit tictactoe cmd:").refuses(&["expected a program"]);
}

#[test]
fn only_the_python_package_runs_python() {
    for command in [
        "solve python:file=games/chomp.py",
        "table openspiel:game=y --out t.csv",
        "match nim random puct",
    ] {
        run(command).refuses(&["Python package"]);
    }
}

#[test]
fn searches_show_the_visits_and_values_of_their_moves() {
    let analysis =
        run("analyse tictactoe --moves 'a1 b1 a2 b2 c3' --engine uct:iterations=900 --json")
            .exits(0)
            .json();
    let moves = analysis["moves"][4]["search"]["moves"].as_array().unwrap();
    assert_eq!(moves.iter().map(|one| one["visits"].as_u64().unwrap()).sum::<u64>(), 900);
    assert_eq!(
        (moves.len(), &moves[0]["move"], &moves[0]["value"]),
        (5, &json!("a3"), &json!(1.0))
    );

    let script = format!(
        "printf 'position startpos moves a1 b1 a2 b2\\ngo nodes 900\\n' | '{}' engine --game tictactoe uct",
        env!("CARGO_BIN_EXE_parlour")
    );
    let output = Folder::new().program("sh").args(["-c", &script]).output().unwrap();
    let lines = Vec::from_iter(std::str::from_utf8(&output.stdout).unwrap().lines());
    assert!(
        lines[0].starts_with("info multipv 1 visits ") && lines[0].ends_with(" value 1.000 pv a3"),
        "{lines:?}"
    );
    assert_eq!((lines.len(), lines[6]), (7, "bestmove a3"));
}
