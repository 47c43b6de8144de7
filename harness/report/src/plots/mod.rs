//! The plots of a run.

mod crosstable;
mod elo_axis;
mod games;
mod mistakes;
mod ratings;
mod sweep;

use foldhash::HashSet;

use crate::drawing::Figure;
use crate::standings::Standings;
use crate::summary::Summary;

pub(crate) struct Plot {
    /// Of its files, without the extension.
    pub(crate) name: String,
    /// The place of the game that it belongs to in the summary; `None` for several.
    pub(crate) game: Option<usize>,
    pub(crate) figure: Figure,
}

pub(crate) fn all(summary: &Summary) -> Vec<Plot> {
    let (mut plots, mut names) = (Vec::new(), HashSet::default());
    let mut add = |words: &[&str], game, figure| {
        let base = file_name(words);
        let numbered = (2..).map(|number| format!("{base}-{number}"));
        let name =
            [base.clone()].into_iter().chain(numbered).find(|name| names.insert(name.clone()));
        plots.push(Plot { name: name.unwrap_or_default(), game, figure });
    };
    let of_standings = |standings: &Standings, scope: &str| {
        let mut figures = vec![
            ("ratings".to_owned(), ratings::draw(standings, scope, summary.prior)),
            ("crosstable".to_owned(), crosstable::draw(standings, scope)),
        ];
        let sweeps = sweep::draw(&summary.setup.engines, standings, scope).into_iter();
        figures.extend(sweeps.map(|(key, figure)| (format!("sweep {key}"), figure)));
        figures
    };

    let (whole, scope) = match &summary.games[..] {
        [] => return Vec::new(),
        [only] => (Some(0), only.game.as_str()),
        _ => (None, "all games"),
    };
    for (kind, figure) in of_standings(&summary.overall, scope) {
        add(&[&kind], whole, figure);
    }
    add(&["first-player"], whole, games::first_player(&summary.games));
    add(&["lengths"], whole, games::lengths(&summary.games));
    for (place, game) in summary.games.iter().enumerate() {
        if whole.is_none() {
            for (kind, figure) in of_standings(&game.standings, &game.game) {
                add(&[&kind, &game.game], Some(place), figure);
            }
        }
        if let Some(grading) = &game.grading {
            add(&["mistakes", &game.game], Some(place), mistakes::draw(grading, &game.game));
        }
    }
    plots
}

/// The letters and digits of `words`, joined by hyphens: a name that is safe on every system.
fn file_name(words: &[&str]) -> String {
    let pieces = words.iter().flat_map(|word| word.split(|c: char| !c.is_ascii_alphanumeric()));
    let mut name = pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join("-");
    name.truncate(80);
    name.to_lowercase()
}
