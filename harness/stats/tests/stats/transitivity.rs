//! Differences, cycles, the test of fit and the Nash average.

use parlour_rules::{Player, Rng, Value};
use parlour_stats::{Cycle, LEVEL, OpenEnds, Pairing, Pool, Prior};

use crate::simulations::{DRAWISH, LOPSIDED, MIXED, PLAIN};
use crate::{assert_near, games};

/// Each entry is a winner, a loser, and the winner's wins and losses from each seat.
fn pool(engines: usize, results: &[(usize, usize, u64, u64)]) -> Pool {
    let both_seats = |&(one, other, wins, losses): &(usize, usize, u64, u64)| {
        let mut pairing = games(0, one, other, [wins, 0, losses]);
        pairing.add_games(Player::Second, Value::Win, wins);
        pairing.add_games(Player::Second, Value::Loss, losses);
        pairing
    };
    Pool::new(engines, 1, results.iter().map(both_seats).collect()).unwrap()
}

fn nash(pool: &Pool) -> Vec<(f64, f64)> {
    let averages = pool.nash_averages(&pool.fit(Prior::default()));
    averages.into_iter().flatten().map(|average| (average.weight, average.score)).collect()
}

#[test]
fn a_transitive_pool_raises_a_false_alarm_no_more_often_than_the_level() {
    // The worst case for cycles is a tie across two clear wins. Only the first two have true ratings.
    type Lead<'a> = &'a dyn Fn(usize, usize) -> f64;
    let truths: [(&str, Lead<'_>); 3] = [
        ("equal", &|_, _| 0.0),
        ("spread", &|a, b| 100.0 * (1.0 / (b + 1) as f64 - 1.0 / (a + 1) as f64)),
        ("neighbours", &|a, b| if a == b + 1 { 110.0 } else { 0.0 }),
    ];
    for world in [PLAIN, DRAWISH, LOPSIDED, MIXED] {
        for (shape, games) in [((3, 200), 1), ((3, 5), 1), ((5, 30), 2), ((12, 2), 1), ((8, 20), 1)]
        {
            let runs = if shape.0 == 3 { 4000 } else { 1000 };
            for (name, lead) in truths {
                let (mut rng, mut alarms) = (Rng::seeded(4), [0.0; 2]);
                for _ in 0..runs {
                    let pool = world.pool(shape, &[25.0, -20.0][..games], lead, &mut rng);
                    let fit = pool.fit(Prior::default());
                    alarms[0] += f64::from(!pool.cycles(&fit).is_empty());
                    alarms[1] +=
                        f64::from(pool.goodness_of_fit(&fit).is_some_and(|test| !test.fits));
                }
                let [cyclic, misfit] = alarms.map(|count| count / runs as f64);
                let what =
                    format!("{world:?}, {shape:?}, {name}: cyclic {cyclic}, misfit {misfit}");
                println!("{what}");
                // Two standard errors of the simulation itself.
                let most = LEVEL + 2.0 * (LEVEL * (1.0 - LEVEL) / runs as f64).sqrt();
                assert!(cyclic <= most && (misfit <= most || name == "neighbours"), "{what}");
            }
        }
    }
}

#[test]
fn a_planted_cycle_is_nearly_always_found() {
    let (mut rng, mut found) = (Rng::seeded(5), [0; 2]);
    for _ in 0..500 {
        let lead = |a, b| if a == b + 1 { 150.0 } else { -150.0 };
        let pool = PLAIN.pool((3, 50), &[40.0], &lead, &mut rng);
        let fit = pool.fit(Prior::default());
        found[0] += usize::from(pool.cycles(&fit) == [Cycle { engines: vec![0, 2, 1], circle: 3 }]);
        found[1] += usize::from(!pool.goodness_of_fit(&fit).unwrap().fits);
    }
    println!("of 500: {found:?}");
    assert!(found[0] >= 475 && found[1] >= 495, "{found:?}");
}

#[test]
fn the_first_move_is_not_taken_for_a_cycle() {
    for returns in [0, 1] {
        let mostly_first = |(one, other)| -> Pairing {
            let mut pairing = games(0, one, other, [900, 0, 100]);
            pairing.add_games(Player::Second, Value::Loss, 9 * returns);
            pairing.add_games(Player::Second, Value::Win, returns);
            pairing
        };
        let pool = Pool::new(3, 1, [(0, 1), (1, 2), (2, 0)].map(mostly_first).into()).unwrap();
        assert_eq!(pool.cycles(&pool.fit(Prior::default())), []);
    }
}

#[test]
fn cycles_are_kept_apart_and_a_strong_prior_is_no_misfit() {
    let circles = [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 5), (5, 3), (5, 6), (6, 4), (6, 7)];
    let cyclic = pool(8, &circles.map(|(one, other)| (one, other, 20, 0)));
    let expected = [vec![0, 1, 2], vec![3, 4, 5, 6]].map(|engines| Cycle { engines, circle: 3 });
    assert_eq!(cyclic.cycles(&cyclic.fit(Prior::NONE)), expected);

    let ladder = pool(3, &[(0, 1, 300, 100), (1, 2, 300, 100), (0, 2, 360, 40)]);
    assert!(ladder.goodness_of_fit(&ladder.fit("1000".parse().unwrap())).unwrap().p > 0.8);
    let chain = pool(3, &[(0, 1, 30, 10), (1, 2, 30, 10)]);
    assert_eq!(chain.goodness_of_fit(&chain.fit(Prior::default())), None);
}

