//! Breadth-first search.

use parlour_puzzle_rules::{PathPuzzle, Step};
use parlour_rules::{Error, KeyIndex, Limits, Result};

/// A search that has its answer goes on to count the states for twice the moves that it has made,
/// but within these bounds.
const SURVEY_MOVES: (u64, u64) = (300_000, 4_000_000);
/// For each state, beside its key: its parent, and its place among the keys.
const BYTES_A_STATE: usize = 32;
const MOST_STATES: usize = u32::MAX as usize / 2;
const MOVES_BETWEEN_POLLS: u64 = 1 << 14;

/// Whether to count all the states that can be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Survey {
    /// Only if there is no solution.
    No,
    /// If that takes a moment.
    IfQuick,
    /// However long it takes.
    Yes,
}

/// The answer to a puzzle of fewest moves.
#[derive(Clone, Debug)]
pub struct Shortest {
    /// A shortest solution, each move with the state after it; `None` if there is no solution.
    pub solution: Option<Vec<(Step, Vec<u8>)>>,
    /// How many sequences of states are shortest solutions, unless they are too many to count.
    pub solutions: Option<u128>,
    /// How many states can be reached, if they were all visited.
    pub reachable: Option<u64>,
}

/// The states found so far, numbered in the order of their distance from the first.
struct Explorer<'a> {
    rules: &'a dyn PathPuzzle,
    limits: &'a Limits,
    states: KeyIndex,
    moves: u64,
    next_poll: u64,
    /// The different states after the moves of the one that was expanded last.
    children: Vec<u32>,
    state: Vec<u8>,
}

impl<'a> Explorer<'a> {
    fn new(rules: &'a dyn PathPuzzle, root: &[u8], limits: &'a Limits) -> Result<Self> {
        if let Some(count) = rules.state_estimate().filter(|_| root == rules.start()) {
            let bytes = count * (root.len() + BYTES_A_STATE) as f64;
            limits.check_memory(bytes, format_args!("its {count:.1e} positions need"))?;
        }
        let mut states = KeyIndex::default();
        states.insert(root);
        Ok(Self {
            rules,
            limits,
            states,
            moves: 0,
            next_poll: 0,
            children: Vec::new(),
            state: Vec::new(),
        })
    }

    /// `other_bytes` is the memory that the caller uses.
    fn expand(&mut self, number: usize, other_bytes: usize) -> Result<()> {
        if self.moves >= self.next_poll {
            self.next_poll = self.moves + MOVES_BETWEEN_POLLS;
            self.limits.check()?;
            // The lists double as they grow.
            let bytes = self.states.memory() + 2 * other_bytes;
            self.limits.check_memory(bytes as f64, "the search needs more than")?;
            if self.states.len() > MOST_STATES {
                return Err(Error::undecided(format_args!(
                    "there are over {MOST_STATES} positions"
                )));
            }
        }
        self.states.key(number as u32).clone_into(&mut self.state);
        self.children.clear();
        self.rules
            .moves(&self.state, &mut |child, _| self.children.push(self.states.insert(child).0));
        self.moves += 1 + self.children.len() as u64;
        self.children.sort_unstable();
        self.children.dedup();
        Ok(())
    }
}

