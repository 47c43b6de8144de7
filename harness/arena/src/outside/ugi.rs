//! Controlling an engine over UGI, or over UCI, from which it differs in a few words.

use std::fmt::Write;
use std::time::Duration;

use parlour_rules::AnyGame;

use super::controller::Controller;
use super::process::Exchange;
use super::search_info::SearchInfo;
use super::uci_moves::Spelling;
use super::ugi_options::{self, Declaration};
use crate::entrant::{Attempt, Failure, Request};
use crate::journal::{Program, Protocol, Reason, TimeControl};

/// Of more moves than can be listed, an engine is offered this many at random.
const SAMPLE_SIZE: usize = 1000;
/// Further declarations are not kept, so that a flood of them fills no memory.
const MOST_OPTIONS: usize = 5000;
/// What `go` calls the two sides.
pub(super) const UGI_SIDES: [&str; 2] = ["p1", "p2"];
const UCI_SIDES: [&str; 2] = ["w", "b"];

/// An engine gets each of our extensions by declaring the option of that name.
#[derive(Default)]
pub(super) struct Ugi {
    is_uci: bool,
    spelling: Spelling,
    info: SearchInfo,
    wants_game: bool,
    wants_seed: bool,
    wants_position: bool,
    wants_moves: bool,
    declared: Vec<Declaration>,
    /// Whether it is one of ours, which all have budgets of their own.
    is_parlour: bool,
    /// The spec that it was last told.
    game: String,
    lines: String,
}

impl Controller for Ugi {
    fn handshake(&mut self, engine: &mut Exchange<'_>, program: &Program) -> Attempt<()> {
        self.is_uci = program.protocol == Protocol::Uci;
        let (greeting, awaited) =
            if self.is_uci { ("uci\n", "`uciok`") } else { ("ugi\n", "`ugiok`") };
        engine.send(greeting)?;
        loop {
            let mut words = engine.line(awaited)?.split_whitespace();
            match words.next() {
                Some(word) if word == awaited.trim_matches('`') => break,
                Some("id") => self.is_parlour |= words.take(2).eq(["name", "Parlour"]),
                Some("option") => self.declare(Declaration::read(words)),
                _ => {}
            }
        }
        program.options.iter().for_each(|(name, value)| self.set(name, value));
        self.lines.extend(program.init.iter().flat_map(|line| [line, "\n"]));
        Ok(())
    }

    fn doubts(
        &mut self,
        _: &mut Exchange<'_>,
        program: &Program,
        _: &AnyGame,
        time: TimeControl,
    ) -> Attempt<Vec<String>> {
        let mut doubts = ugi_options::doubts(&self.declared, &program.options);
        doubts.extend((time == TimeControl::None && !self.is_parlour).then(|| {
            "has no time control, so it gets a bare `go`, on which some engines think for ever; \
             give move_time, clock, nodes or depth"
                .into()
        }));
        Ok(doubts)
    }

    fn has_own_budget(&self) -> bool {
        self.is_parlour
    }

    fn begin(
        &mut self,
        engine: &mut Exchange<'_>,
        game: &AnyGame,
        _: TimeControl,
        seed: u32,
    ) -> Attempt<()> {
        let spec = game.spec();
        if spec != self.game {
            if self.wants_game {
                self.set("UGI_Game", &spec);
            }
            self.game = spec;
            self.spelling = if self.is_uci { Spelling::of(game) } else { Spelling::Own };
            self.synchronise(engine)?;
        }
        if self.wants_seed {
            self.set("UGI_Seed", &seed.to_string());
        }
        self.lines.push_str(if self.is_uci { "ucinewgame\n" } else { "uginewgame\n" });
        self.synchronise(engine)
    }

    fn choose(
        &mut self,
        engine: &mut Exchange<'_>,
        request: Request<'_>,
        text: &mut String,
    ) -> Attempt<()> {
        let position = request.position;
        if self.wants_position {
            self.set("UGI_Position", &position.text());
        }
        if self.wants_moves {
            let sample =
                |_| (0..SAMPLE_SIZE).filter_map(|_| position.random_move(request.rng)).collect();
            self.set("UGI_Moves", &position.moves().unwrap_or_else(sample).join(" "));
        }
        let first_parts = self.spelling.first_parts(position);
        let time = match request.time {
            TimeControl::MoveTime(time) if !first_parts.is_empty() => {
                TimeControl::MoveTime(time / 2)
            }
            time => time,
        };
        let mut request = Request { time, ..request };
        self.search(engine.restart(request.limit), &request, text)?;
        if first_parts.iter().any(|part| part.eq_ignore_ascii_case(text)) {
            let (history, nodes) = (format!("{} {text}", request.history), self.info.nodes);
            let (left, _) = &mut request.clocks[position.turn().index()];
            *left = left.saturating_sub(engine.spent).max(Duration::from_millis(1));
            self.search(engine, &Request { history: &history, ..request }, text)?;
            self.info.nodes = nodes.into_iter().chain(self.info.nodes).reduce(u64::saturating_add);
        }
        Ok(())
    }

