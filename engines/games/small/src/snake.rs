//! Snake: the players extend one path between dots, and whoever makes it touch itself loses.
//!
//! A player extends only an end whose last segment is the other's. So the second player always has
//! both ends to choose from, and the first must answer at the end that was chosen.

use parlour_catalog::{Binding, GameEntry};
use parlour_games_common::bit_sets::members;
use parlour_games_common::dot_grid::{self, Line};
use parlour_games_common::grid::{Grid, SYMMETRIES};
use parlour_games_common::lattice::Lattice;
use parlour_games_common::planes;
use parlour_games_common::symmetries::{BoardClasses, contents_of};
use parlour_rules::drawing::{Drawing, Mark, Tone};
use parlour_rules::interaction::{Gesture, Introduction, Locate};
use parlour_rules::{Encoded, Error, Game, Key, Outcome, Player, Result, Symmetric, bail};

const LONGEST_SIDE: usize = 11;
const NO_PATH: &str = ".";
/// Each free dot multiplies the classes by about this, as measured on boards up to 5x6.
const CLASSES_PER_DOT: f64 = 1.6;

pub(crate) fn entry() -> GameEntry {
    let keys = [Key::new("size", "5x6", "dots: 1 to 11, or COLUMNSxROWS")];
    let summary = "Extend one path between dots without making it touch itself";
    GameEntry::new("snake", summary, &keys, |params| {
        let grid = Grid::from_params(params, LONGEST_SIDE)?;
        let snake = Snake { lattice: Lattice::new(grid), classes: BoardClasses::new(grid) };
        Ok(Binding::new(snake).symmetric().encoded().finish())
    })
}

struct Snake {
    lattice: Lattice<u128>,
    classes: BoardClasses,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Path {
    visited: u128,
    /// The dots from which a segment goes to the right, and down.
    rightward: u128,
    downward: u128,
    /// The end that was last extended, unless either may be next; then the higher.
    head: u8,
    tail: u8,
    segments: u8,
    /// The dot at which the last segment, from the head, met the path.
    touched: Option<u8>,
}

impl Path {
    fn has_choice_of_ends(&self) -> bool {
        self.segments % 2 == 1
    }
}

impl Snake {
    /// The dots next to `dot` on the path.
    fn joined(&self, path: &Path, dot: usize) -> u128 {
        let (own, lattice) = (1 << dot, &self.lattice);
        lattice.step(own & path.rightward, 0)
            | lattice.step(own, 1) & path.rightward
            | lattice.step(own & path.downward, 2)
            | lattice.step(own, 3) & path.downward
    }

    /// The segments that extend a path which has begun.
    fn extensions(&self, path: &Path) -> impl Iterator<Item = Line> {
        let ends =
            [path.head, path.tail].into_iter().take(1 + usize::from(path.has_choice_of_ends()));
        ends.map(usize::from).flat_map(move |end| {
            members(self.lattice.neighbours(1 << end) & !self.joined(path, end))
                .map(move |dot| (end, dot))
        })
    }

    /// From the tail to the head, and then the dot that was touched.
    fn dots_of(&self, path: &Path) -> Vec<usize> {
        let mut rest = path.visited;
        let next = |&dot: &usize| {
            rest ^= 1 << dot;
            members(self.joined(path, dot) & rest).next()
        };
        let first = (path.segments > 0).then_some(path.tail.into());
        std::iter::successors(first, next).chain(path.touched.map(usize::from)).collect()
    }

    fn segments_of(&self, path: &Path) -> Vec<Line> {
        let dots = self.dots_of(path);
        dots.windows(2).map(|pair| (pair[0].min(pair[1]), pair[0].max(pair[1]))).collect()
    }

    /// The path through `dots`, of which only the last may have come before.
    fn along(&self, dots: &[usize]) -> Path {
        let mut path = Path::default();
        dots.windows(2).for_each(|pair| self.play(&mut path, &(pair[0], pair[1])));
        path
    }

