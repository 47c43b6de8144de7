use serde_json::{Value, json};

use crate::support::{Folder, Run, run};

/// Verifies one claim with these lines, beside a strategy file `s.csv`.
pub(crate) fn verify_with(lines: &str, strategy: &str, options: &[&str]) -> Run {
    let folder = Folder::new();
    folder.write("c.toml", format!("[[claim]]\n{}\n", lines.replace("; ", "\n")));
    folder.write("s.csv", strategy);
    let run = folder.run(&[&["verify", "c.toml"], options].concat());
    if options == ["--json"] && run.code != Some(2) {
        for certificate in run.json()["certificates"].as_array().unwrap() {
            folder.run(&["check", certificate.as_str().unwrap()]).exits(0);
        }
        if run.code != Some(3) {
            let again = folder.run("verify c.toml --json --certificates results/proofs").json();
            assert_eq!(again["verdict"], run.json()["verdict"], "{again}");
        }
    }
    run
}

pub(crate) fn verify(lines: &str) -> Run {
    verify_with(lines, "", &["--json"])
}

fn moves_of(verdict: &Value) -> Vec<&str> {
    let line = verdict["counterexample"]["line"].as_array().unwrap();
    line.iter().map(|ply| ply["move"].as_str().unwrap()).collect()
}

#[test]
fn each_kind_of_claim_is_proved_when_true_and_refuted_when_false() {
    let cases = [
        ("game = 'nim'; winner = ", "'first'", "'second'"),
        ("game = 'nim'; moves = '1:1'; winner = ", "'Second'", "'draw'"),
        ("game = 'hex:size=3'; plies = ", "5", "7"),
        ("game = 'hex:size=3'; winner = 'first'; within = ", "5", "4"),
        ("game = 'nim'; moves = '1:1'; within = 99; winner = ", "'second'", "'first'"),
        ("game = 'tictactoe'; player = 'second'; at_least = ", "'draw'", "'win'"),
        (
            "game = 'tictactoe'; moves = 'b2 b1'; at_least = 'draw'; player = ",
            "'first'",
            "'second'",
        ),
        ("game = 'boxes:size=2x2'; at_least = 'draw'; player = ", "'first'", "'second'"),
        (
            "game = 'octal'; for = { heaps = '0..5' }; nimbers = ",
            "[0, 1, 2, 3, 1, 4]",
            "'0, 1, 2, 3, 1, 5'",
        ),
        (
            "game = 'nim'; for = { misere = [false, true], heaps = [0, 1, 2] }; nimbers = ",
            "[0, 1, 2, 1, 0, 2]",
            "[0, 1, 1, 0, 2, 2]",
        ),
        ("game = 'nim:heaps=1000000-999999,misere=true'; nimber = ", "127", "0"),
        (
            "game = 'hex:size=3'; position = 'x........:o'; winning_moves = ",
            "['B2']",
            "['b2', 'a3']",
        ),
        ("game = 'hex:size=2'; winning_moves = ", "'a2 b1'", "'a2'"),
        (
            "game = 'octal:heaps=4-4-2'; winning_moves = ",
            "'1:1 2:1 1:1:2 2:1:1 3:2'",
            "'1:1 2:1 1:1:2 3:2'",
        ),
        (
            "game = 'hex:size=2'; position = '{p}'; for = { p = ['x...:o', '...x:o'] }; winner = ",
            "'second'",
            "'first'",
        ),
        ("game = 'nim:heaps=2-2'; winning_moves = ", "[]", "['1:1']"),
        ("game = 'sprouts:spots=3'; winning_moves = ", "['2(4)3', '3(4)3[1]']", "['1(4)2']"),
        ("game = 'sprouts'; position = '0.AB|AB'; nimber = ", "2", "1"),
        ("game = 'sprouts:spots=2'; longest = ", "5", "6"),
        ("game = 'nim:heaps=1000000000000-7'; nimber = ", "1000000000007", "0"),
        (
            "game = 'nim:heaps=1000000000000-1000000000000,misere=true'; plies = ",
            "1999999999999",
            "2000000000000",
        ),
        ("game = 'daisy:petals=5000'; winner = ", "'second'", "'first'"),
        ("game = 'octal:code=0.137'; period = ", "34", "17"),
        ("game = 'hex:size=1'; moves = 'a1'; winner = 'first'; plies = ", "0", "1"),
        (
            "game = 'hex:size=7'; moves = 'd1 a1 d2 a2 d3 a3 d4 a4 d5 a5 d6 a6'; winner = ",
            "'first'",
            "'second'",
        ),
        (
            "game = 'teeko:drops=alternate'; moves = 'a1 e1 a2 e2 a3 c5 a4'; winner = ",
            "'first'",
            "'second'",
        ),
    ];
    for (lines, truth, falsehood) in cases {
        for (value, code, verdict) in [(truth, 0, "proved"), (falsehood, 1, "refuted")] {
            let found = verify(&format!("{lines}{value}")).exits(code).json();
            assert_eq!(found["verdict"], verdict, "{lines}");
        }
    }
}

