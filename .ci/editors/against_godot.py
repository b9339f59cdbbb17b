"""Compares imported obstacles with Godot's own physics, on random scenes and on Threadbare's stealth level.

Usage: against_godot.py GHOSTRUN GODOT THREADBARE_FOLDER
"""

import json
import math
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from imported import Sample, agrees, area, import_level
from shapely.geometry.base import BaseGeometry

HERE = Path(__file__).parent
SAMPLE_COUNT = 100_000
THREADBARE = "scenes/quests/lore_quests/quest_000/2_stealth/tutorial_stealth.tscn"
MAPPING = "start.otherwise = [-900, -900]\ngoal.otherwise = [-901, -901]\nspace.floor = 0\n"
CORNERS = "PackedVector2Array(-30, -30, 30, -25, 30, -10, -10, -10, -10, 30, -25, 20)"
SHAPES_2D = {"Rectangle": "size = Vector2(50, 20)", "Circle": "", "Capsule": "radius = 8.0\nheight = 60.0"}
SHAPES_3D = {"Box": "size = Vector3(3, 1, 2)", "Sphere": "radius = 1.2", "Capsule": "height = 3.0", "Cylinder": ""}


def shapes(settings: dict[str, str], space: str) -> tuple[str, str]:
    """Returns scene text: a resource for each shape, and a child of "Body" that uses it. `space` is "2D" or "3D".

    The word POSE stands wherever `write_random_project` is to put a random transform.
    """
    resources = "".join(
        f'[sub_resource type="{kind}Shape{space}" id="{kind}"]\n{settings[kind]}\n' for kind in settings
    )
    node = '[node name="{0}" type="CollisionShape{1}" parent="Body"]\nPOSE\nshape = SubResource("{0}")\n'
    return resources, "".join(node.format(kind, space) for kind in settings)


def pose_2d(random: Random) -> str:
    """Returns the properties of a random 2D transform, which is mirrored half of the time."""
    x, y = random.uniform(-99, 99), random.uniform(-99, 99)
    turn = random.uniform(-3, 3)
    size = random.uniform(0.7, 1.4)
    return f"position = Vector2({x}, {y})\nrotation = {turn}\nscale = Vector2({size}, {size * random.choice([1, -1])})"


def pose_3d(random: Random) -> str:
    """Returns the property of a random 3D transform, with any yaw and a slight pitch."""
    yaw, pitch = random.uniform(-3, 3), random.uniform(-0.2, 0.2)
    cos_yaw, sin_yaw = math.cos(yaw), math.sin(yaw)
    cos_pitch, sin_pitch = math.cos(pitch), math.sin(pitch)
    rows = [
        *(cos_yaw, sin_yaw * sin_pitch, sin_yaw * cos_pitch),
        *(0, cos_pitch, -sin_pitch),
        *(-sin_yaw, cos_yaw * sin_pitch, cos_yaw * cos_pitch),
    ]
    return f"transform = Transform3D{(*rows, random.uniform(-3, 3), random.uniform(-0.2, 0.6), random.uniform(-3, 3))}"


def tile_map(random: Random) -> tuple[str, str]:
    """Returns the resources and nodes of a tile map with a tile in each of its eight flips, and of a skewed polygon."""
    # A cell is its x and y, its source, its x and y in the atlas, and its alternative, whose high bits flip it.
    cells = (struct.pack("<6h", random.randint(-5, 5), flips - 4, 0, 1, 0, flips << 12) for flips in range(8))
    resources = f"""[sub_resource type="PlaceholderTexture2D" id="Picture"]\nsize = Vector2(128, 64)
[sub_resource type="TileSetAtlasSource" id="Atlas"]\ntexture = SubResource("Picture")
texture_region_size = Vector2i(64, 64)\n1:0/0 = 0\n1:0/0/physics_layer_0/polygon_0/points = {CORNERS}
[sub_resource type="TileSet" id="Set"]\ntile_size = Vector2i(64, 64)\nphysics_layer_0/collision_layer = 1
sources/0 = SubResource("Atlas")\n"""
    node = f"""[node name="Tiles" type="TileMapLayer" parent="."]\nPOSE\ntile_set = SubResource("Set")
tile_map_data = PackedByteArray{tuple(bytes(2) + b"".join(cells))}
[node name="Skewed" type="CollisionPolygon2D" parent="Body"]\nPOSE\nskew = 0.4\npolygon = {CORNERS}\n"""
    return resources, node


