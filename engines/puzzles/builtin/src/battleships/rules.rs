//! The spec, the moves and their notation.

use parlour_puzzle_rules::{HiddenGame, Puzzle, PuzzleEntry};
use parlour_rules::drawing::Mark;
use parlour_rules::{Error, Key, Outcome, Player, Result, Rng, Status, bail};

use super::{Battleships, Cells, Order, Salvo, Sea, Ship, sort_longest_first};
use crate::lists::{joined, numbers};
use crate::sheet::Sheet;

const LARGEST: u32 = 16;
const FLEET: &str = "fleet:";

pub(crate) fn entry() -> PuzzleEntry {
    let keys = [
        Key::new("size", "10", "cells along a side, up to 16"),
        Key::new("salvo", "3", "shots in a turn"),
        Key::new("fleet", "4-3-3-2-2-2-1-1-1-1", "the lengths of the ships"),
    ];
    let summary = "Sink a hidden fleet first; for tournaments only";
    PuzzleEntry::new("battleships", summary, &keys, |settings| {
        let size = settings.number("size", 3..=LARGEST)?;
        let salvo = settings.number("salvo", 1..=size * size)? as usize;
        let lengths = settings.parsed("fleet", |text| numbers(text, 1..=LARGEST.into()))?;
        let lengths = lengths.iter().map(|&length| length as usize).collect();
        let game = Battleships::new(size as usize, salvo, lengths)?;
        Ok(Puzzle::default().with_contest(game))
    })
}

impl Battleships {
    pub(super) fn hits(&self, seas: &[Sea; 2], shots: &[usize]) -> Vec<usize> {
        let fleet = &seas[(!Self::mover(seas)).index()].fleet;
        let hulls: Vec<_> = fleet.iter().map(|ship| self.hull(*ship)).collect();
        let hit = |&shot: &usize| hulls.iter().find(|hull| hull.has(shot)).map(|hull| hull.count());
        let mut hits: Vec<_> = shots.iter().filter_map(hit).collect();
        sort_longest_first(&mut hits);
        hits
    }

    pub(super) fn sheet(&self) -> Sheet {
        Sheet { size: self.size }
    }

    fn parse_ship(&self, text: &str) -> Result<Ship> {
        let (one, other) = text.split_once('-').unwrap_or((text, text));
        let (one, other) = (self.sheet().parse_cell(one)?, self.sheet().parse_cell(other)?);
        Ok(Ship { bow: one.min(other), stern: one.max(other) })
    }
}

impl HiddenGame for Battleships {
    type State = [Sea; 2];
    type View = Sea;
    type Move = Order;

    fn start(&self) -> Self::State {
        Player::BOTH.map(|player| Sea { player, fleet: Vec::new(), salvos: Vec::new() })
    }

    fn status(&self, seas: &Self::State) -> Status {
        let has_won = |sea: &&Sea| {
            sea.salvos.iter().map(|salvo| salvo.hits.len()).sum::<usize>()
                == self.lengths.iter().sum::<usize>()
        };
        match seas.iter().find(has_won) {
            Some(sea) => Status::Over(Outcome::win(sea.player)),
            None => Status::ToMove(Self::mover(seas)),
        }
    }

    fn view<'a>(&self, seas: &'a Self::State, player: Player) -> &'a Sea {
        &seas[player.index()]
    }

    fn random_move(&self, sea: &Sea, rng: &mut Rng) -> Order {
        if sea.fleet.is_empty() {
            Order::Place(self.random_fleet(rng))
        } else {
            self.best_salvo(sea, rng, None)
        }
    }

    fn play(&self, seas: &mut Self::State, order: &Order) {
        let mover = Self::mover(seas).index();
        match order {
            Order::Place(fleet) => seas[mover].fleet.clone_from(fleet),
            Order::Fire(shots) => {
                let hits = self.hits(seas, shots);
                seas[mover].salvos.push(Salvo { shots: shots.clone(), hits });
            }
        }
    }

    fn parse_move(&self, sea: &Sea, text: &str) -> Result<Order> {
        if sea.fleet.is_empty() {
            let ships = text
                .strip_prefix(FLEET)
                .ok_or_else(|| Error::input("expected a fleet, as in fleet:b2-e2+g4"))?;
            let fleet =
                ships.split('+').map(|ship| self.parse_ship(ship)).collect::<Result<Vec<_>>>()?;
            return self.check_fleet(&fleet).map(|()| Order::Place(fleet));
        }
        let shots = text
            .split('+')
            .map(|cell| self.sheet().parse_cell(cell))
            .collect::<Result<Vec<_>>>()?;
        let due = self.shots_due(sea);
        if shots.len() != due
            || (shots.iter().copied().collect::<Cells>() - sea.shot()).count() != due
        {
            bail!("a salvo is at {due} different cells that were not shot at before");
        }
        Ok(Order::Fire(shots))
    }

    fn move_text(&self, _: &Sea, order: &Order) -> String {
        let ship_text = |&Ship { bow, stern }: &Ship| match bow == stern {
            true => self.sheet().cell_text(bow),
            false => format!("{}-{}", self.sheet().cell_text(bow), self.sheet().cell_text(stern)),
        };
        match order {
            Order::Place(fleet) => format!("{FLEET}{}", joined(fleet.iter().map(ship_text), "+")),
            Order::Fire(shots) => {
                joined(shots.iter().map(|&cell| self.sheet().cell_text(cell)), "+")
            }
        }
    }

    fn marks(&self, seas: &Self::State) -> Vec<Mark> {
        self.picture(seas)
    }

    fn reply_text(&self, seas: &Self::State, order: &Order) -> Option<String> {
        let Order::Fire(shots) = order else { return None };
        let hits = self.hits(seas, shots);
        Some(if hits.is_empty() { "miss".into() } else { joined(hits, "+") })
    }
}
