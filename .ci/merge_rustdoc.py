"""Merges the rustdoc JSON of a facade crate and its inner crates, so that re-exported items look like the facade's own.

Usage: merge_rustdoc.py FACADE_JSON INNER_JSON... > MERGED_JSON

Each file numbers its items by itself. Its `index` describes the crate's own items, and its `paths` gives the path at
which each named item is defined, also for items of other crates. So the files are joined on those paths.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

# The keys under which a number, or each number of a list, is the id of an item.
ID_KEYS = {"id", "root", "items", "fields", "tuple", "variants", "impls", "implementations"}


def renumber(value: Any, new_id: Callable[[int], int], key: str = "") -> Any:
    """Copies a JSON value that was found under `key`, with each id replaced."""
    if isinstance(value, dict):
        return {name: renumber(member, new_id, name) for name, member in value.items()}
    if isinstance(value, list):
        return [renumber(element, new_id, key) for element in value]
    return new_id(value) if key in ID_KEYS and isinstance(value, int) else value


def merge(crates: list[dict[str, Any]]) -> dict[str, Any]:
    """Returns one crate with the items of all, whose root module is that of the first."""
    merged_ids: dict[object, int] = {}
    merged = crates[0] | {"index": {}, "paths": {}}
    for position, crate in enumerate(crates):

        def new_id(old_id: int) -> int:
            summary = crate["paths"].get(str(old_id))
            identity = (summary["kind"], *summary["path"]) if summary else (position, old_id)
            return merged_ids.setdefault(identity, len(merged_ids))

        if position == 0:
            merged["root"] = new_id(crate["root"])
        for table in ("index", "paths"):
            for old_id, entry in crate[table].items():
                # Crate 0 is the one that the file describes. Its entry replaces what other files say of the item.
                if entry["crate_id"] == 0 or new_id(int(old_id)) not in merged[table]:
                    merged[table][new_id(int(old_id))] = renumber(entry, new_id)
    return merged


def unresolved_exports(crate: dict[str, Any]) -> list[str]:
    """Lists the re-exports of ghostrun's items that lead to no item, and so would go unchecked."""
    exports = [item["inner"]["use"] for item in crate["index"].values() if "use" in item["inner"]]
    return [
        use["source"] for use in exports if use["source"].startswith("ghostrun") and use["id"] not in crate["index"]
    ]


def main(files: list[str]) -> None:
    merged = merge([json.loads(Path(file).read_bytes()) for file in files])
    if unresolved := unresolved_exports(merged):
        raise SystemExit(f"These re-exports were not found in any file: {', '.join(unresolved)}")
    json.dump(merged, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1:])
