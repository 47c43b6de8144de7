//! Sipu: fill the board but for its centre, then slide to flank the other side's counters.

use parlour_catalog::{Binding, GameEntry};
use parlour_games_common::bit_sets::{members, rough_choose};
use parlour_games_common::drop_and_slide::{Pieces, drops_and_slides};
use parlour_games_common::grid::{Grid, SYMMETRIES, split_suffix};
use parlour_games_common::lattice::Lattice;
use parlour_games_common::planes;
use parlour_games_common::symmetries::{BoardClasses, contents_of};
use parlour_rules::interaction::Introduction;
use parlour_rules::{
    Cell, CellShape, Encoded, Error, Game, Key, Outcome, Player, Result, Symmetric, Value, bail,
};

const SLIDING: &str = "slide";
const PASS: &str = "pass";

pub(crate) fn entry() -> GameEntry {
    let keys = [
        Key::new("size", "3", "3, 5 or 7"),
        Key::new("opener", "first", "who slides first: first or second"),
        Key::new("blocked", "pass", "a side that cannot slide must: pass, or stop the game"),
        Key::new("fewest", "2", "play ends when a side has fewer counters than this, 1 to 4"),
    ];
    GameEntry::new("sipu", "Slide counters to flank and take the other side's", &keys, |params| {
        let grid = Grid::square(params.choice("size", &[("3", 3), ("5", 5), ("7", 7)])?);
        let sipu = Sipu {
            lattice: Lattice::new(grid),
            classes: BoardClasses::new(grid),
            opener: params
                .choice("opener", &[("first", Player::First), ("second", Player::Second)])?,
            may_pass: params.choice("blocked", &[(PASS, true), ("stop", false)])?,
            fewest: params.number("fewest", 1..=4)?,
        };
        Ok(Binding::new(sipu).symmetric().encoded().finish())
    })
}

struct Sipu {
    lattice: Lattice<u64>,
    classes: BoardClasses,
    opener: Player,
    may_pass: bool,
    fewest: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    pieces: Pieces,
    is_sliding: bool,
}

impl Sipu {
    fn centre(&self) -> u64 {
        1 << (self.lattice.grid.cells() / 2)
    }

    fn empty(&self, pieces: &Pieces) -> u64 {
        self.lattice.all & !pieces.taken()
    }

    fn is_blocked(&self, pieces: &Pieces) -> bool {
        self.lattice.neighbours(pieces.movers) & self.empty(pieces) == 0
    }

    /// Whether the drops can be under way with these pieces on the board.
    fn may_be_dropping(&self, pieces: &Pieces) -> bool {
        let empty = self.empty(pieces);
        pieces.are_dropped_in_turn() && empty & self.centre() != 0 && empty != self.centre()
    }

    /// The counters that lie between the one that slides and another of its side.
    fn flanked(&self, pieces: &Pieces, change: u64) -> u64 {
        let (arrival, own) = (change & !pieces.movers, pieces.movers ^ change);
        let victims =
            Lattice::<u64>::WAYS.map(|way| self.lattice.step(arrival, way) & pieces.waiters);
        let is_flanked = |&(way, victim): &(usize, u64)| self.lattice.step(victim, way) & own != 0;
        victims.into_iter().enumerate().filter(is_flanked).map(|(_, victim)| victim).sum()
    }
}

impl Game for Sipu {
    type State = State;
    /// The cells that change; none for a pass.
    type Move = u64;

    fn spec(&self) -> String {
        let (Self { opener, fewest, .. }, blocked) =
            (self, if self.may_pass { PASS } else { "stop" });
        format!("sipu:size={},opener={opener},blocked={blocked},fewest={fewest}", self.lattice.grid)
    }

    fn introduction(&self) -> Option<Introduction> {
        let aim = "A slide takes each counter that it flanks, and most captures win.";
        Some(Introduction::new(
            format!("Sipu on {}", self.lattice.grid.both_sides()),
            aim,
            parlour_games_common::drop_and_slide::CLICKS,
        ))
    }

    fn start(&self) -> State {
        State { pieces: Pieces::NONE, is_sliding: false }
    }

    fn turn(&self, state: &State) -> Player {
        state.pieces.mover
    }

    fn outcome(&self, state @ State { pieces, is_sliding }: &State) -> Option<Outcome> {
        let is_short = || pieces.movers.count_ones().min(pieces.waiters.count_ones()) < self.fewest;
        let is_over = *is_sliding && (is_short() || !self.may_pass && self.is_blocked(pieces));
        is_over.then(|| Value::of_lead(self.lead(state).unwrap_or(0)).outcome(pieces.mover))
    }

    fn moves(&self, State { pieces, is_sliding }: &State, moves: &mut Vec<u64>) {
        let empty = self.empty(pieces);
        if !is_sliding {
            moves.extend(members(empty ^ self.centre()).map(|cell| 1 << cell));
        } else if self.is_blocked(pieces) {
            moves.push(0);
        } else {
            moves.extend(pieces.slides(empty, |from| self.lattice.neighbours(1 << from)));
        }
    }

