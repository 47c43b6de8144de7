//! What the checker has seen to be true.

use parlour_puzzle_rules::Fraction;

/// All that was accepted.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Findings {
    /// One for each proof, in order.
    pub findings: Vec<Finding>,
    /// How many secrets, positions or payoffs the checker went through.
    pub facts: u64,
    /// What it took on trust.
    pub lemmas: Vec<&'static str>,
}

impl Findings {
    pub(crate) fn trust(&mut self, lemma: &'static str) {
        if !self.lemmas.contains(&lemma) {
            self.lemmas.push(lemma);
        }
    }
}

/// What one proof shows. A number is `None` where it does not apply.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Finding {
    /// In words.
    pub statement: String,
    /// The moves of a solution, or the queries of a strategy in its worst case.
    pub steps: Option<u64>,
    /// The queries of a strategy over all secrets.
    pub total: Option<u64>,
    /// Whether the checker has also ruled out anything better, by the measure of the proof.
    pub is_least: bool,
    /// How many secrets take 0, 1, 2... queries.
    pub lengths: Vec<u64>,
    /// How many shortest solutions there are, or how many an arrangement has.
    pub solutions: Option<u128>,
    /// The value of an arrangement's objective.
    pub optimum: Option<i64>,
    /// How many positions can be reached.
    pub reachable: Option<u64>,
    /// What the first player wins on average in equilibrium, or what a mix makes sure of.
    pub value: Option<Fraction>,
    /// How much less than the value a mix makes sure of.
    pub exploitability: Option<Fraction>,
    /// Where a strategy goes wrong.
    pub fault: Option<Fault>,
}

/// Play in which a strategy goes wrong.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fault {
    /// Each move, with its reply or the position after it.
    pub line: Vec<(String, String)>,
    /// What is wrong at the end.
    pub ending: String,
}

impl Fault {
    /// A `line`, and what its end shows.
    pub fn new(line: Vec<(String, String)>, ending: String) -> Self {
        Self { line, ending }
    }
}
