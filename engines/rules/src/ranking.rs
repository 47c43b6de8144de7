//! A [`Ranked`] game as a graph of ranks, so that its solver and its checker are compiled once.

use std::sync::Arc;

use crate::{Error, Evaluation, Gain, Position, Rank, Ranked, Result, Transition};

/// An index of a table costs about this fraction of a class that is found by exploring.
const INDICES_PER_EXPLORED_CLASS: f64 = 64.0;

/// What stands at a rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// No state.
    Unused,
    /// A state whose worth needs no look at its moves.
    Settled(Gain),
    /// A state with moves.
    Open,
}

/// A move, by the rank at its other end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RankedMove {
    /// Of the child or, among parents, of the parent.
    pub rank: Rank,
    /// What the move does.
    pub transition: Transition,
}

/// One thread's view of the graph. Ranks must be within the lengths of their slices.
pub trait RankReader {
    /// Replaces `moves` with those of the state at `rank`.
    ///
    /// # Errors
    /// Only from a [careful](AnyRanking::careful_reader) reader.
    fn moves(&mut self, rank: Rank, moves: &mut Vec<RankedMove>) -> Result<Standing>;

    /// Replaces `parents` with the moves that lead to `rank` from within its slice.
    fn parents(&mut self, rank: Rank, parents: &mut Vec<RankedMove>);
}

/// The numbering of a [`Ranked`] game whose type is erased.
pub trait AnyRanking: Send + Sync {
    /// See [`Ranked::slice_lengths`].
    fn lengths(&self) -> &[u64];

    /// See [`Ranked::next_slices`].
    fn next_slices(&self, slice: usize) -> Vec<usize>;

    /// See [`Ranked::rank`].
    ///
    /// # Errors
    /// If the position belongs to another game.
    fn rank_of(&self, position: &Position) -> Result<Rank>;

    /// See [`Ranked::unrank`]. The rank must be within the [`lengths`](Self::lengths).
    fn position_at(&self, rank: Rank) -> Option<Position>;

    /// See [`Ranked::expand`]. It is empty if the rank is unused.
    fn positions_at(&self, rank: Rank) -> Vec<Position>;

    /// A reader that trusts the ranking.
    fn reader(&self) -> Box<dyn RankReader + '_>;

    /// A reader that fails unless each child has the class of the state at its rank.
    fn careful_reader(&self) -> Box<dyn RankReader + '_>;

    /// The slices of a table for `root`, lowest first. `None` if so little can follow `root` that
    /// exploring it is less work.
    fn slices_for(&self, root: &Position) -> Option<Vec<usize>> {
        let slices = slices_from(self.rank_of(root).ok()?.slice, &|slice| self.next_slices(slice));
        let indices: f64 = slices.iter().map(|&slice| self.lengths()[slice] as f64).sum();
        let classes = root.class_count_estimate().unwrap_or(f64::INFINITY);
        (classes * INDICES_PER_EXPLORED_CLASS >= indices).then_some(slices)
    }
}

/// `top` and every slice that can follow it, lowest first.
pub fn slices_from(top: usize, next_slices: &dyn Fn(usize) -> Vec<usize>) -> Vec<usize> {
    let mut follows = vec![false; top + 1];
    follows[top] = true;
    for slice in (0..=top).rev() {
        if follows[slice] {
            let lower = next_slices(slice).into_iter().filter(|&next| next < slice);
            lower.for_each(|next| follows[next] = true);
        }
    }
    (0..=top).filter(|&slice| follows[slice]).collect()
}

pub(crate) struct ErasedRanking<G> {
    game: Arc<G>,
    lengths: Vec<u64>,
}

impl<G: Ranked> ErasedRanking<G> {
    pub(crate) fn new(game: Arc<G>) -> Self {
        Self { lengths: game.slice_lengths(), game }
    }

    fn new_reader(&self, is_careful: bool) -> Box<dyn RankReader + '_> {
        let (moves, states, classes) = Default::default();
        Box::new(Reader { ranking: self, is_careful, moves, states, classes })
    }
}

impl<G: Ranked> AnyRanking for ErasedRanking<G> {
    fn lengths(&self) -> &[u64] {
        &self.lengths
    }

    fn next_slices(&self, slice: usize) -> Vec<usize> {
        self.game.next_slices(slice)
    }

    fn rank_of(&self, position: &Position) -> Result<Rank> {
        Ok(self.game.rank(position.state::<G>()?))
    }

    fn position_at(&self, rank: Rank) -> Option<Position> {
        self.game.unrank(rank).map(|state| Position::new(self.game.clone(), state))
    }

    fn positions_at(&self, rank: Rank) -> Vec<Position> {
        let mut states = Vec::new();
        self.game.unrank(rank).inspect(|state| self.game.expand(state, &mut states));
        states.into_iter().map(|state| Position::new(self.game.clone(), state)).collect()
    }

    fn reader(&self) -> Box<dyn RankReader + '_> {
        self.new_reader(false)
    }

    fn careful_reader(&self) -> Box<dyn RankReader + '_> {
        self.new_reader(true)
    }
}

struct Reader<'a, G: Ranked> {
    ranking: &'a ErasedRanking<G>,
    is_careful: bool,
    moves: Vec<G::Move>,
    states: Vec<G::State>,
    classes: [Vec<u8>; 2],
}

impl<G: Ranked> Reader<'_, G> {
    fn vouch_for(&mut self, state: &G::State, ranked: &[RankedMove]) -> Result<()> {
        let ErasedRanking { game, lengths } = self.ranking;
        for (listed, &RankedMove { rank, .. }) in self.moves.iter().zip(ranked) {
            let child = game.levelled(&game.child(state, listed));
            let exists = lengths.get(rank.slice).is_some_and(|&length| rank.index < length);
            let is_true = exists.then(|| game.unrank(rank)).flatten().is_some_and(|twin| {
                for (class, state) in self.classes.iter_mut().zip([&child, &twin]) {
                    class.clear();
                    game.write_class(state, class);
                }
                self.classes[0] == self.classes[1]
            });
            if !is_true {
                let child = game.position_text(&child);
                return Err(Error::failed(format_args!("the game's ranking misplaces {child}")));
            }
        }
        Ok(())
    }
}

impl<G: Ranked> RankReader for Reader<'_, G> {
    fn moves(&mut self, rank: Rank, moves: &mut Vec<RankedMove>) -> Result<Standing> {
        let game = &*self.ranking.game;
        moves.clear();
        let Some(state) = game.unrank(rank) else { return Ok(Standing::Unused) };
        if let Some(gain) = Evaluation::of_finished(game, &state).and_then(Evaluation::gain) {
            return Ok(Standing::Settled(gain));
        }
        self.moves.clear();
        game.moves(&state, &mut self.moves);
        moves.extend(self.moves.iter().map(|listed| {
            let child = game.child(&state, listed);
            let transition = Transition::between(game, &state, &child);
            RankedMove { rank: game.rank(&child), transition }
        }));
        if self.is_careful {
            self.vouch_for(&state, moves)?;
        }
        Ok(Standing::Open)
    }

    fn parents(&mut self, rank: Rank, parents: &mut Vec<RankedMove>) {
        let game = &*self.ranking.game;
        parents.clear();
        let Some(state) = game.unrank(rank) else { return };
        self.states.clear();
        game.unmoves(&state, &mut self.states);
        parents.extend(self.states.iter().map(|parent| RankedMove {
            rank: game.rank(parent),
            transition: Transition::between(game, parent, &state),
        }));
    }
}
