//! The listed moves of a layout: one of each set that a symmetry shows to be equivalent.
//!
//! The moves are never stored. They are found among numbered candidates, which can be counted
//! without a look at any, and of which a good share are listed moves. Listing tries each candidate
//! in turn; drawing tries random ones until one is listed, and so is uniform over the same moves.

use std::ops::{ControlFlow, Range};

use parlour_rules::Rng;

use super::canonical::Canonizer;
use super::groups::{Group, Role, find_groups, find_mirror};
use super::layout::Layout;
use super::link::{Boundaries, Link};
use super::survey::{Kind, Region, Survey};

#[derive(Clone, Copy)]
enum Source {
    /// One move of a small region, between two places.
    Small(usize, usize),
    /// Lines from a group to itself or to a later one.
    Joins { group: usize },
    /// Lines within the first boundary of a group, spanning at least `shortest` steps, times the
    /// `shares`: the ways to share out the other boundaries.
    Splits { group: usize, shortest: usize, shares: u128 },
}

/// A run of candidates.
#[derive(Clone, Copy)]
struct Batch {
    count: u128,
    region: usize,
    source: Source,
}

/// What is found out about a region only once one of its candidates is tried.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Symmetry {
    /// An earlier region has the same moves.
    Repeat,
    /// It is its own mirror image.
    Mirror,
    Plain,
}

/// The working memory for finding moves.
#[derive(Default)]
pub(super) struct MoveGenerator {
    survey: Survey,
    canonizer: Canonizer,
    coloured: bool,
    roles: Vec<Role>,
    groups: Vec<Group>,
    /// By region.
    group_ranges: Vec<Range<usize>>,
    symmetries: Vec<Option<Symmetry>>,
    batches: Vec<Batch>,
}

impl MoveGenerator {
    /// At least the number of listed moves, and seldom more than a few times that.
    pub(super) fn bound(&mut self, layout: &Layout) -> u128 {
        self.read(layout);
        self.candidates()
    }

    pub(super) fn list(&mut self, layout: &Layout, links: &mut Vec<Link>) {
        let _ = self.try_for_each(layout, |link| {
            links.push(link);
            ControlFlow::Continue(())
        });
    }

