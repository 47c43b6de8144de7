//! H-search: virtual connections from the AND and OR rules.
//!
//! Every link has a group or an edge at one end. Between two empty cells only touching and the bridge
//! count, which loses few links and saves most of the work.

use super::graph::{Graph, Shape};
use super::links::{Link, LinkId, Links, Node, Reason, STEP};
use super::{Effort, Set};

/// Past this many, a threat is kept only if it shrinks the must-play region.
const MOST_THREATS: usize = 48;

/// A kept link, seen from one of its ends.
#[derive(Clone, Copy)]
struct Arm<const WORDS: usize> {
    carrier: Set<WORDS>,
    far: Node,
    is_full: bool,
    id: LinkId,
}

pub(crate) struct HSearch<const WORDS: usize> {
    pub(crate) links: Links<WORDS>,
    /// Links from edge to edge.
    pub(crate) threats: Vec<LinkId>,
    /// The cells that cut every threat.
    pub(crate) must_play: Set<WORDS>,
    /// The last must-play region that was not empty.
    pub(super) last_stand: Set<WORDS>,
    /// For each node, its links to groups; half links only from another group.
    to_groups: Vec<Vec<Arm<WORDS>>>,
    /// For each group, its full links to empty cells.
    to_cells: Vec<Vec<Arm<WORDS>>>,
    cells: usize,
}

impl<const WORDS: usize> HSearch<WORDS> {
    pub(super) fn new(cells: usize) -> Self {
        Self {
            links: Links::default(),
            threats: Vec::new(),
            must_play: Set::EMPTY,
            last_stand: Set::EMPTY,
            to_groups: vec![Vec::new(); 2 * cells + 2],
            to_cells: vec![Vec::new(); cells + 2],
            cells,
        }
    }

    pub(super) fn clear(&mut self, empty: Set<WORDS>) {
        self.threats.clear();
        (self.must_play, self.last_stand) = (empty, empty);
    }

    /// Searches until the colour is seen to win: by one threat if he `has_move`, or else by threats
    /// that no cell cuts.
    pub(super) fn run(
        &mut self,
        shape: &Shape<WORDS>,
        graph: &Graph<WORDS>,
        effort: Effort,
        has_move: bool,
    ) {
        let (cells, groups) = (self.cells, graph.groups.len());
        self.clear(graph.empty);
        self.links.reset(cells, groups, effort);
        self.to_groups[..cells + groups].iter_mut().for_each(Vec::clear);
        self.to_cells[..groups].iter_mut().for_each(Vec::clear);
        for (index, group) in graph.groups.iter().enumerate() {
            // A lone liberty leads nowhere, unless to an edge.
            if index >= 2 && group.liberties.size() < 2 {
                continue;
            }
            for cell in group.liberties.cells() {
                let ends = [(cells + index) as Node, cell as Node];
                self.offer(ends, Set::EMPTY, true, false, Reason::Touch);
            }
        }
        while let Some((id, link)) = self.links.keep_next() {
            let node = usize::from(link.ends[1]);
            if !link.is_full {
                let captured = graph.captures.get(node).copied().unwrap_or(Set::EMPTY);
                self.links.combine_halves(link.ends, captured);
            }
            if node >= cells {
                self.extend_between_groups(graph, effort, id, &link);
            } else if link.is_full {
                self.extend_past_cell(shape, graph, id, &link);
                self.extend_past_group(graph, effort, id, &link);
            }
            let is_won = self.must_play.is_empty() || has_move && !self.threats.is_empty();
            if is_won || self.links.all.len() >= effort.links as usize {
                return;
            }
        }
    }

    #[inline(always)]
    fn offer(
        &mut self,
        ends: [Node; 2],
        carrier: Set<WORDS>,
        is_full: bool,
        uses_capture: bool,
        reason: Reason,
    ) {
        if usize::from(ends[1]) == self.cells + 1 {
            self.threaten(Link { carrier, ends, is_full, uses_capture, reason });
        } else if self.links.wants(ends, carrier, is_full) {
            self.links.queue(Link { carrier, ends, is_full, uses_capture, reason });
        }
    }

    fn threaten(&mut self, link: Link<WORDS>) {
        let left = if link.is_full { Set::EMPTY } else { self.must_play & link.carrier };
        let beats = |&id: &LinkId| self.links.all[id as usize].carrier.is_within(link.carrier);
        if left != self.must_play
            || self.threats.len() < MOST_THREATS && !self.threats.iter().any(beats)
        {
            self.threats.push(self.links.record(link));
            self.must_play = left;
            if self.last_stand.meets(link.carrier) {
                self.last_stand &= link.carrier;
            }
        }
    }

