//! Lets the strings of a drawing pull tight, straighten, and push each other apart.
//!
//! Two segments can only come to cross if the end of one passes through the other. In a step no bead
//! moves by half of its room, so that never happens, whatever the forces are.

use super::map::{Map, Vertex};
use super::strings::{Pair, Strings, bounds};
use super::vector::Vector;

/// Lines repel within the one distance, and a vertex repels within the other.
const LINE_RANGE: f32 = 1.0;
const VERTEX_RANGE: f32 = 1.35;
/// Neighbours on a string repel only when they nearly touch.
const LINKED_RANGE: f32 = 0.3;
const REPULSION: f32 = 0.08;
/// An edge pulls when it is longer than this, and pushes when it is shorter.
const EDGE_LENGTH: f32 = 2.0;
/// The same on a sheet, where a loop must leave room for the moves to come.
const ROOMY_EDGE_LENGTH: f32 = 4.0;
const EVENNESS: f32 = 0.15;

/// The least distances in the finished drawing.
const SPOT_TO_SPOT: f32 = 0.95;
const SPOT_TO_LINE: f32 = 0.6;
const MOST_ENLARGEMENT: f32 = 3.0;

const LONGEST_STEP: f32 = 0.15;
/// Pairs are listed within this distance. Those beyond it cannot meet before the next listing.
const REACH: f32 = 1.55;
const STEPS_A_LIST: usize = 5;
/// More room than this makes no difference.
const MOST_ROOM: f32 = 0.6;
const _: () = assert!(2.0 * LONGEST_STEP * (STEPS_A_LIST as f32) < REACH);

#[derive(Clone, Copy)]
struct Forces {
    tension: f32,
    stiffness: f32,
    gravity: f32,
    /// The share of its velocity that a bead keeps.
    momentum: f32,
}

/// The wiring is far too wide, so it is first hauled together; then it settles into curves.
const HAUL: Forces = Forces { tension: 0.05, stiffness: 0.01, gravity: 0.0008, momentum: 0.985 };
const GATHER: Forces = Forces { gravity: 0.002, momentum: 0.93, ..SETTLE };
const SETTLE: Forces = Forces { tension: 0.006, stiffness: 0.02, gravity: 0.00005, momentum: 0.97 };
const REST: Forces = Forces { momentum: 0.85, ..SETTLE };

/// An angle to keep at a vertex, anticlockwise from one dart to the next, by its cosine and sine.
type Angle = (f32, f32);
const STRAIGHT: Angle = (-1.0, 0.0);
const SQUARE: Angle = (0.0, 1.0);
const THIRD: Angle = (-0.5, 0.866);

/// The paper of a picture that grows.
#[derive(Clone, Copy)]
pub(super) struct Sheet {
    /// No bead moves beyond these.
    pub(super) corners: [Vector; 2],
    /// How many vertices it had before the first move.
    pub(super) given: Vertex,
    /// By how much it has been enlarged.
    pub(super) scale: f32,
}

impl Sheet {
    /// Its edge, which leaves room for a spot.
    pub(super) fn rim(&self) -> [Vector; 2] {
        let margin = Vector(SPOT_TO_SPOT, SPOT_TO_SPOT) * self.scale;
        [self.corners[0] - margin, self.corners[1] + margin]
    }
}

/// Lets the latest line find its shape, and the others give way to it. Only the latest vertex moves, though
/// the whole sheet may be enlarged.
pub(super) fn settle_line(map: &Map, strings: &mut Strings, sheet: &mut Sheet) {
    let rounds = 4 + strings.edges.iter().rev().take(2).map(Vec::len).sum::<usize>() / 6;
    let (pairs, pushes) = Default::default();
    let mut motion =
        Motion { map, first_new: sheet.given, sheet: Some(*sheet), strings, pairs, pushes };
    for hauls in [rounds, 0, 0] {
        for (forces, rounds) in [(HAUL, hauls), (SETTLE, 10), (REST, 4)] {
            (0..rounds).for_each(|_| motion.round(Forces { gravity: 0.0, ..forces }));
        }
        motion.measure();
        let factor = motion.make_way_for_spots(if hauls > 0 { 1.2 } else { MOST_ENLARGEMENT });
        (sheet.corners, sheet.scale) =
            (sheet.corners.map(|corner| corner * factor), sheet.scale * factor);
        motion.sheet = Some(*sheet);
        if factor == 1.0 {
            break;
        }
    }
}

