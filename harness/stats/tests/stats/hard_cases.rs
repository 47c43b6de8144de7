use parlour_rules::Rng;
use parlour_stats::{
    AdvantageKind, Counts, Estimate, Fit, Hypothesis, Pairing, Pool, Prior, Sprt, SprtModel,
    share_interval,
};

use crate::reference::pool;
use crate::{assert_near, games};

fn fit(engines: usize, games: usize, pairings: &[Pairing], prior: Prior) -> Fit {
    Pool::new(engines, games, pairings.to_vec()).unwrap().fit(prior)
}

fn elos(fit: &Fit) -> Vec<f64> {
    fit.ratings.iter().map(|rating| rating.estimate.elo.unwrap()).collect()
}

#[test]
fn an_engine_that_wins_everything_rests_on_the_prior() {
    let fit = pool("perfect_player").fit(Prior::default());
    let elos = elos(&fit);
    assert!(elos[0] > elos[1] + 400.0 && elos[1] > elos[2], "{elos:?}");
    assert_near(elos.iter().sum::<f64>(), 0.0, 1e-9, "mean");
    assert!(fit.ratings.iter().all(|rating| rating.needs_prior));
    assert_eq!(fit.advantages[0].kind, AdvantageKind::Fitted);
}

#[test]
fn without_a_prior_it_gets_a_one_sided_bound() {
    let fit = pool("perfect_player").fit(Prior::NONE);
    let best = fit.ratings[0].estimate;
    assert!(best.elo.is_none() && best.high.is_none() && best.low.unwrap() > 0.0, "{best:?}");
    assert_eq!(fit.ratings[1].estimate, Estimate::default());
}

#[test]
fn more_straight_wins_do_not_narrow_the_interval() {
    for wins in [5, 500, 500_000] {
        let pairings = [games(0, 0, 1, [wins, 0, 0]), games(0, 1, 0, [0, 0, wins])];
        let estimate = fit(2, 1, &pairings, Prior::default()).ratings[0].estimate;
        assert!(estimate.high.unwrap() - estimate.low.unwrap() > 400.0, "{wins}: {estimate:?}");
    }
}

#[test]
fn a_first_mover_that_always_wins_has_no_bound_and_tells_nothing() {
    for prior in [Prior::NONE, Prior::default()] {
        let fit = pool("first_always_wins").fit(prior);
        let advantage = fit.advantages[0];
        assert_eq!(advantage.kind, AdvantageKind::FirstAlwaysWins);
        assert_eq!((advantage.estimate.elo, advantage.estimate.high), (None, None));
        assert!(advantage.estimate.low.unwrap() > 400.0);
        assert!(fit.ratings.iter().all(|r| r.estimate.covers(300.0) && r.estimate.covers(-300.0)));
    }
    let uneven = [games(0, 0, 1, [0, 0, 100]), games(0, 1, 0, [0, 0, 1])];
    let fit = fit(2, 1, &uneven, Prior::default());
    assert_eq!(fit.advantages[0].kind, AdvantageKind::SecondAlwaysWins);
    assert_eq!(elos(&fit), [0.0, 0.0]);
}

#[test]
fn such_a_game_leaves_the_overall_ratings_alone() {
    let telling = [games(0, 0, 1, [8, 0, 2]), games(0, 1, 0, [4, 0, 6])];
    let both = [&telling[..], &[games(1, 0, 1, [50, 0, 0]), games(1, 1, 0, [50, 0, 0])]].concat();
    assert_eq!(fit(2, 2, &both, Prior::NONE).ratings, fit(2, 1, &telling, Prior::NONE).ratings);
}

#[test]
fn each_game_has_its_own_advantage() {
    let cells = [(0, [30, 0, 10]), (1, [10, 0, 30])];
    let pairings = cells.map(|(game, cell)| [games(game, 0, 1, cell), games(game, 1, 0, cell)]);
    let fit = fit(2, 2, pairings.as_flattened(), Prior::NONE);
    assert_near(fit.advantages[0].estimate.elo, 190.85, 0.01, "first game");
    assert_near(fit.advantages[1].estimate.elo, -190.85, 0.01, "second game");
}

