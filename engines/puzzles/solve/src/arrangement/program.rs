//! A model compiled to straight-line code for each unknown.
//!
//! Each term is worked out as soon as its last unknown has a value, and a sum or the like one operand at a
//! time. A state is the registers that later code reads. Every register has bounds, and a value outside them
//! ends the branch.

use parlour_puzzle_rules::arrangement::{Choice, Model, Node, Operator, Term};
use parlour_rules::sort_by_key;

use super::search::{Emit, Levels};

/// The values that one register can mark as used.
const SET_BITS: i64 = 62;
/// Terms that must differ over a wider range are compared in pairs.
const WIDEST_SET: i64 = 8 * SET_BITS;

type Register = usize;
type Bounds = [i64; 2];

/// What to do with two registers, `a` and `b`.
#[derive(Clone, Copy)]
enum Operation {
    /// `a` plus this multiple of `b`.
    Add(i64),
    Product,
    Quotient,
    Remainder,
    Min,
    Max,
    Unequal,
    /// Whether `a` lies within these.
    Within(Bounds),
    /// The register at the place `a` in the list with this number.
    Element(usize),
    /// Marks `b` in the set `a`, whose lowest bit is for this value. It gives -1 if that was marked before.
    Mark(i64),
}

struct Instruction {
    operation: Operation,
    operands: [Register; 2],
    target: Register,
    bounds: Bounds,
}

/// Where a state holds a register.
struct Field {
    register: Register,
    word: usize,
    shift: u32,
    mask: u64,
    low: i64,
}

#[derive(Default)]
struct Level {
    /// The register of the unknown, and its values.
    unknown: Register,
    domain: Vec<(i64, Choice)>,
    code: Vec<Instruction>,
    /// The state after it.
    fields: Vec<Field>,
}

#[derive(Default)]
pub(super) struct Program {
    levels: Vec<Level>,
    widths: Vec<usize>,
    lists: Vec<Vec<Register>>,
    /// With the constants in place.
    registers: Vec<i64>,
}

struct Compiler<'a> {
    model: &'a Model,
    program: Program,
    /// By term: what it must lie within in every solution, and its register.
    terms: Vec<(Bounds, Option<Register>)>,
    /// By register: its bounds, the level that sets it, and the last that reads it.
    lives: Vec<(Bounds, usize, usize)>,
}

fn meet(one: Bounds, other: Bounds) -> Bounds {
    [one[0].max(other[0]), one[1].min(other[1])]
}

/// The bounds of each term, narrowed from the constraints down. `None` if some term is left with no value.
fn required_bounds(model: &Model) -> Option<Vec<Bounds>> {
    let extents = (0..model.terms.count()).map(|term| model.terms.extent(term));
    let mut all = Vec::from_iter(extents.map(|own| [own.low, own.high]));
    model.constraints.iter().for_each(|&own| all[own] = meet(all[own], [1, 1]));
    for term in (0..all.len()).rev() {
        let [low, high] = Some(all[term]).filter(|own| own[0] <= own[1])?;
        let mut narrow = |operands: &[Term], bounds| {
            operands.iter().for_each(|&own| all[own] = meet(all[own], bounds))
        };
        match model.terms.node(term) {
            Node::Apply(Operator::Within(from, to), own) if low == 1 => narrow(own, [*from, *to]),
            Node::Apply(Operator::Min, own) => narrow(own, [low, i64::MAX]),
            Node::Apply(Operator::Max, own) => narrow(own, [i64::MIN, high]),
            Node::Sum(constant, parts) if let [(own, -1)] = parts[..] => {
                narrow(&[own], [constant - high, constant - low])
            }
            _ => {}
        }
    }
    Some(all)
}

impl Program {
    pub(super) fn new(model: &Model) -> Self {
        let Some(bounds) = required_bounds(model) else {
            return Self { levels: vec![Level::default()], widths: vec![0, 0], ..Self::default() };
        };
        let terms = bounds.into_iter().map(|bounds| (bounds, None)).collect();
        let mut compiler = Compiler { model, program: Self::default(), terms, lives: Vec::new() };
        for (level, unknown) in model.unknowns.iter().enumerate() {
            let [low, high] = compiler.terms[unknown.term].0;
            let register = compiler.register([low, high], level);
            compiler.terms[unknown.term].1 = Some(register);
            let domain = unknown.domain.iter().filter(|own| (low..=high).contains(&own.0));
            let own =
                Level { unknown: register, domain: domain.copied().collect(), ..Level::default() };
            compiler.program.levels.push(own);
        }
        model.constraints.iter().for_each(|&constraint| compiler.require(constraint));
        compiler.finish()
    }
}