/// The vertices from `first_new` on were put on a line, which runs straight through them.
pub(super) fn relax(map: &Map, first_new: Vertex, strings: &mut Strings) {
    let [near, far] = bounds(&strings.beads);
    let rounds = 10 + (far - near).length() as usize / 2;
    // Only gravity gathers the spots that have no line.
    let bare = (0..map.vertices()).filter(|&vertex| map.around(vertex).is_empty()).count();
    let (sheet, pairs, pushes) = Default::default();
    let mut motion = Motion { map, first_new, sheet, strings, pairs, pushes };
    let phases = [(HAUL, rounds), (GATHER, 10 + 3 * bare), (SETTLE, 15 + rounds / 3), (REST, 8)];
    for (forces, rounds) in phases {
        (0..rounds).for_each(|_| motion.round(forces));
    }
    motion.measure();
    motion.make_way_for_spots(MOST_ENLARGEMENT);
}

struct Motion<'a> {
    map: &'a Map,
    first_new: Vertex,
    sheet: Option<Sheet>,
    strings: &'a mut Strings,
    pairs: Vec<Pair>,
    pushes: Vec<Vector>,
}

impl Motion<'_> {
    fn round(&mut self, forces: Forces) {
        self.measure();
        self.strings.respace();
        for step in 0..2 * STEPS_A_LIST {
            if step % STEPS_A_LIST == 0 {
                self.strings.list_pairs(REACH, &mut self.pairs);
            }
            self.repel();
            self.pull(forces);
            self.spread(forces.stiffness);
            self.advance(forces);
        }
    }

    /// Enlarges the whole if many loops have squeezed the spots within them, and returns the factor.
    fn make_way_for_spots(&mut self, most: f32) -> f32 {
        let strings = &mut *self.strings;
        let spots = &strings.beads[..strings.vertices];
        let to_spots = spots.iter().enumerate().flat_map(|(place, spot)| {
            spots[..place].iter().map(|other| SPOT_TO_SPOT / (spot.at - other.at).length())
        });
        let to_lines = self.pairs.iter().filter(|pair| !pair.is_linked).filter_map(|pair| {
            let [start, end] = pair.ends.map(|end| strings.at(end));
            let (offset, _) = spots.get(pair.bead as usize)?.at.offset_from(start, end);
            Some(SPOT_TO_LINE / offset.length())
        });
        let factor = to_spots.chain(to_lines).fold(1.0, f32::max).min(most);
        for bead in &mut strings.beads {
            (bead.at, bead.room) = (bead.at * factor, bead.room * factor);
        }
        factor
    }

    /// Brings each bead's room up to date.
    fn measure(&mut self) {
        self.strings.list_pairs(MOST_ROOM, &mut self.pairs);
        self.repel();
    }

    /// Starts the pushes of a step, and finds each bead's room among the listed pairs.
    fn repel(&mut self) {
        let (beads, vertices) = (&mut self.strings.beads, self.strings.vertices);
        self.pushes.clear();
        self.pushes.resize(beads.len(), Vector::default());
        beads.iter_mut().for_each(|bead| bead.room = MOST_ROOM);
        for pair in &self.pairs {
            let [bead, start, end] = [pair.bead, pair.ends[0], pair.ends[1]].map(|it| it as usize);
            let (offset, share) = beads[bead].at.offset_from(beads[start].at, beads[end].at);
            let distance = offset.length();
            for near in [bead, start, end] {
                let room = &mut beads[near].room;
                *room = if distance < *room { distance } else { *room };
            }
            let (range, hardness) = match pair.is_linked {
                true => (LINKED_RANGE, REPULSION),
                false if bead < vertices => (VERTEX_RANGE, 2.0 * REPULSION),
                false => (LINE_RANGE, REPULSION),
            };
            if distance < range {
                let strength = hardness * (range - distance) / (distance + 0.05);
                let push = offset * (strength / distance.max(f32::EPSILON));
                self.pushes[bead] += push;
                self.pushes[start] -= push * (1.0 - share);
                self.pushes[end] -= push * share;
            }
        }
    }

    /// Tension and stiffness along each edge.
    fn pull(&mut self, forces: Forces) {
        let strings = &*self.strings;
        let rest_length = if self.sheet.is_some() { ROOMY_EDGE_LENGTH } else { EDGE_LENGTH };
        for string in &strings.edges {
            let arm = |ends: &[u32]| Arm::new(strings, ends[0], ends[1]);
            let length: f32 = string.windows(2).map(|ends| arm(ends).length).sum();
            let mean = length / (string.len() - 1) as f32;
            let tension = (0.05 * (length - rest_length)).min(forces.tension);
            let mut back: Option<Arm> = None;
            for ends in string.windows(2) {
                let onward = arm(ends);
                let pull = onward.direction * (tension + EVENNESS * (onward.length - mean));
                self.pushes[ends[0] as usize] += pull;
                self.pushes[ends[1] as usize] -= pull;
                if let Some(back) = back {
                    bend(&mut self.pushes, ends[0], [back, onward], STRAIGHT, forces.stiffness);
                }
                back = Some(Arm { tip: ends[0], direction: onward.direction * -1.0, ..onward });
            }
        }
    }

    /// The angles between the edges at each vertex.
    fn spread(&mut self, stiffness: f32) {
        for vertex in 0..self.strings.vertices {
            let around = self.map.around(vertex);
            let latest = around.iter().max();
            for (place, dart) in around.iter().enumerate().filter(|_| around.len() > 1) {
                let darts = [dart, &around[(place + 1) % around.len()]];
                let angle = match around.len() {
                    2 => STRAIGHT,
                    _ if vertex < self.first_new => THIRD,
                    _ if darts.iter().any(|&dart| Some(dart) == latest) => SQUARE,
                    _ => STRAIGHT,
                };
                let arm =
                    |&dart| Arm::new(self.strings, vertex as u32, self.strings.first_bead(dart));
                bend(&mut self.pushes, vertex as u32, darts.map(arm), angle, stiffness);
            }
        }
    }

    fn advance(&mut self, forces: Forces) {
        let beads = &mut self.strings.beads;
        let sum = beads.iter().fold(Vector::default(), |sum, bead| sum + bead.at);
        let centre = sum * (beads.len() as f32).recip();
        let pinned = self.sheet.map_or(0, |_| self.strings.vertices - 1);
        for (place, (bead, &push)) in beads.iter_mut().zip(&self.pushes).enumerate().skip(pinned) {
            let inward = centre - bead.at;
            let weight = inward * (forces.gravity / (inward.length() + 2.0));
            bead.velocity = bead.velocity * forces.momentum + push + weight;
            if let Some(Sheet { corners: [near, far], .. }) = self.sheet {
                // A new spot leaves room for lines between itself and the edge.
                let inset = Vector(1.0, 1.0) * if place == pinned { 2.0 * LINE_RANGE } else { 0.0 };
                let (Vector(x, y), near, far) =
                    (bead.at + bead.velocity, near + inset, far - inset);
                bead.velocity = Vector(x.clamp(near.0, far.0), y.clamp(near.1, far.1)) - bead.at;
            }
            // A bead that is all but touching stays put, so rounding cannot carry it across.
            let longest = (0.45 * (bead.room - 0.001)).clamp(0.0, LONGEST_STEP);
            let speed = bead.velocity.length();
            if speed > longest {
                bead.velocity = bead.velocity * (longest / speed);
            }
            bead.at += bead.velocity;
        }
    }
}

/// A segment, seen from one end.
#[derive(Clone, Copy)]
struct Arm {
    tip: u32,
    direction: Vector,
    length: f32,
}

impl Arm {
    #[inline]
    fn new(strings: &Strings, from: u32, tip: u32) -> Self {
        let along = strings.at(tip) - strings.at(from);
        let length = along.length().max(f32::EPSILON);
        Self { tip, direction: along * length.recip(), length }
    }
}

/// Turns two arms of `joint` towards `angle`.
#[inline]
fn bend(pushes: &mut [Vector], joint: u32, [one, next]: [Arm; 2], angle: Angle, stiffness: f32) {
    let (cosine, sine) =
        (one.direction.dot(next.direction), one.direction.turned().dot(next.direction));
    let excess = stiffness * (sine * angle.0 - cosine * angle.1);
    for (arm, torque) in [(one, excess), (next, -excess)] {
        let push = arm.direction.turned() * (torque / arm.length.max(0.5));
        pushes[arm.tip as usize] += push;
        pushes[joint as usize] -= push;
    }
}
