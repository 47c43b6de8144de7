//! Chains of one colour's stones that pairs of cells hold together: bridges, and ziggurats to an edge.

use parlour_games_common::bit_sets::members;
use parlour_games_common::grid::Grid;
use parlour_rules::Player;

use crate::board::{AROUND, half_turned};

/// The cells, and then the colour's two edges.
pub(super) type Nodes = u128;
pub(super) const MOST_CELLS: usize = Nodes::BITS as usize - 2;

/// A win by pairing: the `stones` join the edges, with any one cell of each pair.
#[derive(Clone, Default)]
pub(super) struct Chain {
    pub(super) stones: Nodes,
    pub(super) pairs: Vec<[usize; 2]>,
}

pub(super) struct Graph {
    around: Vec<Nodes>,
    edges: [usize; 2],
    ziggurats: Vec<Ziggurat>,
}

/// The edge template of a stone on the third row.
struct Ziggurat {
    /// The stone and the edge.
    ends: Nodes,
    carrier: Nodes,
    pairs: [[usize; 2]; 4],
}

fn ziggurats(grid: Grid, colour: Player) -> Vec<Ziggurat> {
    let (length, depth) =
        if colour == Player::First { (grid.columns, grid.rows) } else { (grid.rows, grid.columns) };
    let mut all = Vec::new();
    for (edge, start) in
        (0..2).flat_map(|edge| (3..length).map(move |end| (edge, end - 3))).filter(|_| depth >= 3)
    {
        let cell = |(along, down): (usize, usize)| {
            let (x, y) =
                if colour == Player::First { (start + along, down) } else { (down, start + along) };
            if edge == 0 { y * grid.columns + x } else { half_turned(grid, y * grid.columns + x) }
        };
        for (stone, beside) in [((0, 2), (1, 2)), ((1, 2), (0, 2))] {
            let pairs = [[beside, (1, 1)], [(0, 1), (2, 1)], [(0, 0), (1, 0)], [(2, 0), (3, 0)]]
                .map(|pair| pair.map(cell));
            let (ends, carrier) = (1 << cell(stone) | 1 << (grid.cells() + edge), cells_of(&pairs));
            all.push(Ziggurat { ends, carrier, pairs });
        }
    }
    all
}

pub(super) fn cells_of(pairs: &[[usize; 2]]) -> Nodes {
    pairs.iter().flatten().map(|cell| 1 << cell).sum()
}

impl Graph {
    pub(super) fn new(grid: Grid, colour: Player) -> Self {
        let (edges, mut around) = ([grid.cells(), grid.cells() + 1], vec![0; grid.cells() + 2]);
        for cell in 0..grid.cells() {
            around[cell] |= AROUND[..6]
                .iter()
                .filter_map(|&step| grid.step(cell, step))
                .map(|next| 1 << next)
                .sum::<Nodes>();
            let (depth, last) = match colour {
                Player::First => (cell / grid.columns, grid.rows - 1),
                Player::Second => (cell % grid.columns, grid.columns - 1),
            };
            for (edge, _) in edges.into_iter().zip([0, last]).filter(|(_, at)| *at == depth) {
                around[cell] |= 1 << edge;
                around[edge] |= 1 << cell;
            }
        }
        Self { around, edges, ziggurats: ziggurats(grid, colour) }
    }

    fn touching(&self, nodes: Nodes) -> Nodes {
        members(nodes).fold(0, |all, node| all | self.around[node])
    }

    /// One that joins two groups within the `free` cells.
    fn ziggurat(&self, [one, other]: [Nodes; 2], free: Nodes) -> Option<&Ziggurat> {
        let joins = |own: &&Ziggurat| {
            own.ends & one != 0 && own.ends & other != 0 && own.carrier & !free == 0
        };
        ((one | other) >> self.edges[0] != 0).then(|| self.ziggurats.iter().find(joins))?
    }

    /// The groups of `stones` and the edges. The first holds the first edge.
    fn groups(&self, stones: Nodes) -> Vec<Nodes> {
        let (mut left, mut groups) = (stones | 0b11 << self.edges[0], Vec::new());
        let mut seed = self.edges[0];
        while left != 0 {
            let mut group: Nodes = 1 << seed;
            while let more @ 1.. = self.touching(group) & left & !group {
                group |= more;
            }
            left &= !group;
            seed = left.trailing_zeros() as usize;
            groups.push(group);
        }
        groups
    }

    /// A chain with the fewest links that a breadth-first search finds, no two of which share a cell.
    pub(super) fn chain(&self, stones: Nodes, empty: Nodes) -> Option<Chain> {
        let mut others = self.groups(stones);
        let first = others.remove(0);
        let mut reached = vec![(first, empty, Chain { stones: first, pairs: Vec::new() })];
        let mut next = 0;
        while let Some((group, free, chain)) = reached.get(next).cloned() {
            if group >> self.edges[1] & 1 == 1 {
                return Some(Chain { stones: chain.stones & stones, ..chain });
            }
            others.retain(|&other| {
                let mut shared = members(self.touching(group) & self.touching(other) & free);
                let bridge = shared.next().zip(shared.next()).map(|pair| vec![pair.into()]);
                let link =
                    bridge.or_else(|| Some(self.ziggurat([group, other], free)?.pairs.to_vec()));
                let Some(link) = link else { return true };
                let (stones, pairs) = (chain.stones | other, [&chain.pairs[..], &link].concat());
                reached.push((other, free & !cells_of(&link), Chain { stones, pairs }));
                false
            });
            next += 1;
        }
        None
    }

    /// Roughly how many more stones a chain needs, as if its links could share cells.
    pub(super) fn stones_needed(&self, stones: Nodes, empty: Nodes) -> usize {
        let singles = members(empty).map(|cell| 1 << cell);
        let mut left = Vec::from_iter(
            self.groups(stones)
                .into_iter()
                .chain(singles)
                .map(|nodes| (nodes, self.touching(nodes))),
        );
        let mut level = vec![left.remove(0)];
        for needed in 0..MOST_CELLS {
            let (mut next_level, mut place) = (Vec::new(), 0);
            while let Some(&(nodes, around)) = level.get(place) {
                if nodes >> self.edges[1] & 1 == 1 {
                    return needed;
                }
                let is_linked = |&mut (other, beside): &mut (Nodes, Nodes)| {
                    around & other != 0
                        || (around & beside & empty).count_ones() >= 2
                        || self.ziggurat([nodes, other], empty).is_some()
                };
                for linked in left.extract_if(.., is_linked) {
                    if linked.0 & empty == 0 { &mut level } else { &mut next_level }.push(linked);
                }
                place += 1;
            }
            level = next_level;
        }
        MOST_CELLS
    }
}
