//! Proofs about Hex by virtual connections, which are far smaller than proofs move by move.

mod calculus;
#[cfg(test)]
mod tests;

use calculus::{Calculus, Connection, Nodes};
use parlour_files::binary::{BlockKind, Fact, FileReader, Purpose};
use parlour_rules::{AnyGame, Error, Limits, Result, Score};

use crate::Rules;
use crate::fact_store::parse;
use crate::proved::{Proved, blocks_of};
use crate::rules::hex::{Hex, SWAP, State};
use crate::rules::spec_with_own_rules;

/// No step has more parts or nodes than this.
const LONGEST_LIST: usize = 1024;

const CROSSING: &str =
    "the chains of the two players cannot cross, and an extra stone never harms its owner";
/// What a rule takes on trust, beyond the first lemma.
const LEMMAS: [(u8, &str); 5] = [
    (1, "the AND rule of virtual connections"),
    (3, "the OR rule, in which a vulnerable cell is answered at its killer"),
    (4, "a stone that joins nothing new is dead"),
    (5, "two cells, each of which kills the other, are captured"),
    (6, "turning the board by half a turn"),
];

pub(crate) fn check(file: &FileReader, game: &AnyGame, limits: &Limits) -> Result<Proved> {
    let blocks = blocks_of(file, BlockKind::Connections);
    if blocks.is_empty() {
        return Ok(Proved::default());
    }
    let header = file.header();
    let spec = spec_with_own_rules(game)
        .filter(|spec| spec.name() == "hex" && header.purpose == Purpose::Certificate);
    let spec =
        spec.ok_or_else(|| Error::failed("only a certificate about Hex may rest on connections"))?;
    let hex = Hex::new(&spec, false)?;
    let calculus = Calculus::new(hex.columns, hex.rows);
    let calculus = calculus.ok_or_else(|| Error::failed("the board is too large"))?;
    let mut proof = Proof { calculus, connections: Vec::new(), is_used: [false; 256] };
    for number in blocks {
        proof.follow(&file.block(number)?, limits)?;
    }

    let used = LEMMAS.iter().filter(|(rule, _)| proof.is_used[usize::from(*rule)]);
    let mut lemmas: Vec<_> = [CROSSING].into_iter().chain(used.map(|(_, lemma)| *lemma)).collect();
    let steps = proof.connections.len() as u64;
    proof.connections.retain(|connection| connection.ends == proof.calculus.edges());
    let mut values = Vec::new();
    for claim in &header.claims {
        limits.check()?;
        let state = parse(&hex, &claim.position)?;
        if hex.ending(&state).is_some() {
            continue;
        }
        let by_swap = wins_by_swap(&hex, &state)?;
        lemmas.extend(by_swap.map(|_| SWAP).filter(|lemma| !lemmas.contains(lemma)));
        if let Some(wins) = by_swap.or_else(|| proof.mover_wins(&state)) {
            let score = if wins { Score::WIN } else { Score::LOSS };
            values.push(Fact::about(claim.position.clone()).with_score(score));
        }
    }
    Ok(Proved { facts: values, steps, lemmas, lost_sets: None })
}

/// Whether the mover wins, if he or his opponent is about to be offered the swap.
fn wins_by_swap(hex: &Hex, state: &State) -> Result<Option<bool>> {
    if hex.swapped(state).is_some() {
        return Ok(Some(true));
    }
    let children = hex.children_of(state)?;
    let is_opening = children.iter().any(|(child, _)| hex.swapped(child).is_some());
    Ok(is_opening.then(|| children.iter().any(|(child, _)| hex.ending(child).is_some())))
}

struct Proof {
    calculus: Calculus,
    connections: Vec<Connection>,
    is_used: [bool; 256],
}

impl Proof {
    fn follow(&mut self, mut block: &[u8], limits: &Limits) -> Result<()> {
        let (mut distances, mut parts, mut nodes) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(&rule) = block.split_off_first() {
            let step = self.connections.len();
            if step.is_multiple_of(1024) {
                limits.check()?;
                let bytes = (step * size_of::<Connection>()) as f64;
                limits.check_memory(bytes, format_args!("the first {step} steps need"))?;
            }
            let fault = |cause| Error::failed(format_args!("step {step} does not follow: {cause}"));
            let lists =
                read_list(&mut block, &mut distances).and(read_list(&mut block, &mut nodes));
            lists.ok_or_else(|| fault("it is malformed"))?;
            parts.clear();
            for &distance in &distances {
                let part =
                    step.checked_sub(distance).and_then(|earlier| self.connections.get(earlier));
                parts.push(*part.ok_or_else(|| fault("a part is not an earlier step"))?);
            }
            self.connections.push(self.calculus.derive(rule, &parts, &nodes).map_err(fault)?);
            self.is_used[usize::from(rule)] = true;
        }
        Ok(())
    }

    /// Whether the mover wins, if a connection from edge to edge holds in `state`.
    fn mover_wins(&self, state: &State) -> Option<bool> {
        let colour_of = |player: u8| usize::from((player == b'x') == state.traded);
        let stones = [0, 1].map(|colour| {
            let is_own =
                |&cell: &usize| state.cells[cell] != b'.' && colour_of(state.cells[cell]) == colour;
            Nodes::of((0..state.cells.len()).filter(is_own))
        });
        let (edges, mover) = (Nodes::of(self.calculus.edges()), colour_of(state.mover));
        let holds = |connection: &&Connection| {
            (!connection.is_semi || connection.colour == mover)
                && (connection.stones - edges - stones[connection.colour]).is_empty()
                && (connection.carrier & stones[1 - connection.colour]).is_empty()
        };
        self.connections.iter().rev().find(holds).map(|connection| connection.colour == mover)
    }
}

fn read_list(bytes: &mut &[u8], list: &mut Vec<usize>) -> Option<()> {
    list.clear();
    for _ in 0..read_number(bytes).filter(|&length| length <= LONGEST_LIST)? {
        list.push(read_number(bytes)?);
    }
    Some(())
}

/// Seven bits a byte, the lowest first; the top bit says that more follow.
fn read_number(bytes: &mut &[u8]) -> Option<usize> {
    let mut number = 0;
    for shift in [0, 7, 14, 21] {
        let byte = *bytes.split_off_first()?;
        number |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
