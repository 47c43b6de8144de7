//! A strategy as a person follows it: what to play after each move of the opponent.

use crate::Value;

/// The nodes are the opponent's turns. One may follow several responses.
#[derive(Clone, Debug)]
pub struct StrategyTree {
    /// What to play before the opponent's first move, which may be nothing.
    pub opening: Response,
    /// For each node, the responses to all his moves.
    pub nodes: Vec<Vec<Response>>,
}

/// What to do after some moves of the opponent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    /// Each is a move of his. The last response of a node may have none, and is then for any other.
    pub after: Vec<String>,
    /// The moves to make in turn: several with extra turns, and none if he moves again.
    pub play: Vec<String>,
    /// What follows.
    pub then: Continuation,
}

/// What follows a [`Response`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Continuation {
    /// The game is over, with this value for the strategy.
    Over(Value),
    /// The node with this number.
    Node(usize),
    /// The same, in a position that is equivalent to the node's, but whose moves have other names.
    Equivalent(usize),
    /// It wins to get one cell of each of these pairs.
    Pairs(Vec<[String; 2]>),
    /// The tree was cut off here.
    Unlisted,
}
