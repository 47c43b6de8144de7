//! A file of unknowns and constraints.

mod expansion;
mod notation;
mod symmetries;
mod syntax;

use std::sync::Arc;

use expansion::{Expansion, Scalar, Value};
use notation::{Assignments, Group};
use parlour_files::{Document, Field, integer};
use parlour_puzzle_rules::arrangement::{Arrangement, Objective, Operator, Problem};
use parlour_puzzle_rules::{Kind, Puzzle, PuzzleEntry};
use parlour_rules::text::{printable, quoted};
use parlour_rules::{Error, Key, Result, bail, bail_if};
use syntax::{Expression, Head, Parser};

use crate::lists::sorted_set;

const KEYS: [&str; 7] =
    ["constants", "unknowns", "definitions", "constraints", "symmetries", "minimise", "maximise"];
const MOST_UNKNOWNS: usize = 2000;

pub(crate) fn entry() -> PuzzleEntry {
    let keys = [
        Key::optional("file", "a TOML file of unknowns and constraints"),
        Key::optional("set", "other values for its constants, as in n:8+limit:0"),
    ];
    let summary = "Count the ways to give unknowns values that keep some constraints";
    PuzzleEntry::new("arrangement", summary, &keys, |settings| {
        bail_if!(!settings.is_given("file"), "give the puzzle as file=FILE");
        let changes =
            settings.is_given("set").then(|| settings.parsed("set", changes)).transpose()?;
        let (name, text) = settings.file("file")?;
        let rules = read(&Document::parse(&text, Some(&name))?, changes.unwrap_or_default())?;
        Ok(Puzzle::new(Kind::Arrangement(Arc::new(rules))))
    })
}

fn changes(text: &str) -> Result<Vec<(String, i64)>> {
    let change = |text: &str| {
        let (name, value) = text.split_once(':')?;
        let truth = ["FALSE", "TRUE"].iter().position(|word| *word == value.trim());
        let value = truth.map(|truth| truth as i64).or(integer::<i32>(value).map(i64::from));
        Some((name.trim().to_owned(), value?))
    };
    let all = text.split('+').map(change).collect::<Option<_>>();
    all.ok_or_else(|| Error::input("expected NAME:NUMBER, with + between several"))
}

/// What has been read of a file.
#[derive(Default)]
struct Reader<'a> {
    expansion: Expansion<'a>,
    groups: Vec<Group>,
    has_names: Vec<bool>,
}

fn read(document: &Document<'_>, mut changes: Vec<(String, i64)>) -> Result<Arrangement> {
    let (table, mut reader) =
        (document.root().table(&[&KEYS, &["name", "source"]])?, Reader::default());
    for (word, truth) in [("false", 0), ("true", 1)] {
        let value = reader.expansion.constant(truth);
        reader.expansion.defined.insert(word, value);
    }
    let here = |field: Field<'_>| {
        let place = field.place();
        move |error: Error| error.at(place)
    };
    for key in &KEYS[..3] {
        for field in table.list(key) {
            let parse = if *key == "unknowns" { Parser::declaration } else { Parser::definition };
            let (heads, mut body) = Parser::read(field.text()?, parse).map_err(here(field))?;
            if *key == "constants" && heads[0].indices.is_empty() {
                let changed = changes.extract_if(.., |own| own.0 == heads[0].name.to_uppercase());
                body = changed.last().map_or(body, |own| Expression::Number(own.1));
            }
            let define = |head| reader.define(head, &body, *key == "unknowns");
            heads.iter().try_for_each(define).map_err(here(field))?;
        }
    }
    if let Some((name, _)) = changes.first() {
        bail!("set: the file has no constant {}", quoted(&name.to_lowercase()));
    }
    let Reader { mut expansion, groups, has_names } = reader;
    if groups.is_empty() {
        let cause = r#"there is no unknown; declare some, as in unknowns = ["x, y in 1..9"]"#;
        return Err(document.root().error(cause));
    }

    let mut statements = Vec::new();
    for field in table.list("constraints") {
        let text = field.text()?;
        let mut truths = || -> Result<Vec<_>> {
            let value = expansion.expand(&Parser::read(text, Parser::statement)?)?;
            expansion.flat(&value)?.into_iter().map(|own| expansion.truth(own)).collect()
        };
        let mut truths = truths().map_err(here(field))?;
        truths.push(expansion.model.terms.constant(1));
        let all = expansion.model.terms.apply(Operator::Min, truths);
        expansion.spend(0).map_err(here(field))?;
        expansion.model.require(all);
        statements.push((all, printable(text.trim()).into()));
    }
    let mut objective = None;
    if let Some(field) = table.one_of(&KEYS[5..])? {
        let stated = Parser::read(field.text()?, Parser::statement);
        let term = stated.and_then(|own| Expansion::numeric(expansion.expand(&own)?.scalar()?));
        objective =
            Some(Objective { term: term.map_err(here(field))?, is_maximum: field.key == KEYS[6] });
    }
    let mut generators = Vec::new();
    for field in table.list("symmetries") {
        let stated = Parser::read(field.text()?, Parser::symmetry);
        let own = stated.and_then(|stated| symmetries::generators(&mut expansion, &stated));
        generators.extend(own.map_err(here(field))?.into_iter().map(|one| field.placed(one)));
    }

    let Expansion { model, names, .. } = expansion;
    let notation = Box::new(Assignments { model: model.clone(), groups, has_names, names });
    let mut rules = Arrangement::new(Problem::Model(model), notation, generators)?;
    (rules.objective, rules.statements) = (objective, statements);
    Ok(rules)
}

