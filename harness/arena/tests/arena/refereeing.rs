//! Results, draws and grading.

use parlour_arena::Host;
use parlour_arena::journal::{GameRecord, GameResult, Reason};
use parlour_rules::{Player, Value};

use crate::support::{TestHost, engines, play, run_in};

fn seat_of(game: &GameRecord, name: &str) -> Option<Player> {
    Player::BOTH.into_iter().find(|seat| [&game.first, &game.second][seat.index()] == name)
}

#[test]
fn perfect_never_gets_less_than_any_position_it_had() {
    let games = "['nim', 'nim:misere=true', 'daisy', 'daisy:misere=true', 'teeko', 'hex:size=3,swap=true', 'sprouts']";
    let settings =
        format!("games = {games}\nrounds = 6\nformat = 'gauntlet'\nopenings = {{ random = 1 }}");
    let games =
        play(&settings, &["perfect", "random", "uct:iterations=50", "perfect:mistakes=0.01"]);
    let mut mistakes = 0;
    for game in &games {
        let seat = seat_of(game, "perfect").unwrap();
        let grading = game.grading.as_ref().unwrap();
        assert_eq!(grading.moves().count() as u32, game.plies - game.opening_plies);
        for step in grading.moves() {
            assert!(step.after <= step.before, "{game:?}");
            if step.mover == seat {
                assert_eq!(step.after, step.before, "{game:?}");
                assert!(game.result.value_for(seat) >= step.before, "{game:?}");
            }
            mistakes += usize::from(step.after < step.before);
        }
    }
    assert!(mistakes > 50, "{mistakes}");
}

#[test]
fn the_default_ply_limit_lets_a_win_be_finished() {
    let settings = "games = ['teeko']\nrounds = 400\nrepetitions = 0";
    let games = play(settings, &["perfect", "perfect:mistakes=0.02"]);
    let long = games.iter().filter(|game| game.plies >= 300);
    let (won, cut): (Vec<_>, Vec<_>) = long.partition(|game| game.reason == Reason::Rules);
    assert!(won.iter().any(|game| game.plies > 300) && !cut.is_empty());
    for game in cut {
        assert_eq!(game.reason, Reason::PlyLimit);
        let last = game.grading.as_ref().unwrap().moves().last().unwrap();
        let for_perfect =
            if Some(last.mover) == seat_of(game, "perfect") { last.after } else { !last.after };
        assert_eq!(for_perfect, Value::Draw);
    }
}

#[test]
fn a_limit_that_is_set_is_exact() {
    for game in play("games = ['hex']\nply_limit = 7", &["random"; 2]) {
        assert_eq!((game.result, game.reason, game.plies), (GameResult::Draw, Reason::PlyLimit, 7));
    }
}

#[test]
fn the_third_occurrence_draws() {
    let games = play("games = ['teeko']\nopenings = { random = 8 }", &["first-move"; 2]);
    let repeated: Vec<_> = games.iter().filter(|game| game.reason == Reason::Repetition).collect();
    assert!(!repeated.is_empty());
    for game in repeated {
        let mut position = TestHost.game("teeko").unwrap().start();
        let after = |text| position.play(text).map(|()| position.text()).unwrap();
        let texts: Vec<_> = game.moves.split(' ').map(after).collect();
        let counts: Vec<_> =
            texts.iter().map(|text| texts.iter().filter(|other| *other == text).count()).collect();
        assert_eq!(
            (counts.last(), counts.iter().filter(|&&count| count >= 3).count()),
            (Some(&3), 3)
        );
    }
}

#[test]
fn a_plug_in_that_misbehaves_loses() {
    for (spec, reason, message) in [
        ("resigner", Reason::Resign, None),
        ("cheat", Reason::Illegal, Some("played `z99`")),
        ("panicker", Reason::Crash, Some("out of ideas")),
        ("uct:time=1m", Reason::Time, Some("within 30ms")),
    ] {
        for game in play("games = ['hex']\nrounds = 1\ntimeout = '30ms'", &[spec, "random"]) {
            let value = game.result.value_for(seat_of(&game, spec).unwrap());
            assert_eq!((game.reason, value), (reason, Value::Loss));
            let told = game.fault.zip(message);
            assert!(told.map_or(message.is_none(), |(fault, part)| fault.message.contains(part)));
        }
    }
}

#[test]
fn narrow_and_oblong_boards_end_by_the_rules() {
    let sizes = ["1", "1x4", "4x1", "2x5"];
    let specs =
        sizes.map(|size| format!("'hex:size={size}', 'hex:size={size},swap=true'")).join(", ");
    for game in play(&format!("games = [{specs}]"), &["random", "mcts:iterations=20"]) {
        let mut position = TestHost.game(&game.game).unwrap().start();
        position.play_line(&game.moves).unwrap();
        assert_eq!(
            (game.reason, Some(game.result)),
            (Reason::Rules, position.outcome().map(Into::into))
        );
    }
}

#[test]
fn delays_that_keep_coming_forfeit_nobody() {
    let field = engines(&["delayed", "random"]);
    let text = format!("games = ['nim']\nrounds = 1\nmove_time = '10ms'{field}");
    let games = run_in(tempfile::tempdir().unwrap().path(), &text, 1).unwrap();
    assert_eq!(games.iter().map(|game| game.reason).collect::<Vec<_>>(), [Reason::Rules; 2]);
}
