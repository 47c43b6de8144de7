//! `report.html`: one file that needs nothing else.

use std::io::Write;

use askama::Template;
use parlour_arena::journal::{Format, GameResult, GameSetup, Setup};
use parlour_rules::Result;

use super::{Replays, STYLE, script_json};
use crate::numbers::{counted, grouped, percent};
use crate::plots::Plots;
use crate::rated::Rated;
use crate::rating_tables::{self, MOST_CROSSED};
use crate::sections;
use crate::standings::Standings;
use crate::summary::{GameSummary, Summary};
use crate::table::{Block, Section, TextTable};
use crate::tally::{Forfeit, OPENING_LIMIT, Opening};

/// The most openings of a game. The CSV file has the rest.
const SHOWN: usize = 60;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: &'a str,
    is_live: bool,
    preamble: Vec<String>,
    sections: Vec<Section>,
    /// The games for the viewer, if they are known.
    data: Option<String>,
}

const SCRIPT: &str =
    concat!(include_str!("../../assets/board.js"), include_str!("../../assets/viewer.js"));
const TABLE_SCRIPT: &str = include_str!("../../assets/tables.js");
const LIVE_SCRIPT: &str = include_str!("../../assets/live.js");

pub(crate) fn write_report(
    mut out: &mut dyn Write,
    summary: &Summary,
    plots: &Plots,
    replays: &Replays<'_>,
    is_live: bool,
) -> Result<()> {
    let mut sections: Vec<_> = summary.sprt.iter().map(sections::sequential_test).collect();
    if let Some(mut section) = sections::overall(&summary.rated()) {
        section
            .blocks
            .extend(comparisons(&summary.overall, None).into_iter().chain(plots.pictures(None)));
        sections.push(section);
    }
    for (place, game) in summary.games.iter().enumerate() {
        let mut section = sections::game(game);
        section.blocks.extend(comparisons(&game.standings, Some(game.number)));
        section
            .blocks
            .extend(plots.pictures(Some(place)).chain(openings(game)).chain(endings(game)));
        sections.push(section);
    }
    sections.push(reproduction(summary));
    let title = if summary.name.is_empty() { "Tournament" } else { &summary.name };
    let mut preamble = sections::preamble(summary);
    preamble.extend((summary.played > 0).then(|| sample_in_words(replays.count(), summary.played)));
    preamble.extend(summary.overall.rows.iter().any(|row| row.effort.is_some()).then(|| {
        "Times differ from run to run, so they are kept apart: in effort.csv and plots/effort.svg.".into()
    }));
    Ok(Page { title, is_live, preamble, sections, data: Some(script_json(replays)?) }
        .write_into(&mut out)?)
}

/// The page for a file of results, which has no games to replay.
pub(crate) fn write_ratings(out: &mut impl Write, rated: &Rated<'_>, plots: &Plots) -> Result<()> {
    let overall =
        sections::overall(rated).unwrap_or_else(|| sections::standings(rated.scope, rated.overall));
    let mut all = vec![(overall, rated.overall, (rated.games.len() == 1).then_some(0))];
    all.extend((0..).zip(rated.several_games()).map(|(place, game)| {
        (sections::standings(game.label, game.standings), game.standings, Some(place))
    }));
    let filled = |(mut section, standings, game): (Section, _, _)| {
        section.blocks.extend(comparisons(standings, game).into_iter().chain(plots.pictures(game)));
        section
    };
    let preamble = vec![sections::method(rated.overall)];
    let sections = all.into_iter().map(filled).collect();
    Ok(Page { title: "Ratings", is_live: false, preamble, sections, data: None }.write_into(out)?)
}

fn sample_in_words(held: u64, played: u64) -> String {
    let held = if held == played {
        "This page holds every game.".into()
    } else {
        format!(
            "This page holds a sample, {} of the {}: for each pair, seat and result the earliest, \
             so that rare results are among them. The figures count all.",
            grouped(held),
            counted(played, "game")
        )
    };
    format!("A cell of a cross table leads to its games. {held}")
}

fn comparisons(standings: &Standings, game: Option<usize>) -> Vec<Block> {
    let mut blocks = vec![
        Block::Heading("Cross table: the row's wins, draws and losses".into()),
        Block::Table(rating_tables::crosstable(standings, game)),
    ];
    if standings.rows.len() > MOST_CROSSED {
        blocks.push(Block::Line(format!(
            "These are the first {MOST_CROSSED}; crosstable.csv has all."
        )));
    }
    if standings.rows.len() > 2 {
        blocks.extend([
            Block::Heading("Each engine's lead over the next".into()),
            Block::Table(rating_tables::neighbours(standings)),
            Block::Line("differences.csv has the other pairs.".into()),
        ]);
    }
    blocks
}

