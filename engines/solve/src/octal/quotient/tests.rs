use foldhash::HashMap;
use parlour_rules::ErrorKind;

use super::*;

fn covering(code: &str, heap: u64) -> Result<MisereQuotient> {
    MisereQuotient::covering(code.parse().unwrap(), heap, &Limits::default())
}

/// Kayles's are Plambeck's (2005). The others are our own results, which the checker accepts.
#[test]
fn it_finds_the_order_and_the_period() {
    for (code, order, length) in [
        ("0.77", 40, 12),
        ("0.15", 42, 10),
        ("0.34", 12, 8),
        ("0.53", 16, 9),
        ("0.71", 36, 6),
        ("0.72", 24, 4),
        ("0.75", 8, 2),
        ("0.115", 42, 14),
        ("0.123", 20, 5),
        ("0.152", 34, 48),
    ] {
        let quotient = covering(code, u64::MAX).unwrap();
        assert_eq!(
            (quotient.order(), quotient.period().unwrap().length),
            (order, length),
            "{code}"
        );
    }
}

#[test]
fn a_game_with_no_small_quotient_is_undecided() {
    assert_eq!(covering("0.6", u64::MAX).unwrap_err().kind(), ErrorKind::Undecided);
    let partial = covering("0.07", 20).unwrap();
    assert_eq!((partial.period(), partial.is_lost([21])), (None, None));
}

/// Every position of up to so many counters, in heaps of up to `largest`. Each comes after its options.
fn positions(counters: usize, largest: usize) -> Vec<Vec<usize>> {
    let with = |heap| {
        positions(counters - heap, heap).into_iter().map(move |rest| [vec![heap], rest].concat())
    };
    [Vec::new()].into_iter().chain((1..=largest.min(counters)).flat_map(with)).collect()
}

#[test]
fn it_agrees_with_an_exhaustive_table() {
    let others = "0.07 0.15 0.34 0.53 0.71 0.72 0.75 0.123 0.137 0.644 4.56 4.75".split(' ');
    for (code, counters, largest) in others.map(|code| (code, 24, 16)).chain([("0.77", 40, 40)]) {
        let (quotient, mut table) =
            (covering(code, largest as u64).unwrap(), HashMap::<Vec<usize>, bool>::default());
        for heaps in positions(counters, largest) {
            let mut options = (0..heaps.len())
                .flat_map(|place| {
                    let others = [&heaps[..place], &heaps[place + 1..]].concat();
                    quotient.code.options(heaps[place]).map(move |parts| {
                        let mut option = Vec::from_iter(others.iter().copied().chain(parts));
                        option.retain(|&heap| heap > 0);
                        option.sort_unstable_by(|a, b| b.cmp(a));
                        option
                    })
                })
                .peekable();
            let is_lost = options.peek().is_some() && options.all(|option| !table[&option]);
            assert_eq!(
                quotient.is_lost(heaps.iter().map(|&heap| heap as u64)),
                Some(is_lost),
                "{code} {heaps:?}"
            );
            drop(options);
            table.insert(heaps, is_lost);
        }
    }
}
