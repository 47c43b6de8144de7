//! The steps that derive a link of H-search.

use foldhash::HashMap;
use parlour_rules::Player;

use super::steps::{Step, Steps};
use crate::knowledge::Set;
use crate::knowledge::links::{LinkId, Reason, STEP};
use crate::knowledge::study::Study;

/// One colour's links, in a position that has just been examined.
pub(super) struct LinkProver<'a, const WORDS: usize> {
    study: &'a Study<WORDS>,
    colour: Player,
    steps: &'a mut Steps,
    proved: HashMap<LinkId, Step<WORDS>>,
}

impl<'a, const WORDS: usize> LinkProver<'a, WORDS> {
    pub(super) fn new(study: &'a Study<WORDS>, colour: Player, steps: &'a mut Steps) -> Self {
        Self { study, colour, steps, proved: HashMap::default() }
    }

    pub(super) fn prove(&mut self, id: LinkId) -> Step<WORDS> {
        let step = self.proved.get(&id).copied().unwrap_or_else(|| self.derive(id));
        self.proved.insert(id, step);
        step
    }

    fn derive(&mut self, id: LinkId) -> Step<WORDS> {
        let (study, colour) = (self.study, self.colour.index());
        let links = &study.searches[colour].links;
        let link = links.all[id as usize];
        let [group, end] = link.ends.map(usize::from);
        let cells = study.shape.grid.cells();
        match link.reason {
            Reason::Touch => self.touch(group - cells, end),
            Reason::Chain { via, parts: [one, other] } => {
                let via = usize::from(via);
                let one = self.prove(one);
                let other = if other == STEP { self.stride(via, end) } else { self.prove(other) };
                let captor = link.uses_capture.then_some(if via < cells { via } else { end });
                let chain = self.capturing(captor, one, |steps, one| steps.chain([one, other]));
                if via < cells { self.steps.play(chain, via) } else { chain }
            }
            Reason::Choice { start, end: past } => {
                let halves = &links.choices[start as usize..past as usize];
                let mut halves: Vec<_> = halves.iter().map(|&half| self.prove(half)).collect();
                self.capturing(link.uses_capture.then_some(end), halves[0], |steps, first| {
                    halves[0] = first;
                    steps.choice(&halves, &[])
                })
            }
        }
    }

    /// In a proof, a group is known by its first stone, and an edge by a node past the cells.
    fn touch(&mut self, group: usize, cell: usize) -> Step<WORDS> {
        let (shape, colour) = (&self.study.shape, self.colour.index());
        let stones = self.study.graphs[colour].groups[group].stones;
        let (end, between) = match shape.edges[colour].get(group) {
            Some(edge) if edge.has(cell) => (shape.grid.cells() + group, Set::EMPTY),
            Some(_) => (shape.grid.cells() + group, shape.flood(shape.around[cell], stones)[0]),
            None => (stones.first().unwrap_or(cell), stones),
        };
        self.steps.join(colour, [end, cell], between.with(cell))
    }

    /// Two empty cells that touch, or that form a bridge.
    fn stride(&mut self, from: usize, to: usize) -> Step<WORDS> {
        let (around, colour) = (&self.study.shape.around, self.colour.index());
        let ends = Set::from_iter([from, to]);
        if around[from].has(to) {
            return self.steps.join(colour, [from, to], ends);
        }
        let through = |cell| {
            let joined = self.steps.join(colour, [from, to], ends.with(cell));
            self.steps.play(joined, cell)
        };
        let halves: Vec<_> = (around[from] & around[to]).cells().map(through).collect();
        self.steps.choice(&halves, &[])
    }

    /// Applies `rule` to `first` with the cells that `captor` captures as stones, and takes them back.
    fn capturing(
        &mut self,
        captor: Option<usize>,
        first: Step<WORDS>,
        rule: impl FnOnce(&mut Steps, Step<WORDS>) -> Step<WORDS>,
    ) -> Step<WORDS> {
        let Some(captor) = captor else { return rule(self.steps, first) };
        let graph = &self.study.graphs[self.colour.index()];
        let captured = graph.captures[captor];
        let near = graph.groups.iter().filter(|group| group.liberties.meets(captured.with(captor)));
        let stones = near.fold(first.stones | captured, |stones, group| stones | group.stones);
        let first = self.steps.with_stones(first, stones);
        let mut step = rule(self.steps, first);
        graph.for_each_capture(&self.study.shape, captor, |pair| {
            step = self.steps.capture(step, pair);
        });
        step
    }
}
