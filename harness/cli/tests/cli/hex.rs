//! Long searches of Hex.

use std::process::Stdio;
use std::time::Duration;

use crate::support::Folder;

#[test]
fn a_killed_solve_leaves_wins_that_go_into_a_certificate() {
    let folder = Folder::new();
    let solve = ["solve", "hex:size=8", "--time-limit", "10m", "--json"];
    // All the openings take a hundred times as long as the first save, so no machine ends before it.
    let mut hard = folder.command();
    let mut hard = hard.args(solve).arg("--each-move").stdout(Stdio::null()).spawn().unwrap();
    while !folder.path("cache/hex-8x8-1.wins").exists() {
        assert_eq!(hard.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(20));
    }
    hard.kill().unwrap();
    assert!(!hard.wait().unwrap().success());
    let resumed = folder.run(&[&solve[..], &["--certificate", "start.cert"]].concat()).exits(0);
    assert_eq!(resumed.json()["value"], "win");
    assert_eq!(folder.run("check start.cert --json").exits(0).json()["value"], "win");
}
