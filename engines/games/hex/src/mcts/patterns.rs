//! The weight of each pattern of twelve cells, for playouts.
//!
//! A pattern's weight is a sum of learned terms, each for a part of it, so that rare patterns
//! borrow from common ones. The sums are tabulated once.

use parlour_games_common::arrays::from_fn;

/// Six cells, each empty, own or opposing, as digits 0, 1 and 2 in base 3.
pub(super) const RINGS: usize = 729;
/// A pattern's code is its ring of neighbours, shifted by this, plus its ring of bridge cells.
pub(super) const RING_SHIFT: usize = 10;
pub(super) const CODES: usize = 1 << (2 * RING_SHIFT);

/// The terms of one sum: the neighbours up to any symmetry, the neighbours and the bridge cells up
/// to a half turn, and the neighbours with two adjacent bridge cells.
const SUM_TERMS: usize = 3 * RINGS + 9 * RINGS;
/// A sum for [`Weight::acceptance`], one for [`Weight::urgency`], and the intrusion terms.
pub(super) const TERMS: usize = 2 * SUM_TERMS + RINGS;
/// Terms are logits, in whole steps of one over this.
pub(super) const STEPS: f32 = 16.0;
/// The odds of a reply, against playing elsewhere, are in parts of this.
pub(super) const ELSEWHERE: u32 = 1 << 12;
/// The logit of a reply before any learning.
const REPLY_LOGIT: f32 = -2.5;
/// An intrusion term that no urgency can lift to any odds at all.
pub(super) const OCCUPIED: u16 = 0;
const MOST_ODDS: f32 = 1e8;

#[derive(Clone, Copy, Default)]
pub(super) struct Weight {
    /// Of 256, how often the cell is played when it is drawn at random.
    pub(super) acceptance: u8,
    /// The logit of playing it in reply to a neighbour, plus 128.
    pub(super) urgency: u8,
}

pub(super) struct Patterns {
    pub(super) weights: Box<[Weight; CODES]>,
    /// By the ring round the opponent's last stone and the direction of the reply: a logit, plus 384.
    pub(super) intrusions: Box<[[u16; 6]; 1 << RING_SHIFT]>,
    /// By the sum of an urgency and an intrusion term.
    pub(super) odds: [u32; 1024],
}

impl Patterns {
    pub(super) fn new(terms: &[i8]) -> Self {
        let logits = |steps: usize, zero: f32| (steps as f32 - zero) / STEPS;
        let acceptances: [u8; 256] = from_fn(|steps| {
            (256.0 / (1.0 + libm::expf(-logits(steps, 128.0)))).clamp(1.0, 255.0) as u8
        });
        let clamped = |sum: i32| (sum + 128).clamp(0, 255) as u8;

        let mut weights = vec![Weight::default(); CODES];
        let mut intrusions = Box::new([[OCCUPIED; 6]; 1 << RING_SHIFT]);
        let outers: Vec<_> = (0..RINGS).map(Outer::new).collect();
        for ring in 0..RINGS {
            let inner = Inner::new(ring);
            for (outer, weight) in outers.iter().zip(&mut weights[ring << RING_SHIFT..]) {
                let parts = inner.terms_with(outer);
                let [acceptance, urgency] = [0, SUM_TERMS]
                    .map(|sum| parts.iter().map(|part| i32::from(terms[sum + part])).sum());
                *weight = Weight {
                    acceptance: acceptances[usize::from(clamped(acceptance))],
                    urgency: clamped(urgency),
                };
            }
            for direction in (0..6).filter(|&direction| digits(ring)[direction] == 0) {
                let term = terms[intrusion_term(ring, direction)];
                intrusions[ring][direction] = (384 + i16::from(term)) as u16;
            }
        }
        let odds = from_fn(|steps| {
            (ELSEWHERE as f32 * libm::expf(REPLY_LOGIT + logits(steps, 512.0))).min(MOST_ODDS)
                as u32
        });
        let weights = weights.into_boxed_slice().try_into().ok().expect("it has CODES entries");
        Self { weights, intrusions, odds }
    }

    #[inline]
    pub(super) fn weight(&self, code: u32) -> Weight {
        self.weights[code as usize % CODES]
    }
}

fn digits(ring: usize) -> [usize; 6] {
    [1, 3, 9, 27, 81, 243].map(|power| ring / power % 3)
}

/// The ring read from `start`, forwards or backwards.
fn reread(ring: usize, start: usize, backwards: bool) -> usize {
    let digits = digits(ring);
    let digit = |step| digits[if backwards { start + 6 - step } else { start + step } % 6];
    (0..6).rev().fold(0, |code, step| 3 * code + digit(step))
}

pub(super) fn intrusion_term(ring: usize, direction: usize) -> usize {
    2 * SUM_TERMS + reread(ring, direction, false).min(reread(ring, direction, true))
}

/// The term of the urgency that answers to this term of the acceptance.
pub(super) fn urgency_term(term: usize) -> usize {
    SUM_TERMS + term
}

/// The terms that a ring of neighbours has a part in.
pub(super) struct Inner {
    alone: [usize; 2],
    /// For each neighbour, by the two bridge cells that touch it.
    wedges: [[usize; 9]; 6],
}

/// What a ring of bridge cells adds.
pub(super) struct Outer {
    alone: usize,
    pairs: [u8; 6],
}

impl Inner {
    pub(super) fn new(ring: usize) -> Self {
        let readings: [[usize; 2]; 6] =
            from_fn(|start| [false, true].map(|backwards| reread(ring, start, backwards)));
        let least = readings.as_flattened().iter().copied().fold(ring, usize::min);
        // A wedge and its mirror image share a term.
        let wedges = readings.map(|[forwards, backwards]| {
            from_fn(|pair| {
                3 * RINGS + (9 * forwards + pair).min(9 * backwards + pair % 3 * 3 + pair / 3)
            })
        });
        Self { alone: [least, RINGS + ring.min(readings[3][0])], wedges }
    }

    #[inline]
    pub(super) fn terms_with(&self, outer: &Outer) -> [usize; 9] {
        from_fn(|part| match part {
            0..6 => self.wedges[part][usize::from(outer.pairs[part])],
            6..8 => self.alone[part - 6],
            _ => outer.alone,
        })
    }
}

impl Outer {
    pub(super) fn new(ring: usize) -> Self {
        let digits = digits(ring);
        Self {
            alone: 2 * RINGS + ring.min(reread(ring, 3, false)),
            pairs: from_fn(|neighbour| (3 * digits[(neighbour + 5) % 6] + digits[neighbour]) as u8),
        }
    }
}
