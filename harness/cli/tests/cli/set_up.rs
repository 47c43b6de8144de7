//! A fault in how a tournament is set up is never a result.

use serde_json::{Value, json};

use crate::arena::{Arena, MOCK_GTP, MOCK_UGI, RANDOM, mock, program};

const HEX: &str = "games = ['hex:size=3']\nrounds = 3\nnodes = 1\nlog = true";

#[test]
fn an_engine_that_cannot_be_restarted_stops_the_run_which_then_resumes() {
    let arena = Arena::new(&[HEX, &program("mock", &["sh", "live.sh", "vanish", "once"]), RANDOM]);
    let restore = || std::fs::copy(MOCK_UGI, arena.path("live.sh")).unwrap();
    restore();
    arena.play(1).refuses(&["`mock` cannot be started again", "resume"]);
    assert_eq!(arena.records().len(), 1);
    restore();
    assert!(!arena.play(1).exits(0).stderr.contains("changed"));
    assert_eq!(arena.column("reason"), ["crash", "rules", "rules", "rules", "rules", "rules"]);
}

#[test]
fn a_changed_file_of_an_engine_is_named_then_and_in_every_report() {
    let arena = Arena::new(&[HEX, &mock("net", &["--weights=latest.npz"]), RANDOM]);
    arena.write("latest.npz", "1");
    assert!(!arena.play(1).exits(0).stderr.contains("latest.npz"));
    arena.write("latest.npz", "2");
    assert!(!arena.play(1).exits(0).stdout.contains("latest.npz"), "no game was played with it");
    let said = "`latest.npz`, which `net` names, changed";
    arena.run("tournament t.toml --out out --rounds 4").exits(0).remarks(said).prints(said);
    let summary = arena.run("report out --json").exits(0).json();
    assert_eq!(summary["changed_files"], json!([{ "engine": "net", "file": "latest.npz" }]));
    assert!(arena.read("out/report.html").contains(said));
}

#[test]
fn repeated_games_decide_no_sprt() {
    for (said, openings, pairs) in [
        ("deterministic = true", "", 1),
        ("", "", 1),
        ("deterministic = true", "openings = 'o.txt'", 2),
    ] {
        let settings = "games = ['hex:size=3']\nnodes = 1\nsprt = { elo0 = 0, elo1 = 200 }";
        let arena = Arena::new(&[settings, openings, &mock("a", &[]), said, &mock("b", &[]), said]);
        arena.write("o.txt", "a1\nb2");
        arena.play(2).exits(0).prints("SPRT: undecided").prints("The openings ran out");
        let summary = arena.run("tournament t.toml --out out --json").exits(0).json();
        assert_eq!(
            (&summary["sprt"]["accepted"], &summary["sprt"]["pairs"]),
            (&Value::Null, &json!(pairs))
        );
        assert_eq!(summary["finished"], true);
    }
}

#[test]
fn a_stray_answer_is_passed_over() {
    let arena = Arena::new(&[HEX, &mock("mock", &["stutter"]), RANDOM]);
    arena.play(1).exits(0);
    assert_eq!(arena.column("reason"), ["rules"; 6]);
}

#[test]
fn options_are_sent_as_written_and_checked_against_their_declarations() {
    let options = "options = { Mood = 'sleepy', Level = 16, Book = '' }";
    let arena = Arena::new(&[HEX, &mock("mock", &[]), options, RANDOM]);
    let run = arena.play(1).exits(0);
    run.remarks("`16` for its option `Level`, which takes a number from `1` up to `8`");
    run.remarks("`Mood`, which takes one of `calm`, `very wild`");
    let log = arena.read("out/logs/1-mock.1.log");
    let sent = log
        .lines()
        .filter_map(|line| line.split_once("> setoption name "))
        .map(|(_, option)| option);
    assert_eq!(
        sent.take(3).collect::<Vec<_>>(),
        ["Mood value sleepy", "Level value 16", "Book value "]
    );
    assert!(!run.stderr.contains("`Book`") && !run.stderr.contains("bare `go`"));
    Arena::new(&["games = ['nim']", &mock("mock", &[]), RANDOM])
        .play(1)
        .exits(0)
        .remarks("bare `go`");
}

#[test]
fn an_engine_has_some_seconds_to_quit() {
    let arena = Arena::new(&[HEX, &mock("tidy", &["save"]), &mock("stubborn", &["stay"])]);
    let run = arena.play(1).exits(0);
    run.remarks("`stubborn` was still running");
    assert!(arena.path("saved").exists() && !run.stderr.contains("tidy") && arena.survivors() == 0);
}

#[test]
fn a_gtp_engine_may_skip_the_column_i() {
    let play = |keys| {
        let engine = program("go", &["sh", MOCK_GTP, "P1", "j2"]) + "protocol = 'gtp'";
        let arena =
            Arena::new(&["games = ['peggity:size=15']\nopenings = 'o.txt'", &engine, keys, RANDOM]);
        arena.write("o.txt", "h8 i8");
        (arena.play(1).exits(0), arena.column("moves").remove(0), arena.read("heard"))
    };
    let (_, moves, heard) = play("columns = 'go'");
    let own: Vec<_> = moves.split(' ').step_by(2).collect();
    assert!(
        own == ["h8", "o1", "i2"] && heard.contains("play b h8\nplay w j8\n"),
        "{moves}: {heard}"
    );
    play("").0.remarks("set columns = \"go\"");
}

#[test]
fn mohex_is_told_what_its_init_lacks() {
    let script = r"while read -r word _; do case $word in list_commands) printf '= param_mohex\ntime_left\n\n';;
        genmove) printf '= resign\n\n';; *) printf '=\n\n';; esac; done";
    let wanted = ["param_mohex use_time_management 1", "param_game allow_swap 1"];
    for init in [&wanted[..0], &wanted] {
        let engine =
            program("mohex", &["sh", "mohex.sh"]) + &format!("protocol = 'gtp'\ninit = {init:?}");
        let arena = Arena::new(&[
            "games = ['hex:size=3,swap=true']\nrounds = 1\nclock = '9s'",
            &engine,
            RANDOM,
        ]);
        arena.write("mohex.sh", script);
        let stderr = arena.play(1).exits(0).stderr;
        assert!(wanted.iter().all(|line| stderr.contains(line) == init.is_empty()), "{stderr}");
    }
}

#[test]
fn a_damaged_line_of_a_journal_is_named() {
    let arena = Arena::new(&["games = ['nim:heaps=1']\nrounds = 1", RANDOM, RANDOM]);
    arena.play(1).exits(0);
    let journal = arena.read("out/journal.jsonl");
    for (from, to, line) in [
        ("\"1-0\"", "\"0-1\"", "line 3"),
        ("1:1", "1:3", "line 3"),
        ("\"seed\":1", "\"seed\":3", "line 2"),
    ] {
        for layout in ["\":", "\": "] {
            arena.write("out/journal.jsonl", journal.replacen(from, to, 1).replace("\":", layout));
            arena.run("report out").refuses(&[line, "checksum"]);
        }
    }
    arena.write("out/journal.jsonl", journal.replace("\":", "\": "));
    arena.run("report out").exits(0);
}
