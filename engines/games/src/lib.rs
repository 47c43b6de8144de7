//! The games that come with Parlour, one module each.

mod boxes;
mod cells;
mod coins;
mod cop;
mod counters;
mod daisy;
mod dots;
mod grid;
mod heaps;
mod hex;
mod mancala;
mod mnk;
mod morris;
mod nim;
mod octal;
mod pieces;
mod sequences;
mod sets;
mod sipu;
mod snake;
mod sprouts;
mod symmetries;
mod tactix;
mod teeko;

#[doc(hidden)]
pub use hex::learn_hex_weights;
use parlour_catalog::Catalog;

/// Every built-in game and engine.
///
/// ```
/// let catalog = parlour_games::builtin();
/// let nim = catalog.game("nim:heaps=1-2-3")?;
/// let start = nim.any().start();
/// let oracle = nim.oracle(&start, None, &Default::default())?;
/// assert_eq!(oracle.evaluate(&start)?.value.name(), "loss");
/// # Ok::<(), parlour_rules::Error>(())
/// ```
pub fn builtin() -> Catalog {
    Catalog::default()
        .with_game(nim::entry())
        .with_game(daisy::entry())
        .with_game(teeko::entry())
        .with_game(hex::entry().with_records(hex::records::HexRecords))
        .with_game(sprouts::entry().with_records(sprouts::records::ConwayRecords))
        .with_game(octal::entry())
        .with_game(tactix::entry())
        .with_game(mnk::tictactoe_entry())
        .with_game(mnk::entry())
        .with_game(mnk::peggity_entry())
        .with_game(coins::entry())
        .with_game(morris::entry())
        .with_game(boxes::entry())
        .with_game(mancala::entry())
        .with_game(snake::entry())
        .with_game(sipu::entry())
        .with_game(cop::entry())
        .with_engine(hex::mcts_entry())
}
