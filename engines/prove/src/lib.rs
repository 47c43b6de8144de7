//! Turns what solvers know into proofs, and has the checker accept them.
//!
//! A proof is grown with the checker's own rules, so that it holds exactly the positions that the
//! checker will look for. The oracle only says which moves to follow.

mod bounds;
mod certificate;
mod certifier;
mod heap_values;
mod lengths;
mod nimbers;
mod prover;
mod spelling_out;
mod strategy;
mod table;
mod theory;

pub use certificate::Question;
pub use certifier::Certifier;
pub use spelling_out::spell_out;
pub use strategy::{Aim, Failure, Replay, Step, Strategy};
pub use table::{slices_of_values, write_table, write_values};
