//! Putting users' text into files so that it stays text.

use std::borrow::Cow;

use parlour_rules::text::printable;

/// `text` for a CSV cell: what a spreadsheet would run as a formula gets an apostrophe in front.
/// So does text that looks guarded already, which keeps different texts different.
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    if text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// `text` as plain words in Markdown, also in a cell of a table.
pub fn markdown_text(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>|&~$#!".contains(c).then_some('\\').into_iter().chain([c]);
    printable(text).chars().flat_map(escape).collect()
}

/// `text` as a code span that is safe in a cell of a Markdown table.
pub fn markdown_code(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{gap}{}{gap}{fence}", printable(text).replace('|', "\\|"))
}

/// `text` as plain words in LaTeX, also at the start of a row of a table.
pub fn latex_text(text: &str) -> String {
    let escape = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '"' => "\\texttt{\"}".into(),
        '–' => "--".into(),
        // These would join a neighbour, or be read as an argument of the line break before them.
        '-' | '`' | '\'' | '[' | '*' => format!("{{{c}}}"),
        _ => c.into(),
    };
    printable(text).chars().map(escape).collect()
}

/// `text` as a quoted string of Graphviz.
pub fn dot_text(text: &str) -> String {
    format!(
        "\"{}\"",
        printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_spans_hold_any_text() {
        assert_eq!(markdown_code("AB|AB"), "`AB\\|AB`");
        assert_eq!(markdown_text("<b>|*x"), r"\<b\>\|\*x");
        assert_eq!(markdown_code("a`b"), "`` a`b ``");
    }

    #[test]
    fn formulas_stay_text() {
        assert_eq!(spreadsheet_safe("=1+1"), "'=1+1");
        assert_eq!(spreadsheet_safe("'=1+1"), "''=1+1");
        assert_eq!(spreadsheet_safe("uct-1k"), "uct-1k");
    }
}
