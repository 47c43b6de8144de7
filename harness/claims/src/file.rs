//! Reading claims files.

use std::path::{Path, PathBuf};

use parlour_catalog::Catalog;
use parlour_files::{Document, Field, files_below, has_extension, read_text, whole_number};
use parlour_puzzle_rules::Kind;
use parlour_rules::{Error, Result};

use crate::case::Case;
use crate::claim::{Claim, PUZZLE_KEYS};
use crate::effects::Identity;
use crate::range::{Cases, Range};
use crate::statement::Topic;
use crate::strategies::Source;

const SUBJECT_KEYS: [&str; 8] =
    ["name", "source", "game", "position", "moves", "for", "expect", "symmetry"];
const GAME_KEYS: &str = "winner at_least player within margin plies nimber nimbers winning_moves \
    shortest longest period preperiod quotient_order strategy";

/// The claims in these files, and in every `.toml` file with a `[[claim]]` below these folders. All
/// their games, positions, moves and strategy files are tried, so that a mistake shows before any
/// long solve.
///
/// # Errors
/// At the first mistake, with its file and line; or if there are no claims.
pub fn read_claims(catalog: &Catalog, paths: &[PathBuf]) -> Result<Vec<Claim>> {
    let mut claims = Vec::new();
    for path in paths {
        let before = claims.len();
        if path.is_dir() {
            let mut files =
                files_below(path)?.into_iter().filter(|file| has_extension(file, "toml"));
            files.try_for_each(|file| read_file(&file, true, &mut claims))?;
        } else {
            read_file(path, false, &mut claims)?;
        }
        if claims.len() == before {
            return Err(Error::input("there is no [[claim]] here").at(path.display()));
        }
    }
    claims.iter_mut().try_for_each(|claim| examine(catalog, claim))?;
    Ok(claims)
}

/// Tries each case of `claim`, and gives it its statement.
fn examine(catalog: &Catalog, claim: &mut Claim) -> Result<()> {
    let (mut specs, mut identities, mut topic) = (Vec::new(), Vec::new(), Topic::Game);
    for (number, bindings) in claim.bindings().iter().enumerate() {
        let case = claim.case(catalog, bindings, number)?;
        let spec = match &case {
            Case::Game(case) => {
                claim.steps(case)?;
                Source::of(catalog, claim, case).map(|_| case.game.any().spec())?
            }
            Case::Puzzle(case) => {
                topic = match case.puzzle.kind()? {
                    Kind::Matrix(_) => Topic::Matrix,
                    Kind::Arrangement(_) => Topic::Arrangement,
                    _ => Topic::OtherPuzzle,
                };
                case.puzzle.spec().into()
            }
        };
        let spec = spec.parse()?;
        identities.push(Identity::of(catalog, &case, &spec));
        specs.push(spec);
    }
    if let Some(symmetry) =
        claim.symmetry.as_ref().filter(|_| topic != Topic::Game || claim.text("strategy").is_none())
    {
        return Err(Error::input("this has no effect, except on the strategy of a game")
            .at(&symmetry.place));
    }
    claim.check_variables(catalog, &identities)?;
    claim.statement = claim.in_words(&specs, topic);
    Ok(())
}

/// In a folder, a file with no word of claims is about something else, such as a tournament.
fn read_file(path: &Path, may_be_other: bool, claims: &mut Vec<Claim>) -> Result<()> {
    let (text, name) = (read_text(path)?, path.display().to_string());
    let document = Document::parse(&text, Some(&name))?;
    let is_claim = |field: &Field<'_>| field.key.to_lowercase().starts_with("claim");
    if may_be_other && !document.root().entries()?.iter().any(is_claim) {
        return Ok(());
    }
    for field in document.root().table(&[&["claim"]])?.list("claim") {
        claims.push(read_claim(field, path)?);
    }
    Ok(())
}

fn read_claim(field: Field<'_>, path: &Path) -> Result<Claim> {
    let assertion_keys = Vec::from_iter(GAME_KEYS.split(' ').chain(PUZZLE_KEYS.split(' ')));
    let table = field.table(&[&SUBJECT_KEYS, &assertion_keys])?;
    let text = |key: &'static str| {
        table.read(key, |field| {
            let items = field.list().into_iter().map(Field::scalar);
            // Moves and the like may be a list, or one text with spaces.
            let is_one_line = !key.ends_with("moves")
                && key != "nimbers"
                && !PUZZLE_KEYS.split(' ').any(|own| own == key);
            let text = if is_one_line {
                field.line()?
            } else {
                items.collect::<Result<Vec<_>>>()?.join(" ")
            };
            Ok((key, field.placed(text)))
        })
    };
    let prose = |key| {
        table
            .read(key, |field| Ok(field.scalar()?.split_whitespace().collect::<Vec<_>>().join(" ")))
    };
    let (_, game) = text("game")?.ok_or_else(|| field.error("the key game is missing"))?;
    if assertion_keys.iter().all(|key| table.get(key).is_none()) {
        let keys = assertion_keys.join(", ");
        return Err(field.error(format_args!("it claims nothing; give one of {keys}")));
    }
    table.one_of(&["best_moves", "winning_moves"])?;
    table.one_of(&["nimber", "nimbers"])?;
    let range = Range::read(table.get("for"), table.get("nimbers").is_some())?;
    let nimbers = table.read("nimbers", |field| read_nimbers(field, &range))?.unwrap_or_default();
    let keys = assertion_keys.iter().chain(&["position", "moves"]);
    let expects =
        table.read("expect", |field| field.choice(&[("proved", false), ("refuted", true)]));
    Ok(Claim {
        name: prose("name")?.unwrap_or_else(|| game.value.clone()),
        source: prose("source")?,
        place: field.place(),
        folder: path.parent().unwrap_or(path).into(),
        expects_refuted: expects?.unwrap_or(false),
        range,
        nimbers,
        game,
        texts: keys.filter_map(|key| text(key).transpose()).collect::<Result<_>>()?,
        symmetry: table.read("symmetry", |field| Ok(field.placed(field.flag()?)))?,
        statement: String::new(),
    })
}

/// A list, or one text with spaces or commas.
fn read_nimbers(field: Field<'_>, range: &Range) -> Result<Vec<u64>> {
    let Cases::Finite(cases) = &range.cases else {
        return Err(
            field.error("a list needs a range with an end; over one with none, give one nimber")
        );
    };
    let text = field.list().into_iter().map(Field::scalar).collect::<Result<Vec<_>>>()?.join(" ");
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let nimbers = words.map(|word| whole_number(word, 0..=u64::MAX)).collect::<Result<Vec<_>>>();
    let nimbers = nimbers.map_err(|error| error.at(field.place()))?;
    if nimbers.len() != cases.len() {
        let [given, needed] = [nimbers.len(), cases.len()];
        return Err(field.error(format_args!(
            "it has {given} values, but needs {needed}: one for each case of `for`"
        )));
    }
    Ok(nimbers)
}
