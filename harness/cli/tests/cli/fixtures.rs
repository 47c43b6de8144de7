//! Files that earlier releases wrote or read must keep opening; see `tests/fixtures/README.md`.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::support::run_in;

/// A copy, since commands write beside what they read.
fn first_release() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let files = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/1/.");
    assert!(Command::new("cp").args(["-R", files]).arg(folder.path()).status().unwrap().success());
    folder
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

/// Later versions may add columns.
fn assert_same_games(new: &str, old: &str) {
    assert_eq!(new.lines().count(), old.lines().count());
    new.lines()
        .zip(old.lines())
        .for_each(|(new, old)| assert!(new.starts_with(old), "{new} for {old}"));
}

#[test]
fn journals_give_the_same_games_and_their_tournament_files_resume_them() {
    let folder = first_release();
    for (run, file) in [("run", "tournament.toml"), ("sprt-run", "sprt.toml")] {
        let games = format!("{run}/games.csv");
        let kept = read(folder.path(), &games);
        for command in [&["report", run][..], &["tournament", file, "--out", run]] {
            fs::remove_file(folder.path().join(&games)).unwrap();
            assert_eq!(
                run_in(folder.path(), &[command, &["--json"]].concat()).exits(0).json()["finished"],
                true
            );
            assert_same_games(&read(folder.path(), &games), &kept);
        }
    }
}

#[test]
fn the_file_in_a_report_plays_its_run_again() {
    let folder = first_release();
    let gauntlet = read(folder.path(), "tournament.toml").replace("round-robin", "gauntlet");
    fs::write(
        folder.path().join("gauntlet.toml"),
        gauntlet.replace("random = 1", "depth = 2, balanced = true"),
    )
    .unwrap();
    for file in ["tournament.toml", "gauntlet.toml", "sprt.toml"] {
        let (first, second) = (format!("{file}-1"), format!("{file}-2"));
        run_in(
            folder.path(),
            &["tournament", file, "--seed", &u64::MAX.to_string(), "--out", &first],
        )
        .exits(0);
        let page = read(folder.path(), &format!("{first}/report.html"));
        let text = page.split_once("<pre>").unwrap().1.split_once("</pre>").unwrap().0;
        fs::write(folder.path().join("again.toml"), text.replace("&#34;", "\"")).unwrap();
        run_in(folder.path(), &["tournament", "again.toml", "--out", &second]).exits(0);
        let [first, second] =
            [first, second].map(|run| read(folder.path(), &format!("{run}/games.csv")));
        assert_eq!(first, second);
    }
}

#[test]
fn tables_and_certificates_are_accepted() {
    let folder = first_release();
    let proofs: Vec<_> = fs::read_dir(folder.path().join("proofs"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .collect();
    assert_eq!(proofs.len(), 14);
    for proof in proofs {
        run_in(folder.path(), &["check", proof.to_str().unwrap()]).exits(0);
    }
    run_in(folder.path(), &["check", "nim.csv", "--game", "nim:heaps=1-2-4"]).exits(0);
    for (game, table) in [
        ("nim:heaps=1-2-4", "nim"),
        ("tactix:size=3", "tactix"),
        ("boxes:size=2", "boxes"),
        ("mancala:pits=2,seeds=2", "mancala"),
    ] {
        let solve = |flags: &[&str]| {
            run_in(folder.path(), &[&["solve", game, "--each-move", "--json"], flags].concat())
                .exits(0)
                .json()
        };
        assert_eq!(
            solve(&["--table", &format!("proofs/{table}.table")])["moves"],
            solve(&[])["moves"]
        );
    }
}

#[test]
fn claims_get_their_verdicts() {
    let verdicts = run_in(first_release().path(), &["verify", "claims.toml"]).exits(0).stdout;
    assert!(verdicts.contains("7 proved, 1 refuted, 0 undecided"), "{verdicts}");
}

/// Without the store, each of these starts takes many minutes.
#[test]
fn a_store_of_nimbers_is_read_whole() {
    let folder = first_release();
    fs::create_dir(folder.path().join("cache")).unwrap();
    fs::rename(
        folder.path().join("sprouts-1.nimbers"),
        folder.path().join("cache/sprouts-1.nimbers"),
    )
    .unwrap();
    for spots in 24..=26 {
        let solve = ["solve", &format!("sprouts:spots={spots}"), "--time-limit", "20s", "--json"];
        assert_eq!(run_in(folder.path(), &solve).exits(0).json()["value"], "loss");
    }
}

#[test]
fn a_stopped_built_in_tournament_resumes() {
    let (folder, journal) =
        (tempfile::tempdir().unwrap(), include_str!("../fixtures/five-games-1/journal.jsonl"));
    fs::write(folder.path().join("journal.jsonl"), journal).unwrap();
    let resumed = run_in(folder.path(), &["tournament", "--out", ".", "--rounds", "1"]).exits(0);
    assert!(resumed.stdout.contains("Games kept from an earlier run: 20."), "{}", resumed.stdout);
    assert!(read(folder.path(), "journal.jsonl").starts_with(journal));
    assert_eq!(read(folder.path(), "games.csv").lines().count(), 1 + 140);
}
