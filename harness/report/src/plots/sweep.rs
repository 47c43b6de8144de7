//! Strength against the value of a swept key.

use parlour_arena::journal::{EngineSetup, Sweep};
use parlour_rules::{parse_duration, sort_by};
use parlour_stats::Estimate;

use super::elo_axis::{elo_range, ends};
use crate::drawing::{Axis, Chart, Figure, WIDTH, palette};
use crate::standings::Standings;

/// Values that span this factor get a logarithmic axis.
const WIDE_SPAN: f64 = 8.0;

/// A figure for each key that was swept, with a line for each entry that swept it.
pub(super) fn draw<'a>(
    engines: &'a [EngineSetup],
    standings: &Standings,
    scope: &str,
) -> Vec<(&'a str, Figure)> {
    let rated = |(number, engine): (usize, &'a EngineSetup)| {
        let sweep = engine.sweep.as_ref()?;
        Some((sweep, standings.rows.iter().find(|row| row.number == number)?.rating))
    };
    let swept: Vec<_> = engines.iter().enumerate().filter_map(rated).collect();
    let of_key = |key: &'a str| {
        let members: Vec<_> = swept.iter().copied().filter(|(sweep, _)| sweep.key == key).collect();
        let mut figure = draw_key(key, &members, scope);
        standings.notes.iter().for_each(|note| figure.paragraph(note));
        (key, figure)
    };
    distinct(swept.iter().map(|(sweep, _)| sweep.key.as_str())).into_iter().map(of_key).collect()
}

fn draw_key(key: &str, members: &[(&Sweep, Estimate)], scope: &str) -> Figure {
    let values = distinct(members.iter().map(|(sweep, _)| sweep.value.as_str()));
    let (places, logarithmic) = places(&values);
    let mut ticks: Vec<_> = places.into_iter().zip(values.into_iter().map(String::from)).collect();
    sort_by(&mut ticks, |a, b| a.0.total_cmp(&b.0));
    let (least, most) = (ticks[0].0, ticks[ticks.len() - 1].0);
    let room = if most > least { 0.07 * (most - least) } else { 1.0 };
    let title = if logarithmic { format!("{key} (logarithmic scale)") } else { key.into() };

    let heading = format!("Strength against {key}: {scope}");
    let mut figure = Figure::titled(WIDTH, &heading, "Bars are 95% intervals.");
    let x = Axis::new(least - room..most + room, &title, ticks.clone()).without_grid();
    let y = Axis::numbers(elo_range(members.iter().map(|member| member.1)), "Elo");
    let mut chart = Chart::add(&mut figure, 260.0, x, y);
    let families = distinct(members.iter().map(|(sweep, _)| sweep.family.as_str()));
    for (number, family) in families.iter().enumerate() {
        // Families stand a little apart, so that their bars do not hide each other.
        let shift = (number as f64 - (families.len() - 1) as f64 / 2.0) * room / 8.0;
        let mut points = Vec::new();
        for (place, value) in &ticks {
            let here =
                members.iter().find(|(sweep, _)| sweep.family == *family && sweep.value == *value);
            let Some(&(_, rating)) = here else { continue };
            let (x, [low, high]) = (place + shift, ends(rating));
            chart.error_bar((x, low), (x, high), palette::SERIES[number % palette::SERIES.len()]);
            points.extend(rating.elo.map(|elo| (x, elo)));
        }
        chart.series(&points, number);
    }
    chart.legend(families);
    figure
}

/// Where each value lies on the axis, and whether that is logarithmic. Words are evenly spaced.
fn places(values: &[&str]) -> (Vec<f64>, bool) {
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
fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = foldhash::HashSet::default();
    texts.filter(|text| seen.insert(*text)).collect()
}
