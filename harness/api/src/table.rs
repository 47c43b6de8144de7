//! From a spec to a strategy table, for games and puzzles alike.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use parlour_catalog::{BoundGame, TableOptions, TableSize};
use parlour_files::{check_output, has_extension, write_atomically, write_text};
use parlour_puzzle_rules::Puzzle;
use parlour_puzzle_solve::{Request, outline, write_table};
use parlour_report::WrittenStrategy;
use parlour_report::drawing::Figure;
use parlour_report::pages::{Origin, write_explorer, write_outline};
use parlour_report::pictures;
use parlour_rules::text::{counted, printable};
use parlour_rules::{AnyOracle, Error, Knowledge, Limits, Position, Result, Value, bail, bail_if};
use serde::Serialize;

use crate::start::Root;
use crate::{Parlour, Start, outline_picture};

/// A table larger than this is announced before it is written.
const HUGE_BYTES: u64 = 100_000_000;
const MOST_PICTURED_MOVES: usize = 400;

/// Which [`table`](Parlour::table) to write.
///
/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// let mut request = parlour::TableRequest::new("tictactoe", folder.path().join("openings.md"));
/// (request.options.depth, request.options.symmetry) = (Some(1), true);
/// assert_eq!(parlour::Parlour::default().table(&request)?.rows, Some(4));
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableRequest {
    /// The spec of a game or a puzzle, or a record that names its game.
    pub game: String,
    /// The file. Its extension picks the form: csv, json, md, dot, table (binary), html (an explorer), txt
    /// or tex (a strategy as a tree), or a picture as svg or png.
    pub out: PathBuf,
    /// The table's root.
    pub start: Start,
    /// Which positions it lists.
    pub options: TableOptions,
    /// What a picture shows.
    pub picture: Picture,
    /// The solver's name; by default the first that fits.
    pub solver: Option<String>,
}

/// What the picture of a game's table shows.
///
/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// let mut request = parlour::TableRequest::new("nim", folder.path().join("distances.svg"));
/// request.picture = parlour::Picture::Distances;
/// assert_eq!(parlour::Parlour::default().table(&request)?.rows, None);
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Picture {
    /// The value of each move, on the board.
    #[default]
    Moves,
    /// A histogram of the table's distances.
    Distances,
}

/// What [`Parlour::table`] wrote.
///
/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// let request = parlour::TableRequest::new("hanoi:discs=2", folder.path().join("hanoi.csv"));
/// let table = parlour::Parlour::default().table(&request)?;
/// assert_eq!((table.rows, table.exact), (Some(9), Some(true)));
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WrittenTable {
    /// The spec, with every key.
    pub game: String,
    /// The file.
    pub file: String,
    /// Positions, or the lines of a tree. `None` for a picture.
    pub rows: Option<u64>,
    /// For a puzzle, whether its strategy is known to be a best one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<bool>,
    /// Why it is not.
    #[serde(skip)]
    remark: Option<String>,
}

impl Display for WrittenTable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_lines = self.exact.is_some() || is_tree(self.file.as_ref());
        let nouns = if has_lines { ["row", "rows"] } else { ["position", "positions"] };
        let content = self.rows.map_or("a picture".into(), |rows| counted(rows, nouns));
        write!(formatter, "wrote {content} to {}", self.file)?;
        self.remark.iter().try_for_each(|remark| write!(formatter, "; {remark}"))
    }
}

pub(crate) fn is_picture(path: &Path) -> bool {
    has_extension(path, "svg") || has_extension(path, "png")
}

fn is_tree(path: &Path) -> bool {
    has_extension(path, "txt") || has_extension(path, "tex")
}

