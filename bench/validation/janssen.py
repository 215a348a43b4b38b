"""The load on the floor of a narrow column, against Janssen's law."""

import numpy as np
from matplotlib.figure import Figure

from validation.findings import Estimate, Floats, Halving, Outcome, mean_in_time, within
from validation.lab import Lab, Run

COUNTS = (400, 800, 1600, 3200, 6400)
MOBILISED = 2.0  # s


def janssen(weights: Floats, saturation: float) -> Floats:
    """The floor's load. A bed whose depth is Janssen's length weighs `saturation`."""
    return -saturation * np.expm1(-weights / saturation)


def fit_janssen(weights: Floats, loads: Floats) -> float:
    tried = np.geomspace(loads.max() / 2, 100 * loads.max(), 20_000)
    return float(min(tried, key=lambda each: np.sum((janssen(weights, each) / loads - 1) ** 2)))


def floor_load(run: Run) -> Estimate:
    floor = run.results.body("floor")
    return mean_in_time(-floor["fz"][floor["t"] > MOBILISED])


def weight_of(run: Run) -> float:
    volume = 4 / 3 * np.pi * np.sum(run.results.final("bed")["r"] ** 3)
    return float(9.81 * run.key("material.glass.density") * volume)


def depth_of(run: Run) -> float:
    return float(2 * (run.results.final("bed")["z"].mean() - run.results.final("floor")["z"][0]))


def study(lab: Lab, figure: Figure) -> Outcome:
    scene = "experiments/janssen-column.toml"
    runs = [lab.run(f"janssen-{count}", scene, {"parameters.count": count}) for count in COUNTS]
    halved = floor_load(lab.refine(runs[3]))
    estimates = [floor_load(run) for run in runs]
    loads, weights = np.array([e.mean for e in estimates]), np.array([weight_of(r) for r in runs])
    saturation = fit_janssen(weights, loads)
    deepest = runs[-1]
    length = saturation / weights[-1] * depth_of(deepest)
    width = deepest.key("parameters.width") * deepest.key("parameters.diameter")
    k = width / (4 * deepest.key("material.glass.friction") * length)

    axes, across = figure.subplots(), np.linspace(0, weights[-1], 200)
    axes.plot(across, across, "k:", label="a liquid")
    axes.plot(across, janssen(across, saturation), "k--", label=f"Janssen, K = {k:.2f}")
    axes.errorbar(weights, loads, [e.error for e in estimates], fmt="o", label="Scree")
    axes.set(xlabel="weight of the bed, N", ylabel="load on the floor, N", ylim=(0, 2 * loads[-1]))
    axes.legend()

    worst = 100 * float(np.abs(janssen(weights, saturation) / loads - 1).max())
    findings = [
        within("Column: worst distance of a load from Janssen's curve, %", worst, 0, 10),
        within("Column: Janssen's K", k, 0.3, 0.6),
    ]
    return Outcome(findings, [Halving("Column of 3,200: floor load, N", estimates[3], halved)])
