//! The header's claims follow from the facts, and its line of play is legal.

use parlour_files::binary::{Fact, Header, Purpose};
use parlour_rules::text::quoted;
use parlour_rules::{AnyGame, Error, Limits, Result, Score, Value};

use crate::fact_store::{Bounds, FactStore, parse};
use crate::faults::require;
use crate::{Rules, Theory};

/// How a legal line of play ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineEnd {
    /// The game is over, with this value for the side that moved first in the line.
    Over(Value),
    /// The last position has come before, with the same side to move.
    Repeats,
    /// The game goes on.
    Open,
}

/// Returns whether a claim rests on the nimbers of parts.
pub(crate) fn check<R: Rules>(
    rules: &R,
    store: &FactStore<R>,
    theory: Option<(&Theory, &AnyGame)>,
    header: &Header,
    limits: &Limits,
) -> Result<bool> {
    let root = header.claims.first().ok_or_else(|| Error::failed("it claims nothing"))?;
    let has_other_claim = header.every_move || header.period.is_some() || !header.line.is_empty();
    require(!root.is_empty() || has_other_claim, || "it claims nothing about its position".into())?;
    let is_self_contained = header.purpose == Purpose::Certificate || theory.is_none();
    require(is_self_contained, || "only a certificate may rest on a theory".into())?;
    require(
        header.purpose != Purpose::Table || root.exact().is_some() || root.margin.is_some(),
        || "a table claims the exact score of its root".into(),
    )?;
    let Bounds { lower, upper } = Bounds::of(root);
    let never_loses = root.margin.is_none()
        && (root.value().is_some() || lower >= Score::DRAW || upper <= Score::DRAW);
    require(header.purpose != Purpose::Strategy || never_loses, || {
        "a strategy claims a win, or at least a draw".into()
    })?;
    let mut uses_nimbers = false;
    for claim in &header.claims {
        limits.check()?;
        if !follows(rules, store, theory, (claim, header.purpose), false)? {
            // A nimber shows that a win exists, but names no move.
            let by_nimbers = header.purpose != Purpose::Strategy
                && follows(rules, store, theory, (claim, header.purpose), true)?;
            require(by_nimbers, || {
                format!("the claim {} does not follow from the facts", quoted(&claim.to_string()))
            })?;
            uses_nimbers = true;
        }
    }
    if header.every_move {
        check_every_move(rules, header)?;
    }
    Ok(uses_nimbers)
}

/// Returns what the claim for all sizes takes on trust, if there is one.
pub(crate) fn check_all_sizes<R: Rules>(
    rules: &R,
    theory: Option<&Theory>,
    header: &Header,
) -> Result<Vec<&'static str>> {
    if !header.all_sizes {
        return require(header.steps.is_empty(), || "its steps are for no claim".into())
            .map(|()| Vec::new());
    }
    let theory = theory.ok_or_else(|| Error::failed("a claim for all sizes needs a theory"))?;
    let root = &header.claims[0];
    let root = Fact { position: rules.text(&parse(rules, &root.position)?), ..root.clone() };
    theory.check_all_sizes(&root, header.steps_of_sizes())
}

fn check_every_move<R: Rules>(rules: &R, header: &Header) -> Result<()> {
    let root = &header.claims[0];
    let valued = header.claims[1..].iter().filter(|claim| claim.value().is_some());
    let valued = valued.map(|claim| Ok(rules.key(&parse(rules, &claim.position)?)));
    let valued = valued.collect::<Result<foldhash::HashSet<_>>>()?;
    rules.children_of(&parse(rules, &root.position)?)?.iter().try_for_each(|(child, _)| {
        require(valued.contains(&rules.key(child)), || {
            format!("no claim values the move to {}", rules.text(child))
        })
    })
}

fn follows<R: Rules>(
    rules: &R,
    store: &FactStore<R>,
    theory: Option<(&Theory, &AnyGame)>,
    (claim, purpose): (&Fact, Purpose),
    by_nimbers: bool,
) -> Result<bool> {
    let state = parse(rules, &claim.position)?;
    let by_theory = theory.map(|(theory, game)| theory.fact(game, &rules.text(&state)));
    let by_theory = by_theory.transpose()?.unwrap_or_default();
    let nimber =
        by_theory.nimber.or_else(|| by_nimbers.then(|| store.nimbers.of(rules, &state))?);
    let bounds = store.bounds(rules, &state).unwrap_or(Bounds::UNFINISHED);
    let mut bounds = bounds.meet(Bounds::of(&by_theory));
    if purpose == Purpose::Certificate
        && !bounds.implies(Bounds::of(claim))
        && rules.ending(&state).is_none()
    {
        bounds = bounds.with_evident(rules, &state);
    }
    let score = match nimber {
        Some(0) => Some(Score::LOSS),
        Some(_) => Some(Score::WIN),
        None if !by_nimbers || bounds.implies(Bounds::of(claim)) => None,
        None => store.nimbers.differs(rules, &state, 0)?.then_some(Score::WIN),
    };
    if let Some(score) = score {
        bounds = bounds.meet(Bounds::of(&Fact::default().with_score(score)));
    }
    let lengths = || by_theory.lengths.or_else(|| store.lengths(rules, &state));
    let gain = rules.lead(&state).zip(store.gain(rules, &state));
    let margin = gain.map(|(lead, gain)| lead.saturating_add(gain.points()));
    Ok(bounds.implies(Bounds::of(claim))
        && claim.margin.is_none_or(|claimed| margin == Some(claimed))
        && claim.wait.is_none_or(|claimed| gain.is_some_and(|(_, gain)| gain.wait() == claimed))
        && claim.next.is_none()
        && claim.nimber.is_none_or(|claimed| nimber == Some(claimed))
        && claim.lengths.is_none_or(|claimed| lengths() == Some(claimed)))
}

pub(crate) fn check_line<R: Rules>(rules: &R, header: &Header) -> Result<Option<LineEnd>> {
    let Some((first, later)) = header.line.split_first() else { return Ok(None) };
    let is_root = header.claims.first().is_some_and(|root| root.position == *first);
    require(is_root, || "its line of play begins at another position".into())?;
    let (mut state, mut opener_to_move) = (parse(rules, first)?, true);
    let mut seen = foldhash::HashSet::default();
    for (ply, text) in (1..).zip(later) {
        seen.insert((rules.key(&state), opener_to_move));
        let next = parse(rules, text)?;
        let key = rules.key(&next);
        let step =
            rules.children_of(&state)?.into_iter().find(|(child, _)| rules.key(child) == key);
        let (_, same_mover) = step.ok_or_else(|| {
            Error::failed(format_args!("move {ply} of its line of play is illegal"))
        })?;
        (state, opener_to_move) = (next, opener_to_move == same_mover);
    }
    Ok(Some(match rules.ending(&state) {
        Some(value) => LineEnd::Over(if opener_to_move { value } else { !value }),
        None if seen.contains(&(rules.key(&state), opener_to_move)) => LineEnd::Repeats,
        None => LineEnd::Open,
    }))
}
