use parlour_arena::journal::{
    Fault, Format, GameResult, JournalWriter, Reason, SprtSetup, Verdict,
};
use parlour_report::Options;
use parlour_rules::ErrorKind;
use parlour_stats::Hypothesis;

use crate::{Run, by_chance, setup, won_by};

#[test]
fn every_table_adds_up() {
    // At x, b wins three games of four; at y, all are drawn.
    let run = Run::new(&setup(&["x", "y:k=1,l=2"], &["a", "b"], 2), |fixture, game| {
        (game.moves, game.plies) = (format!("m{} n", fixture.number), 2);
        if fixture.game == 0 {
            game.result = won_by(usize::from(fixture.number > 0), fixture);
        }
    });
    let games = run.text("games.csv");
    let lines: Vec<_> = games.lines().collect();
    assert!(lines[0].starts_with("game,round,first,second,result,reason,plies,moves,"));
    assert_eq!(lines[2], "x,1,b,a,1-0,rules,2,m1 n,0,,,,,x");
    assert_eq!(lines[8], "\"y:k=1,l=2\",2,b,a,1/2-1/2,rules,2,m7 n,0,,,,,\"y:k=1,l=2\"");
    assert_eq!(
        run.cells("standings.csv", "game rank engine games wins draws losses score"),
        [
            "x 1 b 4 3 0 1 0.750000",
            "x 2 a 4 1 0 3 0.250000",
            "y:k=1,l=2 1 a 4 0 4 0 0.500000",
            "y:k=1,l=2 1 b 4 0 4 0 0.500000",
            "overall 1 b 8 3 4 1 0.625000",
            "overall 2 a 8 1 4 3 0.375000",
        ]
    );
    let crosstable = run.cells("crosstable.csv", "game engine opponent wins draws losses");
    assert_eq!(crosstable[4..], ["overall b a 3 4 1", "overall a b 1 4 3"]);

    let json = run.json();
    assert_eq!(json["games"][0]["first_mover"]["score"], 0.75);
    assert_eq!(json["games"][0]["match"]["pairs"], serde_json::json!([1, 0, 1, 0, 0]));
    assert_eq!(json["games"][0]["match"]["split_pairs"], 1);
    assert_eq!(json["games"][1]["match"]["split_pairs"], 0);
    assert_eq!(json["overall"]["first_moves"][1]["elo"].as_f64().map(f64::round), Some(0.0));
    assert_eq!(json, serde_json::to_value(&run.summary).unwrap());
}

#[test]
fn the_order_of_the_journal_changes_no_file() {
    let setup = setup(&["x", "y"], &["a", "b", "c"], 5);
    let (forwards, backwards) =
        (Run::new(&setup, by_chance), Run::of_games(&setup, (0..60).rev(), by_chance));
    for file in ["games.csv", "standings.csv", "crosstable.csv", "summary.json", "report.html"] {
        assert_eq!(forwards.text(file), backwards.text(file), "{file}");
    }
}

#[test]
fn an_unfinished_run_says_so_and_counts_half_pairs() {
    let setup = setup(&["x", "y"], &["a", "b", "c"], 5);
    let run = Run::of_games(&setup, [0, 7, 8], by_chance);
    assert!(run.summary.to_string().contains("unfinished: 3 of 60 games"));
    assert_eq!(run.json()["games"][0]["first_mover"]["games"], 3);
    assert_eq!(run.cells("standings.csv", "engine").len(), 6);

    let empty = Run::of_games(&setup, [], by_chance);
    assert!(empty.cells("standings.csv", "engine").is_empty());
    assert!(empty.text("report.html").contains("0 of 60 games"));
}

