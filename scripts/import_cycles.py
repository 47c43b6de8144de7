"""Fails if Rust files of one crate import each other in a circle.

A file imports the file that defines what it names through `crate::`, `super::` or a module of
its own. Declaring a module, or passing its items on with `pub use`, is no import. Tests are left
out.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]

NOT_CODE = re.compile(
    r"//.*|'(?:\\.|[^\\'])'|\"(?:\\[\s\S]|[^\\\"])*\"|#\[cfg\(test\)\]\nmod \w+ \{[\s\S]*"
)
USE = re.compile(r"(pub(?:\([^)]*\))? )?\buse ([^;]+);")
PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")


def expand(tree: str) -> Iterator[Module]:
    """The paths of a `use` tree such as `a::{b, c::d}`."""
    prefixes: list[Module] = [()]
    path: Module = ()
    for token in re.findall(r"\w+|[{},]", re.sub(r" as \w+", "", tree) + ","):
        if token == "{":
            prefixes.append(prefixes[-1] + path)
        elif token in ",}":
            if path:
                yield prefixes[-1] + tuple(name for name in path if name != "self")
            if token == "}":
                prefixes.pop()
        else:
            path += (token,)
            continue
        path = ()


def imports(source: Path) -> dict[Path, set[Path]]:
    """For each file of the crate in `source`, the files that it imports."""
    files = {
        tuple(
            part
            for part in path.relative_to(source).with_suffix("").parts
            if part not in ("mod", "lib")
        ): path
        for path in source.rglob("*.rs")
    }
    files.setdefault((), source / "main.rs")
    code = {module: NOT_CODE.sub("", path.read_text()) for module, path in files.items()}
    used = {
        module: [
            (bool(pub), path) for pub, tree in USE.findall(code[module]) for path in expand(tree)
        ]
        for module in files
    }

    def definer(module: Module, path: Module) -> Module:
        for place, name in enumerate(path):
            if name in ("crate", "super"):
                module = () if name == "crate" else module[:-1]
            elif (*module, name) in files:
                module += (name,)
            else:
                passed_on = [
                    other for _, other in used[module] if other[-1] == name and len(other) > 1
                ]
                return (
                    definer(module, passed_on[0] + path[place + 1 :])
                    if passed_on and is_own(module, passed_on[0])
                    else module
                )
        return module

    def is_own(module: Module, path: Module) -> bool:
        return path[0] in ("crate", "super") or (*module, path[0]) in files

    graph = {}
    for module, file in files.items():
        body = USE.sub("", code[module])
        paths = [
            path
            for is_public, path in used[module]
            if not is_public or re.search(rf"\b{path[-1]}\b", body)
        ]
        paths += [tuple(path.split("::")) for path in PATH.findall(body)]
        if "tests" not in module:
            graph[file] = {
                files[definer(module, path)] for path in paths if is_own(module, path)
            } - {file}
    return graph


def main() -> None:
    root = Path(__file__).parent.parent
    cycles = []
    for source in sorted(
        source for top in ("engines", "harness", "benches") for source in (root / top).rglob("src")
    ):
        try:
            graphlib.TopologicalSorter(imports(source)).prepare()
        except graphlib.CycleError as error:
            cycles.append(" <- ".join(str(file.relative_to(root)) for file in error.args[1]))
    if cycles:
        sys.exit("These files import each other in a circle:\n" + "\n".join(cycles))


if __name__ == "__main__":
    main()
