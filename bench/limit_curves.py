#!/usr/bin/env python3
"""Pushes a block in many directions, and sets the force that makes it slide beside each model's.

The status is 1 if they differ by more than 1% of friction × weight.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tiled_bed import add_program_option, output_of, positive

Floats = NDArray[np.float64]

SCENE = Path(__file__).parent / "scenes" / "pushed-blocks.toml"
RATE = 1.5 / 0.3  # at which the scene's force ÷ (friction × weight) grows, a second
SLIDING = 1e-6  # m/s
MODELS = ("none", "box", "pyramid", "prism", "polyhedral", "cylinder", "coulomb", "relaxed")


def known_limit(model: str, angles: Floats) -> Floats:
    if model in ("box", "pyramid"):
        return np.asarray(1 / np.maximum(np.abs(np.cos(angles)), np.abs(np.sin(angles))))
    if model in ("prism", "polyhedral"):
        return np.asarray(np.cos(np.pi / 8) / np.cos(angles % (np.pi / 4) - np.pi / 8))
    return np.full_like(angles, 0 if model == "none" else 1)


def measured_limit(program: Path, model: str, count: int, out: Path) -> Floats:
    """The last force under which each block was still."""
    settings = [f"--set=solver.friction_model={model}", f"--set=parameters.count={count}"]
    output_of([program, "run", SCENE, "--out", out, "--threads=1", "--quiet", *settings])
    limits = []
    for copy in range(count):
        rows = np.genfromtxt(out / f"body/pushed_{copy}_block.csv", delimiter=",", names=True)
        still = rows["t"][np.hypot(rows["vx"], rows["vy"]) < SLIDING]
        limits.append(RATE * (still[-1] - rows["t"][0]))  # a step has the force of its start
    return np.maximum(limits, 0)


def plot(angles: Floats, limits: dict[str, Floats], file: Path) -> None:
    from matplotlib.figure import Figure  # the check does without it

    figure = Figure(figsize=(9, 4.8), layout="constrained")
    fine = np.linspace(0, 2 * np.pi, 721)
    panels = figure.subplots(2, 4, sharex=True, sharey=True).ravel()
    for axes, (model, limit) in zip(panels, limits.items(), strict=True):
        known = known_limit(model, fine)
        axes.plot(known * np.cos(fine), known * np.sin(fine), color="0.6", linewidth=1)
        axes.plot(limit * np.cos(angles), limit * np.sin(angles), ".", markersize=4)
        axes.set(title=model, aspect=1)
    figure.supxlabel("force along x ÷ (friction × weight)")
    figure.supylabel("along y")
    figure.savefig(file, dpi=90)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument("--angles", type=positive, default=48, help="default: %(default)s")
    parser.add_argument("--plot", type=Path, metavar="FILE")
    arguments = parser.parse_args()
    angles = 2 * np.pi * np.arange(arguments.angles) / arguments.angles
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as scratch:
        limits = {
            m: measured_limit(arguments.program, m, len(angles), Path(scratch) / m) for m in MODELS
        }
    misses = {m: np.abs(limit - known_limit(m, angles)).max() for m, limit in limits.items()}
    for model, miss in misses.items():
        print(f"{model}: up to {limits[model].max():.3f}, and within {miss:.4f} of its curve")
    if arguments.plot:
        plot(angles, limits, arguments.plot)
    return 0 if max(misses.values()) <= 0.01 else 1


if __name__ == "__main__":
    sys.exit(main())
