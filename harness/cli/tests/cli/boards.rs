//! Margins, maps and tables of endgames, through the commands.

use std::fs;

use crate::support::{run, run_in};

#[test]
fn a_margin_is_solved_tabulated_and_checked() {
    let answer = run(&["solve", "boxes:size=2", "--each-move", "--json"]).exits(0).json();
    assert_eq!((&answer["value"], &answer["margin"]), (&"win".into(), &2.into()));
    assert_eq!(
        answer["moves"].as_array().unwrap().iter().filter_map(|one| one["margin"].as_i64()).max(),
        Some(2)
    );
    assert!(run(&["solve", "boxes:size=1"]).exits(0).stdout.contains("loss by 1"));

    let folder = tempfile::tempdir().unwrap();
    let here = |arguments: &[&str]| run_in(folder.path(), arguments);
    for game in ["boxes:size=2x1", "mancala:pits=2,seeds=1", "sipu", "tactix:size=3"] {
        for file in ["t.csv", "t.json", "t.table"] {
            here(&["table", game, "--out", file]).exits(0);
            here(&["check", file, "--game", game]).exits(0);
        }
        let solve = |more: &[&str]| {
            here(&[&["solve", game, "--each-move", "--json"], more].concat()).exits(0).stdout
        };
        assert_eq!(solve(&["--table", "t.table"]), solve(&[]));
    }
    here(&["table", "boxes:size=2x1", "--out", "t.csv"]).exits(0);
    let table = fs::read_to_string(folder.path().join("t.csv")).unwrap();
    assert!(
        table.starts_with("position,value,plies,margin,wait,best_moves\n.......:x:0-0,draw,,0,,")
    );
    let from_pandas = table.replace(",2,", ",2.0,").replace(",-2,", ",-2.0,");
    fs::write(folder.path().join("t.csv"), from_pandas).unwrap();
    here(&["check", "t.csv", "--game", "boxes:size=2x1"]).exits(0);
    fs::write(folder.path().join("t.csv"), table.replacen("win,,2,", "win,,1,", 1)).unwrap();
    here(&["check", "t.csv", "--game", "boxes:size=2x1"]).exits(1);
    here(&["table", "boxes:size=2", "--picture", "distances", "--out", "p.svg"])
        .refuses(&["margins"]);
}

#[test]
fn a_claimed_margin_is_the_first_players_or_the_winners() {
    let folder = tempfile::tempdir().unwrap();
    let verify = |game: &str, keys: &str| {
        fs::write(folder.path().join("c.toml"), format!("[[claim]]\ngame = '{game}'\n{keys}\n"))
            .unwrap();
        run_in(folder.path(), &["verify", "c.toml"])
    };
    for keys in [
        "margin = -1",
        "margin = 1\nwinner = 'second'",
        "margin = -1\nmoves = 'a1-b1'",
        "winner = 'second'",
    ] {
        assert!(
            verify("boxes:size=1", keys).exits(0).stdout.contains("the second player wins by 1")
        );
    }
    verify("boxes:size=1", "margin = 1").exits(1);
    verify("boxes:size=1", "plies = 4").refuses(&["c.toml", "margin"]);
    verify("nim", "margin = 1").refuses(&["on points"]);
}

