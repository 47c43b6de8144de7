//! The binary format of tables and certificates; `docs/formats.md` specifies it.

mod bundle;
mod container;
mod fact;
mod header;
mod lookup;
mod part;
mod ranked;
mod ranked_block;
mod values;

pub use bundle::BundleWriter;
pub use container::{FileReader, FileWriter};
pub use fact::Fact;
pub use header::{BlockKind, Header, Purpose};
pub use lookup::{StoredTable, WORTH_KEEPING, cache_path, write_bucketed_table};
pub use part::Part;
pub use ranked::{BlockCache, RankedIndex, add_slices, exact_gain, write_ranked_table};
pub use ranked_block::{BLOCK_INDICES, RankedBlock};
