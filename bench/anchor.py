#!/usr/bin/env python3
"""Screws in the anchor of configs/anchor.toml with several torques, and pulls it out again.

The bed settles once. Each later stage is a `scree sweep`, whose cases branch from earlier ones, and
which leaves a table and a report in its folder. All figures, given and printed, are those of the
full-sized anchor: lengths go as `size`, times as its root, forces as its cube and torques as its
fourth power.
"""

import argparse
import csv
import json
import math
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from tiled_bed import REPOSITORY, add_program_option, output_of, read_rows

Row = dict[str, float]

STAGES = ("settling", "driving", "resting", "pulling")
ANCHOR, GUIDE = "body/anchor.csv", "joint/guide.csv"
SMALL_PULL = 300  # N, the paper's
WINCH_SPEED = 0.25  # m/s
WINCH_TIME = 1.2  # s; the force is a mean over its last two thirds
UNBOUNDED_PULL = 1e9  # N


@dataclass(frozen=True)
class Study:
    program: list[str]
    folder: Path
    size: float
    options: list[str]

    def call(self, command: str, name: str, stages: tuple[str, ...], *words: str) -> Path:
        """Runs only these stages, into a folder of that name."""
        skipped = [f"{stage}=0" for stage in STAGES if stage not in stages]
        scene, out = REPOSITORY / "configs" / "anchor.toml", self.folder / name
        options = [*self.options, *settings(f"size={self.size}", *skipped), *words]
        output_of([*self.program, command, scene, "--out", out, "--overwrite", *options])
        return out

    def sweep(self, name: str, stages: tuple[str, ...], *words: str) -> list[Path]:
        """The folders of its cases."""
        out = self.call("sweep", name, stages, *words)
        with (out / "sweep.csv").open(encoding="utf-8") as table:
            return [out / row["folder"] for row in csv.DictReader(table)]

    def drive(self, torques: list[float]) -> list[Path]:
        bed = self.call("run", "bed", ("settling",))
        varied = vary("parameters.torque", [f"{torque:.15g} * size^4" for torque in torques])
        return self.sweep("driven", ("driving", "resting"), varied, starting_from([bed]))

    def pull(self, name: str, starts: list[Path], forces: list[float]) -> list[Path]:
        varied = vary("parameters.pull", [f"{force:.15g} * size^3" for force in forces])
        return self.sweep(name, ("pulling",), starting_from(starts), varied)

    def winch(self, starts: list[Path]) -> list[Path]:
        """Draws the anchor out slowly and steadily."""
        winch = [f"winch_speed={WINCH_SPEED} * sqrt(size)", f"pulling={WINCH_TIME} * sqrt(size)"]
        words = settings(f"pull={UNBOUNDED_PULL}", *winch)
        return self.sweep("winched", ("pulling",), starting_from(starts), *words)

    def depth(self, run: Path) -> float:
        """Of the helix's lower end, at the end of a run."""
        return -read_rows(run / ANCHOR)[-1]["z"] / self.size

    def final_speed(self, run: Path) -> float:
        """Upwards, over the last quarter of a run."""
        rows = read_rows(run / ANCHOR)
        return fmean(row["vz"] for row in rows[3 * len(rows) // 4 :]) / math.sqrt(self.size)

    def winch_force(self, run: Path) -> float:
        """Along the shaft."""
        x, y, z = shaft_direction(read_rows(run / ANCHOR)[-1])
        rows = read_rows(run / GUIDE)
        steady = rows[len(rows) // 3 :]
        return fmean(x * row["fx"] + y * row["fy"] + z * row["fz"] for row in steady) / self.size**3


def settings(*parameters: str) -> list[str]:
    return [f"--set=parameters.{parameter}" for parameter in parameters]


def vary(key: str, values: list[str]) -> str:
    return f"--vary={key}={','.join(values)}"


def starting_from(runs: list[Path]) -> str:
    """In quotes, since a path may hold a comma."""
    return vary("start.from", [json.dumps(str(run), ensure_ascii=False) for run in runs])


def turns(run: Path) -> float:
    return abs(read_rows(run / GUIDE)[-1]["position"]) / (2 * math.pi)


def shaft_direction(pose: Row) -> tuple[float, float, float]:
    w, x, y, z = (pose[key] for key in ("qw", "qx", "qy", "qz"))
    return 2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)


def print_tables(study: Study, torques: list[float], pulls: list[float]) -> None:
    driven = study.drive(torques)
    stages = driven, study.winch(driven), study.pull("tugged", driven, [SMALL_PULL])
    print(f"| Torque, N m | Turns | Depth, m | Pull-out force, N | Rise under {SMALL_PULL} N, m |")
    print("|---" * 5 + "|")
    for torque, run, winched, tugged in zip(torques, *stages, strict=True):
        depth, force = study.depth(run), study.winch_force(winched)
        rise = depth - study.depth(tugged)
        print(f"| {torque:,g} | {turns(run):.1f} | {depth:.2f} | {force:,.0f} | {rise:.3f} |")
    if not pulls:
        return

    print(f"\n| Pull after {torques[-1]:,g} N m, N | Rise, m | Speed at the end, m/s |")
    print("|---" * 3 + "|", flush=True)
    for force, pulled in zip(pulls, study.pull("pulled", driven[-1:], pulls), strict=True):
        rise = study.depth(driven[-1]) - study.depth(pulled)
        print(f"| {force:,g} | {rise:.3f} | {study.final_speed(pulled):.3f} |")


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
    parser.add_argument("--ranks", type=int, default=1, help=f"to share the cases; {default}")
    parser.add_argument("--threads", default="1", help=default)
    parser.add_argument(
        "--out", type=Path, help="keeps the sweeps and their reports in this folder"
    )
    arguments = parser.parse_args()
    if not 0 < arguments.size < math.inf:
        sys.exit("--size must be above 0")
    if not all(0 <= load < math.inf for load in arguments.torques + arguments.pulls):
        sys.exit("--torques and --pulls must be 0 or more")

    options = [f"--threads={arguments.threads}", *(f"--set={each}" for each in arguments.set)]
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as scratch:
        folder = (arguments.out or Path(scratch)).resolve()
        launcher = ["mpirun", "-n", str(arguments.ranks)] if arguments.ranks > 1 else []
        study = Study([*launcher, str(arguments.program)], folder, arguments.size, options)
        print_tables(study, arguments.torques, arguments.pulls)


if __name__ == "__main__":
    main()
