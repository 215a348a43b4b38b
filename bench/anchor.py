#!/usr/bin/env python3
"""Screws in the anchor of configs/anchor.toml with several torques, and pulls it out again.

The bed settles once, and every other run branches from an earlier one. All figures, given and
printed, are those of the full-sized anchor: lengths go as `size`, times as its root, forces as its
cube and torques as its fourth power.
"""

import argparse
import math
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from tiled_bed import REPOSITORY, add_program_option, output_of, read_rows

Row = dict[str, float]

STAGES = ("settling", "driving", "resting", "pulling")
SMALL_PULL = 300  # N, the paper's
WINCH_SPEED = 0.25  # m/s
WINCH_TIME = 1.2  # s; the force is a mean over its last two thirds
UNBOUNDED_PULL = 1e9  # N


@dataclass(frozen=True)
class Study:
    program: Path
    folder: Path
    size: float
    options: list[str]

    def run(self, name: str, start: str | None, stages: tuple[str, ...], *parameters: str) -> None:
        """Runs only these stages, from the end of the run `start`."""
        skipped = [f"{stage}=0" for stage in STAGES if stage not in stages]
        command = [self.program, "run", REPOSITORY / "configs" / "anchor.toml", *self.options]
        command += ["--out", self.folder / name, "--overwrite"]
        command += [f"--set=parameters.{p}" for p in (f"size={self.size}", *skipped, *parameters)]
        if start:
            command.append(f"--set=start.from={self.folder / start}")
        output_of([str(word) for word in command])

    def series(self, name: str, file: str) -> list[Row]:
        return read_rows(self.folder / name / file)

    def depth(self, name: str) -> float:
        """Of the helix's lower end, at the end of a run."""
        return -self.series(name, "body/anchor.csv")[-1]["z"] / self.size

    def drive(self, torque: float) -> str:
        name = f"torque-{torque:g}"
        self.run(name, "bed", ("driving", "resting"), f"torque={torque} * size^4")
        return name

    def turns(self, name: str) -> float:
        return abs(self.series(name, "joint/guide.csv")[-1]["position"]) / (2 * math.pi)

    def pull(self, start: str, force: float) -> tuple[float, float]:
        """How far a constant force lifts the anchor, and its speed over the last quarter."""
        name = f"{start}-pull-{force:g}"
        self.run(name, start, ("pulling",), f"pull={force} * size^3")
        rows = self.series(name, "body/anchor.csv")
        speed = fmean(row["vz"] for row in rows[3 * len(rows) // 4 :]) / math.sqrt(self.size)
        return self.depth(start) - self.depth(name), speed

    def pull_out_force(self, start: str) -> float:
        """What it takes, along the shaft, to draw the anchor slowly and steadily."""
        name = f"{start}-winch"
        winch = [f"winch_speed={WINCH_SPEED} * sqrt(size)", f"pulling={WINCH_TIME} * sqrt(size)"]
        self.run(name, start, ("pulling",), f"pull={UNBOUNDED_PULL}", *winch)
        x, y, z = shaft_direction(self.series(name, "body/anchor.csv")[-1])
        rows = self.series(name, "joint/guide.csv")
        steady = rows[len(rows) // 3 :]
        return fmean(x * row["fx"] + y * row["fy"] + z * row["fz"] for row in steady) / self.size**3


def shaft_direction(pose: Row) -> tuple[float, float, float]:
    w, x, y, z = (pose[key] for key in ("qw", "qx", "qy", "qz"))
    return 2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)


def print_tables(study: Study, torques: list[float], pulls: list[float]) -> None:
    study.run("bed", None, ("settling",))
    print(f"| Torque, N m | Turns | Depth, m | Pull-out force, N | Rise under {SMALL_PULL} N, m |")
    print("|---" * 5 + "|")
    for torque in torques:
        driven = study.drive(torque)
        cells = [f"{torque:,g}", f"{study.turns(driven):.1f}", f"{study.depth(driven):.2f}"]
        cells += [
            f"{study.pull_out_force(driven):,.0f}",
            f"{study.pull(driven, SMALL_PULL)[0]:.3f}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)

    if pulls:
        print(f"\n| Pull after {torques[-1]:,g} N m, N | Rise, m | Speed at the end, m/s |")
        print("|---" * 3 + "|")
    for force in pulls:
        rise, speed = study.pull(driven, force)
        print(f"| {force:,g} | {rise:.3f} | {speed:.3f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    default = "default: %(default)s"
    parser.add_argument("--size", type=float, default=0.4, help=f"1 is the paper's; {default}")
    torques, pulls = [0, 200, 400, 600, 1000], [1200, 1600, 2000, 2400]
    parser.add_argument("--torques", type=float, nargs="+", default=torques, help=f"N m; {default}")
    about = f"N, each tried after the last torque; {default}"
    parser.add_argument("--pulls", type=float, nargs="*", default=pulls, help=about)
    about = "changes the scene, as for scree run"
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=about)
    parser.add_argument("--threads", default="1", help=default)
    parser.add_argument("--out", type=Path, help="keeps the runs in this folder")
    arguments = parser.parse_args()
    if not 0 < arguments.size < math.inf:
        sys.exit("--size must be above 0")
    if not all(0 <= load < math.inf for load in arguments.torques + arguments.pulls):
        sys.exit("--torques and --pulls must be 0 or more")

    options = [f"--threads={arguments.threads}", *(f"--set={each}" for each in arguments.set)]
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as scratch:
        folder = (arguments.out or Path(scratch)).resolve()
        study = Study(arguments.program, folder, arguments.size, options)
        print_tables(study, arguments.torques, arguments.pulls)


if __name__ == "__main__":
    main()
