//! Engines that are programs of their own.

mod adapter;
mod benzene;
mod compliance;
mod controller;
mod engine;
mod gomocup;
mod gtp;
mod gtp_commands;
mod guard;
mod process;
mod search_info;
mod transcript;
mod uci_moves;
mod ugi;
mod ugi_options;

pub use adapter::outside_engine;
pub use compliance::{Finding, Grade, examine};
pub(crate) use engine::{OutsideEngine, check_describes};
pub(crate) use guard::QUIT_TIME;
pub use guard::guard_if_asked;
pub(crate) use process::Launch;
