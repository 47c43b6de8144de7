//! Outside engines, well behaved and not.

use std::fs;
use std::time::Duration;

use parlour::rules::Rng;
use rustix::process::Signal;

use crate::arena::{Arena, MOCK_GTP, MOCK_UGI, PARLOUR, RANDOM, mock, program, wait_until};

fn served(name: &str, engine: &str, game: &str, protocol: &str) -> String {
    let command = [PARLOUR, "engine", engine, "--game", game, "--protocol", protocol];
    program(name, &command) + &format!("protocol = '{protocol}'\n")
}

#[test]
fn a_faulty_engine_forfeits_one_game_and_is_restarted() {
    let cases = [
        ("die", "crash", "exited with code 3", "! out of cheese"),
        ("signal", "crash", "signal 9", "> go"),
        ("close", "crash", "closed its pipe", "> go"),
        ("orphan", "crash", "exited with code 0", "> go"),
        ("silent", "time", "`bestmove` within 1s", "> go"),
        ("babble", "time", "`bestmove` within 1s", "< so much to say"),
        ("endless", "illegal", "a line of over 1 MiB", "< yyy"),
        ("shout", "time", "`bestmove` within 1s", "! yyy"),
        ("illegal", "illegal", "played `z99`", "< bestmove z99"),
        ("empty", "illegal", "played ``", "< bestmove"),
    ];
    let check = |(habit, reason, message, line): (&str, &str, &str, &str)| {
        let settings = "games = ['hex:size=5']\nrounds = 2\ntimeout = '1s'\nlog = true";
        let arena = Arena::new(&[settings, &mock("mock", &[habit, "once"]), RANDOM]);
        let run = arena.play(1).exits(0);
        assert_eq!(arena.column("reason"), [reason, "rules", "rules", "rules"], "{habit}");
        assert_eq!(arena.column("result")[0], "0-1");
        for told in [arena.records()[0]["fault"].to_string(), run.stderr] {
            assert!(told.contains(message) && told.contains(line), "{habit}: {told}");
        }
        assert!(arena.read("out/logs/1-mock.1.log").len() < 3 << 20);
        assert_eq!(arena.survivors(), 0, "{habit}");
    };
    std::thread::scope(|scope| {
        cases.into_iter().for_each(|case| drop(scope.spawn(move || check(case))))
    });
}

#[test]
fn seeded_nonsense_in_place_of_a_move_only_loses_the_game() {
    let pieces =
        b"bestmove|=|?| |\n|\n\n|\r|\t|\0|\xff|\xc3\xa9|\x1b[2J|a1|z|9|0|-|swap|resign|info";
    let (pieces, mut rng): (Vec<_>, _) =
        (pieces.split(|&byte| byte == b'|').collect(), Rng::seeded(1));
    // Whatever the nonsense leaves open is closed, so that nobody waits for the watchdog.
    let script = r#"while read -r word _; do case $word in
        ugi) echo ugiok ;; isready) echo readyok ;; quit) exit ;; position | uginewgame) ;;
        go | genmove) echo >>asked; cat "$(($(wc -l <asked) % 100))"; printf '\nbestmove\n=\n\n' ;;
        *) printf '=\n\n' ;;
    esac; done"#;
    for protocol in ["ugi", "gtp"] {
        let engine = program("noisy", &["sh", "noisy.sh"]) + &format!("protocol = '{protocol}'");
        let arena = Arena::new(&["games = ['hex:size=5,swap=true']\nrounds = 40", &engine, RANDOM]);
        arena.write("noisy.sh", script);
        for number in 0..100 {
            let noise: Vec<_> =
                (0..rng.below(12)).map(|_| pieces[rng.below(pieces.len())]).collect();
            fs::write(arena.path(&number.to_string()), noise.concat()).unwrap();
        }
        assert!(!arena.play(2).exits(0).stderr.contains('\u{1b}'));
        assert_eq!(arena.column("result"), ["0-1", "1-0"].repeat(40));
    }
}

#[test]
fn a_flood_fills_no_memory() {
    let flooders =
        [mock("a", &["babble"]), mock("b", &["shout"]), mock("c", &["endless"])].concat();
    let arena = Arena::new(&["games = ['hex']\ntimeout = '300ms'", &flooders]);
    let running = arena.start(2);
    wait_until(|| arena.records().len() >= 6);
    assert!(running.peak_mib().is_none_or(|peak| peak < 64));
}

