//! Boards and polyominoes, as users name or draw them.

use parlour_files::whole_number;
use parlour_rules::text::quoted;
use parlour_rules::{Result, bail, bail_if, unknown_name};

use crate::lists::sorted_set;

const MOST_CELLS: usize = 1024;
/// Golomb's names, each with its number of cells.
const NAMED: &str = "I1 # I2 ## I3 ### L3 ##/#. I4 #### O4 ##/## T4 ###/.#. L4 #./#./## J4 .#/.#/## \
    S4 .##/##. Z4 ##./.## F5 .##/##./.#. I5 ##### L5 #./#./#./## N5 .#/.#/##/#. P5 ##/##/#. T5 ###/.#./.#. \
    U5 #.#/### V5 #../#../### W5 #../##./.## X5 .#./###/.#. Y5 .#/##/.#/.# Z5 ##./.#./.##";
const SETS: [(&str, &str); 3] = [
    ("domino", "I2"),
    ("tetrominoes", "I4 O4 T4 L4 S4"),
    ("pentominoes", "F5 I5 L5 N5 P5 T5 U5 V5 W5 X5 Y5 Z5"),
];

/// A row and a column.
pub(super) type Cell = [i32; 2];
/// In rising order. The top row and the left column are 0.
pub(super) type Shape = Vec<Cell>;

/// The cells in the same order, moved to the top left.
pub(super) fn shifted(cells: Vec<Cell>) -> Vec<Cell> {
    let corner = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).min().unwrap_or(0));
    cells.iter().map(|cell| [cell[0] - corner[0], cell[1] - corner[1]]).collect()
}

/// `6x10`, with the columns first; or rows of `#` for a cell and `.` for none, with `/` or a new line between.
pub(super) fn drawn(text: &str) -> Result<Shape> {
    let text = text.trim().to_uppercase();
    let mut cells = Vec::new();
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        let Some((columns, rows)) = text.split_once('X') else {
            bail!("expected a size such as 6x10")
        };
        let [columns, rows] = [columns, rows].map(|side| whole_number(side, 1..=MOST_CELLS as u64));
        let (columns, rows) = (columns? as i32, rows? as i32);
        cells.extend((0..rows).flat_map(|row| (0..columns).map(move |column| [row, column])));
    } else {
        let rows = Vec::from_iter(text.split(['/', '\n']).map(str::trim));
        for (row, line) in (0..).zip(&rows) {
            if let Some(other) = line.chars().find(|&c| !"#X.".contains(c)) {
                bail!("{} is neither # for a cell nor . for none", quoted(&other.to_string()));
            }
            bail_if!(line.len() != rows[0].len(), "row {} is not as long as the first", row + 1);
            cells
                .extend((0..).zip(line.chars()).filter(|own| own.1 != '.').map(|own| [row, own.0]));
        }
    }
    let is_near = |cell: &Cell| cell[0].max(cell[1]) < MOST_CELLS as i32;
    let fits = (1..=MOST_CELLS).contains(&cells.len()) && cells.iter().all(is_near);
    bail_if!(!fits, "a shape has from 1 to {MOST_CELLS} cells, rows and columns");
    Ok(sorted_set(shifted(cells)))
}

/// Such as `2*L4+O4+any*##/#.`: each shape with its number, or `None` for any.
pub(super) fn pieces(text: &str) -> Result<Vec<(Shape, Option<usize>)>> {
    let (named, mut found) = (Vec::from_iter(NAMED.split_whitespace()), Vec::new());
    for piece in text.split(['+', '-']) {
        let (count, name) = piece.split_once('*').unwrap_or(("1", piece));
        let count = match count.trim() {
            any if any.eq_ignore_ascii_case("any") => None,
            count => Some(whole_number(count, 1..=MOST_CELLS as u64)? as usize),
        };
        let set = SETS.iter().find(|set| set.0.eq_ignore_ascii_case(name.trim()));
        for name in set.map_or(vec![name.trim()], |set| set.1.split(' ').collect()) {
            let picture = match named.chunks(2).find(|own| own[0].eq_ignore_ascii_case(name)) {
                Some(own) => own[1],
                None if name.starts_with(|c: char| c.is_ascii_digit() || "#.Xx".contains(c)) => {
                    name
                }
                None => {
                    let names = named.iter().copied().step_by(2).chain(SETS.map(|set| set.0));
                    return Err(unknown_name("piece", name, names));
                }
            };
            found.push((drawn(picture)?, count));
        }
    }
    Ok(found)
}
