use serde_json::{Value, json};

use crate::support::{Folder, run};

/// A busy machine must not change a verdict.
const PATIENT: &str = "--time-limit=5m";

fn column(report: &Value, key: &str) -> Value {
    report["moves"].as_array().unwrap().iter().map(|one| one[key].clone()).collect()
}

#[test]
fn mistakes_are_marked_with_a_move_that_keeps_the_win() {
    // On 3x3, a1 loses, and only the centre refutes it.
    let arguments = ["analyze", "hex:size=3", "--moves", "a1 c3 b2", PATIENT];
    let report = run(&[&arguments[..], &["--json"]].concat()).exits(0).json();
    assert_eq!(column(&report, "value"), json!(["loss", "loss", "win"]));
    assert_eq!(column(&report, "mistake"), json!([true, true, false]));
    assert_eq!(report["moves"][1]["better"], "b2");
    assert_eq!(column(&report, "engine_move"), json!([null, null, null]));
    run(&arguments).prints("?? throws away a win; b2 keeps it");
}

#[test]
fn after_a_swap_of_sides_moves_are_spelled_as_in_the_record() {
    let swapped = run(&["analyse", "#3,a2:Sc3a1b1", "--json", PATIENT]).exits(0).json();
    let plain = run(&["analyse", "#3,a2c3a1b1", "--json", PATIENT]).exits(0).json();
    assert_eq!(column(&swapped, "move"), json!(["a2", "swap", "c3", "a1", "b1"]));
    assert_eq!(column(&swapped, "player"), json!(["first", "second", "first", "second", "first"]));
    let values = |report| column(report, "value").as_array().unwrap().clone();
    assert_eq!(values(&swapped)[2..], values(&plain)[1..]);
    let mut mended = 0;
    for (made, one) in swapped["moves"].as_array().unwrap().iter().enumerate().skip(2) {
        let Some(better) = one["better"].as_str() else { continue };
        let made = made.to_string();
        let after = run(&["solve", "#3,a2:Sc3a1b1", "--ply", &made, "--moves", better, "--json"]);
        assert_eq!(after.exits(0).json()["value"], "loss");
        mended += 1;
    }
    assert!(mended > 0);
}

#[test]
fn the_engine_advises_where_the_solver_cannot() {
    let arguments =
        ["analyse", "#19,a1b2c3", "--time-limit", "20ms", "--engine", "random", "--json"];
    let report = run(&arguments).exits(0).json();
    assert_eq!(column(&report, "value"), json!(["unknown", "unknown", "unknown"]));
    assert_eq!(column(&report, "mistake"), json!([null, null, null]));
    assert!(column(&report, "engine_move").as_array().unwrap().iter().all(Value::is_string));
}

#[test]
fn any_game_of_a_run_can_be_analysed() {
    let folder = Folder::new();
    folder.run("match nim:heaps=3-4-5 perfect random --rounds 3 --out run").exits(0);
    let reports = folder.run("analyse run --json").exits(0).json_lines();
    assert_eq!(reports.len(), 6);
    let mistakes = reports.iter().flat_map(|report| {
        let moves = report["moves"].as_array().unwrap().iter();
        moves
            .filter(|one| one["mistake"] == true)
            .map(|one| &report[one["player"].as_str().unwrap()])
    });
    let makers: Vec<_> = mistakes.collect();
    assert!(!makers.is_empty() && makers.iter().all(|name| *name == "random"), "{makers:?}");
    assert_eq!(folder.run("analyse nim run --number 4 --json").json(), reports[3]);
    folder.run("analyse hex run").refuses(&["run game 1", "`nim`, not of hex"]);
    folder.run("analyse nim").refuses(&["--moves"]);
}
