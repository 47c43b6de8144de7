//! Tournaments that would not do what their authors meant.

use crate::arena::{Arena, MOCK_GTP, RANDOM, mock, program};

#[test]
fn a_game_without_a_pair_is_skipped() {
    let only_hex = "[[engine]]\nspec = 'uct:iterations=5'\ngames = ['hex']";
    let arena = Arena::new(&["games = ['teeko', 'hex:size=5']\nrounds = 1", RANDOM, only_hex]);
    arena.play(1).exits(0).remarks("`teeko`, so it is skipped");
    assert_eq!(arena.column("game"), ["hex:size=5"; 2]);
}

#[test]
fn settings_that_miss_their_aim_get_one_warning() {
    let searcher = |keys| format!("[[engine]]\n{keys}");
    let gtp = program("old", &["sh", MOCK_GTP]) + "protocol = 'gtp'";
    for (settings, engine, warning) in [
        ("move_time = '1ms'", searcher("spec = 'uct:time=2ms'"), "over its move_time of 1ms"),
        ("", searcher("spec = 'uct:iterations=5'\nsweep = { nodes = [1, 2] }"), "cannot change"),
        (
            "",
            mock("new", &[]) + "options = { ugi_moves = 'a1' }\nsweep = { Skil = [1, 2] }",
            "`new` lists no option `Skil`, and",
        ),
        ("depth = 3", RANDOM.into(), "depth applies to no engine"),
        ("ply_limit = 2\nopenings = { random = 2 }", RANDOM.into(), "ply_limit is 2"),
        ("move_time = '900ms'", gtp.clone(), "`old` has no GTP command"),
        ("nodes = 5", gtp, "5 nodes a move; see that its `init`"),
    ] {
        let arena = Arena::new(&["games = ['hex:size=5']\nrounds = 1", settings, RANDOM, &engine]);
        let stderr = arena.play(1).exits(0).stderr;
        assert_eq!(stderr.matches(warning).count(), 1, "{warning} in {stderr}");
    }
}

#[test]
fn a_users_openings_are_never_replaced() {
    let arena = Arena::new(&["games = ['nim']\nrounds = 1", RANDOM, RANDOM]);
    arena.play(1).exits(0);
    arena.write("out/openings.csv", "1:1\n");
    let play = ["match", "nim", "random", "random", "--openings", "out/openings.csv"];
    arena
        .run(&[&play[..], &["--out", "./out/"]].concat())
        .refuses(&["out/openings.csv", "would replace"]);
    arena.run("report out").exits(0).remarks("left as it is");
    assert_eq!(arena.read("out/openings.csv"), "1:1\n");
}

#[test]
fn partial_grading_is_owned_up_to() {
    let arena = Arena::new(&[]);
    for (grade, rounds, note) in [
        (false, 1, None),
        (true, 1, Some("0 of 2 games graded")),
        (true, 2, Some("2 of 4 games graded")),
    ] {
        let text = format!("games = ['nim']\ngrade = {grade}\nrounds = {rounds}\n{RANDOM}{RANDOM}");
        arena.write("t.toml", &text);
        for output in [arena.play(1).exits(0).stdout, arena.read("out/report.html")] {
            assert_eq!(output.contains(note.unwrap_or("games graded")), note.is_some(), "{output}");
        }
    }
}

#[test]
fn names_that_differ_by_an_apostrophe_stay_apart() {
    let named = |name| format!("{RANDOM}name = \"{name}\"");
    let arena = Arena::new(&["games = ['nim']", &named("=1+1"), &named("'=1+1")]);
    let played = arena.run("tournament t.toml --out out --json");
    let rated = arena.run("rate out/games.csv --json").exits(0).json();
    assert_eq!(rated["ratings"], played.exits(0).json()["overall"]["ratings"]);
}

#[test]
fn a_run_that_plays_nothing_new_says_so() {
    let arena = Arena::new(&["games = ['nim']\nrounds = 2", RANDOM, RANDOM]);
    assert!(!arena.play(1).exits(0).stdout.contains("earlier run"));
    arena.play(1).exits(0).prints("Games kept from an earlier run: 4.");

    let sprt = ["match", "nim", "perfect", "random", "--sprt", "elo0=0,elo1=200"];
    let played = &arena.run(&[&sprt[..], &["--json"]].concat()).exits(0).json()["played"];
    arena.run(&sprt).exits(0).prints(&format!("earlier run: {played}."));
}
