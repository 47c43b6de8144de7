//! A plan, bound to its games and engines.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parlour_rules::text::quoted;
use parlour_rules::{AnyGame, AnyOracle, EngineFactory, Error, Result, Spec, Stop};

use crate::adjudicator::usual_rules;
use crate::journal::{
    EngineFiles, EngineSetup, Format, GameSetup, Schedule, Setup, TimeControl, Ungraded,
    named_files,
};
use crate::openings::Openings;
use crate::outside::check_describes;
use crate::plan::{EnginePlan, GamePlan, OpeningSource};
use crate::{Host, Plan, RecordedOpenings};

const DEFAULT_ROUNDS: u64 = 10;
pub(crate) const DEFAULT_SPRT_ROUNDS: u64 = 100_000;

/// What the default watchdog allows beyond the longest time that any engine was given.
const TIMEOUT_SLACK: Duration = Duration::from_secs(30);

/// A tournament that is ready to [`run`](Self::run): its games are built and solved, its built-in
/// engines accepted and its openings checked.
pub struct Tournament {
    pub(crate) setup: Setup,
    pub(crate) schedule: Schedule,
    /// In the order of [`Setup::games`].
    pub(crate) games: Vec<PreparedGame>,
    /// Where each engine's spec or command stands in the file.
    pub(crate) engine_places: Vec<String>,
    /// The labels of the games at which no two engines meet. They are not in the setup.
    pub(crate) skipped: Vec<String>,
    /// Whether some built-in engine searches to the depth of its time control.
    pub(crate) uses_depth: bool,
    /// The code of those engines in this process that are not Parlour's own.
    pub(crate) engine_sources: EngineFiles,
    pub(crate) folder: PathBuf,
    pub(crate) log: bool,
}

/// All that it takes to play one of the games.
#[derive(Clone)]
pub(crate) struct PreparedGame {
    pub(crate) game: AnyGame,
    pub(crate) oracle: Option<AnyOracle>,
    pub(crate) openings: Option<Arc<Openings>>,
    /// For each engine that is built in and plays here.
    pub(crate) factories: Vec<Option<EngineFactory>>,
}

