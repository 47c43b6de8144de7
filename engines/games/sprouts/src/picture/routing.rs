//! Finds a way for a new line through a picture that is already drawn.
//!
//! The way crosses the free edges of a constrained Delaunay triangulation. If the line splits a region,
//! each other boundary of the region is first tied by a wall to the side on which it must end up. The
//! region then has no holes, so every way through it is a right one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use spade::handles::{FixedFaceHandle, FixedVertexHandle as Node, InnerTag};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::vector::Vector;

type Triangle = FixedFaceHandle<InnerTag>;
/// What it costs to pass through a triangle whose incircle has the radius 1.
const NARROWNESS: f64 = 0.25;

#[derive(Default)]
pub(super) struct Mesh(ConstrainedDelaunayTriangulation<Point2<f64>>);

impl Mesh {
    /// Adds a line, or a lone point, and returns its nodes. `None` if it crosses another.
    pub(super) fn add(&mut self, line: impl IntoIterator<Item = Vector>) -> Option<Vec<Node>> {
        // Spade's second axis points up.
        self.add_points(line.into_iter().map(|at| Point2::new(at.0.into(), (-at.1).into())))
    }

    fn add_points(&mut self, line: impl IntoIterator<Item = Point2<f64>>) -> Option<Vec<Node>> {
        let nodes = line.into_iter().map(|at| self.0.insert(at).ok());
        let nodes = nodes.collect::<Option<Vec<_>>>()?;
        for ends in nodes.windows(2) {
            self.0.can_add_constraint(ends[0], ends[1]).then_some(())?;
            self.0.add_constraint(ends[0], ends[1]);
        }
        Some(nodes)
    }

    /// Ties each of the `holes` to the stretch of boundary that leads from one loose end to the other,
    /// with the region on its left.
    pub(super) fn tie(&mut self, tips: [Node; 2], mut holes: Vec<Vec<Node>>) -> Option<()> {
        while !holes.is_empty() {
            let wall = self.way(&self.stretch(tips)?, &holes.concat())?;
            let reached = *self.add_points(wall)?.last()?;
            holes.retain(|hole| !hole.contains(&reached));
        }
        Some(())
    }

    /// A short way from one loose end to the other, with both.
    pub(super) fn route(&self, [from, to]: [Node; 2]) -> Option<Vec<Vector>> {
        let around = self.0.vertex(from).out_edges().filter_map(|edge| edge.face().as_inner());
        let starts = Vec::from_iter(around.map(|triangle| (from, triangle.fix())));
        let way = self.way(&starts, &[to])?;
        Some(way.into_iter().map(|at| Vector(at.x as f32, -at.y as f32)).collect())
    }

    /// The corners between two loose ends, each as its node and one of its triangles.
    fn stretch(&self, [from, to]: [Node; 2]) -> Option<Vec<(Node, Triangle)>> {
        let mut edge = self.0.vertex(from).out_edges().find(|edge| edge.is_constraint_edge())?;
        let mut corners = Vec::new();
        while edge.to().fix() != to {
            (edge.to().fix() != from).then_some(())?;
            edge = edge.rev();
            loop {
                edge = edge.cw();
                corners.push((edge.from().fix(), edge.face().as_inner()?.fix()));
                if edge.is_constraint_edge() {
                    break;
                }
            }
        }
        Some(corners)
    }

    /// Dijkstra's search over the triangles, from any of the `starts` to any of the `goals`.
    fn way(&self, starts: &[(Node, Triangle)], goals: &[Node]) -> Option<Vec<Point2<f64>>> {
        let distance =
            |one: Point2<f64>, other: Point2<f64>| libm::hypot(one.x - other.x, one.y - other.y);
        let toll = |triangle: Triangle| {
            let face = self.0.face(triangle);
            let rim: f64 = face.adjacent_edges().iter().map(|edge| edge.length_2().sqrt()).sum();
            NARROWNESS * rim / (2.0 * face.area()).max(1e-12)
        };
        // A point of a way, the triangle that it leads into, and the step before it.
        let mut steps = Vec::<(Point2<f64>, Triangle, Option<usize>)>::new();
        let (mut waiting, mut is_done) = (BinaryHeap::new(), vec![false; self.0.num_all_faces()]);
        for &(node, triangle) in starts {
            // The bits of positive floats are in their order.
            waiting.push(Reverse((toll(triangle).to_bits(), steps.len())));
            steps.push((self.0.vertex(node).position(), triangle, None));
        }
        while let Some(Reverse((cost, step))) = waiting.pop() {
            let (at, triangle, _) = steps[step];
            if std::mem::replace(&mut is_done[triangle.index()], true) {
                continue;
            }
            let face = self.0.face(triangle);
            if let Some(goal) = face.vertices().iter().find(|node| goals.contains(&node.fix())) {
                let mut way = vec![goal.position(), face.center()];
                for step in std::iter::successors(Some(step), |&step| steps[step].2) {
                    let (at, triangle, before) = steps[step];
                    // From a corner, the middle of an edge might be reached only along that edge.
                    let is_bend = before.is_none() && way.len() > 2;
                    way.extend(is_bend.then(|| self.0.face(triangle).center()));
                    way.push(at);
                }
                way.reverse();
                return Some(way);
            }
            for edge in face.adjacent_edges().iter().filter(|edge| !edge.is_constraint_edge()) {
                let Some(next) = edge.rev().face().as_inner() else { continue };
                let cost = f64::from_bits(cost) + distance(at, edge.center()) + toll(next.fix());
                waiting.push(Reverse((cost.to_bits(), steps.len())));
                steps.push((edge.center(), next.fix(), Some(step)));
            }
        }
        None
    }
}
