//! What it takes to add a game, an engine or a solver.
//!
//! A [`Game`] is rules only. An [`Engine`] chooses moves, and a [`Solver`] yields an [`Oracle`] that
//! knows true values. These traits are generic, so that searches compile to tight loops. [`AnyGame`],
//! [`Position`], [`AnyEngine`] and [`AnyOracle`] erase the types, for code that suits every game.

#[doc(inline)]
pub use parlour_conformance as conformance;
pub use parlour_rules::{
    AnyEngine, AnyGame, AnyOracle, Budget, Cell, CellShape, Clock, Engine, EngineFactory, Error,
    ErrorKind, Evaluation, Game, Key, Knowledge, Limits, MOVE_LIST_LIMIT, Meter, Oracle, Outcome,
    Params, Player, Position, Rank, Ranked, Reply, Result, Rng, Solver, Status, Stop, Symmetric,
    Turn, Value, drawing, erase_engine, list_moves, plain_playout,
};
