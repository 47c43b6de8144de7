//! Solvers for any game, each of which yields a [`parlour_rules::Oracle`], and the Grundy sequences and
//! misere quotients of octal games.

mod estimate;
mod grundy;
mod impartial;
mod lost_sets;
mod octal;
mod proof_search;
mod retrograde;

pub use grundy::Grundy;
pub use impartial::{Effort, Estimate, Impartial, NimberSearch, Proof};
pub use lost_sets::LostSets;
pub use octal::{GrundySequence, MisereQuotient, OctalCode, Period};
pub use proof_search::ProofSearch;
pub use retrograde::{RankedRetrograde, Retrograde};
