use std::fmt::{self, Display};
use std::str::FromStr;

use parlour_rules::text::quoted;
use parlour_rules::{Error, Evaluation, Gain, Result, Score, Value};

/// What a proof asserts about one position. As text it is the position and then its parts, such as
/// `3-4-5 >=w11 *2`. Scores are for the side to move.
///
/// ```
/// # use parlour_files::binary::Fact;
/// let fact: Fact = "1-2-3 =l6 *0".parse()?;
/// assert_eq!((fact.exact().and_then(|score| score.plies()), fact.nimber), (Some(6), Some(0)));
/// # Ok::<(), parlour_rules::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fact {
    /// In the game's notation.
    pub position: String,
    /// `>=S`: the mover can get at least this score.
    pub lower: Option<Score>,
    /// `<=S`: the mover can get no more than this score. `=S` is both bounds.
    pub upper: Option<Score>,
    /// `->P`: the move to this position, and no other, is to justify the lower bound.
    pub next: Option<String>,
    /// `*N`: the Grundy value; in misere play, the misere Grundy value.
    pub nimber: Option<u64>,
    /// `A..B`: the plies of the shortest and of the longest way to finish the game.
    pub lengths: Option<(u64, u64)>,
    /// `@M`: the final lead on points.
    pub margin: Option<i32>,
    /// `~N`: the [wait](Gain::wait) for the part of the margin that is still to come.
    pub wait: Option<u32>,
}

impl Fact {
    /// A fact that says nothing yet.
    pub fn about(position: String) -> Self {
        Self { position, ..Self::default() }
    }

    /// The same with both bounds at `score`. Of a win or a loss without a distance, that is the one
    /// bound which makes it so.
    #[must_use]
    pub fn with_score(self, score: Score) -> Self {
        let lower = (score != Score::LOSS).then_some(score);
        Self { lower, upper: (score != Score::WIN).then_some(score), ..self }
    }

    /// The same with the margin of `evaluation` or, if it has none, with its score.
    #[must_use]
    pub fn with_evaluation(self, evaluation: Evaluation) -> Self {
        let Some(margin) = evaluation.margin else { return self.with_score(evaluation.into()) };
        let wait = evaluation.gain().filter(|&gain| gain != Gain::NONE).map(Gain::wait);
        Self { margin: Some(margin), wait, ..self }
    }

    /// All that a table says of a position with this `lead`, if the fact says that much.
    pub fn gain(&self, lead: Option<i32>) -> Option<Gain> {
        match lead {
            Some(lead) => {
                Some(Gain::new(self.margin?.saturating_sub(lead), self.wait.unwrap_or(0)))
            }
            None => Evaluation::from(self.exact()?).gain(),
        }
    }

    /// Whether it says nothing of its position.
    pub fn is_empty(&self) -> bool {
        let has_number = self.nimber.is_some() || self.lengths.is_some() || self.margin.is_some();
        self.lower.or(self.upper).is_none() && !has_number
    }

    /// The score, if the bounds meet.
    pub fn exact(&self) -> Option<Score> {
        self.lower.filter(|_| self.lower == self.upper)
    }

    /// Win, draw or loss, if the fact settles that.
    pub fn value(&self) -> Option<Value> {
        let lower = self.lower.map_or(Value::Loss, Score::value);
        let by_bounds = (lower == self.upper.map_or(Value::Win, Score::value)).then_some(lower);
        by_bounds.or(self.nimber.map(Value::of_nimber)).or(self.margin.map(Value::of_lead))
    }

    fn read_part(&mut self, part: &str) -> Option<()> {
        if let Some(score) = part.strip_prefix(">=") {
            self.lower = Some(score.parse().ok()?);
        } else if let Some(score) = part.strip_prefix("<=") {
            self.upper = Some(score.parse().ok()?);
        } else if let Some(score) = part.strip_prefix('=') {
            self.lower = Some(score.parse().ok()?);
            self.upper = self.lower;
        } else if let Some(next) = part.strip_prefix("->") {
            self.next = Some(next.into());
        } else if let Some(nimber) = part.strip_prefix('*') {
            self.nimber = Some(nimber.parse().ok()?);
        } else if let Some(margin) = part.strip_prefix('@') {
            self.margin = Some(margin.parse().ok()?);
        } else if let Some(wait) = part.strip_prefix('~') {
            self.wait = Some(wait.parse().ok()?);
        } else {
            let (shortest, longest) = part.split_once("..")?;
            self.lengths = Some((shortest.parse().ok()?, longest.parse().ok()?));
        }
        Some(())
    }
}

impl FromStr for Fact {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let mut parts = line.split(' ');
        let mut fact = Self::about(parts.next().unwrap_or_default().into());
        match parts.try_for_each(|part| fact.read_part(part)) {
            Some(()) => Ok(fact),
            None => Err(Error::failed(format_args!("{} is not a fact", quoted(line)))),
        }
    }
}

impl Display for Fact {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.position)?;
        if let Some(score) = self.exact() {
            write!(formatter, " ={score}")?;
        } else {
            self.lower.map_or(Ok(()), |score| write!(formatter, " >={score}"))?;
            self.upper.map_or(Ok(()), |score| write!(formatter, " <={score}"))?;
        }
        self.next.as_ref().map_or(Ok(()), |next| write!(formatter, " ->{next}"))?;
        self.nimber.map_or(Ok(()), |nimber| write!(formatter, " *{nimber}"))?;
        self.margin.map_or(Ok(()), |margin| write!(formatter, " @{margin}"))?;
        self.wait.map_or(Ok(()), |wait| write!(formatter, " ~{wait}"))?;
        self.lengths
            .map_or(Ok(()), |(shortest, longest)| write!(formatter, " {shortest}..{longest}"))
    }
}

impl serde::Serialize for Fact {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Fact {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
