//! Players of code duels. Each hides a uniformly random secret.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parlour_puzzle_rules::{HiddenEngine, HiddenEngineEntry, HiddenGame, Situation, Tree};
use parlour_puzzle_solve::{exact_tree, is_within_reach, knuth_tree};
use parlour_rules::{Error, Limits, Result, Rng, Turn};

use super::{Code, CodeDuel, Codes, Notebook, Row, row_of_query};

/// How long `perfect` may search before play.
const SEARCH_TIME: Duration = Duration::from_secs(60);
/// How many partial rows `consistent` tries before it plays the longest that it has found.
const MOST_TRIES: u32 = 100_000;

pub(crate) fn entries() -> Vec<HiddenEngineEntry> {
    let start = |duel: &CodeDuel| Situation::read(&*duel.codes, "", None);
    vec![
        HiddenEngineEntry::new(
            "consistent",
            "mastermind, coincidences: guesses a random secret that fits the replies",
            &[],
            |_: &CodeDuel, _, _| Ok(Guesser(None)),
        ),
        HiddenEngineEntry::new(
            "knuth",
            "mastermind, coincidences: guesses what leaves the smallest largest class",
            &[],
            move |duel: &CodeDuel, _, limits| {
                Ok(Guesser(Some(knuth_tree(&*duel.codes, &start(duel)?, limits)?.into())))
            },
        ),
        HiddenEngineEntry::new(
            "perfect",
            "mastermind, coincidences: follows a best decision tree, by the game's minimise",
            &[],
            move |duel: &CodeDuel, _, limits| best_tree(&duel.codes, &start(duel)?, limits),
        ),
    ]
}

fn best_tree(codes: &Codes, start: &Situation, limits: &Limits) -> Result<Guesser> {
    if !is_within_reach(codes, &start.secrets, codes.aim) {
        return Err(Error::undecided("an exact search is out of reach; try knuth"));
    }
    let tree = exact_tree(codes, start, codes.aim, &limits.clone().with_time(SEARCH_TIME))?;
    let tree = tree.ok_or_else(|| Error::undecided("no strategy keeps to the limit"))?;
    Ok(Guesser(Some(tree.into())))
}

/// Follows its tree if it has one and no opening has left it, and else guesses consistently.
#[derive(Clone)]
struct Guesser(Option<Arc<Tree>>);

impl Guesser {
    fn planned(&self, notebook: &Notebook) -> Option<Code> {
        let guess_at = |tree: &Tree| match tree {
            Tree::Ask(query, _) => Some(Code(row_of_query(query))),
            Tree::Answer(_) => None,
        };
        let mut tree = self.0.as_deref()?;
        for &(guess, reply) in &notebook.guesses {
            tree = tree.branch(reply).filter(|_| guess_at(tree) == Some(guess))?;
        }
        guess_at(tree)
    }
}

impl HiddenEngine<CodeDuel> for Guesser {
    fn choose(
        &mut self,
        duel: &CodeDuel,
        notebook: &Notebook,
        turn: &mut Turn<'_>,
    ) -> Result<Code> {
        if notebook.hidden.is_none() {
            return Ok(duel.random_move(notebook, turn.rng));
        }
        Ok(self.planned(notebook).unwrap_or_else(|| consistent(duel, notebook, turn)))
    }
}

fn consistent(duel: &CodeDuel, notebook: &Notebook, turn: &mut Turn<'_>) -> Code {
    let fits = |secret: &Code| {
        notebook.guesses.iter().all(|(guess, reply)| duel.reply(guess, secret) == *reply)
    };
    let fitting: Vec<_> = duel.secrets().into_iter().flatten().filter(fits).collect();
    if !fitting.is_empty() {
        return fitting[turn.rng.below(fitting.len())];
    }
    let codes = &*duel.codes;
    let wanted = |&(Code(guess), reply): &(Code, u8)| {
        let pegs = super::pegs(codes.length).nth(reply.into()).filter(|_| codes.has_whites);
        (guess, pegs.map_or((reply, reply), |(black, white)| (black as u8, (black + white) as u8)))
    };
    let row = duel.random_move(notebook, turn.rng).0;
    let clues = notebook.guesses.iter().map(wanted).collect();
    let (stop, deadline) = (turn.stop, turn.deadline);
    let is_late = || stop.is_requested() || deadline.is_some_and(|end| Instant::now() >= end);
    let mut builder =
        Builder { codes, clues, row, furthest: (0, row), tries: 0, is_late: &is_late };
    builder.fill(0, turn.rng);
    Code(builder.furthest.1)
}

/// Builds a row that fits the replies place by place, where the rows are too many to go through.
struct Builder<'a> {
    codes: &'a Codes,
    /// Each guess, with its symbols in place and those shared.
    clues: Vec<(Row, (u8, u8))>,
    row: Row,
    furthest: (usize, Row),
    tries: u32,
    is_late: &'a dyn Fn() -> bool,
}

impl Builder<'_> {
    /// Whether the search is over.
    fn fill(&mut self, filled: usize, rng: &mut Rng) -> bool {
        if filled > self.furthest.0 {
            self.furthest = (filled, self.row);
        }
        let length = self.codes.length;
        if filled == length || self.tries > MOST_TRIES || (self.is_late)() {
            return true;
        }
        let mut symbols: Vec<_> = (0..self.codes.symbols.len() as u8).collect();
        rng.shuffle(&mut symbols);
        symbols.into_iter().any(|symbol| {
            (self.row[filled], self.tries) = (symbol, self.tries + 1);
            let open = (length - filled - 1) as u8;
            let can_fit = self.clues.iter().all(|(guess, (black, shared))| {
                let (own_black, own_shared) =
                    self.codes.matches(&guess[..length], &self.row[..=filled]);
                (own_black..=own_black + open).contains(black)
                    && (own_shared..=own_shared + open).contains(shared)
            });
            can_fit && self.fill(filled + 1, rng)
        })
    }
}
