#!/usr/bin/env python3
"""Compares all methods on problems taken from runs.

It prints the tables of docs/validation/solver-comparison.md.
"""

import argparse
import csv
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean

from plot_convergence import plot
from tiled_bed import REPOSITORY, Rows, add_program_option, milliseconds, output_of, read_rows

SCENES = Path(__file__).parent / "scenes"
PACKING = REPOSITORY / "configs" / "packing.toml"
DEEP = ("parameters.side=0.07", "material.grain.friction=0.4", "time.end=1")

# Each problem is the last step of a scene: its file, that step, and what is set.
PROBLEMS: dict[str, tuple[Path, int, tuple[str, ...]]] = {
    "pile": (SCENES / "pile.toml", 80, ()),
    "220 spheres": (PACKING, 500, ()),
    "deep bed": (SCENES / "pile.toml", 500, DEEP),
    "heavy lid": (SCENES / "heavy-lid.toml", 300, ()),
}
SIDES = (20, 14, 10, 7)  # m, of the box of the 220 spheres
PROBLEMS |= {
    f"side {side}, friction {mu}": (
        PACKING,
        2000,
        (f"parameters.side={side}", f"material.solid.friction={mu}", "time.end=20"),
    )
    for side in SIDES
    for mu in (0.4, 0)
}

# The iterations that each gets: about a second's worth, or more.
METHODS = {
    "pgj": 20000,
    "accelerated": 20000,
    "pgs": 20000,
    "cpg": 8000,
    "minres": 1500,
    "amg": 200,
    "newton": 200,
    "auto": 4000,
}
RELAXED = "--friction-model=relaxed"


@dataclass(frozen=True)
class Bench:
    program: Path
    folder: Path
    effort: float

    def run(self, scene: Path, *settings: str) -> Path:
        out = Path(tempfile.mkdtemp(dir=self.folder))
        options = [f"--set={setting}" for setting in ("output.frame_interval=0", *settings)]
        output_of(
            [self.program, "run", scene, "--out", out, "--threads=1", "--device=cpu", *options]
        )
        return out

    def solve(self, problem: str, iterations: int, *options: str) -> Path:
        [file] = (settled(self, problem) / "problems").iterdir()
        out = Path(tempfile.mkdtemp(dir=self.folder))
        most = f"--iterations={math.ceil(iterations * self.effort)}"
        done = subprocess.run(
            [self.program, "solve", file, "--out", out, most, *options],
            capture_output=True,
            text=True,
        )
        if done.returncode not in (0, 1):
            sys.exit(done.stderr)
        return out

    def curve(self, problem: str, iterations: int, *options: str) -> Rows:
        return read_rows(self.solve(problem, iterations, *options) / "convergence.csv")

    def steps_from(self, problem: str, duration: float, *settings: str) -> tuple[Rows, float]:
        """Of a run that goes on from a problem's step, and its seconds of solving a step."""
        scene, _, own = PROBLEMS[problem]
        start = (f"start.from={settled(self, problem)}", f"time.end={duration * self.effort}")
        out = self.run(scene, *own, *start, *settings)
        summary = json.loads((out / "summary.json").read_text())
        return read_rows(out / "steps.csv"), summary["seconds"]["solve"] / summary["steps"]


@cache
def settled(bench: Bench, problem: str) -> Path:
    scene, step, settings = PROBLEMS[problem]
    return bench.run(scene, *settings, f"output.problem_steps={step}")


def print_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def short(number: float) -> str:
    return f"{number:.0e}".replace("e-0", "e-").replace("e+00", "")


def contacts_in(bench: Bench, problem: str) -> str:
    return f"{read_rows(settled(bench, problem) / 'steps.csv')[-1]['contacts']:,.0f}"


