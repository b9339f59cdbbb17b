"""Imports an editor's file with ghostrun, and compares the obstacles with samples that the editor itself gives."""

import json
import subprocess
from pathlib import Path
from typing import Any

import shapely
from shapely.affinity import affine_transform
from shapely.geometry.base import BaseGeometry

# A point's x and y in the editor's coordinates, and whether the editor has the point inside an obstacle.
Sample = tuple[float, float, bool]


def import_level(ghostrun: str, file: Path, *flags: str) -> dict[str, Any]:
    """Returns the level that `ghostrun import` makes of a file, or exits with its error."""
    run = subprocess.run([ghostrun, "import", file, "--json", *flags], capture_output=True, check=False)
    level: dict[str, Any] | None = json.loads(run.stdout).get("level")
    if level is None:
        raise SystemExit(run.stderr.decode())
    return level


def area(level: dict[str, Any], key: str) -> BaseGeometry:
    """Returns the union of the level's shapes under `key`, such as "walls", in the editor's coordinates."""
    shapes = [
        shapely.box(*shape["rect"]) if "rect" in shape else shapely.Polygon(shape["polygon"])
        for shape in level.get(key, [])
    ]
    frame = level["meta"]["editor_frame"]
    matrix = [frame["scale"][0], 0, 0, frame["scale"][1], *frame["origin"]]
    return affine_transform(shapely.union_all([shapely.make_valid(shape) for shape in shapes]), matrix)


def agrees(name: str, ours: BaseGeometry, samples: list[Sample], tolerance: float) -> bool:
    """Prints and returns whether the area `ours` holds exactly the samples that the editor has inside.

    A sample within `tolerance` of the outline may fall on either side. With no sample inside, the comparison fails.
    """
    inner, outer = ours.buffer(-tolerance), ours.buffer(tolerance)
    xs, ys, theirs = zip(*samples, strict=True)
    in_inner = shapely.contains_xy(inner, xs, ys)
    in_outer = shapely.contains_xy(outer, xs, ys)
    wrong = [
        (x, y)
        for (x, y, is_inside), must_be_inside, may_be_inside in zip(samples, in_inner, in_outer, strict=True)
        if not must_be_inside <= is_inside <= may_be_inside
    ]
    print(f"{name}: {len(samples)} points, {sum(theirs)} inside, {len(wrong)} differ", *wrong[:3])
    return not wrong and any(theirs)
