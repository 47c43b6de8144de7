//! Reading users' text, TOML and CSV; writing files whole or not at all; and the binary format of tables.

pub mod binary;
mod document;
mod drafts;
mod escaping;
mod folders;
mod inputs;
mod outputs;
mod reading;
mod sheet;
mod writing;

pub use document::{Document, Field, Placed, Table, integer, whole_number};
pub use drafts::remove_abandoned_drafts;
pub use escaping::{dot_text, latex_text, markdown_code, markdown_text, spreadsheet_safe};
pub use folders::files_below;
pub use inputs::{Inputs, describe_input, digest_with_inputs, record_input};
pub use outputs::{check_not_input, check_output, check_output_folder};
pub use reading::{
    content_lines, decode, has_extension, join_numbered_lines, read_line, read_text,
    read_text_declaring, read_text_within,
};
pub use sheet::{Row, Sheet, plain, same_title, split_line};
pub use writing::{write_atomically, write_durably, write_if_accepted, write_json, write_text};
