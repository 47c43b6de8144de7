//! Shapes and values that a page holds once, and names by number.

use std::ops::Range;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use parlour_rules::Evaluation;
use parlour_rules::drawing::{Drawing, Point};
use serde::Serialize;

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

#[derive(Serialize)]
pub(super) struct Board {
    /// As an SVG `viewBox`.
    view: [i64; 4],
    /// In the order of painting.
    shapes: Vec<ShapeReference>,
}

/// A shape's number in the [`Interner`].
#[derive(Serialize)]
#[serde(untagged)]
enum ShapeReference {
    Always(usize),
    /// With its first frame, and the one after its last.
    During(usize, usize, usize),
}

#[derive(PartialEq, Eq, Hash, Serialize)]
struct EvaluationJson {
    value: &'static str,
    short: String,
    words: String,
}

/// The pages' scripts know it as `stock`, and an evaluation as a `worth`.
#[derive(Default, Serialize)]
pub(super) struct Interner {
    shapes: IndexSet<String, RandomState>,
    worths: IndexSet<EvaluationJson, RandomState>,
    /// About how much of the page the boards take.
    #[serde(skip)]
    pub(super) bytes: usize,
}

impl Interner {
    pub(super) fn board(&mut self, svg: SvgDrawing) -> Board {
        const BYTES_A_REFERENCE: usize = 12;
        let SvgDrawing { bounds: [near, far], frames, elements } = svg;
        let reference = |(element, shown): (String, Range<usize>)| {
            let length = element.len();
            let (number, is_new) = self.shapes.insert_full(element);
            self.bytes += BYTES_A_REFERENCE + if is_new { length } else { 0 };
            if shown.len() == frames {
                ShapeReference::Always(number)
            } else {
                ShapeReference::During(number, shown.start, shown.end)
            }
        };
        let view = [near.0, near.1, far.0 - near.0, far.1 - near.1].map(units);
        Board { view, shapes: elements.into_iter().map(reference).collect() }
    }

    pub(super) fn evaluation(&mut self, evaluation: Evaluation) -> usize {
        let (short, words) = (short_label(evaluation), evaluation.to_string());
        self.worths.insert_full(EvaluationJson { value: evaluation.value.name(), short, words }).0
    }
}
