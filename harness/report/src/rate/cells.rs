//! The text of single cells.

use parlour_arena::journal::GameResult;
use parlour_rules::text::quoted;
use parlour_rules::{Error, Result};
use unicode_normalization::UnicodeNormalization;

/// The result in `cell`, of a game between `engines` in columns with these `titles`; `None` for a game
/// that is marked unfinished.
pub(super) fn result(
    cell: &str,
    engines: [&str; 2],
    titles: [&str; 2],
) -> Result<Option<GameResult>> {
    let exact = [GameResult::FirstWins, GameResult::SecondWins, GameResult::Draw];
    if let Some(result) = exact.into_iter().find(|result| result.name() == cell) {
        return Ok(Some(result));
    }
    let score = match folded(cell).trim_start_matches('\'') {
        "*" | "?" => return Ok(None),
        // What a spreadsheet makes of 1-0, which it takes for January 2000.
        "jan-00" | "jan.00" | "jan00" => Some(1.0),
        "draw" | "=" => Some(0.5),
        text => number(text).or_else(|| {
            let (first, second) = text.split_once(['-', '\u{2010}', '–', '—', '−', ':'])?;
            number(first).filter(|first| number(second) == Some(1.0 - first))
        }),
    };
    let score = score.map_or_else(|| by_winner(cell, engines, titles), |score| Ok(Some(score)))?;
    match score {
        Some(1.0) => Ok(Some(GameResult::FirstWins)),
        Some(0.0) => Ok(Some(GameResult::SecondWins)),
        Some(0.5) => Ok(Some(GameResult::Draw)),
        _ => Err(Error::input(format_args!(
            "{} is not a result; write 1-0, 0-1 or 1/2-1/2, the first mover's points or the winner (in a \
             spreadsheet, format the column as text, or it turns results into dates)",
            quoted(cell)
        ))),
    }
}

/// The first mover's points, if `cell` names the winner: as `B+` or `W+R`, or by a colour, a seat or a name.
fn by_winner(cell: &str, engines: [&str; 2], titles: [&str; 2]) -> Result<Option<f64>> {
    let text = folded(cell);
    let (winner, is_sgf) =
        text.split_once('+').map_or((&*text, false), |(winner, _)| (winner, true));
    let has = |seat: usize, colour: &str| {
        let title = folded(titles[seat]);
        title.contains(colour) || [&colour[..1], &format!("p{}", &colour[..1])].contains(&&*title)
    };
    let black = (0..2).find(|&seat| has(seat, "black") || has(1 - seat, "white"));
    // In Hex and Go, whose results are written with a plus, black begins.
    let black = black.or(is_sgf.then_some(0)).ok_or_else(|| {
        Error::input(format_args!(
            "{} is a colour, but the titles of the engines' columns do not say who is white and who is black",
            quoted(cell)
        ))
    });
    let seat = match (engines.iter().position(|&engine| engine == cell), winner) {
        (Some(seat), _) => seat,
        (_, "first") => 0,
        (_, "second") => 1,
        (_, "black") => black?,
        (_, "b") if is_sgf => black?,
        (_, "white") => 1 - black?,
        (_, "w") if is_sgf => 1 - black?,
        _ => return Ok(None),
    };
    Ok(Some(1.0 - seat as f64))
}

/// The whole number in `cell`, unless it is empty.
pub(super) fn count(cell: &str) -> Result<Option<u64>> {
    if cell.is_empty() {
        return Ok(None);
    }
    let whole = || number(&folded(cell)).filter(|n| n.fract() == 0.0 && *n >= 0.0);
    let count = cell.parse().ok().or_else(|| whole().map(|number| number as u64));
    let wrong = || Error::input(format_args!("{} is not a whole number", quoted(cell)));
    count.map(Some).ok_or_else(wrong)
}

/// `text` in lower case and in the plain form of each letter, without spaces.
pub(super) fn folded(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).filter(|c| !c.is_whitespace()).collect()
}

fn number(text: &str) -> Option<f64> {
    match text {
        // The second is a folded ½.
        "1/2" | "1⁄2" => Some(0.5),
        _ => text.replace(',', ".").parse().ok(),
    }
}
