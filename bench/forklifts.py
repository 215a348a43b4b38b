#!/usr/bin/env python3
"""Sets the forklift's joint error, and the step of 1,600 forklifts, beside the published ones."""

import argparse
import json
import resource
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from tiled_bed import (
    REPOSITORY,
    add_program_option,
    output_of,
    positive,
    read_rows,
    stepping_seconds,
)

# Tasora and Anitescu, "A matrix-free cone complementarity approach for solving large-scale,
# nonsmooth, rigid body dynamics".
PUBLISHED_ERROR = {20: 0.031, 80: 0.006}  # mm, by sweeps
PUBLISHED_STEP = {400: 174, 800: 347, 1200: 526, 1600: 750}  # ms to detect and solve, by trucks

COLUMNS = 40
# The 100 steps in which the trucks, with their pallets aloft, set off into the turn.
START, END = 1.0, 1.5


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(program: Path, scene: str, out: Path, *settings: str, ranks: int = 1) -> dict[str, Any]:
    """Goes on from what `out` holds. Returns the summary, with the CPU time of all ranks added."""
    command: list[str | Path] = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
    command += [program, "run", REPOSITORY / "configs" / f"{scene}.toml", "--out", out]
    command += ["--resume", "--device=cpu", "--threads=1", "--quiet"]
    command += [f"--set={setting}" for setting in ("output.frame_interval=0", *settings)]
    before = children_cpu_seconds()
    output_of(command)
    summary: dict[str, Any] = json.loads((out / "summary.json").read_text())
    return summary | {"cpu_seconds": children_cpu_seconds() - before}


def print_errors(program: Path, folder: Path) -> None:
    print("| Sweeps | Load, kg | Joint error, mm | Published, mm | Largest overlap, mm |")
    print("|---" * 5 + "|")
    for sweeps, published in PUBLISHED_ERROR.items():
        for load in (0, 500):
            settings = (f"solver.iterations={sweeps}", f"parameters.load={load}")
            out = folder / f"one-{sweeps}-{load}"
            error = 1e3 * run(program, "forklift", out, *settings)["max_joint_error"]
            overlap = 1e3 * max(row["max_overlap"] for row in read_rows(out / "steps.csv"))
            print(f"| {sweeps} | {load} | {error:.2g} | {published} | {overlap:.2g} |", flush=True)


def print_times(program: Path, folder: Path, trucks: int, rank_counts: list[int]) -> None:
    def run_to(end: float, out: Path, ranks: int) -> dict[str, Any]:
        size = (f"parameters.columns={COLUMNS}", f"parameters.rows={trucks // COLUMNS}")
        return run(program, "forklifts-1600", out, *size, f"time.end={end}", ranks=ranks)

    print(f"\n{trucks} trucks; the published step is {PUBLISHED_STEP[trucks]} ms.\n")
    print("| Ranks | Contacts | Detect, ms | Solve | Step | CPU time of a step |", end="")
    print(" MB a rank | Joint error, mm |")
    print("|---" * 8 + "|", flush=True)
    run_to(START, folder / "lifted", 1)
    hashes = set()
    for index, ranks in enumerate(rank_counts):
        out = shutil.copytree(folder / "lifted", folder / f"timed-{index}")
        idle = run_to(START, out, ranks)  # what it costs to start and to stop
        timed = run_to(END, out, ranks)
        steps = timed["steps"] - timed["first_step"]
        seconds = [timed["seconds"]["detect"], timed["seconds"]["solve"], stepping_seconds(timed)]
        seconds.append(timed["cpu_seconds"] - idle["cpu_seconds"])
        cells = [str(ranks), f"{timed['contacts']:,}", *(f"{1e3 * s / steps:.0f}" for s in seconds)]
        cells.append(f"{timed['peak_bytes'] / ranks / 1e6:.0f}")
        print(f"| {' | '.join(cells)} | {1e3 * timed['max_joint_error']:.2g} |", flush=True)
        hashes.add(timed["state_hash"])
    if len(hashes) > 1:
        sys.exit(f"the state hash depends on the ranks: {sorted(hashes)}")
    print(f"\nEvery run ends with the state hash {hashes.pop()}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument(
        "--trucks", type=int, choices=PUBLISHED_STEP, default=1600, help="default: %(default)s"
    )
    parser.add_argument("--ranks", type=positive, nargs="+", default=[1, 2], help="default: 1 2")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as folder:
        print_errors(arguments.program, Path(folder))
        print_times(arguments.program, Path(folder), arguments.trucks, arguments.ranks)


if __name__ == "__main__":
    main()
