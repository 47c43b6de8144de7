//! A summary in words and tables. The terminal shows these; the page adds to them.

use std::fmt::{self, Display};

use parlour_rules::text::printable;
use parlour_stats::{Hypothesis, SprtModel};

use crate::numbers::{counted, elo_in_words, fixed, grouped, p_value, percent, share};
use crate::rated::Rated;
use crate::rating_tables;
use crate::standings::Standings;
use crate::summary::{
    EngineGrades, GameSummary, Grading, HeadToHead, Lengths, SequentialTest, Summary,
};
use crate::table::{Block, Section, TextTable};

impl Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sections = self.games.iter().map(game).chain(overall(&self.rated()));
        for section in sections.chain(self.sprt.as_ref().map(sequential_test)) {
            writeln!(formatter, "{section}")?;
        }
        preamble(self).iter().try_for_each(|line| writeln!(formatter, "{line}"))
    }
}

/// What holds for the whole run.
pub(crate) fn preamble(summary: &Summary) -> Vec<String> {
    let (played, scheduled) = (grouped(summary.played), counted(summary.scheduled, "game"));
    let unfinished = format!("The run is unfinished: {played} of {scheduled} played.");
    let lines = [(!summary.finished).then_some(unfinished), Some(method(&summary.overall))];
    let changes = summary.changed_files.iter().map(|changed| format!("Warning: {changed}."));
    changes.chain(lines.into_iter().flatten()).collect()
}

pub(crate) fn method(standings: &Standings) -> String {
    let prior = match standings.prior.draws() {
        0.0 => "no prior".into(),
        1.0 => "a prior of 1 drawn game per engine".into(),
        draws => format!("a prior of {draws} drawn games per engine"),
    };
    let origin = standings.anchor.as_ref().map_or("have mean 0".into(), |anchor| {
        format!("are differences from the anchor, {}", printable(anchor))
    });
    format!("Ratings {origin}, allow for the first-move advantage, and use {prior}.")
}

pub(crate) fn game(game: &GameSummary) -> Section {
    let mut section = standings(&game.game, &game.standings);
    let Lengths { least, mean, most, .. } = game.plies;
    let (score, mean) = (percent(game.first_mover.record.score()), fixed(mean, 1));
    let line = format!(
        "The first mover scored {score}. Games took {least} to {most} plies, {mean} on average."
    );
    section.blocks.insert(1, Block::Line(line));
    section.blocks.extend(game.head_to_head.iter().flat_map(head_to_head));
    section.blocks.extend(game.grading.iter().flat_map(|grading| {
        [Block::Heading("Moves graded against perfect play".into()), Block::Table(grades(grading))]
    }));
    section
        .blocks
        .extend(game.ungraded.map(|why| Block::Line(format!("The moves are not graded: {why}."))));
    section.blocks.extend((game.rescored > 0).then(|| {
        Block::Note(format!(
            "The referee stopped {} with another margin than the solver's, for which endless play \
             scores nothing more. So a side may have lost without a mistake.",
            counted(game.rescored, "game")
        ))
    }));
    let games = game.standings.games();
    section.blocks.extend(game.graded_games.filter(|&graded| graded < games).map(|graded| {
        Block::Note(format!(
            "{} of {} graded. The rest were played with grading off, or were beyond the solver.",
            grouped(graded),
            counted(games, "game")
        ))
    }));
    section
}

/// `None` where there is only one game, whose standings these would repeat.
pub(crate) fn overall(rated: &Rated<'_>) -> Option<Section> {
    let by_game = rating_tables::by_game(rated)?;
    let mut section = standings("Overall", rated.overall);
    section.blocks.extend([Block::Heading("Elo by game".into()), Block::Table(by_game)]);
    Some(section)
}

