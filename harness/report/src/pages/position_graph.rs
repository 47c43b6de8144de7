//! Choosing the positions of an explorer: a whole winning strategy if it fits, and then all the others that
//! do, from those nearest to best play on.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::time::Duration;

use foldhash::HashMap;
use parlour_catalog::{MoveChooser, TableOptions};
use parlour_rules::{
    AnyGame, AnyOracle, Limits, Player, Position, Result, Value, bail_if, sort_by,
};

use super::places::{Edge, Node};

pub(super) const MOST_MOVES_OF_A_POSITION: usize = 2_000;
const STRATEGY: Size =
    Size { positions: 100_000, moves: 900_000, drawing: Duration::from_secs(10) };
const SAMPLE: Size = Size { positions: 6_000, moves: 200_000, drawing: Duration::from_secs(3) };
/// A best line is followed this many plies for each one that all lines are.
const COST_OF_A_SIDE_LINE: u32 = 12;
/// Within so many plies, the winner's other best moves get their strategies too.
const PLIES_WITH_A_CHOICE: usize = 4;

#[derive(Clone, Copy, Default)]
struct Size {
    positions: usize,
    moves: usize,
    drawing: Duration,
}

impl Size {
    fn has_grown_by(self, room: Self, since: Self) -> bool {
        self.positions - since.positions >= room.positions
            || self.moves - since.moves >= room.moves
            || self.drawing - since.drawing >= room.drawing
    }
}

/// A node, and a place among its moves.
type Way = (usize, usize);

pub(super) struct PositionGraph<'a> {
    game: &'a AnyGame,
    oracle: &'a AnyOracle,
    options: TableOptions,
    limits: &'a Limits,
    chooser: MoveChooser<'a>,
    /// The side that wins, or else the side to move at the root.
    pub(super) strategist: Player,
    /// The root is the first.
    pub(super) nodes: Vec<Node>,
    /// So many of the first nodes make a whole strategy.
    pub(super) in_strategy: usize,
    /// Some notations leave out the side to move.
    numbers: HashMap<(String, Player), usize>,
    size: Size,
}

impl<'a> PositionGraph<'a> {
    pub(super) fn from_root(
        game: &'a AnyGame,
        root: &Position,
        oracle: &'a AnyOracle,
        options: TableOptions,
        limits: &'a Limits,
    ) -> Result<Self> {
        let (truth, chooser) = (oracle.evaluate(root)?, MoveChooser::new(oracle, true, limits));
        let chooser = if options.strategy { chooser } else { chooser.with_best_moves_only() };
        let strategist = if truth.value == Value::Loss { !root.turn() } else { root.turn() };
        let (nodes, in_strategy, numbers, size) = Default::default();
        let mut graph = Self {
            game,
            oracle,
            options,
            limits,
            chooser,
            strategist,
            nodes,
            in_strategy,
            numbers,
            size,
        };
        let makes_progress = !game.can_repeat() || truth.gain().is_some();
        let wants_strategy =
            options.depth.is_none() && truth.value != Value::Draw && makes_progress;
        if wants_strategy || options.strategy && options.depth.is_none() {
            graph.chooser.plan(game, root)?;
        }
        // Such a game names its moves by what went before, as Sprouts numbers its spots.
        bail_if!(
            graph.add(root.clone(), game.merges_moves().then(String::new))?.is_none(),
            "an explorer shows at most {MOST_MOVES_OF_A_POSITION} moves of a position"
        );
        if wants_strategy && graph.add_strategy(0)? {
            graph.add_other_best_moves()?;
            graph.in_strategy = graph.nodes.len();
        }
        graph.add_sample()?;
        graph.link()?;
        Ok(graph)
    }

    /// Adds the strategy below the last node, which is `from`, if all of it fits.
    fn add_strategy(&mut self, from: usize) -> Result<bool> {
        let (before, mut next) = (self.size, from);
        while let Some(node) = self.nodes.get(next) {
            let places = if node.position.turn() == self.strategist {
                self.put_choice_first(next)?
            } else {
                node.moves.len()
            };
            for place in 0..places {
                if self.size.has_grown_by(STRATEGY, Size::default())
                    || self.follow((next, place))?.is_none()
                {
                    self.truncate(from + 1);
                    self.size = before;
                    return Ok(false);
                }
            }
            next += 1;
        }
        Ok(true)
    }

