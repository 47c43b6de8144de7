"""Parlour's games as PettingZoo environments. It needs `pip install pettingzoo`."""

from typing import TYPE_CHECKING

from ._call import AnyGame

if TYPE_CHECKING:
    from ._aec import Environment


def env(
    game: AnyGame,
    *,
    render_mode: str | None = None,
    repetitions: int | None = None,
    ply_limit: int | None = None,
) -> "Environment":
    """An AEC environment for the agents `player_0` and `player_1`, with action masks.

    An observation is from the view of the side to move, and the other side's mask is empty. An
    illegal action raises ValueError. `repetitions` and `ply_limit` are by default those of a
    tournament's referee, and end a game by truncation. `render_mode` is "ansi" or "human".
    """
    from ._aec import Environment

    return Environment(game, render_mode, repetitions, ply_limit)
