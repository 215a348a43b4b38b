"""Runs an experiment in LAMMPS, with Hertz and Mindlin's law, from the grains of a run."""

from pathlib import Path

import numpy as np
from contest import install
from tiled_bed import output_of

from validation.findings import Floats
from validation.lab import Lab, Run

SCRIPT = """\
units si
atom_style sphere
boundary {boundary}
newton off
comm_modify vel yes
read_data start.data
pair_style granular
fix move all nve/sphere
{commands}
"""


def write_data(file: Path, start: Run, tables: dict[str, str], box: list[list[float]]) -> None:
    """Each grains table, which `tables` maps to its material, is a type."""
    atoms, velocities = [], []
    for kind, (table, material) in enumerate(tables.items(), 1):
        grains = start.results.final(table)
        ids, ones = grains["id"] + 1.0, np.ones(len(grains["id"]))
        density = start.key(f"material.{material}.density")
        places = [grains[axis] for axis in "xyz"]
        atoms.append(np.column_stack([ids, kind * ones, 2 * grains["r"], density * ones, *places]))
        velocities.append(np.column_stack([ids, *(grains[v + a] for v in "vw" for a in "xyz")]))
    sides = "".join(f"{lo} {hi} {n}lo {n}hi\n" for n, (lo, hi) in zip("xyz", box, strict=True))
    header = f"spheres\n\n{sum(map(len, atoms))} atoms\n{len(atoms)} atom types\n{sides}\nAtoms\n"
    with file.open("w") as data:
        np.savetxt(data, np.vstack(atoms), "%.12g", header=header, comments="")
        np.savetxt(data, np.vstack(velocities), "%.12g", header="\nVelocities\n", comments="")


def run(
    lab: Lab,
    start: Run,
    tables: dict[str, str],
    box: list[list[float]],
    boundary: str,
    commands: str,
) -> Path:
    """Returns its folder. It is not run again unless the script or the `start` has changed."""
    folder = lab.folder / f"{start.name}-lammps"
    script = SCRIPT.format(boundary=boundary, commands=commands)
    script += f"# {start.results.summary()['state_hash']}\n"
    done = folder / "done.txt"
    if not done.exists() or done.read_text() != script:
        print(f"Running {folder.name}", flush=True)
        folder.mkdir(exist_ok=True)
        write_data(folder / "start.data", start, tables, box)
        (folder / "in.txt").write_text(script)
        output_of([install.lammps(), "-in", "in.txt"], folder)
        done.write_text(script)
    return folder


def snapshots(dump: Path) -> list[Floats]:
    """The rows of each."""
    parts = dump.read_text().split("ITEM: TIMESTEP")[1:]
    return [np.loadtxt(part.split("ITEM: ATOMS")[1].splitlines()[1:]) for part in parts]
