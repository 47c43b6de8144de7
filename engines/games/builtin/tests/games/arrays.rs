//! Every game's actions and observations.

use std::collections::HashMap;

use parlour_agents::Batch;

use crate::conformance::SPECS;
use crate::support::{game, samples};

#[test]
fn actions_are_the_moves_and_an_observation_tells_all_that_matters() {
    let (catalog, mut without) = (parlour_games::builtin(), Vec::new());
    for spec in catalog.games().iter().map(|entry| entry.name).chain(SPECS.iter().copied()) {
        let (game, mut seen) = (game(spec), HashMap::new());
        let Ok(encoding) = game.encoding() else {
            without.push(spec);
            continue;
        };
        let start = game.any().start();
        for position in if start.outcome().is_none() { samples(&start, 300) } else { Vec::new() } {
            let (moves, mut actions) = (position.moves().unwrap(), Vec::new());
            encoding.list_actions(&position, &mut actions).unwrap();
            let texts = actions.iter().map(|&action| encoding.move_text(action as i64).unwrap());
            assert_eq!(Vec::from_iter(texts), moves, "{spec}");
            assert!(
                moves.iter().map(|text| encoding.action(text).unwrap()).eq(actions.iter().copied())
            );

            let Batch { observations, masks, .. } = Batch::of(&encoding, &[&position]).unwrap();
            actions.sort_unstable();
            assert_eq!(Vec::from_iter((0..masks.len()).filter(|&action| masks[action])), actions);
            // Hex's classes tell apart positions that differ only in who began with which colour.
            let bits = (
                Vec::from_iter(observations.iter().map(|number| number.to_bits())),
                position.text().ends_with(":swapped"),
            );
            let facts = (position.class(), masks);
            assert_eq!(*seen.entry(bits).or_insert(facts.clone()), facts, "{spec} at {position:?}");
        }
    }
    assert_eq!(without, ["sprouts", "nim:heaps=1000000000000-5", "sprouts:spots=5,misere=true"]);
}

#[test]
fn every_position_reads_back_with_its_side_to_move() {
    for entry in parlour_games::builtin().games() {
        let game = game(entry.name);
        for position in samples(&game.any().start(), 200) {
            let (text, read) =
                (position.exact_text(), |text: &str| game.any().parse_position(text).unwrap());
            let read = if read(&text).turn() == position.turn() {
                read(&text)
            } else {
                read(&format!("{text}:o"))
            };
            assert_eq!(
                (read.exact_text(), read.turn(), read.moves()),
                (text, position.turn(), position.moves())
            );
        }
    }
}
