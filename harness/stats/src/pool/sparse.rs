//! The structure of a pool as a sparse system: what it leaves open, and how to solve for the rest.

use std::collections::VecDeque;

use super::matrix::Matrix;

/// An engine, its opponent and an advantage, each with its sign.
pub(super) type Terms = [(usize, f64); 3];

/// The residual at which a solve ends, as a share of the first.
const TOLERANCE: f64 = 1e-10;

/// Each engine but the roots with its parent, parents first.
pub(super) type Forest = Vec<[usize; 2]>;

/// Which unknowns must be held at zero for `rows` to settle the rest: the last engine of each connected
/// part, the `pinned` advantages, and each other advantage that the unknowns before it can stand in for.
/// Those engines are the roots of the spanning forest.
pub(super) fn open_unknowns(
    rows: &[Terms],
    engines: usize,
    pinned: &[bool],
) -> (Vec<bool>, Forest) {
    let mut rows_of = vec![Vec::new(); engines];
    for terms in rows {
        terms[..2].iter().for_each(|&(engine, _)| rows_of[engine].push(terms));
    }
    // Along a spanning forest, each rating is what would offset the advantages on the way to it.
    let (games, mut held) = (pinned.len() - engines, vec![false; engines]);
    let (mut offsets, mut forest) = (vec![None::<Vec<f64>>; engines], Forest::new());
    for root in (0..engines).rev() {
        held[root] = offsets[root].is_none();
        let mut waiting = VecDeque::from_iter(held[root].then_some(root));
        offsets[root].get_or_insert_with(|| vec![0.0; games]);
        while let Some(engine) = waiting.pop_front() {
            for &&[one, other, (advantage, sign)] in &rows_of[engine] {
                let (next, own_sign) = if one.0 == engine { other } else { one };
                if offsets[next].is_none() {
                    offsets[next] = offsets[engine].clone();
                    offsets[next]
                        .iter_mut()
                        .for_each(|offset| offset[advantage - engines] -= sign * own_sign);
                    waiting.push_back(next);
                    forest.push([next, engine]);
                }
            }
        }
    }
    // What the other rows cannot offset is what tells the advantages from the ratings.
    let (offsets, mut design) =
        (Vec::from_iter(offsets.into_iter().flatten()), Matrix::zero(games));
    for &[(one, _), (other, _), (advantage, sign)] in rows {
        let left = |game: usize| {
            offsets[one][game] - offsets[other][game]
                + sign * f64::from(game + engines == advantage)
        };
        let left = (0..games).map(|game| (game, left(game))).filter(|&(_, value)| value != 0.0);
        design.add_square(1.0, &Vec::from_iter(left));
    }
    held.extend(design.factor(&pinned[engines..], 1e-9).held());
    (held, forest)
}

/// The diagonal of a system with the entries of a spanning forest. That is quick to solve, and for a ladder
/// or a gauntlet it is nearly the whole system.
struct Preconditioner<'a> {
    forest: &'a Forest,
    /// By engine: the weight of its games with its parent.
    links: Vec<f64>,
    /// The reciprocal of each pivot; zero for an unknown that is held.
    scales: Vec<f64>,
}

impl<'a> Preconditioner<'a> {
    fn new(rows: &[(Terms, f64)], pinned: &[bool], forest: &'a Forest) -> Self {
        let (mut parents, mut links) = (vec![None; pinned.len()], vec![0.0; pinned.len()]);
        forest.iter().for_each(|&[child, parent]| parents[child] = Some(parent));
        let mut others = links.clone();
        for &([(one, _), (other, _), (advantage, _)], weight) in rows {
            others[advantage] += weight;
            for (own, opponent) in [(one, other), (other, one)] {
                if parents[own] == Some(opponent) {
                    links[own] += weight;
                } else if parents[opponent] != Some(own) {
                    others[own] += weight;
                }
            }
        }
        let scale = |pivot: f64| if pivot < f64::MIN_POSITIVE { 0.0 } else { pivot.recip() };
        for &[child, parent] in forest.iter().rev() {
            others[parent] += links[child] * others[child] * scale(links[child] + others[child]);
        }
        let scales = (0..pinned.len())
            .map(|index| if pinned[index] { 0.0 } else { scale(links[index] + others[index]) });
        Self { forest, scales: scales.collect(), links }
    }

    fn solve(&self, target: &[f64]) -> Vec<f64> {
        let (mut x, share) =
            (target.to_vec(), |child: usize| self.links[child] * self.scales[child]);
        self.forest.iter().rev().for_each(|&[child, parent]| x[parent] += share(child) * x[child]);
        x.iter_mut().zip(&self.scales).for_each(|(x, scale)| *x *= scale);
        self.forest.iter().for_each(|&[child, parent]| x[child] += share(child) * x[parent]);
        x
    }
}

/// Solves `M x = target`, where `M` is the sum of each weight times the outer square of its terms, by
/// preconditioned conjugate gradients. The `pinned` unknowns stay at zero.
pub(super) fn solve(
    rows: &[(Terms, f64)],
    pinned: &[bool],
    forest: &Forest,
    target: Vec<f64>,
) -> Vec<f64> {
    let (size, preconditioner) = (target.len(), Preconditioner::new(rows, pinned, forest));
    let (mut x, mut direction, mut image) = (vec![0.0; size], vec![0.0; size], vec![0.0; size]);
    let (mut residual, mut previous) = (target, f64::INFINITY);
    let mut enough = None;
    // In exact arithmetic it would end within `size` steps.
    for _ in 0..10 * size {
        let guess = preconditioner.solve(&residual);
        let current: f64 = residual.iter().zip(&guess).map(|(a, b)| a * b).sum();
        if current <= *enough.get_or_insert(current * TOLERANCE * TOLERANCE) {
            break;
        }
        for index in 0..size {
            direction[index] = guess[index] + direction[index] * (current / previous);
        }
        image.fill(0.0);
        let mut curvature = 0.0;
        for (terms, weight) in rows {
            let along: f64 = terms.iter().map(|&(index, sign)| sign * direction[index]).sum();
            terms.iter().for_each(|&(index, sign)| image[index] += sign * weight * along);
            curvature += weight * along * along;
        }
        let length = Some(current / curvature).filter(|length| length.is_finite());
        let Some(length) = length else { break };
        for index in 0..size {
            x[index] += length * direction[index];
            residual[index] -= length * image[index];
        }
        previous = current;
    }
    x
}
