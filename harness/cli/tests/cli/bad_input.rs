use crate::support::{Folder, run};

#[test]
fn a_bad_spec_names_the_cause_and_the_choices() {
    run("solve teko").refuses(&["unknown game `teko`", "did you mean `teeko`", "nim, daisy"]);
    run("solve hex:sise=3").refuses(&["game hex", "did you mean `size`", "size, swap"]);
    run("solve hex:size=20").refuses(&["size=20", "1 to 19"]);
    run("solve hex:size=0x3").refuses(&["size=0x3"]);
    run("solve nim:heaps=3--5").refuses(&["heap 2"]);
    run("solve nim:heaps=99999999999999999999").refuses(&["heap 1"]);
    run("solve teeko:drops=alternate-4").refuses(&["alternate-3"]);
    run("solve nim --solver magic").refuses(&["unknown solver", "bouton", "retrograde"]);
    run("solve nim --time-limit 5").refuses(&["--time-limit", "250ms"]);
    run("bench nim --engine uct:iterations=0").refuses(&["engine uct", "iterations=0"]);
    run("bench hex --engine perfect").refuses(&["cannot play hex:size=11"]);
}

#[test]
fn a_bad_position_names_the_place() {
    let solve = |game, position| run(&["solve", game, "--position", position]);
    solve("hex:size=3", "....é....:x").refuses(&["cell b2"]);
    solve("hex:size=3", "....:x").refuses(&["4 cells", "9"]);
    solve("hex:size=2", "....").refuses(&[":x or :o"]);
    solve("daisy", "xx?x").refuses(&["place 3"]);
    solve("teeko", "xxx......................:o").refuses(&["x has 3 pieces and o has 0"]);
    solve("teeko", "xxxx.ooo............o....:x").refuses(&["already won"]);
    solve("teeko", "x........................:x").refuses(&["o who chooses"]);
}

#[test]
fn a_bad_move_names_its_number() {
    let solve = |game, moves| run(&["solve", game, "--moves", moves]);
    solve("hex:size=3", "a1 A1").refuses(&["move 2", "`A1`", "taken"]);
    solve("hex:size=3", "a1 swap").refuses(&["move 2", "swap=false"]);
    solve("hex:size=1", "a1 a1").refuses(&["move 2", "already over"]);
    solve("nim", "1:1 4:1").refuses(&["move 2", "no heap 4"]);
    solve("nim", "1:4").refuses(&["move 1", "only 3"]);
    solve("daisy", "1+3").refuses(&["not neighbours"]);
    solve("teeko:centre=false", "c3").refuses(&["centre=false"]);
    solve("teeko", "a1 a2 c1 c2 e1 e2 a5 e5 a1-c3").refuses(&["move 9", "one step"]);
}

#[test]
fn a_bad_file_names_its_line_before_anything_is_solved() {
    let folder = Folder::new();
    let solve = |content: &[u8]| {
        folder.write("in.txt", content);
        folder.run("solve nim --positions in.txt")
    };
    let bad_line = solve(b"1-2\n\n1-x\n");
    assert_eq!(bad_line.stdout, "");
    bad_line.refuses(&["in.txt line 3", "heap 2"]);
    solve(b"\x7fELF\x02\x01\0").refuses(&["in.txt", "binary"]);
    solve(b"").refuses(&["in.txt", "no positions"]);
    run("solve nim --positions missing.txt").refuses(&["missing.txt"]);
    run("table nim --out nim.xls").refuses(&["nim.xls", "csv"]);
}
