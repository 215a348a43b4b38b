"""A prescribed motion that leaves rigid bodies no room ends the run, and nothing else does."""

import numpy as np
import pytest
from harness import CHECKPOINT, Results, the_failure

PRESS = """
time = { end = 0.2 }
world.gravity = [0, 0, 0]
material.glass = { density = 2500, friction = 0.5 }
body.floor = { material = "glass", shape = { type = "plane" } }
output.frame_interval = 0

[grains.stack]
material = "glass"
radius = 0.01
layout = { origin = [0, 0, 0.01], spacing = [0.02, 0.02, 0.02], counts = [1, 1, 3] }

[body.lid]
material = "glass"
shape = { type = "box", size = [0.1, 0.1, 0.01], position = [0, 0, 0.005] }
position = [0, 0, 0.061]
"""
PRESCRIBED = "body.lid.motion={z='-0.05 * t'}"
RAM = "joint.ram={type='prismatic', bodies=['ground', 'lid'], axis=[0, 0, 1], motor={speed=-0.05}}"


@pytest.fixture
def press(tmp_path):
    (tmp_path / "press.toml").write_text(PRESS)
    return tmp_path / "press.toml"


@pytest.mark.parametrize(
    ("settings", "culprit"),
    [
        ((PRESCRIBED,), "body.lid"),
        ((PRESCRIBED, "time.step=1e-3"), "body.lid"),
        ((PRESCRIBED, "time.step=1e-3", "solver.iterations=60"), "body.lid"),
        ((RAM,), "the motor of joint.ram"),
    ],
)
def test_a_jam_ends_the_run_with_a_checkpoint_and_the_remedies(
    scree, press, tmp_path, settings, culprit
):
    outcomes = []
    for ranks in (1, 2):
        out = tmp_path / f"on-{ranks}"
        outcomes.append(the_failure(scree.attempt(press, out, *settings, ranks=ranks)))
        summary = Results(out).summary
        assert summary["status"] == "failed"
        assert (out / CHECKPOINT).is_file()
        assert 0.02 < summary["time"] < 0.1
        # Few sweeps are slow to build up the load by which a jam is seen.
        assert (
            0 < summary["worst_overlap"] < (0.002 if "solver.iterations=60" in settings else 0.001)
        )
    assert outcomes[0] == outcomes[1]
    for words in (f"{culprit} has jammed", "of grains.stack", " at [", "max_effort", "modulus"):
        assert words in outcomes[0]


def test_a_motor_with_a_largest_effort_stalls(scree, press):
    results = scree.run(press, RAM, "joint.ram.motor.max_effort=500")
    assert results.table("body/floor.csv")["fz"][-1] == pytest.approx(-500, rel=0.01)
    assert "jam" not in results.stderr


def test_elastic_grains_answer_with_hertzs_force_until_they_are_crushed(scree, press, tmp_path):
    elastic = (PRESCRIBED, "material.glass.youngs_modulus=1e7", "material.glass.poissons_ratio=0")
    results = scree.run(press, *elastic, "body.lid.motion.z=-0.05 * min(t, 0.06)")
    # Two contacts with a plane and two between spheres share 2 mm.
    compliance = sum(2 * (0.75 / (5e6 * np.sqrt(radius))) ** (2 / 3) for radius in (0.01, 0.005))
    force = results.table("body/lid.csv")["fz"][-1]
    assert force == pytest.approx((0.002 / compliance) ** 1.5, rel=0.02)
    message = the_failure(scree.attempt(press, tmp_path / "crushed", *elastic, "time.end=1"))
    assert "beyond Hertz's law" in message


def test_a_grain_that_can_slip_out_of_a_pinch_does(scree, press):
    results = scree.run(
        press,
        PRESCRIBED,
        "material.glass.friction=0.05",
        "grains.stack.layout.counts=[1, 1, 1]",
        "body.lid.position=[0, 0, 0.021]",
        "body.lid.orientation={axis=[0, 1, 0], angle=-0.15}",
    )
    assert not results.stderr.count("warning")
    assert results.final("stack")["x"][0] > 0.04


def test_a_run_that_ends_before_a_jam_is_sure_warns_of_it(scree, press):
    results = scree.run(press, "body.lid.motion={z='-0.001 - 0.001 * t'}", "time.end=0.1")
    assert "body.lid has wedged" in results.stderr


@pytest.mark.parametrize("more", [(), ("solver.iterations=5000",)])
def test_a_force_that_is_too_large_to_sum_does_not_hide_the_jam(scree, press, tmp_path, more):
    lone = ["grains.stack.layout.counts=[1, 1, 1]", "body.lid.position=[0, 0, 0.02]"]
    done = scree.attempt(press, tmp_path / "out", "body.lid.motion={z='-t'}", *lone, *more)
    assert "body.lid has jammed" in the_failure(done)
    assert np.isfinite(Results(tmp_path / "out").table("body/lid.csv")["fz"][:-1]).all()


WEDGE = [
    "material.glass.friction=0",
    "grains.stack.layout.counts=[1, 1, 1]",
    "body.lid.shape.size=[0.01, 0.1, 0.01]",
    "body.lid.position=[0, 0, 0.02]",
    "body.floor.shape.normal=[1, 0, 0.1]",
    "body.floor.position=[-0.01005, 0, 0.01]",
    "body.other={material='glass', shape={type='plane', normal=[-1, 0, 0.1]}}",
    "body.other.position=[0.01005, 0, 0.01]",
    "time.step=1e-3",
    "solver.iterations=100000",
]


@pytest.mark.parametrize(
    "drive",
    [["body.lid.motion={z='-t'}"], ["body.lid.motion={z='free'}", "body.lid.force=[0,0,'-1e9*t']"]],
)
def test_a_run_does_not_go_on_past_a_force_on_a_fixed_wall_that_overflows(
    scree, press, tmp_path, drive
):
    """The walls of a wedge carry five times the lid's force, so theirs overflows first."""
    message = the_failure(scree.attempt(press, tmp_path / "out", *WEDGE, *drive))
    assert "the force on body.floor is too large to be summed" in message or "has jammed" in message
    assert np.isfinite(Results(tmp_path / "out").table("body/floor.csv")["fx"][:-1]).all()
