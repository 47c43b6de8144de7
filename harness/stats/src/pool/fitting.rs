//! From a pool to its fit: finds what the games leave open, then fits the rest.

use parlour_rules::Player;

use super::comparison::LEAST_DRIFT;
use super::model::{Cell, Model};
use super::reach::Reach;
use super::{Advantage, AdvantageKind, Fit, Pairing, Pool, Prior, Rating, Solution};
use crate::Counts;
use crate::elo::{ELO_PER_LOGIT, Estimate};

impl Pool {
    /// The likeliest ratings and advantages, with 95% intervals.
    pub fn fit(&self, prior: Prior) -> Fit {
        fit(self, prior)
    }
}

fn fit(pool: &Pool, prior: Prior) -> Fit {
    let (engines, size) = (pool.engines, pool.engines + pool.games);
    let cells_of = |pairing: &Pairing| Cell::of(pairing, engines);
    let all_games =
        Model::new(pool.pairings.iter().flat_map(cells_of), engines, &vec![false; size]);
    let settled: Vec<_> = (0..pool.games)
        .map(|game| settled_advantage(pool, game, all_games.pinned[engines + game]))
        .collect();
    let pinned: Vec<_> =
        (0..size).map(|index| index >= engines && settled[index - engines].is_some()).collect();

    // Where one seat always wins, an infinite advantage explains every result.
    let informs = |pairing: &Pairing| {
        settled[pairing.game].is_none_or(|advantage| advantage.kind == AdvantageKind::Unknown)
    };
    let informative: Vec<_> = pool.pairings.iter().filter(|pairing| informs(pairing)).collect();
    let drift =
        Model::new(informative.iter().copied().flat_map(cells_of), engines, &pinned).drift();
    let divergent = Vec::from_iter(drift.iter().map(|change| change.abs() > LEAST_DRIFT));

    // A prior links engines that only such games link.
    let linking = pool.pairings.iter().filter(|pairing| prior != Prior::NONE || informs(pairing));
    let linked = parts(engines, linking);
    let mut needs_prior = vec![false; engines];
    (0..engines).for_each(|engine| needs_prior[linked[engine]] |= divergent[engine]);
    // Without a prior, the default one still serves for one-sided bounds where the fit is infinite.
    let draws = |pairing: &Pairing| {
        let infinite = needs_prior[linked[pairing.engine]] || divergent[engines + pairing.game];
        let stands_in = prior == Prior::NONE && infinite && informs(pairing);
        if stands_in { Prior::default() } else { prior }.draws()
    };

    let mut opponents = vec![0.0_f64; engines];
    for pairing in &pool.pairings {
        opponents[pairing.engine] += 1.0;
        opponents[pairing.opponent] += 1.0;
    }
    let with_prior = |pairing: &Pairing| {
        let share = opponents[pairing.engine].recip().midpoint(opponents[pairing.opponent].recip());
        cells_of(pairing).map(|mut cell| {
            // A quarter of the drawn games' points goes to each side in each seat.
            let virtual_points = draws(pairing) * share / 4.0;
            cell.points =
                cell.points.map(|real| real * f64::from(informs(pairing)) + virtual_points);
            cell
        })
    };
    let model = Model::new(pool.pairings.iter().flat_map(with_prior), engines, &pinned);
    let unknowns = model.maximum();
    let covariance = model.covariance(&unknowns, &informative, engines);
    // The mean of some unknowns, to measure others from.
    let mean_of = |indices: &[usize]| {
        let logit =
            indices.iter().map(|&index| unknowns[index] / indices.len() as f64).sum::<f64>();
        (logit, covariance.baseline(indices))
    };
    let estimate = |index: usize, (logit, baseline): &(f64, Vec<f64>)| {
        let error = covariance.standard_error(index, baseline);
        Estimate::normal(ELO_PER_LOGIT * (unknowns[index] - logit), ELO_PER_LOGIT * error)
    };
    let mut members = vec![Vec::new(); linked.iter().max().map_or(0, |last| last + 1)];
    (0..engines).for_each(|engine| members[linked[engine]].push(engine));
    let means =
        Vec::from_iter(members.iter().map(|members| (members.len() > 1).then(|| mean_of(members))));

    let rating = |engine: usize| {
        let part = linked[engine];
        let estimate = match means[part].as_ref().map(|mean| estimate(engine, mean)) {
            Some(estimate) if needs_prior[part] && prior == Prior::NONE => {
                one_sided(estimate, engine, &informative)
            }
            estimate => estimate.unwrap_or_default(),
        };
        Rating { estimate, part, needs_prior: needs_prior[part] }
    };
    let advantage = |game: usize| {
        let mut pairings = informative.iter().filter(|pairing| pairing.game == game);
        if prior == Prior::NONE && pairings.any(|pairing| draws(pairing) > 0.0) {
            return Advantage { estimate: Estimate::default(), kind: AdvantageKind::NeedsPrior };
        }
        let diverges = divergent[engines + game];
        let kind = if diverges { AdvantageKind::NeedsPrior } else { AdvantageKind::Fitted };
        Advantage { estimate: estimate(engines + game, &mean_of(&[])), kind }
    };
    let scorers = needs_prior.contains(&true).then(|| scorers(engines, &informative));
    Fit {
        ratings: (0..engines).map(rating).collect(),
        advantages: (0..pool.games).map(|g| settled[g].unwrap_or_else(|| advantage(g))).collect(),
        solution: Solution { prior, unknowns, covariance, drift, scorers },
    }
}

