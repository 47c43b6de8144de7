//! Reaching a goal in the fewest moves.

use parlour_rules::{Error, Result};

/// The name of the position before any move.
pub const START: &str = "start";

/// How many of the legal moves an error lists.
const MOVES_SHOWN: usize = 12;

/// A move, for a program and for a person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Its notation, with no white space.
    pub text: String,
    /// The same in plain words.
    pub words: String,
}

/// Is shown the state after a move, and a way to describe the move.
pub type Visit<'a> = dyn FnMut(&[u8], &dyn Fn() -> Step) + 'a;

/// A puzzle for one player who sees everything. A state is a few bytes, and equal positions have
/// equal bytes.
pub trait PathPuzzle: Send + Sync {
    /// The state before the first move.
    fn start(&self) -> Vec<u8>;

    /// Whether the puzzle is solved.
    fn is_goal(&self, state: &[u8]) -> bool;

    /// Shows `visit` every legal move, always in the same order.
    fn moves(&self, state: &[u8], visit: &mut Visit<'_>);

    /// A state's notation, with no white space.
    fn position_text(&self, state: &[u8]) -> String;

    /// Reads a position.
    ///
    /// # Errors
    /// If it is malformed or illegal. The message gives the cause; callers add the text.
    fn parse_position(&self, text: &str) -> Result<Vec<u8>>;

    /// If [`moves`](Self::moves) leaves out legal moves: why no shortest solution has one. Such a
    /// puzzle also overrides [`play`](Self::play).
    fn lemma(&self) -> Option<&'static str> {
        None
    }

    /// Roughly how many states a search from the start must visit, so that a hopeless one is
    /// refused at once.
    fn state_estimate(&self) -> Option<f64> {
        None
    }

    /// Each legal move, with the state after it.
    fn options(&self, state: &[u8]) -> Vec<(Step, Vec<u8>)> {
        let mut options = Vec::new();
        self.moves(state, &mut |child, step| options.push((step(), child.to_vec())));
        options
    }

    /// Makes a move. Letter case does not matter, nor does the order of what `+` joins.
    ///
    /// # Errors
    /// If it is not legal. The message gives the cause; callers add the move.
    fn play(&self, state: &[u8], text: &str) -> Result<(Step, Vec<u8>)> {
        find_move(self.options(state), text, &|| self.position_text(state))
    }
}

/// The one of `options` that `text` names. It is compiled once for all puzzles.
fn find_move(
    mut options: Vec<(Step, Vec<u8>)>,
    text: &str,
    position: &dyn Fn() -> String,
) -> Result<(Step, Vec<u8>)> {
    let wanted = loosely(text);
    let exact = options.iter().position(|(step, _)| step.text == text);
    let loose = || options.iter().position(|(step, _)| loosely(&step.text) == wanted);
    if let Some(place) = exact.or_else(loose) {
        return Ok(options.swap_remove(place));
    }
    let shown = options.iter().take(MOVES_SHOWN).map(|(step, _)| &*step.text);
    let more = (options.len() > MOVES_SHOWN).then_some("...");
    let none = options.is_empty().then_some("none");
    let legal = shown.chain(more).chain(none).collect::<Vec<_>>().join(" ");
    Err(Error::input(format_args!("it is not legal at {}; legal moves: {legal}", position())))
}

fn loosely(text: &str) -> Vec<Vec<String>> {
    let sorted = |part: &str| {
        let mut names: Vec<_> = part.split('+').map(str::to_lowercase).collect();
        names.sort_unstable();
        names
    };
    text.split(['>', '/', ':']).map(sorted).collect()
}
