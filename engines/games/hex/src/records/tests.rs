use std::path::Path;

use parlour_catalog::Catalog;
use parlour_catalog::records::{PlainLine, Record, RecordFormat, RecordReader};
use parlour_rules::{Outcome, Player, Result, Rng};

use super::HexRecords;

/// The other games would only lengthen the build.
fn hex_alone() -> Catalog {
    Catalog::default().with_game(crate::entry())
}

fn read_all(text: &str) -> Vec<Result<Record>> {
    let document = HexRecords.read_document(text).map(Iterator::collect);
    document.unwrap_or_else(|| HexRecords.read_line(text).into_iter().collect())
}

#[track_caller]
fn read(text: &str) -> Record {
    let [record] = &read_all(text)[..] else { panic!("not one record: {text}") };
    record.clone().unwrap()
}

/// The game and the position that `solve hex` would take.
fn position(text: &str) -> Result<(String, String)> {
    let catalog = hex_alone();
    let (reader, mut found) = (RecordReader::new(&catalog, Some("hex"))?, None);
    reader.read(text, Path::new(""), PlainLine::Position, &mut |record| {
        found = Some(reader.position(record?)?);
        Ok(())
    })?;
    Ok(found.map(|(game, position)| (game.any().spec(), position.text())).unwrap())
}

#[test]
fn every_dialect_gives_its_moves() {
    let swapped = "size=5,swap=true";
    for (text, keys, moves) in [
        ("(;GM[11];B[A1];W[K11])", "size=11", "a1 k11"),
        ("(;gm[11]sz[ 4:3 ]\n;b[d3]\r\n ; w [a1] )", "size=4x3", "d3 a1"),
        ("(;GaMe[11]SiZe[5:5];Black[a2])", "size=5", "a2"),
        (
            r"(;SZ[5]C[a \] (;B[e5\]) \\];B[a1](;W[b1](;B[c1])(;B[d1]))(;W[e1]))",
            "size=5",
            "a1 b1 c1",
        ),
        ("(;GM[11]SZ[5];B[a2];W[SWAP-PIECES];B[c4])", swapped, "a2 swap c4"),
        ("(;GM[11]SZ[5];B[a2];W[swap-sides];W[c4];B[e1])", swapped, "a2 swap d3 a5"),
        ("(;AP[HexGui:0.9.GIT]GM[11]SZ[5];B[a2];W[swap-pieces];W[c4])", swapped, "a2 swap d3"),
        ("(;AP[HexGui:0.10.GIT]GM[11]SZ[5];B[a2];W[swap-pieces];B[c4])", swapped, "a2 swap c4"),
        ("(;GM[11]SZ[4:3];B[a2];W[swap-sides];W[c1])", "size=4x3,swap=true", "a2 swap c1"),
        ("(;FF[4]SZ[5];W[ab];B[swap];W[cd];B[resign])", swapped, "a2 swap c4"),
        ("(;GM[11]SZ[5]RU[No swap];B[ab])", "size=5,swap=false", "a2"),
        ("https://hexworld.org/board/#5c1, a1b2 ", "size=5", "a1 b2"),
        ("\"#5\";\"a1b2\"", "size=5", "a1 b2"),
        ("#5\ta1b2\tb", "size=5", "a1 b2"),
        ("#5c1,,a1b2 # taken back", "size=5", "a1 b2"),
        ("#5,", "size=5", ""),
        ("#13,a1b12C3", "size=13", "a1 b12 c3"),
        ("http://www.trmph.com/hex/board#13,a1b2 1", "size=13", "a1 b2"),
        ("<https://hexworld.org/board/#5r9c1,a2:sc4:rw>", swapped, "a2 swap c4"),
        ("hexworld.org/board/#5nc1%2Ca2%3ASc4", swapped, "a2 swap d3"),
        ("https://hexworld.org/board/#4x3c1", "size=4x3", ""),
        ("\"5,a1b2\";; ", "size=5", "a1 b2"),
    ] {
        let record = read(text);
        assert_eq!((record.game, &*record.moves), (format!("hex:{keys}"), moves), "{text}");
        assert!(record.setups.is_empty() && record.warnings.is_empty(), "{text}");
    }
}

