//! The checks that are GTP's own.

use parlour_rules::Result;
use parlour_rules::text::quoted;

use super::tester::{Tester, expect};
use crate::board::Board;
use crate::entrant::Attempt;
use crate::outside::gtp_commands::{ask, insist};
use crate::outside::process::Exchange;

pub(super) fn examine(tester: &mut Tester<'_>) -> Result<()> {
    tester.talk("says what it is and what it knows", &|engine| {
        for (command, right) in [
            ("protocol_version", "2"),
            ("known_command play", "true"),
            ("known_command xyzzy", "false"),
        ] {
            let answer = say(engine, command)?;
            expect(answer == right, || {
                format!("answered {} instead of `{right}`", quoted(&answer))
            })?;
        }
        say(engine, "name").and(say(engine, "version"))?;
        let listed = say(engine, "list_commands")?;
        expect(listed.lines().any(|line| line == "genmove"), || "did not list `genmove`".into())
    })?;
    tester.talk("repeats a command's id, and passes over comments", &|engine| {
        let answer = say(engine, "# a comment\n\n42\tclear_board # another")?;
        expect(answer == "42", || "did not answer `=42`".into())
    })?;
    tester.talk("refuses an unknown command", &|engine| refuses(engine, "xyzzy"))?;
    tester.talk("refuses a taken cell, and a size that cannot be", &|engine| {
        say(engine, "play black a1")?;
        refuses(engine, "play white A1")?;
        refuses(engine, "boardsize 0")
    })?;
    let board = Board::of(tester.game)?;
    let check = "lets white begin, which HexGui and the default way of swapping need";
    tester.talk(check, &|engine| {
        say(engine, "play w a1")?;
        let answer = say(engine, "genmove b")?;
        let legal = answer == "resign" || board.cell(&answer).is_some_and(|cell| cell != 0);
        expect(legal, || format!("then played {}", quoted(&answer)))
    })?;
    tester.talk("frees a cell on `undo`", &|engine| {
        let mut commands = ["play b a1", "undo", "play b a1"].into_iter();
        commands.try_for_each(|command| say(engine, command).map(drop))
    })
}

/// Each command has the whole timeout.
fn say(engine: &mut Exchange<'_>, command: &str) -> Attempt<String> {
    insist(engine.restart(engine.limit), command)
}

fn refuses(engine: &mut Exchange<'_>, command: &str) -> Attempt<()> {
    let response = ask(engine.restart(engine.limit), command)?;
    expect(response.is_err(), || format!("accepted {}", quoted(command)))
}
