//! Margins, maps and tables of endgames, through the commands.

use std::fs;

use crate::support::{Folder, run};

#[test]
fn a_margin_is_solved_tabulated_and_checked() {
    let answer = run("solve boxes:size=2 --each-move --json").exits(0).json();
    assert_eq!((&answer["value"], &answer["margin"]), (&"win".into(), &2.into()));
    assert_eq!(
        answer["moves"].as_array().unwrap().iter().filter_map(|one| one["margin"].as_i64()).max(),
        Some(2)
    );
    run("solve boxes:size=1").exits(0).prints("loss by 1");

    let folder = Folder::new();
    for game in ["boxes:size=2x1", "mancala:pits=2,seeds=1", "sipu", "tactix:size=3"] {
        for file in ["t.csv", "t.json", "t.table"] {
            folder.run(&["table", game, "--out", file]).exits(0);
            folder.run(&["check", file, "--game", game]).exits(0);
        }
        let solve = |more: &[&str]| {
            folder.run(&[&["solve", game, "--each-move", "--json"], more].concat()).exits(0).stdout
        };
        assert_eq!(solve(&["--table", "t.table"]), solve(&[]));
    }
    folder.run("table boxes:size=2x1 --out t.csv").exits(0);
    let table = folder.read("t.csv");
    assert!(table.starts_with(
        "position,value,plies,margin,wait,best_moves,good_moves\n.......:x:0-0,draw,,0,,"
    ));
    let from_pandas = table.replace(",2,", ",2.0,").replace(",-2,", ",-2.0,");
    folder.write("t.csv", from_pandas);
    folder.run("check t.csv --game boxes:size=2x1").exits(0);
    folder.write("t.csv", table.replacen("win,,2,", "win,,1,", 1));
    folder.run("check t.csv --game boxes:size=2x1").exits(1);
    folder.run("table boxes:size=2 --picture distances --out p.svg").refuses(&["margins"]);
}

#[test]
fn a_claimed_margin_is_the_first_players_or_the_winners() {
    let folder = Folder::new();
    let verify = |game: &str, keys: &str| {
        folder.write("c.toml", format!("[[claim]]\ngame = '{game}'\n{keys}\n"));
        folder.run("verify c.toml")
    };
    for keys in [
        "margin = -1",
        "margin = 1\nwinner = 'second'",
        "margin = -1\nmoves = 'a1-b1'",
        "winner = 'second'",
    ] {
        verify("boxes:size=1", keys).exits(0).prints("the second player wins by 1");
    }
    verify("boxes:size=1", "margin = 1").exits(1);
    verify("boxes:size=1", "plies = 4").refuses(&["c.toml", "margin"]);
    verify("nim", "margin = 1").refuses(&["on points"]);
}

#[test]
fn reports_have_margins_and_the_referee_counts_the_seeds() {
    let folder = Folder::new();
    let plan = "games = ['boxes:size=2', 'mancala:pits=3,seeds=2']\nrounds = 6\nply_limit = 12\ndepth = 2\n\
                [[engine]]\nspec = 'perfect'\n[[engine]]\nspec = 'random'\n[[engine]]\nspec = 'alphabeta'\n";
    folder.write("t.toml", plan);
    let run = folder.run("tournament t.toml --out o").exits(0);
    assert!(
        run.stdout.contains("Mean margin")
            && run.stdout.contains("Points lost")
            && !run.stderr.contains("depth")
    );

    run.prints("another margin than the solver");

    let games = folder.rows("o/games.csv");
    assert!(games.iter().any(|game| game["reason"] == "ply-limit" && game["result"] != "1/2-1/2"));
    for game in &games {
        let margin: i32 = game["margin"].parse().unwrap();
        assert_eq!(game["result"], ["0-1", "1/2-1/2", "1-0"][(margin.signum() + 1) as usize]);
        assert_eq!(margin % 2, 0, "every box and every seed is somebody's");
    }
    for row in folder.rows("o/grading.csv") {
        assert_eq!(row["points_lost"] == "0", row["engine"] == "perfect", "{row:?}");
    }
}

#[test]
fn a_map_is_read_beside_its_file_and_then_needed_no_more() {
    let folder = Folder::new();

    fs::create_dir(folder.path("town")).unwrap();
    folder.write("town/map.csv",
        "\u{feff}Old town\r\nTarget;Source\r\nInn;Mill\r\n\"mill\";\u{ff51}uay # wet\r\n\r\nquay;yard.\r\n",
    );
    folder.write("town/c.toml", "[[claim]]\ngame = 'cop:graph=map.csv'\nwinner = 'first'\n");
    folder.write(
        "town/t.toml",
        "games = ['cop:graph=map.csv']\n[[engine]]\nspec = 'perfect'\n[[engine]]\nspec = 'uct'\n",
    );
    folder.run("verify town/c.toml").exits(0);
    folder.run("tournament town/t.toml --out o").exits(0);
    let answer =
        folder.run("solve cop:graph=town/map.csv --certificate c.cert --json").exits(0).json();
    assert_eq!(
        answer["game"],
        "cop:edges=inn-mill+mill-quay+quay-yard,limit=20,cop=inn,robber=yard"
    );
    folder.write("town/map.csv", "start end\nend a\n");
    let answer = folder.run("solve cop:graph=town/map.csv --json").exits(0).json();
    assert_eq!(answer["game"], "cop:edges=start-end+end-a,limit=20,cop=start,robber=a");
    folder.write("town/map.csv", "a b\nb c d\n");
    folder.run("check c.cert").exits(0);
    folder.run("solve cop:graph=town/map.csv").refuses(&["map.csv", "line 2", "two places"]);
}

#[test]
fn the_whole_of_morris_is_estimated_and_not_begun_unasked() {
    let estimate = run("solve morris --estimate --json").exits(0).json();
    assert!(
        estimate["positions"].as_u64() > Some(7_673_759_269)
            && estimate["memory"].as_u64() < Some(12 << 30)
    );
    run("match morris perfect random --memory 24GiB").refuses(&["of disk", "`retrograde`"]);
    run("solve hex --estimate").refuses(&["slices"]);
}

#[test]
fn a_drawing_strategy_has_a_move_wherever_it_comes() {
    let folder = Folder::new();
    folder.run("table coins --moves a1 --strategy --symmetry --out s.csv").exits(0);
    let claim = "[[claim]]\ngame = 'coins'\nmoves = 'a1'\nstrategy = 's.csv'\nsymmetry = true\n";
    folder.write("c.toml", claim);
    folder.run("verify c.toml").exits(1).prints("lets play repeat");
}
