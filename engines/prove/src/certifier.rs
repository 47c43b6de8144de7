//! Writing a proof, and having the checker read it back.

use std::path::Path;

use parlour_check::{Checked, check_draft};
use parlour_files::binary::{BlockKind, Fact, FileReader, FileWriter, Header};
use parlour_files::write_if_accepted;
use parlour_rules::{AnyGame, Derivation, ErrorKind, Limits, ProofMethod, Result};

use crate::heap_values::HeapValues;

/// Makes a certificate about one game. The file appears only once the checker has accepted it, and until
/// then an older one stays.
pub struct Certifier<'a> {
    pub(crate) game: &'a AnyGame,
    path: &'a Path,
    pub(crate) limits: &'a Limits,
    /// What the solver said, as soon as it has said it. Nothing vouches for this.
    pub unchecked: Option<Header>,
}

impl<'a> Certifier<'a> {
    /// For a certificate at `path`.
    pub fn new(game: &'a AnyGame, path: &'a Path, limits: &'a Limits) -> Self {
        Self { game, path, limits, unchecked: None }
    }

    pub(crate) fn check_facts(
        &mut self,
        mut header: Header,
        mut facts: Vec<Fact>,
        values: Option<&HeapValues>,
    ) -> Result<Checked> {
        header.period = values.and_then(HeapValues::period);
        self.unchecked = Some(header.clone());
        sort_facts(&mut facts);
        self.check_file(|path| {
            FileWriter::create(path, header, |writer| {
                values.map_or(Ok(()), |values| values.write(writer))?;
                writer.add_facts(facts)
            })
        })
    }

    pub(crate) fn check_derivation(
        &self,
        header: Header,
        derivation: Derivation<'_>,
    ) -> Result<Checked> {
        let Derivation { method, mut blocks } = derivation;
        let kind = match method {
            ProofMethod::Connections => BlockKind::Connections,
            ProofMethod::LostSets => BlockKind::Lost,
            ProofMethod::Chains => BlockKind::Chains,
        };
        // The blocks and their memory are gone before the checker starts.
        self.check_file(move |path| {
            FileWriter::create(path, header, |writer| {
                if method == ProofMethod::LostSets {
                    writer.hurry();
                }
                blocks.try_for_each(|block| {
                    self.limits.check().and_then(|()| writer.add(kind, block))
                })
            })
        })
    }

    /// Checks the file that `write` puts at the path that it is given.
    pub(crate) fn check_file(&self, write: impl FnOnce(&Path) -> Result<()>) -> Result<Checked> {
        write_if_accepted(self.path, |path| {
            write(path)?;
            check_draft(&FileReader::open(path)?, self.game, self.limits).map_err(|error| {
                match error.kind() {
                    ErrorKind::Undecided => error.at("the checker did not finish"),
                    _ => error,
                }
            })
        })
    }
}

/// Sorted lines share their beginnings, and so compress well.
pub(crate) fn sort_facts(facts: &mut Vec<Fact>) {
    facts.sort_by(|a, b| a.position.cmp(&b.position));
    facts.dedup();
}
