"""Checks the layering of the Rust source, as docs/design/architecture.md states it. Run it from the repository's root.

Front ends use the public library alone, the checker of certificates uses no other crate of ghostrun, nothing is hidden
from the documentation, and sibling modules do not import each other in a cycle. A module may use the items that its
parent defines.
"""

import graphlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# A module or an item, as its path from the crate's root.
Name = tuple[str, ...]

CHECKER = "ghostrun-certificate"
FRONT_ENDS = ["crates/ghostrun/src/bin/ghostrun", "crates/ghostrun-c/src", "engines/godot/native/src"]
INNER_CRATE = re.compile(r"\bghostrun_(world|solve|certificate|analyze|agents|generate|import|draw)::")


def read_modules(root: Path) -> dict[Name, str]:
    """Returns the code of each module under `root`, without comments and tests."""
    modules = {}
    for file in sorted(root.rglob("*.rs")):
        name = file.relative_to(root).with_suffix("").parts
        if not {"bin", "tests", "test_support"} & set(name):
            code = file.read_text(encoding="utf-8").split("#[cfg(test)]\nmod tests {")[0]
            modules[name[:-1] if name[-1] in ("mod", "lib", "main") else name] = re.sub(r"//.*", "", code)
    return modules


def flatten(tree: str) -> Iterator[str]:
    """Expands a `use` tree. For `a::{b, c::d}` it yields `a::b` and `a::c::d`."""
    innermost = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    if innermost is None:
        yield from (path.split()[0] for path in tree.split(",") if path.strip())
        return
    paths = ",".join(innermost[1] + path.strip() for path in innermost[2].split(",") if path.strip())
    yield from flatten(tree[: innermost.start()] + paths + tree[innermost.end() :])


def names_used(module: Name, modules: dict[Name, str]) -> Iterator[Name]:
    """Yields each name in the same crate that `module` imports or spells out."""
    code = modules[module]
    imported = [path for tree in re.findall(r"\buse ([^;]+);", code) for path in flatten(tree)]
    for path in imported + re.findall(r"(?<!use )\b(?:crate|super)(?:::\w+)+", code):
        parts = tuple(path.split("::"))
        if parts[0] == "crate":
            yield parts[1:]
        elif levels_up := parts.count("super"):
            yield module[:-levels_up] + parts[levels_up:]
        elif (*module, parts[0]) in modules:
            yield module + parts


def defining_module(name: Name, uses: dict[Name, list[Name]]) -> Name:
    """Returns the module that defines `name`, by following re-exports."""
    module = max((name[:length] for length in range(len(name) + 1) if name[:length] in uses), key=len)
    sources = (used for used in uses[module] if used[-1:] == name[len(module) :][:1] and used != name)
    source = next(sources, None)
    return module if source is None else defining_module(source, uses)


def find_cycle(modules: dict[Name, str]) -> list[Name]:
    """Returns sibling modules that import each other in a cycle, or an empty list."""
    uses = {module: list(names_used(module, modules)) for module in modules}
    graph: graphlib.TopologicalSorter[Name] = graphlib.TopologicalSorter()
    for module, names in uses.items():
        for target in (defining_module(name, uses) for name in names):
            # The import links the two siblings at which the paths of the modules part.
            depth = next((index for index, (a, b) in enumerate(zip(module, target, strict=False)) if a != b), None)
            if depth is not None:
                graph.add(module[: depth + 1], target[: depth + 1])
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        return list(error.args[1])
    return []


def local_dependencies(crate: str) -> list[str]:
    """Returns the crates of this repository that `crate` depends on, under any name and for any target."""
    metadata = json.loads(subprocess.check_output(["cargo", "metadata", "--no-deps", "--format-version=1"]))
    (package,) = (package for package in metadata["packages"] if package["name"] == crate)
    return [dependency["name"] for dependency in package["dependencies"] if "path" in dependency]


def problems() -> Iterator[str]:
    """Yields a message for each breach of the layering."""
    for dependency in local_dependencies(CHECKER):
        yield f"{CHECKER} depends on {dependency}. The checker must share no code with what it checks."
    for root in sorted({*Path().glob("crates/*/src"), *Path().glob("game/*/src"), *map(Path, FRONT_ENDS)}):
        modules = read_modules(root)
        for module, code in modules.items():
            if "#[doc(hidden)]" in code:
                yield f"{root.joinpath(*module)} hides an item. Document it, or make it private."
            if root.as_posix() in FRONT_ENDS and INNER_CRATE.search(code):
                yield f"{root.joinpath(*module)} uses an inner crate. Use the public library."
        if cycle := find_cycle(modules):
            yield f"{root} has an import cycle: {', '.join('::'.join(module) for module in cycle)}"


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or None)
