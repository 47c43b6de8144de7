//! A win with every position written out, for a checker that knows no symmetry and no theorem.
//! `docs/formats.md` specifies the file. Nothing here is trusted, and nothing is checked.

use std::io::Write;

use foldhash::HashMap;
use parlour_files::binary::{BlockKind, FileReader};
use parlour_rules::{AnyGame, AnyOracle, Error, Limits, Player, Position, Result, Score, Value};

use crate::prover::check_size;

/// Where the winner's moves come from.
enum Guide {
    /// By class: the most that the side to move gets, as the certificate says.
    Facts(HashMap<Vec<u8>, Score>),
    Solver(AnyOracle),
}

/// Writes the win that `file` claims, and returns how many positions it has. `solver` gives the moves if
/// the certificate has none, as it rests on nimbers, connections or a table.
///
/// # Errors
/// If it claims no win; `Undecided` if the limits run out.
pub fn spell_out(
    file: &FileReader,
    game: &AnyGame,
    solver: &dyn Fn(&Position) -> Result<AnyOracle>,
    out: &mut dyn Write,
    limits: &Limits,
) -> Result<usize> {
    let no_win = || Error::input("it claims no win or loss");
    let claim = file.header().claims.first().ok_or_else(no_win)?;
    let root = game.parse_position(&claim.position)?;
    let winner =
        claim.value().and_then(|value| value.outcome(root.turn()).winner()).ok_or_else(no_win)?;
    let guide = match losses(file, game, &root, limits)? {
        Some(losses) => Guide::Facts(losses),
        None => Guide::Solver(solver(&root)?),
    };
    writeln!(out, "{}\n{winner}\n{}", game.spec(), text_of(&root))?;
    // Whether each is written yet. A position comes after those that it rests on.
    let (mut is_written, mut stack) = (HashMap::default(), vec![(root, false)]);
    while let Some((position, is_ready)) = stack.pop() {
        check_size(is_written.len() + stack.len(), limits)?;
        let text = text_of(&position);
        if is_ready {
            writeln!(out, "{text}")?;
            is_written.insert(text, true);
        } else if position.outcome().is_none() && !is_written.contains_key(&text) {
            is_written.insert(text, false);
            let mut children = position.children()?;
            if position.turn() == winner {
                let is_done = |child: &Position| is_written.get(&text_of(child)) == Some(&true);
                let is_done = children.iter().any(is_done);
                children = Vec::from_iter(if is_done {
                    None
                } else {
                    guide.choose(&position, children, winner)?
                });
            }
            stack.push((position, true));
            stack.extend(children.into_iter().map(|child| (child, false)));
        }
    }
    Ok(is_written.len())
}

/// It names the side to move in a heap game too.
fn text_of(position: &Position) -> String {
    let text = position.text();
    if position.turn() == Player::Second && !text.contains(':') { text + ":o" } else { text }
}

/// The upper bounds of the facts, if those go move by move from `root`.
fn losses(
    file: &FileReader,
    game: &AnyGame,
    root: &Position,
    limits: &Limits,
) -> Result<Option<HashMap<Vec<u8>, Score>>> {
    let (mut losses, mut has_root, root) = (HashMap::default(), false, root.class());
    let blocks = file.block_kinds().into_iter().enumerate();
    for (number, _) in blocks.filter(|&(_, kind)| kind == BlockKind::Facts) {
        check_size(losses.len(), limits)?;
        for fact in file.facts(number)?.iter().filter(|fact| fact.lower.or(fact.upper).is_some()) {
            let class = game.parse_position(&fact.position)?.class();
            has_root |= class == root;
            if let Some(upper) = fact.upper.filter(|upper| upper.value() == Value::Loss) {
                let least = losses.entry(class).or_insert(upper);
                *least = upper.min(*least);
            }
        }
    }
    Ok(has_root.then_some(losses))
}

impl Guide {
    /// The child that wins soonest, if one is said to win.
    fn choose(
        &self,
        position: &Position,
        children: Vec<Position>,
        winner: Player,
    ) -> Result<Option<Position>> {
        match self {
            Self::Solver(oracle) => {
                oracle.best_move(position)?.map(|text| position.after(&text)).transpose()
            }
            Self::Facts(losses) => {
                let loss = |child: Position| match child.outcome() {
                    Some(outcome) => {
                        (outcome.winner() == Some(winner)).then_some((Score::loss_in(0), child))
                    }
                    None => Some((*losses.get(&child.class())?, child)),
                };
                Ok(children
                    .into_iter()
                    .filter_map(loss)
                    .min_by_key(|(loss, _)| *loss)
                    .map(|(_, child)| child))
            }
        }
    }
}
