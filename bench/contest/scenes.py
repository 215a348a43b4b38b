"""What every contestant is given."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

BRICK = (0.2, 0.1, 0.05)  # m
FREQUENCY = 4  # Hz


@dataclass(frozen=True, eq=False)
class Scene:
    """Bodies start at rest above the floor z = 0. A tank spans from 0 to `side` in x and y.

    A gas has velocities, and neither gravity nor walls: its cube of that `side` repeats.
    """

    name: str
    bodies: Floats  # x, y, z and radius, which is 0 for a brick
    seconds: float
    side: float = 0
    amplitude: float = 0  # of the tank along x; `seconds` is then a whole number of periods
    density: float = 2500
    friction: float = 0.4
    should_stand: bool = True  # if so, sinking is an error
    velocities: Floats | None = None
    restitution: float = 0

    @property
    def is_gas(self) -> bool:
        return self.velocities is not None

    @property
    def has_bricks(self) -> bool:
        return bool(self.bodies[0, 3] == 0)

    @property
    def size(self) -> float:
        """By which an overlap is judged: the mean radius, or half a brick's height."""
        return BRICK[2] / 2 if self.has_bricks else float(self.bodies[:, 3].mean())


def brick_wall(courses: int, length: int) -> Floats:
    """Every second course is one brick shorter, and bridges the joints of those beside it."""
    return np.array(
        [
            [(i + course % 2 / 2) * BRICK[0], 0, (course + 0.5) * BRICK[2], 0]
            for course in range(courses)
            for i in range(length - course % 2)
        ]
    )


def gas(cells: int = 27, solid_fraction: float = 0.2) -> Scene:
    """Each sphere is at a random place in its cell of a lattice, at 0.5 m/s along each axis."""
    radius = 0.01
    spacing = radius * (4 / 3 * math.pi / solid_fraction) ** (1 / 3)
    random = np.random.default_rng(0)
    centres = (np.indices([cells] * 3).reshape(3, -1).T + 0.5) * spacing
    centres += random.uniform(-1, 1, centres.shape) * (spacing / 2 - radius)
    return Scene(
        "gas",
        np.column_stack([centres, np.full(len(centres), radius)]),
        0.2,
        cells * spacing,
        should_stand=False,
        velocities=random.normal(0, 0.5, centres.shape),
        restitution=0.9,
    )


def all_scenes(bed: Floats, side: float) -> list[Scene]:
    core = bed[np.hypot(bed[:, 0] - side / 2, bed[:, 1] - side / 2) < side / 4]
    return [
        Scene("rest", bed, 0.2, side),
        Scene("shaken", bed, 1 / FREQUENCY, side, amplitude=0.02),
        Scene("column", core, 0.4, should_stand=False),
        gas(),
        Scene("bricks", brick_wall(20, 51), 1, density=1900, friction=0.6),
    ]
