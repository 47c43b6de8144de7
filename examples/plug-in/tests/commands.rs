//! The new game and the new engine get the commands.

use std::path::Path;
use std::process::Command;

fn output(arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_chomp"));
    let output = command.args(arguments).env("PARLOUR_CACHE", "").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn chomp_is_solved_and_its_claims_are_decided() {
    assert!(output(&["solve", "chomp", "--position", "311"]).contains("to move: loss"));
    let out = concat!(env!("CARGO_TARGET_TMPDIR"), "/proofs");
    assert!(output(&["verify", "claims.toml", "--out", out]).contains("2 proved, 1 refuted"));
}

#[test]
fn the_tournament_is_graded_and_flat_beats_random() {
    let out = concat!(env!("CARGO_TARGET_TMPDIR"), "/tournament");
    let _ = std::fs::remove_dir_all(out);
    output(&["tournament", "tournament.toml", "--out", out]);
    let read = |name| std::fs::read_to_string(Path::new(out).join(name)).unwrap();
    let standings = read("standings.csv");
    let overall = standings.lines().filter(|row| row.starts_with("overall,"));
    let ranked: Vec<_> = overall.map(|row| row.split(',').nth(2).unwrap()).collect();
    assert_eq!(ranked, ["perfect", "flat:playouts=50", "flat:playouts=2", "random"]);
    assert!(read("grading.csv").contains("chomp,flat:playouts=50,"));
}
