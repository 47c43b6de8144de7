//! The spec and the file that describe a crossing.

use std::collections::BTreeMap;

use num_traits::ToPrimitive;
use parlour_files::{Document, Field, Table};
use parlour_puzzle_rules::{Fraction, Puzzle, PuzzleEntry, parse_fraction};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Key, Result, bail, bail_if, unknown_name};

use super::company::{Ban, Company, Group, Rule, Traveller};
use super::{Crossing, Direct};
use crate::lists::check_name;

const KEYS: [&str; 13] = [
    "name",
    "source",
    "travellers",
    "traveller",
    "couples",
    "rule",
    "seats",
    "load",
    "islands",
    "direct",
    "boat_ends",
    "entitlement",
    "pulley",
];
const TRAVELLER_KEYS: [&str; 8] =
    ["name", "count", "group", "weight", "rows", "worth", "entitled", "ends"];
const MOST_TRAVELLERS: usize = Group::BITS as usize;
const MOST_ISLANDS: u32 = 8;
const MOST_RULES: usize = 1000;
/// The most moves that one position may have to be tried for.
const MOST_LOADS: u64 = 1 << 20;

/// What the spec puts in place of the file's values.
struct Changes {
    seats: Option<u32>,
    islands: Option<u32>,
    count: Option<u32>,
}

struct Reader {
    company: Company,
    /// Travellers and groups, by their names in lower case.
    names: BTreeMap<String, Group>,
    ends: Vec<Option<u8>>,
    far: u8,
}

pub(crate) fn entry() -> PuzzleEntry {
    let keys = [
        Key::optional("file", "a TOML file with the travellers and the rules"),
        Key::new("couples", "3", "with no file: jealous husbands and their wives"),
        Key::optional("seats", "the most that the boat takes, in place of the file's; else 2"),
        Key::optional("islands", "in place of the file's"),
        Key::optional("count", "in place of each count in the file"),
    ];
    let summary = "Get everyone over a river, or down by a pulley";
    PuzzleEntry::new("crossing", summary, &keys, |settings| {
        let ((name, text), count) = if settings.is_given("file") {
            (settings.file("file")?, settings.given_number("count", 1..=64)?)
        } else {
            let couples = settings.number("couples", 1..=32)?;
            (("couples".into(), format!("couples = {couples}")), None)
        };
        let seats = settings.given_number("seats", 1..=64)?;
        let islands = settings.given_number("islands", 0..=MOST_ISLANDS)?;
        read(&name, &text, &Changes { seats, islands, count }).map(Puzzle::path)
    })
}

fn read(name: &str, text: &str, changes: &Changes) -> Result<Crossing> {
    let document = Document::parse(text, Some(name))?;
    let top = document.root().table(&[&KEYS])?;
    let number = |key, changed: Option<u32>, range| -> Result<_> {
        Ok(changed.or(top.read(key, |field| field.number(range))?.map(|number| number as u32)))
    };
    let far = 1 + number("islands", changes.islands, 0..=MOST_ISLANDS.into())?.unwrap_or(0) as u8;
    let mut reader =
        Reader { company: Company::default(), names: BTreeMap::new(), ends: Vec::new(), far };
    top.read("couples", |field| reader.add_couples(field))?;
    for field in [top.list("travellers"), top.list("traveller")].concat() {
        reader.add_entry(field, changes.count)?;
    }
    top.list("rule").into_iter().try_for_each(|field| reader.add_rule(field))?;
    let boat_ends = top.read("boat_ends", |field| reader.place(field))?.flatten();

    let Reader { mut company, mut ends, .. } = reader;
    let (load, pulley) = (top.read("load", thousandths)?, top.read("pulley", thousandths)?);
    company.load = load.unwrap_or(u64::MAX);
    company.seats =
        number("seats", changes.seats, 1..=64)?.unwrap_or(if load.is_some() { 64 } else { 2 });
    let entitlements = [("alone", false), ("joint", true)];
    company.is_entitlement_joint =
        top.read("entitlement", |field| field.choice(&entitlements))?.unwrap_or(false);
    let directs = [
        ("free", Direct::Free),
        ("never", Direct::Never),
        ("watched", Direct::Watched),
        ("watched-alone", Direct::WatchedAlone),
    ];
    let direct = top.read("direct", |field| field.choice(&directs))?.unwrap_or(Direct::Free);
    ends.push(boat_ends);
    let crossing = Crossing { company, far, direct, ends, pulley };
    check(&crossing, &top).map_err(|error| error.at(name)).map(|()| crossing)
}