    fn add_other_best_moves(&mut self) -> Result<()> {
        let (mut level, mut planned) = (vec![0], HashSet::new());
        planned.extend(self.nodes.iter().map(|node| node.position.class()));
        for _ in 0..PLIES_WITH_A_CHOICE {
            for &number in &level {
                let node = &self.nodes[number];
                let best = node.moves.iter().take_while(|edge| node.is_best(edge)).count();
                for place in 1..best {
                    let (count, size) = (self.nodes.len(), self.size);
                    if self.follow((number, place))? != Some(count) {
                        continue;
                    }
                    if planned.insert(self.nodes[count].position.class()) {
                        self.chooser.plan(self.game, &self.nodes[count].position)?;
                    }
                    if !self.add_strategy(count)? {
                        self.truncate(count);
                        self.size = size;
                        return Ok(());
                    }
                }
            }
            let edges = level.iter().flat_map(|&number| &self.nodes[number].moves);
            level = edges.filter_map(|edge| edge.target).collect();
        }
        Ok(())
    }

    fn add_sample(&mut self) -> Result<()> {
        let (before, depth, mut seen) = (self.size, self.options.depth, HashSet::new());
        let mut waiting = BinaryHeap::<Reverse<(u32, Option<Way>)>>::from([Reverse((0, None))]);
        while let Some(Reverse((cost, way))) = waiting.pop()
            && !self.size.has_grown_by(SAMPLE, before)
        {
            let number = way.map_or(Ok(Some(0)), |way| self.follow(way))?;
            let Some(number) = number.filter(|&number| seen.insert(number)) else { continue };
            if depth.is_some_and(|depth| cost >= depth) {
                continue;
            }
            for (place, edge) in self.nodes[number].moves.iter().enumerate() {
                let step = match place {
                    _ if edge.target.is_none() && self.is_promise(number, edge) => 1 << 20,
                    // Within a depth all lines count alike, so that a cost is a number of plies.
                    1.. if depth.is_none() => COST_OF_A_SIDE_LINE,
                    _ => 1,
                };
                waiting.push(Reverse((cost.saturating_add(step), Some((number, place)))));
            }
        }
        Ok(())
    }

    /// Whether it is a best move of the winner within the strategy, which must not lead to a dead end.
    fn is_promise(&self, number: usize, edge: &Edge) -> bool {
        let node = &self.nodes[number];
        number < self.in_strategy && node.position.turn() == self.strategist && node.is_best(edge)
    }

    /// Finds the moves that lead to positions which were added by other ways.
    fn link(&mut self) -> Result<()> {
        for number in 0..self.nodes.len() {
            self.limits.check()?;
            for place in 0..self.nodes[number].moves.len() {
                if self.nodes[number].moves[place].target.is_none()
                    && self.nodes[number].line.is_none()
                {
                    let (child, line) = self.child((number, place))?;
                    self.nodes[number].moves[place].target = self.number_of(&child, &line);
                }
            }
        }
        if self.whole_depth().is_some() {
            for number in 0..self.in_strategy {
                for place in 0..self.nodes[number].moves.len() {
                    let edge = &self.nodes[number].moves[place];
                    if self.is_promise(number, edge) && edge.target >= Some(self.in_strategy) {
                        self.nodes[number].moves[place].target = None;
                    }
                }
            }
        }
        Ok(())
    }

    /// The plies within which no position is missing, or `None` if none is at all.
    pub(super) fn whole_depth(&self) -> Option<u32> {
        let (mut level, mut seen) = (vec![0], HashSet::from([0]));
        for depth in 0.. {
            let edges = level.iter().flat_map(|&node| &self.nodes[node].moves);
            let Some(next) = edges.map(|edge| edge.target).collect::<Option<Vec<_>>>() else {
                return Some(depth);
            };
            level = next.into_iter().filter(|&node| seen.insert(node)).collect();
            if level.is_empty() {
                break;
            }
        }
        None
    }

    fn truncate(&mut self, count: usize) {
        self.nodes.truncate(count);
        self.numbers.retain(|_, number| *number < count);
        for edge in self.nodes.iter_mut().flat_map(|node| &mut node.moves) {
            edge.target = edge.target.filter(|&target| target < count);
        }
    }

