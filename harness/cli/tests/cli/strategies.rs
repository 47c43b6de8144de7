//! Strategies as people get them, played out from their text alone.

use std::collections::{HashMap, HashSet};

use parlour::rules::{Player, Position, Rng, Value};

use crate::support::Folder;

/// The lines of a strategy's tree, each with its depth.
struct Tree(Vec<(usize, String)>);

impl Tree {
    fn read(text: &str) -> Self {
        let lines = text.trim_end().rsplit("\n\n").next().unwrap().lines();
        Self(
            lines
                .map(|line| ((line.len() - line.trim_start().len()) / 2, line.trim().into()))
                .collect(),
        )
    }

    /// The line below `above` that answers the move `his`.
    fn answer(&self, above: usize, his: &str) -> usize {
        let depth = self.0[above].0 + 1;
        let below = (above + 1..self.0.len()).take_while(|&line| self.0[line].0 >= depth);
        let names_it = |&line: &usize| {
            let condition = self.0[line].1.split(": ").next().unwrap();
            condition.starts_with("after any")
                || condition.split([' ', ',']).any(|word| word == his)
        };
        below.filter(|&line| self.0[line].0 == depth).find(names_it).unwrap()
    }

    /// The strategist's result against random moves. `None` if the game goes on and on.
    fn play(&self, mut position: Position, strategist: Player, rng: &mut Rng) -> Option<Value> {
        let mut line = 0;
        for _ in 0..100 {
            let text = &self.0[line].1;
            let text = text.split_once(": ").map_or(&**text, |(_, rest)| rest);
            let own = text
                .strip_prefix("play ")
                .map_or("", |rest| rest.split([';', '[']).next().unwrap());
            for own in own.split(" then ").map(str::trim).filter(|own| !own.is_empty()) {
                assert_eq!(position.turn(), strategist);
                position.play(own).unwrap();
            }
            if let Some((_, pairs)) = text.split_once("keep the pairs ") {
                keep_pairs(&mut position, pairs, rng);
            }
            let Some(his) = position.random_move(rng) else {
                return Some(position.outcome().unwrap().value_for(strategist));
            };
            assert!(!text.contains("you have won"), "{text} in {position:?}");
            if let Some((_, label)) = text.split_once("go on as at") {
                line = self
                    .0
                    .iter()
                    .position(|(_, text)| text.ends_with(label) && !text.contains("go on"))
                    .unwrap();
            }
            position.play(&his).unwrap();
            if position.outcome().is_some() {
                return Some(position.outcome().unwrap().value_for(strategist));
            }
            line = self.answer(line, &his);
        }
        None
    }
}

/// The opponent mostly attacks the pairs, and the strategist does nothing else to win.
fn keep_pairs(position: &mut Position, pairs: &str, rng: &mut Rng) {
    let mut pairs = Vec::from_iter(pairs.split(' ').map(|pair| pair.split_once('/').unwrap()));
    while position.outcome().is_none() {
        let (one, other) = pairs[rng.below(pairs.len())];
        let his =
            [one.into(), other.into(), position.random_move(rng).unwrap()][rng.below(3)].clone();
        position.play(&his).unwrap();
        let hit = pairs.iter().position(|&(one, other)| his == one || his == other);
        let (one, other) = pairs.swap_remove(hit.unwrap_or(0));
        position.play(if his == one { other } else { one }).unwrap();
    }
}

#[test]
fn a_tree_gets_its_value_against_many_opponents() {
    use Player::{First, Second};
    for (game, moves, strategist, least, most_lines) in [
        ("hex:size=4", "", First, Value::Win, 40),
        ("hex:size=5", "", First, Value::Win, 150),
        ("hex:size=5", "a1", Second, Value::Win, 150),
        ("hex:size=5", "c2", First, Value::Win, 2500),
        ("hex:size=4x5", "", Second, Value::Win, 1000),
        ("nim", "", First, Value::Win, 60),
        ("daisy:misere=true,petals=9", "", Second, Value::Win, 1000),
        ("tictactoe", "", First, Value::Draw, 100),
        ("boxes:size=2", "", First, Value::Win, 3000),
        ("coins", "", First, Value::Draw, 5000),
        ("teeko:patterns=58", "", First, Value::Win, 4000),
    ] {
        let folder = Folder::new();
        folder.run(&["table", game, "--moves", moves, "--strategy", "--out", "s.txt"]).exits(0);
        let (text, mut rng) = (folder.read("s.txt"), Rng::seeded(1));
        assert!(
            text.starts_with(&format!("How the {strategist} player")),
            "{game}: {}",
            text.lines().next().unwrap()
        );
        let (tree, mut root) =
            (Tree::read(&text), parlour::builtin().game(game).unwrap().any().start());
        assert!(tree.0.len() <= most_lines, "{game}: {}", tree.0.len());
        root.play_line(moves).unwrap();
        for _ in 0..1000 {
            assert!(
                tree.play(root.clone(), strategist, &mut rng).unwrap_or(Value::Draw) >= least,
                "{game}"
            );
        }
    }
}

