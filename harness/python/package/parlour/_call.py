"""One call of the library, whose specs stand for the caller's games and functions."""

import datetime
import numbers
import os
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any, TypedDict
from urllib.parse import quote

from . import _loading, _native
from ._engines import Engine, Network, Policy
from ._native import Game, State
from ._rules import Rules

AnyGame = str | Game | Rules
AnyEngine = str | Engine | Policy | Network
AnyPath = str | os.PathLike[str]
Duration = str | float | datetime.timedelta


class Settings(TypedDict, total=False):
    """What every job takes."""

    threads: int | None
    """The default is one a core."""
    seed: int | None
    """For everything random."""
    memory: int | str | None
    """Bytes, or a size such as "2GiB". The default is half of what the process may have."""
    time_limit: Duration | None
    """Seconds, or a duration such as "90s"."""


class Start(Settings, total=False):
    """And where in the game it begins."""

    position: str | State | None
    """In the game's notation."""
    moves: str | Iterable[str] | None
    """To play from there."""
    record: AnyPath | None
    """A file such as SGF, a link, or a tournament's folder."""
    number: int | None
    """Of several games in the record, this one, from 1."""
    ply: int | None
    """Stops after so many moves of the record."""


def whole(name: str, value: object, least: int = 0, most: int = 2**64 - 1) -> int:
    """A number for the library, whose own integers have bounds."""
    if not isinstance(value, numbers.Integral) or not least <= int(value) <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return int(value)


def optional_whole(name: str, value: object, least: int = 0, most: int = 2**64 - 1) -> int | None:
    return None if value is None else whole(name, value, least, most)


def duration_text(duration: object) -> str:
    if isinstance(duration, datetime.timedelta):
        duration = duration.total_seconds()
    return f"{float(duration):.9f}s" if isinstance(duration, numbers.Real) else str(duration)


class Call:
    """Use it with `with`, and ask for `jobs()` once all the games and engines have their specs."""

    def __init__(self, keys: Settings, takes_start: bool = False) -> None:
        known = Start.__optional_keys__ if takes_start else Settings.__optional_keys__
        if unknown := sorted(set(keys) - known):
            raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
        self.keys: dict[str, Any] = dict(keys)
        self.games: list[Game] = []
        self.functions: dict[str, object] = {}
        self._stack = ExitStack()

    def __enter__(self) -> "Call":
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def game(self, game: AnyGame | State) -> str:
        """Its spec. A state is also where the job begins."""
        if isinstance(game, State):
            if self.keys.get("position") is not None:
                raise ValueError("give a state or a position, not both")
            self.keys["position"], game = game, game.game
        if isinstance(game, str):
            return game
        self.games.append(self._stack.enter_context(_loading.game_for_job(game)))
        return self.games[-1].spec

    def engine(self, engine: AnyEngine, name: str | None = None) -> str:
        """Its spec, in which a function has the `name`."""
        if isinstance(engine, str):
            return engine
        function, spec = (
            (engine.network, engine.spec) if isinstance(engine, Engine) else (engine, "python")
        )
        if not callable(function):
            raise ValueError(f"an engine is a spec or a function, not {function!r:.80}")
        name = quote(name or name_of(engine), safe="<>")
        self.functions[name] = function
        kind, _, keys = spec.partition(":")
        return f"{kind}:function={name},{keys}".rstrip(",")

    def origin(self) -> dict[str, object]:
        position, moves, record = (self.keys.get(key) for key in ("position", "moves", "record"))
        if isinstance(position, State):
            position = position._full_text()
        return {
            "position": position if isinstance(position, str | None) else repr(position),
            "moves": moves if isinstance(moves, str | None) else " ".join(moves),
            "record": record and os.fspath(record),
            "number": optional_whole("number", self.keys.get("number"), 1),
            "ply": optional_whole("ply", self.keys.get("ply")),
        }

    def jobs(self) -> _native.Jobs:
        memory, time_limit = self.keys.get("memory"), self.keys.get("time_limit")
        settings = {
            "threads": optional_whole("threads", self.keys.get("threads"), 1, 1024),
            "seed": optional_whole("seed", self.keys.get("seed")),
            "memory": None if memory is None else str(memory),
            "time_limit": None if time_limit is None else duration_text(time_limit),
        }
        return _native.Jobs(settings, self.games, self.functions)


def name_of(engine: AnyEngine) -> str:
    """Of a function."""
    function = engine.network if isinstance(engine, Engine) else engine
    return str(getattr(function, "__name__", type(function).__name__))
