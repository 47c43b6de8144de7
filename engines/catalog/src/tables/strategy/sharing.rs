//! Making a strategy smaller by letting its lines meet: a local search that tries other moves, and counts the
//! positions that are then in use.

use std::collections::HashMap;

use parlour_rules::{AnyGame, Position, Result, Rng, Value};

use super::{MoveChooser, key_of};

/// A change may cost so many rows at first, and none at the end (threshold accepting).
const MOST_SETBACK: usize = 12;
const SWEEPS_A_ROW: usize = 25;
/// The visits to nodes after which the search hurries to its last sweeps.
const MOST_VISITS: u64 = 60_000_000;

struct Node {
    position: Position,
    is_own: bool,
    /// The strategist's candidates, or the opponent's moves.
    children: Option<Vec<usize>>,
    /// One of the children, if it is the strategist's turn.
    chosen: Option<usize>,
    /// How many moves of the strategy lead here.
    uses: u32,
    /// The rows of its smallest tree, once they are known.
    size: Option<u64>,
}

struct Graph<'a, 'b> {
    chooser: &'a mut MoveChooser<'b>,
    nodes: Vec<Node>,
    numbers: HashMap<Vec<u8>, usize>,
    visits: u64,
}

impl MoveChooser<'_> {
    /// Looks for the smallest tree below `root` and then lets its lines meet, where values are cheap and no line can go round in a circle.
    /// Where an earlier plan has a move, that stays.
    ///
    /// # Errors
    /// If the oracle fails, or the limits run out.
    pub fn plan(&mut self, game: &AnyGame, root: &Position) -> Result<()> {
        let truth = self.oracle.evaluate(root)?;
        let ends = !game.can_repeat() || truth.value != Value::Draw && truth.plies.is_some();
        let is_own = truth.value != Value::Loss;
        if ends && self.oracle.covers(root) && self.size(root, is_own, u64::MAX, 0)?.is_some() {
            for (position, choice) in choices(self, root, is_own)? {
                self.choices.entry(position).or_insert(choice);
            }
        }
        Ok(())
    }
}

/// For the key of each of the strategist's turns, the key of the position that he moves to. No line may go round in a circle.
fn choices(
    chooser: &mut MoveChooser<'_>,
    root: &Position,
    is_own: bool,
) -> Result<HashMap<Vec<u8>, Vec<u8>>> {
    let mut graph = Graph { chooser, nodes: Vec::new(), numbers: HashMap::new(), visits: 0 };
    let (root, mut rng) = (graph.number(root.clone(), is_own), Rng::seeded(1));
    let (mut rows, mut best) = (graph.acquire(root)?, (usize::MAX, Vec::new()));
    for sweep in (0..(MOST_SETBACK + 1) * SWEEPS_A_ROW).rev() {
        if rows < best.0 {
            let used = graph.nodes.iter().enumerate().filter(|(_, node)| node.uses > 0);
            best = (rows, used.filter_map(|(number, node)| Some((number, node.chosen?))).collect());
        }
        let is_late = graph.visits > MOST_VISITS || graph.chooser.is_spent();
        if is_late && sweep > 2 {
            continue;
        }
        for number in 0..graph.nodes.len() {
            graph.chooser.limits.check()?;
            let setback = rng.below(1 + sweep / SWEEPS_A_ROW);
            rows = rows.saturating_add_signed(graph.try_another(number, setback, &mut rng)?);
        }
    }
    let key = |number: usize| {
        let Node { position, is_own, .. } = &graph.nodes[number];
        key_of(position, *is_own, graph.chooser.symmetry)
    };
    Ok(best.1.into_iter().map(|(number, chosen)| (key(number), key(chosen))).collect())
}

impl Graph<'_, '_> {
    fn number(&mut self, position: Position, is_own: bool) -> usize {
        *self.numbers.entry(key_of(&position, is_own, self.chooser.symmetry)).or_insert_with(|| {
            self.nodes.push(Node {
                position,
                is_own,
                children: None,
                chosen: None,
                uses: 0,
                size: None,
            });
            self.nodes.len() - 1
        })
    }

    fn children(&mut self, number: usize) -> Result<Vec<usize>> {
        let Node { position, is_own, children, .. } = &self.nodes[number];
        if let Some(children) = children {
            return Ok(children.clone());
        }
        let (is_own, turn) = (*is_own, position.turn());
        let positions = match is_own {
            true => {
                self.chooser.candidates(position)?.into_iter().map(|(_, child)| child).collect()
            }
            false => position.children()?,
        };
        let number_of = |child: Position| {
            let is_own = is_own == (child.turn() == turn);
            self.number(child, is_own)
        };
        let children = Vec::from_iter(positions.into_iter().map(number_of));
        Ok(self.nodes[number].children.insert(children).clone())
    }

    /// Its smallest tree has so many rows, or at least `bound`.
    fn size(&mut self, number: usize, bound: u64) -> Result<u64> {
        let node = &mut self.nodes[number];
        if node.size.is_none() {
            node.size = self
                .chooser
                .size(&node.position, node.is_own, bound, 0)?
                .filter(|&size| size < bound);
        }
        Ok(node.size.unwrap_or(bound))
    }

    /// Uses a node once more, and returns the rows that this adds.
    fn acquire(&mut self, number: usize) -> Result<usize> {
        (self.visits, self.nodes[number].uses) = (self.visits + 1, self.nodes[number].uses + 1);
        if self.nodes[number].uses > 1 {
            return Ok(0);
        }
        let children = self.children(number)?;
        if !self.nodes[number].is_own {
            return children.into_iter().map(|child| self.acquire(child)).sum();
        }
        let in_use = children.iter().copied().find(|&child| self.nodes[child].uses > 0);
        let mut chosen = in_use.or(self.nodes[number].chosen);
        if chosen.is_none() {
            let mut least = u64::MAX;
            for &child in &children {
                if let size = self.size(child, least)?
                    && (size < least || chosen.is_none())
                {
                    (chosen, least) = (Some(child), size);
                }
            }
        }
        self.nodes[number].chosen = chosen;
        chosen.map_or(Ok(0), |chosen| Ok(1 + self.acquire(chosen)?))
    }

    /// The reverse.
    fn release(&mut self, number: usize) -> usize {
        self.nodes[number].uses -= 1;
        match &self.nodes[number] {
            Node { uses: 1.., .. } => 0,
            &Node { is_own: true, chosen, .. } => {
                chosen.map_or(0, |chosen| 1 + self.release(chosen))
            }
            Node { children, .. } => {
                children.clone().into_iter().flatten().map(|child| self.release(child)).sum()
            }
        }
    }

    /// Keeps a random other move of a node if that adds at most `setback` rows. Returns the change in the rows.
    fn try_another(&mut self, number: usize, setback: usize, rng: &mut Rng) -> Result<isize> {
        let Node { children: Some(children), chosen: Some(old), uses: 1.., .. } =
            &self.nodes[number]
        else {
            return Ok(0);
        };
        let (old, new) = (*old, children[rng.below(children.len())]);
        // A far larger tree is unlikely to be shared enough.
        let bound = self.size(old, u64::MAX)?.saturating_mul(2).saturating_add(20);
        if new == old || self.nodes[new].uses == 0 && self.size(new, bound)? >= bound {
            return Ok(0);
        }
        let (freed, mut added, mut chosen) = (self.release(old), self.acquire(new)?, new);
        if added > freed + setback {
            self.release(new);
            (added, chosen) = (self.acquire(old)?, old);
        }
        self.nodes[number].chosen = Some(chosen);
        Ok(added as isize - freed as isize)
    }
}
