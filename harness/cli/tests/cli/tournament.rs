//! Runs that go well, and runs that are cut short.

use std::fs;

use parlour::rules::Rng;
use rustix::process::Signal;

use crate::arena::{Arena, PARLOUR, RANDOM, mock, wait_until};
use crate::support::{Run, run};

const THREE: &str = "engine = [{ spec = 'random' }, { spec = 'uct:iterations=30' }, { spec = 'mcts:iterations=30' }]";

#[test]
fn a_match_leaves_every_output() {
    let arena = Arena::new(&[]);
    let run = arena.run("match Nim:heaps=2-3 perfect random --rounds 3").exits(0);
    assert_eq!(run.prints("perfect").stderr, "");
    let out = "results/Nim-heaps-2-3_perfect_random";
    for name in [
        "journal.jsonl",
        "standings.csv",
        "crosstable.csv",
        "summary.json",
        "report.html",
        "tables/Nim-heaps-2-3.csv",
    ] {
        assert_ne!(arena.read(&format!("{out}/{name}")), "", "{name}");
    }
    let games = arena.read(&format!("{out}/games.csv"));
    assert!(games.starts_with("game,round,first,second,result,reason,plies,moves"));
    assert!(games.lines().nth(1).unwrap().starts_with("Nim:heaps=2-3,1,perfect,random,1-0,rules,"));
    assert_eq!(games.lines().count(), 7);
}

#[test]
fn a_match_takes_the_keys_of_a_file() {
    let base = ["match", "hex:size=5", "uct", "random"];
    let with = |flags: &[&str]| run(&[&base[..], flags].concat());
    let flags = ["--nodes", "50", "--openings", "random=2", "--sprt", "elo0=0,elo1=50", "--json"];
    assert!(with(&flags).exits(0).json().to_string().contains("H1"));
    with(&["--sprt", "0,50,fast"]).refuses(&["sprt: unknown key"]);
    with(&["--rounds", "0"]).refuses(&["rounds", "from 1"]);
    with(&["--openings", "none.txt"]).refuses(&["none.txt"]);
    run("match hex perfect random").refuses(&["perfect"]);
    run("tournament none.toml").refuses(&["none.toml"]);
}

#[test]
#[ignore = "slow: plays the whole built-in tournament"]
fn the_built_in_tournament_covers_five_games() {
    let arena = Arena::new(&[]);
    arena.run("tournament --out out").exits(0);
    let mut games = arena.column("game");
    games.dedup();
    assert_eq!(games.len(), 5);
    assert_eq!(fs::read_dir(arena.path("out/tables")).unwrap().count(), 4);
    assert!(arena.records().iter().all(|record| record["fault"].is_null()));
}

#[test]
fn fifty_kills_lose_no_game_and_repeat_none() {
    let parts = ["games = ['hex:size=6', 'nim']\nrounds = 400\nopenings = { random = 1 }", THREE];
    let (whole, broken) = (Arena::new(&parts), Arena::new(&parts));
    whole.play(1).exits(0);
    let length =
        |arena: &Arena| fs::metadata(arena.path("out/journal.jsonl")).map_or(0, |data| data.len());
    // The moments are points in the journal's growth, so that they fall within the run on any machine.
    let mut rng = Rng::seeded(50);
    let mut moments: Vec<_> = (0..50).map(|_| rng.below(length(&whole) as usize) as u64).collect();
    moments.sort_unstable();
    let mut unfinished = 0;
    for moment in moments {
        let before = broken.read("out/journal.jsonl");
        let running = broken.start(1 + rng.below(3));
        wait_until(|| length(&broken) >= moment);
        std::thread::sleep(std::time::Duration::from_micros(rng.below(3000) as u64));
        running.signal(Signal::KILL);
        running.code();
        let kept = before.rfind('\n').map_or("", |end| &before[..end]);
        assert!(broken.read("out/journal.jsonl").starts_with(kept));
        unfinished += usize::from(length(&broken) < length(&whole));
    }
    assert!(unfinished >= 25, "only {unfinished} kills came in time");
    broken.play(2).exits(0);
    assert_eq!(broken.records().len(), 4800);
    for name in ["games.csv", "standings.csv", "crosstable.csv", "summary.json"] {
        assert!(
            broken.read(&format!("out/{name}")) == whole.read(&format!("out/{name}")),
            "{name}"
        );
    }
}

