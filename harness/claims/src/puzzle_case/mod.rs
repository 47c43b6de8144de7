//! What a claim says of a puzzle.

mod deciding;

use std::path::{Path, PathBuf};

use parlour_files::Placed;
use parlour_puzzle_check::{path_root, read_strategy};
use parlour_puzzle_rules::{Fraction, Kind, Puzzle, Situation, parse_fraction};
use parlour_puzzle_solve::Request;
use parlour_rules::text::quoted;
use parlour_rules::{Error, ErrorKind, Limits, Player, Result, unknown_name};

use crate::claim::{Claim, read};
use crate::range::Range;
use crate::template::{Bindings, fill};

const OF_SECRETS: [&str; 9] = [
    "steps",
    "within",
    "total",
    "best_moves",
    "winning_moves",
    "best_move_count",
    "secret",
    "replies",
    "strategy",
];
const OF_PATHS: [&str; 8] = [
    "steps",
    "within",
    "solutions",
    "reachable",
    "best_moves",
    "winning_moves",
    "best_move_count",
    "strategy",
];
const OF_MATRICES: [&str; 5] = ["value", "strategy", "player", "guarantee", "exploitability"];

enum Strategy {
    Knuth,
    File(PathBuf),
    Mix(Vec<Fraction>),
}

/// One case of a claim about a puzzle.
#[derive(Default)]
pub(crate) struct PuzzleCase {
    puzzle: Puzzle,
    position: String,
    secret: Option<String>,
    replies: Option<Vec<u8>>,
    /// The inner `None` is for impossible.
    steps: Option<Option<u64>>,
    within: Option<u64>,
    total: Option<u64>,
    solutions: Option<u128>,
    reachable: Option<u64>,
    best_moves: Option<Vec<String>>,
    best_move_count: Option<usize>,
    strategy: Option<Strategy>,
    is_second: bool,
    value: Option<Fraction>,
    guarantee: Option<Fraction>,
    exploitability: Option<Fraction>,
}

fn number<T: std::str::FromStr>(text: &str) -> Result<Option<T>> {
    text.trim().parse().map(Some).map_err(|_| Error::input("expected a whole number"))
}

impl PuzzleCase {
    pub(crate) fn new(claim: &Claim, puzzle: Puzzle, bindings: &Bindings) -> Result<Self> {
        let Claim { place, folder, .. } = claim;
        if let Range::Endless { .. } = claim.range {
            return Err(Error::input("a claim about a puzzle needs a range with an end").at(place));
        }
        let text = |field| read(field, bindings, |text| Ok(text.to_owned()));
        let request = Request {
            position: text(&claim.position)?,
            moves: text(&claim.moves)?,
            ..Request::default()
        };
        let mut fields = Vec::new();
        for (key, Placed { value, place }) in &claim.assertions {
            fields.push((*key, fill(value, bindings).map_err(|error| error.at(place))?, place));
        }
        let field = |key: &str| fields.iter().find(|(own, ..)| *own == key);
        let mut question = Self {
            position: request.root(&puzzle).map_err(|error| error.at(place))?,
            puzzle,
            ..Self::default()
        };
        let kind = question.puzzle.kind()?.clone();
        let known: &[&str] = match kind {
            Kind::Secret(_) => &OF_SECRETS,
            Kind::Path(_) => &OF_PATHS,
            Kind::Matrix(_) => &OF_MATRICES,
        };
        // The others are read in the light of these two.
        let (early, late): (Vec<_>, Vec<_>) =
            fields.iter().partition(|(key, ..)| ["secret", "player"].contains(key));
        for (key, text, place) in early.into_iter().chain(late) {
            let read = match known.contains(key) {
                true => question.set(&kind, key, text, folder),
                false => Err(Error::input(format_args!(
                    "a claim about this puzzle takes {}",
                    known.join(", ")
                ))),
            };
            read.map_err(|error| error.at(place))?;
        }
        let needs = [
            ("replies", "secret"),
            ("player", "strategy"),
            ("guarantee", "strategy"),
            ("exploitability", "strategy"),
        ];
        for (key, needed) in needs {
            if let (Some((.., place)), None) = (field(key), field(needed)) {
                return Err(Error::input(format_args!("this needs a {needed}")).at(place));
            }
        }
        let of_the_best =
            ["solutions", "reachable", "best_moves", "winning_moves", "best_move_count", "secret"];
        if let (Some((.., place)), Some(_)) =
            (of_the_best.into_iter().find_map(field), field("strategy"))
        {
            return Err(Error::input(
                "this does not go with a strategy; give it a claim of its own",
            )
            .at(place));
        }
        if fields.iter().all(|(key, ..)| *key == "secret") {
            return Err(Error::input("it claims nothing; give the replies").at(place));
        }
        match (&kind, question.situation(&kind)) {
            (Kind::Secret(_), Err(error)) if error.kind() != ErrorKind::Undecided => {
                Err(error.at(place))
            }
            _ => Ok(question),
        }
    }

