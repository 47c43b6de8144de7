use std::collections::HashMap;
use std::fs;

use crate::support::Folder;

#[test]
fn the_journal_alone_rebuilds_every_output() {
    let folder = Folder::new();
    let arguments =
        ["match", "nim", "perfect", "random", "--rounds", "9", "--out", "run", "--json"];
    let played = folder.run(&arguments).exits(0).json();
    fs::create_dir(folder.path("copy")).unwrap();
    fs::copy(folder.path("run/journal.jsonl"), folder.path("copy/journal.jsonl")).unwrap();

    assert_eq!(folder.run("report copy --json").exits(0).json(), played);
    let files = "games.csv standings.csv crosstable.csv openings.csv grading.csv mistakes.csv effort.csv \
                 summary.json report.html plots/ratings.png plots/mistakes-nim.svg tables/nim.csv";
    for file in files.split(' ') {
        let [original, rebuilt] =
            ["run", "copy"].map(|run| fs::read(folder.path(run).join(file)).unwrap());
        assert!(original == rebuilt, "{file}");
    }
    let rated = folder.run("rate run/games.csv --json").exits(0).json();
    assert_eq!(rated["ratings"], played["overall"]["ratings"]);

    let journal = folder.read("run/journal.jsonl");
    let unchecked = journal.replace("\"crc32\"", "\"unknown\"");
    folder.write("copy/journal.jsonl", unchecked.replace("\"nim", "\"foreign"));
    folder.run("report copy").exits(0).remarks("no table for `foreign`");
}

#[test]
fn grading_agrees_with_boutons_theorem() {
    let folder = Folder::new();
    let engines = ["perfect:mistakes=0.3", "random"];
    let arguments =
        ["match", "nim:heaps=3-4-5", engines[0], engines[1], "--rounds", "50", "--out", "run"];
    folder.run(&arguments).exits(0);

    // By engine: its moves in won positions, and those that threw the win away.
    let mut expected = HashMap::<String, [u64; 2]>::new();
    for game in folder.rows("run/games.csv") {
        let (mut heaps, mut last_mistake) = ([3_u64, 4, 5], String::new());
        for (ply, text) in game["moves"].split(' ').enumerate() {
            let is_won = |heaps: [u64; 3]| heaps[0] ^ heaps[1] ^ heaps[2] != 0;
            let (was_won, (heap, count)) = (is_won(heaps), text.split_once(':').unwrap());
            heaps[heap.parse::<usize>().unwrap() - 1] -= count.parse::<u64>().unwrap();
            let counts = expected.entry(game[["first", "second"][ply % 2]].clone()).or_default();
            counts[0] += u64::from(was_won);
            if was_won && is_won(heaps) {
                counts[1] += 1;
                last_mistake = format!("{} {text}", ply + 1);
            }
        }
        assert_eq!(format!("{} {}", game["losing_ply"], game["losing_move"]).trim(), last_mistake);
    }
    let graded = folder.rows("run/grading.csv");
    assert_eq!(graded.len(), engines.len());
    for row in graded {
        let counts =
            ["moves_in_won", "wins_thrown"].map(|column| row[column].parse::<u64>().unwrap());
        assert_eq!(counts, expected[&row["engine"]]);
    }
}
