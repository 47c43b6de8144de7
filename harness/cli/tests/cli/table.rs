use crate::support::Folder;

fn table(file: &str, arguments: &[&str]) -> String {
    let folder = Folder::new();
    folder.run(&[&["table", "--out", file], arguments].concat()).exits(0);
    folder.read(file)
}

#[test]
fn a_csv_table_lists_every_position_once() {
    let expected = "position,value,plies,nimber,best_moves,good_moves\n\
        1-2,win,3,3,2:1,2:1\n0-2,win,1,2,2:2,2:2\n1-1,loss,2,0,1:1 2:1,1:1 2:1\n\
        1-0,win,1,1,1:1,1:1\n0-1,win,1,1,2:1,2:1\n0-0,loss,0,0,,\n";
    assert_eq!(table("nim.csv", &["nim:heaps=1-2"]), expected);
    assert_eq!(table("nim.CSV", &["nim"]).lines().count(), 1 + 4 * 5 * 6);
}

#[test]
fn depth_and_symmetry_give_fewer_rows() {
    assert_eq!(table("t.csv", &["teeko", "--depth", "2"]).lines().count(), 1 + 1 + 25 + 600);
    assert_eq!(
        table("t.csv", &["teeko", "--depth", "2", "--symmetry"]).lines().count(),
        1 + 1 + 6 + 85
    );
}

#[test]
fn a_strategy_has_one_move_for_each_position_that_can_arise() {
    let expected =
        "position,move,value,plies,nimber\n1-2,2:1,win,3,3\n0-1,2:1,win,1,1\n1-0,1:1,win,1,1\n";
    assert_eq!(table("s.csv", &["nim:heaps=1-2", "--strategy"]), expected);
    // From a lost position it is the opponent's.
    assert_eq!(table("s.csv", &["nim:heaps=1-1", "--strategy"]).lines().count(), 3);
}

#[test]
fn the_extension_picks_the_form() {
    let json: serde_json::Value = serde_json::from_str(&table("t.json", &["hex:size=2"])).unwrap();
    assert_eq!(json["game"], "hex:size=2,swap=false");
    assert_eq!(json["positions"][0]["best_moves"], serde_json::json!(["b1", "a2"]));
    assert!(table("t.md", &["hex:size=2"]).contains("| `....:x` | win | 3 | `b1 a2` |"));
    let dot = table("t.dot", &["nim:heaps=2"]);
    assert!(dot.contains("0 -> 2 [label=\"1:2\", style=bold];"), "{dot}");
    assert_eq!(dot.matches("->").count(), 3);
}
