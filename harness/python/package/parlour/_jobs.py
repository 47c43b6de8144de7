"""The jobs of the command line. Each returns what its command prints with `--json`.

All take `threads`, `seed`, `memory` and `time_limit`. Those that begin somewhere in a game also
take `position`, `moves`, `record`, `number` and `ply`, or a `State` in place of the game.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from ._call import AnyEngine, AnyGame, AnyPath, Call, Settings, Start, optional_whole
from ._engines import Engine, Network
from ._native import Game, State
from ._results import Fields, of_json

if TYPE_CHECKING:
    from typing_extensions import Unpack


def solve(
    game: AnyGame | State,
    *,
    each_move: bool = False,
    nimber: bool = False,
    solver: str | None = None,
    table: AnyPath | None = None,
    certificate: AnyPath | None = None,
    secret: str | None = None,
    **keys: Unpack[Start],
) -> Fields:
    """The value of a game or a puzzle, from its start or from `position` and `moves`.

    `value` is "win", "draw" or "loss" for the side to move, or "unknown" with a `reason` if
    `time_limit` or `memory` runs out. `certificate` is a file for a proof that `check` accepts.
    """
    with Call(keys, takes_start=True) as call:
        spec, flags = call.game(game), (bool(each_move), bool(nimber))
        return Fields(
            of_json(
                call.jobs().solve(spec, call.origin(), flags, (solver, secret), table, certificate)
            )
        )


def table(
    game: AnyGame | State,
    out: AnyPath,
    *,
    depth: int | None = None,
    symmetry: bool = False,
    strategy: bool = False,
    values_only: bool = False,
    sample: int | None = None,
    picture: Literal["moves", "distances"] = "moves",
    solver: str | None = None,
    **keys: Unpack[Start],
) -> Fields:
    """Writes a strategy table, in the form that the extension of `out` picks.

    A `picture` shows the value of each move, or a histogram of the distances. With
    `values_only` a binary table leaves out the distances. `sample` lists only so many positions.
    """
    if picture not in ("moves", "distances"):
        raise ValueError(f'picture: expected "moves" or "distances", not {picture!r}')
    distances = picture == "distances"
    plies = optional_whole("depth", depth, 0, 2**32 - 1)
    rows = optional_whole("sample", sample, 1)
    options = (plies, bool(symmetry), bool(strategy), bool(values_only), rows)
    with Call(keys, takes_start=True) as call:
        spec = call.game(game)
        return Fields(
            of_json(call.jobs().table((spec, out), call.origin(), options, solver, distances))
        )


def check(file: AnyPath, game: AnyGame | State | None = None, **keys: Unpack[Start]) -> Fields:
    """Checks a certificate, a folder of them or a table; raises ValueError if one does not hold.

    No code that the file names is run, so a game in Python must be given as `game`.
    """
    with Call(keys, takes_start=True) as call:
        spec = None if game is None else call.game(game)
        return Fields(of_json(call.jobs().check(file, spec, call.origin())))


def verify(
    *paths: AnyPath | Iterable[AnyPath],
    out: AnyPath | None = None,
    certificates: AnyPath | None = None,
    **keys: Unpack[Settings],
) -> list[Fields]:
    """A verdict for each claim of these files or folders.

    The certificates go to `out`, by default `results/proofs`. With a folder of `certificates` no
    solver runs, and only a given `out` is written to.
    """
    files = [
        file for path in paths for file in ([path] if isinstance(path, str | os.PathLike) else path)
    ]
    if not files:
        raise ValueError("name a claims file")
    if out is None:
        out = "results/proofs" if certificates is None else certificates
    with Call(keys) as call:
        return list(of_json(call.jobs().verify(files, out, certificates)))


def analyse(
    game: AnyGame | State,
    *,
    engine: AnyEngine | None = None,
    table: AnyPath | None = None,
    **keys: Unpack[Start],
) -> Fields:
    """Values each of the `moves`, or those of a `record`. An `engine` searches each of them too.

    A binary `table` is asked before the solver.
    """
    with Call(keys, takes_start=True) as call:
        spec, searcher = call.game(game), None if engine is None else call.engine(engine)
        return Fields(of_json(call.jobs().analyse(spec, call.origin(), searcher, table)))


def audit(
    game: AnyGame,
    engine: AnyEngine,
    *,
    sample: int | None = None,
    table: AnyPath | None = None,
    **keys: Unpack[Settings],
) -> Fields:
    """Plays the exact best response to an engine, from each seat.

    It gives the `exploitability`, and for each of the `seats` its `value`, the engine's `score` and
    a shortest `line` on which it gets less. A policy is asked about each position once, so one that
    plays at random must return its probabilities. With `sample` it gives the `mistake_share` on so
    many positions instead. If the limits run out, there is a `reason`. A binary `table` of the
    whole game takes the place of the solver.
    """
    with Call(keys) as call:
        specs = call.game(game), call.engine(engine)
        return Fields(
            of_json(call.jobs().audit(*specs, optional_whole("sample", sample, 1), table))
        )


def search(
    state: State,
    engine: AnyEngine = "mcts",
    *,
    network: Network | None = None,
    **keys: Unpack[Settings],
) -> Fields:
    """An engine's `move`, and the `visits` and the `value` of each of the legal `moves`.

    Values are from -1 to 1 for the side to move. `network` is for a spec such as "puct:c=2".
    """
    if not isinstance(state, State):
        raise ValueError(f"a search needs a State, such as Game(...).start(), not {state!r:.80}")
    with Call(keys) as call:
        spec = call.engine(engine if network is None else Engine(network, str(engine)))
        return Fields(of_json(call.jobs().search(state, spec)))


def rate(
    file: AnyPath,
    *,
    first: str = "first",
    second: str = "second",
    result: str = "result",
    prior: float | None = None,
    out: AnyPath | None = None,
    anchor: str | None = None,
    bare: bool = False,
    latex: bool = False,
) -> Fields:
    """Ratings from any tool's results. `first`, `second` and `result` name a CSV file's columns.

    `out` is a folder for the tables, the plots and the page. The others are as for `report`.
    """
    rating = prior, anchor, bool(bare), bool(latex)
    with Call({}) as call:
        return Fields(of_json(call.jobs().rate(file, (first, second, result), out, rating)))


def check_rules(game: AnyGame) -> None:
    """Runs the conformance kit, and raises ValueError at the first contract that does not hold.

    Rules in Python are asked each question twice here, to see that their answers agree.
    """
    with Call({}) as call:
        call.jobs().check_rules(Game(game))
