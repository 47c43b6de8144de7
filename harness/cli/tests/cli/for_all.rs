//! Claims over a range with no end, and the theorems behind them.

use serde_json::json;

use crate::support::{Folder, run};
use crate::verify::{verify, verify_with};

#[test]
fn an_open_range_is_proved_or_refuted_at_its_first_false_case() {
    for (lines, truth, falsehood, case) in [
        ("game = 'octal:heaps={12n+71}'; nimber = ", "7", "4", "n=0"),
        ("nimber = 8; game = 'octal:heaps=", "{12n+69}'", "{12n+33}'", "n=2"),
        ("winner = 'second'; game = 'octal'; position = ", "'{n}-{n}'", "'{2n}-{n}'", "n=1"),
        ("winner = 'first'; game = 'hex:size=", "{n+1}'", "19x{n+1}'", "n=19"),
        ("winner = 'second'; game = 'hex:size=", "{n+1}x{n+2}'", "{2n+1}x{n+4}'", "n=3"),
        ("winner = 'second'; game = 'hex:swap=true,size=", "{n+2}'", "{n+1}'", "n=0"),
        (
            "game = 'sprouts:spots={n+1}'; shortest = '{2n+2}'; longest = ",
            "'{3n+2}'",
            "'{4n+2}'",
            "n=1",
        ),
        ("game = 'sprouts:spots={n+110}'; shortest = ", "'{2n+220}'", "220", "n=1"),
    ] {
        let verdict = |end| verify(&format!("for = {{ n = '0..' }}; {lines}{end}"));
        assert_eq!(verdict(truth).exits(0).json()["verdict"], "proved");
        let finding = verdict(falsehood).exits(1).json()["finding"].to_string();
        assert!(finding.starts_with(&format!("\"{case}: ")), "{lines}: {finding}");
    }
}

#[test]
fn an_open_range_must_be_linear_in_the_sizes_alone() {
    for lines in [
        "game = 'nim:heaps={n}'; winner = 'first'",
        "game = 'octal:heaps=1{n}'; winner = 'first'",
        "game = 'octal:code=0.7{n},heaps={n}'; winner = 'first'",
        "game = 'octal:heaps={n}'; nimber = '{n}'",
        "game = 'octal:heaps={n},misere=true'; nimber = 1",
        "game = 'octal:heaps={n}'; nimbers = [1, 2]",
        "game = 'hex:size={n}'; moves = 'a1'; winner = 'first'",
        "game = 'sprouts:spots={n}'; winner = 'first'",
        "game = 'sprouts:spots={n}'; shortest = '2{n}'",
    ] {
        verify(&format!("for = {{ n = '1..' }}; {lines}")).refuses(&["c.toml line", "end"]);
    }
}

#[test]
fn a_game_with_no_small_quotient_is_undecided_unless_a_small_case_refutes_it() {
    let claim = "game = 'octal:code=0.6,misere=true'; for = { heaps = '500..' }; winner = 'first'";
    assert!(verify(claim).exits(3).json()["finding"].to_string().contains("misere quotient"));
    verify(&claim.replace("500", "1")).exits(1);
}

#[test]
fn a_verdict_by_strategy_stealing_says_that_it_gives_no_strategy() {
    for (game, winner, theorem, has_none) in [
        ("hex:size=19", "first", "strategy-stealing", true),
        ("hex:size=10x11", "second", "pairing", false),
        ("hex:size=5", "first", "cannot cross", false),
    ] {
        let verdict = verify(&format!("game = '{game}'; winner = '{winner}'")).exits(0).json();
        assert!(verdict["lemmas"].to_string().contains(theorem), "{verdict}");
        assert_eq!(verdict["finding"].to_string().contains("gives no strategy"), has_none);
    }
    let after_a_move = "game = 'hex:size=19'; moves = 'a1'; winner = 'second'";
    verify_with(after_a_move, "", &["--time-limit", "50ms"]).exits(3);
}

#[test]
fn perfect_plays_the_pairing() {
    let folder = Folder::new();
    for (game, seat) in [
        ("hex:size=8x7", "first"),
        ("hex:size=7x9", "second"),
        ("hex:size=8x7,swap=true", "second"),
    ] {
        let engines = "[[engine]]\nspec = 'perfect'\n[[engine]]\nspec = 'mcts:iterations=300'";
        folder.write("t.toml", format!("games = ['{game}']\nrounds = 1\n{engines}"));
        folder.run(&["tournament", "t.toml", "--out", game]).exits(0);
        let rows = folder.rows(&format!("{game}/games.csv"));
        let own = rows.iter().find(|row| row[seat] == "perfect").unwrap();
        assert_eq!(own["result"], if seat == "first" { "1-0" } else { "0-1" });
    }
}

#[test]
fn misere_kayles_and_daisy_are_solved_at_any_size() {
    for (game, value) in [
        ("octal:heaps=1000000000000-1000000000000-1-1,misere=true", "loss"),
        ("octal:heaps=18446744073709551615,misere=true", "win"),
        ("daisy:petals=10000,misere=true", "loss"),
    ] {
        assert_eq!(
            run(&["solve", game, "--json"]).exits(0).json()["value"],
            json!(value),
            "{game}"
        );
    }
    let played =
        run("match daisy:petals=300,misere=true perfect random --rounds 1 --json").exits(0);
    assert_eq!(played.json()["games"][0]["match"]["games"], 2);
    verify("game = 'octal:misere=true'; quotient_order = 40; period = 12; preperiod = 71").exits(0);
    verify("game = 'octal:misere=true'; quotient_order = 41").exits(1);
    verify("game = 'octal:heaps=1000000000000-5,misere=true'; winner = 'first'").exits(0);
}
