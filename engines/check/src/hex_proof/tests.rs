//! The rules are tested by brute force: whatever they let a blind prover derive must be true.

use std::collections::HashSet;

use foldhash::HashMap;
use parlour_rules::Rng;

use super::calculus::{Calculus, Connection, Nodes};

/// The game that a connection speaks of, on sets of cells as bits, with a geometry of its own.
struct ConnectionGame<'a> {
    columns: usize,
    rows: usize,
    claim: &'a Connection,
    known: HashMap<(u32, u32, bool), bool>,
}

impl ConnectionGame<'_> {
    fn touch(&self, a: usize, b: usize) -> bool {
        let (cells, columns) = (self.columns * self.rows, self.columns);
        let [[ax, ay], [bx, by]] =
            [a, b].map(|cell| [cell % columns, cell / columns].map(|n| n as i32));
        let (depth, side) = if self.claim.colour == 0 { (ay, self.rows) } else { (ax, columns) };
        match (a < cells, b < cells) {
            (true, true) => {
                [ax - bx, ay - by, ax - bx + ay - by].iter().all(|step| step.abs() <= 1)
            }
            (true, false) => depth == if b == cells { 0 } else { side as i32 - 1 },
            (false, true) => self.touch(b, a),
            (false, false) => false,
        }
    }

    fn is_joined(&self, own: u32) -> bool {
        let (mut seen, mut waiting) = (0_u32, vec![self.claim.ends[0]]);
        while let Some(node) = waiting.pop() {
            seen |= 1 << node;
            waiting.extend(members(own & !seen).filter(|&next| self.touch(node, next)));
        }
        seen >> self.claim.ends[1] & 1 == 1
    }

    fn is_won(&mut self, own: u32, empty: u32, has_move: bool) -> bool {
        if empty == 0 {
            return self.is_joined(own);
        }
        if let Some(&known) = self.known.get(&(own, empty, has_move)) {
            return known;
        }
        let mut results = members(empty).map(|cell| {
            self.is_won(own | u32::from(has_move) << cell, empty & !(1 << cell), !has_move)
        });
        let is_won = if has_move { results.any(|won| won) } else { results.all(|won| won) };
        self.known.insert((own, empty, has_move), is_won);
        is_won
    }
}

fn members(set: u32) -> impl Iterator<Item = usize> {
    (0..32).filter(move |node| set >> node & 1 == 1)
}

fn bits(nodes: Nodes) -> u32 {
    (0..32).filter(|&node| !(nodes & Nodes::of([node])).is_empty()).map(|node| 1 << node).sum()
}

/// A step with parts and nodes at random, but of about the right kind.
fn random_step(
    pool: &[Connection],
    cells: usize,
    rng: &mut Rng,
) -> (u8, Vec<Connection>, Vec<usize>) {
    let rule =
        if pool.len() < 100 { 0 } else { [0, 1, 1, 2, 2, 3, 3, 3, 3, 4, 5, 5, 6][rng.below(13)] };
    let (parts, nodes) = match rule {
        0 => (0, 3 + rng.below(4)),
        1 => (2, 0),
        2 => (1, 1),
        3 => (1 + rng.below(3), 2 * rng.below(3)),
        4 => (1, 1 + rng.below(2)),
        5 => (1, 2),
        _ => (1, 0),
    };
    let mut nodes: Vec<_> = (0..nodes).map(|_| rng.below(cells + 2)).collect();
    let mut chosen: Vec<Connection> = Vec::new();
    while chosen.len() < parts {
        let claim = pool[rng.below(pool.len())];
        let suits = rule != 3 || chosen.first().is_none_or(|first| first.ends == claim.ends);
        chosen.extend((suits || rng.below(100) == 0).then_some(claim));
    }
    if rule == 0 {
        nodes[0] %= 2;
    }
    (rule, chosen, nodes)
}

#[test]
fn every_connection_that_can_be_derived_holds() {
    let (mut rng, mut derived, mut kills) = (Rng::seeded(1), [0; 7], 0);
    for (columns, rows) in [(1, 3), (3, 1), (2, 2), (3, 2), (2, 4), (3, 3), (4, 3)] {
        let calculus = Calculus::new(columns, rows).unwrap();
        let (mut pool, mut seen) = (Vec::new(), HashSet::new());
        for _ in 0..100_000 {
            let (rule, parts, nodes) = random_step(&pool, columns * rows, &mut rng);
            let Ok(claim) = calculus.derive(rule, &parts, &nodes) else { continue };
            let [stones, carrier] = [claim.stones, claim.carrier].map(bits);
            let is_new = seen.insert((claim.colour, claim.ends, stones, carrier, claim.is_semi));
            if is_new {
                let mut game =
                    ConnectionGame { columns, rows, claim: &claim, known: HashMap::default() };
                let holds = game.is_won(stones, carrier, claim.is_semi);
                assert!(holds, "{columns}x{rows}: rule {rule} on {parts:?} and {nodes:?}");
                derived[usize::from(rule)] += 1;
                kills += usize::from(rule == 3 && !nodes.is_empty());
            }
            // Connections with many stones are true for little reason, and would crowd out the others.
            if pool.len() < 100 || is_new && stones.count_ones() <= 7 {
                pool.push(claim);
            }
        }
    }
    assert!(kills > 100 && derived.iter().all(|&count| count > 500), "{kills} {derived:?}");
}
