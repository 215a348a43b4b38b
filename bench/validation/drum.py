"""Slope and velocities in a rotating drum, against the measurements of Alizadeh and others."""

from dataclasses import dataclass

import numpy as np
from contest.contestants import lammps_law
from matplotlib.figure import Figure

from scree.snapshots import Snapshot
from validation import lammps
from validation.findings import Estimate, Finding, Floats, Halving, Outcome, Reference, mean_in_time
from validation.lab import Lab, Run

AS_IN_THE_SOURCE = {
    "parameters.spread": 0,
    "parameters.ribs": 0,
    "parameters.slice": 4.5,
    "material.glass.restitution": 0.97,
    "material.wall.restitution": 0.85,
    "pair.glass.wall.restitution": 0.85,
}
SOFT = 1e7  # Pa
MODULI = {
    f"material.{name}.{key}": value
    for name in ("glass", "wall")
    for key, value in (("youngs_modulus", SOFT), ("poissons_ratio", 0.2))
}
RECORDING = {"time.end": 4.4, "output.frame_interval": 0.025, "output.field_interval": 0}
STEADY = 2.0  # s
SOURCE = "Alizadeh and others"
THEIR_SLOPE = 27  # degrees
DEPTHS = np.arange(-0.120, -0.0269, 0.003)  # m: the edges of the profile's bins
CENTRES = (DEPTHS[1:] + DEPTHS[:-1]) / 2


def slope_of(points: Floats) -> float:
    """Of a line through the surface over the middle half of its width, in radians.

    The surface in a strip is its fifth highest grain, which leaves out those in flight.
    """
    x, z = points[:, 0], points[:, 2]
    strips = np.arange(-0.065, 0.036, 0.01)
    heights = [np.sort(z[np.abs(x - middle) < 0.005])[-5] for middle in strips]
    return float(-np.arctan(np.polyfit(strips, heights, 1)[0]))


@dataclass(frozen=True)
class Flow:
    slope: Estimate  # degrees
    profile: Floats  # m/s uphill, at CENTRES on the surface's normal through the axis
    layer_speed: Estimate  # m/s, the mean of the profile's top 15 mm


def flow_of(run: Run) -> Flow:
    frames = [frame for frame in run.results.frames() if frame.time > STEADY]
    slope = mean_in_time([np.degrees(slope_of(frame.points)) for frame in frames])
    sine, cosine = np.sin(np.radians(slope.mean)), np.cos(np.radians(slope.mean))
    uphill, normal = np.array([-cosine, 0, sine]), np.array([sine, 0, cosine])

    def binned(frame: Snapshot) -> list[Floats]:
        near = np.abs(frame.points @ uphill) < 0.01
        depths, speeds = frame.points[near] @ normal, frame["velocity"][near] @ uphill
        return [np.histogram(depths, DEPTHS, weights=w)[0] for w in (speeds, np.ones(len(speeds)))]

    sums, counts = np.array([binned(frame) for frame in frames]).swapaxes(0, 1)
    layer = sums[:, -5:].sum(axis=1) / counts[:, -5:].sum(axis=1)
    return Flow(slope, sums.sum(axis=0) / counts.sum(axis=0).clip(1), mean_in_time(layer))


def slope_in_lammps(lab: Lab) -> Estimate:
    """Of the smooth drum, with soft grains."""
    start = lab.run("drum-start", "drum.toml", AS_IN_THE_SOURCE | {"time.end": 0})
    radius, starts, speed = (
        start.key(f"parameters.{key}") for key in ("radius", "starts", "speed")
    )
    step, between = 2.5e-5, 0.025
    commands = f"""\
pair_coeff * * {lammps_law(SOFT, 0.97, 0.3)}
variable angle equal {speed}*(step*{step}-{starts})*(step*{step}>{starts})
region drum cylinder y 0 0 {radius} INF INF side in rotate v_angle 0 0 0 0 1 0
fix wall all wall/gran/region granular {lammps_law(SOFT, 0.85, 0.35)} region drum
fix weight all gravity 9.81 vector 0 0 -1
neighbor 6e-4 bin
neigh_modify delay 0 every 4
timestep {step}
dump frames all custom {round(between / step)} frames.dump x y z
run {round(RECORDING["time.end"] / step)}"""
    across, length = (
        [-1.1 * radius, 1.1 * radius],
        [0, start.key("parameters.slice") * start.key("parameters.diameter")],
    )
    folder = lammps.run(lab, start, {"bed": "glass"}, [across, length, across], "f p f", commands)
    frames = lammps.snapshots(folder / "frames.dump")[round(STEADY / between) + 1 :]
    return mean_in_time([np.degrees(slope_of(frame)) for frame in frames])


def study(lab: Lab, figure: Figure) -> Outcome:
    smooth = lab.run("drum-smooth", "drum.toml", AS_IN_THE_SOURCE | RECORDING)
    ribbed = lab.run("drum-ribbed", "drum.toml", {**smooth.settings, "parameters.ribs": 1})
    example = lab.run("drum-example", "drum.toml", {"parameters.slice": 4.5} | RECORDING)
    flows = {"smooth": flow_of(smooth), "ribbed": flow_of(ribbed), "example": flow_of(example)}
    plain, halved = flows["ribbed"], flow_of(lab.refine(ribbed))
    speeds, depths = lab.reference("drum_depth_velocity_experiment.csv")

    axes = figure.subplots()
    axes.plot(speeds, 1e3 * depths, "k.", label=SOURCE)
    findings = []
    for wall, flow in flows.items():
        axes.plot(flow.profile, 1e3 * CENTRES, label=f"Scree, {wall}")
        misses = (np.interp(depths, CENTRES, flow.profile) - speeds) / np.abs(speeds).max()
        error = 100 * float(np.sqrt(np.mean(misses**2)))
        findings.append(
            Finding(f"Drum, {wall}: slope, °", flow.slope, Reference(SOURCE, THEIR_SLOPE))
        )
        what = f"Drum, {wall}: RMS deviation of the velocity profile, % of surface speed"
        findings.append(Finding(what, error, Reference(SOURCE)))
    soft = flow_of(lab.run("drum-soft", "drum.toml", {**smooth.settings, **MODULI})).slope
    theirs = slope_in_lammps(lab).mean
    findings.append(Finding("Drum, soft: slope, °", soft, Reference("LAMMPS", theirs)))
    axes.set(xlabel="velocity up the slope, m/s", ylabel="height over the axis, mm")
    axes.legend()
    halvings = [
        Halving("Drum, ribbed: slope, °", plain.slope, halved.slope),
        Halving("Drum, ribbed: flowing layer, m/s", plain.layer_speed, halved.layer_speed),
    ]
    return Outcome(findings, halvings)
