//! The steps that derive a connection of H-search.

use foldhash::HashMap;
use parlour_rules::Player;

use super::steps::{Step, Steps};
use crate::knowledge::Set;
use crate::knowledge::analyser::Analyser;
use crate::knowledge::connections::{ConnectionId, Reason, STEP};

/// One colour's connections, in a position that has just been examined.
pub(super) struct ConnectionProver<'a, const WORDS: usize> {
    analyser: &'a Analyser<WORDS>,
    colour: Player,
    steps: &'a mut Steps<WORDS>,
    proved: HashMap<ConnectionId, Step<WORDS>>,
}

impl<'a, const WORDS: usize> ConnectionProver<'a, WORDS> {
    pub(super) fn new(
        analyser: &'a Analyser<WORDS>,
        colour: Player,
        steps: &'a mut Steps<WORDS>,
    ) -> Self {
        Self { analyser, colour, steps, proved: HashMap::default() }
    }

    pub(super) fn prove(&mut self, id: ConnectionId) -> Step<WORDS> {
        let step = self.proved.get(&id).copied().unwrap_or_else(|| self.derive(id));
        self.proved.insert(id, step);
        step
    }

    fn derive(&mut self, id: ConnectionId) -> Step<WORDS> {
        let (analyser, colour) = (self.analyser, self.colour.index());
        let connections = &analyser.searches[colour].connections;
        let connection = connections.all[id as usize];
        let [group, end] = connection.ends.map(usize::from);
        let cells = analyser.shape.grid.cells();
        match connection.reason {
            Reason::Touch => self.touch(group - cells, end),
            Reason::And { via, parts: [one, other] } => {
                let via = usize::from(via);
                let one = self.prove(one);
                let other = if other == STEP { self.stride(via, end) } else { self.prove(other) };
                let captor = connection.uses_capture.then_some(if via < cells { via } else { end });
                let chain = self.capturing(captor, one, |steps, one| steps.chain([one, other]));
                if via < cells { self.steps.play(chain, via) } else { chain }
            }
            Reason::Or { start, end: past } => {
                let semis = &connections.or_parts[start as usize..past as usize];
                let mut semis: Vec<_> = semis.iter().map(|&semi| self.prove(semi)).collect();
                self.capturing(connection.uses_capture.then_some(end), semis[0], |steps, first| {
                    semis[0] = first;
                    steps.choice(&semis, &[])
                })
            }
        }
    }

    /// In a proof, a group is known by its first stone, and an edge by a node past the cells.
    fn touch(&mut self, group: usize, cell: usize) -> Step<WORDS> {
        let (shape, colour) = (&self.analyser.shape, self.colour.index());
        let stones = self.analyser.graphs[colour].groups[group].stones;
        let (end, between) = match shape.edges[colour].get(group) {
            Some(edge) if edge.has(cell) => (shape.grid.cells() + group, Set::EMPTY),
            Some(_) => (shape.grid.cells() + group, shape.flood(shape.around[cell], stones)[0]),
            None => (stones.first().unwrap_or(cell), stones),
        };
        self.steps.join(colour, [end, cell], between.with(cell))
    }

    /// Two empty cells that touch, or that form a bridge.
    fn stride(&mut self, from: usize, to: usize) -> Step<WORDS> {
        let (around, colour) = (&self.analyser.shape.around, self.colour.index());
        let ends = Set::from_iter([from, to]);
        if around[from].has(to) {
            return self.steps.join(colour, [from, to], ends);
        }
        let through = |cell| {
            let joined = self.steps.join(colour, [from, to], ends.with(cell));
            self.steps.play(joined, cell)
        };
        let semis: Vec<_> = (around[from] & around[to]).cells().map(through).collect();
        self.steps.choice(&semis, &[])
    }

    /// Applies `rule` to `first` with the cells that `captor` captures as stones, and takes them back.
    fn capturing(
        &mut self,
        captor: Option<usize>,
        first: Step<WORDS>,
        rule: impl FnOnce(&mut Steps<WORDS>, Step<WORDS>) -> Step<WORDS>,
    ) -> Step<WORDS> {
        let Some(captor) = captor else { return rule(self.steps, first) };
        let graph = &self.analyser.graphs[self.colour.index()];
        let captured = graph.captures[captor];
        let near = graph.groups.iter().filter(|group| group.liberties.meets(captured.with(captor)));
        let stones = near.fold(first.stones | captured, |stones, group| stones | group.stones);
        let first = self.steps.with_stones(first, stones);
        let mut step = rule(self.steps, first);
        graph.for_each_capture(&self.analyser.shape, captor, |pair| {
            step = self.steps.capture(step, pair);
        });
        step
    }
}