#[test]
fn reports_have_margins_and_the_referee_counts_the_seeds() {
    let folder = tempfile::tempdir().unwrap();
    let plan = "games = ['boxes:size=2', 'mancala:pits=3,seeds=2']\nrounds = 6\nply_limit = 12\ndepth = 2\n\
                [[engine]]\nspec = 'perfect'\n[[engine]]\nspec = 'random'\n[[engine]]\nspec = 'alphabeta'\n";
    fs::write(folder.path().join("t.toml"), plan).unwrap();
    let run = run_in(folder.path(), &["tournament", "t.toml", "--out", "o"]).exits(0);
    assert!(
        run.stdout.contains("Mean margin")
            && run.stdout.contains("Points lost")
            && !run.stderr.contains("depth")
    );

    assert!(run.stdout.contains("another margin than the solver"));

    let rows = |file: &str| {
        let mut reader = csv::Reader::from_path(folder.path().join("o").join(file)).unwrap();
        reader
            .deserialize()
            .map(Result::unwrap)
            .collect::<Vec<std::collections::HashMap<String, String>>>()
    };
    let games = rows("games.csv");
    assert!(games.iter().any(|game| game["reason"] == "ply-limit" && game["result"] != "1/2-1/2"));
    for game in &games {
        let margin: i32 = game["margin"].parse().unwrap();
        assert_eq!(game["result"], ["0-1", "1/2-1/2", "1-0"][(margin.signum() + 1) as usize]);
        assert_eq!(margin % 2, 0, "every box and every seed is somebody's");
    }
    for row in rows("grading.csv") {
        assert_eq!(row["points_lost"] == "0", row["engine"] == "perfect", "{row:?}");
    }
}

#[test]
fn a_map_is_read_beside_its_file_and_then_needed_no_more() {
    let folder = tempfile::tempdir().unwrap();
    let (inner, here) =
        (folder.path().join("town"), |arguments: &[&str]| run_in(folder.path(), arguments));
    fs::create_dir(&inner).unwrap();
    fs::write(
        inner.join("map.csv"),
        "\u{feff}Old town\r\nTarget;Source\r\nInn;Mill\r\n\"mill\";\u{ff51}uay # wet\r\n\r\nquay;yard.\r\n",
    )
    .unwrap();
    fs::write(inner.join("c.toml"), "[[claim]]\ngame = 'cop:graph=map.csv'\nwinner = 'first'\n")
        .unwrap();
    fs::write(
        inner.join("t.toml"),
        "games = ['cop:graph=map.csv']\n[[engine]]\nspec = 'perfect'\n[[engine]]\nspec = 'uct'\n",
    )
    .unwrap();
    here(&["verify", "town/c.toml"]).exits(0);
    here(&["tournament", "town/t.toml", "--out", "o"]).exits(0);
    let answer = here(&["solve", "cop:graph=town/map.csv", "--certificate", "c.cert", "--json"])
        .exits(0)
        .json();
    assert_eq!(
        answer["game"],
        "cop:edges=inn-mill+mill-quay+quay-yard,limit=20,cop=inn,robber=yard"
    );
    fs::write(inner.join("map.csv"), "start end\nend a\n").unwrap();
    let answer = here(&["solve", "cop:graph=town/map.csv", "--json"]).exits(0).json();
    assert_eq!(answer["game"], "cop:edges=start-end+end-a,limit=20,cop=start,robber=a");
    fs::write(inner.join("map.csv"), "a b\nb c d\n").unwrap();
    here(&["check", "c.cert"]).exits(0);
    here(&["solve", "cop:graph=town/map.csv"]).refuses(&["map.csv", "line 2", "two places"]);
}

#[test]
fn the_whole_of_morris_is_estimated_and_not_begun_unasked() {
    let estimate = run(&["solve", "morris", "--estimate", "--json"]).exits(0).json();
    assert!(
        estimate["positions"].as_u64() > Some(7_673_759_269)
            && estimate["memory"].as_u64() < Some(12 << 30)
    );
    run(&["match", "morris", "perfect", "random", "--memory", "24GiB"])
        .refuses(&["of disk", "`retrograde`"]);
    run(&["solve", "hex", "--estimate"]).refuses(&["slices"]);
}

#[test]
fn a_drawing_strategy_has_a_move_wherever_it_comes() {
    let folder = tempfile::tempdir().unwrap();
    run_in(
        folder.path(),
        &["table", "coins", "--moves", "a1", "--strategy", "--symmetry", "--out", "s.csv"],
    )
    .exits(0);
    let claim = "[[claim]]\ngame = 'coins'\nmoves = 'a1'\nstrategy = 's.csv'\nsymmetry = true\n";
    fs::write(folder.path().join("c.toml"), claim).unwrap();
    assert!(
        run_in(folder.path(), &["verify", "c.toml"]).exits(1).stdout.contains("lets play repeat")
    );
}
