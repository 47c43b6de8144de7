"""A digest of a user's code, so that edited rules never meet old answers.

It covers the files that the code stands in, and all that the running code can reach: its classes,
functions, constants and data. Code that differs from its file, or has none, counts by its bytecode.
Installed libraries count by name alone.
"""

import dis
import functools
import hashlib
import importlib.util
import inspect
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

_LIBRARIES = tuple(
    {sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")}
    | {*site.getsitepackages(), site.getusersitepackages(), str(Path(__file__).parent), "<frozen"}
)


def digest(subject: object) -> str:
    """Sixteen hexadecimal digits."""
    return _Walk(type(subject).__module__.partition(".")[0], with_data=True).of(subject)


def code_digest(function: object) -> str:
    """The same without what may change as it plays: lists, dicts, arrays and objects' fields."""
    return _Walk(None, with_data=False).of(function)


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes_in(constant)


@functools.lru_cache(maxsize=32)
def _compiled(source: bytes, file: str) -> frozenset[CodeType]:
    return frozenset(_codes_in(compile(source, file, "exec", dont_inherit=True)))


class _Walk:
    def __init__(self, package: str | None, with_data: bool) -> None:
        self.with_data = with_data
        # It is the user's, even if it is installed.
        self.package = package
        self.hash = hashlib.blake2b(digest_size=8)
        # Each object is kept, so that its id is not used again.
        self.seen: dict[int, tuple[int, object]] = {}
        self.files: dict[str, tuple[str, frozenset[CodeType]]] = {}

    def of(self, subject: object) -> str:
        waiting = [subject]
        while waiting:
            waiting.extend(self.parts(waiting.pop()))
        return self.hash.hexdigest()

    def feed(self, *values: object) -> None:
        self.hash.update(ascii(values).encode())

    def is_users(self, module: object, file: str | None) -> bool:
        is_own = str(module).partition(".")[0] == self.package and self.package != "builtins"
        return is_own or file is not None and not file.startswith(_LIBRARIES)

    def parts(self, value: Any) -> list[Any]:
        """Feeds what can be said of `value` itself, and returns what it holds."""
        if value is None or isinstance(value, str | bytes | float | complex):
            self.feed(value)
        elif isinstance(value, int):
            self.feed(hex(value))
        elif isinstance(value, tuple):
            self.feed("tuple", len(value))
            return list(value)
        elif isinstance(value, frozenset) or isinstance(value, set) and self.with_data:
            self.feed(sorted(_Walk(self.package, self.with_data).of(item) for item in value))
        elif id(value) in self.seen:
            self.feed("again", self.seen[id(value)][0])
        else:
            self.seen[id(value)] = (len(self.seen), value)
            return self.parts_of_object(value)
        return []

    def parts_of_object(self, value: Any) -> list[Any]:
        if isinstance(value, FunctionType):
            return self.parts_of_function(value)
        if isinstance(value, type):
            return self.parts_of_class(value)
        if isinstance(value, ModuleType):
            self.feed(value.__name__)
            return []
        if isinstance(value, CodeType):
            self.feed(value.co_code, value.co_names)
            return list(value.co_consts)
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, functools.partial):
            return [value.func, value.args, tuple(value.keywords.items())]
        if isinstance(value, property):
            return [value.fget]
        if inspect.getattr_static(value, "__wrapped__", None):
            return [value.__wrapped__]
        if inspect.isroutine(value):
            self.feed(getattr(value, "__qualname__", None))
            return [getattr(value, "func", None)]
        return [type(value), *(self.data_of(value) if self.with_data else [])]

    def data_of(self, value: Any) -> list[Any]:
        if isinstance(value, np.ndarray | np.generic):
            self.feed(value.shape, value.dtype.str)
            return [
                value.tolist()
                if value.dtype.hasobject
                else hashlib.blake2b(value.tobytes()).digest()
            ]
        if isinstance(value, list):
            return [tuple(value)]
        if isinstance(value, Mapping):
            return [tuple(value.items())]
        try:
            # What pickle would store, but for the class and for the package's own notes.
            arguments, state, items = [*value.__reduce_ex__(2), None, None][1:4]
        except Exception:
            arguments, state, items = (), getattr(value, "__dict__", None), None
        if isinstance(state, dict):
            state = tuple(item for item in state.items() if not str(item[0]).startswith("_parlour"))
        return [arguments, state, tuple(items or ())]

    def parts_of_class(self, kind: type) -> list[Any]:
        self.feed(kind.__name__)
        module = sys.modules.get(kind.__module__)
        file = getattr(
            module, "__file__", None if kind.__module__ in sys.builtin_module_names else ""
        )
        is_importable = getattr(module, kind.__name__, None) is kind
        if is_importable and not self.is_users(kind.__module__, file):
            return []
        # What Python and its decorators add to a class differs from version to version.
        members = [
            (name, member)
            for name, member in vars(kind).items()
            if not name.startswith(("__", "_abc_"))
            or isinstance(member, FunctionType)
            and member.__code__.co_filename != "<string>"
            and name != "__annotate_func__"
        ]
        return [kind.__bases__, tuple(members)]

    def parts_of_function(self, function: FunctionType) -> list[Any]:
        code = function.__code__
        self.feed(function.__name__)
        if not self.is_users(function.__globals__.get("__name__"), code.co_filename):
            return [getattr(function, "__wrapped__", None)]
        source, codes = self.read(code.co_filename)
        parts: list[Any] = [(source, code.co_firstlineno) if code in codes else code]
        parts += [function.__defaults__, tuple((function.__kwdefaults__ or {}).items())]
        for cell in function.__closure__ or ():
            try:
                parts.append(cell.cell_contents)
            except ValueError:
                parts.append(None)
        steps = [step for inner in _codes_in(code) for step in dis.get_instructions(inner)]
        names = sorted({name for inner in _codes_in(code) for name in inner.co_names})
        used = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        parts += [function.__globals__.get(name) for name in sorted(used)]
        # An import within the function, and what it takes from the user's own modules.
        imported = sorted({step.argval for step in steps if step.opname == "IMPORT_NAME"})
        modules = [part for part in parts if isinstance(part, ModuleType)]
        modules += [module for name in imported if (module := self.imported(name))]
        for module in modules:
            if self.is_users(module.__name__, getattr(module, "__file__", None)):
                members = [vars(module)[name] for name in names if name in vars(module)]
                modules += [
                    one for one in members if isinstance(one, ModuleType) and one not in modules
                ]
                parts += members
        return parts

    def read(self, file: str) -> tuple[str, frozenset[CodeType]]:
        """A digest of a file, and the code that it now compiles to."""
        if file not in self.files:
            try:
                source = Path(file).read_bytes().replace(b"\r\n", b"\n")
                self.files[file] = hashlib.blake2b(source).hexdigest(), _compiled(source, file)
            except (OSError, SyntaxError, ValueError):
                self.files[file] = "", frozenset()
        return self.files[file]

    def imported(self, name: str) -> ModuleType | None:
        """A module of the user's, which is imported now if need be."""
        try:
            spec = importlib.util.find_spec(name.partition(".")[0])
            is_wanted = spec and spec.has_location and self.is_users(name, spec.origin)
            return importlib.import_module(name) if is_wanted else None
        except (ImportError, ValueError):
            return None