    fn play(&self, State { pieces, is_sliding }: &mut State, &change: &u64) {
        *pieces = pieces.after(change, if *is_sliding { self.flanked(pieces, change) } else { 0 });
        if !*is_sliding && self.empty(pieces) == self.centre() {
            *is_sliding = true;
            if pieces.mover != self.opener {
                *pieces = pieces.after(0, 0);
            }
        }
    }

    fn parse_move(&self, State { pieces, is_sliding }: &State, text: &str) -> Result<u64> {
        let grid = &self.lattice.grid;
        match (text.eq_ignore_ascii_case(PASS), *is_sliding) {
            (true, true) if self.is_blocked(pieces) => Ok(0),
            (true, _) => Err(Error::input("only a side that cannot slide may pass")),
            (false, true) if self.is_blocked(pieces) => {
                Err(Error::input("no counter can slide; write pass"))
            }
            (false, true) => {
                pieces.parse_slide(grid, text, |from| self.lattice.neighbours(1 << from))
            }
            (false, false) => Some(pieces.parse_drop(grid, text)?)
                .filter(|&cell| cell != self.centre())
                .ok_or_else(|| Error::input("the centre stays empty until the slides")),
        }
    }

    fn write_move(&self, state: &State, &change: &u64, text: &mut String) {
        match change {
            0 => text.push_str(PASS),
            _ => state.pieces.write_move(&self.lattice.grid, change, text),
        }
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let (board, suffix) = split_suffix(text);
        let (pieces, most) =
            (Pieces::parse(self.lattice.grid, board)?, self.lattice.grid.cells() / 2);
        if suffix.is_some_and(|suffix| !suffix.eq_ignore_ascii_case(SLIDING)) {
            bail!("only :slide may follow the side to move");
        }
        if pieces.counts().into_iter().any(|count| count as usize > most) {
            bail!("a side has at most {most} counters");
        }
        Ok(State { pieces, is_sliding: suffix.is_some() || !self.may_be_dropping(&pieces) })
    }

    fn write_position(&self, State { pieces, is_sliding }: &State, text: &mut String) {
        self.lattice.grid.write_position(pieces.mover, |cell| pieces.owner(cell), text);
        if *is_sliding && self.may_be_dropping(pieces) {
            text.extend([":", SLIDING]);
        }
    }

    fn write_class(&self, State { pieces, is_sliding }: &State, key: &mut Vec<u8>) {
        self.classes.write(&contents_of(&[pieces.movers, pieces.waiters]), key);
        key.push((*is_sliding).into());
    }

    fn can_repeat(&self) -> bool {
        true
    }

    fn lead(&self, State { pieces, is_sliding }: &State) -> Option<i32> {
        let lead = pieces.movers.count_ones() as i32 - pieces.waiters.count_ones() as i32;
        Some(i32::from(*is_sliding) * lead)
    }

    fn class_count_estimate(&self, state: &State) -> Option<f64> {
        let cells = self.lattice.grid.cells();
        let most = |count| if state.is_sliding { count as usize } else { cells / 2 };
        let [x, o] = state.pieces.counts().map(most);
        let boards =
            |x| (0..=o).map(|o| rough_choose(cells, x) * rough_choose(cells - x, o)).sum::<f64>();
        Some(2.0 * (0..=x).map(boards).sum::<f64>() / SYMMETRIES as f64)
    }

    fn cells(&self, state: &State) -> Vec<Cell> {
        self.lattice.grid.picture_cells(CellShape::Square, |cell| state.pieces.owner(cell))
    }

    fn diagram(&self, state: &State) -> String {
        self.lattice.grid.diagram(0, |cell| state.pieces.owner(cell))
    }
}

impl Symmetric for Sipu {
    fn symmetry_count(&self, _: &State) -> usize {
        SYMMETRIES
    }

    fn map_state(&self, symmetry: usize, state: &State) -> State {
        State { pieces: state.pieces.mapped(|set| self.map_move(symmetry, state, &set)), ..*state }
    }

    fn map_move(&self, symmetry: usize, _: &State, change: &u64) -> u64 {
        self.lattice.grid.image_of_set(symmetry, *change)
    }
}

/// Planes: own counters, the other side's, and whether the slides have begun.
impl Encoded for Sipu {
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_> {
        let grid = self.lattice.grid;
        let moves =
            drops_and_slides(&grid, grid.cells(), |from| self.lattice.neighbours(1 << from));
        Box::new(moves.into_iter().chain(self.may_pass.then(|| PASS.into())))
    }

    fn observation_shape(&self) -> Vec<usize> {
        planes::shape(3, self.lattice.grid)
    }

    fn observe(&self, State { pieces, is_sliding }: &State, out: &mut [f32]) -> Result<()> {
        let sets = [pieces.movers, pieces.waiters, if *is_sliding { self.lattice.all } else { 0 }];
        planes::write(sets.map(u128::from), self.lattice.grid.cells(), out);
        Ok(())
    }
}
