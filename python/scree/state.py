"""What a simulation tells of itself. The fields mean what the columns of the result files do.

Arrays are copies, and read-only: a simulation is steered by its `set_` methods.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Step:
    """How the last step went. `steps` and `unconverged_steps` count from the start.

    `step` is its length, or that of its shortest part if it was divided.
    """

    steps: int
    time: float
    bodies: int
    contacts: int
    iterations: int
    residual: float
    max_overlap: float
    kinetic_energy: float
    unconverged_steps: int
    step: float


@dataclass(frozen=True, eq=False)
class Grains:
    """A row for each grain, in order of `id`. `group` is its place in `Simulation.groups`.

    Every field that final.csv has is an attribute, whether or not it is annotated here.
    """

    id: NDArray[np.uint64]
    group: NDArray[np.uint32]
    position: Floats
    orientation: Floats
    velocity: Floats
    angular_velocity: Floats
    radius: Floats

    def __len__(self) -> int:
        return len(self.id)


@dataclass(frozen=True, eq=False)
class Contacts:
    """A row for each contact that touches, or that carried a force in the last step.

    `a` is the lower id. `gap` is negative for an overlap, `normal` points from `a` towards `b`,
    `point` is midway between their surfaces, and `force` acts on `b`.
    """

    a: NDArray[np.uint64]
    b: NDArray[np.uint64]
    gap: Floats
    normal: Floats
    point: Floats
    force: Floats

    def __len__(self) -> int:
        return len(self.a)


@dataclass(frozen=True, eq=False)
class Body:
    """A named body: the motion of its origin, and the last step's load of contacts about it."""

    id: int
    position: Floats
    orientation: Floats
    velocity: Floats
    angular_velocity: Floats
    force: Floats
    torque: Floats
    wear_volume: float


@dataclass(frozen=True, eq=False)
class Joint:
    """A joint: what it exerted on its second body in the last step, and its first coordinate."""

    force: Floats
    torque: Floats
    error: float
    position: float
    speed: float
    effort: float


@dataclass(frozen=True)
class Sink:
    """What a sink has taken so far."""

    count: int
    mass: float


@dataclass(frozen=True)
class Amount:
    """Of some grains. In a probe each counts by its share, and at a meter with its sign."""

    count: float
    mass: float


@dataclass(frozen=True)
class Bonds:
    """How many of a table's bonds hold, and how many have broken so far."""

    intact: int
    broken: int


@dataclass(frozen=True, eq=False)
class Cell:
    """A cell that deforms, with the last step's means. Its edges are the columns of `edges`."""

    center: Floats
    edges: Floats
    velocity_gradient: Floats
    solid_fraction: float
    coordination_number: float
    pressure: float
    stress: Floats


@dataclass(frozen=True, eq=False)
class Field:
    """What a `Probe` has, for each cell of a grid. The first three indices are x, y and z."""

    grains: Floats
    solid_fraction: Floats
    coordination_number: Floats
    velocity: Floats
    pressure: Floats
    stress: Floats


@dataclass(frozen=True, eq=False)
class Probe:
    """Averages over a probe's region. `stress` is 3 by 3, and compression is positive."""

    grains: float
    solid_fraction: float
    coordination_number: float
    velocity: Floats
    pressure: float
    stress: Floats
