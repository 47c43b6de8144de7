//! A file of nimbers that only grows: blocks that each stand alone, with a checksum.
//!
//! A reader skips whatever is not a whole block and finds the next by its mark. So a write that was
//! cut short, or any other damage, loses only the blocks that it touches.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::PathBuf;

use parlour_rules::{Error, Limits, Result};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::record::{Fingerprint, HEAP_LIMIT};

/// Its last byte is the format's version.
const MARK: [u8; 8] = *b"NIMBERS\x01";
/// The mark, the checksum, and the number of entries.
const HEAD_BYTES: usize = 18;
const ENTRY_BYTES: usize = 17;
const MOST_ENTRIES: usize = 1_024;
const LARGEST_BLOCK: usize = HEAD_BYTES + MOST_ENTRIES * ENTRY_BYTES;
const READ_BYTES: u64 = 1 << 20;

pub(super) type Entry = (Fingerprint, u8);

pub(super) struct Store {
    path: PathBuf,
    /// Of the rules' name, so that another game's blocks fail their checksums.
    seed: u64,
    /// These hear of a write that fails.
    limits: Limits,
}

impl Store {
    pub(super) fn new(path: PathBuf, rules: &str, limits: &Limits) -> Self {
        Self { path, seed: xxh3_64(rules.as_bytes()), limits: limits.clone() }
    }

    pub(super) fn append(&self, entries: &[Entry]) {
        let mut bytes = Vec::new();
        for block in entries.chunks(MOST_ENTRIES) {
            let mut body = (block.len() as u16).to_le_bytes().to_vec();
            for (part, nimber) in block {
                body.extend(part.iter().flat_map(|half| half.to_le_bytes()).chain([*nimber]));
            }
            bytes.extend(MARK);
            bytes.extend(xxh3_64_with_seed(&body, self.seed).to_le_bytes());
            bytes.extend(body);
        }
        // The system puts each appending write at the end, whole, so processes need no lock.
        let append =
            |()| File::options().create(true).append(true).open(&self.path)?.write_all(&bytes);
        let written = self.path.parent().map_or(Ok(()), fs::create_dir_all).and_then(append);
        self.limits
            .note_cache_write(&written.map_err(|error| Error::from(error).at(self.path.display())));
    }

    /// Shows `visit` the entries of every sound block. What cannot be read counts as missing.
    pub(super) fn read(&self, limits: &Limits, mut visit: impl FnMut(Entry)) -> Result<()> {
        let file = self.path.is_file().then(|| File::open(&self.path).ok()).flatten();
        let Some(mut file) = file else { return Ok(()) };
        let mut bytes = Vec::new();
        loop {
            limits.check()?;
            let is_last = (&mut file).take(READ_BYTES).read_to_end(&mut bytes).unwrap_or(0) == 0;
            let end = bytes.len().saturating_sub(if is_last { 0 } else { LARGEST_BLOCK });
            let mut place = 0;
            while place < end {
                let entries = self.entries_at(&bytes[place..]);
                place += entries.map_or(1, |entries| HEAD_BYTES + entries.len());
                let entries = entries.unwrap_or_default().as_chunks().0.iter().map(read_entry);
                entries.filter(|&(_, nimber)| nimber < HEAP_LIMIT).for_each(&mut visit);
            }
            if is_last {
                return Ok(());
            }
            bytes.drain(..place);
        }
    }

    /// The entries of the block with which `bytes` begin, if they do.
    fn entries_at<'a>(&self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        let (checksum, body) = bytes.strip_prefix(&MARK)?.split_first_chunk()?;
        let count = usize::from(u16::from_le_bytes(*body.first_chunk()?));
        let body = body.get(..2 + count.min(MOST_ENTRIES) * ENTRY_BYTES)?;
        (xxh3_64_with_seed(body, self.seed) == u64::from_le_bytes(*checksum)).then(|| &body[2..])
    }
}

fn read_entry(bytes: &[u8; ENTRY_BYTES]) -> Entry {
    let (halves, nimber) = bytes.as_chunks();
    ([0, 1].map(|half| u64::from_le_bytes(halves[half])), nimber[0])
}
