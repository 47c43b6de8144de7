//! Depth-first proof-number search over couples, on one thread.
//!
//! A couple is a part and a nim-heap. It is lost exactly if the heap is the part's nimber, and its
//! options are a move in the part or a smaller heap. Where a move leaves several parts, the nimbers
//! of all but the hardest are found first, and go into the heap.

use std::ops::ControlFlow;

use parlour_rules::{Error, Limits, Stop, bail_if};

use super::expansion::{Expansion, ExpansionCache};
use super::proof_numbers::{ProofNumbers, Thresholds, UNBOUNDED, after_work};
use super::record::{Effort, Fingerprint, HEAP_LIMIT, NimberSet, Record, fingerprint};
use super::{Impartial, Shared};

/// The search recurses, and this many levels fit the smallest stack of a thread.
const DEEPEST: usize = 1_000;
/// Options listed between two looks at the limits and at other threads' results.
const POLL_INTERVAL: u64 = 1_024;
/// The options of one part may take this much however small the memory is.
const LEAST_EXPANSION_BYTES: usize = 1 << 20;

/// Why a search ended without its answer.
pub(super) enum Halt {
    /// It has done the work allowed.
    Spent,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Spent => Self::undecided("the search has done the work allowed"),
            Halt::Failed(error) => error,
        }
    }
}

pub(super) fn check_heap(heap: u8) -> Result<(), Error> {
    if heap >= HEAP_LIMIT {
        return Err(Error::undecided(format_args!("nimbers must stay below {HEAP_LIMIT}")));
    }
    Ok(())
}

/// What one thread keeps from search to search.
pub(super) struct Worker<R> {
    pub(super) rules: R,
    /// The options listed and the nodes visited so far.
    pub(super) work: u64,
    pub(super) expansions: ExpansionCache,
    scratch: Expansion,
    memory: usize,
}

impl<R> Worker<R> {
    pub(super) fn new(rules: R, memory: usize) -> Self {
        Self {
            rules,
            work: 0,
            expansions: ExpansionCache::new(memory),
            scratch: Expansion::default(),
            memory,
        }
    }
}

pub(super) struct Run<'a, R> {
    worker: &'a mut Worker<R>,
    shared: &'a Shared,
    limits: &'a Limits,
    work_limit: u64,
    /// Beside other threads on the same couple: the signal that it is no longer wanted.
    cancel: Option<&'a Stop>,
    next_poll: u64,
    path: Vec<(Fingerprint, u8)>,
    /// The length of the path up to a couple that another thread has settled.
    settled_depth: usize,
}

impl<'a, R: Impartial> Run<'a, R> {
    pub(super) fn new(worker: &'a mut Worker<R>, shared: &'a Shared, limits: &'a Limits) -> Self {
        Self {
            next_poll: worker.work + POLL_INTERVAL,
            worker,
            shared,
            limits,
            work_limit: u64::MAX,
            cancel: None,
            path: Vec::new(),
            settled_depth: usize::MAX,
        }
    }

    pub(super) fn within(mut self, work: u64) -> Self {
        self.work_limit = self.worker.work.saturating_add(work);
        self
    }

    pub(super) fn in_parallel(self, cancel: Option<&'a Stop>) -> Self {
        Self { cancel, ..self }
    }

    /// Searches until the couple is settled, and returns what is then known of the part.
    pub(super) fn settle(mut self, part: &[u8], heap: u8) -> Result<NimberSet, Halt> {
        let (fingerprint, mut record) = (fingerprint(part), Record::default());
        record.update(self.shared.table.get(fingerprint).unwrap_or_default());
        while !record.excluded.settles(heap) {
            self.poll()?;
            self.visit(part, fingerprint, &mut record, heap, UNBOUNDED)?;
        }
        Ok(record.excluded)
    }

    fn visit(
        &mut self,
        part: &[u8],
        fingerprint: Fingerprint,
        record: &mut Record,
        heap: u8,
        thresholds: Thresholds,
    ) -> Result<(), Halt> {
        check_heap(heap)?;
        let work_before = self.worker.work;
        let visited = self.expand_and_search(part, fingerprint, record, heap, thresholds);
        self.worker.rules.note_visit(part, heap, self.worker.work - work_before);
        visited
    }

    fn expand_and_search(
        &mut self,
        part: &[u8],
        fingerprint: Fingerprint,
        record: &mut Record,
        heap: u8,
        thresholds: Thresholds,
    ) -> Result<(), Halt> {
        let kept = self.worker.expansions.take(fingerprint);
        let is_fresh = kept.is_none();
        if is_fresh && !self.expand(part, heap)? {
            record.excluded.add_all(self.worker.scratch.reached);
            self.publish(fingerprint, record, |_| {});
        } else {
            let mut expansion = kept.unwrap_or_else(|| self.worker.scratch.clone());
            let mut node = Node { fingerprint, record, expansion: &mut expansion, is_fresh };
            let searched = self.search(&mut node, heap, thresholds);
            if record.excluded.nimber().is_none() {
                self.worker.expansions.put(fingerprint, expansion);
            }
            searched?;
        }
        Ok(())
    }

