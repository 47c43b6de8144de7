use std::fs::{self, File};
use std::path::Path;

use crate::support::{command, run_in};

fn play(folder: &Path, arguments: &[&str], typed: &str) -> String {
    fs::write(folder.join("typed"), typed).unwrap();
    let output = command(folder)
        .arg("play")
        .args(arguments)
        .stdin(File::open(folder.join("typed")).unwrap())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_person_can_err_take_it_back_and_win_by_the_hint() {
    let folder = tempfile::tempdir().unwrap();
    let said = play(
        folder.path(),
        &["nim:heaps=1-3", "--engine", "perfect"],
        "undo\n9:9\nmoves\n2:1\r\nUndo\nhint\n2:2\n1:1\n2:1\n",
    );
    for part in [
        "no move of yours",
        "`9:9`",
        "1:1 2:1 2:2 2:3",
        "perfect plays 2:1",
        "win in 3 plies; play 2:2",
        "You win.",
    ] {
        assert!(said.contains(part), "{part} in {said}");
    }
    let end =
        run_in(folder.path(), &["solve", "nim:heaps=1-3", "results/played/nim-1.txt", "--json"])
            .exits(0)
            .json();
    assert_eq!(end["position"], "0-0");
    play(folder.path(), &["nim"], "");
    assert!(folder.path().join("results/played/nim-2.txt").exists());
}

#[test]
fn a_resigned_game_is_saved_in_its_own_form() {
    let folder = tempfile::tempdir().unwrap();
    let arguments =
        ["hex", "--engine", "random", "--as", "second", "--time-limit", "1ms", "--out", "g.sgf"];
    let said = play(folder.path(), &arguments, "hint\nresign\n");
    run_in(folder.path(), &["play", "hex", "--out", "g.sgf"]).refuses(&["g.sgf", "exists"]);
    assert!(said.contains("the engine would play") && said.contains("You lose."), "{said}");
    assert!(
        fs::read_to_string(folder.path().join("g.sgf"))
            .unwrap()
            .contains("PB[random]PW[human]RE[B+Resign]")
    );
}
