//! The exact best response to an engine.
//!
//! Against a fixed engine a game is a Markov decision process, in which the opponent minimises the engine's
//! expected score. It is found in `exploration` and solved in `response`.

mod component;
mod exploration;
mod graph;
mod line;
mod regions;
mod response;

use graph::Graph;
use parlour_rules::{AnyGame, Player, Result, Value};
use response::Response;

use crate::Agent;

/// How an engine does from one seat.
#[derive(Clone, Debug, PartialEq)]
pub struct SeatGrade {
    /// What it expects against its best response: 1 for a win, 0.5 for a draw and 0 for a loss.
    pub score: f64,
    /// A shortest line that it may play to a finish below the seat's value. If only endless play falls short,
    /// the line ends where a position repeats.
    pub line: Option<Vec<String>>,
}

/// Grades one engine at one game.
pub struct Auditor<'a> {
    game: &'a AnyGame,
    agent: Agent<'a>,
    /// The graph of a symmetric engine serves both seats.
    shared: Option<(Graph, Response)>,
}

impl<'a> Auditor<'a> {
    /// It does no work yet.
    pub fn new(game: &'a AnyGame, agent: Agent<'a>) -> Self {
        Self { game, agent, shared: None }
    }

    /// Grades the engine in a `seat` that has this `value` under best play.
    ///
    /// # Errors
    /// If the engine fails or makes an illegal move; `Undecided` if the limits run out.
    pub fn grade(&mut self, seat: Player, value: Value) -> Result<SeatGrade> {
        if value == Value::Loss {
            return Ok(SeatGrade { score: 0.0, line: None });
        }
        let (start, limits) = (self.game.start(), self.agent.limits);
        let (graph, mut response) = match self.shared.take() {
            Some(shared) => shared,
            None => {
                let graph = exploration::explore(self.game, &mut self.agent, seat)?;
                let response = Response::new(&graph, self.game.can_repeat(), limits)?;
                (graph, response)
            }
        };
        let root = usize::from(start.turn() == seat);
        let score = response.score(&graph, root, limits)?;
        let states = line::shortest(&graph, root, value, &response.ceilings, limits)?;
        let line = states.map(|states| graph.spell(&start, &states)).transpose()?;
        self.shared = graph.is_symmetric.then_some((graph, response));
        Ok(SeatGrade { score, line })
    }
}
