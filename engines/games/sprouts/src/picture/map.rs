//! A drawing without its geometry: which lines meet at each vertex in what order, and which pieces
//! share a face.

/// A point where lines end, from 0.
pub(super) type Vertex = usize;
/// An edge with a direction. Edge `e` has the darts `2e` and `2e + 1`.
pub(super) type Dart = usize;
/// A region of the plane, from 0.
pub(super) type Face = usize;

/// The face that has no end.
pub(super) const OUTSIDE: Face = 0;

/// The same edge, the other way.
pub(super) fn twin(dart: Dart) -> Dart {
    dart ^ 1
}

/// A gap between the edges of a vertex, named by the dart on which a walk round its face leaves.
/// A vertex without edges has one gap, and no dart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Gap {
    pub(super) vertex: Vertex,
    pub(super) dart: Option<Dart>,
}

#[derive(Clone, Default)]
pub(super) struct Map {
    /// The darts that leave each vertex, anticlockwise.
    around: Vec<Vec<Dart>>,
    origins: Vec<Vertex>,
    /// The face to the right of each dart.
    dart_faces: Vec<Face>,
    /// The face of each vertex, while it has no edge.
    vertex_faces: Vec<Face>,
}

impl Map {
    pub(super) fn vertices(&self) -> usize {
        self.around.len()
    }

    pub(super) fn edges(&self) -> usize {
        self.origins.len() / 2
    }

    pub(super) fn around(&self, vertex: Vertex) -> &[Dart] {
        &self.around[vertex]
    }

    pub(super) fn origin(&self, dart: Dart) -> Vertex {
        self.origins[dart]
    }

    pub(super) fn gap(&self, dart: Dart) -> Gap {
        Gap { vertex: self.origins[dart], dart: Some(dart) }
    }

    /// The dart that follows on a walk with the face to the right.
    pub(super) fn next(&self, dart: Dart) -> Dart {
        let around = &self.around[self.origins[twin(dart)]];
        let back = around.iter().position(|&other| other == twin(dart));
        around[back.map_or(0, |place| (place + 1) % around.len())]
    }

    /// The darts of the boundary that has `gap`.
    pub(super) fn walk(&self, gap: Gap) -> impl Iterator<Item = Dart> {
        std::iter::successors(gap.dart, move |&dart| {
            Some(self.next(dart)).filter(|&next| Some(next) != gap.dart)
        })
    }

    pub(super) fn face(&self, gap: Gap) -> Face {
        gap.dart.map_or(self.vertex_faces[gap.vertex], |dart| self.dart_faces[dart])
    }

    /// Puts the whole boundary that has `gap` into `face`.
    pub(super) fn set_face(&mut self, gap: Gap, face: Face) {
        self.vertex_faces[gap.vertex] = face;
        for dart in self.walk(gap).collect::<Vec<_>>() {
            self.dart_faces[dart] = face;
        }
    }

    /// One gap of each boundary of each face.
    pub(super) fn boundaries(&self) -> Vec<Gap> {
        let bare = (0..self.vertices()).filter(|&vertex| self.around[vertex].is_empty());
        let mut gaps: Vec<_> = bare.map(|vertex| Gap { vertex, dart: None }).collect();
        let mut seen = vec![false; self.origins.len()];
        for dart in 0..seen.len() {
            if !seen[dart] {
                gaps.push(self.gap(dart));
                self.walk(self.gap(dart)).for_each(|dart| seen[dart] = true);
            }
        }
        gaps
    }

    pub(super) fn add_vertex(&mut self, face: Face) -> Gap {
        self.around.push(Vec::new());
        self.vertex_faces.push(face);
        Gap { vertex: self.around.len() - 1, dart: None }
    }

    /// Adds an edge between two gaps, and returns its dart from the first. The new dart goes before
    /// the gap's own or, if the gap names none, after all others. Both sides get the first's face.
    pub(super) fn add_edge(&mut self, ends: [Gap; 2]) -> Dart {
        let face = self.face(ends[0]);
        for end in ends {
            let around = &mut self.around[end.vertex];
            let place = around.iter().position(|&dart| Some(dart) == end.dart);
            around.insert(place.unwrap_or(around.len()), self.origins.len());
            self.origins.push(end.vertex);
            self.dart_faces.push(face);
        }
        self.origins.len() - 2
    }

    /// The map with these darts round each vertex, all in the outside face.
    pub(super) fn from_rotations(around: Vec<Vec<Dart>>) -> Self {
        let mut origins = vec![0; around.iter().map(Vec::len).sum()];
        for (vertex, darts) in around.iter().enumerate() {
            darts.iter().for_each(|&dart| origins[dart] = vertex);
        }
        let (dart_faces, vertex_faces) =
            (vec![OUTSIDE; origins.len()], vec![OUTSIDE; around.len()]);
        Self { around, origins, dart_faces, vertex_faces }
    }

    /// The map in one piece: a new last vertex lies outside, and new edges tie together the
    /// boundaries of each face. `None` if the map fits in no plane.
    pub(super) fn connected(&self) -> Option<Self> {
        let mut whole = self.clone();
        let mut anchors = vec![(OUTSIDE, whole.add_vertex(OUTSIDE))];
        for gap in self.boundaries() {
            match anchors.iter().find(|&&(face, _)| face == self.face(gap)) {
                Some(&(_, anchor)) => _ = whole.add_edge([anchor, gap]),
                None => anchors.push((self.face(gap), gap)),
            }
        }
        // Euler's formula, where each face must have kept to one boundary.
        let faces = whole.boundaries().len();
        (faces == anchors.len() && whole.vertices() + faces == whole.edges() + 2).then_some(whole)
    }
}
