//! Stones about which the same is known can be exchanged, so only their numbers matter.

use std::ops::RangeInclusive;

use parlour_puzzle_rules::Query;
use parlour_puzzle_solve::{NEVER, Node, Space};
use parlour_rules::Result;

use super::{Weighing, pans, weighing};

/// The kinds of suspect: may be either, may be light, may be heavy.
const EITHER: usize = 0;
const LIGHT: usize = 1;
const HEAVY: usize = 2;

/// For each pan, its suspects of each kind. Good stones make up the difference.
pub(super) type Loads = [[u32; 3]; 2];

/// A tilt leaves no stone that may be either, and until then there are no others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Counts {
    suspects: [u32; 3],
    /// No more than the suspects, since more are of no use.
    good: u32,
    may_be_none: bool,
}

impl Counts {
    fn new(suspects: [u32; 3], stones: u32, may_be_none: bool) -> Self {
        let count: u32 = suspects.iter().sum();
        Self { suspects, good: count.min(stones - count), may_be_none }
    }

    fn stones(&self) -> u32 {
        self.suspects.iter().sum::<u32>() + self.good
    }
}

/// The stones of each kind.
pub(super) struct Suspects {
    kinds: [Vec<u32>; 3],
    /// With the good ones.
    stones: u32,
}

impl Weighing {
    pub(super) fn suspects(&self, secrets: &[u32]) -> Suspects {
        let odd: Vec<_> = secrets.iter().filter_map(|&secret| self.odd_stone(secret)).collect();
        let mut kinds: [Vec<u32>; 3] = Default::default();
        for ways in odd.chunk_by(|one, other| one.0 == other.0) {
            let kind = match ways {
                [_, _] => EITHER,
                [(_, true), ..] => HEAVY,
                _ => LIGHT,
            };
            kinds[kind].push(ways[0].0);
        }
        Suspects { kinds, stones: self.stones + self.spare }
    }

    /// The leaves that a tree needs. Only the stone that is never weighed can end with two secrets.
    fn leaves(&self, counts: &Counts) -> u64 {
        let is_shared = !self.needs_direction && !counts.may_be_none && counts.suspects[EITHER] > 0;
        self.size(counts) - u64::from(is_shared)
    }
}

impl Suspects {
    fn counts(&self, may_be_none: bool) -> Counts {
        Counts::new(self.kinds.each_ref().map(|kind| kind.len() as u32), self.stones, may_be_none)
    }

    /// The loads of `query`, the greater on the left.
    pub(super) fn loads(&self, query: &[u32]) -> Loads {
        let among = |pan: &[u32], kind: &Vec<u32>| {
            pan.iter().filter(|stone| kind.binary_search(stone).is_ok()).count() as u32
        };
        let [one, other] =
            pans(query).map(|pan| self.kinds.each_ref().map(|kind| among(pan, kind)));
        [one.max(other), one.min(other)]
    }

    /// The weighing with these loads that uses the lowest numbers.
    pub(super) fn weighing(&self, loads: &Loads) -> Query {
        let (mut left, mut right) = (Vec::new(), Vec::new());
        for (kind, stones) in self.kinds.iter().enumerate() {
            let (taken, rest) = stones.split_at(loads[0][kind] as usize);
            left.extend(taken);
            right.extend(&rest[..loads[1][kind] as usize]);
        }
        let is_good =
            |stone: &u32| self.kinds.iter().all(|kind| kind.binary_search(stone).is_err());
        let padding = (0..self.stones).filter(is_good).take(left.len().abs_diff(right.len()));
        (if left.len() < right.len() { &mut left } else { &mut right }).extend(padding);
        weighing(left, right)
    }

    /// All loads with a suspect, up to swapping the pans.
    pub(super) fn each_load(&self) -> impl Iterator<Item = Loads> + use<> {
        let Counts { suspects: [either, light, heavy], good, .. } = self.counts(false);
        let lefts = (0..=either)
            .flat_map(move |e| (0..=light).flat_map(move |l| (0..=heavy).map(move |h| [e, l, h])));
        lefts.skip(1).flat_map(move |left| {
            let [either, light, heavy] = [either - left[0], light - left[1], heavy - left[2]];
            let on_left: u32 = left.iter().sum();
            let (least, most) = (on_left.saturating_sub(good), on_left + good);
            // Each kind takes what the kinds after it could not make up.
            let share = move |before: u32, own: u32, after: u32| {
                least.saturating_sub(before + after)..(most + 1).saturating_sub(before).min(own + 1)
            };
            let rights = share(0, either, light + heavy).flat_map(move |e| {
                share(e, light, heavy)
                    .flat_map(move |l| share(e + l, heavy, 0).map(move |h| [e, l, h]))
            });
            rights.take_while(move |right| *right <= left).map(move |right| [left, right])
        })
    }
}

/// The least total depth of so many leaves, if each node has three branches at most.
fn least_total(leaves: u64, depth: Option<u32>) -> u64 {
    if leaves <= 1 {
        return 0;
    }
    let full = leaves.ilog(3);
    let extra = leaves - 3_u64.pow(full);
    if depth.is_some_and(|depth| full + u32::from(extra > 0) > depth) {
        return NEVER;
    }
    // A leaf that becomes a node makes room for two more, and all three lie one deeper.
    leaves * u64::from(full) + extra + extra.div_ceil(2)
}

