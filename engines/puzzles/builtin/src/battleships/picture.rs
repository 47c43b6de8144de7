//! The two seas side by side, each with its ships and the shots that fell on it.

use parlour_rules::Player;
use parlour_rules::drawing::{Mark, Point, Shape, Tone};

use super::{Battleships, Sea};

const CELL: f64 = 0.6;

impl Battleships {
    pub(super) fn picture(&self, seas: &[Sea; 2]) -> Vec<Mark> {
        Player::BOTH.into_iter().flat_map(|owner| self.sea_marks(seas, owner)).collect()
    }

    fn sea_marks(&self, seas: &[Sea; 2], owner: Player) -> Vec<Mark> {
        let (side, left) = (self.size as f64, (owner.index() * (self.size + 2)) as f64);
        let at = |across: f64, down: f64| -> Point { (CELL * (left + across), CELL * down) };
        let in_cell = |cell: usize, part: f64| {
            at((cell % self.size) as f64 + part, (cell / self.size) as f64 + part)
        };
        let label = |middle, text| Mark::text(middle, 0.3, text, Tone::Muted);
        let mut marks =
            vec![label(at(side / 2.0, side + 0.7), format!("the {owner} player's fleet"))];
        for line in (0..=self.size).map(|line| line as f64) {
            let rules = [
                Mark::line(at(line, 0.0), at(line, side)),
                Mark::line(at(0.0, line), at(side, line)),
            ];
            marks.extend(rules.map(|rule| rule.stroked(Tone::Faint, 0.03)));
        }
        for (line, letter) in (0..self.size).zip('a'..) {
            marks.push(label(at(line as f64 + 0.5, -0.5), letter.into()));
            marks.push(label(at(-0.5, line as f64 + 0.5), (line + 1).to_string()));
        }
        let fleet = &seas[owner.index()].fleet;
        for ship in fleet {
            let (near, far) = (in_cell(ship.bow, 0.1), in_cell(ship.stern, 0.9));
            let hull = Shape::Polygon(vec![near, (far.0, near.1), far, (near.0, far.1)]);
            marks.push(Mark::new(hull).filled(Tone::Faint).stroked(Tone::Ink, 0.04));
        }
        let salvos = &seas[(!owner).index()].salvos;
        for (number, salvo) in (1..).zip(salvos) {
            let is_latest = number == salvos.len() && Self::mover(seas) == owner;
            for &shot in &salvo.shots {
                let is_hit = fleet.iter().any(|ship| self.hull(*ship).has(shot));
                let disc = Mark::disc(in_cell(shot, 0.5), if is_hit { 0.17 } else { 0.07 });
                marks.push(disc.filled(if is_latest { Tone::Accent } else { Tone::Ink }));
            }
        }
        marks
    }
}
