//! The values of unknowns as text.

use std::ops::Range;

use parlour_files::integer;
use parlour_puzzle_rules::arrangement::{Choice, Model, Notation};
use parlour_rules::text::{counted, quoted};
use parlour_rules::{Error, Result, bail_if};

/// Unknowns that stand under one title: one alone, or an array whose indices are numbers.
pub(super) struct Group {
    pub(super) title: String,
    pub(super) unknowns: Range<usize>,
    /// How many make a line of a picture.
    pub(super) row: usize,
}

pub(super) struct Assignments {
    pub(super) model: Model,
    pub(super) groups: Vec<Group>,
    /// By unknown: whether its values are names.
    pub(super) has_names: Vec<bool>,
    pub(super) names: Vec<String>,
}

impl Notation for Assignments {
    fn titles(&self) -> Vec<String> {
        self.groups.iter().map(|group| group.title.clone()).collect()
    }

    fn words(&self, solution: &[Choice]) -> Vec<Vec<String>> {
        let word = |&choice: &Choice| match self.model.meaning(choice) {
            (unknown, value) if self.has_names[unknown] => self.names[value as usize].clone(),
            (_, value) => value.to_string(),
        };
        let words = |group: &Group| solution[group.unknowns.clone()].iter().map(word).collect();
        self.groups.iter().map(words).collect()
    }

    fn parse(&self, number: usize, words: &[&str]) -> Result<Vec<Choice>> {
        let unknowns = self.groups[number].unknowns.clone();
        let (needed, given) = (counted(unknowns.len() as u64, ["value", "values"]), words.len());
        bail_if!(given != unknowns.len(), "it needs {needed}, but has {given}");
        let choice = |(unknown, &word): (usize, &&str)| {
            let value = match self.has_names[unknown] {
                true => self.names.iter().position(|name| name == word).map(|place| place as i64),
                false => integer(word),
            };
            let found = self.model.unknowns[unknown].domain.iter().find(|own| Some(own.0) == value);
            let refusal =
                || Error::input(format_args!("{} is not one of its values", quoted(word)));
            found.map(|own| own.1).ok_or_else(refusal)
        };
        unknowns.zip(words).map(choice).collect()
    }

    fn picture(&self, solution: &[Choice]) -> Vec<String> {
        let mut lines = Vec::new();
        for (Group { title, row, .. }, words) in self.groups.iter().zip(self.words(solution)) {
            let widest =
                words.iter().map(|word| word.chars().count()).max().filter(|_| *row < words.len());
            let (mut start, width) = (format!("{title} ="), widest.unwrap_or(0));
            for row in words.chunks(*row) {
                lines.push(
                    row.iter().fold(start.clone(), |line, word| format!("{line} {word:>width$}")),
                );
                start = " ".repeat(start.chars().count());
            }
        }
        lines
    }
}
