//! `tournament --slurm` against stand-ins for `sbatch` and `squeue`. `tests/system` has a real Slurm.

use std::fs;
use std::path::Path;

use crate::support::{Run, add_program, command, path_with_programs};

const PLAN: &str =
    "games = ['nim']\nrounds = 2\nengine = [{ spec = 'random' }, { spec = 'perfect' }]";

fn submit(folder: &Path, flags: &[&str]) -> Run {
    fs::write(folder.join("t.toml"), PLAN).unwrap();
    let mut submit = command(folder);
    submit.args(["tournament", "t.toml", "--slurm"]).args(flags);
    submit.env("PATH", path_with_programs(folder)).output().unwrap().into()
}

#[test]
fn options_pass_through_and_only_shards_with_games_are_submitted() {
    let folder = tempfile::tempdir().unwrap();
    add_program(
        folder.path(),
        "sbatch",
        "echo \"$@\" >>calls; echo Welcome; echo \"$(wc -l <calls);big\"",
    );
    add_program(
        folder.path(),
        "squeue",
        "echo \"$@\" >asked; printf 'CLUSTER: big\\n1 2\\n2 N/A\\n9 1\\n'",
    );
    let first =
        submit(folder.path(), &["--json", "--threads", "3", "--", "-p", "long"]).exits(0).json();
    assert_eq!((&first["shards"], first["submitted"].to_string()), (&16.into(), "[1,2]".into()));

    // Task 2 and the merge are still in the queue, and job 9 is somebody else's.
    let again = submit(folder.path(), &[]).exits(0).stdout;
    assert!(
        again.contains("Job 3 plays these of the 16 shards: 1\nIn the queue already: 2\nJob 4 "),
        "{again}"
    );
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("asked").contains("--clusters=big"));
    let wanted = [
        "-p long --array=1-2 --cpus-per-task=3 ",
        "-p long --dependency=afterany:1 ",
        " --array=1 ",
        "afterany:1:2:3 ",
    ];
    let calls = read("calls");
    assert!(
        calls.lines().count() == 4
            && calls.lines().zip(wanted).all(|(call, part)| call.contains(part)),
        "{calls}"
    );
    submit(folder.path(), &["--shards", "5"]).refuses(&["has 16 shards, not 5"]);
}

#[test]
fn what_slurm_refuses_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    add_program(folder.path(), "sbatch", "echo 'sbatch: error: invalid partition' >&2; exit 1");
    submit(folder.path(), &["--shards", "2"]).refuses(&["submitted no job", "invalid partition"]);
    submit(folder.path(), &["--", "--array=1-5"]).refuses(&["--array=1-5", "--shards"]);

    add_program(folder.path(), "sbatch", "echo 7");
    add_program(folder.path(), "squeue", "echo 'no controller' >&2; exit 1");
    submit(folder.path(), &["--shards", "3"]).exits(0);
    submit(folder.path(), &[]).refuses(&["squeue cannot tell", "no controller"]);
    fs::write(folder.path().join("results/t/slurm/jobs.json"), "{").unwrap();
    submit(folder.path(), &[]).refuses(&["jobs.json", "damaged"]);
}
