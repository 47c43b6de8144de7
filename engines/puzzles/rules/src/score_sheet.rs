//! The picture of a hidden game that has no board: each side's latest moves, in a column.

use parlour_rules::Player;
use parlour_rules::drawing::{Mark, Tone};

const ROWS: usize = 12;
const WIDTH: f64 = 4.4;

#[derive(Default)]
pub(crate) struct ScoreSheet {
    columns: [Vec<String>; 2],
    latest: Option<Player>,
}

impl ScoreSheet {
    pub(crate) fn add(&mut self, mover: Player, text: &str) {
        self.columns[mover.index()].push(text.replace('=', " = "));
        self.latest = Some(mover);
    }

    /// The page is turned when it is full.
    pub(crate) fn marks(&self) -> Vec<Mark> {
        let longest = self.columns.iter().map(Vec::len).max().unwrap_or(0);
        let skipped = longest.saturating_sub(1) / ROWS * ROWS;
        let mut marks =
            vec![Mark::line((-WIDTH / 2.0, 0.35), (1.5 * WIDTH, 0.35)).stroked(Tone::Muted, 0.03)];
        for (player, column) in Player::BOTH.into_iter().zip(&self.columns) {
            let x = WIDTH * player.index() as f64;
            marks.push(Mark::text((x, 0.0), 0.36, format!("{player} player"), Tone::Muted));
            for (row, text) in column.iter().enumerate().skip(skipped) {
                let is_latest = self.latest == Some(player) && row + 1 == column.len();
                let size = (1.5 * WIDTH / text.chars().count() as f64).min(0.4);
                let tone = if is_latest { Tone::Accent } else { Tone::Ink };
                let y = 0.8 + 0.6 * (row - skipped) as f64;
                marks.push(Mark::text((x, y), size, text.clone(), tone));
            }
        }
        marks
    }
}
