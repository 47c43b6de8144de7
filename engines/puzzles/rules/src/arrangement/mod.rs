//! Puzzles whose solutions are counted: values for unknowns under constraints, or tilings.

mod cover;
mod model;
mod terms;

use std::ops::RangeInclusive;

pub use cover::{Cover, Placement};
use foldhash::fast::RandomState;
use indexmap::IndexSet;
pub use model::{Choice, Model, Unknown};
use parlour_files::Placed;
use parlour_rules::text::quoted;
use parlour_rules::{Error, Result, bail, sort_by, unknown_name};
pub use terms::{Extent, Node, Operator, Term, Terms};

const MOST_SYMMETRIES: usize = 100_000;
/// The most symmetries times choices.
const MOST_IMAGES: usize = 1 << 26;

/// What a search goes through.
#[derive(Clone)]
pub enum Problem {
    /// Unknowns and constraints.
    Model(Model),
    /// Cells and pieces.
    Cover(Cover),
}

/// How solutions are written: as a few words under each of some titles.
pub trait Notation: Send + Sync {
    /// No title holds white space, a comma or `=`, and nor does a word.
    fn titles(&self) -> Vec<String>;

    /// The words under each title.
    fn words(&self, solution: &[Choice]) -> Vec<Vec<String>>;

    /// The choices that the `words` under the title with this `number` stand for.
    fn parse(&self, number: usize, words: &[&str]) -> Result<Vec<Choice>>;

    /// Lines for a person to read.
    fn picture(&self, solution: &[Choice]) -> Vec<String>;
}

/// What is to be made least or greatest.
#[derive(Clone, Copy)]
pub struct Objective {
    /// A term of the model.
    pub term: Term,
    /// Whether more is better.
    pub is_maximum: bool,
}

/// How many solutions there are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    /// Counting as one those that a symmetry turns into each other.
    pub distinct: u128,
    /// Counting every one, if the puzzle has symmetries.
    pub before_symmetry: Option<u128>,
}

/// A puzzle whose solutions are counted.
pub struct Arrangement {
    /// The problem as it is stated.
    pub problem: Problem,
    /// With one, only the best solutions count.
    pub objective: Option<Objective>,
    /// Each constraint as it is written.
    pub statements: Vec<(Term, String)>,
    /// How solutions are written.
    pub notation: Box<dyn Notation>,
    generators: Vec<Placed<Vec<Choice>>>,
    /// All that they generate, the identity first; or nothing, if they change nothing.
    group: Vec<Vec<Choice>>,
}

impl Arrangement {
    /// Each of the `generators` of its symmetries is a permutation of the choices.
    ///
    /// # Errors
    /// `Undecided` if they generate too many.
    pub fn new(
        problem: Problem,
        notation: Box<dyn Notation>,
        generators: Vec<Placed<Vec<Choice>>>,
    ) -> Result<Self> {
        let choices = generators.first().map_or(0, |first| first.value.len());
        let most = MOST_SYMMETRIES.min(MOST_IMAGES / choices.max(1));
        let mut group = IndexSet::<Vec<Choice>, RandomState>::default();
        group.insert((0..choices as Choice).collect());
        let mut next = 0;
        while let Some(known) = group.get_index(next).cloned() {
            for Placed { value, place } in &generators {
                group.insert(known.iter().map(|&choice| value[choice as usize]).collect());
                if group.len() > most {
                    let cause = format!("together the symmetries make more than {most}");
                    return Err(Error::undecided(cause).at(place));
                }
            }
            next += 1;
        }
        let group = if next > 1 { group.into_iter().collect() } else { Vec::new() };
        Ok(Self { problem, objective: None, statements: Vec::new(), notation, generators, group })
    }

    fn stated_within(&self, values: Option<RangeInclusive<i64>>) -> Problem {
        let mut problem = self.problem.clone();
        if let (Problem::Model(model), Some(objective), Some(values)) =
            (&mut problem, self.objective, values)
        {
            let truth = model.terms.within(objective.term, *values.start(), *values.end());
            model.require(truth);
        }
        problem
    }

    /// The problem to search, with the objective among these `values`.
    pub fn within(&self, values: Option<RangeInclusive<i64>>) -> Result<Problem> {
        match self.stated_within(values) {
            Problem::Model(model) => searchable(model),
            cover => Ok(cover),
        }
    }

    /// The values of the objective that are better than `value`, as far as its bounds allow them.
    pub fn better_than(&self, value: i64) -> Option<RangeInclusive<i64>> {
        let (Problem::Model(model), Some(objective)) = (&self.problem, self.objective) else {
            return None;
        };
        let Extent { low, high, .. } = model.terms.extent(objective.term);
        let better = if objective.is_maximum { value + 1..=high } else { low..=value - 1 };
        (!better.is_empty()).then_some(better)
    }

    /// The value of the objective in `solution`.
    pub fn value(&self, solution: &[Choice]) -> Option<i64> {
        let Problem::Model(model) = &self.problem else { return None };
        self.objective.map(|objective| model.evaluate(solution)[objective.term])
    }

