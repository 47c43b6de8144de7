//! Expands expressions, with their lists and loops, into the terms of a model.

use std::collections::BTreeMap;
use std::rc::Rc;

use parlour_puzzle_rules::arrangement::{Model, Operator, Term};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Result, bail, bail_if, unknown_name};

use super::syntax::{Clause, Expression};

/// The most expressions that are worked out, and items that are gone through, for one file.
const MOST_WORK: usize = 5_000_000;
const DEEPEST_LIST: usize = 40;
const FUNCTIONS: [&str; 8] = ["sum", "count", "all", "any", "min", "max", "abs", "different"];

/// A number or a truth; or a name, which stands as its place among all names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Scalar {
    pub(super) term: Term,
    pub(super) is_name: bool,
}

#[derive(Clone)]
pub(super) enum Value {
    Scalar(Scalar),
    /// Each item with its index, and how deep lists go within this one.
    List(Rc<[(Scalar, Value)]>, usize),
}

impl Value {
    pub(super) fn number(term: Term) -> Self {
        Self::Scalar(Scalar { term, is_name: false })
    }

    pub(super) fn indexed(items: Vec<(Scalar, Self)>) -> Result<Self> {
        let depths =
            items.iter().map(|item| if let Self::List(_, depth) = item.1 { depth } else { 0 });
        let depth = 1 + depths.max().unwrap_or(0);
        bail_if!(depth > DEEPEST_LIST, "this is nested too deeply");
        Ok(Self::List(items.into(), depth))
    }

    pub(super) fn scalar(&self) -> Result<Scalar> {
        let Self::Scalar(scalar) = self else { bail!("expected one value, but found a list") };
        Ok(*scalar)
    }

    pub(super) fn items(&self) -> Result<&[(Scalar, Self)]> {
        let Self::List(items, _) = self else {
            bail!("expected a list, such as 1..9, but found one value")
        };
        Ok(items)
    }
}

#[derive(Default)]
pub(super) struct Expansion<'a> {
    pub(super) model: Model,
    pub(super) names: Vec<String>,
    pub(super) defined: BTreeMap<&'a str, Value>,
    /// The variables of the loops that are open, the innermost last.
    pub(super) bound: Vec<(&'a str, Value)>,
    work: usize,
}

impl<'a> Expansion<'a> {
    pub(super) fn spend(&mut self, work: usize) -> Result<()> {
        self.work = self.work.saturating_add(work);
        let refusal = || format!("written out, the puzzle has more than {MOST_WORK} terms");
        bail_if!(self.work > MOST_WORK, Error::undecided(refusal()));
        self.model.terms.fault.map_or(Ok(()), |cause| Err(Error::input(cause)))
    }

    pub(super) fn constant(&mut self, value: i64) -> Value {
        Value::number(self.model.terms.constant(value))
    }

    /// Its items are numbered from 1.
    fn list(&mut self, items: Vec<Value>) -> Result<Value> {
        let mut index = |number| Scalar { term: self.model.terms.constant(number), is_name: false };
        Value::indexed((1..).map(&mut index).zip(items).collect())
    }

    /// The values in `value` and in the lists within it.
    pub(super) fn flat(&mut self, value: &Value) -> Result<Vec<Scalar>> {
        let (mut found, mut waiting) = (Vec::new(), vec![value]);
        while let Some(value) = waiting.pop() {
            self.spend(1)?;
            match value {
                Value::Scalar(scalar) => found.push(*scalar),
                Value::List(items, _) => waiting.extend(items.iter().rev().map(|item| &item.1)),
            }
        }
        Ok(found)
    }

    /// The value of something that must not depend on the unknowns.
    pub(super) fn known(&self, scalar: Scalar, what: &str) -> Result<i64> {
        let refusal = || Error::input(format_args!("{what} cannot depend on an unknown"));
        self.model.terms.value(scalar.term).ok_or_else(refusal)
    }

    pub(super) fn text(&self, value: i64, is_name: bool) -> String {
        if is_name { self.names[value as usize].clone() } else { value.to_string() }
    }

