//! Sprouts's own solver, as its users meet it.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{Folder, run};

#[test]
fn starts_beyond_any_table_are_solved_with_small_certificates() {
    let folder = Folder::new();
    for (spec, value) in [
        ("sprouts:spots=8", "loss"),
        ("sprouts:spots=11", "win"),
        ("sprouts:spots=7,misere=true", "loss"),
    ] {
        let solve = ["solve", spec, "--certificate", "start.cert", "--json"];
        assert_eq!(folder.run(&solve).exits(0).json()["value"], value);
        let check = ["check", "start.cert", "--game", spec, "--json"];
        let checked = folder.run(&check).exits(0).json();
        assert_eq!(checked["value"], value);
        assert!(checked["facts"].as_u64().unwrap() < 5_000, "{checked}");
    }
}

#[test]
fn the_nimber_and_each_move_are_found_and_certified() {
    let flags = ["--nimber", "--each-move", "--certificate", "all.cert", "--json"];
    let answer = run(&[&["solve", "sprouts", "--position", "0*6.AB|AB"], &flags[..]].concat());
    let answer = answer.exits(0).json();
    assert_eq!(answer["nimber"], 1);
    let values = || answer["moves"].as_array().unwrap().iter().map(|entry| &entry["value"]);
    assert!(values().any(|value| value == "win") && values().any(|value| value == "loss"));
}

#[test]
fn a_start_out_of_reach_is_unknown() {
    for spec in ["sprouts:spots=110", "sprouts:spots=40,misere=true"] {
        let solve = ["solve", spec, "--time-limit", "200ms", "--memory", "1MiB", "--json"];
        assert_eq!(run(&solve).exits(3).json()["value"], "unknown");
    }
    run("match sprouts:spots=18 perfect random").refuses(&["cannot play"]);
}

#[test]
fn a_killed_solve_leaves_a_store_that_others_use() {
    let folder = Folder::new();
    let store = folder.path("cache/sprouts-1.nimbers");
    let mut solve = folder.command();
    solve.args(["solve", "sprouts:spots=33", "--time-limit", "60s"]).stdout(Stdio::null());
    let mut solve = solve.spawn().unwrap();
    while fs::metadata(&store).map_or(0, |file| file.len()) == 0 {
        assert_eq!(solve.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(20));
    }
    solve.kill().unwrap();
    solve.wait().unwrap();
    // The store has nimbers, but not all that they rest on: the proof must find the rest.
    let solve = ["solve", "sprouts:spots=12", "--certificate", "start.cert", "--json"];
    assert_eq!(folder.run(&solve).exits(0).json()["value"], "loss");
}

#[test]
fn perfect_wins_from_the_winning_seat() {
    // With 13 spots it passes over the moves that are hard to value.
    for game in ["sprouts:spots=7", "sprouts:spots=13"] {
        let folder = Folder::new();
        folder.run(&["match", game, "perfect", "random", "--rounds", "3", "--out", "out"]).exits(0);
        let games = folder.read("out/games.csv");
        assert_eq!(games.matches(",random,perfect,0-1,rules,").count(), 3, "{games}");
    }
}
