//! What a position or a move is worth, as the commands print it.

use std::fmt::{self, Display};

use parlour_rules::Evaluation;
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Worth {
    pub(crate) value: &'static str,
    plies: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<i32>,
    #[serde(skip)]
    evaluation: Option<Evaluation>,
}

impl Worth {
    pub(crate) fn of(evaluation: Option<Evaluation>) -> Self {
        let value = evaluation.map_or("unknown", |evaluation| evaluation.value.name());
        let (plies, margin) =
            evaluation.map(|known| (known.plies, known.margin)).unwrap_or_default();
        Self { value, plies, margin, evaluation }
    }
}

impl Display for Worth {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.evaluation {
            Some(evaluation) => evaluation.fmt(formatter),
            None => formatter.write_str(self.value),
        }
    }
}
