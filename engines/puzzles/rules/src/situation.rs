//! What is known of a secret after some replies.

use parlour_rules::text::quoted;
use parlour_rules::{Error, Result, bail, bail_if, unknown_name};

use crate::{Query, START, SecretPuzzle};

/// The most secrets that are ever gone through.
const MOST_SECRETS: f64 = (1 << 24) as f64;

/// The queries so far, their replies, and the secrets that fit them.
#[derive(Clone, Debug)]
pub struct Situation {
    /// In rising order, and never empty.
    pub secrets: Vec<u32>,
    /// The queries that have a reply.
    pub asked: Vec<Query>,
    /// The reply to each.
    pub replies: Vec<u8>,
    /// A query that has been chosen and has no reply yet.
    pub pending: Option<Query>,
}

impl Situation {
    /// Reads clues such as `1122=1b0w`, separated by `/` or white space. The last may be a bare
    /// query. Any may be if there is a `secret`, which then gives the replies.
    ///
    /// # Errors
    /// If a clue is malformed or no secret fits; `Undecided` if there are too many secrets.
    pub fn read(rules: &dyn SecretPuzzle, text: &str, secret: Option<&str>) -> Result<Self> {
        let count = rules.secret_count();
        if count > MOST_SECRETS {
            return Err(Error::undecided(format_args!(
                "there are {count:.2e} secrets, and the limit is {MOST_SECRETS}"
            )));
        }
        let secret = secret.map(|text| rules.parse_secret(text.trim())).transpose()?;
        let secrets = (0..count as u32).collect();
        let mut situation = Self { secrets, asked: Vec::new(), replies: Vec::new(), pending: None };
        let clues = text.split(|c: char| c == '/' || c.is_whitespace());
        for clue in clues.filter(|clue| !clue.is_empty() && *clue != START) {
            situation.add(rules, clue, secret).map_err(|error| error.at(quoted(clue)))?;
        }
        Ok(situation)
    }

    fn add(&mut self, rules: &dyn SecretPuzzle, clue: &str, secret: Option<u32>) -> Result<()> {
        bail_if!(self.pending.is_some(), "the move before it has no reply; write MOVE=REPLY");
        bail_if!(self.is_won(rules), "the game is already over");
        let (query, stated) = clue.split_once('=').map_or((clue, None), |(q, r)| (q, Some(r)));
        let query = rules.parse_query(query)?;
        let stated = stated.map(|text| Self::parse_reply(rules, text)).transpose()?;
        let due = secret.map(|secret| rules.reply(&query, secret));
        match (stated, due) {
            (Some(stated), Some(due)) if stated != due => {
                let due = &rules.replies()[usize::from(due)];
                bail!("the secret gives the reply {due}");
            }
            (None, None) => self.pending = Some(query),
            (Some(reply), _) | (_, Some(reply)) => {
                self.secrets.retain(|&secret| rules.reply(&query, secret) == reply);
                self.asked.push(query);
                self.replies.push(reply);
            }
        }
        bail_if!(self.secrets.is_empty(), "no secret fits the replies so far");
        Ok(())
    }

    /// Reads a reply by its name or by its words.
    ///
    /// # Errors
    /// If there is no such reply; the message lists them.
    pub fn parse_reply(rules: &dyn SecretPuzzle, text: &str) -> Result<u8> {
        let names = rules.replies();
        let by_name = names.iter().position(|name| name.eq_ignore_ascii_case(text));
        let in_words = |&reply: &usize| rules.reply_words(reply as u8).eq_ignore_ascii_case(text);
        let found = by_name.or_else(|| (0..names.len()).find(in_words));
        let unknown = || unknown_name("response", text, names.iter().map(String::as_str));
        found.map(|reply| reply as u8).ok_or_else(unknown)
    }

    /// The situation in which `query` got `reply`, which leaves `secrets`.
    #[must_use]
    pub fn after(&self, query: &[u32], reply: u8, secrets: Vec<u32>) -> Self {
        let asked = [&self.asked[..], &[query.to_vec()]].concat();
        Self { secrets, asked, replies: [&self.replies[..], &[reply]].concat(), pending: None }
    }

    /// Whether the last query guessed the secret.
    pub fn is_won(&self, rules: &dyn SecretPuzzle) -> bool {
        self.replies.last().is_some_and(|&reply| Some(reply) == rules.winning_reply())
    }

    /// Whether no more need be asked.
    pub fn is_over(&self, rules: &dyn SecretPuzzle) -> bool {
        self.pending.is_none() && (self.is_won(rules) || is_named(rules, &self.secrets))
    }

    /// The text that [`read`](Self::read) takes.
    pub fn text(&self, rules: &dyn SecretPuzzle) -> String {
        let clue = |(query, &reply): (&Query, &u8)| {
            format!("{}={}", rules.query_text(query), rules.replies()[usize::from(reply)])
        };
        let clues = self.asked.iter().zip(&self.replies).map(clue);
        let all: Vec<_> = clues.chain(self.pending.iter().map(|q| rules.query_text(q))).collect();
        if all.is_empty() { START.into() } else { all.join("/") }
    }
}

/// Whether play can end by naming the one answer that all of `secrets` have.
pub fn is_named(rules: &dyn SecretPuzzle, secrets: &[u32]) -> bool {
    rules.winning_reply().is_none()
        && secrets.windows(2).all(|pair| rules.answer(pair[0]) == rules.answer(pair[1]))
}

/// The secrets that give each reply to `query`, less the winning reply and those that none gives.
pub fn split(rules: &dyn SecretPuzzle, secrets: &[u32], query: &[u32]) -> Vec<(u8, Vec<u32>)> {
    let mut parts: Vec<_> = (0..rules.replies().len()).map(|r| (r as u8, Vec::new())).collect();
    for &secret in secrets {
        parts[usize::from(rules.reply(query, secret))].1.push(secret);
    }
    parts.retain(|(reply, part)| !part.is_empty() && Some(*reply) != rules.winning_reply());
    parts
}

/// The most answers that can be found within 0, 1, 2... queries, by counting replies.
pub fn capacities(rules: &dyn SecretPuzzle) -> impl Iterator<Item = u64> + use<> {
    let won = u64::from(rules.winning_reply().is_some());
    let branches = rules.replies().len() as u64 - won;
    std::iter::successors(Some(1 - won), move |before| {
        Some(before.saturating_mul(branches).saturating_add(won))
    })
}
