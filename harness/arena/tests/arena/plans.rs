//! The tournament file, and openings.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use parlour_arena::Plan;
use parlour_arena::journal::{GameRecord, GameResult, GameSetup, Journal, Setup, TimeControl};
use parlour_rules::ErrorKind;

use crate::support::{engines, run, run_in};

fn setup_of(text: &str) -> Setup {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), text, 2).unwrap();
    Journal::open(&folder.path().join("out")).unwrap().setup
}

#[test]
fn mistakes_are_named_with_their_line() {
    let two = engines(&["random", "random"]);
    let nim = |settings: &str| format!("games = ['nim']\n{settings}{two}");
    let third =
        |entry: &str| format!("games = ['nim']\n[[engine]]\nspec = 'random'\n[[engine]]\n{entry}");
    for (text, cause) in [
        (nim("rouds = 2"), "line 2: unknown key `rouds` (did you mean `rounds`?)"),
        (nim("rounds = -1"), "line 2: rounds: expected a whole number"),
        (format!("games = [\n'nim',\n'hax']{two}"), "line 3: games: unknown game `hax`"),
        (format!("games = ['nim', 'NIM:heaps=3-4-5']{two}"), "is listed twice"),
        (nim("move_time = 100"), "line 2: move_time: expected a duration"),
        (
            nim("clock = '60+1'"),
            "line 2: clock: `60` of a clock such as 60s+1s: expected a duration",
        ),
        (nim("clock = '1s'\nnodes = 5"), "line 3: nodes: give clock or nodes"),
        (nim("name = “x”"), "line 2: `name = “x”`: this is not TOML"),
        (nim("sprt = { elo0 = 5, elo1 = 0 }"), "line 2: sprt: elo0"),
        (format!("games = ['nim', 'daisy']\nsprt = {{ elo0 = 0, elo1 = 5 }}{two}"), "one game"),
        (nim("openings = { depth = 12 }"), "no game that goes on"),
        (nim("openings = { random = 12 }"), "no game that goes on"),
        (format!("games = ['hex']\ngrade = true{two}"), "cannot be solved"),
        (two.clone(), "there are no games"),
        (third("name = 'x'"), "line 4: engine: an engine needs a spec or a command"),
        (third("spec = 'uct:iteration=5'"), "line 5: spec: "),
        (third("command = ['x']"), "needs a name"),
        (
            third("name = 'x'\ncommand = ['x']\nprotocol = 'gtp'"),
            "line 6: command: GTP cannot describe nim",
        ),
        (third("spec = 'uct'\ngames = ['hex']"), "no two engines meet at `nim`"),
        (third("spec = 'uct'\ngames = ['nym']"), "line 6: games: unknown game"),
        (
            third("spec = 'uct'\nsweep = { iterations = [5, 5] }"),
            "line 6: iterations: `5` is given twice",
        ),
        (
            third("name = 'a'\nspec = 'uct'\n[[engine]]\nname = 'a'\nspec = 'uct'"),
            "line 8: name: two engines are named `a`",
        ),
        (format!("games = ['hex']{}", engines(&["random", "perfect"])), "line 2: spec: "),
        (format!("games = ['nim']{}", engines(&["random"; 1001])), "the limit is 1000 engines"),
    ] {
        let error = run(&text).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(error.kind(), ErrorKind::Input, "{error}");
    }
}

#[test]
fn derived_names_are_numbered_around_given_ones() {
    let setup = setup_of(
        "Games = 'nim'\nROUNDS = 1\nengine = [{ spec = 'random' }, { spec = 'random' },
         { name = 'random-2', spec = 'random' }]",
    );
    let names: Vec<_> = setup.engines.iter().map(|engine| engine.name.as_str()).collect();
    assert_eq!(names, ["random", "random-3", "random-2"]);
}

#[test]
fn a_swept_gauntlet_pits_each_value_against_the_rest() {
    let text = "games = ['nim']\nrounds = 1\nformat = 'gauntlet'\nengine = [
        { spec = 'uct', sweep = { iterations = [5, 50] } },
        { name = 'm', spec = 'mcts', sweep = { nodes = [7] } }, { spec = 'random' }]";
    let setup = setup_of(text);
    assert_eq!(setup.engines[1].spec.as_deref(), Some("uct:iterations=50"));
    assert_eq!(setup.engines[1].sweep.as_ref().unwrap().value, "50");
    assert_eq!(setup.engines[2].time, TimeControl::Nodes(7));
    let games = run(text).unwrap();
    let pairs: Vec<_> =
        games.iter().step_by(2).map(|game| format!("{} {}", game.first, game.second)).collect();
    assert_eq!(
        pairs,
        [
            "uct:iterations=5 m:nodes=7",
            "uct:iterations=5 random",
            "uct:iterations=50 m:nodes=7",
            "uct:iterations=50 random"
        ]
    );
}