impl Compiler<'_> {
    /// A register that can hold only one value keeps it for good, and so is no part of a state.
    fn register(&mut self, bounds: Bounds, level: usize) -> Register {
        self.program.registers.push(bounds[0]);
        self.lives.push((bounds, level, level));
        self.lives.len() - 1
    }

    fn emit(&mut self, operation: Operation, operands: [Register; 2], bounds: Bounds) -> Register {
        let list = match operation {
            Operation::Element(number) => &self.program.lists[number][..],
            _ => &[],
        };
        let level = operands.iter().chain(list).map(|&own| self.lives[own].1).max().unwrap_or(0);
        operands
            .iter()
            .chain(list)
            .for_each(|&own| self.lives[own].2 = self.lives[own].2.max(level));
        let target = self.register(bounds, level);
        self.program.levels[level].code.push(Instruction { operation, operands, target, bounds });
        target
    }

    /// The registers of `terms`, the earliest to be set first, each with its place in `terms`.
    fn in_order(&mut self, terms: impl Iterator<Item = Term>) -> Vec<(Register, usize)> {
        let mut registers = Vec::from_iter(terms.map(|term| self.term(term)).zip(0..));
        sort_by_key(&mut registers, |&(own, _)| self.lives[own].1);
        registers
    }

    fn require(&mut self, constraint: Term) {
        match self.model.terms.node(constraint) {
            Node::Apply(Operator::Within(..), operands) => _ = self.term(operands[0]),
            Node::Apply(Operator::Different, operands) => {
                let registers = self.in_order(operands.iter().copied());
                let bounds = registers.iter().map(|&(own, _)| self.lives[own].0);
                let [low, high] = bounds.fold([i64::MAX, i64::MIN], |all, own| {
                    [all[0].min(own[0]), all[1].max(own[1])]
                });
                if high.saturating_sub(low) >= WIDEST_SET {
                    self.term(constraint);
                    return;
                }
                for base in (low..=high).step_by(SET_BITS as usize) {
                    let bounds = [0, (1 << SET_BITS.min(high - base + 1)) - 1];
                    let mut set = self.register([0, 0], 0);
                    for &(own, _) in &registers {
                        set = self.emit(Operation::Mark(base), [set, own], bounds);
                    }
                }
            }
            _ => _ = self.term(constraint),
        }
    }

    fn term(&mut self, term: Term) -> Register {
        let (bounds, known) = self.terms[term];
        let register = known.unwrap_or_else(|| match self.model.terms.node(term) {
            Node::Constant(_) | Node::Unknown(_) => self.register(bounds, 0),
            Node::Sum(constant, parts) => self.sum(*constant, parts, bounds),
            Node::Apply(operator, operands) => self.apply(*operator, operands, bounds),
        });
        *self.terms[term].1.insert(register)
    }

    /// Each partial sum must leave what the other parts can make up.
    fn sum(&mut self, constant: i64, parts: &[(Term, i64)], bounds: Bounds) -> Register {
        let registers = self.in_order(parts.iter().map(|part| part.0));
        let scaled = Vec::from_iter(registers.iter().map(|&(own, place)| {
            let [one, other] = self.lives[own].0.map(|bound| bound * parts[place].1);
            [one.min(other), one.max(other)]
        }));
        let mut rest = [0, 1].map(|end| scaled.iter().map(|own| own[end]).sum::<i64>());
        let (mut reach, mut sum) = ([constant; 2], self.register([constant; 2], 0));
        for ((own, place), [low, high]) in registers.into_iter().zip(scaled) {
            rest = [rest[0] - low, rest[1] - high];
            reach = [reach[0] + low, reach[1] + high];
            let mut allowed = meet(reach, [bounds[0] - rest[1], bounds[1] - rest[0]]);
            if allowed[0] > allowed[1] {
                allowed = [1, 0];
            }
            sum = self.emit(Operation::Add(parts[place].1), [sum, own], allowed);
        }
        sum
    }

    fn apply(&mut self, operator: Operator, operands: &[Term], bounds: Bounds) -> Register {
        let mut registers = Vec::from_iter(operands.iter().map(|&operand| self.term(operand)));
        let operation = match operator {
            Operator::Product => Operation::Product,
            Operator::Quotient => Operation::Quotient,
            Operator::Remainder => Operation::Remainder,
            Operator::Within(low, high) => Operation::Within([low, high]),
            Operator::Element => {
                self.program.lists.push(registers[1..].to_vec());
                Operation::Element(self.program.lists.len() - 1)
            }
            Operator::Min | Operator::Max => return self.extreme(operator, registers, bounds),
            Operator::Different => {
                let mut pairs = vec![self.register([1, 1], 0)];
                while let Some(one) = registers.pop() {
                    let unequal =
                        |&other| self.emit(Operation::Unequal, [one, other], [bounds[0], 1]);
                    pairs.extend(registers.iter().map(unequal));
                }
                return self.extreme(Operator::Min, pairs, bounds);
            }
        };
        self.emit(operation, [registers[0], registers[registers.len() - 1]], bounds)
    }

    fn extreme(
        &mut self,
        operator: Operator,
        mut registers: Vec<Register>,
        bounds: Bounds,
    ) -> Register {
        sort_by_key(&mut registers, |&own| self.lives[own].1);
        let (operation, pick): (_, fn(i64, i64) -> i64) = match operator {
            Operator::Min => (Operation::Min, i64::min),
            _ => (Operation::Max, i64::max),
        };
        let mut best = registers[0];
        for (place, &own) in registers.iter().enumerate().skip(1) {
            let reach = [0, 1].map(|end| pick(self.lives[best].0[end], self.lives[own].0[end]));
            let allowed = if place + 1 == registers.len() { bounds } else { reach };
            best = self.emit(operation, [best, own], allowed);
        }
        best
    }

    /// Packs the registers that outlive each level into its state.
    fn finish(self) -> Program {
        let (mut program, mut bits) = (self.program, vec![0; self.model.unknowns.len()]);
        for (register, ([low, high], set, read)) in self.lives.into_iter().enumerate() {
            let width = u64::BITS - (high - low).max(0).leading_zeros();
            for level in (set..read).filter(|_| width > 0) {
                if bits[level] % 64 + width > 64 {
                    bits[level] = bits[level].next_multiple_of(64);
                }
                let (word, shift, mask) =
                    (bits[level] as usize / 64, bits[level] % 64, (1 << width) - 1);
                program.levels[level].fields.push(Field { register, word, shift, mask, low });
                bits[level] += width;
            }
        }
        program.widths = [0].into_iter().chain(bits).map(|own| own.div_ceil(64) as usize).collect();
        program
    }
}

