//! Checking a whole table in CSV or JSON, whoever wrote it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use parlour_check::{Checked, check_facts};
use parlour_files::binary::{Fact, Header, Purpose};
use parlour_files::{Sheet, integer, read_text_within, whole_number};
use parlour_rules::{
    AnyGame, Error, Evaluation, Gain, Limits, Position, Result, Score, Value, bail, unknown_name,
};
use serde::Deserialize;

use crate::Catalog;

/// The memory for each byte of a table, while it is checked.
const BYTES_A_BYTE: u64 = 20;

#[derive(Deserialize)]
struct JsonTable {
    version: Option<u32>,
    game: String,
    positions: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    position: String,
    value: String,
    plies: Option<u64>,
    nimber: Option<u64>,
    margin: Option<i32>,
    wait: Option<u32>,
    best_moves: Option<Vec<String>>,
    good_moves: Option<Vec<String>>,
}

/// Checks every value, distance, margin, nimber and list of moves. A CSV file does not name its game, so
/// it needs `game`; a JSON file must then agree with it.
///
/// # Errors
/// `Input` if the file cannot be read as a table; `Failed` if it is wrong or not whole.
pub fn check_text_table(
    catalog: &Catalog,
    path: &Path,
    game: Option<&AnyGame>,
    limits: &Limits,
) -> Result<Checked> {
    let text = read_text_within(path, BYTES_A_BYTE, limits)?;
    let check = || {
        if text.trim_start().starts_with('{') {
            let table: JsonTable = serde_json::from_str(&text).map_err(Error::input)?;
            if let Some(version) = table.version.filter(|&version| version != 1) {
                bail!("its format is version {version}, and this Parlour reads version 1");
            }
            let named = catalog.game(&table.game)?;
            check_rows(&table.positions, named.any().spec(), game.unwrap_or(named.any()), limits)
        } else {
            let game = game
                .ok_or_else(|| Error::input("a CSV table does not name its game; give --game"))?;
            check_rows(&csv_rows(&text, game, limits)?, game.spec(), game, limits)
        }
    };
    check().map_err(|error| error.at(path.display()))
}

fn parse_value(text: &str) -> Result<Value> {
    let values = [Value::Win, Value::Draw, Value::Loss];
    let found = values.into_iter().find(|value| value.name().eq_ignore_ascii_case(text));
    found.ok_or_else(|| unknown_name("value", text, values.map(Value::name)))
}

fn csv_rows(text: &str, game: &AnyGame, limits: &Limits) -> Result<Vec<Row>> {
    let hint = "a table has the columns position, value and plies";
    let sheet = Sheet::find(text, ["position", "value"], hint)?;
    if sheet.column("move").is_some() {
        bail!("this is a strategy; verify checks it, as the strategy of a claim");
    }
    let [plies, nimber, margin, wait, best_moves, good_moves] =
        ["plies", "nimber", "margin", "wait", "best_moves", "good_moves"]
            .map(|title| sheet.column(title));
    let mut rows = Vec::new();
    sheet.for_each_row(|row| {
        limits.check()?;
        let filled = |column| Some(row.cell(column)).filter(|cell| !cell.is_empty());
        let number =
            |column, most| filled(column).map(|cell| whole_number(cell, 0..=most)).transpose();
        let signed = |cell: &str| {
            integer(cell).ok_or_else(|| Error::input("expected a whole number").at("margin"))
        };
        let moves = |column: Option<_>| {
            column.map(|_| row.cell(column).split_whitespace().map(String::from).collect())
        };
        rows.push(Row {
            position: game.parse_position(row.needed[0])?.text(),
            value: parse_value(row.needed[1])?.name().into(),
            plies: number(plies, u64::MAX)?,
            nimber: number(nimber, u64::MAX)?,
            margin: filled(margin).map(signed).transpose()?,
            wait: number(wait, u32::MAX.into())?.map(|wait| wait as u32),
            best_moves: moves(best_moves),
            good_moves: moves(good_moves),
        });
        Ok(())
    })?;
    Ok(rows)
}

fn check_rows(rows: &[Row], spec: String, game: &AnyGame, limits: &Limits) -> Result<Checked> {
    let facts = rows
        .iter()
        .map(|row| limits.check().and_then(|()| fact_of(row, game)))
        .collect::<Result<Vec<_>>>()?;
    if let Some(vague) = facts.iter().find(|fact| fact.exact().is_none() && fact.margin.is_none()) {
        bail!("{} has no plies or margin; only a table with those can be checked", vague.position);
    }
    let header = Header::new(Purpose::Table, spec, facts.first().cloned().into_iter().collect());
    let checked = check_facts(&header, &facts, game, limits)?;

    let gained = |fact: &Fact| {
        limits.check()?;
        let position = game.parse_position(&fact.position)?;
        let gain = fact.gain(position.lead());
        Ok((position, gain))
    };
    let classed = facts
        .iter()
        .map(|fact| gained(fact).map(|(position, gain)| (position.levelled().class(), gain)));
    let gains = classed.collect::<Result<HashMap<_, _>>>()?;
    for (row, fact) in rows.iter().zip(&facts) {
        let (position, gain) = gained(fact)?;
        let value =
            |gain: Option<Gain>| gain.map(|gain| Evaluation::of_gain(position.lead(), gain).value);
        for (kind, listed) in [("best", &row.best_moves), ("good", &row.good_moves)] {
            let Some(listed) = listed else { continue };
            let keeps = |own| if kind == "best" { own == gain } else { value(own) == value(gain) };
            let right = moves_that(&position, &keeps, &gains)?;
            let spellings = |moves: &[String]| {
                BTreeSet::from_iter(moves.iter().map(|text| text.to_lowercase()))
            };
            if spellings(&right) != spellings(listed) {
                let (position, right) = (&row.position, right.join(" "));
                return Err(Error::failed(format_args!(
                    "the {kind} moves in {position} are: {right}"
                )));
            }
        }
    }
    Ok(checked)
}

fn fact_of(row: &Row, game: &AnyGame) -> Result<Fact> {
    let (value, mut fact) = (parse_value(&row.value)?, Fact::about(row.position.clone()));
    (fact.nimber, fact.margin, fact.wait) = (row.nimber, row.margin, row.wait);
    let Some(margin) = row.margin else { return Ok(fact.with_score(Score::new(value, row.plies))) };
    let plies = game.parse_position(&row.position)?.outcome().map(|_| 0);
    if value != Value::of_lead(margin) || row.plies.is_some() && row.plies != plies {
        return Err(Error::failed(format_args!(
            "the value or the plies of {} do not fit its margin",
            row.position
        )));
    }
    Ok(fact)
}

/// The moves whose gain passes `keeps`.
fn moves_that(
    position: &Position,
    keeps: &dyn Fn(Option<Gain>) -> bool,
    gains: &HashMap<Vec<u8>, Option<Gain>>,
) -> Result<Vec<String>> {
    let is_kept = |(_, child): &(String, Position)| {
        let finished = child.final_evaluation().and_then(Evaluation::gain);
        let known = finished.or_else(|| *gains.get(&child.levelled().class())?);
        keeps(known.map(|known| known.before(position.transition_to(child))))
    };
    let options = position.options()?.into_iter();
    Ok(options.filter(is_kept).map(|(text, _)| text).collect())
}
