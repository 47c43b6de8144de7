//! `tournament --slurm` against stand-ins for `sbatch` and `squeue`. `tests/system` has a real Slurm.

use crate::support::{Folder, Run};

const PLAN: &str =
    "games = ['nim']\nrounds = 2\nengine = [{ spec = 'random' }, { spec = 'perfect' }]";

fn submit(folder: &Folder, flags: &[&str]) -> Run {
    folder.write("t.toml", PLAN);
    folder.run(&[&["tournament", "t.toml", "--slurm"], flags].concat())
}

#[test]
fn options_pass_through_and_only_shards_with_games_are_submitted() {
    let folder = Folder::new();
    folder.add_program("sbatch", "echo \"$@\" >>calls; echo Welcome; echo \"$(wc -l <calls);big\"");
    folder
        .add_program("squeue", "echo \"$@\" >asked; printf 'CLUSTER: big\\n1 2\\n2 N/A\\n9 1\\n'");
    let first = submit(&folder, &["--json", "--threads", "3", "--rounds", "2", "--", "-p", "long"])
        .exits(0)
        .json();
    assert_eq!((&first["shards"], first["submitted"].to_string()), (&16.into(), "[1,2]".into()));
    assert!(folder.read("results/t/slurm/shard.sh").contains("--rounds 2"));

    // Task 2 and the merge are still in the queue, and job 9 is somebody else's.
    let again = submit(&folder, &[]).exits(0).stdout;
    assert!(
        again.contains("Job 3 plays these of the 16 shards: 1\nIn the queue already: 2\nJob 4 "),
        "{again}"
    );
    assert!(folder.read("asked").contains("--clusters=big"));
    let wanted = [
        "-p long --array=1-2 --cpus-per-task=3 ",
        "-p long --dependency=afterany:1 ",
        " --array=1 ",
        "afterany:1:2:3 ",
    ];
    let calls = folder.read("calls");
    assert!(
        calls.lines().count() == 4
            && calls.lines().zip(wanted).all(|(call, part)| call.contains(part)),
        "{calls}"
    );
    submit(&folder, &["--shards", "5"]).refuses(&["has 16 shards, not 5"]);
}

#[test]
fn what_slurm_refuses_is_reported() {
    let folder = Folder::new();
    folder.add_program("sbatch", "echo 'sbatch: error: invalid partition' >&2; exit 1");
    submit(&folder, &["--shards", "2"]).refuses(&["submitted no job", "invalid partition"]);
    submit(&folder, &["--", "--array=1-5"]).refuses(&["--array=1-5", "--shards"]);

    folder.add_program("sbatch", "echo 7");
    folder.add_program("squeue", "echo 'no controller' >&2; exit 1");
    submit(&folder, &["--shards", "3"]).exits(0);
    submit(&folder, &[]).refuses(&["squeue cannot tell", "no controller"]);
    folder.write("results/t/slurm/jobs.json", "{");
    submit(&folder, &[]).refuses(&["jobs.json", "damaged"]);
}

#[test]
fn an_array_may_be_quiet_throttled_or_exclusive() {
    for options in [&["-Q", "--array=%4"][..], &["--quiet", "-a", "1-16%4"]] {
        let folder = Folder::new();
        folder.add_program("sbatch", "echo \"$@\" >>calls; wc -l <calls");
        submit(&folder, &[&["--", "--exclusive"], options].concat()).exits(0);
        let calls = folder.read("calls");
        assert!(calls.contains("--open-mode=append --exclusive --array=1-2%4 "), "{calls}");
        assert_eq!(calls.matches("%4").count(), 1);
        assert!(folder.read("results/t/slurm/shard.sh").contains(":-${SLURM_CPUS_ON_NODE:-1}}"));
    }
}
