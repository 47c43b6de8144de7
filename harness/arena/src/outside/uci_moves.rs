//! UCI says nothing of any game but chess, so moves go as the public engines of each game take them.

use parlour_rules::{AnyGame, Position};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Spelling {
    /// The game's own notation.
    #[default]
    Own,
    /// Sanmill's Morris, where taking a man is a move of its own.
    CapturesApart,
    /// Aalina's Oware, where the moves are one word.
    RunTogether,
}

impl Spelling {
    pub(super) fn of(game: &AnyGame) -> Self {
        match game.spec().split(':').next() {
            Some("morris") => Self::CapturesApart,
            Some("mancala") => Self::RunTogether,
            _ => Self::Own,
        }
    }

    pub(super) fn write(self, history: &str, line: &mut String) {
        match self {
            Self::Own => line.push_str(history),
            Self::CapturesApart => line.push_str(&history.replace('x', " x")),
            Self::RunTogether => line.extend(history.split(' ')),
        }
    }

    /// The first parts of those moves in `position` that take two searches.
    pub(super) fn first_parts(self, position: &Position) -> Vec<String> {
        let moves = (self == Self::CapturesApart).then(|| position.moves().ok()).flatten();
        moves.iter().flatten().filter_map(|text| Some(text.split_once('x')?.0.into())).collect()
    }
}
