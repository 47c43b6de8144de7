//! Integer expressions over unknowns. Each is stored once and simplified as it is made. A truth is 1 or 0.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use parlour_rules::sort_by;

/// No value is further from 0, so that no sum or difference of two overflows.
const LARGEST: i128 = 1 << 60;
/// Keeps recursion over terms well within a thread's stack.
const DEEPEST: u32 = 300;

/// A place in [`Terms`]. Operands come before what is made of them.
pub type Term = usize;

/// What to do with some operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// Of two.
    Product,
    /// The first over the second, which is positive, rounded down.
    Quotient,
    /// What that leaves.
    Remainder,
    /// The least.
    Min,
    /// The greatest.
    Max,
    /// Whether the one operand lies between these, both included.
    Within(i64, i64),
    /// The first picks one of the others, counted from 0.
    Element,
    /// Whether no two are equal.
    Different,
}

/// One expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A number.
    Constant(i64),
    /// The unknown with this number.
    Unknown(usize),
    /// A constant, and terms with their coefficients.
    Sum(i64, Vec<(Term, i64)>),
    /// An operator and its operands.
    Apply(Operator, Vec<Term>),
}

/// What is known of a term without the values of its unknowns.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// It is never less.
    pub low: i64,
    /// It is never more.
    pub high: i64,
    /// The first unknown in it; past them all if it has none.
    pub first: usize,
    /// The last unknown in it, or 0.
    pub last: usize,
    depth: u32,
}

/// The expressions of one puzzle.
#[derive(Clone, Default)]
pub struct Terms {
    nodes: IndexMap<Node, Extent, RandomState>,
    /// Why some term could not be made. It and all later ones are then void.
    pub fault: Option<&'static str>,
}

impl Terms {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// How `term` is made.
    pub fn node(&self, term: Term) -> &Node {
        self.nodes.get_index(term).expect("a term of this store").0
    }

    /// Its bounds and its unknowns.
    pub fn extent(&self, term: Term) -> Extent {
        self.nodes[term]
    }

    /// Its value, if it can have only one.
    pub fn value(&self, term: Term) -> Option<i64> {
        let Extent { low, high, .. } = self.extent(term);
        (low == high).then_some(low)
    }

    fn bounds(&self, term: Term) -> [i128; 2] {
        [self.extent(term).low.into(), self.extent(term).high.into()]
    }

    fn refuse(&mut self, cause: &'static str) -> Term {
        self.fault = Some(cause);
        self.constant(1)
    }

    /// A number.
    pub fn constant(&mut self, value: i64) -> Term {
        let extent = Extent { low: value, high: value, first: usize::MAX, last: 0, depth: 0 };
        self.nodes.insert_full(Node::Constant(value), extent).0
    }

    /// The unknown with this `number`, whose values lie from `low` to `high`.
    pub fn unknown(&mut self, number: usize, low: i64, high: i64) -> Term {
        let extent = Extent { low, high, first: number, last: number, depth: 0 };
        self.nodes.insert_full(Node::Unknown(number), extent).0
    }

    fn intern(&mut self, node: Node, operands: &[Term], [low, high]: [i128; 2]) -> Term {
        if low < -LARGEST || high > LARGEST {
            return self.refuse("a number here may pass 10^18");
        }
        let (low, high) = (low as i64, high as i64);
        let mut extent = Extent { low, high, first: usize::MAX, last: 0, depth: 0 };
        for own in operands.iter().map(|&operand| self.extent(operand)) {
            (extent.first, extent.last) = (extent.first.min(own.first), extent.last.max(own.last));
            extent.depth = extent.depth.max(own.depth + 1);
        }
        match extent.depth {
            _ if low == high => self.constant(low),
            DEEPEST.. => self.refuse("this is nested too deeply"),
            _ => self.nodes.insert_full(node, extent).0,
        }
    }

