//! The edges of a map as strings of beads, and which beads are near which segments.

use parlour_rules::Rng;

use super::map::{Dart, Map};
use super::vector::Vector;
use super::wiring::Wiring;

/// A segment is split above the one length, and two are merged below the other.
const LONGEST_SEGMENT: f32 = 1.15;
const SHORTEST_PAIR: f32 = 1.1;
const FEWEST_SEGMENTS: usize = 3;

#[derive(Clone, Copy, Default)]
pub(super) struct Bead {
    pub(super) at: Vector,
    pub(super) velocity: Vector,
    /// No other segment is nearer to it than this, nor any other bead to its own segments.
    pub(super) room: f32,
}

#[derive(Clone)]
pub(super) struct Strings {
    /// The map's vertices come first.
    pub(super) beads: Vec<Bead>,
    pub(super) vertices: usize,
    /// The beads of each edge along its even dart, with both ends.
    pub(super) edges: Vec<Vec<u32>>,
}

/// A bead, and the ends of a segment that it is not on.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) bead: u32,
    pub(super) ends: [u32; 2],
    /// Whether a segment joins the bead to one of the ends.
    pub(super) is_linked: bool,
}

impl Strings {
    pub(super) fn new(map: &Map, wiring: &Wiring) -> Self {
        let bead = |at| Bead { at, ..Bead::default() };
        let mut beads: Vec<_> = wiring.vertices.iter().copied().map(bead).collect();
        let string = |(edge, bends): (usize, &Vec<Vector>)| {
            let [start, end] = [2 * edge, 2 * edge + 1].map(|dart| map.origin(dart));
            let (mut string, mut from) = (vec![start as u32], wiring.vertices[start]);
            for &to in bends.iter().chain([&wiring.vertices[end]]) {
                let fewest = FEWEST_SEGMENTS.div_ceil(bends.len() + 1);
                let steps = ((to - from).length().ceil() as usize).max(fewest);
                for step in 1..=steps {
                    string.push(beads.len() as u32);
                    beads.push(bead(from + (to - from) * (step as f32 / steps as f32)));
                }
                from = to;
            }
            beads.pop();
            string.pop();
            string.push(end as u32);
            string
        };
        let edges = wiring.bends.iter().enumerate().map(string).collect();
        // Spots in an exact row would stay in it. A nudge this small brings nothing together.
        let mut rng = Rng::seeded(0);
        for vertex in &mut beads[..map.vertices()] {
            vertex.at.1 += rng.below(100) as f32 / 1_000.0;
        }
        Self { beads, vertices: map.vertices(), edges }
    }

    /// Adds a vertex halfway along a line through `points`, and an edge to it from each end.
    pub(super) fn add_line(&mut self, [start, end]: [usize; 2], points: &[Vector]) {
        let middle = self.vertices as u32;
        self.edges.iter_mut().flatten().for_each(|bead| *bead += u32::from(*bead >= middle));
        let corners = [&[self.beads[start].at], points, &[self.beads[end].at]].concat();
        let mut line = Vec::new();
        for ends in corners.windows(2) {
            let steps = ((ends[1] - ends[0]).length().ceil() as usize).max(2);
            line.extend(
                (0..steps).map(|step| ends[0] + (ends[1] - ends[0]) * (step as f32 / steps as f32)),
            );
        }
        let lengths = line.windows(2).scan(0.0, |sum, ends| {
            *sum += (ends[1] - ends[0]).length();
            Some(*sum)
        });
        let lengths = Vec::from_iter(lengths);
        let half = lengths.partition_point(|&length| 2.0 * length < lengths[lengths.len() - 1]);
        let half = (half + 1).clamp(FEWEST_SEGMENTS, line.len() - FEWEST_SEGMENTS);
        let bead = |&at: &Vector| Bead { at, ..Bead::default() };
        self.beads.insert(self.vertices, bead(&line[half]));
        self.vertices += 1;
        for (from, between, to) in
            [(start as u32, &line[1..half], middle), (middle, &line[half + 1..], end as u32)]
        {
            let first = self.beads.len() as u32;
            self.beads.extend(between.iter().map(bead));
            self.edges.push(
                [from].into_iter().chain(first..self.beads.len() as u32).chain([to]).collect(),
            );
        }
    }

    pub(super) fn at(&self, bead: u32) -> Vector {
        self.beads[bead as usize].at
    }

    /// The first bead after the vertex that `dart` leaves.
    pub(super) fn first_bead(&self, dart: Dart) -> u32 {
        let string = &self.edges[dart / 2];
        string[if dart.is_multiple_of(2) { 1 } else { string.len() - 2 }]
    }