impl Parlour {
    /// Writes a strategy table: each position with its value, its distance and its best moves.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// # let folder = tempfile::tempdir()?;
    /// let request = parlour::TableRequest::new("nim:heaps=1-2", folder.path().join("nim.csv"));
    /// assert_eq!(parlour::Parlour::default().table(&request)?.rows, Some(6));
    /// assert!(std::fs::read_to_string(&request.out)?.contains("1-2,win,3,3,2:1"));
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the request is wrong or the file cannot be written; `Undecided` if the limits run out. An older
    /// file then stays.
    pub fn table(&self, request: &TableRequest) -> Result<WrittenTable> {
        self.on_own_threads(|| {
            let (root, origin) = request.start.root_and_origin(self, &request.game)?;
            check_output(&request.out)?;
            let (game, limits) = (root.spec(), &self.timed_limits());
            self.begin(format_args!("tabulating {}", printable(&game)));
            let mut request = request.clone();
            request.options.seed = self.seed.unwrap_or(1);
            let is_drawn_tree = request.options.strategy
                && request.picture == Picture::Moves
                && is_picture(&request.out);
            let has_rows = !(is_tree(&request.out)
                || is_picture(&request.out)
                || has_extension(&request.out, "html"));
            bail_if!(
                request.options.sample.is_some() && !(has_rows && matches!(root, Root::Game(..))),
                "--sample is for a game's table in csv, json or md"
            );
            let (rows, remark) = match &root {
                Root::Game(game, root) if is_drawn_tree || is_tree(&request.out) => {
                    (request.of_strategy(game, root, limits)?, None)
                }
                Root::Puzzle(puzzle, from) => request.of_puzzle(puzzle, from.clone(), limits)?,
                Root::Game(game, root) if is_picture(&request.out) => request
                    .draw(game, root, limits)?
                    .save_as(&request.out)
                    .map(|()| (None, None))?,
                Root::Game(game, root) => {
                    (Some(request.of_game(self, game, (root, &origin), limits)?), None)
                }
            };
            let exact = matches!(root, Root::Puzzle(..)).then_some(remark.is_none());
            Ok(WrittenTable {
                game,
                file: request.out.to_string_lossy().into(),
                rows,
                exact,
                remark,
            })
        })
    }
}

impl TableRequest {
    /// Asks for the whole table of `game`.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// assert_eq!(parlour::TableRequest::new("nim", "nim.csv").options.depth, None);
    /// ```
    pub fn new(game: impl Into<String>, out: impl Into<PathBuf>) -> Self {
        Self { game: game.into(), out: out.into(), ..Self::default() }
    }

    fn of_game(
        &self,
        parlour: &Parlour,
        game: &BoundGame,
        (root, origin): (&Position, &Origin),
        limits: &Limits,
    ) -> Result<u64> {
        self.check_usual_picture()?;
        let Self { out, options, .. } = self;
        let is_page = has_extension(out, "html");
        let is_binary = !is_page
            && BoundGame::is_binary_table(out)
                .map_err(|error| Error::input(format_args!("{error}, html, txt, tex, svg, png")))?;
        game.check_table_options(root, *options, is_binary)?;
        let oracle = self.oracle(game, root, is_binary, limits)?;
        if is_page {
            return write_atomically(out, |out| {
                write_explorer(out, game.any(), (root, origin), &oracle, *options, limits)
            });
        }
        let announce = |TableSize { rows, bytes, .. }| {
            if bytes > HUGE_BYTES {
                let size = ByteSize(bytes).display().si();
                let advice = "--depth, --symmetry or --strategy gives fewer";
                parlour.note(format_args!("writing {rows} positions, about {size}; {advice}"));
            }
        };
        game.write_table(&oracle, root, *options, out, &announce, limits)
    }

    fn check_usual_picture(&self) -> Result<()> {
        bail_if!(
            self.picture != Picture::Moves,
            "--picture is for an --out that ends with .svg or .png"
        );
        Ok(())
    }

    fn oracle(
        &self,
        game: &BoundGame,
        root: &Position,
        is_binary: bool,
        limits: &Limits,
    ) -> Result<AnyOracle> {
        let search = || game.oracle_knowing(root, Knowledge::Value, limits);
        match self.solver.as_deref() {
            None if is_binary => game.exact_oracle(root, limits),
            // A search can value the first few plies of a game that is too large for a table.
            None if self.options.depth.is_some() => search(),
            None => game.oracle(root, None, limits).or_else(|error| match error.lacks_memory() {
                true if self.options.strategy => search(),
                true => {
                    Err(Error::undecided(format_args!("{error}; with --depth N a search may do")))
                }
                false => Err(error),
            }),
            named => game.oracle(root, named, limits),
        }
    }

