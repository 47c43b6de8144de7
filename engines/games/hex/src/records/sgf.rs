//! What the properties of an SGF game mean, in each program's dialect.

use parlour_catalog::records::Record;
use parlour_games_common::grid::Grid;
use parlour_rules::text::quoted;
use parlour_rules::{Error, Outcome, Player, Result, bail, bail_if};

use super::syntax::{MainLine, Node};
use super::transcript::{Swap, Transcript};

const BLACK: Player = Player::First;
const WHITE: Player = Player::Second;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Standard,
    /// Up to 0.9 it wrote `swap-pieces` and meant `swap-sides`.
    OldHexGui,
    /// It tags Black's moves `W`, and its swap is of pieces.
    LittleGolem,
}

pub(super) fn read(MainLine { nodes, skipped }: &MainLine<'_>) -> Result<Record> {
    let place = format!("line {}", nodes[0].line);
    let property = |name: &str| nodes.iter().find_map(|node| node.get(name));
    let mut transcript = board(&property).map_err(|error| error.at(&place))?;
    let dialect = dialect(&property, nodes);
    for (index, node) in nodes.iter().enumerate() {
        let later = &nodes[index + 1..];
        apply(node, later, dialect, &mut transcript)
            .map_err(|error| error.at(format_args!("line {}", node.line)))?;
        if transcript.record.outcome.is_some() {
            if later.iter().any(|node| move_of(node).is_some()) {
                let warning = "the moves after the game's end are left out";
                transcript.record.warnings.push(warning.into());
            }
            break;
        }
    }

    let text = |name| property(name).filter(|text| !["", "null"].contains(text)).map(String::from);
    let stated = property("RE").and_then(result);
    // After a swap of sides, names and result go by the final colours, unless a resignation shows
    // that they go by the first.
    let resigned = transcript.record.outcome;
    let is_by_first_colours = resigned.is_some() && resigned == stated.map(|(outcome, _)| outcome);
    let is_traded = transcript.sides_are_traded() && !is_by_first_colours;
    let mut record = transcript.finish();
    record.players = if is_traded { ["PW", "PB"] } else { ["PB", "PW"] }.map(text);
    if let Some((outcome, reason)) = stated {
        let traded = outcome.winner().filter(|_| is_traded).map(|colour| Outcome::win(!colour));
        record.outcome = record.outcome.or(traded).or(Some(outcome));
        record.reason = record.reason.or(reason);
    }
    for words in skipped.iter().map(|text| text.trim()).filter(|text| !text.is_empty()) {
        record.warnings.push(format!("text outside the game is left out: {}", quoted(words)));
    }
    (record.event, record.round, record.place) = (text("EV"), text("RO"), place);
    Ok(record)
}

fn board<'a>(property: &impl Fn(&str) -> Option<&'a str>) -> Result<Transcript> {
    match property("GM") {
        Some("11") => {}
        Some(other) => {
            let found = quoted(&format!("GM[{other}]"));
            bail!("{found} is not Hex, which is GM[11]");
        }
        None if property("KM").is_some() => {
            bail!("with a komi and no GM[11], this is a game of Go");
        }
        None => {
            if let Some(event) =
                property("EV").filter(|event| names_another_game(event, property("SO")))
            {
                bail!("{} names another game than Hex", quoted(&format!("EV[{event}]")));
            }
        }
    }
    let mut transcript = Transcript::new(&property("SZ").unwrap_or("11").replace(':', "x"))?;
    let rules = property("RU").unwrap_or_default().to_lowercase().replace([' ', '-'], "");
    transcript.swap_rule = match &*rules {
        "swap" => Some(true),
        "noswap" => Some(false),
        _ => None,
    };
    Ok(transcript)
}

/// Little Golem writes no `GM`, and its events are named as `havannah.in.size8` is.
fn names_another_game(event: &str, source: Option<&str>) -> bool {
    const OTHERS: [&str; 10] = [
        "havannah",
        "twixt",
        "go",
        "reversi",
        "gomoku",
        "connect",
        "amazons",
        "breakthrough",
        "dvonn",
        "y",
    ];
    let event = event.to_lowercase();
    let game = event.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_little_golem =
        source.is_some_and(|source| source.to_lowercase().contains("littlegolem"));
    let is_coded = event.contains('.') && !event.contains(' ');
    !event.contains("hex")
        && (is_coded && is_little_golem
            || OTHERS.contains(&game) && (is_coded || is_little_golem || game.len() > 4))
}

fn dialect<'a>(property: &impl Fn(&str) -> Option<&'a str>, nodes: &[Node]) -> Dialect {
    let lower = |name| property(name).unwrap_or_default().to_lowercase();
    let is_set_up = ["AB", "AW", "PL"].iter().any(|name| property(name).is_some());
    if let Some((WHITE, text)) = nodes.iter().find_map(move_of).filter(|_| !is_set_up) {
        let is_two_letters = text.len() == 2 && text.bytes().all(|b| b.is_ascii_alphabetic());
        if lower("SO").contains("littlegolem") || is_two_letters && property("GM").is_none() {
            return Dialect::LittleGolem;
        }
    }
    let program = lower("AP");
    let minor = program.strip_prefix("hexgui:0.").unwrap_or_default();
    match minor.bytes().take_while(u8::is_ascii_digit).count() {
        1 => Dialect::OldHexGui,
        _ => Dialect::Standard,
    }
}

