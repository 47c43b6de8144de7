//! Strategies and tables in CSV files, as `table` writes them or as a user does.

use std::path::Path;

use parlour_files::{Sheet, read_text_within, whole_number};
use parlour_puzzle_rules::arrangement::Arrangement;
use parlour_puzzle_rules::{Kind, Matrix, PathPuzzle, Puzzle, SecretPuzzle, Situation};
use parlour_rules::{Error, Limits, Player, Result};

use crate::rows::read_tree;
use crate::{Goal, Proof, TableRow, TreeRow, path_root, paths, replay};

/// The memory for each byte of a file, while it is checked.
const BYTES_A_BYTE: u64 = 16;

/// Reads a strategy for `position` as a proof that it works or, if it does not, that it fails.
///
/// # Errors
/// If the file is malformed; the message gives the line.
pub fn read_strategy(
    puzzle: &Puzzle,
    position: &str,
    path: &Path,
    limits: &Limits,
) -> Result<Proof> {
    let text = read_text_within(path, BYTES_A_BYTE, limits)?;
    let proof = match puzzle.kind()? {
        Kind::Secret(rules) => {
            tree(&**rules, &Situation::read(&**rules, position, None)?, &text, limits)
        }
        Kind::Path(rules) => solution(&**rules, &path_root(&**rules, position)?, &text),
        Kind::Matrix(matrix) => equilibrium(matrix, &text),
        Kind::Arrangement(rules) => solutions(rules, &text),
    };
    proof.map_err(|error| error.at(path.display()))
}

fn number(cell: &str) -> Result<Option<u64>> {
    (!cell.is_empty()).then(|| whole_number(cell, 0..=u32::MAX.into())).transpose()
}

fn tree(
    rules: &dyn SecretPuzzle,
    situation: &Situation,
    text: &str,
    limits: &Limits,
) -> Result<Proof> {
    let sheet = Sheet::find(text, ["replies"], "a decision tree has replies, move and answer")?;
    let columns = ["move", "answer", "secrets", "steps"].map(|title| sheet.column(title));
    let mut rows = Vec::new();
    sheet.for_each_row(|row| {
        let [query, answer, secrets, steps] = columns.map(|column| row.cell(column));
        if row.needed[0].starts_with('#') || row.needed[0].eq_ignore_ascii_case("replies") {
            return Ok(());
        }
        let given = |cell: &str| (!cell.is_empty()).then(|| cell.to_owned());
        rows.push(TreeRow {
            replies: row.needed[0].into(),
            query: given(query),
            answer: given(answer),
            secrets: number(secrets)?,
            steps: number(steps)?,
            line: Some(row.line),
        });
        Ok(())
    })?;
    let total = replay(rules, situation, &read_tree(rules, &rows, limits)?, limits)?.total;
    let goal = if total.is_some() { Goal::Works } else { Goal::Fails };
    Ok(Proof::Tree { after: None, goal, total, rows })
}

fn solution(rules: &dyn PathPuzzle, root: &[u8], text: &str) -> Result<Proof> {
    if let Ok(sheet) = Sheet::find(text, ["position", "best_moves"], "") {
        return table(text, sheet.column("steps"), sheet.column("best_moves"));
    }
    let sheet = Sheet::find(text, ["move"], "a solution has a row for each move")?;
    let mut moves = Vec::new();
    sheet.for_each_row(|row| {
        let [text] = row.needed;
        if !text.starts_with('#') && !text.eq_ignore_ascii_case("move") {
            moves.push(text.replace(' ', ""));
        }
        Ok(())
    })?;
    let goal =
        if paths::replay(rules, root, &moves).fault.is_some() { Goal::Fails } else { Goal::Works };
    Ok(Proof::Path { after: None, goal, moves: Some(moves), solutions: None, reachable: None })
}

fn table(text: &str, steps: Option<usize>, best_moves: Option<usize>) -> Result<Proof> {
    let mut rows = Vec::new();
    Sheet::find(text, ["position"], "")?.for_each_row(|row| {
        rows.push(TableRow {
            position: row.needed[0].into(),
            steps: number(row.cell(steps))?.map(|steps| steps as u32),
            best_moves: row.cell(best_moves).split_whitespace().map(String::from).collect(),
        });
        Ok(())
    })?;
    Ok(Proof::Table { rows })
}

fn equilibrium(matrix: &Matrix, text: &str) -> Result<Proof> {
    let sheet = Sheet::find(text, ["player", "move", "probability"], "`table` writes these")?;
    let mut mixes = Player::BOTH.map(|player| vec![String::from("0"); matrix.moves(player).len()]);
    sheet.for_each_row(|row| {
        let [player, name, share] = row.needed;
        let player =
            Player::BOTH.into_iter().find(|one| one.to_string().eq_ignore_ascii_case(player));
        let player = player.ok_or_else(|| Error::input("the player is first or second"))?;
        parlour_puzzle_rules::parse_fraction(share)?;
        mixes[player.index()][matrix.parse_move(player, name)?] = share.into();
        Ok(())
    })?;
    let [first, second] = mixes;
    Ok(Proof::Equilibrium { value: None, first, second })
}

/// A table says that its rows are all the solutions.
fn solutions(rules: &Arrangement, text: &str) -> Result<Proof> {
    let (titles, mut listed) = (rules.notation.titles(), Vec::new());
    let sheet = Sheet::find(text, [&titles[0]], "`table` writes these")?;
    let columns = Vec::from_iter(titles.iter().map(|title| (title, sheet.column(title))));
    sheet.for_each_row(|row| {
        let given = columns.iter().filter(|(_, column)| column.is_some());
        let parts = given.map(|(title, column)| format!("{title}={} ", row.cell(*column)));
        listed.push(rules.parts(&rules.parse(&parts.collect::<String>())?).join(" "));
        Ok(())
    })?;
    Ok(Proof::Solutions { count: Some(listed.len().to_string()), listed })
}
