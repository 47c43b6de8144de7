//! Writing the steps of a proof; `docs/formats.md` specifies them.

use foldhash::HashMap;

use crate::knowledge::Set;

/// A block is closed once it has this many bytes.
const BLOCK_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Rule {
    Join,
    Chain,
    Play,
    Choice,
    Stones,
    Capture,
    Turn,
}

/// A written step, with what it concludes. The colour's edges always count among its stones.
#[derive(Clone, Copy)]
pub(super) struct Step<const WORDS: usize> {
    number: u32,
    pub(super) stones: Set<WORDS>,
    pub(super) carrier: Set<WORDS>,
}

pub(super) struct Steps {
    pub(super) blocks: Vec<Vec<u8>>,
    /// A step that is made again is written only once.
    numbers: HashMap<(Rule, Box<[u32]>), u32>,
}

impl Steps {
    pub(super) fn new() -> Self {
        Self { blocks: vec![Vec::new()], numbers: HashMap::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    fn write<const WORDS: usize>(
        &mut self,
        rule: Rule,
        parts: &[Step<WORDS>],
        nodes: impl IntoIterator<Item = usize>,
        [stones, carrier]: [Set<WORDS>; 2],
    ) -> Step<WORDS> {
        let operands = parts.iter().map(|part| part.number);
        let operands = operands.chain(nodes.into_iter().map(|node| node as u32));
        let key: Box<[u32]> = [parts.len() as u32].into_iter().chain(operands).collect();
        let (next, blocks) = (self.numbers.len() as u32, &mut self.blocks);
        let number = *self.numbers.entry((rule, key)).or_insert_with_key(|(_, key)| {
            let (earlier, nodes) = key[1..].split_at(parts.len());
            let mut bytes = vec![rule as u8];
            let counted = [key[0]].into_iter().chain(earlier.iter().map(|earlier| next - earlier));
            for mut number in counted.chain([nodes.len() as u32]).chain(nodes.iter().copied()) {
                while number >= 0x80 {
                    bytes.push(number as u8 | 0x80);
                    number >>= 7;
                }
                bytes.push(number as u8);
            }
            match blocks.last_mut().filter(|block| block.len() < BLOCK_BYTES) {
                Some(block) => block.extend(bytes),
                None => blocks.push(bytes),
            }
            next
        });
        Step { number, stones, carrier: carrier - stones }
    }

    /// `stones` join two nodes, and include those that are cells.
    pub(super) fn join<const WORDS: usize>(
        &mut self,
        colour: usize,
        ends: [usize; 2],
        stones: Set<WORDS>,
    ) -> Step<WORDS> {
        let between = stones.cells().filter(|cell| !ends.contains(cell));
        let nodes = [colour, ends[0].min(ends[1]), ends[0].max(ends[1])].into_iter().chain(between);
        self.write(Rule::Join, &[], nodes, [stones, Set::EMPTY])
    }

    pub(super) fn chain<const WORDS: usize>(&mut self, parts: [Step<WORDS>; 2]) -> Step<WORDS> {
        self.write(Rule::Chain, &parts, [], united(&parts))
    }

    /// The first move is at `cell`.
    pub(super) fn play<const WORDS: usize>(
        &mut self,
        then: Step<WORDS>,
        cell: usize,
    ) -> Step<WORDS> {
        let then = self.with_stones(then, then.stones.with(cell));
        self.write(
            Rule::Play,
            &[then],
            [cell],
            [then.stones.without(cell), then.carrier.with(cell)],
        )
    }

    /// `kills` are the cells that cut every part, each with its killer.
    pub(super) fn choice<const WORDS: usize>(
        &mut self,
        parts: &[Step<WORDS>],
        kills: &[[usize; 2]],
    ) -> Step<WORDS> {
        let [stones, carrier] = united(parts);
        let carrier = kills.iter().fold(carrier, |carrier, &[_, killer]| carrier.with(killer));
        self.write(Rule::Choice, parts, kills.as_flattened().iter().copied(), [stones, carrier])
    }

    pub(super) fn with_stones<const WORDS: usize>(
        &mut self,
        then: Step<WORDS>,
        stones: Set<WORDS>,
    ) -> Step<WORDS> {
        if stones == then.stones {
            return then;
        }
        let changed = (stones - then.stones) | (then.stones - stones);
        self.write(Rule::Stones, &[then], changed.cells(), [stones, then.carrier])
    }

    pub(super) fn capture<const WORDS: usize>(
        &mut self,
        then: Step<WORDS>,
        pair: [usize; 2],
    ) -> Step<WORDS> {
        let cells = Set::from_iter(pair);
        self.write(Rule::Capture, &[then], pair, [then.stones - cells, then.carrier | cells])
    }

    pub(super) fn turn<const WORDS: usize>(
        &mut self,
        then: Step<WORDS>,
        turned: impl Fn(Set<WORDS>) -> Set<WORDS>,
    ) -> Step<WORDS> {
        self.write(Rule::Turn, &[then], [], [then.stones, then.carrier].map(turned))
    }
}

/// The stones, and the carriers, of all the parts.
fn united<const WORDS: usize>(parts: &[Step<WORDS>]) -> [Set<WORDS>; 2] {
    let add = |[stones, carrier]: [Set<WORDS>; 2], part: &Step<WORDS>| {
        [stones | part.stones, carrier | part.carrier]
    };
    parts.iter().fold([Set::EMPTY; 2], add)
}
