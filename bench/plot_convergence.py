#!/usr/bin/env python3
"""Plots the convergence.csv of several solves together, against sweeps and against time."""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

ROWS = {
    "residual": "residual",
    "velocity_error": "velocity error",
    "active_changes": "changes of the active set",
}


def plot(folders: dict[str, Path], file: Path) -> None:
    """A curve for each label."""
    figure = Figure(figsize=(9, 8), layout="constrained")
    panels = figure.subplots(len(ROWS), 2, sharex="col", sharey="row")
    for label, folder in folders.items():
        table = np.genfromtxt(folder / "convergence.csv", delimiter=",", names=True, ndmin=1)[1:]
        for pair, column in zip(panels, ROWS, strict=True):
            values = table[column]
            if column != "active_changes":
                values = np.where(values > 0, values, np.nan)
            for axes, across in zip(pair, ("sweeps", "seconds"), strict=True):
                axes.plot(table[across], values, label=label.replace("$", r"\$"), linewidth=1)
    for (left, right), title in zip(panels, ROWS.values(), strict=True):
        left.set(xscale="log", yscale="log", ylabel=title)
        right.set(xscale="log")
    panels[-1, 0].set_yscale("symlog", linthresh=1)
    panels[-1, 0].set(xlabel="sweeps", ylim=(0, None))
    panels[-1, 1].set(xlabel="seconds")
    panels[0, 0].legend()
    figure.savefig(file, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="of scree solve")
    parser.add_argument("--out", type=Path, required=True, help="a PNG, SVG or PDF file")
    arguments = parser.parse_args()
    try:
        plot({str(folder): folder for folder in arguments.folders}, arguments.out)
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