    /// `constant` plus each term times its coefficient.
    pub fn sum(&mut self, constant: i64, parts: &[(Term, i64)]) -> Term {
        // Bounding this bounds every partial sum, in any order.
        let magnitude = |&(term, factor): &(Term, i64)| {
            let [low, high] = self.bounds(term);
            (low.abs().max(high.abs()) * i128::from(factor).abs()).min(2 * LARGEST)
        };
        if parts.iter().map(magnitude).sum::<i128>() + i128::from(constant).abs() > LARGEST {
            return self.refuse("a number here may pass 10^18");
        }
        let (mut constant, mut flat) = (i128::from(constant), Vec::new());
        for &(term, factor) in parts {
            let factor = i128::from(factor);
            match (self.value(term), self.node(term)) {
                (Some(value), _) => constant += factor * i128::from(value),
                (_, Node::Sum(own, inner)) => {
                    constant += factor * i128::from(*own);
                    flat.extend(inner.iter().map(|&(term, own)| (term, factor * i128::from(own))));
                }
                _ => flat.push((term, factor)),
            }
        }
        sort_by(&mut flat, Ord::cmp);
        let (mut bounds, mut size, mut parts) = ([constant; 2], constant.abs(), Vec::new());
        for like in flat.chunk_by(|one, other| one.0 == other.0) {
            let factor = like.iter().fold(0, |sum: i128, part| sum.saturating_add(part.1));
            let factor = factor.clamp(-2 * LARGEST, 2 * LARGEST);
            let [one, other] = self.bounds(like[0].0).map(|bound| bound * factor);
            size += one.abs().max(other.abs());
            if size > LARGEST {
                return self.refuse("a number here may pass 10^18");
            }
            bounds = [bounds[0] + one.min(other), bounds[1] + one.max(other)];
            parts.extend((factor != 0).then_some((like[0].0, factor as i64)));
        }
        if let (0, [(only, 1)]) = (constant, &parts[..]) {
            return *only;
        }
        let operands = Vec::from_iter(parts.iter().map(|part| part.0));
        self.intern(Node::Sum(constant as i64, parts), &operands, bounds)
    }

    /// Whether `term` lies from `low` to `high`.
    pub fn within(&mut self, term: Term, low: i64, high: i64) -> Term {
        let own = self.extent(term);
        let (low, high) = (low.max(own.low), high.min(own.high));
        match self.node(term) {
            _ if low > high => self.constant(0),
            _ if (low, high) == (own.low, own.high) => self.constant(1),
            Node::Sum(constant, parts) if *constant != 0 => {
                let (constant, parts) = (*constant, parts.clone());
                let rest = self.sum(0, &parts);
                self.within(rest, low - constant, high - constant)
            }
            _ => self.intern(Node::Apply(Operator::Within(low, high), vec![term]), &[term], [0, 1]),
        }
    }

    /// The opposite of a truth.
    pub fn not(&mut self, truth: Term) -> Term {
        self.sum(1, &[(truth, -1)])
    }

    /// `operator` of `operands`, of which there is at least one.
    pub fn apply(&mut self, operator: Operator, mut operands: Vec<Term>) -> Term {
        let values = operands.iter().map(|&operand| self.value(operand));
        if let Some(values) = values.collect::<Option<Vec<_>>>()
            && operator != Operator::Product
        {
            return self.constant(operator.of(&values));
        }
        let corners = |terms: &Self, operation: fn(i128, i128) -> i128| {
            let ([a, b], [c, d]) = (terms.bounds(operands[0]), terms.bounds(operands[1]));
            hull([(a, c), (a, d), (b, c), (b, d)].into_iter().map(|(x, y)| [operation(x, y); 2]))
        };
        let bounds = match operator {
            Operator::Within(low, high) => return self.within(operands[0], low, high),
            Operator::Product => match (self.value(operands[0]), self.value(operands[1])) {
                (Some(factor), _) => return self.sum(0, &[(operands[1], factor)]),
                (_, Some(factor)) => return self.sum(0, &[(operands[0], factor)]),
                _ => corners(self, |one, other| one * other),
            },
            Operator::Quotient => corners(self, i128::div_euclid),
            Operator::Remainder => [0, self.bounds(operands[1])[1] - 1],
            Operator::Element => match self.value(operands[0]) {
                Some(index) => return operands[1 + index as usize],
                None => hull(operands[1..].iter().map(|&item| self.bounds(item))),
            },
            Operator::Min | Operator::Max => return self.extreme(operator, &operands),
            Operator::Different => {
                sort_by(&mut operands, Ord::cmp);
                let has_twins = operands.windows(2).any(|pair| pair[0] == pair[1]);
                [i128::from(operands.len() == 1), i128::from(!has_twins)]
            }
        };
        self.intern(Node::Apply(operator, operands.clone()), &operands, bounds)
    }

