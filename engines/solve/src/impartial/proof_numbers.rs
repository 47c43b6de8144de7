//! Which option of a couple to search next, and for how long.

use super::expansion::{Expansion, Part, Sum};
use super::record::{Effort, Record};

/// An option is searched until it looks this many times as hard as the next best.
const ONE_PLUS_EPSILON: f64 = 1.17;
/// A visit lets an effort grow by at least this share.
const LEAST_GROWTH: f64 = 0.1;
/// An option counts as harder by this share for each thread that is in it.
const VIRTUAL_LOSS: f32 = 1.0;

/// A couple's effort to lose is this much more than its options' efforts to win, which makes a deep
/// line look harder than its leaves alone.
const PER_PLY: f32 = 1.35;
/// With n equally easy options, the effort to win falls by this power of n.
const BREADTH: f32 = 0.1;
/// The weights of the hardest part's efforts in an option with several, and of the others' effort
/// to lose where the option is to be won.
const MAIN_WEIGHTS: [f32; 2] = [0.7, 0.8];
const SIDE_WEIGHT: f32 = 0.65;
/// The efforts grow with the heap, by pairs of heaps: large nimbers are rare.
const HEAP_FACTORS: [[f32; 2]; 4] = [[1.0, 1.0], [1.12, 1.32], [1.17, 1.5], [1.21, 1.63]];

#[inline]
fn effort_of(part: &Part, heap: u8) -> Effort {
    part.record.effort(heap).unwrap_or_else(|| {
        let [win, loss] = HEAP_FACTORS[usize::from(heap / 2).min(HEAP_FACTORS.len() - 1)];
        Effort { win: win * part.guess.win, loss: loss * part.guess.loss }
    })
}

/// The search leaves a couple once either effort has reached its threshold.
#[derive(Clone, Copy)]
pub(super) struct Thresholds {
    win: f64,
    loss: f64,
}

pub(super) const UNBOUNDED: Thresholds = Thresholds { win: f64::INFINITY, loss: f64::INFINITY };

impl Thresholds {
    pub(super) fn are_reached(self, effort: Effort) -> bool {
        f64::from(effort.win) >= self.win || f64::from(effort.loss) >= self.loss
    }
}

/// An open option of a couple.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// The part to search next, by its place in the expansion; none for a smaller heap.
    pub(super) part: Option<usize>,
    pub(super) heap: u8,
    /// Of that couple, and of the whole option.
    next: Effort,
    whole: Effort,
    /// Whether the part is one whose nimber is wanted, whatever it is.
    is_side_part: bool,
    /// The least goes first.
    rank: f32,
}

impl Choice {
    /// The move to `sum` beside `heap`, unless that is known to be won.
    #[inline]
    fn of_move(sum: &Sum, parts: &[Part], heap: u8) -> Option<Self> {
        let (places, mut heap) = (sum.parts(), heap ^ sum.heap);
        let (main, sides) = parts[places.clone()].split_last()?;
        let first = &parts[places.start];
        let (next, whole) = if sides.is_empty() {
            let next = (!main.record.excluded.has(heap)).then(|| effort_of(main, heap))?;
            (next, next)
        } else {
            let next_try = |side: &Part| effort_of(side, side.record.excluded.least_left());
            let next = next_try(first);
            let side_loss =
                sides[1..].iter().fold(next.loss, |sum, side| sum + next_try(side).loss);
            let [win, loss] = MAIN_WEIGHTS;
            heap = first.record.excluded.least_left();
            let win = win * main.guess.win + SIDE_WEIGHT * side_loss;
            (next, Effort { win, loss: loss * main.guess.loss + side_loss })
        };
        let rank = whole.loss * (1.0 + VIRTUAL_LOSS * f32::from(first.record.visitors));
        Some(Self {
            part: Some(places.start),
            heap,
            next,
            whole,
            is_side_part: !sides.is_empty(),
            rank,
        })
    }
}

/// The proof and disproof numbers of an open couple, and its most proving option.
pub(super) struct ProofNumbers {
    /// To win it takes one lost option, and to lose it that all are won.
    pub(super) effort: Effort,
    pub(super) best: Choice,
    next_best_rank: f32,
    /// What the number of options has divided the effort to win by.
    discount: f32,
}

impl ProofNumbers {
    /// `None` if no option is open, so that the couple is lost.
    pub(super) fn of(
        expansion: &Expansion,
        record: &Record,
        guess: Effort,
        heap: u8,
    ) -> Option<Self> {
        let Expansion { sums, parts, .. } = expansion;
        let moves = sums.iter().filter_map(|sum| Choice::of_move(sum, parts, heap));
        let smaller = (0..heap).filter(|&smaller| !record.excluded.has(smaller)).map(|heap| {
            let next = record.effort(heap).unwrap_or(guess);
            Choice { part: None, heap, next, whole: next, is_side_part: false, rank: next.loss }
        });
        let (mut best, mut next_best_rank) = (None::<Choice>, f32::INFINITY);
        let (mut win, mut loss, mut ease) = (f32::INFINITY, 0.0, 0.0);
        for choice in moves.chain(smaller) {
            win = win.min(choice.whole.loss);
            loss += choice.whole.win;
            ease += choice.whole.loss.recip();
            let best = best.get_or_insert(Choice { rank: f32::INFINITY, ..choice });
            if choice.rank < best.rank {
                next_best_rank = std::mem::replace(best, choice).rank;
            } else {
                next_best_rank = next_best_rank.min(choice.rank);
            }
        }
        let (best, discount) = (best?, (win * ease).powf(BREADTH));
        Some(Self {
            effort: Effort::new(win / discount, loss * PER_PLY),
            best,
            next_best_rank,
            discount,
        })
    }

    /// The thresholds for the next couple to search. They always leave some room, despite rounding.
    pub(super) fn thresholds_for_best(&self, own: Thresholds) -> Thresholds {
        let Choice { next, whole, is_side_part, rank, .. } = self.best;
        let rival = f64::from(self.next_best_rank) * f64::from(whole.loss / rank);
        let loss_room = (own.win * f64::from(self.discount)).min(rival * ONE_PLUS_EPSILON)
            - f64::from(whole.loss);
        let win_room = (own.loss - f64::from(self.effort.loss)) / f64::from(PER_PLY);
        let grown =
            |effort: f32, room: f64| f64::from(effort) + room.max(f64::from(effort) * LEAST_GROWTH);
        if is_side_part {
            Thresholds { win: f64::INFINITY, loss: grown(next.loss, loss_room.min(win_room)) }
        } else {
            Thresholds { win: grown(next.win, win_room), loss: grown(next.loss, loss_room) }
        }
    }
}