    fn situation(&self, kind: &Kind) -> Result<Situation> {
        let Kind::Secret(rules) = kind else {
            return Err(Error::input("this puzzle has no secret"));
        };
        Situation::read(&**rules, &self.position, self.secret.as_deref())
    }

    fn set(&mut self, kind: &Kind, key: &str, text: &str, folder: &Path) -> Result<()> {
        let fraction = || parse_fraction(text).map(Some);
        let words = || text.split_whitespace().filter(|word| !word.eq_ignore_ascii_case("none"));
        match (key, kind) {
            ("steps", _)
                if ["impossible", "none"].iter().any(|word| word.eq_ignore_ascii_case(text)) =>
            {
                self.steps = Some(None)
            }
            ("steps", _) => {
                self.steps = Some(
                    number(text)
                        .map_err(|_| Error::input("expected a whole number, or impossible"))?,
                )
            }
            ("within", _) => self.within = number(text)?,
            ("total", _) => self.total = number(text)?,
            ("solutions", _) => self.solutions = number(text)?,
            ("reachable", Kind::Path(rules)) if rules.lemma().is_some() => {
                return Err(Error::input(
                    "this puzzle lists only the moves that can matter, so its positions are not counted",
                ));
            }
            ("reachable", _) => self.reachable = number(text)?,
            ("best_move_count", _) => self.best_move_count = number(text)?,
            ("best_moves" | "winning_moves", _) => {
                let spell =
                    |word| self.spelling(kind, word).map_err(|error| error.at(quoted(word)));
                self.best_moves = Some(words().map(spell).collect::<Result<_>>()?);
            }
            ("secret", Kind::Secret(rules)) => {
                self.secret = Some(rules.secret_text(rules.parse_secret(text)?))
            }
            ("replies", Kind::Secret(rules)) => {
                self.replies = Some(
                    words()
                        .map(|word| Situation::parse_reply(&**rules, word))
                        .collect::<Result<_>>()?,
                );
            }
            ("value", _) => self.value = fraction()?,
            ("guarantee", _) => self.guarantee = fraction()?,
            ("exploitability", _) => self.exploitability = fraction()?,
            ("player", _) => {
                let seats = ["first", "second"];
                let seat = seats.iter().position(|seat| seat.eq_ignore_ascii_case(text));
                self.is_second = seat.ok_or_else(|| unknown_name("value", text, seats))? == 1;
            }
            (_, Kind::Matrix(matrix)) => {
                self.strategy = Some(Strategy::Mix(
                    matrix.parse_mix(Player::BOTH[usize::from(self.is_second)], text)?,
                ));
            }
            (_, Kind::Secret(_)) if text.eq_ignore_ascii_case("knuth") => {
                self.strategy = Some(Strategy::Knuth)
            }
            _ => {
                read_strategy(
                    &self.puzzle,
                    &self.position,
                    &folder.join(text),
                    &Limits::default(),
                )?;
                self.strategy = Some(Strategy::File(folder.join(text)));
            }
        }
        Ok(())
    }

    /// A move as the puzzle lists it: in its standard spelling, and the one that stands for its kind.
    fn spelling(&self, kind: &Kind, text: &str) -> Result<String> {
        match kind {
            Kind::Secret(rules) => {
                let (situation, query) = (self.situation(kind)?, rules.parse_query(text)?);
                let symmetry = rules.symmetry(&situation.secrets, &situation.asked);
                Ok(rules.query_text(&symmetry.map(|canonical| canonical(&query)).unwrap_or(query)))
            }
            Kind::Path(rules) => {
                Ok(rules.play(&path_root(&**rules, &self.position)?, text)?.0.text)
            }
            Kind::Matrix(_) => Ok(text.into()),
        }
    }
}
