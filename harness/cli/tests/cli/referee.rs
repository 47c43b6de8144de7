//! Deciding claims from certificates alone, and checking a folder.

use std::path::Path;

use serde_json::Value;

use crate::support::Folder;

fn claims(lines: &[&str]) -> String {
    lines.iter().map(|lines| format!("[[claim]]\n{}\n", lines.replace("; ", "\n"))).collect()
}

/// With the certificates of these claims in `proofs`.
fn certified(lines: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("s.csv", "position,move\n1-2,2:1\n0-1,2:1\n1-0,1:1");
    folder.write("c.toml", claims(lines));
    folder.run("verify c.toml --out proofs").exits(0);
    folder
}

fn verdicts(folder: &Folder, lines: &[&str]) -> Vec<Value> {
    folder.write("other.toml", claims(lines));
    let run = folder.run("verify other.toml --certificates proofs --json");
    run.json_lines().iter().map(|verdict| verdict["verdict"].clone()).collect()
}

#[test]
fn the_published_claims_get_the_same_verdicts_from_their_certificates() {
    let (folder, published) = (
        Folder::new(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../results/published/claims"),
    );
    for file in ["nim", "daisy", "morra", "holt-puzzles"] {
        let path = published.join(file).with_extension("toml");
        let run = |flag| {
            folder
                .run(&["verify", path.to_str().unwrap(), "--json", flag, file])
                .exits(0)
                .json_lines()
        };
        let (first, summary) = (run("--out"), folder.read(&format!("{file}/summary.md")));
        for (first, again) in first.iter().zip(run("--certificates")) {
            assert_eq!(first["verdict"], again["verdict"], "{first}");
        }
        assert_eq!(folder.read(&format!("{file}/summary.md")), summary);
        folder
            .run(&["check", file])
            .exits(0)
            .prints(&format!("{} accepted, 0 refused", first.len()));
    }
    assert!(!folder.path("results").exists());
}

#[test]
fn a_certificate_decides_what_follows_from_it_and_no_more() {
    let folder = certified(&[
        "game = 'nim'; winner = 'first'",
        "game = 'tictactoe'; at_least = 'draw'; player = 'second'",
        "game = 'hex:size=2'; winning_moves = 'a2 b1'",
        "game = 'daisy'; winner = 'second'; for = { petals = '3..9' }",
        "game = 'nim:heaps=1-2'; strategy = 's.csv'",
        "game = 'hanoi'; steps = 7; for = { discs = [3] }",
    ]);
    folder.write("t.csv", "position,move\n1-2,2:2\n1-0,1:1");
    for (lines, verdict) in [
        ("name = 'Renamed'; game = 'nim:heaps=3-4-5'; winner = 'first'; within = 11", "proved"),
        ("game = 'nim'; winner = 'second'", "refuted"),
        ("game = 'nim'; plies = 13", "refuted"),
        ("game = 'nim'; plies = 11", "undecided"),
        ("game = 'nim'; winner = 'first'; within = 9", "undecided"),
        ("game = 'nim'; winner = 'first'; nimber = 2", "undecided"),
        ("game = 'nim:misere=true'; winner = 'first'", "undecided"),
        ("game = 'nim'; moves = '1:2'; winner = 'first'", "undecided"),
        ("game = 'tictactoe'; winner = 'first'", "refuted"),
        ("game = 'tictactoe'; winner = 'draw'", "undecided"),
        ("game = 'hex:size=2'; moves = 'a1'; winner = 'second'", "proved"),
        ("game = 'hex:size=2'; winning_moves = 'a2'", "refuted"),
        ("game = 'daisy'; winner = 'second'; for = { petals = '4..8' }", "proved"),
        ("game = 'daisy'; winner = 'second'; for = { petals = '3..10' }", "undecided"),
        ("game = 'daisy'; winner = 'second'; for = { petals = '3..' }", "undecided"),
        ("game = 'daisy'; winner = 'first'; for = { petals = '1..' }", "refuted"),
        ("game = 'hex:size=19'; winner = 'first'", "undecided"),
        ("game = 'nim:heaps=1-2'; strategy = 's.csv'", "proved"),
        ("game = 'nim:heaps=1-2'; strategy = 't.csv'", "undecided"),
        ("game = 'hanoi:discs=3'; steps = 8", "refuted"),
        ("game = 'hanoi:discs=3'; reachable = 27", "undecided"),
        ("game = 'hanoi:discs=2'; steps = 3", "undecided"),
    ] {
        assert_eq!(verdicts(&folder, &[lines]), [verdict], "{lines}");
    }
}

#[test]
fn a_range_has_one_file_and_a_damaged_one_proves_nothing() {
    let lines = [
        "name = 'a'; game = 'nim'; position = '{n}-{n}'; winner = 'second'; for = { n = '1..20' }",
        "name = 'b'; game = 'hanoi'; within = 7; for = { discs = '1..3' }",
    ];
    let (folder, file) = (certified(&lines), "proofs/certificates/001-a.cert");
    assert_eq!(folder.path("proofs/certificates").read_dir().unwrap().count(), 2);
    let checked = folder.run("check proofs --json").exits(0).json_lines();
    assert_eq!(
        checked.iter().map(|one| one["parts"].as_array().unwrap().len()).collect::<Vec<_>>(),
        [20, 3]
    );
    folder
        .run(&["check", file, "--game", "nim", "--position", "7-7"])
        .exits(0)
        .prints("position: 7-7");
    folder.run(&["check", file, "--game", "nim", "--position", "21-21"]).exits(1);

    let bytes = std::fs::read(folder.path(file)).unwrap();
    for place in [10, bytes.len() / 3, bytes.len() / 2, bytes.len() - 1] {
        let mut damaged = bytes.clone();
        damaged[place] ^= 1;
        folder.write(file, damaged);
        assert_eq!(verdicts(&folder, &lines), ["undecided", "proved"]);
        folder.run("check proofs").exits(1).prints("1 accepted, 1 refused").remarks("001-a.cert");
    }
    folder.run("verify c.toml --certificates missing").refuses(&["missing"]);
    std::fs::create_dir(folder.path("empty")).unwrap();
    folder.run("check empty").refuses(&["no certificate"]);
}

#[test]
fn a_win_is_written_out_for_lean() {
    let folder = certified(&[
        "name = 'a'; game = 'nim'; position = '1-{n}'; winner = 'first'; for = { n = [2, 3] }",
    ]);
    let export = "export proofs/certificates/001-a.cert --lean --out win.txt";
    folder.run(export).refuses(&["--number from 1 to 2"]);
    folder.run(&*format!("{export} --number 1")).exits(0);
    let text = folder.read("win.txt");
    assert_eq!(
        Vec::from_iter(text.lines()),
        ["nim:heaps=3-4-5,misere=false", "first", "1-2", "1-0", "0-1", "1-1:o", "1-2"]
    );
}
