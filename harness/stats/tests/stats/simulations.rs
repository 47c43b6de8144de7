use parlour_rules::{Player, Rng, Value};
use parlour_stats::{Hypothesis, Pairing, Pool, Prior, Sprt, SprtModel, score_of_elo};

use crate::assert_near;

/// How simulated games come about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct World {
    /// The share of draws between equals.
    draws: f64,
    /// The share of openings that decide the game, for a seat chosen by a coin.
    lopsided: f64,
}

pub(crate) const PLAIN: World = World { draws: 0.0, lopsided: 0.0 };
pub(crate) const DRAWISH: World = World { draws: 0.6, lopsided: 0.0 };
pub(crate) const LOPSIDED: World = World { draws: 0.0, lopsided: 0.6 };
pub(crate) const MIXED: World = World { draws: 0.3, lopsided: 0.4 };

impl World {
    /// An engine's results from both seats of one opening, with exactly the `expected` scores.
    fn pair(self, expected: [f64; 2], rng: &mut Rng) -> (Value, Value) {
        if rng.chance(self.lopsided) {
            let as_first = if rng.chance(0.5) { Value::Win } else { Value::Loss };
            return (as_first, !as_first);
        }
        let [as_first, as_second] = expected.map(|expected| {
            let score = (expected - self.lopsided / 2.0) / (1.0 - self.lopsided);
            assert!((0.0..=1.0).contains(&score));
            let draws = self.draws * 2.0 * score.min(1.0 - score);
            if rng.chance(draws) {
                Value::Draw
            } else if rng.chance((score - draws / 2.0) / (1.0 - draws)) {
                Value::Win
            } else {
                Value::Loss
            }
        });
        (as_first, as_second)
    }

    /// A round robin at each game that has one of the `advantages`, where `lead` is in Elo.
    pub(crate) fn pool(
        self,
        (engines, rounds): (usize, usize),
        advantages: &[f64],
        lead: &dyn Fn(usize, usize) -> f64,
        rng: &mut Rng,
    ) -> Pool {
        let mut pairings = Vec::new();
        for (game, advantage) in advantages.iter().enumerate() {
            for (a, b) in (0..engines).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let expected = [lead(a, b) + advantage, lead(a, b) - advantage].map(score_of_elo);
                let mut pairing = Pairing::new(game, a, b);
                for _ in 0..rounds {
                    let (as_first, as_second) = self.pair(expected, rng);
                    if self.lopsided > 0.0 {
                        pairing.add_pair(as_first, as_second);
                    } else {
                        pairing.add_games(Player::First, as_first, 1);
                        pairing.add_games(Player::Second, as_second, 1);
                    }
                }
                pairings.push(pairing);
            }
        }
        Pool::new(engines, advantages.len(), pairings).unwrap()
    }
}

#[test]
fn pool_intervals_cover_95_percent() {
    const RUNS: usize = 1500;
    const ADVANTAGES: [f64; 2] = [30.0, -20.0];
    let shapes = [(2, 1, 50), (4, 1, 20), (4, 2, 10), (12, 1, 3)];
    for world in [PLAIN, DRAWISH, LOPSIDED, MIXED] {
        for (engines, games, rounds) in shapes {
            let truth = |engine: usize| 100.0 * engine as f64 / (engines - 1) as f64 - 50.0;
            let mut rng = Rng::seeded(1);
            let (mut ratings, mut advantages, mut differences) = (0, 0, 0);
            for _ in 0..RUNS {
                let lead = |a, b| truth(a) - truth(b);
                let pool = world.pool((engines, rounds), &ADVANTAGES[..games], &lead, &mut rng);
                let fit = pool.fit(Prior::default());
                differences += usize::from(fit.difference(1, 0).unwrap().0.covers(lead(1, 0)));
                ratings +=
                    (0..engines).filter(|&e| fit.ratings[e].estimate.covers(truth(e))).count();
                advantages += usize::from(fit.advantages[0].estimate.covers(ADVANTAGES[0]));
            }
            let what = format!("{world:?}, {engines} engines, {games} games, {rounds} rounds");
            let coverage = [ratings as f64 / engines as f64, advantages as f64, differences as f64];
            let coverage = coverage.map(|covered| covered / RUNS as f64);
            println!("{what}: {coverage:.3?}");
            coverage.into_iter().for_each(|share| assert_near(share, 0.95, 0.022, &what));
        }
    }
}

#[test]
fn match_intervals_cover_95_percent() {
    const RUNS: usize = 4000;
    for world in [PLAIN, DRAWISH, LOPSIDED, MIXED] {
        let mut rng = Rng::seeded(2);
        let covers = |_: &usize| {
            let mut pairing = Pairing::new(0, 0, 1);
            for _ in 0..100 {
                let (as_first, as_second) = world.pair([score_of_elo(40.0); 2], &mut rng);
                pairing.add_pair(as_first, as_second);
            }
            pairing.counts().elo().covers(40.0)
        };
        let coverage = (0..RUNS).filter(covers).count() as f64 / RUNS as f64;
        println!("{world:?}: {coverage:.3}");
        assert_near(coverage, 0.95, 0.015, &format!("{world:?}"));
    }
}

/// The share of `runs` tests that accept the wrong hypothesis, when H0 is true and when H1 is.
fn error_rates(model: SprtModel, world: World, paired: bool, runs: usize) -> [f64; 2] {
    const LEAD: f64 = 40.0;
    let mut rng = Rng::seeded(3);
    let play = |pairing: &mut Pairing, lead: f64, rng: &mut Rng| {
        let (as_first, as_second) = world.pair([score_of_elo(lead); 2], rng);
        if paired {
            pairing.add_pair(as_first, as_second);
        } else {
            pairing.add_games(Player::First, as_first, 1);
        }
    };
    let elo1 = if model == SprtModel::Logistic {
        LEAD
    } else {
        let mut long_match = Pairing::new(0, 0, 1);
        (0..2_000_000).for_each(|_| play(&mut long_match, LEAD, &mut rng));
        long_match.counts().normalised_elo().elo.unwrap()
    };
    let test = Sprt::new(model, 0.0, elo1, 0.05, 0.1).unwrap();
    [(0.0, Hypothesis::H1), (LEAD, Hypothesis::H0)].map(|(lead, wrong)| {
        let errs = |_: &usize| {
            let mut pairing = Pairing::new(0, 0, 1);
            loop {
                play(&mut pairing, lead, &mut rng);
                if let Some(verdict) = test.verdict(&pairing.counts()) {
                    return verdict == wrong;
                }
            }
        };
        (0..runs).filter(errs).count() as f64 / runs as f64
    })
}

#[test]
fn the_sprt_keeps_its_error_rates() {
    for model in [SprtModel::Logistic, SprtModel::Normalised] {
        for (world, paired) in [(PLAIN, false), (DRAWISH, false), (LOPSIDED, true), (MIXED, true)] {
            let [alpha, beta] = error_rates(model, world, paired, 1500);
            let what = format!("{model:?}, {world:?}");
            println!("{what}: alpha {alpha:.3}, beta {beta:.3}");
            // The last step overshoots its threshold, so the rates fall a little short.
            assert_near(alpha, 0.045, 0.018, &what);
            assert_near(beta, 0.09, 0.025, &what);
        }
    }
}