#[test]
fn a_position_is_the_board_that_the_writer_saw() {
    for (text, swap, board) in [
        ("(;SZ[3]AB[a1:b2]AW[c3]PL[W];AE[b1])", false, "x..xx...o:o"),
        ("(;SZ[3];B[a1];B[b1];W[c1];B[pass])", false, "xxo......:o"),
        ("(;SZ[3];B[a2];W[swap-pieces])", true, ".o.......:x"),
        ("(;SZ[3];B[a2];W[swap-sides];W[c1])", true, "..ox.....:x"),
        ("(;SZ[3];B[a2];W[swap-sides];W[c1];AB[b1]AE[a2])", true, ".xo......:x"),
        // The swap is spent, which only the rule can say of a board with one black stone.
        ("(;AP[HexGui:0.9]SZ[3];B[a2];W[swap-pieces])", false, "...x.....:o"),
        ("(;SZ[3:2];B[a2];W[swap-sides];AW[c1])", true, "..xo..:x:swapped"),
        ("#3c1,a1b1,c1a2", false, "xo.......:x"),
        ("#3,a1:pb1", false, "xx.......:o"),
    ] {
        let (game, position) = position(text).unwrap();
        assert_eq!((game.ends_with("true"), &*position), (swap, board), "{text}");
    }
}

#[test]
fn little_golem_names_need_no_escapes() {
    for name in ["plain", "Shumacher;]", "[bot] x", "a]b[c", r"slash\", ":-]) ok", "];"] {
        let record = read(&format!("(;FF[4]PB[{name}]PW[{name}]SZ[5]RE[B];W[ab];B[resign])"));
        assert_eq!(record.players, [Some(name.into()), Some(name.into())]);
        assert_eq!((&*record.game, &*record.moves), ("hex:size=5", "a2"));
        assert_eq!(record.outcome, Some(Outcome::win(Player::First)));
    }
}

#[test]
fn the_winner_is_a_player_and_not_a_colour() {
    for (text, winner) in [
        ("#5,a2:sc4:rb", Player::Second),
        ("#5,a2:Sc4:rb", Player::First),
        ("(;SZ[5];B[a2];W[forfeit])", Player::First),
        ("(;SZ[5]PW[one]RE[W+R];B[a2];W[swap-sides];W[a1];B[resign])", Player::First),
        ("(;SZ[5]PB[one]RE[B+R];B[a2];W[swap-sides];W[a1];B[resign])", Player::First),
    ] {
        let record = read(text);
        assert_eq!(record.outcome, Some(Outcome::win(winner)), "{text}");
        assert_eq!(record.players[0].is_some(), text.contains("one"), "{text}");
    }
}

