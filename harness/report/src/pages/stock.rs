//! Shapes and values that a page holds once, and names by number.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use parlour_rules::Evaluation;
use parlour_rules::drawing::{Drawing, Point};
use serde::Serialize;

use crate::drawing::{element, units};
use crate::pictures::short_label;

/// A drawing as SVG elements. Making these is the slow part, which threads share.
pub(super) struct Sketch {
    pub(super) bounds: [Point; 2],
    /// Each with its first frame, and the one after its last.
    elements: Vec<(String, [usize; 2])>,
}

impl Sketch {
    pub(super) fn of(drawing: &Drawing) -> Self {
        let elements =
            drawing.marks().map(|(mark, frames)| (element(mark), [frames.start, frames.end]));
        Self { bounds: drawing.bounds(), elements: elements.collect() }
    }
}

#[derive(Serialize)]
pub(super) struct Board {
    /// As an SVG `viewBox`.
    view: [i64; 4],
    /// In the order of painting, a shape's number with its two frames.
    shapes: Vec<(usize, usize, usize)>,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
struct Worth {
    value: &'static str,
    short: String,
    words: String,
}

#[derive(Default, Serialize)]
pub(super) struct Stock {
    shapes: IndexSet<String, RandomState>,
    worths: IndexSet<Worth, RandomState>,
    /// About how much of the page the boards take.
    #[serde(skip)]
    pub(super) bytes: usize,
}

impl Stock {
    pub(super) fn board(&mut self, Sketch { bounds: [near, far], elements }: Sketch) -> Board {
        const BYTES_A_MENTION: usize = 12;
        let mention = |(element, [from, to]): (String, [usize; 2])| {
            let length = element.len();
            let (number, is_new) = self.shapes.insert_full(element);
            self.bytes += BYTES_A_MENTION + if is_new { length } else { 0 };
            (number, from, to)
        };
        let view = [near.0, near.1, far.0 - near.0, far.1 - near.1].map(units);
        Board { view, shapes: elements.into_iter().map(mention).collect() }
    }

    pub(super) fn worth(&mut self, evaluation: Evaluation) -> usize {
        let (short, words) = (short_label(evaluation), evaluation.to_string());
        self.worths.insert_full(Worth { value: evaluation.value.name(), short, words }).0
    }
}
