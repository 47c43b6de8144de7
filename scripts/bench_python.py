"""Times the Python package beside its peers, on one core.

Usage: python bench_python.py [NAME...], with Parlour installed. The peers are the packages envpool,
pgx and open-spiel; one that is not installed is left out.
"""

import collections
import functools
import importlib.util
import itertools
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import parlour

ENVIRONMENTS = 1024
STEPS = 300


def seconds(work: Callable[[], object], times: int = 1) -> float:
    """The median."""
    spent = []
    for _ in range(times):
        started = time.perf_counter()
        work()
        spent.append(time.perf_counter() - started)
    return statistics.median(spent)


def step_rate(masks: Any, step: Callable[[Any], Any]) -> float:
    """Random play. Only `step` is timed, which makes the observations and returns the masks."""
    random, spent = np.random.default_rng(1), []
    for _ in range(STEPS + 20):
        actions = (np.asarray(masks) * (0.1 + random.random(masks.shape))).argmax(axis=1)
        started = time.perf_counter()
        masks = step(actions.astype(np.int32))
        spent.append(time.perf_counter() - started)
    return STEPS * ENVIRONMENTS / sum(spent[20:])


def parlour_rate() -> float:
    envs = parlour.VectorEnv("hex:size=11", ENVIRONMENTS)
    return step_rate(envs.reset().legal_mask, lambda actions: envs.step(actions).legal_mask)


def envpool_rate() -> float:
    import envpool

    envs = envpool.make("Hex-v1", env_type="gymnasium", num_envs=ENVIRONMENTS, num_threads=1)
    key = "legal_action_mask"
    return step_rate(envs.reset()[1][key], lambda actions: envs.step(actions)[4][key])


def pgx_rate() -> float:
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env, keys = pgx.make("hex"), jax.random.split(jax.random.PRNGKey(1), ENVIRONMENTS)
    state, advance = jax.vmap(env.init)(keys), jax.jit(jax.vmap(auto_reset(env.step, env.init)))

    def step(actions: Any) -> Any:
        nonlocal state
        state = jax.block_until_ready(advance(state, actions, keys))
        return state.legal_action_mask

    return step_rate(state.legal_action_mask, step)


def open_spiel_rate() -> float:
    from open_spiel.python import rl_environment

    env, random, spent = rl_environment.Environment("hex"), np.random.default_rng(1), 0.0
    state = env.reset()
    for _ in range(10_000):
        action = random.choice(state.observations["legal_actions"][state.current_player()])
        started = time.perf_counter()
        state = env.step([action])
        state = env.reset() if state.last() else state
        spent += time.perf_counter() - started
    return 10_000 / spent


def environments() -> None:
    own = statistics.median(parlour_rate() for _ in range(3))
    print(f"VectorEnv on 11x11 Hex: {own:,.0f} steps a second")
    for peer, rate in ("envpool", envpool_rate), ("pgx", pgx_rate), ("open_spiel", open_spiel_rate):
        if importlib.util.find_spec(peer):
            theirs = statistics.median(rate() for _ in range(3))
            print(f"  {peer}: {theirs:,.0f}; ours is {own / theirs:.1f} times that")


def audit() -> None:
    def uniform(state: parlour.State) -> dict[str, float]:
        moves = state.moves()
        return dict.fromkeys(moves, 1 / len(moves))

    engines: dict[str, str | parlour.Policy] = {"random": "random", "a Python policy": uniform}
    own = {}
    for name, engine in engines.items():
        own[name] = seconds(functools.partial(parlour.audit, "tictactoe", engine, threads=1), 9)
        print(f"audit of {name} at tic-tac-toe: {1000 * own[name]:.1f} ms")
    if importlib.util.find_spec("open_spiel"):
        import pyspiel
        from open_spiel.python import policy
        from open_spiel.python.algorithms.exploitability import exploitability

        game, found = pyspiel.load_game("tic_tac_toe"), []
        theirs = seconds(
            lambda: found.append(exploitability(game, policy.UniformRandomPolicy(game)))
        )
        assert abs(found[0] / 2 - parlour.audit("tictactoe", uniform).exploitability) < 1e-9
        print(
            f"  OpenSpiel: {theirs:.1f} s;",
            ", ".join(f"{theirs / one:,.0f} times" for one in own.values()),
        )


def sample() -> None:
    spent = seconds(lambda: parlour.sample("teeko", 1_000_000, threads=1), 3)
    print(f"a million labelled positions of Teeko: {spent:.2f} s")


def teeko_audit() -> None:
    command = [sys.executable, "-m", "parlour", "audit", "teeko", "random", "--threads", "1"]
    spent = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
    print(f"audit teeko random: {spent:.0f} s, {peak:.1f} GiB")


class TicTacToe(parlour.Rules):
    """Three in a row on 4x3, with methods about as short as they can be."""

    LINES = [
        (cell, cell + step, cell + 2 * step)
        for step, columns, rows in (
            (1, (0, 1), 3),
            (4, range(4), 1),
            (5, (0, 1), 1),
            (3, (2, 3), 1),
        )
        for cell in (column + 4 * row for column in columns for row in range(rows))
    ]

    def start(self) -> tuple[int, ...]:
        return (0,) * 12

    def turn(self, state: tuple[int, ...]) -> int:
        return state.count(0) % 2

    def moves(self, state: tuple[int, ...]) -> list[str]:
        return [str(cell) for cell in range(12) if not state[cell]]

    def play(self, state: tuple[int, ...], move: str) -> tuple[int, ...]:
        cell = int(move)
        return state[:cell] + (1 + self.turn(state),) + state[cell + 1 :]

    def outcome(self, state: tuple[int, ...]) -> str | None:
        for a, b, c in self.LINES:
            if state[a] and state[a] == state[b] == state[c]:
                return ("first", "second")[state[a] - 1]
        return None if 0 in state else "draw"


def time_in_methods(rules: parlour.Rules) -> float:
    """Of the calls that a solve makes, in bare loops."""
    states, seen, open_states, pairs = [rules.start()], {rules.start()}, [], []
    for state in states:
        if rules.outcome(state) is None:
            open_states.append(state)
            for move in rules.moves(state):
                pairs.append((state, move))
                if (child := rules.play(state, move)) not in seen:
                    seen.add(child)
                    states.append(child)

    def calls() -> None:
        for method, given in (
            (rules.turn, states),
            (rules.outcome, states),
            (rules.moves, open_states),
        ):
            collections.deque(map(method, given), 0)
        collections.deque(itertools.starmap(rules.play, pairs), 0)

    return seconds(calls, 3)


def overhead() -> None:
    chomp = parlour.Game(
        f"python:file={Path(__file__).parents[1]}/examples/python/chomp.py,rows=7,columns=8"
    )
    for rules in chomp.rules, TicTacToe():
        assert rules is not None
        own, whole = (
            time_in_methods(rules),
            seconds(functools.partial(parlour.solve, rules, threads=1), 3),
        )
        name = type(rules).__name__
        print(f"solving {name}: {whole:.2f} s, {own:.2f} s its own; overhead {whole / own - 1:.2f}")


if __name__ == "__main__":
    os.environ["PARLOUR_CACHE"] = ""
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    for benchmark in environments, audit, sample, teeko_audit, overhead:
        if benchmark.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            benchmark()
