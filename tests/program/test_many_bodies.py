"""Hundreds of named bodies are placed among grains, drawn, recorded and told of like a few."""

import numpy as np
import pytest
from harness import columns
from numpy.testing import assert_allclose, assert_array_equal
from snapshots import array, points, read_collection
from vtkmodules.util.numpy_support import vtk_to_numpy

COUNT = 300
RANDOM = np.random.default_rng(5)
# Along x, some lie whole periods outside the cell.
CENTRES = RANDOM.uniform([-2, 0, 0], [3, 1, 1], (COUNT, 3))
RADII = RANDOM.uniform(0.01, 0.06, COUNT)

OPENING = """
time = { step = 1e-3, end = 2e-3 }
world = { gravity = [0, 0, 0], periodic = { x = [0, 1] } }
material.glass = { density = 2500, friction = 0.4 }

[grains.sand]
material = "glass"
count = 4000
radius = 0.02
region = { type = "box", min = [0, 0, 0], max = [1, 1, 1] }
"""


def write_scene(path, centres):
    balls = (
        f"[body.b{i}]\nmaterial = 'glass'\nfixed = true\nposition = {centres[i].tolist()}\n"
        f"shape = {{ type = 'sphere', radius = {RADII[i]} }}\n"
        for i in range(COUNT)
    )
    path.write_text(OPENING + "".join(balls))
    return path


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    return write_scene(tmp_path_factory.mktemp("many") / "many.toml", CENTRES)


@pytest.fixture(scope="module")
def results(scree, scene):
    return scree.run(scene, "output.frame_interval=0")


def test_grains_keep_clear_of_every_image_of_every_body(scree, scene):
    grains = scree.run(scene, "time.end=0", "output.frame_interval=0").final("sand")
    offsets = columns(grains, "x y z")[:, None] - CENTRES
    offsets[..., 0] -= np.round(offsets[..., 0])
    gaps = np.linalg.norm(offsets, axis=2) - RADII - 0.02
    assert len(grains) == 4000
    assert -1e-12 < gaps.min() < 1e-3


def test_each_body_is_drawn_with_triangles_of_its_own(scree, scene):
    [frame] = read_collection(scree.run(scene, "time.end=0").folder / "bodies.pvd").values()
    body = array(frame, "group") - 1
    assert_allclose(np.linalg.norm(points(frame) - CENTRES[body], axis=1), RADII[body])
    corners = body[vtk_to_numpy(frame.GetPolys().GetConnectivityArray())]
    assert_array_equal(corners, np.repeat(np.arange(COUNT), 3 * frame.GetNumberOfCells() // COUNT))


def test_all_their_series_go_on_after_a_resume(scree, scene, results, tmp_path):
    scree.run(scene, "output.frame_interval=0", "time.end=1e-3", out=tmp_path)
    resumed = scree.run(scene, "output.frame_interval=0", "--resume", out=tmp_path)
    assert resumed.summary["first_step"] == 1
    assert len(list(tmp_path.glob("body/*.csv"))) == COUNT
    assert resumed.outcome() == results.outcome()


def test_check_lists_and_warns_of_a_few_and_counts_the_rest(scree, results, tmp_path):
    moved = write_scene(tmp_path / "moved.toml", CENTRES + 1)
    done = scree.call("check", moved, f"--set=start.from={results.folder}")
    assert done.stdout.count("  body.") == 40
    assert "  and 260 more\n" in done.stdout
    assert done.stderr.count("takes its pose") == 5
    assert "The same holds for 295 more" in done.stderr
