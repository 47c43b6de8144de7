//! Files as other tools and people write them: read rightly, described, or refused with the place.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Folder, Run, run};

fn with_file(content: &str, command: &str) -> Run {
    let folder = Folder::new();
    folder.write("f", content);
    folder.run(command)
}

#[test]
fn a_map_may_have_a_heading_more_columns_and_spaces_in_names() {
    let solve = |content: &str| with_file(content, "solve cop:graph=f --json");
    let streets = "1,2\n2,3\n3,1\n3,4\n";
    let plain =
        solve(streets).exits(0).remarks("f: read 4 places and 4 streets, the first 1-2").json();
    assert_eq!((&plain["value"], &plain["plies"]), (&json!("win"), &json!(2)));
    for (content, skipped) in [
        (format!("My town\n{streets}"), "line 1, `my town`"),
        (format!("u,v\n{streets}"), "line 1, `u,v`"),
        (format!("Source,Target,Weight\n{}", streets.replace('\n', ",7\n")), "the column `weight`"),
        (format!(",from,to\n0,{}", streets.trim().replace('\n', "\n0,")), "line 1"),
    ] {
        assert_eq!(solve(&content).exits(0).remarks(skipped).json(), plain);
    }
    solve("from,to\nHigh Street,Mill\nMill,Inn").exits(0).prints("edges=high_street-mill+mill-inn");
    solve("u,v\na,b\nb,c").refuses(&["line 1", "may be a heading"]);
}

#[test]
fn a_matrix_shows_its_shape_or_its_ambiguous_cell() {
    let solve = |content| with_file(content, "solve matrix:file=f");
    solve("0,1\n2,-3\n-1,2")
        .exits(0)
        .remarks("3 rows and 2 columns")
        .remarks("no line names the columns");
    solve("Morra\n;a;b\na;2;-3\nb;-1;1,5")
        .exits(0)
        .remarks("2x2")
        .remarks("skipped line 1, `Morra`");
    solve(";a;b\na;-1,5;1.200\nb;1;0").refuses(&["line 2, column 3", "`1.200` may mark thousands"]);
    solve("1;2.000\n-1.500;0").refuses(&["line 1, column 2", "thousands"]);
    solve("1,1\t0,2\n2,0\t1,1").refuses(&["line 1, column 1", "a payoff for each player"]);
    solve("1.200,2\n3,0.125").exits(0);
}

#[test]
fn a_word_list_shows_its_first_words_and_those_it_skipped() {
    let solve =
        |content, keys| with_file(content, &format!("solve coincidences:words=f{keys}")).exits(0);
    solve("words\ncrane\nslate", "")
        .remarks("read 3 words of 5 letters: `WORDS`, `CRANE`, `SLATE`");
    solve("49569\ncrane/SM\nslate/MGDS\nstare", ",length=5")
        .remarks("read 3 words")
        .remarks("skipped 1: `49569`");
    solve("crane\nit's\nox\nstare", ",length=5").remarks("skipped 2: `IT'S`, `OX`");
}

#[test]
fn results_of_other_tools_are_rated() {
    let rate = |content: &str, flags| with_file(content, &format!("rate f --json{flags}"));
    let plain =
        rate("first,second,result\nash,elm,1-0\nelm,ash,0-1\nelm,ash,1/2-1/2", "").exits(0).json();
    let game = |first, second, result| {
        format!(
            "[Event \"x\"]\n[white \"{first}\"]\n[black \"{second}\"]\n[Result \"{result}\"]\n\n1. e4 {{\n[White \"no\"]\n}} {result}\n\n"
        )
    };
    let pgn = [game("ash", "elm", "1-0"), game("elm", "ash", "0-1"), game("elm", "ash", "1/2-1/2")]
        .concat();
    for (content, flags) in [
        (&*pgn, ""),
        (
            "# A match\n# GAME\tBLACK\tWHITE\tRES_B\n0\tash\telm\tB+\n1\telm\tash\tW+R\n2\telm\tash\tdraw",
            "",
        ),
        ("white_id,black_id,winner\nash,elm,white\nelm,ash,Black\nelm,ash,draw", ""),
        ("B,W,who\nash,elm,black\nelm,ash,ash\nelm,ash,draw", " --first B --second W --result who"),
    ] {
        assert_eq!(rate(content, flags).exits(0).json(), plain, "{content}");
    }
    rate("first,second,result\na,b,white", "").refuses(&["line 2", "who is white"]);
    rate("[White \"a\"]\n[Result \"1-0\"]", "").refuses(&["line 1", "no Black tag"]);
}