    /// The AND rule. The carriers may overlap in `captured`, which the new carrier then includes.
    #[inline(always)]
    fn chain(&mut self, via: Node, arms: [Arm<WORDS>; 2], captured: Set<WORDS>) {
        let [one, other] = arms;
        let overlap = one.carrier & other.carrier;
        if !overlap.is_within(captured) {
            return;
        }
        let uses_capture = !overlap.is_empty();
        let mut carrier = one.carrier | other.carrier;
        carrier |= if uses_capture { captured } else { Set::EMPTY };
        let ends = if usize::from(other.far) < self.cells {
            if carrier.has(other.far.into()) {
                return;
            }
            [one.far, other.far]
        } else {
            [one.far.min(other.far), one.far.max(other.far)]
        };
        let has_key = usize::from(via) < self.cells;
        carrier |= if has_key { Set::single(via.into()) } else { Set::EMPTY };
        let is_full = one.is_full && other.is_full && !has_key;
        let reason = Reason::Chain { via, parts: [one.id, other.id] };
        self.offer(ends, carrier, is_full, uses_capture, reason);
    }

    /// Makes half links whose key is the empty end of a full link.
    #[inline]
    fn extend_past_cell(
        &mut self,
        shape: &Shape<WORDS>,
        graph: &Graph<WORDS>,
        id: LinkId,
        link: &Link<WORDS>,
    ) {
        let [group, via] = link.ends;
        let cell = usize::from(via);
        let arm = Arm { carrier: link.carrier, far: group, is_full: true, id };
        let captured = graph.captures[cell];
        let touching = graph.groups[usize::from(group) - self.cells].liberties;
        let open = graph.empty - link.carrier - touching;
        let step = |far: usize, carrier| Arm { carrier, far: far as Node, is_full: true, id: STEP };
        for far in (shape.around[cell] & open).cells() {
            self.chain(via, [arm, step(far, Set::EMPTY)], Set::EMPTY);
        }
        for far in (shape.bridged[cell] & open).cells() {
            let between = shape.around[cell] & shape.around[far];
            if between.is_within(graph.empty) && !between.meets(touching - captured) {
                self.chain(via, [arm, step(far, between)], captured);
            }
        }
        for index in 0..self.to_groups[cell].len() {
            let other = self.to_groups[cell][index];
            if other.far != group {
                self.chain(via, [arm, other], captured);
            }
        }
        self.to_groups[cell].push(arm);
    }

    /// Joins the empty end of a full link to the groups beyond its own.
    #[inline]
    fn extend_past_group(
        &mut self,
        graph: &Graph<WORDS>,
        effort: Effort,
        id: LinkId,
        link: &Link<WORDS>,
    ) {
        let [via, cell] = link.ends;
        let group = usize::from(via) - self.cells;
        if group < 2 && !effort.over_edges {
            return;
        }
        let arm = Arm { carrier: link.carrier, far: cell, is_full: true, id };
        let captured = graph.captures[usize::from(cell)];
        for index in 0..self.to_groups[usize::from(via)].len() {
            self.chain(via, [self.to_groups[usize::from(via)][index], arm], captured);
        }
        self.to_cells[group].push(arm);
    }

    #[inline]
    fn extend_between_groups(
        &mut self,
        graph: &Graph<WORDS>,
        effort: Effort,
        id: LinkId,
        link: &Link<WORDS>,
    ) {
        let [one, other] = link.ends;
        for (via, far) in [(one, other), (other, one)] {
            let (node, group) = (usize::from(via), usize::from(via) - self.cells);
            if group < 2 && !effort.over_edges {
                continue;
            }
            let arm = Arm { carrier: link.carrier, far, is_full: link.is_full, id };
            for index in 0..self.to_cells[group].len() {
                let next = self.to_cells[group][index];
                self.chain(via, [arm, next], graph.captures[usize::from(next.far)]);
            }
            for index in 0..self.to_groups[node].len() {
                let next = self.to_groups[node][index];
                if next.far != far && (next.is_full || arm.is_full) {
                    self.chain(via, [arm, next], Set::EMPTY);
                }
            }
            self.to_groups[node].push(arm);
        }
    }

    /// The full links that were used between a `node` and groups, as the far end and the carrier.
    pub(crate) fn full_links(&self, node: usize) -> impl Iterator<Item = (usize, Set<WORDS>)> {
        let full = self.to_groups[node].iter().filter(|arm| arm.is_full);
        full.map(|arm| (usize::from(arm.far), arm.carrier))
    }

    /// The move that makes a half link full.
    pub(crate) fn key(&self, id: LinkId) -> Option<usize> {
        let link = self.links.all.get(id as usize).filter(|link| !link.is_full)?;
        match link.reason {
            Reason::Chain { via, .. } if usize::from(via) < self.cells => Some(via.into()),
            Reason::Chain { parts, .. } => parts.into_iter().find_map(|part| self.key(part)),
            _ => None,
        }
    }

    /// The threat with the smallest carrier.
    pub(crate) fn best_threat(&self) -> Option<LinkId> {
        self.threats.iter().copied().min_by_key(|&id| self.links.all[id as usize].carrier.size())
    }
}