    /// Returns the lines of the tree, unless it is drawn.
    fn of_strategy(
        &self,
        game: &BoundGame,
        root: &Position,
        limits: &Limits,
    ) -> Result<Option<u64>> {
        let Self { out, options, .. } = self;
        bail_if!(!options.strategy, "a txt or tex file holds a strategy, so it needs --strategy");
        self.check_usual_picture()?;
        game.check_table_options(root, *options, false)?;
        let is_usual = self.solver.is_none() && options.depth.is_none();
        let own = if is_usual { game.own_tree(root, limits)? } else { None };
        let (tree, value) = match own {
            Some(tree) if tree.opening.play.is_empty() => (tree, Value::Loss),
            Some(tree) => (tree, Value::Win),
            None => {
                let oracle = self.oracle(game, root, false, limits)?;
                (game.strategy_tree(&oracle, root, *options, limits)?, oracle.evaluate(root)?.value)
            }
        };
        let aim =
            if value == Value::Loss { (!root.turn(), Value::Win) } else { (root.turn(), value) };
        let written = WrittenStrategy::new((game.any(), root), &tree, aim, limits)?;
        if is_picture(out) {
            return written.boards(limits)?.save_as(out).map(|()| None);
        }
        write_text(out, if has_extension(out, "tex") { written.latex()? } else { written.text() })?;
        Ok(Some(written.rows()))
    }

    fn draw(&self, game: &BoundGame, root: &Position, limits: &Limits) -> Result<Figure> {
        let options = self.options;
        game.check_table_options(root, options, false)?;
        let oracle = |knowledge| match self.solver.as_deref() {
            None => game.oracle_knowing(root, knowledge, limits),
            named => game.oracle(root, named, limits),
        };
        if self.picture == Picture::Distances {
            let counts = game.histogram(&oracle(Knowledge::Distance)?, root, options, limits)?;
            let unit = if options.symmetry { "classes of positions" } else { "positions" };
            return Ok(pictures::distance_histogram(&game.any().spec(), unit, &counts));
        }
        bail_if!(
            options.symmetry || options.depth.is_some_and(|depth| depth != 1),
            "this picture shows every move of one position, so it takes no --symmetry or --depth; write html or csv for those"
        );
        let (count, most) = (root.moves()?.len(), MOST_PICTURED_MOVES);
        bail_if!(count > most, "a picture holds at most {most} moves, and there are {count}");
        let oracle = oracle(Knowledge::Value)?;
        let value = |(text, child)| Ok((text, oracle.evaluate_move(root, &child)?));
        let valued = root.options()?.into_iter().map(value).collect::<Result<Vec<_>>>()?;
        Ok(pictures::move_values(&game.any().spec(), root.turn(), &root.cells(), &valued))
    }

    /// Returns the rows, and a remark if the strategy is not known to be a best one.
    fn of_puzzle(
        &self,
        puzzle: &Puzzle,
        from: Request,
        limits: &Limits,
    ) -> Result<(Option<u64>, Option<String>)> {
        let (TableOptions { depth, symmetry, strategy, values_only, .. }, out) =
            (self.options, &self.out);
        if symmetry || self.picture != Picture::Moves {
            bail!("a puzzle takes no --symmetry or --picture");
        }
        bail_if!(values_only, "a puzzle takes no --values-only");
        let from = Request { solver: self.solver.clone(), ..from };
        let request = parlour_puzzle_solve::TableRequest { from, depth, strategy };
        if !is_picture(out) && !has_extension(out, "html") {
            return write_table(puzzle, &request, out, limits)
                .map(|(rows, remark)| (Some(rows as u64), remark));
        }
        let (outline, remark) = outline(puzzle, &request, limits)?;
        if is_picture(out) {
            outline_picture::draw(puzzle.spec(), remark.as_deref(), &outline).save_as(out)?;
            return Ok((None, remark));
        }
        let lines = Vec::from_iter(
            outline.branches.iter().map(|branch| (branch.depth, branch.to_string())),
        );
        let rows = write_atomically(out, |out| {
            write_outline(out, puzzle.spec(), remark.as_deref(), &lines)
        })?;
        Ok((Some(rows as u64), remark))
    }
}
