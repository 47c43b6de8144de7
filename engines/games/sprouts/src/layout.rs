//! What is left to play of a drawing: its regions, their boundaries, and the live spots on them.

use std::fmt::{self, Debug};
use std::ops::Range;

use parlour_rules::Rng;
use smallvec::SmallVec;

/// The most spots at the start, and the most boundaries of a region. With more, the number of moves
/// in a position might not fit in 128 bits.
pub(super) const MOST_SPOTS: u16 = 110;

/// The number of a spot, from 1.
pub(super) type Spot = u16;

/// A place where a walk along a boundary meets a live spot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Corner(u16);

impl Corner {
    const ENDS_BOUNDARY: u16 = 1;
    const ENDS_REGION: u16 = 2;
    const MARKED: u16 = 4;
    const LIVES_SHIFT: u32 = 3;
    const SPOT_SHIFT: u32 = 5;
    /// Every spot's number is below this.
    pub(super) const SPOT_LIMIT: usize = 1 << (u16::BITS - Self::SPOT_SHIFT);

    pub(super) fn new(spot: Spot, lives: u16, marked: bool) -> Self {
        let mark = if marked { Self::MARKED } else { 0 };
        Self(spot << Self::SPOT_SHIFT | lives << Self::LIVES_SHIFT | mark)
    }

    pub(super) fn spot(self) -> Spot {
        self.0 >> Self::SPOT_SHIFT
    }

    /// How many more line ends the spot can take.
    pub(super) fn lives(self) -> u16 {
        self.0 >> Self::LIVES_SHIFT & 3
    }

    /// Of a spot's two corners exactly one is marked: the one that a move names with `!`. It is the
    /// corner where the walk goes from the spot's higher neighbour to its lower one.
    pub(super) fn is_marked(self) -> bool {
        self.0 & Self::MARKED != 0
    }

    pub(super) fn ends_boundary(&self) -> bool {
        self.0 & Self::ENDS_BOUNDARY != 0
    }

    pub(super) fn ends_region(&self) -> bool {
        self.0 & Self::ENDS_REGION != 0
    }
}

impl Debug for Corner {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = if self.is_marked() { "!" } else { "" };
        let end = ["", ".", "", "|"][usize::from(self.0 & 3)];
        write!(formatter, "{}{mark}:{}{end}", self.spot(), self.lives())
    }
}

/// Games of up to about eight spots never touch the heap.
type Corners = SmallVec<[Corner; 32]>;

/// The corners of all regions in one list, boundary by boundary. Each boundary is walked with its
/// region on the right.
///
/// There is no dead spot, no region without a move, and no spot twice in a row on a boundary.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    corners: Corners,
    spots: Spot,
}

impl Clone for Layout {
    /// One copy of memory, where the derived clone would push corner by corner.
    fn clone(&self) -> Self {
        Self { corners: Corners::from_slice(&self.corners), spots: self.spots }
    }
}

impl Layout {
    pub(super) fn start(spots: Spot) -> Self {
        let mut builder = Builder::default();
        for spot in 1..=spots {
            builder.push(Corner::new(spot, 3, false));
            builder.end_boundary();
        }
        builder.end_region();
        builder.finish(spots)
    }

    pub(super) fn corners(&self) -> &[Corner] {
        &self.corners
    }

    /// With the spots' numbers, which no string has. It is for programs, and its checksum keeps out a layout
    /// that play cannot make.
    pub(super) fn dump(&self) -> String {
        let numbers = [self.spots].into_iter().chain(self.corners.iter().map(|corner| corner.0));
        let body: String = numbers.map(|number| format!("{number:x}-")).collect();
        format!("#{body}{:x}", Rng::from_identity(0, &[&body]).bits())
    }

    /// The inverse of [`dump`](Self::dump).
    pub(super) fn restore(text: &str) -> Option<Self> {
        let (body, _) = text.strip_prefix('#')?.rsplit_once('-')?;
        let mut numbers = body.split('-').map(|number| u16::from_str_radix(number, 16).ok());
        let layout = Self {
            spots: numbers.next()??,
            corners: numbers.map(|number| number.map(Corner)).collect::<Option<_>>()?,
        };
        (layout.dump() == text).then_some(layout)
    }

