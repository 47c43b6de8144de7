//! What a page needs so that a person can make moves on a game's drawing.

use crate::drawing::Point;

/// Finds a cell or a label of the drawing by its name.
pub type Locate<'a> = dyn Fn(&str) -> Option<Point> + 'a;

/// One way to make a move on the drawing.
#[derive(Clone, Debug, PartialEq)]
pub struct Gesture {
    /// Clicked in turn.
    pub clicks: Vec<Point>,
    /// A line over what the move takes or draws, if there is one. A drag along it makes the move too.
    pub trace: Option<[Point; 2]>,
}

impl Gesture {
    /// One click.
    pub fn at(click: Point, trace: Option<[Point; 2]>) -> Vec<Self> {
        vec![Self { clicks: vec![click], trace }]
    }

    /// A click on each end of a run, in either order, or one click if they are the same.
    pub fn on_ends([one, other]: [Point; 2]) -> Vec<Self> {
        let way = |ends: [Point; 2]| Self { clicks: ends.into(), trace: Some(ends) };
        if one == other { Self::at(one, None) } else { vec![way([one, other]), way([other, one])] }
    }

    /// For a move such as `c3`, `a1-b2` or `a1-d1xb2`: a click on each cell that it names.
    pub fn on_names(text: &str, locate: &Locate<'_>) -> Vec<Self> {
        let clicks = locate(text).map(|cell| vec![cell]);
        let clicks = clicks.or_else(|| text.split(['-', '+', 'x']).map(locate).collect());
        Vec::from_iter(clicks.map(|clicks| Self { clicks, trace: None }))
    }
}

/// A game in words, for a person who has not met it.
#[derive(Clone, Debug)]
pub struct Introduction {
    /// Such as `Hex on 5x5`.
    pub title: String,
    /// Who wins.
    pub aim: String,
    /// How a move is made on the drawing, and how it is written.
    pub moves: &'static str,
    /// What shows each player in the drawing, if anything does.
    pub sides: Option<[&'static str; 2]>,
}

impl Introduction {
    /// For a game with black and white pieces.
    pub fn new(title: String, aim: impl Into<String>, moves: &'static str) -> Self {
        Self { title, aim: aim.into(), moves, sides: Some(["black", "white"]) }
    }

    /// For a game in which both have the same moves, and the last move decides.
    pub fn impartial(title: String, misere: bool, moves: &'static str) -> Self {
        let (kind, result) = if misere { ("Misere ", "loses") } else { ("", "wins") };
        let aim = format!("Whoever moves last {result}.");
        Self { title: format!("{kind}{title}"), aim, moves, sides: None }
    }
}
