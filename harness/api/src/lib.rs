//! Parlour as a library. A [`Parlour`] has one function for each job, which returns what the command of
//! that name prints.

mod analyse;
mod answer;
mod audit;
mod check;
mod columns;
mod host;
mod outline_picture;
mod parlour;
pub mod puzzles;
mod record_source;
pub mod records;
mod report;
pub mod rules;
mod search;
mod solve;
mod start;
mod table;
#[doc(hidden)]
pub mod tools;
mod tournament;
mod tune;
mod valuation;
mod verify;

pub use analyse::{AnalyseRequest, Analysis, MoveAnalysis};
pub use answer::{Answer, MoveAnswer, PuzzleDetails, Share};
pub use audit::{Audit, AuditRequest, SampleAudit, SeatAudit};
pub use check::{CheckRequest, Checked};
pub use parlour::{Event, Parlour, builtin, usual_cache};
pub use parlour_catalog::{
    Binding, BoundGame, Catalog, EngineEntry, GameEntry, Pace, TableOptions, TableSize,
};
pub use report::{RateRequest, Ratings, ReportRequest, Summary};
pub use search::{Search, SearchedMove};
pub use solve::SolveRequest;
pub use start::Start;
pub use table::{Picture, TableRequest, WrittenTable};
pub use tournament::{Run, TournamentRequest};
pub use tune::{TuneRequest, TunedParameter, Tuning};
pub use valuation::Valuation;
pub use verify::{Conclusion, Counterexample, Ply, Verdict, VerifyRequest};
