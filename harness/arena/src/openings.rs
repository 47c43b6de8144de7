//! The opening of each round.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;

use parlour_files as files;
use parlour_rules::text::quoted;
use parlour_rules::{
    AnyGame, AnyOracle, Error, Position, Result, Rng, Stop, Value, bail, bail_if, sort_by_key,
};

use crate::RecordedOpenings;
use crate::plan::{OpeningPlan, OpeningSource};

const OPENING_LIMIT: usize = 1_000_000;
/// Random moves may end the game; this many tries must find some that do not.
const RANDOM_TRIES: usize = 10_000;
/// Balanced openings are picked from this many random ones.
const RANDOM_POOL: u64 = 2000;

/// The openings of one game. Each is moves in their standard spelling, and leaves the game open.
pub(crate) enum Openings {
    /// Taken in turn.
    Listed(Vec<String>),
    /// Drawn for each round. The spare stands in if a round's tries all end the game.
    Random { plies: u32, spare: String },
}

impl Openings {
    /// `oracle` is needed for balanced openings.
    pub(crate) fn new(
        plan: &OpeningPlan,
        recorded: Option<RecordedOpenings>,
        game: &AnyGame,
        oracle: Option<&AnyOracle>,
        seed: u64,
        stop: &Stop,
    ) -> Result<Self> {
        let too_short =
            |plies| Error::input(format_args!("found no game that goes on after {plies} moves"));
        let mut lines = match plan.source {
            OpeningSource::File { ref path, plies, .. } => read(path, recorded, plies, game, stop)?,
            OpeningSource::Depth(plies) => {
                let mut lines = enumerate(game, plies, stop)?;
                // A run of few rounds then gets a fair sample.
                Rng::from_identity(seed, &[&game.spec(), "openings"]).shuffle(&mut lines);
                Some(lines).filter(|lines| !lines.is_empty()).ok_or_else(|| too_short(plies))?
            }
            OpeningSource::Random(plies) => {
                let spare = draw(game, plies, seed, 0).ok_or_else(|| too_short(plies))?;
                let random = Self::Random { plies, spare };
                if !plan.balanced {
                    return Ok(random);
                }
                let mut seen = HashSet::new();
                let pool = (1..=RANDOM_POOL).take_while(|_| !stop.is_requested());
                let pool = pool.map(|round| random.of_round(game, seed, round));
                pool.filter(|line| seen.insert(line.clone())).collect()
            }
        };
        if let Some(oracle) = oracle.filter(|_| plan.balanced) {
            lines = balanced(lines, game, oracle, stop)?;
        }
        stop.check()?;
        Ok(Self::Listed(lines))
    }

    pub(crate) fn of_round(&self, game: &AnyGame, seed: u64, round: u64) -> String {
        match self {
            Self::Listed(lines) => lines[((round - 1) % lines.len() as u64) as usize].clone(),
            Self::Random { plies, spare } => {
                draw(game, *plies, seed, round).unwrap_or_else(|| spare.clone())
            }
        }
    }

    /// How many rounds use each opening once.
    pub(crate) fn count(&self) -> Option<u64> {
        match self {
            Self::Listed(lines) => Some(lines.len() as u64),
            Self::Random { .. } => None,
        }
    }

    /// The plies of the longest.
    pub(crate) fn longest(&self) -> usize {
        match self {
            Self::Listed(lines) => {
                lines.iter().map(|line| line.split(' ').count()).max().unwrap_or(0)
            }
            Self::Random { plies, .. } => *plies as usize,
        }
    }

    /// For the journal: with one seed, equal words mean equal openings.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Listed(lines) => {
                let lines: Vec<_> = lines.iter().map(String::as_str).collect();
                let digest = Rng::from_identity(0, &lines).bits();
                format!("a list of {} (digest {digest:016x})", lines.len())
            }
            Self::Random { plies, .. } => format!("{plies} random plies"),
        }
    }
}

/// Plays `text` and appends its standard spelling to the space-separated `line`.
#[inline]
pub(crate) fn extend(position: &mut Position, line: &mut String, text: &str) -> Result<()> {
    let length = line.len();
    if length > 0 {
        line.push(' ');
    }
    position.play_and_record(text, line).inspect_err(|_| line.truncate(length))
}

fn after(game: &AnyGame, line: &str) -> Result<Position> {
    let mut position = game.start();
    position.play_line(line).map(|()| position)
}

fn too_many() -> Error {
    Error::input(format_args!("the limit is {OPENING_LIMIT} openings"))
}

