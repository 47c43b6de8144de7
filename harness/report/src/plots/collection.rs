//! The plots of one folder, which share a style and the keys of their names.

use std::path::Path;
use std::sync::Arc;

use parlour_files::spreadsheet_safe;
use parlour_rules::{Result, Stop};
use rayon::prelude::*;

use crate::Options;
use crate::csv_files::write_csv;
use crate::drawing::{Figure, can_draw};
use crate::file_names::FileNames;
use crate::table::Block;

pub(crate) struct Plots {
    plots: Vec<Plot>,
    files: FileNames,
    is_bare: bool,
    /// The names that a PNG cannot show.
    keys: Arc<[String]>,
}

struct Plot {
    /// Of its files, without the extension.
    name: String,
    /// The place of the game that it belongs to in the summary; `None` for several.
    game: Option<usize>,
    /// Whether it shows times. The page leaves it out, so as to be the same from run to run.
    is_timed: bool,
    figure: Figure,
}

impl Plots {
    /// `names` are the user's, in the order in which any are to be numbered.
    pub(crate) fn new<'a>(options: &Options, names: impl Iterator<Item = &'a str>) -> Self {
        let keys = names.filter(|name| !can_draw(name)).map(String::from).collect();
        Self { plots: Vec::new(), files: FileNames::default(), is_bare: options.bare, keys }
    }

    /// A figure to draw one of them on.
    pub(crate) fn figure(&self, width: f64, title: &str, caption: &str) -> Figure {
        let figure =
            if self.is_bare { Figure::bare(width) } else { Figure::titled(width, title, caption) };
        figure.with_keys(self.keys.clone())
    }

    pub(crate) fn add(&mut self, words: &[&str], game: Option<usize>, figure: Figure) {
        self.plots.push(Plot { name: self.files.take(words), game, is_timed: false, figure });
    }

    pub(super) fn add_timed(&mut self, words: &[&str], figure: Figure) {
        self.plots.push(Plot { name: self.files.take(words), game: None, is_timed: true, figure });
    }

    /// Those of `game`, for a page.
    pub(crate) fn pictures(&self, game: Option<usize>) -> impl Iterator<Item = Block> {
        let chosen = self.plots.iter().filter(move |plot| plot.game == game && !plot.is_timed);
        chosen.map(|plot| Block::Picture(plot.figure.to_svg()))
    }

    pub(crate) fn save(&self, folder: &Path, stop: &Stop) -> Result<()> {
        self.plots.par_iter().try_for_each(|plot| {
            stop.check()?;
            plot.figure.save(&folder.join("plots").join(&plot.name))
        })?;
        if self.keys.is_empty() {
            return Ok(());
        }
        write_csv(&folder.join("plot-keys.csv"), "key,name", |csv| {
            (1..)
                .zip(&*self.keys)
                .try_for_each(|(key, name)| csv.row((key, spreadsheet_safe(name))))
        })
    }
}
