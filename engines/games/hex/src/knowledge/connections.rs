//! The virtual connections (VCs) and semi-connections found so far, and the queue of the unused ones.

use super::Set;

/// An empty cell's number, or the number of cells plus a group's.
pub(crate) type Node = u16;
/// A place in the list of connections.
pub(crate) type ConnectionId = u32;
/// In place of a connection: two empty cells that touch, or that form a bridge.
pub(crate) const STEP: ConnectionId = ConnectionId::MAX;
const NO_CONNECTION: ConnectionId = ConnectionId::MAX;
/// Room for semi-connections past the limit, which are taken only if they bring a VC nearer.
const SPARE_SEMIS: usize = 4;

/// How hard H-search tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Effort {
    /// The VCs kept between two nodes: 1 or more.
    pub(crate) vcs: u8,
    /// The semi-connections kept between two nodes: 1 to 60.
    pub(crate) semis: u8,
    /// The connections found for one colour before the search stops. Small carriers come first.
    pub(crate) total: u32,
    /// Whether connections are chained through an edge.
    pub(crate) over_edges: bool,
}

impl Effort {
    pub(crate) const NORMAL: Self = Self { vcs: 4, semis: 6, total: 6000, over_edges: false };
    pub(crate) const THOROUGH: Self = Self { vcs: 12, semis: 20, total: 60_000, over_edges: true };
}

/// Why a connection holds.
#[derive(Clone, Copy)]
pub(crate) enum Reason {
    /// The cell touches the group.
    Touch,
    /// The AND rule: two connections meet at a group, or at an empty cell that is then the key.
    And { via: Node, parts: [ConnectionId; 2] },
    /// The OR rule: semi-connections that no one stone cuts, as a range of [`Connections::or_parts`].
    Or { start: u32, end: u32 },
}

/// A way to join a group to a node, using only the empty cells of `carrier`.
#[derive(Clone, Copy)]
pub(crate) struct Connection<const WORDS: usize> {
    pub(crate) carrier: Set<WORDS>,
    pub(crate) ends: [Node; 2],
    /// A virtual connection (VC) holds even if the other side moves first; a semi-connection needs the
    /// move.
    pub(crate) is_vc: bool,
    /// Whether the parts overlap in cells that the empty key, or else the empty end, captures.
    pub(crate) uses_capture: bool,
    pub(crate) reason: Reason,
}

/// The connections kept between two nodes: first room for the VCs, then for the semis.
#[derive(Clone, Copy, Default)]
struct Pair {
    start: u32,
    vcs: u8,
    semis: u8,
}

#[derive(Default)]
pub(crate) struct Connections<const WORDS: usize> {
    pub(crate) all: Vec<Connection<WORDS>>,
    pub(crate) or_parts: Vec<ConnectionId>,
    /// A stack of waiting connections for each size of carrier, threaded through `below`.
    tops: Vec<ConnectionId>,
    below: Vec<ConnectionId>,
    level: usize,
    pairs: Vec<Pair>,
    carriers: Vec<Set<WORDS>>,
    ids: Vec<ConnectionId>,
    used: usize,
    cells: usize,
    nodes: usize,
    most_vcs: usize,
    most_semis: usize,
}

impl<const WORDS: usize> Connections<WORDS> {
    pub(super) fn reset(&mut self, cells: usize, groups: usize, effort: Effort) {
        (self.cells, self.nodes, self.level, self.used) = (cells, cells + groups, 0, 0);
        (self.most_vcs, self.most_semis) = (effort.vcs.into(), effort.semis.into());
        self.all.clear();
        self.or_parts.clear();
        self.below.clear();
        self.tops.clear();
        self.tops.resize(2 * cells + 2, NO_CONNECTION);
        self.pairs.clear();
        self.pairs.resize(groups * self.nodes, Pair::default());
    }

    #[inline]
    pub(crate) fn carrier(&self, id: ConnectionId) -> Set<WORDS> {
        self.all[id as usize].carrier
    }

    /// Of two groups, the earlier must come first.
    #[inline]
    fn place(&self, [group, node]: [Node; 2]) -> usize {
        (usize::from(group) - self.cells) * self.nodes + usize::from(node)
    }

    #[inline]
    fn vcs(&self, pair: Pair) -> &[Set<WORDS>] {
        &self.carriers[pair.start as usize..][..pair.vcs.into()]
    }

    #[inline]
    fn semis(&self, pair: Pair) -> std::ops::Range<usize> {
        let start = pair.start as usize + self.most_vcs;
        start..start + usize::from(pair.semis)
    }

