//! Pages that need no other file and no network: a run's report, and explorers of strategies.

mod explorer;
mod interner;
mod outline;
mod places;
mod position_graph;
mod replays;
mod report;
mod sample;

pub use explorer::{Origin, live_explorer, live_position, write_explorer};
pub use outline::write_outline;
use parlour_rules::Result;
pub(crate) use replays::Replays;
pub use replays::{Rules, Solution};
pub(crate) use report::{write_ratings, write_report};
pub(crate) use sample::Sample;
use serde::Serialize;

const STYLE: &str = include_str!("../../assets/page.css");

/// JSON that cannot end the script element that holds it.
fn script_json(data: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(data).map_err(std::io::Error::from)?.replace('<', "\\u003c"))
}
