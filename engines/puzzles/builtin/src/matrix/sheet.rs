//! A table of payoffs in a CSV file, with or without names for its rows and columns.

use parlour_files::{same_title, split_line};
use parlour_puzzle_rules::{Fraction, Matrix, parse_fraction};
use parlour_rules::text::{counted, quoted};
use parlour_rules::{Error, Result, bail, bail_if};

const MOST_MOVES: usize = 1000;
const LONGEST_CELL: usize = 200;

struct Line {
    number: usize,
    cells: Vec<String>,
}

/// The matrix, and its shape in words.
pub(super) fn read(text: &str) -> Result<(Matrix, String)> {
    let mut lines = lines(text)?;
    let is_name =
        |cell: &String| cell.is_empty() || read_payoff(cell).is_err() && !looks_numeric(cell);
    // A line of one name is a title, unless it heads a lone column.
    let is_title = |line: &Line| line.cells.len() == 1 && is_name(&line.cells[0]);
    let titles =
        Vec::from_iter(lines.drain(..lines.iter().take_while(|line| is_title(line)).count()));

    let first = lines.first().ok_or_else(|| Error::input("the file has no payoffs"))?;
    let has_corner = first.cells[0].is_empty();
    let is_header = has_corner || first.cells.len() > 1 && first.cells.iter().all(is_name);
    let header = is_header.then(|| lines.remove(0));
    let has_names = has_corner || lines.iter().all(|line| is_name(&line.cells[0]));
    let width = lines.first().map_or(0, |line| line.cells.len()).saturating_sub(has_names.into());
    bail_if!(lines.len().max(width) > MOST_MOVES, "a player has at most {MOST_MOVES} moves");
    let counts_up =
        |line: &Line| (1..).zip(&line.cells[1..]).all(|(n, cell)| *cell == format!("{n}"));
    if header.is_none()
        && has_names
        && width > 1
        && lines.len() == width + 1
        && counts_up(&lines[0])
    {
        bail!(
            "line {}: these may be payoffs or the names of the columns; if names, leave the corner \
             empty, and if payoffs, add a line of names above",
            lines[0].number
        );
    }
    let read_line = |line: &Line| {
        let cells = &line.cells[usize::from(has_names)..];
        let place = |column: usize| {
            format!("line {}, column {}", line.number, column + 1 + usize::from(has_names))
        };
        if cells.len() != width {
            let message = format!("it has {} payoffs, and the first row has {width}", cells.len());
            return Err(Error::input(message).at(format_args!("line {}", line.number)));
        }
        let read = |(column, cell): (usize, &String)| {
            read_payoff(cell).map_err(|error| error.at(place(column)))
        };
        cells.iter().enumerate().map(read).collect()
    };
    let payoffs = lines.iter().map(read_line).collect::<Result<_>>()?;
    let has_semicolons = lines
        .last()
        .and_then(|line| text.lines().nth(line.number - 1))
        .is_some_and(|line| line.contains(';'));
    check_decimal_marks(&lines, has_names.into(), has_semicolons)?;
    let shape = shape_in_words(&titles, header.as_ref(), &lines, has_names);
    let numbered = |count: usize| (1..=count).map(|number| number.to_string()).collect();
    let rows = match has_names {
        true => lines.iter().map(|line| line.cells[0].clone()).collect(),
        false => numbered(lines.len()),
    };
    let columns = match header {
        None => numbered(width),
        Some(Line { cells, .. }) if cells.len() == width && !has_corner => cells,
        Some(Line { cells, .. }) if cells.len() == width + 1 && has_names => cells[1..].into(),
        Some(Line { number, .. }) => {
            bail!("line {number}: expected a name for each of {width} columns");
        }
    };
    let names: [Vec<String>; 2] = [rows, columns];
    let is_sum =
        |name: &&String| ["total", "totals", "sum"].iter().any(|sum| same_title(name, sum));
    match names.iter().filter_map(|side| side.last()).find(is_sum) {
        Some(name) => Err(Error::input(format_args!(
            "{} is a sum, not a move; remove it or rename it",
            quoted(name)
        ))),
        None => Ok((Matrix::new(names, payoffs)?, shape)),
    }
}

fn shape_in_words(
    titles: &[Line],
    header: Option<&Line>,
    lines: &[Line],
    has_names: bool,
) -> String {
    let Some(first) = lines.first() else { return String::new() };
    let (rows, columns) = (lines.len() as u64, (first.cells.len() - usize::from(has_names)) as u64);
    let mut parts = vec![format!(
        "read a {rows}x{columns} matrix, {} and {} of payoffs from line {} on",
        counted(rows, ["row", "rows"]),
        counted(columns, ["column", "columns"]),
        first.number
    )];
    parts.push(header.map_or("no line names the columns".into(), |line| {
        format!("line {} names the columns", line.number)
    }));
    parts.extend(has_names.then(|| "the first column names the rows".into()));
    parts.extend(
        titles
            .iter()
            .map(|line| format!("skipped line {}, {}", line.number, quoted(&line.cells[0]))),
    );
    parts.join("; ")
}

