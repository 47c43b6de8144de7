//! Strength against the value of a swept key.

use parlour_arena::journal::{EngineSetup, Sweep};
use parlour_rules::{parse_duration, sort_by};

use super::Plots;
use super::elo_axis::{add_notes, draw_rating, elo_axis};
use super::games::first;
use crate::drawing::{Align, Axis, Chart, Figure, TextStyle, WIDTH, palette};
use crate::standings::{Standing, Standings};

/// Values that span this factor get a logarithmic axis.
const WIDE_SPAN: f64 = 8.0;
const MOST_REFERENCES: usize = 10;

/// A figure for each key that was swept alone, with a line for each entry that swept it.
pub(super) fn draw(
    plots: &Plots,
    engines: &[EngineSetup],
    standings: &Standings,
    scope: &str,
) -> Vec<(String, Figure)> {
    let rated = engines.iter().enumerate().filter_map(|(number, engine)| {
        Some((engine.sweep.as_ref().filter(|sweep| sweep.second.is_none())?, standings.of(number)?))
    });
    let swept: Vec<_> = rated.collect();
    let of_key = |key: &str| {
        let members: Vec<_> = swept.iter().copied().filter(|(sweep, _)| sweep.key == key).collect();
        // Ratings compare only within a part.
        let is_other = |row: &&Standing| {
            members.iter().all(|(_, member)| member.number != row.number && member.part == row.part)
        };
        let others = Vec::from_iter(
            standings.rows.iter().filter(is_other).filter(|row| row.rating.elo.is_some()),
        );
        let (others, cut) = first(&others, MOST_REFERENCES, "of them");
        let dashes = if others.is_empty() { "" } else { "Dashed lines are the other engines." };
        let heading = format!("Strength against {key}: {scope}");
        let mut figure =
            plots.figure(WIDTH, &heading, &format!("Bars are 95% intervals. {dashes} {cut}"));
        let y =
            elo_axis(standings, members.iter().map(|(_, row)| *row).chain(others.iter().copied()));
        draw_key(&mut figure, y, &members, others);
        add_notes(&mut figure, standings);
        (key.to_owned(), figure)
    };
    distinct(swept.iter().map(|(sweep, _)| sweep.key.as_str())).into_iter().map(of_key).collect()
}

fn draw_key(figure: &mut Figure, y: Axis, members: &[(&Sweep, &Standing)], others: &[&Standing]) {
    let (key, values) =
        (&members[0].0.key, distinct(members.iter().map(|(sweep, _)| sweep.value.as_str())));
    let (places, logarithmic) = places(&values);
    let mut ticks: Vec<_> = places.into_iter().zip(values.into_iter().map(String::from)).collect();
    sort_by(&mut ticks, |a, b| a.0.total_cmp(&b.0));
    let (least, most) = (ticks[0].0, ticks[ticks.len() - 1].0);
    let room = if most > least { 0.07 * (most - least) } else { 1.0 };
    let title = if logarithmic { format!("{key} (logarithmic scale)") } else { key.into() };

    // The names of the families stand to the right of their lines.
    let x = Axis::new(least - room..most + 4.0 * room, &title, ticks.clone()).without_grid();
    let mut chart = Chart::add(figure, 260.0, x, y);
    others.iter().for_each(|row| chart.level(row.rating.elo.unwrap_or(0.0), row.number));
    let families = distinct(members.iter().map(|(sweep, _)| sweep.family.as_str()));
    let mut label_heights = Vec::<f64>::new();
    for (number, family) in families.iter().enumerate() {
        // Families stand a little apart, so that their bars do not hide each other.
        let shift = (number as f64 - (families.len() - 1) as f64 / 2.0) * room / 8.0;
        let own = Vec::from_iter(ticks.iter().filter_map(|(place, value)| {
            let is_here = |sweep: &Sweep| sweep.family == *family && sweep.value == *value;
            Some((place + shift, members.iter().find(|(sweep, _)| is_here(sweep))?.1))
        }));
        let points = Vec::from_iter(own.iter().filter_map(|(x, row)| Some((*x, row.rating.elo?))));
        chart.line(&points, palette::JOIN);
        own.iter().for_each(|&(x, row)| draw_rating(&mut chart, row, |elo| (x, elo)));
        if let Some(&last) = points.last() {
            let ((x, mut y), style) = (chart.at(last), TextStyle::new(Align::Start).sized(11.0));
            while label_heights.iter().any(|taken| (taken - y).abs() < 12.0) {
                y += 4.0;
            }
            label_heights.push(y);
            chart.figure().text((x + 10.0, y), &style.fitted(family, WIDTH - x - 20.0), style);
        }
    }
    chart.legend(others.iter().map(|row| (row.number, row.engine.as_str())));
}

/// Where each value lies on the axis, and whether that is logarithmic. Words are evenly spaced.
pub(super) fn places(values: &[&str]) -> (Vec<f64>, bool) {
    let number = |value: &&str| match value.replace('_', "").parse::<f64>() {
        Ok(number) => (number.abs() < 1e100).then_some(number),
        Err(_) => parse_duration(value).ok().map(|duration| duration.as_secs_f64()),
    };
    let Some(numbers) = values.iter().map(number).collect::<Option<Vec<_>>>() else {
        return ((0..values.len()).map(|place| place as f64).collect(), false);
    };
    let least = numbers.iter().copied().fold(f64::INFINITY, f64::min);
    if least > 0.0 && numbers.iter().any(|&number| number >= WIDE_SPAN * least) {
        (numbers.into_iter().map(f64::ln).collect(), true)
    } else {
        (numbers, false)
    }
}

/// In the order of first appearance.
pub(super) fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = foldhash::HashSet::default();
    texts.filter(|text| seen.insert(*text)).collect()
}
