//! The board as players see it: x's pits below from left to right, and o's above from right to left.

use parlour_games_common::grid::letter;
use parlour_rules::Player;
use parlour_rules::drawing::{Mark, Tone};

use super::sowing::seeds_in;
use super::{Mancala, State, pit_name};

impl Mancala {
    /// The pits of `player` from left to right.
    fn shown(&self, player: Player) -> impl Iterator<Item = usize> {
        (0..self.pits)
            .map(move |place| if player == Player::First { place } else { self.pits - 1 - place })
    }

    pub(super) fn as_text(&self, state: &State) -> String {
        let names = |player| {
            String::from_iter(self.shown(player).map(|pit| format!("{:>4}", pit_name(player, pit))))
        };
        let seeds = |player| {
            let (row, store) = state.side(player);
            let pits: String =
                self.shown(player).map(|pit| format!("{:4}", seeds_in(row, pit))).collect();
            format!("{pits}   {} has {store}", letter(player))
        };
        [names(Player::Second), seeds(Player::Second), seeds(Player::First), names(Player::First)]
            .join("\n")
    }

    pub(super) fn marks(&self, before: &State, state: &State) -> Vec<Mark> {
        let mut marks = Vec::new();
        for (player, y, store_x) in
            [(Player::First, 1.0, self.pits as f64 + 0.2), (Player::Second, 0.0, -1.2)]
        {
            let ((row, store), (old_row, old_store)) = (state.side(player), before.side(player));
            let mut hollow = |centre, seeds: usize, is_changed: bool| {
                let (tone, thickness) =
                    if is_changed { (Tone::Accent, 0.08) } else { (Tone::Ink, 0.04) };
                marks.push(Mark::disc(centre, 0.42).filled(Tone::Faint).stroked(tone, thickness));
                marks.push(Mark::text(centre, 0.42, seeds.to_string(), Tone::Ink));
            };
            hollow((store_x, 0.5), store.into(), store != old_store);
            for (x, pit) in self.shown(player).enumerate() {
                let seeds = seeds_in(row, pit);
                hollow((x as f64, y), seeds, seeds != seeds_in(old_row, pit));
            }
            let names =
                self.shown(player).enumerate().map(|(x, pit)| (x as f64, pit_name(player, pit)));
            for (x, name) in names.chain([(store_x, letter(player))]) {
                marks.push(Mark::text((x, 2.4 * y - 0.7), 0.3, name.into(), Tone::Muted));
            }
        }
        marks
    }
}
