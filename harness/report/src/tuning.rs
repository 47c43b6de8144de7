//! The course of a tuning, as a table and as a plot for each parameter.

use std::path::Path;

use parlour_arena::Tuned;
use parlour_files::{spreadsheet_safe, write_atomically};
use parlour_rules::Result;

use crate::Options;
use crate::csv_files::CsvWriter;
use crate::drawing::{Axis, Chart, WIDTH, palette};
use crate::plots::Plots;

/// More would not show.
const MOST_POINTS: usize = 600;

/// Writes `tuning.csv` and `plots/tune-KEY` in `folder`.
///
/// # Errors
/// If a file cannot be written, or the work is stopped.
pub fn write_tuning(folder: &Path, tuned: &Tuned, options: &Options) -> Result<()> {
    let Tuned { parameters, values, trajectory, .. } = tuned;
    write_atomically(&folder.join("tuning.csv"), |out| {
        let mut csv = CsvWriter::untitled(out);
        csv.row((
            "round",
            Vec::from_iter(parameters.iter().map(|one| spreadsheet_safe(&one.key))),
        ))?;
        for (round, values) in trajectory {
            // The last digits depend on the system's mathematical library.
            csv.row((round, Vec::from_iter(values.iter().map(|&value| value as f32))))?;
        }
        csv.finish()
    })?;
    let mut plots = Plots::new(options, parameters.iter().map(|one| one.key.as_str()));
    let rounds = trajectory.last().map_or(1, |(round, _)| *round) as f64;
    for (place, (parameter, last)) in parameters.iter().zip(values).enumerate() {
        let (key, start) = (&parameter.key, parameter.start);
        let caption = format!("From {start} to {last}. The axis spans the range that was allowed.");
        let mut figure = plots.figure(WIDTH, &format!("Tuning {key}"), &caption);
        let room = 0.02 * (parameter.max - parameter.min);
        let y = Axis::numbers(parameter.min - room..parameter.max + room, key);
        let mut chart = Chart::add(&mut figure, 240.0, Axis::whole(0.0..rounds, "Rounds"), y);
        chart.rule((0.0, start), (rounds, start));
        let thinned = trajectory.iter().rev().step_by(trajectory.len().div_ceil(MOST_POINTS));
        let points =
            thinned.chain(trajectory.first()).map(|(round, all)| (*round as f64, all[place]));
        chart.line(&Vec::from_iter(points), palette::BLUE);
        plots.add(&["tune", key], None, figure);
    }
    plots.save(folder, &options.stop)
}
