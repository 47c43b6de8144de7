use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use parlour_rules::files::write_atomically;
use parlour_rules::{
    AnyOracle, Budget, EngineFactory, Game, Limits, Oracle, Position, Result, Score, erase_engine,
};
use parlour_search::{AlphaBeta, Mcts, Perfect, Random, Uct};
use parlour_tables::{TableOptions, TextFormat, TextTable};

use crate::solving::Choice;
use crate::{Binding, TableSize, cache};

/// The generic code, instantiated for one game.
pub(crate) trait Operations: Send + Sync {
    fn solver_names(&self) -> Vec<&'static str>;
    fn oracle(&self, root: &Position, choice: Choice<'_>, limits: &Limits) -> Result<AnyOracle>;
    fn quick_oracle(&self, limits: &Limits) -> Result<Option<AnyOracle>>;
    fn perft(&self, root: &Position, depth: u32, limits: &Limits) -> Result<u64>;
    fn check_conformance(&self) -> Result<()>;
    fn write_text_table(
        &self,
        oracle: &AnyOracle,
        root: &Position,
        request: (TableOptions, TextFormat),
        path: &Path,
        announce: &dyn Fn(TableSize),
        limits: &Limits,
    ) -> Result<u64>;
    fn opening_table_options(
        &self,
        oracle: &AnyOracle,
        limits: &Limits,
    ) -> Result<Option<TableOptions>>;
    fn histogram(
        &self,
        oracle: &AnyOracle,
        root: &Position,
        options: TableOptions,
        limits: &Limits,
    ) -> Result<BTreeMap<Score, u64>>;
    fn stored_oracle(&self, path: &Path) -> Result<AnyOracle>;
    fn random(&self) -> EngineFactory;
    fn perfect(&self, oracle: &AnyOracle, mistakes: f64) -> Result<EngineFactory>;
    fn uct(&self, budget: Budget, exploration: f32) -> EngineFactory;
    fn mcts(&self, budget: Budget, table: Option<&AnyOracle>) -> Result<EngineFactory>;
    fn alphabeta(
        &self,
        budget: Budget,
        depth: Option<u32>,
        table: Option<&AnyOracle>,
    ) -> Result<EngineFactory>;
}

impl<G: Game> Operations for Binding<G> {
    fn solver_names(&self) -> Vec<&'static str> {
        self.usable_solvers(&self.game.start()).map(|slot| slot.name()).collect()
    }

    fn oracle(&self, root: &Position, choice: Choice<'_>, limits: &Limits) -> Result<AnyOracle> {
        self.choose_oracle(root.state::<G>()?, choice, limits).map(AnyOracle::new)
    }

    fn quick_oracle(&self, limits: &Limits) -> Result<Option<AnyOracle>> {
        Ok(self.oracle_if_quick(limits)?.map(AnyOracle::new))
    }

    fn perft(&self, root: &Position, depth: u32, limits: &Limits) -> Result<u64> {
        parlour_rules::perft(&*self.game, root.state::<G>()?, depth, limits)
    }

    fn check_conformance(&self) -> Result<()> {
        self.checks.iter().try_for_each(|check| check(&self.game))
    }

    fn write_text_table(
        &self,
        oracle: &AnyOracle,
        root: &Position,
        request: (TableOptions, TextFormat),
        path: &Path,
        announce: &dyn Fn(TableSize),
        limits: &Limits,
    ) -> Result<u64> {
        let (oracle, root) = (&**oracle.typed()?, root.state::<G>()?);
        let table = TextTable::plan(&*self.game, oracle, root, request, self.enumerate, limits)?;
        announce(TableSize { rows: table.rows(), bytes: table.estimated_bytes()? });
        write_atomically(path, |out| table.write(out))?;
        Ok(table.rows())
    }

    fn opening_table_options(
        &self,
        oracle: &AnyOracle,
        limits: &Limits,
    ) -> Result<Option<TableOptions>> {
        Binding::opening_table_options(self, &**oracle.typed()?, limits)
    }

    fn histogram(
        &self,
        oracle: &AnyOracle,
        root: &Position,
        options: TableOptions,
        limits: &Limits,
    ) -> Result<BTreeMap<Score, u64>> {
        let (oracle, root) = (&**oracle.typed()?, root.state::<G>()?);
        TextTable::plan(
            &*self.game,
            oracle,
            root,
            (options, TextFormat::Csv),
            self.enumerate,
            limits,
        )?
        .histogram()
    }

    fn stored_oracle(&self, path: &Path) -> Result<AnyOracle> {
        cache::open(self, path).map(AnyOracle::new)
    }

    fn random(&self) -> EngineFactory {
        erase_engine(&self.game, Random::default)
    }

    fn perfect(&self, oracle: &AnyOracle, mistakes: f64) -> Result<EngineFactory> {
        let oracle = oracle.typed::<G>()?.clone();
        Ok(erase_engine(&self.game, move || Perfect::new(oracle.clone(), mistakes)))
    }

    fn uct(&self, budget: Budget, exploration: f32) -> EngineFactory {
        erase_engine(&self.game, move || Uct::new(budget, exploration))
    }

    fn mcts(&self, budget: Budget, table: Option<&AnyOracle>) -> Result<EngineFactory> {
        let table = typed(table)?;
        Ok(match &self.own_mcts {
            Some(own) => own(&self.game, budget),
            None => erase_engine(&self.game, move || Mcts::new(budget).probing(table.clone())),
        })
    }

    fn alphabeta(
        &self,
        budget: Budget,
        depth: Option<u32>,
        table: Option<&AnyOracle>,
    ) -> Result<EngineFactory> {
        let (table, heuristic) = (typed(table)?, self.heuristic);
        Ok(erase_engine(&self.game, move || {
            AlphaBeta::new(budget, depth, heuristic).probing(table.clone())
        }))
    }
}

fn typed<G: Game>(oracle: Option<&AnyOracle>) -> Result<Option<Arc<dyn Oracle<G>>>> {
    oracle.map(|oracle| oracle.typed().cloned()).transpose()
}
