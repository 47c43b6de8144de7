use std::fs::File;
use std::io::BufReader;
use std::time::Duration;

use parlour_arena::journal::{Effort, GameResult, Sweep};
use parlour_report::drawing::{Align, TextStyle};

use crate::grading::graded;
use crate::{Run, by_chance, setup};

/// The texts of an SVG plot, having checked that it is well formed and that they lie within it.
fn texts(run: &Run, file: &str) -> Vec<String> {
    let svg = run.text(&format!("plots/{file}"));
    let document = roxmltree::Document::parse(&svg).unwrap();
    let number =
        |node: roxmltree::Node, name| node.attribute(name).unwrap().parse::<f64>().unwrap();
    let [width, height] =
        ["width", "height"].map(|side| 2.0 * number(document.root_element(), side));
    let mut texts = Vec::new();
    for node in document.root_element().descendants().skip(1).filter(|node| node.is_element()) {
        let tag = node.tag_name().name();
        assert!(["rect", "polyline", "polygon", "circle", "text"].contains(&tag), "{file}: {tag}");
        if tag == "text" {
            let text = node.text().unwrap_or("").trim();
            let length = TextStyle::new(Align::Start).sized(number(node, "font-size")).width(text);
            let before = match node.attribute("text-anchor").unwrap() {
                "start" => 0.0,
                "middle" => length / 2.0,
                _ => length,
            };
            let (start, room) = match node.attribute("transform") {
                Some(_) => (height - number(node, "y") - before, height),
                None => (number(node, "x") - before, width),
            };
            assert!(start >= 0.0 && start + length <= room, "{file}: {text} is cut off");
            texts.push(text.into());
        }
    }
    texts
}

fn check_all(run: &Run) {
    for file in run.plots() {
        if file.ends_with(".svg") {
            assert!(texts(run, &file).len() > 4, "{file}");
        } else {
            let png =
                BufReader::new(File::open(run.folder.path().join("plots").join(&file)).unwrap());
            let mut reader = png::Decoder::new(png).read_info().unwrap();
            let mut image = vec![0; reader.output_buffer_size().unwrap()];
            reader.next_frame(&mut image).unwrap();
            assert!(image.iter().filter(|&&level| level < 128).count() > 3000, "{file} is blank");
        }
    }
}

#[test]
fn each_plot_is_written_in_both_forms() {
    let run = Run::new(&setup(&["hex:size=7"], &["a", "b"], 10), by_chance);
    let kinds = ["crosstable", "first-player", "lengths", "ratings"];
    assert_eq!(
        run.plots(),
        kinds.map(|kind| [format!("{kind}.png"), format!("{kind}.svg")]).concat()
    );
    check_all(&run);
    let score: f64 = run.cells("standings.csv", "score")[0].parse().unwrap();
    assert!(texts(&run, "crosstable.svg").contains(&format!("{:.0}", 100.0 * score)));
    let page = run.text("report.html");
    assert_eq!(page.matches("<svg").count(), 4);
    assert!(!page.contains("src=") && !page.contains("<link"));
}

#[test]
fn many_engines_and_degenerate_results_fit_the_page() {
    let names: Vec<_> = (0..70).map(|number| format!("{} {number}", "W".repeat(number))).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let crowd = Run::new(&setup(&["x"], &names, 1), by_chance);
    check_all(&crowd);
    assert!(texts(&crowd, "crosstable.svg").concat().contains("The first 60 of 70 engines"));
    for result in [GameResult::FirstWins, GameResult::Draw] {
        check_all(&Run::new(&setup(&["x"], &names[..2], 1), |_, game| game.result = result));
    }
}

#[test]
fn hostile_names_stay_text() {
    let names = ["=SUM(A1)", "</text><script>&", "../../up", "a,\"b\"\u{1b}[2J\u{ffff}"];
    let mut setup = setup(&["../<i>", "..\\<i>"], &names, 2);
    setup.name = "</title><script>".into();
    setup.engines[0].sweep = Some(Sweep::new("<script>", "../key", "<script>"));
    let run = Run::new(&setup, |_, game| graded(game, "1w 2w 1l", GameResult::SecondWins));

    check_all(&run);
    assert!(texts(&run, "ratings.svg").contains(&names[1].to_owned()));
    assert!(run.plots().contains(&"mistakes-i-2.svg".into()), "{:?}", run.plots());
    assert!(run.plots().concat().chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c)));
    let page = run.text("report.html");
    // The page has a script for its tables, one for its data and one for its viewer.
    assert_eq!([page.matches("<script").count(), page.matches("</script").count()], [3, 3]);
    assert!(!page.contains("<i>"));
    assert!(!run.summary.to_string().contains('\u{1b}'));
    for (file, column) in [
        ("games", "first"),
        ("standings", "engine"),
        ("crosstable", "opponent"),
        ("grading", "engine"),
        ("mistakes", "engine"),
    ] {
        let cells = run.cells(&format!("{file}.csv"), column);
        assert!(cells.contains(&"'=SUM(A1)".into()) && cells.contains(&names[3].into()), "{file}");
    }
}