impl Tournament {
    /// Resolves `plan`. Nothing is written and no program is started.
    ///
    /// # Errors
    /// If a spec or an opening is wrong, an engine cannot play one of its games, or no two meet.
    pub fn new(plan: Plan, host: &dyn Host, stop: &Stop) -> Result<Self> {
        if let Some(tuned) = plan.engines.iter().find_map(|engine| engine.tuned.as_ref()) {
            return Err(Error::input("this file is for `parlour tune`").at(&tuned.place));
        }
        // Solving comes last, so that a typo is reported at once.
        let mut found: Vec<(AnyGame, GameSetup, Option<RecordedOpenings>)> = Vec::new();
        for entry in &plan.games {
            let here = |error: Error| error.at(&entry.spec.place);
            let game = host.game(&entry.spec.value).map_err(here)?;
            let recorded = recorded_openings(entry, &plan, host)?;
            let game = recorded.as_ref().map_or(Ok(game), |recorded| host.game(&recorded.spec))?;
            let setup = game_setup(entry, &game, &plan, host)?;
            if found.iter().any(|(_, earlier, _)| earlier.spec == setup.spec) {
                return Err(here(Error::input(format_args!("{} is listed twice", setup.spec))));
            }
            found.push((game, setup, recorded));
        }
        let (mut games, mut setups, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
        for (entry, (game, mut setup, recorded)) in plan.games.iter().zip(found) {
            if !has_a_pair(&setup, &plan) {
                skipped.push(setup.label);
                continue;
            }
            let prepared = PreparedGame::new(entry, game, recorded, &setup, &plan, host, stop)?;
            setup.graded = prepared.oracle.is_some() && entry.grade != Some(false);
            setup.ungraded = (!setup.graded).then(|| match entry.grade {
                _ if host.has_secrets(&prepared.game) => Ungraded::Secrets,
                Some(false) => Ungraded::TurnedOff,
                _ => Ungraded::Slow,
            });
            setup.table = entry.table.as_ref().map(|table| table.value.clone());
            setup.opening_keys.extend(entry.openings.iter().flat_map(|plan| plan.value.keys()));
            setup.openings = prepared.openings.as_deref().map(Openings::describe);
            games.push(prepared);
            setups.push(setup);
        }
        if setups.is_empty() {
            let others = if skipped.len() > 1 { " or at any other game" } else { "" };
            let error = format!("no two engines meet at {}{others}", quoted(&skipped[0]));
            return Err(Error::input(error).at(&plan.games[0].spec.place));
        }

        let listed = games.iter().filter_map(|prepared| prepared.openings.as_ref()?.count()).max();
        let rounds = match plan.format {
            Format::Sprt(_) => DEFAULT_SPRT_ROUNDS,
            _ => listed.unwrap_or(DEFAULT_ROUNDS),
        };
        let (engines, engine_places): (Vec<_>, _) =
            plan.engines.into_iter().map(|engine| (engine.setup, engine.place)).unzip();
        let named = engines.iter().flat_map(|engine| named_files(engine, &plan.folder));
        named.for_each(|(_, path)| parlour_files::record_input(&path));
        let longest = engines.iter().map(longest_think).max().unwrap_or_default();
        let uses_depth = engines.iter().any(|engine| with_depth(engine, host).is_some());
        let mut engine_sources = EngineFiles::default();
        for engine in &engines {
            if let Some((source, digest)) =
                engine.spec.as_ref().and_then(|spec| host.engine_source(spec))
            {
                engine_sources.versions(&engine.name, &source).insert(digest);
            }
        }
        let setup = Setup {
            program: env!("CARGO_PKG_VERSION").into(),
            name: plan.name,
            seed: plan.seed,
            format: plan.format,
            rounds: plan.rounds.unwrap_or(rounds),
            timeout: plan.timeout.unwrap_or(longest + TIMEOUT_SLACK),
            time_margin: plan.time_margin,
            moves: plan.moves,
            games: setups,
            engines,
        };
        let schedule = Schedule::new(&setup)?;
        let Plan { folder, log, .. } = plan;
        Ok(Self {
            setup,
            schedule,
            games,
            engine_places,
            skipped,
            uses_depth,
            engine_sources,
            folder,
            log,
        })
    }

    /// The same with another `setup`, of one `game` and no more engines.
    pub(crate) fn with(&self, setup: Setup, game: PreparedGame) -> Result<Self> {
        Ok(Self {
            schedule: Schedule::new(&setup)?,
            setup,
            games: vec![game],
            engine_places: self.engine_places.clone(),
            skipped: Vec::new(),
            engine_sources: EngineFiles::default(),
            folder: self.folder.clone(),
            ..*self
        })
    }

    /// The solution of the game with this full [`spec`](GameSetup::spec), if the run has one.
    pub fn oracle(&self, spec: &str) -> Option<&AnyOracle> {
        let place = self.setup.games.iter().position(|game| game.spec == spec)?;
        self.games[place].oracle.as_ref()
    }
}

impl PreparedGame {
    /// The moves that every game of `round` begins with.
    pub(crate) fn opening(&self, seed: u64, round: u64) -> String {
        self.openings.as_ref().map(|all| all.of_round(&self.game, seed, round)).unwrap_or_default()
    }

