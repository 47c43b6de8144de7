//! A first drawing of a map, on a grid: ugly, but with no crossing and a unit between any two lines.
//!
//! A spanning tree hangs down to a level line. Every other edge leaves the tree there and comes back
//! in an arch below it. The arches nest, because the map is flat.

use std::collections::VecDeque;

use super::map::{Dart, Map, Vertex, twin};
use super::vector::Vector;

pub(super) struct Wiring {
    pub(super) vertices: Vec<Vector>,
    /// The bends of each edge, along its even dart.
    pub(super) bends: Vec<Vec<Vector>>,
}

/// `None` if `map` fits in no plane.
pub(super) fn wire(map: &Map) -> Option<Wiring> {
    let whole = map.connected()?;
    let root = whole.vertices() - 1;
    let mut router = Router {
        entries: spanning_tree(&whole, root)?,
        whole: &whole,
        drawn_darts: 2 * map.edges(),
        vertices: vec![Vector::default(); whole.vertices()],
        columns: vec![None; 2 * whole.edges()],
        depths: vec![0.0; whole.edges()],
        open_arches: Vec::new(),
        width: 0.0,
    };
    router.hang(root);
    let bends = (0..map.edges()).map(|edge| router.bends(edge)).collect();
    router.vertices.truncate(map.vertices());
    Some(Wiring { vertices: router.vertices, bends })
}

/// For each vertex but the root, the dart to it from its parent. `None` if one is out of reach.
fn spanning_tree(map: &Map, root: Vertex) -> Option<Vec<Option<Dart>>> {
    let mut entries = vec![None; map.vertices()];
    let mut pending = VecDeque::from([root]);
    while let Some(vertex) = pending.pop_front() {
        for &dart in map.around(vertex) {
            let head = map.origin(twin(dart));
            if head != root && entries[head].is_none() {
                entries[head] = Some(dart);
                pending.push_back(head);
            }
        }
    }
    (entries.iter().flatten().count() + 1 == entries.len()).then_some(entries)
}

struct Router<'a> {
    whole: &'a Map,
    /// Later darts only tie the pieces together.
    drawn_darts: usize,
    entries: Vec<Option<Dart>>,
    vertices: Vec<Vector>,
    /// The column in which each dart goes down.
    columns: Vec<Option<f32>>,
    /// How far below the line each arch reaches; 0 for an edge of the tree.
    depths: Vec<f32>,
    /// For each arch that has begun, the depth of the deepest one within it.
    open_arches: Vec<f32>,
    width: f32,
}

impl Router<'_> {
    /// Places `vertex` above all that descends from it, in the next free columns.
    fn hang(&mut self, vertex: Vertex) -> Vector {
        let around = self.whole.around(vertex);
        let back = around.iter().position(|&dart| Some(twin(dart)) == self.entries[vertex]);
        let onward = match back {
            Some(back) => [&around[back + 1..], &around[..back]].concat(),
            None => around.to_vec(),
        };
        let (mut top, mut columns) = (0.0_f32, Vec::new());
        for dart in onward {
            let head = self.whole.origin(twin(dart));
            let below =
                if self.entries[head] == Some(dart) { self.hang(head) } else { self.arch(dart) };
            self.columns[dart] = Some(below.0);
            top = top.min(below.1);
            columns.extend((dart < self.drawn_darts).then_some(below.0));
        }
        let column = match columns[..] {
            [] => self.take_column(),
            [only] | [_, only, _] => only,
            [first, .., last] => first.midpoint(last),
        };
        self.vertices[vertex] = Vector(column, top - 1.0);
        self.vertices[vertex]
    }

    /// Where `dart`, which is not in the tree, meets the line.
    fn arch(&mut self, dart: Dart) -> Vector {
        if self.columns[twin(dart)].is_none() {
            self.open_arches.push(0.0);
        } else {
            let depth = self.open_arches.pop().unwrap_or_default() + 1.0;
            self.depths[dart / 2] = depth;
            if let Some(outer) = self.open_arches.last_mut() {
                *outer = outer.max(depth);
            }
        }
        Vector(self.take_column(), 0.0)
    }

    fn take_column(&mut self) -> f32 {
        self.width += 1.0;
        self.width
    }

    /// A dart goes level from its vertex to its column, and then down.
    fn bends(&self, edge: usize) -> Vec<Vector> {
        let descent = |dart: Dart| {
            let Some(column) = self.columns[dart] else { return Vec::new() };
            let from = self.vertices[self.whole.origin(dart)];
            let shoulder = (column != from.0).then_some(Vector(column, from.1));
            let foot = (self.depths[edge] > 0.0).then(|| Vector(column, self.depths[edge] - 1.0));
            shoulder.into_iter().chain(foot).collect()
        };
        descent(2 * edge).into_iter().chain(descent(2 * edge + 1).into_iter().rev()).collect()
    }
}
