//! Records as the openings of a tournament.

use std::path::Path;

use parlour_arena::RecordedOpenings;
use parlour_catalog::records::{PlainLine, RecordReader};
use parlour_rules::{Error, Result, Spec};

use crate::context::{Context, remark};
use crate::record_source;

/// `None` where `source` can only be lines of moves.
pub(crate) fn read(
    context: &Context,
    spec: &str,
    source: &str,
    folder: &Path,
    plies: Option<usize>,
) -> Result<Option<RecordedOpenings>> {
    let catalog = &context.catalog.reading_from(folder);
    let given = catalog.game(spec)?.any().spec();
    // Only a bare name leaves the rules to the openings: any key says that the user has chosen them.
    let is_bare = spec.parse::<Spec>()?.to_string().split_once(':').is_none();
    let mut openings = RecordedOpenings::default();
    openings.spec = if is_bare { spec } else { &given }.into();
    let reader = RecordReader::new(catalog, Some(&openings.spec))?;
    if !reader.has_format() && record_source::run_folder(&folder.join(source)).is_none() {
        return Ok(None);
    }
    let mut agreed = Vec::new();
    record_source::read_all(&reader, source, folder, PlainLine::Moves, &mut |mut record| {
        context.limits.check()?;
        if !agreed.contains(&record.game) {
            let merged = RecordReader::new(catalog, Some(&openings.spec))?.spec(&record)?;
            openings.spec = merged.to_string();
            agreed.push(record.game.clone());
        }
        let length = record.cursor.map_or(record.plies(), |(plies, _)| plies);
        let length = plies.map_or(length, |plies| plies.min(record.plies()));
        if record.setups.first().is_some_and(|(after, _)| *after < length.max(1) || plies.is_none())
        {
            let cause = "an opening is moves in turn from the start, and this sets up a position";
            return Err(record.locate(Error::input(cause)));
        }
        record.truncate(length)?;
        record_source::warn(&record);
        openings.lines.push((record.place, record.moves));
        Ok(())
    })?;
    let played = catalog.game(&openings.spec)?.any().spec();
    if played != given {
        remark(format_args!("note: the game is {played}, as in its openings"));
    }
    Ok(Some(openings))
}
