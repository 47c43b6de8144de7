//! For a researcher's own agent: its exact grade, labelled positions, environments, and a search on its network.
//! All of it works on erased positions, and is compiled once.

mod agent;
mod audit;
mod environment;
mod labels;
mod mistakes;
mod network;
mod puct;
mod sampling;

pub use agent::Agent;
pub use audit::{Auditor, SeatGrade};
pub use environment::{Environment, Snapshot, Step, Truncation, VectorEnvironment};
pub use labels::{Labels, label};
pub use mistakes::{Mistakes, count_mistakes};
pub use network::{Batch, Network, NetworkPolicy, Prediction};
pub use puct::{Puct, PuctSettings};
pub use sampling::Sampler;