#[test]
fn a_sweep_is_plotted_in_the_order_of_its_values() {
    let mut setup = setup(&["x"], &["a", "b", "c", "other"], 5);
    for (engine, time) in setup.engines.iter_mut().zip(["1s", "10ms", "100ms"]) {
        engine.sweep = Some(Sweep::new("uct", "time", time));
    }
    let run = Run::new(&setup, by_chance);
    check_all(&run);
    let labels = texts(&run, "sweep-time.svg").join("|");
    assert!(labels.contains("10ms|100ms|1s|time (logarithmic scale)"), "{labels}");
}

#[test]
fn an_engine_keeps_its_mark_and_the_others_are_reference_lines() {
    let mut setup = setup(&["x", "y"], &["a", "b", "other"], 8);
    for (engine, value) in setup.engines.iter_mut().zip(["1", "2"]) {
        engine.sweep = Some(Sweep::new("uct", "c", value));
    }
    // The third engine is the best at one game, and the worst at the other.
    let run = Run::new(&setup, |fixture, game| {
        let [first, second] = fixture.seats;
        let winner = if fixture.game == 0 { first.max(second) } else { first.min(second) };
        graded(game, "1w 2w 1l", crate::won_by(winner, fixture));
        game.effort =
            Some(fixture.seats.map(|engine| Effort::new(Duration::from_millis(1 << engine), None)));
    });
    check_all(&run);
    assert!(texts(&run, "sweep-c.svg").contains(&"other".into()));
    for plot in [
        "ratings-x",
        "ratings-y",
        "ratings-by-game",
        "mistakes-x",
        "mistakes-y",
        "sweep-c",
        "effort",
    ] {
        let svg = run.text(&format!("plots/{plot}.svg"));
        let triangles = svg
            .lines()
            .filter(|line| line.starts_with("<polygon") && line.matches(',').count() == 3);
        let colours = Vec::from_iter(triangles.map(|line| line.contains("#009E73")));
        assert!(!colours.is_empty() && !colours.contains(&false), "{plot}");
    }
    // In the legend, its name follows its mark.
    for plot in ["mistakes-x", "mistakes-y"] {
        let svg = run.text(&format!("plots/{plot}.svg"));
        let before =
            svg.rsplit_once("\nother\n").unwrap().0.lines().rev().nth(1).unwrap().to_owned();
        assert!(before.starts_with("<polygon") && before.contains("#009E73"), "{before}");
    }
}

#[test]
fn a_rating_that_rests_on_the_prior_gets_an_arrow_and_a_column() {
    let arrows = |run: &Run| {
        let svg = run.text("plots/ratings.svg");
        let lines = svg.lines().filter_map(|line| line.split_once("points=\"")?.1.split_once('"'));
        let across = |(points, _): (&str, _)| {
            Vec::from_iter(
                points
                    .split_whitespace()
                    .map(|point| point.split(',').next().unwrap().parse::<i32>().unwrap()),
            )
        };
        let tips = lines.map(across).filter(|x| x.len() == 3 && x[0] == x[2] && x[0] != x[1]);
        Vec::from_iter(tips.map(|x| (x[1] - x[0]).signum()))
    };
    let setup = setup(&["x"], &["a", "b"], 10);
    let swept = Run::new(&setup, |fixture, game| {
        by_chance(fixture, game);
        game.result = crate::won_by(0, fixture);
    });
    assert_eq!(
        (arrows(&swept), swept.cells("standings.csv", "needs_prior")),
        (vec![1, -1], vec!["true".into(); 4])
    );
    let mixed = Run::new(&setup, by_chance);
    assert_eq!(
        (arrows(&mixed), mixed.cells("standings.csv", "needs_prior")),
        (vec![], vec!["false".into(); 4])
    );
}

#[test]
fn a_sweep_over_two_keys_is_a_heat_map() {
    let mut setup = setup(&["x"], &["a", "b", "c", "d"], 5);
    for (engine, (c, time)) in
        setup.engines.iter_mut().zip([("2", "1s"), ("2", "5ms"), ("1", "1s"), ("1", "5ms")])
    {
        engine.sweep =
            Some(Sweep { second: Some(("time".into(), time.into())), ..Sweep::new("uct", "c", c) });
    }
    let run = Run::new(&setup, by_chance);
    check_all(&run);
    let labels = texts(&run, "sweep-c-time.svg").join("|");
    let best: f64 = run.cells("standings.csv", "elo")[0].parse().unwrap();
    assert!(
        labels.contains("5ms|1s|time|1|2|c|") && labels.contains(&format!("|+{best:.0}|±")),
        "{labels}"
    );
}
