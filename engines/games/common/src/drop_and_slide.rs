//! What the games share in which pieces are dropped and then slid. A move is the set of the cells that
//! change: one for a drop, two for a slide.

use parlour_rules::{Error, Player, Result, bail, bail_if};

use crate::bit_sets::members;
use crate::grid::{Grid, letter};

/// How such moves are made on a page.
pub const CLICKS: &str = "Click an empty cell to drop a piece there: b2. To slide a piece, drag it, or \
    click it and then its new cell: b2-b3.";

/// The names of a board's cells.
pub trait Naming {
    fn read(&self, text: &str) -> Result<usize>;
    fn write(&self, cell: usize, text: &mut String);

    fn name(&self, cell: usize) -> String {
        let mut text = String::new();
        self.write(cell, &mut text);
        text
    }
}

impl Naming for Grid {
    fn read(&self, text: &str) -> Result<usize> {
        self.parse_cell(text)
    }

    fn write(&self, cell: usize, text: &mut String) {
        self.write_cell(cell, text);
    }
}

/// The pieces of the side whose piece goes next, and of the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pieces {
    pub movers: u64,
    pub waiters: u64,
    pub mover: Player,
}

impl Pieces {
    pub const NONE: Self = Self { movers: 0, waiters: 0, mover: Player::First };

    pub fn parse(grid: Grid, text: &str) -> Result<Self> {
        let mut sets = [0; 2];
        let mover = grid.parse_position(text, |cell, player| sets[player.index()] |= 1 << cell)?;
        Ok(Self { movers: sets[mover.index()], waiters: sets[(!mover).index()], mover })
    }

    #[inline]
    pub fn taken(&self) -> u64 {
        self.movers | self.waiters
    }

    /// How many pieces x has, and o.
    pub fn counts(&self) -> [u32; 2] {
        let counts = [self.movers.count_ones(), self.waiters.count_ones()];
        Player::BOTH.map(|player| counts[usize::from(player != self.mover)])
    }

    /// Whether the sides can have dropped all these in turn, x first.
    pub fn are_dropped_in_turn(&self) -> bool {
        let [x, o] = self.counts();
        x == o + self.mover.index() as u32
    }

    #[inline]
    pub fn owner(&self, cell: usize) -> Option<Player> {
        let sides = [(self.movers, self.mover), (self.waiters, !self.mover)];
        sides.into_iter().find(|(set, _)| set >> cell & 1 == 1).map(|(_, player)| player)
    }

    /// After the mover has changed these cells and taken those pieces.
    #[inline]
    pub fn after(&self, change: u64, captured: u64) -> Self {
        Self { movers: self.waiters ^ captured, waiters: self.movers ^ change, mover: !self.mover }
    }

    pub fn mapped(&self, map: impl Fn(u64) -> u64) -> Self {
        Self { movers: map(self.movers), waiters: map(self.waiters), ..*self }
    }

    pub fn parse_drop(&self, names: &impl Naming, text: &str) -> Result<u64> {
        bail_if!(text.contains('-'), "pieces slide only after all are dropped");
        let cell = 1 << names.read(text)?;
        if cell & self.taken() == 0 { Ok(cell) } else { Err(Error::input("the cell is taken")) }
    }

    /// `reach` gives the cells to which a piece may go from a cell, if they are empty.
    pub fn parse_slide(
        &self,
        names: &impl Naming,
        text: &str,
        reach: impl Fn(usize) -> u64,
    ) -> Result<u64> {
        let no_slide =
            || Error::input("all pieces are dropped; write a slide as two cells with - between");
        let (from, to) = text.split_once('-').ok_or_else(no_slide)?;
        let (from, to) = (names.read(from)?, names.read(to)?);
        if self.movers >> from & 1 == 0 {
            let (mover, from) = (letter(self.mover), names.name(from));
            bail!("{mover} has no piece on {from}");
        }
        bail_if!(reach(from) >> to & 1 == 0, "a piece slides one step");
        bail_if!(self.taken() >> to & 1 == 1, "{} is taken", names.name(to));
        Ok(1 << from | 1 << to)
    }

    pub fn write_move(&self, names: &impl Naming, change: u64, text: &mut String) {
        if let Some(from) = members(change & self.movers).next() {
            names.write(from, text);
            text.push('-');
        }
        members(change & !self.movers).for_each(|to| names.write(to, text));
    }

    /// Each slide of a mover to a cell of `open` that `reach` gives for its cell.
    #[inline]
    pub fn slides(&self, open: u64, reach: impl Fn(usize) -> u64) -> impl Iterator<Item = u64> {
        members(self.movers)
            .flat_map(move |from| members(reach(from) & open).map(move |to| 1 << from | 1 << to))
    }
}

/// The text of a drop on each of so many `cells`, and then of each slide that `reach` allows.
pub fn drops_and_slides(
    names: &impl Naming,
    cells: usize,
    reach: impl Fn(usize) -> u64,
) -> Vec<String> {
    let slides = |from| {
        members(reach(from)).map(move |to| format!("{}-{}", names.name(from), names.name(to)))
    };
    (0..cells).map(|cell| names.name(cell)).chain((0..cells).flat_map(slides)).collect()
}

/// The error for counts that no turns can give.
pub fn out_of_turn([x, o]: [u32; 2], mover: Player) -> Error {
    let mover = letter(mover);
    Error::input(format_args!(
        "x has {x} pieces and o has {o}, with {mover} to move; they drop in turn, x first"
    ))
}

pub fn already_won(mover: Player) -> Error {
    Error::input(format_args!("{} is to move, but has already won", letter(mover)))
}
