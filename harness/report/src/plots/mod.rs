//! The plots of a run.

mod collection;
mod crosstable;
mod effort;
mod elo_axis;
mod games;
mod heat_map;
mod mistakes;
mod ratings;
mod sweep;

pub(crate) use collection::Plots;

use crate::Options;
use crate::rated::Rated;
use crate::standings::Standings;
use crate::summary::Summary;

pub(crate) fn of_ratings(rated: &Rated<'_>, options: &Options) -> Plots {
    let engines = rated.engines.iter().map(|engine| engine.name.as_str());
    let mut plots = Plots::new(options, engines.chain(rated.games.iter().map(|game| game.label)));
    if rated.overall.rows.is_empty() {
        return plots;
    }
    let of_standings =
        |plots: &mut Plots, standings: &Standings, [name, scope]: [&str; 2], game| {
            plots.add(&["ratings", name], game, ratings::draw(plots, standings, scope));
            plots.add(&["crosstable", name], game, crosstable::draw(plots, standings, scope));
            let lines = sweep::draw(plots, rated.engines, standings, scope);
            for (keys, figure) in
                [lines, heat_map::draw(plots, rated.engines, standings, scope)].concat()
            {
                plots.add(&["sweep", &keys, name], game, figure);
            }
            if let Some(figure) = effort::draw(plots, rated.engines, standings, scope) {
                plots.add_timed(&["effort", name], figure);
            }
        };
    of_standings(
        &mut plots,
        rated.overall,
        ["", rated.scope],
        (rated.games.len() == 1).then_some(0),
    );
    if !rated.several_games().is_empty() {
        plots.add(&["ratings-by-game"], None, ratings::panels(&plots, rated));
    }
    for (place, game) in rated.several_games().iter().enumerate() {
        of_standings(&mut plots, game.standings, [game.label; 2], Some(place));
    }
    plots
}

pub(crate) fn of_run(summary: &Summary, options: &Options) -> Plots {
    let mut plots = of_ratings(&summary.rated(), options);
    if !summary.games.is_empty() {
        let whole = (summary.games.len() == 1).then_some(0);
        plots.add(&["first-player"], whole, games::first_player(&plots, &summary.games));
        plots.add(&["lengths"], whole, games::lengths(&plots, &summary.games));
    }
    for (place, game) in summary.games.iter().enumerate() {
        if let Some(grading) = &game.grading {
            plots.add(
                &["mistakes", &game.game],
                Some(place),
                mistakes::draw(&plots, grading, &game.game),
            );
        }
    }
    plots
}