    /// Shows `visit` the listed moves, until it breaks off.
    pub(super) fn try_for_each(
        &mut self,
        layout: &Layout,
        mut visit: impl FnMut(Link) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.read(layout);
        for index in 0..self.batches.len() {
            let batch = self.batches[index];
            let symmetry = self.symmetry(batch.region);
            if symmetry != Symmetry::Repeat {
                let mut links = (0..batch.count).filter_map(|n| self.listed(&batch, n, symmetry));
                links.try_for_each(&mut visit)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// A uniformly random listed move of an unfinished layout.
    pub(super) fn draw(&mut self, layout: &Layout, rng: &mut Rng) -> Link {
        self.read(layout);
        self.pick(rng)
    }

    /// The length of a game of uniformly random listed moves.
    pub(super) fn play_out(&mut self, mut layout: Layout, rng: &mut Rng) -> usize {
        let mut plies = 0;
        loop {
            self.read(&layout);
            let regions = self.survey.regions.iter();
            match regions.map(Region::fixed_length).sum::<Option<usize>>() {
                Some(rest) => return plies + rest,
                None => layout = self.pick(rng).played_on(&layout),
            }
            plies += 1;
        }
    }

    fn candidates(&self) -> u128 {
        self.batches.iter().map(|batch| batch.count).sum()
    }

    fn pick(&mut self, rng: &mut Rng) -> Link {
        let mut total = self.candidates();
        loop {
            let mut number = match usize::try_from(total) {
                Ok(total) => rng.below(total) as u128,
                Err(_) => rng.below_wide(total),
            };
            let mut index = 0;
            while number >= self.batches[index].count {
                number -= self.batches[index].count;
                index += 1;
            }
            let batch = self.batches[index];
            let symmetry = self.symmetry(batch.region);
            if symmetry == Symmetry::Repeat {
                total -= std::mem::take(&mut self.batches[index].count);
            } else if let Some(link) = self.listed(&batch, number, symmetry) {
                return link;
            }
        }
    }

    fn read(&mut self, layout: &Layout) {
        self.survey.read(layout);
        self.coloured = false;
        self.roles.clear();
        self.roles.extend((0..self.survey.sites.len()).map(|place| Role::at(&self.survey, place)));
        self.groups.clear();
        self.group_ranges.clear();
        self.batches.clear();
        self.symmetries.clear();
        self.symmetries.resize(self.survey.regions.len(), None);
        for region in 0..self.survey.regions.len() {
            let first_group = self.groups.len();
            if self.survey.regions[region].is_small() {
                self.count_in_small(layout, region);
            } else {
                find_groups(&self.survey, region, &self.roles, &mut self.groups);
                self.count_in_large(region, first_group);
            }
            self.group_ranges.push(first_group..self.groups.len());
        }
    }

    /// A move in a small region is told by the roles of the two lives it spends.
    fn count_in_small(&mut self, layout: &Layout, region: usize) {
        let mut lives = [(Role::PLAIN, 0); 3];
        let mut count = 0;
        for place in self.survey.regions[region].corners.clone() {
            let site = self.survey.sites[place];
            if site.kind != Kind::Pier || place < site.twin() {
                let role = if site.kind == Kind::Eye { self.roles[place] } else { Role::PLAIN };
                for _ in 0..layout.corners()[place].lives() {
                    lives[count] = (role, place);
                    count += 1;
                }
            }
        }
        let [(a, first), (b, second), (c, third)] = lives;
        let mut offer = |from, to| {
            self.batches.push(Batch { count: 1, region, source: Source::Small(from, to) });
        };
        offer(first, second);
        if count == 3 && b != c {
            offer(first, third);
        }
        if count == 3 && a != b && a != c {
            offer(second, third);
        }
    }

    /// The counts fit, as a region has at most [`MOST_SPOTS`](super::layout::MOST_SPOTS) boundaries.
    fn count_in_large(&mut self, region: usize, first_group: usize) {
        let groups = &self.groups[first_group..];
        let mut later_corners: usize = groups.iter().map(|group| group.period).sum();
        let all_shares: u128 = groups.iter().map(|group| group.size as u128 + 1).product();
        for (group, own) in (first_group..).zip(groups) {
            later_corners -= own.period;
            let partners = later_corners + if own.size > 1 { own.period } else { 0 };
            let count = (own.period * partners) as u128;
            self.batches.push(Batch { count, region, source: Source::Joins { group } });

            let sites = &self.survey.sites[own.start..own.start + own.period];
            let shortest = usize::from(!sites.iter().any(|site| can_loop(site.kind)));
            let shares = match own.size as u128 {
                1 => all_shares / 2,
                size => all_shares / (size + 1) * size,
            };
            let count = (own.period * (own.length / 2 + 1 - shortest)) as u128 * shares;
            let source = Source::Splits { group, shortest, shares };
            self.batches.push(Batch { count, region, source });
        }
    }

    fn symmetry(&mut self, region: usize) -> Symmetry {
        if let Some(known) = self.symmetries[region] {
            return known;
        }
        let found = if (0..region).any(|earlier| self.have_same_moves(earlier, region)) {
            Symmetry::Repeat
        } else if find_mirror(&mut self.groups[self.group_ranges[region].clone()], &self.roles) {
            Symmetry::Mirror
        } else {
            Symmetry::Plain
        };
        *self.symmetries[region].insert(found)
    }

    fn have_same_moves(&mut self, one: usize, other: usize) -> bool {
        let (a, b) = (&self.survey.regions[one], &self.survey.regions[other]);
        if (a.lives, a.eyes) != (b.lives, b.eyes) {
            return false;
        }
        if a.fixed_length().is_some() {
            return true;
        }
        if !std::mem::replace(&mut self.coloured, true) {
            self.canonizer.colour(&self.survey);
        }
        self.canonizer.look_alike(&self.survey, one, other)
    }

    /// Candidate `number` of a batch, if it is legal and the least of its images.
    #[inline]
    fn listed(&self, batch: &Batch, number: u128, symmetry: Symmetry) -> Option<Link> {
        let mirror = symmetry == Symmetry::Mirror;
        match batch.source {
            Source::Small(from, to) => Some(Link::new(from, to, 0)),
            Source::Joins { group } => self.join(group, number as usize, mirror),
            Source::Splits { group, shortest, shares } => {
                let own = &self.groups[group];
                let (line, share) = ((number / shares) as usize, number % shares);
                let (offset, steps) = (line % own.period, shortest + line / own.period);
                let opposite = shares - 1 - share;
                let keep = self.is_legal_split(own, offset, steps)
                    && is_least_split(own, offset, steps, share > opposite, mirror);
                keep.then(|| {
                    let (from, to) = (offset, (offset + steps) % own.length);
                    // Where the line passes the end of the list, its ends and sides change places.
                    let share = if to < from { opposite } else { share };
                    let left = self.share_out(batch.region, group, share);
                    Link::new(own.start + from.min(to), own.start + from.max(to), left)
                })
            }
        }
    }

    fn join(&self, group: usize, number: usize, mirror: bool) -> Option<Link> {
        let own = &self.groups[group];
        let (from, mut to) = (number % own.period, number / own.period);
        let mut partner = if own.size > 1 { group } else { group + 1 };
        while to >= self.groups[partner].period {
            to -= self.groups[partner].period;
            partner += 1;
        }
        let other = &self.groups[partner];
        let within = partner == group;
        let ordered = |a: usize, b: usize| if within { (a.min(b), a.max(b)) } else { (a, b) };
        let has_less = ordered(from, to) < (from, to)
            || (mirror && ordered(own.mirrored(from), other.mirrored(to)) < (from, to));
        let to = if within { own.place_in_second(to) } else { other.start + to };
        (!has_less).then(|| Link::new(own.start + from, to, 0))
    }

    fn is_legal_split(&self, group: &Group, offset: usize, steps: usize) -> bool {
        let place = group.start + offset;
        match self.survey.sites[place].kind {
            kind if steps == 0 => can_loop(kind),
            Kind::Pier => self.survey.steps_to_twin(place) != steps,
            _ => true,
        }
    }

    /// The boundaries that go left. `share` has a digit for each group: how many of it go.
    fn share_out(&self, region: usize, split: usize, mut share: u128) -> Boundaries {
        let mut left = 0;
        for group in self.group_ranges[region].clone() {
            if share == 0 {
                break;
            }
            let Group { mut members, mut size, .. } = self.groups[group];
            if group == split {
                members &= members - 1;
                size -= 1;
            }
            let base = size as u128 + 1;
            let stay = (0..share % base).fold(members, |rest, _| rest & (rest - 1));
            left |= members ^ stay;
            share /= base;
        }
        left
    }
}

fn can_loop(kind: Kind) -> bool {
    matches!(kind, Kind::Isolated | Kind::Leaf)
}

/// Whether no symmetry takes the line from corner `offset` to one that starts earlier or, if the
/// left side has the `larger_share`, to itself with its sides swapped.
fn is_least_split(
    group: &Group,
    offset: usize,
    steps: usize,
    larger_share: bool,
    mirror: bool,
) -> bool {
    if mirror && group.mirrored(offset + steps) < offset {
        return false;
    }
    // A line that halves the boundary is a candidate from its other end too.
    let halves = 2 * steps == group.length || group.length == 1;
    let beats = |start: usize| start < offset || (start == offset && larger_share);
    !(halves
        && (beats((offset + steps) % group.period) || (mirror && beats(group.mirrored(offset)))))
}
