"""Steers the tracked vehicle along a path, by setting the speeds of its two sprockets.

python steer.py [--seconds S] [--out DIR]
"""

import argparse
import math

import numpy as np
from numpy.typing import NDArray

import scree

SPEED = 0.6  # m/s
LOOK_AHEAD = 0.8  # m
GAIN = 1.2  # m/s between a track and the mean, for each radian by which it heads wrong
SPROCKET_RADIUS = 12 * 0.07 / (2 * math.pi)  # twelve teeth, 70 mm apart
TORQUE = 400  # N m. The scene's own 100 cannot skid the tracks sideways on concrete
STANDS_UNTIL = 1.5  # s, by when the tracks are tight


def lane_change() -> NDArray[np.float64]:
    """Points 1 cm apart in x, of a path that moves 1 m to the left within 4 m."""
    x = np.arange(0, 30, 0.01)
    return np.column_stack([x, (1 - np.cos(np.pi * np.clip((x - 0.5) / 4, 0, 1))) / 2])


def pursue(path: NDArray[np.float64], chassis: scree.Body) -> tuple[float, float]:
    """By what angle to turn towards a point ahead on the path, and how far off the path it is."""
    offsets = path - chassis.position[:2]
    distances = np.linalg.norm(offsets, axis=1)
    nearest = distances.argmin()
    dx, dy = offsets[nearest + np.argmax(distances[nearest:] >= LOOK_AHEAD)]
    w, x, y, z = chassis.orientation
    heading = math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    return math.remainder(math.atan2(dy, dx) - heading, math.tau), distances[nearest]


def drive(seconds: float, out: str | None) -> None:
    scene = scree.Scene.example("tracked-vehicle")
    scene["time.end"] = seconds
    path = lane_change()
    worst = 0.0
    with scree.Simulation(scene, out) as simulation:
        while simulation.time < STANDS_UNTIL and not simulation.is_finished:
            simulation.step()
        while not simulation.is_finished:
            angle, distance = pursue(path, simulation.body("vehicle_chassis"))
            worst = max(worst, distance)
            for side, sign in (("left", -1), ("right", 1)):
                speed = (SPEED + sign * GAIN * angle) / SPROCKET_RADIUS
                simulation.set_motor(f"vehicle_{side}_drive", speed=speed, max_effort=TORQUE)
            simulation.step(10)
        x, y, _ = simulation.body("vehicle_chassis").position
        if simulation.rank == 0:
            print(
                f"At x = {x:.2f} m, y = {y:.2f} m, and never more than {worst:.3f} m off the path"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Steers the tracked vehicle along a path.")
    parser.add_argument("--seconds", type=float, default=11, help="of simulated time")
    parser.add_argument("--out", help="a folder for the results")
    arguments = parser.parse_args()
    drive(arguments.seconds, arguments.out)
