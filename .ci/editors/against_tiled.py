"""Compares imported walls with what Tiled itself draws, on random maps whose tiles look like their collision shapes.

Usage: against_tiled.py GHOSTRUN [MAPS]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from imported import agrees, area, import_level
from PIL import Image, ImageDraw

# The side of a cell, in pixels.
CELL = 32
# The side of a map, in cells.
SIDE = 16
ALIGNMENTS = "unspecified topleft top topright left center right bottomleft bottom bottomright".split()
# How far an outline may be off, in pixels. A tile's picture is scaled to as much as twice its size,
# and Tiled draws a shape with an outline and a shadow.
TOLERANCE = {"tiles": 3, "shapes": 5}
MAPPING = """
units.length = "pixels"
wall.match = [{ solid = true }, { layer = "shapes" }]
start.otherwise = [1, 1]
goal.otherwise = [2, 2]
"""


def tileset(random: Random, folder: Path) -> str:
    """Returns the XML of two tiles, and saves their pictures.

    One tile has no symmetry, so that any wrong flip shows. The other is red, and marks the map's corners in a picture.
    """
    width, height = random.choice([(32, 32), (32, 64), (48, 32)])
    corners = [(0, 0), (width - 4, 2), (width - 4, 14), (14, 14), (14, height), (2, height - 6)]
    picture = Image.new("RGBA", (width, height))
    ImageDraw.Draw(picture).polygon(corners, fill="black")
    picture.save(folder / "tile.png")
    Image.new("RGBA", (CELL, CELL), "red").save(folder / "mark.png")
    points = " ".join(f"{x},{y}" for x, y in corners)
    return f"""
    <tileset firstgid="1" name="mark" tilewidth="{CELL}" tileheight="{CELL}"><image source="mark.png"/></tileset>
    <tileset firstgid="2" name="tile" tilewidth="{width}" tileheight="{height}"
      objectalignment="{random.choice(ALIGNMENTS)}">
     <tileoffset x="{random.randint(-9, 9)}" y="{random.randint(-9, 9)}"/><image source="tile.png"/>
     <tile id="0"><objectgroup><object x="0" y="0"><polygon points="{points}"/></object></objectgroup></tile>
    </tileset>"""


def layer(name: str, cells: dict[tuple[int, int], int], first_cell: int) -> str:
    """Returns the XML of a tile layer. `cells` gives the tile id at each column and row that has one."""
    ids = ",".join(str(cells.get((x, y), 0)) for y in range(SIDE) for x in range(SIDE))
    size = f'width="{SIDE}" height="{SIDE}"'
    data = f'<chunk x="{first_cell}" y="{first_cell}" {size}>{ids}</chunk>' if first_cell else ids
    return f'<layer name="{name}" {size}><data encoding="csv">{data}</data></layer>'


def random_map(random: Random, folder: Path, first_cell: int, subject: str) -> str:
    """Returns a TMX map of flipped, turned and offset "tiles" or "shapes", as `subject` says.

    `first_cell` is the number of the first row and column. A map that does not start at 0 is an infinite one.
    """

    def random_object(extra: str, inner: str = "") -> str:
        x, y = (CELL * (first_cell + random.uniform(5, 11)) for _ in range(2))
        size = f'width="{random.randint(20, 60)}" height="{random.randint(20, 60)}"'
        return f'<object x="{x}" y="{y}" {size} rotation="{random.randint(-180, 180)}" {extra}>{inner}</object>'

    def offset() -> str:
        return f'offsetx="{random.randint(-12, 12)}" offsety="{random.randint(-12, 12)}"'

    # The top three bits of a tile id flip the tile. An object uses only the top two.
    cells = {(random.randint(4, 13), random.randint(4, 13)): 2 | flips << 29 for flips in range(8)}
    tiles = "".join(random_object(f'gid="{2 | flips << 30}"') for flips in range(4))
    shapes = (
        random_object("")
        + random_object("", "<ellipse/>")
        + random_object("", '<polygon points="0,0 50,10 20,20 10,60"/>')
    )
    layers = {
        "tiles": f"{layer('tiles', cells, first_cell)}<objectgroup {offset()}>{tiles}</objectgroup>",
        "shapes": f'<objectgroup name="shapes" color="#000000" {offset()}>{shapes}</objectgroup>',
    }
    return f"""<map orientation="orthogonal" width="{SIDE}" height="{SIDE}" tilewidth="{CELL}" tileheight="{CELL}"
      infinite="{int(first_cell != 0)}">{tileset(random, folder)}{layer("marks", {(0, 0): 1, (15, 15): 1}, first_cell)}
      <group {offset()}><group {offset()}>{layers[subject]}</group></group></map>"""


def compare(ghostrun: str, seed: int, folder: Path) -> bool:
    """Returns whether a random map imports as Tiled draws it, both from TMX and from Tiled's JSON export."""
    # Every other map is infinite, and lies at negative coordinates.
    first_cell = -SIDE * (seed % 2)
    subject = "shapes" if seed % 3 == 2 else "tiles"
    tmx, exported, drawn = folder / "map.tmx", folder / "map.json", folder / "map.png"
    tmx.write_text(random_map(Random(seed), folder, first_cell, subject))
    (folder / "ghostrun.toml").write_text(MAPPING)
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
    subprocess.run(["tmxrasterizer", "--no-smoothing", tmx, drawn], env=environment, check=True)
    subprocess.run(["tiled", "--export-map", "json", tmx, exported], env=environment, check=True)

    # Crop the picture to the red marks. Whatever is not transparent there is an obstacle.
    red, _, _, alpha = Image.open(drawn).convert("RGBA").split()
    left, top, _, _ = red.point(lambda value: 255 * (value == 255)).getbbox() or (0, 0, 0, 0)
    opacity = alpha.crop((left, top, left + CELL * SIDE, top + CELL * SIDE)).tobytes()
    pixels = [(x, y) for x in range(CELL, CELL * (SIDE - 1), 2) for y in range(CELL, CELL * (SIDE - 1), 2)]
    samples = [
        (CELL * first_cell + x + 0.5, CELL * first_cell + y + 0.5, opacity[y * CELL * SIDE + x] > 20) for x, y in pixels
    ]
    walls = {file.name: area(import_level(ghostrun, file), "walls") for file in (tmx, exported)}
    return all(agrees(f"{subject} {seed}, {name}", ours, samples, TOLERANCE[subject]) for name, ours in walls.items())


def main(ghostrun: str, maps: str = "12") -> int:
    """Returns how many maps differ, as the exit code."""
    with tempfile.TemporaryDirectory() as folder:
        return [compare(ghostrun, seed, Path(folder)) for seed in range(int(maps))].count(False)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
