//! Depth-first proof-number search in bounded memory.

use foldhash::HashMap;
use parlour_games_common::grid::Grid;
use parlour_rules::{Limits, Result};

use super::carriers::Trimmer;
use super::circuit::Circuits;
use super::node::{Next, Node, ProofNumbers};
use super::theorems::{Theorem, TheoremStore};
use super::wins::{Argument, Arguments, Position, Win, after};
use crate::board::half_turned;
use crate::knowledge::analyser::{Analyser, Finding};
use crate::knowledge::{Set, Settings};

/// With less room than this, the search would forget as fast as it learns.
const LEAST_MEMORY: f64 = (1 << 20) as f64;

enum Status<const WORDS: usize> {
    Open(Box<Node<WORDS>>),
    Solved(Win<WORDS>),
}

struct Entry<const WORDS: usize> {
    status: Status<WORDS>,
    /// The positions examined for it.
    work: u32,
}

enum Visit<const WORDS: usize> {
    Open(ProofNumbers),
    Solved(Win<WORDS>),
}

pub(super) struct Search<const WORDS: usize> {
    pub(super) analyser: Analyser<WORDS>,
    pub(super) trimmer: Trimmer<WORDS>,
    pub(super) arguments: Arguments<WORDS>,
    circuits: Circuits,
    /// By filled position.
    table: HashMap<Position<WORDS>, Entry<WORDS>>,
    theorems: TheoremStore<WORDS>,
    examined: u64,
}

impl<const WORDS: usize> Search<WORDS> {
    pub(super) fn new(grid: Grid, settings: Settings) -> Self {
        Self {
            analyser: Analyser::new(grid, settings),
            trimmer: Trimmer::new(grid.cells()),
            arguments: Arguments(Some(Vec::new())),
            circuits: Circuits::default(),
            table: HashMap::default(),
            theorems: TheoremStore::new(),
            examined: 0,
        }
    }

    pub(super) fn solve(
        &mut self,
        position: Position<WORDS>,
        limits: &Limits,
    ) -> Result<Win<WORDS>> {
        limits.check_memory(LEAST_MEMORY * WORDS as f64, "the search needs")?;
        loop {
            limits.check()?;
            if self.bytes() > limits.memory() {
                self.collect_garbage();
            }
            if let Visit::Solved(win) = self.visit(position, ProofNumbers::INFINITE, limits) {
                return Ok(win);
            }
        }
    }

    /// An estimate, with the room that lists and tables keep for growth.
    fn bytes(&self) -> u64 {
        let entry =
            3 * size_of::<(Position<WORDS>, Entry<WORDS>)>() + 4 * self.analyser.shape.grid.cells();
        let theorem = 4 * size_of::<Theorem<WORDS>>();
        let argument = 2 * size_of::<Argument<WORDS>>();
        (self.table.len() * entry + self.theorems.len() * theorem + self.arguments.len() * argument)
            as u64
    }

    /// Drops the arguments, and at least half of the positions.
    fn collect_garbage(&mut self) {
        self.arguments.0 = None;
        let mut works: Vec<_> = self.table.values().map(|entry| entry.work).collect();
        let middle = works.len() / 2;
        let median = if works.is_empty() { u32::MAX } else { *works.select_nth_unstable(middle).1 };
        self.table.retain(|_, entry| entry.work > median);
        self.table.shrink_to_fit();
        self.theorems.keep_above(median);
    }

    /// Searches until the position is solved, one of its numbers reaches its bound, or a limit is met.
    fn visit(
        &mut self,
        position: Position<WORDS>,
        bounds: ProofNumbers,
        limits: &Limits,
    ) -> Visit<WORDS> {
        let joined = self.analyser.fill_in(position.0);
        let (filled, fills) = ((self.analyser.stones, position.1), self.analyser.fills.clone());
        let (win, work) = match joined {
            Some(winner) => (Win { winner, carrier: Set::EMPTY, key: None, argument: 0 }, 0),
            None => match self.visit_filled(filled, bounds, limits) {
                (Visit::Solved(win), work) => (win, work),
                (open, _) => return open,
            },
        };
        let side = (&self.analyser.shape, win.winner);
        let needs = [filled.0[win.winner.index()], win.carrier];
        let carrier = self.trimmer.unfill(side, &fills, needs, |_| {});
        let then = joined.is_none().then_some((win.argument, win.carrier));
        let is_bare = then.is_some() && fills.iter().all(|fill| fill.colour != win.winner);
        let argument = if is_bare {
            win.argument
        } else {
            self.arguments.add(Argument::Filled { position, then })
        };
        let win = Win { carrier, argument, ..win };
        if work > 0 {
            self.store_theorem(position, win, work);
        }
        Visit::Solved(win)
    }

