use serde_json::Value;

use crate::support::{Folder, Run, run};

fn rate(table: &str, flags: &[&str]) -> Run {
    let folder = Folder::new();
    folder.write("results.csv", table);
    folder.run(&[&["rate", "results.csv"], flags].concat())
}

#[test]
fn a_three_to_one_score_is_191_elo() {
    let table = format!("White;Black;Result\n{}A;B;0-1\nB;A;1-0\n", "A;B;1-0\nB;A;0-1\n".repeat(3));
    let flags = ["--first", "white", "--second", "black", "--json", "--prior", "0"];
    let rated = rate(&table, &flags).exits(0).json();
    let number = |value: &Value| value.as_f64().unwrap().round();
    let [best, worst] = [0, 1].map(|place| &rated["ratings"][place]);
    assert_eq!(
        (&best["engine"], number(&best["elo"]), number(&worst["elo"])),
        (&"A".into(), 95.0, -95.0)
    );
    assert!(number(&best["low"]) < 0.0 && number(&best["high"]) > 200.0);
    assert_eq!(number(&rated["first_move_elo"]), 0.0);

    let with_the_prior = rate(&table, &flags[..5]).exits(0).json();
    assert_eq!(number(&with_the_prior["ratings"][0]["elo"]), 83.0);
    rate(&table, &[]).refuses(&["results.csv: line 1", "`first` or `second`", "--first"]);
}

#[test]
fn an_unbounded_advantage_is_no_number() {
    let table = "first,second,result\nA,B,1-0\nB,A,1-0\n";
    assert_eq!(rate(table, &["--json"]).exits(0).json()["first_move_elo"], Value::Null);
    rate(table, &[]).exits(0).prints("unbounded");
}

#[test]
fn bad_input_is_refused() {
    rate("", &["--prior", "-1"]).refuses(&["--prior", "drawn games"]);
    run("rate missing.csv").refuses(&["missing.csv"]);
    run("report nowhere").refuses(&["nowhere", "journal.jsonl"]);
}

#[test]
fn a_cycle_is_named_and_any_results_get_a_page() {
    let folder = Folder::new();
    let circle = [("rock", "scis_&s"), ("scis_&s", "紙"), ("紙", "rock")];
    let rows =
        circle.map(|(one, other)| format!("{one},{other},1-0\n{other},{one},0-1\n").repeat(10));
    folder.write("in.csv", format!("first,second,result\n{}", rows.concat()));
    let rated = folder.run("rate in.csv --json").exits(0).json();
    assert_eq!(rated["cycles"], serde_json::json!([["rock", "scis_&s", "紙"]]));
    assert_eq!(
        rated["nash"][2],
        serde_json::json!({ "engine": "紙", "weight": 0.333333, "score": 0.5 })
    );
    assert_eq!(rated["goodness_of_fit"]["fits"], false);

    let run = folder.run("rate in.csv --out out --latex").exits(0);
    run.prints("rock beats scis_&s, which beats 紙, which beats rock").prints("Nash weight");
    let page = folder.read("out/report.html");
    assert!(
        page.matches("<svg").count() == 2 && !page.contains("<dialog") && !page.contains("<button")
    );
    assert!(folder.read("out/latex/standings.tex").contains(r"1 & scis\_\&s & 0 & $-$"));
    assert_eq!(folder.read("out/plot-keys.csv"), "key,name\n1,紙\n");
    assert!(folder.read("out/plots/ratings.svg").contains("Ratings: in.csv"));
    folder.run("rate in.csv --out out --bare").exits(0);
    let bare = folder.read("out/plots/ratings.svg");
    assert!(bare.contains('紙') && !bare.contains("Ratings") && !bare.contains("cycle"));

    folder.run("rate in.csv --latex").refuses(&["--out"]);
    folder.write("out/standings.csv", folder.read("in.csv"));
    folder.run("rate out/standings.csv --out out").refuses(&["which is an input"]);
    folder.run("match nim random perfect --out run").exits(0);
    folder.run("rate run/games.csv --out run").refuses(&["holds a run"]);
}

#[test]
fn an_anchor_is_zero_and_the_others_are_differences_from_it() {
    let folder = Folder::new();
    let engines = "engine = [{ spec = 'random' }, { spec = 'uct:iterations=9' }, { spec = 'perfect:mistakes=0.3', name = 'p', games = ['nim'] }]";
    folder.write("t.toml", format!("games = ['nim', 'daisy']\nrounds = 30\n{engines}"));
    let plain = folder.run("tournament t.toml --out run --json").exits(0).json();
    let anchored = folder.run("report run --anchor p --json").exits(0).json();
    assert_eq!(plain["cycles"], serde_json::json!([]));
    let rating = |name: &serde_json::Value| {
        let rows = anchored["overall"]["ratings"].as_array().unwrap();
        let row = rows.iter().find(|row| row["engine"] == *name).unwrap();
        ["elo", "low", "high"].map(|key| row[key].as_f64().unwrap())
    };
    assert_eq!(rating(&"p".into()), [0.0; 3]);
    let leads = plain["overall"]["differences"].as_array().unwrap();
    assert!(leads.len() == 3 && leads[0]["engine"] == "p");
    for lead in &leads[..2] {
        let expected = ["elo", "high", "low"].map(|key| -lead[key].as_f64().unwrap());
        assert!(
            rating(&lead["opponent"])
                .iter()
                .zip(expected)
                .all(|(one, other)| (one - other).abs() < 1e-6)
        );
    }
    assert!(anchored["games"][1]["notes"].to_string().contains("did not play here"));
    assert!(folder.read("run/by-game.csv").starts_with("engine,nim,daisy,overall\np,0.00,,0.00\n"));
    let rated = folder.run("rate run/games.csv --anchor p --json").exits(0).json();
    assert_eq!(rated["ratings"], anchored["overall"]["ratings"]);
    folder.run("report run --anchor randon").refuses(&["the anchor", "did you mean `random`"]);
}
