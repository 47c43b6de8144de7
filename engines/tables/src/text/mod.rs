//! Strategy tables for people and their tools: CSV, JSON, Markdown and DOT.

mod formats;
mod selection;

use std::collections::BTreeMap;
use std::io::Write;

use parlour_rules::{Game, Limits, Oracle, Result, Score, evaluate_move, list_moves};

pub use formats::TextFormat;
use formats::{Arrow, Heading, Row};
pub use selection::{Enumerate, enumerate_ranked};
use selection::{Selection, Walk};

/// How many rows are written to nowhere to estimate a table's size.
const SAMPLE_ROWS: u64 = 1_000;

/// Which positions a table lists. The default is all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableOptions {
    /// Only those at most this many plies from the root.
    pub depth: Option<u32>,
    /// Only one of each class of equivalent positions.
    pub symmetry: bool,
    /// Only those that can arise when the winner follows one strategy, each with its one move. In a
    /// drawn position the strategy is the mover's, and never loses.
    pub strategy: bool,
}

/// A table whose positions are chosen and counted, ready to be written row by row.
pub struct TextTable<'a, G: Game> {
    game: &'a G,
    oracle: &'a dyn Oracle<G>,
    selection: Selection<G>,
    heading: Heading,
    limits: &'a Limits,
}

impl<'a, G: Game> TextTable<'a, G> {
    /// Chooses the positions that follow `root`. With `enumerate`, the whole table of a game's start
    /// lists every legal position and keeps none in memory.
    ///
    /// # Errors
    /// `Undecided` if the positions do not fit the limits.
    pub fn plan(
        game: &'a G,
        oracle: &'a dyn Oracle<G>,
        root: &G::State,
        (options, format): (TableOptions, TextFormat),
        enumerate: Option<Enumerate<G>>,
        limits: &'a Limits,
    ) -> Result<Self> {
        let is_whole = options.depth.is_none() && !options.strategy && *root == game.start();
        let selection = match enumerate.filter(|_| is_whole && format != TextFormat::Dot) {
            Some(enumerate) => Selection::all(game, enumerate, options.symmetry, limits)?,
            None => {
                Selection::Walked(Box::new(Walk::from_root(game, oracle, root, options, limits)?))
            }
        };
        let known = oracle.evaluate(root)?;
        let heading = Heading {
            format,
            game: game.spec(),
            is_strategy: options.strategy,
            has_nimbers: known.nimber.is_some(),
            has_margins: known.margin.is_some(),
        };
        Ok(Self { game, oracle, selection, heading, limits })
    }

    /// How many positions the table lists.
    pub fn rows(&self) -> u64 {
        self.selection.count(self.heading.format == TextFormat::Dot)
    }

    /// Roughly how large the file will be, judged by its first rows.
    ///
    /// # Errors
    /// As [`write`](Self::write).
    pub fn estimated_bytes(&self) -> Result<u64> {
        let mut sample = Vec::new();
        self.write_rows(&mut sample, SAMPLE_ROWS)?;
        Ok((sample.len() as u64).saturating_mul(self.rows()) / self.rows().clamp(1, SAMPLE_ROWS))
    }

    /// Writes the table.
    ///
    /// # Errors
    /// If the oracle or the writer fails, or the limits run out.
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        self.write_rows(out, u64::MAX)
    }

    /// How many of the positions have each score.
    ///
    /// # Errors
    /// If the oracle fails, or the limits run out.
    pub fn histogram(&self) -> Result<BTreeMap<Score, u64>> {
        let (mut counts, mut seen) = (BTreeMap::new(), 0_u64);
        self.selection.for_each(self.game, false, &mut |state, _| {
            *counts.entry(self.oracle.evaluate(state)?.into()).or_default() += 1;
            seen += 1;
            if seen % 4096 == 0 {
                self.limits.check()?;
            }
            Ok(true)
        })?;
        Ok(counts)
    }

    fn write_rows(&self, out: &mut dyn Write, most: u64) -> Result<()> {
        let mut sink = self.heading.begin(out)?;
        let mut row = Row::default();
        let mut moves = Vec::new();
        let is_graph = self.heading.format == TextFormat::Dot;
        let mut written = 0;
        self.selection.for_each(self.game, is_graph, &mut |state, strategy_move| {
            self.limits.check()?;
            row.number = written;
            self.describe(state, strategy_move, &mut moves, &mut row)?;
            sink.row(&row)?;
            written += 1;
            Ok(written < most)
        })?;
        sink.finish()
    }

    fn describe(
        &self,
        state: &G::State,
        strategy_move: Option<&G::Move>,
        moves: &mut Vec<G::Move>,
        row: &mut Row,
    ) -> Result<()> {
        let game = self.game;
        row.position.clear();
        game.write_position(state, &mut row.position);
        row.evaluation = self.oracle.evaluate(state)?;
        row.best_moves.clear();
        row.arrows.clear();
        match strategy_move {
            Some(chosen) => *moves = vec![chosen.clone()],
            None => list_moves(game, state, moves)?,
        }
        for listed in moves.iter() {
            let is_best = evaluate_move(game, self.oracle, state, listed)?.keeps(&row.evaluation);
            if is_best || strategy_move.is_some() {
                if !row.best_moves.is_empty() {
                    row.best_moves.push(' ');
                }
                game.write_move(state, listed, &mut row.best_moves);
            }
            if let (TextFormat::Dot, Selection::Walked(walk)) =
                (self.heading.format, &self.selection)
                && let Some(to) =
                    walk.number_of(game, (row.number as usize, state), &game.child(state, listed))
            {
                row.arrows.push(Arrow {
                    label: game.move_text(state, listed),
                    to: to.into(),
                    is_best,
                });
            }
        }
        Ok(())
    }
}