fn read(
    path: &Path,
    recorded: Option<RecordedOpenings>,
    plies: Option<usize>,
    game: &AnyGame,
    stop: &Stop,
) -> Result<Vec<String>> {
    let text = if recorded.is_some() {
        String::new()
    } else {
        files::join_numbered_lines(&files::read_text(path)?)
    };
    let plain = files::content_lines(&text)
        .map(|(number, line)| (format!("{} line {number}", path.display()), line.to_owned()));
    let parse = |game, line: &str| parse(game, line, plies);
    let mut lines = Vec::new();
    for (place, line) in recorded.unwrap_or_default().lines.into_iter().chain(plain) {
        stop.check()?;
        let here = |error: Error| error.at(&place);
        // Some notations use these marks, so they separate moves only if the line makes no sense whole.
        let cells = line.replace([';', ',', '"'], " ");
        let opening = parse(game, &line).or_else(|error| {
            let first = line.split_whitespace().next().unwrap_or_default();
            let begins_well = game.start().play(first).is_ok();
            parse(game, &cells).map_err(|in_cells| if begins_well { error } else { in_cells })
        });
        lines.extend(Some(opening.map_err(here)?).filter(|opening| !opening.is_empty()));
        bail_if!(lines.len() > OPENING_LIMIT, here(too_many()));
    }
    bail_if!(lines.is_empty(), Error::input("the file holds no opening").at(path.display()));
    Ok(lines)
}

fn parse(game: &AnyGame, text: &str, plies: Option<usize>) -> Result<String> {
    let (mut position, mut line) = (game.start(), String::new());
    for (number, word) in
        (1..).zip(game.moves_in(text).split_whitespace().take(plies.unwrap_or(usize::MAX)))
    {
        let place = |error: Error| error.at(format_args!("move {number} of {}", game.spec()));
        extend(&mut position, &mut line, word).map_err(place)?;
    }
    match position.outcome() {
        Some(_) => Err(Error::input(format_args!(
            "the game is over after {}; plies=N keeps only the first N moves",
            quoted(&line)
        ))),
        None => Ok(line),
    }
}

/// One line to each unfinished position that is `plies` moves from the start.
fn enumerate(game: &AnyGame, plies: u32, stop: &Stop) -> Result<Vec<String>> {
    let mut lines = vec![String::new()];
    for _ in 0..plies {
        let (mut longer, mut seen) = (Vec::new(), HashSet::new());
        for line in &lines {
            stop.check()?;
            let position = after(game, line)?;
            for text in position.moves().map_err(|_| too_many())? {
                let (mut child, mut line) = (position.clone(), line.clone());
                extend(&mut child, &mut line, &text)?;
                if child.outcome().is_none() && seen.insert(fingerprint(&child)) {
                    longer.push(line);
                }
                bail_if!(longer.len() > OPENING_LIMIT, too_many());
            }
        }
        lines = longer;
    }
    Ok(lines)
}

/// Stands for a position in a set. Two that differ share one with a chance of 2^-128.
pub(crate) fn fingerprint(position: &Position) -> [u8; 16] {
    let mut hasher = blake3::Hasher::new();
    // Some notations leave out whose turn it is.
    hasher.update(position.text().as_bytes()).update(&[position.turn() as u8]);
    let hash = hasher.finalize();
    std::array::from_fn(|index| hash.as_bytes()[index])
}

fn draw(game: &AnyGame, plies: u32, seed: u64, round: u64) -> Option<String> {
    let mut rng = Rng::from_identity(seed, &[&game.spec(), "opening", &round.to_string()]);
    (0..RANDOM_TRIES).find_map(|_| {
        let (mut position, mut line) = (game.start(), String::new());
        for _ in 0..plies {
            let text = position.random_move(&mut rng)?;
            extend(&mut position, &mut line, &text).ok()?;
        }
        position.outcome().is_none().then_some(line)
    })
}

/// The drawn openings or, if there are none, the quarter in which the win takes longest.
fn balanced(
    lines: Vec<String>,
    game: &AnyGame,
    oracle: &AnyOracle,
    stop: &Stop,
) -> Result<Vec<String>> {
    const DRAWN: Option<u64> = Some(u64::MAX);
    let length = |line: &String| {
        stop.check()?;
        let truth = oracle.evaluate(&after(game, line)?)?;
        Ok(if truth.value == Value::Draw { DRAWN } else { truth.plies })
    };
    let lengths = lines.iter().map(length).collect::<Result<Vec<_>>>()?;
    let mut sorted = lengths.clone();
    sort_by_key(&mut sorted, |&length| Reverse(length));
    let least = if sorted.contains(&DRAWN) {
        DRAWN
    } else {
        sorted.get(lines.len() / 4).copied().flatten()
    };
    if least.is_none() {
        bail!(
            "no opening of {} is a draw, and its solver does not say how long a win takes",
            game.spec()
        );
    }
    let kept = lines.into_iter().zip(lengths).filter(|(_, length)| *length >= least);
    Ok(kept.map(|(line, _)| line).collect())
}
