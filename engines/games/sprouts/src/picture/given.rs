//! A map for a position that comes without the moves that led to it.
//!
//! Each live spot gets a stub for each line end that it has. On a boundary, the stub by which the
//! walk leaves one spot must lead to the stub by which it reaches the next. That ties the stubs
//! into cycles, and each cycle becomes a tree of dead spots.

use parlour_rules::{Error, Result, bail_if};

use super::map::{Dart, Face, Gap, Map, OUTSIDE, twin};
use super::sketch::{Role, Sketch};
use crate::layout::Layout;
use crate::survey::{Kind, Site, Survey};

/// The search for regions to mirror gives up after so many tries.
const MOST_TRIES: usize = 20_000;

pub(super) fn sketch(layout: &Layout) -> Result<Sketch> {
    let survey = Survey::of(layout);
    let lands = survey.lands();
    let mut mirrored = vec![false; survey.regions.len()];
    let mut tries = MOST_TRIES;
    for land in &lands {
        let regions = neighbours_first(&survey, land);
        bail_if!(!mirror_until_flat(&survey, &regions, 0, &mut mirrored, &mut tries), no_drawing());
    }

    let mut builder = Builder::new(layout, &survey);
    let regions: Vec<_> = (0..mirrored.len()).collect();
    for cycle in stub_cycles(&survey, &regions, &mirrored, |kind| kind != Kind::Isolated) {
        builder.tie(&survey, &cycle);
    }
    let Builder { around, roles, stubs, vertices, .. } = builder;
    let gaps = vec![[Gap::default(); 2]; usize::from(layout.spots()) + 1];
    let mut sketch =
        Sketch { map: Map::from_rotations(around), roles, gaps, mirrored: vec![false] };
    for boundary in sketch.map.boundaries() {
        let dead = sketch.add_face(false);
        sketch.map.set_face(boundary, dead);
    }

    let gap = |place: usize| Gap { vertex: vertices[place], dart: stubs[place] };
    for land in &lands {
        let widest = land.iter().rev().max_by_key(|&&region| survey.regions[region].corners.len());
        for region in land {
            let face = match Some(region) == widest {
                true if lands.len() == 1 => OUTSIDE,
                true => add_ring(&mut sketch),
                false => sketch.add_face(false),
            };
            sketch.mirrored[face] = mirrored[*region];
            for boundary in &survey.boundaries[survey.regions[*region].boundaries.clone()] {
                sketch.map.set_face(gap(boundary.start), face);
            }
        }
    }
    for (place, corner) in layout.corners().iter().enumerate() {
        let mut own = [gap(survey.sites[place].twin()); 2];
        own[usize::from(corner.is_marked())] = gap(place);
        sketch.gaps[usize::from(corner.spot())] = own;
    }
    Ok(sketch)
}

pub(super) fn no_drawing() -> Error {
    Error::input("no drawing was found: the regions of the position must fit together in a plane")
}

/// Keeps a land apart from the others, with a closed line. Returns the face within it.
fn add_ring(sketch: &mut Sketch) -> Face {
    let inside = sketch.add_face(false);
    let seam = sketch.map.add_vertex(OUTSIDE);
    let ring = sketch.map.add_edge([seam, seam]);
    sketch.map.set_face(sketch.map.gap(ring), inside);
    sketch.roles.push(Role::Seam);
    inside
}

/// The regions of `land`, each next to an earlier one, so that a wrong mirror shows early.
fn neighbours_first(survey: &Survey, land: &[usize]) -> Vec<usize> {
    let (mut order, mut done) = (vec![land[0]], 0);
    while let Some(&region) = order.get(done) {
        for place in survey.regions[region].corners.clone() {
            let neighbour = survey.twin_of(place).region();
            if !order.contains(&neighbour) {
                order.push(neighbour);
            }
        }
        done += 1;
    }
    order
}

/// A string may give any region as its mirror image, as in `ABC|ABC`. This looks for the regions
/// to turn back, given that the first `settled` are right.
fn mirror_until_flat(
    survey: &Survey,
    regions: &[usize],
    settled: usize,
    mirrored: &mut [bool],
    tries: &mut usize,
) -> bool {
    let Some(&region) = regions.get(settled) else { return true };
    let boundaries = &survey.boundaries[survey.regions[region].boundaries.clone()];
    let letters = |corners: &[Site]| corners.iter().filter(|site| site.kind == Kind::Eye).count();
    let matters = boundaries.iter().any(|boundary| letters(&survey.sites[boundary.clone()]) > 2);
    [false, true].into_iter().take(1 + usize::from(matters && settled > 0)).any(|mirror| {
        mirrored[region] = mirror;
        *tries = tries.saturating_sub(1);
        *tries > 0
            && is_flat(survey, &regions[..=settled], mirrored)
            && mirror_until_flat(survey, regions, settled + 1, mirrored, tries)
    })
}

