#!/usr/bin/env python3
"""Runs the experiments of docs/validation/experiments.md, and writes that page's tables and plots.

Finished runs are kept and not repeated, so it can be stopped and started again.
"""

import argparse
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tiled_bed
from matplotlib.figure import Figure
from validation import dosta, drum, hopper, janssen, packing, page, pebble_bed, shear, silo
from validation.findings import FINDING_COLUMNS, HALVING_COLUMNS, Outcome
from validation.lab import RUN_COLUMNS, Lab

STUDIES = {
    "silo": silo.study,
    "hopper": hopper.study,
    "drum": drum.study,
    "packing": packing.study,
    "shear": shear.study,
    "pebble-bed": pebble_bed.study,
    "janssen": janssen.study,
    "benchmark-silo": dosta.silo,
    "benchmark-drum": dosta.drum,
    "benchmark-impact": dosta.impact,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds granular/ and dosta/")
    tiled_bed.add_program_option(parser)
    parser.add_argument("--out", type=Path, default=Path("out/experiments"), help="for the runs")
    parser.add_argument("--docs", type=Path, default=tiled_bed.REPOSITORY / "docs")
    parser.add_argument("--only", nargs="+", choices=STUDIES, help="the rows of the others stay")
    parser.add_argument("--jobs", type=tiled_bed.positive, default=2, help="studies at a time")
    parser.add_argument("--threads", type=tiled_bed.positive, default=1, help="of each run")
    parser.add_argument("--launcher", default="", help="such as 'mpirun -n 8'")
    arguments = parser.parse_args()
    if not (arguments.data / "granular").is_dir():
        parser.error(f"{arguments.data} has no folder granular/")
    if not arguments.program.is_file():
        parser.error(f"there is no program {arguments.program}; ./dev build makes it")
    return arguments


def conduct(name: str, arguments: argparse.Namespace) -> tuple[Outcome, Lab]:
    launcher, options = shlex.split(arguments.launcher), [f"--threads={arguments.threads}"]
    lab = Lab(arguments.program, launcher, options, arguments.out.resolve(), arguments.data)
    figure = Figure(figsize=(5.2, 3.4), layout="constrained")
    outcome = STUDIES[name](lab, figure)
    (arguments.docs / "images").mkdir(parents=True, exist_ok=True)
    figure.savefig(arguments.docs / "images" / f"experiment-{name}.png", dpi=100)
    return outcome, lab


def rows_of_runs(labs: list[Lab]) -> list[list[str]]:
    runs = {run.name: run for lab in labs for run in lab.runs if run.results.summary()["steps"]}
    return [run.row() for run in runs.values()]


def main() -> None:
    arguments = parse_arguments()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        done = list(pool.map(lambda name: conduct(name, arguments), arguments.only or STUDIES))
    tables = {
        "findings": page.table(
            FINDING_COLUMNS, [f.row() for each, _ in done for f in each.findings]
        ),
        "halvings": page.table(
            HALVING_COLUMNS, [h.row() for each, _ in done for h in each.halvings]
        ),
        "runs": page.table(RUN_COLUMNS, rows_of_runs([lab for _, lab in done])),
    }
    print(*tables.values(), sep="\n\n")
    try:
        page.fill(
            arguments.docs / "validation" / "experiments.md",
            tables,
            keeps_others=bool(arguments.only),
        )
    except (OSError, ValueError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
