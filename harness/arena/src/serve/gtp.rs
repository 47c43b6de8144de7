//! The engine's side of GTP.

use std::io::{BufRead, Write};
use std::time::{Duration, Instant};

use parlour_rules::{AnyEngine, AnyGame, Error, Player, Position, Result, Rng, Spec, Stop, bail};

use super::input::read_line;
use super::limits::SearchLimits;
use crate::Host;
use crate::board::{Board, is_swap, mark};

const COMMANDS: [&str; 21] = [
    "boardsize",
    "clear_board",
    "final_score",
    "genmove",
    "hexgui-analyze_commands",
    "known_command",
    "komi",
    "list_commands",
    "name",
    "parlour-last_search",
    "parlour-limits",
    "play",
    "protocol_version",
    "quit",
    "reg_genmove",
    "set_random_seed",
    "showboard",
    "time_left",
    "time_settings",
    "undo",
    "version",
];
const ANALYZE_COMMANDS: &str = "string/Show Board/showboard\nstring/Final Score/final_score\nstring/Last Search/parlour-last_search";
const EMPTY: u8 = b'.';

pub(super) fn serve(
    host: &dyn Host,
    game: &AnyGame,
    engine: &str,
    rng: Rng,
    input: &mut dyn BufRead,
    output: &mut dyn Write,
) -> Result<()> {
    let mut server = Server {
        host,
        engine,
        game: GtpGame::new(host, game.clone(), engine)?,
        rng,
        settings: SearchLimits::default(),
        limits: SearchLimits::default(),
        last_search: String::new(),
    };
    while let Some(line) = read_line(input)? {
        let text = line.as_deref().unwrap_or("?").split('#').next().unwrap_or_default();
        let mut words: Vec<_> = text.split_ascii_whitespace().collect();
        let Some(first) = words.first() else { continue };
        let id = if first.bytes().all(|byte| byte.is_ascii_digit()) { words.remove(0) } else { "" };
        let answer = line.as_ref().map_err(Error::clone).and_then(|_| server.answer(&words));
        let response = match answer {
            Ok(text) => format!("={id} {text}\n\n"),
            Err(error) => format!("?{id} {error}\n\n"),
        };
        output.write_all(response.as_bytes())?;
        output.flush()?;
        if words.first() == Some(&"quit") {
            break;
        }
    }
    Ok(())
}

struct Server<'a> {
    host: &'a dyn Host,
    engine: &'a str,
    game: GtpGame,
    rng: Rng,
    /// The time at the start of a game, and now.
    settings: SearchLimits,
    limits: SearchLimits,
    last_search: String,
}

