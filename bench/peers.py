#!/usr/bin/env python3
"""Runs the same scenes in LAMMPS, Bullet, Chrono and Scree, in turn, on one core and on two.

It installs the peers from their packages. docs/validation/peers.md has the method and the results.
"""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import tiled_bed
from contest import install
from contest.contestants import Effort, Finish, Heat, run_driver, run_lammps, run_scree
from contest.measures import Quality, quality_of
from contest.scenes import Floats, Scene, all_scenes

Run = Callable[[Heat], Finish]

PEERS = ("LAMMPS", "Bullet", "Chrono")
# Of the rigid peers: for spheres, and for bricks.
RIGID_EFFORTS = Effort(1e-3, 100), Effort(1e-2, 100)
# The first of each is safe, and shows what a stable run gives.
LAMMPS_STEPS = (2.5e-5, 4e-5, 5e-5, 6.25e-5, 8e-5, 1e-4)
LAMMPS_SKINS = (1e-3, 5e-4, 2e-3, 4e-3)

# Settings for Scree that are picked by hand, to see what its defaults cost.
MOVING = [(2, 20, 6), (2, 30, 10), (2, 40, 10), (2, 60, 16), (4, 70, 20), (1, 40, 16)]
LADDERS = {  # ms, sweeps, pushes
    "rest": [(5, 50, 10), (5, 70, 12), (4, 60, 10), (4, 80, 16), (2, 60, 16)],
    "shaken": MOVING,
    "column": MOVING,
    "gas": [(1, 2, 4), (1, 10, 10), (2, 10, 10), (4, 10, 10)],
    "bricks": [(10, sweeps, 10) for sweeps in (30, 50, 100, 200, 400, 800)],
}


@dataclass(frozen=True)
class Score:
    effort: Effort
    cost: float  # seconds for each simulated second, on one core
    quality: Quality
    finish: Finish


def score(run: Run, heat: Heat, repeats: int = 1) -> Score:
    finishes = [run(heat) for _ in range(repeats)]
    cost = statistics.median(finish.seconds[-1] for finish in finishes) / heat.scene.seconds
    return Score(heat.effort, cost, quality_of(heat.scene, finishes[0].end), finishes[0])


def cost_on_two(run: Run, heat: Heat, alone: Score, cores: list[int]) -> float:
    """A program that times each of its steps is spared all but the first tenth of them."""
    heat = replace(heat, effort=alone.effort, cores=cores)
    if len(alone.finish.seconds) == 1:
        return run(heat).seconds[-1] / heat.scene.seconds
    brief = run(replace(heat, scene=replace(heat.scene, seconds=heat.scene.seconds / 10))).seconds
    return alone.cost * brief[-1] / alone.finish.seconds[len(brief) - 1]


def print_row(name: str, result: Score, on_two: float | None, ratios: str = "") -> None:
    quality = result.quality
    cells = [name, str(result.effort), f"{result.cost:,.1f}", f"{on_two:,.1f}" if on_two else ""]
    cells += [f"{result.finish.peak_bytes / 1e6:.0f}", f"{100 * quality.overlap:.3f}"]
    cells += [f"{1e3 * quality.sinking:.2f}", f"{1e3 * quality.speed:,.1f}", ratios]
    print(f"| {' | '.join(cells)} |", flush=True)


def quickest_lammps(run: Run, heat: Heat) -> Score:
    """At its longest step that leaves the result as it is, and then with its quickest skin."""
    safe = best = score(run, replace(heat, effort=Effort(LAMMPS_STEPS[0], skin=LAMMPS_SKINS[0])))

    def if_stable(effort: Effort) -> Score | None:
        try:
            trial = score(run, replace(heat, effort=effort))
        except SystemExit:  # it has blown up, and lost its grains
            return None
        return trial if trial.quality.is_like(safe.quality) else None

    for step in LAMMPS_STEPS[1:]:
        if (longer := if_stable(replace(best.effort, step=step))) is None:
            break
        best = longer
    trials = [if_stable(replace(best.effort, skin=skin)) for skin in LAMMPS_SKINS[1:]]
    return min([best, *filter(None, trials)], key=lambda each: each.cost)


