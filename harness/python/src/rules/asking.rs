//! Calling a game's Python methods, and refusing answers that make no game.

use std::cell::Cell;
use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use parlour::rules::{Error, ErrorKind, MOVE_LIST_LIMIT, Outcome, Player, Result};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyList, PySet, PyString};

use super::memo::{Edge, Memo, Node, State};
use super::notation;
use crate::errors::{raised, shown};

/// Play that meets only new positions for so long is taken to be endless.
const LONGEST_LINE: u32 = 100_000;

pub(super) struct Methods {
    pub(super) start: Method,
    pub(super) turn: Method,
    pub(super) moves: Method,
    pub(super) play: Method,
    pub(super) outcome: Method,
    pub(super) canonical: Option<Method>,
    pub(super) summands: Option<Method>,
    pub(super) diagram: Option<Method>,
    pub(super) actions: Option<Method>,
    pub(super) observation: Option<Method>,
}

pub(crate) struct PythonGame {
    pub(crate) rules: Py<PyAny>,
    pub(super) spec: String,
    pub(super) class_name: String,
    pub(super) methods: Methods,
    /// For the conformance kit: each question is asked twice, and only known positions are read.
    pub(super) is_under_test: bool,
    pub(super) start: OnceLock<State>,
    pub(super) can_repeat: OnceLock<bool>,
    /// Python is never called while this is held, so it cannot wait for the interpreter's lock.
    pub(super) memo: Mutex<Memo>,
}

pub(super) fn ask<T>(question: impl FnOnce(Python<'_>) -> Result<T>) -> T {
    Python::attach(question).unwrap_or_else(|error| error.abandon())
}

/// No thread waits for another here, since that one may need the interpreter's lock.
#[inline]
pub(super) fn remembered<T>(cell: &OnceLock<T>, find: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let found = find();
        cell.get_or_init(|| found)
    })
}

/// A bound method.
pub(super) struct Method {
    name: &'static str,
    bound: Py<PyAny>,
}

impl Method {
    pub(super) fn of(rules: &Bound<'_, PyAny>, name: &'static str) -> Option<Self> {
        rules
            .getattr(name)
            .ok()
            .filter(|method| method.is_callable())
            .map(|method| Self { name, bound: method.unbind() })
    }
}

/// A call, as messages show it: `Chomp.play((3,3), 'b2')`.
pub(super) struct Call<'a> {
    pub(super) game: &'a PythonGame,
    pub(super) method: &'a Method,
    pub(super) position: &'a str,
    pub(super) chosen: Option<u32>,
}

impl Display for Call<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let position: String = self.position.chars().take(300).collect();
        let rest = if position.len() < self.position.len() { "..." } else { "" };
        let chosen =
            self.chosen.map(|name| format!(", '{}'", self.game.name(name))).unwrap_or_default();
        write!(formatter, "{}.{}({position}{rest}{chosen})", self.game.class_name, self.method.name)
    }
}

impl Call<'_> {
    /// The conformance kit asks twice, to see that the answers agree.
    #[inline]
    pub(super) fn make<'py>(
        &self,
        py: Python<'py>,
        arguments: impl PyCallArgs<'py> + Copy,
    ) -> Result<Bound<'py, PyAny>> {
        let call = || {
            self.method
                .bound
                .bind(py)
                .call1(arguments)
                .map_err(|exception| self.raised(py, exception))
        };
        let answer = call()?;
        if self.game.is_under_test
            && self.method.name != "observation"
            && answer.len().is_ok() | answer.try_iter().is_err()
        {
            let again = call()?;
            if !answer.eq(&again).unwrap_or(true) {
                return Err(self.gave(format_args!(
                    "{} and then {}",
                    shown(&answer),
                    shown(&again)
                )));
            }
        }
        Ok(answer)
    }

    pub(super) fn raised(&self, py: Python<'_>, exception: PyErr) -> Error {
        raised(py, exception, ErrorKind::Input, format_args!("in {self}"))
    }

    pub(super) fn gave(&self, what: impl Display) -> Error {
        Error::input(format_args!("{self} returned {what}"))
    }

    /// The items of an answer that is a list, or any other iterable but text.
    pub(super) fn items<'py>(&self, answer: Bound<'py, PyAny>) -> Result<Vec<Bound<'py, PyAny>>> {
        if let Ok(list) = answer.cast::<PyList>() {
            return Ok(list.iter().collect());
        }
        let is_ordered = !answer.is_instance_of::<PyString>()
            && !answer.is_instance_of::<PySet>()
            && !answer.is_instance_of::<PyFrozenSet>();
        let items = answer.try_iter().ok().filter(|_| is_ordered);
        let items =
            items.ok_or_else(|| self.gave(format_args!("{}, and not a list", shown(&answer))))?;
        let items = items.take(MOVE_LIST_LIMIT + 1).collect::<PyResult<Vec<_>>>();
        match items.map_err(|exception| self.raised(answer.py(), exception))? {
            items if items.len() > MOVE_LIST_LIMIT => {
                Err(self.gave(format_args!("over {MOVE_LIST_LIMIT} items; is the list endless?")))
            }
            items => Ok(items),
        }
    }
}

