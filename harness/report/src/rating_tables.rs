//! The tables of ratings that the terminal, the page and LaTeX share.

use crate::numbers::{elo_and_interval, fixed, grouped, percent};
use crate::rated::Rated;
use crate::standings::{Difference, Standing, Standings};
use crate::table::{GamesLink, TextTable};

/// The most engines in a cross table. The CSV file has the rest.
pub(crate) const MOST_CROSSED: usize = 60;

pub(crate) fn standings(standings: &Standings) -> TextTable {
    let cells = |row: &Standing| {
        let (record, [elo, mut interval]) = (row.record, elo_and_interval(row.rating));
        if standings.anchor.as_ref() == Some(&row.engine) {
            interval = "anchor".into();
        }
        let counts = [record.games(), record.wins, record.draws, record.losses, row.forfeits];
        let rated = [row.part.to_string(), row.rank.to_string(), row.engine.clone(), elo, interval];
        let nash = [row.nash.map(|nash| nash.weight), row.nash.map(|nash| nash.score)].map(percent);
        let margin = row.mean_margin.map_or("-".into(), |margin| fixed(margin, 2));
        let scores = nash.into_iter().chain([percent(record.score()), margin]);
        rated.into_iter().chain(scores).chain(counts.map(grouped))
    };
    let titles = "Part,#,Engine,Elo,95% interval,Nash weight,Nash score,Score,Mean margin,Games,Wins,Draws,Losses,Forfeits";
    TextTable::new(titles.split(','), &[2], standings.rows.iter().map(cells))
        .with_column_if(standings.has_parts(), "Part")
        .with_column_if(standings.needs_nash(), "Nash weight")
        .with_column_if(standings.needs_nash(), "Nash score")
        .with_column_if(standings.rows.iter().any(|row| row.mean_margin.is_some()), "Mean margin")
        .with_column_if(standings.rows.iter().any(|row| row.forfeits > 0), "Forfeits")
}

/// Its cells lead to the games at `game`, or at all.
pub(crate) fn crosstable(standings: &Standings, game: Option<usize>) -> TextTable {
    let shown = standings.rows.len().min(MOST_CROSSED);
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
    table
}

/// Each engine's lead over the next in the standings.
pub(crate) fn neighbours(standings: &Standings) -> TextTable {
    let cells = |one: &Difference| {
        let remark = if one.needs_prior { "rests on the prior" } else { "" };
        [[one.engine.clone(), one.opponent.clone()], elo_and_interval(one.lead)]
            .concat()
            .into_iter()
            .chain([remark.into()])
    };
    let chosen =
        || standings.comparisons.differences.iter().filter(|one| one.is_between_neighbours);
    TextTable::new(
        ["Engine", "Over", "Elo", "95% interval", "Note"],
        &[0, 1, 4],
        chosen().map(cells),
    )
    .with_column_if(chosen().any(|one| one.needs_prior), "Note")
}

/// A row for each engine and a column for each game, if there are several.
pub(crate) fn by_game(rated: &Rated<'_>) -> Option<TextTable> {
    let games = Some(rated.several_games()).filter(|games| !games.is_empty())?;
    let cells = |row: &Standing| {
        let own = games.iter().map(|game| game.standings.of(row.number)).chain([Some(row)]);
        let elo = |own: &Standing| elo_and_interval(own.rating).into_iter().next();
        let elos = own.map(|own| own.and_then(elo).unwrap_or_default());
        Vec::from_iter([row.engine.clone()].into_iter().chain(elos))
    };
    let titles = games.iter().map(|game| parlour_rules::text::printable(game.label));
    let titles = ["Engine".into()].into_iter().chain(titles).chain(["Overall".into()]);
    Some(TextTable::new(titles, &[0], rated.overall.rows.iter().map(cells)))
}