impl Server<'_> {
    fn answer(&mut self, words: &[&str]) -> Result<String> {
        Ok(match *words {
            ["protocol_version"] => "2".into(),
            ["name"] => "Parlour".into(),
            ["version"] => env!("CARGO_PKG_VERSION").into(),
            ["known_command", name] => COMMANDS.contains(&name).to_string(),
            ["list_commands"] => COMMANDS.join("\n"),
            ["hexgui-analyze_commands"] => ANALYZE_COMMANDS.into(),
            ["parlour-last_search"] => self.last_search.clone(),
            ["showboard"] => {
                let diagram = self.game.position(self.game.next())?.diagram();
                let lines = diagram.lines().filter(|line| !line.trim().is_empty());
                lines.flat_map(|line| ["\n", line]).collect()
            }
            ["final_score"] => {
                let outcome = self.game.position(self.game.next())?.outcome();
                let winner = outcome.ok_or_else(|| Error::input("cannot score"))?.winner();
                winner.map_or("0", |winner| ["B+", "W+"][winner.index()]).into()
            }
            ["reg_genmove", colour] => self.think(player(colour)?)?,
            ["genmove", colour] => {
                let chosen = self.think(player(colour)?)?;
                self.game.play(player(colour)?, &chosen)?;
                self.game
                    .steps
                    .last_mut()
                    .filter(|_| chosen != "resign")
                    .into_iter()
                    .for_each(|step| step.is_ours = true);
                chosen
            }
            _ => self.obey(words).map(|()| String::new())?,
        })
    }

    /// The commands whose answer is empty.
    fn obey(&mut self, words: &[&str]) -> Result<()> {
        match *words {
            ["quit", ..] => {}
            ["komi", points] => drop(number::<f64>(points)?),
            ["boardsize", size] => self.resize(size, size)?,
            ["boardsize", columns, rows] => self.resize(columns, rows)?,
            ["clear_board"] => self.clear(),
            ["play", colour, text] => self.game.play(player(colour)?, text)?,
            ["undo"] => self.game.undo()?,
            ["set_random_seed", seed] => self.rng = Rng::from_identity(0, &[seed]),
            ["time_settings", main, period, stones] => {
                self.settings = time_settings(seconds(main)?, seconds(period)?, number(stones)?);
                self.limits = self.settings;
            }
            ["time_left", colour, time, ref stones @ ..] if stones.len() <= 1 => {
                let (side, time) = (player(colour)?.index(), seconds(time)?);
                let stones: u32 = stones.first().map_or(Ok(0), |stones| number(stones))?;
                self.limits.move_time = time.checked_div(stones);
                self.limits.left[side] = Some(time);
            }
            ["parlour-limits", ref words @ ..] => {
                let limits = SearchLimits::parse(words)?.for_engine(self.engine);
                self.limits = SearchLimits { infinite: false, ..limits };
            }
            [name, ..] if COMMANDS.contains(&name) => return Err(syntax_error()),
            _ => bail!("unknown command"),
        }
        Ok(())
    }

    fn resize(&mut self, columns: &str, rows: &str) -> Result<()> {
        let (columns, rows): (i64, i64) = (number(columns)?, number(rows)?);
        let board = Board { columns: columns.max(0) as usize, rows: rows.max(0) as usize };
        if board != self.game.board {
            let spec = self.game.rules[0].0.spec().parse::<Spec>()?.with("size", board.size());
            let game = self.host.game(&spec.to_string());
            let resized = game.and_then(|game| GtpGame::new(self.host, game, self.engine));
            self.game = resized.map_err(|_| Error::input("unacceptable size"))?;
        }
        self.clear();
        Ok(())
    }

    fn clear(&mut self) {
        self.game.steps.clear();
        self.game.rules.iter_mut().for_each(|(_, engine)| engine.new_game());
        self.limits = self.settings;
    }

    fn think(&mut self, mover: Player) -> Result<String> {
        let position = self.game.position(mover)?;
        if position.outcome().is_some() {
            return Ok("resign".into());
        }
        let (started, rules) = (Instant::now(), self.game.rules_for(mover));
        let engine = &mut *self.game.rules[rules].1;
        let chosen = self.limits.think(engine, &position, "", &mut self.rng, &Stop::default())?;
        let spent = started.elapsed();
        let iterations = engine.iterations().unwrap_or(0);
        self.last_search = format!("iterations {iterations} seconds {:.6}", spent.as_secs_f64());
        // A controller need not send `time_left`.
        if let Some(left) = &mut self.limits.left[mover.index()] {
            *left = left.saturating_sub(spent);
        }
        let swap = if self.game.board.is_square() { "swap-pieces" } else { "swap-sides" };
        Ok(if is_swap(&chosen) { swap.into() } else { chosen })
    }
}

/// A board on which either colour may play at any time, as a GUI expects.
struct GtpGame {
    board: Board,
    /// The game and its engine; then, if it has a swap, the same without.
    rules: Vec<(AnyGame, Box<dyn AnyEngine>)>,
    steps: Vec<Step>,
}

/// The board after one move.
struct Step {
    next: Player,
    cells: Vec<u8>,
    /// Whether `genmove` made it.
    is_ours: bool,
}

