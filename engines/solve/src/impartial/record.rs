//! What is known of one part.

/// Stands for a part's bytes. Among 10^10 parts, two share one with a chance of 10^-19.
pub(super) type Fingerprint = [u64; 2];

pub(super) fn fingerprint(part: &[u8]) -> Fingerprint {
    let hash = xxhash_rust::xxh3::xxh3_128(part);
    [hash as u64, (hash >> 64) as u64]
}

/// Nimbers and heaps are below this.
pub(super) const HEAP_LIMIT: u8 = 63;

const SLOTS: usize = 4;

/// The work that it may take to show a couple won, and to show it lost: its proof and disproof
/// numbers. Only their ratios, and those between parts, matter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effort {
    pub(super) win: f32,
    pub(super) loss: f32,
}

impl Effort {
    /// Sums of efforts stay far from infinity.
    pub(super) const MOST: Self = Self { win: 1e30, loss: 1e30 };

    /// Both are brought into the range from 1 to 10^30.
    #[inline]
    pub fn new(win: f32, loss: f32) -> Self {
        Self { win: win.clamp(1.0, Self::MOST.win), loss: loss.clamp(1.0, Self::MOST.loss) }
    }

    /// A key to sort by: positive floats are ordered as their bits.
    pub(super) fn hardness(self) -> u32 {
        self.loss.to_bits()
    }
}

/// The high halves of an effort's two numbers, rounded up; or zeros.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PackedEffort([u16; 2]);

impl PackedEffort {
    #[inline]
    pub(super) fn new(Effort { win, loss }: Effort) -> Self {
        Self([win, loss].map(|number| number.to_bits().div_ceil(1 << 16) as u16))
    }

    #[inline]
    pub(super) fn unpacked(self) -> Effort {
        let [win, loss] = self.0.map(|high| f32::from_bits(u32::from(high) << 16));
        Effort { win, loss }
    }
}

/// The nimbers that a part is known not to have. The last bit is set only with all but one other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct NimberSet(u64);

impl NimberSet {
    const COMPLETE: u64 = 1 << HEAP_LIMIT;

    pub(super) fn all_but(nimber: u8) -> Self {
        Self(!(1 << nimber))
    }

    pub(super) fn add(&mut self, nimber: u8) {
        self.0 |= 1 << nimber & !Self::COMPLETE;
    }

    pub(super) fn add_all(&mut self, other: Self) {
        self.0 |= other.0;
    }

    #[inline]
    pub(super) fn has(self, nimber: u8) -> bool {
        self.0 >> nimber & 1 == 1
    }

    /// The least nimber that the part may have.
    #[inline]
    pub(super) fn least_left(self) -> u8 {
        self.0.trailing_ones() as u8
    }

    #[inline]
    pub(super) fn nimber(self) -> Option<u8> {
        (self.0 & Self::COMPLETE != 0).then(|| self.least_left())
    }

    /// Whether the couple of the part and `heap` is known to be won, or to be lost.
    pub(super) fn settles(self, heap: u8) -> bool {
        self.has(heap) || self.nimber().is_some()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Record {
    pub(super) excluded: NimberSet,
    /// Of the couples searched last, by heap modulo the slots.
    efforts: [PackedEffort; SLOTS],
    heaps: [u8; SLOTS],
    /// How many threads are searching here.
    pub(super) visitors: u8,
    /// The high half of the work spent here, as a float.
    spent: u16,
}

impl Record {
    #[inline]
    pub(super) fn effort(&self, heap: u8) -> Option<Effort> {
        let slot = usize::from(heap) % SLOTS;
        Some(self.efforts[slot].unpacked())
            .filter(|effort| self.heaps[slot] == heap && effort.loss > 0.0)
    }

    pub(super) fn set_effort(&mut self, heap: u8, effort: Effort) {
        let slot = usize::from(heap) % SLOTS;
        self.heaps[slot] = heap;
        self.efforts[slot] = PackedEffort::new(effort);
    }

    pub(super) fn spent(&self) -> f32 {
        f32::from_bits(u32::from(self.spent) << 16)
    }

    pub(super) fn spend(&mut self, work: u64) {
        self.spent = (((self.spent() + work as f32).to_bits() + (1 << 15)) >> 16) as u16;
    }

    /// Takes in a later record, which may have lost facts to a full table.
    #[inline]
    pub(super) fn update(&mut self, later: Self) {
        let earlier = std::mem::replace(self, later);
        self.excluded.add_all(earlier.excluded);
    }

    /// Its priority when the table is full. A nimber serves every heap, and every parent.
    pub(super) fn priority(&self) -> u32 {
        let factor = if self.excluded.nimber().is_some() { 4_096.0 } else { 1.0 };
        ((self.spent() + 1.0) * factor).to_bits()
    }
}
