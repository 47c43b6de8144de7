//! Measuring by pouring. A state is the amount in each vessel and then what each drinker has had,
//! in two bytes each.

use parlour_files::{Document, Field, whole_number};
use parlour_puzzle_rules::{PathPuzzle, Puzzle, PuzzleEntry, Settings, Step, Visit};
use parlour_rules::{Error, Key, Result, bail};

use crate::lists::{joined, numbers};

const LARGEST: u64 = u16::MAX as u64;
const MOST_VESSELS: usize = 16;
const FILE_KEYS: [&str; 9] =
    ["name", "source", "capacity", "start", "goal", "measure", "tap", "drain", "drinkers"];

pub(crate) fn entry() -> PuzzleEntry {
    let keys = [
        Key::new("capacity", "24-13-11-5", "what each vessel holds"),
        Key::new("start", "24-0-0-0", "what is in each; for other vessels, the first is full")
            .for_the_start(),
        Key::new("goal", "8-8-8-0", "what is to be in each; x for any amount"),
        Key::optional("measure", "in place of a goal: an amount to get into any vessel"),
        Key::optional("tap", "whether vessels may be filled and emptied; they then start empty"),
        Key::optional("file", "a TOML file with the puzzle, which may also have drinkers"),
    ];
    let summary = "Measure out amounts by pouring between vessels";
    PuzzleEntry::new("pouring", summary, &keys, |settings| {
        if !settings.is_given("file") {
            return Pouring::from_keys(settings).map(Puzzle::path);
        }
        let (name, text) = settings.file("file")?;
        Pouring::from_file(&name, &text).map(Puzzle::path)
    })
}

#[derive(Default)]
struct Pouring {
    capacity: Vec<u32>,
    start: Vec<u32>,
    /// Empty, or for each vessel the amount that is wanted, if any is.
    goal: Vec<Option<u32>>,
    /// Amounts that must each be in a vessel of their own.
    measure: Vec<u32>,
    has_tap: bool,
    has_drain: bool,
    /// What each must have drunk in the end, and may never exceed.
    drinkers: Vec<u32>,
}

fn parse_goal(text: &str) -> Result<Vec<Option<u32>>> {
    let is_any =
        |part: &str| ["x", "?", "*", "any"].iter().any(|any| any.eq_ignore_ascii_case(part.trim()));
    let amount =
        |part| (!is_any(part)).then(|| Ok(whole_number(part, 0..=LARGEST)? as u32)).transpose();
    text.split('-').map(amount).collect()
}

fn amounts(state: &[u8]) -> Vec<u32> {
    state.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes).into()).collect()
}

fn state_of(amounts: &[u32]) -> Vec<u8> {
    amounts.iter().flat_map(|&amount| (amount as u16).to_le_bytes()).collect()
}

impl Pouring {
    fn from_keys(settings: &mut Settings<'_>) -> Result<Self> {
        let capacity = settings.parsed("capacity", |text| numbers(text, 1..=LARGEST))?;
        let has_tap = settings.is_given("tap") && settings.flag("tap")?;
        let mut pouring = Self { capacity, has_tap, has_drain: has_tap, ..Self::default() };
        if settings.is_given("start") || !has_tap && pouring.capacity == [24, 13, 11, 5] {
            pouring.start = settings.parsed("start", |text| numbers(text, 0..=LARGEST))?;
        }
        if settings.is_given("measure") {
            pouring.measure = settings.parsed("measure", |text| numbers(text, 0..=LARGEST))?;
        }
        if settings.is_given("goal") || pouring.measure.is_empty() {
            pouring.goal = settings.parsed("goal", parse_goal)?;
        }
        pouring.finished(|_, error| error)
    }

