//! The symmetries of one region: equal boundaries, their rotations and their mirror images.

use super::link::Boundaries;
use super::survey::{Kind, Survey};

/// What a corner is to its region. A rearrangement of the region that keeps every corner's role
/// leaves the whole position the same game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Role(u32);

impl Role {
    /// Any life of a small region that is not an eye.
    pub(super) const PLAIN: Self = Self(0);

    const UNSHARED: u32 = 1 << 16;
    const PIER: u32 = 2 << 16;
    /// The only eye of a small region, which goes wherever the eye goes.
    const PENDANT: u32 = 3 << 16;
    /// Likewise two eyes that are a whole boundary.
    const PENDANT_PAIR: u32 = 4 << 16;
    /// The eyes of one small region can change places, as their order there does not matter.
    const TO_SMALL_REGION: u32 = 5 << 16;
    /// So can the two corners of a boundary that has no others.
    const TO_PAIR: u32 = 6 << 16;
    const UNIQUE: u32 = 7 << 16;

    #[inline]
    pub(super) fn at(survey: &Survey, place: usize) -> Self {
        let site = survey.sites[place];
        let (sort, detail) = match site.kind {
            Kind::Pier => (Self::PIER, survey.steps_to_twin(place)),
            Kind::Eye => Self::of_eye(survey, place),
            kind => (Self::UNSHARED, kind as usize),
        };
        Self(sort | detail as u32)
    }

    fn of_eye(survey: &Survey, place: usize) -> (u32, usize) {
        let twin = survey.twin_of(place);
        let beyond = &survey.regions[twin.region()];
        let here = &survey.boundaries[survey.sites[place].boundary()];
        if !beyond.is_small() {
            match survey.boundaries[twin.boundary()].len() {
                2 => (Self::TO_PAIR, twin.boundary()),
                _ => (Self::UNIQUE, place),
            }
        } else if beyond.eyes == 1 {
            (Self::PENDANT, beyond.lives)
        } else if beyond.eyes == 2
            && here.len() == 2
            && here.clone().all(|place| survey.twin_of(place).region() == twin.region())
        {
            (Self::PENDANT_PAIR, beyond.lives)
        } else {
            (Self::TO_SMALL_REGION, twin.region())
        }
    }

    /// The role when its boundary, of `length` corners, is walked the other way.
    fn reversed(self, length: usize) -> Self {
        match self.0 ^ Self::PIER {
            steps if steps < length as u32 => Self(Self::PIER | (length as u32 - steps)),
            _ => self,
        }
    }
}

/// Boundaries of one region that can change places. The first stands for all.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    pub(super) members: Boundaries,
    pub(super) size: usize,
    /// The place of the first boundary's first corner.
    pub(super) start: usize,
    pub(super) length: usize,
    /// The least rotation that keeps every role.
    pub(super) period: usize,
    /// The second boundary's start, and its corner that matches the first boundary's first.
    second: (usize, usize),
    /// Mirroring takes corner `i` to corner `axis - i`. Set by [`find_mirror`].
    axis: usize,
    /// The sum of the roles, to tell most unequal boundaries at once.
    checksum: u32,
}

impl Group {
    /// The place of the second boundary's corner that matches the first one's corner `offset`.
    pub(super) fn place_in_second(&self, offset: usize) -> usize {
        self.second.0 + (self.second.1 + offset) % self.length
    }

    /// The first corner like the mirror image of corner `offset`, which is below twice the length.
    pub(super) fn mirrored(&self, offset: usize) -> usize {
        (self.axis + 2 * self.length - offset) % self.period
    }

    fn roles<'a>(&self, roles: &'a [Role]) -> &'a [Role] {
        &roles[self.start..self.start + self.length]
    }
}

/// Appends the groups of a region's boundaries, in the order of their first members.
pub(super) fn find_groups(survey: &Survey, region: usize, roles: &[Role], groups: &mut Vec<Group>) {
    let first_group = groups.len();
    let boundaries = &survey.boundaries[survey.regions[region].boundaries.clone()];
    'boundaries: for (index, boundary) in boundaries.iter().enumerate() {
        let (own, length) = (&roles[boundary.clone()], boundary.len());
        let checksum = own.iter().map(|role| role.0).sum();
        for group in &mut groups[first_group..] {
            if (group.checksum, group.length) == (checksum, length)
                && let Some(shift) =
                    (0..length).find(|&by| is_rotation(own, by, group.roles(roles)))
            {
                if group.size == 1 {
                    group.second = (boundary.start, shift);
                }
                group.size += 1;
                group.members |= 1 << index;
                continue 'boundaries;
            }
        }
        groups.push(Group {
            members: 1 << index,
            size: 1,
            start: boundary.start,
            length,
            period: (1..=length / 2).find(|&by| is_rotation(own, by, own)).unwrap_or(length),
            second: (0, 0),
            axis: 0,
            checksum,
        });
    }
}

/// Whether every boundary of a region is its own mirror image. If so, each group knows its axis.
pub(super) fn find_mirror(groups: &mut [Group], roles: &[Role]) -> bool {
    groups.iter_mut().all(|group| {
        let roles = group.roles(roles);
        let axis = (0..group.period).find(|&axis| {
            let (before, after) = roles.split_at(axis + 1);
            let backwards = before.iter().rev().chain(after.iter().rev());
            backwards.zip(roles).all(|(image, &role)| image.reversed(roles.len()) == role)
        });
        axis.inspect(|&axis| group.axis = axis).is_some()
    })
}

/// Whether `roles`, read round from corner `by`, are `other`.
#[inline]
fn is_rotation(roles: &[Role], by: usize, other: &[Role]) -> bool {
    roles[by] == other[0] && roles[by..].iter().chain(&roles[..by]).eq(other)
}
