use parlour_report::{Columns, Options};
use parlour_stats::Prior;
use serde_json::Value;

use crate::{Run, by_chance, setup};

const CLEAN: &str =
    "first,second,result\nA,B,1-0\nB,A,1/2-1/2\nA,B,0-1\nB,A,0-1\nB,A,1-0\nA,B,1-0\n";

fn rate_with(text: &str, columns: &Columns, prior: Prior) -> Result<Value, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let options = Options { prior, ..Options::default() };
    match parlour_report::rate(file.path(), columns, &options) {
        Ok(ratings) => Ok(serde_json::to_value(ratings).unwrap()),
        Err(error) => Err(error.to_string()),
    }
}

fn rate(text: &str) -> Result<Value, String> {
    rate_with(text, &Columns::default(), Prior::NONE)
}

#[test]
fn the_fit_has_the_closed_form_of_two_engines() {
    // A scores 2/3 as the first mover and 1/2 as the second: the lead and the advantage are equal.
    let (rated, lead) = (rate(CLEAN).unwrap(), 200.0 * 2_f64.log10());
    assert_eq!(rated["ratings"][0]["engine"], "A");
    assert!((rated["ratings"][0]["elo"].as_f64().unwrap() - lead / 2.0).abs() < 1e-6);
    assert!((rated["first_move_elo"].as_f64().unwrap() - lead).abs() < 1e-6);
}

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    let variants = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("sep=;\n{}", CLEAN.replace(',', ";").replace("1/2-1/2", "0,5")),
        format!(
            "Results, \"May\n,,\n\n{}\n,,\n# A,B,1-0\n#end",
            CLEAN.replace("first,second", "FIRST, Second ")
        ),
        CLEAN.replace(',', "\t").replace("1/2-1/2", "½–½"),
        CLEAN.replace(',', " , ").replace('\n', ",\n").replace("1-0", "1 : 0"),
        CLEAN.replace("1-0", "Jan-00").replace("0-1", "=\"0-1\"").replace("1/2-1/2", "Draw"),
        CLEAN
            .replace("1/2-1/2", "5E-01")
            .replace("1-0", "1.0")
            .replace("0-1", "0")
            .replace("A,", "\"A\","),
        CLEAN.replace("0-1\nB,A,0-1", "0-1\nfirst,second,result\nB,A,0-1"),
        CLEAN
            .lines()
            .enumerate()
            .map(|(n, row)| {
                format!("{},{row}\n", if n == 0 { "game".into() } else { n.to_string() })
            })
            .collect(),
    ];
    let accented = CLEAN.replace('A', "é");
    assert_eq!(rate(&accented.replacen('é', "e\u{301}", 1)), rate(&accented));
    for variant in variants {
        assert_eq!(rate(&variant), rate(CLEAN), "{variant}");
    }
    let columns = Columns { first: "white".into(), second: "black".into(), ..Columns::default() };
    let chess = CLEAN.replace("first,second", "White,Black");
    assert_eq!(rate_with(&chess, &columns, Prior::NONE), rate(CLEAN));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, message) in [
        (String::new(), "the file is empty"),
        ("first,second,result\n".into(), "no finished game"),
        (
            "Title\nfirst;second;winner\nA;B;A".into(),
            "line 2: the header `first;second;winner` has no column `result`",
        ),
        ("first,second,result,Result\n".into(), "line 1: the column `result` is named twice"),
        (format!("\n{CLEAN}\n\nA,B,2-0"), "line 11: `2-0` is not a result"),
        (format!("{CLEAN}A,B,1-1"), "line 8: `1-1` is not a result"),
        (format!("{CLEAN}A,B"), "line 8: the column `result` is empty"),
        (format!("{CLEAN}A,B,0,5"), "line 8: there are more cells"),
        (format!("{CLEAN}A,\"B,1-0\nA,B,1-0\n"), "line 8: a quotation mark is never closed"),
        (
            (0..1001).fold("first,second,result\n".into(), |t, n| format!("{t}a{n},b{n},1-0\n")),
            "line 1002: at most 2000",
        ),
    ] {
        let error = rate(&text).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn what_is_left_out_or_doubtful_is_noted() {
    let rated = rate(&format!("{CLEAN}A,B,*\nA,A,1-0\n")).unwrap();
    assert_eq!(rated["ratings"], rate(CLEAN).unwrap()["ratings"]);
    assert_eq!(rated["notes"].as_array().unwrap().len(), 2);
    let mistyped = rate(&format!("{CLEAN}a,B,1/2-1/2\n")).unwrap();
    assert!(mistyped["notes"].to_string().contains("Line 8: `a` is not spelt exactly like `A`"));
}

#[test]
fn our_own_games_give_the_overall_standings() {
    let run = Run::new(&setup(&["x", "y"], &["=a", "b, c", "d"], 10), by_chance);
    let rated = rate_with(&run.text("games.csv"), &Columns::default(), Prior::default()).unwrap();
    let overall = serde_json::to_value(&run.summary).unwrap()["overall"].take();
    assert_eq!(
        (&rated["ratings"], &rated["first_moves"]),
        (&overall["ratings"], &overall["first_moves"])
    );
}
