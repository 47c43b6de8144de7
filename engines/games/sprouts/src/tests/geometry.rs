//! Reads a frame of a drawing as a person would, knowing nothing of how it was made.

use std::collections::{BTreeMap, HashMap};

use parlour_rules::drawing::{Mark, Point, Shape, Tone};

use crate::layout::Spot;

/// The live spots round each boundary of each region, walked with the region to the right.
pub(super) type Regions = Vec<Vec<Vec<Spot>>>;

pub(super) struct Frame {
    /// The curves, cut into short segments.
    lines: Vec<Vec<Point>>,
    /// The centre and number of each spot that has one, and whether it is drawn as dead.
    spots: Vec<(Point, Spot, bool)>,
}

fn cross(origin: Point, a: Point, b: Point) -> f64 {
    (a.0 - origin.0) * (b.1 - origin.1) - (a.1 - origin.1) * (b.0 - origin.0)
}

fn distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

fn flatten(start: Point, pieces: &[[Point; 2]]) -> Vec<Point> {
    let mut line = vec![start];
    for &[(cx, cy), (x, y)] in pieces {
        let (fx, fy) = line[line.len() - 1];
        for t in [0.25, 0.5, 0.75] {
            let (a, b, c) = ((1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t), t * t);
            line.push((a * fx + b * cx + c * x, a * fy + b * cy + c * y));
        }
        line.push((x, y));
    }
    line
}

