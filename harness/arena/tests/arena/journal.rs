//! Resuming, extending and damage.

use std::fs;

use parlour_arena::journal::{Journal, JournalWriter};

use crate::support::{engines, games_in, run, run_in};

fn plan(settings: &str, specs: &[&str]) -> String {
    format!("games = ['nim', 'hex:size=5']\n{settings}{}", engines(specs))
}

const THREE: [&str; 3] = ["random", "uct:iterations=20", "mcts:iterations=20"];

#[test]
fn threads_do_not_change_the_games() {
    let text = plan("rounds = 20\nopenings = { random = 1 }", &THREE);
    let [one, five] =
        [1, 5].map(|threads| run_in(tempfile::tempdir().unwrap().path(), &text, threads));
    assert_eq!(one.as_ref().unwrap().len(), 240);
    assert_eq!(one, five);
}

#[test]
fn a_journal_cut_at_any_byte_resumes_to_the_same_games() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("games = ['nim:heaps=2-2']\nrounds = 1{}", engines(&THREE));
    let whole = run_in(folder.path(), &text, 2).unwrap();
    let path = folder.path().join("out/journal.jsonl");
    let bytes = fs::read(&path).unwrap();
    let line_ends = (0..bytes.len()).filter(|&offset| bytes[offset] == b'\n');
    let lines = line_ends.clone().count();
    for cut in line_ends.flat_map(|end| [end - 9, end, end + 1]).chain([0]) {
        fs::write(&path, &bytes[..cut]).unwrap();
        assert_eq!(run_in(folder.path(), &text, 2).unwrap(), whole, "cut at {cut}");
        // The times differ, and so do the lengths of the lines.
        assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), lines, "cut at {cut}");
    }
}

#[test]
fn an_extended_run_plays_only_the_new_games_and_equals_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out/journal.jsonl");
    let small = format!("games = ['Hex:size=5,swap=false']\nrounds = 2{}", engines(&THREE[1..]));
    run_in(folder.path(), &small, 2).unwrap();
    let before = fs::read_to_string(&path).unwrap();

    let large = plan("rounds = 3", &THREE);
    assert_eq!(run_in(folder.path(), &large, 2), run(&large));
    let after = fs::read_to_string(&path).unwrap();
    assert_eq!(after.strip_prefix(&before).unwrap().lines().count(), 1 + 36 - 4);
    run_in(folder.path(), &large, 2).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), after);
}

#[test]
fn a_contradiction_is_named_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let named = |spec| plan("rounds = 2", &THREE).replace("spec = 'random'", spec);
    let base = named("name = 'r', spec = 'random'");
    run_in(folder.path(), &base, 2).unwrap();
    let path = folder.path().join("out/journal.jsonl");
    // Even a torn last line stays.
    let before = fs::read_to_string(&path).unwrap() + "{\"ga";
    fs::write(&path, &before).unwrap();
    for (text, difference) in [
        (format!("seed = 2\n{base}"), "the seed is 1 in the journal, but now 2"),
        (format!("move_time = '1s'\n{base}"), "engine `r`: time is \"none\""),
        (format!("ply_limit = 9\n{base}"), "game `nim`: ply_limit is 1000000"),
        (format!("openings = {{ random = 1 }}\n{base}"), "is unset in the journal"),
        (format!("format = 'gauntlet'\n{base}"), "the format is \"round-robin\""),
        (
            named("name = 'r', spec = 'uct'"),
            "engine `r`: spec is \"random\" in the journal, but now \"uct\"",
        ),
        (named("name = 's', spec = 'random'"), "has `r` against"),
        (base.replace("rounds = 2", "rounds = 1"), "in round 2"),
        (base.replace("size=5", "size=6"), "of `hex:size=5,swap=false`, which is no longer"),
    ] {
        let message = run_in(folder.path(), &text, 2).unwrap_err().to_string();
        assert!(message.contains(difference), "{message}");
        assert_eq!(fs::read_to_string(&path).unwrap(), before);
    }
}

#[test]
fn damage_is_refused_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let text = plan("rounds = 1", &THREE);
    let whole = run_in(folder.path(), &text, 1).unwrap();
    let (out, path) = (folder.path().join("out"), folder.path().join("out/journal.jsonl"));
    let good = fs::read_to_string(&path).unwrap();
    let third = good.split_inclusive('\n').nth(2).unwrap();
    let moved = good.replacen("\"round\":1", "\"round\":7", 1);
    for (bad, cause) in [
        (good.replacen("\"plies\"", "\"pl", 1), "line 3: the record is damaged"),
        (good.replacen("\"version\":1", "\"version\":2", 1), "line 1: the journal has format 2"),
        (moved.clone(), "line 3: the record is damaged: it fails its checksum"),
        (moved.replace("\"crc32\"", "\"unknown\""), "is not scheduled"),
        (good.clone() + third, "game 1 of the schedule is recorded twice"),
        ("my notes".into(), "line 1: this is not a Parlour journal"),
    ] {
        fs::write(&path, &bad).unwrap();
        let message = run_in(folder.path(), &text, 1).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert_eq!(fs::read_to_string(&path).unwrap(), bad);
    }
    fs::write(&path, format!("\u{feff}{}", good.replace('\n', "\r\n\r\n"))).unwrap();
    assert_eq!(games_in(&out).unwrap(), whole);
}

#[test]
fn one_writer_holds_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let held = JournalWriter::open(folder.path()).unwrap();
    assert!(JournalWriter::open(folder.path()).unwrap_err().to_string().contains("another run"));
    drop(held);
    JournalWriter::open(folder.path()).unwrap();
}

#[test]
fn a_sequential_test_stops_at_the_same_game_however_it_is_run() {
    for (model, specs, accepted) in [
        ("logistic", ["uct:iterations=30", "random"], "H1"),
        ("normalised", ["random", "uct:iterations=30"], "H0"),
    ] {
        let sprt = format!("sprt = {{ elo0 = 0, elo1 = 20, model = '{model}' }}");
        let text = format!("games = ['hex:size=5']\n{sprt}{}", engines(&specs));
        let folder = tempfile::tempdir().unwrap();
        let alone = run_in(folder.path(), &text, 1).unwrap();
        let verdict = Journal::open(&folder.path().join("out")).unwrap().verdict.unwrap();
        assert_eq!(format!("{:?}", verdict.accepted.unwrap()), accepted);
        assert_eq!(alone.len() as u64, 2 * verdict.rounds);
        assert_eq!(run_in(folder.path(), &text, 2).unwrap(), alone);

        // Stopped short, extended on many threads, and killed just before its verdict.
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(run_in(folder.path(), &format!("rounds = 3\n{text}"), 2).unwrap().len(), 6);
        assert_eq!(run_in(folder.path(), &text, 8).unwrap(), alone);
        let path = folder.path().join("out/journal.jsonl");
        let journal = fs::read_to_string(&path).unwrap();
        fs::write(&path, journal.split("{\"verdict").next().unwrap()).unwrap();
        assert_eq!(run_in(folder.path(), &text, 2).unwrap(), alone);
        assert_eq!(fs::read_to_string(&path).unwrap(), journal);

        // A line that is deleted after the verdict is played again.
        let first_game = journal.split_inclusive('\n').nth(2).unwrap();
        fs::write(&path, journal.replace(first_game, "")).unwrap();
        assert_eq!(run_in(folder.path(), &text, 2).unwrap(), alone);
        assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), journal.lines().count());
    }
}
