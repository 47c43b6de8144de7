use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Folder, run};

fn worth(answer: &Value) -> Value {
    json!([answer["value"], answer["plies"]])
}

#[test]
fn each_move_is_valued_for_the_side_that_makes_it() {
    let answer = run("solve nim --each-move --json").exits(0).json();
    assert_eq!((worth(&answer), &answer["nimber"]), (json!(["win", 11]), &json!(2)));
    let moves = answer["moves"].as_array().unwrap();
    assert_eq!(moves.len(), 12);
    let winning: Vec<_> = moves.iter().filter(|entry| entry["value"] == "win").collect();
    assert_eq!(winning, [&json!({ "move": "1:2", "value": "win", "plies": 11 })]);
}

#[test]
fn a_finished_position_has_a_value_and_no_plies() {
    let solve =
        |game, moves| worth(&run(&["solve", game, "--moves", moves, "--json"]).exits(0).json());
    assert_eq!(solve("nim:heaps=2", "1:2"), json!(["loss", 0]));
    assert_eq!(solve("nim:heaps=2,misere=true", "1:2"), json!(["win", 0]));
    assert_eq!(solve("hex:size=19x1", "s1"), json!(["loss", 0]));
}

#[test]
fn a_position_overrides_the_size_of_a_heap_game() {
    let solve = |game, position| {
        worth(&run(&["solve", game, "--position", position, "--json"]).exits(0).json())
    };
    assert_eq!(solve("nim", "7-7"), json!(["loss", 14]));
    assert_eq!(solve("daisy", "x.xx")[0], "win");
}

#[test]
fn huge_heaps_are_answered_by_theory() {
    let answer =
        run("solve nim:heaps=1000000000000000000-1000000000000000000-1 --json").exits(0).json();
    assert_eq!(worth(&answer), json!(["win", 2_000_000_000_000_000_001_u64]));
}

#[test]
fn a_solve_that_cannot_fit_is_unknown() {
    let cases: [&[&str]; 3] = [
        &["hex:size=19", "--solver", "retrograde"],
        &["nim:heaps=900-800-700-600-500", "--solver", "retrograde"],
        &["teeko", "--solver", "bits", "--memory", "1MiB"],
    ];
    for case in cases {
        let answer = run(&[&["solve", "--json"], case].concat()).exits(3).json();
        assert_eq!(worth(&answer), json!(["unknown", null]));
        assert!(answer["reason"].as_str().unwrap().contains("memory limit"), "{answer}");
    }
    let late = run("solve hex:size=4 --solver retrograde --time-limit 1ms --json");
    assert_eq!(late.exits(3).json()["reason"], "the time limit ran out");
}

#[test]
fn a_file_of_positions_reads_as_people_save_it() {
    let folder = Folder::new();
    folder.write("in.csv", "\u{feff}Position;\r\n\"1-2-3\";\r\n;\r\n# next\r\n 1-2 \r\n");
    let answers = folder.run("solve NIM --positions in.csv --json").exits(0).json_lines();
    assert_eq!(
        answers.iter().map(worth).collect::<Vec<_>>(),
        [json!(["loss", 6]), json!(["win", 3])]
    );
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let folder = Folder::new();
    let mut solve = folder.command();
    solve
        .args(["solve", "nim:heaps=50000", "--each-move"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = solve.spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[test]
fn perft_list_and_bench_print_json() {
    assert_eq!(run("perft hex:size=3 2 --json").exits(0).json(), json!({ "nodes": 72 }));
    let list = run("list --json").exits(0).json();
    assert_eq!(list["games"][0]["keys"][0]["default"], "3-4-5");
    let bench = run("bench hex --engine uct:iterations=50 --time 1ms --json").exits(0).json();
    assert_eq!(bench["iterations"].as_u64(), bench["moves"].as_u64().map(|moves| 50 * moves));
}
