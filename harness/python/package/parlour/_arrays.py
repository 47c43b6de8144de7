"""Labelled positions and environments, as numpy arrays from the view of the side to move."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._call import AnyGame, Call, Settings, optional_whole, whole
from ._native import Game, State
from ._results import Fields

if TYPE_CHECKING:
    from typing_extensions import Unpack


def sample(game: AnyGame, count: int, **keys: Unpack[Settings]) -> Fields:
    """Draws `count` unfinished positions, which depend only on the game and the `seed`.

    It gives the arrays `observation`, `legal_mask`, `value` (1, 0 or -1), `plies` (-1 where there
    is no distance) and `move_values` (NaN where illegal), and the list `position`.
    """
    with Call(keys) as call:
        call.game(Game(game))
        return Fields(call.jobs().sample(call.games[0], whole("count", count)))


def environment(game: Game, repetitions: int | None, ply_limit: int | None) -> _native.Environment:
    most = 2**32 - 1
    return _native.Environment(
        game,
        optional_whole("repetitions", repetitions, 0, most),
        optional_whole("ply_limit", ply_limit, 1, most),
    )


class VectorEnv:
    """`count` games that step together. You play both sides, and a finished game starts again.

    `reset` and `step` return new arrays: `observation`, `legal_mask` and `turn` of the games as
    they now stand, and `reward`, `done` and `truncated` of the last move. The reward is for the
    side that made it. `repetitions` and `ply_limit` are by default those of a tournament's referee.
    """

    def __init__(
        self,
        game: AnyGame,
        count: int,
        seed: int | None = None,
        *,
        repetitions: int | None = None,
        ply_limit: int | None = None,
    ) -> None:
        self.game = Game(game)
        self.num_envs = whole("count", count, 1)
        self._games = _native.VectorEnvironment(
            environment(self.game, repetitions, ply_limit), self.num_envs
        )
        self._random = np.random.default_rng(optional_whole("seed", seed))

    def __len__(self) -> int:
        return self.num_envs

    def reset(self, seed: int | None = None) -> Fields:
        """Starts every game again. The games have no chance: a seed is for `random_actions`."""
        if seed is not None:
            self._random = np.random.default_rng(optional_whole("seed", seed))
        return Fields(self._games.reset())

    def step(self, actions: ArrayLike) -> Fields:
        """Makes one move in each game. If any is illegal, none is made."""
        array = np.asarray(actions)
        if array.ndim != 1 or array.dtype.kind not in "iu":
            raise ValueError(
                f"expected {self.num_envs} integers, not {array.dtype} of shape {array.shape}"
            )
        return Fields(self._games.step(np.ascontiguousarray(array, np.int64)))

    def random_actions(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each game."""
        return self._games.random_actions(int(self._random.integers(2**63)))

    def states(self) -> list[State]:
        """Where each game stands."""
        return self._games.states()
