"""Small scenes of belts, pours and fluids, with chosen steps."""

import tempfile
from pathlib import Path

import numpy as np
from snapshots import cell_array, read_collection

G = 9.81
GLASS = "material.glass = { density = 2500, friction = 0.4 }\n"
FLOOR = 'body.floor = { material = "glass", shape = { type = "plane" } }\n'


def scene_file(scree, text):
    file = Path(tempfile.mkdtemp(dir=scree.scratch)) / "scene.toml"
    file.write_text(GLASS + "output.frame_interval = 0\n" + text)
    return file


def run(scree, text, *settings, **how):
    return scree.run(scene_file(scree, text), *settings, **how)


def one_grain(name, radius, position, more=""):
    layout = f"{{ origin = {list(position)}, spacing = [0, 0, 0], counts = [1, 1, 1] }}"
    return f'grains.{name} = {{ material = "glass", radius = {radius}, layout = {layout}{more} }}\n'


def box(low, high):
    return f'{{ type = "box", min = {list(low)}, max = {list(high)} }}'


def last_map(results, body):
    return list(read_collection(results.folder / "wall" / f"{body}.pvd").values())[-1]


def integral(wall, array):
    return np.dot(cell_array(wall, array), cell_array(wall, "area"))
