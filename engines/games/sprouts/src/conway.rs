//! The meaning of Conway's notation: which move a text names, and the text that names a move.

use std::collections::BTreeSet;
use std::ops::Range;

use parlour_rules::{Error, Result, bail};

use super::canonical::Canonizer;
use super::layout::{Layout, Spot};
use super::link::{Boundaries, Link};
use super::move_text::{End, MoveText};
use super::survey::Survey;

type Spots = BTreeSet<Spot>;

/// Inserts one by one, since `collect` would compile a sort for each kind of iterator.
fn set_of(spots: impl Iterator<Item = Spot>) -> Spots {
    let mut set = Spots::new();
    set.extend(spots);
    set
}

/// The text that names `link` and no other move.
pub(super) fn describe(layout: &Layout, link: &Link) -> MoveText {
    let corners = layout.corners();
    let [from, to] = link.ends();
    let mut reversed = corners[from].spot() > corners[to].spot();
    let mut list = Spots::new();
    if layout.boundary_around(from).contains(&to) {
        let ([left, right], bare) = sides(layout, link);
        let use_right = !lists_left(layout, link);
        if bare && left != right {
            reversed = use_right;
        }
        list = if use_right { right } else { left };
    }

    let places = if reversed { [to, from] } else { [from, to] };
    let region = layout.region_around(from);
    let mut ends = places.map(|place| {
        let spot = corners[place].spot();
        let is_pier = corners_in(layout, spot, &region).count() == 2;
        End { spot, marked: is_pier && corners[place].is_marked() }
    });
    let mut region_spot = None;
    if let Some(other) = shared_regions(layout, ends).into_iter().find(|other| *other != region) {
        region_spot = own_spot(layout, &region, &other);
        if region_spot.is_none() && own_spot(layout, &other, &region).is_none() {
            ends[0].marked = corners[places[0]].is_marked();
        }
    }
    MoveText { ends, new_spot: layout.spots() + 1, region_spot, list_on_right: false, list }
}

/// Whether the text of a split lists its left side.
pub(super) fn lists_left(layout: &Layout, link: &Link) -> bool {
    let ([left, right], bare) = sides(layout, link);
    let [from, to] = link.ends();
    (left.len(), &left) <= (right.len(), &right) || (bare && from == to)
}

/// The spots to the left and right of a split, and whether all are on other boundaries.
fn sides(layout: &Layout, link: &Link) -> ([Spots; 2], bool) {
    let [from, to] = link.ends();
    let mut sides = arcs(layout, from, to);
    let bare = sides.iter().all(Spots::is_empty);
    for (index, boundary) in other_boundaries(layout, from) {
        sides[usize::from(!link.has_on_left(index))].extend(spots_in(layout, boundary));
    }
    (sides, bare)
}

/// The move that `text` names.
pub(super) fn resolve(layout: &Layout, text: &MoveText) -> Result<Link> {
    let [f, h] = text.ends.map(|end| end.spot);
    let is_live = |spot: &Spot| layout.corners_of(*spot).next().is_some();
    if let Some(dead) = [f, h].into_iter().find(|spot| !is_live(spot)) {
        bail!("spot {dead} is out of play: it has three line ends, or nothing in reach");
    }
    let list = set_of(text.list.iter().copied().filter(is_live));
    if f == h && layout.corners_of(f).any(|place| layout.corners()[place].lives() < 2) {
        bail!("spot {f} has one life, and a loop needs two");
    }
    let region = choose_region(layout, text, &list)?;
    let [first, second] = text.ends.map(|end| {
        let fits = |&place: &usize| layout.corners()[place].is_marked() == end.marked;
        corners_in(layout, end.spot, &region).max_by_key(fits).unwrap_or(region.start)
    });
    let (from, to) = (first.min(second), first.max(second));
    if !layout.boundary_around(from).contains(&to) {
        if !text.list.is_empty() {
            bail!("a line from {f} to {h} joins two boundaries, so it encloses nothing");
        }
        return Ok(Link::new(from, to, 0));
    }
    if let Some(stray) = list.iter().find(|&&spot| !holds(layout, &region, spot)) {
        bail!("spot {stray} is not in the region of the line");
    }
    if let Some(end) = [f, h].into_iter().find(|end| list.contains(end)) {
        bail!("spot {end} is on the line, not to one side");
    }
    let split_at = |[first, second]: [usize; 2]| {
        split(
            layout,
            first.min(second),
            first.max(second),
            &list,
            (first <= second) != text.list_on_right,
        )
    };
    let is_exact = |link: &Link| sides(layout, link).0.contains(&list);
    let as_marked = split_at([first, second]);
    if as_marked.as_ref().is_ok_and(|link| list.is_empty() || is_exact(link)) {
        return as_marked;
    }
    // Players leave out the `!` where the list shows which corner is meant.
    let [firsts, seconds] = [(text.ends[0], first), (text.ends[1], second)].map(|(end, place)| {
        Vec::from_iter(
            corners_in(layout, end.spot, &region).filter(|&other| other == place || !end.marked),
        )
    });
    let corners =
        firsts.iter().flat_map(|&first| seconds.iter().map(move |&second| [first, second]));
    let links = Vec::from_iter(corners.filter_map(|ends| split_at(ends).ok()).filter(is_exact));
    let Some((link, others)) = links.split_first() else { return as_marked };
    match others.iter().find(|other| key_after(layout, other) != key_after(layout, link)) {
        Some(other) => {
            let [one, other] = [link, other].map(|link| describe(layout, link));
            bail!("it is ambiguous, as the list fits two lines; write {one} or {other}")
        }
        None => Ok(*link),
    }
}

