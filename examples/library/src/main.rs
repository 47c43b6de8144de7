//! Solves a game, verifies a claim and runs a tournament, all through the library.

use parlour::rules::Result;
use parlour::{Event, Parlour, SolveRequest, TournamentRequest, VerifyRequest};

const TOURNAMENT: &str = r#"
    name = "nim-ladder"
    games = ["nim:heaps=3-5-7"]
    engine = [{ spec = "random" }, { spec = "uct:iterations=200" }, { spec = "perfect" }]
"#;

fn main() -> Result<()> {
    let parlour = Parlour::default().with_threads(2).with_progress(|event| {
        if let Event::Warning(text) = event {
            eprintln!("warning: {text}");
        }
    });

    let answer = parlour.solve(&SolveRequest::new("teeko:patterns=58"))?;
    println!("Advanced Teeko is a {} for the first player", answer.valuation);

    for verdict in parlour.verify(&VerifyRequest::new(["claims.toml"], "results/proofs"))? {
        println!("{}: {}", verdict.name, verdict.conclusion);
    }

    let run = parlour.tournament(&TournamentRequest::from_toml(TOURNAMENT))?;
    for (engine, elo) in run.summary.ranking() {
        println!("{engine}: {:.0} Elo", elo.unwrap_or(f64::NAN));
    }
    Ok(())
}
