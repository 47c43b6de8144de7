//! What an engine says of its search, before it gives its move.

#[derive(Default)]
pub(super) struct SearchInfo {
    pub(super) nodes: Option<u64>,
    /// As [`MoveEffort::score`](crate::journal::MoveEffort::score).
    pub(super) score: Option<String>,
}

impl SearchInfo {
    /// Reads the `words` after UGI's or UCI's `info`. Only the best line counts.
    pub(super) fn read_info<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) {
        while let Some(word) = words.next() {
            match word {
                "string" | "pv" => return,
                "multipv" if words.next() != Some("1") => return,
                "nodes" => self.nodes = words.next().and_then(count).or(self.nodes),
                "score" | "value" => match words.next() {
                    Some("cp") => self.note_score("", words.next()),
                    Some("mate") => self.note_score("M", words.next()),
                    bare => self.note_score("", bare),
                },
                _ => {}
            }
        }
    }

    /// Reads the `words` after Gomocup's `MESSAGE`, which has no set form. These are Rapfi's and Yixin's.
    pub(super) fn read_message<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) {
        while let Some(word) = words.next() {
            match &*word.trim_end_matches(':').to_ascii_lowercase() {
                "node" | "nodes" | "n" => self.nodes = words.next().and_then(count).or(self.nodes),
                "eval" | "evaluation" | "ev" => match words.next() {
                    Some(mate) if mate.contains('M') => {
                        self.note_score("M", Some(&mate.replacen('M', "", 1)));
                    }
                    other => self.note_score("", other),
                },
                _ => {}
            }
        }
    }

    fn note_score(&mut self, mark: &str, word: Option<&str>) {
        let number = word.and_then(|word| word.parse::<f64>().ok()).filter(|one| one.abs() < 1e15);
        if let Some(number) = number {
            let sign = if number < 0.0 { "-" } else { "" };
            self.score = Some(format!("{sign}{mark}{}", number.abs()));
        }
    }
}

/// Such as `9000` or `12K`.
fn count(word: &str) -> Option<u64> {
    let digits = word.trim_end_matches(['K', 'M', 'G']);
    let thousands = ["", "K", "M", "G"].iter().position(|unit| *unit == &word[digits.len()..])?;
    digits.parse::<u64>().ok()?.checked_mul(1000_u64.pow(thousands as u32))
}

#[test]
fn the_last_word_on_the_best_line_counts() {
    let read = |lines: &[&str]| {
        let mut info = SearchInfo::default();
        for line in lines {
            match line.strip_prefix("MESSAGE") {
                Some(rest) => info.read_message(rest.split_whitespace()),
                None => info.read_info(line.split_whitespace()),
            }
        }
        format!("{} {}", info.nodes.unwrap_or(0), info.score.unwrap_or_default())
    };
    assert_eq!(read(&["depth 1 score cp 3 nodes 5", "score cp -17 lowerbound nodes 9"]), "9 -17");
    assert_eq!(read(&["multipv 1 score mate -2 nodes 7", "multipv 2 score cp 1 nodes 8"]), "7 -M2");
    assert_eq!(
        read(&["score 4", "string score 9 nodes 1", "score cp =1+1 nodes -1", "score NaN"]),
        "0 4"
    );
    assert_eq!(read(&["multipv 1 visits 3 value -0.125 pv a1", "nodes 10 pv a1"]), "10 -0.125");
    assert_eq!(read(&["MESSAGE Depth 9-12 | Eval +M5 | Node 12K | Time 3ms"]), "12000 M5");
}
