use std::io::{BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use parlour_arena::journal::GameResult;
use parlour_catalog::records::Record;
use parlour_rules::files::write_atomically;
use parlour_rules::{Error, ErrorKind, Outcome, Player, Result, Spec, Status, parse_duration};

use crate::context::{Context, print, print_json, remark};
use crate::exit::Exit;
use crate::picture_file::has_extension;
use crate::sitting::Sitting;

const COMMANDS: &str = "Type a move, or: moves, hint, undo, resign, quit.";
const LONGEST_LINE: u64 = 1 << 20;
const MOVES_SHOWN: usize = 200;

/// Play against an engine in the terminal
#[derive(Args)]
#[command(
    after_help = "Example: parlour play hex:size=7 --engine mcts:time=1s --as second --out mine.sgf"
)]
pub(crate) struct Play {
    /// The game, such as teeko
    game: String,
    /// The opponent
    #[arg(long, default_value = "mcts")]
    engine: String,
    /// Your side
    #[arg(long = "as", value_enum, default_value_t = Side::First)]
    side: Side,
    /// Begin after these moves, separated by spaces
    #[arg(long, value_name = "\"M M\"", default_value = "", hide_default_value = true)]
    moves: String,
    /// Where the record is kept: a line of moves, or the game's own form such as sgf [default: a new file in results/played]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How long the solver may think about a hint
    #[arg(long, value_name = "D", default_value = "5s", value_parser = parse_duration)]
    time_limit: Duration,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    First,
    Second,
}

impl Play {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let human = Player::BOTH[self.side as usize];
        let mut sitting = Sitting::new(context, &self.game, &self.engine, &self.moves)?;
        let name = sitting.spec().parse::<Spec>()?.name().to_owned();
        let path = self.out.clone().unwrap_or_else(|| unused_path(&name));
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            return Err(Error::input("it exists; choose another --out").at(path.display()));
        }
        let say = |text: &str| {
            if context.json {
                remark(text);
                Ok(())
            } else {
                print(text)
            }
        };
        say(&format!("You are the {human} player. {COMMANDS}"))?;

        let (mut input, mut resigned) = (std::io::stdin().lock(), false);
        let (mut shown, mut saved) = (None, Some(String::new()));
        while let Status::ToMove(mover) = sitting.position().status() {
            if saved.replace(sitting.history()) != Some(sitting.history()) {
                self.save(context, &sitting, false, &path)?;
            }
            if mover != human {
                say(&format!("{} plays {}", self.engine, sitting.let_engine_move()?))?;
            } else {
                if shown.replace(sitting.history()) != Some(sitting.history()) {
                    say(&sitting.position().diagram())?;
                }
                let line = read_line(&mut input)?;
                context.limits.check()?;
                match line.as_deref().map(str::to_lowercase).as_deref() {
                    None | Some("quit" | "exit") => break,
                    Some("resign") => {
                        resigned = true;
                        break;
                    }
                    Some(word) => self
                        .answer(&mut sitting, word, line.as_deref().unwrap_or_default(), human)?
                        .map_or(Ok(()), |text| say(&text))?,
                }
            }
        }
        let outcome = self.save(context, &sitting, resigned, &path)?;
        if context.json {
            let result = outcome.map(|outcome| GameResult::from(outcome).name());
            let (game, moves, file) = (sitting.spec(), sitting.history(), path.to_string_lossy());
            print_json(
                &serde_json::json!({ "game": game, "moves": moves, "result": result, "file": file }),
            )?;
            return Ok(Exit::Done);
        }
        if let Some(outcome) = outcome {
            let verdict = outcome
                .winner()
                .map_or("A draw.", |winner| if winner == human { "You win." } else { "You lose." });
            print(format_args!("{}\n{verdict}", sitting.position().diagram()))?;
        }
        print(format_args!("The record is in {}", path.display()))?;
        Ok(Exit::Done)
    }

    /// Obeys a line, of which `word` is the lower case, and returns what there is to say.
    fn answer(
        &self,
        sitting: &mut Sitting<'_>,
        word: &str,
        line: &str,
        human: Player,
    ) -> Result<Option<String>> {
        let reply = match word {
            "" => Ok(None),
            "help" | "?" => Ok(Some(COMMANDS.into())),
            "hint" => sitting.hint(self.time_limit).map(Some),
            "undo" => Ok((!sitting.take_back(human))
                .then(|| "There is no move of yours to take back.".into())),
            "moves" => sitting.position().moves().map(|mut moves| {
                if moves.len() > MOVES_SHOWN {
                    let more = format!("and {} more", moves.split_off(MOVES_SHOWN).len());
                    moves.push(more);
                }
                Some(moves.join(" "))
            }),
            _ => sitting.play(line).map(|()| None),
        };
        reply.or_else(|error| match error.kind() {
            ErrorKind::Input | ErrorKind::Undecided => Ok(Some(error.to_string())),
            _ => Err(error),
        })
    }

    /// Writes the record, and returns how the game has ended.
    fn save(
        &self,
        context: &Context,
        sitting: &Sitting<'_>,
        resigned: bool,
        path: &Path,
    ) -> Result<Option<Outcome>> {
        let mut record = Record::default();
        (record.game, record.moves) = (sitting.spec(), sitting.history());
        record.players = [Some("human".into()), Some(self.engine.clone())];
        record.players.rotate_left(self.side as usize);
        record.outcome = sitting
            .position()
            .outcome()
            .or(resigned.then(|| Outcome::win(!sitting.position().turn())));
        record.reason = resigned.then_some("resign");

        let form = context.catalog.records_of(&record.game);
        let mut text = String::new();
        match form
            .filter(|form| form.extensions().iter().any(|extension| has_extension(path, extension)))
        {
            Some(form) => form.write(&record, &mut text)?,
            None => text = format!("# {}\n{}\n", record.game, record.moves),
        }
        write_atomically(path, |out| Ok(out.write_all(text.as_bytes())?))?;
        Ok(record.outcome)
    }
}

fn unused_path(name: &str) -> PathBuf {
    let mut paths =
        (1_u64..).map(|number| Path::new("results/played").join(format!("{name}-{number}.txt")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

/// `None` at the end of the input.
fn read_line(input: &mut impl BufRead) -> Result<Option<String>> {
    if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        let _ = write!(std::io::stderr(), "> ");
    }
    let mut bytes = Vec::new();
    match input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? as u64 {
        0 => Ok(None),
        LONGEST_LINE => Err(Error::input("a line of the input is over 1 MiB")),
        _ => Ok(Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().into())),
    }
}
