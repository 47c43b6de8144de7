use parlour_rules::text::printable;
use parlour_rules::{Error, Result, Stop, unknown_name};
use parlour_stats::Prior;
use unicode_normalization::UnicodeNormalization;

/// How to make a report.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The prior of the ratings.
    pub prior: Prior,
    /// The engine that ratings are measured from, in place of their mean.
    pub anchor: Option<String>,
    /// Whether plots leave out their titles and notes.
    pub bare: bool,
    /// Whether the tables are also written as LaTeX.
    pub latex: bool,
    /// Ends the work early. Each file stays whole.
    pub stop: Stop,
}

impl Options {
    /// The anchor's place among `engines`.
    pub(crate) fn anchor_among(&self, engines: &[&str]) -> Result<Option<usize>> {
        let find = |anchor: &String| {
            engines.iter().position(|engine| engine.nfc().eq(anchor.nfc())).ok_or_else(|| {
                let error = unknown_name("engine", anchor, engines.iter().copied());
                Error::input(printable(&error.to_string())).at("the anchor")
            })
        };
        self.anchor.as_ref().map(find).transpose()
    }
}
