//! Files that earlier releases wrote or read must keep opening; see `tests/fixtures/README.md`.

use std::fs;
use std::process::Command;

use crate::support::Folder;

/// A copy, since commands write beside what they read.
fn release(name: &str) -> Folder {
    let folder = Folder::new();
    let files = &format!("{}/tests/fixtures/{name}/.", env!("CARGO_MANIFEST_DIR"));
    assert!(
        Command::new("cp").args(["-R", files]).arg(folder.path("")).status().unwrap().success()
    );
    folder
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
    let folder = release("1");
    for (run, file) in [("run", "tournament.toml"), ("sprt-run", "sprt.toml")] {
        let games = format!("{run}/games.csv");
        let kept = folder.read(&games);
        for command in [&["report", run][..], &["tournament", file, "--out", run]] {
            fs::remove_file(folder.path(&games)).unwrap();
            assert_eq!(
                folder.run(&[command, &["--json"]].concat()).exits(0).json()["finished"],
                true
            );
            assert_same_games(&folder.read(&games), &kept);
        }
    }
}

#[test]
fn the_file_in_a_report_plays_its_run_again() {
    let folder = release("1");
    let gauntlet = folder.read("tournament.toml").replace("round-robin", "gauntlet");
    folder.write("gauntlet.toml", gauntlet.replace("random = 1", "depth = 2, balanced = true"));
    for file in ["tournament.toml", "gauntlet.toml", "sprt.toml"] {
        let (first, second) = (format!("{file}-1"), format!("{file}-2"));
        folder
            .run(&["tournament", file, "--seed", &u64::MAX.to_string(), "--out", &first])
            .exits(0);
        let page = folder.read(&format!("{first}/report.html"));
        let text = page.split_once("<pre>").unwrap().1.split_once("</pre>").unwrap().0;
        folder.write("again.toml", text.replace("&#34;", "\""));
        folder.run(&["tournament", "again.toml", "--out", &second]).exits(0);
        let [first, second] = [first, second].map(|run| folder.read(&format!("{run}/games.csv")));
        assert_eq!(first, second);
    }
}

#[test]
fn tables_and_certificates_are_accepted() {
    let folder = release("1");
    let proofs: Vec<_> =
        fs::read_dir(folder.path("proofs")).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(proofs.len(), 14);
    for proof in proofs {
        folder.run(&["check", proof.to_str().unwrap()]).exits(0);
    }
    folder.run("check nim.csv --game nim:heaps=1-2-4").exits(0);
    for (game, table) in [
        ("nim:heaps=1-2-4", "nim"),
        ("tactix:size=3", "tactix"),
        ("boxes:size=2", "boxes"),
        ("mancala:pits=2,seeds=2", "mancala"),
    ] {
        let solve = |flags: &[&str]| {
            folder.run(&[&["solve", game, "--each-move", "--json"], flags].concat()).exits(0).json()
        };
        assert_eq!(
            solve(&["--table", &format!("proofs/{table}.table")])["moves"],
            solve(&[])["moves"]
        );
    }
}

#[test]
fn claims_get_their_verdicts() {
    let verdicts = release("1").run("verify claims.toml").exits(0).stdout;
    assert!(verdicts.contains("7 proved, 1 refuted, 0 undecided"), "{verdicts}");
}

/// Without the store, each of these starts takes many minutes.
#[test]
fn a_store_of_nimbers_is_read_whole() {
    let folder = release("1");
    fs::create_dir(folder.path("cache")).unwrap();
    fs::rename(folder.path("sprouts-1.nimbers"), folder.path("cache/sprouts-1.nimbers")).unwrap();
    for spots in 24..=26 {
        let solve = ["solve", &format!("sprouts:spots={spots}"), "--time-limit", "20s", "--json"];
        assert_eq!(folder.run(&solve).exits(0).json()["value"], "loss");
    }
}

#[test]
fn a_stopped_built_in_tournament_resumes() {
    let (folder, journal) = (Folder::new(), include_str!("../fixtures/five-games-1/journal.jsonl"));
    folder.write("journal.jsonl", journal);
    let resumed = folder.run("tournament --out . --rounds 1").exits(0);
    resumed.prints("Games kept from an earlier run: 20.");
    assert!(folder.read("journal.jsonl").starts_with(journal));
    assert_eq!(folder.read("games.csv").lines().count(), 1 + 140);
}

#[test]
fn a_claim_for_all_sizes_and_a_journal_with_checksums_open() {
    let folder = Folder::new();
    folder.write("daisy.cert", include_bytes!("../fixtures/2/daisy.cert"));
    assert_eq!(folder.run("check daisy.cert --json").exits(0).json()["all_sizes"], true);
    folder.write("journal.jsonl", include_str!("../fixtures/2/journal.jsonl"));
    let summary = folder.run("report . --json").exits(0).json();
    assert_eq!(summary["sprt"]["out_of_openings"], true);
    assert_eq!(summary["setup"]["engines"][0]["name"], "served");
}

#[test]
fn the_blocks_of_version_three_and_a_shard_of_claims_open() {
    let folder = release("3");
    assert_eq!(folder.run("check tactix.cert --json").exits(0).json()["value"], "loss");
    folder.run("check boxes.cert").exits(0).prints("by 2");
    let solve = |flags: &str| {
        let line = format!(
            "solve morris:men=4,rings=2 --position x.o.x..oo..x....:x:0-0 --each-move --json {flags}"
        );
        let answer = folder.run(&*line).exits(0).json();
        Vec::from_iter(answer["moves"].as_array().unwrap().iter().map(|one| one["value"].clone()))
    };
    assert_eq!(solve("--table morris.table"), solve(""));
    folder.run("merge shard --out merged").exits(0).prints("1 proved");
}

#[test]
fn the_theorems_of_version_four_and_bundles_decide_their_claims() {
    let folder = release("4");
    folder.run("verify claims.toml --certificates certificates").exits(0).prints("6 proved");
}

#[test]
fn a_journal_of_moves_and_a_tuning_resume() {
    let folder = release("5");
    folder.run("tournament moves.toml --out run").exits(0);
    let first = &folder.rows("run/moves.csv")[0];
    assert_eq!([&first["move"], &first["seconds"], &first["nodes"]], ["c2", "0.000095038", "20"]);
    let journal = folder.read("tuned/journal.jsonl");
    let tuned = folder.run("tune tuning.toml --out tuned --json").exits(0).json();
    assert_eq!(tuned["parameters"][0]["value"], 1.0533);
    assert_eq!(folder.read("tuned/journal.jsonl"), journal);
}

#[test]
fn arrangement_and_tiling_files_and_their_proofs_open() {
    let folder = release("6");
    folder
        .run("verify claims.toml --certificates certificates")
        .exits(0)
        .prints("3 proved, 1 refuted");
    folder
        .run("check queens.csv --game arrangement:file=queens.toml")
        .exits(0)
        .prints("12 solutions");
    let games = folder.read("run/games.csv");
    folder
        .run("tournament hidden.toml --out run")
        .exits(0)
        .prints("Games kept from an earlier run: 4.");
    assert_same_games(&folder.read("run/games.csv"), &games);
}
