//! The proof checker. It trusts no solver, and depends on none.
//!
//! A proof is a set of [`Fact`]s, each of which must follow from the facts about the positions one
//! move later. The checker makes forward moves only: by rules of its own for Teeko, Morris, the m,n,k games, Hex and
//! Sprouts, and for other games by the rules that it is handed.

mod chains;
mod claims;
mod dense;
mod fact_store;
mod faults;
mod hex_proof;
mod lost_sets;
mod margins;
mod nimbers;
mod piece_tables;
mod proved;
mod rules;
mod source;
mod steps;
mod successors;
mod theory;

pub use claims::LineEnd;
use fact_store::{Entry, FactStore};
use parlour_files::binary::{Fact, FileReader, Header};
use parlour_rules::{AnyGame, Error, ErrorKind, Limits, Result, bail_if};
pub use rules::{Rules, Task, has_misere_grundy_values, with_rules};
use source::Source;
pub use steps::outlasts_a_move;
pub use theory::{EmptyBoard, Family, HeapGame, HeapTheory, NO_STRATEGY, SproutsStart, Theory};

/// What the checker accepted.
#[derive(Debug)]
pub struct Checked {
    /// The file's header, all of which now holds.
    pub header: Header,
    /// How many facts, steps and Grundy values were checked.
    pub facts: u64,
    /// What was taken on trust.
    pub lemmas: Vec<&'static str>,
    /// How the header's line of play ends, if it has one.
    pub line_end: Option<LineEnd>,
    /// The theory that the proof uses, if any.
    pub theory: Option<Theory>,
    /// If the proof has a bit for each set of the root's coins, how many of those are lost.
    pub lost_sets: Option<u64>,
}

/// Checks a table or a certificate. `game` must be the one that its header names.
///
/// # Errors
/// `Failed` with the first fault, if the proof does not hold or the file is damaged; `Undecided` if
/// the limits run out.
pub fn check(file: &FileReader, game: &AnyGame, limits: &Limits) -> Result<Checked> {
    check_draft(file, game, limits).map_err(|error| error.at(file.part()))
}

/// As [`check`], for a file whose name would mean nothing to the user: an error leaves it out.
pub fn check_draft(file: &FileReader, game: &AnyGame, limits: &Limits) -> Result<Checked> {
    check_source(&Source::File(file), file.header(), game, limits)
}

/// Checks facts that come from anywhere else, such as a table in text.
///
/// # Errors
/// As [`check`].
pub fn check_facts(
    header: &Header,
    facts: &[Fact],
    game: &AnyGame,
    limits: &Limits,
) -> Result<Checked> {
    check_source(&Source::Memory(facts), header, game, limits)
}

fn check_source(
    source: &Source<'_>,
    header: &Header,
    game: &AnyGame,
    limits: &Limits,
) -> Result<Checked> {
    if header.game != game.spec() {
        let named = parlour_rules::text::quoted(&header.game);
        return Err(Error::failed(format_args!("the proof is for {named}, not `{}`", game.spec())));
    }
    let checked = with_rules(game, header.symmetry, Check { source, header, game, limits });
    // Within a proof, a position that cannot be read is a fault of the proof.
    checked.map_err(
        |error| if error.kind() == ErrorKind::Input { Error::failed(error) } else { error },
    )
}

struct Check<'a> {
    source: &'a Source<'a>,
    header: &'a Header,
    game: &'a AnyGame,
    limits: &'a Limits,
}

impl Task for Check<'_> {
    type Output = Checked;

    fn run<R: Rules>(self, rules: &R) -> Result<Checked> {
        let Self { source, header, game, limits } = self;
        let mut store = FactStore::default();
        let facts = source.collect_into(&mut store, rules, limits)?;
        source.for_each_batch(limits, &|batch| {
            let mut children = Vec::new();
            batch.iter().try_for_each(|fact| {
                steps::check(rules, &store, header.purpose, fact, &mut children, limits)
            })
        })?;

        let (mut checked, proved) = self.check_other_blocks(facts, rules.lemmas())?;
        for fact in &proved {
            store.enter(Entry::of(rules, fact)?);
        }
        checked.lemmas.extend(store.has_gains().then_some(margins::LEMMA));
        let theory = checked.theory.as_ref().map(|theory| (theory, game));
        let uses_nimbers = claims::check(rules, &store, theory, header, limits)?;
        let of_family = claims::check_all_sizes(rules, checked.theory.as_ref(), header)?;
        // The rules may have needed one more for a claim.
        for lemma in store.lemmas(rules, uses_nimbers).chain(rules.lemmas()).chain(of_family) {
            checked.lemmas.extend((!checked.lemmas.contains(&lemma)).then_some(lemma));
        }
        checked.line_end = claims::check_line(rules, header)?;
        Ok(checked)
    }
}

impl Check<'_> {
    /// Checks the theory, the ranked slices and the proofs of single games, which need no [`Rules`].
    /// Adds to the `facts` and `lemmas` so far, and also returns what is proved of claimed positions.
    fn check_other_blocks(
        &self,
        mut facts: u64,
        mut lemmas: Vec<&'static str>,
    ) -> Result<(Checked, Vec<Fact>)> {
        let Self { source, header, game, limits } = *self;
        let theory = Theory::check(source, header, game, limits)?;
        if let Some(theory) = &theory {
            facts += theory.steps_checked();
            lemmas.extend(theory.lemmas());
        }
        let (mut proved, mut lost_sets) = (Vec::new(), None);
        if let Source::File(file) = source {
            bail_if!(
                file.has_only_values(),
                Error::undecided("a table without distances is no proof; check one that has them")
            );
            for check in [hex_proof::check, lost_sets::check, chains::check, dense::check] {
                let found = check(file, game, limits)?;
                (facts, lost_sets) = (facts + found.steps, lost_sets.or(found.lost_sets));
                lemmas.retain(|lemma| !found.lemmas.contains(lemma));
                lemmas.extend(found.lemmas);
                proved.extend(found.facts);
            }
        }
        let header = header.clone();
        Ok((Checked { header, facts, lemmas, line_end: None, theory, lost_sets }, proved))
    }
}
