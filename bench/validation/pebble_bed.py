"""A circulating pebble bed: its porosity against de Klerk's, and how far its column disperses."""

from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from scree.snapshots import Snapshot
from validation.findings import (
    BLOCKS,
    Estimate,
    Finding,
    Floats,
    Halving,
    Outcome,
    Reference,
    mean_in_time,
)
from validation.lab import Lab, Run

SETTINGS = {
    "parameters.count": 10_000,
    "parameters.radius": 0.513,
    "parameters.shoulder_z": 0.303,
    "time.end": 16,
    "output.frame_interval": 0.25,
    "output.field_interval": 0,
}
STEADY = 4  # s
SPAN = (1, 3.5)  # the part that is measured, in radii of the vessel over its shoulder
FROM_WALL = np.arange(0.01, 5, 0.01)  # diameters
EXTREMES = 6


def de_klerk(z: Floats, bulk: float) -> Floats:
    swing = 0.29 * np.exp(-0.6 * z) * np.cos(2.3 * np.pi * (z - 0.16)) + 0.15 * np.exp(-0.9 * z)
    return np.where(z <= 0.637, 2.14 * z**2 - 2.53 * z + 1, bulk + swing)


def porosity_at(radii: Floats, from_axis: Floats, height: float) -> Floats:
    """The share of each cylinder's surface that lies in no sphere. Lengths are in diameters."""
    counts, edges = np.histogram(from_axis, np.arange(0, radii.max() + 1, 0.002))
    centres, angles = (edges[1:] + edges[:-1]) / 2, np.linspace(-1, 1, 201)[:, None]
    porosities = []
    for radius in radii:
        near = np.abs(centres - radius) < 0.5
        widest = np.arcsin(0.5 / (radius - 0.5))
        apart = radius**2 + centres[near] ** 2
        apart = apart - 2 * radius * centres[near] * np.cos(widest * angles)
        chords = 2 * np.sqrt((0.25 - apart).clip(0))
        porosities.append(1 - chords.mean(axis=0) @ counts[near] * widest / (np.pi * height))
    return np.array(porosities)


def extremes_of(porosity: Floats) -> Floats:
    """Where the first minima and maxima lie: each is the utmost within 0.2 diameters."""
    windows = np.lib.stride_tricks.sliding_window_view(porosity, 41)
    [found] = np.nonzero((windows.argmin(axis=1) == 20) | (windows.argmax(axis=1) == 20))
    return FROM_WALL[found[:EXTREMES] + 20]


@dataclass(frozen=True)
class Bed:
    porosity: Floats  # at FROM_WALL
    core_porosity: Estimate
    dispersal: Estimate  # diameters: the RMS radial move of a graphite pebble through SPAN


def dispersal_of(frames: list[Snapshot], low: float, high: float, diameter: float) -> Estimate:
    entered: dict[int, float] = {}
    above: set[int] = set()
    moves = []
    for frame in frames:
        graphite = frame["group"] == 0
        for pebble, (x, y, z) in zip(frame["id"][graphite], frame.points[graphite], strict=True):
            if z > high:
                above.add(pebble)
            elif pebble in above:
                above.remove(pebble)
                entered[pebble] = np.hypot(x, y)
            elif z < low and pebble in entered:
                moves.append((np.hypot(x, y) - entered.pop(pebble)) / diameter)
    return Estimate.of([np.sqrt(np.mean(part**2)) for part in np.array_split(moves, BLOCKS)])


def bed_of(run: Run) -> Bed:
    diameter, radius = 2 * run.key("parameters.pebble"), run.key("parameters.radius")
    low, high = (run.key("parameters.shoulder_z") + radii * radius for radii in SPAN)
    frames = [frame for frame in run.results.frames() if frame.time > run.key("parameters.opens")]
    points = [frame.points for frame in frames if frame.time > STEADY]
    x, y, z = np.concatenate(points).T
    from_axis = np.hypot(x, y)[(low < z) & (z < high)] / diameter
    height = len(points) * (high - low) / diameter
    core = run.results.probe("core")
    return Bed(
        porosity_at(radius / diameter - FROM_WALL, from_axis, height),
        mean_in_time(1 - core["solid_fraction"][core["t"] > STEADY]),
        dispersal_of(frames, low, high, diameter),
    )


def study(lab: Lab, figure: Figure) -> Outcome:
    run = lab.run("pebbles", "pebble-bed.toml", SETTINGS)
    plain, halved = bed_of(run), bed_of(lab.refine(run))
    theirs = de_klerk(FROM_WALL, plain.core_porosity.mean)

    axes = figure.subplots()
    axes.plot(FROM_WALL, theirs, "k--", label="de Klerk")
    axes.plot(FROM_WALL, plain.porosity, label="Scree")
    axes.plot(FROM_WALL, halved.porosity, ":", label="half the step")
    axes.set(xlabel="from the wall, diameters", ylabel="porosity")
    axes.legend()

    worst = float(np.abs(extremes_of(plain.porosity) - extremes_of(theirs)).max())
    shift = "Pebble bed: largest shift of six extrema of porosity, diameters"
    dispersal = "Pebble bed: RMS radial move of graphite, diameters"
    return Outcome(
        [
            Finding(shift, worst, Reference("de Klerk")),
            Finding(dispersal, plain.dispersal, Reference("Tasora and Anitescu", "hardly any")),
        ],
        [
            Halving("Pebble bed: the core's porosity", plain.core_porosity, halved.core_porosity),
            Halving(dispersal, plain.dispersal, halved.dispersal),
        ],
    )
