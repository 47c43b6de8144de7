//! A game whose rules are Python methods. A fault in them [abandons](Error::abandon) the job.

mod asking;
mod encoding;
mod memo;
mod notation;
mod survey;

use std::sync::OnceLock;
use std::sync::atomic::Ordering;

pub(crate) use asking::PythonGame;
use asking::{Method, Methods, ask, remembered};
use memo::{Edge, State};
use parlour::rules::{Error, Game, Limits, Outcome, Player, Result};
use parlour::tools::learning::catch_abandoned;
use parlour::{Binding, BoundGame};
use pyo3::prelude::*;

use crate::errors::{refused, shown};

/// A tournament is graded unasked only if the table is no larger, as Python fills it slowly.
const QUICK_TABLE: u64 = 32 << 20;
/// More children than this are asked for one at a time, so that a job still sees its limits.
const MOST_AT_ONCE: usize = 256;

impl PythonGame {
    /// Plays a few games by the `rules`, and gives them every solver and engine.
    pub(crate) fn bind(rules: &Bound<'_, PyAny>, is_under_test: bool) -> Result<BoundGame> {
        let described = rules
            .py()
            .import("parlour._loading")
            .and_then(|module| module.call_method1("describe", (rules,))?.extract());
        let (rules, spec, class_name, declared): (Bound<'_, PyAny>, _, String, Option<bool>) =
            described.map_err(|exception| refused(rules.py(), exception))?;
        let optional = |name| Method::of(&rules, name);
        let needed = |name| {
            optional(name)
                .ok_or_else(|| Error::input(format_args!("{class_name} has no method {name}")))
        };
        let methods = Methods {
            start: needed("start")?,
            turn: needed("turn")?,
            moves: needed("moves")?,
            play: needed("play")?,
            outcome: needed("outcome")?,
            canonical: optional("canonical"),
            summands: optional("summands"),
            diagram: optional("diagram"),
            actions: optional("actions"),
            observation: optional("observation"),
        };
        // Only a game that ends has nimbers.
        let declared = declared.or(methods.summands.as_ref().map(|_| false));
        let (has_arrays, (start, can_repeat, memo)) =
            (methods.actions.is_some(), Default::default());
        let mut game = Self {
            rules: rules.unbind(),
            spec,
            class_name,
            methods,
            is_under_test,
            start,
            can_repeat,
            memo,
        };
        let repeated = catch_abandoned(|| Ok(survey::play_random_games(&game)))?;
        if let (Some(state), Some(false)) = (&repeated, declared) {
            return Err(Error::input(format_args!(
                "{}.play comes back to {}, but the rules have summands or can_repeat = False",
                game.class_name, state.text
            )));
        }
        game.can_repeat =
            repeated.map(|_| true).or(declared).map(OnceLock::from).unwrap_or_default();
        let binding = Binding::new(game).max_table_bytes(QUICK_TABLE);
        Ok(if has_arrays { binding.encoded() } else { binding }.finish())
    }
}

impl Game for PythonGame {
    type State = State;
    /// A place in the list of moves.
    type Move = u32;

    fn spec(&self) -> String {
        self.spec.clone()
    }

    fn start(&self) -> State {
        let call = self.call(&self.methods.start, "");
        remembered(&self.start, || ask(|py| self.intern(call.make(py, ())?, &call, 0))).clone()
    }

    #[inline]
    fn turn(&self, state: &State) -> Player {
        state.turn
    }

    #[inline]
    fn outcome(&self, state: &State) -> Option<Outcome> {
        state.outcome
    }

    fn moves(&self, state: &State, moves: &mut Vec<u32>) {
        moves.extend(0..self.edges(state).len() as u32);
    }

    fn play(&self, state: &mut State, chosen: &u32) {
        *state = self.child(state, chosen);
    }

