//! A game with its type erased, for code that names no game.

use std::any::Any;
use std::sync::Arc;

use crate::interaction::Introduction;
use crate::ranking::ErasedRanking;
use crate::text::{quoted, split_move_number};
use crate::{AnyRanking, Game, Position, Ranked, Result};

/// Any [`Game`]. Clones share it.
#[derive(Clone)]
pub struct AnyGame(Arc<dyn ErasedGame>, Option<Arc<dyn AnyRanking>>);

impl AnyGame {
    /// Erases the type of `game`.
    pub fn new<G: Game>(game: Arc<G>) -> Self {
        Self(game, None)
    }

    /// Erases the type of `game`, and keeps its ranking.
    #[doc(hidden)]
    pub fn ranked<G: Ranked>(game: Arc<G>) -> Self {
        Self(game.clone(), Some(Arc::new(ErasedRanking::new(game))))
    }

    /// The game itself, if it is a `G`: for an engine that plays only that game.
    pub fn typed<G: Game>(&self) -> Option<Arc<G>> {
        let erased: Arc<dyn Any + Send + Sync> = self.0.clone();
        erased.downcast().ok()
    }

    /// The numbering of its states, if it has one.
    #[doc(hidden)]
    pub fn ranking(&self) -> Option<&dyn AnyRanking> {
        self.1.as_deref()
    }

    /// The spec with every key spelled out; see [`Game::spec`].
    pub fn spec(&self) -> String {
        self.0.erased_spec()
    }

    /// What the cache knows it by. A plug-in may have a built-in game's spec, and other rules.
    #[doc(hidden)]
    pub fn cache_key(&self) -> String {
        const BUILT_IN: [&str; 4] =
            ["parlour_hex::", "parlour_small_games::", "parlour_sprouts::", "parlour_teeko::"];
        let name = self.0.erased_type_name();
        if BUILT_IN.iter().any(|own| name.starts_with(own)) {
            self.spec()
        } else {
            format!("{} {name}", self.spec())
        }
    }

    /// See [`Game::merges_moves`].
    pub fn merges_moves(&self) -> bool {
        self.0.erased_merges_moves()
    }

    /// See [`Game::is_built_in`].
    #[doc(hidden)]
    pub fn is_built_in(&self) -> bool {
        self.0.erased_is_built_in()
    }

    /// See [`Game::introduction`].
    #[doc(hidden)]
    pub fn introduction(&self) -> Option<Introduction> {
        self.0.erased_introduction()
    }

    /// The moves of a `line` that a person wrote, without their numbers and with spaces between them.
    #[doc(hidden)]
    pub fn moves_in(&self, line: &str) -> String {
        let words = line.split_whitespace().map(|word| split_move_number(word).1);
        let line = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
        self.0.erased_respell_line(&line).unwrap_or(line)
    }

    /// Whether play can return to an earlier position.
    pub fn can_repeat(&self) -> bool {
        self.0.erased_can_repeat()
    }

    /// Whether it is won on points; see [`Game::lead`].
    pub fn has_points(&self) -> bool {
        self.start().lead().is_some()
    }

    /// The position before the first move.
    pub fn start(&self) -> Position {
        self.0.clone().erased_start()
    }

    /// Reads a position.
    ///
    /// # Errors
    /// If it is malformed or illegal; the message quotes it.
    pub fn parse_position(&self, text: &str) -> Result<Position> {
        let parsed = self.0.clone().erased_parse(text.trim());
        parsed.map_err(|error| error.at(format_args!("position {}", quoted(text))))
    }
}

trait ErasedGame: Any + Send + Sync {
    fn erased_spec(&self) -> String;
    fn erased_merges_moves(&self) -> bool;
    fn erased_can_repeat(&self) -> bool;
    fn erased_is_built_in(&self) -> bool;
    fn erased_introduction(&self) -> Option<Introduction>;
    fn erased_type_name(&self) -> &'static str;
    fn erased_respell_line(&self, line: &str) -> Option<String>;
    fn erased_start(self: Arc<Self>) -> Position;
    fn erased_parse(self: Arc<Self>, text: &str) -> Result<Position>;
}

impl<G: Game> ErasedGame for G {
    fn erased_spec(&self) -> String {
        self.spec()
    }

    fn erased_merges_moves(&self) -> bool {
        self.merges_moves()
    }

    fn erased_can_repeat(&self) -> bool {
        self.can_repeat()
    }

    fn erased_type_name(&self) -> &'static str {
        std::any::type_name::<G>()
    }

    fn erased_is_built_in(&self) -> bool {
        self.is_built_in()
    }

    fn erased_introduction(&self) -> Option<Introduction> {
        self.introduction()
    }

    fn erased_respell_line(&self, line: &str) -> Option<String> {
        self.respell_line(line)
    }

    fn erased_start(self: Arc<Self>) -> Position {
        let state = self.start();
        Position::new(self, state)
    }

    fn erased_parse(self: Arc<Self>, text: &str) -> Result<Position> {
        let state = self.parse_position(text)?;
        Ok(Position::new(self, state))
    }
}
