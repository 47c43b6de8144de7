//! The games that come with Parlour.

use parlour_catalog::Catalog;
use parlour_small_games::{main_entries, other_entries};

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
    let large = [parlour_teeko::entry(), parlour_hex::entry(), parlour_sprouts::entry()];
    let games = main_entries().into_iter().chain(large).chain(other_entries());
    games.fold(Catalog::default(), Catalog::with_game).with_engine(parlour_hex::mcts_entry())
}