#[test]
fn a_line_of_moves_may_be_numbered_joined_or_counted_from_the_centre() {
    for (game, content, moves) in [
        ("morris", "1. a1 g7\n2. d1 d7\n3. g1xd7 b2\n", "a1 g7 d1 d7 g1xd7 b2"),
        ("nim", "1. 1:1 2:1 2. 3:1", "1:1 2:1 3:1"),
        ("hex:size=5", "1.a1 1...b2", "a1 b2"),
        ("peggity:size=15", "h8j9g6", "h8 j9 g6"),
        ("peggity:size=15", "0,0, 2,1, -1,-2", "h8 j9 g6"),
    ] {
        let folder = Folder::new();
        folder.write("f", content);
        folder
            .run(&[
                "match",
                game,
                "random",
                "random",
                "--openings",
                "f",
                "--grade",
                "false",
                "--out",
                "run",
            ])
            .exits(0);
        let games = folder.rows("run/games.csv");
        assert!(games.len() == 2 && games[0]["moves"].starts_with(moves), "{games:?}");
        let perft = |start: [&str; 2]| {
            folder.run(&["perft", game, "1", "--json", start[0], start[1]]).exits(0).json()
        };
        assert_eq!(
            [perft(["--record", "f"]), perft(["--moves", content])],
            [(); 2].map(|()| perft(["--moves", moves]))
        );
    }
}

#[test]
fn sprouts_is_read_as_its_players_and_its_solvers_write_it() {
    let cut_off = run(&["solve", "4+ 1(5)2 2(6)3 2(7)6[3]", "--nimber", "--json"]).exits(0).json();
    assert_eq!((&cut_off["value"], &cut_off["nimber"]), (&json!("loss"), &json!(0)));
    run(&["solve", "4+ 1(5)2 2(6)3 2(7)6[3] 4(8)1"]).exits(0);
    let named = with_file("3+ (Ann Lee - Bo*) 1(4)2 1(5)3 II", "analyse f --json").exits(0).json();
    assert_eq!([&named["first"], &named["second"], &named["result"]], ["Ann Lee", "Bo", "0-1"]);
    let database = with_file(
        "[Positions+Nimber]\n0*2 0\n0.AB|AB 2",
        "solve sprouts --positions f --nimber --json",
    );
    let nimbers: Vec<Value> =
        database.exits(0).json_lines().iter().map(|line| line["nimber"].clone()).collect();
    assert_eq!(nimbers, [0, 2]);
}

#[test]
fn a_record_of_another_game_is_refused() {
    let record = |event| format!("(;FF[4]EV[{event}]SZ[3]SO[http://www.littlegolem.com];W[aa])");
    with_file(&record("havannah.in.size8"), "solve hex f")
        .refuses(&["EV[havannah.in.size8]", "another game"]);
    with_file(&record("hex.ch.29.1.1"), "solve hex f").exits(0);
}

#[test]
fn a_dash_is_the_standard_input() {
    let folder = Folder::new();
    let mut command = folder.command();
    command.args(["solve", "nim", "--positions", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"1-2-3\n").unwrap();
    Run::from(child.wait_with_output().unwrap()).exits(0).prints("loss in 6 plies");
}

#[test]
fn a_mistake_names_its_true_cause() {
    with_file("first,second,result", "report f").refuses(&["a run's folder", "`rate`"]);
    let play = |flags| run(&*format!("match nim:heaps=1-2 perfect random --json {flags}"));
    assert_eq!(play("--sprt 0,50").exits(0).json()["sprt"]["elo1"], 50.0);
    assert_eq!(
        play("--clock 0s+50ms").exits(0).json()["games"][0]["reasons"],
        json!({ "rules": 20 })
    );
    play("--clock 0s+0s").refuses(&["needs some time"]);
    play("--clock 5+1s").refuses(&["`5` of a clock", "expected a duration"]);
}
