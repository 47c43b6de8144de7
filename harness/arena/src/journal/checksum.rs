//! The checksum that ends the object of each line, as in `{"game":{...,"crc32":"1a2b3c4d"}}`.

use std::collections::HashMap;
use std::io::Write;

use serde::Deserialize;

const KEY: &[u8] = b",\"crc32\":\"";
const END: &[u8] = b"\"}}";
const DIGITS: usize = 8;

/// Adds the checksum to the line that runs from `start` to the end of `bytes`. It covers all that
/// comes before it.
pub(super) fn append(bytes: &mut Vec<u8>, start: usize) {
    bytes.truncate(bytes.len() - b"}}".len());
    let sum = crc32fast::hash(&bytes[start..]);
    bytes.extend(KEY);
    let _ = write!(bytes, "{sum:08x}");
    bytes.extend(END);
}

/// The checksum of a `line` that is as Parlour wrote it, if it fits.
pub(super) fn verified(line: &[u8]) -> Option<u32> {
    let (rest, digits) = line.trim_ascii_end().strip_suffix(END)?.split_last_chunk::<DIGITS>()?;
    let stated = u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?;
    (crc32fast::hash(rest.strip_suffix(KEY)?) == stated).then_some(stated)
}

/// The checksum that `line` states, however it is laid out. Lines of the first release have none.
pub(super) fn stated(line: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Object {
        crc32: Option<String>,
    }
    memchr::memmem::find(line, b"\"crc32\"")?;
    let Ok(objects) = serde_json::from_slice::<HashMap<String, Object>>(line) else {
        return Some(String::new());
    };
    objects.into_values().next()?.crc32
}
