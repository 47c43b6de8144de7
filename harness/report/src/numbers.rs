//! Numbers as readers see them.

use parlour_stats::Estimate;

/// `part / whole`, if there is a whole.
pub(crate) fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// `number` to `decimals` places, without the sign of a zero.
pub(crate) fn fixed(number: f64, decimals: usize) -> String {
    let scale = 10_f64.powi(decimals as i32);
    format!("{:.decimals$}", (number * scale).round() / scale + 0.0)
}

/// Such as `62.5%`. Only none and all of something are shown as 0% and 100%.
pub(crate) fn percent(share: Option<f64>) -> String {
    match share.map(|share| 100.0 * share) {
        None => "-".into(),
        Some(percent) if percent > 0.0 && percent < 0.05 => "<0.1%".into(),
        Some(percent) if (99.95..100.0).contains(&percent) => ">99.9%".into(),
        Some(percent) => format!("{percent:.1}%"),
    }
}

/// Such as `p = 0.031`.
pub(crate) fn p_value(p: f64) -> String {
    if p < 0.001 { "p < 0.001".into() } else { format!("p = {p:.3}") }
}

/// Such as `12,345`.
pub(crate) fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// Such as `1 game` or `2,000 games`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The value and the interval of `estimate`, with a decimal where the interval is narrow.
pub(crate) fn elo_and_interval(estimate: Estimate) -> [String; 2] {
    let narrow = estimate.low.zip(estimate.high).is_some_and(|(low, high)| high - low < 20.0);
    let signed = |elo: f64| match fixed(elo, usize::from(narrow)) {
        text if text.starts_with('-') || text.parse() == Ok(0.0) => text,
        text => format!("+{text}"),
    };
    let interval = match (estimate.low.map(signed), estimate.high.map(signed)) {
        (Some(low), Some(high)) => format!("{low} to {high}"),
        (Some(low), None) => format!("above {low}"),
        (None, Some(high)) => format!("below {high}"),
        (None, None) => "unbounded".into(),
    };
    [estimate.elo.map_or("-".into(), signed), interval]
}

/// Such as `+35 (95%: -2 to +72)`.
pub(crate) fn elo_in_words(estimate: Estimate) -> String {
    let [elo, interval] = elo_and_interval(estimate);
    match estimate {
        Estimate { elo: Some(_), .. } => format!("{elo} (95%: {interval})"),
        Estimate { low: None, high: None, .. } => "not determined".into(),
        _ => format!("unbounded (95%: {interval})"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_hides_nothing_and_invents_nothing() {
        assert_eq!(fixed(-0.004, 2), "0.00");
        assert_eq!(percent(Some(0.9999)), ">99.9%");
        assert_eq!(percent(Some(1.0)), "100.0%");
        assert_eq!(counted(1_002_003, "game"), "1,002,003 games");
        let close = Estimate { elo: Some(0.01), low: Some(-1.26), high: Some(1.28) };
        assert_eq!(elo_in_words(close), "0.0 (95%: -1.3 to +1.3)");
    }
}
