use std::path::{Path, PathBuf};

use parlour_catalog::BoundGame;
use parlour_check::{Checked, check};
use parlour_files::binary::{BlockKind, Fact, FileReader, FileWriter, Header};
use parlour_prove::{Certifier, Question};
use parlour_rules::{AnyGame, Limits, Result};
use tempfile::TempDir;

pub(crate) fn bound_game(spec: &str) -> BoundGame {
    parlour_games::builtin().game(spec).unwrap()
}

pub(crate) fn game(spec: &str) -> AnyGame {
    bound_game(spec).any().clone()
}

pub(crate) fn check_file(path: &Path, game: &AnyGame) -> Result<Checked> {
    check(&FileReader::open(path)?, game, &Limits::default())
}

pub(crate) fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    (folder, path)
}

pub(crate) fn asking(set: impl FnOnce(&mut Question)) -> Question {
    let mut question = Question::default();
    set(&mut question);
    question
}

/// The content of a file, free to be changed and written again with valid checksums.
#[derive(Clone)]
pub(crate) struct Draft {
    pub(crate) header: Header,
    pub(crate) facts: Vec<Fact>,
    pub(crate) other_blocks: Vec<(BlockKind, Vec<u8>)>,
}

impl Draft {
    pub(crate) fn read(path: &Path) -> Self {
        let file = FileReader::open(path).unwrap();
        let mut draft =
            Self { header: file.header().clone(), facts: Vec::new(), other_blocks: Vec::new() };
        for (number, kind) in file.block_kinds().into_iter().enumerate() {
            match kind {
                BlockKind::Facts => draft.facts.extend(file.facts(number).unwrap()),
                _ => draft.other_blocks.push((kind, file.block(number).unwrap())),
            }
        }
        draft
    }

    /// A true certificate about the start of a built-in game.
    pub(crate) fn certified(spec: &str, question: Question) -> Self {
        let (bound, limits, (_folder, path)) = (bound_game(spec), Limits::default(), scratch());
        let start = bound.any().start();
        let oracles = |knowledge| bound.oracle_knowing(&start, knowledge, &limits);
        Certifier::new(bound.any(), &path, &limits).certify(&start, question, &oracles).unwrap();
        Self::read(&path)
    }

    /// The same for its value alone.
    pub(crate) fn of_value(spec: &str) -> Self {
        Self::certified(spec, asking(|question| question.value = true))
    }

    pub(crate) fn check_as(&self, game: &AnyGame) -> Result<Checked> {
        let (_folder, path) = scratch();
        let written = FileWriter::create(&path, self.header.clone(), |writer| {
            writer.add_facts(self.facts.clone())?;
            self.other_blocks
                .iter()
                .try_for_each(|(kind, content)| writer.add(*kind, content.clone()))
        });
        written.unwrap();
        check(&FileReader::open(&path).unwrap(), game, &Limits::default())
    }

    pub(crate) fn check(&self) -> Result<Checked> {
        self.check_as(&game(&self.header.game))
    }

    /// Asserts that the draft holds, and that after `forge` it is refused with these words.
    #[track_caller]
    pub(crate) fn assert_refused_after(&self, words: &str, forge: impl FnOnce(&mut Self)) {
        self.check().unwrap();
        let mut forged = self.clone();
        forge(&mut forged);
        let error = forged.check().unwrap_err();
        assert_eq!(error.kind(), parlour_rules::ErrorKind::Failed, "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
}
