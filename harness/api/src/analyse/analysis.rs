//! What `analyse` finds, for programs and for people.

use std::fmt::{self, Display};

use parlour_rules::text::printable;
use serde::Serialize;

use crate::columns::aligned;
use crate::{Search, Valuation};

/// One game, move by move. It serialises as the JSON of `parlour analyse`.
///
/// ```
/// # use parlour_api as parlour;
/// let mut request = parlour::AnalyseRequest::new("nim:heaps=1-2");
/// request.start.moves = Some("1:1 2:2".into());
/// let analysis = parlour::Parlour::default().analyse(&request)?;
/// assert_eq!((analysis.result, analysis.reason), (Some("0-1"), Some("rules")));
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The spec, with every key.
    pub game: String,
    /// The first player's name, if the record gives it.
    pub first: Option<String>,
    /// The second player's.
    pub second: Option<String>,
    /// `1-0`, `0-1` or `1/2-1/2`, if the game has ended.
    pub result: Option<&'static str>,
    /// Why it ended, in the words of `games.csv`.
    pub reason: Option<&'static str>,
    /// The engine that was asked where the solver gave no verdict.
    pub engine: String,
    /// In the order of play.
    pub moves: Vec<MoveAnalysis>,
    /// The last position.
    pub end: Valuation,
}

/// One move of an [`Analysis`]. Values are for the side that makes it.
///
/// ```
/// # use parlour_api as parlour;
/// let mut request = parlour::AnalyseRequest::new("nim:heaps=1-2");
/// request.start.moves = Some("1:1 2:2".into());
/// let analysis = parlour::Parlour::default().analyse(&request)?;
/// assert_eq!(analysis.moves[0].before.value, "win");
/// assert_eq!(analysis.moves[0].better.as_deref(), Some("2:1"));
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveAnalysis {
    /// From 1.
    pub ply: usize,
    /// `first` or `second`.
    pub player: String,
    /// As the record spells it.
    #[serde(rename = "move")]
    pub text: String,
    /// What the position was worth.
    pub before: Valuation,
    /// What the move is worth.
    #[serde(flatten)]
    pub after: Valuation,
    /// Whether it threw away a win or a draw, if that is known.
    pub mistake: Option<bool>,
    /// For a mistake, a move that provably keeps the value.
    pub better: Option<String>,
    /// The engine's choice, where the solver gives no verdict or no better move.
    pub engine_move: Option<String>,
    /// The engine's search of the position before the move, if it was asked.
    pub search: Option<Search>,
}

impl Display for Analysis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut title = vec![self.game.clone()];
        for (seat, name) in [("first", &self.first), ("second", &self.second)] {
            title.extend(name.as_ref().map(|name| format!("{seat}: {}", printable(name))));
        }
        let reason = self.reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
        title.extend(self.result.map(|result| format!("{result}{reason}")));

        let mut rows =
            vec![["ply", "player", "move", "value for the player", ""].map(String::from)];
        rows.extend(self.moves.iter().map(|one| {
            let note = one.note(&printable(&self.engine));
            [one.ply.to_string(), one.player.clone(), one.text.clone(), one.after.to_string(), note]
        }));
        let mut lines = vec![title.join("  "), aligned(&rows)];
        if self.reason != Some("rules") {
            lines.push(format!(
                "then, {} player to move: {}",
                self.end.to_move.as_deref().unwrap_or_default(),
                self.end
            ));
        }
        let count = |wanted| self.moves.iter().filter(|one| one.mistake == wanted).count();
        let (mistakes, open) = (count(Some(true)), count(None));
        let advice = if open > 0 { " (--time-limit allows longer)" } else { "" };
        lines.push(format!("mistakes: {mistakes}; moves without a verdict: {open}{advice}"));
        formatter.write_str(&lines.join("\n"))
    }
}

impl MoveAnalysis {
    fn note(&self, engine: &str) -> String {
        let value = &self.before.value;
        let mistake = (self.mistake == Some(true)).then(|| format!("?? throws away a {value}"));
        let better = self.better.as_ref().map(|better| format!("{better} keeps it"));
        let advice = self.engine_move.as_ref().map(|own| match *own == self.text {
            true => format!("{engine} agrees"),
            false => format!("{engine} prefers {own}"),
        });
        [mistake, better, advice].into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}
