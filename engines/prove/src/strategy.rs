//! Playing one strategy against every reply.

use parlour_check::Checked;
use parlour_files::binary::{Fact, Header, Purpose};
use parlour_rules::{AnyGame, Error, KeyIndex, Limits, Player, Position, Result, Score, Value};

use crate::Certifier;
use crate::prover::check_size;

/// A move for a position, which depends on nothing else.
pub trait Strategy {
    /// The move in an unfinished `position`, or `None` if the strategy has none. `history` gives moves that
    /// lead there from the root.
    ///
    /// # Errors
    /// If it cannot be asked.
    fn choose(
        &mut self,
        position: &Position,
        history: &dyn Fn() -> Result<String>,
    ) -> Result<Option<String>>;
}

/// One move of a line of play.
#[derive(Clone, Debug)]
pub struct Step {
    /// Who makes it.
    pub mover: Player,
    /// In the notation of the position before it.
    pub text: String,
    /// The position after it.
    pub after: Position,
}

/// How a strategy fails.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// The game ends with this value, which is not a win.
    Ends(Value),
    /// It has no move for the position with this text.
    NoAnswer(String),
    /// The opponent can keep the game going for ever.
    Endless,
}

/// What came of a strategy, as the checker accepted it.
#[derive(Debug)]
pub struct Replay {
    /// The certificate: the whole strategy if it wins, else the line on which it fails.
    pub checked: Checked,
    /// How it fails, and the shortest line to that.
    pub failure: Option<(Failure, Vec<Step>)>,
}

struct Node {
    text: String,
    mover: Player,
    /// The node from which this one was first reached, and which of its children this is.
    parent: Option<(usize, usize)>,
    children: Vec<usize>,
    /// The strategy's move. It is kept, as an outside engine might not give it twice.
    chosen: Option<String>,
}

struct Tree<'a> {
    game: &'a AnyGame,
    root: &'a Position,
    strategist: Player,
    symmetry: bool,
    seen: KeyIndex,
    nodes: Vec<Node>,
}

impl Certifier<'_> {
    /// Finds out whether `strategy` wins for `strategist` from `root`, and certifies the answer.
    /// With `symmetry`, one position stands for all that are equivalent to it.
    ///
    /// # Errors
    /// If the strategy's move is illegal; otherwise as [`certify`](Self::certify).
    pub fn replay_strategy(
        &mut self,
        root: &Position,
        (strategy, strategist): (&mut dyn Strategy, Player),
        symmetry: bool,
    ) -> Result<Replay> {
        let (game, limits) = (self.game, self.limits);
        let mut tree =
            Tree { game, root, strategist, symmetry, seen: KeyIndex::default(), nodes: Vec::new() };
        tree.add(root, root.turn(), None);
        let mut header =
            Header::new(Purpose::Certificate, game.spec(), vec![Fact::about(root.text())]);
        header.symmetry = symmetry;
        let (facts, failure) = match tree
            .grow(strategy, limits)?
            .map_or_else(|| tree.distances(), Err)
        {
            Ok(distances) => {
                let facts = tree.facts(&distances);
                header.purpose = Purpose::Strategy;
                header.claims[0] = tree.fact(0, distances[0]);
                (facts, None)
            }
            Err((failure, path)) => {
                let steps = tree.steps(&path)?;
                let last = steps.last().map_or(root, |step| &step.after);
                let by_lead =
                    last.lead().map(|lead| Value::of_lead(lead).outcome(last.turn()).winner());
                if failure == Failure::Endless && by_lead == Some(Some(strategist)) {
                    return Err(Error::undecided(
                        "the strategy lets play repeat while it leads; only one that ends the game can be certified",
                    ));
                }
                let later = steps.iter().map(|step| step.after.text());
                header.line = [root.text()].into_iter().chain(later).collect();
                (Vec::new(), Some((failure, steps)))
            }
        };
        Ok(Replay { checked: self.check_facts(header, facts, None)?, failure })
    }
}

/// A failure, and which child is taken at each ply on the way to it.
type Refutation = (Failure, Vec<(usize, usize)>);

