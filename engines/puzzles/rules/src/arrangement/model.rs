//! Unknowns with finite domains, and constraints on them.

use foldhash::{HashMap, HashSet};

use super::{Node, Operator, Term, Terms};

/// A value for an unknown, or a placement of a piece. A solution is some of them in rising order.
pub type Choice = u32;

/// One unknown of a [`Model`].
#[derive(Clone)]
pub struct Unknown {
    /// What stands for it in other terms.
    pub term: Term,
    /// Its values in rising order, each with the choice that it is. Choices rise through all unknowns.
    pub domain: Vec<(i64, Choice)>,
}

/// A constraint satisfaction problem.
#[derive(Clone, Default)]
pub struct Model {
    /// All its expressions.
    pub terms: Terms,
    /// In the order in which they are tried. There is at least one.
    pub unknowns: Vec<Unknown>,
    /// Each must be true.
    pub constraints: Vec<Term>,
}

impl Model {
    /// How many choices there are.
    pub fn choices(&self) -> usize {
        let last = self.unknowns.last().and_then(|unknown| unknown.domain.last());
        last.map_or(0, |&(_, choice)| choice as usize + 1)
    }

    /// Adds an unknown whose `values` are in rising order, and not none.
    pub fn add_unknown(&mut self, values: &[i64]) -> Term {
        let term = self.terms.unknown(self.unknowns.len(), values[0], values[values.len() - 1]);
        let domain = values.iter().copied().zip(self.choices() as Choice..).collect();
        self.unknowns.push(Unknown { term, domain });
        term
    }

    /// Adds a constraint or, if it is a conjunction, its parts.
    pub fn require(&mut self, truth: Term) {
        match self.terms.node(truth) {
            Node::Apply(Operator::Min, parts) => self.constraints.extend(parts),
            Node::Constant(1) => {}
            _ => self.constraints.push(truth),
        }
    }

    /// The number of the unknown that `choice` is for, and the value that it gives it.
    pub fn meaning(&self, choice: Choice) -> (usize, i64) {
        let number = self.unknowns.partition_point(|unknown| unknown.domain[0].1 <= choice) - 1;
        let domain = &self.unknowns[number].domain;
        (number, domain[(choice - domain[0].1) as usize].0)
    }

    /// The value of every term in `solution`.
    pub fn evaluate(&self, solution: &[Choice]) -> Vec<i64> {
        self.terms.evaluate(&Vec::from_iter(solution.iter().map(|&own| self.meaning(own).1)))
    }

    fn substitute(&mut self, mut done: HashMap<Term, Term>) {
        for constraint in std::mem::take(&mut self.constraints) {
            let made = self.terms.substitute(constraint, self.unknowns.len(), &mut done);
            self.require(made);
        }
    }

    /// The same solutions, with each constraint on a single unknown worked into its domain.
    pub(super) fn narrowed(mut self) -> Self {
        let Self { terms, unknowns, constraints } = &mut self;
        constraints.retain(|&constraint| {
            let extent = terms.extent(constraint);
            if extent.first == extent.last {
                let Unknown { term, domain } = &mut unknowns[extent.last];
                domain.retain(|&(value, _)| {
                    let done = &mut HashMap::from_iter([(*term, terms.constant(value))]);
                    let truth = terms.substitute(constraint, extent.last, done);
                    terms.value(truth) == Some(1)
                });
            }
            extent.first != extent.last
        });
        let settled = unknowns.iter().filter(|unknown| unknown.domain.len() == 1);
        let done = settled.map(|own| (own.term, terms.constant(own.domain[0].0))).collect();
        self.substitute(done);
        self
    }

    /// The same solutions, with each unknown moved up to where a linear equation leaves it only one value.
    pub(super) fn reordered(mut self) -> Self {
        let terms = &self.terms;
        let unknowns_of = |&constraint: &Term| {
            let Node::Apply(Operator::Within(low, high), operands) = terms.node(constraint) else {
                return None;
            };
            let (Node::Sum(_, parts), true) = (terms.node(operands[0]), low == high) else {
                return None;
            };
            let number = |part: &(Term, i64)| {
                if let Node::Unknown(own) = terms.node(part.0) { Some(*own) } else { None }
            };
            parts.iter().map(number).collect::<Option<Vec<_>>>()
        };
        let mut equations = Vec::from_iter(self.constraints.iter().filter_map(unknowns_of));
        let (mut waiting, mut order) = (Vec::from_iter(0..self.unknowns.len()), Vec::new());
        while let Some(&first) = waiting.first() {
            let next = equations.iter().find(|own| own.len() == 1).map_or(first, |own| own[0]);
            equations
                .iter_mut()
                .chain([&mut waiting])
                .for_each(|list| list.retain(|&own| own != next));
            order.push(next);
        }
        if !order.is_sorted() {
            let moved = self.terms.renumber(&order);
            self.constraints.iter_mut().for_each(|own| *own = moved[*own]);
            self.unknowns.iter_mut().for_each(|own| own.term = moved[own.term]);
            self.unknowns = order.iter().map(|&number| self.unknowns[number].clone()).collect();
        }
        self
    }

