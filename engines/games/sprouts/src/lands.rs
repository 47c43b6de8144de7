//! Sprouts as a sum of lands, each the bytes of its [`key`].

use std::ops::ControlFlow;

use parlour_solve::{Effort, Impartial};

use super::canonical::Canonizer;
use super::layout::Layout;
use super::link::Link;
use super::menu::Menu;
use super::survey::Survey;
use super::{effort, key};

/// The working memory for moving in keys.
#[derive(Default)]
pub(super) struct Lands {
    menu: Menu,
    survey: Survey,
    canonizer: Canonizer,
    child: Vec<u8>,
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
        let Self { menu, survey, canonizer, child } = self;
        menu.try_for_each(layout, |link| {
            survey.read(&link.played_on(layout));
            child.clear();
            canonizer.write_key(survey, child);
            visit(link, child)
        })
    }
}

impl Impartial for Lands {
    const NAME: &'static str = "sprouts-1";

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
}
