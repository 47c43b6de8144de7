//! Which option of a couple to search next, and for how long.

use super::Impartial;
use super::estimate::Estimate;
use super::expansion::{Expansion, Part, Sum};
use super::record::{Effort, HEAP_LIMIT, Record};

/// An option is searched until it looks this many times as hard as the next best.
const ONE_PLUS_EPSILON: f64 = 1.17;
/// A visit lets an effort grow by at least this share.
const LEAST_GROWTH: f64 = 0.1;
/// An option counts as harder by this share for each thread that is in it.
const VIRTUAL_LOSS: f32 = 1.0;
/// An open couple is taken to need at least this share of the work that it has had.
const SHARE_STILL_TO_DO: f32 = 0.5;

/// A couple's effort to lose is this much more than its options' efforts to win, which makes a deep
/// line look harder than its leaves alone.
const PER_PLY: f32 = 1.35;
/// In an option with several parts: the weights of the hardest one's efforts, and that of the others'
/// effort where the option is to be won.
const MAIN_WEIGHTS: Effort = Effort { win: 0.7, loss: 0.8 };
const SIDE_WEIGHT: f32 = 0.65;

/// By heap: the effort for a part's couple, unless that is known to be won.
#[inline]
fn efforts(record: &Record, guess: &Estimate) -> impl Fn(u8) -> Option<Effort> {
    let guessed = guess.efforts(record.excluded);
    move |heap| {
        (!record.excluded.has(heap)).then(|| record.effort(heap).unwrap_or_else(|| guessed(heap)))
    }
}

/// The nimbers to try for a part whose nimber is wanted, each with the effort of its couple.
#[inline]
fn tries(part: &Part) -> impl Iterator<Item = (u8, Effort)> {
    let (least, effort) = (part.record.excluded.least_left(), efforts(&part.record, &part.guess));
    (least..=least.max(7)).filter_map(move |heap| Some((heap, effort(heap)?)))
}

#[inline]
fn easiest_try(part: &Part) -> (u8, Effort) {
    tries(part).min_by_key(|(_, effort)| effort.hardness()).unwrap_or((HEAP_LIMIT, Effort::MOST))
}

/// The effort for several parts beside `heap`, if the `first` of them takes whichever nimber suits best.
fn effort_of_several(first: &Part, others: &[Part], main: &Part, mut heap: u8) -> Effort {
    let (mut rest, mut whole, of_main) = (0.0, Effort::MOST, efforts(&main.record, &main.guess));
    for (nimber, effort) in others.iter().map(easiest_try) {
        (heap, rest) = (heap ^ nimber, rest + effort.loss);
    }
    for (nimber, effort) in tries(first) {
        let main = of_main(heap ^ nimber).unwrap_or(Effort { win: 0.0, ..Effort::MOST });
        // An unlikely nimber makes all that follows from it less likely to count.
        let (doubt, sides) =
            ((effort.loss / first.guess.hardness).max(1.0).sqrt(), rest + effort.loss);
        whole.win = whole.win.min(MAIN_WEIGHTS.win * main.win * doubt + SIDE_WEIGHT * sides);
        whole.loss = whole.loss.min(MAIN_WEIGHTS.loss * main.loss * doubt + sides);
    }
    whole
}

/// The search leaves a couple once either effort has reached its threshold, or its thread's count of work has.
#[derive(Clone, Copy)]
pub(super) struct Thresholds {
    win: f64,
    loss: f64,
    work: u64,
}

pub(super) const UNBOUNDED: Thresholds =
    Thresholds { win: f64::INFINITY, loss: f64::INFINITY, work: u64::MAX };

impl Thresholds {
    pub(super) fn are_reached(self, effort: Effort, work: u64) -> bool {
        f64::from(effort.win) >= self.win || f64::from(effort.loss) >= self.loss || work > self.work
    }

    /// Ends a visit that begins at the count `now` when [`after_work`] would reach a threshold.
    pub(super) fn with_work_left<R: Impartial>(self, now: u64, spent: f32) -> Self {
        let Some(power) = R::POWER_OF_WORK else { return self };
        let most = libm::powf(self.win.min(self.loss) as f32, power.recip()) / SHARE_STILL_TO_DO;
        let left = (most - spent).max(spent * LEAST_GROWTH as f32).max(1.0);
        Self { work: self.work.min(now.saturating_add(left as u64)), ..self }
    }
}

/// Where estimates are too low all through a subtree, its efforts never grow, and the search would
/// stay there for ever. So the work `spent` on a part sets a floor to them.
pub(super) fn after_work<R: Impartial>(effort: Effort, spent: f32) -> Effort {
    let floor = R::POWER_OF_WORK.map_or(0.0, |power| libm::powf(SHARE_STILL_TO_DO * spent, power));
    Effort::new(effort.win.max(floor), effort.loss.max(floor))
}

/// An open option of a couple.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// The part to search next, by its place in the expansion; none for a smaller heap.
    pub(super) part: Option<usize>,
    pub(super) heap: u8,
    /// Of that couple, and of the whole option.
    next: Effort,
    pub(super) whole: Effort,
    /// Whether the part is one whose nimber is wanted, whatever it is.
    is_side_part: bool,
    /// The least goes first.
    rank: f32,
}

impl Choice {
    /// The move to `sum` beside `heap`, unless that is known to be won.
    #[inline]
    pub(super) fn of_move(sum: &Sum, parts: &[Part], heap: u8) -> Option<Self> {
        let (places, heap) = (sum.parts(), heap ^ sum.heap);
        let (main, sides) = parts[places.clone()].split_last()?;
        let first = &parts[places.start];
        let ((heap, next), whole) = match sides {
            [] if main.record.excluded.has(heap) => return None,
            [] => efforts(&main.record, &main.guess)(heap).map(|next| ((heap, next), next))?,
            [first, others @ ..] => {
                (easiest_try(first), effort_of_several(first, others, main, heap))
            }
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
    pub(super) fn of(expansion: &Expansion, record: &Record, heap: u8) -> Option<Self> {
        let Expansion { sums, parts, guess, .. } = expansion;
        let moves = sums.iter().filter_map(|sum| Choice::of_move(sum, parts, heap));
        let smaller = (0..heap).filter_map(|heap| {
            let next = efforts(record, guess)(heap)?;
            Some(Choice {
                part: None,
                heap,
                next,
                whole: next,
                is_side_part: false,
                rank: next.loss,
            })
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
        // With n equally easy options, the effort to win falls by the eighth root of n.
        let (best, discount) = (best?, (win * ease).sqrt().sqrt().sqrt());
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
            Thresholds {
                win: f64::INFINITY,
                loss: grown(next.loss, loss_room.min(win_room)),
                work: own.work,
            }
        } else {
            Thresholds {
                win: grown(next.win, win_room),
                loss: grown(next.loss, loss_room),
                work: own.work,
            }
        }
    }
}
