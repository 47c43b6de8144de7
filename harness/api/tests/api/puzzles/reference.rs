//! Answers found by exhaustive search outside the project. The published claims hold the rest.

use super::support::{answer, answer_to, puzzle};

#[test]
fn each_variant_of_weighing_reaches_its_largest_number_of_stones() {
    let variants = [
        ("odd=either", [3, 12, 39, 120]),
        ("direction=false", [4, 13, 40, 121]),
        ("spare=1", [4, 13, 40, 121]),
        ("direction=false,spare=1", [5, 14, 41, 122]),
        ("none=true", [3, 12, 39, 120]),
        ("none=true,spare=1", [4, 13, 40, 121]),
        ("odd=light", [9, 27, 81, 243]),
        ("odd=heavy", [9, 27, 81, 243]),
    ];
    for (keys, largest) in variants {
        for (weighings, stones) in (2..).zip(largest) {
            let steps =
                |stones: u32| answer(&format!("weighing:stones={stones},{keys}")).valuation.steps;
            assert_eq!(
                [steps(stones), steps(stones + 1)],
                [Some(weighings), Some(weighings + 1)],
                "{keys}"
            );
        }
    }
    assert_eq!(
        [1092, 1093].map(|n| answer(&format!("weighing:stones={n}")).valuation.steps),
        [Some(7), Some(8)]
    );
}

#[test]
fn the_openings_that_finish_in_three_weighings() {
    let workable: [&[usize]; 10] =
        [&[1], &[1, 2], &[1, 2], &[1, 2, 3], &[2, 3], &[2, 3, 4], &[3, 4], &[3, 4], &[4], &[4]];
    for (stones, expected) in (3..).zip(workable) {
        let answer = answer_to(&puzzle(&format!("weighing:stones={stones}")), |request| {
            request.each_move = true
        });
        let moves = (1..)
            .zip(answer.moves.unwrap())
            .filter(|(_, one)| one.valuation.steps.is_some_and(|steps| steps <= 3));
        assert_eq!(moves.map(|(a_side, _)| a_side).collect::<Vec<usize>>(), expected, "{stones}");
    }
}

fn knuth(spec: &str) -> (String, Vec<u64>, bool) {
    let answer = answer_to(&puzzle(spec), |request| request.solver = Some("knuth".into()));
    (answer.puzzle.opening.unwrap(), answer.puzzle.lengths.unwrap(), answer.valuation.exact)
}

#[test]
fn mastermind_with_six_colours() {
    assert_eq!(knuth("mastermind"), ("1122".into(), vec![1, 6, 62, 533, 694], false));
    let shallowest = answer("mastermind");
    assert_eq!((shallowest.valuation.steps, shallowest.valuation.total), (Some(5), Some(5626)));
    let least = answer("mastermind:minimise=total");
    assert_eq!(
        (least.valuation.steps, least.valuation.total, least.puzzle.opening.as_deref()),
        (Some(5), Some(5625), Some("1123"))
    );
}

#[test]
#[ignore = "takes seconds"]
fn knuths_rule_at_five_pegs_and_eight_colours() {
    let lengths = vec![1, 5, 79, 1376, 11371, 18193, 1743];
    assert_eq!(knuth("mastermind:pegs=5,colours=8"), ("11234".into(), lengths, false));
}
