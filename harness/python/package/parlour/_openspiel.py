"""An OpenSpiel game as `Rules`."""

import hashlib
import heapq
import importlib.metadata
import itertools
from functools import cached_property, lru_cache
from typing import Any

from ._errors import Refusal
from ._loading import read_value, value_text
from ._rules import Rules

# Games whose board, mover and number of moves are known to be all that the rest of play depends on.
# In any other the rules may look at the history, so a state is its history and none merge.
_MARKOV = frozenset(
    "breakthrough clobber connect_four dots_and_boxes gomoku havannah hex mancala mnk nim othello "
    "pentago tic_tac_toe y".split()
)
# A position that is read from text is sought among so many states.
_MOST_SOUGHT = 500_000
# Raise it when a change here alters the states or the moves.
_VERSION = 1


class _State(tuple[Any, ...]):
    """A state's key, with OpenSpiel's own state."""

    spiel: Any

    @cached_property
    def actions(self) -> dict[str, int]:
        """By OpenSpiel's names, without white space. If two are alike, each has its number too."""
        player, actions = self.spiel.current_player(), self.spiel.legal_actions()
        names = ["_".join(self.spiel.action_to_string(player, one).split()) for one in actions]
        if len(set(names)) < len(names) or "" in names:
            names = [f"{name}#{action}" for name, action in zip(names, actions, strict=True)]
        return dict(zip(names, actions, strict=True))


class OpenSpiel(Rules):
    """Any zero-sum game of OpenSpiel for two who move in turn, see everything and roll no dice."""

    can_repeat = False

    def __init__(self, keys: dict[str, str]) -> None:
        self._game = _load(dict(keys))
        name = self._game.get_type().short_name
        self._merges = name in _MARKOV
        self._sought = lru_cache(1 << 16)(self._seek)
        self._start = self._state(self._game.new_initial_state())
        parameters = sorted(self._game.get_parameters().items())
        identity = (_VERSION, importlib.metadata.version("open-spiel"), name, parameters)
        texts = [
            f"{key.lower()}={text}"
            for key, value in parameters
            if (text := value_text(value)) and key != "game"
        ]
        source = hashlib.blake2b(repr(identity).encode(), digest_size=8).hexdigest()
        self._parlour_full_spec = ",".join([f"openspiel:game={name}", *texts, f"source={source}"])
        self._parlour_spec = "openspiel:" + ",".join(f"{key}={text}" for key, text in keys.items())

    def _state(self, spiel: Any) -> _State:
        if self._merges:
            board = str(spiel).strip("\n").replace("\n", "/").replace(" ", "_")
            state = _State((board, spiel.move_number(), spiel.current_player()))
        else:
            state = _State(spiel.history())
        state.spiel = spiel
        return state

    def _found(self, state: tuple[Any, ...]) -> _State:
        """A state that was read from text has yet to find OpenSpiel's."""
        if isinstance(state, _State):
            return state
        if self._merges:
            return self._sought(state)
        spiel = self._start.spiel
        for action in state:
            if action not in spiel.legal_actions():
                raise Refusal(f"the action {action!r} is illegal")
            spiel = spiel.child(action)
        return self._state(spiel)

    def _seek(self, wanted: tuple[Any, ...]) -> _State:
        """OpenSpiel reads no boards, so play is steered towards the one that is wanted."""
        board, plies, _ = wanted
        seen, count = {self._start}, itertools.count(1)
        waiting = [(0, 0, self._start)]
        while waiting and len(seen) < _MOST_SOUGHT:
            state = heapq.heappop(waiting)[2]
            if state == wanted:
                return state
            for action in state.spiel.legal_actions() if state[1] < plies else ():
                if (child := self._state(state.spiel.child(action))) not in seen:
                    seen.add(child)
                    distance = sum(
                        one != other for one, other in itertools.zip_longest(child[0], board)
                    )
                    heapq.heappush(waiting, (distance, -next(count), child))
        raise Refusal("no play was found that leads to it; give the moves instead")

    def start(self) -> _State:
        return self._start

    def turn(self, state: tuple[Any, ...]) -> int:
        return max(0, int(self._found(state).spiel.current_player()))

    def moves(self, state: tuple[Any, ...]) -> list[str]:
        return list(self._found(state).actions)

    def play(self, state: tuple[Any, ...], move: str) -> _State:
        found = self._found(state)
        return self._state(found.spiel.child(found.actions[move]))

    def outcome(self, state: tuple[Any, ...]) -> str | None:
        spiel = self._found(state).spiel
        if not spiel.is_terminal():
            return None
        first, second = spiel.returns()
        return "draw" if first == second else "first" if first > second else "second"

    def diagram(self, state: tuple[Any, ...]) -> str:
        return str(self._found(state).spiel)


def _load(keys: dict[str, str]) -> Any:
    try:
        import pyspiel
    except ImportError:
        raise Refusal("it needs OpenSpiel: pip install open-spiel") from None
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    name = keys.pop("game", "")
    if name not in kinds:
        raise Refusal(f"OpenSpiel has no game `{name}`; name one as in openspiel:game=connect_four")
    defaults = {
        key.lower(): (key, value) for key, value in kinds[name].parameter_specification.items()
    }
    parameters = {}
    for key, text in keys.items():
        if key not in defaults:
            raise Refusal(f"unknown key `{key}`; valid keys: {', '.join(['game', *defaults])}")
        own, default = defaults[key]
        value = read_value(key, text, default)
        parameters[own] = float(value) if isinstance(default, float) else value
    try:
        game = pyspiel.load_game(name, parameters)
    except pyspiel.SpielError as error:
        raise Refusal(f"OpenSpiel says: {error}") from None
    kind, wanted = game.get_type(), pyspiel.GameType
    faults = {
        "is not for two players": game.num_players() != 2,
        "is not zero-sum": kind.utility
        not in (wanted.Utility.ZERO_SUM, wanted.Utility.CONSTANT_SUM),
        "has chance": kind.chance_mode != wanted.ChanceMode.DETERMINISTIC,
        "has hidden information": kind.information != wanted.Information.PERFECT_INFORMATION,
        "has simultaneous moves": kind.dynamics != wanted.Dynamics.SEQUENTIAL,
    }
    if found := [fault for fault, holds in faults.items() if holds]:
        raise Refusal(f"{name} {' and '.join(found)}")
    return game