    /// How many spots have been drawn, dead ones included.
    pub(super) fn spots(&self) -> Spot {
        self.spots
    }

    pub(super) fn is_finished(&self) -> bool {
        self.corners.is_empty()
    }

    /// The places of the one or two corners of `spot`; none if it is out of play.
    pub(super) fn corners_of(&self, spot: Spot) -> impl Iterator<Item = usize> {
        (0..self.corners.len()).filter(move |&place| self.corners[place].spot() == spot)
    }

    pub(super) fn region_around(&self, place: usize) -> Range<usize> {
        self.span_around(place, Corner::ends_region)
    }

    pub(super) fn boundary_around(&self, place: usize) -> Range<usize> {
        self.span_around(place, Corner::ends_boundary)
    }

    /// The boundaries of `region`, in order.
    pub(super) fn boundaries(&self, region: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut start = region.start;
        self.corners[region].split_inclusive(Corner::ends_boundary).map(move |boundary| {
            start += boundary.len();
            start - boundary.len()..start
        })
    }

    fn span_around(&self, place: usize, ends: impl Fn(&Corner) -> bool) -> Range<usize> {
        let (before, after) = self.corners.split_at(place);
        let start = before.iter().rposition(&ends).map_or(0, |last| last + 1);
        start..place + after.iter().position(ends).map_or(after.len(), |last| last + 1)
    }
}

/// Puts a [`Layout`] together, leaving out all that it must not hold.
#[derive(Default)]
pub(super) struct Builder {
    corners: Corners,
    boundary_start: usize,
    region_start: usize,
    /// Spots to leave out; 0 is no spot.
    dead: [Spot; 2],
}

impl Builder {
    pub(super) fn without(dead: [Spot; 2]) -> Self {
        Self { dead, ..Self::default() }
    }

    #[inline]
    pub(super) fn push(&mut self, corner: Corner) {
        let previous = self.corners[self.boundary_start..].last();
        let repeated = previous.is_some_and(|previous| previous.spot() == corner.spot());
        if !repeated && !self.is_dead(corner) {
            self.corners.push(Corner(corner.0 & !(Corner::ENDS_BOUNDARY | Corner::ENDS_REGION)));
        }
    }

    #[inline]
    pub(super) fn extend(&mut self, corners: &[Corner]) {
        corners.iter().for_each(|&corner| self.push(corner));
    }

    #[inline]
    pub(super) fn end_boundary(&mut self) {
        if let [first, .., last] = self.corners[self.boundary_start..]
            && first.spot() == last.spot()
        {
            self.corners.pop();
        }
        if let Some(last) = self.corners[self.boundary_start..].last_mut() {
            last.0 |= Corner::ENDS_BOUNDARY;
        }
        self.boundary_start = self.corners.len();
    }

    /// Ends a region whose last boundary has been ended.
    #[inline]
    pub(super) fn end_region(&mut self) {
        match &mut self.corners[self.region_start..] {
            [only] if only.lives() < 2 => self.corners.truncate(self.region_start),
            [.., last] => last.0 |= Corner::ENDS_REGION,
            [] => {}
        }
        self.region_start = self.corners.len();
        self.boundary_start = self.region_start;
    }

    /// Copies whole regions of another layout.
    pub(super) fn copy_regions(&mut self, regions: &[Corner]) {
        if !regions.iter().any(|&corner| self.is_dead(corner)) {
            self.corners.extend_from_slice(regions);
            self.region_start = self.corners.len();
            self.boundary_start = self.region_start;
            return;
        }
        for &corner in regions {
            self.push(corner);
            if corner.ends_boundary() {
                self.end_boundary();
            }
            if corner.ends_region() {
                self.end_region();
            }
        }
    }

    pub(super) fn finish(self, spots: Spot) -> Layout {
        Layout { corners: self.corners, spots }
    }

    fn is_dead(&self, corner: Corner) -> bool {
        corner.spot() == self.dead[0] || corner.spot() == self.dead[1]
    }
}
