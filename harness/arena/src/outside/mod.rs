//! Engines that are programs of their own.

mod compliance;
mod controller;
mod engine;
mod gtp;
mod guard;
mod process;
mod transcript;
mod ugi;

pub use compliance::{Finding, Grade, examine};
pub(crate) use engine::OutsideEngine;
pub use guard::guard_if_asked;
pub(crate) use process::Launch;