fn key_after(layout: &Layout, link: &Link) -> Vec<u8> {
    let (mut survey, mut key) = (Survey::default(), Vec::new());
    survey.read(&link.played_on(layout));
    Canonizer::default().write_key(&survey, &mut key);
    key
}

fn choose_region(layout: &Layout, text: &MoveText, list: &Spots) -> Result<Range<usize>> {
    let [f, h] = text.ends;
    let mut regions = shared_regions(layout, text.ends);
    if regions.is_empty() {
        let cause = format_args!("a line from {} to {} would cross another", f.spot, h.spot);
        return Err(Error::input(cause));
    }
    if let Some(region_spot) = text.region_spot {
        regions.retain(|region| holds(layout, region, region_spot));
        if regions.is_empty() {
            let cause = format_args!("no live spot {region_spot} can be reached from the new spot");
            return Err(Error::input(cause));
        }
    }
    let [one, other] = &regions[..] else {
        return Ok(regions.swap_remove(0));
    };
    let holds_list = |region| list.iter().all(|&spot| holds(layout, region, spot));
    let in_first = match (own_spot(layout, one, other), own_spot(layout, other, one)) {
        _ if holds_list(one) != holds_list(other) => holds_list(one),
        (None, None) => {
            let end = if h.marked && !f.marked { h } else { f };
            let fits = |place: usize| layout.corners()[place].is_marked() == end.marked;
            corners_in(layout, end.spot, one).all(fits)
        }
        (own, others) if text.region_spot.is_none() && own.and(others).is_none() => own.is_none(),
        (own, others) => {
            let choice = |region_spot: Option<Spot>| {
                let region_spot = region_spot.map_or(String::new(), |spot| format!("@{spot}"));
                format!("{}({}{region_spot}){}", f.spot, text.new_spot, h.spot)
            };
            bail!(
                "it is ambiguous, as the line fits in two regions; write {} or {}",
                choice(own),
                choice(others)
            );
        }
    };
    Ok(regions.swap_remove(usize::from(!in_first)))
}

/// The split that has `list` on one side: the left, if nothing else tells and `left_by_default`.
fn split(
    layout: &Layout,
    from: usize,
    to: usize,
    list: &Spots,
    left_by_default: bool,
) -> Result<Link> {
    let (mut listed, mut unlisted): (Boundaries, Boundaries) = (0, 0);
    for (index, boundary) in other_boundaries(layout, from) {
        let is_listed = !spots_in(layout, boundary).is_disjoint(list);
        *if is_listed { &mut listed } else { &mut unlisted } |= 1 << index;
    }
    let [left, right] = arcs(layout, from, to);
    let on_left = match (left.intersection(list).next(), right.intersection(list).next()) {
        (Some(a), Some(b)) => {
            let cause = format_args!("spots {a} and {b} are on opposite sides of the line");
            return Err(Error::input(cause));
        }
        (None, None) => match (left.first(), right.first()) {
            (Some(a), Some(b)) if listed | unlisted != 0 => {
                bail!(
                    "it is ambiguous, as the line parts {a} from {b}; list in brackets one of them \
                     and the spots on its side"
                );
            }
            (None, None) => left_by_default,
            (on_left, _) => on_left.is_none(),
        },
        (on_left, _) => on_left.is_some(),
    };
    Ok(Link::new(from, to, if on_left { listed } else { unlisted }))
}

/// The spots of a split boundary that end up only to the left of the line, and only to its right.
fn arcs(layout: &Layout, from: usize, to: usize) -> [Spots; 2] {
    let boundary = layout.boundary_around(from);
    let left = spots_in(layout, from..to + 1);
    let right = spots_in(layout, (boundary.start..from + 1).chain(to..boundary.end));
    [(&left, &right), (&right, &left)].map(|(own, other)| set_of(own.difference(other).copied()))
}

/// The boundaries that share a region with the corner at `place`, each with its number there.
fn other_boundaries(layout: &Layout, place: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let boundaries = layout.boundaries(layout.region_around(place)).enumerate();
    boundaries.filter(move |(_, boundary)| !boundary.contains(&place))
}

/// The regions, two at most, that hold both ends.
fn shared_regions(layout: &Layout, [f, h]: [End; 2]) -> Vec<Range<usize>> {
    let mut regions: Vec<_> =
        layout.corners_of(f.spot).map(|place| layout.region_around(place)).collect();
    regions.dedup();
    regions.retain(|region| holds(layout, region, h.spot));
    regions
}

/// The lowest spot that is in `region` but not in `other`.
fn own_spot(layout: &Layout, region: &Range<usize>, other: &Range<usize>) -> Option<Spot> {
    let spots = layout.corners()[region.clone()].iter().map(|corner| corner.spot());
    spots.filter(|&spot| !holds(layout, other, spot)).min()
}

fn spots_in(layout: &Layout, places: impl Iterator<Item = usize>) -> Spots {
    set_of(places.map(|place| layout.corners()[place].spot()))
}

fn corners_in(layout: &Layout, spot: Spot, region: &Range<usize>) -> impl Iterator<Item = usize> {
    region.clone().filter(move |&place| layout.corners()[place].spot() == spot)
}

fn holds(layout: &Layout, region: &Range<usize>, spot: Spot) -> bool {
    corners_in(layout, spot, region).next().is_some()
}
