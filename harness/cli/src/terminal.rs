//! Results on stdout; remarks and progress on stderr.

use std::fmt::Display;
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use parlour_api::Event;
use parlour_api::rules::Result;
use serde::Serialize;

/// A solve of this many positions gets a bar.
const SOME_POSITIONS: u64 = 5_000_000;
const SPINNER: &str = "{spinner} {msg}";
const TABLE_BAR: &str = "{wide_bar} {percent}% of the table, after {elapsed}";
const GAMES_BAR: &str = "{wide_bar} {pos}/{len} games, {eta} left {prefix}";

/// The one line of progress, and its template.
fn progress() -> MutexGuard<'static, Option<(ProgressBar, &'static str)>> {
    static PROGRESS: Mutex<Option<(ProgressBar, &str)>> = Mutex::new(None);
    PROGRESS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn draw(template: &'static str, update: impl FnOnce(&ProgressBar)) {
    let mut progress = progress();
    let (bar, shown) = progress.get_or_insert_with(|| {
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        (bar, "")
    });
    let is_new = std::mem::replace(shown, template) != template;
    if is_new {
        bar.set_style(ProgressStyle::with_template(template).expect("the template is well formed"));
    }
    update(bar);
    if is_new {
        // The games of earlier runs took no time in this one.
        bar.reset_eta();
        bar.reset_elapsed();
    }
}

/// Draws progress if stderr is a terminal, and prints notes and warnings there.
pub fn show(event: Event<'_>) {
    let advance = |bar: &ProgressBar, done, total| {
        bar.set_length(total);
        bar.set_position(done);
    };
    match event {
        Event::Activity(text) => draw(SPINNER, |bar| bar.set_message(text.to_owned())),
        Event::Positions { done, total, .. } if total >= SOME_POSITIONS => {
            draw(if done < total { TABLE_BAR } else { SPINNER }, |bar| advance(bar, done, total));
        }
        Event::Games { played, total, llr, .. } => draw(GAMES_BAR, |bar| {
            advance(bar, played, total);
            llr.inspect(|llr| bar.set_prefix(format!("LLR {llr:.2}")));
        }),
        Event::Note(text) => remark(format_args!("note: {text}")),
        Event::Warning(text) => remark(format_args!("warning: {text}")),
        _ => {}
    }
}

/// Clears the line of progress.
pub fn end_progress() {
    progress().take().inspect(|(bar, _)| bar.finish_and_clear());
}

/// Prints a line of results. Unlike `println!`, it reports a closed pipe and does not panic.
pub(crate) fn print(line: impl Display) -> Result<()> {
    end_progress();
    Ok(writeln!(std::io::stdout().lock(), "{line}")?)
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string(value).map_err(std::io::Error::from)?)
}

/// Prints a line that is not a result. With stderr closed there is nobody left to tell.
pub(crate) fn remark(line: impl Display) {
    let write = || drop(writeln!(std::io::stderr(), "{line}"));
    progress().as_ref().map_or_else(write, |(bar, _)| bar.suspend(write));
}
