use std::path::Path;
use std::time::Duration;

use parlour_puzzle_check::{Certificate, Checked, read_strategy};
use parlour_puzzle_rules::Files;
use parlour_rules::text::{printable, quoted};
use parlour_rules::{Error, ErrorKind, Limits, Result};
use serde_json::json;

use super::named;
use crate::context::{Context, print, print_json};
use crate::exit::Exit;
use crate::position_args::PositionArgs;
use crate::progress::spinner;

/// Whether the file, or the game that it should be for, is a puzzle's.
pub(crate) fn is_to_check(context: &Context, file: &Path, game: Option<&str>) -> bool {
    game.is_some_and(|spec| context.catalog.shelf().has(spec)) || Certificate::is_at(file)
}

pub(crate) fn check(
    context: &Context,
    path: &Path,
    game: Option<&str>,
    root: &PositionArgs,
    time_limit: Option<Duration>,
) -> Result<Exit> {
    let (spinner, file) = (spinner(format!("checking {}", path.display())), path.to_string_lossy());
    let limits = context.limits_within(time_limit);
    let checked = match (Certificate::is_at(path), game) {
        (false, Some(spec)) => check_strategy(context, path, spec, root, &limits),
        _ => check_certificate(context, path, game, root, &limits),
    };
    drop(spinner);
    if let (true, Err(error)) = (context.json, &checked)
        && error.kind() == ErrorKind::Failed
    {
        print_json(&json!({ "file": file, "accepted": false, "reason": error.to_string() }))?;
    }
    let (Certificate { game, position, secret, .. }, Checked { findings, facts, lemmas, .. }) =
        checked?;
    let replies = secret.map(|secret| format!("the secret {secret} gives these replies"));
    let parts: Vec<_> =
        replies.into_iter().chain(findings.iter().map(|one| one.statement.clone())).collect();
    let statement = if parts.is_empty() { "it claims nothing".into() } else { parts.join("; ") };
    if context.json {
        let first = findings.first().cloned().unwrap_or_default();
        print_json(&json!({
            "file": file, "accepted": true, "game": game, "position": position, "steps": first.steps, "total": first.total,
            "value": first.value.map(|value| value.to_string()), "statement": statement, "facts": facts, "lemmas": lemmas,
        }))?;
    } else {
        let [statement, game, position] =
            [&statement, &game, &position].map(|text| printable(text));
        print(format_args!("accepted: {statement}\ngame:     {game}\nposition: {position}"))?;
        print(format_args!("checked:  {facts} facts\ntrusted:  {}", lemmas.join("; ")))?;
    }
    Ok(Exit::Done)
}

fn check_strategy(
    context: &Context,
    path: &Path,
    spec: &str,
    root: &PositionArgs,
    limits: &Limits,
) -> Result<(Certificate, Checked)> {
    let puzzle = context.catalog.shelf().puzzle(spec, &Files::default())?;
    let position = root.request()?.standard_root(&puzzle)?;
    let proof = read_strategy(&puzzle, &position, path, limits)?;
    let certificate = Certificate::new(&puzzle, position, vec![proof]);
    let checked = parlour_puzzle_check::check(&puzzle, &certificate, limits)
        .map_err(|error| error.at(path.display()))?;
    match checked.findings.iter().find(|finding| finding.fault.is_some()) {
        Some(finding) => Err(Error::failed(&finding.statement).at(path.display())),
        None => Ok((certificate, checked)),
    }
}

fn check_certificate(
    context: &Context,
    path: &Path,
    game: Option<&str>,
    root: &PositionArgs,
    limits: &Limits,
) -> Result<(Certificate, Checked)> {
    let (certificate, shelf) = (Certificate::read(path)?, context.catalog.shelf());
    let fault = |cause: String| Error::failed(cause).at(path.display());
    let puzzle = shelf.puzzle(&certificate.game, &Files::Held(certificate.files.clone())).map_err(
        |error| {
            if shelf.has(&certificate.game) {
                fault(error.to_string())
            } else {
                error.at(path.display())
            }
        },
    )?;
    if let Some(spec) = game {
        let wanted = named(context, spec)?;
        wanted.as_ref().map_or_else(|| context.catalog.game(spec).map(drop), |_| Ok(()))?;
        if !wanted.is_some_and(|wanted| wanted.is_same(&puzzle)) {
            return Err(fault(format!(
                "the proof is for {}, not {}",
                quoted(puzzle.spec()),
                quoted(spec)
            )));
        }
    }
    if game.is_some() || root.is_given() {
        let expected = root.request()?.standard_root(&puzzle)?;
        if expected != certificate.position {
            return Err(fault(format!(
                "the proof is for the position {}, not {expected}",
                printable(&certificate.position)
            )));
        }
    }
    let checked = parlour_puzzle_check::check(&puzzle, &certificate, limits)
        .map_err(|error| error.at(path.display()))?;
    Ok((certificate, checked))
}
