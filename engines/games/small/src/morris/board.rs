//! The rings of the board. A set of points has a byte for each ring, from the outermost, and a bit for
//! each point of a ring, clockwise from the middle of its top.

use parlour_games_common::arrays::from_fn;
use parlour_games_common::bit_sets::members;
use parlour_games_common::drop_and_slide::Naming;
use parlour_games_common::grid::{Grid, SYMMETRIES};
use parlour_games_common::symmetries::SetMaps;
use parlour_rules::{Error, Result};

pub(super) type Set = u32;

/// The square's symmetries, with and without turning the rings inside out.
pub(super) const ALL_SYMMETRIES: usize = 2 * SYMMETRIES;
pub(super) const MIDDLES: Set = 0x55_55_55;
pub(super) const CORNERS: Set = 0xaa_aa_aa;
const TOPS: Set = 0x01_01_01;
/// From the centre to each point of a ring of radius 1.
const RING: [(isize, isize); 8] =
    [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

#[inline]
pub(super) fn clockwise(set: Set) -> Set {
    set << 1 & !(TOPS << 8) | set >> 7 & TOPS
}

#[inline]
pub(super) fn anticlockwise(set: Set) -> Set {
    set >> 1 & !(TOPS << 7) | (set & TOPS) << 7
}

pub(super) struct Board {
    pub(super) rings: usize,
    pub(super) all: Set,
    /// The square on whose cells the points stand, and take their names.
    pub(super) grid: Grid,
    /// The cell of each point.
    pub(super) cells: Vec<usize>,
    /// The middles, if three of them make a line from ring to ring.
    spoke_mills: Set,
    maps: SetMaps<Set>,
}

impl Board {
    pub(super) fn new(rings: usize) -> Self {
        let grid = Grid::square(2 * rings + 1);
        let cell = |point: usize| {
            let (radius, (right, down)) = ((rings - point / 8) as isize, RING[point % 8]);
            grid.step(grid.cells() / 2, (radius * right, radius * down)).unwrap_or(0)
        };
        let cells: Vec<_> = (0..8 * rings).map(cell).collect();
        let image = |symmetry, point: usize| {
            cells.iter().position(|&cell| cell == grid.image(symmetry, cells[point])).unwrap_or(0)
        };
        let maps = SetMaps::new(cells.len(), &image);
        let spoke_mills = if rings == 3 { MIDDLES } else { 0 };
        Self { rings, all: (1 << cells.len()) - 1, grid, cells, spoke_mills, maps }
    }

    pub(super) fn point_at(&self, cell: usize) -> Option<usize> {
        self.cells.iter().position(|&own| own == cell)
    }

    /// The points in the order of a position's text.
    pub(super) fn in_reading_order(&self) -> impl Iterator<Item = usize> {
        (0..self.grid.cells()).filter_map(|cell| self.point_at(cell))
    }

    #[inline]
    pub(super) fn neighbours(&self, set: Set) -> Set {
        clockwise(set) | anticlockwise(set) | (set << 8 | set >> 8) & MIDDLES & self.all
    }

    /// The middles whose line from ring to ring has men of `own` on both its other points.
    #[inline]
    pub(super) fn closing_spokes(&self, own: Set) -> Set {
        let (next, last) = (own >> 8 | own << 16, own >> 16 | own << 8);
        next & last & self.spoke_mills
    }

    /// The points that have a line with men of `own` on both its other points.
    #[inline]
    pub(super) fn closing(&self, own: Set) -> Set {
        let (after, before) = (clockwise(own), anticlockwise(own));
        let corners = clockwise(own & after) | anticlockwise(own & before);
        after & before & MIDDLES | corners & CORNERS | self.closing_spokes(own)
    }

    /// The men that a mill may take: those in no mill or, if there are none, all.
    #[inline]
    pub(super) fn removable(&self, men: Set) -> Set {
        let loose = men & !self.closing(men);
        if loose == 0 { men } else { loose }
    }

    #[inline]
    fn inside_out(&self, set: Set) -> Set {
        set.swap_bytes() >> (32 - 8 * self.rings)
    }

    #[inline]
    pub(super) fn image(&self, symmetry: usize, set: Set) -> Set {
        let image = self.maps.image(symmetry, set);
        if symmetry < SYMMETRIES { image } else { self.inside_out(image) }
    }

    #[inline]
    pub(super) fn images(&self, set: Set) -> [Set; ALL_SYMMETRIES] {
        let halves = [self.maps.images(set), self.maps.images(self.inside_out(set))];
        from_fn(|symmetry| halves[symmetry / SYMMETRIES][symmetry % SYMMETRIES])
    }

    /// The pairs of points that a line joins.
    pub(super) fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let later =
            |point: usize| members(self.neighbours(1 << point)).filter(move |&other| other > point);
        (0..self.cells.len()).flat_map(move |point| later(point).map(move |other| (point, other)))
    }
}

impl Naming for Board {
    fn read(&self, text: &str) -> Result<usize> {
        let no_point =
            || Error::input(format_args!("{} is not a point of the board", text.to_lowercase()));
        self.point_at(self.grid.parse_cell(text)?).ok_or_else(no_point)
    }

    fn write(&self, point: usize, text: &mut String) {
        self.grid.write_cell(self.cells[point], text);
    }
}
