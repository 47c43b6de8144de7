//! Tables of ranked games: a code for each index, and no positions at all.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{PoisonError, RwLock};

use parlour_rules::{
    AnyOracle, AnyRanking, Error, Evaluation, Gain, Limits, Rank, Result, bail_if,
};
use rayon::prelude::*;

use super::{BlockKind, FileReader, FileWriter, Header};

/// Indices in a block; only the last block of a slice has fewer.
pub const BLOCK_INDICES: u64 = 1 << 16;
/// So many blocks are filled together, on all threads.
const BATCH: usize = 32;
/// At most 1 GiB, where codes have two bytes.
const MOST_CACHED_BLOCKS: usize = 8192;

/// The codes of consecutive indices.
pub struct RankedBlock {
    /// A byte for the width of the codes, and then the codes, low byte first.
    content: Vec<u8>,
    most_points: u32,
}

impl RankedBlock {
    fn encode(gains: &[Option<Gain>]) -> Result<Self> {
        let points = |gain: &Gain| gain.points().unsigned_abs();
        let most_points = gains.iter().flatten().map(points).fold(1, u32::max);
        let code = |gain: &Option<Gain>| match gain {
            None => 0,
            Some(Gain::NONE) => 1,
            Some(gain) => {
                let size =
                    u64::from(gain.wait()) * u64::from(most_points) + u64::from(points(gain));
                2 * size + u64::from(*gain > Gain::NONE)
            }
        };
        let largest = gains.iter().map(code).fold(1, u64::max);
        let width = largest.ilog2() as usize / 8 + 1;
        bail_if!(width > 4, Error::undecided("the distances are too long for the binary format"));
        let mut content = vec![width as u8; 1 + width * gains.len()];
        for (bytes, code) in content[1..].chunks_exact_mut(width).zip(gains.iter().map(code)) {
            bytes.iter_mut().zip(code.to_le_bytes()).for_each(|(byte, value)| *byte = value);
        }
        Ok(Self { content, most_points })
    }

    /// Reads the block of `file` that has this number.
    ///
    /// # Errors
    /// `Failed` if it is damaged, or of another kind.
    pub fn read(file: &FileReader, number: usize) -> Result<Self> {
        let content = file.block(number)?;
        match (file.block_kind(number), &content[..]) {
            (BlockKind::Ranked { points: most_points @ 1.., .. }, [width @ 1..=4, codes @ ..])
                if codes.len().is_multiple_of(usize::from(*width)) =>
            {
                Ok(Self { content, most_points })
            }
            _ => Err(Error::failed("a ranked block is malformed")),
        }
    }

    /// How many indices it has.
    pub fn indices(&self) -> usize {
        (self.content.len() - 1) / usize::from(self.content[0])
    }

    /// The gain at an index, counted from the block's first; `None` where there is no position.
    #[inline]
    pub fn get(&self, offset: usize) -> Option<Gain> {
        let width = usize::from(self.content[0]);
        let bytes = self.content.get(1 + offset * width..1 + (offset + 1) * width)?;
        match bytes.iter().rfold(0, |code, &byte| code << 8 | u32::from(byte)) {
            0 => None,
            1 => Some(Gain::NONE),
            code => {
                let size = code / 2 - 1;
                let points = (size % self.most_points + 1) as i32;
                Some(Gain::new(
                    if code % 2 == 1 { points } else { -points },
                    size / self.most_points,
                ))
            }
        }
    }
}

/// Blocks that were looked into, by their first ranks. It starts again once it is full.
#[derive(Default)]
pub struct BlockCache(RwLock<HashMap<Rank, RankedBlock>>);

/// Where the ranked blocks of a file are.
pub struct RankedIndex(HashMap<Rank, usize>);

impl RankedIndex {
    /// From the directory of `file`.
    pub fn of(file: &FileReader) -> Self {
        let places = (0..).zip(file.block_kinds()).filter_map(|(number, kind)| match kind {
            BlockKind::Ranked { slice, first, .. } => Some((Rank { slice, index: first }, number)),
            _ => None,
        });
        Self(places.collect())
    }

    /// How many ranks begin a block.
    pub fn blocks(&self) -> usize {
        self.0.len()
    }

    /// Whether the file has the first block of `slice`.
    pub fn has_slice(&self, slice: usize) -> bool {
        self.0.contains_key(&Rank { slice, index: 0 })
    }

