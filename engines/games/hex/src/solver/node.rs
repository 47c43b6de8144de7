//! A position that is not solved yet: its moves, the threats against them, and its proof numbers.

use parlour_rules::{Player, sort_by};

use super::carriers::keep_needed;
use super::wins::{Argument, ArgumentId, Arguments, Position, Source, Win};
use crate::knowledge::Set;
use crate::knowledge::analyser::Analyser;
use crate::network::Network;

/// A move is searched until it looks this many times as hard as the next best.
const ONE_PLUS_EPSILON: f32 = 1.15;
const LEAST_GROWTH: f32 = 1.01;
/// A new move's numbers grow with this power of the empty cells.
const POWER_OF_CELLS: f32 = 4.0;
/// The logarithms of its numbers move apart by this share of the log-odds of the position.
const PER_VALUE: f32 = 0.5;
/// For each logit that it is behind the likeliest, the logarithm of its proof number rises by the first,
/// and that of its disproof number falls by the second.
const PER_LOGIT: [f32; 2] = [0.8, 0.2];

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
    /// The threads that are searching it.
    visitors: u8,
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
    /// For a position that is filled in. The waiting side's connections count if it `has_threats`.
    pub(super) fn new(analyser: &Analyser<WORDS>, mover: Player, has_threats: bool) -> Self {
        let search = &analyser.searches[(!mover).index()];
        let (threats, must_play) = match has_threats {
            true => (&search.threats[..], search.must_play),
            false => (&[][..], analyser.graphs[0].empty),
        };
        let moves = analyser.worthwhile(mover, must_play);
        let threat = |&id| (search.connections.carrier(id), Source::Connection(id));
        let kill = |cell| Some([cell as u16, analyser.killers(mover, cell).first()? as u16]);
        Self {
            moves,
            children: Vec::new(),
            threats: threats.iter().map(threat).collect(),
            kills: (must_play - moves).cells().filter_map(kill).collect(),
        }
    }

    pub(super) fn arguments(&mut self) -> impl Iterator<Item = &mut ArgumentId> {
        self.threats.iter_mut().filter_map(|(_, source)| source.argument())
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
    /// `value` is the `network`'s, which has just evaluated the position.
    pub(super) fn order(
        &mut self,
        analyser: &Analyser<WORDS>,
        mover: Player,
        network: &Network,
        value: f32,
    ) {
        let undominated = analyser.undominated(mover, self.moves);
        let scored =
            self.moves.cells().map(|cell| (!undominated.has(cell), network.logit(cell), cell));
        self.children = ranked_children(scored.collect(), value, analyser.graphs[0].empty.size());
    }

    /// Dominated moves wait until the others are refuted. A visit must end in [`leave`](Self::leave).
    pub(super) fn next(&mut self, bounds: ProofNumbers) -> Next {
        let live = self.children.iter().take_while(|child| !child.is_dominated).count().max(1);
        let children = &mut self.children[..live];
        let crowding = |child: &Child| 1.0 + f32::from(child.visitors);
        let (mut best, mut ranks, mut own) =
            (0, [f32::INFINITY; 2], ProofNumbers { win: f32::INFINITY, loss: 0.0 });
        for (index, child) in children.iter().enumerate() {
            (own.win, own.loss) = (own.win.min(child.numbers.win), own.loss + child.numbers.loss);
            match child.numbers.win * crowding(child) {
                rank if rank < ranks[0] => (best, ranks) = (index, [rank, ranks[0]]),
                rank => ranks[1] = ranks[1].min(rank),
            }
        }
        if own.win >= bounds.win || own.loss >= bounds.loss {
            return Next::Return(own);
        }
        // Where the mover seems lost, his likeliest move is refuted first. That refutes all moves outside
        // its carrier too, so work on the others would mostly be wasted.
        let first = &children[0];
        if own.win > own.loss
            && first.visitors == 0
            && first.numbers.win * LEAST_GROWTH < bounds.win
        {
            (best, ranks[1]) = (0, f32::INFINITY);
        }
        // Both bounds are past the child's numbers by more than a rounding error, so it makes progress.
        let best = &mut children[best];
        let bounds = ProofNumbers {
            win: (bounds.loss - own.loss + best.numbers.loss).max(best.numbers.loss * LEAST_GROWTH),
            loss: bounds
                .win
                .min(ranks[1] / crowding(best) * ONE_PLUS_EPSILON)
                .max(best.numbers.win * LEAST_GROWTH),
        };
        best.visitors = best.visitors.saturating_add(1);
        Next::Visit(best.cell.into(), bounds)
    }

    /// Ends a visit to a move, and takes note of the `numbers` of the position after it.
    pub(super) fn leave(&mut self, cell: usize, numbers: Option<ProofNumbers>) {
        for child in self.children.iter_mut().filter(|child| usize::from(child.cell) == cell) {
            child.visitors = child.visitors.saturating_sub(1);
            if let Some(ProofNumbers { win, loss }) = numbers {
                child.numbers = ProofNumbers { win: loss, loss: win };
            }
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

/// From whether each move is dominated, its logit and its cell. All widths share this code.
fn ranked_children(
    mut ranked: Vec<(bool, f32, usize)>,
    value: f32,
    empty_cells: usize,
) -> Vec<Child> {
    sort_by(&mut ranked, |a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    let (top, size) = (ranked[0].1, POWER_OF_CELLS * libm::logf(empty_cells as f32 / 25.0));
    let value = PER_VALUE * value.clamp(-8.0, 8.0);
    let child = |(is_dominated, logit, cell): (bool, f32, usize)| {
        let behind = (top - logit).clamp(0.0, 16.0);
        let win = libm::expf(size - 1.0 - value + PER_LOGIT[0] * behind);
        let loss = libm::expf(size + value - PER_LOGIT[1] * behind);
        Child { cell: cell as u16, is_dominated, visitors: 0, numbers: ProofNumbers { win, loss } }
    };
    ranked.into_iter().map(child).collect()
}