    fn new(
        entry: &GamePlan,
        game: AnyGame,
        recorded: Option<RecordedOpenings>,
        setup: &GameSetup,
        plan: &Plan,
        host: &dyn Host,
        stop: &Stop,
    ) -> Result<Self> {
        let seat = |engine: &EnginePlan| {
            if setup.absent.contains(&engine.setup.name) {
                return Ok(None);
            }
            if engine.setup.program.is_some() && host.has_secrets(&game) {
                let cause =
                    format!("only built-in engines can play {}, which has secrets", setup.label);
                return Err(Error::input(cause).at(&engine.place));
            }
            if let Some(program) = &engine.setup.program {
                check_describes(program.protocol, &game)
                    .map_err(|error| error.at(&engine.place))?;
            }
            factory(&engine.setup, &game, host).map_err(|error| error.at(&engine.place))
        };
        let factories = plan.engines.iter().map(seat).collect::<Result<_>>()?;

        let balanced = entry.openings.as_ref().filter(|openings| openings.value.balanced);
        let oracle = match (balanced, entry.grade) {
            _ if let Some(table) = &entry.table => {
                let path = plan.folder.join(&table.value);
                Some(host.table(&game, &path).map_err(|error| error.at(&table.place))?)
            }
            (Some(openings), _) => Some(solve(host, &game, &openings.place)?),
            (None, Some(true)) => Some(solve(host, &game, &entry.spec.place)?),
            (None, Some(false)) if !setup.finish_wins => None,
            (None, _) => host.quick_oracle(&game)?,
        };
        let openings = entry.openings.as_ref().map(|openings| {
            Openings::new(&openings.value, recorded, &game, oracle.as_ref(), plan.seed, stop)
                .map_err(|error| error.at(&openings.place))
        });
        Ok(Self { openings: openings.transpose()?.map(Arc::new), game, oracle, factories })
    }
}

/// `None` for an outside engine.
pub(crate) fn factory(
    engine: &EngineSetup,
    game: &AnyGame,
    host: &dyn Host,
) -> Result<Option<EngineFactory>> {
    let build = |spec| host.engine(game, with_depth(engine, host).as_ref().unwrap_or(spec));
    engine.spec.as_ref().map(build).transpose()
}

/// The spec of a built-in engine that takes the depth of its time control, and has none of its own.
fn with_depth(engine: &EngineSetup, host: &dyn Host) -> Option<String> {
    let (TimeControl::Depth(depth), Some(text)) = (engine.time, &engine.spec) else { return None };
    let spec = text.parse::<Spec>().ok().filter(|spec| spec.get("depth").is_none())?;
    host.engine_takes(text, "depth").then(|| spec.with("depth", depth).to_string())
}

fn recorded_openings(
    entry: &GamePlan,
    plan: &Plan,
    host: &dyn Host,
) -> Result<Option<RecordedOpenings>> {
    let Some(openings) = &entry.openings else { return Ok(None) };
    let OpeningSource::File { written, plies, .. } = &openings.value.source else {
        return Ok(None);
    };
    host.openings(&entry.spec.value, written, &plan.folder, *plies)
        .map_err(|error| error.at(&openings.place))
}

fn solve(host: &dyn Host, game: &AnyGame, place: &str) -> Result<AnyOracle> {
    host.oracle(game).map_err(|error| match error.kind() {
        parlour_rules::ErrorKind::Undecided => {
            Error::input(format_args!("{} cannot be solved: {error}", game.spec())).at(place)
        }
        _ => error,
    })
}

fn game_setup(entry: &GamePlan, game: &AnyGame, plan: &Plan, host: &dyn Host) -> Result<GameSetup> {
    let mut setup = usual_rules(&entry.spec.value, game);
    setup.repetitions =
        entry.repetitions.filter(|_| game.can_repeat()).unwrap_or(setup.repetitions);
    if let Some(ply_limit) = entry.ply_limit {
        (setup.ply_limit, setup.finish_wins) = (ply_limit, false);
    }
    for engine in &plan.engines {
        if !plays(engine, &setup.spec, plan, host)? {
            setup.absent.push(engine.setup.name.clone());
        }
    }
    Ok(setup)
}

fn has_a_pair(game: &GameSetup, plan: &Plan) -> bool {
    let engines = plan.engines.iter().map(|engine| &engine.setup);
    let (challengers, others): (Vec<_>, Vec<_>) = engines
        .filter(|engine| !game.absent.contains(&engine.name))
        .partition(|engine| engine.challenger);
    match plan.format {
        Format::Gauntlet => !challengers.is_empty() && !others.is_empty(),
        _ => challengers.len() + others.len() >= 2,
    }
}

/// A bare name in an engine's `games` stands for the game with any keys.
fn plays(engine: &EnginePlan, full_spec: &str, plan: &Plan, host: &dyn Host) -> Result<bool> {
    let Some(games) = &engine.games else { return Ok(true) };
    let name = |spec: &str| spec.split(':').next().map(|name| name.trim().to_lowercase());
    games.iter().try_fold(false, |found, entry| {
        let bare = !entry.value.contains(':');
        // A game that needs a file cannot be made from its name alone.
        if bare && plan.games.iter().any(|game| name(&game.spec.value) == name(&entry.value)) {
            return Ok(found || name(&entry.value) == name(full_spec));
        }
        let spec = host.game(&entry.value).map_err(|error| error.at(&entry.place))?.spec();
        Ok(found || spec == full_spec || (bare && name(&spec) == name(full_spec)))
    })
}

fn longest_think(engine: &EngineSetup) -> Duration {
    let allowed = match engine.time {
        TimeControl::MoveTime(time) => time,
        TimeControl::Clock { base, increment } => base + increment,
        _ => Duration::ZERO,
    };
    allowed.max(engine.own_time().unwrap_or_default())
}