#[test]
fn never_losing_from_one_seat_sends_rating_and_advantage_off_together() {
    let pairings = [games(0, 0, 1, [10, 0, 0]), games(0, 1, 0, [5, 0, 5])];
    for prior in [Prior::NONE, Prior::default()] {
        let fit = fit(2, 1, &pairings, prior);
        assert_eq!(fit.advantages[0].kind, AdvantageKind::NeedsPrior);
        assert!(fit.ratings[0].needs_prior);
        assert_eq!(fit.ratings[0].estimate.elo.is_some(), prior != Prior::NONE);
    }
}

#[test]
fn seats_that_never_change_leave_the_advantage_unknown() {
    let fit = fit(2, 1, &[games(0, 0, 1, [30, 0, 10])], Prior::NONE);
    assert_eq!(fit.advantages[0].kind, AdvantageKind::Unknown);
    assert_near(fit.ratings[0].estimate.elo, 95.42, 0.01, "rating");
}

#[test]
fn unconnected_parts_are_rated_apart() {
    let pairings = [
        games(0, 0, 2, [30, 0, 10]),
        games(0, 2, 0, [10, 0, 30]),
        games(0, 1, 3, [9, 0, 1]),
        games(0, 3, 1, [1, 0, 9]),
    ];
    let fit = fit(5, 1, &pairings, Prior::NONE);
    assert_eq!(fit.ratings.iter().map(|rating| rating.part).collect::<Vec<_>>(), [0, 1, 0, 1, 2]);
    for (rating, expected) in fit.ratings.iter().zip([95.42, 190.85, -95.42, -190.85]) {
        assert_near(rating.estimate.elo, expected, 0.01, "rating");
    }
    assert_eq!(fit.ratings[4].estimate, Estimate::default());
}

#[test]
fn a_long_ladder_of_clean_sweeps_keeps_its_order() {
    let rungs = (0..60).flat_map(|upper| (upper + 1..60).map(move |lower| (upper, lower)));
    let pairings: Vec<_> = rungs
        .flat_map(|(a, b)| [games(0, a, b, [999, 0, 0]), games(0, b, a, [0, 0, 999])])
        .collect();
    let fit = fit(60, 1, &pairings, Prior::default());
    assert!(elos(&fit).is_sorted_by(|a, b| a > b) && fit.ratings[30].needs_prior);
}

/// Whether some ratings and advantage explain each one-sided cell ever better, and leave each mixed
/// cell level. Small integers suffice for four engines.
fn has_no_top(cells: &[(usize, usize, [u64; 3])]) -> bool {
    let candidates = (0..7_i32.pow(3) * 3)
        .map(|code| ([0, code % 7 - 3, code / 7 % 7 - 3, code / 49 % 7 - 3], code / 343 - 1));
    candidates.into_iter().any(|(ratings, advantage)| {
        let lead =
            |&(first, second, _): &(usize, usize, _)| ratings[first] - ratings[second] + advantage;
        let explains = |cell: &(usize, usize, [u64; 3])| match cell.2 {
            [_, 0, 0] => lead(cell) >= 0,
            [0, 0, _] => lead(cell) <= 0,
            _ => lead(cell) == 0,
        };
        cells.iter().all(explains) && cells.iter().any(|cell| lead(cell) != 0)
    })
}

