//! UCI and Gomocup's protocol, against stand-ins that keep the habits of the public engines.

use crate::arena::{Arena, RANDOM, program};

const MOCK_UCI: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/mock_uci.sh");
const MOCK_GOMOCUP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/mock_gomocup.sh");

fn arena(keys: &str, command: &[&str], own: &str) -> Arena {
    let protocol = if command[0] == MOCK_UCI { "uci" } else { "gomocup" };
    let engine = program("it", &[&["sh"], command].concat());
    let keys = format!("rounds = 2\nlog = true\nmoves = true\ngrade = false\n{keys}");
    Arena::new(&[&keys, &format!("{engine}protocol = '{protocol}'\n{own}"), RANDOM])
}

/// Plays with no forfeit, and returns the lines that the engine was sent.
fn sent(arena: &Arena) -> Vec<String> {
    arena.play(1).exits(0);
    assert!(
        arena.records().iter().all(|record| record["fault"].is_null()),
        "{:?}",
        arena.records()
    );
    let log = arena.read("out/logs/1-it.1.log");
    log.lines().filter_map(|line| Some(line.split_once("> ")?.1.to_owned())).collect()
}

/// The `columns` of the engine's own rows of moves.csv.
fn own_moves(arena: &Arena, columns: [&str; 3]) -> Vec<String> {
    let rows = arena.rows("out/moves.csv").into_iter().filter(|row| row["engine"] == "it");
    rows.map(|row| columns.map(|column| row[column].clone()).join(" ")).collect()
}

#[test]
fn in_morris_a_capture_is_a_move_of_its_own() {
    let arena =
        arena("games = ['morris']\nmove_time = '10s'", &[MOCK_UCI], "options = { Skill = 3 }");
    let sent = sent(&arena);
    assert_eq!(sent[..2], ["uci", "setoption name Skill value 3"]);
    assert!(sent.contains(&"ucinewgame".into()));
    let moves = arena.column("moves")[0].replace('x', " x");
    let first_mill = format!("position startpos moves {}", moves.split(" x").next().unwrap());
    let asked = sent.iter().position(|line| *line == first_mill).unwrap();
    // The two searches share the move's time.
    assert_eq!(sent[asked + 1], "go movetime 5000");
    assert!(sent.contains(&"go movetime 10000".into()));
    let words =
        sent.iter().filter(|line| line.starts_with("position")).flat_map(|line| line.split(' '));
    assert!(
        words.clone().any(|word| word.starts_with('x'))
            && words.into_iter().all(|word| !word[1..].contains('x'))
    );
    for row in own_moves(&arena, ["move", "nodes", "score"]) {
        assert!(row.ends_with(if row.contains('x') { " 100 -17" } else { " 50 -17" }), "{row}");
    }
}

#[test]
fn in_mancala_the_moves_are_one_word_and_white_begins() {
    let arena = arena("games = ['mancala']\nclock = '60s+1s'", &[MOCK_UCI], "");
    let sent = sent(&arena);
    let opening = arena.column("moves")[0].replace(' ', "");
    assert!(sent.contains(&format!("position startpos moves {}", &opening[..4])));
    assert!(sent.contains(&"go wtime 60000 btime 60000 winc 1000 binc 1000".into()));
}

#[test]
fn a_gomocup_engine_is_told_the_rules_the_time_and_each_stone() {
    let plain = arena(
        "games = ['peggity:size=6']\nmove_time = '5s'",
        &[MOCK_GOMOCUP],
        "options = { max_memory = 9 }",
    );
    let lines = sent(&plain).join("|");
    let start = "START 6|ABOUT|INFO game_type 1|INFO rule 1|INFO timeout_match 0|INFO timeout_turn 5000|INFO max_memory 9";
    assert!(
        lines.contains(start) && lines.contains("|INFO time_left 2147483647|BEGIN|"),
        "{lines}"
    );
    assert!(lines.ends_with("|END") && plain.path("ended").exists());
    let moves = own_moves(&plain, ["move", "nodes", "score"]);
    assert_eq!(moves[0], "a1 12000 '-M4");

    let keys = "games = ['mnk:size=7x5,k=5']\nclock = '50s'\nopenings = 'open.txt'";
    let opened = arena(keys, &[MOCK_GOMOCUP, "suggest"], "");
    opened.write("open.txt", "a1 g2");
    let lines = sent(&opened).join("|");
    assert!(
        lines.contains("RECTSTART 7,5|INFO game_type 1|INFO rule 0|INFO timeout_match 50000|"),
        "{lines}"
    );
    assert!(lines.contains("time_left 50000|BOARD|0,0,1|6,1,2|DONE|PLAY 0,1|"), "{lines}");
    assert!(lines.contains("|BOARD|0,0,2|6,1,1|"), "{lines}");
}

#[test]
fn rapfi_is_asked_until_it_listens_again() {
    let deaf = arena("games = ['peggity:size=6']\nmove_time = '5s'", &[MOCK_GOMOCUP, "deaf"], "");
    assert!(sent(&deaf).join("|").contains("|BEGIN|ABOUT|ABOUT|"));
}

#[test]
fn what_gomocups_protocol_cannot_do_is_said() {
    let with = |game: &str, habit| {
        arena(&format!("games = ['{game}']\nmove_time = '5s'"), &[MOCK_GOMOCUP, habit], "")
    };
    with("hex", "").play(1).refuses(&["cannot describe hex"]);
    with("mnk:size=4,k=4", "").play(1).refuses(&["refused `START 4`: `ERROR too small`"]);
    with("mnk:size=5,k=4", "").play(1).exits(0).remarks("plays for five in a row");
    with("peggity", "stray").play(1).exits(0).remarks("(illegal): it played `99,0`, which is off");
    with("peggity", "refuse").play(1).exits(0).remarks("(crash): it refused to move");
    with("hex", "").run("engine random --game hex --protocol uci").refuses(&["over UGI or GTP"]);
}

#[test]
fn both_stand_ins_pass_the_engine_test() {
    for (protocol, game, mock) in
        [("uci", "morris", MOCK_UCI), ("gomocup", "peggity:size=7", MOCK_GOMOCUP)]
    {
        let run = Arena::new(&[]).run(&[
            "test-engine",
            "--game",
            game,
            "--protocol",
            protocol,
            "sh",
            mock,
        ]);
        run.exits(0).prints("ok      plays legal moves").prints("ok      leaves after");
    }
}
