use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use parlour_catalog::GameEntry;
use parlour_rules::files::write_atomically;
use parlour_rules::{Error, Result};
use serde_json::json;

use crate::context::{Context, print, print_json, remark};
use crate::exit::Exit;
use crate::picture_file::has_extension;
use crate::progress::spinner;
use crate::record_args::RecordArgs;

/// Write games in the form that their players use, such as SGF
#[derive(Args)]
#[command(
    after_help = "Examples:\n  parlour export results/ladder --out ladder-games\n  parlour export results/ladder --number 7 --out seventh.sgf"
)]
pub(crate) struct Export {
    #[command(flatten)]
    games: RecordArgs,
    /// One file for all the games, such as games.sgf, or a folder for a file each
    #[arg(long, value_name = "FILE|DIR")]
    out: PathBuf,
}

impl Export {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        if self.games.names(&self.out) {
            let error = Error::input("the games are read from here; choose another --out");
            return Err(error.at(self.out.display()));
        }
        let spinner = spinner(format!("writing {}", self.out.display()));
        let is_folder = self.out.is_dir()
            || self.out.extension().is_none()
            || self.out.to_string_lossy().ends_with('/');
        let (written, skipped) = if is_folder {
            self.write(context, None, &mut |name, text| {
                write_atomically(&self.out.join(name), |out| Ok(out.write_all(text.as_bytes())?))
            })?
        } else {
            let extension = self.extension(context)?;
            write_atomically(&self.out, |out| {
                self.write(context, Some(extension), &mut |_, text| {
                    Ok(out.write_all(text.as_bytes())?)
                })
            })?
        };
        drop(spinner);
        if context.json {
            let out = self.out.to_string_lossy();
            print_json(&json!({ "out": out, "games": written, "skipped": skipped }))?;
            return Ok(Exit::Done);
        }
        if skipped > 0 {
            remark(format_args!("warning: games left out, as they have no such form: {skipped}"));
        }
        let plural = if written == 1 { "" } else { "s" };
        print(format_args!("wrote {written} game{plural} to {}", self.out.display()))?;
        Ok(Exit::Done)
    }

    fn extension(&self, context: &Context) -> Result<&'static str> {
        let formats = context.catalog.games().iter().filter_map(GameEntry::records);
        let known: Vec<_> = formats.filter_map(|one| one.extensions().first().copied()).collect();
        known.iter().copied().find(|known| has_extension(&self.out, known)).ok_or_else(|| {
            let advice = format!("end a folder with /, or a file with .{}", known.join(" or ."));
            Error::input(advice).at(self.out.display())
        })
    }

    /// Hands `save` a file name and the text of each game whose files have the `wanted` extension.
    /// Returns how many were written, and how many were not.
    fn write(
        &self,
        context: &Context,
        wanted: Option<&str>,
        save: &mut dyn FnMut(&str, &str) -> Result<()>,
    ) -> Result<(u64, u64)> {
        let (mut written, mut skipped, mut text) = (0, 0, String::new());
        let mut last_skipped = String::new();
        self.games.for_each(context, |game, mut record| {
            record.game = game.any().spec();
            let form = context.catalog.records_of(&record.game);
            let form = form.and_then(|format| Some((format, *format.extensions().first()?)));
            let Some((format, extension)) =
                form.filter(|(_, own)| wanted.is_none_or(|w| w == *own))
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
            return Err(Error::input(format_args!("{last_skipped} has no records {form}")));
        }
        Ok((written, skipped))
    }
}
