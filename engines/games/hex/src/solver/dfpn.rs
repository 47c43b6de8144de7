//! Depth-first proof-number search, on one of the threads.

use std::sync::{Arc, Mutex};

use parlour_games_common::grid::Grid;

use super::carriers::Trimmer;
use super::node::{Next, Node, ProofNumbers};
use super::shared::{Entry, Shared, Status, lock};
use super::split::Split;
use super::theorems::{Theorem, TheoremIndex};
use super::wins::{Argument, Position, Win, after};
use crate::board::half_turned;
use crate::knowledge::analyser::Analyser;
use crate::knowledge::{Effort, Set, Settings};
use crate::network::Network;
use crate::network::weights::SHIPPED;

const EFFORT: Effort = Effort { vcs: 12, semis: 18, total: 60_000, over_edges: false };
/// H-search is left out for a side whose log-odds are this far below even.
const FAR_BEHIND: f32 = 2.0;

enum Visit<const WORDS: usize> {
    Open(ProofNumbers),
    Solved(Win<WORDS>),
    Stopped,
}

/// What one thread keeps from search to search.
pub(super) struct Worker<const WORDS: usize> {
    pub(super) analyser: Analyser<WORDS>,
    pub(super) trimmer: Trimmer<WORDS>,
    pub(super) index: TheoremIndex<WORDS>,
    pub(super) examined: u64,
    network: Network,
    /// The least depth of its line that a theorem has decided since it was there.
    decided: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Run<'a, const WORDS: usize> {
    pub(super) shared: &'a Shared<WORDS>,
    /// Is told how many positions the thread has examined.
    pub(super) must_stop: &'a (dyn Fn(u64) -> bool + Sync),
}

impl<const WORDS: usize> Worker<WORDS> {
    pub(super) fn new(grid: Grid) -> Self {
        Self {
            analyser: Analyser::new(grid, Settings { effort: EFFORT, ..Settings::default() }),
            trimmer: Trimmer::new(grid.cells()),
            index: TheoremIndex::new(),
            examined: 0,
            network: Network::new(grid),
            decided: usize::MAX,
        }
    }

    /// `None` if it had to stop.
    pub(super) fn solve(
        &mut self,
        run: Run<'_, WORDS>,
        position: Position<WORDS>,
    ) -> Option<Win<WORDS>> {
        loop {
            self.index.catch_up(&lock(&run.shared.theorems));
            self.decided = usize::MAX;
            if let Visit::Solved(win) = self.visit(run, position, ProofNumbers::INFINITE) {
                return Some(win);
            } else if (run.must_stop)(self.examined) {
                return None;
            }
        }
    }

