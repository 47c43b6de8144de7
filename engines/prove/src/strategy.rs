//! Playing one strategy against every reply.

use parlour_check::Checked;
use parlour_files::binary::{BlockKind, Fact, FileReader, Header, Purpose};
use parlour_rules::{AnyGame, Error, KeyIndex, Limits, Player, Position, Result, Score, Value};

use crate::Certifier;
use crate::certifier::sort_facts;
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

/// What a strategy is said to achieve against every reply.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    /// Whose it is.
    pub strategist: Player,
    /// A win, or a draw. Endless play is a draw.
    pub at_least: Value,
    /// The most plies that a win may take.
    pub within: Option<u64>,
    /// Whether one position stands for all that are equivalent to it.
    pub symmetry: bool,
}

/// How a strategy fails.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// The game ends with this value, which is less than its aim.
    Ends(Value),
    /// It has no move for the position with this text.
    NoAnswer(String),
    /// The opponent can keep the game going for ever.
    Endless,
    /// The opponent can keep the game going for longer than its aim allows.
    Slow,
}

/// What came of a strategy. The checker has yet to accept it.
#[derive(Debug)]
pub struct Replay {
    /// Of its certificate: the whole strategy if it meets its aim, else the line on which it fails.
    pub header: Header,
    facts: Vec<Fact>,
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
    aim: Aim,
    seen: KeyIndex,
    nodes: Vec<Node>,
}

impl Replay {
    /// Finds out whether `strategy` meets its `aim` from `root`.
    ///
    /// # Errors
    /// If the strategy's move is illegal; `Undecided` if the limits run out.
    pub fn of(
        game: &AnyGame,
        root: &Position,
        strategy: &mut dyn Strategy,
        aim: Aim,
        limits: &Limits,
    ) -> Result<Self> {
        let mut tree = Tree { game, root, aim, seen: KeyIndex::default(), nodes: Vec::new() };
        tree.add(root, root.turn(), None);
        let mut header =
            Header::new(Purpose::Certificate, game.spec(), vec![Fact::about(root.text())]);
        header.symmetry = aim.symmetry;
        let (failure, path) = match tree.grow(strategy, limits)?.map_or_else(|| tree.scores(), Err)
        {
            Ok(scores) => {
                (header.purpose, header.claims[0]) = (Purpose::Strategy, tree.fact(0, scores[0]));
                let mut facts = tree.facts(&scores);
                sort_facts(&mut facts);
                return Ok(Self { header, facts, failure: None });
            }
            Err(refutation) => refutation,
        };
        let steps = tree.steps(&path)?;
        let last = steps.last().map_or(root, |step| &step.after);
        let by_lead = last.lead().map(|lead| Value::of_lead(lead).outcome(last.turn()).winner());
        if failure == Failure::Endless && by_lead == Some(Some(aim.strategist)) {
            return Err(Error::undecided(
                "the strategy lets play repeat while it leads; only one that ends the game can be certified",
            ));
        }
        let later = steps.iter().map(|step| step.after.text());
        header.line = [root.text()].into_iter().chain(later).collect();
        Ok(Self { header, facts: Vec::new(), failure: Some((failure, steps)) })
    }

    /// Whether `file` is the certificate of this very replay.
    ///
    /// # Errors
    /// If it is damaged.
    pub fn is_in(&self, file: &FileReader) -> Result<bool> {
        let mut left = &self.facts[..];
        for (number, kind) in file.block_kinds().into_iter().enumerate() {
            let facts = (kind == BlockKind::Facts).then(|| file.facts(number)).transpose()?;
            let Some(rest) = facts.and_then(|facts| left.strip_prefix(&facts[..])) else {
                return Ok(false);
            };
            left = rest;
        }
        Ok(left.is_empty() && *file.header() == self.header)
    }
}

impl Certifier<'_> {
    /// Writes the certificate of a replay, and has the checker read it back.
    ///
    /// # Errors
    /// As [`certify`](Self::certify).
    pub fn certify_replay(&mut self, replay: &mut Replay) -> Result<Checked> {
        self.check_facts(replay.header.clone(), std::mem::take(&mut replay.facts), None)
    }
}

/// A failure, and which child is taken at each ply on the way to it.
type Refutation = (Failure, Vec<(usize, usize)>);

impl Tree<'_> {
    fn add(&mut self, position: &Position, mover: Player, parent: Option<(usize, usize)>) -> usize {
        let text = position.text();
        let mut key = if self.aim.symmetry { position.class() } else { text.clone().into_bytes() };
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
        if *mover == self.aim.strategist {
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
            if mover == self.aim.strategist && position.outcome().is_none() {
                self.nodes[number].chosen = strategy.choose(&position, &|| self.history(number))?;
            }
            let moves = self.moves(number, &position)?;
            let for_strategist =
                |value: Value| if mover == self.aim.strategist { value } else { !value };
            match position.ending().map(for_strategist) {
                Some(value) if value >= self.aim.at_least => {}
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

    /// What the strategist is sure of at each node.
    fn scores(&self) -> Result<Vec<Score>, Refutation> {
        if self.aim.at_least == Value::Draw {
            return Ok(vec![Score::DRAW; self.nodes.len()]);
        }
        let distances = self.distances()?;
        let Some(most) = self.aim.within.filter(|&most| distances[0] > most) else {
            return Ok(distances.into_iter().map(Score::win_in).collect());
        };
        let mut number = 0;
        let slowest = std::iter::from_fn(|| {
            let children = self.nodes[number].children.iter().enumerate();
            let (place, &child) = children.max_by_key(|&(_, &child)| distances[child])?;
            Some((std::mem::replace(&mut number, child), place))
        });
        Err((Failure::Slow, slowest.take(most as usize).collect()))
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

    fn fact(&self, number: usize, score: Score) -> Fact {
        let fact = Fact::about(self.nodes[number].text.clone());
        if self.nodes[number].mover == self.aim.strategist {
            Fact { lower: Some(score), ..fact }
        } else {
            Fact { upper: Some(-score), ..fact }
        }
    }

    fn facts(&self, scores: &[Score]) -> Vec<Fact> {
        let fact = |(number, node): (usize, &Node)| {
            let mut fact = self.fact(number, scores[number]);
            let next = &self.nodes[*node.children.first()?];
            fact.next = (node.mover == self.aim.strategist).then(|| next.text.clone());
            Some(fact)
        };
        self.nodes.iter().enumerate().filter_map(fact).collect()
    }
}

fn after(position: &Position, text: &str) -> Result<Position> {
    let place = |error: Error| error.at(format_args!("the strategy's move in {}", position.text()));
    position.after(text).map_err(place)
}
