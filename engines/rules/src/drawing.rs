//! A game as plain shapes, move by move.
//!
//! A [`Drawing`] has a frame for the start and one after each move. It holds each shape once, with
//! the frames that show it, so a page can replay a game by showing and hiding shapes.
//!
//! ```
//! # use parlour_rules::drawing::{Drawing, Mark, Tone};
//! let coin = |across| Mark::disc((across, 0.0), 0.4).filled(Tone::Ink);
//! let drawing = Drawing::of_frames([vec![coin(0.0), coin(1.0)], vec![coin(0.0)]]);
//! assert_eq!(drawing.marks().count(), 2);
//! assert_eq!(drawing.frame(1).count(), 1);
//! ```

use std::ops::Range;

use crate::{Cell, Player, sort_by_key};

/// Across and down. The unit is about the size of a cell.
pub type Point = (f64, f64);

/// The part that a colour plays. Whoever shows the drawing picks the colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tone {
    /// The background.
    Paper,
    /// Barely darker than the background.
    Faint,
    /// For what matters less.
    Muted,
    /// For lines and text.
    Ink,
    /// For the latest move.
    Accent,
    /// For what a player owns.
    Piece(Player),
}

/// The geometry of a [`Mark`]. Each kind of shape is painted over the kinds above it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// Its corners.
    Polygon(Vec<Point>),
    /// A start, then the control point and the end of each quadratic Bézier piece.
    Curve(Point, Vec<[Point; 2]>),
    /// A centre and a radius.
    Disc(Point, f64),
    /// The middle of one line of text, the size of its font, and the text.
    Text(Point, f64, String),
}

impl Shape {
    fn layer(&self) -> u8 {
        match self {
            Self::Polygon(_) => 0,
            Self::Curve(..) => 1,
            Self::Disc(..) => 2,
            Self::Text(..) => 3,
        }
    }

    /// Points that reach at least as far as the shape in each direction.
    fn extremes(&self) -> Vec<Point> {
        let around =
            |(x, y): Point, across, down| vec![(x - across, y - down), (x + across, y + down)];
        match self {
            Self::Polygon(corners) => corners.clone(),
            Self::Curve(start, pieces) => pieces.iter().flatten().chain([start]).copied().collect(),
            Self::Disc(centre, radius) => around(*centre, *radius, *radius),
            Self::Text(middle, size, text) => {
                around(*middle, 0.33 * size * text.chars().count() as f64, 0.6 * size)
            }
        }
    }
}

/// A shape and its paint.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    /// Where it is.
    pub shape: Shape,
    /// The tone of a polygon's or a disc's inside, or of a text.
    pub fill: Option<Tone>,
    /// The tone and the thickness of a curve, or of a polygon's or a disc's edge.
    pub stroke: Option<(Tone, f64)>,
}

impl Mark {
    /// A shape with no paint yet.
    pub fn new(shape: Shape) -> Self {
        Self { shape, fill: None, stroke: None }
    }

    /// A disc with no paint yet.
    pub fn disc(centre: Point, radius: f64) -> Self {
        Self::new(Shape::Disc(centre, radius))
    }

    /// A straight line with no paint yet.
    pub fn line(from: Point, to: Point) -> Self {
        Self::new(Shape::Curve(from, vec![[(from.0.midpoint(to.0), from.1.midpoint(to.1)), to]]))
    }

    /// A line of text.
    pub fn text(middle: Point, size: f64, text: String, tone: Tone) -> Self {
        Self::new(Shape::Text(middle, size, text)).filled(tone)
    }

    /// The same, filled.
    #[must_use]
    pub fn filled(self, tone: Tone) -> Self {
        Self { fill: Some(tone), ..self }
    }

    /// The same, traced with a pen.
    #[must_use]
    pub fn stroked(self, tone: Tone, thickness: f64) -> Self {
        Self { stroke: Some((tone, thickness)), ..self }
    }
}

/// The frames of one game. Frame `n` is the position after `n` moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    frames: usize,
    /// In the order of painting.
    marks: Vec<(Mark, Range<usize>)>,
}

impl Drawing {
    /// So many empty frames.
    pub fn new(frames: usize) -> Self {
        Self { frames, marks: Vec::new() }
    }

    /// From the marks of each frame. A mark that stays from one frame to the next is kept once.
    pub fn of_frames(frames: impl IntoIterator<Item = Vec<Mark>>) -> Self {
        let mut frames = frames.into_iter();
        Self::of_erased_frames(None, &mut || frames.next())
    }