    /// The dots that an end can still reach.
    fn free_dots(&self, path: &Path) -> u128 {
        let open = self.lattice.all & !path.visited;
        if path.segments == 0 {
            open
        } else {
            self.lattice.flood(1 << path.head | 1 << path.tail, open) & open
        }
    }
}

impl Game for Snake {
    type State = Path;
    /// From an end. The first segment goes from its lower dot.
    type Move = Line;

    fn spec(&self) -> String {
        format!("snake:size={}", self.lattice.grid.both_sides())
    }

    fn introduction(&self) -> Option<Introduction> {
        Some(Introduction {
            title: format!("Snake on {} dots", self.lattice.grid.both_sides()),
            aim: "Extend the path at an end that the opponent drew. Whoever makes it touch itself loses.".into(),
            moves: "Click between two dots, or drag from one to the other: b2-b3.",
            sides: None,
        })
    }

    fn start(&self) -> Path {
        Path::default()
    }

    fn turn(&self, path: &Path) -> Player {
        Player::BOTH[usize::from(path.segments % 2)]
    }

    fn outcome(&self, path: &Path) -> Option<Outcome> {
        let Grid { columns, rows } = self.lattice.grid;
        // Only on a single row or column can an end have nowhere to go.
        let is_stuck = || match path.segments {
            0 => columns * rows == 1,
            _ => columns.min(rows) == 1 && self.extensions(path).next().is_none(),
        };
        (path.touched.is_some() || is_stuck())
            .then(|| Outcome::without_a_move(self.turn(path), path.touched.is_some()))
    }

    fn moves(&self, path: &Path, moves: &mut Vec<Line>) {
        match path.segments {
            0 => moves.extend(dot_grid::lines(self.lattice.grid)),
            _ => self.extensions(path).for_each(|line| moves.push(line)),
        }
    }

    fn play(&self, path: &mut Path, &(from, to): &Line) {
        if path.segments == 0 {
            (path.visited, path.head, path.tail) = (1 << from, from as u8, from as u8);
        } else if usize::from(path.head) != from {
            std::mem::swap(&mut path.head, &mut path.tail);
        }
        path.segments += 1;
        if path.visited >> to & 1 == 1 {
            path.touched = Some(to as u8);
            return;
        }
        let is_down = from.abs_diff(to) == self.lattice.grid.columns;
        *if is_down { &mut path.downward } else { &mut path.rightward } |= 1 << from.min(to);
        (path.visited, path.head) = (path.visited | 1 << to, to as u8);
        if path.has_choice_of_ends() && path.head < path.tail {
            std::mem::swap(&mut path.head, &mut path.tail);
        }
    }

    fn parse_move(&self, path: &Path, text: &str) -> Result<Line> {
        let (from, to) = dot_grid::parse_line(self.lattice.grid, text)?;
        if path.segments == 0 {
            return Ok((from.min(to), from.max(to)));
        }
        let found = [(from, to), (to, from)]
            .into_iter()
            .find(|line| self.extensions(path).any(|legal| legal == *line));
        found.ok_or_else(|| {
            let [head, tail] =
                [path.head, path.tail].map(|end| self.lattice.grid.cell_text(end.into()));
            let other =
                if path.has_choice_of_ends() { format!(" or {tail}") } else { String::new() };
            Error::input(format_args!("draw a new segment from {head}{other}"))
        })
    }

    fn write_move(&self, _: &Path, line: &Line, text: &mut String) {
        dot_grid::write_line(self.lattice.grid, *line, text);
    }

    fn parse_position(&self, text: &str) -> Result<Path> {
        if text == NO_PATH {
            return Ok(Path::default());
        }
        let names: Vec<_> = text.split('-').collect();
        if names.len() < 2 {
            bail!("write the path's dots with the newest end last, as a1-b1-b2, or . for none");
        }
        let mut dots = Vec::new();
        for (number, pair) in (1..).zip(names.windows(2)) {
            let here = |error: Error| error.at(format_args!("segment {number}"));
            let (from, to) =
                dot_grid::parse_line(self.lattice.grid, &pair.join("-")).map_err(here)?;
            if dots.contains(&from) || dots.last() == Some(&to) {
                return Err(here(Error::input(
                    "the path goes on after touching itself, or turns back",
                )));
            }
            dots.push(from);
            if number + 1 == names.len() {
                dots.push(to);
            }
        }
        Ok(self.along(&dots))
    }

