//! A decision tree as rows of text, and back.

use std::collections::HashMap;

use parlour_puzzle_rules::{START, SecretPuzzle, Situation, Tree, split};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Limits, Result, bail, bail_if};
use serde::{Deserialize, Serialize};

use crate::errors::agree;

/// No tree goes deeper, which keeps the stack small.
const DEEPEST: usize = 1000;
/// Rows are held several times over while they are written or checked.
const BYTES_A_SECRET: usize = 1500;

/// One node of a decision tree. It has a move or an answer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TreeRow {
    /// The replies that lead here, joined by `/`; `start` if there are none.
    pub replies: String,
    /// What to ask.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub query: Option<String>,
    /// What to name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// How many secrets lead here.
    pub secrets: Option<u64>,
    /// The most queries that follow, this one included.
    pub steps: Option<u64>,
    /// Where it stands in a user's file.
    #[serde(skip)]
    pub(crate) line: Option<u64>,
}

/// A row is the same on whichever line it stands.
impl PartialEq for TreeRow {
    fn eq(&self, other: &Self) -> bool {
        (&self.replies, &self.query, &self.answer) == (&other.replies, &other.query, &other.answer)
            && (self.secrets, self.steps) == (other.secrets, other.steps)
    }
}

impl TreeRow {
    /// The replies that lead here.
    pub fn path(&self) -> impl Iterator<Item = &str> {
        let parts = self.replies.split('/').map(str::trim);
        parts.filter(|part| !part.is_empty() && !part.eq_ignore_ascii_case(START))
    }

    fn parsed_path(&self, rules: &dyn SecretPuzzle) -> Result<Vec<u8>> {
        self.path().map(|reply| Situation::parse_reply(rules, reply)).collect()
    }

    fn blame(&self, error: Error) -> Error {
        match self.line {
            Some(line) => error.at(format_args!("line {line}")),
            None => error.at(format_args!("the row for {}", quoted(&self.replies))),
        }
    }
}

/// The nodes of `tree` that some of `secrets` lead to, each before those below it.
///
/// # Errors
/// If the limits run out.
pub fn tree_rows(
    rules: &dyn SecretPuzzle,
    secrets: &[u32],
    tree: &Tree,
    limits: &Limits,
) -> Result<Vec<TreeRow>> {
    let bytes = (secrets.len() * BYTES_A_SECRET) as f64;
    limits.check_memory(bytes, format_args!("the rows for {} secrets need", secrets.len()))?;
    let mut rows = Vec::new();
    add_rows(rules, secrets, tree, START.into(), &mut rows);
    limits.check().map(|()| rows)
}

fn add_rows(
    rules: &dyn SecretPuzzle,
    secrets: &[u32],
    tree: &Tree,
    replies: String,
    rows: &mut Vec<TreeRow>,
) -> u64 {
    let (place, mut steps) = (rows.len(), 0);
    let stem = if replies == START { String::new() } else { format!("{replies}/") };
    rows.push(TreeRow { replies, secrets: Some(secrets.len() as u64), ..TreeRow::default() });
    match tree {
        Tree::Answer(answer) => rows[place].answer = Some(rules.answer_text(*answer)),
        Tree::Ask(query, _) => {
            rows[place].query = Some(rules.query_text(query));
            for (reply, part) in split(rules, secrets, query) {
                let replies = format!("{stem}{}", rules.replies()[usize::from(reply)]);
                let below =
                    tree.branch(reply).map(|tree| add_rows(rules, &part, tree, replies, rows));
                steps = steps.max(below.unwrap_or(0));
            }
            steps += 1;
        }
    }
    rows[place].steps = Some(steps);
    steps
}

/// The tree that `rows` describe, in any order. Rows that nothing leads to are read and left out.
pub(crate) fn read_tree(
    rules: &dyn SecretPuzzle,
    rows: &[TreeRow],
    limits: &Limits,
) -> Result<Tree> {
    let mut nodes = HashMap::new();
    for row in rows {
        limits.check()?;
        let mut read = || {
            let path = row.parsed_path(rules)?;
            bail_if!(path.len() > DEEPEST, "a tree is at most {DEEPEST} deep");
            let node = match (&row.query, &row.answer) {
                (Some(text), None) => {
                    let query = rules.parse_query(text).map_err(|error| error.at(quoted(text)))?;
                    Tree::Ask(query, Vec::new())
                }
                (None, Some(text)) => Tree::Answer(rules.parse_answer(text)?),
                _ => bail!("a row has either a move or an answer"),
            };
            match nodes.insert(path, node.clone()) {
                Some(earlier) if earlier != node => {
                    Err(Error::input("an earlier row says otherwise for these replies"))
                }
                _ => Ok(()),
            }
        };
        read().map_err(|error| row.blame(error))?;
    }
    // The deepest first, so that each node is whole before it joins its parent.
    let mut paths: Vec<_> = nodes.keys().cloned().collect();
    paths.sort_unstable_by(|one, other| (other.len(), one).cmp(&(one.len(), other)));
    for path in paths {
        if let Some((&reply, before)) = path.split_last()
            && let Some(node) = nodes.remove(&path)
            && let Some(Tree::Ask(_, branches)) = nodes.get_mut(before)
        {
            branches.push((reply, node));
        }
    }
    nodes.remove(&[][..]).ok_or_else(|| Error::input(format_args!("there is no row for {START}")))
}

/// Passes if the numbers in `rows`, where there are any, are true of their `tree`.
pub(crate) fn check_numbers(
    rules: &dyn SecretPuzzle,
    secrets: &[u32],
    tree: &Tree,
    rows: &[TreeRow],
    limits: &Limits,
) -> Result<()> {
    let numbers = |row: TreeRow| Ok((row.parsed_path(rules)?, (row.secrets, row.steps)));
    let true_rows: HashMap<_, _> =
        tree_rows(rules, secrets, tree, limits)?.into_iter().map(numbers).collect::<Result<_>>()?;
    rows.iter().try_for_each(|row| {
        limits.check()?;
        let (secrets, steps) = true_rows.get(&row.parsed_path(rules)?).copied().unwrap_or_default();
        agree("the number of secrets", row.secrets, secrets.unwrap_or(0))
            .and_then(|()| agree("the number of steps", row.steps, steps.unwrap_or(0)))
            .map_err(|error| row.blame(error))
    })
}
