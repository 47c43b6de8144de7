//! The seven rules by which a proof about Hex derives virtual connections and semi-connections.
//!
//! A connection says: if one colour has the `stones`, and the other has nothing in the `carrier`, then
//! he can play so that, once the carrier is full, a chain of his within the two joins the `ends`. A
//! virtual connection holds whoever moves first, and a semi-connection if he does. An extra stone or
//! move never harms him.

use std::ops::{BitAnd, BitOr, Sub};

/// Enough for 19x19 and two edges.
const WORDS: usize = 6;

/// A set of nodes: the cells, row by row, and then the colour's two edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Nodes([u64; WORDS]);

impl Nodes {
    pub(super) fn of(nodes: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::default();
        nodes.into_iter().for_each(|node| set.0[node / 64] |= 1 << (node % 64));
        set
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::default()
    }

    fn has(self, node: usize) -> bool {
        self.0[node / 64] >> (node % 64) & 1 == 1
    }

    fn list(self) -> impl Iterator<Item = usize> {
        (0..WORDS).flat_map(move |word| {
            let fewer = |&bits: &u64| Some(bits & bits.wrapping_sub(1));
            let rests =
                std::iter::successors(Some(self.0[word]), fewer).take_while(|&bits| bits != 0);
            rests.map(move |bits| 64 * word + bits.trailing_zeros() as usize)
        })
    }

    fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }
}

