//! The positions of an explorer, as its script reads them.

use parlour_rules::drawing::{Mark, Tone};
use parlour_rules::interaction::Gesture;
use parlour_rules::{Evaluation, Limits, Position, Result};
use rayon::prelude::*;
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::interner::{Board, Interner, MoveJson, SvgDrawing, gestures_in};
use crate::drawing::element;

/// So many are drawn at once, which bounds the memory.
const BATCH: usize = 2_048;

pub(super) struct Node {
    pub(super) position: Position,
    /// The moves from the root, where each line has nodes of its own.
    pub(super) line: Option<String>,
    pub(super) truth: Option<Evaluation>,
    /// The best first.
    pub(super) moves: Vec<Edge>,
}

pub(super) struct Edge {
    pub(super) text: String,
    /// The equivalent moves that it stands for.
    pub(super) twins: Vec<String>,
    pub(super) evaluation: Option<Evaluation>,
    /// The node that it leads to, if the page has that.
    pub(super) target: Option<usize>,
}

impl Node {
    pub(super) fn is_best(&self, edge: &Edge) -> bool {
        edge.evaluation.zip(self.truth).is_some_and(|(own, truth)| own.keeps(&truth))
    }
}

#[derive(Default, Serialize)]
pub(super) struct Places {
    places: Vec<Place>,
    stock: Interner,
}

/// One list, as a page may hold tens of thousands. A number is -1 for none.
struct Place {
    /// The side to move, the evaluation, and how many moves are best.
    head: [isize; 3],
    board: Option<Board>,
    /// For each move: its number, its evaluation, and the place that it leads to.
    moves: Vec<isize>,
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        self.head.iter().try_for_each(|number| list.serialize_element(number))?;
        list.serialize_element(&self.board)?;
        self.moves.iter().try_for_each(|number| list.serialize_element(number))?;
        list.end()
    }
}

#[derive(Default)]
struct DrawnMove {
    ways: Vec<Gesture>,
    twins: Vec<Gesture>,
    marks: Vec<String>,
    lasting: Vec<String>,
}

impl Places {
    pub(super) fn new(root: &Position, nodes: &[Node], limits: &Limits) -> Result<Self> {
        let (mut all, mut first_bounds) = (Self::default(), None);
        // In the order of their lines, a picture can grow from the one before.
        let mut order = Vec::from_iter(0..nodes.len());
        parlour_rules::sort_by(&mut order, |&one, &other| nodes[one].line.cmp(&nodes[other].line));
        let mut places = Vec::from_iter(nodes.iter().map(|_| None));
        for batch in order.chunks(BATCH) {
            let drawn =
                batch.par_iter().map(|&node| limits.check().map(|()| draw(root, nodes, node)));
            for (&number, (mut svg, moves)) in batch.iter().zip(drawn.collect::<Result<Vec<_>>>()?)
            {
                // A picture keeps its scale while heaps shrink.
                if let Some(SvgDrawing { bounds: [near, far], .. }) = &mut svg {
                    let [least, most] = *first_bounds.get_or_insert([*near, *far]);
                    if nodes[number].line.is_none() {
                        *near = (near.0.min(least.0), near.1.min(least.1));
                        *far = (far.0.max(most.0), far.1.max(most.1));
                    }
                }
                places[number] = Some(all.place(&nodes[number], svg, moves));
            }
        }
        Ok(Self { places: places.into_iter().flatten().collect(), ..all })
    }

    fn place(&mut self, node: &Node, svg: Option<SvgDrawing>, drawn: Vec<DrawnMove>) -> Place {
        let (stock, mut moves) = (&mut self.stock, Vec::new());
        let (board, or_none) = (svg.map(|svg| stock.board(svg)), |number: Option<usize>| {
            number.map_or(-1, usize::cast_signed)
        });
        for (edge, DrawnMove { ways, twins, marks, lasting }) in node.moves.iter().zip(drawn) {
            let [ways, twins] = [ways, twins].map(|gestures| stock.gestures(gestures));
            let [marks, lasting] = [marks, lasting]
                .map(|elements| elements.into_iter().map(|element| stock.shape(element)).collect());
            let (number, _) = stock.moves.insert_full(MoveJson {
                text: edge.text.clone(),
                ways,
                twins,
                marks,
                lasting,
            });
            let worth = edge.evaluation.map(|evaluation| stock.evaluation(evaluation));
            moves.extend([Some(number), worth, edge.target].map(or_none));
        }
        let best = node.moves.iter().take_while(|edge| node.is_best(edge)).count();
        let worth = node.truth.map(|truth| stock.evaluation(truth));
        Place {
            head: [Some(node.position.turn().index()), worth, Some(best)].map(or_none),
            board,
            moves,
        }
    }
}

fn draw(root: &Position, nodes: &[Node], number: usize) -> (Option<SvgDrawing>, Vec<DrawnMove>) {
    let Node { position, line, moves, .. } = &nodes[number];
    let drawing = line.as_ref().map_or_else(|| position.draw(""), |line| root.draw_so_far(line));
    let Ok(drawing) = drawing else {
        return (None, moves.iter().map(|_| DrawnMove::default()).collect());
    };
    let gestures = gestures_in(position, &drawing, drawing.frames().saturating_sub(1));
    let drawn = |edge: &Edge| {
        let twins = edge.twins.iter().flat_map(|twin| gestures(twin)).collect();
        let mut own = DrawnMove { ways: gestures(&edge.text), twins, ..DrawnMove::default() };
        // The picture of a line has these marks already.
        if let (Some(target), None) = (edge.target, line) {
            (own.marks, own.lasting) =
                marks_of(position, &edge.text, &nodes[target].position).unwrap_or_default();
        }
        own
    };
    (Some(SvgDrawing::of_last_frame(&drawing)), moves.iter().map(drawn).collect())
}

/// What the picture of `child` lacks, as it does not know the way there: the marks of the latest move, and
/// those of what a player has won by it, such as a box.
fn marks_of(
    position: &Position,
    text: &str,
    child: &Position,
) -> Result<(Vec<String>, Vec<String>)> {
    let drawing = position.draw(text)?;
    let new = || drawing.marks().filter(|(_, frames)| frames.start == 1).map(|(mark, _)| mark);
    let is_accented =
        |mark: &&Mark| [mark.fill, mark.stroke.map(|(tone, _)| tone)].contains(&Some(Tone::Accent));
    let mut won = Vec::new();
    if child.lead().is_some() {
        let own = child.draw("")?;
        let is_piece = |mark: &&Mark| matches!(mark.fill, Some(Tone::Piece(_)));
        won.extend(
            new()
                .filter(is_piece)
                .filter(|&mark| own.frame(0).all(|other| other != mark))
                .map(element),
        );
    }
    Ok((new().filter(is_accented).map(element).collect(), won))
}
