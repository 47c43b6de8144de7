//! The edges of the board in a picture, each in the colour of the player who must reach it.

use parlour_rules::drawing::Shape;
use parlour_rules::{Cell, Player};

/// How far the edges reach from the centres of the outer cells, in cells.
const REACH: f64 = 0.9;

/// A band along each side, from an acute corner of the board to an obtuse one.
pub(crate) fn rims(cells: &[Cell], columns: usize) -> Vec<(Player, Shape)> {
    let rows = cells.len() / columns;
    let mut rims = Vec::new();
    // The far sides are the near ones after a half turn.
    for (sign, turn) in [(1.0, 0), (-1.0, 3)] {
        let cell = |place: usize| &cells[if turn == 0 { place } else { cells.len() - 1 - place }];
        let beyond = |place: usize, along: f64, down: f64| {
            let ((x, y), reach) = (cell(place).centre, sign * REACH);
            (x + reach * (along + down / 2.0), y + reach * down * 0.75_f64.sqrt())
        };
        for (colour, count, stride, corners, way) in [
            (Player::First, columns, 1, [5, 0, 1], 1.0),
            (Player::Second, rows, columns, [5, 4, 3], -1.0),
        ] {
            let zigzag = |step| corners.map(|at| cell(step * stride).corners()[(at + turn) % 6]);
            let mut points: Vec<_> = (0..count).flat_map(zigzag).collect();
            // The two sides share the last edge of the cell in the obtuse corner.
            if let [.., before, last] = &mut points[..] {
                *last = (before.0.midpoint(last.0), before.1.midpoint(last.1));
            }
            points.extend([beyond((count - 1) * stride, way, -way), beyond(0, -1.0, -1.0)]);
            rims.push((colour, Shape::Polygon(points)));
        }
    }
    rims
}