    pub(super) fn numeric(scalar: Scalar) -> Result<Term> {
        bail_if!(scalar.is_name, "a name is not a number: it can only be equal to another, or not");
        Ok(scalar.term)
    }

    pub(super) fn truth(&self, scalar: Scalar) -> Result<Term> {
        let extent = self.model.terms.extent(scalar.term);
        let is_truth = !scalar.is_name && extent.low >= 0 && extent.high <= 1;
        bail_if!(!is_truth, "expected something that is true or false, such as a comparison");
        Ok(scalar.term)
    }

    /// Whether they are names. All are, or none.
    pub(super) fn are_names(scalars: &[Scalar]) -> Result<bool> {
        let is_mixed = scalars.iter().any(|own| own.is_name != scalars[0].is_name);
        bail_if!(is_mixed, "a name and a number cannot be compared, or take each other's place");
        Ok(scalars.first().is_some_and(|first| first.is_name))
    }

    fn look_up(&self, word: &str) -> Option<Value> {
        let bound = self.bound.iter().rev().find(|own| own.0 == word).map(|own| &own.1);
        bound.or(self.defined.get(word)).cloned()
    }

    pub(super) fn expand(&mut self, expression: &Expression<'a>) -> Result<Value> {
        let value = match expression {
            Expression::Number(number) => self.constant(*number),
            Expression::Word(word) => self.look_up(word).ok_or_else(|| {
                let bound = self.bound.iter().map(|own| own.0).filter(|name| !name.is_empty());
                unknown_name("word", word, bound.chain(self.defined.keys().copied()))
            })?,
            Expression::List { items, has_names } => {
                let mut values = Vec::new();
                for item in items {
                    if let (Expression::Word(word), true) = (item, has_names)
                        && self.look_up(word).is_none()
                    {
                        let term = self.model.terms.constant(self.names.len() as i64);
                        self.names.push((*word).into());
                        self.defined.insert(word, Value::Scalar(Scalar { term, is_name: true }));
                    }
                    values.push(self.expand(item)?);
                }
                self.list(values)?
            }
            Expression::Each(body, clauses) => {
                let mut values = Vec::new();
                self.each(body, clauses, &mut values)?;
                self.list(values)?
            }
            Expression::Call("if", parts) => {
                let condition = self.expand(&parts[0])?.scalar()?;
                match self.model.terms.value(self.truth(condition)?) {
                    Some(truth) => self.expand(&parts[2 - truth as usize])?,
                    None => {
                        let branches = [self.expand(&parts[2])?, self.expand(&parts[1])?];
                        self.element(condition.term, &branches)?
                    }
                }
            }
            Expression::Call(name, arguments) => {
                let values = arguments.iter().map(|own| self.expand(own)).collect::<Result<_>>()?;
                self.call(name, values)?
            }
            Expression::Chain(first, rest) => self.chain(first, rest)?,
        };
        self.spend(1).map(|()| value)
    }