    /// Lists the options into the worker's scratch, unless one of them is known to win.
    fn expand(&mut self, part: &[u8], heap: u8) -> Result<bool, Halt> {
        let Worker { rules, scratch, work, memory, .. } = &mut *self.worker;
        let (table, limits, work_limit) = (&self.shared.table, self.limits, self.work_limit);
        let (mut halt, most_bytes) = (None, LEAST_EXPANSION_BYTES.max(*memory / 4));
        scratch.clear();
        let listing = rules.for_each_option(part, |sum| {
            scratch.add::<R>(sum, table);
            *work += 1;
            if work.is_multiple_of(POLL_INTERVAL) {
                halt = if *work >= work_limit {
                    Some(Halt::Spent)
                } else if scratch.memory() > most_bytes {
                    Some(Error::undecided("a position has too many moves to search").into())
                } else {
                    limits.check().err().map(Halt::Failed)
                };
            }
            if halt.is_some() || scratch.reached.has(heap) {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        if listing.is_continue() {
            scratch.finish(rules, limits)?;
            scratch.guess = rules.estimate(part);
        }
        halt.map_or(Ok(listing.is_continue()), Err)
    }

    fn search(
        &mut self,
        node: &mut Node<'_>,
        heap: u8,
        thresholds: Thresholds,
    ) -> Result<(), Halt> {
        if self.path.len() >= DEEPEST {
            return Err(
                Error::undecided(format_args!("play goes on for over {DEEPEST} plies")).into()
            );
        }
        let (work_before, visitor) = (self.worker.work, u8::from(self.cancel.is_some()));
        if self.cancel.is_some() {
            self.publish(node.fingerprint, node.record, |record| {
                record.visitors = record.visitors.saturating_add(1);
            });
        }
        self.path.push((node.fingerprint, heap));
        let effort = self.descend(node, heap, thresholds);
        self.path.pop();
        if self.settled_depth > self.path.len() {
            self.settled_depth = usize::MAX;
        }
        let work = self.worker.work - work_before;
        self.publish(node.fingerprint, node.record, |record| {
            record.visitors = record.visitors.saturating_sub(visitor);
            record.spend(work);
            if let Ok(Some(effort)) = effort {
                record.set_effort(heap, effort);
            }
        });
        effort.map(drop)
    }

    /// Searches the most promising option again and again. Returns the effort that is left, if any.
    fn descend(
        &mut self,
        node: &mut Node<'_>,
        heap: u8,
        thresholds: Thresholds,
    ) -> Result<Option<Effort>, Halt> {
        // Two couples that push each other's effort out of the table could else take turns for ever.
        let mut must_descend = !node.is_fresh && node.record.effort(heap).is_none();
        let (start, spent) = (self.worker.work, node.record.spent());
        let thresholds = thresholds.with_work_left::<R>(start, spent);
        loop {
            self.poll()?;
            let table = &self.shared.table;
            if self.cancel.is_some() {
                node.record.update(table.get(node.fingerprint).unwrap_or(*node.record));
            }
            let is_fresh = std::mem::take(&mut node.is_fresh);
            node.expansion.refresh(heap, (!is_fresh).then_some(table));
            node.record.excluded.add_all(node.expansion.reached);
            if node.record.excluded.settles(heap) {
                return Ok(None);
            }
            let Some(numbers) = ProofNumbers::of(node.expansion, node.record, heap) else {
                node.record.excluded = NimberSet::all_but(heap);
                return Ok(None);
            };
            let is_over = !std::mem::take(&mut must_descend)
                && thresholds.are_reached(numbers.effort, self.worker.work);
            if is_over || self.settled_depth < self.path.len() {
                let spent = spent + (self.worker.work - start) as f32;
                return Ok(Some(after_work::<R>(numbers.effort, spent)));
            }
            let (best, inner) = (numbers.best, numbers.thresholds_for_best(thresholds));
            match best.part {
                None => self.search(node, best.heap, inner)?,
                Some(place) => {
                    let part = &node.expansion.parts[place];
                    let (bytes, mut record) = (node.expansion.bytes_of(part), part.record);
                    self.visit(bytes, part.fingerprint, &mut record, best.heap, inner)?;
                    node.expansion.parts[place].record = record;
                }
            }
        }
    }

    /// Exchanges what the table and `record` know of a part.
    fn publish(&self, part: Fingerprint, record: &mut Record, change: impl FnOnce(&mut Record)) {
        let mut was_known = false;
        *record = self.shared.table.change(part, |listed| {
            was_known = listed.excluded.nimber().is_some();
            listed.excluded.add_all(record.excluded);
            change(listed);
        });
        if let Some(nimber) = record.excluded.nimber().filter(|_| !was_known) {
            self.shared.found(part, nimber);
        }
    }

    fn poll(&mut self) -> Result<(), Halt> {
        self.worker.work += 1;
        bail_if!(self.worker.work >= self.work_limit, Halt::Spent);
        if self.worker.work < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.worker.work + POLL_INTERVAL;
        self.shared.save_if_due();
        if let Some(cancel) = self.cancel {
            cancel.check()?;
            let is_settled = |&(part, heap): &(Fingerprint, u8)| {
                self.shared.table.get(part).is_some_and(|record| record.excluded.settles(heap))
            };
            self.settled_depth =
                self.path.iter().position(is_settled).map_or(usize::MAX, |place| place + 1);
        }
        Ok(self.limits.check()?)
    }
}

/// A part that is being searched.
struct Node<'a> {
    fingerprint: Fingerprint,
    record: &'a mut Record,
    expansion: &'a mut Expansion,
    /// Whether the expansion has only just read the table.
    is_fresh: bool,
}
