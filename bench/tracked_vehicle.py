#!/usr/bin/env python3
"""Checks runs of configs/tracked-vehicle*.toml, and plots the force in the marked shoe's pin.

The status is 1 if a check fails, and 2 if a folder does not hold a finished run of the vehicle.
"""

import argparse
import csv
import json
import math
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

SIDES = ("left", "right")
POSE = "x y z qw qx qy qz"
MOST_JOINT_ERROR = 1e-4  # m
MOST_SIDEWAYS = 0.01  # m beyond the guides' play, at which a wheel stands on a guide
MOST_SLIP = 0.25  # teeth


@dataclass(frozen=True)
class Finding:
    text: str
    holds: bool = True


def in_axes_of(poses: Floats, points: Floats) -> Floats:
    """Points of the world, as seen from one pose or from one pose each."""
    w, v = poses[..., 3:4], -poses[..., 4:7]
    offsets = points - poses[..., :3]
    twice = 2 * np.cross(v, offsets)
    return np.asarray(offsets + w * twice + np.cross(v, twice))


def turns_about_origin(path: Floats) -> float:
    """Seen from the side, and positive as a track runs when it drives forward."""
    angles = np.unwrap(np.arctan2(path[:, 0], path[:, 2]))
    return float(angles[-1] - angles[0]) / math.tau


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.summary = json.loads((folder / "summary.json").read_text())
        if self.summary["status"] != "done":
            raise ValueError(f"its status is {self.summary['status']}")
        scene = tomllib.loads((folder / "scene.toml").read_text())
        parameters = scene["assembly"]["track"]["parameters"]
        self.pitch, self.teeth, self.play, self.starts = (
            float(parameters[name]) for name in ("pitch", "teeth", "play", "starts")
        )
        self.marked = int(parameters["marked"])
        self.bodies: dict[str, Floats] = {}
        grains = []
        with (folder / "final.csv").open() as file:
            for row in csv.DictReader(file):
                pose = np.array([float(row[column]) for column in POSE.split()])
                if row["group"] in scene.get("grains", {}):
                    grains.append(pose[:3])
                else:
                    self.bodies[row["group"].removeprefix("vehicle_")] = pose
        self.grains = np.array(grains)

    def series(self, kind: str, name: str, columns: str) -> Floats:
        with (self.folder / kind / f"vehicle_{name}.csv").open() as file:
            return np.array(
                [[float(row[column]) for column in columns.split()] for row in csv.DictReader(file)]
            )

    def on_chassis(self, prefix: str) -> Floats:
        """Where the bodies whose names begin so end up, in the chassis' axes."""
        points = [pose[:3] for name, pose in self.bodies.items() if name.startswith(prefix)]
        return in_axes_of(self.bodies["chassis"], np.array(points))

    def path_of_marked_shoe(self, side: str) -> Floats:
        """From the sprocket's centre, in the chassis' axes."""
        shoe = self.series("body", f"{side}_shoe_{self.marked}", "x y z")
        chassis = self.series("body", "chassis", POSE)
        return in_axes_of(chassis, shoe) - self.on_chassis(f"{side}_sprocket")

    def force_in_marked_pin(self, side: str) -> tuple[Floats, Floats]:
        rows = self.series("joint", f"{side}_shoe_pin_{self.marked}", "t fx fy fz")
        return rows[:, 0], np.linalg.norm(rows[:, 1:], axis=1)


def check_seat(run: Run, side: str) -> Iterator[Finding]:
    """A track is on if it lies in its wheels' plane, and runs round each of them."""
    shoes = run.on_chassis(f"{side}_shoe_")
    at_end = shoes - run.on_chassis(f"{side}_sprocket")
    sideways = np.abs(np.vstack([at_end, run.path_of_marked_shoe(side)])[:, 1]).max()
    yield Finding(
        f"{side} track: shoes at most {1e3 * sideways:.1f} mm beside the wheels' plane",
        sideways < run.play + MOST_SIDEWAYS,
    )
    wheels = np.vstack([run.on_chassis(f"{side}_{k}") for k in ("sprocket", "idler", "roller")])
    loop = np.vstack([shoes, shoes[:1]])
    inside = sum(round(turns_about_origin(loop - wheel)) == 1 for wheel in wheels)
    yield Finding(f"{side} track: round {inside} of {len(wheels)} wheels", inside == len(wheels))


def check_teeth(run: Run, side: str) -> Finding:
    """Pin 0 starts in the gap that faces back, and each further pin belongs in the next gap."""
    shoes = run.on_chassis(f"{side}_shoe_") - run.on_chassis(f"{side}_sprocket")
    number = int(shoes[:, 0].argmin())
    from_back = math.atan2(shoes[number, 2], -shoes[number, 0])
    turn = run.series("joint", f"{side}_drive", "position")[-1, 0]
    gap = (from_back - turn) * run.teeth / math.tau - 0.5  # a shoe's middle is past its pin
    slip = abs(math.remainder(gap - number, len(shoes)))
    return Finding(
        f"{side} sprocket: turned by {turn * run.teeth / math.tau:.1f} teeth, "
        f"and slipped by {slip:.2f}",
        slip < MOST_SLIP,
    )


