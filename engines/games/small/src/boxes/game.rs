//! The rules, the notation and the pictures of Boxes.

use std::fmt::Write;

use parlour_games_common::bit_sets::members;
use parlour_games_common::dot_grid;
use parlour_games_common::grid::{
    SYMMETRIES, letter, parse_counts, parse_filled, parse_side, split_suffix, write_filled,
};
use parlour_games_common::planes;
use parlour_rules::drawing::{Drawing, Mark, Tone};
use parlour_rules::interaction::{Gesture, Introduction, Locate};
use parlour_rules::{
    Encoded, Error, Game, Outcome, Player, Rank, Ranked, Result, Rng, Symmetric, Value, bail,
};

use super::board::Board;

pub(super) struct Boxes(pub(super) Board);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct State {
    /// The lines that are still to be drawn.
    pub(super) open: u128,
    /// By player. Boxes that were finished in a given position need be nobody's.
    points: [u8; 2],
    turn: Player,
}

impl State {
    #[inline]
    fn level(open: u128) -> Self {
        Self { open, points: [0; 2], turn: Player::First }
    }

    #[inline]
    pub(super) fn lead(&self) -> i32 {
        i32::from(self.points[self.turn.index()]) - i32::from(self.points[(!self.turn).index()])
    }
}

impl Boxes {
    /// The lead, and the boxes that the side to move can take at once.
    pub(super) fn lead_and_open_boxes(&self, state: &State) -> i32 {
        100 * state.lead() + 90 * self.0.lacking(1, state.open).count() as i32
    }

    fn score_in_words(state: &State) -> String {
        format!("x {}, o {}", state.points[0], state.points[1])
    }
}

impl Game for Boxes {
    type State = State;
    /// The number of a line.
    type Move = u8;

    fn spec(&self) -> String {
        format!("boxes:size={}", self.0.boxes.both_sides())
    }

    fn is_built_in(&self) -> bool {
        true
    }

    fn introduction(&self) -> Option<Introduction> {
        Some(Introduction::new(
            format!("Dots and Boxes on {}", self.0.boxes.both_sides()),
            "Whoever draws the fourth side of a box marks it with his colour and moves again. Most boxes win.",
            "Click between two dots, or drag from one to the other: a1-b1.",
        ))
    }

    fn start(&self) -> State {
        State::level(self.0.all_lines())
    }

    #[inline]
    fn turn(&self, state: &State) -> Player {
        state.turn
    }

    #[inline]
    fn outcome(&self, state: &State) -> Option<Outcome> {
        (state.open == 0).then(|| Value::of_lead(state.lead()).outcome(state.turn))
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<u8>) {
        members(state.open as u64).for_each(|line| moves.push(line as u8));
        members((state.open >> 64) as u64).for_each(|line| moves.push(64 + line as u8));
    }

