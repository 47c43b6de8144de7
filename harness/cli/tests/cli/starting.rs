//! What a new user meets first.

use crate::support::{command_names, run, run_in};

#[test]
fn starter_files_run_as_they_are_and_replace_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (kind, command, result) in [
        ("tournament", "tournament", "results/ladder"),
        ("claims", "verify", "2 proved, 1 refuted"),
    ] {
        run_in(folder.path(), &["init", kind]).exits(0);
        run_in(folder.path(), &["init", kind]).refuses(&["exists"]);
        assert!(
            run_in(folder.path(), &[command, &format!("{kind}.toml")])
                .exits(0)
                .stdout
                .contains(result)
        );
    }
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let script = run(&["completions", "bash"]).exits(0).stdout;
    for name in &command_names() {
        assert!(run(&[name, "--help"]).exits(0).stdout.contains("Example"), "{name}");
        assert!(script.contains(&format!("parlour,{name})")), "{name}");
    }
}
