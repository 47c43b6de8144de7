//! Octal games (Guy and Smith, 1956).

mod code;
mod period;
mod quotient;
mod sequence;

pub use code::OctalCode;
pub use period::Period;
pub use quotient::MisereQuotient;
pub use sequence::GrundySequence;