    fn child(&self, (number, place): Way) -> Result<(Position, Option<String>)> {
        let Node { position, line, moves, .. } = &self.nodes[number];
        let text = &moves[place].text;
        Ok((position.after(text)?, line.as_ref().map(|line| format!("{line} {text}"))))
    }

    fn number_of(&self, position: &Position, line: &Option<String>) -> Option<usize> {
        self.numbers.get(&identity(position, line)).copied()
    }

    /// The node that a move leads to, which is added if it is new. `None` if that has too many moves.
    fn follow(&mut self, way @ (number, place): Way) -> Result<Option<usize>> {
        if self.nodes[number].moves[place].target.is_none() {
            let (child, line) = self.child(way)?;
            self.nodes[number].moves[place].target = match self.number_of(&child, &line) {
                None => self.add(child, line)?,
                known => known,
            };
        }
        Ok(self.nodes[number].moves[place].target)
    }

    /// Returns how many moves the strategy has there: one, unless the game is over.
    fn put_choice_first(&mut self, number: usize) -> Result<usize> {
        let Node { position, line, moves, .. } = &self.nodes[number];
        if moves.len() > 1 {
            let has = |child: &Position| line.is_none() && self.number_of(child, line).is_some();
            let (text, _) = self.chooser.choose(position, &has)?.unzip();
            let is_chosen = |edge: &Edge| {
                edge.twins.iter().chain([&edge.text]).any(|own| Some(own) == text.as_ref())
            };
            let place = moves.iter().position(is_chosen).unwrap_or(0);
            self.nodes[number].moves[..=place].rotate_right(1);
        }
        Ok(self.nodes[number].moves.len().min(1))
    }

    fn add(&mut self, position: Position, line: Option<String>) -> Result<Option<usize>> {
        let Some(texts) = position.moves().ok().filter(|all| all.len() <= MOST_MOVES_OF_A_POSITION)
        else {
            return Ok(None);
        };
        let (number, moves) = (self.nodes.len(), self.edges(&position, texts)?);
        self.size.positions += 1;
        self.size.moves += moves.len();
        self.size.drawing += position.drawing_time(0).unwrap_or_default();
        self.numbers.insert(identity(&position, &line), number);
        let (is_strategists, truth) =
            (position.turn() == self.strategist, Some(self.oracle.evaluate(&position)?));
        self.nodes.push(Node { position, line, truth, moves });
        if self.options.strategy && is_strategists {
            let kept = self.put_choice_first(number)?;
            self.nodes[number].moves.truncate(kept);
        }
        Ok(Some(number))
    }

    fn edges(&self, position: &Position, listed: Vec<String>) -> Result<Vec<Edge>> {
        let (mut edges, mut classes) = (Vec::<Edge>::new(), HashMap::default());
        let (count, mut unmerged) = (listed.len(), position.unmerged_moves());
        unmerged.retain(|text| !listed.contains(text));
        let merges = self.options.symmetry || !unmerged.is_empty();
        for (place, text) in listed.into_iter().chain(unmerged).enumerate() {
            self.limits.check()?;
            let child = position.after(&text)?;
            if merges {
                let first = *classes
                    .entry((child.class(), child.turn(), child.lead()))
                    .or_insert(edges.len());
                if first < edges.len() && (self.options.symmetry || place >= count) {
                    edges[first].twins.push(text);
                    continue;
                }
            }
            let evaluation = Some(self.oracle.evaluate_move(position, &child)?);
            edges.push(Edge { text, twins: Vec::new(), evaluation, target: None });
        }
        put_best_first(&mut edges);
        Ok(edges)
    }
}

/// Those without a value come last.
pub(super) fn put_best_first(edges: &mut [Edge]) {
    sort_by(edges, |one, other| match (one.evaluation, other.evaluation) {
        (Some(one), Some(other)) => other.preference(&one),
        (one, other) => one.is_none().cmp(&other.is_none()),
    });
}

fn identity(position: &Position, line: &Option<String>) -> (String, Player) {
    (line.clone().unwrap_or_else(|| position.text()), position.turn())
}