    /// Searches until the position is solved, or one of its numbers reaches its bound.
    fn visit(
        &mut self,
        run: Run<'_, WORDS>,
        position: Position<WORDS>,
        bounds: ProofNumbers,
    ) -> Visit<WORDS> {
        let joined = self.analyser.fill_in(position.0);
        let (filled, fills) = ((self.analyser.stones, position.1), self.analyser.fills.clone());
        let (win, work) = match joined {
            Some(winner) => (Win { winner, carrier: Set::EMPTY, key: None, argument: 0 }, 0),
            None => match self.visit_filled(run, filled, bounds) {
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
            run.shared.argue(Argument::Filled { position, then })
        };
        let win = Win { carrier, argument, ..win };
        if work > 0 {
            self.publish(run.shared, position, win, work);
        }
        Visit::Solved(win)
    }

    /// Makes theorems of a win, and of its image under the half turn.
    fn publish(
        &mut self,
        shared: &Shared<WORDS>,
        position: Position<WORDS>,
        win: Win<WORDS>,
        work: u32,
    ) {
        let (shape, own) = (&self.analyser.shape, position.0[win.winner.index()]);
        let stones = self.trimmer.needed_stones((shape, win.winner), own, win.carrier);
        let argument = shared.argue(Argument::Needing { own, stones, then: win.argument });
        let turned = Win {
            carrier: shape.turned(win.carrier),
            key: win.key.map(|key| half_turned(shape.grid, key.into()) as u16),
            argument: shared.argue(Argument::Turned(argument)),
            ..win
        };
        let both = [(stones, Win { argument, ..win }), (shape.turned(stones), turned)];
        lock(&shared.theorems).extend(both.map(|(stones, win)| Theorem { stones, win, work }));
    }

    /// Also returns the work that a new win took; none for one that was known.
    fn visit_filled(
        &mut self,
        run: Run<'_, WORDS>,
        position: Position<WORDS>,
        bounds: ProofNumbers,
    ) -> (Visit<WORDS>, u32) {
        let mut node = match lock(&run.shared.table).get(&position).map(|entry| &entry.status) {
            Some(Status::Solved(win)) => return (Visit::Solved(*win), 0),
            Some(Status::Open(node)) => Some(node.clone()),
            None => None,
        };
        let before = self.examined;
        self.index.enter(position);
        let visit = self.search(run, position, &mut node, bounds);
        self.index.leave();
        if self.decided > self.index.depth {
            self.decided = usize::MAX;
        }
        let (work, mut table) =
            ((self.examined - before).min(u32::MAX.into()) as u32, lock(&run.shared.table));
        let entry = match visit {
            Visit::Solved(win) if work > 0 => {
                let entry =
                    table.entry(position).or_insert(Entry { status: Status::Solved(win), work: 0 });
                entry.status = Status::Solved(win);
                entry
            }
            _ => match table.get_mut(&position).filter(|_| work > 0) {
                Some(entry) => entry,
                None => return (visit, 0),
            },
        };
        entry.work = entry.work.saturating_add(work);
        (visit, entry.work)
    }

    /// For the position that was entered last, which has just been filled in.
    fn search(
        &mut self,
        run: Run<'_, WORDS>,
        position: Position<WORDS>,
        node: &mut Option<Arc<Mutex<Node<WORDS>>>>,
        bounds: ProofNumbers,
    ) -> Visit<WORDS> {
        let (mover, mut seen, mut threats) = (position.1, [0; 2], Vec::new());
        if let Some(win) = self.consult_theorems(run.shared, position, &mut seen, &mut threats) {
            return Visit::Solved(win);
        }
        let node = match node {
            Some(node) => &*node,
            None => match self.open(run, position, bounds, &mut threats) {
                Ok(new) => node.insert(new),
                Err(visit) => return visit,
            },
        };
        loop {
            let must_stop = self.decided < self.index.depth || (run.must_stop)(self.examined);
            let mut locked = lock(node);
            threats.drain(..).for_each(|win| locked.threaten(&win));
            if locked.is_lost() {
                let arguments = &mut lock(&run.shared.arguments);
                return Visit::Solved(locked.loss(position, self.analyser.shape.all, arguments));
            }
            let bounds = if must_stop { ProofNumbers { win: 0.0, loss: 0.0 } } else { bounds };
            let (cell, bounds) = match locked.next(bounds) {
                Next::Return(numbers) => return Visit::Open(numbers),
                Next::Visit(cell, bounds) => (cell, bounds),
            };
            drop(locked);
            let visit = self.visit(run, after(position, cell), bounds);
            lock(node)
                .leave(cell, if let Visit::Open(numbers) = visit { Some(numbers) } else { None });
            match visit {
                Visit::Solved(win) if win.winner == mover => {
                    let (carrier, cell) = (win.carrier.with(cell), cell as u16);
                    let argument = run.shared.argue(Argument::Move { cell, then: win.argument });
                    return Visit::Solved(Win { carrier, key: Some(cell), argument, ..win });
                }
                Visit::Solved(win) => threats.push(win),
                Visit::Open(_) | Visit::Stopped => {}
            }
            if let Some(win) = self.consult_theorems(run.shared, position, &mut seen, &mut threats)
            {
                return Visit::Solved(win);
            }
        }
    }

    /// A theorem that decides the position by itself. Those that need the waiting side's move are `threats`.
    fn consult_theorems(
        &mut self,
        shared: &Shared<WORDS>,
        (_, mover): Position<WORDS>,
        seen: &mut [usize; 2],
        threats: &mut Vec<Win<WORDS>>,
    ) -> Option<Win<WORDS>> {
        let theorems = lock(&shared.theorems);
        self.decided = self.decided.min(self.index.catch_up(&theorems));
        let decides = |win: &Win<WORDS>| {
            let is_threat = win.winner != mover && win.key.is_some();
            threats.extend(is_threat.then_some(*win));
            !is_threat
        };
        self.index.wins(&theorems, seen).filter(decides).min_by_key(|win| win.carrier.size())
    }

    /// The node of a new position, or else what came of it without one.
    fn open(
        &mut self,
        run: Run<'_, WORDS>,
        position: Position<WORDS>,
        bounds: ProofNumbers,
        threats: &mut Vec<Win<WORDS>>,
    ) -> Result<Arc<Mutex<Node<WORDS>>>, Visit<WORDS>> {
        if let Some(split) = Split::find(&self.analyser) {
            threats.push(self.visit_regions(run, position, split, bounds)?);
            self.analyser.fill_in(position.0);
        }
        let node = self.examine(run.shared, position).map_err(Visit::Solved)?;
        let status = Status::Open(Arc::new(Mutex::new(node)));
        // Another thread may have come first.
        match &lock(&run.shared.table).entry(position).or_insert(Entry { status, work: 0 }).status {
            Status::Open(node) => Ok(node.clone()),
            Status::Solved(win) => Err(Visit::Solved(*win)),
        }
    }

    /// If the colour holds the smaller region, the position comes to what the larger does. If his
    /// opponent could win there and must wait, that threat is returned.
    fn visit_regions(
        &mut self,
        run: Run<'_, WORDS>,
        position: Position<WORDS>,
        split: Split<WORDS>,
        bounds: ProofNumbers,
    ) -> Result<Win<WORDS>, Visit<WORDS>> {
        let attack = split.only(0, (position.0, !split.colour));
        let smaller = match self.visit(run, attack, ProofNumbers::INFINITE) {
            Visit::Solved(win) if win.winner == split.colour => win,
            Visit::Solved(win) if position.1 == split.colour => return Ok(win),
            Visit::Solved(win) => return Err(Visit::Solved(win)),
            Visit::Open(_) | Visit::Stopped => return Err(Visit::Stopped),
        };
        Err(match self.visit(run, split.only(1, position), bounds) {
            Visit::Solved(win) if win.winner == split.colour => {
                let (own, parts) =
                    (position.0[split.colour.index()], [smaller.argument, win.argument]);
                let argument = run.shared.argue(Argument::Split { own, split, parts });
                Visit::Solved(Win { carrier: win.carrier | smaller.carrier, argument, ..win })
            }
            visit => visit,
        })
    }

    /// The node of the position that has just been filled in, unless the knowledge decides it.
    fn examine(
        &mut self,
        shared: &Shared<WORDS>,
        position: Position<WORDS>,
    ) -> Result<Node<WORDS>, Win<WORDS>> {
        self.examined += 1;
        let (analyser, mover) = (&mut self.analyser, position.1);
        let value = self.network.evaluate(&SHIPPED, (&position.0.map(Into::into), mover), false);
        let mut is_searched = [false; 2];
        for (colour, lead) in [(mover, value + FAR_BEHIND), (!mover, FAR_BEHIND - value)] {
            is_searched[colour.index()] = lead > 0.0;
            if lead <= 0.0 {
                analyser.graphs[colour.index()].find_captures(&analyser.shape, colour == mover);
            } else if analyser.connect(colour, colour == mover) {
                let search = &analyser.searches[colour.index()];
                let connection = |id: u32| &search.connections.all[id as usize];
                let vc = || search.threats.iter().copied().find(|&id| connection(id).is_vc);
                if let Some(id) = if colour == mover { search.best_threat() } else { vc() } {
                    let argument = shared.argue(Argument::Connection { position, connection: id });
                    let key = search.key(id).map(|key| key as u16);
                    return Err(Win {
                        winner: colour,
                        carrier: connection(id).carrier,
                        key,
                        argument,
                    });
                }
            }
        }
        let mut node = Node::new(analyser, mover, is_searched[(!mover).index()]);
        if node.is_lost() {
            return Err(node.loss(position, analyser.shape.all, &mut lock(&shared.arguments)));
        }
        node.order(analyser, mover, &self.network, value);
        Ok(node)
    }
}