impl GtpGame {
    fn new(host: &dyn Host, game: AnyGame, engine: &str) -> Result<Self> {
        let (board, spec) = (Board::of(&game)?, game.spec().parse::<Spec>()?);
        let mut games = vec![game];
        if spec.get("swap") == Some("true") {
            games.push(host.game(&spec.with("swap", false).to_string())?);
        }
        let with_engine = |game| host.engine(&game, engine).map(|factory| (game, factory()));
        let rules = games.into_iter().map(with_engine).collect::<Result<_>>()?;
        Ok(Self { board, rules, steps: Vec::new() })
    }

    fn next(&self) -> Player {
        self.steps.last().map_or(Player::First, |step| step.next)
    }

    fn cells(&self) -> Vec<u8> {
        let empty = || vec![EMPTY; self.board.cells()];
        self.steps.last().map_or_else(empty, |step| step.cells.clone())
    }

    /// The swap counts only until the second move has been made. HexGui never sends `swap-sides`: it just asks
    /// the engine that made the first move to make the second too.
    fn rules_for(&self, mover: Player) -> usize {
        let in_turn = Player::BOTH.get(self.steps.len()) == Some(&mover) && mover == self.next();
        if in_turn && self.steps.iter().all(|step| !step.is_ours) {
            0
        } else {
            self.rules.len() - 1
        }
    }

    fn position(&self, mover: Player) -> Result<Position> {
        let text = [self.cells(), vec![b':', mark(mover)]].concat();
        self.rules[self.rules_for(mover)].0.parse_position(&String::from_utf8_lossy(&text))
    }

    /// To HexGui a swap of sides is no move, so ours goes back with the stone before it.
    fn undo(&mut self) -> Result<()> {
        let undone = self.steps.pop().ok_or_else(|| Error::input("cannot undo"))?;
        self.steps.pop_if(|before| undone.is_ours && before.cells == undone.cells);
        Ok(())
    }

    fn play(&mut self, mover: Player, text: &str) -> Result<()> {
        let illegal = || Error::input("illegal move");
        let (mut cells, mut next) = (self.cells(), !mover);
        if text.eq_ignore_ascii_case("resign") {
            return Ok(());
        } else if is_swap(text) {
            let stone = cells.iter().position(|&cell| cell == mark(Player::First));
            let stone = stone
                .filter(|_| self.rules.len() > 1 && self.steps.len() == 1)
                .ok_or_else(illegal)?;
            match self.board.mirror(stone).filter(|_| !text.eq_ignore_ascii_case("swap-sides")) {
                Some(image) => (cells[stone], cells[image]) = (EMPTY, mark(Player::Second)),
                None => next = Player::Second,
            }
        } else {
            let cell = self.board.cell(text).filter(|&cell| cells[cell] == EMPTY);
            cells[cell.ok_or_else(illegal)?] = mark(mover);
        }
        self.steps.push(Step { next, cells, is_ours: false });
        Ok(())
    }
}

/// Canadian overtime, whose period we share evenly among its stones.
fn time_settings(main: Duration, period: Duration, stones: u32) -> SearchLimits {
    match period.checked_div(stones).filter(|time| !time.is_zero()) {
        // GTP's way of saying that there is no limit.
        None if main.is_zero() || !period.is_zero() => SearchLimits::default(),
        overtime => SearchLimits { left: [Some(main); 2], overtime, ..SearchLimits::default() },
    }
}

fn syntax_error() -> Error {
    Error::input("syntax error")
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T> {
    text.parse().map_err(|_| syntax_error())
}

fn seconds(text: &str) -> Result<Duration> {
    Duration::try_from_secs_f64(number::<f64>(text)?.clamp(0.0, 1e9)).map_err(|_| syntax_error())
}

fn player(colour: &str) -> Result<Player> {
    match &*colour.to_ascii_lowercase() {
        "b" | "black" => Ok(Player::First),
        "w" | "white" => Ok(Player::Second),
        _ => Err(syntax_error()),
    }
}
