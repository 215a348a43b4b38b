"""Wet spheres pull with Willett's force, and part at Lian's distance."""

import numpy as np
import pytest
from harness import sphere_mass
from plant import FLOOR, one_grain, run

RADIUS, VOLUME, TENSION, ANGLE = 1e-3, 1e-11, 0.072, 0.3
LIQUID = f"{{ volume = {VOLUME}, surface_tension = {TENSION}, contact_angle = {ANGLE} }}"
WET = f"material.glass.liquid={LIQUID}"
IN_TOUCH = 2 * np.pi * RADIUS * TENSION * np.cos(ANGLE)
RUPTURE = (1 + ANGLE / 2) * VOLUME ** (1 / 3)
SPACE = "world.gravity = [0, 0, 0]\n"


def willett(gap, radius=RADIUS):
    scaled = gap / 2 * np.sqrt(radius / VOLUME)
    return IN_TOUCH * radius / RADIUS / (1 + 2.1 * scaled + 10 * scaled**2)


def work_to_part():
    gaps = np.linspace(0, RUPTURE, 1000)
    return np.trapezoid(willett(gaps), gaps)


def named_pair(gap, speed):
    """The second is so heavy that it hardly slows."""
    sphere = f'material = "glass", shape = {{ type = "sphere", radius = {RADIUS} }}'
    start = f"position = [{2 * RADIUS + gap}, 0, 0], velocity = [{speed}, 0, 0]"
    return f"""
body.held = {{ {sphere}, fixed = true }}
body.drawn = {{ {sphere}, mass = 10, {start} }}
"""


def test_the_pull_follows_willetts_curve_up_to_lians_distance(scree):
    results = run(scree, SPACE + named_pair(0, 1e-3) + "time.end = 0.3", WET)
    gap = results.table("body/drawn.csv")["x"][:-1] - 2 * RADIUS
    pull = results.table("body/held.csv")["fx"][1:]
    assert pull.max() <= IN_TOUCH
    assert pull[gap < 0.99 * RUPTURE] == pytest.approx(willett(gap[gap < 0.99 * RUPTURE]), rel=0.01)
    assert gap[pull > 0].max() == pytest.approx(RUPTURE, rel=0.01)
    assert gap.max() > 1.1 * RUPTURE


def test_no_bridge_forms_before_they_touch(scree):
    results = run(scree, SPACE + named_pair(RUPTURE / 2, -1e-4) + "time.end = 0.1", WET)
    assert not results.table("body/held.csv")["fx"].any()


def grains(speed, gap=0.0):
    return "".join(
        one_grain(
            name, RADIUS, [sign * (RADIUS + gap / 2), 0, 0], f", velocity = [{sign * speed}, 0, 0]"
        )
        for name, sign in (("a", -1), ("b", 1))
    )


@pytest.mark.parametrize("energy", [0.8, 2])
def test_two_grains_part_only_if_they_can_do_the_bridges_work(scree, energy):
    mass = sphere_mass(RADIUS, 2500)
    speed = np.sqrt(energy * work_to_part() / mass)
    text = SPACE + grains(speed) + "time = { step = 2e-5, end = 0.03 }"
    left = run(scree, text, WET).final("b")["vx"] ** 2 * mass / work_to_part()
    assert left == pytest.approx(max(energy - 1, 0), abs=0.03)


def test_a_rebound_pays_that_work(scree):
    mass = sphere_mass(RADIUS, 2500)
    speed = np.sqrt(8 * work_to_part() / mass)
    text = SPACE + grains(-speed, 3 * RUPTURE) + "time.end = 0.02"
    left = run(scree, text, WET, "material.glass.restitution=0.5").final("b")["vx"] ** 2 * mass
    assert left / work_to_part() == pytest.approx(8 * 0.5**2 - 1, abs=0.03)


@pytest.mark.parametrize(("load", "holds"), [(0.97, True), (1.03, False)])
def test_a_wet_grain_hangs_from_a_dry_ceiling_by_twice_that_pull(scree, load, holds):
    gravity = load * 2 * IN_TOUCH / sphere_mass(RADIUS, 2500)
    dry = ["material.steel={ density = 7800, friction = 0.3 }", "body.floor.material=steel"]
    text = FLOOR + one_grain("drop", RADIUS, [0, 0, RADIUS]) + "time.end = 0.1"
    [drop] = run(scree, text, WET, *dry, f"world.gravity=[0, 0, {gravity}]").final("drop")
    assert (drop["z"] < 1.001 * RADIUS) == holds
