//! Branch and bound over what can be known.
//!
//! The cost of a strategy is its total of queries over all secrets. The least worst case is the
//! least depth at which any strategy has a finite cost.

use std::cmp::Reverse;
use std::hash::Hash;

use foldhash::HashMap;
use parlour_puzzle_rules::{Aim, Measure, Query, SecretPuzzle, Tree, split};
use parlour_rules::{Error, Limits, Result, sort_by_key};

/// The cost of what cannot be done. Sums of a few of these do not overflow.
pub const NEVER: u64 = 1 << 48;

/// No strategy goes deeper, which keeps the stack small.
const DEEPEST: usize = 200;
const STEPS_BETWEEN_POLLS: u32 = 256;

/// The states of knowledge of a puzzle, in whatever form merges those that are alike. A `depth` is
/// the number of queries that may still be asked, if that is limited.
pub trait Space: Sized {
    /// A set of secrets, or a class of such sets.
    type Known: Clone + Eq + Hash;
    /// A query, in terms of a [`Known`](Self::Known).
    type Ask: Clone;

    /// The class of `secrets`.
    fn known(&self, secrets: &[u32]) -> Self::Known;

    /// The query that `ask` means for `secrets`.
    fn query(&self, secrets: &[u32], ask: &Self::Ask) -> Query;

    /// How many secrets there are.
    fn size(&self, known: &Self::Known) -> u64;

    /// What each reply leaves.
    fn parts(&self, known: &Self::Known, ask: &Self::Ask) -> Vec<Self::Known>;

    /// A quick lower bound on the cost. It is 0 exactly if there is nothing more to ask.
    fn lower_bound(&self, known: &Self::Known, depth: Option<u32>) -> u64;

    /// A lower bound that may take longer.
    fn tighter_bound(&self, known: &Self::Known, depth: Option<u32>) -> u64 {
        self.lower_bound(known, depth)
    }

    /// The least cost and its query, if they can be seen without a search.
    fn obvious(&self, _known: &Self::Known, _depth: Option<u32>) -> Option<(u64, Self::Ask)> {
        None
    }

    /// Has `node` consider, best first, each query that might cost less than its upper bound. Each
    /// must tell some secrets apart.
    ///
    /// # Errors
    /// As [`Node::consider`].
    fn offer(&self, known: &Self::Known, node: &mut Node<'_, '_, Self>) -> Result<()>;

    /// The bytes that `known` holds beyond its own size.
    fn heap_bytes(&self, _known: &Self::Known) -> usize {
        0
    }
}

/// A best strategy for `secrets`, or `None` if none meets the aim.
///
/// # Errors
/// If the limits run out.
pub fn search_tree<S: Space>(
    rules: &dyn SecretPuzzle,
    space: &S,
    secrets: &[u32],
    aim: Aim,
    limits: &Limits,
) -> Result<Option<Tree>> {
    let search = |takes_any| Search {
        space,
        limits,
        takes_any,
        memo: Vec::new(),
        asked: Vec::new(),
        bytes: 0,
        steps: 0,
    };
    if aim.minimise == Measure::Total {
        return search(false).tree(rules, secrets, aim.limit);
    }
    let mut search = search(true);
    let Some(any) = search.tree(rules, secrets, None)? else { return Ok(None) };
    for depth in 0..any.depth().min(aim.limit.map_or(u32::MAX, |limit| limit + 1)) {
        if let Some(tree) = search.tree(rules, secrets, Some(depth))? {
            return Ok(Some(tree));
        }
    }
    Ok(Some(any).filter(|any| aim.limit.is_none_or(|limit| any.depth() <= limit)))
}

/// A lower bound or, with the query that achieves it, a cost.
struct Entry<A> {
    cost: u64,
    best: Option<A>,
}

struct Search<'a, S: Space> {
    space: &'a S,
    limits: &'a Limits,
    /// Whether the first strategy within the depth will do.
    takes_any: bool,
    /// For no limit, and then for each depth.
    memo: Vec<HashMap<S::Known, Entry<S::Ask>>>,
    asked: Vec<S::Ask>,
    bytes: usize,
    steps: u32,
}

fn layer(depth: Option<u32>) -> usize {
    depth.map_or(0, |depth| depth as usize + 1)
}

fn one_less(depth: Option<u32>) -> Option<u32> {
    depth.map(|depth| depth.saturating_sub(1))
}