    /// Every block of a slice that has `length` indices.
    ///
    /// # Errors
    /// `Failed` if one is damaged, missing or of another length.
    pub fn read_slice(
        &self,
        file: &FileReader,
        (slice, length): (usize, u64),
    ) -> Result<Vec<RankedBlock>> {
        let numbers = (0..length).step_by(BLOCK_INDICES as usize);
        let numbers: Vec<_> =
            numbers.map_while(|index| self.0.get(&Rank { slice, index })).collect();
        let blocks = numbers.par_iter().map(|&&number| RankedBlock::read(file, number));
        let blocks = blocks.collect::<Result<Vec<_>>>()?;
        let mut rest = length;
        let is_full = |block: &RankedBlock| {
            let share = rest.min(BLOCK_INDICES);
            rest -= share;
            block.indices() as u64 == share
        };
        if blocks.iter().all(is_full) && rest == 0 {
            return Ok(blocks);
        }
        Err(Error::failed(format_args!("slice {slice} does not have its {length} indices")))
    }

    /// The gain at `rank`, if the file has one there.
    ///
    /// # Errors
    /// `Failed` if its block is damaged.
    pub fn find(&self, file: &FileReader, rank: Rank, cache: &BlockCache) -> Result<Option<Gain>> {
        let offset = rank.index % BLOCK_INDICES;
        let first = Rank { index: rank.index - offset, ..rank };
        let Some(&number) = self.0.get(&first) else { return Ok(None) };
        if let Some(block) = cache.0.read().unwrap_or_else(PoisonError::into_inner).get(&first) {
            return Ok(block.get(offset as usize));
        }
        let block = RankedBlock::read(file, number)?;
        let mut blocks = cache.0.write().unwrap_or_else(PoisonError::into_inner);
        if blocks.len() >= MOST_CACHED_BLOCKS {
            blocks.clear();
        }
        Ok(blocks.entry(first).or_insert(block).get(offset as usize))
    }
}

/// Writes what `oracle` knows of every position in `slices`, and returns how many there are.
///
/// # Errors
/// If the oracle has no distances, the limits run out, or the file cannot be written.
pub fn write_ranked_table(
    path: &Path,
    header: Header,
    (ranking, slices): (&dyn AnyRanking, &[usize]),
    oracle: &AnyOracle,
    limits: &Limits,
) -> Result<u64> {
    let slices: Vec<_> = slices.iter().map(|&slice| (slice, ranking.lengths()[slice])).collect();
    let gain_at = |rank| {
        let position = ranking.position_at(rank);
        position.map(|position| exact_gain(oracle.evaluate(&position)?)).transpose()
    };
    write_slices(path, header, &slices, &gain_at, limits)
}

/// What a table keeps of `evaluation`.
///
/// # Errors
/// If it has neither a distance nor a margin.
pub fn exact_gain(evaluation: Evaluation) -> Result<Gain> {
    let vague = || Error::input("a binary table needs a solver that knows distances");
    evaluation.gain().ok_or_else(vague)
}

/// Writes slices, each given with its length, and returns how many positions they have.
///
/// # Errors
/// If `gain_at` fails, the limits run out, or the file cannot be written.
pub fn write_slices(
    path: &Path,
    header: Header,
    slices: &[(usize, u64)],
    gain_at: &(dyn Fn(Rank) -> Result<Option<Gain>> + Sync),
    limits: &Limits,
) -> Result<u64> {
    let blocks_of = |&(slice, length): &(usize, u64)| {
        let block = move |first: u64| (slice, first..length.min(first + BLOCK_INDICES));
        (0..length).step_by(BLOCK_INDICES as usize).map(block)
    };
    let blocks: Vec<_> = slices.iter().flat_map(blocks_of).collect();
    let fill = |(slice, indices): &(usize, std::ops::Range<u64>)| {
        limits.check()?;
        let mut gains = Vec::with_capacity(BLOCK_INDICES as usize);
        for index in indices.clone() {
            gains.push(gain_at(Rank { slice: *slice, index })?);
        }
        let RankedBlock { content, most_points: points } = RankedBlock::encode(&gains)?;
        let kind = BlockKind::Ranked { slice: *slice, first: indices.start, points };
        Ok((kind, content, gains.iter().flatten().count()))
    };
    let mut positions = 0;
    FileWriter::create(path, header, |writer| {
        for batch in blocks.chunks(BATCH) {
            for (kind, content, count) in batch.par_iter().map(fill).collect::<Result<Vec<_>>>()? {
                positions += count as u64;
                writer.add(kind, content)?;
            }
        }
        Ok(())
    })?;
    Ok(positions)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_of_every_width_read_back() {
        for (points, wait) in [(1, 0), (1, 126), (1, 127), (9, 13), (48, 40_000), (1, 1 << 30)] {
            let gains = [(0, 0), (-1, 0), (points, wait), (-points, wait), (1, wait)];
            let gains = gains.map(|(points, wait)| Some(Gain::new(points, wait)));
            let block = RankedBlock::encode(&[&gains[..], &[None]].concat()).unwrap();
            assert_eq!([0, 1, 2, 3, 4].map(|offset| block.get(offset)), gains);
            assert_eq!((block.get(5), block.get(6), block.indices()), (None, None, 6));
        }
    }
}
