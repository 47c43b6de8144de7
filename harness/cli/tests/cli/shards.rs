use std::fs;

use crate::support::Folder;

const PLAN: &str = "name = 't'\ngames = ['nim', 'hex:size=3']\nrounds = 7\nopenings = { random = 1 }\n\
                    [[engine]]\nspec = 'random'\n[[engine]]\nspec = 'uct:iterations=20'\n[[engine]]\nspec = 'perfect'\n";
const SHARDS: [&str; 3] =
    ["results/t/shard-1-of-3", "results/t/shard-2-of-3", "results/t/shard-3-of-3"];

#[test]
fn merged_shards_equal_one_run_and_gaps_and_mixtures_are_refused() {
    let folder = Folder::new();
    let merge =
        |folders: &[&str], out: &str| folder.run(&[&["merge", "--out", out], folders].concat());
    folder.write("t.toml", PLAN);
    folder.run("tournament t.toml --out whole").exits(0);
    for shard in ["1/3", "2/3", "3/3", "2/3"] {
        assert_eq!(
            folder.run(&["tournament", "t.toml", "--shard", shard, "--json"]).exits(0).json()["played"],
            28
        );
    }

    merge(&SHARDS[..2], "joined").refuses(&["28 of the 84 games are missing", "round 1 of `nim`"]);
    folder.run("tournament t.toml --shard 3/3 --seed 9 --out other").exits(0);
    merge(&[SHARDS[0], SHARDS[1], "other"], "joined").refuses(&["other", "seed is 9"]);
    assert!(!folder.path("joined").exists());
    merge(&SHARDS, "other").refuses(&["other", "seed is 9"]);

    for _ in 0..2 {
        assert_eq!(merge(&SHARDS, "joined").exits(0).stderr, "");
        for file in ["games.csv", "summary.json"] {
            assert_eq!(
                folder.read(&format!("joined/{file}")),
                folder.read(&format!("whole/{file}"))
            );
        }
    }
    merge(&["whole", SHARDS[1]], "again").exits(0).remarks("28 games are in more than one");
    assert_eq!(folder.read("again/games.csv"), folder.read("whole/games.csv"));

    folder.run("tournament t.toml --shard 0/3").refuses(&["I from 1"]);
    folder.run("match nim uct random --sprt elo0=0,elo1=50 --shard 1/2").refuses(&["SPRT"]);
}

#[test]
fn a_merged_run_is_extended_without_playing_a_game_twice() {
    let folder = Folder::new();
    let play = |plan: &str, flags: &[&str]| {
        folder.write("t.toml", plan);
        for shard in ["1/3", "2/3", "3/3"] {
            folder.run(&[&["tournament", "t.toml", "--shard", shard], flags].concat()).exits(0);
        }
        folder.run(&[&["merge", "--out", "results/t"], &SHARDS[..]].concat())
    };
    play(PLAN, &["--except", "results/t"]).exits(0);
    let longer =
        PLAN.replace("rounds = 7", "rounds = 9") + "[[engine]]\nspec = 'mcts:iterations=5'\n";
    assert_eq!(play(&longer, &["--except", "results/t"]).exits(0).stderr, "");
    folder.run("tournament t.toml --out whole").exits(0);
    assert_eq!(folder.read("results/t/games.csv"), folder.read("whole/games.csv"));
    let journals = SHARDS.map(|shard| folder.read(&format!("{shard}/journal.jsonl")));
    assert_eq!(journals.concat().matches("\n{\"game\"").count(), 2 * 9 * 6 * 2);

    let merged = folder.read("results/t/journal.jsonl");
    for other in [
        PLAN,
        &longer.replace("random = 1", "random = 2"),
        &longer.replace("rounds = 9", "rounds = 10\nply_limit = 4"),
    ] {
        SHARDS.iter().for_each(|shard| fs::remove_dir_all(folder.path(shard)).unwrap());
        play(other, &[]).refuses(&["results/t: its setup"]);
        assert_eq!(folder.read("results/t/journal.jsonl"), merged);
    }
}
