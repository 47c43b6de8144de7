//! A picture that grows move by move, as on paper: a spot stays where it was put.

use std::f32::consts::TAU;
use std::sync::Mutex;

use super::map::{Dart, Map, OUTSIDE, Vertex, twin};
use super::relax::{self, Sheet};
use super::routing::Mesh;
use super::sketch::Sketch;
use super::strings::{Strings, bounds};
use super::vector::Vector;
use crate::layout::Layout;
use crate::link::Link;

/// Lone spots start this far apart, and any other picture is spread out by this factor.
const SPACING: f32 = 5.0;
const SPREAD: f32 = 2.2;
/// The room round the start.
const MARGIN: f32 = 5.0;
/// A sheet that has to grow by more than this has become too crowded to read.
const MOST_ENLARGEMENT: f32 = 2.0;

/// The start of a line, and then each move with the picture after it.
type Line = Vec<(Option<Link>, Growing)>;

/// The latest lines, at most one for each thread that drew at once. A page draws many that begin alike.
static LATEST: Mutex<Vec<Line>> = Mutex::new(Vec::new());

#[derive(Clone)]
pub(super) struct Growing {
    layout: Layout,
    pub(super) sketch: Sketch,
    pub(super) strings: Strings,
    pub(super) sheet: Sheet,
}

/// The picture after `moves`. `first` gives that of `start`.
pub(super) fn after(
    start: &Layout,
    moves: &[Link],
    first: &dyn Fn() -> Option<(Sketch, Strings)>,
) -> Option<Growing> {
    let shared = |line: &Line| {
        let same = line.iter().skip(1).zip(moves).take_while(|(old, new)| old.0 == Some(**new));
        line.first().filter(|(_, known)| known.layout == *start).map_or(0, |_| 1 + same.count())
    };
    let mut line = {
        let mut latest = LATEST.lock().ok()?;
        let nearest = (0..latest.len()).max_by_key(|&place| shared(&latest[place]));
        nearest.map(|place| latest.swap_remove(place)).unwrap_or_default()
    };
    line.truncate(shared(&line));
    if line.is_empty() {
        line.push((None, Growing::new(start, first()?)));
    }
    let picture = moves[line.len() - 1..].iter().try_for_each(|link| {
        let mut next = line[line.len() - 1].1.clone();
        next.play(link).map(|()| line.push((Some(*link), next)))
    });
    let picture = picture.map(|()| line[moves.len()].1.clone());
    LATEST.lock().ok()?.push(line);
    picture
}

impl Growing {
    fn new(layout: &Layout, (sketch, mut strings): (Sketch, Strings)) -> Self {
        let (count, is_bare) = (strings.vertices, strings.edges.is_empty());
        // A ring of up to six, and the others in rows.
        let (columns, turn) = (count.isqrt() + 1, TAU / count.max(2) as f32);
        for (place, bead) in strings.beads.iter_mut().enumerate() {
            let ((sine, cosine), row) =
                (libm::sincosf(turn * (place as f32 - 0.5)), place / columns);
            bead.at = match count {
                _ if !is_bare => bead.at * SPREAD,
                ..=6 => Vector(sine, -cosine) * (SPACING / 2.0 / libm::sinf(turn / 2.0)),
                _ => {
                    Vector((place % columns) as f32 + (row % 2) as f32 / 2.0, row as f32) * SPACING
                }
            };
        }
        let ([near, far], margin) = (bounds(&strings.beads), Vector(MARGIN, MARGIN));
        let sheet = Sheet { corners: [near - margin, far + margin], given: count, scale: 1.0 };
        Self { layout: layout.clone(), sketch, strings, sheet }
    }

    fn play(&mut self, link: &Link) -> Option<()> {
        let old = self.sketch.map.clone();
        self.sketch.play(&self.layout, link);
        self.layout = link.played_on(&self.layout);
        let line = self.route(&old)?;
        self.strings.add_line(
            [2 * old.edges(), 2 * old.edges() + 3].map(|dart| self.sketch.map.origin(dart)),
            &line,
        );
        relax::settle_line(&self.sketch.map, &mut self.strings, &mut self.sheet);
        (self.sheet.scale <= MOST_ENLARGEMENT).then_some(())
    }