fn move_of(node: &Node) -> Option<(Player, &str)> {
    node.get("B").map(|text| (BLACK, text)).or(node.get("W").map(|text| (WHITE, text)))
}

fn apply(node: &Node, later: &[Node], dialect: Dialect, transcript: &mut Transcript) -> Result<()> {
    let (moves, others): (Vec<_>, Vec<_>) =
        node.properties.iter().partition(|(name, _)| name == "B" || name == "W");
    bail_if!(moves.len() > 1, "a node has two moves; a `;` is missing between them");
    let shown = |name: &str, value: &str| quoted(&format!("{name}[{value}]"));
    // A turn that stands beside a move is that move's own.
    for (name, value) in others.iter().filter(|(name, _)| name != "PL" || moves.is_empty()) {
        set_up(name, value.trim(), transcript).map_err(|error| error.at(shown(name, value)))?;
    }
    if let Some((name, value)) = moves.first() {
        let number = transcript.plies + 1;
        let colour = if (name == "B") != (dialect == Dialect::LittleGolem) { BLACK } else { WHITE };
        play(colour, &value.trim().to_lowercase(), later, dialect, transcript)
            .map_err(|error| error.at(shown(name, value)).at(format_args!("move {number}")))?;
    }
    if node.get("IP").is_some() {
        transcript.set_cursor();
    }
    Ok(())
}

fn set_up(name: &str, value: &str, transcript: &mut Transcript) -> Result<()> {
    let stone = match name {
        "AB" => Some(BLACK),
        "AW" => Some(WHITE),
        "AE" => None,
        "PL" => {
            transcript.set_turn(match &*value.to_lowercase() {
                "b" | "black" | "1" => BLACK,
                "w" | "white" | "2" => WHITE,
                _ => bail!("expected B or W"),
            });
            return Ok(());
        }
        _ => return Ok(()),
    };
    if value.is_empty() {
        return Ok(());
    }
    // Two corners stand for all the cells between them.
    let grid = transcript.grid;
    let (from, to) = value.split_once(':').unwrap_or((value, value));
    let (from, to) = (cell(grid, from)?, cell(grid, to)?);
    let span = |one: usize, other: usize| one.min(other)..=one.max(other);
    for row in span(from / grid.columns, to / grid.columns) {
        for column in span(from % grid.columns, to % grid.columns) {
            transcript.set_stone(row * grid.columns + column, stone);
        }
    }
    Ok(())
}

fn play(
    colour: Player,
    text: &str,
    later: &[Node],
    dialect: Dialect,
    transcript: &mut Transcript,
) -> Result<()> {
    match text {
        "resign" => transcript.give_up(colour, "resign"),
        "forfeit" => transcript.give_up(colour, "forfeit"),
        "" | "pass" => transcript.set_turn(!colour),
        "swap" | "swap-pieces" | "swap-sides" => {
            return transcript.swap(swap_kind(text, later, dialect, transcript.grid)?);
        }
        _ => return transcript.place(colour, cell(transcript.grid, text)?),
    }
    Ok(())
}

/// Programs confuse the two names, but White moves next only after a swap of sides.
fn swap_kind(text: &str, later: &[Node], dialect: Dialect, grid: Grid) -> Result<Swap> {
    let is_stone = |(_, text): &(Player, &str)| text.len() <= 3 && !text.is_empty();
    let next = later.iter().find_map(move_of).filter(is_stone).map(|(colour, _)| colour);
    let says_sides = text == "swap-sides" || dialect == Dialect::OldHexGui;
    match next {
        _ if dialect == Dialect::LittleGolem => Ok(Swap::Pieces),
        Some(WHITE) => Ok(Swap::Sides),
        Some(BLACK) if says_sides => Err(Error::input(
            "this swaps sides (as any swap does in HexGui up to 0.9), so White must move next, not Black",
        )),
        None if says_sides || text == "swap" && !grid.is_square() => Ok(Swap::Sides),
        _ => Ok(Swap::Pieces),
    }
}

/// Reads `c2`, or `cb` as Go has it.
fn cell(grid: Grid, text: &str) -> Result<usize> {
    match *text.trim().to_ascii_lowercase().as_bytes() {
        [column, row @ b'a'..=b'z'] => {
            grid.parse_cell(&format!("{}{}", char::from(column), row - b'a' + 1))
        }
        _ => grid.parse_cell(text.trim()),
    }
}

/// The outcome by colour, and the reason.
fn result(text: &str) -> Option<(Outcome, Option<&'static str>)> {
    let text = text.to_lowercase();
    let (winner, how) = text.split_once('+').unwrap_or((&text, ""));
    let outcome = match winner.trim() {
        "b" | "black" => Outcome::win(BLACK),
        "w" | "white" => Outcome::win(WHITE),
        "0" | "draw" => Outcome::DRAW,
        _ => return None,
    };
    let reason = ["resign", "time", "forfeit"].into_iter().find(|word| word.starts_with(how));
    Some((outcome, reason.filter(|_| !how.is_empty())))
}
