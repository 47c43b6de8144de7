//! The prover and the checker together.

mod files;
mod forgeries;
mod hex;
mod margins;
mod mazes;
mod naive_rules;
mod single_games;
mod support;
mod theory;