impl Tree<'_> {
    fn add(&mut self, position: &Position, mover: Player, parent: Option<(usize, usize)>) -> usize {
        let text = position.text();
        let mut key = if self.symmetry { position.class() } else { text.clone().into_bytes() };
        key.push(mover as u8);
        let (number, is_new) = self.seen.insert(&key);
        if is_new {
            self.nodes.push(Node { text, mover, parent, children: Vec::new(), chosen: None });
        }
        number as usize
    }

    /// The position of a node as a reader of its text has it.
    fn position(&self, number: usize) -> Result<Position> {
        self.game.parse_position(&self.nodes[number].text)
    }

    /// The moves to try in the `position` of a node.
    fn moves(&self, number: usize, position: &Position) -> Result<Vec<String>> {
        let Node { mover, chosen, .. } = &self.nodes[number];
        if *mover == self.strategist {
            Ok(chosen.iter().cloned().collect())
        } else {
            position.moves()
        }
    }

    fn history(&self, number: usize) -> Result<String> {
        let steps = self.steps(&self.path_to(number))?;
        Ok(Vec::from_iter(steps.into_iter().map(|step| step.text)).join(" "))
    }

    /// Visits every position breadth first, so the first failure is a nearest one.
    fn grow(&mut self, strategy: &mut dyn Strategy, limits: &Limits) -> Result<Option<Refutation>> {
        let mut number = 0;
        while number < self.nodes.len() {
            check_size(self.nodes.len(), limits)?;
            let (position, mover) = (self.position(number)?, self.nodes[number].mover);
            if mover == self.strategist && position.outcome().is_none() {
                self.nodes[number].chosen = strategy.choose(&position, &|| self.history(number))?;
            }
            let moves = self.moves(number, &position)?;
            let for_strategist =
                |value: Value| if mover == self.strategist { value } else { !value };
            match position.ending().map(for_strategist) {
                Some(Value::Win) => {}
                Some(value) => return Ok(Some((Failure::Ends(value), self.path_to(number)))),
                None if moves.is_empty() => {
                    return Ok(Some((Failure::NoAnswer(position.text()), self.path_to(number))));
                }
                None => {}
            }
            for (place, text) in moves.iter().enumerate() {
                let child = after(&position, text)?;
                let next_mover = if child.turn() == position.turn() { mover } else { !mover };
                let child = self.add(&child, next_mover, Some((number, place)));
                self.nodes[number].children.push(child);
            }
            number += 1;
        }
        Ok(None)
    }

    fn path_to(&self, number: usize) -> Vec<(usize, usize)> {
        let before = |&(parent, _): &(usize, usize)| self.nodes[parent].parent;
        let mut path: Vec<_> = std::iter::successors(self.nodes[number].parent, before).collect();
        path.reverse();
        path
    }

    /// The most plies that the game can last from each node, unless it can last for ever.
    fn distances(&self) -> Result<Vec<u64>, Refutation> {
        let mut distances = vec![None; self.nodes.len()];
        let mut is_on_path = vec![false; self.nodes.len()];
        // Each node on the path, with how many of its children are done.
        let mut path = vec![(0, 0)];
        while let Some(&(number, done)) = path.last() {
            is_on_path[number] = true;
            let children = &self.nodes[number].children;
            match children.get(done) {
                None => {
                    let most = children.iter().filter_map(|&child| distances[child]).max();
                    distances[number] = Some(most.map_or(0, |most: u64| most + 1));
                    is_on_path[number] = false;
                    path.pop();
                }
                Some(&child) if is_on_path[child] => {
                    return Err((Failure::Endless, self.loop_through(child)));
                }
                Some(&child) if distances[child].is_none() => path.push((child, 0)),
                Some(_) => path.last_mut().into_iter().for_each(|(_, done)| *done += 1),
            }
        }
        Ok(distances.into_iter().flatten().collect())
    }

    /// The shortest way to a node that lies on a cycle, and then the shortest way round.
    fn loop_through(&self, start: usize) -> Vec<(usize, usize)> {
        let mut came_from = vec![None; self.nodes.len()];
        let mut queue = std::collections::VecDeque::from([start]);
        while let Some(number) = queue.pop_front().filter(|_| came_from[start].is_none()) {
            for (place, &child) in self.nodes[number].children.iter().enumerate() {
                if came_from[child].is_none() {
                    came_from[child] = Some((number, place));
                    queue.push_back(child);
                }
            }
        }
        let before = |&(number, _): &(usize, usize)| came_from[number].filter(|_| number != start);
        let round: Vec<_> = std::iter::successors(came_from[start], before).collect();
        self.path_to(start).into_iter().chain(round.into_iter().rev()).collect()
    }

    /// Plays a path from the root. Its nodes may be turned or renumbered versions of the positions
    /// that arise, so each move is matched by the class that it leads to.
    fn steps(&self, path: &[(usize, usize)]) -> Result<Vec<Step>> {
        let (mut position, mut steps) = (self.root.clone(), Vec::new());
        for &(number, place) in path {
            let stored = self.position(number)?;
            let text = self.moves(number, &stored)?.swap_remove(place);
            let next = after(&stored, &text)?;
            let candidates = [text.clone()].into_iter().chain(position.moves().unwrap_or_default());
            let mut options =
                candidates.filter_map(|text| Some((after(&position, &text).ok()?, text)));
            let (child, text) =
                options.find(|(child, _)| child.class() == next.class()).unwrap_or((next, text));
            position = child;
            steps.push(Step { mover: self.nodes[number].mover, text, after: position.clone() });
        }
        Ok(steps)
    }

    fn fact(&self, number: usize, plies: u64) -> Fact {
        let fact = Fact::about(self.nodes[number].text.clone());
        if self.nodes[number].mover == self.strategist {
            Fact { lower: Some(Score::win_in(plies)), ..fact }
        } else {
            Fact { upper: Some(Score::loss_in(plies)), ..fact }
        }
    }

    fn facts(&self, distances: &[u64]) -> Vec<Fact> {
        let fact = |(number, node): (usize, &Node)| {
            let mut fact = self.fact(number, distances[number]);
            let next = &self.nodes[*node.children.first()?];
            fact.next = (node.mover == self.strategist).then(|| next.text.clone());
            Some(fact)
        };
        self.nodes.iter().enumerate().filter_map(fact).collect()
    }
}

fn after(position: &Position, text: &str) -> Result<Position> {
    let place = |error: Error| error.at(format_args!("the strategy's move in {}", position.text()));
    position.after(text).map_err(place)
}
