"""Reads a state's text: a Python literal, in which braces are a frozenset. It runs no code."""

import ast
from collections.abc import Iterator
from typing import Any

from ._errors import Refusal
from ._rules import Rules


def read(text: str, rules: Rules) -> Any:
    """The state of `rules` that `text` describes."""

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Tuple(items):
                return tuple(map(value, items))
            case ast.Set(items):
                return frozenset(map(value, items))
            case ast.Dict([], []):
                return frozenset()
            case ast.Call(ast.Name(name), items, []):
                return _named_tuple(name, rules)._make(map(value, items))
            case ast.Constant() | ast.UnaryOp():
                return ast.literal_eval(node)
        raise ValueError

    try:
        return value(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise Refusal("expected a state made of tuples, numbers and quoted text") from None


def _named_tuple(name: str, rules: Rules) -> Any:
    """The class is sought in the game's class, in its module and in the start."""

    def types_in(state: Any) -> Iterator[Any]:
        yield type(state)
        for part in state if isinstance(state, tuple | frozenset) else ():
            yield from types_in(part)

    def candidates() -> Iterator[Any]:
        yield getattr(rules, name, None)
        yield from getattr(rules.play, "__globals__", {}).values()
        yield from types_in(rules.start())

    for kind in candidates():
        if (
            isinstance(kind, type)
            and issubclass(kind, tuple)
            and kind.__name__ == name
            and hasattr(kind, "_make")
        ):
            return kind
    raise ValueError
