//! Follows a game on a map that keeps what a layout forgets: dead spots, and the lines themselves.

use super::map::{Dart, Face, Gap, Map, twin};
use crate::conway;
use crate::layout::{Corner, Layout, Spot};
use crate::link::Link;

/// What a vertex of the map stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Spot(Spot),
    /// A dead spot that a given position implies but does not number.
    Filler,
    /// The place where a ring begins and ends.
    Seam,
}

#[derive(Clone)]
pub(super) struct Sketch {
    pub(super) map: Map,
    pub(super) roles: Vec<Role>,
    /// The gaps of each spot's unmarked and marked corner.
    pub(super) gaps: Vec<[Gap; 2]>,
    /// For each face, whether it is drawn as the mirror image of its region.
    pub(super) mirrored: Vec<bool>,
}

impl Sketch {
    /// Draws `link` as two new edges and the vertex between them.
    pub(super) fn play(&mut self, layout: &Layout, link: &Link) {
        let corners = layout.corners();
        let [from, to] = link.ends();
        let (x, y) = (corners[from], corners[to]);
        let ends = [self.end(layout, x), self.end(layout, y)];
        let face = self.map.face(ends[0]);
        // In a mirror, the line keeps its left and right if it is drawn backwards.
        let backwards = self.mirrored[face];
        let [start, finish] = if backwards { [ends[1], ends[0]] } else { ends };
        let middle = self.map.add_vertex(face);
        let first = self.map.add_edge([start, middle]);
        let second = self.map.add_edge([middle, finish]);
        self.roles.push(Role::Spot(layout.spots() + 1));

        let sides = |left: Dart, right: Dart| [self.map.gap(left), self.map.gap(right)];
        let at_start = sides(self.map.next(twin(first)), first);
        let at_finish = sides(twin(second), self.map.next(second));
        let [left, right] = sides(twin(first), second);
        let [at_x, at_y] = if backwards { [at_finish, at_start] } else { [at_start, at_finish] };
        // As in `Link::played_on`, the marked corner of an end is the one just after the new spot.
        self.gaps[usize::from(x.spot())] = [at_x[1], at_x[0]];
        self.gaps[usize::from(y.spot())] = at_y;
        self.gaps.push(if x.spot() >= y.spot() { [left, right] } else { [right, left] });

        if layout.boundary_around(from).contains(&to) {
            // The old face may be the outside, so the side that the move's text lists is the new one.
            let on_left = conway::lists_left(layout, link);
            let inside = self.add_face(backwards);
            self.map.set_face(if on_left { left } else { right }, inside);
            for (index, boundary) in layout.boundaries(layout.region_around(from)).enumerate() {
                if !boundary.contains(&from) && link.has_on_left(index) == on_left {
                    self.map.set_face(self.gap(corners[boundary.start]), inside);
                }
            }
        }
    }

    pub(super) fn add_face(&mut self, mirrored: bool) -> Face {
        self.mirrored.push(mirrored);
        self.mirrored.len() - 1
    }

    fn gap(&self, corner: Corner) -> Gap {
        self.gaps[usize::from(corner.spot())][usize::from(corner.is_marked())]
    }

    /// Where a line reaches `corner`. The layout merges two corners that have only dead spots
    /// between them; the move then has no `!`, so it takes the unmarked one.
    fn end(&self, layout: &Layout, corner: Corner) -> Gap {
        let [unmarked, marked] = self.gaps[usize::from(corner.spot())];
        let is_merged = layout.corners_of(corner.spot()).count() == 1
            && self.map.face(unmarked) == self.map.face(marked);
        if is_merged { unmarked } else { self.gap(corner) }
    }
}
