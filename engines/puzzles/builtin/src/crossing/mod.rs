//! Getting travellers over a river, or down from a window by a pulley.
//!
//! A state is the place of each traveller, and then of the boat. Places run from the near bank, 0,
//! over the islands to the far bank. Travellers that are copies of one stand in rising order.

mod company;
mod file;

use company::{Company, Group, members};
pub(crate) use file::entry;
use parlour_puzzle_rules::{PathPuzzle, Step, Visit};
use parlour_rules::{Error, Result, bail, bail_if, sort_by};

use crate::lists::{in_words, joined};

/// When the boat may go from bank to bank, past the islands.
#[derive(Clone, Copy, PartialEq)]
enum Direct {
    Free,
    Never,
    /// If the crew and all on the islands would make a legal group.
    Watched,
    /// The same, but it matters only with one aboard and one on the islands.
    WatchedAlone,
}

struct Crossing {
    company: Company,
    /// The last place.
    far: u8,
    direct: Direct,
    /// Where each traveller must end, and then the boat; `None` for anywhere.
    ends: Vec<Option<u8>>,
    /// With a pulley in place of a boat: the most by which a load with a rower may outweigh the other.
    pulley: Option<u64>,
}

impl Crossing {
    fn at(&self, state: &[u8], place: u8) -> Group {
        let places = state[..self.company.travellers.len()].iter().enumerate();
        places.fold(0, |group, (traveller, &own)| group | Group::from(own == place) << traveller)
    }

    fn moved(&self, state: &[u8], moves: &[(Group, u8)], child: &mut Vec<u8>) {
        state.clone_into(child);
        for &(group, to) in moves {
            members(group).for_each(|traveller| child[traveller] = to);
        }
        self.company.copies.iter().for_each(|copies| sort_by(&mut child[copies.clone()], Ord::cmp));
    }

    fn place_name(&self, place: u8) -> String {
        match place {
            0 => "near".into(),
            _ if place == self.far => "far".into(),
            _ if self.far == 2 => "island".into(),
            _ => format!("island{place}"),
        }
    }

    fn names(&self, group: Group) -> Vec<String> {
        members(group).map(|traveller| self.company.travellers[traveller].name.clone()).collect()
    }

    /// Such as `the man and the goat cross`, but with the names as they are.
    fn doing(&self, group: Group, [one, several]: [&str; 2]) -> String {
        let names = in_words(&self.names(group)).replace('_', " ");
        format!("{names} {}", if group.count_ones() == 1 { one } else { several })
    }

    fn may_pass(&self, state: &[u8], crew: Group) -> bool {
        let watchers = (1..self.far).fold(0, |group, island| group | self.at(state, island));
        match self.direct {
            _ if self.far == 1 => true,
            Direct::Free => true,
            Direct::Never => false,
            Direct::WatchedAlone if (crew.count_ones(), watchers.count_ones()) != (1, 1) => true,
            Direct::Watched | Direct::WatchedAlone => self.company.is_legal(crew | watchers, false),
        }
    }

    fn trips(&self, state: &[u8], visit: &mut Visit<'_>) {
        let (company, from, mut child) = (&self.company, state[state.len() - 1], Vec::new());
        let here = self.at(state, from);
        company.each_load(here, &mut |crew| {
            if crew & company.rowers == 0
                || !company.is_legal(crew, true)
                || !company.is_legal(here & !crew, false)
            {
                return true;
            }
            for to in (0..=self.far).filter(|&to| to != from) {
                let is_direct = from.abs_diff(to) == self.far;
                if company.is_legal(self.at(state, to) | crew, false)
                    && (!is_direct || self.may_pass(state, crew))
                {
                    self.moved(state, &[(crew, to)], &mut child);
                    child[state.len() - 1] = to;
                    visit(&child, &|| self.trip(crew, to));
                }
            }
            true
        });
    }