def cold(bench: Bench) -> None:
    def cell(problem: str, method: str, model: str) -> str:
        curve = bench.curve(
            problem, METHODS[method], f"--method={method}", f"--friction-model={model}"
        )
        best = [min(row["error"] for row in curve if row["seconds"] <= s) for s in (0.1, 1)]
        return ", ".join(short(max(error, 1e-8)) for error in best)

    problems = list(PROBLEMS)[:4]
    heads = ["Method", *(f"{name}, {contacts_in(bench, name)}" for name in problems)]
    for model in ("coulomb", "relaxed"):
        rows = ([method, *(cell(name, method, model) for name in problems)] for method in METHODS)
        print_table(f"The least error within 0.1 s and 1 s, with {model} friction", heads, rows)


def sweeps_to(curve: Rows, goal: float, column: str = "error") -> str:
    return next((f"{row['sweeps']:,.0f}" for row in curve if row[column] <= goal), "–")


def models(bench: Bench) -> None:
    names = ("none", "box", "prism", "cylinder", "relaxed", "pyramid", "polyhedral", "coulomb")

    def row(method: str, *options: str) -> list[str]:
        words = [f"--method={method}", "--error=1e-3", *options]
        takers = [name for name in names if not options or name in names[-3:]]
        curves = {
            name: bench.curve("pile", METHODS[method], *words, f"--friction-model={name}")
            for name in takers
        }
        return [
            " ".join([method, *options]),
            *(sweeps_to(curves[name], 1e-3) if name in curves else "" for name in names),
        ]

    rows = [row(method) for method in ("accelerated", "pgs", "cpg", "minres", "amg")]
    print_table(
        "Sweeps to an error of 1e-3 on the pile",
        ["Method", *names],
        [*rows, row("pgs", "--bounds=outer")],
    )


def subsolvers(bench: Bench) -> None:
    def row(option: str) -> list[str]:
        curve = bench.curve("pile", 500, "--method=pgs", "--friction-model=pyramid", option)
        last = next((row for row in curve if row["sweeps"] >= 500), curve[-1])
        return [option, f"{last['error']:.1e}", f"{1e3 * last['seconds'] / last['sweeps']:.2f}"]

    options = [
        f"--subsolver={name}" for name in ("scalar", "block", "tangent", "enumeration", "lemke")
    ]
    print_table(
        "pgs on the pile, with the pyramid",
        ["Option", "Error at 500 sweeps", "ms a sweep"],
        map(row, [*options, "--symmetric"]),
    )


def relaxation(bench: Bench) -> None:
    def cell(*options: str) -> str:
        out = bench.solve("220 spheres", 80, *options)
        if json.loads((out / "summary.json").read_text())["divergence_retries"] > 0:
            return "diverges"
        return f"{1e3 * read_rows(out / 'convergence.csv')[-1]['residual']:.2g}"

    omegas = (0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.8)
    rows = (
        [
            method,
            blend,
            *(
                cell(f"--method={method}", RELAXED, f"--omega={omega}", f"--lambda={blend}")
                for omega in omegas
            ),
        ]
        for method, blend in (("pgs", 1), ("pgs", 0.8), ("pgs", 0.4), ("pgj", 1))
    )
    print_table(
        "The residual after 80 sweeps, mm/s",
        ["Method", "λ", *(f"ω = {omega}" for omega in omegas)],
        rows,
    )


def height(bench: Bench) -> None:
    methods = ("pgs", "accelerated", "cpg", "amg")

    def row(friction: float, side: int) -> list[object]:
        name = f"side {side}, friction {friction}"
        with (settled(bench, name) / "final.csv").open() as file:
            heights = [float(row["z"]) for row in csv.DictReader(file) if row["group"] == "spheres"]
        curves = [bench.curve(name, METHODS[m], f"--method={m}", RELAXED) for m in methods]
        sweeps = (sweeps_to(curve, 1e-3, "residual") for curve in curves)
        return [friction, side, f"{fmean(heights) / 1.6:.0f}", *sweeps]

    heads = ["Friction", "Side, m", "Height, diameters", *methods]
    rows = (row(friction, side) for friction in (0.4, 0) for side in SIDES)
    print_table("Sweeps to a residual of 1 mm/s", heads, rows)