    #[inline]
    fn play(&self, state: &mut State, &line: &u8) {
        state.open ^= 1 << line;
        let scored = self.0.finished_beside(line, state.open);
        state.points[state.turn.index()] += scored;
        state.turn = if scored == 0 { !state.turn } else { state.turn };
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<u8> {
        let (from, to) = dot_grid::parse_line(self.0.dots, text)?;
        let line =
            members(state.open).find(|&line| self.0.lines[line] == (from.min(to), from.max(to)));
        line.map(|line| line as u8).ok_or_else(|| Error::input("the line is already drawn"))
    }

    fn write_move(&self, _: &State, &line: &u8, text: &mut String) {
        dot_grid::write_line(self.0.dots, self.0.lines[usize::from(line)], text);
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let (board, points) = split_suffix(text);
        let advice = "write the lines, then :x or :o for the side to move, then the score as :2-1";
        let (lines, side) = board.split_once(':').ok_or_else(|| Error::input(advice))?;
        let open = self.0.all_lines() ^ parse_filled(lines, self.0.lines.len(), "line")?;
        let (points, finished) =
            (parse_counts(points.unwrap_or("0-0"), "boxes")?, self.0.lacking(0, open).count());
        if usize::from(points[0]) + usize::from(points[1]) > finished {
            bail!("the score is more than the {finished} boxes that are finished");
        }
        Ok(State { open, points, turn: parse_side(side)? })
    }

    fn write_position(&self, state: &State, text: &mut String) {
        write_filled(!state.open, self.0.lines.len(), text);
        let _ = write!(text, ":{}:{}-{}", letter(state.turn), state.points[0], state.points[1]);
    }

    #[inline]
    fn write_class(&self, state: &State, key: &mut Vec<u8>) {
        self.0.subsets.write_class(state.open, key);
        key.push(state.lead() as u8);
    }

    #[inline]
    fn lead(&self, state: &State) -> Option<i32> {
        Some(state.lead())
    }

    #[inline]
    fn levelled(&self, state: &State) -> State {
        State::level(state.open)
    }

    fn class_count_estimate(&self, state: &State) -> Option<f64> {
        Some(self.0.subsets.classes_within(state.open))
    }

    #[inline]
    fn playout(&self, state: &State, rng: &mut Rng, _: &mut Vec<u8>) -> Outcome {
        Value::of_lead(state.lead() + self.0.random_gain(state.open, rng)).outcome(state.turn)
    }

    fn gestures(&self, _: &State, text: &str, _: &Locate<'_>) -> Vec<Gesture> {
        dot_grid::gestures(self.0.dots, text)
    }

    fn diagram(&self, state: &State) -> String {
        let is_drawn = |line| !members(state.open).any(|open| self.0.lines[open] == line);
        let lines = dot_grid::diagram(self.0.dots, &is_drawn, &|_| '+');
        format!("{lines}\n   {}", Self::score_in_words(state))
    }

    fn draw(&self, start: &State, moves: &[u8]) -> Result<Drawing> {
        let (board, mut scored) = (&self.0, Vec::new());
        Ok(Drawing::of_states(self, start, moves, |before, state| {
            let is_new =
                |&own: &usize| !board.lacking(0, before.open).any(|earlier| earlier == own);
            scored.extend(board.lacking(0, state.open).filter(is_new).map(|own| {
                let (x, y) = board.boxes.point(own);
                Mark::disc((x + 0.5, y + 0.5), 0.25)
                    .filled(Tone::Piece(before.turn))
                    .stroked(Tone::Ink, 0.04)
            }));
            let mut drawn = members(board.all_lines() ^ state.open)
                .map(|line| (board.lines[line], before.open >> line & 1 == 1));
            let below = (board.boxes.columns as f64 / 2.0, board.boxes.rows as f64 + 0.45);
            let score = Mark::text(below, 0.32, Self::score_in_words(state), Tone::Ink);
            [dot_grid::marks(board.dots, &mut drawn), scored.clone(), vec![score]].concat()
        }))
    }
}

impl Symmetric for Boxes {
    fn symmetry_count(&self, _: &State) -> usize {
        SYMMETRIES
    }

    fn map_state(&self, symmetry: usize, state: &State) -> State {
        State { open: self.0.subsets.image(symmetry, state.open), ..*state }
    }

    fn map_move(&self, symmetry: usize, _: &State, line: &u8) -> u8 {
        self.0.subsets.image(symmetry, 1 << line).trailing_zeros() as u8
    }
}

impl Ranked for Boxes {
    fn slice_lengths(&self) -> Vec<u64> {
        self.0.subsets.indices().into_iter().collect()
    }

    #[inline]
    fn rank(&self, state: &State) -> Rank {
        Rank { slice: 0, index: self.0.subsets.least(state.open) as u64 }
    }

    #[inline]
    fn unrank(&self, rank: Rank) -> Option<State> {
        Some(State::level(rank.index.into())).filter(|state| self.rank(state) == rank)
    }

    fn expand(&self, state: &State, states: &mut Vec<State>) {
        states.extend(self.0.subsets.distinct_images(state.open).into_iter().map(State::level));
    }
}

/// The lines that are drawn, and the mover's lead.
impl Encoded for Boxes {
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_> {
        Box::new((0..self.0.lines.len() as u8).map(|line| self.move_text(&self.start(), &line)))
    }

    fn observation_shape(&self) -> Vec<usize> {
        vec![self.0.lines.len() + 1]
    }

    fn observe(&self, state: &State, out: &mut [f32]) -> Result<()> {
        planes::write([self.0.all_lines() ^ state.open], self.0.lines.len(), out);
        out[self.0.lines.len()] = state.lead() as f32;
        Ok(())
    }
}
