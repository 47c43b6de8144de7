use std::process::Stdio;

use crate::support::{Folder, Run, run};

#[test]
fn a_certificate_needs_nothing_else_to_be_checked() {
    let folder = Folder::new();
    folder.run("solve hex:size=3 --moves a1 --certificate c").exits(0);
    let checked = folder.run("check c --json").exits(0).json();
    assert_eq!([&checked["position"], &checked["value"]], ["x........:o", "win"]);
    assert_eq!(checked["plies"], 5);
    folder.run("check c --game HEX:size=3x3 --moves a1").exits(0);
    folder.run("check c --game hex:size=3,swap=true").exits(1).remarks("c: the proof is for");
    folder.run("check c --moves a2").exits(1).remarks("the position x........:o");

    folder.run("check c --game hex:size=3").exits(1);

    let whole = std::fs::read(folder.path("c")).unwrap();
    folder.write("c", &whole[..whole.len() / 2]);
    let refusal = folder.run("check c --json").exits(1).json();
    assert!(
        refusal["accepted"] == false && refusal["reason"].as_str().unwrap().contains("cut short")
    );
    folder.write("c", "hello");
    folder.run("check c").refuses(&["c: this is not a Parlour table"]);
    folder.run("check .").refuses(&["no certificate"]);
}

#[test]
fn a_certificate_of_a_bound_says_so() {
    let folder = Folder::new();
    folder.run("solve teeko:patterns=58 --certificate c").exits(0);
    let said = folder.run("check c").exits(0).stdout;
    assert!(
        said.contains("the side to move wins within 13 plies")
            && said.contains("searched, not checked"),
        "{said}"
    );
}

#[test]
fn a_binary_table_answers_for_its_own_rules_only() {
    let folder = Folder::new();
    folder.run("table nim --out n.table").exits(0);
    folder.run("check n.table").exits(0);
    assert_eq!(
        folder.run("solve nim --table n.table --position 3-2-1 --json").exits(0).json()["plies"],
        6
    );
    folder.run("solve nim --table n.table --position 9").exits(3);
    folder.run("solve nim:misere=true --table n.table").refuses(&["n.table", "misere=false"]);
}

#[test]
fn a_text_table_is_checked_down_to_its_best_moves() {
    let folder = Folder::new();
    for file in ["n.csv", "n.json"] {
        let check = || folder.run(&["check", file, "--game", "nim"]);
        folder.run(&["table", "nim", "--out", file]).exits(0);
        check().exits(0);
        let right = folder.read(file);
        for (from, to) in [("1:2", "1:1"), ("loss", "win"), ("11", "13")] {
            folder.write(file, right.replacen(from, to, 1));
            check().exits(1);
        }
    }
    for (game, option, code) in
        [("hex:size=2x3,swap=true", "--symmetry", 0), ("nim", "--solver=grundy", 2)]
    {
        folder.run(&["table", game, option, "--out", "n.csv"]).exits(0);
        folder.run(&["check", "n.csv", "--game", game]).exits(code);
    }
    folder.run("check n.csv").refuses(&["--game"]);
}

#[test]
#[ignore = "slow: needs a solve that is worth caching"]
fn a_cache_survives_rival_writers_and_damage() {
    let folder = Folder::new();
    let race = |game: &str| {
        let arguments = ["solve", game, "--each-move", "--json"];
        let start = |()| folder.command().args(arguments).stdout(Stdio::piped()).spawn().unwrap();
        let rivals = [(); 3].map(start);
        rivals.map(|rival| Run::from(rival.wait_with_output().unwrap()).exits(0).stdout)
    };
    // Only a slow solve is kept, and what is slow depends on the machine.
    let is_kept = |game: &String| {
        race(game);
        folder.path("cache").exists()
    };
    let mut games = (40..60).step_by(2).map(|petals| format!("daisy:petals={petals},misere=true"));
    let game = games.find(is_kept).unwrap();
    let only_entry = || {
        let entries: Vec<_> =
            folder.path("cache").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        <[_; 1]>::try_from(entries).unwrap()
    };
    // A damaged entry is replaced however quick the solve.
    std::fs::write(&only_entry()[0], "").unwrap();
    let answers = race(&game);
    let [entry] = &only_entry();
    folder.run(&["check", entry.to_str().unwrap()]).exits(0);

    let whole = std::fs::read(entry).unwrap();
    let every_block_hit = whole
        .iter()
        .enumerate()
        .map(|(place, &byte)| byte ^ u8::from(place % 500 == 499 && place < whole.len() * 9 / 10));
    for content in [whole.clone(), whole[..100].to_vec(), every_block_hit.collect()] {
        std::fs::write(entry, content).unwrap();
        let answer = folder.run(&["solve", &game, "--each-move", "--json"]).exits(0).stdout;
        assert!(answers.iter().all(|earlier| *earlier == answer));
        assert!(std::fs::read(entry).unwrap() == whole, "the entry is rebuilt");
    }
}

#[test]
fn nimbers_are_found_on_request() {
    let nimber =
        |game| run(&["solve", game, "--nimber", "--json"]).exits(0).json()["nimber"].as_u64();
    assert_eq!(
        ["sprouts:spots=3", "daisy:petals=2", "octal:heaps=27", "hex:size=2"].map(nimber),
        [Some(1), Some(2), Some(8), None]
    );
    let kayles = run("grundy .77 --json").exits(0).json();
    assert_eq!([&kayles["period"], &kayles["preperiod"], &kayles["values"][70]], [12, 71, 6]);
}

#[test]
fn pictures_show_what_the_solver_knows() {
    let folder = Folder::new();
    let draw = |arguments: &[&str]| {
        folder.run(&[arguments, &["--out", "p.svg"]].concat()).exits(0);
        folder.read("p.svg")
    };
    let board = draw(&["table", "hex:size=3"]);
    let wins = board.lines().filter(|line| ["W5", "W7", "W9"].contains(&line.trim())).count();
    assert_eq!(wins, 5);
    assert!(
        draw(&["table", "nim", "--picture", "distances"])
            .contains("102 positions are won, 18 lost")
    );
    assert!(draw(&["grundy", "0.77"]).contains("Period 12 from heap 71"));
}
