//! Writing a CSV file.

use std::io::{self, Write};
use std::path::Path;

use parlour_files::write_atomically;
use parlour_rules::Result;

/// A CSV file in the making.
pub(crate) struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    pub(super) fn new(mut out: W, header: &str) -> Result<Self> {
        writeln!(out, "{header}")?;
        Ok(Self::untitled(out))
    }

    /// For a file whose titles are users' text, and so are written as a row.
    pub(crate) fn untitled(out: W) -> Self {
        Self(csv::WriterBuilder::new().has_headers(false).from_writer(out))
    }

    /// Adds a tuple of cells. Inner tuples and arrays are spread out.
    pub(crate) fn row(&mut self, cells: impl serde::Serialize) -> Result<()> {
        Ok(self.0.serialize(cells).map_err(io::Error::other)?)
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        Ok(self.0.flush()?)
    }
}

pub(crate) fn write_csv(
    path: &Path,
    header: &str,
    fill: impl FnOnce(&mut CsvWriter<&mut dyn Write>) -> Result<()>,
) -> Result<()> {
    write_atomically(path, |out| {
        let mut csv = CsvWriter::new(out as &mut dyn Write, header)?;
        fill(&mut csv)?;
        csv.finish()
    })
}