#[test]
fn a_program_is_reused_and_may_chatter_or_resign() {
    let arena = Arena::new(&[
        "games = ['nim', 'daisy']\nrounds = 1",
        &mock("a", &["chatty"]),
        &mock("b", &["resign"]),
    ]);
    arena.play(1).exits(0);
    assert_eq!(arena.column("reason"), ["resign"; 4]);
    assert_eq!(arena.column("result"), ["1-0", "0-1", "1-0", "0-1"]);
    assert_eq!(arena.read("pids").lines().count(), 2);
    assert!(!arena.path("out/logs").exists());
}

#[test]
fn an_engine_that_cannot_start_fails_the_run_before_any_game() {
    for (entry, cause) in [
        (program("late", &["./no such engine"]), "No such file"),
        (mock("late", &["no-handshake"]), "! no licence"),
        (served("late", "perfect", "nim", "ugi"), "cannot play hex"),
        (program("late", &["sh", MOCK_GTP]) + "protocol = 'gtp'\ninit = 'oops'", "refused `oops`"),
    ] {
        let arena = Arena::new(&["games = ['hex']", RANDOM, RANDOM, &entry]);
        arena.play(2).refuses(&["t.toml line 10", "`late`", cause]);
        assert!(!arena.path("out").exists());
    }
}

#[test]
fn paths_start_at_the_file() {
    let arena = Arena::new(&[]);
    fs::create_dir_all(arena.path("my files/bin")).unwrap();
    std::os::unix::fs::symlink(MOCK_UGI, arena.path("my files/bin/a bot")).unwrap();
    arena.write("my files/open.txt", "1:1");
    let engines = program("a", &["bin/a bot"]) + &program("b", &["sh", "bin/a bot"]);
    arena.write("my files/t.toml", format!("games = ['nim']\nopenings = 'open.txt'\n{engines}"));
    arena.run("tournament 'my files/t.toml' --out out").exits(0);
    assert_eq!(arena.column("reason"), ["rules"; 2]);
}

#[test]
fn no_descendant_survives_a_killed_harness() {
    let arena =
        Arena::new(&["games = ['hex']", &program("wrapped", &["sh", "wrapper.sh"]), RANDOM]);
    // The helpers ignore signals, and one leaves the process group.
    let escapee = if cfg!(target_os = "linux") { "setsid" } else { "" };
    arena.write(
        "wrapper.sh",
        format!(
            "trap '' TERM HUP INT; echo $$ >>pids
             sleep 600 & echo $! >>pids
             ({escapee} sleep 600 & echo $! >>pids)
             sh '{MOCK_UGI}' silent; sleep 600"
        ),
    );
    let running = arena.start(1);
    wait_until(|| arena.path("thinking").exists());
    assert_eq!(arena.survivors(), 4);
    running.signal(Signal::KILL);
    wait_until(|| arena.survivors() == 0);
}

#[test]
fn an_engine_that_is_terminated_with_the_run_forfeits_nothing() {
    let arena = Arena::new(&["games = ['hex']", &program("doomed", &["sh", "wrapper.sh"]), RANDOM]);
    let on_move = "*) until [ -s harness ]; do sleep 0.01; done; kill $(cat harness) $$";
    let replies = "ugi) echo ugiok;; isready) echo readyok;; uginewgame) ;;";
    arena.write(
        "wrapper.sh",
        format!("while read -r x _; do case $x in {replies} {on_move};; esac; done"),
    );
    let running = arena.start(1);
    arena.write("harness", running.0.id().to_string());
    assert_eq!(running.code(), Some(130));
    assert!(arena.records().is_empty());
}

#[test]
fn fifty_programs_take_turns_to_run() {
    let engines: String = (0..50).map(|number| mock(&format!("mock {number}"), &[])).collect();
    let arena = Arena::new(&["games = ['nim']\nrounds = 1\nformat = 'gauntlet'", &engines]);
    let (mut running, mut most) = (arena.start(2), 0);
    wait_until(|| {
        most = most.max(arena.survivors());
        running.0.try_wait().unwrap().is_some()
    });
    // Four a thread, and one more each that may start while the others are being counted.
    assert!((2..=10).contains(&most), "{most}");
    assert_eq!(arena.column("reason"), ["rules"; 98]);
}