#[test]
fn the_exit_code_follows_what_the_file_expects() {
    verify("game = 'nim'; winner = 'second'; expect = 'refuted'").exits(0);
    verify("game = 'nim'; winner = 'first'; expect = 'refuted'").exits(1);
    let open = verify_with(
        "game = 'hex:size=11'; moves = 'a1'; winner = 'first'",
        "",
        &["--json", "--time-limit", "50ms"],
    );
    assert_eq!(open.exits(3).json()["verdict"], "undecided");
}

#[test]
fn a_range_is_refuted_at_its_first_false_case() {
    verify("game = 'daisy'; winner = 'second'; for = { petals = '3..30' }").exits(0);
    for range in ["'2..9'", "'2..'", "[3, 4, 2]"] {
        let verdict =
            verify(&format!("game = 'daisy'; winner = 'second'; for = {{ petals = {range} }}"))
                .exits(1)
                .json();
        assert_eq!(
            (&verdict["counterexample"]["position"], moves_of(&verdict)),
            (&json!("xx"), vec!["1+2"])
        );
    }
    verify("game = 'octal'; winner = 'first'; for = { heaps = '1..' }").exits(0);
    verify("game = 'octal:code=0.6'; winner = 'first'; for = { heaps = '0..' }").exits(1);
    let far = verify("game = 'octal'; nimber = 1; for = { heaps = '1000..' }").exits(1).json();
    assert_eq!(far["counterexample"]["position"], "1001");
    let twins = verify(
        "game = 'sprouts'; position = '{p}'; winner = 'second'; for = { p = ['0.0', '0+0'] }",
    )
    .exits(0)
    .json();
    assert_eq!(twins["certificates"].as_array().unwrap().len(), 1);
    let late = verify("game = 'octal:code=0.07'; winner = 'first'; for = { heaps = '44..' }")
        .exits(1)
        .json();
    assert_eq!(late["counterexample"]["position"], "55");
}

#[test]
fn a_strategy_is_shown_the_shortest_line_that_beats_it() {
    let replay = |game: &str, rows: &str| {
        let claim = format!("game = '{game}'; strategy = 's.csv'");
        verify_with(&claim, &format!("position,move\n{rows}"), &["--json"])
    };
    replay("nim:heaps=1-2", "1-2,2:1\n0-1,2:1\n1-0,1:1").exits(0);
    let silent = replay("nim:heaps=1-2", "1-2,2:1\n0-1,2:1").exits(1).json();
    assert_eq!(moves_of(&silent), ["2:1", "2:1"]);
    assert_eq!(silent["finding"], "the strategy has no move for 1-0, after 2 plies");
    let beaten = replay("nim:heaps=1-3", "1-3,1:1\n0-2,2:2\n0-1,2:1").exits(1).json();
    assert_eq!(moves_of(&beaten), ["1:1", "2:3"]);
    assert_eq!(beaten["finding"], "the strategy loses in 2 plies");
    replay("nim:heaps=1-2", "1-2,2:1\n1-2,1:1").refuses(&["s.csv: line 3", "line 2 gives"]);
    replay("nim:heaps=1-2", "1-2,2:5").refuses(&["s.csv: line 2", "only 2"]);
}

