//! A text table, row by row.

use std::io::Write;

use parlour_rules::{AnyGame, AnyOracle, Limits, Position, Result};

use super::formats::{Arrow, Heading, Row, TextFormat};
use super::selection::{Selection, TableOptions};

/// How many rows are written to nowhere to estimate a table's size.
const SAMPLE_ROWS: u64 = 1_000;

/// A table whose positions are chosen and counted.
pub(super) struct TextTable<'a> {
    oracle: &'a AnyOracle,
    selection: Selection<'a>,
    heading: Heading,
    limits: &'a Limits,
}

impl<'a> TextTable<'a> {
    pub(super) fn plan(
        game: &'a AnyGame,
        oracle: &'a AnyOracle,
        root: &Position,
        (options, format): (TableOptions, TextFormat),
        limits: &'a Limits,
    ) -> Result<Self> {
        let selection =
            Selection::new(game, oracle, root, options, format == TextFormat::Dot, limits)?;
        let known = oracle.evaluate(root)?;
        let heading = Heading {
            format,
            game: game.spec(),
            is_strategy: options.strategy,
            has_nimbers: known.nimber.is_some(),
            has_margins: known.margin.is_some(),
        };
        Ok(Self { oracle, selection, heading, limits })
    }

    pub(super) fn rows(&self) -> u64 {
        self.selection.count
    }

    /// Roughly how large the file will be, judged by its first rows.
    pub(super) fn estimated_bytes(&self) -> Result<u64> {
        let mut sample = Vec::new();
        self.write_rows(&mut sample, SAMPLE_ROWS)?;
        Ok((sample.len() as u64).saturating_mul(self.rows()) / self.rows().clamp(1, SAMPLE_ROWS))
    }

    pub(super) fn write_rows(&self, out: &mut dyn Write, most: u64) -> Result<()> {
        let (mut sink, mut number) = (self.heading.begin(out)?, 0);
        self.selection.for_each(&mut |position, strategy_move| {
            self.limits.check()?;
            sink.row(&self.row(number, position, strategy_move)?)?;
            number += 1;
            Ok(number < most)
        })?;
        sink.finish()
    }

    fn row(&self, number: u64, position: &Position, strategy_move: Option<&str>) -> Result<Row> {
        let evaluation = self.oracle.evaluate(position)?;
        let (mut best_moves, mut good_moves, mut arrows) =
            (String::new(), String::new(), Vec::new());
        let mut add = |child: &Position, write_move: &dyn Fn(&mut String)| {
            let own = self.oracle.evaluate_move(position, child)?;
            let (is_best, is_good) = (own.keeps(&evaluation), own.value == evaluation.value);
            for (moves, belongs) in
                [(&mut best_moves, is_best || strategy_move.is_some()), (&mut good_moves, is_good)]
            {
                if belongs {
                    moves.extend((!moves.is_empty()).then_some(' '));
                    write_move(moves);
                }
            }
            if let Some(to) = self.selection.arrow_to(number, position, child) {
                let mut label = String::new();
                write_move(&mut label);
                arrows.push(Arrow { label, to, is_best });
            }
            Ok(())
        };
        match strategy_move {
            Some(chosen) => add(&position.after(chosen)?, &|text| text.push_str(chosen))?,
            None => position.for_each_child(&mut add)?,
        }
        Ok(Row { number, position: position.text(), evaluation, best_moves, good_moves, arrows })
    }
}
