//! What it takes to give a game a form of records, such as SGF.

pub use parlour_catalog::records::{Record, RecordFormat, Records};
