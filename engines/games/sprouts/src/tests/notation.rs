//! Moves and positions as text.

use parlour_rules::{Game, Result, Rng};

use super::{State, every_move, listed_moves, position, random_states, sprouts};

fn after(start: &str, moves: &str) -> Result<State> {
    let game = sprouts(1);
    moves.split_whitespace().try_fold(position(start), |state, text| {
        Ok(game.child(&state, &game.parse_move(&state, text)?))
    })
}

#[test]
fn every_labelled_move_reads_back() {
    let game = sprouts(1);
    let given = ["1a2a.1bAb|A1", "ABC|ABC", "AB.1|AB.1", "1ab1ba.0"].map(position);
    for state in [2, 3, 4, 6].into_iter().flat_map(|n| random_states(n, 40)).chain(given) {
        for chosen in every_move(&state) {
            let text = game.move_text(&state, &chosen);
            assert_eq!(game.parse_move(&state, &text), Ok(chosen), "{text} in {state:?}");
        }
    }
}

#[test]
fn moves_mean_what_people_mean() {
    let game = sprouts(1);
    for (start, moves, expected) in [
        ("0*3", "1(4)2", "0.1a1a"),
        ("0*3", "2-1", "0.1a1a"),
        ("0*3", "1(4)1", "0*2.AB|AB"),
        ("0*3", "1(4)1[]", "0*2.AB|AB"),
        ("0*3", "1(4)1[2]", "0.AB|0.AB"),
        ("0*6", "1(7)1[2-4,6]", "0*4.AB|0.AB"),
        ("0*4", "1(5)1[2] 1(6@2)5", "0.2+0*2"),
        ("0*4", "1(5)1[2] 1(6@3)5[3]", "0+0.A|0.A"),
        ("0*4", "1(5)1[2] 1(6)5[3]", "0+0.A|0.A"),
        ("0*2", "1(3)1 1(4)3", "0"),
        ("0*2", "1(3)1 1(4@2)3", "0.2"),
        ("0*3", "1(4)2 1(5)1[3]", "0.A|1aAa"),
        ("0*3", "1(4)2 1(5)1[2-4]", "0.1a2a"),
        ("0*3", "1(4)2 1(5)1[2,3]", "0.1a2a"),
        ("212122", "1(7)4", "12AB|22BA"),
        ("0*3", "1(4)2 4(5)3 1(6)1[4]", "12a1a"),
    ] {
        let reached = after(start, moves).unwrap_or_else(|error| panic!("{moves}: {error}"));
        let expected = position(expected);
        assert_eq!(game.class(&reached), game.class(&expected), "{}", game.diagram(&reached));
    }
}

#[test]
fn an_exclamation_mark_chooses_the_corner() {
    let game = sprouts(1);
    let diagram = |moves| game.diagram(&after("0*3", moves).unwrap());
    assert_eq!(diagram("1(4)2"), "1a1a.0\nregion 1: (1 4 2 4!) (3)");
    assert_eq!(diagram("1(4)2 4(5)3"), "11a1a\nregion 1: (2 1 5! 3 5)");
    assert_eq!(diagram("1(4)2 4!(5)3"), "11a1a\nregion 1: (1 2 5! 3 5)");
    assert_eq!(diagram("1(4)2 3(5)!4"), diagram("1(4)2 4!(5)3"));
}

#[test]
fn the_order_of_the_ends_chooses_between_like_sides() {
    let same = |one, other| after("11.122", one) == after("11.122", other);
    assert!(same("1(6)2[3]", "2(6)1") && same("1(6)2[3]", "2(6)1![3-5]"));
    assert!(!same("1(6)2[3]", "2(6)1[3]"));
}

#[test]
fn bad_moves_are_refused_with_the_cause() {
    for (moves, cause) in [
        ("1", "expected `(` at the end"),
        ("1(4)", "expected a spot's number at the end"),
        ("1(4)2x", "expected the end of the move at `x`"),
        ("1(4)1[2", "expected `]`"),
        ("1(5)2", "the new spot is 4, not `5`"),
        ("0(4)2", "there is no spot `0`; the spots are 1 to 3"),
        ("1(4)1[2-99999999999]", "there is no spot `99999999999`"),
        ("1(4)1[3-2]", "runs backwards"),
        ("1(4)1[2,2]", "listed twice"),
        ("1(4)1[1]", "spot 1 is on the line"),
        ("1(4)2[3]", "encloses nothing"),
        ("1(4)2 4(5)4", "a loop needs two"),
        ("1(4)2 1(5)1 1(6)3", "spot 1 is out of play"),
        ("1(4)1[2] 2(5)3", "would cross another"),
        ("1(4)1[2] 2(5@3)1", "no live spot 3"),
        ("1(4)1[2] 2(5)2[3]", "spot 3 is not in the region"),
        ("1(4)1[2] 1(5)4", "write 1(5@2)4 or 1(5@3)4"),
    ] {
        let message = after("0*3", moves).unwrap_err().to_string();
        assert!(message.contains(cause), "{moves}: {message}");
    }
    let message = |moves| after("2222.0", moves).unwrap_err().to_string();
    assert!(message("1(6)3[5]").contains("ambiguous, as the line parts 2 from 4"));
    assert!(message("1(6)3[2,4]").contains("opposite sides"));
}

