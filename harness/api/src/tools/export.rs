//! Games in the form that their players use, such as SGF.

use std::io::Write;
use std::path::Path;

use parlour_catalog::GameEntry;
use parlour_files::{has_extension, write_atomically, write_text};
use parlour_rules::{Error, Result, bail};

use crate::{Parlour, Start};

/// Returns how many games it wrote, and how many have no such form.
pub fn export(parlour: &Parlour, (game, start): (&str, &Start), out: &Path) -> Result<(u64, u64)> {
    if start.names(game, out) {
        return Err(
            Error::input("the games are read from here; choose another --out").at(out.display())
        );
    }
    parlour.begin(format_args!("writing {}", out.display()));
    if out.is_dir() || out.extension().is_none() || out.to_string_lossy().ends_with('/') {
        return write(parlour, (game, start), None, &mut |name, text| {
            write_text(&out.join(name), text)
        });
    }
    let formats = parlour.catalog.games().iter().filter_map(GameEntry::records);
    let known: Vec<_> = formats.filter_map(|one| one.extensions().first().copied()).collect();
    let Some(extension) = known.iter().find(|known| has_extension(out, known)) else {
        let advice = format!("end a folder with /, or a file with .{}", known.join(" or ."));
        return Err(Error::input(advice).at(out.display()));
    };
    write_atomically(out, |file| {
        write(parlour, (game, start), Some(extension), &mut |_, text| {
            Ok(file.write_all(text.as_bytes())?)
        })
    })
}

/// Hands `save` a file name and the text of each game whose files have the `wanted` extension.
fn write(
    parlour: &Parlour,
    (game, start): (&str, &Start),
    wanted: Option<&str>,
    save: &mut dyn FnMut(&str, &str) -> Result<()>,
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
        save(&format!("{:06}.{extension}", record.number.unwrap_or(written)), &text)
    })?;
    if written == 0 {
        let form = wanted.map_or("of its own".into(), |extension| format!("as .{extension}"));
        bail!("{last_skipped} has no records {form}");
    }
    Ok((written, skipped))
}
