//! One file a command.

mod analyse;
mod audit;
mod bench;
mod check;
mod completions;
mod draw;
mod engine;
mod export;
mod grundy;
mod init;
mod list;
mod matchup;
mod merge;
mod perft;
mod play;
mod rate;
mod report;
mod serve;
mod solve;
mod table;
mod test_engine;
mod tournament;
mod tune;
mod verify;

use clap::Subcommand;
use parlour_api::rules::Result;

use crate::context::Context;
use crate::exit::Exit;

#[derive(Subcommand)]
pub(crate) enum Command {
    List(list::List),
    Solve(solve::Solve),
    Analyse(analyse::Analyse),
    Audit(audit::Audit),
    Draw(draw::Draw),
    Export(export::Export),
    Table(table::Table),
    Verify(verify::Verify),
    Check(check::Check),
    Grundy(grundy::Grundy),
    Report(report::Report),
    Rate(rate::Rate),
    Tournament(tournament::Tournament),
    Match(matchup::Match),
    Tune(tune::Tune),
    Merge(merge::Merge),
    Play(play::Play),
    Serve(serve::Serve),
    Engine(engine::Engine),
    TestEngine(test_engine::TestEngine),
    Perft(perft::Perft),
    Bench(bench::Bench),
    Init(init::Init),
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self, context: &Context, interface: fn() -> clap::Command) -> Result<Exit> {
        match self {
            Self::List(command) => command.run(context),
            Self::Solve(command) => command.run(context),
            Self::Analyse(command) => command.run(context),
            Self::Audit(command) => command.run(context),
            Self::Draw(command) => command.run(context),
            Self::Export(command) => command.run(context),
            Self::Table(command) => command.run(context),
            Self::Verify(command) => command.run(context),
            Self::Check(command) => command.run(context),
            Self::Grundy(command) => command.run(context),
            Self::Report(command) => command.run(context),
            Self::Rate(command) => command.run(context),
            Self::Tournament(command) => command.run(context),
            Self::Match(command) => command.run(context),
            Self::Tune(command) => command.run(context),
            Self::Merge(command) => command.run(context),
            Self::Play(command) => command.run(context),
            Self::Serve(command) => command.run(context),
            Self::Init(command) => command.run(context),
            Self::Completions(command) => command.run(interface()),
            Self::Engine(command) => command.run(context),
            Self::TestEngine(command) => command.run(context),
            Self::Perft(command) => command.run(context),
            Self::Bench(command) => command.run(context),
        }
    }
}
