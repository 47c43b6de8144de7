//! Orders moves by the current through them, when a voltage is put across each colour's edges.

use parlour_rules::Player;

use crate::knowledge::analyser::Analyser;

/// A leak to the ground, without which a part that reaches neither edge would have no voltage.
const LEAK: f32 = 1e-4;

/// The conductance from a group to a cell that it touches, where two cells have 1.
const TOUCH: f32 = 3.0;
/// That of a VC, which falls as its carrier grows.
const VC: f32 = 2.0;
const FALL_PER_CELL: f32 = 0.3;

/// The circuits of the mover and of his opponent.
#[derive(Default)]
pub(super) struct Circuits([Circuit; 2]);

impl Circuits {
    /// Takes up a position that has been examined. Returns how many times better the mover conducts.
    pub(super) fn solve<const WORDS: usize>(
        &mut self,
        analyser: &Analyser<WORDS>,
        mover: Player,
    ) -> f32 {
        self.0[0].solve(analyser, mover) / self.0[1].solve(analyser, !mover)
    }

    /// Above 0, and highest where an empty cell matters to both colours.
    pub(super) fn score(&self, cell: usize) -> f32 {
        let [own, other] = self.0.each_ref().map(|circuit| circuit.flow(cell));
        0.01 + 0.5 * own + other + (own * other).sqrt()
    }
}

#[derive(Default)]
struct Circuit {
    /// For each cell and group, its place among the nodes. The edges come last.
    places: Vec<usize>,
    wires: Vec<(usize, usize, f32)>,
    /// The conductances between nodes, above the diagonal.
    matrix: Vec<f32>,
    totals: Vec<f32>,
    voltages: Vec<f32>,
    flows: Vec<f32>,
}

impl Circuit {
    /// Returns the conductance from edge to edge.
    fn solve<const WORDS: usize>(&mut self, analyser: &Analyser<WORDS>, colour: Player) -> f32 {
        let nodes = self.wire(analyser, colour);
        self.solve_wired(nodes)
    }

    /// Gaussian elimination, which all widths share.
    #[inline(never)]
    fn solve_wired(&mut self, nodes: usize) -> f32 {
        self.matrix.clear();
        self.matrix.resize(nodes * nodes, 0.0);
        for &(one, other, conductance) in &self.wires {
            self.matrix[one.min(other) * nodes + one.max(other)] += conductance;
        }
        // Each node in turn gives way to wires between its later neighbours.
        self.totals.clear();
        for node in 0..nodes - 2 {
            let (row, later) = self.matrix[node * nodes..].split_at_mut(nodes);
            let total = LEAK + row[node + 1..].iter().sum::<f32>();
            self.totals.push(total);
            for (next, next_row) in (node + 1..).zip(later.chunks_exact_mut(nodes)) {
                if row[next] > 0.0 {
                    let share = row[next] / total;
                    let onward = next_row[next + 1..].iter_mut().zip(&row[next + 1..]);
                    onward.for_each(|(wire, conductance)| *wire += share * conductance);
                }
            }
        }
        self.voltages.clear();
        self.voltages.resize(nodes, 0.0);
        self.voltages[nodes - 1] = 1.0;
        for node in (0..nodes - 2).rev() {
            let row = &self.matrix[node * nodes..][node + 1..nodes];
            let pulls =
                row.iter().zip(&self.voltages[node + 1..]).map(|(wire, volts)| wire * volts);
            self.voltages[node] = pulls.sum::<f32>() / self.totals[node];
        }
        let conductance = self.matrix[(nodes - 1) * nodes - 1] + LEAK;
        self.flows.clear();
        self.flows.resize(nodes, 0.0);
        for &(one, other, wire) in &self.wires {
            let flow = wire * (self.voltages[one] - self.voltages[other]).abs() / conductance;
            self.flows[one] += flow;
            self.flows[other] += flow;
        }
        conductance
    }

    /// Twice the share of the current that passes through an empty cell.
    fn flow(&self, cell: usize) -> f32 {
        self.flows[self.places[cell]]
    }

    /// Lays a wire for each pair of neighbours and each VC. Returns the number of nodes.
    fn wire<const WORDS: usize>(&mut self, analyser: &Analyser<WORDS>, colour: Player) -> usize {
        let (graph, search) =
            (&analyser.graphs[colour.index()], &analyser.searches[colour.index()]);
        let cells = analyser.shape.grid.cells();
        let groups = cells..cells + graph.groups.len();
        self.places.resize(groups.end, 0);
        let nodes = || graph.empty.cells().chain(groups.clone().rev());
        for (place, node) in nodes().enumerate() {
            self.places[node] = place;
        }
        self.wires.clear();
        for node in nodes() {
            let place = self.places[node];
            if node < cells {
                let earlier = (analyser.shape.around[node] & graph.empty).cells();
                let earlier = earlier.take_while(|&other| other < node);
                self.wires.extend(earlier.map(|other| (place, self.places[other], 1.0)));
            }
            // The first connection to each group is the smallest.
            let mut seen = 0_u128;
            for (group, carrier) in search.vcs_to_groups(node) {
                let bit = 1 << ((group - cells) % 128);
                if seen & bit == 0 {
                    let strength = match carrier.size() {
                        0 => TOUCH,
                        size => VC / (1.0 + FALL_PER_CELL * size as f32),
                    };
                    self.wires.push((place, self.places[group], strength));
                }
                seen |= bit;
            }
        }
        graph.empty.size() + groups.len()
    }
}