#[test]
fn infinite_fits_are_found_exactly_and_the_prior_mends_them_all() {
    let mut rng = Rng::seeded(1);
    let mut infinite = 0;
    for _ in 0..1500 {
        let mut cells = Vec::new();
        for (first, second) in (0..16).map(|code| (code / 4, code % 4)).filter(|(a, b)| a != b) {
            let many = 10_u64.pow(rng.below(7) as u32);
            let results = [[many, 0, 0], [0, 0, many], [many, 0, 1], [0; 3]][rng.below(7) % 4];
            cells.extend((results != [0; 3]).then_some((first, second, results)));
        }
        let pairings: Vec<_> = cells.iter().map(|&(a, b, cell)| games(0, a, b, cell)).collect();
        let fit = fit(4, 1, &pairings, Prior::default());
        let found = fit.ratings.iter().any(|rating| rating.needs_prior)
            || fit.advantages[0].kind != AdvantageKind::Fitted;
        assert_eq!(found, has_no_top(&cells), "{cells:?}");
        infinite += usize::from(found);
        let mut estimates = fit.ratings.iter().map(|rating| rating.estimate);
        assert!(estimates.all(|e| e.low < e.elo && e.elo < e.high), "{cells:?}: {fit:?}");
    }
    assert!(infinite > 100, "{infinite}");
}

#[test]
fn samples_that_are_all_alike_give_no_certainty() {
    let one_pair = Counts::Pairs([0, 0, 0, 1, 0]);
    assert_near(one_pair.elo().elo, 190.85, 0.01, "one pair");
    assert!(one_pair.elo().covers(-600.0) && one_pair.elo().covers(600.0));
    assert_eq!(one_pair.likelihood_of_superiority(), 0.75);
    assert_eq!(one_pair.normalised_elo(), Estimate::default());

    let sweep = Counts::Games([0, 0, 20]).elo();
    assert_eq!((sweep.elo, sweep.high), (None, None));
    assert_near(sweep.low, 277.4, 0.1, "Clopper and Pearson's bound");
    assert_eq!(Counts::Games([0; 3]).elo(), Estimate::default());
}

#[test]
fn far_bounds_give_a_finite_ratio() {
    for model in [SprtModel::Logistic, SprtModel::Normalised] {
        let test = Sprt::new(model, -1500.0, -500.0, 0.05, 0.05).unwrap();
        assert!(test.llr(&Counts::Pairs([144, 3, 1, 0, 0])).is_finite());
        assert_eq!(test.verdict(&Counts::Pairs([1440, 0, 0, 0, 0])), Some(Hypothesis::H0));
        assert_eq!(test.verdict(&Counts::Pairs([30, 30, 30, 30, 30])), Some(Hypothesis::H1));
    }
}

#[test]
fn senseless_settings_are_refused() {
    for (elo0, elo1, alpha) in [(5.0, 5.0, 0.05), (0.0, f64::NAN, 0.05), (0.0, 5.0, 0.0)] {
        assert!(Sprt::new(SprtModel::Logistic, elo0, elo1, alpha, 0.05).is_err());
    }
    for prior in ["-1", "nan", "inf", "much"] {
        assert!(prior.parse::<Prior>().is_err(), "{prior}");
    }
    assert!(Pool::new(2, 1, vec![Pairing::new(0, 0, 2)]).is_err());
}

#[test]
fn a_share_has_wilsons_interval() {
    let (low, high) = share_interval(0.0, 10);
    assert_near(low, 0.0, 1e-12, "low");
    assert_near(high, 0.2775, 1e-4, "high");
}

#[test]
fn the_ratio_starts_at_zero() {
    let test = Sprt::new(SprtModel::Normalised, 0.0, 5.0, 0.05, 0.05).unwrap();
    assert_eq!(test.llr(&Counts::Pairs([0; 5])), 0.0);
}

/// In a ladder each gap is fitted by one pairing alone, and it is the worst case for an iterative solver.
#[test]
fn a_long_ladder_has_the_ratings_of_its_rungs() {
    const ENGINES: usize = 300;
    let rung =
        |engine| [games(0, engine, engine + 1, [3, 0, 1]), games(0, engine + 1, engine, [1, 0, 3])];
    let fit = fit(ENGINES, 1, &Vec::from_iter((0..ENGINES - 1).flat_map(rung)), Prior::NONE);
    for (place, rating) in fit.ratings.iter().enumerate() {
        let expected = 400.0 * 3_f64.log10() * ((ENGINES - 1) as f64 / 2.0 - place as f64);
        assert_near(rating.estimate.elo, expected, 0.01, "a rung");
        assert!(!rating.needs_prior);
    }
}
