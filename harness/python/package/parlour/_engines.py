"""A user's functions as engines."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _loading
from ._errors import Refusal
from ._native import State

Policy = Callable[[State], str | Mapping[str, float]]
"""Returns a move, or {move: probability}."""

Network = Callable[[NDArray[np.float32], NDArray[np.bool_]], Any]
"""Takes observations and masks. Returns probabilities, or those and values."""


@dataclass(frozen=True)
class Engine:
    """A network and the way it plays, from `batched` or `puct`."""

    network: Network
    spec: str


def batched(network: Network) -> Engine:
    """A network as a policy. A function of two arguments is taken as one without this."""
    return Engine(network, "python:batched=true")


def puct(network: Network, **keys: object) -> Engine:
    """AlphaZero's search, on a network that returns probabilities and values from -1 to 1.

    The keys are `iterations`, `time`, `c` and `batch`.
    """
    return Engine(network, "puct:" + ",".join(f"{key}={value}" for key, value in keys.items()))


def find(given: object, file: Path | None, name: str) -> tuple[object, bool]:
    """The function that a spec names, and whether it has two arguments."""
    if file is not None:
        given = getattr(_loading.load_module(file), name, None)
        if not callable(given):
            raise Refusal(f"{file} has no function {name}; name one with function=NAME")
    if not callable(given):
        raise Refusal("give it a function, as with parlour.puct(network), or file=agent.py")
    return given, _needed_arguments(given) == 2


def _needed_arguments(function: Callable[..., object]) -> int:
    try:
        # A module of PyTorch hides its arguments behind `__call__`.
        parameters = inspect.signature(getattr(function, "forward", function)).parameters.values()
    except (TypeError, ValueError):
        return 1
    return sum(
        one.kind <= one.POSITIONAL_OR_KEYWORD and one.default is one.empty for one in parameters
    )


def read_prediction(
    answer: Any, rows: int, actions: int
) -> tuple[NDArray[np.float64], NDArray[np.float64] | None]:
    """A network's probabilities and values, as flat arrays."""
    has_values = isinstance(answer, tuple | list) and len(answer) == 2 and np.ndim(answer[0]) == 2
    probabilities = np.asarray(answer[0] if has_values else answer, np.float64)
    if probabilities.shape != (rows, actions):
        raise ValueError(
            f"the probabilities have the shape {probabilities.shape}, not {(rows, actions)}"
        )
    values = np.asarray(answer[1], np.float64) if has_values else None
    if values is not None and values.shape not in ((rows,), (rows, 1)):
        raise ValueError(f"the values have the shape {values.shape}, not {(rows,)}")
    return probabilities.ravel(), None if values is None else values.ravel()
