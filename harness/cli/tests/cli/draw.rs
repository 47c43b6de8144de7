//! `draw`, judged by the files that it writes.

use crate::support::{Folder, run};

type Point = (i64, i64);

/// Runs `draw` and returns the SVG.
fn svg(folder: &Folder, arguments: &[&str]) -> String {
    folder.run(&[&["draw", "--out", "game.svg"], arguments].concat()).exits(0);
    folder.read("game.svg")
}

/// For each panel, its elements with this name: the text of each, or else the attribute.
fn panels(svg: &str, name: &str, attribute: &str) -> Vec<Vec<String>> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let panel = |group: roxmltree::Node| {
        let elements = group.children().filter(|node| node.has_tag_name(name));
        elements
            .filter_map(|node| node.text().or(node.attribute(attribute)))
            .map(String::from)
            .collect()
    };
    document.descendants().filter(|node| node.has_tag_name("g")).map(panel).collect()
}

/// The segments of a path of quadratic curves, with exact coordinates.
fn segments(path: &str) -> Vec<[Point; 2]> {
    let pairs = path.split(' ').filter_map(|word| word.split_once(','));
    let points: Vec<Point> = pairs.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect();
    let at = |piece: &[Point], t: i64| {
        let mix = |a, b, c| (4 - t) * (4 - t) * a + 2 * t * (4 - t) * b + t * t * c;
        (mix(piece[0].0, piece[1].0, piece[2].0), mix(piece[0].1, piece[1].1, piece[2].1))
    };
    let pieces = points.windows(3).step_by(2);
    pieces.flat_map(|piece| (0..4).map(move |t| [at(piece, t), at(piece, t + 1)])).collect()
}

