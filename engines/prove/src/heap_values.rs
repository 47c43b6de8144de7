//! The blocks that the theory of an octal game needs.

use parlour_check::HeapGame;
use parlour_files::binary::{BlockKind, FileWriter};
use parlour_rules::{Limits, Result};
use parlour_solve::{GrundySequence, MisereQuotient, Period};

const BLOCK_NUMBERS: usize = 1 << 17;

/// The Grundy values of an octal game, or its misere quotient.
pub(crate) struct HeapValues {
    kind: BlockKind,
    numbers: Vec<u16>,
    period: Option<Period>,
}

impl HeapValues {
    /// `None` for Nim, which needs none.
    pub(crate) fn covering(game: &HeapGame, heap: u64, limits: &Limits) -> Result<Option<Self>> {
        let Some(code) = &game.code else { return Ok(None) };
        Ok(Some(if game.misere {
            let quotient = MisereQuotient::covering(code.parse()?, heap, limits)?;
            Self {
                kind: BlockKind::Quotient,
                numbers: quotient.numbers(),
                period: quotient.period(),
            }
        } else {
            let mut sequence = GrundySequence::new(code.parse()?);
            sequence.cover(heap, limits)?;
            let numbers = sequence.values_for_a_proof().into();
            Self { kind: BlockKind::Grundy, numbers, period: sequence.period() }
        }))
    }

    pub(crate) fn period(&self) -> Option<(u64, u64)> {
        self.period.map(|period| (period.start, period.length))
    }

    pub(crate) fn write(&self, writer: &mut FileWriter<'_>) -> Result<()> {
        self.numbers.chunks(BLOCK_NUMBERS).try_for_each(|numbers| {
            writer.add(self.kind, numbers.iter().flat_map(|number| number.to_le_bytes()).collect())
        })
    }
}
