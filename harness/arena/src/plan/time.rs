//! Time controls as users write them.

use std::time::Duration;

use parlour_files::{Table, whole_number};
use parlour_rules::text::quoted;
use parlour_rules::{Result, bail_if, parse_duration};

use crate::journal::TimeControl;

/// The keys that each give a time control.
pub(super) const KEYS: &[&str] = &["move_time", "clock", "nodes", "depth"];

pub(super) fn read(table: &Table<'_>) -> Result<Option<TimeControl>> {
    table.one_of(KEYS)?.map(|field| field.parsed(|value| parse(field.key, value))).transpose()
}

/// `key` is one of [`KEYS`].
pub(super) fn parse(key: &str, value: &str) -> Result<TimeControl> {
    let count = || whole_number(value, 1..=1_000_000_000_000);
    match key {
        "move_time" => parse_duration(value).map(TimeControl::MoveTime),
        "nodes" => count().map(TimeControl::Nodes),
        "depth" => count().map(TimeControl::Depth),
        _ => {
            let (base, increment) = value.split_once('+').unwrap_or((value, "0"));
            let read = |text: &str| {
                duration_or_zero(text).map_err(|error| {
                    error.at(format_args!("{} of a clock such as 60s+1s", quoted(text)))
                })
            };
            let (base, increment) = (read(base)?, read(increment)?);
            // An increment comes after each move, so the first move needs one in advance.
            let base = if base.is_zero() { increment } else { base };
            bail_if!(base.is_zero(), "a clock needs some time, at the start or as an increment");
            Ok(TimeControl::Clock { base, increment })
        }
    }
}

pub(super) fn duration_or_zero(text: &str) -> Result<Duration> {
    match humantime::parse_duration(text.trim()) {
        Ok(Duration::ZERO) => Ok(Duration::ZERO),
        _ => parse_duration(text),
    }
}
