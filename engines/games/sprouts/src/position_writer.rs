//! Writes a layout as a Glop position string, and as a list of regions for a person.

use std::ops::Range;

use super::layout::Layout;
use super::survey::{Kind, Survey};

/// The position string. Within a land it keeps the layout's order, so that the string reads
/// back with the same key even where keys are not perfectly canonical.
pub(super) fn text(layout: &Layout) -> String {
    if layout.is_finished() {
        return "!".into();
    }
    let survey = Survey::of(layout);
    let write_land = |land: &Vec<usize>| {
        let mut eyes = Vec::new();
        let regions = land.iter().map(|&region| region_text(&survey, region, &mut eyes));
        regions.collect::<Vec<_>>().join("|")
    };
    survey.lands().iter().map(write_land).collect::<Vec<_>>().join("+")
}

fn region_text(survey: &Survey, region: usize, eyes: &mut Vec<usize>) -> String {
    let boundaries = &survey.boundaries[survey.regions[region].boundaries.clone()];
    let is_isolated = |boundary: &Range<usize>| survey.sites[boundary.start].kind == Kind::Isolated;
    let runs = boundaries.chunk_by(|a, b| is_isolated(a) && is_isolated(b)).map(|run| match run {
        [boundary] => boundary_text(survey, boundary.clone(), eyes),
        _ => format!("0*{}", run.len()),
    });
    runs.collect::<Vec<_>>().join(".")
}

fn boundary_text(survey: &Survey, boundary: Range<usize>, eyes: &mut Vec<usize>) -> String {
    let mut piers = Vec::new();
    let mut text = String::new();
    for place in boundary {
        let site = survey.sites[place];
        let (named, first, overflow) = match site.kind {
            Kind::Pier => (&mut piers, b'a', b'm'),
            Kind::Eye => (&mut *eyes, b'A', b'Z'),
            kind => {
                text.push((b'0' + kind as u8).into());
                continue;
            }
        };
        let index = named.iter().position(|&known| known == site.twin()).unwrap_or_else(|| {
            named.push(place);
            named.len() - 1
        });
        if index < usize::from(overflow - first) {
            text.push((first + index as u8).into());
        } else {
            text.push_str(&format!("{}({})", char::from(overflow), index + 1));
        }
    }
    text
}

/// A line for each region, with the numbers of the live spots round each of its boundaries.
pub(super) fn region_lines(layout: &Layout) -> Vec<String> {
    let survey = Survey::of(layout);
    let corner_text = |place: usize| {
        let corner = layout.corners()[place];
        let marked = survey.sites[place].kind == Kind::Pier && corner.is_marked();
        format!("{}{}", corner.spot(), if marked { "!" } else { "" })
    };
    let boundary_text = |boundary: &Range<usize>| {
        format!("({})", boundary.clone().map(corner_text).collect::<Vec<_>>().join(" "))
    };
    let lines = survey.regions.iter().zip(1..).map(|(region, number)| {
        let boundaries = survey.boundaries[region.boundaries.clone()].iter().map(boundary_text);
        format!("region {number}: {}", boundaries.collect::<Vec<_>>().join(" "))
    });
    lines.collect()
}
