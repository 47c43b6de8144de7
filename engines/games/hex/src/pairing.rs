//! Shannon's pairing strategy, by which the side whose edges are closer wins an oblong board.
//!
//! With n cells between his edges, he takes n + 1 lines across and halves them into two triangles. One is the
//! mirror image of the other, and he answers each stone at its image. No opposing chain can then cross.

use std::sync::Arc;

use parlour_games_common::grid::Grid;
use parlour_rules::{Budget, Engine, EngineFactory, Game, Player, Result, Turn, erase_engine};

use crate::game::{Hex, Move, SWAP, State};
use crate::mcts::{HexMcts, Settings};

/// The colour whose edges are closer, and his pairs of cells.
fn pairs(Grid { columns, rows }: Grid) -> (Player, Vec<[usize; 2]>) {
    let (colour, n) =
        if rows < columns { (Player::First, rows) } else { (Player::Second, columns) };
    let cell = |across, along| match colour {
        Player::First => along * columns + across,
        Player::Second => across * columns + along,
    };
    let triangle = (0..n).flat_map(|along| (0..n - along).map(move |across| (across, along)));
    let pair = |(across, along)| [cell(across, along), cell(n - along, n - 1 - across)];
    (colour, triangle.map(pair).collect())
}

/// The strategy's move, if it still wins for the side to move.
fn paired_move(hex: &Hex, state: &State) -> Option<Move> {
    let (colour, mut pairs) = pairs(hex.board.grid);
    if colour != state.colour_to_move {
        return hex.can_swap(state).then_some(SWAP);
    }
    pairs.retain(|pair| !pair.iter().any(|&cell| state.stones[colour.index()].contains(cell)));
    let mut attacked = pairs.iter().filter(|pair| pair.iter().any(|&cell| state.is_taken(cell)));
    let pair = attacked.next().or(pairs.first()).filter(|_| attacked.next().is_none())?;
    let cell = pair.iter().find(|&&cell| !state.is_taken(cell))?;
    // On the first move the other side could swap.
    (!hex.swap_is_open(state) || hex.can_swap(state)).then_some(Move(*cell as u16))
}

/// `perfect` on an oblong board that no solver reaches. Where the pairing does not win, it searches.
struct Pairing {
    mistakes: f64,
    search: HexMcts,
}

pub(crate) fn factory(hex: &Arc<Hex>, mistakes: f64) -> EngineFactory {
    let search = || HexMcts::new(Budget::default(), Settings::default());
    erase_engine(hex, move || Pairing { mistakes, search: search() })
}

impl Engine<Hex> for Pairing {
    fn new_game(&mut self) {
        self.search.new_game();
    }

    fn choose(&mut self, hex: &Hex, state: &State, turn: &mut Turn<'_>) -> Result<Move> {
        if self.mistakes > 0.0 && turn.rng.chance(self.mistakes) {
            return Ok(hex.random_move(state, turn.rng, &mut Vec::new()));
        }
        let mut moves = Vec::new();
        hex.moves(state, &mut moves);
        let winning =
            moves.into_iter().find(|chosen| hex.child(state, chosen).winning_colour.is_some());
        winning
            .or_else(|| paired_move(hex, state))
            .map_or_else(|| self.search.choose(hex, state, turn), Ok)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::board::Board;

    fn assert_wins(hex: &Hex, state: State, winner: Player, seen: &mut HashSet<State>) {
        if let Some(outcome) = hex.outcome(&state) {
            return assert_eq!(outcome.winner(), Some(winner));
        }
        let mut moves = Vec::new();
        match seen.insert(state) {
            false => {}
            true if hex.turn(&state) == winner => moves.push(paired_move(hex, &state).unwrap()),
            true => hex.moves(&state, &mut moves),
        }
        moves.iter().for_each(|chosen| assert_wins(hex, hex.child(&state, chosen), winner, seen));
    }

    #[test]
    fn the_pairing_wins_against_every_reply() {
        for (short, long) in [(1, 2), (1, 4), (2, 3), (2, 5), (3, 4), (3, 5), (4, 5)] {
            for (columns, rows) in [(short, long), (long, short)] {
                for swap in [false, true] {
                    let hex = Hex { board: Board::new(Grid { columns, rows }), swap };
                    let first_wins = if swap { rows == 1 } else { rows < columns };
                    // That first stone ends the game, and needs no pairing.
                    if !(swap && first_wins) {
                        let winner = Player::BOTH[usize::from(!first_wins)];
                        assert_wins(&hex, hex.start(), winner, &mut HashSet::new());
                    }
                }
            }
        }
    }
}
