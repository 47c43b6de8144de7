//! All of Parlour's commands, with one more game and one more engine.

mod chomp;
mod flat;

fn catalog() -> parlour::Catalog {
    parlour::builtin().with_game(chomp::entry()).with_engine(flat::entry())
}

fn main() -> std::process::ExitCode {
    parlour::run(catalog())
}

#[test]
fn the_rules_keep_every_contract() -> parlour::rules::Result<()> {
    let specs = ["chomp", "chomp:columns=1,rows=1", "chomp:columns=9,rows=9"];
    specs.iter().try_for_each(|spec| catalog().game(spec)?.check_conformance())
}
