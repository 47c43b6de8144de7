//! The frame: a signature, compressed blocks, and a directory at the end. A checksum or an exact
//! comparison covers every byte.

use std::fs::File;
use std::io::{Read, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use parlour_rules::{Error, Result, bail};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::part::{Part, damaged, read_at};
use super::{BlockKind, Fact, Header};
use crate::write_atomically;

const SIGNATURE: [u8; 8] = *b"PARLOUR\x1a";
/// The latest.
const VERSION: u32 = 4;
/// The signature and the version.
const HEAD_BYTES: u64 = 12;
/// The directory's length and checksum, and the signature again.
const TAIL_BYTES: u64 = 20;
const LARGEST_DIRECTORY: u64 = 256 << 20;
/// Compressed or not. With the limit on lines, it keeps a small file from filling the memory.
const LARGEST_BLOCK: u64 = 16 << 20;
const MOST_LINES: usize = FACT_BLOCK_BYTES / 2;
/// A block of facts is closed once it has this many bytes.
const FACT_BLOCK_BYTES: usize = 1 << 18;
/// So many blocks are compressed together, on all threads.
const BATCH: usize = 32;

#[derive(Serialize, Deserialize)]
struct Directory {
    header: Header,
    blocks: Vec<Block>,
}

#[derive(Serialize, Deserialize)]
struct Block {
    #[serde(flatten)]
    kind: BlockKind,
    bytes: u64,
    crc32: u32,
}

/// Adds blocks to a file that [`FileWriter::create`] is writing.
pub struct FileWriter<'a> {
    out: &'a mut dyn Write,
    directory: Directory,
    waiting: Vec<(BlockKind, Vec<u8>)>,
    compression: Compression,
}

impl FileWriter<'_> {
    /// Writes a file with the blocks that `fill` adds. It appears whole or not at all.
    ///
    /// # Errors
    /// If `fill` or the system fails.
    pub fn create(
        path: &Path,
        header: Header,
        fill: impl FnOnce(&mut FileWriter<'_>) -> Result<()>,
    ) -> Result<()> {
        write_atomically(path, |out| {
            let (directory, waiting) = (Directory { header, blocks: Vec::new() }, Vec::new());
            let mut writer =
                FileWriter { out, directory, waiting, compression: Compression::new(4) };
            fill(&mut writer)?;
            writer.finish()
        })
    }

    /// Compresses the blocks from here on several times faster, and less well.
    pub fn hurry(&mut self) {
        self.compression = Compression::fast();
    }

    /// Writes the last blocks, the directory and the tail.
    fn finish(mut self) -> Result<()> {
        self.flush()?;
        let directory = serde_json::to_vec(&self.directory).map_err(std::io::Error::from)?;
        let (length, crc32) = (directory.len() as u64, crc32fast::hash(&directory));
        let end = [&directory[..], &length.to_le_bytes(), &crc32.to_le_bytes(), &SIGNATURE];
        Ok(self.out.write_all(&end.concat())?)
    }

    /// Adds one block.
    ///
    /// # Errors
    /// If it is over 16 MiB, or the system fails.
    pub fn add(&mut self, kind: BlockKind, content: Vec<u8>) -> Result<()> {
        if content.len() as u64 > LARGEST_BLOCK {
            return Err(Error::undecided("the positions are too long for the binary format"));
        }
        self.waiting.push((kind, content));
        if self.waiting.len() < BATCH { Ok(()) } else { self.flush() }
    }

    /// Adds as many blocks as the facts need.
    ///
    /// # Errors
    /// If the system fails.
    pub fn add_facts(&mut self, facts: impl IntoIterator<Item = Fact>) -> Result<()> {
        let mut lines = Vec::new();
        for fact in facts {
            writeln!(lines, "{fact}")?;
            if lines.len() >= FACT_BLOCK_BYTES {
                self.add(BlockKind::Facts, std::mem::take(&mut lines))?;
            }
        }
        if lines.is_empty() { Ok(()) } else { self.add(BlockKind::Facts, lines) }
    }

    fn flush(&mut self) -> Result<()> {
        if self.directory.blocks.is_empty() {
            // The first blocks are of the latest kind that the file has.
            let version = self.directory.header.version(self.waiting.iter().map(|(kind, _)| *kind));
            self.out.write_all(&[&SIGNATURE[..], &version.to_le_bytes()].concat())?;
        }
        let compression = self.compression;
        let compress = |(kind, content): (BlockKind, Vec<u8>)| {
            let mut encoder = ZlibEncoder::new(Vec::new(), compression);
            encoder.write_all(&content)?;
            Ok((kind, encoder.finish()?))
        };
        for (kind, stored) in
            self.waiting.par_drain(..).map(compress).collect::<Result<Vec<_>>>()?
        {
            self.directory.blocks.push(Block {
                kind,
                bytes: stored.len() as u64,
                crc32: crc32fast::hash(&stored),
            });
            self.out.write_all(&stored)?;
        }
        Ok(())
    }
}

