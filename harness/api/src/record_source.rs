//! The records that an argument names: a tournament's games, or whatever a `RecordReader` reads.

use std::path::Path;

use parlour_arena::journal::{FILE_NAME, GameRecord, Journal, Reason};
use parlour_catalog::records::{PlainLine, Record, RecordReader};
use parlour_files::record_input;
use parlour_rules::text::printable;
use parlour_rules::{Player, Result};

use crate::Parlour;

/// The folder of the run that `path` names, by that folder or by a list of its games.
pub(crate) fn run_folder(path: &Path) -> Option<&Path> {
    let is_list = path.is_file() && (path.ends_with(FILE_NAME) || path.ends_with("games.csv"));
    let folder = if is_list { path.parent()? } else { path };
    folder.join(FILE_NAME).is_file().then_some(folder)
}

/// Shows `visit` each record of `source`. A path starts at `folder`.
pub(crate) fn read(
    reader: &RecordReader<'_>,
    source: &str,
    folder: &Path,
    plain: PlainLine,
    visit: &mut dyn FnMut(Result<Record>) -> Result<()>,
) -> Result<()> {
    let path = folder.join(source);
    let Some(run) = run_folder(&path) else { return reader.read(source, folder, plain, visit) };
    record_input(&path);
    let (journal, mut number) = (Journal::open(run)?, 0_u64);
    journal.visit(|_, game| {
        number += 1;
        let mut record = record_of(game);
        record.number = Some(number);
        record.event = Some(journal.setup.name.clone());
        record.place = format!("{} game {number}", path.display());
        visit(Ok(record))
    })
}

/// As [`read`], but stops at a bad record, and of a run's games shows only those of the reader's.
pub(crate) fn read_all(
    reader: &RecordReader<'_>,
    source: &str,
    folder: &Path,
    plain: PlainLine,
    visit: &mut dyn FnMut(Record) -> Result<()>,
) -> Result<()> {
    let is_run = run_folder(&folder.join(source)).is_some();
    let (mut refusal, mut is_any_shown) = (None, false);
    read(reader, source, folder, plain, &mut |record| {
        let record = record?;
        if let Some(Err(error)) = is_run.then(|| reader.game(&record)) {
            refusal.get_or_insert(error);
            return Ok(());
        }
        is_any_shown = true;
        visit(record)
    })?;
    refusal.filter(|_| !is_any_shown).map_or(Ok(()), Err)
}

pub(crate) fn warn(parlour: &Parlour, record: &Record) {
    for warning in &record.warnings {
        parlour.warn(format_args!(" {}: {warning}", printable(&record.place)));
    }
}

fn record_of(game: &GameRecord) -> Record {
    let mut record = Record::default();
    (record.game, record.moves) = (game.game.clone(), game.moves.clone());
    record.players = [&game.first, &game.second].map(|name| Some(name.clone()));
    record.outcome = Some(game.result.value_for(Player::First).outcome(Player::First));
    record.reason = (game.reason != Reason::Rules).then(|| game.reason.name());
    record.round = Some(game.round.to_string());
    record
}