#[test]
fn the_nash_average_shares_a_weight_among_copies() {
    let circle = [(0, 1, 10, 0), (1, 2, 10, 0), (2, 0, 10, 0)];
    assert_eq!(nash(&pool(3, &circle)), [(0.333333, 0.5); 3]);
    let copy = [(3, 1, 10, 0), (2, 3, 10, 0), (0, 3, 5, 5)];
    let weights = nash(&pool(4, &[circle, copy].concat())).into_iter().map(|(weight, _)| weight);
    assert_eq!(Vec::from_iter(weights), [0.166667, 0.333333, 0.333333, 0.166667]);
    // Each weight is in proportion to the lead between the other two: 0.2, 0.3 and 0.5.
    let uneven = nash(&pool(3, &[(0, 1, 10, 0), (1, 2, 7, 3), (2, 0, 8, 2)]));
    assert_eq!(uneven, [(0.2, 0.5), (0.3, 0.5), (0.5, 0.5)]);
    let ladder = nash(&pool(3, &[(0, 1, 6, 4), (1, 2, 7, 3), (0, 2, 9, 1)]));
    assert_eq!(ladder, [(1.0, 0.5), (0.0, 0.4), (0.0, 0.1)]);
}

#[test]
fn nobody_scores_over_a_half_against_the_nash_mix_of_a_random_pool() {
    let mut rng = Rng::seeded(6);
    for engines in (2..40).chain([100]) {
        for (rounds, step) in [(1, 0.0), (2, 40.0), (25, 0.0), (25, 5.0)] {
            let lead = |a: usize, b: usize| step * (a - b) as f64;
            let averages = nash(&PLAIN.pool((engines, rounds), &[0.0], &lead, &mut rng));
            assert_near(averages.iter().map(|one| one.0).sum::<f64>(), 1.0, 1e-4, "the weights");
            for (weight, score) in averages {
                assert!(
                    score <= 0.500_001 && weight * (0.5 - score) < 1e-6,
                    "{engines}: {weight}, {score}"
                );
            }
        }
    }
}

#[test]
fn only_a_difference_across_a_clean_sweep_is_open() {
    let swept = pool(4, &[(0, 1, 12, 8), (1, 2, 10, 0)]);
    let fit = swept.fit(Prior::default());
    let open = |one, other| fit.difference(one, other).map(|(_, open)| open);
    let [closed, above, below] =
        [(false, false), (false, true), (true, false)].map(|(low, high)| OpenEnds { low, high });
    assert_eq!([open(0, 1), open(0, 2), open(2, 1)], [closed, above, below].map(Some));
    assert_eq!(open(0, 3), None);
    assert_eq!([0, 2, 3].map(|engine| fit.open_ends(engine)), [above, below, closed]);
    let (bound, _) = swept.fit(Prior::NONE).difference(1, 2).unwrap();
    assert!(bound.elo.is_none() && bound.low.is_some() && bound.high.is_none());

    // 400 log10(3), with a standard error of 173.7 / sqrt(8000 * 3 / 16).
    let (lead, _) = pool(2, &[(0, 1, 3000, 1000)]).fit(Prior::NONE).difference(0, 1).unwrap();
    assert_near(lead.elo, 190.85, 0.01, "the lead");
    assert_near(lead.high, 190.85 + 1.96 * 4.485, 0.02, "its upper end");
}
