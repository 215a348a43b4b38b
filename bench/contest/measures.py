"""Judges a final state, whichever program made it. It shares no code with any of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, product

import numpy as np
from numpy.typing import NDArray

from contest.scenes import BRICK, Floats, Scene

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Quality:
    overlap: float  # the deepest, as a share of the scene's `size`
    sinking: float  # m, of the mean height
    speed: float  # m/s, the root of the mean square

    def is_like(self, other: "Quality") -> bool:
        """Within what chance does to a run. One that is not stable heats up."""
        return self.overlap <= 1.5 * other.overlap and self.speed <= 1.05 * other.speed + 1e-3

    def is_no_worse_than(self, other: "Quality", scene: Scene) -> bool:
        stands = not scene.should_stand or abs(self.sinking) <= abs(other.sinking)
        rests = not scene.should_stand or scene.amplitude > 0 or self.speed <= other.speed
        return stands and rests and self.overlap <= other.overlap


def near_pairs(centres: Floats, reach: float) -> Iterator[tuple[Indices, Indices]]:
    """All pairs whose centres are within reach, in batches, by a sweep along x."""
    order = np.argsort(centres[:, 0])
    along = centres[order]
    for lag in count(1):
        offsets = along[lag:] - along[:-lag]
        if not (offsets[:, 0] < reach).any():
            return
        [near] = np.nonzero(np.einsum("ij,ij->i", offsets, offsets) < reach**2)
        yield order[near], order[near + lag]


def overlap_between(centres: Floats, radii: Floats) -> float:
    deepest = 0.0
    for a, b in near_pairs(centres, 2 * radii.max()):
        distances = np.linalg.norm(centres[a] - centres[b], axis=1)
        deepest = (radii[a] + radii[b] - distances).max(initial=deepest)
    return float(deepest)


def overlap_of_spheres(centres: Floats, radii: Floats, side: float) -> float:
    deepest = (radii - centres[:, 2]).max()
    if side > 0:
        from_sides = np.minimum(centres[:, :2], side - centres[:, :2]).min(axis=1)
        deepest = max(deepest, (radii - from_sides).max())
    return max(float(deepest), overlap_between(centres, radii))


def overlap_of_bricks(centres: Floats, orientations: Floats) -> float:
    """Two boxes overlap by the least that they do along any of fifteen directions."""
    w, v = orientations[:, None, :1], orientations[:, None, 1:]
    twice = 2 * np.cross(v, np.eye(3))
    axes = np.eye(3) + w * twice + np.cross(v, twice)
    edges = axes * np.array(BRICK)[:, None] / 2
    deepest = (np.abs(edges[:, :, 2]).sum(axis=1) - centres[:, 2]).max()
    for a, b in near_pairs(centres, float(np.linalg.norm(BRICK))):
        crossed = [np.cross(axes[a, i], axes[b, j]) for i, j in product(range(3), repeat=2)]
        directions = np.concatenate([axes[a], axes[b], np.stack(crossed, axis=1)], axis=1)
        lengths = np.linalg.norm(directions, axis=2)
        both = np.concatenate([edges[a], edges[b]], axis=1)
        widths = np.abs(np.einsum("pdk,pek->pde", directions, both)).sum(axis=2)
        apart = np.abs(np.einsum("pdk,pk->pd", directions, centres[a] - centres[b]))
        depths = np.where(lengths > 1e-6, (widths - apart) / lengths.clip(1e-6), np.inf)
        deepest = depths.min(axis=1).max(initial=deepest)
    return max(float(deepest), 0)


def sinking_of(scene: Scene, end: Floats) -> float:
    return float((scene.bodies[:, 2] - end[:, 2]).mean())


def quality_of(scene: Scene, end: Floats) -> Quality:
    """`end` has a row for each body: x, y, z, qw, qx, qy, qz, vx, vy, vz."""
    centres = end[:, :3]
    if scene.has_bricks:
        overlap = overlap_of_bricks(centres, end[:, 3:7])
    elif scene.is_gas:
        overlap = overlap_between(centres, scene.bodies[:, 3])
    else:
        overlap = overlap_of_spheres(centres, scene.bodies[:, 3], scene.side)
    return Quality(
        overlap / scene.size,
        0 if scene.is_gas else sinking_of(scene, end),
        float(np.sqrt((end[:, 7:] ** 2).sum(axis=1).mean())),
    )