    #[inline]
    fn child(&self, state: &State, &chosen: &u32) -> State {
        let edges = self.edges(state);
        let number = |edge: &Edge| edge.child.load(Ordering::Relaxed);
        let known = Some(number(&edges[chosen as usize])).filter(|&number| number > 0);
        known.and_then(|number| self.memo().by_number(number).cloned()).unwrap_or_else(|| {
            ask(|py| {
                // Whoever wants the second child after the first wants them all, and the lock is taken once.
                if chosen == 1 && number(&edges[0]) > 0 && edges.len() <= MOST_AT_ONCE {
                    for edge in edges[2..].iter().filter(|edge| number(edge) == 0) {
                        self.ask_child(py, state, edge)?;
                    }
                }
                self.ask_child(py, state, &edges[chosen as usize])
            })
        })
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<u32> {
        let edges = self.edges(state);
        let name = self.memo().names.find(text.as_bytes());
        edges.iter().position(|edge| Some(edge.name) == name).map(|place| place as u32).ok_or_else(
            || {
                let some = Vec::from_iter(edges.iter().take(12).map(|edge| self.name(edge.name)))
                    .join(" ");
                Error::input(format_args!(
                    "it is not among the legal moves: {some}{}",
                    if edges.len() > 12 { " ..." } else { "" }
                ))
            },
        )
    }

    fn write_move(&self, state: &State, &chosen: &u32, text: &mut String) {
        let name = self.edges(state)[chosen as usize].name;
        text.push_str(&String::from_utf8_lossy(self.memo().names.key(name)));
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let known = self.memo().find(text).cloned();
        if known.is_some() || self.is_under_test {
            return known.ok_or_else(|| Error::input("play has not met it"));
        }
        Python::attach(|py| {
            let object = py
                .import("parlour._notation")
                .and_then(|module| module.call_method1("read", (text, &self.rules)));
            let state = self.intern(
                object.map_err(|exception| refused(py, exception))?,
                &self.call(&self.methods.start, ""),
                0,
            )?;
            catch_abandoned(|| Ok(state.outcome.is_none().then(|| self.edges(&state).len())))
                .map(|_| state)
        })
        // The text is to blame, and not the rules.
        .map_err(|error| error.with_tag(0))
    }

    fn write_position(&self, state: &State, text: &mut String) {
        text.push_str(&state.text);
    }

    #[inline]
    fn write_class(&self, state: &State, key: &mut Vec<u8>) {
        let Some(method) = &self.methods.canonical else {
            return key.extend_from_slice(state.text.as_bytes());
        };
        let class = remembered(&state.class, || {
            let (call, mut text) = (self.call(method, &state.text), String::new());
            ask(|py| {
                notation::write(&call.make(py, (&state.object,))?, &mut text)
                    .map_err(|error| call.gave(error))
            });
            text.into()
        });
        key.extend_from_slice(class.as_bytes());
        // A key that forgets the side to move must not merge a win with a loss.
        key.push(state.turn as u8);
    }

    fn can_repeat(&self) -> bool {
        *remembered(&self.can_repeat, || survey::is_acyclic(self, &Limits::default()) != Ok(true))
    }

    fn settle_can_repeat(&self, limits: &Limits) -> Result<()> {
        if self.can_repeat.get().is_none() {
            let can_repeat = !survey::is_acyclic(self, limits)?;
            self.can_repeat.get_or_init(|| can_repeat);
        }
        Ok(())
    }

    fn summands(&self, state: &State) -> Option<Vec<State>> {
        let call = self.call(self.methods.summands.as_ref()?, &state.text);
        Some(ask(|py| {
            let listed = || {
                ask(|py| {
                    Ok(call
                        .items(call.make(py, (&state.object,))?)?
                        .into_iter()
                        .map(Bound::unbind)
                        .collect())
                })
            };
            let parts = remembered(&state.summands, listed).iter();
            parts.map(|part| self.intern(part.bind(py).clone(), &call, state.depth)).collect()
        }))
    }

    fn diagram(&self, state: &State) -> String {
        let Some(method) = &self.methods.diagram else { return state.text.to_string() };
        let call = self.call(method, &state.text);
        ask(|py| {
            let answer = call.make(py, (&state.object,))?;
            let text: &str = answer
                .extract()
                .map_err(|_| call.gave(format_args!("{}, and not text", shown(&answer))))?;
            Ok(Vec::from_iter(text.trim_end().lines().map(parlour::tools::text::printable))
                .join("\n"))
        })
    }
}
