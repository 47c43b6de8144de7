//! Strategies and tables as files.

mod positions;

use std::io::Write;
use std::path::Path;

use parlour_files::{markdown_text, spreadsheet_safe, write_atomically};
use parlour_puzzle_check::{Certificate, Proof, path_root, tree_rows};
use parlour_puzzle_rules::arrangement::Arrangement;
use parlour_puzzle_rules::{Kind, Puzzle, SecretPuzzle, Situation, Tree};
use parlour_rules::{Error, Limits, Player, Result, bail_if};
use positions::{shown, table_row, write_graph};

use crate::proofs::{FoundTree, equilibrium_proof, find_polished_tree, path_proof, texts};
use crate::{Outline, Solutions, Survey, TableRequest, distances, equilibrium, shortest};

/// Roughly what a row of a whole table takes while it is written.
const BYTES_A_ROW: f64 = 600.0;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Text,
    Csv,
    Markdown,
    Dot,
    Certificate,
}

const FORMS: [(&str, Form); 7] = [
    ("txt", Form::Text),
    ("csv", Form::Csv),
    ("md", Form::Markdown),
    ("dot", Form::Dot),
    ("json", Form::Certificate),
    ("cert", Form::Certificate),
    ("table", Form::Certificate),
];

/// Rows of cells under their titles, and the same as a proof.
struct Sheet {
    position: String,
    titles: Vec<String>,
    rows: Vec<Vec<String>>,
    proof: Proof,
    /// Says so if the strategy is not known to be a best one.
    remark: Option<String>,
}

/// The strategy in words, and a remark if it is not known to be a best one.
///
/// # Errors
/// If the request is wrong, no strategy finds the secret, or the limits run out.
pub fn outline(
    puzzle: &Puzzle,
    request: &TableRequest,
    limits: &Limits,
) -> Result<(Outline, Option<String>)> {
    let (kind, root, limits) =
        (puzzle.kind()?, request.from.root(puzzle)?, &request.from.limits(limits));
    request.from.method(kind)?;
    Ok(match kind {
        Kind::Secret(rules) => {
            let (situation, tree, found) = strategy(puzzle, &**rules, request, limits)?;
            limits.check_memory(situation.secrets.len() as f64 * BYTES_A_ROW, "the table needs")?;
            (Outline::of_tree(&**rules, &situation.secrets, &tree, request.depth), remark(&found))
        }
        _ if request.depth.is_some() => return Err(needless_depth()),
        Kind::Path(rules) => {
            let root = path_root(&**rules, &root)?;
            let found = shortest(&**rules, &root, Survey::No, limits)?;
            (Outline::of_path(&**rules, &root, &found), None)
        }
        Kind::Matrix(matrix) => {
            (Outline::of_equilibrium(matrix, &equilibrium(matrix, limits)?), None)
        }
        Kind::Arrangement(rules) => {
            (Outline::of_solutions(rules, &all_solutions(rules, limits)?), None)
        }
    })
}

/// Writes the form that the extension of `path` picks. Returns the number of rows, and a remark if
/// the strategy is not known to be a best one.
///
/// # Errors
/// As [`outline`], or if there is no such form or the file cannot be written.
pub fn write_table(
    puzzle: &Puzzle,
    request: &TableRequest,
    path: &Path,
    limits: &Limits,
) -> Result<(usize, Option<String>)> {
    let extension = path.extension().unwrap_or_default();
    let Some(&(_, form)) = FORMS.iter().find(|(own, _)| extension.eq_ignore_ascii_case(own)) else {
        let known = FORMS.map(|(own, _)| own).join(", ");
        return Err(Error::input(format_args!(
            "the extension must be one of {known}, html, svg, png"
        ))
        .at(path.display()));
    };
    if let (Form::Dot, Kind::Path(rules)) = (form, puzzle.kind()?) {
        bail_if!(request.strategy && request.depth.is_some(), needless_depth());
        let root = path_root(&**rules, &request.from.root(puzzle)?)?;
        let limits = &request.from.limits(limits);
        return write_atomically(path, |out| {
            Ok((write_graph(&**rules, &root, request, out, limits)?, None))
        });
    }
    if let Form::Text | Form::Dot = form {
        let (outline, remark) = outline(puzzle, request, limits)?;
        write_atomically(path, |out| match form {
            Form::Dot => outline.write_dot(out),
            _ => {
                writeln!(out, "{}", puzzle.spec())?;
                remark.iter().try_for_each(|remark| writeln!(out, "{remark}"))?;
                writeln!(out)?;
                outline.lines().try_for_each(|line| Ok(writeln!(out, "{line}")?))
            }
        })?;
        return Ok((outline.branches.len(), remark));
    }
    let sheet = sheet(puzzle, request, &request.from.limits(limits))?;
    match form {
        Form::Csv => write_atomically(path, |out| sheet.write_csv(out))?,
        Form::Markdown => write_atomically(path, |out| sheet.write_markdown(out))?,
        _ => Certificate::new(puzzle, sheet.position, vec![sheet.proof]).write(path)?,
    }
    Ok((sheet.rows.len(), sheet.remark))
}

fn needless_depth() -> Error {
    Error::input("a solution or a mixed strategy is written whole, so --depth would have no effect")
}

fn remark(found: &FoundTree) -> Option<String> {
    (!found.is_best)
        .then(|| "this strategy is by Knuth's rule: an upper bound, not known to be best".into())
}