    fn from_file(name: &str, text: &str) -> Result<Self> {
        let document = Document::parse(text, Some(name))?;
        let table = document.root().table(&[&FILE_KEYS])?;
        // A list is [24, 13] or "24-13".
        let parts = |field: Field<'_>| -> Result<String> {
            let parts = field.list().into_iter().map(Field::scalar).collect::<Result<Vec<_>>>()?;
            Ok(parts.join("-"))
        };
        let list = |key, least| -> Result<Vec<u32>> {
            let read = |field: Field<'_>| {
                numbers(&parts(field)?, least..=LARGEST).map_err(|e| e.at(field.place()))
            };
            Ok(table.read(key, read)?.unwrap_or_default())
        };
        let has_tap = table.read("tap", Field::flag)?.unwrap_or(false);
        let goal = table
            .read("goal", |field| parse_goal(&parts(field)?).map_err(|e| e.at(field.place())))?;
        let pouring = Self {
            capacity: list("capacity", 1)?,
            start: list("start", 0)?,
            goal: goal.unwrap_or_default(),
            measure: list("measure", 0)?,
            has_tap,
            has_drain: table.read("drain", Field::flag)?.unwrap_or(has_tap),
            drinkers: list("drinkers", 1)?,
        };
        pouring.finished(|key, error| error.at(table.get(key).map_or(name.into(), Field::place)))
    }

    /// Fills in the start and refuses what makes no sense. `place` says where a key stands.
    fn finished(mut self, place: impl Fn(&str, Error) -> Error) -> Result<Self> {
        let refuse = |key, cause: String| Err(place(key, Error::input(cause)));
        let count = self.capacity.len();
        if !(1..=MOST_VESSELS).contains(&count) || self.drinkers.len() > MOST_VESSELS {
            return refuse(
                "capacity",
                format!("give the capacity of 1 to {MOST_VESSELS} vessels, and no more drinkers"),
            );
        }
        if self.goal.is_empty() && self.measure.is_empty() && self.drinkers.is_empty() {
            return refuse("goal", "give a goal, a measure or drinkers".into());
        }
        if self.start.is_empty() {
            self.start = vec![0; count];
            self.start[0] = if self.has_tap { 0 } else { self.capacity[0] };
        }
        let start: Vec<_> = self.start.iter().copied().map(Some).collect();
        for (key, wanted) in [("start", &start), ("goal", &self.goal)] {
            if !wanted.is_empty() && wanted.len() != count {
                let given = wanted.len();
                return refuse(
                    key,
                    format!("the {key} has {given} amounts, and there are {count} vessels"),
                );
            }
            if let Some(vessel) =
                (0..wanted.len()).find(|&vessel| wanted[vessel] > Some(self.capacity[vessel]))
            {
                return refuse(
                    key,
                    format!("the {key} has more in vessel {} than it holds", vessel + 1),
                );
            }
        }
        Ok(self)
    }

    fn vessel(&self, vessel: usize) -> String {
        let size = self.capacity[vessel];
        let is_alone = self.capacity.iter().filter(|&&other| other == size).count() == 1;
        if is_alone { format!("the {size}") } else { format!("vessel {} (the {size})", vessel + 1) }
    }
}

impl PathPuzzle for Pouring {
    fn start(&self) -> Vec<u8> {
        state_of(&[self.start.clone(), vec![0; self.drinkers.len()]].concat())
    }

    fn is_goal(&self, state: &[u8]) -> bool {
        let amounts = amounts(state);
        let (held, drunk) = amounts.split_at(self.capacity.len());
        let count = |among: &[u32], amount| among.iter().filter(|&&own| own == amount).count();
        let is_met = |(wanted, &held): (&Option<u32>, &u32)| wanted.is_none_or(|own| own == held);
        let is_measured = |&amount: &u32| count(held, amount) >= count(&self.measure, amount);
        drunk == self.drinkers
            && self.goal.iter().zip(held).all(is_met)
            && self.measure.iter().all(is_measured)
    }

    fn moves(&self, state: &[u8], visit: &mut Visit<'_>) {
        let (amounts, count, mut child) = (amounts(state), self.capacity.len(), Vec::new());
        let mut change = |changes: &[(usize, u32)], step: &dyn Fn() -> Step| {
            state.clone_into(&mut child);
            for &(place, amount) in changes {
                child[2 * place..][..2].copy_from_slice(&(amount as u16).to_le_bytes());
            }
            visit(&child, step);
        };
        for (from, &held) in amounts[..count].iter().enumerate() {
            let (number, name) = (from + 1, || self.vessel(from));
            for to in (0..count).filter(|&to| to != from) {
                let poured = held.min(self.capacity[to] - amounts[to]);
                if poured > 0 {
                    change(&[(from, held - poured), (to, amounts[to] + poured)], &|| Step {
                        text: format!("{number}>{}", to + 1),
                        words: format!("pour {poured} from {} into {}", name(), self.vessel(to)),
                    });
                }
            }
            if self.has_tap && held < self.capacity[from] {
                change(&[(from, self.capacity[from])], &|| Step {
                    text: format!("tap>{number}"),
                    words: format!("fill {}", name()),
                });
            }
            if self.has_drain && held > 0 {
                change(&[(from, 0)], &|| Step {
                    text: format!("{number}>drain"),
                    words: format!("empty {}", name()),
                });
            }
            for (drinker, (&had, &share)) in (1..).zip(amounts[count..].iter().zip(&self.drinkers))
            {
                if held > 0 && had + held <= share {
                    change(&[(from, 0), (count + drinker - 1, had + held)], &|| Step {
                        text: format!("{number}>drinker{drinker}"),
                        words: format!("drinker {drinker} drinks {held} from {}", name()),
                    });
                }
            }
        }
    }

    fn position_text(&self, state: &[u8]) -> String {
        let amounts = amounts(state);
        let (held, drunk) = amounts.split_at(self.capacity.len());
        joined(
            [held, drunk].iter().filter(|part| !part.is_empty()).map(|part| joined(*part, "-")),
            ":",
        )
    }

    fn parse_position(&self, text: &str) -> Result<Vec<u8>> {
        let amounts = numbers(&text.replace(':', "-"), 0..=LARGEST)?;
        let most = [&self.capacity[..], &self.drinkers].concat();
        if amounts.len() != most.len()
            || amounts.iter().zip(&most).any(|(amount, most)| amount > most)
        {
            let most = self.position_text(&state_of(&most));
            bail!("expected amounts of at most {most}");
        }
        Ok(state_of(&amounts))
    }
}
