//! The options that a UGI engine declares, and whether a tournament's values fit them.

use indexmap::IndexMap;
use parlour_rules::text::quoted;

const KEYWORDS: [&str; 6] = ["name", "type", "default", "min", "max", "var"];

/// One `option` line, as each keyword with the words that follow it.
pub(super) struct Declaration(Vec<(&'static str, String)>);

impl Declaration {
    /// `words` follow `option`.
    pub(super) fn read<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut fields = Vec::<(_, String)>::new();
        for word in words {
            // A name may hold any keyword but `type`.
            let is_in_name = fields.len() == 1 && word != "type";
            match (
                KEYWORDS.iter().find(|&&keyword| keyword == word && !is_in_name),
                fields.last_mut(),
            ) {
                (Some(&keyword), _) => fields.push((keyword, String::new())),
                (None, Some((_, text))) => {
                    text.extend([if text.is_empty() { "" } else { " " }, word])
                }
                (None, None) => {}
            }
        }
        Self(fields)
    }

    fn all(&self, keyword: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(own, _)| *own == keyword).map(|(_, text)| text.as_str())
    }

    pub(super) fn name(&self) -> &str {
        self.all("name").next().unwrap_or_default()
    }

    /// What it takes, if `value` is not that.
    fn objection(&self, value: &str) -> Option<String> {
        let is = |text: &str| text.eq_ignore_ascii_case(value);
        match self.all("type").next()? {
            "spin" => {
                let [least, most] = ["min", "max"].map(|keyword| self.all(keyword).next());
                let number = |text: Option<&str>| text?.parse::<f64>().ok();
                let range = number(least).unwrap_or(f64::MIN)..=number(most).unwrap_or(f64::MAX);
                let bounds = [
                    least.map(|least| format!(" from {}", quoted(least))),
                    most.map(|most| format!(" up to {}", quoted(most))),
                ];
                let fits = number(Some(value)).is_some_and(|number| range.contains(&number));
                (!fits)
                    .then(|| format!("a number{}", String::from_iter(bounds.into_iter().flatten())))
            }
            "check" => (!is("true") && !is("false")).then(|| "true or false".into()),
            "combo" => (!self.all("var").any(is)).then(|| {
                format!("one of {}", Vec::from_iter(self.all("var").map(quoted)).join(", "))
            }),
            _ => None,
        }
    }
}

/// What is amiss with `options`, in words that follow the engine's name.
pub(super) fn doubts(declared: &[Declaration], options: &IndexMap<String, String>) -> Vec<String> {
    let doubt = |(name, value): (&String, &String)| {
        let Some(own) = declared.iter().find(|own| own.name().eq_ignore_ascii_case(name)) else {
            return Some(format!("lists no option {}, and may ignore it", quoted(name)));
        };
        let (takes, name, value) = (own.objection(value)?, quoted(name), quoted(value));
        Some(format!(
            "is given {value} for its option {name}, which takes {takes}; it may use another value"
        ))
    };
    options.iter().filter_map(doubt).collect()
}