fn openings(game: &GameSummary) -> Vec<Block> {
    if game.openings.is_empty() {
        return Vec::new();
    }
    let cells = |opening: &Opening| {
        let value = opening.value.map_or("-", |value| match value {
            GameResult::FirstWins => "first mover wins",
            GameResult::SecondWins => "second mover wins",
            GameResult::Draw => "draw",
        });
        let moves = if opening.moves.is_empty() { "(the start)" } else { &opening.moves };
        let record = opening.first_mover;
        [moves.into(), value.into(), percent(record.score()), grouped(record.games())]
    };
    let titles = ["Opening", "True value", "First mover's score", "Games"];
    let table = TextTable::new(titles, &[0, 1], game.openings.iter().take(SHOWN).map(cells))
        .with_column_if(game.grading.is_some(), "True value");
    let mut blocks = vec![Block::Heading("Openings".into()), Block::Table(table)];
    if game.openings.len() > SHOWN {
        let which = if game.openings.len() < OPENING_LIMIT { "all" } else { "the first" };
        let listed = grouped(game.openings.len() as u64);
        let rest = format!("These are the first {SHOWN}; openings.csv has {which} {listed}.");
        blocks.push(Block::Line(rest));
    }
    blocks
}

fn endings(game: &GameSummary) -> Vec<Block> {
    let reasons = game.reasons.iter().map(|(why, &games)| [why.name().into(), grouped(games)]);
    let mut blocks = vec![
        Block::Heading("How the games ended".into()),
        Block::Table(TextTable::new(["Reason", "Games"], &[0], reasons)),
    ];
    if !game.first_forfeits.is_empty() {
        let cells = |Forfeit { round, engine, opponent, reason, message }| {
            [round.to_string(), engine, opponent, reason.name().into(), message]
        };
        let titles = ["Round", "Engine", "Opponent", "Reason", "What happened"];
        let table =
            TextTable::new(titles, &[1, 2, 3, 4], game.first_forfeits.iter().cloned().map(cells));
        blocks.extend([Block::Heading("The first forfeits".into()), Block::Table(table)]);
    }
    blocks
}

fn reproduction(summary: &Summary) -> Section {
    let Setup { program, seed, rounds, games, .. } = &summary.setup;
    let format = match summary.setup.format {
        Format::Gauntlet => "A gauntlet of",
        Format::Sprt(_) => "A sequential test of at most",
        Format::RoundRobin => "A round robin of",
    };
    let game = |game: &GameSetup| {
        let openings = game.openings.clone().unwrap_or("none".into());
        let limits = [game.repetitions, game.ply_limit].map(|limit| match limit {
            0 => "none".into(),
            limit => grouped(limit.into()),
        });
        [game.spec.clone(), openings, game.absent.join(", ")].into_iter().chain(limits)
    };
    let game_titles = ["Game", "Openings", "Left out", "Repetition limit", "Ply limit"];
    let game_table = TextTable::new(game_titles, &[0, 1, 2], games.iter().map(game))
        .with_column_if(games.iter().any(|game| !game.absent.is_empty()), "Left out");
    let anchor = summary.overall.anchor.as_ref();
    let anchor = anchor
        .map(|name| format!(" --anchor='{}'", name.replace('\'', "'\\''")))
        .unwrap_or_default();
    let blocks = vec![
        Block::Line(format!(
            "{format} {} with seed {seed}, played by version {program}. In a round each pair plays \
             one opening from both seats. The same settings give the same games, unless an engine \
             is limited by time or has chance of its own.",
            counted(*rounds, "round")
        )),
        Block::Table(game_table),
        Block::Line("Save this as again.toml, beside any files and programs that it names:".into()),
        Block::Code(summary.setup.tournament_file()),
        Block::Line("This then plays the games again:".into()),
        Block::Code("parlour tournament again.toml --out again".into()),
        Block::Line(
            "The run's journal.jsonl holds every setting and every game. In its folder, this \
             rebuilds the tables, the plots and this page:"
                .into(),
        ),
        Block::Code(format!("parlour report . --prior {}{anchor}", summary.prior)),
    ];
    Section { title: "How to reproduce this".into(), blocks }
}
