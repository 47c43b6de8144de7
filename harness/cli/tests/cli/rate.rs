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
