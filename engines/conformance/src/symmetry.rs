use parlour_rules::{Result, Rng, Symmetric};

use crate::erased::{Erased, State, Symmetries};
use crate::sampling::{for_each_state, require, sample_moves, sample_states};

/// Tests the contracts of [`Symmetric`]: the maps keep legality, results and classes, and commute
/// with moves.
///
/// # Errors
/// At the first contract that does not hold.
pub fn check_symmetries<G: Symmetric>(game: &G) -> Result<()> {
    check(&Erased(game))
}

fn check(game: &dyn Symmetries) -> Result<()> {
    let mut rng = Rng::seeded(2);
    let states = sample_states(game, &mut rng)?;
    for_each_state(game, &states, |state| {
        (0..game.symmetry_count(state)).try_for_each(|symmetry| {
            check_one(game, state, symmetry, &mut rng)
                .map_err(|error| error.at(format_args!("symmetry {symmetry}")))
        })
    })
}

fn check_one(game: &dyn Symmetries, state: &State, symmetry: usize, rng: &mut Rng) -> Result<()> {
    let image = game.map_state(symmetry, state);
    let same_end = game.ending(&image) == game.ending(state);
    require(same_end, || "it changes the result".into())?;
    require(game.class(&image) == game.class(state), || "it changes the class".into())?;
    let (moves, _) = sample_moves(game, state, rng);
    require(sample_moves(game, &image, rng).0.len() == moves.len(), || {
        "it changes the number of moves".into()
    })?;
    moves.iter().try_for_each(|listed| {
        let mapped = game.map_move(symmetry, state, listed);
        let mapped = game.parse_move(&image, &game.move_text(&image, &mapped))?;
        let commutes = game.are_equal(
            &game.child(&image, &mapped),
            &game.map_state(symmetry, &game.child(state, listed)),
        );
        require(commutes, || format!("it does not commute with {}", game.move_text(state, listed)))
    })
}
