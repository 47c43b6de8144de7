//! Players of repeated matrix games.

use num_traits::ToPrimitive;
use parlour_puzzle_rules::{Fraction, HiddenEngine, HiddenEngineEntry, Matrix};
use parlour_puzzle_solve::equilibrium;
use parlour_rules::{Key, Limits, Params, Player, Result, Turn};

use super::{MatrixMatch, Rounds};

pub(crate) fn entries() -> Vec<HiddenEngineEntry> {
    let balanced = |game: &MatrixMatch, _: &Params, limits: &Limits| {
        Ok(Mixer::new(&equilibrium(game.matrix(), limits)?.mixes))
    };
    let mix = Key::new("mix", "1", "a move's name or number, or probabilities such as 1/4-3/4");
    let caution = Key::new("caution", "1", "standard errors by which a bias must show");
    vec![
        HiddenEngineEntry::new(
            "equilibrium",
            "morra, matrix: the mix that cannot be exploited",
            &[],
            balanced,
        ),
        HiddenEngineEntry::new("perfect", "morra, matrix: the same as equilibrium", &[], balanced),
        HiddenEngineEntry::new(
            "fixed",
            "morra, matrix: always one move, or always one mix",
            &[mix],
            |game: &MatrixMatch, params, _| {
                let read =
                    |player| params.parsed("mix", |text| game.matrix().parse_mix(player, text));
                Ok(Mixer::new(&[read(Player::First)?, read(Player::Second)?]))
            },
        ),
        HiddenEngineEntry::new(
            "adaptive",
            "morra, matrix: the best reply to a bias once it shows, and else the equilibrium",
            &[caution],
            |game: &MatrixMatch, params, limits| {
                Adaptive::new(game.matrix(), params.number("caution", 0.0..=100.0)?, limits)
            },
        ),
    ]
}

fn real(fraction: &Fraction) -> f64 {
    fraction.to_f64().unwrap_or(0.0)
}

/// A mix for each seat.
#[derive(Clone)]
struct Mixer([Vec<f64>; 2]);

impl Mixer {
    fn new(mixes: &[Vec<Fraction>; 2]) -> Self {
        Self(mixes.each_ref().map(|mix| mix.iter().map(real).collect()))
    }
}

impl HiddenEngine<MatrixMatch> for Mixer {
    fn choose(&mut self, _: &MatrixMatch, view: &Rounds, turn: &mut Turn<'_>) -> Result<usize> {
        let (mut chosen, mut passed) = (0, 0.0);
        for (own, &share) in
            self.0[view.player.index()].iter().enumerate().filter(|(_, s)| **s > 0.0)
        {
            passed += share;
            if turn.rng.chance(share / passed) {
                chosen = own;
            }
        }
        Ok(chosen)
    }
}

#[derive(Clone)]
struct Adaptive {
    fallback: Mixer,
    caution: f64,
    /// For each seat: what each of its moves wins, beyond the game's value, against each reply.
    gains: [Vec<Vec<f64>>; 2],
    /// For each move: the sum of what it would have gained in each round so far, and of the squares.
    sums: Vec<(f64, f64)>,
    rounds_seen: usize,
}

impl Adaptive {
    fn new(matrix: &Matrix, caution: f64, limits: &Limits) -> Result<Self> {
        let solution = equilibrium(matrix, limits)?;
        let gains = Player::BOTH.map(|player| {
            let due = real(&solution.value) * if player == Player::First { 1.0 } else { -1.0 };
            let replies = 0..matrix.moves(!player).len();
            let row = |own| {
                replies
                    .clone()
                    .map(|other| real(&matrix.payoff(player, own, other)) - due)
                    .collect()
            };
            (0..matrix.moves(player).len()).map(row).collect()
        });
        Ok(Self {
            fallback: Mixer::new(&solution.mixes),
            caution,
            gains,
            sums: Vec::new(),
            rounds_seen: 0,
        })
    }
}

impl HiddenEngine<MatrixMatch> for Adaptive {
    fn new_game(&mut self) {
        (self.sums, self.rounds_seen) = (Vec::new(), 0);
    }

    fn choose(&mut self, game: &MatrixMatch, view: &Rounds, turn: &mut Turn<'_>) -> Result<usize> {
        let gains = &self.gains[view.player.index()];
        self.sums.resize(gains.len(), (0.0, 0.0));
        for &(_, other) in view.played.iter().skip(self.rounds_seen) {
            for ((sum, squares), row) in self.sums.iter_mut().zip(gains) {
                (*sum, *squares) = (*sum + row[other], *squares + row[other] * row[other]);
            }
        }
        self.rounds_seen = view.played.len();
        let best =
            self.sums.iter().enumerate().max_by(|(_, one), (_, other)| one.0.total_cmp(&other.0));
        // Against an opponent with no bias, the root of the squares is the sum's standard error.
        match best.filter(|(_, (sum, squares))| *sum > self.caution * squares.sqrt()) {
            Some((own, _)) => Ok(own),
            None => self.fallback.choose(game, view, turn),
        }
    }
}
