//! Links to trmph (`#13,a1b2`) and HexWorld (`#11r9c1,b4:sh4`), whose form extends trmph's.

use std::borrow::Cow;

use parlour_catalog::records::Record;
use parlour_rules::text::quoted;
use parlour_rules::{Error, Player, Result, bail};

use super::transcript::{Swap, Transcript};

/// What may stand around a link in a mail or a spreadsheet.
const WRAPPING: [char; 8] = ['<', '>', '"', '\'', ';', ',', ' ', '\t'];
/// Collections of trmph links put one of these after each, for the winner.
const WINNER_MARKS: [&str; 6] = ["0", "1", "2", "b", "r", "w"];
const WORDS: [&str; 8] = [":s", ":S", ":p", ":rb", ":rw", ":fb", ":fw", "swap"];

pub(super) fn read(line: &str) -> Option<Result<Record>> {
    let line = unescaped(line.trim().trim_start_matches(WRAPPING));
    let site = line.split(['#', ' ']).next().unwrap_or_default().to_lowercase();
    let has_address = ["://", "trmph.com/", "hexworld.org/"].iter().any(|part| site.contains(part));
    let fragment = match line.split_once('#') {
        _ if site.contains("trmph.com/") && !site.contains("/hex") => {
            return Some(Err(Error::input("the link is to another game than Hex")));
        }
        None if has_address => {
            return Some(Err(Error::input(
                "the link has no `#` with a board and moves; save the game as SGF and give that file",
            )));
        }
        Some((address, fragment)) if has_address || address.is_empty() => fragment,
        _ => &line,
    };
    // A second `#` begins a comment.
    let fragment = fragment.split('#').next().unwrap_or_default().trim_end();
    let (board, rest) =
        fragment.split_at(fragment.bytes().take_while(u8::is_ascii_alphanumeric).count());
    let is_link = has_address || is_bare_link(board, rest, line.starts_with('#'));
    is_link.then(|| parse(board, moves_in(rest)))
}

fn unescaped(line: &str) -> Cow<'_, str> {
    let escapes = [("%23", "#"), ("%2C", ","), ("%2c", ","), ("%3A", ":"), ("%3a", ":")];
    escapes.iter().fold(line.into(), |line, (escape, plain)| {
        if line.contains(escape) { line.replace(escape, plain).into() } else { line }
    })
}

/// What follows the board, less its comma, which a spreadsheet may have made into something else.
fn moves_in(rest: &str) -> &str {
    let rest = rest.trim_end_matches(WRAPPING).trim_start_matches(['"', ' ', '\t']);
    let rest = rest.strip_prefix([',', ';']).unwrap_or(rest).trim_start_matches(['"', ' ', '\t']);
    match rest.rsplit_once(WRAPPING) {
        Some((moves, mark)) if WINNER_MARKS.contains(&mark) => moves.trim_end_matches(WRAPPING),
        _ => rest,
    }
}

/// Tells `#7,a1`, `#7; a1b2`, `#7,` and `#7c1` from comments such as `#7` and `#1, the best`.
fn is_bare_link(board: &str, rest: &str, has_hash: bool) -> bool {
    let moves = moves_in(rest);
    let is_tight = rest.starts_with(',') && rest[1..].starts_with(moves);
    let is_meant = if moves.is_empty() {
        has_hash && (rest == "," || board.contains("c1"))
    } else if is_tight {
        moves.starts_with(|c: char| c.is_alphabetic() || ":,".contains(c))
    } else {
        rest.contains([',', ';', '\t'])
            && !moves.contains(' ')
            && matches!(moves.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b'1'..=b'9', ..])
    };
    is_meant && size_of_board(board).is_some()
}

/// Letters after the size choose how the board is shown.
fn size_of_board(board: &str) -> Option<&str> {
    let view = board.trim_start_matches(|c: char| c.is_ascii_digit() || c == 'x');
    let is_board = board.starts_with(|c: char| c.is_ascii_digit())
        && view.chars().all(|c| c.is_ascii_digit() || "rcnm".contains(c));
    is_board.then(|| &board[..board.len() - view.len()])
}

/// On HexWorld, the moves after a further comma were taken back.
fn parse(board: &str, moves: &str) -> Result<Record> {
    let size = size_of_board(board).ok_or_else(|| {
        Error::input(format_args!("expected a size and a comma after `#`, not {}", quoted(board)))
    })?;
    let mut transcript = Transcript::new(size)?;
    let (made, taken_back) = moves.split_once(',').unwrap_or((moves, ""));
    play_all(made, &mut transcript)?;
    if !taken_back.trim().is_empty() {
        transcript.set_cursor();
        play_all(taken_back, &mut transcript)?;
    }
    Ok(transcript.finish())
}

fn play_all(moves: &str, transcript: &mut Transcript) -> Result<()> {
    let mut rest = moves.trim();
    while !rest.is_empty() {
        let (text, later) = rest.split_at(move_length(rest));
        let number = transcript.plies + 1;
        play(text, transcript)
            .map_err(|error| error.at(quoted(text)).at(format_args!("move {number}")))?;
        rest = later.trim_start();
    }
    Ok(())
}

fn move_length(text: &str) -> usize {
    let word = WORDS.iter().find(|word| text.starts_with(**word));
    word.map(|word| word.len()).unwrap_or_else(|| {
        let mut ends = text.char_indices().skip(1).filter(|(_, c)| !c.is_ascii_digit());
        ends.next().map_or(text.len(), |(at, _)| at)
    })
}

fn play(text: &str, transcript: &mut Transcript) -> Result<()> {
    let colour = if text.ends_with('b') { Player::First } else { Player::Second };
    match text {
        _ if transcript.record.outcome.is_some() => {
            bail!("the game is already over");
        }
        ":s" | "swap" => transcript.swap(Swap::Pieces)?,
        ":S" => transcript.swap(Swap::Sides)?,
        ":p" => transcript.set_turn(!transcript.turn),
        ":rb" | ":rw" => transcript.give_up(colour, "resign"),
        ":fb" | ":fw" => transcript.give_up(colour, "forfeit"),
        ":" => bail!("expected :s, :S, :p, :rb, :rw, :fb or :fw"),
        // Some write a swap so, but they differ on whether the stone is mirrored.
        _ if transcript.record.moves.eq_ignore_ascii_case(text) => {
            bail!("the cell is taken; for a swap, write :s in its place");
        }
        _ => transcript.place(transcript.turn, transcript.grid.parse_cell(text)?)?,
    }
    Ok(())
}