    fn trip(&self, crew: Group, to: u8) -> Step {
        let place = self.place_name(to);
        let words = match to {
            0 => format!("{} to the near bank", self.doing(crew, ["returns", "return"])),
            _ if to == self.far => {
                format!("{} to the far bank", self.doing(crew, ["crosses", "cross"]))
            }
            _ if self.far == 2 => format!("{} to the island", self.doing(crew, ["goes", "go"])),
            _ => format!("{} to island {to}", self.doing(crew, ["goes", "go"])),
        };
        Step { text: format!("{}>{place}", self.names(crew).join("+")), words }
    }

    fn descents(&self, state: &[u8], most_excess: u64, visit: &mut Visit<'_>) {
        let (company, above, below, mut child) =
            (&self.company, self.at(state, 0), self.at(state, 1), Vec::new());
        company.each_load(above, &mut |down| {
            company.each_load(below, &mut |up| {
                let excess = company.weight(down).saturating_sub(company.weight(up));
                let groups = [
                    (down, true),
                    (up, true),
                    (above & !down | up, false),
                    (below & !up | down, false),
                ];
                if excess > 0
                    && (excess <= most_excess || (down | up) & company.rowers == 0)
                    && groups.iter().all(|&(group, is_aboard)| company.is_legal(group, is_aboard))
                {
                    self.moved(state, &[(down, 1), (up, 0)], &mut child);
                    visit(&child, &|| self.descent(down, up));
                }
                true
            })
        });
    }

    fn descent(&self, down: Group, up: Group) -> Step {
        let mut text = format!("{}>down", self.names(down).join("+"));
        let mut words = self.doing(down, ["goes down", "go down"]);
        if up != 0 {
            text += &format!("/{}>up", self.names(up).join("+"));
            words += &format!(" while {}", self.doing(up, ["comes up", "come up"]));
        }
        Step { text, words }
    }
}

impl PathPuzzle for Crossing {
    fn start(&self) -> Vec<u8> {
        vec![0; self.ends.len()]
    }

    fn is_goal(&self, state: &[u8]) -> bool {
        self.ends.iter().zip(state).all(|(end, &place)| end.is_none_or(|end| end == place))
    }

    fn moves(&self, state: &[u8], visit: &mut Visit<'_>) {
        match self.pulley {
            Some(most_excess) => self.descents(state, most_excess, visit),
            None => self.trips(state, visit),
        }
    }

    fn position_text(&self, state: &[u8]) -> String {
        let groups =
            joined((0..=self.far).map(|place| self.names(self.at(state, place)).join("+")), "|");
        if self.pulley.is_some() {
            groups
        } else {
            format!("{groups}:{}", self.place_name(state[state.len() - 1]))
        }
    }

    fn parse_position(&self, text: &str) -> Result<Vec<u8>> {
        let malformed = || {
            let start = self.position_text(&self.start());
            Error::input(format_args!("expected each traveller once, in a form such as {start}"))
        };
        let (groups, boat) = text.split_once(':').unwrap_or((text, "near"));
        let travellers = &self.company.travellers;
        let mut state = vec![None; travellers.len()];
        bail_if!(groups.split('|').count() != usize::from(self.far) + 1, malformed());
        for (place, group) in (0..).zip(groups.split('|')) {
            for name in group.split('+').filter(|name| !name.is_empty()) {
                let is_it = |&own: &usize| {
                    state[own].is_none() && travellers[own].name.eq_ignore_ascii_case(name)
                };
                let traveller = (0..travellers.len()).find(is_it).ok_or_else(malformed)?;
                state[traveller] = Some(place);
            }
        }
        let last = if self.pulley.is_some() { 0 } else { self.far };
        state.push((0..=last).find(|&place| self.place_name(place).eq_ignore_ascii_case(boat)));
        let state: Vec<_> = state.into_iter().collect::<Option<_>>().ok_or_else(malformed)?;
        if !(0..=self.far).all(|place| self.company.is_legal(self.at(&state, place), false)) {
            bail!("a group breaks a rule");
        }
        Ok(state)
    }
}