    /// Whether there is room for such a connection, and none that is kept makes it needless.
    #[inline(always)]
    pub(super) fn wants(&self, ends: [Node; 2], carrier: Set<WORDS>, is_vc: bool) -> bool {
        let pair = self.pairs[self.place(ends)];
        // The lists are short, and a branch for each entry would often be mispredicted.
        let beats = |kept: &[Set<WORDS>]| {
            kept.iter().fold(false, |is_beaten, kept| is_beaten | kept.is_within(carrier))
        };
        if usize::from(pair.vcs) == self.most_vcs || beats(self.vcs(pair)) {
            return false;
        }
        if is_vc || pair.semis == 0 {
            return true;
        }
        let semis = &self.carriers[self.semis(pair)];
        if semis.len() < self.most_semis {
            return !beats(semis);
        }
        semis.len() < self.most_semis + SPARE_SEMIS
            && !semis.iter().fold(semis[0], |common, &semi| common & semi).is_within(carrier)
    }

    /// Records a connection without queueing it.
    #[inline]
    pub(super) fn record(&mut self, connection: Connection<WORDS>) -> ConnectionId {
        self.all.push(connection);
        self.below.push(NO_CONNECTION);
        self.all.len() as ConnectionId - 1
    }

    #[inline]
    pub(super) fn queue(&mut self, connection: Connection<WORDS>) {
        let level =
            (2 * connection.carrier.size() + usize::from(!connection.is_vc)).max(self.level);
        let id = self.record(connection);
        self.below[id as usize] = std::mem::replace(&mut self.tops[level], id);
    }

    /// Keeps and returns the wanted connection with the smallest carrier. None is smaller than its
    /// parts, so none that is kept is ever made needless, and the limits keep the smallest.
    #[inline]
    pub(super) fn keep_next(&mut self) -> Option<(ConnectionId, Connection<WORDS>)> {
        loop {
            let id = *self.tops.get(self.level)?;
            if id == NO_CONNECTION {
                self.level += 1;
                continue;
            }
            self.tops[self.level] = self.below[id as usize];
            let connection = self.all[id as usize];
            if self.wants(connection.ends, connection.carrier, connection.is_vc) {
                self.keep(id, &connection);
                return Some((id, connection));
            }
        }
    }

    #[inline]
    fn keep(&mut self, id: ConnectionId, connection: &Connection<WORDS>) {
        let place = self.place(connection.ends);
        let pair = &mut self.pairs[place];
        if pair.vcs == 0 && pair.semis == 0 {
            pair.start = self.used as u32;
            self.used += self.most_vcs + self.most_semis + SPARE_SEMIS;
            if self.carriers.len() < self.used {
                self.carriers.resize(2 * self.used, Set::EMPTY);
                self.ids.resize(2 * self.used, NO_CONNECTION);
            }
        }
        let (count, offset) =
            if connection.is_vc { (&mut pair.vcs, 0) } else { (&mut pair.semis, self.most_vcs) };
        let slot = pair.start as usize + offset + usize::from(*count);
        *count += 1;
        (self.carriers[slot], self.ids[slot]) = (connection.carrier, id);
    }

    /// The OR rule for the semi-connection just kept between `ends`. No stone cuts a connection
    /// at a cell that its end has `captured`.
    #[inline]
    pub(super) fn or_rule(&mut self, ends: [Node; 2], captured: Set<WORDS>) {
        let slots = self.semis(self.pairs[self.place(ends)]);
        let newest = slots.end - 1;
        let (older, weak) = (slots.start..newest, self.carriers[newest] - captured);
        if !self.carriers[older.clone()].iter().fold(weak, |all, &semi| all & semi).is_empty() {
            return;
        }
        let mut is_paired = false;
        for slot in older.clone() {
            if !self.carriers[slot].meets(weak) {
                is_paired = true;
                self.queue_or(ends, captured, [newest, slot].into_iter());
            }
        }
        if is_paired {
            return;
        }
        // The smallest semis that close in on the weak cells, and then only those that are needed.
        let (mut common, mut chosen) = (weak, Set::<1>::EMPTY);
        for (index, &semi) in self.carriers[older.clone()].iter().enumerate() {
            if !common.is_within(semi) {
                (common, chosen) = (common & semi, chosen.with(index));
            }
        }
        for index in chosen.cells() {
            let others = chosen.without(index);
            let semi = |index| self.carriers[older.start + index];
            if others.cells().fold(weak, |all, index| all & semi(index)).is_empty() {
                chosen = others;
            }
        }
        let chosen = chosen.with(older.len());
        self.queue_or(ends, captured, chosen.cells().map(|index| older.start + index));
    }

    #[inline]
    fn queue_or(
        &mut self,
        ends: [Node; 2],
        captured: Set<WORDS>,
        slots: impl Iterator<Item = usize>,
    ) {
        let start = self.or_parts.len();
        let (mut carrier, mut common) = (Set::EMPTY, captured);
        for slot in slots {
            carrier |= self.carriers[slot];
            common &= self.carriers[slot];
            self.or_parts.push(self.ids[slot]);
        }
        let uses_capture = !common.is_empty();
        let carrier = if uses_capture { carrier | captured } else { carrier };
        if self.wants(ends, carrier, true) {
            let reason = Reason::Or { start: start as u32, end: self.or_parts.len() as u32 };
            self.queue(Connection { carrier, ends, is_vc: true, uses_capture, reason });
        } else {
            self.or_parts.truncate(start);
        }
    }
}
