"""The scenes of baseline.py. Each case writes its own into a folder, and says how to run them."""

import math
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np
import tiled_bed
from contest.contestants import Effort, Heat, write_scree_scene
from contest.scenes import Floats, all_scenes
from tiled_bed import REPOSITORY, TILE_SIDE


@dataclass(frozen=True)
class Trial:
    scene: Path
    effort: Effort
    seconds: float  # simulated
    shows_memory: bool = False
    # If there are any, one program runs both: the reference first. Each has its own settings.
    variants: dict[str, list[str]] = field(default_factory=dict)

    def settings(self, shorten: int) -> list[str]:
        """Every step takes all its sweeps, and writes only its row of steps.csv."""
        step = self.effort.step
        steps = math.ceil(round(self.seconds / step) / shorten)
        return [
            f"time={{ step = {step}, end = {steps * step:.12g} }}",
            f"output={{ frame_interval = 0, checkpoint_interval = 0, series_interval = {step} }}",
            "solver.tolerance=0",
            f"solver.iterations={self.effort.iterations}",
            f"solver.min_iterations={self.effort.iterations}",
            f"solver.push_iterations={self.effort.pushes}",
        ]


# Takes the folder of bed20k.csv, and the folder to write to.
Case = Callable[[Path, Path], list[Trial]]


def from_contest(name: str, *efforts: Effort) -> Case:
    def write(yardstick: Path, folder: Path) -> list[Trial]:
        scenes = all_scenes(np.array(tiled_bed.read_bed(yardstick)), TILE_SIDE)
        [scene] = [scene for scene in scenes if scene.name == name]
        file = write_scree_scene(Heat(scene, efforts[0], [], folder))
        return [Trial(file, effort, scene.seconds) for effort in efforts]

    return write


def from_configs(name: str, effort: Effort, seconds: float) -> Case:
    def write(_yardstick: Path, folder: Path) -> list[Trial]:
        return [Trial(Path(shutil.copy(REPOSITORY / "configs" / name, folder)), effort, seconds)]

    return write


def million(yardstick: Path, folder: Path) -> list[Trial]:
    """The smaller bed of growth.py."""
    effort = Effort(1e-3, 100, 10)
    scene = tiled_bed.write_scene(tiled_bed.read_bed(yardstick), 5, 10, effort.iterations, folder)
    return [Trial(scene, effort, 10 * effort.step, shows_memory=True)]


def write_grains(file: Path, header: str, *columns: Floats) -> None:
    np.savetxt(file, np.column_stack(columns), "%.17g", ",", header=header, comments="")


def write_revolved_stl(file: Path, profile: list[list[float]], sectors: int, rings: int) -> None:
    """Each segment of the profile becomes `rings` bands of 2 * `sectors` triangles."""
    outline = [np.linspace(a, b, rings, endpoint=False) for a, b in pairwise(profile)]
    r, z = np.vstack([*outline, profile[-1]]).T[:, :, None]
    # The last sector ends on the first one's corners exactly.
    angles = math.tau * (np.arange(sectors + 1) % sectors) / sectors
    corners = np.stack(np.broadcast_arrays(r * np.cos(angles), r * np.sin(angles), z), axis=-1)
    a, b, c, d = corners[:-1, :-1], corners[:-1, 1:], corners[1:, 1:], corners[1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)
    facet = "facet normal 0 0 0\nouter loop\n" + "vertex {} {} {}\n" * 3 + "endloop\nendfacet\n"
    facets = "".join(facet.format(*triangle.flat) for triangle in triangles)
    file.write_text(f"solid hopper\n{facets}endsolid hopper\n")


HOPPER = """\
material.glass = {{ density = 2500, friction = 0.4 }}
body.hopper = {{ material = "glass", shape = {{ type = "revolved", profile = {profile} }} }}
grains.bed = {{ material = "glass", file = "start.csv" }}
sink.below.region = {{ type = "box", min = [-1, -1, -1], max = [1, 1, -0.1] }}
"""


def hopper(yardstick: Path, folder: Path) -> list[Trial]:
    """What fits of the settled bed drains from a cone with a cylinder on top."""
    bed = np.array(tiled_bed.read_bed(yardstick))
    bed[:, :2] -= TILE_SIDE / 2
    depth = float((bed[:, 2] + bed[:, 3]).max())
    outlet, width, cone = 0.07, TILE_SIDE / 2, 0.3
    profile = [[outlet, 0], [width, cone], [width, depth + 0.1]]
    x, y, z, radii = bed.T
    slope = (width - outlet) / cone
    # The facets lie within 0.2 mm of the round wall.
    from_cone = (outlet + slope * z - np.hypot(x, y)) / math.hypot(1, slope)
    fits = np.minimum(from_cone, width - np.hypot(x, y)) > radii + 2e-4
    write_grains(folder / "start.csv", "x,y,z,r", bed[fits])
    write_revolved_stl(folder / "hopper.stl", profile, sectors=96, rings=8)
    (folder / "scene.toml").write_text(HOPPER.format(profile=profile))
    on_mesh = ['body.hopper.shape={ type = "mesh", file = "hopper.stl" }']
    on_mesh += ["material.glass.rolling_friction=0.1"]
    variants = {"revolved": [], "mesh": on_mesh}
    return [Trial(folder / "scene.toml", Effort(1e-3, 40, 10), 0.3, variants=variants)]


CASES: dict[str, Case] = {
    "rest": from_contest("rest", Effort(1e-3, 24, 6), Effort(5e-3, 70, 12)),
    "shaken": from_contest("shaken", Effort(2e-3, 40, 10)),
    "column": from_contest("column", Effort(2e-3, 20, 6)),
    "gas": from_contest("gas", Effort(1e-3, 20, 6)),
    "million": million,
    "bricks": from_configs("brick-wall.toml", Effort(1e-2, 100, 10), 3),
    "ellipsoids": from_configs("ellipsoids.toml", Effort(5e-4, 100, 10), 0.8),
    "hopper": hopper,
}
