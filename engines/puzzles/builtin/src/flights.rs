//! A trip by one-way flights. A state is the city's letter, and how many of the stops have been made.

use parlour_puzzle_rules::{PathPuzzle, Puzzle, PuzzleEntry, Step, Visit};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Key, Result, bail_if};

use crate::lists::sorted_set;

const MOST_STOPS: usize = 100;

pub(crate) fn entry() -> PuzzleEntry {
    let keys = [
        Key::new("legs", "BC-DC-AB-CE-CD-BA-AE-CA", "the flights, each from one letter to another"),
        Key::new("trip", "A-D-A", "the cities to visit in turn"),
    ];
    PuzzleEntry::new("flights", "Make a trip in the fewest one-way flights", &keys, |settings| {
        let legs = settings.parsed("legs", |text| text.split('-').map(cities).collect())?;
        let legs: Vec<[u8; 2]> = sorted_set(legs);
        let stop = |text: &str| match cities(text)? {
            [city] if legs.iter().any(|leg| leg.contains(&city)) => Ok(city),
            _ => Err(Error::input(format_args!("no flight serves {}", quoted(text)))),
        };
        let trip: Vec<_> = settings.parsed("trip", |text| text.split('-').map(stop).collect())?;
        bail_if!(trip.len() > MOST_STOPS, "a trip has at most {MOST_STOPS} stops");
        Ok(Puzzle::path(Flights { legs, trip }))
    })
}

fn cities<const N: usize>(text: &str) -> Result<[u8; N]> {
    let cities = <[u8; N]>::try_from(text.as_bytes()).ok();
    cities.filter(|cities| cities.iter().all(u8::is_ascii_alphanumeric)).ok_or_else(|| {
        Error::input(format_args!(
            "{} is not {N} of the letters and digits that name cities",
            quoted(text)
        ))
    })
}

struct Flights {
    legs: Vec<[u8; 2]>,
    trip: Vec<u8>,
}

impl Flights {
    fn arrival(&self, city: u8, made: u8) -> [u8; 2] {
        let here = self.trip[made.into()..].iter().take_while(|&&stop| stop == city);
        [city, made + here.count() as u8]
    }
}

impl PathPuzzle for Flights {
    fn start(&self) -> Vec<u8> {
        self.arrival(self.trip[0], 0).into()
    }

    fn is_goal(&self, state: &[u8]) -> bool {
        usize::from(state[1]) == self.trip.len()
    }

    fn moves(&self, state: &[u8], visit: &mut Visit<'_>) {
        for leg in self.legs.iter().filter(|leg| leg[0] == state[0]) {
            let [from, to] = leg.map(char::from);
            let step =
                || Step { text: format!("{from}-{to}"), words: format!("fly from {from} to {to}") };
            visit(&self.arrival(leg[1], state[1]), &step);
        }
    }

    fn position_text(&self, state: &[u8]) -> String {
        format!("{}:{}", char::from(state[0]), state[1])
    }

    fn parse_position(&self, text: &str) -> Result<Vec<u8>> {
        let (city, made) = text
            .split_once(':')
            .ok_or_else(|| Error::input("expected a city and the stops made, as in A:1"))?;
        let [city] = cities(&city.to_uppercase())?;
        let made = parlour_files::whole_number(made, 1..=self.trip.len() as u64)?;
        Ok(self.arrival(city, made as u8).into())
    }
}
