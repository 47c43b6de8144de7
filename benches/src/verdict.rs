//! Printing a figure, alone or beside its target.

pub(crate) fn figure(what: &str, value: f64) {
    println!("{}", line(what, value));
}

pub(crate) fn at_most(what: &str, value: f64, target: f64) {
    println!("{}  target at most {target}: {}", line(what, value), word(value <= target));
}

pub(crate) fn at_least(what: &str, value: f64, target: f64) {
    println!("{}  target at least {target}: {}", line(what, value), word(value >= target));
}

/// Says that a run ended without an answer, after `value`.
pub(crate) fn unfinished(what: &str, value: f64) {
    println!("{}  no answer: {}", line(what, value), word(false));
}

/// Says that a comparison was left out for want of `flag`.
pub(crate) fn no_peer(flag: &str) {
    println!("  no peer measured; pass {flag}");
}

fn line(what: &str, value: f64) -> String {
    let decimals = if value < 10.0 { 3 } else { usize::from(value < 1000.0) };
    format!("  {what:<52}{value:>12.decimals$}")
}

fn word(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}