fn cross([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let side = |p: Point, q: Point, r: Point| {
        ((q.0 - p.0) * (r.1 - p.1) - (q.1 - p.1) * (r.0 - p.0)).signum()
    };
    side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0
}

#[test]
fn no_written_lines_cross_in_the_games_of_a_match() {
    let folder = Folder::new();
    let arguments =
        ["match", "sprouts:spots=7", "random", "uct:iterations=1", "--rounds=3", "--out=run"];
    folder.run(&arguments).exits(0);
    for number in ["1", "2", "3", "4", "5", "6"] {
        let svg = svg(&folder, &["run", "--number", number]);
        let paths = panels(&svg, "path", "d");
        assert!(paths.len() > 14 && svg.contains(" against ") && svg.contains("player wins"));
        assert!(paths.iter().enumerate().all(|(frame, paths)| paths.len() == 2 * frame));
        let all: Vec<_> = paths[paths.len() - 1].iter().flat_map(|path| segments(path)).collect();
        assert!(all.len() > 300);
        for (place, &one) in all.iter().enumerate() {
            assert!(!all[..place].iter().any(|&other| cross(one, other)), "game {number}");
        }
    }
}

#[test]
fn a_conway_record_keeps_its_numbers() {
    let folder = Folder::new();
    let svg = svg(&folder, &["2- 1(3)2 1(4)2 3(5)4"]);
    assert!(svg.contains("misere=true") && svg.contains("3. 3"));
    let mut numbers = panels(&svg, "text", "").remove(3);
    numbers.sort();
    assert_eq!(numbers, ["1", "2", "3", "4", "5"]);
}

#[test]
fn boards_show_their_pieces_and_heaps_their_counters() {
    let folder = Folder::new();
    let hex = svg(&folder, &["hex:size=2", "--moves", "a1 b2"]);
    assert_eq!(panels(&hex, "text", "")[2], ["b1", "a2"]);
    // The stones, and a ring round the latest.
    let discs = panels(&hex, "circle", "r");
    assert_eq!(discs.iter().map(Vec::len).collect::<Vec<_>>(), [0, 2, 3]);
    let teeko = svg(&folder, &["teeko", "--moves", "c3", "--frames", "last"]);
    assert_eq!(panels(&teeko, "text", "").concat().len(), 24);
    let nim = svg(&folder, &["nim", "--position", "1-30", "--moves", "2:27"]);
    assert_eq!(panels(&nim, "text", "")[0], ["heap 1", "heap 2", "30 in all"]);
    // Four counters stay, and 21 gaps show where the others were.
    assert_eq!(panels(&nim, "circle", "r")[1].iter().filter(|radius| *radius == "32").count(), 4);
    assert_eq!(panels(&nim, "circle", "r")[1].len(), 25);
    let daisy = svg(&folder, &["daisy:petals=5", "--moves", "5+1"]);
    assert_eq!(panels(&daisy, "text", "")[1], ["2", "3", "4"]);
}

#[test]
fn a_swap_of_sides_leaves_the_stone_where_the_record_has_it() {
    let folder = Folder::new();
    folder.write("a.sgf", "(;GM[11]SZ[2];B[b1];W[swap-sides];W[a1])");
    let mut empty = panels(&svg(&folder, &["a.sgf"]), "text", "").remove(3);
    empty.sort();
    assert_eq!(empty, ["a2", "b2"]);
}

#[test]
fn chosen_frames_go_to_files_of_their_own() {
    let folder = Folder::new();
    let arguments = [
        "draw",
        "teeko",
        "--moves=c3 a1 b2",
        "--frames=last,0-1",
        "--separate",
        "--out=a.png",
        "--json",
    ];
    let written = folder.run(&arguments).exits(0).json();
    assert_eq!(written["files"], serde_json::json!(["a-000.png", "a-001.png", "a-003.png"]));
    assert!(std::fs::read(folder.path("a-003.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn bad_requests_are_refused() {
    let draw = |rest: &[&str]| run(&[&["draw", "sprouts"], rest].concat());
    draw(&["--moves=1-2", "--out=a.gif"]).refuses(&["a.gif", ".svg or .png"]);
    draw(&["--moves=1-2 9-1", "--out=a.svg"]).refuses(&["move 2", "no spot"]);
    draw(&["--moves=1-2", "--frames=2", "--out=a.svg"]).refuses(&["--frames", "0 to 1"]);
    draw(&["--moves=1-2", "--frames=1-0", "--out=a.svg"]).refuses(&["backwards"]);
    draw(&["--position=A.B|A.B", "--out=a.svg"]).refuses(&["in a plane"]);
}

#[test]
fn conway_records_replay_exactly() {
    let folder = Folder::new();
    let game = "sprouts:spots=12,misere=true";
    folder.run(&["match", game, "random", "uct:iterations=1", "--rounds=10", "--out=run"]).exits(0);
    folder.run("export run --out=all.sprouts").exits(0);
    let played = folder.read("run/games.csv");
    let rows = csv::Reader::from_reader(played.as_bytes()).into_records();
    let expected: String = rows.map(|row| format!("12- {}\n", &row.unwrap()[7])).collect();
    assert_eq!((folder.read("all.sprouts"), expected.lines().count()), (expected.clone(), 20));

    let drawn = |source| panels(&svg(&folder, &[source, "--number=7"]), "path", "d");
    assert_eq!(drawn("all.sprouts"), drawn("run"));
}

#[test]
fn a_hidden_game_is_drawn_from_its_run_with_its_secrets() {
    let folder = Folder::new();
    folder.write("words.txt", "at\nto\nton\n");
    for (game, shown) in
        [("eleusis", "the rule: "), ("crossword:size=2,words=words.txt", " points")]
    {
        folder.run(&["match", game, "random", "random", "--out", &game[..3]]).exits(0);
        let picture = svg(&folder, &[&game[..3], "--number", "2", "--frames", "last"]);
        assert!(picture.contains(shown), "{picture}");
    }
    folder.run("draw hex ele --number 2 --out other.svg").exits(2).remarks("eleusis");
}
