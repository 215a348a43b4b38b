#!/usr/bin/env python3
"""Runs the wheel, the anchor and the silo with and without sleep, and compares their results.

Each side runs once for each seed of the bed. The difference of the two means is given in standard
errors, and the status is 1 if any is more than three.
"""

import argparse
import json
import math
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, linear_regression, variance

from anchor import Study
from tiled_bed import REPOSITORY, add_program_option, output_of, read_rows

Figures = dict[str, float]


def run(program: Path, scene: str, out: Path, options: list[str]) -> Path:
    output_of([program, "run", REPOSITORY / "configs" / scene, "--out", out, *options])
    return out


def wheel(program: Path, out: Path, options: list[str]) -> Figures:
    rows = read_rows(run(program, "wheel.toml", out, options) / "body" / "wheel.csv")
    steady = [row for row in rows if row["x"] > 0.2]
    radius = 0.15
    return {
        "Wheel: drawbar pull, N": fmean(row["fx"] for row in steady),
        "Wheel: sinkage, mm": 1000 * fmean(radius - row["z"] for row in steady),
    }


def anchor(program: Path, out: Path, options: list[str]) -> Figures:
    study = Study([str(program)], out, 0.4, options)
    [winched] = study.winch(study.drive([400]))
    return {"Anchor after 400 N m: pull-out force, N": study.winch_force(winched)}


def silo(program: Path, out: Path, options: list[str]) -> Figures:
    """It opens late, so that its bed is asleep by then."""
    settings = ["parameters.count=6000", "parameters.opens=2", "time.end=3"]
    options = [*options, *(f"--set={each}" for each in settings), "--set=output.field_interval=0"]
    rows = read_rows(run(program, "silo.toml", out, options) / "probe" / "discharged.csv")
    steady = [row for row in rows if row["t"] > 2.2]
    line = linear_regression([row["t"] for row in steady], [row["grains"] for row in steady])
    return {"Silo: grains a second": line.slope}


CASES: dict[str, Callable[[Path, Path, list[str]], Figures]] = {
    "wheel": wheel,
    "anchor": anchor,
    "silo": silo,
}


def work_in(folder: Path) -> float:
    """Sweeps × contacts, which a busy machine does not change."""
    summaries = (json.loads(file.read_text()) for file in folder.rglob("summary.json"))
    return float(sum(summary["contact_iterations"] for summary in summaries))


def compare(program: Path, case: str, seeds: int, folder: Path) -> bool:
    """Prints the case's rows, and says whether its sides agree."""
    sides: dict[str, list[Figures]] = {"true": [], "false": []}
    for seed in range(1, seeds + 1):
        for sleep, figures in sides.items():
            settings = f"solver.sleep={sleep}", f"grains.bed.seed={seed}", "output.frame_interval=0"
            options = ["--threads=1", *(f"--set={each}" for each in settings)]
            figures.append(CASES[case](program, folder / sleep / str(seed), options))
    share = work_in(folder / "true") / work_in(folder / "false")
    agree = True
    for name in sides["true"][0]:
        values = [[each[name] for each in side] for side in sides.values()]
        means = [fmean(side) for side in values]
        errors = [math.sqrt(variance(side) / seeds) for side in values]
        apart = abs(means[0] - means[1]) / math.hypot(*errors)
        cells = [f"{mean:,.4g} ± {error:.2g}" for mean, error in zip(means, errors, strict=True)]
        print(f"| {name} | {' | '.join(cells)} | {apart:.1f} | {share:.2f} |", flush=True)
        agree = agree and apart <= 3
    return agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--seeds", type=int, default=4, help="default: %(default)s")
    arguments = parser.parse_args()
    if arguments.seeds < 2:
        sys.exit("--seeds must be 2 or more")
    print("| Result | With sleep | Without | Apart, standard errors | Share of the sweeps' work |")
    print("|---" * 5 + "|")
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as scratch:
        verdicts = [
            compare(arguments.program, case, arguments.seeds, Path(scratch) / case)
            for case in arguments.cases
        ]
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