/// Refuses payoffs that each read well, but whose points and commas may together mean something else.
fn check_decimal_marks(lines: &[Line], first_column: usize, has_semicolons: bool) -> Result<()> {
    let cells = || {
        lines.iter().flat_map(|line| {
            (1..)
                .zip(&line.cells)
                .skip(first_column)
                .map(|(column, cell)| (line.number, column, cell))
        })
    };
    let with = |mark| cells().filter(move |(.., cell)| cell.contains(mark));
    let is_count = |text: &str| {
        let digits = text.trim_start_matches(['-', '\u{2212}', '+']);
        text == "0"
            || !digits.starts_with('0')
                && !digits.is_empty()
                && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    let may_be_thousands = |(.., cell): &(usize, usize, &String)| {
        cell.split_once('.').is_some_and(|(whole, rest)| {
            whole != "0"
                && whole.trim_start_matches('-').len() <= 3
                && is_count(whole)
                && rest.len() == 3
                && rest.bytes().all(|byte| byte.is_ascii_digit())
        })
    };
    // Where commas mark decimals, semicolons separate cells and points mark thousands.
    let is_continental = with(',').next().is_some()
        || has_semicolons && with('.').all(|cell| may_be_thousands(&cell));
    if let Some((line, column, cell)) = with('.').find(may_be_thousands).filter(|_| is_continental)
    {
        bail!(
            "line {line}, column {column}: the point in {} may mark thousands or decimals; leave it out, or write a fraction",
            quoted(cell)
        );
    }
    let may_be_pair = |(.., cell): (usize, usize, &String)| {
        cell.split_once(',').is_some_and(|(one, other)| is_count(one) && is_count(other))
    };
    if let Some((line, column, cell)) = cells().next().filter(|_| cells().all(may_be_pair)) {
        bail!(
            "line {line}, column {column}: {} may be a decimal or a payoff for each player; give only what the row \
             player wins, with a point for decimals",
            quoted(cell)
        );
    }
    Ok(())
}

/// A slip such as `1O`, `2..5`, `$3` or `½` must be reported, not taken for a name.
fn looks_numeric(cell: &str) -> bool {
    let rest = cell.trim_start_matches(|c: char| !c.is_alphanumeric());
    rest.starts_with(char::is_numeric) && rest.chars().filter(|c| c.is_alphabetic()).count() < 2
}

/// A comma within a cell may mark decimals.
fn read_payoff(cell: &str) -> Result<Fraction> {
    bail_if!(cell.len() > LONGEST_CELL, "a payoff has at most {LONGEST_CELL} characters");
    match cell.split_once(',') {
        Some((whole, rest)) if rest.len() == 3 && !matches!(whole, "0" | "-0") => {
            Err(Error::input(format_args!(
                "the comma in {} may mark thousands or decimals; use a point, or none",
                quoted(cell)
            )))
        }
        Some(_) => parse_fraction(&cell.replace(',', ".")),
        _ => parse_fraction(cell),
    }
}

/// The lines that hold something, without their empty cells at the end.
fn lines(text: &str) -> Result<Vec<Line>> {
    let is_content = |line: &str| {
        !line.trim_matches([',', ';', '\t', ' ', '"']).is_empty()
            && !line.starts_with("```")
            && !line.to_lowercase().starts_with("sep=")
    };
    let (comments, content): (Vec<_>, Vec<_>) = (1..)
        .zip(text.lines())
        .filter(|(_, line)| is_content(line))
        .partition(|(_, line)| line.trim_start_matches([' ', '"']).starts_with('#'));
    bail_if!(content.len() > 2 * MOST_MOVES, "a player has at most {MOST_MOVES} moves");
    let last = content.last().map_or("", |(_, line)| line.trim_matches(' '));
    let read = |&(number, line): &(usize, &str)| {
        let mut cells = split_line(line, last);
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        Line { number, cells }
    };
    for Line { number, cells } in comments.iter().map(read) {
        if let [name, payoffs @ ..] = &cells[..]
            && name.chars().nth(1).is_some_and(char::is_alphanumeric)
            && !payoffs.is_empty()
            && payoffs.iter().all(|cell| read_payoff(cell).is_ok())
        {
            bail!(
                "line {number}: this may be a row or a comment; rename the row, or put a space after the #"
            );
        }
    }
    let mut lines = content.iter().map(read).collect::<Vec<_>>();
    lines.retain(|line| !line.cells.is_empty());
    // A spreadsheet may keep empty columns on the left.
    let margin =
        lines.iter().filter_map(|line| line.cells.iter().position(|cell| !cell.is_empty())).min();
    lines.iter_mut().for_each(|line| drop(line.cells.drain(..margin.unwrap_or(0))));
    Ok(lines)
}