/// The paths from each engine to those that scored against it.
fn scorers(engines: usize, pairings: &[&Pairing]) -> Reach {
    let edges = |pairing: &&Pairing| {
        let ([losses, draws, wins], one, other) =
            (pairing.results(), pairing.engine, pairing.opponent);
        [(losses + draws > 0).then_some((one, other)), (wins + draws > 0).then_some((other, one))]
    };
    Reach::new(engines, pairings.iter().flat_map(edges).flatten())
}

/// The advantage of `game` if there is none to fit: it is `confounded` with the ratings, or one seat
/// won every game.
fn settled_advantage(pool: &Pool, game: usize, confounded: bool) -> Option<Advantage> {
    if confounded {
        return Some(Advantage { estimate: Estimate::default(), kind: AdvantageKind::Unknown });
    }
    let mut first_mover = [0; 3];
    for pairing in pool.pairings.iter().filter(|pairing| pairing.game == game) {
        let [as_first, as_second] = Player::BOTH.map(|seat| pairing.seat(seat));
        (0..3).for_each(|result| first_mover[result] += as_first[result] + as_second[2 - result]);
    }
    let kind = match first_mover {
        [0, 0, _] => AdvantageKind::FirstAlwaysWins,
        [_, 0, 0] => AdvantageKind::SecondAlwaysWins,
        _ => return None,
    };
    Some(Advantage { estimate: Counts::Games(first_mover).elo(), kind })
}

/// The end of `estimate` that holds for an engine that won, or lost, all its games.
fn one_sided(estimate: Estimate, engine: usize, pairings: &[&Pairing]) -> Estimate {
    let (mut scored, mut conceded) = (false, false);
    for pairing in pairings.iter().filter(|p| (p.engine == engine) != (p.opponent == engine)) {
        let [losses, draws, wins] = pairing.results();
        let (won, lost) = if pairing.engine == engine { (wins, losses) } else { (losses, wins) };
        scored |= won + draws > 0;
        conceded |= lost + draws > 0;
    }
    let (low, high) = (estimate.low.filter(|_| !conceded), estimate.high.filter(|_| !scored));
    Estimate { elo: None, low, high }
}

/// For each engine, the number of its connected part.
fn parts<'a>(engines: usize, pairings: impl Iterator<Item = &'a Pairing>) -> Vec<usize> {
    // Each part goes by its first engine until the end.
    let mut leaders: Vec<_> = (0..engines).collect();
    for pairing in pairings {
        let (a, b) = (leaders[pairing.engine], leaders[pairing.opponent]);
        if a != b {
            leaders.iter_mut().filter(|leader| **leader == a.max(b)).for_each(|l| *l = a.min(b));
        }
    }
    let firsts: Vec<_> = (0..engines).filter(|&engine| leaders[engine] == engine).collect();
    leaders.iter().map(|leader| firsts.partition_point(|first| first < leader)).collect()
}
