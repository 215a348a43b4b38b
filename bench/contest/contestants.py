"""Runs a scene in each program. Only its steps are timed."""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tiled_bed import output_of, stepping_seconds

from contest.scenes import BRICK, FREQUENCY, Floats, Scene


@dataclass(frozen=True)
class Effort:
    step: float
    iterations: int = 0
    pushes: int = 0

    def __str__(self) -> str:
        counts = " + ".join(str(count) for count in (self.iterations, self.pushes) if count)
        return f"{1e3 * self.step:g} ms" + (f", {counts}" if counts else "")


@dataclass(frozen=True)
class Heat:
    """One run."""

    scene: Scene
    effort: Effort
    cores: list[int]
    folder: Path

    @property
    def steps(self) -> int:
        return round(self.scene.seconds / self.effort.step)

    def execute(self, *command: str | Path, by_ranks: bool) -> tuple[str, int]:
        """What it prints, and the peak memory of its largest process in bytes."""
        ranks = ["mpirun", "-n", str(len(self.cores))] if by_ranks and len(self.cores) > 1 else []
        # A child of this process would inherit its peak.
        gauge = ["/usr/bin/time", "--format=%M", f"--output={self.folder / 'peak.txt'}"]
        cores = ["taskset", "--cpu-list", ",".join(map(str, self.cores))]
        said = output_of([*gauge, *cores, *ranks, *command], self.folder)
        return said, 1024 * int((self.folder / "peak.txt").read_text())


@dataclass(frozen=True, eq=False)
class Finish:
    seconds: list[float]  # that had passed after each step, or only after the last
    peak_bytes: int
    end: Floats


def run_driver(driver: Path, heat: Heat) -> Finish:
    scene, effort = heat.scene, heat.effort
    numbers = [effort.step, heat.steps, effort.iterations, len(heat.cores), scene.density]
    numbers += [scene.friction, scene.side, scene.amplitude, FREQUENCY, *BRICK]
    header = " ".join(map(str, numbers))
    np.savetxt(heat.folder / "task.txt", scene.bodies, header=header, comments="")
    said, peak = heat.execute(driver, "task.txt", "end.csv", by_ranks=False)
    end = np.loadtxt(heat.folder / "end.csv", delimiter=",")
    return Finish([float(line) for line in said.split()], peak, end)


LAMMPS_INPUT = """\
units si
atom_style sphere
boundary s s s
newton off
comm_modify vel yes
read_data start.data
pair_style gran/{law}
pair_coeff * *
neighbor 0.001 bin
neigh_modify delay 0 every {interval}
timestep {step}
fix move all nve/sphere
fix weight all gravity 9.81 vector 0 0 -1
{walls}
run {steps}
write_dump all custom end.dump x y z vx vy vz modify sort id format float %.12g
"""


def run_lammps(program: Path, heat: Heat) -> Finish:
    scene, (x, y, z, radii) = heat.scene, heat.scene.bodies.T
    poisson = 0.3
    # A step ten times as long takes grains a thousand times as soft, and as well damped.
    softening = heat.effort.step / 2.5e-5
    shear = 1e9 / softening**3 / (2 * (1 + poisson))
    stiffnesses = f"{4 * shear / (3 * (1 - poisson))} {4 * shear / (2 - poisson)}"
    law = f"hertz/history {stiffnesses} {2e7 / softening**2} NULL {scene.friction} 1"
    planes = ["zplane 0 NULL"]
    if scene.side > 0:
        planes += [f"{axis}plane 0 {scene.side}" for axis in "xy"]
    shaking = f"wiggle x {scene.amplitude} {1 / FREQUENCY}" if scene.amplitude else ""
    walls = [f"fix {plane[0]} all wall/gran {law} {plane} {shaking}" for plane in planes]
    (heat.folder / "in.txt").write_text(
        LAMMPS_INPUT.format(
            interval=math.ceil(4 / softening),
            law=law,
            step=heat.effort.step,
            steps=heat.steps,
            walls="\n".join(walls),
        )
    )
    ends = zip("xyz", (x, y, z), strict=True)
    box = "".join(f"{a.min() - 1e-3} {a.max() + 1e-3} {n}lo {n}hi\n" for n, a in ends)
    header = f"spheres\n\n{len(x)} atoms\n1 atom types\n{box}\nAtoms\n"
    ones = np.ones_like(x)
    atoms = np.column_stack([ones.cumsum(), ones, 2 * radii, scene.density * ones, x, y, z])
    np.savetxt(heat.folder / "start.data", atoms, "%.12g", header=header, comments="")
    said, peak = heat.execute(program, "-in", "in.txt", "-log", "none", by_ranks=True)
    dump = np.loadtxt(heat.folder / "end.dump", skiprows=9)
    end = np.column_stack([dump[:, :3], ones, np.zeros((len(x), 3)), dump[:, 3:]])
    return Finish([float(re.findall(r"Loop time of (\S+)", said)[0])], peak, end)


SCREE_SCENE = """\
time = {{ step = {effort.step}, end = {scene.seconds} }}
material.solid = {{ density = {scene.density}, friction = {scene.friction} }}
grains.all = {{ material = "solid", file = "start.csv"{shape} }}
body.wall = {{ material = "solid", {wall} }}
output = {{ frame_interval = 0, checkpoint_interval = 0 }}

[solver]
iterations = {effort.iterations}
push_iterations = {effort.pushes}
damping = 0.05
"""


def write_scree_scene(heat: Heat) -> Path:
    scene, side = heat.scene, heat.scene.side
    wall = 'shape = { type = "plane" }'
    if side > 0:
        wall = f'shape = {{ type = "tank", size = [{side}, {side}, 2] }}, '
        wall += f"position = [{side / 2}, {side / 2}, 0], "
        wall += f'motion = {{ x = "{scene.amplitude} * (1 - cos({math.tau * FREQUENCY} * t))" }}'
    shape = f', shape = {{ type = "box", size = {list(BRICK)} }}' if scene.has_bricks else ""
    text = SCREE_SCENE.format(scene=scene, effort=heat.effort, shape=shape, wall=wall)
    (heat.folder / "scene.toml").write_text(text)
    names = "xyz" if scene.has_bricks else "xyzr"
    rows = scene.bodies[:, : len(names)]
    np.savetxt(heat.folder / "start.csv", rows, delimiter=",", header=",".join(names), comments="")
    return heat.folder / "scene.toml"


def run_scree(program: Path, heat: Heat) -> Finish:
    write_scree_scene(heat)
    options = ["--out=out", "--overwrite", "--device=cpu", "--threads=1", "--quiet"]
    _, peak = heat.execute(program, "run", "scene.toml", *options, by_ranks=True)
    summary = json.loads((heat.folder / "out" / "summary.json").read_text())
    end = np.loadtxt(
        heat.folder / "out" / "final.csv", delimiter=",", skiprows=1, usecols=range(2, 12)
    )
    return Finish([stepping_seconds(summary)], peak, end[: len(heat.scene.bodies)])
