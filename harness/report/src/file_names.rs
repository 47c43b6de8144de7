//! Names for the files of plots and tables.

use foldhash::HashSet;

#[derive(Default)]
pub(crate) struct FileNames(HashSet<String>);

impl FileNames {
    /// The letters and digits of `words`, joined by hyphens: safe on every system, and numbered if taken.
    pub(crate) fn take(&mut self, words: &[&str]) -> String {
        let pieces = words.iter().flat_map(|word| word.split(|c: char| !c.is_ascii_alphanumeric()));
        let mut base = pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join("-");
        base.truncate(80);
        base.make_ascii_lowercase();
        let numbered = (2..).map(|number| format!("{base}-{number}"));
        let mut names = [base.clone()].into_iter().chain(numbered);
        names.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}
