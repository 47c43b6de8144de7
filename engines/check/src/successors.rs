//! The checker's own way from a rank to the ranks one move later. It shares nothing with the solver's.

use parlour_rules::{
    AnyRanking, Error, Gain, Rank, RankCursor, Result, StateView, Transition, Value, bail_if,
};

pub(crate) struct Successors<'a> {
    ranking: &'a dyn AnyRanking,
    cursor: Box<dyn RankCursor + 'a>,
    /// Of a child, and of the state at that child's rank.
    classes: [Vec<u8>; 2],
}

impl<'a> Successors<'a> {
    pub(crate) fn new(ranking: &'a dyn AnyRanking) -> Self {
        Self { ranking, cursor: ranking.cursor(), classes: Default::default() }
    }

    /// What the state at `rank` gains by the rules or by its best move, where `listed` gives the gains one
    /// move later. `None` if there is no such state.
    #[inline]
    pub(crate) fn gain(
        &mut self,
        rank: Rank,
        listed: impl Fn(Rank) -> Result<Gain>,
    ) -> Result<Option<Gain>> {
        let Some((parent, outcome)) = self.cursor.go_to(rank) else { return Ok(None) };
        if let Some(outcome) = outcome {
            return Ok(Some(match outcome.value_for(parent.turn) {
                value if value == Value::Draw || parent.lead.is_some() => Gain::NONE,
                value => Gain::of_value(value, 0),
            }));
        }
        let mut best = None;
        for number in 0..self.cursor.list_moves() {
            let (child, child_rank) = self.child(rank, number)?;
            let transition =
                Transition::of_leads(parent.turn == child.turn, parent.lead, child.lead);
            best = best.max(Some(listed(child_rank)?.before(transition)));
        }
        Ok(best)
    }

    /// Fails unless the state at the child's rank has the child's class.
    #[inline]
    fn child(&mut self, parent: Rank, number: usize) -> Result<(StateView, Rank)> {
        let [own, at_rank] = &mut self.classes;
        own.clear();
        at_rank.clear();
        let (view, rank) = self.cursor.child(number, own);
        let exists =
            self.ranking.lengths().get(rank.slice).is_some_and(|&length| rank.index < length);
        let is_placed = exists && self.cursor.class_at(rank, at_rank) && own == at_rank;
        bail_if!(!is_placed, self.misplaced(parent, number));
        Ok((view, rank))
    }

    #[cold]
    fn misplaced(&self, parent: Rank, number: usize) -> Error {
        let children = self.ranking.position_at(parent).and_then(|parent| parent.children().ok());
        let child = children.and_then(|children| Some(children.get(number)?.levelled().text()));
        Error::failed(format_args!("the game's ranking misplaces {}", child.unwrap_or_default()))
    }
}