/// A shortest solution from `root`, and how many there are.
///
/// # Errors
/// If the limits run out.
pub fn shortest(
    rules: &dyn PathPuzzle,
    root: &[u8],
    survey: Survey,
    limits: &Limits,
) -> Result<Shortest> {
    let mut explorer = Explorer::new(rules, root, limits)?;
    // The ways to each state of the layer, which begins at `first`.
    let (mut parents, mut ways, mut first) = (vec![0_u32], vec![1_u128], 0);
    let goals = loop {
        let layer = first..first + ways.len();
        let is_goal = |&number: &usize| rules.is_goal(explorer.states.key(number as u32));
        let goals: Vec<_> = layer.clone().filter(is_goal).collect();
        if !goals.is_empty() || layer.is_empty() {
            break goals;
        }
        let mut next_ways: Vec<u128> = Vec::new();
        for (number, &own) in layer.clone().zip(&ways) {
            explorer.expand(number, 4 * parents.len() + 16 * (ways.len() + next_ways.len()))?;
            parents.resize(explorer.states.len(), number as u32);
            next_ways.resize(explorer.states.len() - layer.end, 0);
            for place in
                explorer.children.iter().filter_map(|&c| (c as usize).checked_sub(layer.end))
            {
                next_ways[place] = next_ways[place].saturating_add(own);
            }
        }
        (first, ways) = (layer.end, next_ways);
    };
    let solutions = goals.iter().fold(0_u128, |sum, goal| sum.saturating_add(ways[goal - first]));
    let solution = goals.first().map(|&goal| trace(&explorer, &parents, goal as u32));

    let most_moves = explorer.moves + (2 * explorer.moves).clamp(SURVEY_MOVES.0, SURVEY_MOVES.1);
    let wanted = |explorer: &Explorer<'_>| match survey {
        Survey::No => false,
        Survey::IfQuick => explorer.moves < most_moves && limits.check().is_ok(),
        Survey::Yes => true,
    };
    while first < explorer.states.len() && rules.lemma().is_none() && wanted(&explorer) {
        match explorer.expand(first, 0) {
            Ok(()) => first += 1,
            Err(error) if survey == Survey::Yes => return Err(error),
            Err(_) => break,
        }
    }
    limits.stop().check()?;
    Ok(Shortest {
        solution,
        solutions: (solutions < u128::MAX).then_some(solutions),
        reachable: (first == explorer.states.len()).then_some(first as u64),
    })
}

fn trace(explorer: &Explorer<'_>, parents: &[u32], goal: u32) -> Vec<(Step, Vec<u8>)> {
    let (mut line, mut number) = (Vec::new(), goal);
    while number > 0 {
        let (after, parent) = (explorer.states.key(number), parents[number as usize]);
        let mut found = None;
        explorer.rules.moves(explorer.states.key(parent), &mut |child, step| {
            if found.is_none() && child == after {
                found = Some((step(), after.to_vec()));
            }
        });
        line.extend(found);
        number = parent;
    }
    line.reverse();
    line
}

/// Every state that can be reached, with its distance to a goal.
pub struct Distances {
    states: KeyIndex,
    depths: Vec<u32>,
    to_goal: Vec<Option<u32>>,
}

impl Distances {
    /// Each state with its distance from the root, the nearest first.
    pub fn states(&self) -> impl Iterator<Item = (&[u8], u32)> {
        (0..).zip(&self.depths).map(|(number, &depth)| (self.states.key(number), depth))
    }

    /// The fewest moves from one of the states to a goal; `None` if there is no way.
    pub fn to_goal(&self, state: &[u8]) -> Option<u32> {
        self.to_goal[self.states.find(state)? as usize]
    }
}

/// Visits all that can be reached from `root`, and then works back from the goals.
///
/// # Errors
/// If the limits run out.
pub fn distances(rules: &dyn PathPuzzle, root: &[u8], limits: &Limits) -> Result<Distances> {
    let mut explorer = Explorer::new(rules, root, limits)?;
    let (mut arrivals, mut depths, mut number) = (Vec::new(), vec![0], 0);
    while number < explorer.states.len() {
        explorer.expand(number, 8 * arrivals.len() + 16 * depths.len())?;
        depths.resize(explorer.states.len(), depths[number] + 1);
        arrivals.extend(explorer.children.iter().map(|&child| (child, number as u32)));
        number += 1;
    }
    arrivals.sort_unstable();
    let states = explorer.states;
    let mut layer: Vec<_> = (0..number as u32).filter(|&n| rules.is_goal(states.key(n))).collect();
    let (mut to_goal, mut distance) = (vec![None; number], 0);
    layer.iter().for_each(|&goal| to_goal[goal as usize] = Some(0));
    while !layer.is_empty() {
        limits.check()?;
        distance += 1;
        for child in std::mem::take(&mut layer) {
            let own = &arrivals[arrivals.partition_point(|&(to, _)| to < child)..];
            for &(_, parent) in own.iter().take_while(|&&(to, _)| to == child) {
                if to_goal[parent as usize].is_none() {
                    to_goal[parent as usize] = Some(distance);
                    layer.push(parent);
                }
            }
        }
    }
    Ok(Distances { states, depths, to_goal })
}
