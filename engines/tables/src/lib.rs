//! Strategy tables as text, and the one binary format for tables and certificates.

mod file;
mod text;

pub use file::{
    BLOCK_INDICES, BlockCache, BlockKind, Fact, FileReader, FileWriter, Header, Purpose,
    RankedBlock, RankedIndex, StoredTable, WORTH_KEEPING, cache_path, exact_gain,
    write_bucketed_table, write_ranked_table, write_slices,
};
pub use text::{Enumerate, TableOptions, TextFormat, TextTable, enumerate_ranked};
