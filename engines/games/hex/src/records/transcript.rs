//! Turns what happens on a writer's board, where Black and White are colours, into a [`Record`].
//!
//! Black is [`Player::First`] here, and joins top to bottom.

use parlour_catalog::records::{Record, Reflection};
use parlour_games_common::grid::Grid;
use parlour_rules::text::quoted;
use parlour_rules::{Outcome, Player, Result, bail, bail_if};

use crate::board::{LONGEST_SIDE, transposed};
use crate::game::SWAPPED;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Swap {
    /// The stone is mirrored and recoloured.
    Pieces,
    /// The stone stays, and the players trade colours.
    Sides,
}

pub(super) struct Transcript {
    pub(super) record: Record,
    /// Whether the record says that the swap rule holds.
    pub(super) swap_rule: Option<bool>,
    pub(super) grid: Grid,
    stones: Vec<Option<Player>>,
    pub(super) turn: Player,
    pub(super) plies: usize,
    swap: Option<Swap>,
    /// Whether the board or the turn has changed other than by a move.
    is_edited: bool,
}

impl Transcript {
    /// `size` is `11` or `COLUMNSxROWS`.
    pub(super) fn new(size: &str) -> Result<Self> {
        let grid = Grid::parse(size, LONGEST_SIDE)
            .map_err(|error| error.at(format_args!("size {}", quoted(size))))?;
        Ok(Self {
            record: Record::default(),
            swap_rule: None,
            grid,
            stones: vec![None; grid.cells()],
            turn: Player::First,
            plies: 0,
            swap: None,
            is_edited: false,
        })
    }

    pub(super) fn sides_are_traded(&self) -> bool {
        self.swap == Some(Swap::Sides)
    }

    /// Who holds `colour` now.
    pub(super) fn player(&self, colour: Player) -> Player {
        if self.sides_are_traded() { !colour } else { colour }
    }

    pub(super) fn set_stone(&mut self, cell: usize, colour: Option<Player>) {
        self.is_edited |= std::mem::replace(&mut self.stones[cell], colour) != colour;
    }

    pub(super) fn set_turn(&mut self, colour: Player) {
        self.is_edited |= std::mem::replace(&mut self.turn, colour) != colour;
    }

    pub(super) fn place(&mut self, colour: Player, cell: usize) -> Result<()> {
        bail_if!(self.stones[cell].is_some(), "the cell is taken");
        if colour != self.turn && !self.is_edited && self.record.warnings.is_empty() {
            let warning = format!("move {} is out of turn; it is read as written", self.plies + 1);
            self.record.warnings.push(warning);
        }
        self.set_turn(colour);
        self.push(&self.grid.cell_text(self.own_cell(cell)));
        (self.stones[cell], self.turn) = (Some(colour), !colour);
        Ok(())
    }

    pub(super) fn swap(&mut self, kind: Swap) -> Result<()> {
        let taken: Vec<_> = (0..self.grid.cells()).filter(|&c| self.stones[c].is_some()).collect();
        let (&[cell], None) = (&taken[..], self.swap) else {
            bail!("only the second move can be a swap")
        };
        if self.stones[cell] != Some(Player::First) {
            bail!("only Black's first stone can be swapped");
        }
        if kind == Swap::Pieces && !self.grid.is_square() {
            bail!("an oblong board has no mirror image, so only sides can swap");
        }
        self.set_turn(Player::Second);
        self.push("swap");
        (self.swap, self.swap_rule) = (Some(kind), Some(true));
        if kind == Swap::Pieces {
            self.stones[cell] = None;
            self.stones[transposed(self.grid, cell)] = Some(Player::Second);
            self.turn = Player::First;
        } else if self.grid.is_square() {
            let reflection =
                Reflection::new(self.plies, reflect_move, reflect_position, ("swap", "false"));
            self.record.reflection = Some(reflection);
        }
        Ok(())
    }

    pub(super) fn give_up(&mut self, colour: Player, reason: &'static str) {
        self.record.outcome = Some(Outcome::win(!self.player(colour)));
        self.record.reason = Some(reason);
    }

    /// Makes the record point at the position as it is now.
    pub(super) fn set_cursor(&mut self) {
        self.note_edits();
        self.record.cursor = Some((self.plies, self.record.setups.len()));
    }

    pub(super) fn finish(mut self) -> Record {
        self.note_edits();
        let rule = self.swap_rule.map(|rule| format!(",swap={rule}")).unwrap_or_default();
        self.record.game = format!("hex:size={}{rule}", self.grid);
        self.record
    }

    /// Our cell for the writer's, and the reverse. On a square board our swap is of pieces, which is
    /// the mirror image of a swap of sides.
    fn own_cell(&self, cell: usize) -> usize {
        let is_reflected = self.sides_are_traded() && self.grid.is_square();
        if is_reflected { transposed(self.grid, cell) } else { cell }
    }

    fn push(&mut self, text: &str) {
        self.note_edits();
        self.record.push(text);
        self.plies += 1;
    }

    fn note_edits(&mut self) {
        if !std::mem::take(&mut self.is_edited) {
            return;
        }
        let owner = |cell| self.stones[self.own_cell(cell)].map(|colour| self.player(colour));
        let mut text = String::new();
        self.grid.write_position(self.player(self.turn), owner, &mut text);
        if self.sides_are_traded() && !self.grid.is_square() {
            text.push_str(SWAPPED);
        }
        self.record.setups.push((self.plies, text));
    }
}

fn reflect_move(text: &str) -> String {
    let grid = Grid::square(LONGEST_SIDE);
    grid.parse_cell(text)
        .map_or_else(|_| text.into(), |cell| grid.cell_text(transposed(grid, cell)))
}

fn reflect_position(text: &str) -> String {
    let (board, turn) = text.split_once(':').unwrap_or((text, ""));
    let grid = Grid::square(board.len().isqrt());
    let cells = (0..grid.cells()).map(|cell| char::from(board.as_bytes()[transposed(grid, cell)]));
    let recolour = |mark| match mark {
        'x' => 'o',
        'o' => 'x',
        other => other,
    };
    cells.chain([':']).chain(turn.chars()).map(recolour).collect()
}