#[test]
fn every_dialect_is_read() {
    for (text, written) in [
        ("0.0.0.0.0", "0*5"),
        ("0*2.0", "0*3"),
        ("!", "!"),
        ("2|3", "!"),
        ("0.AB.}AB.}]!", "0.AB|AB"),
        ("0*2.}]1a1a.}]!", "0*2+1a1a"),
        ("0*18|1a1a", "0*18+1a1a"),
        ("1m(13)1m(13)", "1a1a"),
        ("0.Z(26)n(27)|n(26)Z(27)", "0.AB|AB"),
        ("13aa.1b2b.1b2b", "12.1a2a.1a2a"),
        ("1A|A", "12"),
        ("AB|AB+AB|AB", "AB|AB+AB|AB"),
    ] {
        assert_eq!(sprouts(1).position_text(&position(text)), written);
    }
    let deep = "1abcdefghijklm(13)1m(13)lkjihgfedcba";
    let wide = ["ABCDEFGHIJKLMNOPQRSTUVWXYZ(26)"; 2].join("|");
    for text in [deep, &wide] {
        assert_eq!(sprouts(1).position_text(&position(text)), text);
    }
}

#[test]
fn bad_positions_are_refused_with_the_place() {
    for (text, start) in [
        ("", "it is empty"),
        ("0.#", "character 3: `#` is no spot"),
        ("0. 0", "character 3: ` ` is no spot"),
        (".0", "character 1: a spot is missing before"),
        ("0..0", "character 3: a spot is missing before"),
        ("0.|0", "character 3: a spot is missing before"),
        ("0+", "character 2: a spot is missing after"),
        ("0!0", "character 3: nothing may follow"),
        ("10", "character 2: a `0` has no lines"),
        ("0*2A", "character 1: a `0` has no lines"),
        ("0*0", "character 2: `*` needs a count"),
        ("1*2", "character 2: only `0`"),
        ("1a1.1a1", "character 2: this letter comes only once on its boundary"),
        ("0.A+0.A", "character 3: this letter comes only once in its land"),
        ("1A|1A|1A", "character 8: this letter comes a third time"),
        ("1A.1A", "character 5: a spot cannot be on two boundaries"),
        ("abab", "character 4: two letters interleave"),
        ("1Z1Z", "character 2: `Z` needs a number"),
        ("0*2@1", "character 4: `@` belongs to Sprouts on surfaces"),
        ("0*99999999999999999999999", "character 1: a position has at most 330 lives"),
        (&["2"; 111].join("."), "character 221: a region has at most 110 boundaries"),
        (&"3".repeat(5_000), "character 1001: a position has at most"),
    ] {
        let message = sprouts(1).parse_position(text).unwrap_err().to_string();
        assert!(message.starts_with(start), "{text}: {message}");
    }
}

fn jumble(pieces: &str, most: usize, rng: &mut Rng) -> String {
    let pieces: Vec<_> = pieces.split(' ').collect();
    (0..=rng.below(most)).map(|_| pieces[rng.below(pieces.len())]).collect()
}

#[test]
fn any_text_read_as_a_position_is_a_playable_one() {
    let (game, mut rng, mut accepted) = (sprouts(1), Rng::seeded(1), 0);
    let pieces = "0 0. 1 1 2 2 3 a a b A A B A| A1|A . . | + .} ] ! 0*3. m(1) Z(2) n( *. é";
    for _ in 0..100_000 {
        let Ok(state) = game.parse_position(&jumble(pieces, 9, &mut rng)) else { continue };
        accepted += 1;
        assert_eq!(game.class(&position(&game.position_text(&state))), game.class(&state));
        assert_eq!(listed_moves(&state).is_empty(), every_move(&state).is_empty());
        game.playout(&state, &mut rng, &mut Vec::new());
    }
    assert!(accepted > 2_000, "{accepted}");
}

#[test]
fn any_text_read_as_a_move_is_a_legal_one() {
    let (game, mut rng, mut accepted) = (sprouts(1), Rng::seeded(1), 0);
    for state in random_states(5, 30) {
        let (legal, new_spot) = (every_move(&state), state.layout.spots() + 1);
        let parts = format!("# #!;({new_spot}) ({new_spot}@#) - (;# !# #!;[#] [#,#] [#-#]   é[");
        for _ in 0..300 {
            let shape: String = parts.split(';').map(|part| jumble(part, 1, &mut rng)).collect();
            let fill =
                |c: char| if c == '#' { rng.below(new_spot.into()).to_string() } else { c.into() };
            let text: String = shape.chars().map(fill).collect();
            if let Ok(chosen) = game.parse_move(&state, &text) {
                assert!(legal.contains(&chosen), "{text} in {state:?}");
                accepted += 1;
            }
        }
    }
    assert!(accepted > 2_000, "{accepted}");
}
