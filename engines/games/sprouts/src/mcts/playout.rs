//! Random moves that need no list of moves.

use parlour_rules::Rng;

use crate::layout::{Corner, Layout};
use crate::link::{Boundaries, Link};

/// A random move of an unfinished layout. The line comes first and the sharing of boundaries after
/// it, so the 2^k ways to close one loop count as one move.
pub(super) fn grouped_move(layout: &Layout, rng: &mut Rng) -> Link {
    let corners = layout.corners();
    loop {
        let one = rng.below(corners.len());
        let region = layout.region_around(one);
        let other = region.start + rng.below(region.len());
        if corners[one].spot() == corners[other].spot() && corners[one].lives() < 2 {
            continue;
        }
        let (from, to) = (one.min(other), one.max(other));
        let own = layout.boundary_around(from);
        let mut left: Boundaries = 0;
        if own.contains(&to) && own != region {
            // Lopsided shares are as likely as even ones.
            let bias = rng.bits();
            for (index, boundary) in layout.boundaries(region).enumerate() {
                left |= Boundaries::from(boundary != own && rng.bits() < bias) << index;
            }
        }
        return Link::new(from, to, left);
    }
}

/// Plays until at most `lives` are left, and returns how many moves that took.
pub(super) fn play_down_to(lives: usize, layout: &mut Layout, rng: &mut Rng) -> usize {
    // A spot with two corners counts twice, which only makes the game a little longer.
    let has_more = |corners: &[Corner]| {
        corners.len() > lives
            || corners.iter().map(|it| usize::from(it.lives())).sum::<usize>() > lives
    };
    let mut plies = 0;
    while has_more(layout.corners()) {
        *layout = grouped_move(layout, rng).played_on(layout);
        plies += 1;
    }
    plies
}
