"""Surfaces that slide over their bodies carry what lies on them as mechanics says."""

import numpy as np
import pytest
from harness import SCENES, columns
from plant import FLOOR, G, one_grain, run
from snapshots import cell_array, read_collection

SPEED = 1.5
BELT = f"body.floor.surface_velocity=[{SPEED}, 0, 0]"
BLOCK = """
body.block.material = "glass"
body.block.shape = { type = "box", size = [0.2, 0.1, 0.02] }
body.block.position = [0, 0, 0.01]
"""
SURFACES = {
    "plane": "{ type = 'plane' }",
    "box": "{ type = 'box', size = [4, 1, 0.1], position = [0, 0, -0.05] }",
    "tank": "{ type = 'tank', size = [4, 1, 1] }",
}


@pytest.mark.parametrize("surface", SURFACES)
def test_a_block_slips_until_friction_has_given_it_the_belts_speed(scree, surface):
    shape = [f"body.floor.shape={SURFACES[surface]}", "body.floor.fixed=true"]
    block = run(scree, FLOOR + BLOCK + "time.end = 0.6", BELT, *shape).table("body/block.csv")
    slipping = block[block["vx"] < 0.999 * SPEED]
    assert np.polyval(np.polyfit(slipping["vx"], slipping["t"], 1), SPEED) == pytest.approx(
        SPEED / (0.4 * G), rel=0.01
    )
    assert block["vx"][-1] == pytest.approx(SPEED, rel=1e-4)


@pytest.mark.parametrize("law", ["friction=0.4", "youngs_modulus=1e9", "restitution=0.5"])
def test_a_sphere_ends_at_two_sevenths_of_the_belts_speed(scree, law):
    text = FLOOR + one_grain("ball", 0.01, [0, 0, 0.02]) + "time.end = 0.5"
    results = run(scree, text, BELT, f"material.glass.{law}")
    assert results.final("ball")["vx"] == pytest.approx(2 * SPEED / 7, rel=0.01)
    assert not columns(results.final("floor"), "x y z vx vy vz").any()


def test_the_velocity_is_in_the_bodys_axes_and_has_no_part_along_the_normal(scree):
    turn = "body.floor.orientation={ axis = [0, 0, 1], angle = 'pi / 2' }"
    speeding_up = "body.floor.surface_velocity=['2 * t', 0, 5]"
    [block] = run(scree, FLOOR + BLOCK + "time.end = 0.5", turn, speeding_up).final("block")
    assert (block["vx"], block["vy"], block["vz"]) == pytest.approx((0, 1, 0), abs=0.01)


def test_a_turntable_carries_a_block_round_and_turns_it(scree):
    spin = "body.floor.surface_spin={ at = [-0.3, 0, 0], speed = 2 }"
    start = ["body.block.velocity=[0, 0.6, 0]", "body.block.angular_velocity=[0, 0, 2]"]
    [block] = run(scree, FLOOR + BLOCK + "time.end = 1.5", spin, *start).final("block")
    assert (block["x"] + 0.3, block["y"]) == pytest.approx(
        (0.3 * np.cos(3), 0.3 * np.sin(3)), abs=1e-3
    )
    assert block["wz"] == pytest.approx(2, rel=1e-3)


def test_a_free_body_drives_on_its_own_surface(scree):
    crawler = "body.block.surface_velocity=[-0.5, 0, 0]"
    [block] = run(scree, FLOOR + BLOCK + "time.end = 0.4", crawler).final("block")
    assert block["vx"] == pytest.approx(0.5, rel=1e-3)


def test_the_network_has_the_speed_of_slip(scree):
    text = FLOOR + one_grain("ball", 0.01, [0, 0, 0.01]) + "time = { step = 1e-3, end = 0.2 }"
    results = run(scree, text, BELT, "output.contact_interval=0.05")
    networks = read_collection(results.folder / "contacts.pvd")
    # Friction takes the slip of a sphere away at 7/2 μ g.
    assert cell_array(networks[0.05], "slip_speed") == pytest.approx(
        [SPEED - 3.5 * 0.4 * G * 0.05], rel=1e-3
    )
    assert cell_array(networks[0.2], "slip_speed") == pytest.approx([0], abs=1e-4)


def test_a_belt_that_starts_wakes_the_bed_on_it(scree, sleeping):
    starts = "body.floor.surface_velocity=['t > 1.6 ? 0.2 : 0', 0, 0]"
    results = scree.run(
        SCENES / "sleeping.toml", starts, "time.end=1.7", f"grains.bed.seed={sleeping[1]}"
    )
    steps, floor = results.table("steps.csv"), results.table("body/floor.csv")
    assert steps["iterations"][(steps["t"] > 1.55) & (steps["t"] <= 1.6)].max() == 0
    assert results.summary["asleep"] == 0
    assert floor["fx"][-5:].mean() < 0.1 * floor["fz"][-5:].mean() < 0