impl Frame {
    pub(super) fn new<'a>(marks: impl Iterator<Item = &'a Mark>) -> Self {
        let (mut lines, mut spots, mut grey) = (Vec::new(), Vec::new(), Vec::new());
        for mark in marks {
            match &mark.shape {
                Shape::Curve(start, pieces) => lines.push(flatten(*start, pieces)),
                Shape::Disc(at, _) if mark.fill == Some(Tone::Muted) => grey.push(*at),
                Shape::Text(at, _, text) => {
                    spots.push((*at, text.parse().unwrap(), grey.contains(at)))
                }
                _ => {}
            }
        }
        Self { lines, spots }
    }

    /// Panics if lines cross, or if lines or spots come too close to be told apart. Lines may run close for
    /// the `reach` of a spot at which they meet.
    pub(super) fn check_spacing(&self, reach: f64) {
        let mut squares: HashMap<_, Vec<_>> = HashMap::new();
        for (index, line) in self.lines.iter().enumerate() {
            for ends in line.windows(2) {
                let (x, y) = (ends[0].0.midpoint(ends[1].0), ends[0].1.midpoint(ends[1].1));
                assert!(distance(ends[0], ends[1]) < 1.0);
                let square = (x.floor() as i32, y.floor() as i32);
                squares.entry(square).or_default().push((index, ends[0], ends[1]));
            }
        }
        let near = |(x, y): Point| {
            let square =
                move |step| (x.floor() as i32 + step % 3 - 1, y.floor() as i32 + step / 3 - 1);
            (0..9).filter_map(|step| squares.get(&square(step))).flatten().collect::<Vec<_>>()
        };
        let ends =
            |line: usize| [self.lines[line][0], self.lines[line][self.lines[line].len() - 1]];
        for (&(x, y), segments) in &squares {
            let others = near((x.into(), y.into()));
            let pairs =
                segments.iter().flat_map(|&one| others.iter().map(move |&&other| (one, other)));
            for ((line, a, b), (other, c, d)) in pairs {
                let parts = |p, q, r, s| cross(p, q, r) * cross(p, q, s) < -1e-18;
                assert!(!(parts(a, b, c, d) && parts(c, d, a, b)), "lines cross at {a:?}");
                if line != other && (a.0 - c.0).abs() < 0.2 && distance(a, c) < 0.2 {
                    let meet = ends(line).into_iter().any(|end| distance(end, a) < reach);
                    assert!(meet, "lines nearly touch at {a:?}");
                }
            }
        }
        for &(at, spot, _) in &self.spots {
            for &(line, point, _) in near(at) {
                let is_clear = ends(line).contains(&at) || distance(at, point) > 0.5;
                assert!(is_clear, "a line grazes {spot}");
            }
            let crowd = self.spots.iter().filter(|other| distance(at, other.0) < 0.85);
            assert_eq!(crowd.count(), 1, "{spot} overlaps another");
        }
    }

    /// What is left to play. It panics unless just the spots with three line ends are drawn dead.
    pub(super) fn regions(&self) -> Regions {
        let mut darts = self.lines.clone();
        darts.extend(self.lines.iter().map(|line| line.iter().rev().copied().collect::<Vec<_>>()));
        let leaving =
            |at: Point| (0..darts.len()).filter(|&dart| darts[dart][0] == at).collect::<Vec<_>>();
        let heading = |dart: usize| {
            let [from, to] = [darts[dart][0], darts[dart][1]];
            (from.1 - to.1).atan2(to.0 - from.0)
        };
        let mut lives = BTreeMap::new();
        // Each walk with the points that it passes, and its live spots.
        let mut walks: Vec<(Vec<Point>, Vec<Spot>)> = Vec::new();
        for &(at, spot, is_dead) in &self.spots {
            let left = 3 - leaving(at).len();
            assert_eq!(is_dead, left == 0, "spot {spot}");
            lives.insert(spot, left);
            walks.extend((left == 3).then(|| (vec![at], vec![spot])));
        }
        let mut seen = vec![false; darts.len()];
        for mut dart in 0..darts.len() {
            let (mut points, mut spots) = (Vec::new(), Vec::new());
            while !std::mem::replace(&mut seen[dart], true) {
                points.extend(&darts[dart]);
                let spot = self.spots.iter().find(|spot| spot.0 == darts[dart][0] && !spot.2);
                spots.extend(spot.map(|spot| spot.1));
                let back = (dart + self.lines.len()) % darts.len();
                let turn = |&next: &usize| {
                    (heading(next) - heading(back) - 1e-9).rem_euclid(std::f64::consts::TAU)
                };
                let onward = leaving(darts[back][0]).into_iter();
                dart = onward.min_by(|a, b| turn(a).total_cmp(&turn(b))).unwrap();
            }
            walks.extend((!points.is_empty()).then_some((points, spots)));
        }

        // A clockwise walk is the rim of a region. Any other lies in the smallest rim round it.
        let areas: Vec<_> = walks.iter().map(|(points, _)| area(points)).collect();
        let rims = || (0..walks.len()).filter(|&walk| areas[walk] > 1e-6);
        let mut regions: BTreeMap<Option<usize>, Vec<Vec<Spot>>> = BTreeMap::new();
        for (walk, (points, spots)) in walks.iter().enumerate() {
            let rim = rims().find(|&rim| rim == walk).or_else(|| {
                let around = rims().filter(|&rim| encloses(&walks[rim].0, points[0]));
                around.min_by(|&a, &b| areas[a].total_cmp(&areas[b]))
            });
            let mut spots = spots.clone();
            spots.dedup();
            let wraps_round = spots.len() > 1 && spots.first() == spots.last();
            spots.truncate(spots.len() - usize::from(wraps_round));
            regions.entry(rim).or_default().extend((!spots.is_empty()).then_some(spots));
        }
        let has_move = |region: &Vec<Vec<Spot>>| match &region.concat()[..] {
            [] => false,
            [only] => lives[only] > 1,
            _ => true,
        };
        regions.into_values().filter(has_move).collect()
    }
}

fn area(points: &[Point]) -> f64 {
    points.windows(2).map(|ends| cross(points[0], ends[0], ends[1]) / 2.0).sum()
}

/// Whether `at` is within `rim`. A rim of the same piece as `at` never encloses the piece's outside.
pub(super) fn encloses(rim: &[Point], at: Point) -> bool {
    let passes = |ends: &&[Point]| {
        (ends[0].1 > at.1) != (ends[1].1 > at.1)
            && (cross(ends[0], ends[1], at) > 0.0) == (ends[1].1 > ends[0].1)
    };
    !rim.contains(&at) && rim.windows(2).filter(passes).count() % 2 == 1
}
