//! Finding a secret by asking.

use std::sync::Arc;

use parlour_rules::text::quoted;
use parlour_rules::{Error, Limits, Result};

use crate::{LANES, Lanes, Query, QueryList};

/// Maps a query to the one that stands for its kind.
pub type Canonical<'a> = Box<dyn Fn(&[u32]) -> Query + 'a>;

/// The most queries that the default [`SecretPuzzle::each_query`] goes through.
const MOST_VISITED: usize = 1 << 18;

/// What makes one strategy better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    /// Fewer queries in the worst case.
    #[default]
    Worst,
    /// Fewer queries over all secrets.
    Total,
}

/// The strategy that is sought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Aim {
    /// What to make least.
    pub minimise: Measure,
    /// The most queries that any secret may take.
    pub limit: Option<u32>,
}

impl Aim {
    /// The least `minimise` of the strategies within `limit`.
    pub fn new(minimise: Measure, limit: Option<u32>) -> Self {
        Self { minimise, limit }
    }
}

/// A strategy for finding a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tree {
    /// Name this answer.
    Answer(u32),
    /// Ask this, and go on by the reply. The winning reply needs no branch.
    Ask(Query, Vec<(u8, Tree)>),
}

impl Tree {
    /// What follows `reply`.
    pub fn branch(&self, reply: u8) -> Option<&Self> {
        let Self::Ask(_, branches) = self else { return None };
        branches.iter().find(|(own, _)| *own == reply).map(|(_, branch)| branch)
    }

    /// The queries on its longest branch.
    pub fn depth(&self) -> u32 {
        let Self::Ask(_, branches) = self else { return 0 };
        1 + branches.iter().map(|(_, branch)| branch.depth()).max().unwrap_or(0)
    }
}

/// Finds best strategies for one puzzle.
pub trait TreeSolver: Send + Sync {
    /// A best strategy for `secrets`, or `None` if none meets the aim.
    ///
    /// # Errors
    /// If the limits run out.
    fn best_tree(&self, secrets: &[u32], aim: Aim, limits: &Limits) -> Result<Option<Tree>>;
}

/// One of some numbered secrets is hidden, and each query gets a reply that depends on it.
///
/// A puzzle gives a [`list`](Self::list) of its queries. No text of a query, a reply or an answer holds
/// white space, `=` or `/`.
pub trait SecretPuzzle: Send + Sync {
    /// How many secrets there are.
    fn secret_count(&self) -> f64;

    /// A secret's name.
    fn secret_text(&self, secret: u32) -> String;

    /// The replies' names, at most 255 of them. A reply is a place in this list.
    fn replies(&self) -> &[String];

    /// The reply to a legal `query`.
    fn reply(&self, query: &[u32], secret: u32) -> u8;

    /// Reads a query. This is the test of legality.
    ///
    /// # Errors
    /// If it is malformed or illegal. The message gives the cause; callers add the text.
    fn parse_query(&self, text: &str) -> Result<Query>;

    /// A query's notation.
    fn query_text(&self, query: &[u32]) -> String;

    /// A query as an order to a person.
    fn query_words(&self, query: &[u32]) -> String {
        format!("ask {}", self.query_text(query))
    }

    /// A reply for a person to read.
    fn reply_words(&self, reply: u8) -> String {
        self.replies()[usize::from(reply)].clone()
    }

    /// What one query is called, and several.
    fn nouns(&self) -> [&'static str; 2] {
        ["query", "queries"]
    }

    /// The strategy that the spec asks for.
    fn aim(&self) -> Aim {
        Aim::default()
    }

    /// If play ends only when the secret itself is guessed: the reply to that guess. Otherwise play
    /// ends by naming the answer, which costs nothing.
    fn winning_reply(&self) -> Option<u8> {
        None
    }

    /// The query that gets the winning reply from `secret` and from no other.
    fn guess(&self, _secret: u32) -> Option<Query> {
        None
    }

    /// What must be named if this is the secret. Secrets may share an answer.
    fn answer(&self, secret: u32) -> u32 {
        secret
    }

    /// An answer's name.
    fn answer_text(&self, answer: u32) -> String {
        self.secret_text(answer)
    }

    /// Reads a secret's name.
    ///
    /// # Errors
    /// If no secret has it.
    fn parse_secret(&self, text: &str) -> Result<u32> {
        (0..self.secret_count() as u32)
            .find(|&secret| self.secret_text(secret).eq_ignore_ascii_case(text))
            .ok_or_else(|| Error::input(format_args!("{} is not a secret", quoted(text))))
    }

    /// Reads an answer's name.
    ///
    /// # Errors
    /// If no answer has it.
    fn parse_answer(&self, text: &str) -> Result<u32> {
        self.parse_secret(text).map(|secret| self.answer(secret))
    }

    /// Queries such that any other gets from `secrets` the same replies as one of them. If that
    /// takes over `most`, the list is [partial](QueryList::partial) or there is none.
    fn list(&self, _secrets: &[u32], _most: usize) -> Option<Arc<QueryList>> {
        None
    }

    /// Writes to `rows` the reply of each secret to each query in one `block` of the list.
    #[doc(hidden)]
    fn reply_block(&self, list: &QueryList, block: usize, secrets: &[u32], rows: &mut [Lanes]) {
        for index in list.indices(block) {
            let query = list.query(index);
            for (row, &secret) in rows.iter_mut().zip(secrets) {
                row[index % LANES] = self.reply(&query, secret);
            }
        }
    }

    /// The symmetry that is left once `asked` have narrowed the secrets to `secrets`. It must map
    /// each query to one that is as good, and some listed query of every kind to itself.
    fn symmetry<'a>(&'a self, _secrets: &'a [u32], _asked: &[Query]) -> Option<Canonical<'a>> {
        None
    }

    /// Shows `visit` a query of each kind for as long as it returns true. Says whether it saw all.
    #[doc(hidden)]
    fn each_query(
        &self,
        secrets: &[u32],
        asked: &[Query],
        visit: &mut dyn FnMut(Query) -> bool,
    ) -> bool {
        let list = self.list(secrets, MOST_VISITED).filter(|list| list.is_complete());
        let Some(list) = list else { return false };
        let symmetry = self.symmetry(secrets, asked);
        (0..list.count())
            .map(|index| list.query(index))
            .filter(|query| symmetry.as_ref().is_none_or(|canonical| canonical(query) == *query))
            .all(visit)
    }

    /// A solver in place of the search through the list. Without a list, override `each_query` too.
    #[doc(hidden)]
    fn solver(&self) -> Option<&dyn TreeSolver> {
        None
    }
}
