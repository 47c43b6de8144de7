use std::fmt::{self, Display};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A result whose error is a Parlour [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. The command line turns this into its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A spec, position, move or file is wrong.
    Input,
    /// The system refused a read or a write.
    Io,
    /// Whoever read our output has gone away.
    ClosedPipe,
    /// A claim, a proof or a conformance test does not hold.
    Failed,
    /// There is no answer within the limits of time and memory.
    Undecided,
    /// The user asked to stop.
    Interrupted,
    /// An engine's own code failed. In a tournament it forfeits the game.
    Crashed,
}

/// A kind and one message for the user, which names the place first and the cause last.
///
/// ```
/// # use parlour_rules::Error;
/// let error = Error::input("c3 is taken").at("move 2").at("open.txt line 7");
/// assert_eq!(error.to_string(), "open.txt line 7: move 2: c3 is taken");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: Box<str>,
    lacks_memory: bool,
    tag: u32,
}

impl Error {
    /// An error of any kind.
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self::of_message(kind, &message)
    }

    /// This is compiled once, not for each type of message in each crate.
    #[cold]
    fn of_message(kind: ErrorKind, message: &dyn Display) -> Self {
        let message = message.to_string().into();
        Self { kind, message, lacks_memory: false, tag: 0 }
    }

    /// Bad input.
    pub fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// Something that was checked does not hold.
    pub fn failed(message: impl Display) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// No answer within the limits.
    pub fn undecided(message: impl Display) -> Self {
        Self::new(ErrorKind::Undecided, message)
    }

    /// Puts a place in front of the message.
    #[must_use]
    pub fn at(self, place: impl Display) -> Self {
        self.at_place(&place)
    }

    #[cold]
    fn at_place(self, place: &dyn Display) -> Self {
        Self { message: format!("{place}: {}", self.message).into(), ..self }
    }

    /// For an engine that could not get ready for `game`: what it left undecided is then bad input.
    #[must_use]
    #[doc(hidden)]
    pub fn as_refusal_of(self, game: &str) -> Self {
        match self.kind {
            ErrorKind::Undecided => Self::input(format_args!("it cannot play {game}: {self}")),
            _ => self,
        }
    }

    pub(crate) fn out_of_memory(message: impl Display) -> Self {
        Self { lacks_memory: true, ..Self::undecided(message) }
    }

    /// Whether it was the memory limit that left something undecided, so that more might help.
    #[doc(hidden)]
    pub fn lacks_memory(&self) -> bool {
        self.lacks_memory
    }

    /// Attaches a number above 0, by which a binding finds the exception behind this error.
    #[must_use]
    #[doc(hidden)]
    pub fn with_tag(self, tag: u32) -> Self {
        Self { tag, ..self }
    }

    /// That number, or 0.
    #[doc(hidden)]
    pub fn tag(&self) -> u32 {
        self.tag
    }

    /// Ends the job from a method of a game, which cannot return an error. It unwinds to
    /// [`catch_abandoned`], so nothing that rests on faulty rules is stored.
    #[doc(hidden)]
    pub fn abandon(self) -> ! {
        std::panic::resume_unwind(Box::new(self))
    }

    /// Why it happened.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::new(ErrorKind::ClosedPipe, error),
            _ => Self::new(ErrorKind::Io, error),
        }
    }
}

/// `None` in place of what the limits left undecided.
pub fn if_decided<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind == ErrorKind::Undecided => Ok(None),
        other => other.map(Some),
    }
}

/// Runs `work`, and returns any error with which it was [abandoned](Error::abandon).
pub fn catch_abandoned<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        Err(*payload.downcast().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Returns bad input, with a formatted message.
#[macro_export]
macro_rules! bail {
    ($($message:tt)+) => { return Err($crate::Error::input(format_args!($($message)+))) };
}

/// Under a condition, returns bad input with a formatted message, or the given error.
#[macro_export]
macro_rules! bail_if {
    ($condition:expr, $format:literal $($rest:tt)*) => {
        if $condition { $crate::bail!($format $($rest)*) }
    };
    ($condition:expr, $error:expr) => { if $condition { return Err($error) } };
}
