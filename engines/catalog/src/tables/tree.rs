//! A strategy's table as a tree of the opponent's moves.

use std::collections::HashMap;

use parlour_rules::{Continuation, Player, Position, Response, Result, StrategyTree, sort_by_key};

use super::selection::Selection;

struct Builder<'a> {
    selection: &'a Selection<'a>,
    strategist: Player,
    /// The opponent's turns, as play from the root reaches them.
    positions: Vec<Position>,
    numbers: HashMap<Vec<u8>, usize>,
}

pub(super) fn of_selection(
    selection: &Selection<'_>,
    root: &Position,
    strategist: Player,
) -> Result<StrategyTree> {
    let mut builder =
        Builder { selection, strategist, positions: Vec::new(), numbers: HashMap::new() };
    let mut tree = StrategyTree { opening: builder.respond(root.clone())?, nodes: Vec::new() };
    while let Some(position) = builder.positions.get(tree.nodes.len()) {
        selection.limits.check()?;
        let (mut responses, mut places) = (Vec::<Response>::new(), HashMap::new());
        for (text, child) in position.options()? {
            let response = builder.respond(child)?;
            let place = *places
                .entry((response.play.clone(), response.then.clone()))
                .or_insert(responses.len());
            responses.extend((place == responses.len()).then_some(response));
            responses[place].after.push(text);
        }
        sort_by_key(&mut responses, |response| response.after.len());
        if let [.., last] = &mut responses[..]
            && last.after.len() > 2
        {
            last.after.clear();
        }
        tree.nodes.push(responses);
    }
    Ok(tree)
}

impl Builder<'_> {
    fn respond(&mut self, mut position: Position) -> Result<Response> {
        let mut play = Vec::new();
        let then = loop {
            if let Some(outcome) = position.outcome() {
                break Continuation::Over(outcome.value_for(self.strategist));
            }
            if position.turn() != self.strategist {
                break self.node_of(position)?;
            }
            let Some((text, child)) = self.selection.strategy_move(&position)? else {
                break Continuation::Unlisted;
            };
            play.push(text);
            position = child;
        };
        Ok(Response { after: Vec::new(), play, then })
    }

    fn node_of(&mut self, position: Position) -> Result<Continuation> {
        let key = self.selection.key_of(&position, false);
        if let Some(&number) = self.numbers.get(&key) {
            let is_same = self.positions[number].exact_text() == position.exact_text();
            return Ok(if is_same {
                Continuation::Node(number)
            } else {
                Continuation::Equivalent(number)
            });
        }
        let is_listed =
            |child: &Position| self.selection.has(child, child.turn() == self.strategist);
        if !position.children()?.iter().all(is_listed) {
            return Ok(Continuation::Unlisted);
        }
        self.numbers.insert(key, self.positions.len());
        self.positions.push(position);
        Ok(Continuation::Node(self.positions.len() - 1))
    }
}