    /// Why `solution` is none, by the rules as they are stated.
    pub fn fault(&self, solution: &[Choice]) -> Option<String> {
        match &self.problem {
            Problem::Cover(cover) => cover.fault(solution).map(String::from),
            Problem::Model(model)
                if (0..).zip(solution).any(|(own, &choice)| model.meaning(choice).0 != own) =>
            {
                Some("it does not give each unknown one value".into())
            }
            Problem::Model(model) => {
                let values = model.evaluate(solution);
                let broken = self.statements.iter().find(|(term, _)| values[*term] != 1);
                broken.map(|(_, text)| format!("it breaks {}", quoted(text)))
            }
        }
    }

    /// The solutions in which the objective is `optimum`. By Burnside's lemma, the distinct ones are as many
    /// as a symmetry leaves unchanged on average. `search` counts the solutions of a problem.
    ///
    /// # Errors
    /// If a stated symmetry is none, or `search` fails.
    pub fn count(
        &self,
        optimum: Option<i64>,
        search: &mut dyn FnMut(Problem) -> Result<u128>,
    ) -> Result<Count> {
        let values = optimum.map(|value| value..=value);
        let stated = self.stated_within(values.clone());
        let all = search(self.within(values)?)?;
        if self.group.is_empty() || all == 0 {
            return Ok(Count { distinct: all, before_symmetry: None });
        }
        if let Problem::Model(model) = &stated {
            for Placed { value, place } in &self.generators {
                if search(searchable(model.clone().broken_by(value))?)? > 0 {
                    let cause =
                        "this is no symmetry: it turns a solution into something that is none";
                    return Err(Error::input(cause).at(place));
                }
            }
        }
        let mut fixed = all;
        for symmetry in &self.group[1..] {
            let own = search(match &stated {
                Problem::Model(model) => searchable(model.clone().fixed_by(symmetry))?,
                Problem::Cover(cover) => Problem::Cover(cover.fixed_by(symmetry)),
            })?;
            fixed = fixed.checked_add(own).ok_or_else(Count::overflow)?;
        }
        Ok(Count { distinct: fixed / self.group.len() as u128, before_symmetry: Some(all) })
    }

    /// Whether any symmetry is stated that changes something.
    pub fn has_symmetries(&self) -> bool {
        !self.group.is_empty()
    }

    /// What each symmetry makes of `solution`.
    pub fn images(&self, solution: &[Choice]) -> impl Iterator<Item = Vec<Choice>> {
        self.group.iter().map(move |symmetry| {
            let mut image = Vec::from_iter(solution.iter().map(|&own| symmetry[own as usize]));
            sort_by(&mut image, Ord::cmp);
            image
        })
    }

    /// Such as `top=1,8,9` and `corner=4`.
    pub fn parts(&self, solution: &[Choice]) -> Vec<String> {
        let parts = self.notation.titles().into_iter().zip(self.notation.words(solution));
        parts.map(|(title, words)| format!("{title}={}", words.join(","))).collect()
    }

    /// Reads the [`parts`](Self::parts), with spaces between them. They need not keep the rules.
    ///
    /// # Errors
    /// If a title is unknown, missing or given twice, or a word is not for it.
    pub fn parse(&self, text: &str) -> Result<Vec<Choice>> {
        let (titles, text) = (self.notation.titles(), text.replace('=', " = "));
        let words = text.split(|c: char| c.is_whitespace() || c == ',');
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        let mut given = vec![None::<Vec<&str>>; titles.len()];
        // A lone title may be left out.
        let mut current = (titles.len() == 1).then_some(0);
        for (place, &word) in words.iter().enumerate().filter(|(_, word)| **word != "=") {
            if words.get(place + 1) == Some(&"=") {
                let known = || unknown_name("name", word, titles.iter().map(String::as_str));
                let number = titles.iter().position(|title| title == word).ok_or_else(known)?;
                if given[*current.insert(number)].replace(Vec::new()).is_some() {
                    bail!("{word} is given twice");
                }
            } else {
                let Some(number) = current else { bail!("expected {}=VALUE and so on", titles[0]) };
                given[number].get_or_insert_default().push(word);
            }
        }
        let mut solution = Vec::new();
        for (number, (title, words)) in titles.iter().zip(given).enumerate() {
            let Some(words) = words else { bail!("{title} is missing") };
            solution.extend(self.notation.parse(number, &words).map_err(|error| error.at(title))?);
        }
        sort_by(&mut solution, Ord::cmp);
        Ok(solution)
    }
}

fn searchable(model: Model) -> Result<Problem> {
    let model = model.narrowed().reordered();
    model.terms.fault.map_or(Ok(Problem::Model(model)), |cause| Err(Error::undecided(cause)))
}

impl Count {
    /// The error for a count that passes 128 bits.
    pub fn overflow() -> Error {
        Error::undecided("there are more than 10^38 to count")
    }
}

impl std::fmt::Display for Count {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.distinct {
            0 => write!(formatter, "no solution")?,
            1 => write!(formatter, "1 solution")?,
            count => write!(formatter, "{count} solutions")?,
        }
        self.before_symmetry
            .map_or(Ok(()), |all| write!(formatter, " up to symmetry ({all} in all)"))
    }
}

impl Objective {
    /// Says that `value` is the best.
    pub fn in_words(self, value: i64) -> String {
        format!("the {} is {value}", if self.is_maximum { "maximum" } else { "minimum" })
    }
}