#[test]
fn ctrl_c_during_a_long_move_keeps_what_is_finished() {
    for slow in [mock("slow", &["silent"]), "[[engine]]\nspec = 'uct:time=10m'".into()] {
        let arena =
            Arena::new(&["games = ['hex']\nrounds = 1\ntimeout = '20m'", RANDOM, RANDOM, &slow]);
        let running = arena.start(1);
        wait_until(|| arena.records().len() == 2);
        running.signal(Signal::INT);
        assert_eq!(running.code(), Some(130));
        // The forced exit, which comes within 2 s in any case, would not have said this.
        assert!(arena.read("stderr").contains("again to resume"));
        assert_eq!((arena.records().len(), arena.survivors()), (2, 0));
    }
}

#[test]
fn a_second_run_in_the_folder_is_refused() {
    let arena = Arena::new(&["games = ['hex']", RANDOM, &mock("slow", &["silent"])]);
    let _running = arena.start(1);
    wait_until(|| arena.path("thinking").exists());
    let before = (arena.read("out/journal.jsonl"), arena.read("pids"));
    arena.play(1).refuses(&["another run is using this folder"]);
    assert_eq!((arena.read("out/journal.jsonl"), arena.read("pids")), before);
}

#[test]
fn a_contradiction_is_refused_and_an_extension_is_not() {
    let arena = Arena::new(&["games = ['nim']\nrounds = 2", THREE]);
    arena.play(2).exits(0);
    let before = (arena.read("out/journal.jsonl"), arena.read("out/games.csv"));
    arena.write("t.toml", format!("games = ['nim']\nrounds = 3\nseed = 9\n{THREE}"));
    arena.play(2).refuses(&["seed is 1", "now 9"]);
    assert_eq!((arena.read("out/journal.jsonl"), arena.read("out/games.csv")), before);
    arena.write("t.toml", format!("games = ['nim']\nrounds = 3\n{THREE}"));
    arena.play(2).exits(0);
    assert!(arena.read("out/games.csv").starts_with(&before.1));
    assert_eq!(arena.records().len(), 18);
}

#[test]
fn a_full_disk_stops_the_run_and_it_resumes() {
    let parts = ["games = ['hex']\nrounds = 200", RANDOM, RANDOM];
    let (whole, cramped) = (Arena::new(&parts), Arena::new(&parts));
    whole.play(2).exits(0);
    let script = "ulimit -f 40; exec \"$0\" tournament t.toml --out out";
    let output = cramped.program("sh").args(["-c", script, PARLOUR]).output();
    Run::from(output.unwrap()).refuses(&["journal.jsonl: File too large", "resume"]);
    assert!((1..400).contains(&cramped.records().len()));
    cramped.play(2).exits(0);
    assert_eq!(cramped.games(), whole.games());
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    let arena = Arena::new(&["games = ['nim']", THREE]);
    arena.write("out", "a file is in the way");
    arena.play(1).refuses(&["out: "]);
}

#[test]
fn ten_million_rounds_start_at_once_in_little_memory() {
    let arena = Arena::new(&["games = ['nim']\nrounds = 10_000_000", &RANDOM.repeat(50)]);
    let running = arena.start(2);
    wait_until(|| {
        fs::metadata(arena.path("out/journal.jsonl")).is_ok_and(|data| data.len() > 5 << 20)
    });
    assert!(running.peak_mib().is_none_or(|peak| peak < 64));
}

#[test]
fn names_stay_text() {
    let name = "=1+1<script>/../x";
    let arena = Arena::new(&["games = ['nim']\nrounds = 1\nlog = true", RANDOM, &mock(name, &[])]);
    arena.play(1).exits(0);
    assert_eq!(arena.column("first"), ["random".into(), format!("'{name}")]);
    assert!(!arena.read("out/report.html").contains("1<script>"));
    assert!(arena.read("out/logs/2-1+1-script--..-x.1.log").contains("< bestmove "));
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let arena = Arena::new(&["games = ['nim']", THREE]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = arena.command();
    let output = command.args(["tournament", "t.toml"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
    assert!(arena.path("results/t/games.csv").exists());
}
