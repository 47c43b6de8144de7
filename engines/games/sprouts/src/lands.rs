//! Sprouts as a sum of lands, each the bytes of its [`key`].

use std::ops::ControlFlow;

use parlour_solve::{Effort, Estimate, Impartial};

use super::canonical::Canonizer;
use super::convention::Convention;
use super::estimator::{Estimator, SHARPNESS};
use super::layout::Layout;
use super::link::Link;
use super::move_generator::MoveGenerator;
use super::survey::Survey;
use super::{effort, key};

/// The working memory for moving in keys.
#[derive(Default)]
pub(super) struct Lands {
    generator: MoveGenerator,
    survey: Survey,
    canonizer: Canonizer,
    child: Vec<u8>,
    pub(super) estimator: Estimator,
}

impl Lands {
    /// The key of `layout`.
    pub(super) fn key(&mut self, layout: &Layout) -> &[u8] {
        self.survey.read(layout);
        self.child.clear();
        self.canonizer.write_key(&self.survey, &mut self.child);
        &self.child
    }

    /// Shows `visit` each listed move of `layout` with the key after it, until it breaks off.
    pub(super) fn for_each_move(
        &mut self,
        layout: &Layout,
        mut visit: impl FnMut(Link, &[u8]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Self { generator, survey, canonizer, child, .. } = self;
        generator.try_for_each(layout, |link| {
            survey.read(&link.played_on(layout));
            child.clear();
            canonizer.write_key(survey, child);
            visit(link, child)
        })
    }
}

impl Impartial for Lands {
    const NAME: &'static str = "sprouts-1";
    const POWER_OF_WORK: Option<f32> = Some(SHARPNESS);

    fn parts(sum: &[u8]) -> impl Iterator<Item = &[u8]> {
        key::lands(sum)
    }

    fn for_each_option(
        &mut self,
        land: &[u8],
        mut visit: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.for_each_move(&key::layout(land), |_, child| visit(child))
    }

    fn effort(land: &[u8]) -> Effort {
        effort::of_lands(land)
    }

    fn estimate(&mut self, land: &[u8]) -> Estimate {
        self.estimator.estimate(land)
    }

    fn note_visit(&mut self, land: &[u8], heap: u8, work: u64) {
        self.estimator.note_visit(land, heap, work);
    }
}

impl Convention for Lands {
    const HAS_NIMBERS: bool = true;

    fn sum(&mut self, key: &[u8]) -> Vec<u8> {
        key.to_vec()
    }
}