impl<'a> Reader<'a> {
    /// `body` is the value, or with `is_unknown` the domain.
    fn define(&mut self, head: &Head<'a>, body: &Expression<'a>, is_unknown: bool) -> Result<()> {
        let value = self.array(&head.indices, (body, is_unknown), head.name.into())?;
        let is_new = self.expansion.defined.insert(head.name, value).is_none();
        bail_if!(!is_new, "{} already has a meaning", quoted(head.name));
        Ok(())
    }

    /// `title` has the indices so far.
    fn array(
        &mut self,
        indices: &[(&'a str, Expression<'a>)],
        body: (&Expression<'a>, bool),
        title: String,
    ) -> Result<Value> {
        let Some(((name, list), rest)) = indices.split_first() else {
            let value = self.expansion.expand(body.0)?;
            return if body.1 { self.unknown(&value, title) } else { Ok(value) };
        };
        bail_if!(rest.len() > 8, "this is nested too deeply");
        let (first_group, mut items, mut seen) = (self.groups.len(), Vec::new(), Vec::new());
        for (_, index) in self.expansion.expand(list)?.items()? {
            let scalar = index.scalar()?;
            let own =
                self.expansion.text(self.expansion.known(scalar, "an index")?, scalar.is_name);
            self.expansion.bound.push((name, index.clone()));
            items.push((scalar, self.array(rest, body, format!("{title}[{own}]"))?));
            self.expansion.bound.pop();
            seen.push(own);
        }
        bail_if!(sorted_set(seen).len() < items.len(), "an index is given twice");
        // Unknowns that only numbers tell apart are written as one array.
        if let [first, .., last] | [first @ last] = &self.groups[first_group..]
            && self.groups.len() - first_group == items.len()
            && items.iter().all(|item| !item.0.is_name)
            && first.title.matches('[').count() == title.matches('[').count() + 1
        {
            let unknowns = first.unknowns.start..last.unknowns.end;
            let row = if rest.is_empty() { items.len() } else { first.row };
            self.groups.truncate(first_group);
            self.groups.push(Group { title, unknowns, row });
        }
        Value::indexed(items)
    }

    fn unknown(&mut self, domain: &Value, title: String) -> Result<Value> {
        domain.items()?;
        let scalars = self.expansion.flat(domain)?;
        let values = scalars.iter().map(|&own| self.expansion.known(own, "a domain"));
        let (values, number) = (sorted_set(values.collect::<Result<_>>()?), self.has_names.len());
        bail_if!(values.is_empty(), "{title} has no value to take");
        let refusal =
            || Error::undecided(format_args!("there are more than {MOST_UNKNOWNS} unknowns"));
        bail_if!(number == MOST_UNKNOWNS, refusal());
        let is_name = Expansion::are_names(&scalars)?;
        self.has_names.push(is_name);
        self.groups.push(Group { title, unknowns: number..number + 1, row: 1 });
        Ok(Value::Scalar(Scalar { term: self.expansion.model.add_unknown(&values), is_name }))
    }
}
