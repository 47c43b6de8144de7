//! The structure of a layout without its spots' numbers, indexed for quick walks.

use std::ops::Range;

use super::layout::{Corner, Layout};

/// What a corner's spot is, as far as the rest of the game goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Three lives; `0` in a position string.
    Isolated = 0,
    /// Two lives; `1`.
    Leaf = 1,
    /// One life and one corner; `2`.
    Single = 2,
    /// One life and two corners on one boundary; a lower-case letter.
    Pier,
    /// One life and a corner in each of two regions; an upper-case letter.
    Eye,
}

/// The facts about one corner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub(super) kind: Kind,
    twin: u16,
    boundary: u16,
    region: u16,
}

impl Site {
    /// The place of the spot's other corner, or of this one if it has no other.
    pub(super) fn twin(self) -> usize {
        self.twin.into()
    }

    pub(super) fn boundary(self) -> usize {
        self.boundary.into()
    }

    pub(super) fn region(self) -> usize {
        self.region.into()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Region {
    pub(super) corners: Range<usize>,
    pub(super) boundaries: Range<usize>,
    pub(super) lives: usize,
    pub(super) eyes: usize,
}

impl Region {
    /// With three lives or fewer, any two can be linked and the third then meets the new spot. So
    /// all that matters of such a region is how many lives it has, and which are eyes.
    pub(super) fn is_small(&self) -> bool {
        self.lives <= 3
    }

    /// How many moves will be made here, if play cannot change it: a small region that is a land
    /// by itself is played down to its last life.
    pub(super) fn fixed_length(&self) -> Option<usize> {
        (self.is_small() && self.eyes == 0).then(|| self.lives - 1)
    }
}

/// Reused from layout to layout, so that it allocates nothing once it has grown.
#[derive(Default)]
pub(super) struct Survey {
    pub(super) sites: Vec<Site>,
    pub(super) boundaries: Vec<Range<usize>>,
    pub(super) regions: Vec<Region>,
    /// Where each spot was last met. Entries from earlier layouts are told by checking them.
    last_met: Vec<u16>,
}

impl Survey {
    pub(super) fn of(layout: &Layout) -> Self {
        let mut survey = Self::default();
        survey.read(layout);
        survey
    }

    pub(super) fn read(&mut self, layout: &Layout) {
        let Self { sites, boundaries, regions, last_met } = self;
        sites.clear();
        boundaries.clear();
        regions.clear();
        last_met.resize(Corner::SPOT_LIMIT, 0);
        let corners = layout.corners();
        let (mut boundary_start, mut region_start, mut first_boundary) = (0, 0, 0);
        let (mut lives, mut eyes) = (0, 0);
        for (place, corner) in corners.iter().enumerate() {
            let mut site = Site {
                kind: [Kind::Single, Kind::Single, Kind::Leaf, Kind::Isolated]
                    [usize::from(corner.lives())],
                twin: place as u16,
                boundary: boundaries.len() as u16,
                region: regions.len() as u16,
            };
            lives += usize::from(corner.lives());
            let met = std::mem::replace(&mut last_met[usize::from(corner.spot())], site.twin);
            if usize::from(met) < place && corners[usize::from(met)].spot() == corner.spot() {
                let twin = &mut sites[usize::from(met)];
                if twin.region == site.region {
                    site.kind = Kind::Pier;
                    lives -= 1;
                } else {
                    site.kind = Kind::Eye;
                    eyes += 1;
                    regions[twin.region()].eyes += 1;
                }
                (twin.kind, twin.twin, site.twin) = (site.kind, site.twin, met);
            }
            sites.push(site);
            if corner.ends_boundary() {
                boundaries.push(boundary_start..place + 1);
                boundary_start = place + 1;
            }
            if corner.ends_region() {
                let (corners, boundaries) =
                    (region_start..place + 1, first_boundary..boundaries.len());
                (region_start, first_boundary) = (corners.end, boundaries.end);
                regions.push(Region { corners, boundaries, lives, eyes });
                (lives, eyes) = (0, 0);
            }
        }
    }

    /// The other corner of the spot at `place`.
    pub(super) fn twin_of(&self, place: usize) -> Site {
        self.sites[self.sites[place].twin()]
    }

    /// How many steps the walk takes from the pier at `place` to its other corner.
    pub(super) fn steps_to_twin(&self, place: usize) -> usize {
        let site = self.sites[place];
        let round = if site.twin() < place { self.boundaries[site.boundary()].len() } else { 0 };
        site.twin() + round - place
    }

    /// The regions of each land, both in the layout's order.
    pub(super) fn lands(&self) -> Vec<Vec<usize>> {
        let mut land_of = vec![None; self.regions.len()];
        let mut lands = Vec::new();
        for first in 0..self.regions.len() {
            let land = land_of[first].unwrap_or(lands.len());
            lands.extend((land == lands.len()).then(Vec::new));
            lands[land].push(first);
            let mut pending = vec![first];
            while let Some(region) = pending.pop() {
                if land_of[region].replace(land).is_none() {
                    let corners = self.regions[region].corners.clone();
                    pending.extend(corners.map(|place| self.twin_of(place).region()));
                }
            }
        }
        lands
    }
}
