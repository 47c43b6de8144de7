//! Tiling a board with polyominoes.

mod shapes;

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour_files::{Document, Placed};
use parlour_puzzle_rules::arrangement::{Arrangement, Choice, Cover, Notation, Placement, Problem};
use parlour_puzzle_rules::{Kind, Puzzle, PuzzleEntry, Settings};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Key, Result, bail_if, sort_by_key};
use shapes::{Cell, Shape, drawn, shifted};

use crate::lists::{joined, sorted_set};

/// The most cells of all placements together.
const MOST_PLACED: usize = 1 << 22;

type Pieces = Vec<(Shape, Option<usize>)>;

pub(crate) fn entry() -> PuzzleEntry {
    let keys = [
        Key::new("board", "4x4", "columns by rows, or a drawing such as .##/###"),
        Key::new("pieces", "O4+I4+2*L4", "names or drawings, as in pentominoes or any*##/#."),
        Key::optional("file", "a TOML file with the board and the pieces"),
        Key::new("turn", "true", "a piece may be turned"),
        Key::new("flip", "true", "a piece may be turned over"),
        Key::new(
            "symmetry",
            "false",
            "count as one the tilings that such a motion of the board relates",
        ),
    ];
    PuzzleEntry::new("tiling", "Count the tilings of a board by polyominoes", &keys, |settings| {
        let (board, pieces) = match settings.is_given("file") {
            true => from_file(settings)?,
            false => (settings.parsed("board", drawn)?, settings.parsed("pieces", shapes::pieces)?),
        };
        let turns = if settings.flag("turn")? { 4 } else { 1 };
        let sides = if settings.flag("flip")? { 2 } else { 1 };
        let motions = Vec::from_iter(
            (0..sides).flat_map(|side| (0..turns).map(move |turn| (turn, side == 1))),
        );
        let rules = tiling(board, pieces, &motions, settings.flag("symmetry")?)?;
        Ok(Puzzle::new(Kind::Arrangement(Arc::new(rules))))
    })
}

fn from_file(settings: &mut Settings<'_>) -> Result<(Shape, Pieces)> {
    let (name, text) = settings.file("file")?;
    let document = Document::parse(&text, Some(&name))?;
    let table = document.root().table(&[&["board", "pieces", "name", "source"]])?;
    let missing = || document.root().error("the file needs a board and pieces");
    let board = table.get("board").ok_or_else(missing)?.parsed(drawn)?;
    let pieces = table.list("pieces").into_iter().map(|field| field.parsed(shapes::pieces));
    let pieces = pieces.collect::<Result<Vec<_>>>()?.concat();
    if pieces.is_empty() { Err(missing()) } else { Ok((board, pieces)) }
}

/// Quarter turns, and whether the shape is turned over first.
type Motion = (usize, bool);

fn moved(cells: &[Cell], (turns, is_flipped): Motion) -> Vec<Cell> {
    let image = |&[row, column]: &Cell| {
        let first = [row, if is_flipped { -column } else { column }];
        (0..turns).fold(first, |[row, column], _| [column, -row])
    };
    shifted(cells.iter().map(image).collect())
}

