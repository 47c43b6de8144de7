"""From a spec to a user's rules, and from rules to their full spec."""

import contextlib
import importlib
import inspect
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from . import _source
from ._errors import Refusal
from ._native import Game
from ._rules import Rules

_METHODS = ("start", "turn", "moves", "play", "outcome")
_OWN_KEYS = ("file", "class", "source")
_PLAIN_VALUE = re.compile(r"[^\s,]{1,60}")

# A digest that rules had after a job, and the one that they had before it.
_earlier_digests: dict[str, str] = {}
# The modules that the last file imported from its own folder.
_neighbours: list[str] = []


def load_module(file: Path) -> ModuleType:
    """Runs a file as it is now, past any cached bytecode. It may import its neighbours."""
    try:
        source = file.read_bytes()
    except OSError as error:
        raise Refusal(f"{file}: {error.strerror}") from None
    file = file.absolute()
    module = ModuleType(f"_parlour_file_{zlib.crc32(bytes(file)):08x}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    try:
        code = compile(source, file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        raise Refusal(f"{file} is not Python: {error}") from None
    with _neighbours_of(file):
        exec(code, vars(module))
    return module


@contextlib.contextmanager
def _neighbours_of(file: Path) -> Iterator[None]:
    """Imports find the modules beside `file`, and not those of an earlier file with their names."""
    while _neighbours:
        sys.modules.pop(_neighbours.pop(), None)
    folder, before = str(file.parent), set(sys.modules)
    sys.path.insert(0, folder)
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(folder)
        # A method may import them later.
        if folder not in sys.path:
            sys.path.append(folder)
        for name in set(sys.modules) - before:
            origin = getattr(getattr(sys.modules[name], "__spec__", None), "origin", None) or ""
            own = file.parent / name.partition(".")[0]
            if origin.endswith(".py") and (origin == f"{own}.py" or own in Path(origin).parents):
                _neighbours.append(name)


def load_rules(name: str, settings: list[tuple[str, str]], folder: Path) -> Rules:
    """The rules of a `python:` or an `openspiel:` spec."""
    keys = dict(settings)
    keys.pop("source", None)
    if name == "openspiel":
        from ._openspiel import OpenSpiel

        return OpenSpiel(keys)
    if "file" not in keys:
        raise Refusal("name the file, as in python:file=chomp.py")
    file = Path(folder) / keys.pop("file")
    kind = _class_in(load_module(file), file, keys.pop("class", None))
    rules = kind(**_arguments(kind, keys))
    spec = {"file": file.absolute(), "class": kind.__name__, **keys}
    object.__setattr__(rules, "_parlour_spec", "python:" + _joined(spec.items()))
    return rules


def _class_in(module: ModuleType, file: Path, name: str | None) -> type[Rules]:
    kinds = [
        one
        for one in vars(module).values()
        if isinstance(one, type) and issubclass(one, Rules) and one is not Rules
    ]
    own = [kind for kind in kinds if kind.__module__ == module.__name__]
    found = set(own or kinds) if name is None else {kind for kind in kinds if kind.__name__ == name}
    if len(found) != 1:
        names = ", ".join(kind.__name__ for kind in kinds)
        raise Refusal(
            f"{file} has the Rules classes {names}; pick one with class=NAME"
            if kinds
            else f"{file} has no subclass of parlour.Rules"
        )
    return found.pop()


def _parameters(kind: type[Rules]) -> inspect.Signature:
    signature = inspect.signature(kind.__init__)
    return signature.replace(parameters=list(signature.parameters.values())[1:])


def _arguments(kind: type[Rules], keys: dict[str, str]) -> dict[str, Any]:
    signature = _parameters(kind)
    by_key = {name.lower(): parameter for name, parameter in signature.parameters.items()}
    takes_any = any(one.kind == one.VAR_KEYWORD for one in by_key.values())
    arguments = {}
    for key, text in keys.items():
        if key not in by_key and not takes_any:
            raise Refusal(
                f"unknown key `{key}`; valid keys: {', '.join([*by_key, 'file', 'class'])}"
            )
        name, default = (by_key[key].name, by_key[key].default) if key in by_key else (key, None)
        arguments[name] = read_value(key, text, default)
    try:
        signature.bind(**arguments)
    except TypeError as error:
        raise Refusal(f"{kind.__name__}: {error}") from None
    return arguments


def read_value(key: str, text: str, default: object) -> Any:
    """The value of a key, which is of the kind of its `default`."""
    value: Any = {"true": True, "false": False, "none": None}.get(text.lower(), text)
    if isinstance(default, str):
        return text
    if value is text and re.fullmatch(r"[-+]?\d+", text):
        value = int(text)
    elif value is text and re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", text):
        value = float(text)
    if isinstance(default, bool) and not isinstance(value, bool):
        raise Refusal(f"`{key}={text}`: expected true or false")
    if type(default) in (int, float) and isinstance(value, str | bool):
        raise Refusal(f"`{key}={text}`: expected a number")
    if type(default) is int and isinstance(value, float):
        raise Refusal(f"`{key}={text}`: expected a whole number")
    return value


def value_text(value: object) -> str | None:
    """As a spec has it, or None if it cannot stand in one."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    is_plain = isinstance(value, int | float | str) and str(value).isprintable()
    return str(value) if is_plain and _PLAIN_VALUE.fullmatch(str(value)) else None


def _joined(keys: Iterable[tuple[str, object]]) -> str:
    return ",".join(f"{key}={value}" for key, value in keys)


def describe(rules: object) -> tuple[Rules, str, str, bool | None]:
    """The rules, their full spec, their name for messages, and what they say of `can_repeat`."""
    if isinstance(rules, type) and issubclass(rules, Rules):
        rules = rules()
    if not isinstance(rules, Rules):
        raise Refusal(f"a game is a spec, a Game or an instance of Rules, not {rules!r:.80}")
    kind, can_repeat = type(rules), getattr(rules, "can_repeat", None)
    if missing := [name for name in _METHODS if getattr(kind, name) is getattr(Rules, name)]:
        raise Refusal(f"{kind.__name__} has no method {' or '.join(missing)}")
    if not isinstance(can_repeat, bool | None):
        raise Refusal(f"{kind.__name__}.can_repeat must be True or False")
    spec = getattr(rules, "_parlour_full_spec", None) or _full_spec(rules)
    return rules, spec, kind.__name__, can_repeat


def _full_spec(rules: Rules) -> str:
    """Only the file's name is in it, so that a moved folder keeps its proofs."""
    kind, (args, kwargs) = type(rules), rules._parlour_arguments
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    keys = {"file": file and Path(file).name, "class": kind.__name__}
    keys = {key: text for key, value in keys.items() if value and (text := value_text(value))}
    arguments = _parameters(kind).bind_partial(*args, **kwargs)
    arguments.apply_defaults()
    for name, value in arguments.arguments.items():
        is_rest = arguments.signature.parameters[name].kind == inspect.Parameter.VAR_KEYWORD
        for key, one in sorted(value.items()) if is_rest else [(name, value)]:
            if (text := value_text(one)) and key.lower() not in (*_OWN_KEYS, *keys):
                keys[key.lower()] = text
    return "python:" + _joined([*keys.items(), ("source", _digest(rules))])


@contextlib.contextmanager
def game_for_job(given: Game | Rules) -> Iterator[Game]:
    """What rules change as they are asked, such as a cache of their own, is no edit."""
    rules = given.rules if isinstance(given, Game) else given
    has_digest = isinstance(rules, Rules) and not hasattr(rules, "_parlour_full_spec")
    before = _digest(rules) if has_digest else None
    try:
        yield Game(given)
    finally:
        if before is not None:
            _earlier_digests[_source.digest(rules)] = before


def _digest(rules: object) -> str:
    digest = _source.digest(rules)
    return _earlier_digests.get(digest, digest)


def reduce_game(game: Game) -> tuple[type[Game], tuple[object]]:
    """For pickle. A class that came from a spec cannot be imported, so it goes by that spec."""
    rules = game.rules
    return Game, (game.spec if rules is None else getattr(rules, "_parlour_spec", rules),)
