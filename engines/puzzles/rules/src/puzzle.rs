use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use parlour_rules::{AnyGame, EngineFactory, Error, Result, Spec};

use crate::arrangement::Arrangement;
use crate::hidden::{Random, Refereed, engine_factory};
use crate::{HiddenGame, Matrix, PathPuzzle, SecretPuzzle};

/// What there is to solve.
#[derive(Clone)]
pub enum Kind {
    /// A decision tree is sought.
    Secret(Arc<dyn SecretPuzzle>),
    /// A shortest solution is sought.
    Path(Arc<dyn PathPuzzle>),
    /// An equilibrium is sought.
    Matrix(Arc<Matrix>),
    /// The solutions are counted.
    Arrangement(Arc<Arrangement>),
}

/// A hidden game with its type erased.
pub(crate) trait AnyHiddenGame: Any + Send + Sync {
    fn refereed(self: Arc<Self>, spec: String) -> AnyGame;
    fn random(self: Arc<Self>) -> EngineFactory;
}

impl<G: HiddenGame> AnyHiddenGame for G {
    fn refereed(self: Arc<Self>, spec: String) -> AnyGame {
        AnyGame::new(Arc::new(Refereed { game: self, spec }))
    }

    fn random(self: Arc<Self>) -> EngineFactory {
        engine_factory(self, || Random)
    }
}

/// What a spec names: something to solve, a hidden game for tournaments, or both.
#[derive(Clone, Default)]
pub struct Puzzle {
    kind: Option<Kind>,
    pub(crate) hidden_game: Option<Arc<dyn AnyHiddenGame>>,
    pub(crate) spec: String,
    /// The part of the spec that bears on the rules.
    pub(crate) identity: String,
    pub(crate) files: BTreeMap<String, String>,
}

impl Puzzle {
    /// Something to solve.
    #[doc(hidden)]
    pub fn new(kind: Kind) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }

    /// A puzzle of fewest moves.
    pub fn path(rules: impl PathPuzzle + 'static) -> Self {
        Self::new(Kind::Path(Arc::new(rules)))
    }

    /// A puzzle of finding a secret.
    pub fn secret(rules: impl SecretPuzzle + 'static) -> Self {
        Self::new(Kind::Secret(Arc::new(rules)))
    }

    /// Makes `game` what tournaments play under this name.
    #[must_use]
    pub fn with_contest(self, game: impl HiddenGame) -> Self {
        Self { hidden_game: Some(Arc::new(game)), ..self }
    }

    /// The spec with every key spelled out, and with a digest of any files that it names.
    pub fn spec(&self) -> &str {
        &self.spec
    }

    /// The text of each file that the spec names.
    #[doc(hidden)]
    pub fn files(&self) -> &BTreeMap<String, String> {
        &self.files
    }

    /// Whether the two have equal rules, wherever their files lie.
    #[doc(hidden)]
    pub fn is_same(&self, other: &Self) -> bool {
        self.identity == other.identity
    }

    /// What there is to solve.
    ///
    /// # Errors
    /// If it is only for tournaments.
    #[doc(hidden)]
    pub fn kind(&self) -> Result<&Kind> {
        self.kind.as_ref().ok_or_else(|| self.refusal("has no solver; play it in a tournament"))
    }

    /// The hidden game, as its referee sees it.
    ///
    /// # Errors
    /// If there is only one player.
    pub fn refereed(&self) -> Result<AnyGame> {
        Ok(self.any_hidden_game()?.refereed(self.spec.clone()))
    }

    pub(crate) fn any_hidden_game(&self) -> Result<Arc<dyn AnyHiddenGame>> {
        self.hidden_game
            .clone()
            .ok_or_else(|| self.refusal("has one player, so no engines meet at it"))
    }

    fn refusal(&self, cause: &str) -> Error {
        let name = self.spec.parse::<Spec>().map(|spec| spec.name().to_owned());
        Error::input(format_args!("{} {cause}", name.unwrap_or_default()))
    }
}
