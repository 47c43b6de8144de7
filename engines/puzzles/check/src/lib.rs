//! Checks the answers to puzzles. It trusts no solver, and uses nothing but a puzzle's rules.
//!
//! A [`Certificate`] holds [`Proof`]s. Each one that the checker accepts becomes a [`Finding`].

mod certificate;
mod errors;
mod finding;
mod least_total;
mod lower_bound;
mod mixes;
mod paths;
mod recount;
mod rows;
mod sheets;
mod solutions;
mod trees;

pub use certificate::{Certificate, Goal, Proof, TableRow};
pub use finding::{Fault, Finding, Findings};
use parlour_puzzle_rules::{Kind, Puzzle, START, Situation};
use parlour_rules::{Error, ErrorKind, Limits, Result};
pub use paths::path_root;
pub use rows::{TreeRow, tree_rows};
pub use sheets::read_strategy;
pub use trees::replay;

/// Checks each proof of `certificate` against the rules of `puzzle`.
///
/// # Errors
/// `Failed` if a proof is wrong or is for another kind of puzzle; or if the limits run out.
pub fn check(puzzle: &Puzzle, certificate: &Certificate, limits: &Limits) -> Result<Findings> {
    let mut checked = Findings::default();
    checked.trust("the puzzle's own rules");
    let (position, proofs) = (&certificate.position, &certificate.proofs);
    let kind = puzzle.kind()?;
    let mut run = || match kind {
        Kind::Secret(rules) => {
            let situation = Situation::read(&**rules, position, certificate.secret.as_deref())?;
            checked.facts += situation.replies.len() as u64;
            proofs.iter().try_for_each(|proof| {
                trees::check(&**rules, &situation, proof, &mut checked, limits)
            })
        }
        _ if certificate.secret.is_some() => Err(Error::failed("this puzzle has no secret")),
        Kind::Matrix(_) | Kind::Arrangement(_) if position != START => {
            Err(Error::failed("this puzzle has no position but the start"))
        }
        Kind::Path(rules) => {
            let root = path_root(&**rules, position)?;
            proofs
                .iter()
                .try_for_each(|proof| paths::check(&**rules, &root, proof, &mut checked, limits))
        }
        Kind::Matrix(matrix) => {
            proofs.iter().try_for_each(|proof| mixes::check(matrix, proof, &mut checked))
        }
        Kind::Arrangement(rules) => {
            proofs.iter().try_for_each(|proof| solutions::check(rules, proof, &mut checked, limits))
        }
    };
    // An illegal move in a proof is a fault of the proof.
    run().map_err(|error| match error.kind() {
        ErrorKind::Input => Error::failed(error),
        _ => error,
    })?;
    Ok(checked)
}
