//! Users' text as the name of a file.

/// `text` as one short file name that is no path, no hidden file and no flag.
pub(crate) fn file_name(text: &str) -> String {
    const LONGEST: usize = 120;
    let safe = |c: char| if c.is_alphanumeric() || "-_.+ ".contains(c) { c } else { '-' };
    let name: String = text.chars().map(safe).collect();
    match name[..name.floor_char_boundary(LONGEST)].trim_matches(['.', '-', ' ']) {
        "" => "unnamed".into(),
        name => name.into(),
    }
}
