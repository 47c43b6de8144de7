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

/// The part of the work that all widths share.
pub(super) struct Encoder {
    pub(super) blocks: Vec<Vec<u8>>,
    /// A step that is made again is written only once.
    numbers: HashMap<(Rule, Box<[u32]>), u32>,
}

impl Encoder {
    pub(super) fn new() -> Self {
        Self { blocks: vec![Vec::new()], numbers: HashMap::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The number of a step, which is encoded if it is new.
    #[inline(never)]
    fn number(
        &mut self,
        rule: Rule,
        parts: &mut dyn ExactSizeIterator<Item = u32>,
        nodes: &mut dyn Iterator<Item = usize>,
    ) -> u32 {
        let operands = [parts.len() as u32].into_iter().chain(parts);
        let key: Box<[u32]> = operands.chain(nodes.map(|node| node as u32)).collect();
        let (next, blocks) = (self.numbers.len() as u32, &mut self.blocks);
        *self.numbers.entry((rule, key)).or_insert_with_key(|(_, key)| {
            let (earlier, nodes) = key[1..].split_at(key[0] as usize);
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
        })
    }
}

pub(super) struct Steps<const WORDS: usize>(pub(super) Encoder);

impl<const WORDS: usize> Steps<WORDS> {
    fn write(
        &mut self,
        rule: Rule,
        parts: &[Step<WORDS>],
        nodes: impl IntoIterator<Item = usize>,
        [stones, carrier]: [Set<WORDS>; 2],
    ) -> Step<WORDS> {
        let mut parts = parts.iter().map(|part| part.number);
        let number = self.0.number(rule, &mut parts, &mut nodes.into_iter());
        Step { number, stones, carrier: carrier - stones }
    }

    /// `stones` join two nodes, and include those that are cells.
    pub(super) fn join(
        &mut self,
        colour: usize,
        ends: [usize; 2],
        stones: Set<WORDS>,
    ) -> Step<WORDS> {
        let between = stones.cells().filter(|cell| !ends.contains(cell));
        let nodes = [colour, ends[0].min(ends[1]), ends[0].max(ends[1])].into_iter().chain(between);
        self.write(Rule::Join, &[], nodes, [stones, Set::EMPTY])
    }

    pub(super) fn chain(&mut self, parts: [Step<WORDS>; 2]) -> Step<WORDS> {
        self.write(Rule::Chain, &parts, [], united(&parts))
    }

    /// The first move is at `cell`.
    pub(super) fn play(&mut self, then: Step<WORDS>, cell: usize) -> Step<WORDS> {
        let then = self.with_stones(then, then.stones.with(cell));
        let conclusion = [then.stones.without(cell), then.carrier.with(cell)];
        self.write(Rule::Play, &[then], [cell], conclusion)
    }

    /// `kills` are the cells that cut every part, each with its killer.
    pub(super) fn choice(&mut self, parts: &[Step<WORDS>], kills: &[[usize; 2]]) -> Step<WORDS> {
        let [stones, carrier] = united(parts);
        let carrier = kills.iter().fold(carrier, |carrier, &[_, killer]| carrier.with(killer));
        self.write(Rule::Choice, parts, kills.as_flattened().iter().copied(), [stones, carrier])
    }

    pub(super) fn with_stones(&mut self, then: Step<WORDS>, stones: Set<WORDS>) -> Step<WORDS> {
        if stones == then.stones {
            return then;
        }
        let changed = (stones - then.stones) | (then.stones - stones);
        self.write(Rule::Stones, &[then], changed.cells(), [stones, then.carrier])
    }

    pub(super) fn capture(&mut self, then: Step<WORDS>, pair: [usize; 2]) -> Step<WORDS> {
        let cells = Set::from_iter(pair);
        self.write(Rule::Capture, &[then], pair, [then.stones - cells, then.carrier | cells])
    }

    pub(super) fn turn(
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
