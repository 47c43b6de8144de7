//! Records as positions and as openings, and exporting them.

use crate::support::{Folder, run};

const GAME: &str = "(;FF[4]GM[11]SZ[3]\n;B[a2];W[swap-pieces];B[b2];W[c1])\n";

fn folder_with(files: &[(&str, &[u8])]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    folder
}

fn positions(folder: &Folder, arguments: &[&str]) -> Vec<String> {
    let answers = folder.run(&[&["solve", "--json"], arguments].concat()).exits(0).json_lines();
    answers.iter().map(|answer| answer["position"].as_str().unwrap().into()).collect()
}

#[test]
fn a_record_stands_wherever_a_position_does() {
    let folder = folder_with(&[("g.sgf", GAME.as_bytes())]);
    let solve = |arguments: &[&str]| positions(&folder, arguments);
    for record in ["g.sgf", GAME, "https://hexworld.org/board/#3c1,a2:sb2c1"] {
        for flag in ["--record", "--position", "--moves", "--positions"] {
            assert_eq!(solve(&["hex", flag, record]), [".oo.x....:x"], "{flag} {record}");
        }
        assert_eq!(solve(&["hex", record]), [".oo.x....:x"]);
        assert_eq!(solve(&[record, "--ply", "1", "--moves", "c3"]), ["...x....o:x"]);
    }
    assert_eq!(folder.run("perft hex 1 --record g.sgf").stdout, "6\n");
    folder.run("solve g.sgf --certificate g.cert").exits(0);
    folder.run("check g.cert --game hex --record g.sgf").exits(0);
    folder.run("check g.cert --record g.sgf --ply 3").exits(1);
}

#[test]
fn a_list_may_mix_positions_links_and_files() {
    let list = b"# 3 positions\nx........:o\n#2,b1 # a link\ng.sgf\n";
    let claim = b"[[claim]]\nname = 'a'\ngame = 'hex'\nposition = '#3,b2'\nwinner = 'first'\n";
    let folder = folder_with(&[("g.sgf", GAME.as_bytes()), ("list.txt", list), ("c.toml", claim)]);
    let solve = |game| folder.run(&["solve", game, "--positions", "list.txt"]);
    solve("hex:size=3").refuses(&["list.txt line 3", "the record has size=2", "size=3"]);
    folder.write("list.txt", "x........:o\n#3,b1\ng.sgf\n");
    let found = positions(&folder, &["hex:size=3", "--positions", "list.txt"]);
    assert_eq!(found, ["x........:o", ".x.......:o", ".oo.x....:x"]);
    folder.run("verify c.toml").exits(0);
}

#[test]
fn a_wrong_choice_of_record_is_refused() {
    let folder = folder_with(&[
        ("two.sgf", GAME.repeat(2).as_bytes()),
        ("empty.sgf", b""),
        ("page.sgf", b"<html>"),
    ]);
    let solve = |arguments: &[&str]| folder.run(&[&["solve"], arguments].concat());
    solve(&["hex:swap=false", "--record", GAME]).refuses(&["swap=true", "swap=false"]);
    solve(&["two.sgf"]).refuses(&["several games", "--number"]);
    solve(&["two.sgf", "--number", "3"]).refuses(&["no game 3", "holds 2"]);
    solve(&["two.sgf", "--number", "2", "--ply", "5"]).refuses(&["line 3", "no move 5"]);
    solve(&["hex", "--position", "missing.sgf"]).refuses(&["missing.sgf", "No such file"]);
    solve(&["page.sgf"]).refuses(&["page.sgf line 1", "start of a record"]);
    solve(&["empty.sgf"]).refuses(&["empty.sgf", "no games"]);
    solve(&["hex", "--record", GAME, "--moves", "#3,a1"]).refuses(&["not both"]);
}

#[test]
fn names_are_read_in_the_declared_character_set() {
    // The second byte of this character is a backslash.
    let japanese = b"(;GM[11]CA[Shift_JIS]SZ[2]PB[\x95\x5c];B[b1])";
    let resaved = "(;GM[11]CA[ISO-8859-1]SZ[2]PB[Åsa];B[b1])".as_bytes();
    let folder = folder_with(&[("a.sgf", japanese), ("b.SGF", resaved)]);
    let reports = folder.run("analyse . --json").exits(0).json_lines();
    assert_eq!([&reports[0]["first"], &reports[1]["first"]], ["表", "Åsa"]);
}

#[test]
fn records_open_a_match_and_give_a_bare_game_its_keys() {
    let list = b"# openings\n#3,c3c2c1\ng.sgf\nb1, b2, b3\n";
    let folder = folder_with(&[("g.sgf", GAME.as_bytes()), ("open.txt", list)]);
    let play = |game, openings| {
        let arguments =
            ["match", game, "random", "uct:iterations=9", "--out", "run", "--openings", openings];
        folder.run(&arguments)
    };
    play("hex:size=3", "open.txt").refuses(&["g.sgf line 1", "swap=true"]);
    play("hex", "(;SZ[3]AB[a1])").refuses(&["sets up a position"]);
    play("hex", "#2,a1b1a2").refuses(&["the game is over", "plies=N"]);
    let played = play("hex", "open.txt,plies=2").exits(0);
    played.remarks("hex:size=3,swap=true");
    let games = folder.rows("run/games.csv");
    assert_eq!(games.len(), 6);
    for (pair, opening) in games.chunks(2).zip(["c3 c2 ", "a2 swap ", "b1 b2 "]) {
        assert!(pair.iter().all(|game| game["moves"].starts_with(opening)), "{pair:?}");
    }
}

#[test]
fn an_exported_run_keeps_its_names_results_and_moves() {
    let plan =
        b"games = ['hex:size=3,swap=true', 'hex:size=3x2,swap=true', 'sprouts:spots=2', 'nim']
        rounds = 6\ngrade = false
        engine = [{ name = 'a]', spec = 'random' }, { name = 'b', spec = 'random' }]";
    let folder = folder_with(&[("t.toml", plan)]);
    folder.run("tournament t.toml --out run").exits(0);
    let counts = folder.run("export run --out all.sgf --json").exits(0).json();
    assert_eq!([&counts["games"], &counts["skipped"]], [24, 24]);
    folder.run("export run --out each").exits(0);
    folder.run("export all.sgf --out ./all.sgf").refuses(&["is an input"]);
    folder.run("export nim run --out none").refuses(&["nim", "no records"]);

    let games = folder.rows("run/games.csv");
    assert!(
        games.iter().any(|game| game["game"].contains("3x2") && game["moves"].contains("swap"))
    );
    for (source, count) in [("all.sgf", 24), ("each", 36)] {
        let reports = folder.run(&["analyse", source, "--json"]).exits(0).json_lines();
        assert_eq!(reports.len(), count);
        for (report, game) in reports.iter().zip(&games) {
            let moves = report["moves"].as_array().unwrap().iter();
            let moves: Vec<_> = moves.map(|one| one["move"].as_str().unwrap()).collect();
            assert!(
                moves.join(" ") == game["moves"] && report["result"] == game["result"],
                "{report}"
            );
            assert!(game["game"].contains("sprouts") || report["first"] == game["first"]);
        }
    }
}

#[test]
fn conway_records_name_their_game() {
    let answer = run("solve '2- 1(3)2' --json").exits(0).json();
    assert_eq!([&answer["game"], &answer["to_move"]], ["sprouts:spots=2,misere=true", "second"]);
    run("solve sprouts:spots=3 --moves '2+ 1(3)2'").refuses(&["spots=2", "spots=3"]);
}