fn strategy(
    puzzle: &Puzzle,
    rules: &dyn SecretPuzzle,
    request: &TableRequest,
    limits: &Limits,
) -> Result<(Situation, Tree, FoundTree)> {
    let situation = Situation::read(rules, &request.from.root(puzzle)?, None)?;
    let found =
        find_polished_tree(rules, &situation, request.from.method(puzzle.kind()?)?, limits)?;
    let tree = found
        .tree
        .clone()
        .ok_or_else(|| Error::input("no strategy finds every secret, so there is no table"))?;
    Ok((situation, tree, found))
}

fn all_solutions(rules: &Arrangement, limits: &Limits) -> Result<Solutions> {
    let mut found = Solutions::one(rules, limits)?;
    found.list(rules, limits).map(|()| found)
}

fn owned(titles: &[&str]) -> Vec<String> {
    titles.iter().map(|&title| title.into()).collect()
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn sheet(puzzle: &Puzzle, request: &TableRequest, limits: &Limits) -> Result<Sheet> {
    let (kind, position) = (puzzle.kind()?, request.from.root(puzzle)?);
    request.from.method(kind)?;
    let (titles, rows, proof): (&[_], _, _) = match kind {
        Kind::Secret(rules) => {
            let (situation, tree, found) = strategy(puzzle, &**rules, request, limits)?;
            let is_shown = |row: &parlour_puzzle_check::TreeRow| {
                request.depth.is_none_or(|depth| row.path().count() <= depth as usize)
            };
            // A tree by Knuth's rule may come after the time is up.
            let limits = &limits.clone().without_time_limit();
            let rows = tree_rows(&**rules, &situation.secrets, &tree, limits)?
                .into_iter()
                .filter(is_shown);
            let rows = rows.map(|row| {
                vec![
                    row.replies,
                    cell(row.query),
                    cell(row.answer),
                    cell(row.secrets),
                    cell(row.steps),
                ]
            });
            let mut proof =
                found.proof(&**rules, &situation.secrets, rules.aim().minimise, None, limits)?;
            if let Proof::Tree { rows, .. } = &mut proof {
                rows.retain(is_shown);
            }
            let position = situation.text(&**rules);
            let titles = owned(&["replies", "move", "answer", "secrets", "steps"]);
            let (rows, remark) = (rows.collect(), remark(&found));
            return Ok(Sheet { position, titles, rows, proof, remark });
        }
        _ if request.depth.is_some() && (request.strategy || !matches!(kind, Kind::Path(_))) => {
            return Err(needless_depth());
        }
        Kind::Path(rules) if request.strategy => {
            let found = shortest(&**rules, &path_root(&**rules, &position)?, Survey::No, limits)?;
            let line = found
                .solution
                .as_ref()
                .ok_or_else(|| Error::input("there is no solution to write"))?;
            let befores = [position.clone()]
                .into_iter()
                .chain(line.iter().map(|(_, after)| rules.position_text(after)));
            let rows = line.iter().zip(befores).zip((1..=line.len()).rev());
            let rows = rows.map(|(((step, _), before), left)| {
                vec![before, step.text.clone(), left.to_string(), step.words.clone()]
            });
            (
                &["position", "move", "steps", "words"],
                rows.collect(),
                path_proof(&found, None, false),
            )
        }
        Kind::Path(rules) => {
            let table = distances(&**rules, &path_root(&**rules, &position)?, limits)?;
            let count = shown(&table, request).count();
            limits.check_memory(count as f64 * BYTES_A_ROW, "the table needs")?;
            let row = |state| limits.check().map(|()| table_row(&**rules, &table, state));
            let rows = shown(&table, request).map(row).collect::<Result<Vec<_>>>()?;
            let cells = rows
                .iter()
                .map(|row| vec![row.position.clone(), cell(row.steps), row.best_moves.join(" ")])
                .collect();
            (&["position", "steps", "best_moves"], cells, Proof::Table { rows })
        }
        Kind::Matrix(matrix) => {
            let found = equilibrium(matrix, limits)?;
            let of_player = |player: Player| {
                let shares = matrix.moves(player).iter().zip(texts(&found.mixes[player.index()]));
                shares.map(move |(name, share)| vec![player.to_string(), name.clone(), share])
            };
            let rows = Player::BOTH.into_iter().flat_map(of_player).collect();
            (&["player", "move", "probability"], rows, equilibrium_proof(&found))
        }
        Kind::Arrangement(rules) => {
            let (found, titles) = (all_solutions(rules, limits)?, rules.notation.titles());
            let cells = |words: Vec<Vec<String>>| words.iter().map(|own| own.join(" ")).collect();
            let rows = found.listed.iter().map(|own| cells(rules.notation.words(own))).collect();
            return Ok(Sheet { position, titles, rows, proof: found.proof(rules), remark: None });
        }
    };
    Ok(Sheet { position, titles: owned(titles), rows, proof, remark: None })
}

impl Sheet {
    fn write_csv(&self, out: &mut impl Write) -> Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(&self.titles).map_err(std::io::Error::from)?;
        for row in &self.rows {
            writer
                .write_record(row.iter().map(|cell| spreadsheet_safe(cell).into_owned()))
                .map_err(std::io::Error::from)?;
        }
        Ok(writer.flush()?)
    }

    fn write_markdown(&self, out: &mut impl Write) -> Result<()> {
        writeln!(out, "| {} |\n|{}", self.titles.join(" | "), "---|".repeat(self.titles.len()))?;
        for row in &self.rows {
            let cells: Vec<_> = row.iter().map(|cell| markdown_text(cell)).collect();
            writeln!(out, "| {} |", cells.join(" | "))?;
        }
        self.remark.iter().try_for_each(|remark| Ok(writeln!(out, "\nNote: {remark}.")?))
    }
}
