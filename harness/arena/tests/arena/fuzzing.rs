//! Seeded damage to valid input. Whatever the parsers make of it, they must not panic or hang.

use parlour_arena::journal::Protocol;
use parlour_arena::{Host, Plan};
use parlour_rules::{ErrorKind, Rng, Spec};

use crate::support::{TestHost, engines, games_in, run_in, served};

const FRAGMENTS: [&str; 24] = [
    "",
    " ",
    "\n",
    "-",
    ":",
    ",",
    "=",
    "+",
    ".",
    "x",
    "0",
    "1",
    "9",
    "é",
    "\0",
    "\"",
    "[",
    "}",
    "#",
    "-1",
    "nan",
    "1e400",
    "4294967296",
    "18446744073709551615",
];

/// `text` with a few pieces replaced, dropped or doubled.
fn damaged(text: &str, rng: &mut Rng) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for _ in 0..=rng.below(3) {
        let start = rng.below(characters.len() + 1);
        let piece = start..characters.len().min(start + rng.below(4));
        let replacement: Vec<_> = match rng.below(4) {
            0 => characters[piece.clone()].repeat(2),
            _ => FRAGMENTS[rng.below(FRAGMENTS.len())].chars().collect(),
        };
        characters.splice(piece, replacement);
    }
    characters.into_iter().collect()
}

/// 3,000 of `commands`, half of them damaged.
fn session(commands: &[&str], seed: u64) -> String {
    let mut rng = Rng::seeded(seed);
    let line = |_| {
        let command = commands[rng.below(commands.len())];
        (if rng.chance(0.5) { damaged(command, &mut rng) } else { command.into() }) + "\n"
    };
    (0..3000).map(line).collect()
}

#[test]
fn gtp_gives_one_well_formed_response_to_each_command() {
    let commands = [
        "1 boardsize 3",
        "boardsize 4 2",
        "clear_board",
        "play b a1",
        "play white b2",
        "play w swap-pieces",
        "play w swap-sides",
        "genmove b",
        "genmove w",
        "genmove w",
        "undo",
        "showboard",
        "final_score",
        "time_settings 1 1 1",
        "time_left b 1 1",
        "parlour-limits p1time 5 p1inc 1",
        "set_random_seed 5",
    ];
    for seed in 0..4 {
        let input = session(&commands, seed);
        let is_command =
            |line: &&str| !line.split('#').next().unwrap().replace('\0', "").trim().is_empty();
        let output =
            served(Protocol::Gtp, "hex:size=3,swap=true", "mcts:iterations=5", input.as_bytes());
        assert!(output.split_terminator("\n\n").all(|response| response.starts_with(['=', '?'])));
        assert_eq!(
            output.split_terminator("\n\n").count(),
            input.lines().filter(is_command).count()
        );
    }
}

#[test]
fn ugi_gives_one_bestmove_to_each_go() {
    let commands = [
        "ugi",
        "isready",
        "uginewgame",
        "position startpos moves 1:1 2:2",
        "position fen 1-2 moves 2:1",
        "go movetime 1",
        "go p1time 9 p2time 9 p1inc 1 p2inc 1",
        "go depth 2",
        "go infinite",
        "stop",
        "query result",
        "query p1turn",
        "setoption name UGI_Seed value 3",
        "setoption name UGI_Game value nim:heaps=3-4",
    ];
    for seed in 0..2 {
        let input = session(&commands, seed);
        let is_go = |line: &&str| line.replace('\0', "").split_whitespace().next() == Some("go");
        let output = served(Protocol::Ugi, "nim", "random", input.as_bytes());
        let answers = output.lines().filter(|line| line.starts_with("bestmove "));
        assert_eq!(answers.count(), input.lines().filter(is_go).count());
    }
}

#[test]
fn a_spec_is_refused_or_reads_back() {
    let mut rng = Rng::seeded(1);
    for valid in [
        "hex:size=7x5,swap=true",
        "nim:heaps=3-4-5,misere",
        "daisy:petals=13",
        "sprouts:spots=3",
        "teeko:drops=alternate-2",
    ] {
        for text in (0..600).map(|_| damaged(valid, &mut rng)) {
            if let Ok(spec) = text.parse::<Spec>() {
                assert_eq!(spec.to_string().parse(), Ok(spec), "{text:?}");
            }
            match TestHost.game(&text) {
                Ok(game) => assert_eq!(TestHost.game(&game.spec()).unwrap().spec(), game.spec()),
                Err(error) => assert_eq!(error.kind(), ErrorKind::Input, "{text:?}"),
            }
        }
    }
}

#[test]
fn a_position_or_move_is_refused_or_playable() {
    let mut rng = Rng::seeded(2);
    for entry in parlour_games::builtin().games() {
        let game = TestHost.game(entry.name).unwrap();
        let mut position = game.start();
        for _ in 0..3000 {
            let Some(legal) = position.random_move(&mut rng) else {
                position = game.start();
                continue;
            };
            let (before, text) = (position.text(), damaged(&position.text(), &mut rng));
            if let Ok(mut parsed) = game.parse_position(&text) {
                game.parse_position(&parsed.text()).unwrap();
                parsed.random_move(&mut rng).inspect(|text| parsed.play(text).unwrap());
            }
            if position.play(&damaged(&legal, &mut rng)).is_err() {
                assert_eq!(position.text(), before);
                position.play(&legal).unwrap();
            }
        }
    }
}

#[test]
fn a_tournament_file_is_read_or_refused_as_input() {
    let valid = "name = 'x'\nseed = 1\nrounds = 20\nclock = '60s+1s'\ntime_margin = '0s'\n\
        openings = { random = 2, balanced = true }\nsprt = { elo0 = 0, elo1 = 5.5, alpha = 0.1 }\n\
        [[game]]\nspec = 'hex'\nply_limit = 50\n[[engine]]\nspec = 'uct'\nsweep = { iterations = [10] }\n\
        [[engine]]\nname = 'y'\ncommand = ['./y', '-v']\ninit = ['a b']\noptions = { Hash = 1 }\n";
    Plan::parse(valid).unwrap();
    let mut rng = Rng::seeded(3);
    let refused = (0..20_000).filter_map(|_| Plan::parse(&damaged(valid, &mut rng)).err());
    let refused = refused.inspect(|error| assert_eq!(error.kind(), ErrorKind::Input)).count();
    assert!((1..20_000).contains(&refused));
}

#[test]
fn a_journal_is_read_or_refused_as_input() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), &format!("games = ['nim']\nrounds = 2{}", engines(&["random"; 2])), 1)
        .unwrap();
    let (out, path) = (folder.path().join("out"), folder.path().join("out/journal.jsonl"));
    let (valid, mut rng) = (std::fs::read_to_string(&path).unwrap(), Rng::seeded(4));
    for _ in 0..1000 {
        std::fs::write(&path, damaged(&valid, &mut rng)).unwrap();
        match games_in(&out) {
            Ok(games) => assert!(games.len() <= 4),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Input),
        }
    }
}