impl PythonGame {
    #[inline]
    pub(super) fn memo(&self) -> MutexGuard<'_, Memo> {
        self.memo.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn name(&self, name: u32) -> String {
        String::from_utf8_lossy(self.memo().names.key(name)).into()
    }

    #[inline]
    pub(super) fn edges<'a>(&self, state: &'a State) -> &'a [Edge] {
        remembered::<Box<[Edge]>>(&state.edges, || ask(|py| self.ask_edges(py, state)))
    }

    pub(super) fn call<'a>(&'a self, method: &'a Method, position: &'a str) -> Call<'a> {
        Call { game: self, method, position, chosen: None }
    }

    /// The state of an `object` that came of `source`, at the end of a line of `depth` plies.
    pub(super) fn intern(
        &self,
        object: Bound<'_, PyAny>,
        source: &Call<'_>,
        depth: u32,
    ) -> Result<State> {
        thread_local!(static SCRATCH: Cell<String> = const { Cell::new(String::new()) });
        let mut scratch = SCRATCH.take();
        scratch.clear();
        notation::write(&object, &mut scratch).map_err(|error| source.gave(error))?;
        let known = self.memo().find(&scratch).cloned().ok_or_else(|| Box::<str>::from(&*scratch));
        SCRATCH.set(scratch);
        let text = match known {
            Ok(known) => return Ok(known),
            Err(text) => text,
        };
        if depth > LONGEST_LINE {
            return Err(source.gave(format_args!("a new position after {LONGEST_LINE} plies without an end or a repetition; the game seems endless")));
        }
        let outcome = self.ask_outcome(&object, &text)?;
        let call = self.call(&self.methods.turn, &text);
        let answer = call.make(object.py(), (&object,))?;
        let turn = match answer.extract::<usize>() {
            Ok(side @ 0..=1) => Player::BOTH[side],
            // Nobody is to move.
            _ if outcome.is_some() => Player::First,
            _ => return Err(call.gave(format_args!("{}, and not 0 or 1", shown(&answer)))),
        };
        let (object, (edges, class, summands)) = (object.unbind(), Default::default());
        let node = Node { number: 0, text, object, depth, turn, outcome, edges, class, summands };
        let (state, forgotten) = self.memo().insert(node);
        drop(forgotten);
        Ok(state)
    }

    fn ask_outcome(&self, object: &Bound<'_, PyAny>, text: &str) -> Result<Option<Outcome>> {
        let call = self.call(&self.methods.outcome, text);
        let answer = call.make(object.py(), (object,))?;
        if answer.is_none() {
            return Ok(None);
        }
        match answer.extract::<&str>() {
            Ok("first") => Ok(Some(Outcome::win(Player::First))),
            Ok("second") => Ok(Some(Outcome::win(Player::Second))),
            Ok("draw") => Ok(Some(Outcome::DRAW)),
            _ => Err(call.gave(format_args!(
                "{}, and not None, \"first\", \"second\" or \"draw\"",
                shown(&answer)
            ))),
        }
    }

    pub(super) fn ask_edges(&self, py: Python<'_>, state: &State) -> Result<Box<[Edge]>> {
        let call = self.call(&self.methods.moves, &state.text);
        let items = call.items(call.make(py, (&state.object,))?)?;
        if items.is_empty() {
            return Err(call.gave("no move, but outcome says that the game goes on"));
        }
        let mut memo = self.memo();
        memo.lists += 1;
        let (list, mut edges) = (memo.lists, Vec::with_capacity(items.len()));
        for item in &items {
            let text = item
                .cast::<PyString>()
                .ok()
                .and_then(|string| Some((string, string.to_str().ok()?)));
            let is_word = |text: &str| {
                !text.is_empty()
                    && !text.contains(|letter: char| letter.is_whitespace() || letter.is_control())
            };
            let name = text.and_then(|(string, text)| {
                memo.names.find(text.as_bytes()).or_else(|| {
                    is_word(text).then(|| memo.moves.push((string.clone().unbind(), 0)))?;
                    Some(memo.names.insert(text.as_bytes()).0)
                })
            });
            let fault = match name {
                None => "which is not one word of text",
                Some(name) if std::mem::replace(&mut memo.moves[name as usize].1, list) == list => {
                    "twice"
                }
                Some(name) => {
                    edges.push(Edge { name, child: AtomicU64::new(0) });
                    continue;
                }
            };
            drop(memo);
            return Err(call.gave(format_args!("the move {}, {fault}", shown(item))));
        }
        Ok(edges.into())
    }

    pub(super) fn ask_child(&self, py: Python<'_>, state: &State, edge: &Edge) -> Result<State> {
        let call = Call { chosen: Some(edge.name), ..self.call(&self.methods.play, &state.text) };
        let chosen = self.memo().moves[edge.name as usize].0.clone_ref(py);
        let child =
            self.intern(call.make(py, (&state.object, &chosen))?, &call, state.depth + 1)?;
        edge.child.store(child.number, Ordering::Relaxed);
        Ok(child)
    }
}
