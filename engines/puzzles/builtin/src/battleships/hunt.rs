//! Hunt and target: shoot at random until a salvo hits, and then in line with its shots.

use parlour_puzzle_rules::{HiddenEngine, HiddenEngineEntry, HiddenGame};
use parlour_rules::{Result, Rng, Turn};

use super::{Battleships, Cells, Order, Sea};

pub(crate) fn entry() -> HiddenEngineEntry {
    let summary = "battleships: shoots at random until it hits, and then in line with the hits";
    HiddenEngineEntry::new("hunt", summary, &[], |_: &Battleships, _, _| Ok(Hunt))
}

#[derive(Clone)]
struct Hunt;

impl HiddenEngine<Battleships> for Hunt {
    fn choose(&mut self, game: &Battleships, sea: &Sea, turn: &mut Turn<'_>) -> Result<Order> {
        Ok(if sea.fleet.is_empty() {
            game.random_move(sea, turn.rng)
        } else {
            salvo(game, sea, turn.rng)
        })
    }
}

/// A berth whose every cell may have been hit is taken for a wreck, and no ship touches a wreck.
pub(super) fn salvo(game: &Battleships, sea: &Sea, rng: &mut Rng) -> Order {
    let shot = sea.shot();
    let possible = |length: usize| {
        let waters = game.waters(sea, length);
        game.berths[length].iter().filter(move |berth| (berth.hull - waters).is_empty())
    };
    let wrecks =
        (2..game.berths.len()).flat_map(possible).filter(|berth| (berth.hull - shot).is_empty());
    let near_wrecks = wrecks.fold(Cells::default(), |near, berth| near | berth.halo);

    let mut worth = vec![0; game.size * game.size];
    for berth in
        (1..game.berths.len()).filter(|&length| game.afloat(sea, length) > 0).flat_map(possible)
    {
        let own =
            if berth.hull.meets(near_wrecks) { 1 } else { 2 + (berth.hull & shot).count() as i64 };
        berth.hull.iter().for_each(|cell| worth[cell] = own.max(worth[cell]));
    }
    game.best_salvo(sea, rng, Some(&worth))
}
