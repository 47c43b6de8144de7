//! Reading users' text, TOML and CSV; writing files whole or not at all; and the binary format of tables.

pub mod binary;
mod document;
mod escaping;
mod reading;
mod sheet;
mod writing;

pub use document::{Document, Field, Placed, Table, integer, whole_number};
pub use escaping::{dot_text, markdown_code, markdown_text, spreadsheet_safe};
pub use reading::{
    content_lines, has_extension, line_text, read_line, read_text, read_text_declaring,
};
pub use sheet::{Row, Sheet, plain, same_title, split_line};
pub use writing::{is_same_file, write_atomically, write_json, write_text};