impl<S: Space> Search<'_, S> {
    fn tree(
        &mut self,
        rules: &dyn SecretPuzzle,
        secrets: &[u32],
        depth: Option<u32>,
    ) -> Result<Option<Tree>> {
        self.poll()?;
        let known = self.space.known(secrets);
        let Entry { cost, best } = self.solve(&known, depth, NEVER)?;
        let Some(ask) = best else {
            return Ok((cost == 0).then(|| Tree::Answer(rules.answer(secrets[0]))));
        };
        let query = self.space.query(secrets, &ask);
        let mut branches = Vec::new();
        self.asked.push(ask);
        for (reply, part) in split(rules, secrets, &query) {
            let branch = self.tree(rules, &part, one_less(depth))?;
            branches
                .push((reply, branch.ok_or_else(|| Error::failed("the search lost a branch"))?));
        }
        self.asked.pop();
        Ok(Some(Tree::Ask(query, branches)))
    }

    fn entry(&self, known: &S::Known, depth: Option<u32>) -> Option<&Entry<S::Ask>> {
        self.memo.get(layer(depth))?.get(known)
    }

    fn store(&mut self, known: &S::Known, depth: Option<u32>, entry: Entry<S::Ask>) {
        if self.memo.len() <= layer(depth) {
            self.memo.resize_with(layer(depth) + 1, HashMap::default);
        }
        if self.memo[layer(depth)].insert(known.clone(), entry).is_none() {
            // A table that doubles needs its old and its new slots at once.
            self.bytes += 3 * size_of::<(S::Known, Entry<S::Ask>)>() + self.space.heap_bytes(known);
        }
    }

    /// The best lower bound that can be had without a search.
    fn estimate(&mut self, known: &S::Known, depth: Option<u32>) -> Entry<S::Ask> {
        let bound = self.space.lower_bound(known, depth);
        if bound == 0 || bound >= NEVER {
            return Entry { cost: bound, best: None };
        }
        if let Some((cost, ask)) = self.space.obvious(known, depth) {
            return Entry { cost, best: Some(ask) };
        }
        if let Some(Entry { cost, best }) = self.entry(known, depth) {
            return Entry { cost: *cost, best: best.clone() };
        }
        let cost = self.space.tighter_bound(known, depth).max(bound);
        self.store(known, depth, Entry { cost, best: None });
        Entry { cost, best: None }
    }

    /// The cost if it is below `upper_bound`, and else a lower bound that is not.
    fn solve(
        &mut self,
        known: &S::Known,
        depth: Option<u32>,
        upper_bound: u64,
    ) -> Result<Entry<S::Ask>> {
        let estimate = self.estimate(known, depth);
        if estimate.best.is_some() || estimate.cost == 0 || estimate.cost >= upper_bound {
            return Ok(estimate);
        }
        if self.asked.len() >= DEEPEST {
            return Err(Error::undecided(format_args!("a strategy takes over {DEEPEST} steps")));
        }
        let (space, lower_bound) = (self.space, estimate.cost);
        let found = Entry { cost: upper_bound, best: None };
        let mut node = Node { search: self, known, depth, lower_bound, upper_bound, found };
        space.offer(known, &mut node)?;
        let Entry { cost, best } = node.found;
        self.store(known, depth, Entry { cost, best: best.clone() });
        Ok(Entry { cost, best })
    }

    fn poll(&mut self) -> Result<()> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps % STEPS_BETWEEN_POLLS == 1 {
            self.limits.check()?;
            self.limits.check_memory(self.bytes as f64, "the search needs more than")?;
        }
        Ok(())
    }
}

/// One state of knowledge, while its queries are compared.
pub struct Node<'s, 'a, S: Space> {
    search: &'s mut Search<'a, S>,
    known: &'s S::Known,
    depth: Option<u32>,
    lower_bound: u64,
    upper_bound: u64,
    found: Entry<S::Ask>,
}

impl<S: Space> Node<'_, '_, S> {
    /// A query matters only if it costs less than this. It is 0 once the node is settled.
    pub fn upper_bound(&self) -> u64 {
        self.upper_bound
    }

    /// The depth that is left after one more query.
    pub fn depth_after(&self) -> Option<u32> {
        one_less(self.depth)
    }

    /// The queries that led here.
    pub fn asked(&self) -> &[S::Ask] {
        &self.search.asked
    }

    /// The best lower bound so far on the cost of what a reply leaves.
    pub fn lower_bound_of(&self, part: &S::Known) -> u64 {
        let (search, depth) = (&self.search, self.depth_after());
        let bound = search.space.lower_bound(part, depth);
        // Two secrets or fewer leave nothing for a search to have found out.
        let entry = (search.space.size(part) > 2).then(|| search.entry(part, depth)).flatten();
        entry.map_or(bound, |entry| entry.cost)
    }

    /// Passes while the search may go on.
    ///
    /// # Errors
    /// If the limits have run out.
    pub fn poll(&mut self) -> Result<()> {
        self.search.poll()
    }

    /// Works out the cost of `ask`, as far as it takes to see whether that is the best so far.
    ///
    /// # Errors
    /// If the limits run out.
    pub fn consider(&mut self, ask: S::Ask) -> Result<()> {
        self.poll()?;
        let cost = self.cost_of(&ask)?;
        if cost < self.upper_bound {
            self.found = Entry { cost, best: Some(ask) };
            self.upper_bound =
                if self.search.takes_any || cost <= self.lower_bound { 0 } else { cost };
        } else if cost >= NEVER && self.depth.is_none() {
            // Secrets that nothing tells apart stay so, whatever is asked first.
            self.upper_bound = 0;
        }
        Ok(())
    }

    /// Raises a lower bound in three ever dearer rounds, until it is the cost or meets the upper bound.
    fn cost_of(&mut self, ask: &S::Ask) -> Result<u64> {
        let (space, depth) = (self.search.space, self.depth_after());
        let mut parts = space.parts(self.known, ask);
        sort_by_key(&mut parts, |part| Reverse(space.size(part)));
        let mut costs: Vec<_> = parts.iter().map(|part| self.lower_bound_of(part)).collect();
        let mut sum = space.size(self.known) + costs.iter().sum::<u64>();
        for is_exact in [false, true] {
            for (part, cost) in parts.iter().zip(&mut costs) {
                if sum >= self.upper_bound {
                    return Ok(sum);
                }
                let others = sum - *cost;
                *cost = if is_exact {
                    let room =
                        if self.upper_bound >= NEVER { NEVER } else { self.upper_bound - others };
                    self.search.asked.push(ask.clone());
                    let solved = self.search.solve(part, depth, room);
                    self.search.asked.pop();
                    solved?.cost
                } else {
                    self.search.estimate(part, depth).cost
                };
                sum = others + *cost;
            }
        }
        Ok(sum)
    }
}