#[test]
fn a_slow_engine_loses_on_time() {
    // It takes 200 ms a move, so the clock lasts for two moves at most.
    for (control, plies) in [("move_time = '20ms'", 0..=0), ("clock = '400ms+10ms'", 2..=4)] {
        let arena =
            Arena::new(&["games = ['hex']\nrounds = 1", control, &mock("slow", &["slow"]), RANDOM]);
        arena.play(1).exits(0);
        assert_eq!([arena.column("reason"), arena.column("result")], [["time"; 2], ["0-1", "1-0"]]);
        assert!(plies.contains(&arena.column("plies")[0].parse().unwrap()));
    }
}

#[test]
fn each_time_control_reaches_the_engine() {
    for (control, line) in [
        ("", "> go\n"),
        ("move_time = '2s'", "> go movetime 2000\n"),
        ("clock = '1m+0.5s'", "> go p1time 60000 p2time 60000 p1inc 500 p2inc 500\n"),
        ("nodes = 77\noptions = { Hash = 8 }", "> setoption name Hash value 8\n"),
        ("sweep = { nodes = [77] }", "> go nodes 77\n"),
        ("init = 'skill {level}'\nsweep = { level = [3] }", "> skill 3\n"),
    ] {
        let arena = Arena::new(&[
            "games = ['nim']\nrounds = 1\nlog = true",
            &mock("a", &[]),
            control,
            RANDOM,
        ]);
        arena.play(1).exits(0);
        let log = fs::read_dir(arena.path("out/logs")).unwrap().next().unwrap().unwrap().path();
        assert!(fs::read_to_string(log).unwrap().contains(line), "{control}");
    }
}

#[test]
fn a_suspended_harness_forfeits_nobody() {
    let searcher = "[[engine]]\nspec = 'uct:time=100ms'";
    let arena = Arena::new(&[
        "games = ['daisy:petals=5']\nrounds = 1\nmove_time = '900ms'",
        &mock("a", &["slow"]),
        searcher,
    ]);
    let running = arena.start(2);
    wait_until(|| arena.path("thinking").exists());
    running.signal(Signal::STOP);
    std::thread::sleep(Duration::from_millis(1500));
    running.signal(Signal::CONT);
    assert_eq!(running.code(), Some(0));
    assert_eq!(arena.column("reason"), ["rules"; 2]);
}

#[test]
fn more_games_than_cores_get_a_warning_and_no_forfeit() {
    let threads = 8 * std::thread::available_parallelism().unwrap().get();
    let settings = format!("games = ['hex:size=5']\nrounds = {}\nmove_time = '10ms'", threads / 2);
    let arena =
        Arena::new(&[&settings, &served("a", "uct", "hex", "ugi"), "[[engine]]\nspec = 'uct'"]);
    arena.play(threads).exits(0).remarks("games at once");
    assert_eq!(arena.column("reason"), vec!["rules"; threads]);
}

#[test]
fn served_engines_play_every_game_repeatably() {
    let games = "games = ['nim', 'daisy', 'teeko:drops=alternate', 'sprouts', 'hex:size=5,swap=true']\nrounds = 3";
    let gtp = served("gtp", "mcts", "hex:swap=true", "gtp") + "games = ['hex']\nnodes = 30";
    let parts = [games, &served("ugi", "uct:iterations=20", "nim", "ugi"), &gtp, RANDOM];
    let [one, two] = [1, 2].map(|threads| {
        let arena = Arena::new(&parts);
        arena.play(threads).exits(0);
        assert!(arena.records().iter().all(|record| record["fault"].is_null()));
        arena.read("out/games.csv")
    });
    assert_eq!(one.lines().count(), 1 + 4 * 6 + 18);
    assert_eq!(one, two);
}

#[test]
fn perfect_keeps_its_value_through_every_meaning_of_swap() {
    for meaning in ["replay", "pieces", "sides"] {
        for (size, openings) in
            [("3", "a1\nb2\nb1 swap\nc1 swap a1\nc2"), ("3x2", "a1\nb1 swap\nc1 swap a1")]
        {
            let game = format!("hex:size={size},swap=true");
            // Our server mirrors when it swaps, so as a swapper of sides it may only be told of swaps.
            let openings = openings
                .lines()
                .filter(|line| meaning != "sides" || size != "3" || line.contains("swap"));
            let settings = format!("games = ['{game}']\nrounds = 15\nopenings = 'open.txt'");
            let arena = Arena::new(&[
                &settings,
                &served("gtp", "perfect", &game, "gtp"),
                &format!("swap = '{meaning}'"),
                "[[engine]]\nspec = 'perfect'",
            ]);
            arena.write("open.txt", openings.collect::<Vec<_>>().join("\n"));
            arena.play(1).exits(0);
            for record in arena.records() {
                let winners = record["grading"]["winners"].as_str().unwrap();
                assert!(
                    record["reason"] == "rules"
                        && winners.trim_matches(|c| winners.starts_with(c)).is_empty(),
                    "{meaning}: {record}"
                );
            }
        }
    }
}

