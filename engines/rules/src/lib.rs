//! What a game, an engine and an oracle are.
//!
//! A [`Game`] is rules only. An [`Engine`] chooses moves, and a [`Solver`] yields an [`Oracle`]
//! that knows true values. These traits are generic, so that searches compile to tight loops.
//! [`AnyGame`], [`Position`], [`AnyEngine`] and [`AnyOracle`] erase the types once per decision for
//! code that names no game.

mod abilities;
mod any_game;
mod any_oracle;
mod board;
mod budget;
mod distribution;
pub mod drawing;
mod encoding;
mod engine;
mod error;
mod evaluation;
mod gain;
mod game;
#[doc(hidden)]
pub mod interaction;
mod key_index;
mod limits;
mod move_lists;
mod oracle;
mod outcome;
pub mod packed;
mod position;
mod rank_sampler;
mod ranking;
mod rng;
mod score;
mod seeded;
mod sorting;
mod spec;
mod strategy_tree;
pub mod text;
mod workload;

pub use abilities::{Rank, Ranked, SliceJob, SliceSolver, Symmetric};
pub use any_game::AnyGame;
pub use any_oracle::AnyOracle;
pub use board::{Cell, CellShape};
pub use budget::{Budget, Meter};
pub use distribution::MoveDistribution;
pub use encoding::{Encoded, Encoding, MOST_ACTIONS};
pub use engine::{AnyEngine, Clock, Engine, EngineFactory, Reply, RootMove, Turn, erase_engine};
pub use error::{Error, ErrorKind, Result, catch_abandoned, if_decided};
pub use evaluation::Evaluation;
pub use gain::{Gain, Transition};
pub use game::{Game, LOOPING_PLAYOUT_PLIES, Prospect, plain_playout};
pub use key_index::KeyIndex;
pub use limits::{Limits, Stop};
pub use move_lists::{MOVE_LIST_LIMIT, first_of_each_key, list_moves, list_or_sample_moves, perft};
pub use oracle::{
    Derivation, Knowledge, NimberProof, Oracle, ProofMethod, SolvedVisitor, Solver, evaluate_move,
    mex,
};
pub use outcome::{Outcome, Player, Status, Value};
pub use position::Position;
pub use rank_sampler::RankSampler;
pub use ranking::{
    AnyRanking, RankCursor, RankReader, RankedMove, Standing, StateView, slices_from,
};
pub use rng::Rng;
pub use score::Score;
pub use seeded::seeded_move;
pub use sorting::{sort_by, sort_by_key};
pub use spec::{Key, Params, Spec, parse_duration, unknown_name};
pub use strategy_tree::{Continuation, Response, StrategyTree};
pub use workload::Workload;