def mean_of_last_half(steps: Rows, column: str) -> float:
    return fmean(row[column] for row in steps[len(steps) // 2 :])


COLD_PGS = (
    "solver.method=pgs",
    "solver.friction_model=relaxed",
    "solver.warm_start=false",
    "solver.tolerance=0",
)


def step(bench: Bench) -> None:
    def cell(seconds: float, sweeps: int) -> str:
        both = (f"time.step={seconds}", f"solver.iterations={sweeps}")
        ways = ((*COLD_PGS, "solver.stabilisation_factor=1"), ("solver.tolerance=0",))
        runs = [bench.steps_from("220 spheres", 2, *both, *way)[0] for way in ways]
        return ", ".join(f"{1e3 * mean_of_last_half(steps, 'max_overlap'):.2g}" for steps in runs)

    counts = (10, 20, 40, 80)
    rows = ([f"{1e3 * h:g}", *(cell(h, n) for n in counts)] for h in (0.005, 0.01, 0.02, 0.04))
    print_table(
        "The largest overlap, mm: as in the paper, and with the defaults",
        ["Step, ms", *(f"{n} sweeps" for n in counts)],
        rows,
    )


def stabilisation(bench: Bench) -> None:
    def row(*settings: str) -> list[str]:
        cells = []
        for way in (COLD_PGS, ("solver.tolerance=0",)):
            steps, _ = bench.steps_from(
                "220 spheres", 2, *way, "solver.iterations=20", *(f"solver.{s}" for s in settings)
            )
            speed = math.sqrt(2 * mean_of_last_half(steps, "kinetic_energy") / 2200)
            cells += [f"{1e3 * mean_of_last_half(steps, 'max_overlap'):.2g}", f"{1e3 * speed:.2g}"]
        return [", ".join(settings) or "position correction", *cells]

    ways = [
        (),
        ("stabilisation_factor=1",),
        ("stabilisation_factor=0.2",),
        ("stabilisation_clamp=0.05",),
        ("push_iterations=0",),
    ]
    heads = [
        "Setting",
        "Cold pgs: overlap, mm",
        "speed, mm/s",
        "Warm accelerated: overlap",
        "speed",
    ]
    print_table("Stabilisation, at 20 sweeps", heads, (row(*way) for way in ways))


def warm(bench: Bench) -> None:
    def cell(problem: str, method: str) -> str:
        iterations = {"minres": 100, "amg": 30, "newton": 30}.get(method, 500)
        settings = (f"solver.method={method}", f"solver.iterations={iterations}")
        steps, seconds = bench.steps_from(
            problem, 0.1 if problem == "220 spheres" else 0.02, *settings
        )
        return f"{milliseconds(seconds)}, {short(mean_of_last_half(steps, 'residual'))}"

    problems = list(PROBLEMS)[:4]
    rows = ([method, *(cell(name, method) for name in problems)] for method in METHODS)
    print_table("In a run: ms a step, and the residual in m/s", ["Method", *problems], rows)


def plot_box_model(bench: Bench, file: Path) -> None:
    options = ("--friction-model=box", "--reference")
    methods = ("pgs", "accelerated", "cpg", "minres", "amg", "newton")
    plot({m: bench.solve("pile", METHODS[m], f"--method={m}", *options) for m in methods}, file)


STUDIES: dict[str, Callable[[Bench], None]] = {
    study.__name__: study
    for study in (cold, warm, models, subsolvers, relaxation, height, step, stabilisation)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument(
        "--studies", nargs="*", choices=STUDIES, default=STUDIES, help="default: all"
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help="gets the pile's curves")
    parser.add_argument(
        "--effort", type=float, default=1, help="scales all iterations and durations"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as scratch:
        bench = Bench(arguments.program, Path(scratch), arguments.effort)
        for name in arguments.studies:
            STUDIES[name](bench)
        if arguments.plot:
            plot_box_model(bench, arguments.plot)


if __name__ == "__main__":
    main()
