#!/usr/bin/env python3
"""Counts the sweeps that a settled bed takes to reach the default tolerance, by size and depth."""

import argparse
import csv
import statistics
import tempfile
from functools import partial
from pathlib import Path

from tiled_bed import REPOSITORY, add_program_option, output_of, positive

SCENE = REPOSITORY / "configs" / "tank-cylinder.toml"
USUAL_DEPTH = 0.4  # m, as filled
WARM_STEPS = 20


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument(
        "--sizes",
        type=positive,
        nargs="+",
        default=[30_000, 300_000, 3_000_000],
        help="spheres, at the usual depth; default: %(default)s",
    )
    parser.add_argument(
        "--depths",
        type=float,
        nargs="*",
        default=[0.2, 0.8, 1.6],
        help="m, as filled, in the tank of the first size; default: %(default)s",
    )
    parser.add_argument("--most-sweeps", type=positive, default=50_000, help="default: %(default)s")
    return parser.parse_args()


def steps_of(program: Path, out: Path, settings: dict[str, object]) -> list[dict[str, str]]:
    usual = {"time.step": 1e-3, "output.frame_interval": 0, "output.series_interval": 1e-3}
    options = [f"--set={key}={value}" for key, value in (usual | settings).items()]
    output_of([program, "run", SCENE, "--out", out, "--quiet", *options])
    with (out / "steps.csv").open() as file:
        return list(csv.DictReader(file))


def measure(arguments: argparse.Namespace, count: int, depth: float) -> str:
    """Returns a row of the table."""
    shape: dict[str, object] = {"parameters.count": count, "parameters.depth": depth}
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as scratch:
        run = partial(steps_of, arguments.program)
        settled = Path(scratch) / "settled"
        run(settled, shape | {"time.end": 0.3 + depth / 2})
        again = shape | {"start.from": settled, "output.checkpoint_interval": 0}
        again["solver.iterations"] = arguments.most_sweeps
        [cold] = run(
            Path(scratch) / "cold", again | {"time.end": 1e-3, "solver.warm_start": "false"}
        )
        warm = run(Path(scratch) / "warm", again | {"time.end": 1e-3 * WARM_STEPS})
    warm_sweeps = statistics.median(int(step["iterations"]) for step in warm)
    cells = [f"{count:,}", f"{depth:g}", f"{3 * int(cold['contacts']):,}", cold["iterations"]]
    return f"| {' | '.join(cells)} | {float(cold['residual']):.1e} | {warm_sweeps:.0f} |"


def main() -> None:
    arguments = parse_arguments()
    beds = [(count, USUAL_DEPTH) for count in arguments.sizes]
    beds += [(round(arguments.sizes[0] * depth / USUAL_DEPTH), depth) for depth in arguments.depths]
    print("| Spheres | Depth, m | Unknowns | Cold sweeps | Residual, m/s | Warm sweeps |")
    print("|---|---|---|---|---|---|")
    for count, depth in beds:
        print(measure(arguments, count, depth), flush=True)


if __name__ == "__main__":
    main()
