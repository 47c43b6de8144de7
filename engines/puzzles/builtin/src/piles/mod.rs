//! Moving piles one piece at a time.

mod hanoi;
mod strand;

pub(crate) use hanoi::entry as hanoi;
pub(crate) use strand::entry as strand;
