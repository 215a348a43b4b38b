"""A run does not depend on how its work is shared out, or on how the program was compiled."""

import numpy as np
import pytest
from harness import SCENES, columns, sphere_mass

FLOWING = SCENES / "flowing.toml"


@pytest.fixture(scope="module")
def reference(scree):
    return scree.run(FLOWING)


def test_the_reference_flows_and_carries_the_ball(scree, reference):
    """Equal hashes of a bed that lay still, or fell freely, would show little."""
    assert (reference.summary["steps"], reference.summary["bodies"]) == (500, 5002)
    assert np.median(reference.table("steps.csv")["contacts"]) > 2 * 5000

    start = columns(scree.run(FLOWING, "time.end=0").final("bed"), "x y")
    end = columns(reference.final("bed"), "x y")
    shift = end - start
    among_the_others = np.linalg.norm(shift - shift.mean(axis=0), axis=1)
    assert np.mean(among_the_others > 0.01) > 0.25
    # Two ranks cut the bed near x = 0, so grains change owner.
    assert np.sum(start[:, 0] * end[:, 0] < 0) > 50

    ball = reference.table("body/ball.csv")
    assert np.mean(ball["fz"] > 0) > 0.25
    assert ball["fz"].mean() > 0.5 * 9.81 * sphere_mass(0.06, 400)


@pytest.mark.parametrize(
    "how",
    [
        pytest.param({"ranks": 2}, id="2 ranks"),
        pytest.param({"ranks": 3}, id="3 ranks"),
        pytest.param({"ranks": 4}, id="4 ranks"),
        pytest.param({"ranks": 8}, id="8 ranks"),
        pytest.param({"threads": 2}, id="2 threads"),
        pytest.param({"device": "gpu-schedule"}, id="the GPU's schedule"),
        pytest.param({"env": {"SCREE_VECTORS": "baseline"}}, id="baseline vectors"),
    ],
)
def test_a_flowing_tank_ends_with_the_same_hash(scree, reference, how):
    assert scree.run(FLOWING, **how).state_hash == reference.state_hash


def test_an_unoptimised_build_gives_the_same_hash(scree, unoptimised, pytestconfig):
    # The ball has struck by then.
    settings = [] if pytestconfig.getoption("--whole-unoptimised") else ["time.end=0.025"]
    optimised = scree.run(FLOWING, *settings)
    assert optimised.table("body/ball.csv")["fz"].max() > 0
    assert unoptimised.run(FLOWING, *settings).state_hash == optimised.state_hash


def test_the_hash_notices_a_change_of_one_part_in_a_billion(scree, small_run):
    nudged = scree.run(SCENES / "small.toml", "body.ball.velocity[2]=-1.000000001")
    assert nudged.state_hash != small_run.state_hash


def test_result_files_have_the_same_bytes_on_three_ranks(scree, small_run):
    spread = scree.run(SCENES / "small.toml", ranks=3, threads=2)
    one = small_run.outcome()
    assert {"final.csv", "steps.csv", "body/ball.csv", "frames/000004.vtp"} < one.keys()
    assert {"state_hash", "contact_iterations", "divergence_retries"} < one.keys()
    assert spread.outcome() == one


@pytest.mark.parametrize("law", [(), ("material.wet.youngs_modulus=1e8",)])
def test_seams_faces_and_cohesion_give_one_hash(scree, law):
    scene = SCENES / "pieces.toml"
    alone = scree.run(scene, *law).state_hash
    assert scree.run(scene, *law, device="gpu-schedule").state_hash == alone
    first = scree.run(scene, *law, "time.end=0.08", ranks=3)
    assert scree.run(scene, *law, "--resume", ranks=2, out=first.folder).state_hash == alone
