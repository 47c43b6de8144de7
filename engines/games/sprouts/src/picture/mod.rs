//! Pictures of a game.
//!
//! The moves give a planar map. It is drawn on a grid and relaxed into curves, once, for the end of
//! the game; each frame shows the part that had been played by then. A game that goes on is drawn move by
//! move instead, so that its spots keep their places.

mod given;
mod growing;
mod map;
mod relax;
mod routing;
mod sketch;
mod strings;
mod vector;
mod wiring;

use parlour_rules::Result;
use parlour_rules::drawing::{Drawing, Mark, Point, Shape, Tone};
use sketch::{Role, Sketch};
use strings::Strings;

use crate::layout::Layout;
use crate::link::Link;

const SPOT_RADIUS: f64 = 0.38;
const PEN: f64 = 0.06;
/// With more spots at the start, a picture takes too long to grow.
const MOST_SPOTS_TO_GROW: u16 = 12;

pub(super) fn draw(start: &Layout, moves: &[Link]) -> Result<Drawing> {
    let (sketch, strings) = lay_out(start, moves)?;
    Ok(frames(&sketch, &strings, moves.len()))
}

/// `None` if there are too many spots, or the picture has become too crowded.
pub(super) fn draw_growing(start: &Layout, moves: &[Link]) -> Option<Drawing> {
    let first = || lay_out(start, &[]).ok().filter(|_| start.spots() <= MOST_SPOTS_TO_GROW);
    let picture = growing::after(start, moves, &first)?;
    let mut drawing = frames(&picture.sketch, &picture.strings, moves.len());
    let [(left, top), (right, bottom)] = picture.sheet.rim().map(|corner| corner.point());
    let sheet = Shape::Polygon(vec![(left, top), (right, top), (right, bottom), (left, bottom)]);
    drawing.add(Mark::new(sheet).stroked(Tone::Faint, PEN), 0..usize::MAX);
    Some(drawing)
}

fn lay_out(start: &Layout, moves: &[Link]) -> Result<(Sketch, Strings)> {
    let mut sketch = given::sketch(start)?;
    let (given_vertices, mut layout) = (sketch.map.vertices(), start.clone());
    for link in moves {
        sketch.play(&layout, link);
        layout = link.played_on(&layout);
    }
    let wiring = wiring::wire(&sketch.map).ok_or_else(given::no_drawing)?;
    let mut strings = Strings::new(&sketch.map, &wiring);
    relax::relax(&sketch.map, given_vertices, &mut strings);
    Ok((sketch, strings))
}

/// A frame for the start, and one after each of the last `plies` moves.
fn frames(sketch: &Sketch, strings: &Strings, plies: usize) -> Drawing {
    // A move adds a vertex and two edges.
    let (given_vertices, given_edges) =
        (sketch.map.vertices() - plies, sketch.map.edges() - 2 * plies);
    let edge_frame = |edge: usize| edge.checked_sub(given_edges).map_or(0, |new| new / 2 + 1);
    let mut drawing = Drawing::new(plies + 1);
    for (edge, string) in strings.edges.iter().enumerate() {
        let (line, drawn) = (Mark::new(curve(strings, string)), edge_frame(edge));
        drawing.add(line.clone().stroked(Tone::Accent, 2.0 * PEN), drawn.max(1)..drawn + 1);
        drawing
            .add(line.stroked(Tone::Ink, PEN), if drawn == 0 { 0 } else { drawn + 1 }..usize::MAX);
    }
    for vertex in 0..sketch.map.vertices() {
        let drawn = (vertex + 1).saturating_sub(given_vertices);
        let around = sketch.map.around(vertex);
        let last_line = around.iter().max().filter(|_| around.len() == 3);
        let dies = last_line.map_or(usize::MAX, |dart| edge_frame(dart / 2));
        add_spot(&mut drawing, sketch.roles[vertex], strings.beads[vertex].at.point(), drawn..dies);
    }
    drawing
}

/// A spot is open in the frames in which it is `alive`, and grey afterwards.
fn add_spot(drawing: &mut Drawing, role: Role, centre: Point, alive: std::ops::Range<usize>) {
    let Role::Spot(number) = role else {
        if role == Role::Filler {
            drawing.add(Mark::disc(centre, 0.13).filled(Tone::Muted), 0..usize::MAX);
        }
        return;
    };
    let disc = Mark::disc(centre, SPOT_RADIUS);
    let label =
        |tone| Mark::text(centre, if number < 100 { 0.44 } else { 0.33 }, number.to_string(), tone);
    let settled = if alive.start == 0 { 0 } else { alive.start + 1 };
    let open = disc.clone().filled(Tone::Paper);
    drawing.add(open.clone().stroked(Tone::Accent, 2.0 * PEN), alive.start..settled);
    drawing.add(open.stroked(Tone::Ink, PEN), settled..alive.end);
    drawing.add(disc.filled(Tone::Muted), alive.end..usize::MAX);
    drawing.add(label(Tone::Paper), alive.end..usize::MAX);
    drawing.add(label(Tone::Ink), alive);
}

/// The string with its corners rounded: a quadratic B-spline, which joins the middles of the
/// segments. It strays by half the depth of a corner, which stays sharp if it lacks the room.
fn curve(strings: &Strings, string: &[u32]) -> Shape {
    let (start, end) = (strings.at(string[0]), strings.at(string[string.len() - 1]));
    let mut pen = start.midway(strings.at(string[1]));
    let mut pieces = vec![[pen, pen]];
    for joint in string.windows(3) {
        let bead = strings.beads[joint[1] as usize];
        let next = bead.at.midway(strings.at(joint[2]));
        if bead.at.offset_from(pen, next).0.length() >= 0.9 * bead.room {
            pieces.push([bead.at; 2]);
        }
        pieces.push([bead.at, next]);
        pen = next;
    }
    pieces.push([end; 2]);
    Shape::Curve(start.point(), pieces.iter().map(|piece| piece.map(|at| at.point())).collect())
}