    /// This is compiled once, not for each game.
    pub(crate) fn of_erased_frames(
        first: Option<Vec<Mark>>,
        next: &mut dyn FnMut() -> Option<Vec<Mark>>,
    ) -> Self {
        let (mut marks, mut count) = (Vec::<(Mark, Range<usize>)>::new(), 0);
        let mut previous: Vec<usize> = Vec::new();
        for frame in first.into_iter().chain(std::iter::from_fn(next)) {
            let mut shown = Vec::new();
            // Frames tend to list their marks in one order, so each search goes on from the last.
            let mut cursor = 0;
            for mark in frame {
                let mut places = (cursor..previous.len()).chain(0..cursor);
                if let Some(place) = places.find(|&place| marks[previous[place]].0 == mark) {
                    marks[previous[place]].1.end = count + 1;
                    shown.push(previous[place]);
                    cursor = place + 1;
                } else {
                    shown.push(marks.len());
                    marks.push((mark, count..count + 1));
                }
            }
            (previous, count) = (shown, count + 1);
        }
        sort_by_key(&mut marks, |(mark, _)| mark.shape.layer());
        Self { frames: count, marks }
    }

    /// Marks are made only for the cells that change, since a report draws thousands of boards.
    pub(crate) fn of_cells(first: Vec<Cell>, next: &mut dyn FnMut() -> Option<Vec<Cell>>) -> Self {
        let (mut marks, mut frames) = (Vec::<(Mark, Range<usize>)>::new(), 0);
        // The board before, and where each cell's outline and content are among the marks.
        let (mut before, mut places) = (Vec::<Cell>::new(), Vec::<[usize; 2]>::new());
        for cells in [first].into_iter().chain(std::iter::from_fn(next)) {
            places.resize(cells.len(), [0; 2]);
            for (index, (cell, [outline, content])) in cells.iter().zip(&mut places).enumerate() {
                let mut add = |mark| {
                    marks.push((mark, frames..frames + 1));
                    marks.len() - 1
                };
                let old = before.get(index);
                let is_new =
                    old.is_none_or(|old| (old.centre, old.shape) != (cell.centre, cell.shape));
                if is_new {
                    *outline =
                        add(Mark::new(Shape::Polygon(cell.corners())).stroked(Tone::Muted, 0.03));
                }
                if old != Some(cell) {
                    *content = add(cell_content(cell));
                    if !is_new {
                        add(ring(cell.centre));
                    }
                }
                (marks[*outline].1.end, marks[*content].1.end) = (frames + 1, frames + 1);
            }
            (before, frames) = (cells, frames + 1);
        }
        sort_by_key(&mut marks, |(mark, _)| mark.shape.layer());
        Self { frames, marks }
    }

    /// Shows `mark` in those of `frames` that there are.
    pub fn add(&mut self, mark: Mark, frames: Range<usize>) {
        let frames = frames.start..frames.end.min(self.frames);
        if !frames.is_empty() {
            let layer = mark.shape.layer();
            let place = self.marks.partition_point(|(other, _)| other.shape.layer() <= layer);
            self.marks.insert(place, (mark, frames));
        }
    }

    /// How many frames there are: one more than there are moves.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// Every mark with the frames that show it, in the order of painting.
    pub fn marks(&self) -> impl Iterator<Item = (&Mark, Range<usize>)> {
        self.marks.iter().map(|(mark, frames)| (mark, frames.clone()))
    }

    /// The marks of one frame, in the order of painting.
    pub fn frame(&self, frame: usize) -> impl Iterator<Item = &Mark> {
        self.marks().filter(move |(_, frames)| frames.contains(&frame)).map(|(mark, _)| mark)
    }

    /// The top left and the bottom right of a rectangle that holds every frame, with a margin.
    pub fn bounds(&self) -> [Point; 2] {
        let points: Vec<_> = self.marks().flat_map(|(mark, _)| mark.shape.extremes()).collect();
        let corner = |pick: fn(f64, f64) -> f64, margin: f64| {
            let extreme = points.iter().copied().reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1)));
            let (x, y) = extreme.unwrap_or_default();
            (x + margin, y + margin)
        };
        [corner(f64::min, -0.2), corner(f64::max, 0.2)]
    }
}

pub(crate) fn text_marks(text: &str) -> Vec<Mark> {
    let lines = text.lines().zip(0..);
    let mark = |(line, row): (&str, u32)| {
        Mark::text((0.0, 0.7 * f64::from(row)), 0.5, line.into(), Tone::Ink)
    };
    lines.map(mark).collect()
}

/// A cell without its outline: its piece or else its name, and a ring if it has just changed.
pub fn piece_marks(cell: &Cell, is_changed: bool) -> Vec<Mark> {
    [cell_content(cell)].into_iter().chain(is_changed.then(|| ring(cell.centre))).collect()
}

fn cell_content(cell: &Cell) -> Mark {
    match cell.piece {
        Some(player) => {
            Mark::disc(cell.centre, 0.35).filled(Tone::Piece(player)).stroked(Tone::Ink, 0.04)
        }
        None => Mark::text(cell.centre, 0.28, cell.name.clone(), Tone::Muted),
    }
}

fn ring(centre: Point) -> Mark {
    Mark::disc(centre, 0.42).stroked(Tone::Accent, 0.09)
}
