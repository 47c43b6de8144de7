//! All exact methods agree on small games: with each other, and with the plainest solver there is.

use std::collections::HashMap;

use parlour_rules::{ErrorKind, Limits, Player, Position, Value};

use crate::support::{after, engine, game, reply, samples, solved};

const FINITE: [&str; 11] = [
    "nim:heaps=2-3-4,misere=true",
    "daisy:petals=8",
    "hex:size=3x2,swap=true",
    "tictactoe",
    "mnk:size=4x2,k=3",
    "tactix:size=3",
    "tactix:size=4x2,take=2,misere=false",
    "boxes:size=2x2",
    "boxes:size=3x1",
    "snake:size=3x4",
    "cop:size=3,limit=6",
];
const LOOPING: [&str; 7] = [
    "coins",
    "mancala:pits=2,seeds=2",
    "mancala:pits=3,seeds=1",
    "mancala:pits=2,seeds=3,capture=last",
    "mancala:pits=2,seeds=2,majority=true",
    "sipu",
    "sipu:opener=second,blocked=stop,fewest=1",
];

/// The first player's lead, or 0.
fn standing(position: &Position) -> i32 {
    position.lead().unwrap_or(0) * sign(position)
}

fn sign(position: &Position) -> i32 {
    position.turn().signed(1)
}

fn name(position: &Position) -> (String, Player) {
    (position.text(), position.turn())
}

/// The first player's margin, or 1, 0 or -1. The positions that follow without a score start at the
/// lead as it stands, and look one move ahead until nothing changes.
fn plainly(root: &Position, known: &mut HashMap<(String, Player), i32>) -> i32 {
    if let Some(value) = root.ending() {
        return root.lead().unwrap_or(value as i32 - 1) * sign(root);
    }
    let (mut waiting, mut open) = (vec![root.clone()], HashMap::new());
    while let Some(position) = waiting.pop() {
        if known.contains_key(&name(&position)) || open.contains_key(&name(&position)) {
            continue;
        }
        let children = position.children().unwrap();
        open.insert(name(&position), (sign(&position), Vec::from_iter(children.iter().map(name))));
        for child in children {
            if child.outcome().is_none() && standing(&child) == standing(root) {
                waiting.push(child);
            } else {
                let value = plainly(&child, known);
                known.insert(name(&child), value);
            }
        }
    }
    let mut values: HashMap<_, _> = open.keys().map(|name| (name, standing(root))).collect();
    loop {
        let best = |(sign, children): &(i32, Vec<_>)| {
            let value = |child| sign * known.get(child).or(values.get(child)).unwrap();
            sign * children.iter().map(value).max().unwrap()
        };
        let next = open.iter().map(|(name, node)| (name, best(node))).collect();
        if std::mem::replace(&mut values, next) == values {
            break;
        }
    }
    known.extend(values.into_iter().map(|(name, value)| (name.clone(), value)));
    known[&name(root)]
}

#[test]
fn every_solver_gives_the_plain_value() {
    for spec in FINITE.into_iter().chain(LOOPING) {
        let (game, mut known) = (game(spec), HashMap::new());
        for solver in game.solver_names() {
            let limits = Limits::default().with_memory(16 << 20);
            let oracle = game.oracle(&game.any().start(), Some(solver), &limits).unwrap();
            for position in samples(&game.any().start(), 60) {
                let expected = plainly(&position, &mut known) * sign(&position);
                // Where play loops, a proof search finds only wins that end the game.
                if solver == "dfpn"
                    && game.any().can_repeat()
                    && (expected == 0 || game.any().has_points())
                {
                    continue;
                }
                let found = oracle.evaluate(&position).unwrap();
                let case = format!("{spec} by {solver} at {position:?}");
                assert_eq!(found.value, Value::of_lead(expected), "{case}");
                if solver == "retrograde" {
                    assert_eq!(found.margin, position.lead().map(|_| expected), "{case}");
                }
            }
        }
    }
}

