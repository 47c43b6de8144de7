//! Sprouts, stated again on nested lists. A position is the sorted list of its lands' strings.

mod canonical;
mod drawing;
mod misere;
mod notation;

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::ops::ControlFlow;

use drawing::{Boundary, Drawing, List, Region};
use foldhash::quality::FixedState;
use parlour_rules::{Error, MOVE_LIST_LIMIT, Result, Value};

use super::Rules;

pub(super) struct Sprouts {
    /// Only in misere play.
    heaps: Option<misere::Heaps>,
}

impl Sprouts {
    pub(super) fn new(misere: bool) -> Self {
        Self { heaps: misere.then(misere::Heaps::default) }
    }
}

fn lands(drawing: Drawing) -> Vec<String> {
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
fn outline(drawing: &Drawing, land: &[&Region]) -> u64 {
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
fn has_option(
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

fn options(state: &[String]) -> Result<BTreeSet<Vec<String>>> {
    let mut options = BTreeSet::new();
    has_option(state, &|_| true, &mut |child| {
        options.insert(child);
        false
    })?;
    Ok(options)
}

impl Rules for Sprouts {
    type State = Vec<String>;
    type Key = Vec<String>;

    fn parse(&self, text: &str) -> Result<Vec<String>> {
        notation::read(text).map(lands)
    }

    fn text(&self, lands: &Vec<String>) -> String {
        if lands.is_empty() { "!".into() } else { lands.join("+") }
    }

    fn key(&self, lands: &Vec<String>) -> Vec<String> {
        lands.clone()
    }

    fn ending(&self, lands: &Vec<String>) -> Option<Value> {
        lands.is_empty().then_some(if self.heaps.is_some() { Value::Win } else { Value::Loss })
    }

    fn children(&self, state: &Vec<String>, children: &mut Vec<(Vec<String>, bool)>) -> Result<()> {
        children.extend(options(state)?.into_iter().map(|child| (child, false)));
        Ok(())
    }

    fn outline(&self, part: &Vec<String>) -> u64 {
        let drawing = part.first().and_then(|land| notation::read(land).ok()).unwrap_or_default();
        outline(&drawing, &Vec::from_iter(&drawing.regions))
    }

    fn has_child(
        &self,
        state: &Vec<String>,
        known: &dyn Fn(u64) -> bool,
        wanted: &mut dyn FnMut(&Vec<String>) -> bool,
    ) -> Result<bool> {
        // In misere play a part is a whole position.
        has_option(state, &|outline| self.heaps.is_some() || known(outline), &mut |child| {
            wanted(&child)
        })
    }

    fn summands(&self, lands: &Vec<String>) -> Option<Vec<Vec<String>>> {
        self.heaps.is_none().then(|| lands.iter().map(|land| vec![land.clone()]).collect())
    }

    fn nimber_parts(&self, lands: &Vec<String>) -> Option<Vec<Vec<String>>> {
        match &self.heaps {
            Some(heaps) => Some(vec![heaps.reduced(lands).ok()?]),
            None => self.summands(lands),
        }
    }

    fn nimber_lemma(&self) -> &'static str {
        match self.heaps {
            Some(_) => "Conway's theorem on misere games that equal a nim-heap",
            None => crate::heaps::SPRAGUE_GRUNDY,
        }
    }

    fn lemmas(&self) -> Vec<&'static str> {
        vec!["the simplification of Sprouts positions, and mirroring a region"]
    }
}