    /// Puts a win, and its image under the half turn, in the theorem store.
    fn store_theorem(&mut self, position: Position<WORDS>, win: Win<WORDS>, work: u32) {
        let (shape, own) = (&self.analyser.shape, position.0[win.winner.index()]);
        let stones = self.trimmer.needed_stones((shape, win.winner), own, win.carrier);
        let argument = self.arguments.add(Argument::Needing { own, stones, then: win.argument });
        self.theorems.add(Theorem { stones, win: Win { argument, ..win }, work });
        let turned = Win {
            carrier: shape.turned(win.carrier),
            key: win.key.map(|key| half_turned(shape.grid, key.into()) as u16),
            argument: self.arguments.add(Argument::Turned(argument)),
            ..win
        };
        self.theorems.add(Theorem { stones: shape.turned(stones), win: turned, work });
    }

    /// Also returns the work that a new win took; none for one that was known.
    fn visit_filled(
        &mut self,
        position: Position<WORDS>,
        bounds: ProofNumbers,
        limits: &Limits,
    ) -> (Visit<WORDS>, u32) {
        if let Some(Entry { status: Status::Solved(win), .. }) = self.table.get(&position) {
            return (Visit::Solved(*win), 0);
        }
        self.theorems.enter(position.0);
        if let Some(win) = self.stored_win(position, &mut [0; 2]) {
            self.theorems.leave();
            return (Visit::Solved(win), 0);
        }
        let before = self.examined;
        let known = self.table.remove(&position);
        let mut entry = known.unwrap_or_else(|| Entry { status: self.examine(position), work: 0 });
        let visit = match &mut entry.status {
            Status::Solved(win) => Visit::Solved(*win),
            Status::Open(node) => self.search(position, node, bounds, limits),
        };
        self.theorems.leave();
        if let Visit::Solved(win) = visit {
            entry.status = Status::Solved(win);
        }
        let work =
            u32::try_from(u64::from(entry.work) + self.examined - before).unwrap_or(u32::MAX);
        self.table.insert(position, Entry { work, ..entry });
        (visit, work)
    }

    /// A theorem that decides the position by itself.
    fn stored_win(&self, (_, mover): Position<WORDS>, seen: &mut [usize; 2]) -> Option<Win<WORDS>> {
        let [own, other] = seen;
        let losses = self.theorems.wins(!mover, other).filter(|win| win.key.is_none());
        self.theorems.wins(mover, own).chain(losses).min_by_key(|win| win.carrier.size())
    }

    fn search(
        &mut self,
        position: Position<WORDS>,
        node: &mut Node<WORDS>,
        bounds: ProofNumbers,
        limits: &Limits,
    ) -> Visit<WORDS> {
        let mover = position.1;
        let (mut seen, mut threats_seen) = ([0; 2], 0);
        loop {
            self.theorems.wins(!mover, &mut threats_seen).for_each(|win| node.threaten(&win));
            if node.is_lost() {
                let loss = node.loss(position, self.analyser.shape.all, &mut self.arguments);
                return Visit::Solved(loss);
            }
            let must_stop = self.bytes() > limits.memory() || limits.check().is_err();
            let bounds = if must_stop { ProofNumbers { win: 0.0, loss: 0.0 } } else { bounds };
            let (cell, bounds) = match node.next(bounds) {
                Next::Return(numbers) => return Visit::Open(numbers),
                Next::Visit(cell, bounds) => (cell, bounds),
            };
            match self.visit(after(position, cell), bounds, limits) {
                Visit::Open(numbers) => node.update(cell, numbers),
                Visit::Solved(win) if win.winner == mover => {
                    let (carrier, cell) = (win.carrier.with(cell), cell as u16);
                    let argument = self.arguments.add(Argument::Move { cell, then: win.argument });
                    return Visit::Solved(Win { carrier, key: Some(cell), argument, ..win });
                }
                Visit::Solved(win) => node.threaten(&win),
            }
            if let Some(win) = self.stored_win(position, &mut seen) {
                return Visit::Solved(win);
            }
        }
    }

    /// What the knowledge says of the position that has just been filled in.
    fn examine(&mut self, position: Position<WORDS>) -> Status<WORDS> {
        self.examined += 1;
        let mover = position.1;
        let (winner, moves) = match self.analyser.examine(mover) {
            Finding::Won => (mover, Set::EMPTY),
            Finding::Lost => (!mover, Set::EMPTY),
            Finding::Open(moves) => (!mover, moves),
        };
        let search = &self.analyser.searches[winner.index()];
        let connection = |id: u32| &search.connections.all[id as usize];
        let vc = || search.threats.iter().copied().find(|&id| connection(id).is_vc);
        if let Some(id) = if winner == mover { search.best_threat() } else { vc() } {
            let argument = self.arguments.add(Argument::Connection { position, connection: id });
            let key = search.key(id).map(|key| key as u16);
            return Status::Solved(Win { winner, carrier: connection(id).carrier, key, argument });
        }
        let mut node = Node::new(&self.analyser, mover, moves);
        self.theorems.wins(!mover, &mut 0).for_each(|win| node.threaten(&win));
        if node.is_lost() {
            let loss = node.loss(position, self.analyser.shape.all, &mut self.arguments);
            return Status::Solved(loss);
        }
        node.order(&self.analyser, mover, &mut self.circuits);
        Status::Open(Box::new(node))
    }
}
