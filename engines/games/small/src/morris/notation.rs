//! Morris as text and as a picture.

use std::fmt::Write;

use parlour_games_common::bit_sets::members;
use parlour_games_common::dot_grid;
use parlour_games_common::drop_and_slide::{Naming, Pieces};
use parlour_games_common::grid::{letter, parse_counts, split_suffix};
use parlour_rules::drawing::{Mark, Tone};
use parlour_rules::{Cell, CellShape, Error, Result, bail, bail_if};

use super::board::Set;
use super::moves::{Move, Phase};
use super::slices::FEWEST_MEN;
use super::{Morris, State};

impl State {
    fn pieces(&self) -> Pieces {
        Pieces { movers: self.movers.into(), waiters: self.waiters.into(), mover: self.mover }
    }
}

impl Morris {
    pub(super) fn read_move(&self, state: &State, text: &str) -> Result<Move> {
        let (step, victim) =
            text.split_once(['x', 'X']).map_or((text, None), |(step, victim)| (step, Some(victim)));
        let change = match self.phase(state) {
            Phase::Dropping => state.pieces().parse_drop(&self.board, step),
            _ => {
                state.pieces().parse_slide(&self.board, step, |from| self.reach(state, from).into())
            }
        }? as Set;
        let closes = self.board.closing(state.movers ^ change) & change & !state.movers != 0;
        let removable = if closes { self.board.removable(state.waiters) } else { 0 };
        let taken =
            victim.map(|victim| self.board.read(victim)).transpose()?.map_or(0, |point| 1 << point);
        if taken & removable != 0 || taken | removable == 0 {
            return Ok(Move { change, taken });
        }
        let choices: Vec<_> =
            members(removable).map(|point| format!("x{}", self.board.name(point))).collect();
        Err(Error::input(match removable {
            0 => "this takes no man".into(),
            _ => format!("this closes a mill, so it must end in one of {}", choices.join(", ")),
        }))
    }

    pub(super) fn spell_move(&self, state: &State, chosen: &Move, text: &mut String) {
        state.pieces().write_move(&self.board, chosen.change.into(), text);
        for victim in members(chosen.taken) {
            text.push('x');
            self.board.write(victim, text);
        }
    }

    /// The men in hand of x and of o.
    pub(super) fn hands(&self, state: &State) -> [usize; 2] {
        let dropped = usize::from(state.dropped);
        [self.men - dropped.div_ceil(2), self.men - dropped / 2]
    }

    fn read_pieces(&self, text: &str) -> Result<Pieces> {
        let (board, end) = (&self.board, text.find(':').unwrap_or(text.len()));
        let (found, points) = (text[..end].chars().count(), board.cells.len());
        bail_if!(found != points, "it has {found} points, but the board has {points}");
        let mut marks = text.chars();
        let square = (0..board.grid.cells())
            .map(|cell| board.point_at(cell).and_then(|_| marks.next()).unwrap_or('.'));
        let on_square = Pieces::parse(board.grid, &(square.collect::<String>() + &text[end..]))?;
        Ok(on_square.mapped(|cells| {
            members(cells).filter_map(|cell| board.point_at(cell)).map(|point| 1 << point).sum()
        }))
    }

    pub(super) fn read_position(&self, text: &str) -> Result<State> {
        let (board, hands) = split_suffix(text);
        let pieces @ Pieces { movers, waiters, mover } = self.read_pieces(board)?;
        let counts = pieces.counts().map(|count| count as usize);
        let is_possible = |[x, o]: [usize; 2]| {
            let [own, other] =
                [mover, !mover].map(|side| counts[side.index()] + [x, o][side.index()]);
            (x + o == 0 || o == x + mover.index())
                && own >= FEWEST_MEN - 1
                && other >= FEWEST_MEN
                && own.max(other) <= self.men
        };
        // With too few men for the slides, nobody can have lost one yet.
        let unstated = if is_possible([0; 2]) {
            [0; 2]
        } else {
            counts.map(|count| self.men.saturating_sub(count))
        };
        let hands = hands.map(|hands| parse_counts(hands, "men in hand")).transpose()?;
        let hands = hands.map_or(unstated, |hands| hands.map(usize::from));
        if !is_possible(hands) {
            let ([x, o], [x_hand, o_hand], mover) = (counts, hands, letter(mover));
            bail!(
                "x cannot have {x} men on the board and {x_hand} in hand, and o {o} and {o_hand}, \
                 with {mover} to move"
            );
        }
        let counts = [movers, waiters].map(|men| men.count_ones() as u8);
        let dropped = (2 * self.men - hands[0] - hands[1]) as u8;
        Ok(State { movers: movers as Set, waiters: waiters as Set, counts, mover, dropped })
    }

    pub(super) fn spell_position(&self, state: &State, text: &mut String) {
        let pieces = state.pieces();
        text.extend(
            self.board.in_reading_order().map(|point| pieces.owner(point).map_or('.', letter)),
        );
        text.extend([':', letter(state.mover)]);
        if self.phase(state) == Phase::Dropping {
            let [x, o] = self.hands(state);
            let _ = write!(text, ":{x}-{o}");
        }
    }

    fn hands_in_words(&self, state: &State) -> Option<String> {
        let [x, o] = self.hands(state);
        (x + o > 0).then(|| format!("in hand: x {x}, o {o}"))
    }

    pub(super) fn as_text(&self, state: &State) -> String {
        let board = &self.board;
        let covers = |(from, to): (usize, usize), (one, other): (usize, usize)| {
            let (one, other) = (board.cells[one], board.cells[other]);
            let (low, high) = (one.min(other), one.max(other));
            let is_across = high - low < board.grid.columns;
            low <= from
                && to <= high
                && is_across == (to == from + 1)
                && (from - low).is_multiple_of(to - from)
        };
        let is_drawn = |line| board.edges().any(|edge| covers(line, edge));
        let sign = |cell: usize| match board.point_at(cell) {
            Some(point) => state.pieces().owner(point).map_or('.', letter),
            None if is_drawn((cell, cell + 1)) => '-',
            None if is_drawn((cell, cell + board.grid.columns)) => '|',
            None => ' ',
        };
        dot_grid::diagram(board.grid, &is_drawn, &sign)
            + &self.hands_in_words(state).map_or(String::new(), |hands| format!("\n   {hands}"))
    }

    pub(super) fn points(&self, state: &State) -> Vec<Cell> {
        let (board, pieces) = (&self.board, state.pieces());
        let cell = |point| {
            let centre = board.grid.point(board.cells[point]);
            Cell::new(board.name(point), centre, CellShape::Square, pieces.owner(point))
        };
        board.in_reading_order().map(cell).collect()
    }

    pub(super) fn marks(&self, before: &State, state: &State) -> Vec<Mark> {
        let at = |point: usize| self.board.grid.point(self.board.cells[point]);
        let edges: Vec<_> = self.board.edges().map(|(one, other)| [at(one), at(other)]).collect();
        let mut marks = dot_grid::graph_marks(&edges, &self.points(before), &self.points(state));
        let below = (self.board.rings as f64, self.board.grid.rows as f64 - 0.2);
        let hands = self.hands_in_words(state);
        marks.extend(hands.map(|hands| Mark::text(below, 0.36, hands, Tone::Ink)));
        marks
    }
}
