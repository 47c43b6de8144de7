//! What `serve` answers and refuses. The pages themselves are tested in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Arguments, Folder};

struct Server {
    child: Child,
    host: String,
}

impl Server {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let mut command = folder.command();
        command.arg("serve").args(arguments.words()).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut child, mut address) = (command.spawn().unwrap(), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let host = address.strip_prefix("http://").unwrap().strip_suffix("/\n").unwrap().into();
        Self { child, host }
    }

    /// The status and the body.
    fn send(&self, request: &str) -> (u16, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, target: &str) -> (u16, String) {
        self.send(&format!("GET {target} HTTP/1.1\r\nHost: {}\r\n\r\n", self.host))
    }

    fn json(&self, target: &str) -> Value {
        serde_json::from_str(&self.get(target).1).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn it_answers_only_its_own_page_on_this_machine() {
    let folder = Folder::new();
    folder.write("secret.txt", "hush");
    folder.add_program("bot", "touch ran");
    let mut server = Server::start(&folder, "nim:heaps=1-2");
    assert!(server.host.starts_with("127.0.0.1:"));
    // A connection that says nothing holds up neither the others nor the end.
    let _idle = TcpStream::connect(&server.host).unwrap();
    assert!(server.get("/").1.contains("<title>Nim with heaps of 1, 2</title>"));
    assert_eq!(server.json("/move?engine=perfect")["move"], "2:1");

    let own = format!("Host: {}", server.host);
    for (request, status) in [
        ("GET / HTTP/1.1\r\nHost: localhost:1".into(), 200),
        ("GET / HTTP/1.1\r\nHost: 127.0.0.1.example.com".into(), 403),
        ("GET / HTTP/1.1".into(), 403),
        (format!("GET / HTTP/1.1\r\n{own}\r\nHost: example.com"), 403),
        (format!("GET /values HTTP/1.1\r\n{own}\r\nSec-Fetch-Site: cross-site"), 403),
        (format!("POST / HTTP/1.1\r\n{own}\r\nContent-Length: 99999999999"), 405),
        (format!("GET /{} HTTP/1.1\r\n{own}", "a".repeat(100_000)), 431),
        ("not HTTP at all".into(), 400),
    ] {
        assert_eq!(server.send(&format!("{request}\r\n\r\n")).0, status, "{request:.80}");
    }
    for (target, status, cause) in [
        ("/secret.txt", 404, "no such page"),
        ("/../secret.txt", 404, "no such page"),
        ("/values?moves=1:1+1:1", 400, "move 2"),
        ("/move?engine=cmd:bot", 400, "not on offer"),
        ("/move?engine=random&moves=1:1+2:2", 400, "already over"),
    ] {
        let (found, body) = server.get(target);
        assert!(found == status && body.contains(cause), "{target}: {found} {body}");
    }
    assert!(!folder.path("ran").exists());
    folder
        .run(&["serve", "nim", "--port", server.host.split_once(':').unwrap().1])
        .refuses(&["port", "in use"]);

    kill_process(Pid::from_child(&server.child), Signal::INT).unwrap();
    assert_eq!(server.child.wait().unwrap().code(), Some(130));
}

#[test]
fn every_move_of_every_game_can_be_made_on_the_board() {
    let folder = Folder::new();
    let listed = folder.run("list --json").json();
    let names =
        listed["games"].as_array().unwrap().iter().map(|game| game["name"].as_str().unwrap());
    for game in names
        .take_while(|&name| name != "weighing")
        .chain(["hex:size=3,swap=true", "octal:code=4.3"])
    {
        let (server, mut line) = (Server::start(&folder, game), String::new());
        for ply in 0..24 {
            let found = server.json(&format!("/position?moves={line}"));
            let moves = found["stock"]["moves"].as_array().unwrap();
            for own in moves.iter().filter(|own| own["text"] != "pass") {
                assert!(!own["ways"].as_array().unwrap().is_empty(), "{game} after {line}: {own}");
            }
            let Some(next) = moves.get(ply * 7 % moves.len().max(1)) else { break };
            line.extend(
                next["text"]
                    .as_str()
                    .unwrap()
                    .bytes()
                    .chain([b' '])
                    .map(|byte| format!("%{byte:02x}")),
            );
        }
    }
}

#[test]
fn a_run_is_served_without_its_files() {
    let folder = Folder::new();
    folder.run("match nim random perfect --rounds 3 --out run").exits(0);
    let server = Server::start(&folder, "run");
    assert_eq!(server.json("/played"), 6);
    assert_eq!(server.get("/journal.jsonl").0, 404);
    folder.run("serve run --engine mcts").refuses(&["takes no position or engine"]);
    folder.run("serve weighing").refuses(&["a puzzle has no live explorer"]);
    folder.run("serve nim --engine nobody").refuses(&["nobody"]);
    folder.run("serve run/plots").refuses(&["journal.jsonl"]);
}