    /// For each unknown: the choices that `symmetry` turns into its own, by their meaning.
    fn sources(&self, symmetry: &[Choice]) -> Vec<Vec<(usize, i64)>> {
        let mut inverse = vec![0; symmetry.len()];
        (0..).zip(symmetry).for_each(|(from, &to)| inverse[to as usize] = from);
        let source = |&(_, choice): &(i64, Choice)| self.meaning(inverse[choice as usize]);
        self.unknowns.iter().map(|unknown| unknown.domain.iter().map(source).collect()).collect()
    }

    /// The unknown whose value that with this `number` simply takes over, if there is one.
    fn whole_source(&self, number: usize, sources: &[(usize, i64)]) -> Option<usize> {
        let (from, domain) = (sources[0].0, &self.unknowns[number].domain);
        let is_kept = sources.iter().zip(domain).all(|(source, own)| *source == (from, own.0));
        (is_kept && self.unknowns[from].domain.len() == domain.len()).then_some(from)
    }

    fn holds(&mut self, (number, value): (usize, i64)) -> Term {
        self.terms.within(self.unknowns[number].term, value, value)
    }

    /// A model with as many solutions as `symmetry` leaves unchanged.
    pub(super) fn fixed_by(mut self, symmetry: &[Choice]) -> Self {
        let mut equal = Vec::from_iter(0..self.unknowns.len());
        for (number, sources) in self.sources(symmetry).into_iter().enumerate() {
            if let Some(from) = self.whole_source(number, &sources) {
                let (low, high) = (equal[from].min(equal[number]), equal[from].max(equal[number]));
                equal.iter_mut().filter(|own| **own == high).for_each(|own| *own = low);
                continue;
            }
            for (source, (value, _)) in
                sources.into_iter().zip(self.unknowns[number].domain.clone())
            {
                let parts = [(self.holds(source), 1), (self.holds((number, value)), -1)];
                let difference = self.terms.sum(0, &parts);
                let agree = self.terms.within(difference, 0, 0);
                self.require(agree);
            }
        }
        let term = |number: usize| self.unknowns[number].term;
        let done = equal.iter().enumerate().map(|(own, &first)| (term(own), term(first))).collect();
        self.substitute(done);
        // No constraint holds the others any longer, so they must not multiply the count.
        for (number, unknown) in self.unknowns.iter_mut().enumerate() {
            unknown.domain.truncate(if equal[number] == number { usize::MAX } else { 1 });
        }
        self
    }

    /// A model of the solutions that `symmetry` turns into something that is none.
    pub(super) fn broken_by(mut self, symmetry: &[Choice]) -> Self {
        let (mut images, mut needs) = (HashMap::default(), vec![self.terms.constant(1)]);
        for (number, sources) in self.sources(symmetry).into_iter().enumerate() {
            let Unknown { term, domain } = self.unknowns[number].clone();
            if let Some(from) = self.whole_source(number, &sources) {
                images.insert(term, self.unknowns[from].term);
                continue;
            }
            let (low, mut ones, mut values) = (self.terms.constant(domain[0].0), vec![], vec![]);
            for (source, (value, _)) in sources.into_iter().zip(domain) {
                let (truth, value) = (self.holds(source), self.terms.constant(value));
                ones.push((truth, 1));
                values.push(self.terms.apply(Operator::Element, vec![truth, low, value]));
            }
            let count = self.terms.sum(0, &ones);
            needs.push(self.terms.within(count, 1, 1));
            images.insert(term, self.terms.apply(Operator::Max, values));
        }
        // Most symmetries only put the constraints in another order, and then there is nothing to search.
        let mut after = self.clone();
        after.substitute(images);
        let known = HashSet::from_iter(self.constraints.iter().copied());
        needs.extend(after.constraints.iter().filter(|own| !known.contains(own)));
        self.terms = after.terms;
        let all = self.terms.apply(Operator::Min, needs);
        let broken = self.terms.not(all);
        self.require(broken);
        self
    }
}
