"""Grains from arrays."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scree._files import write_whole
from scree.errors import InputError


def write_grains(
    file: str | os.PathLike[str],
    position: ArrayLike,
    radius: ArrayLike,
    *,
    velocity: ArrayLike | None = None,
    angular_velocity: ArrayLike | None = None,
    orientation: ArrayLike | None = None,
    overwrite: bool = False,
) -> Path:
    """Writes a CSV file for the `file` of a grains table, and returns its path.

    `position` has a row for each grain. The others have one too, or one value for all. The numbers
    read back exactly. Several ranks may write the same file at once. One that holds anything else
    is replaced only with `overwrite`.
    """
    points = _numbers(position, "position")
    if points.ndim != 2 or points.shape[1] != 3:
        raise InputError(f"position: give a row of three for each grain, not shape {points.shape}")
    header = ["x,y,z"]
    blocks = [points]
    for name, columns, value in (
        ("radius", "r", radius),
        ("velocity", "vx,vy,vz", velocity),
        ("angular_velocity", "wx,wy,wz", angular_velocity),
        ("orientation", "qw,qx,qy,qz", orientation),
    ):
        if value is None:
            continue
        numbers = _numbers(value, name)
        row = () if name == "radius" else (len(columns.split(",")),)
        if numbers.shape not in (row, (len(points), *row)):
            raise InputError(
                f"{name}: give shape {row} or {(len(points), *row)}, not {numbers.shape}"
            )
        header.append(columns)
        blocks.append(np.broadcast_to(numbers, (len(points), *row)))

    def write(path: Path) -> None:
        np.savetxt(
            path, np.column_stack(blocks), "%.17g", ",", header=",".join(header), comments=""
        )

    return write_whole(file, write, overwrite)


def _numbers(value: ArrayLike, name: str) -> NDArray[np.float64]:
    try:
        numbers = np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: {error}") from None
    if not np.isfinite(numbers).all():
        raise InputError(f"{name}: every number must be finite")
    return numbers
