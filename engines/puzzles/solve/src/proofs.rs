//! Running the solvers, and putting what they find in the checker's terms.

use parlour_puzzle_check::{Goal, Proof, tree_rows};
use parlour_puzzle_rules::{Aim, Fraction, Measure, Query, SecretPuzzle, Situation, Tree, split};
use parlour_rules::{Error, ErrorKind, Limits, Result, bail, bail_if};

use crate::request::Method;
use crate::{Equilibrium, Shortest, exact_tree, is_within_reach, knuth_tree};

const TREE_BYTES_A_SECRET: f64 = 300.0;

/// The most moves that are valued one by one.
const MOST_MOVES: usize = 5000;

pub struct FoundTree {
    /// `None` if there is no strategy.
    pub tree: Option<Tree>,
    pub is_best: bool,
    /// Why an exact search was given up.
    pub cut_short: Option<Error>,
}

impl FoundTree {
    fn best(tree: Option<Tree>) -> Self {
        Self { tree, is_best: true, cut_short: None }
    }

    /// `after` is the pending query, if the position of the certificate does not have it.
    pub fn proof(
        &self,
        rules: &dyn SecretPuzzle,
        secrets: &[u32],
        measure: Measure,
        after: Option<String>,
        limits: &Limits,
    ) -> Result<Proof> {
        let goal = match measure {
            _ if !self.is_best => Goal::Works,
            Measure::Worst => Goal::LeastSteps,
            Measure::Total => Goal::LeastTotal,
        };
        let Some(tree) = &self.tree else { return Ok(Proof::NoTree { after }) };
        Ok(Proof::Tree { after, goal, total: None, rows: tree_rows(rules, secrets, tree, limits)? })
    }
}

pub fn find_tree(
    rules: &dyn SecretPuzzle,
    situation: &Situation,
    (measure, method): (Measure, Method),
    limits: &Limits,
) -> Result<FoundTree> {
    let left = rules.aim().limit.map(|limit| limit.saturating_sub(situation.asked.len() as u32));
    let aim = Aim::new(measure, left);
    if situation.is_over(rules) {
        if let Some(limit) =
            rules.aim().limit.filter(|&limit| situation.asked.len() > limit as usize)
        {
            bail!("these moves are more than the limit of {limit}");
        }
        return Ok(FoundTree::best(Some(Tree::Answer(rules.answer(situation.secrets[0])))));
    }
    if left == Some(0) {
        return Ok(FoundTree::best(None));
    }
    if let Some(query) = &situation.pending {
        let (mut whole, mut branches) = (FoundTree::best(None), Vec::new());
        for (reply, part) in split(rules, &situation.secrets, query) {
            let found =
                find_tree(rules, &situation.after(query, reply, part), (measure, method), limits)?;
            let Some(branch) = found.tree else { return Ok(found) };
            branches.push((reply, branch));
            (whole.is_best, whole.cut_short) =
                (whole.is_best && found.is_best, whole.cut_short.or(found.cut_short));
        }
        return Ok(FoundTree { tree: Some(Tree::Ask(query.clone(), branches)), ..whole });
    }

    let count = situation.secrets.len();
    limits.check_memory(
        count as f64 * TREE_BYTES_A_SECRET,
        format_args!("a tree for {count} secrets needs"),
    )?;
    let mut cut_short = None;
    if method == Method::Exact
        || method == Method::Either && is_within_reach(rules, &situation.secrets, aim)
    {
        match exact_tree(rules, situation, aim, limits) {
            Err(error) if error.kind() == ErrorKind::Undecided && method == Method::Either => {
                cut_short = Some(error)
            }
            exact => return exact.map(FoundTree::best),
        }
    }
    let tree = match &cut_short {
        None => knuth_tree(rules, situation, limits)?,
        // What is within reach of the exact search takes the rule only a moment.
        Some(error) => knuth_tree(rules, situation, &limits.clone().without_time_limit())
            .map_err(|_| error.clone())?,
    };
    if left.is_some_and(|left| tree.depth() > left) {
        return Err(cut_short
            .unwrap_or_else(|| Error::undecided("Knuth's rule does not keep to the limit")));
    }
    Ok(FoundTree { tree: Some(tree), is_best: false, cut_short })
}

/// As [`find_tree`] for the puzzle's own aim. Of the shallowest trees, a small puzzle gets the one of
/// least total, if a search in a small table finds it.
pub fn find_polished_tree(
    rules: &dyn SecretPuzzle,
    situation: &Situation,
    method: Method,
    limits: &Limits,
) -> Result<FoundTree> {
    const SMALL: usize = 2000;
    const TABLE_BYTES: u64 = 16 << 20;
    let (measure, secrets) = (rules.aim().minimise, &situation.secrets);
    let found = find_tree(rules, situation, (measure, method), limits)?;
    let depth = found.tree.as_ref().map_or(0, Tree::depth);
    let is_open =
        found.is_best && measure == Measure::Worst && depth > 1 && situation.pending.is_none();
    let has_few_queries = || {
        rules.solver().is_some()
            || rules.list(secrets, SMALL).is_some_and(|list| list.is_complete())
    };
    if !is_open || secrets.len() > SMALL || !has_few_queries() {
        return Ok(found);
    }
    let small = limits.clone().with_memory(limits.memory().min(TABLE_BYTES));
    match exact_tree(rules, situation, Aim::new(Measure::Total, Some(depth)), &small) {
        Err(error) if error.kind() == ErrorKind::Undecided => Ok(found),
        polished => polished.map(|tree| FoundTree::best(tree.or(found.tree))),
    }
}

/// A query of each kind.
pub fn queries(rules: &dyn SecretPuzzle, situation: &Situation) -> Result<Vec<Query>> {
    bail_if!(situation.pending.is_some(), "the last move has no reply; write MOVE=REPLY");
    let mut queries = Vec::new();
    let mut add = |query| {
        queries.push(query);
        queries.len() <= MOST_MOVES
    };
    if !situation.is_over(rules)
        && !rules.each_query(&situation.secrets, &situation.asked, &mut add)
    {
        return Err(Error::undecided(format_args!("there are over {MOST_MOVES} kinds of move")));
    }
    Ok(queries)
}

pub fn with_pending(situation: &Situation, query: Query) -> Situation {
    Situation { pending: Some(query), ..situation.clone() }
}

/// It states the number of positions only if `with_reachable`, which makes the checker count them.
pub fn path_proof(found: &Shortest, after: Option<String>, with_reachable: bool) -> Proof {
    Proof::Path {
        after,
        goal: Goal::LeastSteps,
        moves: found
            .solution
            .as_ref()
            .map(|line| line.iter().map(|(step, _)| step.text.clone()).collect()),
        solutions: found.solutions.map(|count| count.to_string()),
        reachable: found.reachable.filter(|_| with_reachable || found.solution.is_none()),
    }
}

pub fn texts(mix: &[Fraction]) -> Vec<String> {
    mix.iter().map(Fraction::to_string).collect()
}

pub fn equilibrium_proof(found: &Equilibrium) -> Proof {
    let [first, second] = found.mixes.each_ref().map(|mix| texts(mix));
    Proof::Equilibrium { value: Some(found.value.to_string()), first, second }
}
