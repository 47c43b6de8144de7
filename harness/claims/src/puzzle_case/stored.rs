//! Picking the proofs that a case needs from stored certificates. They are checked afterwards.

use std::path::PathBuf;

use parlour_puzzle_check::{Certificate, Goal, Proof};
use parlour_puzzle_rules::{Measure, Puzzle};
use parlour_rules::{Error, Limits, Result};

use crate::StoredCertificates;

/// Those about one position.
pub(super) struct StoredProofs {
    /// At least one. With each, its file and whether a proof was taken from it.
    certificates: Vec<(Certificate, PathBuf, bool)>,
    none_fits: Error,
}

impl StoredProofs {
    pub(super) fn read(
        stored: &StoredCertificates,
        (puzzle, position, secret): (&Puzzle, &str, &Option<String>),
        limits: &Limits,
    ) -> Result<Self> {
        let mut certificates = Vec::new();
        for part in stored.of_puzzle(puzzle, position) {
            let certificate = Certificate::read(part, limits)?;
            if secret.is_none() || certificate.secret == *secret {
                certificates.push((certificate, part.path().into(), false));
            }
        }
        let none_fits = stored.none_fits();
        if certificates.is_empty() { Err(none_fits) } else { Ok(Self { certificates, none_fits }) }
    }

    pub(super) fn take(&mut self, fits: impl Fn(&Proof) -> bool) -> Result<Proof> {
        let found = self.certificates.iter_mut().find_map(|(certificate, _, is_used)| {
            certificate.proofs.iter().find(|proof| fits(proof)).inspect(|_| *is_used = true)
        });
        found.cloned().ok_or_else(|| self.none_fits.clone())
    }

    /// The least by `measure`, or else a bound on it.
    pub(super) fn tree(&mut self, first_move: Option<String>, measure: Measure) -> Result<Proof> {
        let least = if measure == Measure::Total { Goal::LeastTotal } else { Goal::LeastSteps };
        let fits = |wanted, proof: &Proof| match proof {
            Proof::Tree { after, goal, .. } => *after == first_move && *goal == wanted,
            Proof::NoTree { after } => *after == first_move,
            _ => false,
        };
        self.take(|proof| fits(least, proof))
            .or_else(|_| self.take(|proof| fits(Goal::Works, proof)))
    }

    /// A shortest one, which counts the solutions and the positions if those are needed.
    pub(super) fn path(&mut self, first_move: Option<String>, needs: [bool; 2]) -> Result<Proof> {
        self.take(|proof| match proof {
            Proof::Path { after, goal: Goal::LeastSteps, solutions, reachable, .. } => {
                *after == first_move
                    && solutions.is_some() >= needs[0]
                    && reachable.is_some() >= needs[1]
            }
            _ => false,
        })
    }

    /// The files that were used; or the first, if the case needs no proof but a replay.
    pub(super) fn into_paths(mut self) -> Vec<PathBuf> {
        self.certificates[0].2 |= !self.certificates.iter().any(|(.., is_used)| *is_used);
        self.certificates
            .into_iter()
            .filter_map(|(_, path, is_used)| is_used.then_some(path))
            .collect()
    }
}
