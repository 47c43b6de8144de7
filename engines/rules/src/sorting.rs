//! Stable sorts for lists that are short or seldom sorted. Each use of a standard sort compiles to some
//! 10 kB of code; these share one.

use std::cmp::Ordering;

/// Up to this length the standard sorts are insertion sorts too.
const SHORT: usize = 20;

/// As [`slice::sort_by`].
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() > SHORT {
        let swaps = swaps(items.len(), &|one, other| compare(&items[one], &items[other]));
        return swaps.into_iter().enumerate().for_each(|(place, other)| items.swap(place, other));
    }
    for mut place in 1..items.len() {
        while place > 0 && compare(&items[place], &items[place - 1]).is_lt() {
            items.swap(place - 1, place);
            place -= 1;
        }
    }
}

/// As [`slice::sort_by_key`].
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |one, other| key(one).cmp(&key(other)));
}

/// For each place in turn, the place to swap it with.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&one, &other| compare(one, other));
    for place in 0..count {
        // An earlier swap has taken the item away.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        let mut rng = crate::Rng::seeded(1);
        for length in 0..100 {
            let mut ours = Vec::from_iter((0..length).map(|place| (rng.below(9), place)));
            let mut standard = ours.clone();
            super::sort_by_key(&mut ours, |item| item.0);
            standard.sort_by_key(|item| item.0);
            assert_eq!(ours, standard);
        }
    }
}
