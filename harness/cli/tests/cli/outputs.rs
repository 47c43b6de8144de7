//! No output replaces an input, and one that cannot be written is found before the work.

use crate::support::Folder;

const MAP: &str = "1,2\n2,3\n3,1\n3,4\n";
const GAME: &str = "(;GM[11]SZ[3];B[a1])";

#[test]
fn no_command_replaces_what_it_reads() {
    let claim = "[[claim]]\ngame = 'nim:heaps=1'\nstrategy = 'out/summary.md'";
    for (input, content, command) in [
        ("map.csv", MAP, "table cop:graph=map.csv --out map.csv"),
        ("map.csv", MAP, "table cop:graph=./map.csv --out link.csv"),
        ("map.svg", MAP, "draw cop:graph=map.svg --moves 1-2 --out map.svg"),
        ("out/games.csv", MAP, "match cop:graph=out/games.csv random random --out out"),
        ("out/tables/m.csv", MAP, "match cop:graph=out/tables/m.csv random random --out out"),
        ("game.sgf", GAME, "solve hex game.sgf --certificate game.sgf"),
        ("game.sgf", GAME, "export list.txt --out game.sgf"),
        ("game.sgf", GAME, "export hex list.txt --out game.sgf"),
        ("out/000001.sgf", GAME, "export out --out out/"),
        ("m.csv", "1,2\n3,4", "solve matrix:file=m.csv --certificate m.csv"),
        ("out/summary.md", "position,move\n1,1:1", "verify c.toml --out out"),
    ] {
        let folder = Folder::new();
        std::fs::create_dir_all(folder.path("out/tables")).unwrap();
        std::os::unix::fs::symlink("map.csv", folder.path("link.csv")).unwrap();
        [(input, content), ("list.txt", "game.sgf"), ("c.toml", claim)]
            .iter()
            .for_each(|(name, text)| folder.write(name, text));
        folder.run(command).refuses(&["would replace this file"]);
        assert_eq!(folder.read(input), content, "{command}");
    }
    let folder = Folder::new();
    folder.run("table nim --out n.table").exits(0);
    folder.run("solve nim --table n.table --certificate n.table").refuses(&["would replace"]);
    folder.run("match nim random random --out run").exits(0);
    folder.run("solve run --number 1 --certificate run/journal.jsonl").refuses(&["would replace"]);
}

/// None of these jobs would ever end.
#[test]
fn an_output_is_tried_before_the_work() {
    let folder = Folder::new();
    folder.write("file", "");
    folder.write("c.toml", "[[claim]]\ngame = 'hex'\nwinner = 'first'");
    for command in [
        "table hex --out file/h.svg",
        "solve hex --certificate file/c",
        "verify c.toml --out file",
        "grundy 0.6 --count 100000000 --out file/g.csv",
        "match morris perfect random --out file/run",
    ] {
        folder.run(command).refuses(&["error: file"]);
    }
    folder.run("solve hex --certificate .").refuses(&["a folder, not a file"]);
}

#[test]
fn a_certificate_that_fails_leaves_the_older_one() {
    let folder = Folder::new();
    folder.write("c", "older");
    folder.run("solve mnk:size=5x5,k=4 --certificate c --memory 12MiB").exits(3);
    assert_eq!(folder.read("c"), "older");
}

#[test]
fn a_cache_that_cannot_be_written_gets_one_warning() {
    let folder = Folder::new();
    folder.write("cache", "");
    let stderr = folder.run("solve sprouts:spots=40 --time-limit 3s").exits(3).stderr;
    assert_eq!(stderr.matches("warning: the cache cannot be written").count(), 1, "{stderr}");
}

#[test]
fn resuming_removes_what_a_kill_left() {
    let folder = Folder::new();
    let play = || folder.run("match nim random random --out run").exits(0);
    play();
    let drafts = ["run/.parlour-Ab12Cd", "run/plots/.parlour-Ab12Cd"];
    drafts.iter().for_each(|draft| folder.write(draft, "half"));
    play();
    assert!(drafts.iter().all(|draft| !folder.path(draft).exists()));
}

#[test]
fn a_flag_that_would_have_no_effect_is_refused() {
    let folder = Folder::new();
    for (command, flag) in [
        ("table daisy --symmetry --out x.png", "--symmetry"),
        ("table daisy --depth 3 --out x.svg", "--depth"),
        ("table daisy --picture distances --out x.csv", "--picture"),
        ("table hanoi --depth 2 --out x.txt", "--depth"),
        ("table morra --depth 1 --out x.csv", "--depth"),
    ] {
        folder.run(command).refuses(&[flag]);
    }
}
