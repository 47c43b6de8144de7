//! A game as arrays: numbered actions, and observations for a network.

use std::sync::Arc;

use crate::text::quoted;
use crate::{Error, Game, KeyIndex, Position, Result, bail_if, list_moves};

/// A game with more possible moves than this has no arrays.
pub const MOST_ACTIONS: usize = 100_000;

/// A game with a fixed set of possible moves.
pub trait Encoded: Game {
    /// The text of every move that play from the start can have. An action is a place in this list.
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_>;

    /// The action of a legal move, if there is a quicker way to it than by its text.
    fn action(&self, _state: &Self::State, _chosen: &Self::Move) -> Option<usize> {
        None
    }

    /// Marks the legal actions of an unfinished `state` and returns true, if that is quicker than listing moves.
    fn write_mask(&self, _state: &Self::State, _mask: &mut [bool]) -> bool {
        false
    }

    /// The shape of an observation. A board's is planes, rows and columns.
    fn observation_shape(&self) -> Vec<usize>;

    /// Fills `out`, which holds zeros, with `state` as the side to move sees it.
    ///
    /// # Errors
    /// If the state is larger than any that follows the start.
    fn observe(&self, state: &Self::State, out: &mut [f32]) -> Result<()>;
}

/// The actions and observations of an [`Encoded`] game whose type is erased.
pub struct Encoding {
    game: Arc<dyn ErasedEncoded>,
    actions: KeyIndex,
    shape: Vec<usize>,
}

impl Encoding {
    /// Lists the actions of `game`.
    ///
    /// # Errors
    /// If there are more than [`MOST_ACTIONS`].
    pub fn new<G: Encoded>(game: Arc<G>) -> Result<Self> {
        let actions = number(&mut game.actions())?;
        Ok(Self { actions, shape: game.observation_shape(), game })
    }

    /// How many actions there are.
    pub fn action_count(&self) -> usize {
        self.actions.len()
    }

    /// The shape of one observation.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// How many numbers one observation has.
    pub fn observation_len(&self) -> usize {
        self.shape.iter().product()
    }

    /// The action of the move with this text. A game's own spelling comes before any other letter case.
    ///
    /// # Errors
    /// If there is none.
    pub fn action(&self, text: &str) -> Result<usize> {
        let find = |text: &str| self.actions.find(text.as_bytes());
        let found = find(text).or_else(|| find(&text.to_lowercase()));
        found.map(|action| action as usize).ok_or_else(|| no_action(text))
    }

    /// The text of the move of `action`.
    ///
    /// # Errors
    /// If there is no such action.
    #[inline]
    pub fn move_text(&self, action: i64) -> Result<&str> {
        let count = self.action_count() as i64;
        bail_if!(
            !(0..count).contains(&action),
            "there is no action {action}; there are {count}, from 0"
        );
        std::str::from_utf8(self.actions.key(action as u32)).map_err(Error::input)
    }

    /// Fills a `mask` and an `observation`, which hold zeros. A finished game has no legal action.
    ///
    /// # Errors
    /// If the position is larger than any that follows the start, or belongs to another game.
    #[inline]
    pub fn encode(
        &self,
        position: &Position,
        observation: &mut [f32],
        mask: &mut [bool],
    ) -> Result<()> {
        self.observe(position, observation)?;
        self.game.for_each_action(position, &self.actions, Target::Mask(mask))
    }

    /// The first half of [`encode`](Self::encode).
    #[inline]
    pub fn observe(&self, position: &Position, observation: &mut [f32]) -> Result<()> {
        self.game.erased_observe(position, observation)
    }

    /// Replaces `actions` with that of each listed move, in order. It fails as [`encode`](Self::encode) does.
    #[inline]
    pub fn list_actions(&self, position: &Position, actions: &mut Vec<usize>) -> Result<()> {
        actions.clear();
        self.game.for_each_action(position, &self.actions, Target::List(actions))
    }
}

fn number(texts: &mut dyn Iterator<Item = String>) -> Result<KeyIndex> {
    let mut actions = KeyIndex::default();
    for text in texts {
        actions.insert(text.as_bytes());
        bail_if!(
            actions.len() > MOST_ACTIONS,
            "it has over {MOST_ACTIONS} possible moves, so it has no arrays"
        );
    }
    Ok(actions)
}

fn no_action(text: &str) -> Error {
    Error::input(format_args!("{} is not among the game's actions", quoted(text)))
}

enum Target<'a> {
    Mask(&'a mut [bool]),
    List(&'a mut Vec<usize>),
}

trait ErasedEncoded: Send + Sync {
    fn erased_observe(&self, position: &Position, out: &mut [f32]) -> Result<()>;
    fn for_each_action(
        &self,
        position: &Position,
        actions: &KeyIndex,
        target: Target<'_>,
    ) -> Result<()>;
}

impl<G: Encoded> ErasedEncoded for G {
    fn erased_observe(&self, position: &Position, out: &mut [f32]) -> Result<()> {
        self.observe(position.state::<G>()?, out)
    }

    fn for_each_action(
        &self,
        position: &Position,
        actions: &KeyIndex,
        mut target: Target<'_>,
    ) -> Result<()> {
        let (state, mut text) = (position.state::<G>()?, String::new());
        if let Target::Mask(mask) = &mut target
            && self.outcome(state).is_none()
            && self.write_mask(state, mask)
        {
            return Ok(());
        }
        let mut moves = Vec::with_capacity(actions.len().min(128));
        list_moves(self, state, &mut moves)?;
        for listed in &moves {
            let action = match self.action(state, listed) {
                Some(action) => action,
                None => {
                    text.clear();
                    self.write_move(state, listed, &mut text);
                    actions.find(text.as_bytes()).ok_or_else(|| no_action(&text))? as usize
                }
            };
            match &mut target {
                Target::Mask(mask) => mask[action] = true,
                Target::List(list) => list.push(action),
            }
        }
        Ok(())
    }
}