/// An open file. Only its directory is in memory; each block is read and verified when asked for.
pub struct FileReader {
    part: Part,
    file: Mutex<File>,
    directory: Directory,
    offsets: Vec<u64>,
}

impl FileReader {
    /// Reads the directory.
    ///
    /// # Errors
    /// `Input` if this is no such file or a later version; `Failed` if it is cut short or altered.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_part(&Part::whole(path))
    }

    /// The same for a file that may be within a bundle.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn open_part(part: &Part) -> Result<Self> {
        Self::read_directory(part).map_err(|error| error.at(part))
    }

    fn read_directory(part: &Part) -> Result<Self> {
        let path = part.path();
        let metadata = path.metadata()?;
        let file = metadata
            .is_file()
            .then(|| File::open(path))
            .ok_or_else(|| Error::input("this is not a file"))??;
        let Range { start, end } = part.bytes().unwrap_or(0..metadata.len());
        let head = read_at(&file, start, HEAD_BYTES)?;
        let Some(version) = head.strip_prefix(&SIGNATURE) else {
            bail!("this is not a Parlour table or certificate")
        };
        let cut_short = || damaged("it is cut short, or its end is altered");
        let version = u32::from_le_bytes(version.try_into().map_err(|_| cut_short())?);
        if !(1..=VERSION).contains(&version) {
            bail!(
                "its format is version {version}, and this Parlour reads up to version {VERSION}"
            );
        }

        let body = end.checked_sub(start + HEAD_BYTES + TAIL_BYTES).ok_or_else(cut_short)?;
        let tail = read_at(&file, end - TAIL_BYTES, TAIL_BYTES)?;
        let (length, rest) = tail.split_first_chunk().ok_or_else(cut_short)?;
        let length = u64::from_le_bytes(*length);
        let crc32 = rest
            .strip_suffix(&SIGNATURE)
            .filter(|_| length <= body.min(LARGEST_DIRECTORY))
            .ok_or_else(cut_short)?;
        let text = read_at(&file, end - TAIL_BYTES - length, length)?;
        if crc32 != crc32fast::hash(&text).to_le_bytes() {
            return Err(damaged("its directory fails its checksum"));
        }
        let directory: Directory = serde_json::from_slice(&text)
            .map_err(|error| damaged(format_args!("its directory: {error}")))?;

        if version != directory.header.version(directory.blocks.iter().map(|block| block.kind)) {
            return Err(damaged("its version does not fit its header"));
        }
        let mut offsets = vec![start + HEAD_BYTES];
        for block in &directory.blocks {
            offsets.push(offsets[offsets.len() - 1] + block.bytes.min(LARGEST_BLOCK + 1));
        }
        if offsets.pop() != Some(end - TAIL_BYTES - length) {
            return Err(damaged("its blocks do not add up to its size"));
        }
        Ok(Self { part: part.clone(), file: Mutex::new(file), directory, offsets })
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        self.part.path()
    }

    /// The same, with its place in a bundle.
    pub fn part(&self) -> &Part {
        &self.part
    }

    /// What the file says of itself.
    pub fn header(&self) -> &Header {
        &self.directory.header
    }

    /// What each block holds, in order.
    pub fn block_kinds(&self) -> Vec<BlockKind> {
        self.directory.blocks.iter().map(|block| block.kind).collect()
    }

    /// Whether it is a table of values without distances.
    pub fn has_only_values(&self) -> bool {
        self.directory.blocks.iter().any(|block| matches!(block.kind, BlockKind::Values { .. }))
    }

    pub(super) fn block_kind(&self, number: usize) -> BlockKind {
        self.directory.blocks[number].kind
    }

    /// The content of a block, counted from 0. Panics if there is no such block.
    ///
    /// # Errors
    /// `Failed` if it is damaged. The message names the block but not the file.
    pub fn block(&self, number: usize) -> Result<Vec<u8>> {
        let Block { bytes, crc32, .. } = self.directory.blocks[number];
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let stored = read_at(&file, self.offsets[number], bytes.min(LARGEST_BLOCK))?;
        drop(file);
        if crc32fast::hash(&stored) != crc32 {
            return Err(damaged(format_args!("block {number} fails its checksum")));
        }
        let mut content = Vec::new();
        match ZlibDecoder::new(&stored[..]).take(LARGEST_BLOCK + 1).read_to_end(&mut content) {
            Ok(length) if length as u64 <= LARGEST_BLOCK => Ok(content),
            _ => Err(damaged(format_args!("block {number} does not decompress"))),
        }
    }

    /// The facts of a block of that kind.
    ///
    /// # Errors
    /// As [`block`](Self::block), or if a line is not a fact.
    pub fn facts(&self, number: usize) -> Result<Vec<Fact>> {
        let text = String::from_utf8(self.block(number)?)
            .map_err(|_| damaged(format_args!("block {number} is not text")))?;
        if text.lines().nth(MOST_LINES).is_some() {
            return Err(damaged(format_args!("block {number} has over {MOST_LINES} lines")));
        }
        text.lines().map(str::parse).collect()
    }
}