def write_random_project(random: Random, folder: Path, space: str) -> None:
    """Writes a prop, a scene that inherits the prop, and a level with instances of both under parents of each kind."""
    resources, nodes = shapes(SHAPES_2D if space == "2D" else SHAPES_3D, space)
    more_resources, more_nodes = tile_map(random) if space == "2D" else ("", "")
    head = "[gd_scene format=3]\n"
    uses = '[ext_resource type="PackedScene" path="res://{0}.tscn" id="{0}"]\n'.format
    scenes = {
        "prop": f"""{head}{resources}{more_resources}[node name="Prop" type="Node{space}"]\nPOSE
[node name="Body" type="StaticBody{space}" parent="."]\nPOSE\n{nodes}{more_nodes}""",
        "heir": f"""{head}{uses("prop")}[node name="Heir" instance=ExtResource("prop")]
[node name="Capsule" parent="Body"]\nPOSE\n""",
        "level": f"""{head}{uses("prop")}{uses("heir")}[node name="Level" type="Node{space}"]\nPOSE
[node name="A" parent="." instance=ExtResource("heir")]\nPOSE\n[node name="Body" parent="A"]\nPOSE
[node name="Plain" type="Node" parent="."]\n[node name="B" parent="Plain" instance=ExtResource("prop")]
[node name="C" parent="." instance=ExtResource("prop")]\ntop_level = true\nPOSE\n""",
    }
    if space == "3D":
        scenes["level"] += """[node name="Floor" type="CSGBox3D" parent="Plain"]
use_collision = true\nsize = Vector3(60, 0.02, 60)\n"""
    for name, text in scenes.items():
        posed = re.sub("POSE", lambda _: (pose_2d if space == "2D" else pose_3d)(random), text)
        (folder / f"{name}.tscn").write_text(posed)
    (folder / "ghostrun.toml").write_text(MAPPING.replace("90", "90" if space == "2D" else "2"))


def stub_what_is_missing(folder: Path) -> None:
    """Replaces each missing picture, sound, script or scene by an empty one, without which Godot loads no scene."""

    def stub(match: re.Match[str]) -> str:
        kind, path = match["kind"], match["path"]
        if not (folder / path).exists():
            path = {"Script": "stub.gd", "PackedScene": "stub.tscn"}.get(kind, f"stub_{kind}.tres")
            concrete = {"Texture2D": "PlaceholderTexture2D", "AudioStream": "AudioStreamWAV"}.get(kind, kind)
            scene = '[gd_scene format=3]\n[node name="Stub" type="Node2D"]\n'
            resource = f'[gd_resource type="{concrete}" format=3]\n[resource]\nsize = Vector2(4096, 4096)\n'
            (folder / path).write_text({"Script": "extends Object\n", "PackedScene": scene}.get(kind, resource))
        return f'[ext_resource type="{kind}" path="res://{path}"'

    pattern = r'\[ext_resource type="(?P<kind>\w+)"(?: uid="[^"]*")? path="res://(?P<path>[^"]*)"'
    for file in [*folder.rglob("*.tscn"), *folder.rglob("*.tres")]:
        file.write_text(re.sub(pattern, stub, file.read_text()))


def ask_godot(godot: str, folder: Path, scene: str, ours: BaseGeometry, mask: int) -> list[Sample]:
    """Asks Godot's physics whether each of many random points around `ours` hits a body on the layers in `mask`."""
    left, top, right, bottom = ours.buffer(0.1 * math.sqrt(ours.envelope.area)).bounds
    random = Random(0)
    points = [(random.uniform(left, right), random.uniform(top, bottom)) for _ in range(SAMPLE_COUNT)]
    (folder / "query.json").write_text(json.dumps({"scene": f"res://{scene}", "points": points, "mask": mask}))
    (folder / "project.godot").write_text("config_version=5\n")
    (folder / "hits.json").unlink(missing_ok=True)
    shutil.copy(HERE / "probe.gd", folder)
    subprocess.run([godot, "--headless", "--path", folder, "-s", "probe.gd"], capture_output=True, timeout=120)
    return [(x, y, hit) for (x, y), hit in zip(points, json.loads((folder / "hits.json").read_text()), strict=True)]


def main(ghostrun: str, godot: str, threadbare: str) -> int:
    """Returns how many comparisons fail, as the exit code."""
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for seed in range(10):
            space, tolerance = ("2D", 0.3) if seed % 2 else ("3D", 0.03)
            write_random_project(Random(seed), folder, space)
            walls = area(import_level(ghostrun, folder / "level.tscn"), "walls")
            results.append(
                agrees(f"{space} {seed}", walls, ask_godot(godot, folder, "level.tscn", walls, 1), tolerance)
            )

        mapping = HERE / "../../examples/mappings/threadbare.toml"
        level = import_level(ghostrun, Path(threadbare, THREADBARE), "--mapping", str(mapping))
        shutil.copytree(threadbare, folder / "game", copy_function=shutil.copyfile)
        stub_what_is_missing(folder / "game")
        # The goal has a body of its own, which is no obstacle to ghostrun.
        goal = (level["goal"]["at"][0], -level["goal"]["at"][1])
        for key, mask in [("fences", 2 | 16 | 512), ("screens", 8)]:
            ours = area(level, key)
            samples = ask_godot(godot, folder / "game", THREADBARE, ours, mask)
            samples = [(x, y, hit) for x, y, hit in samples if math.dist(goal, (x, y)) > 35]
            results.append(agrees(f"Threadbare's {key}", ours, samples, 0.3))
    return results.count(False)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
