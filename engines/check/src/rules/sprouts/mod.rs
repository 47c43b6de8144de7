//! Sprouts, stated again on nested lists. A position is the sorted list of its lands' strings.

mod canonical;
mod drawing;
mod lands;
mod misere;
mod notation;

use lands::{has_option, lands, options, outline};
use parlour_rules::{Result, Value};

use super::Rules;

pub(crate) struct Sprouts {
    /// Only in misere play.
    heaps: Option<misere::Heaps>,
}

impl Sprouts {
    pub(crate) fn new(misere: bool) -> Self {
        Self { heaps: misere.then(misere::Heaps::default) }
    }

    pub(crate) fn lives(lands: &[String]) -> usize {
        lands.iter().map(|land| notation::lives(land)).sum()
    }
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

    fn nimber_lemma(&self) -> Option<&'static str> {
        Some(match self.heaps {
            Some(_) => "Conway's theorem on misere games that equal a nim-heap",
            None => crate::rules::SPRAGUE_GRUNDY,
        })
    }

    fn lemmas(&self) -> Vec<&'static str> {
        vec!["the simplification of Sprouts positions, and mirroring a region"]
    }
}
