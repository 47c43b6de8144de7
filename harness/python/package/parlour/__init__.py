"""Parlour: exact audits of your agent, solvers for your game, and tournaments.

A game is a spec such as "hex:size=5", a `Game`, or an instance of your own `Rules`. An engine is a
spec such as "mcts:iterations=1000", or a policy of your own.
"""

from ._arrays import VectorEnv, sample
from ._engines import Engine, Network, Policy, batched, puct
from ._errors import FileError, Undecided
from ._jobs import analyse, audit, check, check_rules, rate, search, solve, table, verify
from ._native import Game, State
from ._results import Fields
from ._rules import Rules
from ._tournament import Run, report, tournament, tune

from . import pettingzoo  # isort: skip

__all__ = [
    "Engine",
    "Fields",
    "FileError",
    "Game",
    "Network",
    "Policy",
    "Rules",
    "Run",
    "State",
    "Undecided",
    "VectorEnv",
    "analyse",
    "audit",
    "batched",
    "check",
    "check_rules",
    "pettingzoo",
    "puct",
    "rate",
    "report",
    "sample",
    "search",
    "solve",
    "table",
    "tournament",
    "tune",
    "verify",
]
