//! Refusing an exhaustive solve before it starts.

use parlour_rules::{Game, Limits, Result, Rng};

/// What a class takes in a table with its key and its text, in a typical game.
const BYTES_PER_CLASS: f64 = 80.0;
const BYTES_PER_EDGE: f64 = 8.0;

/// Passes unless the game's own estimate of what follows `root` is over the memory limit.
pub(crate) fn refuse_if_hopeless<G: Game>(
    game: &G,
    root: &G::State,
    limits: &Limits,
) -> Result<()> {
    let Some(classes) = game.class_count_estimate(root).filter(|_| game.outcome(root).is_none())
    else {
        return Ok(());
    };
    check_memory(classes, most_moves_seen(game, root), limits)
}

fn check_memory(classes: f64, most_moves: u128, limits: &Limits) -> Result<()> {
    // Most positions have fewer moves than the widest, and some lead to one class.
    let edges = (most_moves as f64 / 3.0).min(classes);
    let each = BYTES_PER_CLASS + edges * BYTES_PER_EDGE;
    let classes = classes.min(f64::MAX);
    limits.check_memory(classes * each, format_args!("some {classes:.1e} positions need"))
}

/// The largest bound on the moves early in a few random games, or 0 if the game gives no bound. The
/// root alone can mislead, as its symmetry may merge most of its moves.
fn most_moves_seen<G: Game>(game: &G, root: &G::State) -> u128 {
    const GAMES: usize = 16;
    const PLIES: usize = 10;
    let (mut rng, mut most) = (Rng::seeded(0), 0);
    for mut state in std::iter::repeat_n(root.clone(), GAMES) {
        for _ in 0..PLIES {
            let unfinished = game.outcome(&state).is_none();
            let Some(bound) = unfinished.then(|| game.move_count_bound(&state)).flatten() else {
                break;
            };
            most = most.max(bound);
            let chosen = game.random_move(&state, &mut rng, &mut Vec::new());
            game.play(&mut state, &chosen);
        }
    }
    most
}
