//! Reads TOML and CSV files as people write and save them, and names the place of each mistake.

mod document;
mod sheet;

pub use document::{Document, Field, Placed, Table, integer, whole_number};
pub use sheet::{Row, Sheet, plain, same_title};
