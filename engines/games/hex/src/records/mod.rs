//! Hex records: SGF in its dialects, and the links of trmph and HexWorld.

mod links;
mod sgf;
mod syntax;
#[cfg(test)]
mod tests;
mod transcript;
mod writer;

use parlour_catalog::records::{Record, RecordFormat, Records};
use parlour_rules::Result;

pub(crate) struct HexRecords;

impl RecordFormat for HexRecords {
    fn extensions(&self) -> &'static [&'static str] {
        &["sgf", "hsgf"]
    }

    fn read_document<'a>(&self, text: &'a str) -> Option<Records<'a>> {
        Some(Box::new(syntax::MainLines::of(text)?.map(|line| sgf::read(&line?))))
    }

    fn read_line(&self, line: &str) -> Option<Result<Record>> {
        links::read(line)
    }

    fn charset<'a>(&self, text: &'a str) -> Option<&'a str> {
        Some(text.split_once("CA[")?.1.split_once(']')?.0)
    }

    fn write(&self, record: &Record, text: &mut String) -> Result<()> {
        writer::write(record, text)
    }
}
