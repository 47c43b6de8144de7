//! Tables and sections, as both the terminal and the page show them.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use parlour_rules::text::printable;
use unicode_width::UnicodeWidthStr;

/// In a terminal, a longer cell overruns its column instead of widening it.
const WIDEST_COLUMN: usize = 48;

pub(crate) struct Column {
    pub(crate) title: String,
    /// Whether it is set flush right.
    pub(crate) numeric: bool,
}

pub(crate) struct TextTable {
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: Vec<Vec<String>>,
    /// By row and column, the cells that lead to games on a page.
    pub(crate) links: BTreeMap<(usize, usize), GamesLink>,
}

/// The games of two engines, by their places in the tournament's lists.
pub(crate) struct GamesLink {
    /// `None` for all.
    pub(crate) game: Option<usize>,
    pub(crate) engines: [usize; 2],
    pub(crate) played: u64,
}

impl TextTable {
    /// A table whose columns are numeric, but for those at the places `textual`.
    pub(crate) fn new(
        titles: impl IntoIterator<Item = impl Into<String>>,
        textual: &[usize],
        rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>,
    ) -> Self {
        let column = |(place, title)| Column { title, numeric: !textual.contains(&place) };
        let shown = |cell: String| printable(&cell).into_owned();
        Self {
            columns: titles.into_iter().map(Into::into).enumerate().map(column).collect(),
            rows: rows.into_iter().map(|row| row.into_iter().map(shown).collect()).collect(),
            links: BTreeMap::new(),
        }
    }

    pub(crate) fn link(&self, row: &usize, column: &usize) -> Option<&GamesLink> {
        self.links.get(&(*row, *column))
    }

    /// The HTML attribute of a column. The first with text names the rows.
    pub(crate) fn class_of(&self, column: &usize) -> &'static str {
        match self.columns.iter().position(|column| !column.numeric) {
            _ if self.columns[*column].numeric => " class=\"number\"",
            Some(first) if first == *column => " class=\"name\"",
            _ => "",
        }
    }

    /// Drops the column called `title`, unless it is `wanted`.
    pub(crate) fn with_column_if(mut self, wanted: bool, title: &str) -> Self {
        if let Some(place) = self.columns.iter().position(|c| !wanted && c.title == title) {
            self.columns.remove(place);
            self.rows.iter_mut().for_each(|row| drop(row.remove(place)));
        }
        self
    }
}

impl Display for TextTable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let titles: Vec<_> = self.columns.iter().map(|column| column.title.clone()).collect();
        let lines = || std::iter::once(&titles).chain(&self.rows);
        let width = |place: usize| {
            let widths = lines().map(|cells| cells[place].width());
            widths.filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0)
        };
        let widths: Vec<_> = (0..titles.len()).map(width).collect();
        for cells in lines() {
            let mut line = String::new();
            for ((cell, column), width) in cells.iter().zip(&self.columns).zip(&widths) {
                let gap = " ".repeat(width.saturating_sub(cell.width()));
                line.extend(if column.numeric { ["  ", &gap, cell] } else { ["  ", cell, &gap] });
            }
            writeln!(formatter, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

/// A piece of a [`Section`].
pub(crate) enum Block {
    Line(String),
    /// Something that a reader must not miss.
    Note(String),
    Table(TextTable),
    /// A subheading.
    Heading(String),
    /// Text to copy.
    Code(String),
    /// An SVG document, which a terminal leaves out.
    Picture(String),
}

pub(crate) struct Section {
    pub(crate) title: String,
    pub(crate) blocks: Vec<Block>,
}

impl Display for Section {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", printable(&self.title))?;
        self.blocks.iter().try_for_each(|block| match block {
            Block::Line(text) | Block::Code(text) => writeln!(formatter, "  {}", printable(text)),
            Block::Note(text) => writeln!(formatter, "  Note: {}", printable(text)),
            Block::Heading(text) => writeln!(formatter, "\n  {}", printable(text)),
            Block::Table(table) => table.fmt(formatter),
            Block::Picture(_) => Ok(()),
        })
    }
}
