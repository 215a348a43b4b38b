"""The discharge of a flat-bottomed silo, against Beverloo's law."""

import numpy as np
from matplotlib.figure import Figure

from validation.findings import Estimate, Finding, Floats, Halving, Outcome, Reference, rate_of
from validation.lab import Lab, Run

SCENE = "experiments/flat-silo.toml"
ORIFICES = (7, 8.5, 10, 12)  # diameters
STEADY = (0.5, 2.5)  # s
USUAL_C, USUAL_K = 0.58, 1.4


def fit_beverloo(orifices: Floats, rates: Floats) -> tuple[float, float]:
    """C and k, from lengths in diameters and rates in units of ρ √g d^2.5."""
    slope, intercept = np.polyfit(orifices, rates**0.4, 1)
    return slope**2.5, -intercept / slope


def discharge(run: Run) -> Estimate:
    sink = run.results.sink("exit")
    return rate_of(sink["t"], sink["mass"], *STEADY)


def opened(lab: Lab, bed: Run, orifice: float) -> Run:
    branch = {"start.from": bed.results.folder, "parameters.orifice": orifice}
    settings = {**bed.settings, **branch, "time.end": STEADY[1]}
    return lab.run(f"{bed.name}-{orifice}", SCENE, settings)


def study(lab: Lab, figure: Figure) -> Outcome:
    bed = lab.run("silo", SCENE, {})
    runs = [opened(lab, bed, orifice) for orifice in ORIFICES]
    deep = discharge(opened(lab, lab.run("silo-deep", SCENE, {"parameters.fill": 60}), 10))
    halved = discharge(lab.refine(runs[2]))

    rates = [discharge(run) for run in runs]
    bulk = bed.key("material.glass.density") * bed.results.probe("core")["solid_fraction"][-1]
    unit = bulk * np.sqrt(9.81) * bed.key("parameters.diameter") ** 2.5
    c, k = fit_beverloo(np.array(ORIFICES), np.array([rate.mean for rate in rates]) / unit)

    axes, across = figure.subplots(), np.linspace(6.5, 12.5)
    usual = unit * USUAL_C * (across - USUAL_K) ** 2.5
    axes.plot(across, usual, "k--", label=f"C = {USUAL_C}, k = {USUAL_K}")
    axes.plot(across, unit * c * (across - k) ** 2.5, label=f"fit: C = {c:.2f}, k = {k:.2f}")
    means, errors = [rate.mean for rate in rates], [rate.error for rate in rates]
    axes.errorbar(ORIFICES, means, errors, fmt="oC0", label="30 diameters deep")
    axes.errorbar([10], [deep.mean], [deep.error], fmt="xC1", label="60 diameters deep")
    axes.set(xlabel="orifice, diameters", ylabel="discharge, kg/s")
    axes.legend()

    ratio = Estimate(deep.mean / means[2], float(np.hypot(deep.error, errors[2])) / means[2])
    findings = [
        Finding("Silo: Beverloo's C", c, Reference("Beverloo's law", USUAL_C)),
        Finding("Silo: Beverloo's k", k, Reference("Beverloo's law", USUAL_K)),
        Finding("Silo: rate at twice the fill ÷ rate", ratio, Reference("Beverloo's law", 1)),
    ]
    return Outcome(findings, [Halving("Silo, orifice of 10: rate, kg/s", rates[2], halved)])
