//! The commands that the manual and `--help` show.
//!
//! Each page runs in order, in a folder of its own. That holds what a reader is taken to have, and each
//! block of the page whose first line is a comment with a file's name. A command whose comment says
//! `slow` or `Ctrl-C` is interrupted. A `console` block gives the output too. A `shell` block is for the Python
//! package's command, whose own tests run it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Folder, Run, command_names, run};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const SGF: &str = "(;FF[4]GM[11]SZ[4];B[a1];W[b3];B[c2];W[b2];B[c3];W[c1];B[d1];W[a4])";
const READERS_FILES: [(&str, &str); 8] = [
    (
        "tuning.toml",
        "games = ['nim']\nrounds = 99\n[[engine]]\nspec = 'perfect'\ntune.mistakes = { start = 0.9, min = 0.0, max = 1.0 }",
    ),
    ("ladder.toml", "games = ['hex:size=3']\nengine = [{ spec = 'random' }, { spec = 'perfect' }]"),
    ("game.sgf", SGF),
    ("games.sgf", SGF),
    ("many.txt", "1-2-3\n4-4-1\n"),
    ("words.txt", "cat cot dot dog"),
    ("results.csv", "first,second,result\na,b,1-0\nb,a,1/2-1/2\n"),
    ("chess.csv", "White,Black,Result\na,b,1-0\nb,a,1/2-1/2\n"),
];

struct Desk(Folder);

impl Desk {
    fn new() -> Self {
        let desk = Folder::new();

        READERS_FILES.iter().for_each(|(name, text)| desk.write(name, text));
        desk.add_program("bot", "exec parlour engine --game hex:size=3 uct:iterations=50");
        desk.add_program("sbatch", "echo 1");
        desk.add_program("squeue", "true");
        fs::create_dir(desk.path("results")).unwrap();
        symlink(env!("CARGO_BIN_EXE_parlour"), desk.path("bin/parlour")).unwrap();
        for linked in ["results/published", "scripts"] {
            symlink(Path::new(ROOT).join(linked), desk.path(linked)).unwrap();
        }
        Self(desk)
    }

    fn run(&self, line: &str) -> String {
        let is_slow = line
            .split_once(" # ")
            .is_some_and(|(_, comment)| comment.contains("slow") || comment.contains("Ctrl-C"));
        let mut shell = self.0.program("sh");
        shell.arg("-c").arg(if is_slow { format!("exec {line}") } else { line.into() });

        let child = shell
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        if is_slow {
            std::thread::sleep(Duration::from_millis(400));
            kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        }
        let done = Run::from(child.wait_with_output().unwrap());
        // A small machine refuses a large solve, with code 3.
        let was_stopped = is_slow && matches!(done.code, Some(3 | 130) | None);
        let Run { code, stdout, stderr } = &done;
        assert!(*code == Some(0) || was_stopped, "{line}\n{code:?}: {stdout}{stderr}");
        done.stdout
    }

    /// Returns how many commands it ran.
    fn follow(&self, page: &str) -> usize {
        let blocks =
            page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
        for (_, text) in blocks.clone().filter(|(language, _)| *language == "toml") {
            let name = text.lines().next().and_then(|line| line.strip_prefix("# "));
            name.into_iter().for_each(|name| self.0.write(name, text));
        }
        if page.contains("results/ladder") && !page.contains("parlour tournament") {
            self.run("for i in 1 2; do parlour tournament ladder.toml --shard $i/2; done");
            self.run("parlour merge results/ladder/shard-* --out results/ladder");
        }
        let mut commands = 0;
        for (language, text) in blocks.filter(|(language, _)| *language != "shell") {
            if language == "console" {
                let (line, output) = text.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
                assert_eq!(self.run(line), output);
            }
            // Building is tried by scripts/try_install.sh and the example's own tests.
            let lines =
                text.lines().filter(|line| line.starts_with("parlour ") || line.starts_with("cp "));
            for line in lines {
                self.run(line);
                commands += 1;
            }
        }
        commands
    }
}

fn pages() -> Vec<std::path::PathBuf> {
    let docs =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let indexes =
        ["README.md", "results/published/README.md"].map(|name| Path::new(ROOT).join(name));
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain(indexes)
        .collect()
}

#[test]
fn the_commands_of_every_page_run() {
    let follow = |path| Desk::new().follow(&fs::read_to_string(path).unwrap());
    assert!(pages().into_iter().map(follow).sum::<usize>() > 60);
}

#[test]
fn the_example_of_every_command_runs() {
    for name in command_names() {
        let help = run(&[&name, "--help"]).exits(0).stdout;
        let examples = help.split_once("\nExample").unwrap().1.lines();
        let lines: Vec<_> =
            examples.filter_map(|line| Some(&line[line.find("parlour ")?..])).collect();
        assert!(Desk::new().follow(&format!("```sh\n{}\n```", lines.join("\n"))) > 0, "{name}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| -> String {
        let kept = heading
            .trim_start_matches('#')
            .trim()
            .chars()
            .filter(|c| c.is_alphanumeric() || " -".contains(*c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(
                target.exists() && (heading.is_empty() || has_heading()),
                "{link} in {}",
                page.display()
            );
        }
    }
}