pub(crate) fn standings(title: &str, standings: &Standings) -> Section {
    let mut blocks = vec![Block::Table(rating_tables::standings(standings))];
    blocks.extend(standings.first_moves.iter().map(|first_move| {
        let several = standings.first_moves.len() > 1;
        let game = if several { format!(" at {}", first_move.game) } else { String::new() };
        Block::Line(format!("First-move advantage{game}, in Elo: {}.", first_move.in_words()))
    }));
    blocks.extend(standings.comparisons.goodness_of_fit.filter(|test| test.fits).map(|test| {
        Block::Line(format!(
            "The results show no departure from one rating for each engine ({}).",
            p_value(test.p)
        ))
    }));
    blocks.extend(standings.needs_nash().then(|| {
        let line = "The Nash weights are the mix of engines that none outscored; a Nash score is against that mix.";
        Block::Line(line.into())
    }));
    blocks.extend(standings.notes.iter().cloned().map(Block::Note));
    Section { title: format!("{title} ({})", counted(standings.games(), "game")), blocks }
}

fn head_to_head(head_to_head: &HeadToHead) -> Vec<Block> {
    let split = percent(share(head_to_head.split_pairs, head_to_head.pairs.iter().sum()));
    // It only rounds to certainty.
    let los = percent(Some(head_to_head.los.clamp(1e-9, 1.0 - 1e-9)));
    let pairs = head_to_head.pairs.map(|count| count.to_string()).join(", ");
    vec![
        Block::Heading(format!("{} against {}", head_to_head.engine, head_to_head.opponent)),
        Block::Line(format!(
            "Elo difference by score, with no allowance for the first move: {}.",
            elo_in_words(head_to_head.lead)
        )),
        Block::Line(format!("Normalised Elo: {}.", elo_in_words(head_to_head.normalised))),
        Block::Line(format!("Likelihood of superiority: {los}.")),
        Block::Line(format!("Pairs by points from 0 to 2: {pairs}. Split, a win each: {split}.")),
    ]
}

pub(crate) fn grades(grading: &Grading) -> TextTable {
    let of = |part, whole| match share(part, whole) {
        None => "-".into(),
        share => format!("{} of {}", percent(share), grouped(whole)),
    };
    let cells = |row: &EngineGrades| {
        [
            row.engine.clone(),
            of(row.wins_thrown + row.draws_thrown, row.moves),
            of(row.wins_thrown, row.moves_in_won),
            of(row.draws_thrown, row.moves_in_drawn),
            of(row.converted, row.won_positions),
            row.points_lost
                .and_then(|points| share(points, row.moves))
                .map_or("-".into(), |points| fixed(points, 3)),
        ]
    };
    let titles = [
        "Engine",
        "Mistakes",
        "Wins thrown",
        "Draws thrown",
        "Won positions converted",
        "Points lost a move",
    ];
    let any_points = grading.engines.iter().any(|row| row.points_lost.is_some());
    let any_draws = grading.engines.iter().any(|row| row.moves_in_drawn > 0);
    TextTable::new(titles, &[0], grading.engines.iter().map(cells))
        .with_column_if(any_draws, "Draws thrown")
        .with_column_if(any_points, "Points lost a move")
}

pub(crate) fn sequential_test(test: &SequentialTest) -> Section {
    let setup = test.setup;
    let unit = match setup.model {
        SprtModel::Logistic => "Elo",
        SprtModel::Normalised => "normalised Elo",
    };
    let outcome = match test.accepted {
        Some(Hypothesis::H0) => "H0 accepted",
        Some(Hypothesis::H1) => "H1 accepted",
        None if test.out_of_openings => "undecided",
        None => "no verdict",
    };
    let [llr, lower, upper] = [test.llr, test.lower, test.upper].map(|ratio| fixed(ratio, 2));
    let lines = [
        format!(
            "H0: {} {unit}. H1: {} {unit}. Alpha {}, beta {}.",
            setup.elo0, setup.elo1, setup.alpha, setup.beta
        ),
        format!(
            "LLR {llr} after {}; the test stops at {lower} or {upper}.",
            counted(test.pairs, "pair")
        ),
    ];
    let mut blocks = Vec::from(lines.map(Block::Line));
    if test.out_of_openings {
        let note = "The openings ran out: the engines only repeat their games, and a repeat counts once. \
            Test again in a new folder, with more openings.";
        blocks.push(Block::Note(note.into()));
    }
    if test.counts_repeats {
        let note =
            "The ratio counts games that only repeat others, so the error rates do not hold.";
        blocks.push(Block::Note(note.into()));
    }
    Section { title: format!("SPRT: {outcome}"), blocks }
}
