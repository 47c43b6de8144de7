//! Finished slices in the cache, a file each.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::AtomicI16;

use parlour_files::binary::{
    BLOCK_INDICES, BlockCache, FileReader, Header, Purpose, RankedIndex, cache_path, write_slices,
};
use parlour_rules::{AnyGame, Error, Gain, Limits, Rank, Result};
use rayon::prelude::*;

use super::cells::{Cell, Scale};
use super::slice::open_cells;

pub(super) type Cells = Vec<AtomicI16>;

pub(super) struct Storage {
    folder: PathBuf,
    spec: String,
    key: String,
    scale: Scale,
    /// By slice, for single look-ups.
    opened: Vec<OnceLock<Result<(FileReader, RankedIndex)>>>,
    blocks: BlockCache,
}

impl Storage {
    /// `None` if there is no cache.
    pub(super) fn new(game: &AnyGame, scale: Scale, limits: &Limits) -> Option<Self> {
        let opened = game.ranking()?.lengths().iter().map(|_| OnceLock::new()).collect();
        let (folder, blocks) = (limits.cache()?.into(), BlockCache::default());
        Some(Self { folder, spec: game.spec(), key: game.cache_key(), scale, opened, blocks })
    }

    fn path(&self, slice: usize) -> PathBuf {
        cache_path(&self.folder, &self.key, &format!("slice {slice}"))
    }

    /// A file appears only when it is whole, but damage shows only when it is read.
    pub(super) fn has(&self, slice: usize) -> bool {
        self.path(slice).is_file()
    }

    fn open(&self, slice: usize) -> Result<(FileReader, RankedIndex)> {
        let file = FileReader::open(&self.path(slice))?;
        let index = RankedIndex::of(&file);
        let is_ours = file.header().game == self.spec;
        is_ours.then_some((file, index)).ok_or_else(|| Error::failed("it is for another game"))
    }

    pub(super) fn save(&self, slice: usize, cells: &Cells, limits: &Limits) -> Result<()> {
        let header = Header::new(Purpose::Table, self.spec.clone(), Vec::new());
        let gain_at = |rank: Rank| Ok(self.scale.gain(cells[rank.index as usize].get()));
        write_slices(&self.path(slice), header, &[(slice, cells.len() as u64)], &gain_at, limits)
            .map(drop)
    }

    /// `None` if the file is missing or damaged.
    pub(super) fn load(&self, slice: usize, length: u64) -> Option<Cells> {
        let (file, index) = self.open(slice).ok()?;
        let blocks = index.read_slice(&file, (slice, length)).ok()?;
        let cells: Cells = open_cells(length as usize);
        let parts = cells.par_chunks(BLOCK_INDICES as usize).zip(blocks);
        parts.try_for_each(|(cells, block)| {
            for (offset, cell) in cells.iter().enumerate() {
                cell.set(self.scale.code(block.get(offset)).ok()?);
            }
            Some(())
        })?;
        Some(cells)
    }

    /// `None` if the file is missing or damaged.
    pub(super) fn find(&self, rank: Rank) -> Option<Gain> {
        let (file, index) =
            self.opened[rank.slice].get_or_init(|| self.open(rank.slice)).as_ref().ok()?;
        index.find(file, rank, &self.blocks).ok()?
    }
}