#[test]
fn daisys_strategy_is_a_mirror_and_teekos_is_small() {
    let folder = Folder::new();
    folder.run("table daisy --strategy --out d.csv").exits(0);
    let daisy = parlour::builtin().game("daisy").unwrap();
    for row in folder.rows("d.csv") {
        let mut position = daisy.any().parse_position(&row["position"]).unwrap();
        position.play(&row["move"]).unwrap();
        let mut rows = HashMap::<_, usize>::new();
        position
            .summands()
            .unwrap()
            .iter()
            .for_each(|row| *rows.entry(row.class()).or_default() += 1);
        assert!(rows.values().all(|count| count % 2 == 0), "{row:?}");
    }
    folder.run("table teeko:patterns=58 --strategy --symmetry --out t.csv").exits(0);
    assert!(folder.rows("t.csv").len() <= 5619 / 2);
    let claim = "game = 'teeko:patterns=58'\nwinner = 'first'\nwithin = 13\nstrategy = 't.csv'\nsymmetry = true";
    folder.write("c.toml", format!("[[claim]]\nname = 'small'\n{claim}"));
    folder.run("verify c.toml").exits(0).prints("1 proved");
}

#[test]
fn a_strategy_has_safe_positions_latex_and_boards() {
    let folder = Folder::new();
    for name in ["s.txt", "s.tex", "s.svg", "s.png"] {
        folder.run(&["table", "nim:heaps=1-2-4", "--strategy", "--out", name]).exits(0);
    }
    let text = folder.read("s.txt");
    assert!(text.contains("heap 3: o o o o\n") && text.contains("parts:\n  1-2-3\n"), "{text}");
    assert!(
        folder.read("s.tex").contains("if he plays 3:3: play 2:1")
            && folder.read("s.svg").contains("Board 2, from 1")
    );
    folder.run("table nim --out s.txt").refuses(&["needs --strategy"]);
    folder.run("table hex:size=5,swap=true --strategy --out s.txt").refuses(&["swap"]);
    folder.run("table nim --strategy --depth 1 --out s.txt").exits(0);
    assert!(folder.read("s.txt").contains("play 1:2; the rest is not listed"));
}

#[test]
fn a_sample_is_uniform_and_has_the_rows_of_the_table() {
    let folder = Folder::new();
    folder.run("table tictactoe --out all.csv").exits(0);
    let whole = folder.read("all.csv");
    let rows = HashSet::<_>::from_iter(whole.lines());
    folder.run("table tictactoe --sample 500 --out s.csv").exits(0).prints("500 positions");
    let sample = folder.read("s.csv");
    assert_eq!(HashSet::from_iter(sample.lines()).intersection(&rows).count(), 501);
    folder.run("table tictactoe --sample 500 --seed 2 --out s.csv").exits(0);
    assert_ne!(folder.read("s.csv"), sample);
    folder.run("table tictactoe --sample 99999 --out s.csv").exits(0);
    assert_eq!(folder.read("s.csv"), whole);

    // Of Teeko's positions 87.8% have all eight pieces.
    folder.run("table teeko --sample 4000 --out t.csv").exits(0);
    let rows = folder.rows("t.csv");
    assert_eq!(HashSet::<_>::from_iter(rows.iter().map(|row| &row["position"])).len(), 4000);
    let full = rows.iter().filter(|row| row["position"].matches('.').count() == 17).count();
    assert!(full.abs_diff(3512) < 90, "{full}");
    for out in ["s.table", "s.dot", "s.html"] {
        folder.run(&["table", "nim", "--sample", "5", "--out", out]).refuses(&["sample"]);
    }
}

#[test]
fn good_moves_keep_the_value_and_are_checked() {
    let folder = Folder::new();
    folder.run("table nim:heaps=2-2-2 --out t.csv").exits(0);
    let rows = folder.rows("t.csv");
    let lost = rows.iter().find(|row| row["position"] == "0-2-2").unwrap();
    assert_eq!([&lost["best_moves"], &lost["good_moves"]], ["2:1 3:1", "2:1 2:2 3:1 3:2"]);
    folder.run("check t.csv --game nim:heaps=2-2-2").exits(0);
    folder.write("t.csv", folder.read("t.csv").replace("2:1 2:2 3:1 3:2", "2:1 3:1"));
    folder.run("check t.csv --game nim:heaps=2-2-2").exits(1).remarks("the good moves in");
}
