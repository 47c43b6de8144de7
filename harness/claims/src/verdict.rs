//! The result of verifying a claim, for programs and for papers.

use std::fmt::{self, Display, Write};

use parlour_files::{markdown_code, markdown_text};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Claim, Counterexample};

/// What became of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Conclusion {
    /// The checker accepted a proof of it.
    Proved,
    /// The checker accepted a proof of something that contradicts it.
    Refuted,
    /// Neither, within the limits.
    Undecided,
}

impl Display for Conclusion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Proved => "proved",
            Self::Refuted => "refuted",
            Self::Undecided => "undecided",
        })
    }
}

/// What the checker has accepted about one case of a claim.
pub(crate) struct Decision {
    pub(crate) holds: bool,
    pub(crate) text: String,
    pub(crate) counterexample: Option<Counterexample>,
}

/// A claim, its outcome and the evidence.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The claim's name, which is only a label.
    pub name: String,
    /// What was really claimed, generated from the claim's keys.
    pub statement: String,
    /// Who made the claim.
    pub source: Option<String>,
    /// The game, as the claim gives it.
    pub game: String,
    /// What became of it.
    #[serde(rename = "verdict")]
    pub conclusion: Conclusion,
    /// What its file expects.
    pub expect: Conclusion,
    /// What is true, or why that is not known.
    pub finding: String,
    /// Of an undecided claim, what the solver said, if the checker did not finish. It is not proved.
    pub unchecked: Option<String>,
    /// The files of its certificates. Those of a range are one file.
    pub certificates: Vec<String>,
    /// How many facts the checker went through.
    pub facts: u64,
    /// What the checker took on trust.
    #[serde(deserialize_with = "lemmas")]
    pub lemmas: Vec<&'static str>,
    /// For a refuted claim about play, a line that shows why.
    pub counterexample: Option<Counterexample>,
}

/// The checker's own texts are static, and these few are kept as long.
fn lemmas<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<&'static str>, D::Error> {
    Ok(Vec::<String>::deserialize(deserializer)?.into_iter().map(|text| &*text.leak()).collect())
}

impl Verdict {
    pub(crate) fn undecided(claim: &Claim) -> Self {
        Self {
            name: claim.name.clone(),
            statement: claim.statement.clone(),
            unchecked: None,
            source: claim.source.clone(),
            game: claim.game.value.clone(),
            conclusion: Conclusion::Undecided,
            expect: if claim.expects_refuted { Conclusion::Refuted } else { Conclusion::Proved },
            finding: String::new(),
            certificates: Vec::new(),
            facts: 0,
            lemmas: Vec::new(),
            counterexample: None,
        }
    }

    /// Whether it is decided, and not as its file expects.
    pub fn is_unexpected(&self) -> bool {
        self.conclusion != Conclusion::Undecided && self.conclusion != self.expect
    }

    /// [`unchecked`](Self::unchecked), in words that say what it is.
    #[doc(hidden)]
    pub fn unchecked_label(&self) -> Option<String> {
        self.unchecked.as_ref().map(|said| format!("unchecked, the solver said: {said}"))
    }

    /// The outcome, with a remark if the file expects a refutation.
    #[doc(hidden)]
    pub fn label(&self) -> String {
        match (self.conclusion, self.expect) {
            (Conclusion::Refuted, Conclusion::Refuted) => "refuted, as expected".into(),
            (Conclusion::Proved, Conclusion::Refuted) => "proved, against expectation".into(),
            (outcome, _) => outcome.to_string(),
        }
    }
}

/// A table of the verdicts, what the checker trusted, and the counterexamples.
pub fn markdown(verdicts: &[Verdict]) -> String {
    let mut lemmas = Vec::new();
    let mut page = String::from(
        "| Claim | Source | Statement | Verdict | Finding | Facts checked | Rests on |\n|---|---|---|---|---|--:|---|\n",
    );
    for verdict in verdicts {
        let mut number_of = |lemma: &&'static str| {
            let place = lemmas.iter().position(|known| known == lemma).unwrap_or_else(|| {
                lemmas.push(*lemma);
                lemmas.len() - 1
            });
            (place + 1).to_string()
        };
        let cells = [
            markdown_text(&verdict.name),
            markdown_text(verdict.source.as_deref().unwrap_or_default()),
            markdown_code(&verdict.statement),
            verdict.label(),
            markdown_text(
                &[Some(verdict.finding.clone()), verdict.unchecked_label()]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join("; "),
            ),
            verdict.facts.to_string(),
            verdict.lemmas.iter().map(&mut number_of).collect::<Vec<_>>().join(", "),
        ];
        let _ = writeln!(page, "| {} |", cells.join(" | "));
    }
    page += "\nParlour's checker accepted a certificate for each claim that is proved or refuted. \
        Where a finding says \"within\", it checked only that bound; that nothing is faster was at most searched.\n";
    if !lemmas.is_empty() {
        page += "It took these on trust:\n\n";
        page.extend((1..).zip(lemmas).map(|(number, lemma)| format!("{number}. {lemma}\n")));
    }
    for (name, counterexample) in verdicts
        .iter()
        .filter_map(|verdict| Some((&verdict.name, verdict.counterexample.as_ref()?)))
    {
        let _ = write!(page, "\n## Counterexample: {}\n\n", markdown_text(name));
        // An indented block cannot be closed by anything in it.
        page.extend(counterexample.to_string().lines().map(|line| format!("    {line}\n")));
    }
    page
}
