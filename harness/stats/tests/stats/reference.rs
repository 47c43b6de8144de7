use std::collections::HashMap;

use parlour_stats::{Counts, Pool, Prior, Sprt, SprtModel};

use crate::{assert_near, games};

type Row = HashMap<String, String>;

fn rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn engine(name: &str) -> usize {
    usize::from(name.as_bytes()[0] - b'A')
}

pub(crate) fn pool(table: &str) -> Pool {
    let mut cells = rows(include_str!("../data/crosstables.csv"));
    cells.retain(|row| row["table"] == table);
    let pairing = |row: &Row| {
        let results = ["first_wins", "draws", "second_wins"].map(|name| number(row, name) as u64);
        games(0, engine(&row["first"]), engine(&row["second"]), results)
    };
    let engines = cells.iter().map(|row| engine(&row["first"]) + 1).max().unwrap();
    Pool::new(engines, 1, cells.iter().map(pairing).collect()).unwrap()
}

#[test]
fn two_engine_figures_equal_those_of_fishtest_and_fastchess() {
    let cases = rows(include_str!("../data/match_stats.csv"));
    assert_eq!(cases.len(), 16);
    for row in cases {
        let count = |index: usize| number(&row, &format!("n{index}")) as u64;
        let counts = match row["kind"].as_str() {
            "wdl" => Counts::Games(std::array::from_fn(count)),
            _ => Counts::Pairs(std::array::from_fn(count)),
        };
        let check = |found: Option<f64>, column: &str| {
            assert_near(found, number(&row, column), 0.001, &format!("{} {column}", row["case"]));
        };
        let (elo0, elo1) = (number(&row, "elo0"), number(&row, "elo1"));
        let llr = |model| Sprt::new(model, elo0, elo1, 0.05, 0.05).unwrap().llr(&counts);
        check(Some(llr(SprtModel::Logistic)), "ft_llr_logistic");
        check(Some(llr(SprtModel::Normalised)), "ft_llr_normalized");
        if row["degenerate"] == "0" {
            let (elo, normalised) = (counts.elo(), counts.normalised_elo());
            check(elo.elo, "ft_elo");
            check(elo.low, "wald_elo_lo");
            check(elo.high, "wald_elo_hi");
            check(Some(counts.likelihood_of_superiority()), "ft_los");
            check(normalised.elo, "fc_nelo");
            check(Some(normalised.high.unwrap() - normalised.elo.unwrap()), "fc_nelo95");
        }
    }
}

#[test]
fn plain_ratings_equal_those_of_scipy() {
    let mut expected = rows(include_str!("../data/ratings.csv"));
    expected.retain(|row| row["model"] == "with_advantage");
    assert_eq!(expected.len(), 9);
    for row in expected {
        let fit = pool(&row["table"]).fit(Prior::NONE);
        let estimate = match row["parameter"].as_str() {
            "first_move" => fit.advantages[0].estimate,
            name => fit.ratings[engine(name)].estimate,
        };
        let what = format!("{} {}", row["table"], row["parameter"]);
        assert_near(estimate.elo, number(&row, "scipy_elo"), 0.01, &what);
        // scipy's standard errors take no account of draws, which narrow ours.
        let ratio =
            (estimate.high.unwrap() - estimate.low.unwrap()) / 3.92 / number(&row, "scipy_se");
        assert_near(ratio, if row["table"] == "three_draws" { 0.88 } else { 1.0 }, 0.05, &what);
    }
}