    /// The points between the ends of the line that the map has gained since it was `old`.
    fn route(&self, old: &Map) -> Option<Vec<Vector>> {
        let (map, strings, mut mesh) = (&self.sketch.map, &self.strings, Mesh::default());
        let [near, far] = self.sheet.rim();
        let corners = [near, Vector(far.0, near.1), far, Vector(near.0, far.1), near];
        let side = |ends: &[Vector]| {
            let (from, along) = (ends[0], ends[1] - ends[0]);
            (0..6).map(move |step| from + along * (step as f32 / 6.0))
        };
        let frame = mesh.add(corners.windows(2).flat_map(side).chain([near]))?;
        let spots = (0..old.vertices()).map(|vertex| mesh.add([strings.beads[vertex].at]));
        let spots = spots.collect::<Option<Vec<_>>>()?;
        let edges =
            strings.edges.iter().map(|edge| mesh.add(edge.iter().map(|&bead| strings.at(bead))));
        let edges = edges.collect::<Option<Vec<_>>>()?;

        let darts = [2 * old.edges(), 2 * old.edges() + 3];
        let mut stub = |dart, other| {
            let from = strings.beads[map.origin(dart)].at;
            Some(mesh.add([from, from + self.stub(dart, map.origin(other))])?[1])
        };
        let tips = [stub(darts[0], darts[1])?, stub(darts[1], darts[0])?];
        let faces = [darts[0], twin(darts[0])].map(|dart| map.face(map.gap(dart)));
        if faces[0] != faces[1] {
            // The side that holds the frame comes last, so that the walls within the loop are short.
            let mut sides = [(faces[0], tips), (faces[1], [tips[1], tips[0]])];
            sides.rotate_left(usize::from(faces[0] == OUTSIDE));
            for (face, tips) in sides {
                let mut holes = Vec::from_iter((face == OUTSIDE).then(|| frame.clone()));
                for gap in map.boundaries().into_iter().filter(|&gap| map.face(gap) == face) {
                    let walk = map.walk(gap).map(|dart| edges.get(dart / 2).cloned());
                    // The boundary that has the new line is no hole.
                    let lines = walk.collect::<Option<Vec<_>>>();
                    holes.extend(
                        lines.map(|lines| [lines.concat(), spots[gap.vertex].clone()].concat()),
                    );
                }
                mesh.tie(tips, holes)?;
            }
        }
        mesh.route(tips)
    }

    /// The first step of a new `dart`, which shares out the angle between the old lines of its spot.
    fn stub(&self, dart: Dart, towards: Vertex) -> Vector {
        let (map, strings) = (&self.sketch.map, &self.strings);
        let (vertex, is_old) = (map.origin(dart), |dart: Dart| dart / 2 < strings.edges.len());
        let (around, from) = (map.around(vertex), strings.beads[vertex].at);
        let angle = |to: Vector| libm::atan2f(from.1 - to.1, to.0 - from.0);
        let place = around.iter().position(|&other| other == dart).unwrap_or(0);
        // How many darts away the next old one is, each way round, and its angle.
        let [before, after] = [around.len() - 1, 1].map(|stride| {
            let others =
                (1..=around.len()).map(|by| (by, around[(place + by * stride) % around.len()]));
            let (by, old) = { others }.find(|&(_, other)| is_old(other))?;
            Some((by as f32, angle(strings.at(strings.first_bead(old)))))
        });
        let heading = match before.zip(after) {
            Some(((back, first), (on, last))) => {
                let wedge = TAU - (first - last).rem_euclid(TAU);
                first + wedge * back / (back + on)
            }
            None => angle(strings.beads[towards].at) + TAU * place as f32 / 2.0,
        };
        let (sine, cosine) = libm::sincosf(heading);
        Vector(cosine, -sine) * (0.45 * strings.beads[vertex].room)
    }
}
