//! A position that is not solved yet: its moves, the threats against them, and its proof numbers.

use parlour_rules::{Player, sort_by};

use super::carriers::keep_needed;
use super::circuit::Circuits;
use super::wins::{Argument, Arguments, Position, Source, Win};
use crate::knowledge::Set;
use crate::knowledge::analyser::Analyser;
use crate::knowledge::graph::Graph;

/// The 1 + epsilon trick: the search stays with a move until it looks this many times as hard as
/// the next best.
const PERSISTENCE: f32 = 1.15;
/// A win needs one good move and a loss needs all, so a new move is taken to be this much work to win by.
const OPTIMISM: f32 = 0.25;
/// What a move's score gains for each cell that either colour would capture there.
const CAPTURE_BONUS: f32 = 0.25;

/// The proof and disproof numbers: estimates of the work to prove that the mover wins, and loses.
#[derive(Clone, Copy)]
pub(super) struct ProofNumbers {
    pub(super) win: f32,
    pub(super) loss: f32,
}

impl ProofNumbers {
    pub(super) const INFINITE: Self = Self { win: f32::INFINITY, loss: f32::INFINITY };
}

#[derive(Clone, Copy)]
struct Child {
    cell: u16,
    is_dominated: bool,
    /// For the mover here, as they were when the child was last visited.
    numbers: ProofNumbers,
}

pub(super) enum Next {
    /// A number has reached its bound.
    Return(ProofNumbers),
    /// The move to search, and the bounds for the position after it.
    Visit(usize, ProofNumbers),
}

pub(super) struct Node<const WORDS: usize> {
    /// The moves that cut every threat and are not vulnerable.
    moves: Set<WORDS>,
    /// The same, the likeliest first.
    children: Vec<Child>,
    /// The carriers of ways for the waiting side to win if he had the move.
    threats: Vec<(Set<WORDS>, Source)>,
    /// Vulnerable cells, each with its killer.
    kills: Vec<[u16; 2]>,
}

impl<const WORDS: usize> Node<WORDS> {
    /// For a position whose examination left these `moves`. They are not ordered yet.
    pub(super) fn new(analyser: &Analyser<WORDS>, mover: Player, moves: Set<WORDS>) -> Self {
        let search = &analyser.searches[(!mover).index()];
        let threat = |&id| (search.connections.carrier(id), Source::Connection(id));
        let kill = |cell| Some([cell as u16, analyser.killers(mover, cell).first()? as u16]);
        Self {
            moves,
            children: Vec::new(),
            threats: search.threats.iter().map(threat).collect(),
            kills: (search.must_play - moves).cells().filter_map(kill).collect(),
        }
    }

    pub(super) fn is_lost(&self) -> bool {
        self.moves.is_empty()
    }

    /// Drops the moves that leave the waiting side this `win`.
    pub(super) fn threaten(&mut self, win: &Win<WORDS>) {
        if !self.moves.is_within(win.carrier) {
            self.moves &= win.carrier;
            self.children.retain(|child| win.carrier.has(child.cell.into()));
            self.threats.push((win.carrier, Source::Search(win.argument)));
        }
    }

    /// Dominated moves come last. The refutation of a better move nearly always refutes them too.
    pub(super) fn order(
        &mut self,
        analyser: &Analyser<WORDS>,
        mover: Player,
        circuits: &mut Circuits,
    ) {
        let lead = circuits.solve(analyser, mover);
        let undominated = analyser.undominated(mover, self.moves);
        let score = |cell: usize| {
            let bonus =
                |graph: &Graph<WORDS>| 1.0 + CAPTURE_BONUS * graph.captures[cell].size() as f32;
            circuits.score(cell) * analyser.graphs.iter().map(bonus).product::<f32>()
        };
        let scored = self.moves.cells().map(|cell| (!undominated.has(cell), score(cell), cell));
        self.children = ranked_children(scored.collect(), lead, analyser.graphs[0].empty.size());
    }

    /// Focused df-pn: it searches only the better half of the moves, and more as those are refuted.
    pub(super) fn next(&self, bounds: ProofNumbers) -> Next {
        let live = self.children.iter().take_while(|child| !child.is_dominated).count().max(1);
        let width = live.min(1 + live.div_ceil(2));
        let (mut best, mut second, mut loss) = (self.children[0], f32::INFINITY, 0.0);
        for (index, &child) in self.children[..width].iter().enumerate() {
            loss += child.numbers.loss;
            if child.numbers.win < best.numbers.win {
                (second, best) = (best.numbers.win, child);
            } else if index > 0 {
                second = second.min(child.numbers.win);
            }
        }
        if best.numbers.win >= bounds.win || loss >= bounds.loss {
            return Next::Return(ProofNumbers { win: best.numbers.win, loss });
        }
        // Both bounds are past the child's numbers by more than a rounding error, so it makes progress.
        let bounds = ProofNumbers {
            win: (bounds.loss - loss + best.numbers.loss).max(best.numbers.loss * 1.01),
            loss: bounds.win.min(second * PERSISTENCE),
        };
        Next::Visit(best.cell.into(), bounds)
    }

    /// Takes note of the numbers of the position after a move.
    pub(super) fn update(&mut self, cell: usize, ProofNumbers { win, loss }: ProofNumbers) {
        for child in self.children.iter_mut().filter(|child| usize::from(child.cell) == cell) {
            child.numbers = ProofNumbers { win: loss, loss: win };
        }
    }

    /// The waiting side's win, once no move is left.
    pub(super) fn loss(
        &mut self,
        position: Position<WORDS>,
        all: Set<WORDS>,
        arguments: &mut Arguments<WORDS>,
    ) -> Win<WORDS> {
        let vulnerable = self.kills.iter().map(|&[cell, _]| usize::from(cell)).collect();
        let common = keep_needed(&mut self.threats, [all, vulnerable]);
        let kills = self.kills.iter().filter(|&&[cell, _]| common.has(cell.into()));
        let killers = kills.map(|&[_, killer]| usize::from(killer)).collect();
        let carrier = self.threats.iter().fold(killers, |all, &(carrier, _)| all | carrier);
        let threats = self.threats.iter().map(|&(_, source)| source).collect();
        let argument = arguments.add(Argument::Threats { position, threats });
        Win { winner: !position.1, carrier, key: None, argument }
    }
}

/// From whether each move is dominated, its score and its cell. All widths share this code.
fn ranked_children(
    mut ranked: Vec<(bool, f32, usize)>,
    lead: f32,
    empty_cells: usize,
) -> Vec<Child> {
    sort_by(&mut ranked, |a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    let top = ranked[0].1;
    let size = (empty_cells as f32 / 25.0).powi(3);
    let child = |(is_dominated, score, cell): (bool, f32, usize)| Child {
        cell: cell as u16,
        is_dominated,
        numbers: ProofNumbers { win: OPTIMISM * size / lead * top / score, loss: size * lead },
    };
    ranked.into_iter().map(child).collect()
}