def check_laps(run: Run, side: str, least: float) -> Finding:
    middle = (run.on_chassis(f"{side}_idler") - run.on_chassis(f"{side}_sprocket")) / 2
    laps = turns_about_origin(run.path_of_marked_shoe(side) - middle)
    return Finding(f"{side} marked shoe: {laps:.2f} turns about the track's middle", laps >= least)


def check_border(run: Run) -> Finding:
    """Two ranks halve the grains across the bed's longest side, until they cut anew."""
    if (run.summary["ranks"], run.summary["rebalances"]) != (2, 0) or len(run.grains) == 0:
        return Finding("border: known only for grains on two ranks that never cut anew", False)
    axis = int(run.grains.std(axis=0).argmax())
    border = np.median(run.grains[:, axis])
    first = run.series("body", "chassis", POSE)[0, axis]
    shoes = np.array([pose[axis] for name, pose in run.bodies.items() if "_shoe_" in name])
    reach = np.abs(shoes - run.bodies["chassis"][axis]).max()
    return Finding(
        f"border: at {'xyz'[axis]} = {border:.2f} m; the shoes began within {reach:.2f} of "
        f"{first:.2f}, and end from {shoes.min():.2f} to {shoes.max():.2f}",
        first + reach < border < shoes.min(),
    )


def examine(run: Run, laps: float, border: bool) -> Iterator[Finding]:
    path = run.series("body", "chassis", "x y")
    driven = max(run.summary["time"] - run.starts, 0)
    yield Finding(f"drove {np.linalg.norm(path[-1] - path[0]):.2f} m in {driven:.2f} s")
    error = run.summary["max_joint_error"]
    yield Finding(f"largest joint error: {1e3 * error:.2g} mm", error < MOST_JOINT_ERROR)
    for side in SIDES:
        yield from check_seat(run, side)
        yield check_teeth(run, side)
        yield check_laps(run, side, laps)
        times, forces = run.force_in_marked_pin(side)
        if len(driving := forces[times > run.starts]):
            yield Finding(
                f"{side} marked pin: {driving.mean():.0f} N on average while driving, "
                f"{driving.max():.0f} N at most"
            )
    if border:
        yield check_border(run)


def plot(runs: list[Run], file: Path) -> None:
    from matplotlib.figure import Figure  # the checks do without it

    figure = Figure(figsize=(8, 0.4 + 2.3 * len(runs)), layout="constrained")
    panels = figure.subplots(len(runs), sharex=True, sharey=True, squeeze=False)[:, 0]
    for axes, run in zip(panels, runs, strict=True):
        times, forces = run.force_in_marked_pin("left")
        path = run.path_of_marked_shoe("left")
        pin_circle = run.pitch / (2 * math.sin(math.pi / run.teeth))
        stretches = (
            ("on the lower run", "0.9", path[:, 2] < path[:, 2].min() + 0.06),
            ("on the sprocket", "moccasin", np.hypot(path[:, 0], path[:, 2]) < pin_circle),
        )
        for label, colour, where in stretches:
            band = axes.get_xaxis_transform()
            axes.fill_between(times, 0, 1, where=where, transform=band, color=colour, label=label)
        axes.plot(times, forces, linewidth=0.7)
        axes.set(ylabel="force in the pin, N", xmargin=0)
        axes.set_title(run.folder.resolve().name, loc="left")
    panels[0].set_ylim(bottom=0)
    panels[-1].set_xlabel("time, s")
    panels[-1].legend(loc="upper right")
    figure.savefig(file, dpi=100)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="of results")
    parser.add_argument(
        "--laps", type=float, default=-math.inf, help="that the marked shoes must have made"
    )
    parser.add_argument(
        "--border", action="store_true", help="the vehicle must have crossed that of two ranks"
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help="gets a panel for each folder")
    arguments = parser.parse_args()
    runs, failures = [], 0
    for folder in arguments.folders:
        try:
            runs.append(Run(folder))
            findings = list(examine(runs[-1], arguments.laps, arguments.border))
        except (OSError, LookupError, ValueError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            parser.error(f"{folder} holds no finished run of the vehicle: {cause}")
        print(folder)
        for finding in findings:
            print(f"  {finding.text}{'' if finding.holds else '  FAILED'}")
            failures += not finding.holds
    if arguments.plot:
        try:
            plot(runs, arguments.plot)
        except (ImportError, OSError, ValueError) as error:
            parser.error(f"cannot plot to {arguments.plot}: {error}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