/// Refuses what makes no sense, or cannot be searched.
fn check(crossing: &Crossing, top: &Table<'_>) -> Result<()> {
    let company = &crossing.company;
    bail_if!(company.travellers.is_empty(), "there is no [[traveller]]");
    let everyone = Group::MAX >> (MOST_TRAVELLERS - company.travellers.len());
    let mut loads = 0_u64;
    let most = if crossing.pulley.is_some() { MOST_LOADS.isqrt() } else { MOST_LOADS };
    let is_weighed = crossing.pulley.is_some() || top.get("load").is_some();
    let cause = if crossing.pulley.is_some() && (crossing.far > 1 || top.get("boat_ends").is_some())
    {
        "a pulley has no islands and no boat".into()
    } else if is_weighed != company.travellers.iter().any(|traveller| traveller.weight > 0) {
        "weights need a load or a pulley, and those need weights".into()
    } else if !company.is_legal(everyone, false) {
        "the travellers break a rule where they start".into()
    } else if !company.each_load(everyone, &mut |_| {
        loads += 1;
        loads <= most
    }) {
        format!("there are over {most} ways to load the boat or a basket")
    } else {
        return Ok(());
    };
    Err(Error::input(cause))
}

/// Weights and worths are kept exactly, as whole thousandths.
fn thousandths(field: Field<'_>) -> Result<u64> {
    let scaled = field.parsed(parse_fraction)? * Fraction::from_integer(1000.into());
    let whole =
        scaled.is_integer().then(|| scaled.to_u64()).flatten().filter(|&n| n <= 10_u64.pow(15));
    whole.ok_or_else(|| {
        field.error("expected a number from 0 to 10^12, with at most three decimals")
    })
}

impl Reader {
    fn place(&self, field: Field<'_>) -> Result<Option<u8>> {
        field.choice(&[("far", Some(self.far)), ("near", Some(0)), ("anywhere", None)])
    }

    /// Adds `count` copies of `traveller`, and returns them.
    fn add(
        &mut self,
        traveller: Traveller,
        count: usize,
        rows: bool,
        ends: Option<u8>,
    ) -> Result<Group> {
        let company = &mut self.company;
        let places = company.travellers.len()..company.travellers.len() + count;
        bail_if!(places.end > MOST_TRAVELLERS, "the limit is {MOST_TRAVELLERS} travellers");
        let group = places.clone().fold(0, |group, place| group | 1 << place);
        if self.names.insert(traveller.name.to_lowercase(), group).is_some() {
            let name = quoted(&traveller.name);
            bail!("the name {name} is taken; for several alike, give a count");
        }
        company.rowers |= if rows { group } else { 0 };
        company.entitled |= if traveller.entitled.is_some() { group } else { 0 };
        company.travellers.extend(
            (0..count).map(|copy| Traveller { follows_a_copy: copy > 0, ..traveller.clone() }),
        );
        company.copies.extend((count > 1).then_some(places));
        self.ends.extend([ends].repeat(count));
        Ok(group)
    }

