//! `report.html`: one file that needs nothing else.

use std::io::Write;

use askama::Template;
use parlour_arena::journal::{Format, GameResult, GameSetup, Setup};
use parlour_rules::Result;

use super::{Replays, STYLE, script_json};
use crate::numbers::{counted, grouped, percent};
use crate::plots::Plot;
use crate::sections;
use crate::standings::Standings;
use crate::summary::{GameSummary, Summary};
use crate::table::{Block, GamesLink, Section, TextTable};
use crate::tally::{Forfeit, OPENING_LIMIT, Opening};

/// The most engines in a cross table, and the most openings of a game. The CSV files have the rest.
const SHOWN: usize = 60;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: &'a str,
    preamble: Vec<String>,
    sections: Vec<Section>,
    data: String,
}

const SCRIPT: &str =
    concat!(include_str!("../../assets/board.js"), include_str!("../../assets/viewer.js"));

pub(crate) fn write_report(
    out: &mut impl Write,
    summary: &Summary,
    plots: &[Plot],
    replays: &Replays<'_>,
) -> Result<()> {
    let pictures = |game: Option<usize>| {
        let chosen = plots.iter().filter(move |plot| plot.game == game);
        chosen.map(|plot| Block::Picture(plot.figure.to_svg()))
    };
    let mut sections: Vec<_> = summary.sprt.iter().map(sections::sequential_test).collect();
    if let Some(mut section) = sections::overall(summary) {
        section.blocks.extend(crosstable(&summary.overall, None).into_iter().chain(pictures(None)));
        sections.push(section);
    }
    for (place, game) in summary.games.iter().enumerate() {
        let mut section = sections::game(game);
        section.blocks.extend(crosstable(&game.standings, Some(game.number)));
        section.blocks.extend(pictures(Some(place)).chain(openings(game)).chain(endings(game)));
        sections.push(section);
    }
    sections.push(reproduction(summary));
    let title = if summary.name.is_empty() { "Tournament" } else { &summary.name };
    let mut preamble = sections::preamble(summary);
    preamble.extend((summary.played > 0).then(|| sample_in_words(replays.count(), summary.played)));
    Ok(Page { title, preamble, sections, data: script_json(replays)? }.write_into(out)?)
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

fn crosstable(standings: &Standings, game: Option<usize>) -> Vec<Block> {
    let shown = standings.rows.len().min(SHOWN);
    let cells = |place: usize| {
        let against =
            (0..shown).map(move |opponent| match standings.crosstable.get(&(place, opponent)) {
                Some(record) => format!("{}–{}–{}", record.wins, record.draws, record.losses),
                None => String::new(),
            });
        [(place + 1).to_string(), standings.rows[place].engine.clone()].into_iter().chain(against)
    };
    let numbers = (1..=shown).map(|number| number.to_string());
    let titles = [String::new(), "Engine".into()].into_iter().chain(numbers);
    let mut table = TextTable::new(titles, &[1], (0..shown).map(cells));
    for (&(place, opponent), record) in standings.crosstable.range(..(shown, 0)) {
        let engines = [place, opponent].map(|row| standings.rows[row].number);
        let link = GamesLink { game, engines, played: record.games() };
        table.links.insert((place, 2 + opponent), link);
    }
    let mut blocks = vec![
        Block::Heading("Cross table: the row's wins, draws and losses".into()),
        Block::Table(table),
    ];
    if shown < standings.rows.len() {
        blocks.push(Block::Line(format!("These are the first {shown}; crosstable.csv has all.")));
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
        Block::Code(format!("parlour report . --prior {}", summary.prior)),
    ];
    Section { title: "How to reproduce this".into(), blocks }
}
