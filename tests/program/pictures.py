"""Small scenes that stand still, and the geometry of a camera that looks at them."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

WIDTH, HEIGHT = 160, 120

STILL_LIFE = """
time = { step = 0.01, end = 0.01 }
world.gravity = [0, 0, 0]
material.m = { density = 1000, friction = 0.3 }
"""

# Every body is black, so that a pixel's darkness is the share of it that is covered.
SILHOUETTE = [
    "sky.strength=0",
    "light=[]",
    "labels={ legend = false, time = false, scale = false }",
    'group.*={ opacity = 1, colour = "black" }',
    "image.samples=16",
]


def require_pictures(scree):
    if "built without Embree" in scree.call("render", "nowhere").stderr:
        pytest.skip("this build cannot render")


def run_text(scree, text, *settings, spheres=None):
    """`spheres` are the rows of spheres.csv, its header first."""
    folder = Path(tempfile.mkdtemp(dir=scree.scratch))
    (folder / "scene.toml").write_text(text)
    if spheres:
        (folder / "spheres.csv").write_text("\n".join(spheres))
    return scree.run(folder / "scene.toml", *settings, out=folder / "run").folder


def attempt(scree, folder, *words, ranks=1, env=None):
    """Each word is an option such as `--frames=3`, or a KEY=VALUE of the look."""
    options = [word if word[0] == "-" else f"--set={word}" for word in words]
    for name, value in (("--size", f"{WIDTH}x{HEIGHT}"), ("--threads", 1)):
        if not any(word.startswith(name) for word in words):
            options.append(f"{name}={value}")
    return scree.call("render", folder, *options, ranks=ranks, env=env)


def render(scree, folder, *words, **manner):
    """The names of the pictures that were drawn."""
    done = attempt(scree, folder, *words, **manner)
    assert (done.returncode, done.stderr) == (0, "")
    return sorted(Path(line).name for line in done.stdout.splitlines() if line.endswith(".png"))


def read_light(file):
    """Rows of pixels, each its red, green and blue in proportion to their power."""
    srgb = np.asarray(Image.open(file), dtype=float) / 255
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def picture(scree, folder, *words, frame=0):
    render(scree, folder, f"--frames={frame}", *words)
    return read_light(folder / "images" / f"{frame:06}.png")


def darkness(light):
    return 1 - light.mean(axis=2)


def centroid(weights):
    """As (column, row), in pixels from the top left corner."""
    rows, columns = np.indices(weights.shape) + 0.5
    return np.array([np.average(columns, weights=weights), np.average(rows, weights=weights)])


def unit(vector):
    return np.asarray(vector, dtype=float) / np.linalg.norm(vector)


@dataclass(frozen=True)
class Camera:
    position: tuple
    target: tuple
    angle: float

    @property
    def settings(self):
        return [
            f"camera.position={list(self.position)}",
            f"camera.target={list(self.target)}",
            f"camera.angle={self.angle}",
        ]

    @property
    def focal_length(self):
        """In pixels."""
        return HEIGHT / 2 / np.tan(self.angle / 2)

    def project(self, point):
        forward = unit(np.subtract(self.target, self.position))
        right = unit(np.cross(forward, [0, 0, 1]))
        arm = np.subtract(point, self.position)
        flat = np.array([arm @ right, arm @ np.cross(forward, right)]) / (arm @ forward)
        return np.array([WIDTH, HEIGHT]) / 2 + self.focal_length * flat

    def light_at(self, light, point):
        column, row = self.project(point).astype(int)
        return light[row, column]