    /// Leaves out the operands that can never pass some other one.
    fn extreme(&mut self, operator: Operator, operands: &[Term]) -> Term {
        let mut flat = Vec::new();
        for &operand in operands {
            match self.node(operand) {
                Node::Apply(own, inner) if *own == operator => flat.extend(inner),
                _ => flat.push(operand),
            }
        }
        // The least is minus the greatest of the negatives.
        let upward = |[low, high]: [i128; 2]| match operator {
            Operator::Max => [low, high],
            _ => [-high, -low],
        };
        let bounds = |term: Term| upward(self.bounds(term));
        let surest = flat.iter().copied().max_by_key(|&term| bounds(term)).unwrap_or_default();
        let low = bounds(surest)[0];
        flat.retain(|&term| term == surest || bounds(term)[1] > low);
        sort_by(&mut flat, Ord::cmp);
        flat.dedup();
        let high = hull(flat.iter().map(|&term| bounds(term)))[1];
        match flat[..] {
            [only] => only,
            _ => self.intern(Node::Apply(operator, flat.clone()), &flat, upward([low, high])),
        }
    }

    /// `term` with some unknowns replaced, of which none comes after `last`. `done` maps their terms to
    /// what replaces them, within their bounds, and keeps what is worked out here.
    pub fn substitute(&mut self, term: Term, last: usize, done: &mut HashMap<Term, Term>) -> Term {
        if self.extent(term).first > last {
            return term;
        } else if let Some(&known) = done.get(&term) {
            return known;
        }
        let mut replace =
            |terms: &mut Self, own: &mut Term| *own = terms.substitute(*own, last, done);
        let made = match self.node(term).clone() {
            Node::Constant(_) | Node::Unknown(_) => term,
            Node::Sum(constant, mut parts) => {
                parts.iter_mut().for_each(|part| replace(self, &mut part.0));
                self.sum(constant, &parts)
            }
            Node::Apply(operator, mut operands) => {
                operands.iter_mut().for_each(|operand| replace(self, operand));
                self.apply(operator, operands)
            }
        };
        done.insert(term, made);
        made
    }

    /// Numbers the unknowns by their places in `order`. Returns what each term has become.
    pub(super) fn renumber(&mut self, order: &[usize]) -> Vec<Term> {
        let mut moved: Vec<Term> = Vec::new();
        for (node, Extent { low, high, .. }) in std::mem::take(&mut self.nodes) {
            moved.push(match node {
                Node::Constant(value) => self.constant(value),
                Node::Unknown(old) => {
                    self.unknown(order.iter().take_while(|&&own| own != old).count(), low, high)
                }
                Node::Sum(constant, parts) => self.sum(
                    constant,
                    &Vec::from_iter(parts.iter().map(|part| (moved[part.0], part.1))),
                ),
                Node::Apply(operator, operands) => {
                    self.apply(operator, operands.iter().map(|&own| moved[own]).collect())
                }
            });
        }
        moved
    }

    /// The value of every term, if the unknowns have these `values`.
    pub fn evaluate(&self, values: &[i64]) -> Vec<i64> {
        let mut all: Vec<i64> = Vec::new();
        for node in self.nodes.keys() {
            all.push(match node {
                Node::Constant(value) => *value,
                Node::Unknown(number) => values[*number],
                Node::Sum(constant, parts) => {
                    constant + parts.iter().map(|&(term, factor)| all[term] * factor).sum::<i64>()
                }
                Node::Apply(operator, operands) => {
                    operator.of(&Vec::from_iter(operands.iter().map(|&operand| all[operand])))
                }
            });
        }
        all
    }
}

impl Operator {
    fn of(self, values: &[i64]) -> i64 {
        let first = values[0];
        match self {
            Self::Product => first * values[1],
            Self::Quotient => first.div_euclid(values[1]),
            Self::Remainder => first.rem_euclid(values[1]),
            Self::Min => values.iter().fold(first, |least, &own| least.min(own)),
            Self::Max => values.iter().fold(first, |most, &own| most.max(own)),
            Self::Within(low, high) => (low..=high).contains(&first).into(),
            Self::Element => values[1 + first as usize],
            Self::Different => (1..values.len()).all(|n| !values[..n].contains(&values[n])).into(),
        }
    }
}

fn hull(ranges: impl Iterator<Item = [i128; 2]>) -> [i128; 2] {
    ranges.fold([i128::MAX, i128::MIN], |all, own| [all[0].min(own[0]), all[1].max(own[1])])
}
