//! The virtual connections found so far, and the queue of those yet to be used.

use super::{Effort, Set};

/// An empty cell's number, or the number of cells plus a group's.
pub(crate) type Node = u16;
/// A place in the list of links.
pub(crate) type LinkId = u32;
/// In place of a link: two empty cells that touch, or that form a bridge.
pub(crate) const STEP: LinkId = LinkId::MAX;
const NO_LINK: LinkId = LinkId::MAX;
/// Room for half links past the limit, which are taken only if they bring a full link nearer.
const SPARE_HALVES: usize = 4;

/// Why a link holds.
#[derive(Clone, Copy)]
pub(crate) enum Reason {
    /// The cell touches the group.
    Touch,
    /// The AND rule: two links meet at a group, or at an empty cell that is then the key.
    Chain { via: Node, parts: [LinkId; 2] },
    /// The OR rule: half links that no one stone cuts. They are a range of [`Links::choices`].
    Choice { start: u32, end: u32 },
}

/// A way to join a group to a node, using only the empty cells of `carrier`.
#[derive(Clone, Copy)]
pub(crate) struct Link<const WORDS: usize> {
    pub(crate) carrier: Set<WORDS>,
    pub(crate) ends: [Node; 2],
    /// A full link holds though the other side moves first; a half link needs the move.
    pub(crate) is_full: bool,
    /// Whether the parts overlap in cells that the empty key, or else the empty end, captures.
    pub(crate) uses_capture: bool,
    pub(crate) reason: Reason,
}

/// The links kept between two nodes: first room for the full ones, then for the halves.
#[derive(Clone, Copy, Default)]
struct Pair {
    start: u32,
    fulls: u8,
    halves: u8,
}

#[derive(Default)]
pub(crate) struct Links<const WORDS: usize> {
    pub(crate) all: Vec<Link<WORDS>>,
    pub(crate) choices: Vec<LinkId>,
    /// A stack of waiting links for each size of carrier, threaded through `below`.
    tops: Vec<LinkId>,
    below: Vec<LinkId>,
    level: usize,
    pairs: Vec<Pair>,
    carriers: Vec<Set<WORDS>>,
    ids: Vec<LinkId>,
    used: usize,
    cells: usize,
    nodes: usize,
    most_fulls: usize,
    most_halves: usize,
}

impl<const WORDS: usize> Links<WORDS> {
    pub(super) fn reset(&mut self, cells: usize, groups: usize, effort: Effort) {
        (self.cells, self.nodes, self.level, self.used) = (cells, cells + groups, 0, 0);
        (self.most_fulls, self.most_halves) = (effort.fulls.into(), effort.halves.into());
        self.all.clear();
        self.choices.clear();
        self.below.clear();
        self.tops.clear();
        self.tops.resize(2 * cells + 2, NO_LINK);
        self.pairs.clear();
        self.pairs.resize(groups * self.nodes, Pair::default());
    }

    /// Of two groups, the earlier must come first.
    #[inline]
    fn place(&self, [group, node]: [Node; 2]) -> usize {
        (usize::from(group) - self.cells) * self.nodes + usize::from(node)
    }

    #[inline]
    fn fulls(&self, pair: Pair) -> &[Set<WORDS>] {
        &self.carriers[pair.start as usize..][..pair.fulls.into()]
    }

    #[inline]
    fn halves(&self, pair: Pair) -> std::ops::Range<usize> {
        let start = pair.start as usize + self.most_fulls;
        start..start + usize::from(pair.halves)
    }

    /// Whether there is room for such a link, and none that is kept makes it needless.
    #[inline(always)]
    pub(super) fn wants(&self, ends: [Node; 2], carrier: Set<WORDS>, is_full: bool) -> bool {
        let pair = self.pairs[self.place(ends)];
        // The lists are short, and a branch for each entry would often be mispredicted.
        let beats = |kept: &[Set<WORDS>]| {
            kept.iter().fold(false, |is_beaten, kept| is_beaten | kept.is_within(carrier))
        };
        if usize::from(pair.fulls) == self.most_fulls || beats(self.fulls(pair)) {
            return false;
        }
        if is_full || pair.halves == 0 {
            return true;
        }
        let halves = &self.carriers[self.halves(pair)];
        if halves.len() < self.most_halves {
            return !beats(halves);
        }
        halves.len() < self.most_halves + SPARE_HALVES
            && !halves.iter().fold(halves[0], |common, &half| common & half).is_within(carrier)
    }

