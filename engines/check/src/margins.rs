//! One step of a proof about points: a position's gain is exactly the best that its moves give.
//!
//! Where every fact holds so, all are true. The side that is to gain can keep its gain and make the
//! wait fall, so it scores or the game ends; the other side can keep the gain from growing; and as the
//! lead changes only finitely often, that settles every play, endless or not.

use parlour_files::binary::Fact;
use parlour_rules::{Error, Gain, Result, Transition};

use crate::Rules;
use crate::fact_store::FactStore;
use crate::faults::{move_left_out, require};

pub(crate) const LEMMA: &str = "that the lead changes only finitely often, and that points already \
                                scored change nothing to come";

pub(crate) fn check<R: Rules>(
    rules: &R,
    store: &FactStore<R>,
    (state, fact): (&R::State, &Fact),
    children: &[(R::State, bool)],
) -> Result<()> {
    let lead = rules.lead(state);
    let claimed = lead.and_then(|_| fact.gain(lead));
    let claimed = claimed.ok_or_else(|| Error::failed("the game is not won on points"))?;
    let mut best = None;
    for (child, same_mover) in children {
        let left_out = || move_left_out(&rules.text(child));
        let transition = Transition::of_leads(*same_mover, lead, rules.lead(child));
        best = best.max(Some(store.gain(rules, child).ok_or_else(left_out)?.before(transition)));
    }
    let best = best.unwrap_or(Gain::NONE);
    require(best == claimed, || format!("its moves give {}", in_words(best, lead)))
}

/// A gain as a fact would state it.
pub(crate) fn in_words(gain: Gain, lead: Option<i32>) -> String {
    let evaluation = parlour_rules::Evaluation::of_gain(lead, gain);
    Fact::default().with_evaluation(evaluation).to_string().trim_start().into()
}
