use parlour_arena::journal::{GameRecord, GameResult, Grading, Reason};
use parlour_rules::{Evaluation, Player, Value};

use crate::{Run, setup};

/// A game from the one-move opening `o`. `truths` gives each later position: who is to move, and
/// whether that side wins, draws or loses; a capital gives no distance. Moves are named by their plies.
pub(crate) fn graded(game: &mut GameRecord, truths: &str, result: GameResult) {
    let mut grading = Grading::default();
    let positions = truths.split(' ').count();
    for (truth, distance) in truths.split(' ').zip((0..positions as u64).rev()) {
        let turn = if truth.starts_with('1') { Player::First } else { Player::Second };
        let (value, plies) = match &truth[1..] {
            "w" => (Value::Win, Some(distance)),
            "l" => (Value::Loss, Some(distance)),
            "W" => (Value::Win, None),
            "L" => (Value::Loss, None),
            _ => (Value::Draw, None),
        };
        grading.push(turn, Evaluation::new(value, plies));
    }
    game.moves = (2..=positions).fold("o".into(), |moves, ply| format!("{moves} p{ply}"));
    (game.plies, game.opening_plies) = (positions as u32, 1);
    (game.result, game.grading) = (result, Some(grading));
}

#[test]
fn moves_games_and_openings_are_graded() {
    let games = [
        // a against b: a throws a win to a draw, then the draw; b converts.
        ("1w 2d 1d 2w 1l", GameResult::SecondWins),
        // b against a: a is lost from the opening on, though b has an extra turn.
        ("1w 1w 2l 1w 2l", GameResult::FirstWins),
        // a against b: each throws the win to the other; then a crashes, with a won position.
        ("1w 2w 1w", GameResult::SecondWins),
        // b against a: b throws the win, and a holds the draw.
        ("1w 2d 1d", GameResult::Draw),
    ];
    let run = Run::new(&setup(&["x"], &["a", "b"], 2), |fixture, game| {
        let (truths, result) = games[fixture.number as usize];
        graded(game, truths, result);
        if fixture.number == 2 {
            game.reason = Reason::Crash;
        }
    });
    assert_eq!(
        run.cells("games.csv", "opening_value losing_ply losing_move"),
        ["1-0 4 p4", "1-0  ", "1-0  ", "1-0  "]
    );
    let columns =
        "engine moves moves_in_won wins_thrown moves_in_drawn draws_thrown won_positions converted";
    assert_eq!(run.cells("grading.csv", columns), ["b 7 6 2 1 0 4 3", "a 5 2 2 2 1 2 0"]);
    assert_eq!(run.cells("grading.csv", "mistake_share converted_share")[1], "0.600000 0.000000");
    assert_eq!(
        run.cells("openings.csv", "opening true_value games first_score"),
        ["o 1-0 4 0.375000"]
    );
    let mistakes = run.cells("mistakes.csv", "engine measure distance moves mistakes");
    assert_eq!(mistakes[mistakes.len() - 2..], ["a best-play 2 1 1", "a best-play 4 1 1"]);
    assert!(run.plots().contains(&"mistakes-x.png".into()));
    assert!(run.summary.to_string().contains("60.0% of 5"));
}

#[test]
fn without_true_distances_the_moves_made_stand_in() {
    // The same mistake counts at the same place, however long the game then lasts.
    let run = Run::new(&setup(&["x"], &["a", "b"], 2), |fixture, game| {
        let course = if fixture.round == 1 { "1d 2W 1L" } else { "1d 2W 1L 2W 1L" };
        graded(game, course, GameResult::SecondWins);
    });
    let mistakes = run.cells("mistakes.csv", "engine measure distance moves mistakes low");
    assert_eq!(mistakes[..2], ["a moves-made 1 2 2 0.342380", "a moves-made 2 2 0 0.000000"]);
}
