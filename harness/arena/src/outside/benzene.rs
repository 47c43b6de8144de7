//! MoHex and Wolve ignore a time control and the swap rule, unless their own parameters say otherwise.

use parlour_rules::{AnyGame, Spec};

use super::gtp_commands::ask;
use super::process::Exchange;
use crate::entrant::Attempt;
use crate::journal::{Program, TimeControl};

/// The command for the parameters of its search, if the engine is one of the two.
pub(super) fn own_command(commands: &[String]) -> Option<&str> {
    commands
        .iter()
        .map(String::as_str)
        .find(|command| ["param_mohex", "param_wolve"].contains(command))
}

/// What an engine with these `commands` still needs in its `init`, in words that follow its name.
pub(super) fn doubts(
    engine: &mut Exchange<'_>,
    commands: &[String],
    program: &Program,
    game: &AnyGame,
    time: TimeControl,
) -> Attempt<Vec<String>> {
    let Some(own) = own_command(commands) else {
        return Ok(Vec::new());
    };
    let mut wanted = Vec::new();
    match time {
        TimeControl::Clock { .. } => wanted.push((own, "use_time_management", 1.0, "its clock")),
        TimeControl::MoveTime(time) => {
            wanted.push((own, "max_time", time.as_secs_f64(), "its move time"))
        }
        _ => {}
    }
    let has_swap = game.spec().parse::<Spec>()?.get("swap") == Some("true");
    wanted.extend(has_swap.then_some(("param_game", "allow_swap", 1.0, "the swap rule")));

    let mut doubts = Vec::new();
    for (command, parameter, value, ignored) in wanted {
        // A listing has lines such as `[bool] allow_swap 0`.
        let listing = ask(engine, command)?.unwrap_or_default();
        let lines = listing.lines().chain(program.init.iter().rev().map(String::as_str));
        let mut values = lines.filter_map(|line| {
            line.split_whitespace()
                .skip_while(|&word| word != parameter)
                .nth(1)?
                .parse::<f64>()
                .ok()
        });
        if !values.next().is_some_and(|set| set > 0.0 && set <= value) {
            doubts.push(format!(
                "ignores {ignored}, unless its `init` has \"{command} {parameter} {value}\""
            ));
        }
    }
    Ok(doubts)
}
