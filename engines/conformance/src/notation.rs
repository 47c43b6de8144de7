//! Moves and positions as text, and the move list.

use std::collections::HashSet;

use parlour_rules::{Result, Rng};

use crate::erased::{Move, Rules, State};
use crate::sampling::{require, sample_moves};

pub(crate) fn check(game: &dyn Rules, state: &State, rng: &mut Rng) -> Result<()> {
    check_position(game, state, rng)?;
    if game.ending(state).is_none() {
        check_moves(game, state, rng)?;
    }
    Ok(())
}

fn check_position(game: &dyn Rules, state: &State, rng: &mut Rng) -> Result<()> {
    let text = game.position_text(state);
    require(is_one_word(&text), || "the position's text is not one word".into())?;
    let read = game.parse_position(&text).map_err(|error| error.at("reading the position back"))?;
    let same = game.position_text(&read) == text
        && game.class(&read) == game.class(state)
        && game.ending(&read) == game.ending(state);
    require(same, || format!("it reads back as another position, {}", game.position_text(&read)))?;

    // Whatever a garbled text is taken for must be a state that can be played.
    if let Ok(odd) = game.parse_position(&garble(&text, rng))
        && game.ending(&odd).is_none()
    {
        let chosen = game.random_move(&odd, rng);
        check_move(game, &odd, &chosen)?;
    }
    Ok(())
}

fn check_moves(game: &dyn Rules, state: &State, rng: &mut Rng) -> Result<()> {
    let (moves, complete) = sample_moves(game, state, rng);
    require(!moves.is_empty(), || "the game goes on, but there is no move".into())?;
    let bound = game.move_count_bound(state).unwrap_or(u128::MAX);
    require(moves.len() as u128 <= bound, || "there are more moves than the bound".into())?;
    let mut seen = HashSet::new();
    for listed in &moves {
        let text = check_move(game, state, listed)?;
        require(!complete || seen.insert(text.clone()), || format!("{text} is listed twice"))?;
    }
    let garbled = garble(&game.move_text(state, &moves[rng.below(moves.len())]), rng);
    if let Ok(accepted) = game.parse_move(state, &garbled) {
        let spelling = check_move(game, state, &accepted)?;
        let is_like = |listed| {
            crate::classes::look_alike(
                game,
                &game.child(state, listed),
                &game.child(state, &accepted),
            )
        };
        let is_listed =
            seen.contains(&spelling) || game.merges_moves() && moves.iter().any(is_like);
        let unknown = complete && !is_listed;
        require(!unknown, || format!("{garbled} is accepted, but no listed move is like it"))?;
    }
    Ok(())
}

fn check_move(game: &dyn Rules, state: &State, chosen: &Move) -> Result<String> {
    let text = game.move_text(state, chosen);
    require(is_one_word(&text), || format!("the move `{text}` is not one word"))?;
    let read = game
        .parse_move(state, &text)
        .map_err(|error| error.at(format_args!("reading {text} back")))?;
    let same = game.are_equal(&game.child(state, &read), &game.child(state, chosen))
        && game.move_text(state, &read) == text;
    require(same, || format!("{text} reads back as another move"))?;
    Ok(text)
}

fn is_one_word(text: &str) -> bool {
    !text.is_empty() && !text.contains(char::is_whitespace)
}

/// `text` with one character dropped, doubled or replaced.
fn garble(text: &str, rng: &mut Rng) -> String {
    let strangers: Vec<char> = text.chars().chain("0129azAZ-+:.é".chars()).collect();
    let mut letters: Vec<char> = text.chars().collect();
    let place = rng.below(letters.len());
    match rng.below(4) {
        0 => drop(letters.remove(place)),
        1 => letters.insert(place, letters[place]),
        _ => letters[place] = strangers[rng.below(strangers.len())],
    }
    letters.into_iter().collect()
}