#[test]
fn a_count_applies_to_searchers_without_their_own() {
    let play = |settings: &str, spec: &str| {
        let entries = format!("{{ name = 'a', spec = '{spec}' }}, {{ spec = 'random' }}");
        run(&format!("games = ['hex:size=5']\n{settings}\nengine = [{entries}]")).unwrap()
    };
    let own = play("", "uct:iterations=40");
    assert_eq!(play("nodes = 40", "uct"), own);
    assert_eq!(play("nodes = 3", "uct:iterations=40"), own);
    assert_ne!(play("nodes = 3", "uct"), own);
}

#[test]
fn a_name_is_no_path() {
    for (name, folder) in
        [("../../x", "x"), ("/etc/a b", "etc-a b"), ("..", "unnamed"), ("é=1", "é-1")]
    {
        let text = format!("name = '{name}'\ngames = ['nim']{}", engines(&["random", "random"]));
        assert_eq!(Plan::parse(&text).unwrap().folder_name(), folder);
    }
}

/// The opening of each round, once it is seen that all its games share it.
fn openings(games: &[GameRecord]) -> Vec<&str> {
    let mut by_round = BTreeMap::new();
    for game in games {
        assert_eq!(*by_round.entry(game.round).or_insert(game.opening()), game.opening());
    }
    by_round.into_values().collect()
}

fn with_openings(game: &str, settings: &str) -> String {
    format!("games = ['{game}']\n{settings}{}", engines(&["random"; 3]))
}

#[test]
fn a_file_of_openings_is_taken_in_turn_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let text = with_openings("hex:size=3", "rounds = 3\nopenings = 'open.txt'");
    let with = |saved: &[u8]| {
        fs::write(folder.path().join("open.txt"), saved).unwrap();
        run_in(folder.path(), &text, 2)
    };
    for saved in
        ["a1 b2\nc3", "\u{feff}# mine\r\nA1;B2\r\n\r\n;\r\n\"c3\";\r\n", "a1, b2\n\tc3 # why\n"]
    {
        assert_eq!(openings(&with(saved.as_bytes()).unwrap()), ["a1 b2", "c3", "a1 b2"]);
    }
    for (saved, cause) in [
        ("a1\nb2 b2", "open.txt line 2: move 2"),
        ("a1;b2\nb2;b2", "open.txt line 2: move 2"),
        ("Openings\na1", "open.txt line 1: move 1"),
        ("\na1 b1 a2 b2 a3", "open.txt line 2: the game is over"),
        ("a1\n\0\u{1}", "line 2: this is a binary file"),
        ("\n", "holds no opening"),
        ("a1 b2\nc2", "is \"c3\" in the journal, but now \"c2\""),
        ("a1 b2\nc3\nb1", "the opening in round 3"),
    ] {
        let message = with(saved.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn generated_openings_are_shared_and_distinct() {
    let distinct = |game, settings| {
        let games = run(&with_openings(game, settings)).unwrap();
        let openings = openings(&games);
        (openings.len(), openings.iter().collect::<BTreeSet<_>>().len())
    };
    assert_eq!(distinct("hex:size=3", "openings = { depth = 1 }"), (9, 9));
    // Two black stones in either order, and a white one.
    assert_eq!(distinct("hex:size=3", "openings = { depth = 3 }"), (36 * 7, 36 * 7));
    assert_eq!(distinct("hex", "rounds = 8\nopenings = { random = 4 }"), (8, 8));
}

#[test]
fn balanced_openings_are_drawn_or_else_long() {
    // In this Teeko only the centre wins.
    let games =
        run(&with_openings("teeko:patterns=58", "openings = { depth = 1, balanced = true }"))
            .unwrap();
    assert!(!openings(&games).contains(&"c3"));
    for game in &games {
        assert_eq!(game.grading.as_ref().unwrap().opening_value(), Some(GameResult::Draw));
    }

    let distances = |settings| {
        let games = run(&with_openings("hex:size=3", settings)).unwrap();
        let first_move = |game: &GameRecord| game.grading.as_ref().unwrap().moves().next().unwrap();
        games.iter().step_by(6).map(|game| first_move(game).distance.unwrap()).collect::<Vec<_>>()
    };
    let (all, kept) = (
        distances("openings = { depth = 2 }"),
        distances("openings = { depth = 2, balanced = true }"),
    );
    let least = kept.iter().min().unwrap();
    assert!((all.len() / 4..all.len()).contains(&kept.len()));
    assert_eq!(all.iter().filter(|distance| *distance >= least).count(), kept.len());
}

#[test]
fn a_file_of_openings_may_grow() {
    let (folder, text) =
        (tempfile::tempdir().unwrap(), with_openings("hex:size=3", "openings = 'o'"));
    for lines in [&["a1", "b2"][..], &["a1", "b2", "c3"]] {
        fs::write(folder.path().join("o"), lines.join("\n")).unwrap();
        assert_eq!(openings(&run_in(folder.path(), &text, 2).unwrap()), lines);
    }
}

#[test]
fn long_labels_get_files_of_their_own() {
    let game = |end| GameSetup { graded: true, ..GameSetup::new(&("x".repeat(130) + end), end) };
    let setup = Setup { games: ["1", "2"].map(game).into(), ..Setup::default() };
    let names: Vec<_> = setup.solved_games().map(|(name, _)| name).collect();
    assert_eq!(names, ["x".repeat(120), "x".repeat(120) + "-2"]);
}