    fn each(
        &mut self,
        body: &Expression<'a>,
        clauses: &[Clause<'a>],
        found: &mut Vec<Value>,
    ) -> Result<()> {
        match clauses.split_first() {
            None => found.push(self.expand(body)?),
            Some((Clause::If(condition), rest)) => {
                let condition = self.expand(condition)?.scalar()?;
                self.truth(condition)?;
                if self.known(condition, "an `if` after a `for`, unlike `if ... then ... else`,")?
                    == 1
                {
                    self.each(body, rest, found)?;
                }
            }
            Some((Clause::For(name, list), rest)) => {
                for (_, item) in self.expand(list)?.items()? {
                    self.bound.push((name, item.clone()));
                    self.each(body, rest, found)?;
                    self.bound.pop();
                }
            }
        }
        Ok(())
    }

    fn call(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        if let ("->" | "<->", [from, to]) = (name, &arguments[..]) {
            let (from, to) = (self.flat(from)?, self.flat(to)?);
            let (left, right) = (from.len(), to.len());
            bail_if!(left != right, "the two sides have {left} and {right} items");
            let ways = if name == "->" { 2 } else { 4 };
            let pairs =
                from.into_iter().zip(to).flat_map(|(a, b)| [a, b, b, a].into_iter().take(ways));
            return self.list(pairs.map(Value::Scalar).collect());
        }
        let arguments = self.list(arguments)?;
        let scalars = self.flat(&arguments)?;
        let as_term = |&scalar: &Scalar| match name {
            "not" | "count" | "all" | "any" => self.truth(scalar),
            "different" => Ok(scalar.term),
            _ => Self::numeric(scalar),
        };
        let mut operands = scalars.iter().map(as_term).collect::<Result<Vec<_>>>()?;
        let terms = &mut self.model.terms;
        Ok(Value::number(match (name, &operands[..]) {
            ("not", &[truth]) => terms.not(truth),
            ("-", &[term]) => terms.sum(0, &[(term, -1)]),
            ("abs", &[term]) => {
                operands.extend([terms.sum(0, &[(term, -1)]), terms.constant(0)]);
                terms.apply(Operator::Max, operands)
            }
            ("not" | "-" | "abs", _) => bail!("{} takes one value", quoted(name)),
            ("sum" | "count", all) => {
                terms.sum(0, &Vec::from_iter(all.iter().map(|&own| (own, 1))))
            }
            ("all" | "different", []) => terms.constant(1),
            ("any", []) => terms.constant(0),
            ("min" | "max", []) => bail!("{} needs a value", quoted(name)),
            ("all" | "min", _) => terms.apply(Operator::Min, operands),
            ("any" | "max", _) => terms.apply(Operator::Max, operands),
            ("different", _) => {
                let (pairs, _) = (operands.len().pow(2) / 4, Self::are_names(&scalars)?);
                self.spend(pairs)?;
                self.model.terms.apply(Operator::Different, operands)
            }
            _ => return Err(unknown_name("function", name, FUNCTIONS)),
        }))
    }

    fn chain(&mut self, first: &Expression<'a>, rest: &[(&str, Expression<'a>)]) -> Result<Value> {
        let (mut left, mut comparisons) = (self.expand(first)?, Vec::new());
        for &(operator, ref right) in rest {
            if let "and" | "or" | "implies" = operator {
                let (mut truth, is_and) = (self.truth(left.scalar()?)?, operator == "and");
                if operator == "implies" {
                    truth = self.model.terms.not(truth);
                }
                left = Value::number(truth);
                // What is settled by its left side may guard an index on its right.
                if self.model.terms.value(truth) != Some((!is_and).into()) {
                    let both = vec![left, Value::Scalar(self.expand(right)?.scalar()?)];
                    left = self.call(if is_and { "all" } else { "any" }, both)?;
                }
                continue;
            }
            let right = self.expand(right)?;
            left = match operator {
                "[" => self.item(left.items()?, right.scalar()?)?,
                "==" | "=" | "!=" | "<" | "<=" | ">" | ">=" | "in" => {
                    comparisons.push(self.compare(&left, operator, &right)?);
                    right
                }
                _ => self.calculate(left.scalar()?, operator, right.scalar()?)?,
            };
        }
        if comparisons.is_empty() { Ok(left) } else { self.call("all", comparisons) }
    }

    fn compare(&mut self, left: &Value, operator: &str, right: &Value) -> Result<Value> {
        if operator == "in" {
            let equal = |(_, item): &(_, Value)| self.compare(left, "==", item);
            let equal = right.items()?.iter().map(equal).collect::<Result<_>>()?;
            return self.call("any", equal);
        }
        let (one, other) = (left.scalar()?, right.scalar()?);
        Self::are_names(&[one, other])?;
        let [low, high] = match operator {
            "<" => [i64::MIN, -1],
            "<=" => [i64::MIN, 0],
            ">" => [1, i64::MAX],
            ">=" => [0, i64::MAX],
            _ => [0, 0],
        };
        if low != high {
            Self::numeric(one)?;
        }
        let terms = &mut self.model.terms;
        let (one, other) = match terms.value(one.term) {
            Some(_) if low == high => (other, one),
            _ => (one, other),
        };
        let difference = terms.sum(0, &[(one.term, 1), (other.term, -1)]);
        let truth = terms.within(difference, low, high);
        Ok(Value::number(if operator == "!=" { terms.not(truth) } else { truth }))
    }

    fn calculate(&mut self, left: Scalar, operator: &str, right: Scalar) -> Result<Value> {
        let (one, other) = (Self::numeric(left)?, Self::numeric(right)?);
        if operator == ".." {
            let range = self.known(left, "a range")?..=self.known(right, "a range")?;
            self.spend(range.size_hint().0.saturating_mul(10))?;
            let items = range.map(|number| self.constant(number)).collect();
            return self.list(items);
        }
        let terms = &mut self.model.terms;
        Ok(Value::number(match operator {
            "+" => terms.sum(0, &[(one, 1), (other, 1)]),
            "-" => terms.sum(0, &[(one, 1), (other, -1)]),
            "*" => terms.apply(Operator::Product, vec![one, other]),
            "^" => {
                let power = terms.value(other).filter(|power| (0..=60).contains(power));
                let Some(power) = power else { bail!("a power is a constant from 0 to 60") };
                let unit = terms.constant(1);
                (0..power)
                    .fold(unit, |product, _| terms.apply(Operator::Product, vec![product, one]))
            }
            _ if terms.extent(other).low < 1 => {
                bail!("a divisor must be at least 1, whatever the unknowns")
            }
            "//" => terms.apply(Operator::Quotient, vec![one, other]),
            _ => terms.apply(Operator::Remainder, vec![one, other]),
        }))
    }

    fn item(&mut self, items: &[(Scalar, Value)], index: Scalar) -> Result<Value> {
        let extent = self.model.terms.extent(index.term);
        self.spend(items.len() / 100)?;
        if let Some((_, item)) = items.iter().find(|item| item.0 == index) {
            return Ok(item.clone());
        }
        // An unknown need not take every value between its bounds.
        let unknown = self.model.unknowns.get(extent.last).filter(|own| own.term == index.term);
        let domain = unknown.map(|own| own.domain.clone());
        let mut picked = Vec::new();
        for value in extent.low..=extent.high {
            self.spend(1 + items.len() / 100)?;
            let own = Scalar { term: self.model.terms.constant(value), ..index };
            let is_gap = domain
                .as_ref()
                .is_some_and(|all| all.binary_search_by_key(&value, |own| own.0).is_err());
            match (items.iter().find(|item| item.0 == own), picked.last()) {
                (Some((_, item)), _) => picked.push(item),
                (None, Some(&before)) if is_gap => picked.push(before),
                _ => {
                    let verb = if extent.low == extent.high { "is" } else { "may be" };
                    bail!(
                        "an index {verb} {}, and the list has no such item",
                        self.text(value, index.is_name)
                    )
                }
            }
        }
        let place = self.model.terms.sum(-extent.low, &[(index.term, 1)]);
        self.element(place, &Vec::from_iter(picked.into_iter().cloned()))
    }

    /// The one of `items` at `place`, from 0. Of lists, it is taken item by item.
    fn element(&mut self, place: Term, items: &[Value]) -> Result<Value> {
        self.spend(items.len())?;
        if let Value::List(first, _) = &items[0] {
            let mut picked = Vec::new();
            for (number, &(index, _)) in first.iter().enumerate() {
                let of = |list: &Value| match list.items()? {
                    own if own.len() == first.len() && own[number].0 == index => {
                        Ok(own[number].1.clone())
                    }
                    _ => Err(Error::input(
                        "an unknown can pick only among lists with the same indices",
                    )),
                };
                picked.push((
                    index,
                    self.element(place, &items.iter().map(of).collect::<Result<Vec<_>>>()?)?,
                ));
            }
            return Value::indexed(picked);
        }
        let scalars = items.iter().map(Value::scalar).collect::<Result<Vec<_>>>()?;
        let operands = [place].into_iter().chain(scalars.iter().map(|own| own.term)).collect();
        let (term, is_name) =
            (self.model.terms.apply(Operator::Element, operands), Self::are_names(&scalars)?);
        Ok(Value::Scalar(Scalar { term, is_name }))
    }
}
