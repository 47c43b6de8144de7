//! A game move by move, as SVG or PNG.

use std::path::{Path, PathBuf};

use parlour_catalog::records::Replay;
use parlour_files::check_output;
use parlour_report::panels;
use parlour_rules::text::quoted;
use parlour_rules::{Error, Position, Result, Status, bail_if};

use crate::table::is_picture;
use crate::{Parlour, Start};

/// Returns the files that it wrote, and the frames that they show.
pub fn draw(
    parlour: &Parlour,
    (game, start): (&str, &Start),
    out: &Path,
    frames: Option<&str>,
    separate: bool,
) -> Result<(Vec<String>, Vec<usize>)> {
    bail_if!(!is_picture(out), Error::input("a picture ends with .svg or .png").at(out.display()));
    parlour.on_own_threads(|| {
        let selection = start.games(parlour, game)?;
        let replay = selection.replay(selection.one()?)?;
        let last = replay.plies.len();
        let frames = match frames {
            Some(list) => parse_frames(list, last).map_err(|error| error.at("--frames"))?,
            None => (0..=last).collect(),
        };
        let panels: Vec<_> = frames.iter().map(|&frame| (frame, label(&replay, frame))).collect();
        let sheets: Vec<_> = if separate {
            panels.chunks(1).map(|one| (numbered(out, one[0].0, last), one)).collect()
        } else {
            vec![(out.to_owned(), &panels[..])]
        };

        sheets.iter().try_for_each(|(path, _)| check_output(path))?;
        parlour.begin(format_args!("drawing {}", out.display()));
        let (drawing, title) = (replay.draw()?, replay.game.spec());
        for (path, panels) in &sheets {
            parlour.limits.check()?;
            let shows_end = panels.iter().any(|(frame, _)| *frame == last);
            let sheet = panels::sheet(&title, &caption(&replay, shows_end), &drawing, panels);
            let advice = |error| Error::input(format_args!("{error}; use --frames or --separate"));
            sheet.map_err(advice)?.save_as(path)?;
        }

        Ok((sheets.iter().map(|(path, _)| path.to_string_lossy().into()).collect(), frames))
    })
}

/// One position's picture.
pub fn svg_of(position: &Position) -> Result<String> {
    let label = match position.status() {
        Status::ToMove(mover) => format!("{mover} to move"),
        Status::Over(outcome) => {
            outcome.winner().map_or("a draw".into(), |side| format!("{side} wins"))
        }
    };
    Ok(panels::sheet("", "", &position.draw("")?, &[(0, label)])?.to_svg())
}

/// The frames that a list such as `0,4-6,last` names, in rising order.
fn parse_frames(list: &str, last: usize) -> Result<Vec<usize>> {
    let frame = |text: &str| match text.trim() {
        "last" => Ok(last),
        text => text.parse().ok().filter(|&frame| frame <= last).ok_or_else(|| {
            Error::input(format_args!("expected `last` or 0 to {last}, not {}", quoted(text)))
        }),
    };
    let mut frames = std::collections::BTreeSet::new();
    for item in list.split(',') {
        let (from, to) = item.split_once('-').unwrap_or((item, item));
        let (from, to) = (frame(from)?, frame(to)?);
        bail_if!(from > to, "the range {from}-{to} runs backwards");
        frames.extend(from..=to);
    }
    Ok(frames.into_iter().collect())
}

/// `path` with the frame's number after its stem, padded so that the files sort in order.
fn numbered(path: &Path, frame: usize, last: usize) -> PathBuf {
    let digits = last.to_string().len().max(3);
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{frame:0digits$}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

fn label(replay: &Replay, frame: usize) -> String {
    frame.checked_sub(1).map_or("Start".into(), |made| {
        format!("{frame}. {}", replay.record.spelling(made, &replay.plies[made].text))
    })
}

fn caption(replay: &Replay, shows_end: bool) -> String {
    let mut sentences = Vec::new();
    if let [Some(first), Some(second)] = &replay.record.players {
        sentences.push(format!("{first} against {second}."));
    }
    if let Some(outcome) = replay.end.outcome().or(replay.record.outcome).filter(|_| shows_end) {
        let winner = outcome.winner();
        sentences.push(winner.map_or("A draw.".into(), |side| format!("The {side} player wins.")));
    }
    sentences.join(" ")
}
