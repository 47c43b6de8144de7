//! The rows of a table as CSV, JSON, Markdown or DOT.

use std::io::{self, Write};

use parlour_files::{dot_text, spreadsheet_safe};
use parlour_rules::{Evaluation, Gain, Result, Value};
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TextFormat {
    Csv,
    Json,
    Markdown,
    Dot,
}

impl TextFormat {
    /// Each file extension with the form it picks.
    pub(super) const EXTENSIONS: [(&'static str, Self); 4] =
        [("csv", Self::Csv), ("json", Self::Json), ("md", Self::Markdown), ("dot", Self::Dot)];
}

pub(super) struct Heading {
    pub(super) format: TextFormat,
    pub(super) game: String,
    pub(super) is_strategy: bool,
    pub(super) has_nimbers: bool,
    pub(super) has_margins: bool,
}

pub(super) struct Row {
    pub(super) number: u64,
    pub(super) position: String,
    pub(super) evaluation: Evaluation,
    /// Separated by spaces.
    pub(super) best_moves: String,
    /// Those that keep the value, likewise. A strategy has none.
    pub(super) good_moves: String,
    /// Filled only for a graph.
    pub(super) arrows: Vec<Arrow>,
}

impl Row {
    /// Only where a margin has points to come.
    fn wait(&self) -> Option<u32> {
        let gain = self.evaluation.margin.and(self.evaluation.gain());
        gain.filter(|&gain| gain != Gain::NONE).map(Gain::wait)
    }
}

pub(super) struct Arrow {
    pub(super) label: String,
    pub(super) to: u64,
    pub(super) is_best: bool,
}

pub(super) trait Sink {
    fn row(&mut self, row: &Row) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;
}

impl Heading {
    /// Writes what comes before the rows.
    pub(super) fn begin<'a>(&'a self, out: &'a mut dyn Write) -> Result<Box<dyn Sink + 'a>> {
        Ok(match self.format {
            TextFormat::Csv => {
                let mut writer = csv::Writer::from_writer(out);
                writer.write_record(self.columns()).map_err(from_csv)?;
                Box::new(Csv(self, writer))
            }
            TextFormat::Json => {
                let game = serde_json::json!(self.game);
                write!(out, "{{\"version\":1,\"game\":{game},\"positions\":[")?;
                Box::new(Json(self, out))
            }
            TextFormat::Markdown => {
                let columns = self.columns();
                let titles = columns.join(" | ").replace('_', " ");
                writeln!(out, "# `{}`\n\n| {titles} |", self.game)?;
                writeln!(out, "|{}", "---|".repeat(columns.len()))?;
                Box::new(Markdown(self, out))
            }
            TextFormat::Dot => {
                writeln!(out, "digraph {} {{", dot_text(&self.game))?;
                writeln!(out, "  node [shape=box, style=filled, fontname=monospace];")?;
                Box::new(Dot(out))
            }
        })
    }

    fn columns(&self) -> Vec<&'static str> {
        let moves = if self.is_strategy { "move" } else { "best_moves" };
        self.arranged([
            "position",
            "value",
            "plies",
            "nimber",
            "margin",
            "wait",
            moves,
            "good_moves",
        ])
    }

    /// Picks and orders the cells of the [columns](Self::columns). A strategy has its move second, as a
    /// strategy file does.
    fn arranged<T>(&self, cells: [T; 8]) -> Vec<T> {
        let mut cells = Vec::from(cells);
        if !self.has_margins {
            cells.drain(4..6);
        }
        if !self.has_nimbers {
            cells.remove(3);
        }
        if self.is_strategy {
            cells.pop();
            cells[1..].rotate_right(1);
        }
        cells
    }

    /// The cells of a row, with the game's own notation passed through `quote`.
    fn cells(&self, row: &Row, quote: impl Fn(&str) -> String) -> Vec<String> {
        fn number(number: Option<impl ToString>) -> String {
            number.map_or(String::new(), |number| number.to_string())
        }
        let Evaluation { value, plies, nimber, margin, .. } = row.evaluation;
        self.arranged([
            quote(&row.position),
            value.name().into(),
            number(plies),
            number(nimber),
            number(margin),
            number(row.wait()),
            quote(&row.best_moves),
            quote(&row.good_moves),
        ])
    }
}

struct Csv<'a>(&'a Heading, csv::Writer<&'a mut dyn Write>);

impl Sink for Csv<'_> {
    fn row(&mut self, row: &Row) -> Result<()> {
        let cells = self.0.cells(row, |text| spreadsheet_safe(text).into_owned());
        Ok(self.1.write_record(cells).map_err(from_csv)?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        Ok(self.1.flush()?)
    }
}

/// Keeps the kind of the error, so that a closed pipe stays one.
fn from_csv(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    }
}

struct Json<'a>(&'a Heading, &'a mut dyn Write);

#[derive(Serialize)]
struct JsonRow<'a> {
    position: &'a str,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    strategy_move: Option<&'a str>,
    value: &'a str,
    plies: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nimber: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wait: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best_moves: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    good_moves: Option<Vec<&'a str>>,
}

impl Sink for Json<'_> {
    fn row(&mut self, row: &Row) -> Result<()> {
        let is_strategy = self.0.is_strategy;
        let object = JsonRow {
            position: &row.position,
            strategy_move: is_strategy.then_some(&row.best_moves),
            value: row.evaluation.value.name(),
            plies: row.evaluation.plies,
            nimber: row.evaluation.nimber,
            margin: row.evaluation.margin,
            wait: row.wait(),
            best_moves: (!is_strategy).then(|| row.best_moves.split_whitespace().collect()),
            good_moves: (!is_strategy).then(|| row.good_moves.split_whitespace().collect()),
        };
        self.1.write_all(if row.number == 0 { b"\n" } else { b",\n" })?;
        Ok(serde_json::to_writer(&mut *self.1, &object).map_err(io::Error::from)?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(self.1.write_all(b"\n]}\n")?)
    }
}

struct Markdown<'a>(&'a Heading, &'a mut dyn Write);

impl Sink for Markdown<'_> {
    fn row(&mut self, row: &Row) -> Result<()> {
        Ok(writeln!(self.1, "| {} |", self.0.cells(row, parlour_files::markdown_code).join(" | "))?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

struct Dot<'a>(&'a mut dyn Write);

impl Sink for Dot<'_> {
    fn row(&mut self, row: &Row) -> Result<()> {
        let value = row.evaluation.value;
        let colour = match value {
            Value::Win => "#b8dcf5",
            Value::Draw => "#e6e6e6",
            Value::Loss => "#f7d79b",
        };
        let distance = match (row.evaluation.margin, row.evaluation.plies) {
            (Some(0), _) | (None, None) => String::new(),
            (Some(margin), _) => format!(" by {}", margin.abs()),
            (None, Some(plies)) => format!(" in {plies}"),
        };
        // The label goes on within the quotes.
        let (from, mut position) = (row.number, dot_text(&row.position));
        position.pop();
        writeln!(
            self.0,
            "  {from} [label={position}\\n{value}{distance}\", fillcolor=\"{colour}\"];"
        )?;
        for Arrow { label, to, is_best } in &row.arrows {
            let style = if *is_best { "style=bold" } else { "style=dashed, color=gray50" };
            writeln!(self.0, "  {from} -> {to} [label={}, {style}];", dot_text(label))?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(self.0.write_all(b"}\n")?)
    }
}
