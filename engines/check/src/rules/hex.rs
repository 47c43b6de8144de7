//! Hex, stated again on a list of letters.

use parlour_rules::{Result, Spec, Value};

use super::{Rules, malformed, setting};

pub(crate) const SWAP: &str =
    "Hex has no draws, so with the swap the second player can take whichever side wins";

pub(crate) struct Hex {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    pub(crate) swap: bool,
    symmetry: bool,
}

/// `x` and `o` are the players. `x` joins top to bottom, unless they have `traded` their goals.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct State {
    pub(crate) cells: Vec<u8>,
    pub(crate) mover: u8,
    pub(crate) traded: bool,
}

fn other(player: u8) -> u8 {
    if player == b'x' { b'o' } else { b'x' }
}

impl Hex {
    pub(crate) fn new(spec: &Spec, symmetry: bool) -> Result<Self> {
        let size: String = setting(spec, "size")?;
        let (columns, rows) = size.split_once('x').unwrap_or((&size, &size));
        let (columns, rows) = columns.parse().ok().zip(rows.parse().ok()).ok_or_else(malformed)?;
        Ok(Self { columns, rows, swap: setting(spec, "swap")?, symmetry })
    }

    fn has_joined(&self, state: &State, player: u8) -> bool {
        let goes_down = (player == b'x') != state.traded;
        let progress = |(x, y): (usize, usize)| if goes_down { y } else { x };
        let last = if goes_down { self.rows } else { self.columns } - 1;
        let mut unvisited = state.cells.clone();
        let cells = (0..self.rows).flat_map(|y| (0..self.columns).map(move |x| (x, y)));
        let mut waiting: Vec<_> = cells.filter(|&cell| progress(cell) == 0).collect();
        while let Some((x, y)) = waiting.pop() {
            if x < self.columns
                && y < self.rows
                && std::mem::take(&mut unvisited[y * self.columns + x]) == player
            {
                if progress((x, y)) == last {
                    return true;
                }
                let (left, up) = (x.wrapping_sub(1), y.wrapping_sub(1));
                waiting.extend([
                    (x + 1, y),
                    (left, y),
                    (x, y + 1),
                    (x, up),
                    (x + 1, up),
                    (left, y + 1),
                ]);
            }
        }
        false
    }

    /// The position after a swap, if one is allowed. The only stone becomes the second player's: a
    /// square board is mirrored, and on an oblong one the players trade their goals.
    pub(crate) fn swapped(&self, state: &State) -> Option<State> {
        let mut stones = state.cells.iter().enumerate().filter(|&(_, &mark)| mark != b'.');
        let (cell, &mark) = stones.next()?;
        if !self.swap
            || state.traded
            || state.mover != b'o'
            || mark != b'x'
            || stones.next().is_some()
        {
            return None;
        }
        let traded = self.columns != self.rows;
        let mut cells = vec![b'.'; state.cells.len()];
        let mirrored = cell % self.columns * self.columns + cell / self.columns;
        cells[if traded { cell } else { mirrored }] = b'o';
        Some(State { cells, mover: b'x', traded })
    }
}

impl Rules for Hex {
    type State = State;
    type Key = State;

    fn parse(&self, text: &str) -> Result<State> {
        let (board, rest) = text.split_once(':').ok_or_else(malformed)?;
        let (mover, traded) =
            rest.strip_suffix(":swapped").map_or((rest, false), |mover| (mover, true));
        let is_legal = board.len() == self.columns * self.rows
            && board.bytes().all(|mark| b".xo".contains(&mark))
            && ["x", "o"].contains(&mover)
            && (!traded || self.swap && self.columns != self.rows);
        is_legal
            .then(|| State { cells: board.into(), mover: mover.as_bytes()[0], traded })
            .ok_or_else(malformed)
    }

    fn text(&self, state: &State) -> String {
        let traded = if state.traded { ":swapped" } else { "" };
        format!("{}:{}{traded}", String::from_utf8_lossy(&state.cells), char::from(state.mover))
    }

    fn key(&self, state: &State) -> State {
        let mut key = state.clone();
        if self.symmetry && state.cells.iter().rev().lt(&state.cells) {
            key.cells.reverse();
        }
        key
    }

    fn ending(&self, state: &State) -> Option<Value> {
        let endings = [(other(state.mover), Value::Loss), (state.mover, Value::Win)];
        endings
            .into_iter()
            .find(|&(player, _)| self.has_joined(state, player))
            .map(|(_, value)| value)
    }

    fn children(&self, state: &State, children: &mut Vec<(State, bool)>) -> Result<()> {
        for cell in (0..state.cells.len()).filter(|&cell| state.cells[cell] == b'.') {
            let mut child = State { mover: other(state.mover), ..state.clone() };
            child.cells[cell] = state.mover;
            children.push((child, false));
        }
        children.extend(self.swapped(state).map(|child| (child, false)));
        Ok(())
    }

    fn lemmas(&self) -> Vec<&'static str> {
        self.symmetry.then_some("turning the board by half a turn").into_iter().collect()
    }
}