/// Euler's formula for the graph that has the boundaries of `regions` as vertices and the spots
/// between them as edges. Its faces are the cycles of stubs.
fn is_flat(survey: &Survey, regions: &[usize], mirrored: &[bool]) -> bool {
    let cycles =
        stub_cycles(survey, regions, mirrored, |kind| matches!(kind, Kind::Eye | Kind::Pier));
    let mut piece: Vec<_> = (0..survey.boundaries.len()).collect();
    let (mut joins, mut stubs) = (0, 0);
    let mut used = vec![false; piece.len()];
    for &place in cycles.iter().flatten() {
        let own = survey.sites[place].boundary();
        let (one, other) = (piece[own], piece[survey.twin_of(place).boundary()]);
        if one != other {
            piece.iter_mut().filter(|piece| **piece == one).for_each(|piece| *piece = other);
            joins += 1;
        }
        used[own] = true;
        stubs += 1;
    }
    let vertices = used.iter().filter(|&&used| used).count();
    vertices + cycles.len() == stubs / 2 + 2 * (vertices - joins)
}

/// The cycles of stubs, each stub named by the corner that leaves on it. Only the spots that lie
/// wholly in `regions` and are of a `wanted` kind take part.
fn stub_cycles(
    survey: &Survey,
    regions: &[usize],
    mirrored: &[bool],
    wanted: fn(Kind) -> bool,
) -> Vec<Vec<usize>> {
    let mut included = vec![false; mirrored.len()];
    regions.iter().for_each(|&region| included[region] = true);
    let takes_part = |place: usize| {
        let (site, other) = (survey.sites[place], survey.twin_of(place));
        wanted(site.kind) && included[site.region()] && included[other.region()]
    };
    // A walk reaches a corner on the stub by which the spot's other corner leaves.
    let follow = |place: usize| {
        let site = survey.sites[place];
        let boundary = &survey.boundaries[site.boundary()];
        let step = if mirrored[site.region()] { boundary.len() - 1 } else { 1 };
        let mut onward = (1..=boundary.len())
            .map(|steps| boundary.start + (place - boundary.start + steps * step) % boundary.len());
        survey.sites[onward.find(|&next| takes_part(next)).unwrap_or(place)].twin()
    };
    let mut seen = vec![false; survey.sites.len()];
    let mut cycles = Vec::new();
    for mut place in (0..seen.len()).filter(|&place| takes_part(place)) {
        let mut cycle = Vec::new();
        while !std::mem::replace(&mut seen[place], true) {
            cycle.push(place);
            place = follow(place);
        }
        cycles.extend((!cycle.is_empty()).then_some(cycle));
    }
    cycles
}

/// A loose line end: a vertex, and a place among its darts.
type Stub = (usize, usize);

struct Builder {
    around: Vec<Vec<Dart>>,
    roles: Vec<Role>,
    darts: usize,
    /// For each corner: its vertex, and the dart that leaves it.
    vertices: Vec<usize>,
    stubs: Vec<Option<Dart>>,
}

impl Builder {
    fn new(layout: &Layout, survey: &Survey) -> Self {
        let (mut around, mut roles, mut vertices) = (Vec::new(), Vec::new(), Vec::new());
        for (place, corner) in layout.corners().iter().enumerate() {
            let first = vertices.get(survey.sites[place].twin()).copied();
            vertices.push(first.unwrap_or_else(|| {
                around.push(vec![0; usize::from(3 - corner.lives())]);
                roles.push(Role::Spot(corner.spot()));
                around.len() - 1
            }));
        }
        Self { around, roles, darts: 0, stubs: vec![None; vertices.len()], vertices }
    }

    /// Joins the stubs of one cycle.
    fn tie(&mut self, survey: &Survey, cycle: &[usize]) {
        let own = |builder: &Self, place: usize| -> Stub {
            (builder.vertices[place], usize::from(survey.sites[place].twin() < place))
        };
        let mut loose = Vec::new();
        for &place in cycle {
            let stub = own(self, place);
            if survey.sites[place].kind != Kind::Single {
                loose.push(stub);
            } else if cycle.len() == 1 {
                loose.extend([(stub.0, 1), stub]);
            } else {
                // Its second corner must have nothing in reach, so the spot lies on a loop.
                loose.push(self.fork((stub.0, 1), stub));
            }
        }
        while loose.len() > 2 {
            let mut rest = loose.split_off(2);
            rest.push(self.fork(loose[0], loose[1]));
            loose = rest;
        }
        let other = loose.get(1).copied().unwrap_or_else(|| {
            let knot = self.filler();
            self.join((knot, 0), (knot, 1));
            (knot, 2)
        });
        self.join(loose[0], other);
        for &place in cycle {
            let (vertex, slot) = own(self, place);
            self.stubs[place] = Some(self.around[vertex][slot]);
        }
    }

    /// Leads two stubs to a dead spot, whose third stub stands in for them.
    fn fork(&mut self, one: Stub, next: Stub) -> Stub {
        let spot = self.filler();
        self.join(one, (spot, 0));
        self.join(next, (spot, 1));
        (spot, 2)
    }

    fn filler(&mut self) -> usize {
        self.around.push(vec![0; 3]);
        self.roles.push(Role::Filler);
        self.around.len() - 1
    }

    fn join(&mut self, one: Stub, other: Stub) {
        self.around[one.0][one.1] = self.darts;
        self.around[other.0][other.1] = twin(self.darts);
        self.darts += 2;
    }
}
