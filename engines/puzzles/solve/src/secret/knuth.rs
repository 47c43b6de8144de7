//! Knuth's rule: ask what leaves the smallest largest class. Of equals, prefer a guess that may
//! win, and then the first in the list.

use parlour_puzzle_rules::{LANES, Query, SecretPuzzle, Situation, Tree, is_named, split};
use parlour_rules::{Error, Limits, Result};
use rayon::prelude::*;

use super::scores::Classes;

const MOST_SECRETS: usize = 1 << 17;
const MOST_QUERIES: usize = 1 << 17;
/// Up to so many secrets, their own guesses are tried first, since one of them often cannot be beaten.
const MOST_GUESSES_FIRST: usize = 64;
/// With fewer secrets, it costs more to thin the list by symmetry than it saves.
const FEWEST_FOR_SYMMETRY: usize = 400;
const SECRETS_BETWEEN_POLLS: usize = 4096;

/// The strategy that the rule gives, which need not be a best one. The situation must be open,
/// with no pending query.
///
/// # Errors
/// `Undecided` if the puzzle is too large, lists no queries or has secrets that none tells apart,
/// or if the limits run out.
pub fn knuth_tree(
    rules: &dyn SecretPuzzle,
    situation: &Situation,
    limits: &Limits,
) -> Result<Tree> {
    let count = situation.secrets.len();
    if count > MOST_SECRETS {
        return Err(Error::undecided(format_args!(
            "there are {count} secrets, and Knuth's rule takes at most {MOST_SECRETS}"
        )));
    }
    grow(rules, &situation.secrets, &situation.asked, limits)
}

fn grow(
    rules: &dyn SecretPuzzle,
    secrets: &[u32],
    asked: &[Query],
    limits: &Limits,
) -> Result<Tree> {
    if is_named(rules, secrets) {
        return Ok(Tree::Answer(rules.answer(secrets[0])));
    }
    let query = choose(rules, secrets, asked, limits)?;
    let asked = [asked, std::slice::from_ref(&query)].concat();
    let branch = |(reply, part): (u8, Vec<u32>)| Ok((reply, grow(rules, &part, &asked, limits)?));
    let branches = split(rules, secrets, &query).into_par_iter().map(branch);
    Ok(Tree::Ask(query, branches.collect::<Result<_>>()?))
}

fn choose(
    rules: &dyn SecretPuzzle,
    secrets: &[u32],
    asked: &[Query],
    limits: &Limits,
) -> Result<Query> {
    let even_share = secrets.len().div_ceil(rules.replies().len());
    let guess = (secrets.len() <= MOST_GUESSES_FIRST).then(|| best_guess(rules, secrets)).flatten();
    let guess = match guess {
        Some((largest, guess)) if largest <= even_share => return Ok(guess),
        other => other,
    };
    let mut list = rules.list(secrets, MOST_QUERIES).ok_or_else(|| {
        let noun = rules.nouns()[1];
        Error::undecided(format_args!("Knuth's rule takes a list of at most {MOST_QUERIES} {noun}"))
    })?;
    if let Some(canonical) =
        rules.symmetry(secrets, asked).filter(|_| secrets.len() >= FEWEST_FOR_SYMMETRY)
    {
        let is_kept =
            |index| limits.check().is_ok() && canonical(&list.query(index)) == list.query(index);
        list = list.filtered(is_kept).into();
        limits.check()?;
    }

    // The largest class, and whether the query cannot win.
    let to_beat =
        guess.as_ref().map_or(secrets.len().min(u16::MAX.into()), |(largest, _)| *largest);
    let (mut best, mut best_index) = ((to_beat, false), None);
    let mut classes = Classes::new(rules);
    for block in 0..list.block_count() {
        if block % SECRETS_BETWEEN_POLLS.div_ceil(secrets.len()) == 0 {
            limits.check()?;
        }
        classes.count(secrets, |some, rows| rules.reply_block(&list, block, some, rows));
        for (index, largest) in list.indices(block).zip(classes.largest()) {
            let largest = usize::from(largest);
            if largest <= best.0 && (largest, !classes.may_win(index % LANES)) < best {
                (best, best_index) = ((largest, !classes.may_win(index % LANES)), Some(index));
            }
        }
        if best.0 <= even_share && guess.is_some() {
            break;
        }
    }
    let chosen = best_index.map(|index| list.query(index)).or(guess.map(|(_, guess)| guess));
    chosen.ok_or_else(|| Error::undecided("Knuth's rule finds no way to divide the secrets"))
}

/// The first of the secrets' own guesses with the smallest largest class, and that class's size.
fn best_guess(rules: &dyn SecretPuzzle, secrets: &[u32]) -> Option<(usize, Query)> {
    let largest = |guess: Query| {
        let mut sizes = [0_u8; 256];
        secrets.iter().for_each(|&secret| sizes[usize::from(rules.reply(&guess, secret))] += 1);
        (sizes.into_iter().max().map_or(0, usize::from), guess)
    };
    secrets.iter().filter_map(|&secret| rules.guess(secret)).map(largest).min()
}
