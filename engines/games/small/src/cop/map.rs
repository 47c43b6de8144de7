//! The places of a map and the streets between them.

use std::collections::VecDeque;
use std::f64::consts::TAU;
use std::path::Path;

use parlour_files::{describe_input, read_text};
use parlour_games_common::dot_grid;
use parlour_games_common::grid::Grid;
use parlour_rules::drawing::Point;
use parlour_rules::text::{counted, quoted};
use parlour_rules::{Error, Result, bail, bail_if};
use unicode_normalization::UnicodeNormalization;

use super::map_file::{self, StreetList, one_word, words_in};

const MOST_PLACES: usize = 255;
/// Every record of a game spells out its streets.
const MOST_STREETS: usize = 2_000;
const LONGEST_NAME: usize = 32;

#[derive(Default)]
pub(super) struct Map {
    pub(super) names: Vec<String>,
    pub(super) streets: Vec<[u8; 2]>,
    pub(super) neighbours: Vec<Vec<u8>>,
    /// The cells of the places, if they are the corners of a grid.
    corners: Option<(Grid, Vec<usize>)>,
}

impl Map {
    /// With a `shortcut`, one street cuts off the top left corner and makes that block a triangle.
    pub(super) fn of_grid(grid: Grid, shortcut: bool) -> Result<Self> {
        bail_if!(grid.columns.min(grid.rows) < 2, "a map has at least two streets each way");
        let mut lines = dot_grid::lines(grid);
        if shortcut {
            lines.retain(|&(from, _)| from != 0);
            lines.push((1, grid.columns));
        }
        let mut map = Self::default();
        for (from, to) in lines {
            map.add_street([&grid.cell_text(from), &grid.cell_text(to)])?;
        }
        let cells = map.names.iter().map(|name| grid.parse_cell(name)).collect::<Result<_>>()?;
        Ok(Self { corners: Some((grid, cells)), ..map })
    }

    /// Reads `a-b+b-c`.
    pub(super) fn of_edges(text: &str) -> Result<Self> {
        Self::of_lines(text.split('+').map(|street| (quoted(street), words_in(street))))
    }

    /// Reads a street from each line: two names with spaces, a comma or the like between.
    pub(super) fn of_file(path: &Path) -> Result<Self> {
        let here = |error: Error| error.at(path.display());
        let StreetList { lines, skipped } =
            map_file::read(&plain(&read_text(path)?)).map_err(here)?;
        let streets = lines.iter().map(|(number, names)| {
            (format!("line {number}"), names.iter().map(String::as_str).collect())
        });
        let map = Self::of_lines(streets).map_err(here)?;
        let streets = counted(map.streets.len() as u64, ["street", "streets"]);
        let first = map.streets[0].map(|end| map.name(end)).join("-");
        let skipped = if skipped.is_empty() {
            String::new()
        } else {
            format!("; skipped {}", skipped.join("; "))
        };
        describe_input(
            path.display(),
            format_args!(
                "read {} places and {streets}, the first {first}{skipped}",
                map.names.len()
            ),
        );
        Ok(map)
    }

    fn of_lines<'a>(lines: impl Iterator<Item = (String, Vec<&'a str>)>) -> Result<Self> {
        let mut map = Self::default();
        for (place, names) in lines {
            let ends =
                names.try_into().map_err(|_| Error::input("expected the two places of one street"));
            ends.and_then(|ends| map.add_street(ends)).map_err(|error| error.at(place))?;
        }
        if map.names.len() < 2 { Err(Error::input("a map needs two places")) } else { Ok(map) }
    }

    fn add_street(&mut self, ends: [&str; 2]) -> Result<()> {
        let [one, other] = [self.add_place(ends[0])?, self.add_place(ends[1])?];
        if self.neighbours[usize::from(one)].contains(&other) {
            return Ok(());
        }
        bail_if!(self.streets.len() == MOST_STREETS, "a map has at most {MOST_STREETS} streets");
        self.streets.push([one, other]);
        self.neighbours[usize::from(one)].push(other);
        self.neighbours[usize::from(other)].extend((one != other).then_some(one));
        Ok(())
    }

    fn add_place(&mut self, name: &str) -> Result<u8> {
        let name = plain(name);
        if let Some(place) = self.find(&name) {
            return Ok(place);
        }
        if name.chars().count() > LONGEST_NAME
            || !name.chars().all(|sign| sign.is_alphanumeric() || "_.".contains(sign))
        {
            bail!(
                "{} is no name: use up to {LONGEST_NAME} letters, digits, _ and .",
                quoted(&name)
            );
        }
        bail_if!(self.names.len() == MOST_PLACES, "a map has at most {MOST_PLACES} places");
        self.names.push(name);
        self.neighbours.push(Vec::new());
        Ok(self.names.len() as u8 - 1)
    }

    fn find(&self, plain_name: &str) -> Option<u8> {
        self.names.iter().position(|known| known == plain_name).map(|place| place as u8)
    }

    pub(super) fn place(&self, name: &str) -> Result<u8> {
        self.find(&plain(name))
            .or_else(|| self.find(&one_word(&plain(name))))
            .ok_or_else(|| Error::input(format_args!("the map has no place {}", quoted(name))))
    }

    pub(super) fn name(&self, place: u8) -> &str {
        &self.names[usize::from(place)]
    }

    /// The streets as [`of_edges`](Self::of_edges) reads them.
    pub(super) fn edges(&self) -> String {
        Vec::from_iter(self.streets.iter().map(|ends| ends.map(|end| self.name(end)).join("-")))
            .join("+")
    }

    /// The fewest streets from `start` to each place; 255 where there is no way.
    pub(super) fn distances_from(&self, start: usize) -> Vec<u8> {
        let (mut distances, mut queue) = (vec![u8::MAX; self.names.len()], VecDeque::from([start]));
        distances[start] = 0;
        while let Some(place) = queue.pop_front() {
            for next in self.neighbours[place].iter().map(|&next| usize::from(next)) {
                if distances[next] == u8::MAX {
                    distances[next] = distances[place] + 1;
                    queue.push_back(next);
                }
            }
        }
        distances
    }

    /// The places of a map that is no grid stand round a circle.
    pub(super) fn point(&self, place: u8) -> Point {
        if let Some((grid, cells)) = &self.corners {
            return grid.point(cells[usize::from(place)]);
        }
        let count = self.names.len() as f64;
        let (radius, angle) = ((1.2 * count / TAU).max(1.0), TAU * f64::from(place) / count);
        (radius * libm::sin(angle), -radius * libm::cos(angle))
    }

    /// A grid with the `sign` of each place, or `None` for any other map.
    pub(super) fn diagram(&self, sign: &dyn Fn(u8) -> char) -> Option<String> {
        let (grid, cells) = self.corners.as_ref()?;
        let place = |cell| cells.iter().position(|&own| own == cell).map(|place| place as u8);
        let is_street = |(from, to)| place(from).is_some() && place(to).is_some();
        let text = dot_grid::diagram(*grid, &is_street, &|cell| place(cell).map_or(' ', sign));
        // The shortcut goes in the gap below the corner that it cuts off.
        Some(if place(0).is_none() { text.replacen("\n       |", "\n     / |", 1) } else { text })
    }
}

/// One spelling for names that read alike.
fn plain(text: &str) -> String {
    String::from_iter(text.nfkc()).to_lowercase()
}
