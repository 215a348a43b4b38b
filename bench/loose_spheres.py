"""What the benchmarks of detection share: random spheres as a scene, and timing a search."""

import random
import re
import resource
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tiled_bed import output_of, pinned, usable_cores

SCENE = """\
time = { step = 1e-3, end = 0 }
world.gravity = [0, 0, 0]
material.glass = { density = 2500, friction = 0.4 }
grains.loose = { material = "glass", file = "spheres.csv" }
"""


@dataclass(frozen=True)
class Seconds:
    """Of CPU time, the system's included."""

    detection: float  # from spheres in memory to contacts in memory
    command: float

    def __str__(self) -> str:
        return f"{self.detection:.2f} s to detect, {self.command:.2f} s in all"


def least(runs: Sequence[Seconds]) -> Seconds:
    """A virtual machine can take longer to hand out fresh memory than the search takes."""
    return min(runs, key=lambda run: run.command)


def write_scene(radii: Iterable[float], side: float, folder: Path) -> Path:
    """The centres are uniform in a cube, so spheres may graze, overlap or hold each other."""
    uniform = random.Random(2).uniform
    with (folder / "spheres.csv").open("w") as file:
        file.write("x,y,z,r\n")
        for radius in radii:
            x, y, z = (uniform(0, side) for _ in range(3))
            file.write(f"{x:.9f},{y:.9f},{z:.9f},{radius:.9f}\n")
    scene = folder / "spheres.toml"
    scene.write_text(SCENE)
    return scene


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_search(command: Sequence[str | Path]) -> Seconds:
    """The program times its detection by the clock, so that is taken as a share of the run."""
    began, before = time.perf_counter(), cpu_seconds_of_children()
    report = output_of(pinned(usable_cores()[-1], *command))
    seconds = cpu_seconds_of_children() - before
    share = float(re.findall(r"Detection took (\S+) s", report)[0]) / (time.perf_counter() - began)
    return Seconds(share * seconds, seconds)


def time_scree(program: Path, scene: Path, out: Path) -> Seconds:
    options = [f"--out={out}", "--overwrite", "--device=cpu", "--threads=1"]
    return time_search([program, "contacts", scene, *options])