    /// Records a link without queueing it.
    #[inline]
    pub(super) fn record(&mut self, link: Link<WORDS>) -> LinkId {
        self.all.push(link);
        self.below.push(NO_LINK);
        self.all.len() as LinkId - 1
    }

    #[inline]
    pub(super) fn queue(&mut self, link: Link<WORDS>) {
        let level = (2 * link.carrier.size() + usize::from(!link.is_full)).max(self.level);
        let id = self.record(link);
        self.below[id as usize] = std::mem::replace(&mut self.tops[level], id);
    }

    /// Keeps and returns the wanted link with the smallest carrier. A link is no smaller than its
    /// parts, so none that is kept is ever made needless, and the limits keep the smallest.
    #[inline]
    pub(super) fn keep_next(&mut self) -> Option<(LinkId, Link<WORDS>)> {
        loop {
            let id = *self.tops.get(self.level)?;
            if id == NO_LINK {
                self.level += 1;
                continue;
            }
            self.tops[self.level] = self.below[id as usize];
            let link = self.all[id as usize];
            if self.wants(link.ends, link.carrier, link.is_full) {
                self.keep(id, &link);
                return Some((id, link));
            }
        }
    }

    #[inline]
    fn keep(&mut self, id: LinkId, link: &Link<WORDS>) {
        let place = self.place(link.ends);
        let pair = &mut self.pairs[place];
        if pair.fulls == 0 && pair.halves == 0 {
            pair.start = self.used as u32;
            self.used += self.most_fulls + self.most_halves + SPARE_HALVES;
            if self.carriers.len() < self.used {
                self.carriers.resize(2 * self.used, Set::EMPTY);
                self.ids.resize(2 * self.used, NO_LINK);
            }
        }
        let (count, offset) =
            if link.is_full { (&mut pair.fulls, 0) } else { (&mut pair.halves, self.most_fulls) };
        let slot = pair.start as usize + offset + usize::from(*count);
        *count += 1;
        (self.carriers[slot], self.ids[slot]) = (link.carrier, id);
    }

    /// The OR rule for the half link just kept between `ends`. No stone cuts a link at a cell that
    /// its end has `captured`.
    #[inline]
    pub(super) fn combine_halves(&mut self, ends: [Node; 2], captured: Set<WORDS>) {
        let slots = self.halves(self.pairs[self.place(ends)]);
        let newest = slots.end - 1;
        let (older, weak) = (slots.start..newest, self.carriers[newest] - captured);
        if !self.carriers[older.clone()].iter().fold(weak, |all, &half| all & half).is_empty() {
            return;
        }
        let mut is_paired = false;
        for slot in older.clone() {
            if !self.carriers[slot].meets(weak) {
                is_paired = true;
                self.queue_choice(ends, captured, [newest, slot].into_iter());
            }
        }
        if is_paired {
            return;
        }
        // The smallest halves that close in on the weak cells, and then only those that are needed.
        let (mut common, mut chosen) = (weak, Set::<1>::EMPTY);
        for (index, &half) in self.carriers[older.clone()].iter().enumerate() {
            if !common.is_within(half) {
                (common, chosen) = (common & half, chosen.with(index));
            }
        }
        for index in chosen.cells() {
            let others = chosen.without(index);
            let half = |index| self.carriers[older.start + index];
            if others.cells().fold(weak, |all, index| all & half(index)).is_empty() {
                chosen = others;
            }
        }
        let chosen = chosen.with(older.len());
        self.queue_choice(ends, captured, chosen.cells().map(|index| older.start + index));
    }

    #[inline]
    fn queue_choice(
        &mut self,
        ends: [Node; 2],
        captured: Set<WORDS>,
        slots: impl Iterator<Item = usize>,
    ) {
        let start = self.choices.len();
        let (mut carrier, mut common) = (Set::EMPTY, captured);
        for slot in slots {
            carrier |= self.carriers[slot];
            common &= self.carriers[slot];
            self.choices.push(self.ids[slot]);
        }
        let uses_capture = !common.is_empty();
        let carrier = if uses_capture { carrier | captured } else { carrier };
        if self.wants(ends, carrier, true) {
            let reason = Reason::Choice { start: start as u32, end: self.choices.len() as u32 };
            self.queue(Link { carrier, ends, is_full: true, uses_capture, reason });
        } else {
            self.choices.truncate(start);
        }
    }
}
