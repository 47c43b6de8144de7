//! Choosing a strategy's moves so that it stays small.

mod sharing;

use std::collections::{HashMap, HashSet};

use parlour_rules::{AnyOracle, Limits, Position, Result, Value, sort_by_key};

/// The search for the smallest tree looks at so many positions, which takes a few seconds at most.
const MOST_WORK: u64 = 6_000_000;
/// It recurses once a ply.
const DEEPEST: usize = 200;

/// What is known of the rows of a position's smallest tree.
#[derive(Clone, Copy, Default)]
struct Size {
    least: u64,
    is_exact: bool,
}

/// Picks the winner's moves.
pub struct MoveChooser<'a> {
    oracle: &'a AnyOracle,
    /// Whether equivalent replies share a row.
    symmetry: bool,
    /// Whether a slower move that leaves equal halves comes before the best ones.
    mirrors: bool,
    limits: &'a Limits,
    /// By class, and by whether the strategist is to move.
    sizes: HashMap<(Vec<u8>, bool), Size>,
    work: u64,
    /// The planned moves, from [key](key_of) to key.
    choices: HashMap<Vec<u8>, Vec<u8>>,
}

/// A strategy may meet one position with either side to move, and needs a move only for its own.
pub(super) fn key_of(position: &Position, is_own: bool, symmetry: bool) -> Vec<u8> {
    let mut key = if symmetry { position.class() } else { position.text().into() };
    key.push(is_own.into());
    key
}

impl<'a> MoveChooser<'a> {
    /// With no plan yet.
    pub fn new(oracle: &'a AnyOracle, symmetry: bool, limits: &'a Limits) -> Self {
        let (sizes, work, choices) = Default::default();
        Self { oracle, symmetry, mirrors: true, limits, sizes, work, choices }
    }

    /// The same, but it never delays a win.
    #[must_use]
    pub fn with_best_moves_only(self) -> Self {
        Self { mirrors: false, ..self }
    }

    /// The planned move. Without a plan it prefers a position that the strategy `has` already, and then the fewest replies.
    ///
    /// # Errors
    /// If the oracle fails.
    pub fn choose(
        &self,
        position: &Position,
        has: &dyn Fn(&Position) -> bool,
    ) -> Result<Option<(String, Position)>> {
        let (planned, mut ranked) =
            (self.choices.get(&key_of(position, true, self.symmetry)), Vec::new());
        for (text, child) in self.candidates(position)? {
            if planned.is_some_and(|key| {
                *key == key_of(&child, child.turn() == position.turn(), self.symmetry)
            }) {
                return Ok(Some((text, child)));
            }
            ranked.push((if has(&child) { 0 } else { child.children()?.len() }, (text, child)));
        }
        Ok(ranked.into_iter().min_by_key(|(replies, _)| *replies).map(|(_, option)| option))
    }

    fn is_spent(&self) -> bool {
        self.work > MOST_WORK
    }

    /// The best moves, so that a win always gets nearer. But a move that leaves two equal halves comes first, even if
    /// it is slower: all that follows is then a mirror.
    fn candidates(&self, position: &Position) -> Result<Vec<(String, Position)>> {
        let (truth, is_sum) =
            (self.oracle.evaluate(position)?, self.mirrors && position.summands().is_some());
        let (mut best, mut mirrored) = (Vec::new(), Vec::new());
        position.for_each_child(&mut |child, write_move| {
            let own = self.oracle.evaluate_move(position, child)?;
            let list = match own.value == truth.value {
                true if is_sum && truth.value == Value::Win && has_equal_halves(child) => {
                    &mut mirrored
                }
                true if own.keeps(&truth) => &mut best,
                _ => return Ok(()),
            };
            let mut text = String::new();
            write_move(&mut text);
            list.push((text, child.clone()));
            Ok(())
        })?;
        Ok(if mirrored.is_empty() { best } else { mirrored })
    }

    /// The rows of the smallest tree, by branch and bound. A result of `bound` or more is only a lower bound, and
    /// `None` says that the search has been given up.
    fn size(
        &mut self,
        position: &Position,
        is_own: bool,
        bound: u64,
        depth: usize,
    ) -> Result<Option<u64>> {
        if position.outcome().is_some() {
            return Ok(Some(0));
        }
        let key = (position.class(), is_own);
        let known = self.sizes.get(&key).copied().unwrap_or_default();
        if known.is_exact || known.least >= bound {
            return Ok(Some(known.least));
        }
        self.limits.check()?;
        let Ok(mut children) = position.children() else { return Ok(None) };
        // A long position counts as several.
        self.work += (children.len() * (1 + position.text().len() / 32)) as u64;
        if self.is_spent() || depth > DEEPEST {
            return Ok(None);
        }
        let is_own_in = |child: &Position| is_own == (child.turn() == position.turn());
        let least = if is_own {
            let mut options = Vec::new();
            for (_, child) in self.candidates(position)? {
                options.push((self.guess(&child)?, child));
            }
            sort_by_key(&mut options, |(guess, _)| *guess);
            let mut best = bound - 1;
            for (_, child) in &options {
                let Some(size) = self.size(child, is_own_in(child), best, depth + 1)? else {
                    return Ok(None);
                };
                best = best.min(size);
            }
            best + 1
        } else {
            let mut classes = HashSet::new();
            children.retain(|child| {
                child.outcome().is_none() && (!self.symmetry || classes.insert(child.class()))
            });
            // Each of the strategist's turns is a row.
            let mut total = children.iter().filter(|child| is_own_in(child)).count() as u64;
            for child in &children {
                if total >= bound {
                    break;
                }
                total -= u64::from(is_own_in(child));
                let Some(size) = self.size(child, is_own_in(child), bound - total, depth + 1)?
                else {
                    return Ok(None);
                };
                total = total.saturating_add(size);
            }
            total
        };
        self.sizes.insert(key, Size { least, is_exact: least < bound });
        Ok(Some(least))
    }

    /// A tree is likely to be small if most replies lose soon.
    fn guess(&mut self, position: &Position) -> Result<u64> {
        let mut guess = 0_u64;
        position.for_each_child(&mut |child, _| {
            self.work += 1;
            let plies = self.oracle.evaluate(child)?.plies.unwrap_or(0);
            guess += 1 << (3 * plies / 2).min(40);
            Ok(())
        })?;
        Ok(guess)
    }
}

/// Whether its independent parts come in equal pairs.
fn has_equal_halves(position: &Position) -> bool {
    let mut unpaired = HashSet::new();
    let Some(parts) = position.summands() else { return false };
    for class in parts.iter().filter(|part| part.outcome().is_none()).map(Position::class) {
        if !unpaired.remove(&class) {
            unpaired.insert(class);
        }
    }
    unpaired.is_empty()
}
