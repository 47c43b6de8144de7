//! What long work shows on stderr.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use parlour_rules::Workload;

use crate::context::remark;

/// A solve of this many positions is announced, even where there is no terminal.
const MANY_POSITIONS: u64 = 50_000_000;
/// One of this many gets a bar.
const SOME_POSITIONS: u64 = 5_000_000;

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Shows `activity` on a terminal's stderr until the value is dropped.
pub(crate) fn spinner(activity: String) -> ProgressBar {
    let spinner = BARS.add(ProgressBar::new_spinner());
    let spinner = spinner.with_message(activity).with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(120));
    }
    spinner
}

/// Follows the solves that go slice by slice.
pub(crate) fn observer() -> impl Fn(Workload) + Send + Sync {
    let current = Mutex::new(None::<ProgressBar>);
    move |workload| {
        if workload.positions < SOME_POSITIONS {
            return;
        }
        if workload.done == 0 && workload.positions >= MANY_POSITIONS {
            BARS.suspend(|| remark(format_args!("solving {workload}")));
        }
        let mut current = current.lock().unwrap_or_else(PoisonError::into_inner);
        current.get_or_insert_with(|| new_bar(workload.positions)).set_position(workload.done);
        if workload.done >= workload.positions {
            *current = None;
        }
    }
}

fn new_bar(positions: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}% of the table, after {elapsed}");
    let bar = BARS.add(ProgressBar::new(positions)).with_finish(ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
