//! Sprouts as a `Game`: labelled positions, whose moves are those of a layout.

use std::cell::RefCell;
use std::time::Duration;

use parlour_games_common::heaps::split_turn;
use parlour_rules::drawing::Drawing;
use parlour_rules::interaction::{Gesture, Introduction, Locate};
use parlour_rules::text::counted;
use parlour_rules::{Game, Outcome, Player, Result, Rng};

use super::canonical::Canonizer;
use super::layout::Layout;
use super::link::Link;
use super::move_generator::MoveGenerator;
use super::move_text::MoveText;
use super::survey::Survey;
use super::{conway, estimate, picture, position_reader, position_writer};

/// A page offers so many moves besides the listed ones.
const MOST_UNMERGED: usize = 1_000;

thread_local! {
    // `Game` hands its methods no working memory, and allocating it anew would cost more than they do.
    static GENERATOR: RefCell<MoveGenerator> = RefCell::default();
    static KEY_WRITER: RefCell<(Survey, Canonizer)> = RefCell::default();
}

pub(super) struct Sprouts {
    pub(super) spots: u16,
    pub(super) misere: bool,
}

/// A position with its spots' numbers, and the side to move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct State {
    pub(super) layout: Layout,
    pub(super) turn: Player,
}

impl Sprouts {
    pub(super) fn class(&self, state: &State) -> Vec<u8> {
        let mut key = Vec::new();
        self.write_class(state, &mut key);
        key
    }
}

impl Game for Sprouts {
    type State = State;
    type Move = Link;

    fn spec(&self) -> String {
        format!("sprouts:spots={},misere={}", self.spots, self.misere)
    }

    fn is_built_in(&self) -> bool {
        true
    }

    fn introduction(&self) -> Option<Introduction> {
        Some(Introduction::impartial(
            format!("Sprouts with {}", counted(self.spots, ["spot", "spots"])),
            self.misere,
            "Click two spots to join them, or one spot twice for a loop; a spot takes three line ends. 1(4)2 \
             joins 1 and 2, and puts the new spot 4 on the line. 1(4)1[2] is a loop round 2, @ names a spot \
             of the line's region, and ! the other side of an end.",
        ))
    }

    fn start(&self) -> State {
        State { layout: Layout::start(self.spots), turn: Player::First }
    }

    fn turn(&self, state: &State) -> Player {
        state.turn
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        state.layout.is_finished().then(|| Outcome::without_a_move(state.turn, self.misere))
    }

    fn moves(&self, state: &State, moves: &mut Vec<Link>) {
        GENERATOR.with_borrow_mut(|generator| generator.list(&state.layout, moves));
    }

    fn play(&self, state: &mut State, chosen: &Link) {
        *state = self.child(state, chosen);
    }

    fn child(&self, state: &State, chosen: &Link) -> State {
        State { layout: chosen.played_on(&state.layout), turn: !state.turn }
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<Link> {
        conway::resolve(&state.layout, &MoveText::read(text, state.layout.spots())?)
    }

    fn write_move(&self, state: &State, chosen: &Link, text: &mut String) {
        text.push_str(&conway::describe(&state.layout, chosen).to_string());
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let (text, turn) = split_turn(text);
        Ok(State {
            layout: Layout::restore(text).map_or_else(|| position_reader::read(text), Ok)?,
            turn,
        })
    }

    fn write_exact_position(&self, state: &State, text: &mut String) {
        text.push_str(&state.layout.dump());
    }

    fn write_position(&self, state: &State, text: &mut String) {
        text.push_str(&position_writer::text(&state.layout));
    }

    fn write_class(&self, state: &State, key: &mut Vec<u8>) {
        KEY_WRITER.with_borrow_mut(|(survey, canonizer)| {
            survey.read(&state.layout);
            canonizer.write_key(survey, key);
        });
    }

    fn merges_moves(&self) -> bool {
        true
    }

    fn summands(&self, state: &State) -> Option<Vec<State>> {
        let text = (!self.misere).then(|| self.position_text(state))?;
        text.split('+').map(|land| self.parse_position(land).ok()).collect()
    }

    fn move_count_bound(&self, state: &State) -> Option<u128> {
        Some(GENERATOR.with_borrow_mut(|generator| generator.bound(&state.layout)))
    }

    fn class_count_estimate(&self, state: &State) -> Option<f64> {
        Some(estimate::classes(&self.class(state)))
    }

    fn random_move(&self, state: &State, rng: &mut Rng, _scratch: &mut Vec<Link>) -> Link {
        GENERATOR.with_borrow_mut(|generator| generator.draw(&state.layout, rng))
    }

    fn playout(&self, state: &State, rng: &mut Rng, _scratch: &mut Vec<Link>) -> Outcome {
        let plies =
            GENERATOR.with_borrow_mut(|generator| generator.play_out(state.layout.clone(), rng));
        let stuck = if plies.is_multiple_of(2) { state.turn } else { !state.turn };
        Outcome::without_a_move(stuck, self.misere)
    }

    fn draw(&self, start: &State, moves: &[Link]) -> Result<Drawing> {
        picture::draw(&start.layout, moves)
    }

    /// Relaxing the curves was measured at 15 ms for a game of 5 spots, and 1.3 s for one of 50.
    fn drawing_time(&self, start: &State, plies: usize) -> Option<Duration> {
        Some(Duration::from_micros(50 * (u64::from(start.layout.spots()) + plies as u64).pow(2)))
    }

    fn draw_so_far(&self, start: &State, moves: &[Link]) -> Result<Drawing> {
        picture::draw_growing(&start.layout, moves).map_or_else(|| self.draw(start, moves), Ok)
    }

    fn unmerged_moves(&self, state: &State) -> Vec<String> {
        let links = Link::all(&state.layout).take(MOST_UNMERGED);
        links.map(|link| self.move_text(state, &link)).collect()
    }

    fn gestures(&self, state: &State, text: &str, locate: &Locate<'_>) -> Vec<Gesture> {
        let Ok(MoveText { ends, .. }) = MoveText::read(text, state.layout.spots()) else {
            return Vec::new();
        };
        let [Some(one), Some(other)] = ends.map(|end| locate(&end.spot.to_string())) else {
            return Vec::new();
        };
        [[one, other], [other, one]].map(|ends| Gesture { clicks: ends.into(), trace: None }).into()
    }

    fn diagram(&self, state: &State) -> String {
        let mut lines = vec![self.position_text(state)];
        lines.extend(position_writer::region_lines(&state.layout));
        lines.join("\n")
    }
}
