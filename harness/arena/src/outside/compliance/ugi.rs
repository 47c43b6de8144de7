//! The checks that are UGI's and UCI's own.

use parlour_rules::text::quoted;
use parlour_rules::{AnyGame, Result, Rng};

use super::tester::{Tester, expect};
use crate::adjudicator::{Adjudicator, usual_rules};
use crate::entrant::Attempt;
use crate::journal::{Protocol, TimeControl};
use crate::openings::extend;
use crate::outside::process::Exchange;
use crate::serve::ugi_query;

pub(super) fn examine(tester: &mut Tester<'_>) -> Result<()> {
    tester.keeps_time(["keeps to `go movetime`", "keeps to a clock"])?;
    tester.follows("answers `go nodes`", TimeControl::Nodes(10), None)?;
    tester.follows("answers `go depth`", TimeControl::Depth(1), None)?;
    tester.talk("passes over a command that it does not know", &|engine| {
        ask(engine, "xyzzy 1 2\n\nisready\n", "readyok").map(drop)
    })?;
    if tester.launch.program.protocol == Protocol::Uci {
        return Ok(());
    }
    let (check, game) = ("answers `query` as the rules do, which cutegames needs", tester.game);
    tester.talk(check, &|engine| queries(engine, game))
}

/// What follows `keyword` in the first line that begins with it.
fn ask(engine: &mut Exchange<'_>, lines: &str, keyword: &str) -> Attempt<String> {
    let awaited = quoted(keyword);
    engine.restart(engine.limit).send(lines)?;
    loop {
        if let Some(rest) = engine.line(&awaited)?.strip_prefix(keyword) {
            return Ok(rest.trim().into());
        }
    }
}

fn queries(engine: &mut Exchange<'_>, game: &AnyGame) -> Attempt<()> {
    let (mut position, mut history, mut rng) = (game.start(), String::new(), Rng::seeded(1));
    let rules = usual_rules("", game);
    let mut adjudicator = Adjudicator::new(&rules, None);
    for plies in 0..1000 {
        // An engine may have limits of its own on repetition and length.
        if adjudicator.judge(&position, plies)?.is_some() {
            break;
        }
        let moves = if history.is_empty() { "" } else { " moves " };
        let turn = position.outcome().is_none().then_some("p1turn");
        for question in ["gameover", "result"].into_iter().chain(turn) {
            let truth = ugi_query(&position, position.outcome(), question)?;
            let lines = format!("position startpos{moves}{history}\nquery {question}\n");
            let answer = ask(engine, &lines, "response")?;
            expect(answer == truth, || {
                format!("answered {} where the rules say {truth}", quoted(&answer))
            })?;
        }
        let Some(text) = position.random_move(&mut rng) else { break };
        extend(&mut position, &mut history, &text)?;
    }
    Ok(())
}