    /// No wife may be with a husband unless her own is there.
    fn add_couples(&mut self, field: Field<'_>) -> Result<()> {
        let mut couples = Vec::new();
        for number in 1..=field.number(1..=MOST_TRAVELLERS as u64 / 2)? {
            let mut add = |role: &str| {
                let traveller =
                    Traveller { name: format!("{role}{number}"), ..Traveller::default() };
                self.add(traveller, 1, true, Some(self.far))
            };
            couples.push((add("husband")?, add("wife")?));
        }
        let (husbands, wives) =
            couples.iter().fold((0, 0), |all, own| (all.0 | own.0, all.1 | own.1));
        self.names.extend([("husbands".into(), husbands), ("wives".into(), wives)]);
        let rule = |&(husband, wife)| Rule {
            ban: Ban::Together(vec![wife, husbands]),
            unless: husband,
            holds_aboard: true,
        };
        self.company.rules.extend(couples.iter().map(rule));
        Ok(())
    }

    /// An entry is a table, or just a name.
    fn add_entry(&mut self, field: Field<'_>, changed_count: Option<u32>) -> Result<()> {
        let here = |error: Error| error.at(field.place());
        if !field.is_table() {
            let traveller = Traveller { name: field.parsed(check_name)?, ..Traveller::default() };
            return self.add(traveller, 1, true, Some(self.far)).map(drop).map_err(here);
        }
        let table = field.table(&[&TRAVELLER_KEYS])?;
        let name = table.read("name", |name| name.parsed(check_name))?;
        let traveller = Traveller {
            name: name.ok_or_else(|| field.error("a traveller needs a name"))?,
            weight: table.read("weight", thousandths)?.unwrap_or(0),
            worth: table.read("worth", thousandths)?.unwrap_or(0),
            entitled: table.read("entitled", thousandths)?,
            follows_a_copy: false,
        };
        let count = table.read("count", |count| count.number(1..=MOST_TRAVELLERS as u64))?;
        let count = count.map_or(1, |count| changed_count.map_or(count, u64::from)) as usize;
        let rows = table.read("rows", Field::flag)?.unwrap_or(true);
        let ends = table.read("ends", |ends| self.place(ends))?.unwrap_or(Some(self.far));
        let added = self.add(traveller, count, rows, ends).map_err(here)?;
        for group in table.list("group") {
            let name = group.parsed(check_name)?.to_lowercase();
            if self.company.travellers.iter().any(|traveller| traveller.name.to_lowercase() == name)
            {
                return Err(group.error("a group cannot have a traveller's name"));
            }
            *self.names.entry(name).or_default() |= added;
        }
        Ok(())
    }

    fn add_rule(&mut self, field: Field<'_>) -> Result<()> {
        let table = field.table(&[&["apart", "outnumber", "unless", "aboard"]])?;
        let group = |field: Field<'_>| {
            field.parsed(|text| {
                let unknown = || unknown_name("name", text, self.names.keys().map(String::as_str));
                self.names.get(&check_name(text)?.to_lowercase()).copied().ok_or_else(unknown)
            })
        };
        let groups = |key| table.list(key).into_iter().map(group).collect::<Result<Vec<_>>>();
        let ban = table.one_of(&["apart", "outnumber"])?;
        let ban = ban.ok_or_else(|| field.error("a rule needs apart or outnumber"))?;
        let parties = groups(ban.key)?;
        let everyone = parties.iter().fold(0, |all, party| all | party);
        if parties.iter().map(|party| party.count_ones()).sum::<u32>() > everyone.count_ones() {
            return Err(ban.error("these names overlap, so a traveller would be kept from himself"));
        }
        let ban = match (ban.key, &parties[..]) {
            ("apart", [_, _, ..]) => Ban::Together(parties),
            ("outnumber", &[more, fewer]) => Ban::Outnumbering(more, fewer),
            _ => return Err(ban.error("expected two names, as in [\"wolf\", \"goat\"]")),
        };
        if self.company.rules.len() >= MOST_RULES {
            return Err(field.error(format_args!("the limit is {MOST_RULES} rules")));
        }
        let unless = groups("unless")?.into_iter().fold(0, |all, group| all | group);
        let holds_aboard = table.read("aboard", Field::flag)?.unwrap_or(true);
        self.company.rules.push(Rule { ban, unless, holds_aboard });
        Ok(())
    }
}
