"""Steady shear at a constant normal stress, in a periodic cell, beside LAMMPS."""

from dataclasses import dataclass

import numpy as np
from contest.contestants import lammps_law
from matplotlib.figure import Figure

from validation import lammps
from validation.findings import Estimate, Finding, Floats, Halving, Outcome, Reference, mean_in_time
from validation.lab import Lab, Run

SCENE = "experiments/simple-shear.toml"
INERTIAL_NUMBERS = (0.01, 0.03, 0.1)
STRAIN = 5.0  # as in the scene
TRANSIENT = 1.0  # the strain that is left out
MEASURES = ("stress ratio", "solid fraction")


@dataclass(frozen=True)
class Flow:
    stress_ratio: Estimate
    solid_fraction: Estimate

    @classmethod
    def of(cls, strain: Floats, shear: Floats, normal: Floats, solid_fraction: Floats) -> "Flow":
        steady = strain > TRANSIENT
        ratio = -shear[steady] / normal[steady].mean()
        return cls(mean_in_time(ratio), mean_in_time(solid_fraction[steady]))


def shear_rate(run: Run) -> float:
    number, pressure, diameter = (
        run.key(f"parameters.{k}") for k in ("inertial_number", "pressure", "diameter")
    )
    density = run.key("material.glass.density")
    return float(number * np.sqrt(pressure / density) / diameter)


def flow_of(run: Run) -> Flow:
    cell = run.results.cell()
    strain = cell["t"] * shear_rate(run)
    return Flow.of(strain, cell["stress_xz"], cell["stress_zz"], cell["solid_fraction"])


def flow_in_lammps(lab: Lab, run: Run) -> Flow:
    """At 1 GPa, where the mean overlap is a thousandth of a diameter."""
    start = lab.run(f"{run.name}-start", SCENE, {**run.settings, "time.end": 0})
    rate, side, pressure = (
        shear_rate(run),
        10 * run.key("parameters.diameter"),
        run.key("parameters.pressure"),
    )
    friction, restitution = (run.key(f"material.glass.{k}") for k in ("friction", "restitution"))
    solid = 4 / 3 * np.pi * np.sum(start.results.final("sample")["r"] ** 3)
    step = 1.5e-6
    # Its shear rate is that of the box as it is when the deformation begins, so it begins anew.
    shearing = f"fix shear all deform 1 xz erate {rate} remap v"
    steps_a_strain = round(1 / (rate * step))
    commands = f"""\
change_box all triclinic
pair_coeff * * {lammps_law(1e9, restitution, friction)}
unfix move
compute stress all pressure NULL virial
fix move all nph/sphere z {pressure} {pressure} 1e-3 ptemp 1e19 pchain 0 &
  scalexz no scaleyz no flip no
velocity all ramp vx 0 {rate * side} z 0 {side} units box
{shearing}
variable solid equal {solid}/vol
fix means all ave/time 10 20 200 c_stress[5] c_stress[3] v_solid file means.txt
neighbor 2e-4 bin
neigh_modify delay 0 every 5
thermo 10000
timestep {step}
run {round(TRANSIENT * steps_a_strain / 2)}
{shearing}
run {round((STRAIN - TRANSIENT / 2) * steps_a_strain)}"""
    folder = lammps.run(lab, start, {"sample": "glass"}, [[0, side]] * 3, "p p p", commands)
    steps, shear, normal, solid_fraction = np.loadtxt(folder / "means.txt", unpack=True)
    return Flow.of(steps / steps_a_strain, shear, normal, solid_fraction)


def study(lab: Lab, figure: Figure) -> Outcome:
    runs = [
        lab.run(f"shear-{number}", SCENE, {"parameters.inertial_number": number})
        for number in INERTIAL_NUMBERS
    ]
    ours, theirs = [flow_of(run) for run in runs], [flow_in_lammps(lab, run) for run in runs]
    halved = flow_of(lab.refine(runs[1]))

    findings, halvings = [], []
    for axes, what in zip(figure.subplots(1, 2), MEASURES, strict=True):
        field = what.replace(" ", "_")
        for flows, style, label in ((ours, "o-", "Scree"), (theirs, "x--", "LAMMPS")):
            means, errors = zip(*(vars(getattr(f, field)).values() for f in flows), strict=True)
            axes.errorbar(INERTIAL_NUMBERS, means, errors, fmt=style, label=label)
        axes.set(xlabel="inertial number", ylabel=what, xscale="log")
        for number, own, other in zip(INERTIAL_NUMBERS, ours, theirs, strict=True):
            reference = Reference("LAMMPS", f"{getattr(other, field).mean:.3f}")
            title = f"Shear at I = {number}: {what}"
            findings.append(Finding(title, getattr(own, field), reference))
        title = f"Shear at I = {INERTIAL_NUMBERS[1]}: {what}"
        halvings.append(Halving(title, getattr(ours[1], field), getattr(halved, field)))
    axes.legend()
    return Outcome(findings, halvings)
