"""What the benchmarks share: the yardstick's bed, tiled, as a scene; and timing Scree on it."""

import argparse
import csv
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[1]

Rows = list[dict[str, float]]

TILE_SIDE = 0.5  # m
PUSH_SWEEPS = 10

SCENE = """\
time = {{ step = 1e-3, end = 0 }}
solver = {{ iterations = {sweeps}, tolerance = 0, push_iterations = {push_sweeps} }}
material.glass = {{ density = 2500, friction = 0.4 }}
grains.bed = {{ material = "glass", file = "{grain_file}" }}
output = {{ frame_interval = 0, checkpoint_interval = 0 }}

[body.tank]
material = "glass"
shape = {{ type = "tank", size = [{length}, {width}, 1.0] }}
position = ["{length} / 2", "{width} / 2", 0]
"""

# Cores are chosen with taskset. Other MPIs ignore these settings.
OPEN_MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",  # the same for Open MPI 5
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
}


@dataclass(frozen=True)
class Span:
    """The steps that are timed, and those before them."""

    warm_up: int
    steps: int

    @property
    def run_lengths(self) -> tuple[int, int]:
        return self.warm_up, self.warm_up + self.steps


@dataclass(frozen=True)
class Timing:
    seconds: float  # of one whole step
    contacts: int  # at the end

    def __str__(self) -> str:
        return f"{1e3 * self.seconds:.1f} ms a step, {self.contacts} contacts"


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def add_program_option(parser: argparse.ArgumentParser) -> None:
    default = REPOSITORY / "build" / "scree"
    parser.add_argument("--program", type=Path, default=default, help="default: build/scree")


def argument_parser(
    description: str | None, repeats: bool = True, sweeps: bool = True
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="holds bed.cpp and bed20k.csv")
    add_program_option(parser)
    if sweeps:
        parser.add_argument("--sweeps", type=positive, default=100, help="default: %(default)s")
    if repeats:
        parser.add_argument("--repeats", type=positive, default=3, help="default: %(default)s")
    return parser


def usable_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0))


def pinned(core: int, *command: str | Path) -> list[str]:
    return ["taskset", "--cpu-list", str(core), *map(str, command)]


def read_rows(file: Path) -> Rows:
    with file.open() as lines:
        return [{key: float(cell) for key, cell in row.items()} for row in csv.DictReader(lines)]


def output_of(command: Sequence[str | Path], folder: Path | None = None) -> str:
    """Ends the benchmark if the command fails."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=OPEN_MPI_SETTINGS | dict(os.environ),
            capture_output=True,
            text=True,
        )
    except OSError as error:
        sys.exit(f"cannot start {command[0]}: {error.strerror}")
    if done.returncode != 0:
        sys.exit(f"status {done.returncode} from {' '.join(map(str, command))}\n{done.stderr}")
    return done.stdout


def milliseconds(seconds: float) -> str:
    return "fails" if seconds == math.inf else f"{1e3 * seconds:,.{0 if seconds >= 0.01 else 1}f}"


def read_bed(folder: Path) -> list[list[float]]:
    try:
        rows = (folder / "bed20k.csv").read_text().splitlines()[1:]
    except OSError as error:
        sys.exit(f"cannot read {error.filename}: {error.strerror}")
    return [[float(cell) for cell in row.split(",")] for row in rows]


def write_scene(
    bed: list[list[float]], along_x: int, along_y: int, sweeps: int, folder: Path
) -> Path:
    """The copies have the places and the order that bed.cpp gives them."""
    scene = folder / f"bed-{along_x}x{along_y}.toml"
    grain_file = scene.with_suffix(".csv")
    with grain_file.open("w") as file:
        file.write("x,y,z,r\n")
        for x, y, z, r in bed:
            for tile in range(along_x * along_y):
                row, column = divmod(tile, along_x)
                file.write(f"{x + column * TILE_SIDE},{y + row * TILE_SIDE},{z},{r}\n")
    scene.write_text(
        SCENE.format(
            sweeps=sweeps,
            push_sweeps=PUSH_SWEEPS,
            grain_file=grain_file.name,
            length=along_x * TILE_SIDE,
            width=along_y * TILE_SIDE,
        )
    )
    return scene


def run_scree(
    program: Path, scene: Path, steps: int, cores: Sequence[int], environment: Sequence[str] = ()
) -> dict[str, Any]:
    """Runs one rank of one thread on each core, and returns the summary."""
    with tempfile.TemporaryDirectory(dir=scene.parent) as out:
        options = ["--device=cpu", "--threads=1", "--quiet", f"--set=time.end={steps}e-3"]
        ranks = [
            pinned(core, "env", *environment, program, "run", scene, "--out", out, *options)
            for core in cores
        ]
        command = ranks[0]
        if len(ranks) > 1:
            command = ["mpirun", *[word for rank in ranks for word in (":", "-n", "1", *rank)][1:]]
        output_of(command)
        summary: dict[str, Any] = json.loads((Path(out) / "summary.json").read_text())
    return summary


def stepping_seconds(summary: dict[str, Any]) -> float:
    seconds = summary["seconds"]
    return float(seconds["total"] - seconds["setup"] - seconds["output"])


def scree_timing(shorter: dict[str, Any], longer: dict[str, Any]) -> Timing:
    """From the summaries of two runs, of which one went on for longer."""
    seconds = stepping_seconds(longer) - stepping_seconds(shorter)
    return Timing(seconds / (longer["steps"] - shorter["steps"]), longer["contacts"])