#[test]
fn degenerate_results_are_named() {
    let three = setup(&["x"], &["a", "b", "c"], 4);
    let printed = |result: fn(_) -> _| {
        let run = Run::new(&three, |fixture, game| {
            by_chance(fixture, game);
            game.result = result(fixture);
        });
        run.summary.to_string()
    };
    let first_wins = printed(|_| GameResult::FirstWins);
    assert!(
        first_wins.contains("unbounded") && first_wins.contains("do not tell the engines apart")
    );
    let swept = printed(|fixture| won_by(fixture.seats[0].min(fixture.seats[1]), fixture));
    assert!(swept.contains("a won every game, so only the prior"), "{swept}");

    let mut apart = setup(&["x", "y"], &["a", "b", "c", "d"], 10);
    apart.games[0].absent = vec!["c".into(), "d".into()];
    apart.games[1].absent = vec!["a".into(), "b".into()];
    let run = Run::new(&apart, by_chance);
    assert!(run.summary.to_string().contains("2 unconnected parts"));
    assert_eq!(run.cells("standings.csv", "part")[4..], ["1", "1", "2", "2"]);
}

#[test]
fn forfeits_are_laid_at_the_losers_door() {
    let run = Run::new(&setup(&["x"], &["a", "b"], 8), |fixture, game| {
        let fault = Fault { message: "said <b>".into(), ..Fault::default() };
        (game.result, game.reason, game.fault) = (won_by(0, fixture), Reason::Illegal, Some(fault));
    });
    assert_eq!(run.cells("standings.csv", "engine forfeits")[..2], ["a 0", "b 16"]);
    assert_eq!(run.json()["games"][0]["first_forfeits"].as_array().unwrap().len(), 10);
    assert!(!run.text("report.html").contains("said <b>"));
}

#[test]
fn a_sequential_test_shows_its_ratio_and_verdict() {
    let test = SprtSetup { elo1: 50.0, alpha: 0.05, beta: 0.05, ..SprtSetup::default() };
    let mut setup = setup(&["x"], &["new", "old"], 100);
    setup.format = Format::Sprt(test);
    let run = Run::of_games(&setup, 0..20, |fixture, game| {
        by_chance(fixture, game);
        game.result = won_by(0, fixture);
    });
    // The ratio of ten won pairs, as fishtest gives it.
    assert!(run.summary.to_string().contains("LLR 1.34 after 10 pairs"), "{}", run.summary);
    assert_eq!(run.json()["sprt"]["accepted"], serde_json::Value::Null);

    let verdict = Verdict { accepted: Some(Hypothesis::H1), rounds: 9, llr: 3.0 };
    JournalWriter::open(run.folder.path()).unwrap().append_verdict(verdict).unwrap();
    let summary = parlour_report::write(run.folder.path(), &Options::default(), &|_| None);
    let printed = summary.unwrap().to_string();
    assert!(printed.contains("SPRT: H1 accepted") && printed.contains("after 9 pairs"));
    assert!(!printed.contains("unfinished") && !printed.contains("do not hold"));

    let repeating = Run::of_games(&setup, 0..20, |fixture, game| game.result = won_by(0, fixture));
    assert!(repeating.summary.to_string().contains("after 1 pair"), "{}", repeating.summary);
    // The first release counted repeats.
    let pairs = parlour_stats::Counts::Pairs([0, 0, 0, 0, 10]);
    let verdict = Verdict { rounds: 10, llr: test.test().unwrap().llr(&pairs), ..verdict };
    JournalWriter::open(repeating.folder.path()).unwrap().append_verdict(verdict).unwrap();
    let summary = parlour_report::write(repeating.folder.path(), &Options::default(), &|_| None);
    assert!(summary.unwrap().to_string().contains("the error rates do not hold"));
}

#[test]
fn a_stopped_report_leaves_the_old_files() {
    let run = Run::new(&setup(&["x"], &["a", "b"], 2), by_chance);
    let (before, options) = (run.text("games.csv"), Options::default());
    options.stop.request();
    let error = parlour_report::write(run.folder.path(), &options, &|_| None).unwrap_err();
    assert_eq!((error.kind(), run.text("games.csv")), (ErrorKind::Interrupted, before));
}
