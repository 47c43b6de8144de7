//! The files that a job has read, so that it writes over none of them and can say what it found there.
//!
//! Readers record here and writers ask here, so no command has to list its inputs.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

thread_local! {
    static CURRENT: OnceCell<Arc<Inputs>> = const { OnceCell::new() };
}

/// What the threads of one job have read.
pub struct Inputs {
    /// With every link resolved.
    paths: Mutex<BTreeSet<PathBuf>>,
    notes: Mutex<BTreeSet<String>>,
    tell: Box<dyn Fn(&str) + Send + Sync>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Inputs {
    /// `tell` hears each of the job's [descriptions](describe_input) once.
    pub fn new(tell: impl Fn(&str) + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { paths: Mutex::default(), notes: Mutex::default(), tell: Box::new(tell) })
    }

    /// Makes this thread one of the job's, for the rest of its life.
    pub fn attach_thread(self: &Arc<Self>) {
        CURRENT.with(|current| drop(current.set(self.clone())));
    }
}

fn current() -> Option<Arc<Inputs>> {
    CURRENT.with(|current| current.get().cloned())
}

/// Keeps the current job from replacing this file. [`read_text`](crate::read_text) calls it.
pub fn record_input(path: &Path) {
    if let Some(inputs) = current().filter(|_| path.is_file()) {
        locked(&inputs.paths).extend(path.canonicalize());
    }
}

/// Tells the user how a file was understood, where it might have been meant otherwise.
pub fn describe_input(file: impl Display, content: impl Display) {
    let note = format!("{file}: {content}");
    if let Some(inputs) = current().filter(|inputs| locked(&inputs.notes).insert(note.clone())) {
        (inputs.tell)(&note);
    }
}

/// Whether `path` leads to a file that the current job has read.
pub(crate) fn is_input(path: &Path) -> bool {
    let both = current().and_then(|inputs| Some((inputs, path.canonicalize().ok()?)));
    both.is_some_and(|(inputs, real)| locked(&inputs.paths).contains(&real))
}