    /// Splits long segments and merges short ones. The beads' room must be up to date.
    pub(super) fn respace(&mut self) {
        let old = std::mem::take(&mut self.beads);
        self.beads.extend(&old[..self.vertices]);
        for string in &mut self.edges {
            let (start, end) = (string[0], string[string.len() - 1]);
            let chain: Vec<_> = string.drain(..).map(|bead| old[bead as usize]).collect();
            let fewest = if start == end { 2 * FEWEST_SEGMENTS } else { FEWEST_SEGMENTS };
            let mut spare = (chain.len() - 1).saturating_sub(fewest);
            let mut just_dropped = false;
            string.push(start);
            for place in 1..chain.len() {
                let (before, bead) = (chain[place - 1], chain[place]);
                let gap = (bead.at - before.at).length();
                let mut add = |bead| {
                    string.push(self.beads.len() as u32);
                    self.beads.push(bead);
                };
                if gap > LONGEST_SEGMENT && !just_dropped {
                    let velocity = bead.velocity.midway(before.velocity);
                    add(Bead { at: bead.at.midway(before.at), velocity, room: 0.0 });
                }
                let Some(after) = chain.get(place + 1) else { break };
                // The string moves by less than half its room, so it meets nothing.
                just_dropped = !just_dropped
                    && spare > 0
                    && gap + (after.at - bead.at).length() < SHORTEST_PAIR
                    && bead.at.offset_from(before.at, after.at).0.length() < 0.4 * bead.room;
                if just_dropped {
                    spare -= 1;
                } else {
                    add(bead);
                }
            }
            string.push(end);
        }
    }

    /// Lists every pair within `reach`. A vertex without edges counts as a segment of no length.
    pub(super) fn list_pairs(&self, reach: f32, pairs: &mut Vec<Pair>) {
        let mut links = vec![[u32::MAX; 3]; self.beads.len()];
        let mut segments = Vec::with_capacity(self.beads.len());
        for ends in self.edges.iter().flat_map(|string| string.windows(2)) {
            segments.push([ends[0], ends[1]]);
            for (end, other) in [(ends[0], ends[1]), (ends[1], ends[0])] {
                let [first, second, _] = links[end as usize];
                links[end as usize] = [other, first, second];
            }
        }
        let bare = (0..self.vertices as u32).filter(|&bead| links[bead as usize][0] == u32::MAX);
        segments.extend(bare.map(|bead| [bead; 2]));

        let grid = Grid::new(&self.beads);
        pairs.clear();
        for ends in segments {
            let [a, b] = ends.map(|end| self.at(end));
            let low = grid.cell(Vector(a.0.min(b.0) - reach, a.1.min(b.1) - reach));
            let high = grid.cell(Vector(a.0.max(b.0) + reach, a.1.max(b.1) + reach));
            for row in low.1..=high.1 {
                for &(bead, at) in grid.row(row, low.0, high.0) {
                    let offset = at.offset_from(a, b).0;
                    if offset.dot(offset) < reach * reach && bead != ends[0] && bead != ends[1] {
                        let is_linked = links[bead as usize].iter().any(|link| ends.contains(link));
                        pairs.push(Pair { bead, ends, is_linked });
                    }
                }
            }
        }
    }
}

/// The top left and the bottom right of all beads.
pub(super) fn bounds(beads: &[Bead]) -> [Vector; 2] {
    [f32::min, f32::max].map(|pick| {
        let points = beads.iter().map(|bead| bead.at);
        points.reduce(|a, b| Vector(pick(a.0, b.0), pick(a.1, b.1))).unwrap_or_default()
    })
}

/// The beads, sorted into unit squares row by row.
struct Grid {
    corner: Vector,
    columns: usize,
    rows: usize,
    starts: Vec<u32>,
    beads: Vec<(u32, Vector)>,
}

impl Grid {
    fn new(beads: &[Bead]) -> Self {
        let [corner, far] = bounds(beads);
        let (columns, rows) = ((far.0 - corner.0) as usize + 1, (far.1 - corner.1) as usize + 1);
        let starts = vec![0; columns * rows + 1];
        let mut grid = Self { corner, columns, rows, starts, beads: Vec::new() };
        let cells: Vec<_> =
            beads.iter().map(|bead| grid.cell(bead.at)).map(|(x, y)| y * columns + x).collect();
        cells.iter().for_each(|&cell| grid.starts[cell] += 1);
        let mut total = 0;
        for start in &mut grid.starts {
            total += *start;
            *start = total;
        }
        grid.beads.resize(beads.len(), Default::default());
        for (index, (bead, cell)) in beads.iter().zip(cells).enumerate() {
            grid.starts[cell] -= 1;
            grid.beads[grid.starts[cell] as usize] = (index as u32, bead.at);
        }
        grid
    }

    fn cell(&self, at: Vector) -> (usize, usize) {
        let Vector(x, y) = at - self.corner;
        ((x as usize).min(self.columns - 1), (y as usize).min(self.rows - 1))
    }

    fn row(&self, row: usize, first: usize, last: usize) -> &[(u32, Vector)] {
        let start = |column| self.starts[row * self.columns + column] as usize;
        &self.beads[start(first)..start(last + 1)]
    }
}
