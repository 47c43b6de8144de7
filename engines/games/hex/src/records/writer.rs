//! Writing SGF.

use std::fmt::Write;

use parlour_catalog::records::Record;
use parlour_games_common::grid::Grid;
use parlour_rules::{Player, Result, Spec, bail};

use crate::board::LONGEST_SIDE;
use crate::game::SWAPPED;

const MOVES_A_LINE: usize = 10;

fn tag(colour: Player) -> char {
    ['B', 'W'][colour.index()]
}

pub(super) fn write(record: &Record, text: &mut String) -> Result<()> {
    let spec: Spec = record.game.parse()?;
    let grid = Grid::parse(spec.get("size").unwrap_or_default(), LONGEST_SIDE)?;
    let moves = record.moves.to_ascii_lowercase();
    // After a swap of sides, names and result go by the final colours, as the winning chain does.
    let is_traded = !grid.is_square() && moves.contains("swap");
    let colour_of = |player: Player| if is_traded { !player } else { player };

    let size = grid.to_string().replace('x', ":");
    let rule = if spec.get("swap") == Some("true") { "swap" } else { "no swap" };
    let version = env!("CARGO_PKG_VERSION");
    let _ = write!(text, "(;FF[4]GM[11]CA[UTF-8]AP[Parlour:{version}]SZ[{size}]RU[{rule}]");
    let [black, white] = Player::BOTH.map(|colour| &record.players[colour_of(colour).index()]);
    let names = [("EV", &record.event), ("RO", &record.round), ("PB", black), ("PW", white)];
    for (name, value) in names {
        value.iter().for_each(|value| write_text(name, value, text));
    }
    let winner = record.outcome.map(|outcome| outcome.winner().map(colour_of));
    let _ = match (winner, record.reason) {
        (None, _) => Ok(()),
        (Some(None), _) => write!(text, "RE[0]"),
        (Some(Some(colour)), None | Some("rules")) => write!(text, "RE[{}+]", tag(colour)),
        (Some(Some(colour)), Some("resign")) => write!(text, "RE[{}+Resign]", tag(colour)),
        (Some(Some(colour)), Some("time")) => write!(text, "RE[{}+Time]", tag(colour)),
        (Some(Some(colour)), _) => write!(text, "RE[{}+Forfeit]", tag(colour)),
    };

    let mut turn = write_setup(record, grid, text)?;
    for (index, written) in moves.split_whitespace().enumerate() {
        let (value, next) = match written.starts_with("swap") {
            false => (written, !turn),
            true if grid.is_square() => ("swap-pieces", !turn),
            true => ("swap-sides", turn),
        };
        text.extend((index % MOVES_A_LINE == 0).then_some('\n'));
        text.extend([';', tag(turn), '['].into_iter().chain(value.chars()).chain([']']));
        turn = next;
    }
    if let (Some(Some(colour)), Some("resign")) = (winner, record.reason) {
        let _ = write!(text, ";{}[resign]", tag(!colour));
    }
    text.push_str(")\n");
    Ok(())
}

/// Returns the colour to move.
fn write_setup(record: &Record, grid: Grid, text: &mut String) -> Result<Player> {
    let position = match &record.setups[..] {
        [] => return Ok(Player::First),
        [(0, position)] if !position.contains(SWAPPED) => position.trim(),
        _ => bail!("stones or a turn can be set up only before the first move"),
    };
    let mut stones = [String::from("AB"), String::from("AW")];
    let turn = grid.parse_position(position, |cell, colour| {
        let _ = write!(stones[colour.index()], "[{}]", grid.cell_text(cell));
    })?;
    text.push_str("\n;");
    text.extend(stones.into_iter().filter(|list| list.ends_with(']')));
    let _ = write!(text, "PL[{}]", tag(turn));
    Ok(turn)
}

fn write_text(name: &str, value: &str, text: &mut String) {
    text.extend([name, "["]);
    for letter in value.chars() {
        text.extend("\\[]".contains(letter).then_some('\\'));
        text.push(if letter.is_control() { ' ' } else { letter });
    }
    text.push(']');
}
