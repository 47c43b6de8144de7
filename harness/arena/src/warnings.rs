//! Settings that are allowed, but will not do what their author meant.

use parlour_rules::text::quoted;

use crate::Tournament;
use crate::entrant::has_budget;
use crate::journal::{EngineSetup, TimeControl};

/// All that can be seen before any program is started.
pub(crate) fn of_plan(tournament: &Tournament) -> Vec<String> {
    let Tournament { setup, games, skipped, .. } = tournament;
    let skip =
        |label: &String| format!("no two engines meet at {}, so it is skipped", quoted(label));
    let mut warnings: Vec<_> = skipped.iter().map(skip).collect();
    for (game, prepared) in setup.games.iter().zip(games) {
        let longest = prepared.openings.as_ref().map_or(0, |openings| openings.longest());
        if longest >= game.ply_limit as usize {
            warnings.push(format!(
                "ply_limit is {} at {}, so an opening of that length is drawn without a move",
                game.ply_limit,
                quoted(&game.label)
            ));
        }
    }
    let overlong = |time| matches!(time, TimeControl::MoveTime(time) if time >= setup.timeout);
    if setup.engines.iter().any(|engine| overlong(engine.time)) {
        warnings.push("the timeout will fire before the move time is up".into());
    }
    let by_depth = || setup.engines.iter().filter(|one| matches!(one.time, TimeControl::Depth(_)));
    if by_depth().count() > 0
        && !tournament.uses_depth
        && by_depth().all(|engine| engine.program.is_none())
    {
        warnings.push("depth applies to no engine: it is for outside programs, and for engines with a depth key that is not set".into());
    }
    warnings.extend(setup.engines.iter().filter_map(overstep));
    warnings.extend(setup.engines.iter().filter_map(idle_sweep));
    warnings.dedup();
    warnings
}

fn overstep(engine: &EngineSetup) -> Option<String> {
    let (TimeControl::MoveTime(allowed), own) = (engine.time, engine.own_time()?) else {
        return None;
    };
    (own > allowed).then(|| {
        let [own, allowed] = [own, allowed].map(humantime::format_duration);
        let name = quoted(&engine.name);
        format!(
            "{name} thinks for {own}, which is over its move_time of {allowed}, and may forfeit"
        )
    })
}

fn idle_sweep(engine: &EngineSetup) -> Option<String> {
    let sweep = engine.sweep.as_ref()?;
    let keys = [&sweep.key].into_iter().chain(sweep.second.iter().map(|(key, _)| key));
    let of_time = |key: &String| ["nodes", "move_time", "clock"].contains(&key.as_str());
    let key = keys.map(|key| key.to_lowercase()).find(of_time)?;
    has_budget(engine.spec.as_ref()?).then(|| {
        let name = quoted(&sweep.family);
        format!("the sweep over {key} cannot change {name}, which keeps to the budget in its spec")
    })
}

/// A warning about an outside engine. The members of a sweep share theirs.
pub(crate) fn about(engine: &EngineSetup, words: &str) -> String {
    format!("{} {words}", quoted(engine.sweep.as_ref().map_or(&engine.name, |sweep| &sweep.family)))
}
