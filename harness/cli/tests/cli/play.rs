use std::fs::File;

use crate::support::Folder;

fn play(folder: &Folder, arguments: &[&str], typed: &str) -> String {
    folder.write("typed", typed);
    let output = folder
        .command()
        .arg("play")
        .args(arguments)
        .stdin(File::open(folder.path("typed")).unwrap())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_person_can_err_take_it_back_and_win_by_the_hint() {
    let folder = Folder::new();
    let said = play(
        &folder,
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
    let end = folder.run("solve nim:heaps=1-3 results/played/nim-1.txt --json").exits(0).json();
    assert_eq!(end["position"], "0-0");
    play(&folder, &["nim"], "");
    assert!(folder.path("results/played/nim-2.txt").exists());
}

#[test]
fn a_resigned_game_is_saved_in_its_own_form() {
    let folder = Folder::new();
    let arguments =
        ["hex", "--engine", "random", "--as", "second", "--time-limit", "1ms", "--out", "g.sgf"];
    let said = play(&folder, &arguments, "hint\nresign\n");
    folder.run("play hex --out g.sgf").refuses(&["g.sgf", "exists"]);
    assert!(said.contains("the engine would play") && said.contains("You lose."), "{said}");
    assert!(folder.read("g.sgf").contains("PB[random]PW[human]RE[B+Resign]"));
}
