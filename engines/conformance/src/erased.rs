//! A borrowed game with its types erased, so that the kit is compiled once for all games.

use std::any::Any;
use std::rc::Rc;

use parlour_rules::{
    Evaluation, Game, Outcome, Player, Rank, Ranked, Result, Rng, Symmetric, Transition,
    list_moves, plain_playout,
};

pub(crate) type State = Rc<dyn Any>;
pub(crate) type Move = Rc<dyn Any>;

/// As [`Game`]. `leads` are the lead and the lead if stopped; `playouts` gives the game's own and a plain one.
pub(crate) trait Rules {
    fn spec(&self) -> String;
    fn start(&self) -> State;
    fn can_repeat(&self) -> bool;
    fn merges_moves(&self) -> bool;
    fn are_equal(&self, one: &State, other: &State) -> bool;
    fn turn(&self, state: &State) -> Player;
    fn ending(&self, state: &State) -> Option<Evaluation>;
    fn leads(&self, state: &State) -> [Option<i32>; 2];
    fn levelled(&self, state: &State) -> State;
    fn summands(&self, state: &State) -> Option<Vec<State>>;
    fn class(&self, state: &State) -> Vec<u8>;
    fn position_text(&self, state: &State) -> String;
    fn parse_position(&self, text: &str) -> Result<State>;
    fn move_count_bound(&self, state: &State) -> Option<u128>;
    fn moves(&self, state: &State) -> Result<Vec<Move>>;
    fn random_move(&self, state: &State, rng: &mut Rng) -> Move;
    fn child(&self, state: &State, chosen: &Move) -> State;
    fn move_text(&self, state: &State, chosen: &Move) -> String;
    fn parse_move(&self, state: &State, text: &str) -> Result<Move>;
    fn playouts(&self, state: &State, rng: &mut Rng) -> [Outcome; 2];

    fn children(&self, state: &State) -> Result<Vec<State>> {
        Ok(self.moves(state)?.iter().map(|listed| self.child(state, listed)).collect())
    }

    fn transition(&self, state: &State, child: &State) -> Transition {
        let same_mover = self.turn(state) == self.turn(child);
        Transition::of_leads(same_mover, self.leads(state)[0], self.leads(child)[0])
    }
}

/// As [`Symmetric`].
pub(crate) trait Symmetries: Rules {
    fn symmetry_count(&self, state: &State) -> usize;
    fn map_state(&self, symmetry: usize, state: &State) -> State;
    fn map_move(&self, symmetry: usize, state: &State, chosen: &Move) -> Move;
}

/// As [`Ranked`].
pub(crate) trait Ranking: Rules {
    fn next_slices(&self, slice: usize) -> Vec<usize>;
    fn rank(&self, state: &State) -> Rank;
    fn unrank(&self, rank: Rank) -> Option<State>;
    fn expand(&self, state: &State) -> Vec<State>;
    fn unmoves(&self, state: &State) -> Vec<State>;
}

pub(crate) struct Erased<'a, G>(pub(crate) &'a G);

fn typed<T: 'static>(erased: &Rc<dyn Any>) -> &T {
    erased.downcast_ref().expect("a game is shown only its own states and moves")
}

fn erase<T: 'static>(value: T) -> Rc<dyn Any> {
    Rc::new(value)
}

fn erase_all<T: 'static>(fill: impl FnOnce(&mut Vec<T>)) -> Vec<Rc<dyn Any>> {
    let mut values = Vec::new();
    fill(&mut values);
    values.into_iter().map(erase).collect()
}

impl<G: Game> Rules for Erased<'_, G> {
    fn spec(&self) -> String {
        self.0.spec()
    }

    fn start(&self) -> State {
        erase(self.0.start())
    }

    fn can_repeat(&self) -> bool {
        self.0.can_repeat()
    }

    fn merges_moves(&self) -> bool {
        self.0.merges_moves()
    }

    fn are_equal(&self, one: &State, other: &State) -> bool {
        typed::<G::State>(one) == typed(other)
    }

    fn turn(&self, state: &State) -> Player {
        self.0.turn(typed(state))
    }

    fn ending(&self, state: &State) -> Option<Evaluation> {
        Evaluation::of_finished(self.0, typed(state))
    }

    fn leads(&self, state: &State) -> [Option<i32>; 2] {
        [self.0.lead(typed(state)), self.0.lead_if_stopped(typed(state))]
    }

    fn levelled(&self, state: &State) -> State {
        erase(self.0.levelled(typed(state)))
    }

    fn summands(&self, state: &State) -> Option<Vec<State>> {
        Some(self.0.summands(typed(state))?.into_iter().map(erase).collect())
    }

    fn class(&self, state: &State) -> Vec<u8> {
        let mut key = Vec::new();
        self.0.write_class(typed(state), &mut key);
        key
    }

    fn position_text(&self, state: &State) -> String {
        self.0.position_text(typed(state))
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        self.0.parse_position(text).map(erase)
    }

    fn move_count_bound(&self, state: &State) -> Option<u128> {
        self.0.move_count_bound(typed(state))
    }

    fn moves(&self, state: &State) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        list_moves(self.0, typed(state), &mut moves)?;
        Ok(moves.into_iter().map(erase).collect())
    }

    fn random_move(&self, state: &State, rng: &mut Rng) -> Move {
        erase(self.0.random_move(typed(state), rng, &mut Vec::new()))
    }

    fn child(&self, state: &State, chosen: &Move) -> State {
        erase(self.0.child(typed(state), typed(chosen)))
    }

    fn move_text(&self, state: &State, chosen: &Move) -> String {
        self.0.move_text(typed(state), typed(chosen))
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<Move> {
        self.0.parse_move(typed(state), text).map(erase)
    }

    fn playouts(&self, state: &State, rng: &mut Rng) -> [Outcome; 2] {
        let (state, scratch) = (typed(state), &mut Vec::new());
        [self.0.playout(state, rng, scratch), plain_playout(self.0, state, rng, scratch)]
    }
}

impl<G: Symmetric> Symmetries for Erased<'_, G> {
    fn symmetry_count(&self, state: &State) -> usize {
        self.0.symmetry_count(typed(state))
    }

    fn map_state(&self, symmetry: usize, state: &State) -> State {
        erase(self.0.map_state(symmetry, typed(state)))
    }

    fn map_move(&self, symmetry: usize, state: &State, chosen: &Move) -> Move {
        erase(self.0.map_move(symmetry, typed(state), typed(chosen)))
    }
}

impl<G: Ranked> Ranking for Erased<'_, G> {
    fn next_slices(&self, slice: usize) -> Vec<usize> {
        self.0.next_slices(slice)
    }

    fn rank(&self, state: &State) -> Rank {
        self.0.rank(typed(state))
    }

    fn unrank(&self, rank: Rank) -> Option<State> {
        self.0.unrank(rank).map(erase)
    }

    fn expand(&self, state: &State) -> Vec<State> {
        erase_all(|states| self.0.expand(typed(state), states))
    }

    fn unmoves(&self, state: &State) -> Vec<State> {
        erase_all(|parents| self.0.unmoves(typed(state), parents))
    }
}
