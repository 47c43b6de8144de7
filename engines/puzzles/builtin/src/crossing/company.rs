//! The travellers, and which of them may be together.

use std::ops::Range;

/// A set of travellers, a bit each.
pub(super) type Group = u64;

pub(super) fn members(group: Group) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(group), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

#[derive(Clone, Default)]
pub(super) struct Traveller {
    pub(super) name: String,
    /// In thousandths.
    pub(super) weight: u64,
    pub(super) worth: u64,
    /// The most worth that he may be trusted with.
    pub(super) entitled: Option<u64>,
    /// Whether the traveller before is another copy of this one.
    pub(super) follows_a_copy: bool,
}

pub(super) enum Ban {
    /// Someone from each of these at once.
    Together(Vec<Group>),
    /// More of the first than of the second, if any of the second are there.
    Outnumbering(Group, Group),
}

pub(super) struct Rule {
    pub(super) ban: Ban,
    /// Any of these lifts the ban.
    pub(super) unless: Group,
    pub(super) holds_aboard: bool,
}

#[derive(Default)]
pub(super) struct Company {
    pub(super) travellers: Vec<Traveller>,
    pub(super) copies: Vec<Range<usize>>,
    pub(super) rowers: Group,
    /// Those with an entitlement.
    pub(super) entitled: Group,
    /// Whether several of them together are held to the sum of their entitlements, as one is to his.
    pub(super) is_entitlement_joint: bool,
    pub(super) rules: Vec<Rule>,
    pub(super) seats: u32,
    pub(super) load: u64,
}

impl Company {
    fn sum(&self, group: Group, part: impl Fn(&Traveller) -> u64) -> u64 {
        members(group).map(|traveller| part(&self.travellers[traveller])).sum()
    }

    pub(super) fn weight(&self, group: Group) -> u64 {
        self.sum(group, |traveller| traveller.weight)
    }

    pub(super) fn is_legal(&self, group: Group, is_aboard: bool) -> bool {
        let is_broken = |rule: &Rule| {
            (rule.holds_aboard || !is_aboard)
                && group & rule.unless == 0
                && match &rule.ban {
                    Ban::Together(parties) => parties.iter().all(|party| group & party != 0),
                    Ban::Outnumbering(more, fewer) => {
                        group & fewer != 0
                            && (group & more).count_ones() > (group & fewer).count_ones()
                    }
                }
        };
        let is_held = match (group & self.entitled).count_ones() {
            0 => false,
            count => count == 1 || self.is_entitlement_joint,
        };
        let is_tempted = is_held
            && self.sum(group, |one| one.worth) > self.sum(group, |one| one.entitled.unwrap_or(0));
        !is_tempted && !self.rules.iter().any(is_broken)
    }

    /// Shows `visit` each part of `present` that fits aboard, the empty one too, while it returns
    /// true. Of copies, the first ones go.
    pub(super) fn each_load(&self, present: Group, visit: &mut dyn FnMut(Group) -> bool) -> bool {
        self.extend_load(0, 0, present, present, visit)
    }

    fn extend_load(
        &self,
        aboard: Group,
        weight: u64,
        waiting: Group,
        present: Group,
        visit: &mut dyn FnMut(Group) -> bool,
    ) -> bool {
        let waiting = if aboard.count_ones() < self.seats { waiting } else { 0 };
        visit(aboard)
            && members(waiting).all(|next| {
                let Traveller { weight: own, follows_a_copy, .. } = self.travellers[next];
                let jumps_a_copy = follows_a_copy && (present & !aboard) >> (next - 1) & 1 == 1;
                let later = waiting & (Group::MAX << next << 1);
                jumps_a_copy
                    || weight + own > self.load
                    || self.extend_load(aboard | 1 << next, weight + own, later, present, visit)
            })
    }
}
