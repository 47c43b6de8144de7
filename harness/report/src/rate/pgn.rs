//! The games in a PGN file. Only their tags are read.

use parlour_rules::{Error, Result, bail_if};

use super::cells;
use super::sheet::{Columns, Row};

/// Whether the first line of `text` that is no comment is a tag.
pub(super) fn is_pgn(text: &str) -> bool {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.starts_with(['%', ';', '#']);
    text.lines().find(is_content).is_some_and(|line| !tags_in(line).is_empty())
}

/// The tags with which `line` begins, such as `[White "ash"]`.
fn tags_in(line: &str) -> Vec<(&str, String)> {
    let (mut rest, mut tags) = (line, Vec::new());
    while let Some((name, after)) =
        rest.trim_start().strip_prefix('[').and_then(|tag| tag.split_once('"'))
        && name.trim().chars().all(|c| c.is_alphanumeric() || c == '_')
        && let Some((value, after)) = after.split_once("\"]")
    {
        tags.push((name.trim(), value.replace("\\\"", "\"").replace("\\\\", "\\")));
        rest = after;
    }
    tags
}

/// Shows `each` the games of `text`. White moves first, unless `columns` name other tags.
pub(super) fn for_each_game(
    text: &str,
    columns: &Columns,
    mut each: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let (usual, titles) = (Columns::default(), [&*columns.first, &columns.second, &columns.result]);
    let names = if [&usual.first, &usual.second] == titles[..2] {
        ["White", "Black", titles[2]]
    } else {
        titles
    };
    let mut show = |line: u64, values: [Option<String>; 3]| {
        let tag = |place: usize| {
            let value = values[place]
                .as_deref()
                .map(str::trim)
                .filter(|value| !["", "?"].contains(value) || place == 2);
            value.ok_or_else(|| {
                Error::input(format_args!(
                    "the game has no {} tag, or it names nobody",
                    names[place]
                ))
            })
        };
        let mut show = || {
            let engines = [tag(0)?, tag(1)?];
            let result = cells::result(tag(2)?, engines, [names[0], names[1]])?;
            each(&Row { line, engines, result, round: None, game: "", forfeit: false, moves: None })
        };
        show().map_err(|error| error.at(format_args!("line {line}")))
    };
    // The first line and the tags of the game that is being read.
    let (mut game, mut is_in_moves, mut comment) =
        (None::<(u64, [Option<String>; 3])>, false, None);
    for (number, line) in (1..).zip(text.lines()) {
        let tags = if comment.is_some() { Vec::new() } else { tags_in(line) };
        if tags.is_empty() {
            is_in_moves |= !line.trim().is_empty();
            comment =
                is_in_comment_after(line, comment.is_some()).then(|| comment.unwrap_or(number));
        }
        for (name, value) in tags {
            let place = names.iter().position(|wanted| wanted.eq_ignore_ascii_case(name));
            let is_again =
                |values: &[Option<String>; 3]| place.is_some_and(|place| values[place].is_some());
            if let Some((line, values)) =
                game.take_if(|(_, values)| is_in_moves || is_again(values))
            {
                show(line, values)?;
            }
            let (_, values) = game.get_or_insert_with(|| (number, Default::default()));
            place.into_iter().for_each(|place| values[place] = Some(value.clone()));
            is_in_moves = false;
        }
    }
    bail_if!(
        comment.is_some(),
        "line {}: a comment in braces is never closed",
        comment.unwrap_or(0)
    );
    game.map_or(Ok(()), |(line, values)| show(line, values))
}

fn is_in_comment_after(line: &str, mut is_open: bool) -> bool {
    for byte in line.bytes() {
        match byte {
            b';' if !is_open => break,
            b'{' | b'}' => is_open = byte == b'{',
            _ => {}
        }
    }
    is_open
}