    fn write_position(&self, path: &Path, text: &mut String) {
        let names: Vec<_> =
            self.dots_of(path).into_iter().map(|dot| self.lattice.grid.cell_text(dot)).collect();
        text.push_str(&if names.is_empty() { NO_PATH.into() } else { names.join("-") });
    }

    /// A dot that no end can reach might as well be on the path, whose course no longer matters.
    fn write_class(&self, path: &Path, key: &mut Vec<u8>) {
        let [head, tail] = [path.head, path.tail].map(|end| u128::from(path.segments > 0) << end);
        let (open, shut) = if path.has_choice_of_ends() { (head | tail, 0) } else { (head, tail) };
        match path.touched {
            Some(_) => key.push(0),
            None => self.classes.write(&contents_of(&[self.free_dots(path), open, shut]), key),
        }
    }

    fn class_count_estimate(&self, path: &Path) -> Option<f64> {
        Some(CLASSES_PER_DOT.powi(self.free_dots(path).count_ones() as i32))
    }

    fn gestures(&self, _: &Path, text: &str, _: &Locate<'_>) -> Vec<Gesture> {
        dot_grid::gestures(self.lattice.grid, text)
    }

    fn diagram(&self, path: &Path) -> String {
        let segments = self.segments_of(path);
        let is_live = |dot| {
            self.outcome(path).is_none()
                && path.segments > 0
                && self.extensions(path).any(|(end, _)| end == dot)
        };
        let sign = |dot| if is_live(dot) { '*' } else { '.' };
        dot_grid::diagram(self.lattice.grid, &|line| segments.contains(&line), &sign)
    }

    fn draw(&self, start: &Path, moves: &[Line]) -> Result<Drawing> {
        Ok(Drawing::of_states(self, start, moves, |before, path| {
            let (grid, old) = (self.lattice.grid, self.segments_of(before));
            let segments = self.segments_of(path).into_iter();
            let mut marks =
                dot_grid::marks(grid, &mut segments.map(|line| (line, !old.contains(&line))));
            let ring =
                |dot: u8| Mark::disc(grid.point(dot.into()), 0.22).stroked(Tone::Accent, 0.06);
            marks.extend(path.touched.map(ring));
            marks
        }))
    }
}

impl Symmetric for Snake {
    fn symmetry_count(&self, _: &Path) -> usize {
        SYMMETRIES
    }

    fn map_state(&self, symmetry: usize, path: &Path) -> Path {
        let image = |dot| self.lattice.grid.image(symmetry, dot);
        self.along(&Vec::from_iter(self.dots_of(path).into_iter().map(image)))
    }

    fn map_move(&self, symmetry: usize, _: &Path, &(from, to): &Line) -> Line {
        (self.lattice.grid.image(symmetry, from), self.lattice.grid.image(symmetry, to))
    }
}

/// Planes: the path's dots, those with a segment to the right and down, and the ends that may grow.
impl Encoded for Snake {
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_> {
        let start = self.start();
        let lines = dot_grid::lines(self.lattice.grid)
            .into_iter()
            .flat_map(|(from, to)| [(from, to), (to, from)]);
        Box::new(lines.map(move |line| self.move_text(&start, &line)))
    }

    fn observation_shape(&self) -> Vec<usize> {
        planes::shape(4, self.lattice.grid)
    }

    fn observe(&self, path: &Path, out: &mut [f32]) -> Result<()> {
        let ends =
            (1 << path.head | u128::from(path.has_choice_of_ends()) << path.tail) & path.visited;
        planes::write(
            [path.visited, path.rightward, path.downward, ends],
            self.lattice.grid.cells(),
            out,
        );
        Ok(())
    }
}
