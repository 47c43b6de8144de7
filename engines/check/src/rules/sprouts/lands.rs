//! A drawing as the strings of its lands, and the moves on those.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::ops::ControlFlow;

use foldhash::quality::FixedState;
use parlour_rules::{Error, MOVE_LIST_LIMIT, Result};

use super::drawing::{Boundary, Drawing, List, Region};
use super::{canonical, notation};

pub(super) fn lands(drawing: Drawing) -> Vec<String> {
    let drawing = drawing.simplified();
    texts(&drawing, &drawing.lands())
}

fn texts(drawing: &Drawing, lands: &[List<&Region>]) -> Vec<String> {
    // Each of these two lands is exactly one move.
    let plainest = |land: String| if land == "AB|AB" { "22".into() } else { land };
    let texts = lands.iter().map(|land| canonical::text(drawing, land));
    let mut lands: Vec<_> = texts.map(plainest).collect();
    lands.sort_unstable();
    lands
}

/// A hash of the lengths and the lives of a land's boundaries, region by region; or 0 for a land so
/// small that another may stand in for it.
pub(super) fn outline(drawing: &Drawing, land: &[&Region]) -> u64 {
    let mixed = |number: u64| FixedState::default().hash_one(number);
    let of_boundary =
        |boundary: &Boundary| boundary.iter().map(|&spot| 1 << (16 * drawing.lives_of(spot))).sum();
    let of_region =
        |region: &&Region| region.iter().map(of_boundary).map(mixed).fold(0, u64::wrapping_add);
    let corners: usize = land.iter().copied().flatten().map(|boundary| boundary.len()).sum();
    if corners <= 4 { 0 } else { land.iter().map(of_region).map(mixed).fold(0, u64::wrapping_add) }
}

/// Whether some move leads to a position that is `wanted`. It does not write out the lands of a move
/// unless their outlines are `known` or come in pairs, which saves most of the time of a check.
pub(super) fn has_option(
    state: &[String],
    known: &dyn Fn(u64) -> bool,
    wanted: &mut dyn FnMut(Vec<String>) -> bool,
) -> Result<bool> {
    for (place, land) in state.iter().enumerate() {
        let drawing = notation::read(land)?;
        if drawing.move_count_bound() > MOVE_LIST_LIMIT as f64 {
            return Err(Error::undecided(format_args!(
                "the checker cannot list the moves of {land}"
            )));
        }
        let search = drawing.for_each_move(&mut |after| {
            let after = after.simplified();
            let lands = after.lands();
            let unknown = lands
                .iter()
                .map(|land| outline(&after, land))
                .filter(|&outline| outline != 0 && !known(outline));
            if unknown.fold(0, |unpaired, outline| unpaired ^ outline) != 0 {
                return ControlFlow::Continue(());
            }
            let mut child = texts(&after, &lands);
            child.extend(state[..place].iter().chain(&state[place + 1..]).cloned());
            child.sort_unstable();
            if wanted(child) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if search.is_break() {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn options(state: &[String]) -> Result<BTreeSet<Vec<String>>> {
    let mut options = BTreeSet::new();
    has_option(state, &|_| true, &mut |child| {
        options.insert(child);
        false
    })?;
    Ok(options)
}