#[test]
fn a_strategy_may_be_claimed_never_to_lose_or_to_win_in_time() {
    let never_loses = "at_least = 'draw'; player = 'second'; symmetry = true; strategy = ";
    let drawn = verify(&format!("game = 'tictactoe'; {never_loses}'perfect'")).exits(0).json();
    assert_eq!(
        drawn["finding"],
        "by this strategy the second player gets at least a draw, whatever the replies"
    );
    let beaten = verify(&format!("game = 'tictactoe'; {never_loses}'random'")).exits(1).json();
    assert!(beaten["finding"].to_string().contains("loses in"), "{beaten}");
    // Play can go on for ever here.
    verify(&format!("game = 'coins'; moves = 'a1'; {never_loses}'perfect'")).exits(0);

    let in_time = "game = 'nim'; strategy = 'perfect'; winner = 'first'; within = ";
    verify(&format!("{in_time}11")).exits(0);
    let slow = verify(&format!("{in_time}10")).exits(1).json();
    assert_eq!(
        (moves_of(&slow).len(), &slow["finding"]),
        (10, &json!("the strategy has not won after 10 plies"))
    );
}

#[test]
fn an_engine_can_be_the_strategy() {
    verify("game = 'daisy:petals=9'; winner = 'second'; strategy = 'perfect'").exits(0);
    verify("game = 'sprouts:spots=3'; strategy = 'perfect'; symmetry = true").exits(0);
    let beaten = verify("game = 'sprouts:spots=3'; strategy = 'random'").exits(1).json();
    let replayed = run(&["solve", "sprouts", "--json", "--moves", &moves_of(&beaten).join(" ")]);
    assert_eq!(replayed.exits(0).json()["plies"], 0);
    verify("game = 'nim'; strategy = 'perfct'").refuses(&["did you mean `perfect`"]);
    verify("game = 'hex:size=3'; strategy = 'uct:iterations=1'").exits(1);
    verify("game = 'hex:size=3'; strategy = 'uct:time=1s'")
        .refuses(&["line 3", "not deterministic"]);
}

#[test]
fn a_mistake_in_a_claims_file_names_its_line() {
    verify("game = 'nim'; winer = 'first'").refuses(&["c.toml line 3", "did you mean `winner`"]);
    verify("game = 'nim'; winner = 'me'").refuses(&["c.toml line 3", "first, second, draw"]);
    verify("winner = 'first'").refuses(&["c.toml line 1", "game is missing"]);
    verify("game = 'nim'").refuses(&["claims nothing"]);
    verify("game = 'nim'; winner = 'first'; moves = '1:1 9:1'").refuses(&["line 4", "move 2"]);
    verify("game = 'hex:size=2'; nimber = 1").refuses(&["line 3", "impartial"]);
    verify("game = 'hex'; winner = 'first'; for = { size = '1..20' }").refuses(&["size=20"]);
    verify("game = 'teeko'; winner = 'first'; for = { size = '4..' }").refuses(&["no end"]);
    verify("game = 'nim'; at_least = 'draw'").refuses(&["line 3", "needs a player"]);
    verify("game = 'nim'; winner = 'first'; player = 'first'").refuses(&["line 4", "no effect"]);
    verify("game = 'nim'; winner = 'draw'; within = 3").refuses(&["line 4", "needs a winner"]);
    verify("game = 'nim'; nimbers = [1, 2]; for = { heaps = '1..3' }")
        .refuses(&["line 3", "needs 3"]);
    verify("game = 'nim'; winner = 'first'; for = { heaps = '9..3' }")
        .refuses(&["line 4", "empty"]);
    verify("game = 'nim'; winner = 'first'; for = { heaps = '1..99999999999' }")
        .refuses(&["at most 10000"]);
}

#[test]
fn names_stay_text_in_the_summary() {
    let run = verify_with("name = '../<b>|x'; game = 'nim'; winner = 'first'", "", &["--markdown"])
        .exits(0);
    run.prints(r"| ../\<b\>\|x |");
    let certificate =
        verify("name = '../<b>|x'; game = 'nim'; winner = 'first'").json()["certificates"][0]
            .clone();
    assert_eq!(certificate, "results/proofs/certificates/001-b-x.cert");
}

