"""Tournaments, and their results as rows."""

import csv
import datetime
import json
import os
import re
import sys
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ._call import (
    AnyEngine,
    AnyGame,
    AnyPath,
    Call,
    Settings,
    duration_text,
    name_of,
    optional_whole,
)
from ._native import Game
from ._results import Fields, of_json
from ._rules import Rules

_DURATIONS = ("move_time", "timeout", "time_margin")
_WHOLE_COLUMNS = (
    "round plies opening_plies losing_ply margin rank games wins draws losses forfeits part".split()
)
_REAL_COLUMNS = "score elo low high first_move_elo mean_margin nash_weight nash_score".split()
_PYTHON_SPEC = re.compile(r"\s*(python|puct|openspiel)\s*:", re.IGNORECASE)
# The apostrophe that keeps a spreadsheet from running a cell.
_GUARD = re.compile(r"\A'(?='*[-=+@\t\r])")


class Run:
    """A tournament's results. `standings` and `games` are rows that `pandas.DataFrame` takes."""

    def __init__(self, text: str, folder: str, kept: int, summary: Fields) -> None:
        self._text = text
        self.folder = Path(folder).absolute()
        """It holds the journal, the tables and report.html."""
        self.kept = kept
        """How many games were kept from an earlier run into this folder."""
        self.summary = summary
        """As `tournament --json` prints it."""
        self.standings = self._rows("standings.csv")
        """A row for each engine at each game, best first."""

    @cached_property
    def games(self) -> list[Fields]:
        """A row for each game that was played. They are read from the folder when first wanted."""
        return self._rows("games.csv")

    def _rows(self, name: str) -> list[Fields]:
        def value(column: str, text: str) -> object:
            if column == "needs_prior":
                return text == "true"
            kind = int if column in _WHOLE_COLUMNS else float if column in _REAL_COLUMNS else None
            return _GUARD.sub("", text) if kind is None else kind(text) if text else None

        # The moves of a very long game pass the usual limit.
        csv.field_size_limit(max(csv.field_size_limit(), 1 << 30))
        with open(self.folder / name, newline="", encoding="utf-8-sig") as file:
            rows = csv.DictReader(file)
            return [Fields((key, value(key, text)) for key, text in row.items()) for row in rows]

    def __repr__(self) -> str:
        return self._text


def tournament(
    file: AnyPath | None = None,
    *,
    games: AnyGame | Iterable[AnyGame | Mapping[str, Any]] | None = None,
    engines: Mapping[str, AnyEngine | Mapping[str, Any]] | Iterable[AnyEngine] | None = None,
    rounds: int | None = None,
    out: AnyPath | None = None,
    threads: int | None = None,
    seed: int | None = None,
    memory: int | str | None = None,
    **keys: Any,
) -> Run:
    """Plays a tournament, or resumes the one in `out`.

    Give a tournament `file`, or `games` and `engines` with any other `keys` of such a file, or
    nothing for the built-in one. A game or an engine may be a dict of its own keys, with `spec` for
    the game or the engine itself. An exception in a function forfeits that game. With a function or
    `Rules` the default is one thread, so that they are never called at the same time.
    """
    settings: Settings = {"threads": threads, "seed": seed, "memory": memory}
    rounds, plan = optional_whole("rounds", rounds, 1), None
    games = keys.pop("game", None) if games is None else games
    with Call(settings) as call:
        if games is not None or engines is not None or keys:
            if file is not None or games is None or engines is None:
                raise ValueError("give a file, or games and engines")
            entries = _entries(call, games, engines)
            plan = json.dumps(_plain({**keys, **entries}))
            specs = [entry.get("spec", "") for entry in entries["game"] + entries["engine"]]
            if threads is None and any(map(_PYTHON_SPEC.match, specs)):
                call.keys["threads"] = 1
        run = Run(*of_json(call.jobs().tournament((file, plan), out, rounds)))
    if run.kept and call.functions:
        print(
            f"note: {run.kept} games were kept from an earlier run in {run.folder}; "
            "if an engine has changed, choose another out",
            file=sys.stderr,
        )
    return run


def _entries(call: Call, games: Any, engines: Any) -> dict[str, Any]:
    def table(entry: Any) -> dict[str, Any]:
        return dict(entry) if isinstance(entry, Mapping) else {"spec": entry}

    game_entries = [
        table(game) for game in ([games] if isinstance(games, str | Game | Rules) else games)
    ]
    for entry in game_entries:
        entry["spec"] = call.game(entry.get("spec", ""))
    if isinstance(engines, Mapping):
        engine_entries = [{"name": str(name), **table(engine)} for name, engine in engines.items()]
    else:
        engine_entries = [
            table(engine) for engine in ([engines] if isinstance(engines, str) else engines)
        ]
    for entry in engine_entries:
        if not isinstance(entry.get("spec", ""), str):
            entry["spec"] = call.engine(
                entry["spec"], entry.setdefault("name", name_of(entry["spec"]))
            )
    return {"game": game_entries, "engine": engine_entries}


def _plain(value: Any, key: str = "") -> Any:
    """As a tournament file would have it."""
    if isinstance(value, Mapping):
        return {name: _plain(one, name) for name, one in value.items() if one is not None}
    if isinstance(value, list | tuple | range | np.ndarray):
        return [_plain(one, key) for one in value]
    if key in _DURATIONS or isinstance(value, datetime.timedelta):
        return duration_text(value)
    if isinstance(value, np.generic):
        return value.item()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def tune(
    file: AnyPath,
    *,
    out: AnyPath | None = None,
    rounds: int | None = None,
    confirm: bool = False,
    threads: int | None = None,
    seed: int | None = None,
    memory: int | str | None = None,
) -> Fields:
    """Tunes the engine of a tuning file by SPSA, or resumes in `out`, and returns its `parameters`.

    With `confirm` it also plays the SPRT of those against the first values, as `confirmation`.
    """
    rounds = optional_whole("rounds", rounds, 1)
    with Call({"threads": threads, "seed": seed, "memory": memory}) as call:
        return Fields(of_json(call.jobs().tune(file, out, rounds, bool(confirm))))


def report(
    folder: AnyPath,
    *,
    shards: Iterable[AnyPath] = (),
    prior: float | None = None,
    games: Iterable[AnyGame] = (),
    anchor: str | None = None,
    bare: bool = False,
    latex: bool = False,
) -> Fields:
    """Writes a run's report again, after merging any `shards` into it, and returns its summary.

    No code that a journal names is run, so games in Python get their boards and tables only if they
    are given as `games`. The `anchor` is rated 0. `bare` plots have no titles or notes, and `latex`
    also writes the tables as LaTeX.
    """
    rating = prior, anchor, bool(bare), bool(latex)
    with Call({}) as call:
        for game in games:
            call.game(Game(game))
        return Fields(of_json(call.jobs().report(folder, list(shards), rating)))
