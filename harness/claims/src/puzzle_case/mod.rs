//! What a claim says of a puzzle.

mod deciding;
mod stored;

use std::path::{Path, PathBuf};

use parlour_puzzle_check::{path_root, read_strategy};
use parlour_puzzle_rules::arrangement::Choice;
use parlour_puzzle_rules::{Fraction, Kind, Puzzle, Situation, parse_fraction};
use parlour_puzzle_solve::Request;
use parlour_rules::text::quoted;
use parlour_rules::{Error, ErrorKind, Limits, Player, Result, bail, bail_if, unknown_name};

use crate::claim::Claim;
use crate::range::Cases;
use crate::statement::is_impossible;
use crate::template::Bindings;

const OF_SECRETS: &str =
    "steps, within, total, best_moves, winning_moves, best_move_count, secret, replies, strategy";
const OF_PATHS: &str =
    "steps, within, solutions, reachable, best_moves, winning_moves, best_move_count, strategy";
const OF_MATRICES: &str = "value, strategy, player, guarantee, exploitability";
const OF_ARRANGEMENTS: &str = "solutions, solution, optimum";

enum Strategy {
    Knuth,
    File(PathBuf),
    Mix(Vec<Fraction>),
}

/// One case of a claim about a puzzle.
#[derive(Default)]
pub(crate) struct PuzzleCase {
    pub(crate) puzzle: Puzzle,
    pub(crate) position: String,
    secret: Option<String>,
    replies: Option<Vec<u8>>,
    /// The inner `None` is for impossible.
    steps: Option<Option<u64>>,
    within: Option<u64>,
    total: Option<u64>,
    solutions: Option<u128>,
    claims_some: bool,
    solution: Option<Vec<Choice>>,
    optimum: Option<i64>,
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
        if let Cases::Endless { .. } = claim.range.cases {
            return Err(Error::input("a claim about a puzzle needs a range with an end").at(place));
        }
        let text = |key| claim.read(key, bindings, |text| Ok(text.to_owned()));
        let request =
            Request { position: text("position")?, moves: text("moves")?, ..Request::default() };
        let position = request.root(&puzzle).map_err(|error| error.at(place))?;
        let mut question = Self { position, puzzle, ..Self::default() };
        let kind = question.puzzle.kind()?.clone();
        let known = match kind {
            Kind::Secret(_) => OF_SECRETS,
            Kind::Path(_) => OF_PATHS,
            Kind::Matrix(_) => OF_MATRICES,
            Kind::Arrangement(_) => OF_ARRANGEMENTS,
        };
        let keys = claim
            .texts
            .iter()
            .map(|(key, _)| *key)
            .filter(|key| !["position", "moves"].contains(key));
        // The others are read in the light of these two.
        let (early, late): (Vec<_>, Vec<_>) =
            keys.clone().partition(|key| ["secret", "player"].contains(key));
        for key in early.into_iter().chain(late) {
            claim.read(key, bindings, |text| {
                let is_known = known.split(", ").any(|own| own == key);
                bail_if!(!is_known, "a claim about this puzzle takes {known}");
                question.set(&kind, key, text, folder)
            })?;
        }
        if claim.text("secret").is_none() {
            claim.refuse("replies", "this needs a secret")?;
        }
        if claim.text("strategy").is_none() {
            claim.refuse("player guarantee exploitability", "this needs a strategy")?;
        } else {
            let keys = "solutions reachable best_moves winning_moves best_move_count secret";
            claim.refuse(keys, "this does not go with a strategy; give it a claim of its own")?;
        }
        if keys.eq(["secret"]) {
            return Err(Error::input("it claims nothing; give the replies").at(place));
        }
        match (&kind, question.situation(&kind)) {
            (Kind::Secret(_), Err(error)) if error.kind() != ErrorKind::Undecided => {
                Err(error.at(place))
            }
            (_, Ok(situation)) if situation.asked.is_empty() => {
                claim.refuse("secret", "this has no effect without moves").map(|()| question)
            }
            _ => Ok(question),
        }
    }

    fn situation(&self, kind: &Kind) -> Result<Situation> {
        let Kind::Secret(rules) = kind else { bail!("this puzzle has no secret") };
        Situation::read(&**rules, &self.position, self.secret.as_deref())
    }

    fn set(&mut self, kind: &Kind, key: &str, text: &str, folder: &Path) -> Result<()> {
        let fraction = || parse_fraction(text).map(Some);
        let words = || text.split_whitespace().filter(|word| !word.eq_ignore_ascii_case("none"));
        match (key, kind) {
            ("steps", _) if is_impossible(text) => self.steps = Some(None),
            ("steps", _) => {
                let refusal = Error::input("expected a whole number, or impossible");
                self.steps = Some(number(text).or(Err(refusal))?);
            }
            ("within", _) => self.within = number(text)?,
            ("total", _) => self.total = number(text)?,
            ("solutions", Kind::Arrangement(_)) if text.eq_ignore_ascii_case("some") => {
                self.claims_some = true
            }
            ("solutions", _) => self.solutions = number(text)?,
            ("solution", Kind::Arrangement(rules)) => self.solution = Some(rules.parse(text)?),
            ("optimum", Kind::Arrangement(rules)) => {
                bail_if!(
                    rules.objective.is_none(),
                    "this puzzle has nothing to minimise or maximise"
                );
                self.optimum = number(text)?;
            }
            ("reachable", Kind::Path(rules)) if rules.lemma().is_some() => {
                bail!(
                    "this puzzle lists only the moves that can matter, so its positions are not counted"
                );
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
                let replies = words().map(|word| Situation::parse_reply(&**rules, word));
                self.replies = Some(replies.collect::<Result<_>>()?);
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
                let player = Player::BOTH[usize::from(self.is_second)];
                self.strategy = Some(Strategy::Mix(matrix.parse_mix(player, text)?));
            }
            (_, Kind::Secret(_)) if text.eq_ignore_ascii_case("knuth") => {
                self.strategy = Some(Strategy::Knuth)
            }
            _ => {
                let file = folder.join(text);
                read_strategy(&self.puzzle, &self.position, &file, &Limits::default())?;
                self.strategy = Some(Strategy::File(file));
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
            Kind::Matrix(_) | Kind::Arrangement(_) => Ok(text.into()),
        }
    }
}
