use parlour_api::rules::Result;
use parlour_api::{Answer, Catalog, Parlour, SolveRequest, builtin};
use parlour_puzzle_check::Certificate;
use parlour_puzzle_rules::{Files, Puzzle};

pub(crate) fn puzzle(spec: &str) -> Puzzle {
    builtin().puzzle(spec, &Files::default()).unwrap()
}

/// The puzzle whose spec names the file `f`, which holds `text`.
pub(crate) fn with_file(spec: &str, text: &str) -> Result<Puzzle> {
    builtin().puzzle(spec, &Files::Held([("f".into(), text.into())].into()))
}

pub(crate) fn answer_to(puzzle: &Puzzle, change: impl FnOnce(&mut SolveRequest)) -> Answer {
    let (folder, mut request) = (tempfile::tempdir().unwrap(), SolveRequest::new(puzzle.spec()));
    puzzle
        .files()
        .iter()
        .for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    change(&mut request);
    let answer =
        Parlour::new(Catalog::reading_from(&builtin(), folder.path())).solve(&request).unwrap();
    assert_eq!(answer.reason, None, "{}", puzzle.spec());
    answer
}

pub(crate) fn answer(spec: &str) -> Answer {
    answer_to(&puzzle(spec), |_| {})
}

/// With a proof that the checker has accepted.
pub(crate) fn certified(puzzle: &Puzzle, moves: Option<&str>) -> (Answer, Certificate) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let answer = answer_to(puzzle, |request| {
        (request.start.moves, request.certificate) =
            (moves.map(String::from), Some(file.path().into()));
    });
    (
        answer,
        Certificate::read(&parlour_files::binary::Part::whole(file.path()), &Default::default())
            .unwrap(),
    )
}

pub(crate) fn proved(puzzle: &Puzzle) -> Answer {
    certified(puzzle, None).0
}