#[test]
fn a_verdict_says_what_was_claimed_whatever_its_name() {
    for (lines, statement) in [
        (
            "game = 'tictactoe'; moves = 'b2 b1'; winner = 'first'",
            "in tictactoe, from the start, after the moves b2 b1: the first player wins",
        ),
        (
            "game = 'daisy'; winner = 'second'; for = { petals = '3..' }",
            "in daisy:petals={petals},misere=false, from the start, for all petals in 3..: the second player wins",
        ),
        (
            "game = 'nim'; position = '{n}-{n}'; nimber = 0; longest = '{2n}'; for = { n = [2, 3] }",
            "in nim:heaps=3-4-5,misere=false, from the position {n}-{n}, for n in 2, 3: the nimber is 0; the longest game lasts {2n} plies",
        ),
        (
            "game = 'tictactoe'; at_least = 'draw'; player = 'second'",
            "in tictactoe, from the start: the second player gets at least a draw",
        ),
        (
            "game = 'nim:heaps=1,misere=true'; nimber = 0; winner = 'second'; within = 1",
            "in nim:heaps=1,misere=true, from the start: the second player wins; the misere Grundy value is 0; the win takes at most 1 plies",
        ),
        (
            "game = 'morra'; strategy = '3/8-5/8'",
            "in morra:rounds=100, from the start: the first player's mix 3/8-5/8 is optimal",
        ),
    ] {
        let lines = format!("name = 'Anything'; {lines}");
        assert_eq!(verify(&lines).exits(0).json()["statement"], statement);
        for options in [&[][..], &["--markdown"]] {
            verify_with(&lines, "", options).exits(0).prints(statement);
        }
    }
}

#[test]
fn a_key_that_has_no_effect_is_an_error() {
    let (nothing, no_effect) = ("changes nothing", "no effect");
    for (lines, cause) in [
        ("game = 'sprouts'; position = '0*3'; winner = 'first'; for = { spots = '1..9' }", nothing),
        ("game = 'nim'; position = '1-2'; winner = 'first'; for = { heaps = 9 }", nothing),
        (
            "game = 'daisy:petals={n}'; position = 'x'; winner = 'first'; for = { n = [1, 2], misere = [true, false] }",
            nothing,
        ),
        ("game = 'octal'; period = 12; for = { heaps = '1..9' }", nothing),
        (
            "game = 'flipping'; position = 'TTH'; within = 2; for = { start = ['THT', 'HHT'] }",
            nothing,
        ),
        ("game = 'hex:size=3'; winner = 'first'; for = { size = [1, 2] }", "overrides that key"),
        ("game = 'nim'; winner = 'first'; symmetry = true", no_effect),
        ("game = 'octal'; period = 12; position = '3'", no_effect),
        ("game = 'weighing'; steps = 3; secret = '1-light'", no_effect),
        ("game = 'hanoi'; best_moves = '1>3'; winning_moves = '1>2'", "not both"),
    ] {
        verify(lines).refuses(&["c.toml line", cause]);
    }
}

#[test]
fn the_certificate_of_an_open_range_holds_the_claim_for_all_sizes() {
    let folder = Folder::new();
    folder
        .write("c.toml", "[[claim]]\ngame = 'daisy'\nwinner = 'second'\nfor = { petals = '3..' }");
    let verdict = folder.run("verify c.toml --json").exits(0).json();
    let checked = folder
        .run(&["check", verdict["certificates"][0].as_str().unwrap(), "--json"])
        .exits(0)
        .json();
    assert_eq!(
        [&checked["position"], &checked["value"], &checked["all_sizes"]],
        [&json!("xxx"), &json!("loss"), &json!(true)]
    );
    assert!(checked["lemmas"].to_string().contains("heap of Kayles"));
}

#[test]
fn what_the_checker_does_not_finish_is_undecided_and_marked_unchecked() {
    let draw = verify_with(
        "game = 'mnk:size=5x5,k=4'; winner = 'draw'",
        "",
        &["--json", "--memory", "12MiB"],
    )
    .exits(3)
    .json();
    assert_eq!([&draw["verdict"], &draw["unchecked"]], ["undecided", "a draw"]);
    assert!(!draw["finding"].to_string().contains(".cert"), "{draw}");

    let large = verify("game = 'weighing:stones=6561,odd=light'; total = 52488").exits(3).json();
    assert!(large["finding"].to_string().contains("at most 52488"), "{large}");
    assert_eq!(large["unchecked"], "the least total is 52488");
}