#[test]
fn a_gtp_engine_needs_four_commands_and_hears_its_own_kind_of_swap() {
    // The engine swaps after b1. Its opponent then takes the first empty cell, a1, and so does it.
    for (meaning, own_move, heard) in [
        ("replay", "c1", "genmove w|clear_board|play w a2|play b a1|genmove w"),
        ("pieces", "c1", "genmove w|play b a1|genmove w"),
        ("sides", "a3", "genmove w|play w a1|genmove b"),
    ] {
        let keys = format!("protocol = 'gtp'\ninit = ['param x 1']\nswap = '{meaning}'");
        let engine = program("gtp", &["sh", MOCK_GTP, "SWAP-pieces", own_move]);
        let settings = "games = ['hex:size=3,swap=true']\nopenings = 'open.txt'\nclock = '1m+1s'";
        let arena = Arena::new(&[settings, &mock("first", &[]), &engine, &keys]);
        arena.write("open.txt", "b1");
        arena.play(1).exits(0);
        assert_eq!(arena.column("moves")[0], "b1 swap a1 c1 b1");
        assert_eq!(arena.column("reason")[0], "resign");
        let said = arena.read("heard").replace('\n', "|");
        assert!(said.starts_with("list_commands|param x 1|boardsize 3|clear_board|"), "{said}");
        assert!(said.contains(&format!("play b b1|{heard}")), "{said}");
    }
}

#[test]
fn the_tester_passes_our_engines_and_names_the_faults_of_others() {
    let arena = Arena::new(&[]);
    let test = |protocol, command: &[&str]| {
        let flags = ["test-engine", "--json", "--game", "hex:size=4", "--protocol", protocol];
        let timeout = if command[0] == PARLOUR { "30s" } else { "500ms" };
        arena.run(&[&flags[..], &["--timeout", timeout, "--"], command].concat())
    };
    for protocol in ["ugi", "gtp"] {
        let served = [PARLOUR, "engine", "random", "--game", "hex", "--protocol", protocol];
        let lines = test(protocol, &served).exits(0).json_lines();
        assert!(lines.len() > 8 && lines.iter().all(|line| line["grade"] == "passed"), "{lines:?}");
    }
    for (protocol, command, code, cause) in [
        ("ugi", ["sh", MOCK_UGI, "none"], 0, "did not give `response`"),
        ("ugi", ["sh", MOCK_UGI, "illegal"], 1, "played `z99`"),
        ("ugi", ["sh", MOCK_UGI, "no-handshake"], 1, "no licence"),
        ("gtp", ["sh", MOCK_GTP, "resign"], 0, "accepted `play white A1`"),
        ("gtp", ["sh", MOCK_GTP, "e5"], 1, "played `e5`"),
    ] {
        test(protocol, &command).exits(code).prints(cause);
    }
}

#[test]
fn the_options_of_a_program_are_tuned_and_its_sprt_runs_from_the_results() {
    let keys = "games = ['nim']\nrounds = 6\nbatch = 2\nnodes = 1\nlog = true\nsprt = { elo0 = 0, elo1 = 400 }";
    let tuned = "tune.Level = { start = 4, min = 1, max = 8, c_end = 2 }";
    let arena = Arena::new(&[keys, &program("it", &["sh", "bot.sh"]), tuned]);
    arena.write("bot.sh", fs::read(crate::arena::MOCK_UGI).unwrap());
    arena.run("tune t.toml --out deep/out --threads 1").exits(0).prints("Level = 4 (from 4)");
    let logs = ["1-plus", "2-minus"].map(|name| arena.read(&format!("deep/out/logs/{name}.1.log")));
    let levels = logs.map(|log| {
        Vec::from_iter(log.split("Level value ").skip(1).map(|rest| rest.as_bytes()[0] - b'0'))
    });
    assert_eq!(levels[0].len(), 3);
    assert!(levels[0].iter().zip(&levels[1]).all(|(plus, minus)| plus.abs_diff(*minus) >= 4));
    arena.run("tournament deep/out/sprt.toml --rounds 2").exits(0).prints("tuned against start");
}