def compete(scene: Scene, peers: dict[str, Run], ours: Run, cores: list[int], folder: Path) -> None:
    print(f"\n**{scene.name}**: {len(scene.bodies):,} bodies, {scene.seconds:g} s\n")
    print("| | Step, sweeps | One core | Two | MB | Overlap, % | Sinks, mm | Speed, mm/s | Ratio |")
    print("|---" * 9 + "|", flush=True)
    heat = Heat(scene, Effort(), cores[-1:], folder)
    has_two = len(cores) > 1
    default = score(ours, heat, repeats=3)
    our_two = cost_on_two(ours, heat, default, cores) if has_two else None
    print_row("Scree", default, our_two)
    efforts = [Effort(ms / 1e3, sweeps, pushes) for ms, sweeps, pushes in LADDERS[scene.name]]
    ladder = [score(ours, replace(heat, effort=effort)) for effort in efforts]

    for name, run in peers.items():
        if scene.has_bricks if name == "LAMMPS" else scene.is_gas:
            continue
        if name == "LAMMPS":
            theirs = quickest_lammps(run, heat)
        else:
            theirs = score(run, replace(heat, effort=RIGID_EFFORTS[scene.has_bricks]))
        # Debian's Bullet is built without threads.
        two = cost_on_two(run, heat, theirs, cores) if has_two and name != "Bullet" else None
        ratios = f"{theirs.cost / default.cost:.1f}"
        if our_two:
            ratios += f"; {(two or theirs.cost) / our_two:.1f}"
        is_fair = default.quality.is_no_worse_than(theirs.quality, scene)
        print_row(name, theirs, two, ratios + ("" if is_fair else ", but Scree is less exact"))

        good = [each for each in ladder if each.quality.is_no_worse_than(theirs.quality, scene)]
        if good:
            best = min(good, key=lambda each: each.cost)
            print_row("Scree, hand-tuned", best, None, f"{best.cost / default.cost:.1f}")


def pour_bed(program: Path) -> Floats:
    scene = tiled_bed.REPOSITORY / "bench" / "scenes" / "poured-bed.toml"
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as out:
        tiled_bed.output_of([program, "run", scene, "--out", out, "--quiet"])
        final = np.genfromtxt(Path(out) / "final.csv", delimiter=",", names=True)
    return np.column_stack([final[column] for column in "xyzr"])[final["r"] > 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="with a bed20k.csv; default: pour one")
    tiled_bed.add_program_option(parser)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--scenes", nargs="+", choices=LADDERS)
    parser.add_argument("--cores", type=int, choices=(1, 2), default=2, help="at most")
    parser.add_argument("--tools", type=Path, default=tiled_bed.REPOSITORY / "build" / "peers")
    arguments = parser.parse_args()
    folder = arguments.folder
    bed = np.array(tiled_bed.read_bed(folder)) if folder else pour_bed(arguments.program)

    install.install_with_apt("time", "/usr/bin/time")
    tools = arguments.tools.resolve()
    tools.mkdir(parents=True, exist_ok=True)
    makers: dict[str, Callable[[], Run]] = {
        "LAMMPS": lambda: partial(run_lammps, install.lammps()),
        "Bullet": lambda: partial(run_driver, install.bullet(tools)),
        "Chrono": lambda: partial(run_driver, install.chrono(tools)),
    }
    peers = {name: makers[name]() for name in arguments.peers}
    ours = partial(run_scree, arguments.program.resolve())
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as scratch:
        for scene in all_scenes(bed, tiled_bed.TILE_SIDE):
            if arguments.scenes is None or scene.name in arguments.scenes:
                cores = tiled_bed.usable_cores()[: arguments.cores]
                compete(scene, peers, ours, cores, Path(scratch))


if __name__ == "__main__":
    main()
