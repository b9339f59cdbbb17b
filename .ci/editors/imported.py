"""An editor's file as ghostrun imports it, back in the editor's coordinates."""

import json
import subprocess
from pathlib import Path
from typing import Any

import shapely
from shapely.affinity import affine_transform
from shapely.geometry.base import BaseGeometry


def import_level(ghostrun: str, file: Path, *flags: str) -> dict[str, Any]:
    run = subprocess.run([ghostrun, "import", file, "--json", *flags], capture_output=True, check=False)
    level: dict[str, Any] | None = json.loads(run.stdout).get("level")
    if level is None:
        raise SystemExit(run.stderr.decode())
    return level


def area(level: dict[str, Any], key: str) -> BaseGeometry:
    """The union of the shapes under `key`."""
    shapes = [shapely.box(*it["rect"]) if "rect" in it else shapely.Polygon(it["polygon"]) for it in level.get(key, [])]
    frame = level["meta"]["editor_frame"]
    matrix = [frame["scale"][0], 0, 0, frame["scale"][1], *frame["origin"]]
    return affine_transform(shapely.union_all([shapely.make_valid(it) for it in shapes]), matrix)


def agrees(name: str, ours: BaseGeometry, samples: list[tuple[float, float, bool]], slack: float) -> bool:
    """Each sample is a point, and whether the editor has it inside. Those within `slack` of an outline do not count."""
    inner, outer = ours.buffer(-slack), ours.buffer(slack)
    xs, ys, theirs = zip(*samples, strict=True)
    surely, maybe = shapely.contains_xy(inner, xs, ys), shapely.contains_xy(outer, xs, ys)
    wrong = [(x, y) for x, y, it, low, high in zip(xs, ys, theirs, surely, maybe, strict=True) if not low <= it <= high]
    print(f"{name}: {len(samples)} points, {sum(theirs)} inside, {len(wrong)} differ", *wrong[:3])
    return not wrong and any(theirs)
