//! One drawing, saved as both SVG and PNG, with a font and colours of its own.
//!
//! Lengths are in points of the SVG, from the top left. The PNG has two pixels to a point.
//!
//! ```
//! # use parlour_report::drawing::{Axis, Chart, Figure, palette};
//! let mut figure = Figure::titled(480.0, "Grundy values", "Kayles");
//! let (x, y) = (Axis::whole(0.0..9.0, "Pins"), Axis::whole(0.0..4.0, "Value"));
//! let mut chart = Chart::add(&mut figure, 200.0, x, y);
//! chart.series(&[(1.0, 1.0), (2.0, 2.0), (3.0, 3.0), (4.0, 1.0)], 0);
//! chart.bar(5.5..6.5, 0.0..3.0, palette::ORANGE);
//! assert!(figure.to_svg().contains("Kayles"));
//! ```

mod axis;
mod chart;
mod figure;
mod font;
mod keys;
mod marks;
pub mod palette;
mod render;
mod shapes;

pub use axis::Axis;
pub use chart::Chart;
pub(crate) use chart::{DISTINCT_SERIES, series_colour};
pub use figure::Figure;
pub(crate) use figure::WIDTH;
pub(crate) use font::can_draw;
pub(crate) use marks::{element, units};
pub use shapes::{Align, Point, TextStyle};
