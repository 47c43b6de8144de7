"""The base class of a user's game."""

from collections.abc import Iterable
from typing import Any, TypeVar

_Self = TypeVar("_Self", bound="Rules")


class Rules:
    """A game for two who see everything, in five methods.

    A state is a value made of tuples, numbers and text. It holds all that the rest of the game
    depends on, and the methods depend on nothing else. Turns need not alternate, and play may loop.
    The arguments of `__init__` are the keys of the game's spec.

    These are optional:

    - `canonical(state)`: one value for all the states that are the same game, as by a symmetry.
    - `summands(state)`: in an impartial game in normal play, independent parts whose sum it is.
    - `diagram(state)`: the board as lines of text.
    - `actions()` and `observation(state)`: every possible move, and the state as an array.
    - `can_repeat = False`: a promise that play never returns to a state.
    """

    _parlour_arguments: tuple[tuple[Any, ...], dict[str, Any]]

    def __new__(cls: type[_Self], /, *args: Any, **kwargs: Any) -> _Self:
        rules = super().__new__(cls)
        # A frozen dataclass refuses plain assignment.
        object.__setattr__(rules, "_parlour_arguments", (args, kwargs))
        return rules

    def __init__(self) -> None:
        """A game without keys."""

    def start(self) -> Any:
        """The state before the first move."""
        raise NotImplementedError

    def turn(self, state: Any) -> int:
        """Who is to move: 0 or 1."""
        raise NotImplementedError

    def moves(self, state: Any) -> Iterable[str]:
        """The legal moves of an unfinished state, each one word, and always in the same order."""
        raise NotImplementedError

    def play(self, state: Any, move: str) -> Any:
        """The state after one of those moves."""
        raise NotImplementedError

    def outcome(self, state: Any) -> str | None:
        """None while the game goes on; then "first", "second" or "draw"."""
        raise NotImplementedError
