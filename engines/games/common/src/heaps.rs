//! What games of heaps and rows share: the `misere` key, numbers, and class keys that ignore order.

use parlour_rules::{Key, Player};
use smallvec::SmallVec;

pub const MISERE: Key = Key::new("misere", "false", "whoever moves last loses");

/// Reads digits alone: no sign, no spaces.
pub fn parse_number(text: &str) -> Option<u64> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// Appends the sizes above zero, in rising order.
pub fn write_multiset(mut sizes: SmallVec<[u64; 24]>, key: &mut Vec<u8>) {
    sizes.sort_unstable();
    for mut size in sizes {
        // Seven bits a byte; the top bit says that more follow. Zero takes no byte.
        while size > 0 {
            key.push(size as u8 & 0x7f | if size > 0x7f { 0x80 } else { 0 });
            size >>= 7;
        }
    }
}

/// About how many ways there are to write `total` as a sum (Hardy and Ramanujan).
pub fn partition_count(total: f64) -> f64 {
    let total = total.max(1.0);
    (std::f64::consts::PI * (2.0 * total / 3.0).sqrt()).exp() / (4.0 * 3_f64.sqrt() * total)
}

/// A position whose notation names no side, and who moves: the first player, unless it ends in `:o`.
pub fn split_turn(text: &str) -> (&str, Player) {
    text.strip_suffix(":o").map_or((text, Player::First), |board| (board, Player::Second))
}