fn tiling(
    mut board: Shape,
    pieces: Pieces,
    motions: &[Motion],
    has_symmetry: bool,
) -> Result<Arrangement> {
    // A search that runs along the shorter side meets fewer states.
    let [rows, columns] =
        [0, 1].map(|axis| 1 + board.iter().map(|cell| cell[axis]).max().unwrap_or(0));
    sort_by_key(
        &mut board,
        |&[row, column]| if columns > rows { [column, row] } else { [row, column] },
    );
    let mut numbers = BTreeMap::new();
    numbers.extend(board.iter().copied().zip(0..));
    let numbered = |cells: &mut dyn Iterator<Item = Cell>| {
        cells.map(|cell| numbers.get(&cell).copied()).collect::<Option<Vec<usize>>>()
    };

    // By the ways in which a piece may lie, so that equal pieces are one kind.
    let mut kinds = BTreeMap::<Vec<Shape>, (usize, bool)>::new();
    let area = pieces.iter().map(|(shape, count)| count.map(|count| count * shape.len()));
    if let Some(area) = area.sum::<Option<usize>>() {
        let cells = board.len();
        bail_if!(
            area != cells,
            "the pieces have {area} cells and the board {cells}; any*PIECE gives any number"
        );
    }
    for (shape, count) in pieces {
        let ways =
            sorted_set(motions.iter().map(|&motion| sorted_set(moved(&shape, motion))).collect());
        let (total, is_free) = kinds.entry(ways).or_insert((0, count.is_none()));
        bail_if!(*is_free != count.is_none(), "a piece is given both with a number and with any");
        *total = (*total + count.unwrap_or(0)).min(board.len() + 1);
    }
    let placed = kinds.keys().map(|ways| ways.len() * ways[0].len() * board.len()).sum::<usize>();
    bail_if!(placed > MOST_PLACED, Error::undecided("there are too many ways to place the pieces"));
    let mut cover = Cover { cells: board.len(), supply: Vec::new(), placements: Vec::new() };
    for (piece, (ways, (total, is_free))) in kinds.into_iter().enumerate() {
        cover.supply.push((!is_free).then_some(total));
        for (way, at) in board.iter().flat_map(|at| ways.iter().map(move |way| (way, at))) {
            let lay = |cell: &Cell| [0, 1].map(|axis| cell[axis] - way[0][axis] + at[axis]);
            let cells = numbered(&mut way.iter().map(lay)).map(sorted_set);
            cover.placements.extend(cells.map(|cells| Placement { cells, piece, copies: 1 }));
        }
    }

    let mut choices = BTreeMap::new();
    choices.extend(cover.placements.iter().map(|own| own.cells.clone()).zip(0..));
    let generator = |&motion: &Motion| {
        let images = numbered(&mut moved(&board, motion).into_iter())?;
        let image =
            |own: &Placement| sorted_set(own.cells.iter().map(|&cell| images[cell]).collect());
        let value = cover.placements.iter().map(|own| choices.get(&image(own)).copied());
        Some(Placed { value: value.collect::<Option<_>>()?, place: "symmetry".into() })
    };
    let generators = motions.iter().filter(|_| has_symmetry).filter_map(generator).collect();
    let placements = cover.placements.iter().map(|own| own.cells.clone()).collect();
    Arrangement::new(
        Problem::Cover(cover),
        Box::new(Tilings { board, placements, choices }),
        generators,
    )
}

/// A piece is written as its cells, as in `a1+a2+b2`.
struct Tilings {
    board: Vec<Cell>,
    placements: Vec<Vec<usize>>,
    choices: BTreeMap<Vec<usize>, Choice>,
}

/// After `z` the columns go on as in a spreadsheet.
fn cell_text([row, column]: Cell) -> String {
    let rests = std::iter::successors(Some(column), |rest| (*rest >= 26).then(|| rest / 26 - 1));
    rests.fold((row + 1).to_string(), |text, rest| {
        format!("{}{text}", char::from(b'a' + (rest % 26) as u8))
    })
}

impl Notation for Tilings {
    fn titles(&self) -> Vec<String> {
        vec!["pieces".into()]
    }

    fn words(&self, solution: &[Choice]) -> Vec<Vec<String>> {
        let cells = |&choice: &Choice| self.placements[choice as usize].iter();
        let word = |choice| joined(cells(choice).map(|&cell| cell_text(self.board[cell])), "+");
        vec![solution.iter().map(word).collect()]
    }

    fn parse(&self, _: usize, words: &[&str]) -> Result<Vec<Choice>> {
        let names = Vec::from_iter(self.board.iter().map(|&cell| cell_text(cell)));
        let choice = |word: &&str| {
            let cells = word
                .split('+')
                .map(|text| names.iter().position(|own| own.eq_ignore_ascii_case(text)));
            let found =
                cells.collect::<Option<_>>().and_then(|cells| self.choices.get(&sorted_set(cells)));
            found
                .copied()
                .ok_or_else(|| Error::input(format_args!("no piece can lie on {}", quoted(word))))
        };
        words.iter().map(choice).collect()
    }

    /// Each piece has the next letter that no neighbour has.
    fn picture(&self, solution: &[Choice]) -> Vec<String> {
        let size = [0, 1]
            .map(|axis| self.board.iter().map(|cell| cell[axis] as usize + 3).max().unwrap_or(0));
        let (mut grid, mut letters) =
            (vec![vec!['.'; size[1]]; size[0]], ('A'..='Z').chain('a'..='z').cycle());
        for &choice in solution {
            let cells = self.placements[choice as usize]
                .iter()
                .map(|&cell| self.board[cell].map(|n| n as usize + 1));
            let is_beside = |letter: char| {
                cells.clone().any(|[r, c]| {
                    [grid[r - 1][c], grid[r + 1][c], grid[r][c - 1], grid[r][c + 1]]
                        .contains(&letter)
                })
            };
            let letter =
                letters.by_ref().take(52).find(|&letter| !is_beside(letter)).unwrap_or('#');
            cells.for_each(|[row, column]| grid[row][column] = letter);
        }
        grid[1..size[0] - 1].iter().map(|row| joined(&row[1..size[1] - 1], " ")).collect()
    }
}
