//! Finding, counting and listing the solutions of an arrangement.

mod bitboards;
mod program;
mod search;

use parlour_puzzle_check::Proof;
use parlour_puzzle_rules::arrangement::{Arrangement, Choice, Count, Problem};
use parlour_rules::{Limits, Result, sort_by};
use search::Levels;

/// A proof lists every solution if there are at most this many, counting symmetric ones.
const MOST_IN_A_PROOF: u128 = 20_000;
/// Roughly what a listed solution takes for each of its choices, until it is written.
const BYTES_A_CHOICE: f64 = 50.0;

fn levels(problem: Problem) -> Box<dyn Levels> {
    match problem {
        Problem::Model(model) => Box::new(program::Program::new(&model)),
        Problem::Cover(cover) => Box::new(bitboards::Bitboards::new(&cover)),
    }
}

fn first(problem: Problem, limits: &Limits) -> Result<Option<Vec<Choice>>> {
    let mut found = None;
    search::each_solution(&*levels(problem), limits, &mut |solution| {
        found = Some(solution);
        Ok(false)
    })?;
    Ok(found)
}

/// What is known of an arrangement's solutions.
#[derive(Clone, Debug, Default)]
pub struct Solutions {
    /// Some of the best ones, if there are any.
    pub listed: Vec<Vec<Choice>>,
    /// Their value, if there is an objective.
    pub optimum: Option<i64>,
    /// Their number, once it is counted.
    pub count: Option<Count>,
}

impl Solutions {
    /// Finds one best solution, by bisection on the objective.
    ///
    /// # Errors
    /// If the limits run out, here and in the other methods.
    pub fn one(rules: &Arrangement, limits: &Limits) -> Result<Self> {
        let Some(mut best) = first(rules.within(None)?, limits)? else {
            return Ok(Self { count: Some(Count::default()), ..Self::default() });
        };
        let is_maximum = rules.objective.is_some_and(|objective| objective.is_maximum);
        let (mut low, mut high) = (i64::MIN, i64::MAX);
        while let Some(better) = rules.value(&best).and_then(|value| rules.better_than(value)) {
            (low, high) = (low.max(*better.start()), high.min(*better.end()));
            if low > high {
                break;
            }
            let middle = low.midpoint(high);
            let half = if is_maximum { middle..=high } else { low..=middle };
            match first(rules.within(Some(half))?, limits)? {
                Some(found) => best = found,
                None if is_maximum => high = middle - 1,
                None => low = middle + 1,
            }
        }
        Ok(Self { optimum: rules.value(&best), listed: vec![best], count: None })
    }

    /// Counts them.
    pub fn count(&mut self, rules: &Arrangement, limits: &Limits) -> Result<Count> {
        let search = &mut |problem| search::count(&*levels(problem), limits);
        let count = self.count.map_or_else(|| rules.count(self.optimum, search), Ok)?;
        Ok(*self.count.insert(count))
    }

    /// Lists them all. Of those that symmetries turn into each other, it takes the least.
    pub fn list(&mut self, rules: &Arrangement, limits: &Limits) -> Result<()> {
        let Some(choices) = self.listed.first().map(Vec::len) else { return Ok(()) };
        let rows = self.count(rules, limits)?.distinct as f64;
        limits.check_memory(rows * (choices + 4) as f64 * BYTES_A_CHOICE, "the table needs")?;
        let (problem, mut listed) = (rules.within(self.optimum.map(|own| own..=own))?, Vec::new());
        search::each_solution(&*levels(problem), limits, &mut |solution| {
            if rules.images(&solution).all(|image| image >= solution) {
                listed.push(solution);
            }
            limits.check().map(|()| true)
        })?;
        sort_by(&mut listed, Ord::cmp);
        self.listed = listed;
        Ok(())
    }

    /// Lists them all if they are counted and few, so that the checker tests each.
    pub fn list_if_few(&mut self, rules: &Arrangement, limits: &Limits) -> Result<()> {
        let all = self.count.map(|count| count.before_symmetry.unwrap_or(count.distinct));
        if all.is_some_and(|all| all <= MOST_IN_A_PROOF) {
            self.list(rules, limits)
        } else {
            Ok(())
        }
    }

    /// All this, for the checker.
    pub fn proof(&self, rules: &Arrangement) -> Proof {
        let listed = self.listed.iter().map(|solution| rules.parts(solution).join(" ")).collect();
        Proof::Solutions { count: self.count.map(|count| count.distinct.to_string()), listed }
    }

    /// The best value and the count, in words.
    pub fn summary(&self, rules: &Arrangement) -> String {
        let best = rules.objective.zip(self.optimum).map(|(own, value)| own.in_words(value));
        Vec::from_iter(best.into_iter().chain(self.count.map(|count| count.to_string()))).join("; ")
    }
}
