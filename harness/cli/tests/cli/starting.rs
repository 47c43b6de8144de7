//! What a new user meets first.

use crate::support::{Folder, command_names, run};

#[test]
fn starter_files_run_as_they_are_and_replace_nothing() {
    let folder = Folder::new();
    for (kind, command, result) in [
        ("tournament", "tournament", "results/ladder"),
        ("claims", "verify", "2 proved, 1 refuted"),
    ] {
        folder.run(&["init", kind]).exits(0);
        folder.run(&["init", kind]).refuses(&["exists"]);
        folder.run(&[command, &format!("{kind}.toml")]).exits(0).prints(result);
    }
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let script = run("completions bash").exits(0).stdout;
    for name in &command_names() {
        assert!(run(&[name, "--help"]).exits(0).stdout.contains("Example"), "{name}");
        assert!(script.contains(&format!("parlour,{name})")), "{name}");
    }
}