#[test]
fn alphabeta_finds_the_fastest_win_and_the_best_margin() {
    for spec in FINITE.into_iter().chain(LOOPING) {
        let game = game(spec);
        let oracle = solved(&game, Some("retrograde"));
        for (keys, count) in [("", 40), (",threads=3", 8)] {
            let depth = if game.any().can_repeat() { 16 } else { 100 };
            let mut alphabeta = engine(&game, &format!("alphabeta:depth={depth}{keys}"));
            for position in samples(&game.any().start(), count) {
                // Where play loops, only an endgame has all its scores within the horizon.
                if game.any().can_repeat()
                    && game.any().has_points()
                    && position.class_count_estimate().unwrap() > 130.0
                {
                    continue;
                }
                let (text, child) = reply(&mut *alphabeta, &position, "");
                let truth = oracle.evaluate(&position).unwrap();
                let worth = oracle.evaluate_move(&position, &child).unwrap();
                assert_eq!(
                    (worth.value, worth.plies, worth.margin),
                    (truth.value, truth.plies, truth.margin),
                    "{spec}{keys}: {text} at {position:?}"
                );
            }
        }
    }
}

#[test]
fn perfect_collects_its_margin_without_putting_it_off() {
    for game in LOOPING[1..].iter().chain(&["boxes:size=2x2"]).map(|spec| game(spec)) {
        let (oracle, mut perfect) = (solved(&game, None), engine(&game, "perfect"));
        for mut position in samples(&game.any().start(), 20) {
            let expected = oracle.evaluate(&position).unwrap().margin.unwrap() * sign(&position);
            for _ in 0..150 {
                if position.outcome().is_none() {
                    position = reply(&mut *perfect, &position, "").1;
                }
            }
            assert_eq!(standing(&position), expected, "{} at {position:?}", game.any().spec());
        }
    }
}

#[test]
fn lost_alphabeta_heads_for_the_referees_repetition() {
    let coins = game("coins");
    let oracle = solved(&coins, None);
    let (mut alphabeta, mut rng) =
        (engine(&coins, "alphabeta:depth=12"), parlour_rules::Rng::seeded(1));
    let back = |text: &str| format!("{}-{}", &text[3..], &text[..2]);
    let mut tried = 0;
    while tried < 10 {
        let (mut position, mut line) = (coins.any().start(), Vec::new());
        while let Some(text) = position.random_move(&mut rng).filter(|_| line.len() < 8) {
            position.play(&text).unwrap();
            line.push(text);
        }
        let [.., one, other] = &line[..] else { continue };
        if position.outcome().is_some() {
            continue;
        }
        // Both sides go there and back, and the next move is the third visit to the position after the drops.
        let shuffle = format!("{} {} {one} {other} {}", back(one), back(other), back(one));
        let (history, mut position) =
            (format!("{} {shuffle}", line.join(" ")), coins.any().start());
        if position.play_line(&history).is_ok()
            && position.outcome().is_none()
            && oracle.evaluate(&position).unwrap().value == Value::Loss
        {
            assert_eq!(
                reply(&mut *alphabeta, &position, &history).1.text(),
                after(&position, &back(other)).text()
            );
            tried += 1;
        }
    }
}

#[test]
fn evaluations_beat_random_play_and_a_blind_search_is_legal() {
    for (spec, depth) in [
        ("teeko", 2),
        ("hex:size=6", 2),
        ("peggity:size=9", 1),
        ("morris", 2),
        ("boxes:size=4", 2),
        ("mancala", 3),
        ("sipu:size=5", 2),
    ] {
        let game = game(spec);
        let (mut alphabeta, mut rng) =
            (engine(&game, &format!("alphabeta:depth={depth}")), parlour_rules::Rng::seeded(2));
        for seat in [Player::First, Player::Second, Player::First] {
            let mut position = game.any().start();
            for _ in 0..300 {
                let Some(text) = position.random_move(&mut rng) else { break };
                position = if position.turn() == seat {
                    reply(&mut *alphabeta, &position, "").1
                } else {
                    after(&position, &text)
                };
            }
            let outcome = position
                .outcome()
                .unwrap_or(Value::of_lead(standing(&position)).outcome(Player::First));
            assert_eq!(outcome.winner(), Some(seat), "{spec} at {position:?}");
        }
    }
    for spec in ["nim:heaps=1000000000000-5", "sprouts:spots=30", "peggity"] {
        let game = game(spec);
        for keys in ["iterations=1", "iterations=50,threads=4"] {
            reply(&mut *engine(&game, &format!("alphabeta:{keys}")), &game.any().start(), "");
        }
    }
    let refusal =
        parlour_games::builtin().engine(&game("morris"), "perfect", &Limits::default()).err();
    assert_eq!(refusal.map(|error| error.kind()), Some(ErrorKind::Input));
}
