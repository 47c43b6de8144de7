//! The dialogue of a game between a person and an engine.

mod interactive_game;

use std::path::{Path, PathBuf};

use interactive_game::InteractiveGame;
use parlour_arena::journal::GameResult;
use parlour_catalog::records::Record;
use parlour_files::{check_output, has_extension, write_durably};
use parlour_rules::{Error, ErrorKind, Outcome, Player, Result, Spec, Status};
use serde::Serialize;

use crate::Parlour;

const COMMANDS: &str = "Type a move, or: moves, hint, undo, resign, quit.";
const MOVES_SHOWN: usize = 200;

pub struct PlayRequest<'a> {
    pub game: &'a str,
    pub engine: &'a str,
    pub human: Player,
    pub opening: &'a str,
    pub out: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Played {
    game: String,
    moves: String,
    result: Option<&'static str>,
    pub file: String,
}

/// `hear` gives the person's next line, if there is one.
pub fn play(
    parlour: &Parlour,
    request: &PlayRequest<'_>,
    hear: fn() -> Result<Option<String>>,
    say: fn(&str) -> Result<()>,
) -> Result<Played> {
    let PlayRequest { engine, human, .. } = *request;
    parlour.on_own_threads(|| {
        let mut game = InteractiveGame::new(parlour, request.game, engine, request.opening)?;
        let mut record = Record::default();
        (record.game, record.players) =
            (game.game.any().spec(), [Some("human".into()), Some(engine.into())]);
        record.players.rotate_left(human.index());
        let name = record.game.parse::<Spec>()?.name().to_owned();
        let path = request.out.clone().unwrap_or_else(|| unused_path(&name));
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            return Err(Error::input("it exists; choose another --out").at(path.display()));
        }
        check_output(&path)?;
        let form = parlour.catalog.records_of(&name);
        let form =
            form.filter(|form| form.extensions().iter().any(|own| has_extension(&path, own)));
        let save = |record: &Record| {
            let mut text = String::new();
            match form {
                Some(form) => form.write(record, &mut text)?,
                None => text = format!("# {}\n{}\n", record.game, record.moves),
            }
            write_durably(&path, text)
        };

        say(&format!("You are the {human} player. {COMMANDS}"))?;
        let mut shown = None;
        while let (Status::ToMove(mover), None) = (game.position.status(), record.reason) {
            if std::mem::replace(&mut record.moves, game.history()) != record.moves {
                save(&record)?;
            }
            if mover != human {
                say(&format!("{engine} plays {}", game.let_engine_move()?))?;
                continue;
            }
            if shown.replace(game.history()) != Some(game.history()) {
                say(&game.position.diagram())?;
            }
            let line = hear()?.unwrap_or("quit".into());
            parlour.limits.check()?;
            match line.trim().to_lowercase().as_str() {
                "quit" | "exit" => break,
                "resign" => record.reason = Some("resign"),
                word => answer(&mut game, word, line.trim(), human)?
                    .map_or(Ok(()), |text| say(&text))?,
            }
        }
        record.moves = game.history();
        record.outcome = game.position.outcome().or(record.reason.map(|_| Outcome::win(!human)));
        save(&record)?;
        if let Some(outcome) = record.outcome {
            let verdict = outcome
                .winner()
                .map_or("A draw.", |winner| if winner == human { "You win." } else { "You lose." });
            say(&format!("{}\n{verdict}", game.position.diagram()))?;
        }
        let result = record.outcome.map(|outcome| GameResult::from(outcome).name());
        Ok(Played {
            game: record.game,
            moves: record.moves,
            result,
            file: path.to_string_lossy().into(),
        })
    })
}

/// Obeys a line, of which `word` is the lower case, and returns what there is to say.
fn answer(
    game: &mut InteractiveGame<'_>,
    word: &str,
    line: &str,
    human: Player,
) -> Result<Option<String>> {
    let reply = match word {
        "" => Ok(None),
        "help" | "?" => Ok(Some(COMMANDS.into())),
        "hint" => game.hint().map(Some),
        "undo" => {
            Ok((!game.take_back(human)).then(|| "There is no move of yours to take back.".into()))
        }
        "moves" => game.position.moves().map(|mut moves| {
            if moves.len() > MOVES_SHOWN {
                let more = format!("and {} more", moves.split_off(MOVES_SHOWN).len());
                moves.push(more);
            }
            Some(moves.join(" "))
        }),
        _ => game.play(line).map(|()| None),
    };
    reply.or_else(|error| match error.kind() {
        ErrorKind::Input | ErrorKind::Undecided => Ok(Some(error.to_string())),
        _ => Err(error),
    })
}

fn unused_path(name: &str) -> PathBuf {
    let mut paths =
        (1_u64..).map(|number| Path::new("results/played").join(format!("{name}-{number}.txt")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}
