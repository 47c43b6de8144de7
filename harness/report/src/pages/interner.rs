//! Shapes, values and moves that a page holds once, and names by number.

use std::ops::Range;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use parlour_rules::drawing::{Drawing, Point, Shape};
use parlour_rules::interaction::Gesture;
use parlour_rules::{Evaluation, Position};
use serde::{Serialize, Serializer};

use crate::drawing::{element, units};
use crate::pictures::short_label;

/// A drawing as SVG elements. Making these is the slow part, which threads share.
pub(super) struct SvgDrawing {
    pub(super) bounds: [Point; 2],
    frames: usize,
    elements: Vec<(String, Range<usize>)>,
}

impl SvgDrawing {
    pub(super) fn of(drawing: &Drawing) -> Self {
        let elements = drawing.marks().map(|(mark, frames)| (element(mark), frames)).collect();
        Self { bounds: drawing.bounds(), frames: drawing.frames(), elements }
    }

    pub(super) fn of_last_frame(drawing: &Drawing) -> Self {
        let marks = drawing.frame(drawing.frames().saturating_sub(1));
        let elements = marks.map(|mark| (element(mark), 0..1)).collect();
        Self { bounds: drawing.bounds(), frames: 1, elements }
    }
}

/// The gestures of any move of `position`, which this `frame` of `drawing` shows.
pub(super) fn gestures_in<'a>(
    position: &'a Position,
    drawing: &'a Drawing,
    frame: usize,
) -> impl Fn(&str) -> Vec<Gesture> + 'a {
    let mut names =
        Vec::from_iter(position.cells().into_iter().map(|cell| (cell.name, cell.centre)));
    if names.is_empty() {
        names.extend(drawing.frame(frame).filter_map(|mark| match &mark.shape {
            Shape::Text(at, _, text) => Some((text.clone(), *at)),
            _ => None,
        }));
    }
    move |text| position.gestures(text, &|name| Some(names.iter().find(|(own, _)| own == name)?.1))
}

/// The number of its view, and then its shapes in the order of painting.
#[derive(Serialize)]
pub(super) struct Board(Vec<ShapeReference>);

/// A shape's number in the [`Interner`].
#[derive(Serialize)]
#[serde(untagged)]
enum ShapeReference {
    Always(usize),
    /// As a negative count: those that are numbered next after the last.
    Following(isize),
    /// With its first frame, and the one after its last.
    During(usize, usize, usize),
}

#[derive(Serialize)]
struct EvaluationJson {
    value: &'static str,
    short: String,
    words: String,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
struct GestureJson {
    clicks: Vec<[i64; 2]>,
    trace: Option<[[i64; 2]; 2]>,
}

/// A move of an explorer, apart from its value and where it leads.
#[derive(PartialEq, Eq, Hash, Serialize)]
pub(super) struct MoveJson {
    pub(super) text: String,
    /// Its gestures, and those of the equivalent moves that it stands for.
    pub(super) ways: Vec<usize>,
    pub(super) twins: Vec<usize>,
    /// The shapes that show it as the latest move, and those that stay for the rest of the line.
    pub(super) marks: Vec<usize>,
    pub(super) lasting: Vec<usize>,
}

/// The pages' scripts know it as `stock`, and an evaluation as a `worth`.
#[derive(Default, Serialize)]
pub(super) struct Interner {
    shapes: IndexSet<String, RandomState>,
    /// Each is an SVG `viewBox`.
    views: IndexSet<[i64; 4], RandomState>,
    #[serde(serialize_with = "in_words")]
    worths: IndexSet<Evaluation, RandomState>,
    gestures: IndexSet<GestureJson, RandomState>,
    pub(super) moves: IndexSet<MoveJson, RandomState>,
    /// About how much of the page the boards take.
    #[serde(skip)]
    pub(super) bytes: usize,
}

fn in_words<S: Serializer>(
    worths: &IndexSet<Evaluation, RandomState>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(worths.iter().map(|&worth| EvaluationJson {
        value: worth.value.name(),
        short: short_label(worth),
        words: worth.to_string(),
    }))
}

impl Interner {
    pub(super) fn board(&mut self, svg: SvgDrawing) -> Board {
        const BYTES_A_REFERENCE: usize = 12;
        let SvgDrawing { bounds: [near, far], frames, elements } = svg;
        let view = [near.0, near.1, far.0 - near.0, far.1 - near.1].map(units);
        let mut references = vec![ShapeReference::Always(self.views.insert_full(view).0)];
        let mut next = None;
        for (element, shown) in elements {
            let (number, is_always) = (self.shape(element), shown.len() == frames);
            self.bytes += BYTES_A_REFERENCE;
            let follows =
                std::mem::replace(&mut next, is_always.then_some(number + 1)) == Some(number);
            match references.last_mut() {
                _ if !is_always => {
                    references.push(ShapeReference::During(number, shown.start, shown.end))
                }
                Some(ShapeReference::Following(count)) if follows => *count -= 1,
                _ if follows => references.push(ShapeReference::Following(-1)),
                _ => references.push(ShapeReference::Always(number)),
            }
        }
        Board(references)
    }

    pub(super) fn shape(&mut self, element: String) -> usize {
        let length = element.len();
        let (number, is_new) = self.shapes.insert_full(element);
        self.bytes += if is_new { length } else { 0 };
        number
    }

    pub(super) fn evaluation(&mut self, evaluation: Evaluation) -> usize {
        self.worths.insert_full(evaluation).0
    }

    pub(super) fn gestures(&mut self, gestures: Vec<Gesture>) -> Vec<usize> {
        let point = |(x, y): Point| [x, y].map(units);
        let mut numbers = Vec::new();
        for Gesture { clicks, trace } in gestures {
            let (clicks, trace) =
                (clicks.into_iter().map(point).collect(), trace.map(|ends| ends.map(point)));
            let (number, _) = self.gestures.insert_full(GestureJson { clicks, trace });
            numbers.extend((!numbers.contains(&number)).then_some(number));
        }
        numbers
    }
}
