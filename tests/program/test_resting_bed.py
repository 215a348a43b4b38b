"""With the default solver, a deep bed stays at rest and its tank carries its weight."""

import numpy as np
import pytest
from harness import columns, read_table, sphere_mass

SCENE = """
time = {{ step = 1e-3, end = {end} }}
material.glass = {{ density = 2500, friction = 0.4 }}
grains.bed = {{ material = "glass", file = '{bed}' }}
output.frame_interval = 0

[body.tank]
material = "glass"
shape = {{ type = "tank", size = [0.5, 0.5, 1.0] }}
position = [0.25, 0.25, 0]
"""
OVERLAP_LIMIT = 0.02 / 100 * 0.01


# The poured bed's grains have been shrunk, so it must first settle again.
STEPS = {"poured_bed": 400, "yardstick": 200}


@pytest.fixture(scope="module", params=STEPS)
def source(request):
    return request.param


@pytest.fixture(scope="module")
def bed_file(request, source):
    return request.getfixturevalue(source) / "bed20k.csv"


@pytest.fixture(scope="module")
def bed(scree, source, bed_file, tmp_path_factory):
    scene = tmp_path_factory.mktemp("bed") / "bed.toml"
    scene.write_text(SCENE.format(bed=bed_file, end=STEPS[source] / 1000))
    return scree.run(scene, threads=2)


def deepest_overlap(centres, radii):
    """Over the walls, and all pairs that are within a diameter of each other in height."""
    to_walls = np.column_stack([centres, 0.5 - centres[:, :2]])
    deepest = np.max(radii - to_walls.min(axis=1))
    order = np.argsort(centres[:, 2])
    centres, radii = centres[order], radii[order]
    for shift in range(1, len(radii)):
        apart = centres[shift:] - centres[:-shift]
        if apart[:, 2].min() > 2 * radii.max():
            break
        overlaps = radii[shift:] + radii[:-shift] - np.linalg.norm(apart, axis=1)
        deepest = max(deepest, overlaps.max())
    return deepest


def test_overlap_is_under_two_ten_thousandths_of_a_radius(bed):
    grains = bed.final("bed")
    assert len(grains) == 20_000
    overlap = deepest_overlap(columns(grains, "x y z"), grains["r"])
    assert overlap < OVERLAP_LIMIT
    assert bed.summary["max_overlap"] == pytest.approx(overlap, rel=1e-3)


def test_rms_speed_is_under_two_millimetres_a_second(bed):
    velocities = columns(bed.final("bed"), "vx vy vz")
    assert np.sqrt(np.mean(np.sum(velocities**2, axis=1))) < 2e-3


def test_the_tank_carries_the_weight_at_each_of_the_last_hundred_steps(bed, source, bed_file):
    weight = 9.81 * sphere_mass(read_table(bed_file)["r"], 2500).sum()
    load = -bed.table("body/tank.csv")["fz"]
    assert len(load) == STEPS[source]
    np.testing.assert_allclose(load[-100:], weight, rtol=0.005)
