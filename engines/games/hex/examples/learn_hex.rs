//! Learns the weights of Hex's `mcts` from nothing: `learn_hex FILE SEED`.

use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [path, seed] = &arguments[..] else {
        eprintln!("usage: learn_hex FILE SEED");
        return ExitCode::from(2);
    };
    let Ok(seed) = seed.parse() else {
        eprintln!("error: the seed must be a whole number, not `{seed}`");
        return ExitCode::from(2);
    };
    let saved = parlour_hex::learn_hex_weights(seed, 1.0, |news, weights| {
        eprintln!("{news}");
        std::fs::write(path, weights)
    });
    match saved {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {path}: {error}");
            ExitCode::from(2)
        }
    }
}
