//! Proves or refutes the claims in claims files. Every verdict is read from what the checker accepted.

mod case;
mod claim;
mod counterexample;
mod deciding;
mod effects;
mod family;
mod file;
mod game_case;
mod judging;
mod proofs;
mod puzzle_case;
mod range;
mod statement;
mod stored;
mod strategies;
mod template;
mod verdict;
mod verify;
mod words;

pub use claim::Claim;
pub use counterexample::{Counterexample, Ply};
pub use file::read_claims;
pub use stored::{StoredCertificates, certificates_below};
pub use verdict::{Conclusion, Verdict, markdown};
pub use verify::{Settings, verify};
pub use words::describe_checked;