#[test]
fn faults_are_named_with_their_place() {
    for (text, message) in [
        ("(;GM[1]SZ[9];B[aa])", "`GM[1]` is not Hex"),
        ("(;SZ[19]KM[6.5];B[pd])", "a game of Go"),
        ("(;SZ[20])", "size `20`: expected a number from 1 to 19"),
        ("(;SZ[3]\n;B[a1]\n;W[a1])", "line 3: move 2: `W[a1]`: the cell is taken"),
        ("(;SZ[3];B[d1])", "expected a cell from a1 to c3"),
        ("(;SZ[3];B[a1]W[a2])", "two moves"),
        ("(;SZ[3];B[a1]", "a `)` is missing"),
        ("(;SZ[3];B[a1", "no closing `]`"),
        ("(;SZ[3];B[a1]);W[a2])", "moves follow the `)`"),
        ("(;SZ[3];B[a1];W[a2];B[swap-pieces])", "only the second move"),
        ("(;SZ[3:2];B[a1];W[swap-pieces];B[a2])", "no mirror image"),
        ("(;SZ[3];B[a1];W[swap-sides];B[a2])", "White must move next"),
        ("#2,a1b1a2b2", "move 4: `b2`: the game is already over"),
        ("http://trmph.com/hex/board#3a1b2", "expected a size and a comma"),
        ("#3,a1a1", "write :s"),
        ("#3,a1:x", "expected :s"),
        ("#3,a1é", "move 2: `é`"),
        ("https://trmph.com/havannah/board#8,a1", "another game"),
        ("https://example.org/game/1", "no `#`"),
    ] {
        let error = position(text).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn comments_and_notation_are_no_records() {
    for text in [
        "# 7,a1",
        "#7",
        "#1, the best",
        "#1,2 and 3",
        "#7 a1",
        "#7,,,",
        "a1 b2",
        "a1,b2",
        "x..o:x",
        "# (;B[a1])",
    ] {
        assert!(read_all(text).is_empty(), "{text}");
    }
}

#[test]
fn a_bad_game_hides_no_other_and_nesting_has_no_limit() {
    let deep = format!("(;SZ[3];B[a1]{}{})", "(;C[]".repeat(100_000), ")".repeat(100_000));
    let records = read_all(&format!("Dear all (hello),\n(;SZ[3];B[z9])\n{deep}"));
    assert!(records[0].is_err());
    assert_eq!(
        records[1].as_ref().map(|record| (&*record.place, &*record.moves)),
        Ok(("line 3", "a1"))
    );
}

#[test]
fn written_games_read_back_alike() {
    let (catalog, mut rng) = (hex_alone(), Rng::seeded(1));
    for round in 0..300 {
        let (columns, rows) = (2 + rng.below(3), 2 + rng.below(3));
        let game =
            catalog.game(&format!("hex:size={columns}x{rows},swap={}", round % 4 > 0)).unwrap();
        let (mut position, mut record) = (game.any().start(), Record::default());
        let resigns_after = rng.below(20);
        while position.outcome().is_none() && record.plies() < resigns_after {
            let swaps = record.plies() == 1 && round % 4 > 1;
            let text = if swaps { "swap".into() } else { position.random_move(&mut rng).unwrap() };
            position.play(&text).unwrap();
            record.push(&text);
        }
        record.game = game.any().spec();
        record.players = [Some(r"a\]PW[é:".into()), Some("b]);B[a1]".into())];
        record.outcome = position.outcome().or(Some(Outcome::win(!position.turn())));
        record.reason = position.outcome().is_none().then_some(["resign", "time"][rng.below(2)]);

        let mut text = String::new();
        HexRecords.write(&record, &mut text).unwrap();
        let parts =
            |one: Record| (one.game, one.moves, one.setups, one.players, one.outcome, one.reason);
        assert_eq!(parts(read(&text)), parts(record), "{text}");
    }
}

#[test]
fn damaged_records_never_panic() {
    let samples = [
        "(;GM[11]SZ[3]PB[é\\]]AB[a1:b1];W[c3](;B[swap-sides];W[resign])(;B[]))",
        "(;SZ[3]PB[a]];W[ab];B[swap];W[cc])",
        "https://hexworld.org/board/#3r9c1,a2:Sb1:p,c3:rb",
    ];
    let mut rng = Rng::seeded(2);
    let readable = (0..3000).filter(|round| {
        let mut letters: Vec<char> = samples[round % samples.len()].chars().collect();
        for _ in 0..=rng.below(3) {
            let (from, to) = (rng.below(letters.len()), rng.below(letters.len()));
            letters[to] = letters[from];
        }
        position(&String::from_iter(letters)).is_ok()
    });
    assert!((100..2900).contains(&readable.count()));
}

#[test]
fn what_follows_the_cursor_or_a_bare_swap_leaves_the_position_alone() {
    for (text, expected) in [
        ("#3c1,b2,:p", "....x....:o"),
        ("#3c1,b2:p,a1", "....x....:x"),
        ("(;GM[11]SZ[3];B[b2]IP[];AW[b1][c1][a1])", "....x....:o"),
        ("(;GM[11]SZ[3];B[b1];W[swap];B[pass];W[a1])", "o..o.....:x"),
    ] {
        assert_eq!(position(text).unwrap().1, expected, "{text}");
    }
    let mut passed = read("#3c1,a1:pb2");
    passed.truncate(1).unwrap();
    assert_eq!(passed.setups, []);
}