impl BitOr for Nodes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl BitAnd for Nodes {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl Sub for Nodes {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

/// The ends differ. They and the edges are among the stones, and no stone is in the carrier.
#[derive(Clone, Copy, Debug)]
pub(super) struct Connection {
    /// 0 joins top to bottom, and 1 left to right.
    pub(super) colour: usize,
    pub(super) ends: [usize; 2],
    pub(super) stones: Nodes,
    pub(super) carrier: Nodes,
    /// Whether it is only a semi-connection.
    pub(super) is_semi: bool,
}

pub(super) struct Calculus {
    pub(super) cells: usize,
    /// For each colour, the neighbours of each node.
    around: [Vec<Nodes>; 2],
}

type Derived = Result<Connection, &'static str>;

fn need(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

fn sorted([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

impl Calculus {
    pub(super) fn new(columns: usize, rows: usize) -> Option<Self> {
        let cells =
            columns.checked_mul(rows).filter(|cells| (1..=64 * WORDS - 2).contains(cells))?;
        let around = [0, 1].map(|colour| {
            let touch = |a: usize, b: usize| {
                let [a, b] = sorted([a, b]);
                let (x, y) = (a % columns, a / columns);
                let (depth, last) = if colour == 0 { (y, rows - 1) } else { (x, columns - 1) };
                match b.checked_sub(cells) {
                    Some(edge) => a < cells && depth == edge * last,
                    None => [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y + 1)]
                        .contains(&(b % columns, b / columns)),
                }
            };
            let around = |a| Nodes::of((0..cells + 2).filter(|&b| touch(a, b)));
            (0..cells + 2).map(around).collect()
        });
        Some(Self { cells, around })
    }

    pub(super) fn edges(&self) -> [usize; 2] {
        [self.cells, self.cells + 1]
    }

    /// The connection that a step derives from earlier `parts`.
    pub(super) fn derive(&self, rule: u8, parts: &[Connection], nodes: &[usize]) -> Derived {
        need(nodes.iter().all(|&node| node < self.cells + 2), "a node is off the board")?;
        let result = match (rule, parts, nodes) {
            (0, [], &[colour @ (0 | 1), a, b, ref between @ ..]) => {
                self.join(colour, [a, b], between)
            }
            (1, &[one, other], []) => and_rule(one, other),
            (2, &[then], &[cell]) => play(then, cell),
            (3, [_, ..], _) if nodes.len().is_multiple_of(2) => {
                self.or_rule(parts, nodes.as_chunks().0)
            }
            (4, &[then], _) => self.change_stones(then, Nodes::of(nodes.iter().copied())),
            (5, &[then], &[a, b]) => self.capture(then, [a, b]),
            (6, &[then], []) => Ok(self.turn(then)),
            _ => Err("there is no such rule"),
        }?;
        need(parts.iter().all(|part| part.colour == result.colour), "it mixes the colours")?;
        need(result.ends[0] != result.ends[1], "its ends are one node")?;
        let fixed = Nodes::of(result.ends) | Nodes::of(self.edges());
        need((fixed - result.stones).is_empty(), "it gives up an end or an edge")?;
        Ok(Connection {
            ends: sorted(result.ends),
            carrier: result.carrier - result.stones,
            ..result
        })
    }

    /// The nodes that a path from `start` can get to, passing only through `stones`.
    fn reach(&self, colour: usize, start: Nodes, stones: Nodes) -> Nodes {
        let (mut reached, mut fresh) = (start, start);
        while !fresh.is_empty() {
            let next = fresh.list().fold(reached, |next, node| next | self.around[colour][node]);
            (fresh, reached) = ((next - reached) & stones, next);
        }
        reached
    }

    /// Whether the stones of `result`, without `spared`, still join all that they joined of its ends
    /// and its carrier. Any chain through a spared stone can then go round it.
    fn can_spare(&self, result: &Connection, spared: Nodes) -> bool {
        let Connection { colour, stones, .. } = *result;
        let points = result.carrier | Nodes::of(result.ends);
        let affected = self.reach(colour, spared, stones) & points;
        affected.list().map(|point| Nodes::of([point])).all(|point| {
            let lost =
                self.reach(colour, point, stones) - self.reach(colour, point, stones - spared);
            (lost & points).is_empty()
        })
    }

    fn join(&self, colour: usize, ends: [usize; 2], between: &[usize]) -> Derived {
        let stones = Nodes::of(between.iter().copied().chain(ends).chain(self.edges()));
        let is_joined = self.reach(colour, Nodes::of([ends[0]]), stones).has(ends[1]);
        need(is_joined, "its stones do not join its ends")?;
        Ok(Connection { colour, ends, stones, carrier: Nodes::default(), is_semi: false })
    }

    /// A stone that misses one part leaves him that part. A stone that hits them all is answered at its
    /// killer, after which it might as well be his own.
    fn or_rule(&self, parts: &[Connection], kills: &[[usize; 2]]) -> Derived {
        let (mut result, mut common) =
            (Connection { is_semi: false, ..parts[0] }, parts[0].carrier);
        for part in parts {
            need(part.ends == result.ends, "its parts have other ends")?;
            (result.stones, result.carrier) =
                (result.stones | part.stones, result.carrier | part.carrier);
            common = common & part.carrier;
        }
        result.carrier = result.carrier | Nodes::of(kills.iter().map(|&[_, killer]| killer));
        common = common - result.stones;
        for &[cell, killer] in kills {
            need(cell != killer && common.has(cell), "a killed cell does not cut every part")?;
            let stones = result.stones | Nodes::of([cell, killer]);
            let answered = Connection { stones, carrier: result.carrier - stones, ..result };
            need(self.can_spare(&answered, Nodes::of([cell])), "a killer does not kill")?;
            common = common - Nodes::of([cell]);
        }
        need(common.is_empty(), "one stone cuts every part")?;
        Ok(result)
    }

    /// Adds the `changed` nodes that are not stones, and then spares those that were.
    fn change_stones(&self, then: Connection, changed: Nodes) -> Derived {
        let (spared, stones) = (changed & then.stones, changed | then.stones);
        let result = Connection { stones, carrier: then.carrier - stones, ..then };
        need(self.can_spare(&result, spared), "it spares a stone that is needed")?;
        Ok(Connection { stones: stones - spared, ..result })
    }

    /// He answers one of the pair with the other, and either does the work of both.
    fn capture(&self, then: Connection, pair: [usize; 2]) -> Derived {
        let cells = Nodes::of(pair);
        need(pair[0] != pair[1] && (cells - then.stones).is_empty(), "its pair is not two stones")?;
        let is_captured = pair.iter().all(|&cell| self.can_spare(&then, Nodes::of([cell])));
        need(is_captured, "its pair is not captured")?;
        Ok(Connection { stones: then.stones - cells, carrier: then.carrier | cells, ..then })
    }

    fn turn(&self, then: Connection) -> Connection {
        let last = |node| if node < self.cells { self.cells - 1 } else { 2 * self.cells + 1 };
        let image = |node| last(node) - node;
        let [stones, carrier] =
            [then.stones, then.carrier].map(|set| Nodes::of(set.list().map(image)));
        Connection { ends: then.ends.map(image), stones, carrier, ..then }
    }
}

/// He answers a stone in the part where it falls.
fn and_rule(one: Connection, other: Connection) -> Derived {
    let ends = match (one.ends, other.ends) {
        ([a, x] | [x, a], [b, y] | [y, b]) if x == y => [a, b],
        _ => return Err("its parts share no end"),
    };
    let stones = one.stones | other.stones;
    need(((one.carrier & other.carrier) - stones).is_empty(), "its carriers overlap")?;
    need(!(one.is_semi && other.is_semi), "it needs two moves at once")?;
    let (carrier, is_semi) = (one.carrier | other.carrier, one.is_semi || other.is_semi);
    Ok(Connection { ends, stones, carrier, is_semi, ..one })
}

fn play(then: Connection, cell: usize) -> Derived {
    need(!then.is_semi, "it needs two moves at once")?;
    need(then.stones.has(cell), "its move is not a stone")?;
    let cell = Nodes::of([cell]);
    Ok(Connection {
        stones: then.stones - cell,
        carrier: then.carrier | cell,
        is_semi: true,
        ..then
    })
}