    fn info(&self) -> Option<&SearchInfo> {
        Some(&self.info)
    }
}

impl Ugi {
    /// Sends the position and `go`, and appends the answer to `text`.
    fn search(
        &mut self,
        engine: &mut Exchange<'_>,
        request: &Request<'_>,
        text: &mut String,
    ) -> Attempt<()> {
        let moves = if request.history.is_empty() { "" } else { " moves " };
        let fen = request.is_set_up.then(|| format!("fen {}", request.position.text()));
        // What comes before `readyok` belongs to an earlier request. Sent along, it costs no wait.
        self.lines.extend(["isready\nposition ", fen.as_deref().unwrap_or("startpos"), moves]);
        self.spelling.write(request.history, &mut self.lines);
        self.lines.push_str("\ngo");
        let sides = if self.is_uci { UCI_SIDES } else { UGI_SIDES };
        write_limits(request.time, request.clocks, sides, &mut self.lines);
        self.lines.push('\n');

        self.info = SearchInfo::default();
        self.flush(engine)?;
        while engine.line("`readyok`")? != "readyok" {}
        loop {
            let mut words = engine.line("`bestmove`")?.split_whitespace();
            let is_answer = match words.next() {
                Some("info") => {
                    self.info.read_info(words.clone());
                    // Sanmill puts its answer at the end of this line.
                    let is_last = |word: &&str| ["bestmove", "string"].contains(word);
                    self.is_uci && words.find(is_last) == Some("bestmove")
                }
                first => first == Some("bestmove"),
            };
            if is_answer {
                text.push_str(words.next().unwrap_or_default());
                return Ok(());
            }
        }
    }

    fn declare(&mut self, option: Declaration) {
        match option.name().to_ascii_lowercase().split(' ').next().unwrap_or_default() {
            "ugi_game" => self.wants_game = true,
            "ugi_seed" => self.wants_seed = true,
            "ugi_position" => self.wants_position = true,
            "ugi_moves" => self.wants_moves = true,
            _ => {}
        }
        self.declared.extend((self.declared.len() < MOST_OPTIONS).then_some(option));
    }

    fn set(&mut self, name: &str, value: &str) {
        self.lines.extend(["setoption name ", name, " value ", value, "\n"]);
    }

    fn flush(&mut self, engine: &mut Exchange<'_>) -> Attempt<()> {
        let sent = engine.send(&self.lines);
        self.lines.clear();
        sent
    }

    /// Sends what is pending, and waits until the engine has dealt with it.
    fn synchronise(&mut self, engine: &mut Exchange<'_>) -> Attempt<()> {
        self.lines.push_str("isready\n");
        self.flush(engine)?;
        loop {
            match engine.line("`readyok`")? {
                "readyok" => return Ok(()),
                line if self.wants_game && line.starts_with("info string error") => {
                    let message = format!("cannot play {}", self.game);
                    return Err(Failure::Forfeit(Reason::Crash, message));
                }
                _ => {}
            }
        }
    }
}

/// Appends the arguments of `go`, each after a space.
pub(super) fn write_limits(
    time: TimeControl,
    clocks: [(Duration, Duration); 2],
    [one, two]: [&str; 2],
    line: &mut String,
) {
    let [(left1, increment1), (left2, increment2)] =
        clocks.map(|(left, increment)| (left.as_millis(), increment.as_millis()));
    let _ = match time {
        TimeControl::None => Ok(()),
        TimeControl::MoveTime(time) => write!(line, " movetime {}", time.as_millis().max(1)),
        TimeControl::Clock { .. } => {
            write!(
                line,
                " {one}time {left1} {two}time {left2} {one}inc {increment1} {two}inc {increment2}"
            )
        }
        TimeControl::Nodes(count) => write!(line, " nodes {count}"),
        TimeControl::Depth(plies) => write!(line, " depth {plies}"),
    };
}
