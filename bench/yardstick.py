#!/usr/bin/env python3
"""Times Scree beside the yardstick, bed.cpp, on the same core and at no greater overlap."""

import argparse
import json
import re
import statistics
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import tiled_bed
from contest.contestants import Effort, Heat, run_scree
from contest.measures import sinking_of
from contest.scenes import Scene
from tiled_bed import TILE_SIDE, output_of, positive

RADIUS = 0.01  # m, by which bed.cpp divides its overlap

# Each pair has the yardstick's effort, and one with which Scree should do no worse.
PAIRS = [
    (Effort(1e-3, 50, 10), Effort(1e-3, 24, 6)),
    (Effort(4e-3, 170, 24), Effort(4e-3, 84, 16)),
]


@dataclass(frozen=True)
class Score:
    seconds: float
    contacts: int
    overlap: float  # % of RADIUS, the deepest at the end
    sinking: float  # mm


def time_yardstick(binary: Path, bed: Path, tiles: int, heat: Heat) -> Score:
    # The times that it prints leave out parts of the step, so it is timed from outside.
    effort, seconds = heat.effort, []
    for steps in (0, heat.steps):
        words = [effort.iterations, steps, f"tile={tiles}", f"push={effort.pushes}"]
        began = time.perf_counter()
        said, _ = heat.execute(binary, bed, *map(str, words), f"h={effort.step}", by_ranks=False)
        seconds.append(time.perf_counter() - began)
    [(contacts, overlap, rise)] = re.findall(r"\| n (\d+) ov max (\S+)% .* dz (\S+)", said)
    return Score(seconds[1] - seconds[0], int(contacts), float(overlap), -1e3 * float(rise))


def time_scree(program: Path, heat: Heat) -> Score:
    finish = run_scree(program, heat)
    summary = json.loads((heat.folder / "out" / "summary.json").read_text())
    overlap = 100 * summary["max_overlap"] / RADIUS
    sinking = 1e3 * sinking_of(heat.scene, finish.end)
    return Score(finish.seconds[-1], summary["contacts"], overlap, sinking)


def report(name: str, heat: Heat, scores: list[Score]) -> None:
    cost = statistics.median(score.seconds for score in scores) / heat.scene.seconds
    last = scores[-1]
    print(f"  {name} at {heat.effort}: {cost:,.1f} s a second, {last.contacts} contacts,", end=" ")
    print(f"overlap {last.overlap:.3f}%, sinks {last.sinking:.2f} mm", flush=True)


def compare(binary: Path, tiles: int, arguments: argparse.Namespace) -> None:
    bed = np.array(tiled_bed.read_bed(arguments.folder))
    shifts = np.array([[x, y, 0, 0] for y in range(tiles) for x in range(tiles)]) * TILE_SIDE
    seconds = arguments.seconds or (0.2 if tiles == 1 else 0.04)
    scene = Scene("bed", (bed[:, None] + shifts).reshape(-1, 4), seconds, tiles * TILE_SIDE)
    print(f"{len(scene.bodies)} spheres, {seconds:g} s", flush=True)
    for their_effort, our_effort in PAIRS:
        their_heat = Heat(scene, their_effort, [arguments.core], binary.parent)
        our_heat = replace(their_heat, effort=our_effort)
        theirs, ours = [], []
        for _ in range(arguments.repeats):
            file = arguments.folder.resolve() / "bed20k.csv"
            theirs.append(time_yardstick(binary, file, tiles, their_heat))
            ours.append(time_scree(arguments.program.resolve(), our_heat))
        report("yardstick", their_heat, theirs)
        report("Scree", our_heat, ours)
        ratio = statistics.median(a.seconds / b.seconds for a, b in zip(ours, theirs, strict=True))
        caveat = ", but with more overlap" if ours[0].overlap > theirs[0].overlap else ""
        print(f"  Scree / yardstick: {ratio:.2f} (median of {len(ours)}){caveat}", flush=True)


def main() -> None:
    parser = tiled_bed.argument_parser(__doc__, sweeps=False)
    parser.add_argument(
        "--tiles",
        type=positive,
        nargs="+",
        default=[1, 7],
        help="copies of the 20,000 spheres along x and y; default: 1 7",
    )
    parser.add_argument("--seconds", type=float, help="default: 0.2 for one tile, 0.04 for more")
    parser.add_argument(
        "--core", type=int, default=tiled_bed.usable_cores()[-1], help="default: the last"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as scratch:
        binary = Path(scratch) / "bed"
        source = arguments.folder / "bed.cpp"
        output_of(["g++", "-O3", "-march=native", "-std=c++20", source, "-o", binary])
        for tiles in arguments.tiles:
            compare(binary, tiles, arguments)


if __name__ == "__main__":
    main()
