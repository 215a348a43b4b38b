"""The load on the floor of a narrow column, against Janssen's law."""

import numpy as np
from contest.contestants import lammps_law
from matplotlib.figure import Figure

from validation import lammps
from validation.findings import Estimate, Finding, Floats, Halving, Outcome, Reference, mean_in_time
from validation.lab import Lab, Run

SCENE = "experiments/janssen-column.toml"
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


def floor_load_in_lammps(lab: Lab, count: int) -> Estimate:
    """At 1 GPa."""
    start = lab.run(f"janssen-{count}-start", SCENE, {"parameters.count": count, "time.end": 0})
    diameter, sinks = start.key("parameters.diameter"), start.key("parameters.sinks")
    radius = start.key("parameters.width") * diameter / 2
    law, step = lammps_law(1e9, 0.1, start.key("material.glass.friction")), 2.5e-5
    commands = f"""\
pair_coeff * * {law}
variable sunk equal -{diameter}*(step*{step}-{sinks})*(step*{step}>{sinks})
region tube cylinder z 0 0 {radius} INF INF side in
region floor plane 0 0 0 0 0 1 move NULL NULL v_sunk
fix tube all wall/gran/region granular {law} region tube
fix floor all wall/gran/region granular {law} region floor contacts
fix weight all gravity 9.81 vector 0 0 -1
compute load all reduce sum f_floor[4]
fix loads all ave/time 10 40 400 c_load file loads.txt
neighbor 2e-3 bin
neigh_modify delay 0 every 4
timestep {step}
run {round(4 / step)}"""
    across = [-1.1 * radius, 1.1 * radius]
    box = [across, across, [-5 * diameter, start.results.final("bed")["z"].max() + diameter]]
    folder = lammps.run(lab, start, {"bed": "glass"}, box, "f f f", commands)
    steps, loads = np.loadtxt(folder / "loads.txt", unpack=True)
    return mean_in_time(loads[steps * step > MOBILISED])


def weight_of(run: Run) -> float:
    volume = 4 / 3 * np.pi * np.sum(run.results.final("bed")["r"] ** 3)
    return float(9.81 * run.key("material.glass.density") * volume)


def depth_of(run: Run) -> float:
    return float(2 * (run.results.final("bed")["z"].mean() - run.results.final("floor")["z"][0]))


def study(lab: Lab, figure: Figure) -> Outcome:
    runs = [lab.run(f"janssen-{count}", SCENE, {"parameters.count": count}) for count in COUNTS]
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
    theirs = np.array([floor_load_in_lammps(lab, count).mean for count in COUNTS])
    axes.plot(weights, theirs, "x", label="LAMMPS")
    axes.set(xlabel="weight of the bed, N", ylabel="load on the floor, N", ylim=(0, 2 * loads[-1]))
    axes.legend()

    def worst(these: Floats) -> float:
        return 100 * float(np.abs(janssen(weights, fit_janssen(weights, these)) / these - 1).max())

    deviation = "Column: largest deviation of a load from Janssen's curve, %"
    findings = [
        Finding(deviation, worst(loads), Reference("LAMMPS", worst(theirs))),
        Finding("Column: Janssen's K", k, Reference("The usual range", "0.3 to 0.6")),
    ]
    return Outcome(findings, [Halving("Column of 3,200: floor load, N", estimates[3], halved)])
