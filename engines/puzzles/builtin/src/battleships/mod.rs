//! Battleships with salvos, as Holt gives it. Cells are numbered row by row from 0.

mod cells;
pub(crate) mod hunt;
mod layout;
mod picture;
mod rules;
pub(crate) mod sampler;

use cells::Cells;
use parlour_rules::{Player, Rng, sort_by};
pub(crate) use rules::entry;

/// A straight ship, by the cells at its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ship {
    /// Its top or left cell.
    pub bow: usize,
    /// Its bottom or right cell.
    pub stern: usize,
}

/// A legal place for a ship.
#[derive(Clone, Copy, Debug)]
struct Berth {
    ship: Ship,
    length: usize,
    hull: Cells,
    /// The hull and all that touches it.
    halo: Cells,
}

/// A move of [`Battleships`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    /// A side's first move: where its ships lie.
    Place(Vec<Ship>),
    /// Any later one: the cells to shoot at.
    Fire(Vec<usize>),
}

/// The shots of one turn, and the reply.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Salvo {
    /// The cells.
    pub shots: Vec<usize>,
    /// For each hit the length of the ship, the longest first. Which shot hit is not told.
    pub hits: Vec<usize>,
}

/// What one side of [`Battleships`] knows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sea {
    /// Which side it is.
    pub player: Player,
    /// Its own ships. While there are none, its move is to place them.
    pub fleet: Vec<Ship>,
    /// What it has fired.
    pub salvos: Vec<Salvo>,
}

impl Sea {
    fn shot(&self) -> Cells {
        self.salvos.iter().flat_map(|salvo| salvo.shots.iter().copied()).collect()
    }
}

/// Each side hides a fleet, and the first to sink the other's wins.
pub struct Battleships {
    size: usize,
    salvo: usize,
    /// The longest first.
    lengths: Vec<usize>,
    /// By length: where such a ship may lie.
    berths: Vec<Vec<Berth>>,
    /// A layout that is known to be legal.
    spare: Vec<Berth>,
}

impl Battleships {
    /// The cells along a side.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The lengths of a fleet's ships, the longest first.
    pub fn lengths(&self) -> &[usize] {
        &self.lengths
    }

    /// The cells that a side has not shot at.
    pub fn open_cells(&self, sea: &Sea) -> Vec<usize> {
        let shot = sea.shot();
        (0..self.size * self.size).filter(|&cell| !shot.has(cell)).collect()
    }

    /// How many shots a side's next salvo has.
    pub fn shots_due(&self, sea: &Sea) -> usize {
        self.salvo.min(self.size * self.size - sea.shot().count())
    }

    /// The salvo at the open cells of the highest `worth`, with ties at random. Without one, all tie.
    fn best_salvo(&self, sea: &Sea, rng: &mut Rng, worth: Option<&[i64]>) -> Order {
        let mut cells = self.open_cells(sea);
        rng.shuffle(&mut cells);
        if let Some(worth) = worth {
            cells.sort_by_key(|&cell| -worth[cell]);
        }
        cells.truncate(self.salvo);
        Order::Fire(cells)
    }

    fn mover(seas: &[Sea; 2]) -> Player {
        let moves = |sea: &Sea| sea.salvos.len() + usize::from(!sea.fleet.is_empty());
        if moves(&seas[0]) == moves(&seas[1]) { Player::First } else { Player::Second }
    }
}

fn sort_longest_first(lengths: &mut [usize]) {
    sort_by(lengths, |one, other| other.cmp(one));
}
