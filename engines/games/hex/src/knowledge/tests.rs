use foldhash::HashMap;
use parlour_games_common::bitboard::Cells;
use parlour_games_common::grid::Grid;
use parlour_rules::{Player, Rng};

use super::{Effort, Settings, analyser_for};
use crate::board::Board;

/// Plain minimax.
pub(crate) struct BruteForce {
    board: Board,
    known: HashMap<([Cells; 2], Player), Player>,
}

fn list(cells: Cells) -> Vec<usize> {
    let mut list = Vec::new();
    cells.for_each(|cell| list.push(cell));
    list
}

fn after(mut stones: [Cells; 2], colour: Player, cell: usize) -> [Cells; 2] {
    stones[colour.index()].insert(cell);
    stones
}

impl BruteForce {
    pub(crate) fn new(grid: Grid) -> Self {
        Self { board: Board::new(grid), known: HashMap::default() }
    }

    pub(crate) fn winner(&mut self, stones: [Cells; 2], mover: Player) -> Player {
        let known = self.known.get(&(stones, mover)).copied();
        if let Some(winner) = self.board.winner(&stones).or(known) {
            return winner;
        }
        let empty = list(self.board.empty(&stones));
        let wins = empty.into_iter().any(|cell| self.wins_by(stones, mover, cell));
        let winner = if wins { mover } else { !mover };
        self.known.insert((stones, mover), winner);
        winner
    }

    pub(crate) fn wins_by(&mut self, stones: [Cells; 2], mover: Player, cell: usize) -> bool {
        self.winner(after(stones, mover, cell), !mover) == mover
    }

    /// An unfinished position with any numbers of stones, and at most `most_empty` empty cells.
    pub(crate) fn random_position(&mut self, most_empty: usize, rng: &mut Rng) -> [Cells; 2] {
        self.known.clear();
        let mut stones = [Cells::EMPTY; 2];
        let target = most_empty - rng.below(3);
        while self.board.empty(&stones).count() > target {
            let empty = list(self.board.empty(&stones));
            let next = after(stones, Player::BOTH[rng.below(2)], empty[rng.below(empty.len())]);
            if self.board.winner(&next).is_none() {
                stones = next;
            }
        }
        stones
    }
}

const SIZES: [(usize, usize); 12] = [
    (1, 1),
    (1, 5),
    (6, 1),
    (2, 5),
    (3, 3),
    (4, 3),
    (4, 4),
    (5, 4),
    (5, 5),
    (6, 6),
    (9, 8),
    (12, 12),
];

#[test]
fn every_analysis_agrees_with_brute_force() {
    let mut rng = Rng::seeded(1);
    let weakest = Effort { vcs: 1, semis: 1, total: 40, over_edges: true };
    let efforts = [
        weakest,
        Effort { vcs: 2, semis: 3, total: 1500, over_edges: false },
        Effort::NORMAL,
        Effort::THOROUGH,
    ];
    let (mut decided, mut open) = (0, 0);
    for (columns, rows) in SIZES {
        let grid = Grid { columns, rows };
        let mut truth = BruteForce::new(grid);
        let mut analyser = analyser_for(grid, Settings::default());
        for _ in 0..if grid.cells() > 40 { 10 } else { 60 } {
            let stones = truth.random_position(10, &mut rng);
            for (mover, switches) in (0..8).map(|case| (Player::BOTH[case % 2], case / 2)) {
                *analyser.settings() = Settings {
                    connections: switches & 1 == 1,
                    inferior_cells: switches & 2 == 2,
                    effort: efforts[rng.below(4)],
                };
                let analysis = analyser.analyse(&stones, mover);
                let winner = truth.winner(stones, mover);
                let case = format!("{grid} {stones:?} {mover:?} {analysis:?}");
                assert_eq!(analysis.winner.unwrap_or(winner), winner, "{case}");
                assert_eq!(truth.winner(analysis.filled, mover), winner, "{case}");
                assert!((analysis.candidates & !truth.board.empty(&stones)).is_empty(), "{case}");
                let moves = list(analysis.candidates);
                let wins = moves.iter().filter(|&&cell| truth.wins_by(stones, mover, cell)).count();
                assert!(!moves.is_empty() && (wins > 0) == (winner == mover), "{case}");
                assert!(analysis.winner != Some(mover) || wins == moves.len(), "{case}");
                *if analysis.winner.is_some() { &mut decided } else { &mut open } += 1;
            }
        }
    }
    assert!(decided > 1000 && open > 1000);
}

/// Whether `x`, whose stones hang from the top, is seen to reach the bottom though `o` moves first.
fn holds(rows: &[&str]) -> bool {
    let grid = Grid { columns: rows[0].len(), rows: rows.len() };
    let mut stones = [Cells::EMPTY; 2];
    let text = format!("{}:o", rows.concat());
    let mover = grid.parse_position(&text, |cell, colour| stones[colour.index()].insert(cell));
    let analysis = analyser_for(grid, Settings::default()).analyse_root(&stones, mover.unwrap());
    analysis.winner == Some(Player::First)
}

#[test]
fn edge_templates_come_out() {
    assert!(holds(&["oox.", "o...", "...."]), "the ziggurat");
    assert!(!holds(&["oox.", "o...", "...o"]));
    assert!(holds(&["oo.x.", "o....", "..o.."]), "the third row, around a stone");
    assert!(holds(&["oooo.xo", "oo.....", "o......", "......."]), "the fourth row");
}

#[test]
fn a_won_game_is_played_to_its_end() {
    let mut rng = Rng::seeded(2);
    for (columns, rows) in [(5, 5), (7, 7), (9, 6), (11, 11), (13, 13), (19, 19)] {
        let grid = Grid { columns, rows };
        let board = Board::new(grid);
        let mut analyser = analyser_for(grid, Settings::default());
        for _ in 0..(600 / grid.cells()) {
            let (mut stones, mut mover, mut foreseen) = ([Cells::EMPTY; 2], Player::First, None);
            while board.winner(&stones).is_none() {
                let analysis = match foreseen {
                    Some(_) => analyser.analyse_root(&stones, mover),
                    None => analyser.analyse(&stones, mover),
                };
                foreseen = foreseen.or(analysis.winner);
                let strays = foreseen == Some(!mover) && rng.below(2) == 0;
                let moves = list(if strays { board.empty(&stones) } else { analysis.candidates });
                stones = after(stones, mover, moves[rng.below(moves.len())]);
                mover = !mover;
            }
            assert_eq!(board.winner(&stones), foreseen);
        }
    }
}
