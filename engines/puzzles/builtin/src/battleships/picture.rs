//! The two seas side by side, each with its ships and the shots that fell on it.

use parlour_rules::Player;
use parlour_rules::drawing::{Mark, Shape, Tone};

use super::{Battleships, Sea};

impl Battleships {
    pub(super) fn picture(&self, seas: &[Sea; 2]) -> Vec<Mark> {
        Player::BOTH.into_iter().flat_map(|owner| self.sea_marks(seas, owner)).collect()
    }

    fn sea_marks(&self, seas: &[Sea; 2], owner: Player) -> Vec<Mark> {
        let in_cell = |cell, part| self.sheet().in_cell(owner.index(), cell, part);
        let mut marks =
            self.sheet().marks(owner.index(), vec![format!("the {owner} player's fleet")]);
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
