//! How far from perfect the engines played a solved game.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::numbers::share;
use crate::standings::Standings;
use crate::tally::{Grades, MistakeCount};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Grading {
    /// In the order of the standings.
    pub(crate) engines: Vec<EngineGrades>,
    /// Whether distances are those of best play. Otherwise the solver gave none, and they are the
    /// moves that had been made.
    #[serde(skip)]
    pub(crate) true_distances: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct EngineGrades {
    pub(crate) engine: String,
    /// Its place in the tournament's list.
    #[serde(skip)]
    pub(crate) number: usize,
    pub(crate) moves: u64,
    /// The share of all its moves that threw away a win or a draw.
    pub(crate) mistake_share: Option<f64>,
    pub(crate) moves_in_won: u64,
    pub(crate) wins_thrown: u64,
    pub(crate) moves_in_drawn: u64,
    pub(crate) draws_thrown: u64,
    pub(crate) won_positions: u64,
    pub(crate) converted: u64,
    pub(crate) converted_share: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) points_lost: Option<u64>,
    #[serde(skip)]
    pub(crate) by_distance: BTreeMap<u64, MistakeCount>,
}

impl Grading {
    /// `None` if no game was graded.
    pub(super) fn new(mut grades: BTreeMap<usize, Grades>, standings: &Standings) -> Option<Self> {
        let true_distances = grades.values().any(|grades| !grades.by_distance.is_empty());
        let mut engines = Vec::new();
        for row in &standings.rows {
            let Some(grades) = grades.remove(&row.number) else { continue };
            let mistakes = grades.in_won.mistakes + grades.in_drawn.mistakes;
            engines.push(EngineGrades {
                engine: row.engine.clone(),
                number: row.number,
                moves: grades.moves,
                mistake_share: share(mistakes, grades.moves),
                moves_in_won: grades.in_won.moves,
                wins_thrown: grades.in_won.mistakes,
                moves_in_drawn: grades.in_drawn.moves,
                draws_thrown: grades.in_drawn.mistakes,
                won_positions: grades.won_positions,
                converted: grades.converted,
                converted_share: share(grades.converted, grades.won_positions),
                points_lost: grades.points_lost,
                by_distance: if true_distances { grades.by_distance } else { grades.by_moves_made },
            });
        }
        (!engines.is_empty()).then_some(Self { engines, true_distances })
    }
}