impl Program {
    /// Says whether every register keeps its bounds. One that does not is left as it was.
    fn run(&self, code: &[Instruction], registers: &mut [i64]) -> bool {
        for Instruction { operation, operands, target, bounds } in code {
            let (a, b) = (registers[operands[0]], registers[operands[1]]);
            let value = match *operation {
                Operation::Add(factor) => a + factor * b,
                Operation::Product => a * b,
                Operation::Quotient => a.div_euclid(b),
                Operation::Remainder => a.rem_euclid(b),
                Operation::Min => a.min(b),
                Operation::Max => a.max(b),
                Operation::Unequal => (a != b).into(),
                Operation::Within([low, high]) => (low <= a && a <= high).into(),
                Operation::Element(list) => registers[self.lists[list][a as usize]],
                Operation::Mark(base) if !(0..SET_BITS).contains(&(b - base)) => a,
                Operation::Mark(base) => (a | 1 << (b - base)) | -(a >> (b - base) & 1),
            };
            if value < bounds[0] || value > bounds[1] {
                return false;
            }
            registers[*target] = value;
        }
        true
    }
}

impl Levels for Program {
    fn widths(&self) -> &[usize] {
        &self.widths
    }

    fn scratch(&self) -> Vec<i64> {
        self.registers.clone()
    }

    fn expand(
        &self,
        (level, state): (usize, &[u64]),
        after: &mut [u64],
        registers: &mut [i64],
        emit: &mut Emit<'_>,
    ) {
        for own in self.levels[..level].last().iter().flat_map(|before| &before.fields) {
            registers[own.register] = own.low + (state[own.word] >> own.shift & own.mask) as i64;
        }
        let Level { unknown, domain, code, fields } = &self.levels[level];
        for &(value, choice) in domain {
            registers[*unknown] = value;
            if self.run(code, registers) {
                for own in fields {
                    let kept = if own.shift == 0 { 0 } else { after[own.word] };
                    after[own.word] =
                        kept | ((registers[own.register] - own.low) as u64) << own.shift;
                }
                emit(Some(choice), after);
            }
        }
    }
}
