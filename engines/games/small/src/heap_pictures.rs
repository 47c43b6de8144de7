//! Pictures of heaps and petals.

use std::f64::consts::TAU;
use std::ops::Range;

use parlour_rules::drawing::{Mark, Point, Tone};
use parlour_rules::interaction::Gesture;

/// A larger heap shows this many counters, and its size.
const LONGEST_ROW: u64 = 24;
const PITCH: f64 = 0.8;
/// With more heaps or places than this, the text of a position stands alone.
const MOST_IN_TEXT: usize = 40;

fn counter(centre: Point) -> Mark {
    Mark::disc(centre, 0.32).filled(Tone::Faint).stroked(Tone::Ink, 0.04)
}

/// Where the latest move took a counter from.
fn gap(centre: Point) -> Mark {
    Mark::disc(centre, 0.26).stroked(Tone::Accent, 0.07)
}

fn place_of(heap: usize, counter: u64) -> Point {
    (PITCH * counter as f64, 0.9 * heap as f64)
}

/// A click on the first of the `counters` that end a heap, if that one is drawn.
pub(crate) fn tail_gestures(heap: usize, counters: Range<u64>) -> Vec<Gesture> {
    let ends = [counters.start, counters.end.min(LONGEST_ROW) - 1].map(|end| place_of(heap, end));
    if counters.start < LONGEST_ROW { Gesture::at(ends[0], Some(ends)) } else { Vec::new() }
}

/// A click on each end of the `counters` or, if there are none, in the gap where the heap splits.
pub(crate) fn run_gestures(heap: usize, counters: Range<u64>) -> Vec<Gesture> {
    let first @ (x, y) = place_of(heap, counters.start);
    match counters.end {
        end if end > LONGEST_ROW => Vec::new(),
        end if end == counters.start => Gesture::at((x - PITCH / 2.0, y), None),
        end => Gesture::on_ends([first, place_of(heap, end - 1)]),
    }
}

/// A row for each of `heaps`, which were `before` a move ago.
pub(crate) fn heap_marks(before: &[u64], heaps: &[u64]) -> Vec<Mark> {
    let changed = before.iter().zip(heaps).position(|(old, new)| old != new);
    let has_split = heaps.len() > before.len();
    let mut marks = Vec::new();
    for (index, &size) in heaps.iter().enumerate() {
        let centre = |place: u64| place_of(index, place);
        let is_changed =
            changed.is_some_and(|first| (first..=first + usize::from(has_split)).contains(&index));
        let tone = if is_changed { Tone::Accent } else { Tone::Muted };
        marks.push(Mark::text((-1.1, centre(0).1), 0.32, format!("heap {}", index + 1), tone));
        marks.extend((0..size.min(LONGEST_ROW)).map(|place| counter(centre(place))));
        if is_changed && !has_split {
            marks.extend((size..before[index].min(LONGEST_ROW)).map(|place| gap(centre(place))));
        }
        if size > LONGEST_ROW {
            let (text, (x, y)) = (format!("{size} in all"), centre(LONGEST_ROW));
            marks.push(Mark::text((x + 0.11 * text.len() as f64, y), 0.4, text, Tone::Ink));
        }
    }
    marks
}

/// A ring of `places`, clockwise from the top. `has` tells whether a petal was there a move ago,
/// and whether it is now.
pub(crate) fn petal_marks(places: usize, has: &dyn Fn(usize) -> [bool; 2]) -> Vec<Mark> {
    let radius = (PITCH * places as f64 / TAU).max(1.0);
    let mut marks = vec![Mark::disc((0.0, 0.0), radius - 0.45).stroked(Tone::Muted, 0.03)];
    for petal in 0..places {
        let (sine, cosine) = libm::sincos(TAU * petal as f64 / places as f64);
        let centre = (radius * sine, -radius * cosine);
        match has(petal) {
            [_, true] => {
                let number = Mark::text(centre, 0.28, (petal + 1).to_string(), Tone::Ink);
                marks.extend([counter(centre), number]);
            }
            [true, false] => marks.push(gap(centre)),
            [false, false] => marks.push(Mark::disc(centre, 0.06).filled(Tone::Faint)),
        }
    }
    marks
}

/// The heaps as text, each on a new line.
pub(crate) fn heap_lines(heaps: &[u64]) -> String {
    let line = |(number, &size): (usize, &u64)| {
        let rest = if size > LONGEST_ROW { format!(" ... {size} in all") } else { String::new() };
        format!("\nheap {number}:{}{rest}", " o".repeat(size.min(LONGEST_ROW) as usize))
    };
    (1..).zip(heaps).filter(|_| heaps.len() <= MOST_IN_TEXT).map(line).collect()
}

/// The ring as text, clockwise from the top left, on new lines. A petal is its number, and a gap a dot.
pub(crate) fn petal_lines(places: usize, has: &dyn Fn(usize) -> bool) -> String {
    if !(3..=MOST_IN_TEXT).contains(&places) {
        return String::new();
    }
    let name = |petal: usize| {
        format!("{:>3}", if has(petal) { (petal + 1).to_string() } else { ".".into() })
    };
    let side = (places / 5).max(usize::from(places > 3));
    let top = (places - 2 * side).div_ceil(2);
    let bottom = String::from_iter((top + side..places - side).rev().map(name));
    let mut lines = vec![format!("   {}", String::from_iter((0..top).map(name)))];
    let gap = "   ".repeat(top);
    lines
        .extend((0..side).map(|row| format!("{}{gap}{}", name(places - 1 - row), name(top + row))));
    // With a place fewer than the top, it is set half a place in.
    lines.push(format!("{bottom:>width$}", width = 3 + (3 * top + bottom.len()) / 2));
    String::from_iter(lines.iter().map(|line| format!("\n{line}")))
}

#[test]
fn a_ring_reads_clockwise() {
    let expected =
        "\n     1  2  .  4  5\n 13                 6\n 12                 7\n     11 10  9  8";
    assert_eq!(petal_lines(13, &|petal| petal != 2), expected);
    assert_eq!(heap_lines(&[2, 0]), "\nheap 1: o o\nheap 2:");
}
