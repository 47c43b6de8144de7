//! Games in the form that their players use, such as SGF.

use std::io::Write;
use std::path::Path;

use parlour_catalog::GameEntry;
use parlour_files::{
    check_not_input, check_output, check_output_folder, has_extension, write_atomically, write_text,
};
use parlour_rules::{Error, Result, bail};

use crate::{Parlour, Start};

/// Returns how many games it wrote, and how many have no such form.
pub fn export(parlour: &Parlour, (game, start): (&str, &Start), out: &Path) -> Result<(u64, u64)> {
    parlour.begin(format_args!("writing {}", out.display()));
    let is_folder =
        out.is_dir() || out.extension().is_none() || out.to_string_lossy().ends_with('/');
    let export = if is_folder { into_folder } else { into_file };
    parlour.on_own_threads(|| export(parlour, (game, start), out))
}

fn into_folder(parlour: &Parlour, source: (&str, &Start), out: &Path) -> Result<(u64, u64)> {
    check_output_folder(out, &[])?;
    // A later record may come from a file that an earlier one would replace, so those wait until all are read.
    let mut replacing = Vec::new();
    let counts = write(parlour, source, None, &mut |name, text, is_from_a_run| {
        let path = out.join(name);
        if is_from_a_run || !path.exists() {
            return write_text(&path, text);
        }
        replacing.push((path, text.to_owned()));
        Ok(())
    })?;
    replacing.iter().try_for_each(|(path, _)| check_not_input(path))?;
    replacing.iter().try_for_each(|(path, text)| write_text(path, text)).map(|()| counts)
}

fn into_file(parlour: &Parlour, (game, start): (&str, &Start), out: &Path) -> Result<(u64, u64)> {
    let formats = parlour.catalog.games().iter().filter_map(GameEntry::records);
    let known: Vec<_> = formats.filter_map(|one| one.extensions().first().copied()).collect();
    let Some(extension) = known.iter().find(|known| has_extension(out, known)) else {
        let advice = format!("end a folder with /, or a file with .{}", known.join(" or ."));
        return Err(Error::input(advice).at(out.display()));
    };
    check_output(out)?;
    write_atomically(out, |file| {
        write(parlour, (game, start), Some(extension), &mut |_, text, _| {
            Ok(file.write_all(text.as_bytes())?)
        })
    })
}

/// Hands `save` a file name and the text of each game whose files have the `wanted` extension, and
/// whether it is from a run.
fn write(
    parlour: &Parlour,
    (game, start): (&str, &Start),
    wanted: Option<&str>,
    save: &mut dyn FnMut(&str, &str, bool) -> Result<()>,
) -> Result<(u64, u64)> {
    let (mut written, mut skipped, mut text) = (0, 0, String::new());
    let mut last_skipped = String::new();
    let selection = start.games(parlour, game)?;
    selection.for_each(&mut |record| {
        let (game, mut record) = selection.continued(record)?;
        record.game = game.any().spec();
        let form = parlour.catalog.records_of(&record.game);
        let form = form.and_then(|format| Some((format, *format.extensions().first()?)));
        let Some((format, extension)) = form.filter(|(_, own)| wanted.is_none_or(|w| w == *own))
        else {
            (skipped, last_skipped) = (skipped + 1, record.game);
            return Ok(());
        };
        if let Some(outcome) = record.end(game.any())?.outcome() {
            (record.outcome, record.reason) = (Some(outcome), None);
        }
        text.clear();
        format.write(&record, &mut text).map_err(|error| record.locate(error))?;
        written += 1;
        save(
            &format!("{:06}.{extension}", record.number.unwrap_or(written)),
            &text,
            record.number.is_some(),
        )
    })?;
    if written == 0 {
        let form = wanted.map_or("of its own".into(), |extension| format!("as .{extension}"));
        bail!("{last_skipped} has no records {form}");
    }
    Ok((written, skipped))
}