/// The numbers of `range` that are not negative, the nearest to `centre` first.
fn outward(centre: i64, range: RangeInclusive<i64>) -> impl Iterator<Item = i64> {
    let (least, most) = (0.max(*range.start()), *range.end());
    let centre = centre.min(most).max(least);
    let reach = (centre - least).max(most - centre);
    let around =
        (0..=2 * reach).map(move |n| centre + if n % 2 == 0 { -n / 2 } else { (n + 1) / 2 });
    around.filter(move |number| (least..=most).contains(number))
}

impl Space for Weighing {
    type Known = Counts;
    type Ask = Loads;

    fn known(&self, secrets: &[u32]) -> Counts {
        let may_be_none = secrets.last().is_some_and(|&last| self.odd_stone(last).is_none());
        self.suspects(secrets).counts(may_be_none)
    }

    fn query(&self, secrets: &[u32], loads: &Loads) -> Query {
        self.suspects(secrets).weighing(loads)
    }

    fn size(&self, counts: &Counts) -> u64 {
        let [either, light, heavy] = counts.suspects;
        (2 * either + light + heavy + u32::from(counts.may_be_none)).into()
    }

    fn parts(&self, counts: &Counts, &[left, right]: &Loads) -> Vec<Counts> {
        let tilt = |up: [u32; 3], down: [u32; 3]| {
            Counts::new(
                [0, up[EITHER] + up[LIGHT], down[EITHER] + down[HEAVY]],
                counts.stones(),
                false,
            )
        };
        let rest = std::array::from_fn(|kind| counts.suspects[kind] - left[kind] - right[kind]);
        vec![
            tilt(left, right),
            Counts::new(rest, counts.stones(), counts.may_be_none),
            tilt(right, left),
        ]
    }

    fn lower_bound(&self, counts: &Counts, depth: Option<u32>) -> u64 {
        least_total(self.leaves(counts), depth)
    }

    fn offer(&self, counts: &Counts, node: &mut Node<'_, '_, Self>) -> Result<()> {
        match counts.suspects[EITHER] {
            0 => self.offer_directed(counts, node),
            _ => self.offer_undirected(counts, node),
        }
    }
}

impl Weighing {
    /// Either tilt leaves one secret for each suspect on the balance.
    fn offer_undirected(&self, counts: &Counts, node: &mut Node<'_, '_, Self>) -> Result<()> {
        let (size, either) = (self.size(counts), counts.suspects[EITHER]);
        for weighed in outward((size as i64 + 1) / 3, 1..=either.into()).map(|count| count as u32) {
            if node.upper_bound() == 0 {
                break;
            }
            let level = Counts::new([either - weighed, 0, 0], counts.stones(), counts.may_be_none);
            let tilts = size + 2 * least_total(weighed.into(), node.depth_after());
            if tilts + self.lower_bound(&level, node.depth_after()) >= node.upper_bound() {
                continue;
            }
            for right in
                (0..=weighed / 2).rev().take_while(|right| weighed - 2 * right <= counts.good)
            {
                if tilts + node.lower_bound_of(&level) >= node.upper_bound() {
                    break;
                }
                node.consider([[weighed - right, 0, 0], [right, 0, 0]])?;
            }
        }
        Ok(())
    }

    /// Picks first how many secrets each tilt leaves, and then the stones that bring that about.
    fn offer_directed(&self, counts: &Counts, node: &mut Node<'_, '_, Self>) -> Result<()> {
        let [_, light, heavy] = counts.suspects.map(i64::from);
        let (size, good, depth) =
            (self.size(counts) as i64, i64::from(counts.good), node.depth_after());
        let suspects = light + heavy;
        for rises in outward((size + 1) / 3, 1..=suspects.min(size - 1)) {
            node.poll()?;
            for sinks in (0..=rises.min(suspects - rises)).rev() {
                if node.upper_bound() == 0 {
                    return Ok(());
                }
                let bounds =
                    [rises, sinks, size - rises - sinks].map(|n| least_total(n as u64, depth));
                let bound = size as u64 + bounds.iter().sum::<u64>();
                // The left pan rises for its own light stones and for the other pan's heavy ones.
                let lefts = outward(
                    (rises * light + suspects / 2) / suspects,
                    rises - heavy..=rises.min(light),
                );
                for light_left in lefts {
                    if bound >= node.upper_bound() {
                        break;
                    }
                    let heavy_right = rises - light_left;
                    // The pans differ by `surplus` less twice the light stones on the right.
                    let surplus = 2 * light_left + sinks - rises;
                    let least =
                        (sinks - (heavy - heavy_right)).max((surplus - good + 1).div_euclid(2));
                    let most = sinks.min(light - light_left).min((surplus + good).div_euclid(2));
                    for light_right in outward(surplus / 2, least..=most) {
                        if bound >= node.upper_bound() {
                            break;
                        }
                        let loads =
                            [[0, light_left, sinks - light_right], [0, light_right, heavy_right]];
                        node.consider(loads.map(|pan| pan.map(|count| count as u32)))?;
                    }
                }
            }
        }
        Ok(())
    }
}
