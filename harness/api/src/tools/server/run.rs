//! The report of a run, made again as its journal grows.

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use parlour_arena::journal::FILE_NAME;
use parlour_rules::{Error, Result};

use super::http::{Request, Response};
use crate::Parlour;
use crate::host::CatalogHost;

/// After making a page it waits so many times as long, so that the games keep the cores.
const REST: u32 = 4;

pub(super) struct LiveRun<'a> {
    parlour: &'a Parlour,
    folder: &'a Path,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    /// It keeps the solved games from one page to the next.
    host: CatalogHost<'a>,
    page: Vec<u8>,
    played: u64,
    /// Of the journal that the page shows.
    length: Option<u64>,
    rested: Instant,
}

impl<'a> LiveRun<'a> {
    pub(super) fn new(parlour: &'a Parlour, folder: &'a Path) -> Result<Self> {
        let host = parlour.host("".as_ref()).for_stored_specs();
        let state =
            State { host, page: Vec::new(), played: 0, length: None, rested: Instant::now() };
        let run = Self { parlour, folder, state: Mutex::new(state) };
        run.current(&|_| ())?;
        Ok(run)
    }

    pub(super) fn answer(&self, request: &Request<'_>) -> Result<Response> {
        match request.path {
            "/" | "/report.html" => self.current(&|state| Response::Page(state.page.clone())),
            "/played" => self.current(&|state| Response::Json(state.played.to_string())),
            _ => Ok(Response::not_found()),
        }
    }

    fn current<T>(&self, read: &dyn Fn(&State<'_>) -> T) -> Result<T> {
        let state = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let (parlour, path, begun) = (self.parlour, self.folder.join(FILE_NAME), Instant::now());
        let length = path.metadata().map_err(|error| Error::from(error).at(path.display()))?.len();
        if state.length != Some(length) && begun >= state.rested {
            let (options, host) = (parlour.rating_options(None)?, &mut state.host);
            (state.page, state.played) = parlour.on_own_threads(move || {
                let host = &*host;
                parlour_report::live_page(self.folder, &options, &|game| {
                    parlour.rules(game, None, host)
                })
            })?;
            // The first page includes the solves.
            let rest = if state.length.replace(length).is_some() { REST } else { 0 };
            state.rested = Instant::now() + begun.elapsed() * rest;
        }
        Ok(read(state))
    }
}
