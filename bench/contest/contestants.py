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
    """Without a step, Scree has its default settings."""

    step: float = 0
    iterations: int = 0
    pushes: int = 0
    skin: float = 0  # m, of LAMMPS's neighbour lists

    def __str__(self) -> str:
        counts = " + ".join(str(count) for count in (self.iterations, self.pushes) if count)
        skin = f"skin {1e3 * self.skin:g} mm" if self.skin else ""
        parts = [f"{1e3 * self.step:g} ms", counts, skin]
        return ", ".join(filter(None, parts)) if self.step else "defaults"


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
boundary {boundary}
newton off
comm_modify vel yes
read_data start.data
{forces}
neighbor {skin} bin
neigh_modify delay 0 every {interval}
timestep {step}
fix move all nve/sphere
variable size equal lx+ly+lz
fix blown_up all halt 100 v_size > 20 error hard
run {steps}
write_dump all custom end.dump x y z vx vy vz modify sort id format float %.12g
"""
YOUNG, POISSON = 1e9, 0.3


def lammps_law(modulus: float, restitution: float, friction: float, poisson: float = 0.2) -> str:
    """Its dashpot is weak by a factor of √2: asked for 0.9, two spheres part at 0.928."""
    normal = f"hertz/material {modulus} {restitution ** math.sqrt(2)} {poisson}"
    return f"{normal} tangential mindlin NULL 1 {friction} damping tsuji"


def lammps_forces(scene: Scene) -> list[str]:
    """`gran/hertz/history` is its quickest style for this law, but has no set restitution."""
    if scene.is_gas:
        law = lammps_law(YOUNG, scene.restitution, scene.friction, POISSON)
        return ["pair_style granular", f"pair_coeff * * {law}"]
    shear = YOUNG / (2 * (1 + POISSON))
    stiffnesses = f"{4 * shear / (3 * (1 - POISSON))} {4 * shear / (2 - POISSON)}"
    law = f"hertz/history {stiffnesses} 2e7 NULL {scene.friction} 1"
    planes = ["zplane 0 NULL"]
    if scene.side > 0:
        planes += [f"{axis}plane 0 {scene.side}" for axis in "xy"]
    shaking = f"wiggle x {scene.amplitude} {1 / FREQUENCY}" if scene.amplitude else ""
    walls = [f"fix {plane[0]} all wall/gran {law} {plane} {shaking}" for plane in planes]
    weight = "fix weight all gravity 9.81 vector 0 0 -1"
    return [f"pair_style gran/{law}", "pair_coeff * *", weight, *walls]


def write_lammps_data(scene: Scene, file: Path) -> None:
    x, y, z, radii = scene.bodies.T
    ends = [
        (0, scene.side) if scene.is_gas else (a.min() - 1e-3, a.max() + 1e-3) for a in (x, y, z)
    ]
    box = "".join(f"{lo} {hi} {n}lo {n}hi\n" for n, (lo, hi) in zip("xyz", ends, strict=True))
    header = f"spheres\n\n{len(x)} atoms\n1 atom types\n{box}\nAtoms\n"
    ones = np.ones_like(x)
    atoms = np.column_stack([ones.cumsum(), ones, 2 * radii, scene.density * ones, x, y, z])
    with file.open("w") as data:
        np.savetxt(data, atoms, "%.12g", header=header, comments="")
        if scene.velocities is not None:
            rows = np.column_stack([ones.cumsum(), scene.velocities, np.zeros((len(x), 3))])
            np.savetxt(data, rows, "%.12g", header="\nVelocities\n", comments="")


def run_lammps(program: Path, heat: Heat) -> Finish:
    scene, effort = heat.scene, heat.effort
    (heat.folder / "in.txt").write_text(
        LAMMPS_INPUT.format(
            boundary="p p p" if scene.is_gas else "s s s",
            forces="\n".join(lammps_forces(scene)),
            skin=effort.skin,
            # It looks whether its lists hold as often as 3 m/s would use up a third of the skin.
            interval=max(math.floor(effort.skin / (9 * effort.step)), 1),
            step=effort.step,
            steps=heat.steps,
        )
    )
    write_lammps_data(scene, heat.folder / "start.data")
    said, peak = heat.execute(program, "-in", "in.txt", "-log", "none", by_ranks=True)
    dump = np.loadtxt(heat.folder / "end.dump", skiprows=9)
    end = np.column_stack([dump[:, :3], np.tile([1, 0, 0, 0], (len(dump), 1)), dump[:, 3:]])
    return Finish([float(re.findall(r"Loop time of (\S+)", said)[0])], peak, end)


SCREE_SCENE = """\
time = {{ {step}end = {scene.seconds} }}
grains.all = {{ material = "solid", file = "start.csv"{shape} }}
output = {{ frame_interval = 0, checkpoint_interval = 0 }}
{surroundings}

[material.solid]
density = {scene.density}
friction = {scene.friction}
restitution = {scene.restitution}

[solver]
sleep = false  # as in the peers
"""
SCREE_BUDGET = """\
iterations = {effort.iterations}
push_iterations = {effort.pushes}
damping = 0.05
"""


def scree_surroundings(scene: Scene) -> str:
    side = scene.side
    if scene.is_gas:
        cell = ", ".join(f"{axis} = [0, {side}]" for axis in "xyz")
        return f"world = {{ gravity = [0, 0, 0], periodic = {{ {cell} }} }}"
    wall = 'shape = { type = "plane" }'
    if side > 0:
        wall = f'shape = {{ type = "tank", size = [{side}, {side}, 2] }}, '
        wall += f"position = [{side / 2}, {side / 2}, 0], "
        wall += f'motion = {{ x = "{scene.amplitude} * (1 - cos({math.tau * FREQUENCY} * t))" }}'
    return f'body.wall = {{ material = "solid", {wall} }}'


def write_scree_scene(heat: Heat) -> Path:
    scene, effort = heat.scene, heat.effort
    text = SCREE_SCENE.format(
        scene=scene,
        step=f"step = {effort.step}, " if effort.step else "",
        shape=f', shape = {{ type = "box", size = {list(BRICK)} }}' if scene.has_bricks else "",
        surroundings=scree_surroundings(scene),
    )
    budget = SCREE_BUDGET.format(effort=effort) if effort.iterations else ""
    (heat.folder / "scene.toml").write_text(text + budget)
    names = [*"xyz"] if scene.has_bricks else [*"xyzr"]
    rows = scene.bodies[:, : len(names)]
    if scene.velocities is not None:
        names, rows = [*names, "vx", "vy", "vz"], np.hstack([rows, scene.velocities])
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
