//! Engines that beat each other in a circle, beyond chance.

use std::collections::{BTreeMap, VecDeque};
use std::f64::consts::SQRT_2;

use super::reach::Reach;
use super::{AdvantageKind, Fit, LEVEL, Pairing, Pool};

/// A group in which a chain of significant wins leads from each engine to each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// Each of the first [`circle`](Self::circle) beats the next, and the last of those the first.
    pub engines: Vec<usize>,
    /// At least 3.
    pub circle: usize,
}

/// The sums of a sign test, over samples that are each a lead in points.
#[derive(Clone, Copy, Default)]
struct Leads {
    sum: f64,
    sizes: f64,
    squares: f64,
}

impl Leads {
    fn add(&mut self, lead: f64, count: u64) {
        self.sum += lead * count as f64;
        self.sizes += lead.abs() * count as f64;
        self.squares += lead * lead * count as f64;
    }

    /// Both seats weigh the same, so that the first move cannot pass for strength.
    fn add_pairing(&mut self, pairing: &Pairing, sign: f64, fit: &Fit) {
        for (first, row) in pairing.pairs.iter().enumerate() {
            for (second, &count) in row.iter().enumerate() {
                self.add(sign * ((first + second) as f64 - 2.0), count);
            }
        }
        let games = pairing.singles.map(|results| results.iter().sum::<u64>() as f64);
        for (seat, [losses, _, wins]) in pairing.singles.into_iter().enumerate() {
            let advantage = fit.advantages[pairing.game];
            let lead = (wins as f64 - losses as f64) * [1.0, -1.0][seat];
            // Games from one seat alone count only for the side that the first move did not favour.
            let is_uphill = advantage.kind == AdvantageKind::Fitted
                && advantage.estimate.elo.is_some_and(|elo| elo * lead < 0.0);
            let weight = match games[1 - seat] {
                0.0 => f64::from(is_uphill),
                other => (other / games[seat]).min(1.0),
            };
            self.add(sign * weight, wins);
            self.add(-sign * weight, losses);
        }
    }

    /// The chance of so large a lead for a given side between equals, with a continuity correction.
    fn p_value(self) -> f64 {
        let lead = self.sum.abs() - self.squares / self.sizes;
        libm::erfc(lead / self.squares.sqrt() / SQRT_2) / 2.0
    }
}

impl Pool {
    /// The cycles. If the engines can be put in an order in which none truly beats an earlier one,
    /// the chance of finding any is at most [`LEVEL`].
    pub fn cycles(&self, fit: &Fit) -> Vec<Cycle> {
        let mut meetings = BTreeMap::<_, Leads>::new();
        for pairing in self.informative(fit) {
            let (one, other) = (pairing.engine, pairing.opponent);
            let leads = meetings.entry((one.min(other), one.max(other))).or_default();
            leads.add_pairing(pairing, if one < other { 1.0 } else { -1.0 }, fit);
        }
        // Bonferroni's correction. A false circle needs a false win between two engines that are not
        // neighbours in the true order, or else two false wins.
        let apart = self.engines.saturating_sub(1) * self.engines.saturating_sub(2) / 2;
        let level = LEVEL / apart.min(meetings.len()).max(1) as f64;
        let mut beaten = vec![Vec::new(); self.engines];
        for ((one, other), leads) in meetings.into_iter().filter(|(_, one)| one.p_value() < level) {
            let (winner, loser) = if leads.sum > 0.0 { (one, other) } else { (other, one) };
            beaten[winner].push(loser);
        }
        let wins = beaten.iter().enumerate();
        let wins = wins.flat_map(|(winner, losers)| losers.iter().map(move |&one| (winner, one)));
        let reach = Reach::new(self.engines, wins);
        let cycle = |first: usize| {
            let is_mutual = |&other: &usize| reach.leads(first, other) && reach.leads(other, first);
            let group = Vec::from_iter((0..self.engines).filter(is_mutual));
            (group.len() > 1 && group[0] == first).then(|| {
                let mut engines = shortest_circle(first, &beaten);
                let circle = engines.len();
                let rest = Vec::from_iter(group.iter().filter(|one| !engines.contains(one)));
                engines.extend(rest);
                Cycle { engines, circle }
            })
        };
        (0..self.engines).filter_map(cycle).collect()
    }
}

/// By breadth-first search. It is empty if `first` lies on no circle.
fn shortest_circle(first: usize, beaten: &[Vec<usize>]) -> Vec<usize> {
    let (mut paths, mut seen) = (VecDeque::from([vec![first]]), vec![false; beaten.len()]);
    while let Some(path) = paths.pop_front() {
        for &next in &beaten[path[path.len() - 1]] {
            if next == first {
                return path;
            }
            if !std::mem::replace(&mut seen[next], true) {
                paths.push_back([&path[..], &[next]].concat());
            }
        }
    }
    Vec::new()
}
