"""What a user sees of joints: their series, errors and warnings, and what restarts keep of them."""

import re
import shutil

import numpy as np
import pytest
from harness import REPOSITORY, SCENES, Results, columns, the_error, the_failure
from numpy.testing import assert_allclose, assert_array_equal

STIRRER = SCENES / "stirrer.toml"
G = 9.81

# 2 kg, held out level half a metre from the origin.
ARM = """
time = { step = 1e-3, end = 0.1 }
output = { frame_interval = 0, series_interval = 0.01 }
body.arm = { mass = 2, inertia = [0.1, 0.1, 0.1], position = [0.5, 0, 0] }
joint.pivot = { type = "revolute", bodies = ["ground", "arm"], at = [0, 0, 0], axis = [0, 1, 0] }
"""
APART = "joints have been apart"


@pytest.fixture
def arm(tmp_path):
    (tmp_path / "arm.toml").write_text(ARM)
    return tmp_path / "arm.toml"


@pytest.fixture(scope="module")
def stirred(scree):
    return scree.run(STIRRER)


def joint(name, kind, keys, bodies="'ground', 'arm'"):
    return f"joint.{name}={{type='{kind}', bodies=[{bodies}], {keys}}}"


def series_in(results):
    return {name for name in results.files() if name.startswith(("body/", "joint/"))}


def test_a_stalled_motor_bears_the_weight_and_its_moment(scree, arm):
    results = scree.run(arm, "joint.pivot.motor={speed=0}")
    text = (results.folder / "joint/pivot.csv").read_text()
    assert text.startswith("t,fx,fy,fz,tx,ty,tz,error,position,speed,effort\n0.01,")
    rows = results.table("joint/pivot.csv")
    assert len(rows) == 10
    loads = columns(rows, "fx fy fz tx ty tz effort")
    assert_allclose(loads, [[0, 0, 2 * G, 0, -G, 0, -G]] * 10, atol=1e-3)
    assert_allclose(columns(rows, "error position speed"), 0, atol=1e-5)
    assert results.summary["joints"] == 1


def test_a_row_has_the_mean_loads_and_the_largest_error_of_its_steps(scree, stirred):
    fine = scree.run(STIRRER, "output.series_interval=2e-3")
    steps, rows = fine.table("joint/hinge.csv"), stirred.table("joint/hinge.csv")
    loads, states = "fx fy fz tx ty tz effort", "t position speed"
    assert np.ptp(columns(steps, loads), axis=0).min() > 1e-4
    means = columns(steps, loads).reshape(30, 5, -1).mean(axis=1)
    assert_allclose(columns(rows, loads), means, rtol=1e-9, atol=1e-14)
    assert_array_equal(rows["error"], steps["error"].reshape(30, 5).max(axis=1))
    assert_array_equal(columns(rows, states), columns(steps, states)[4::5])
    largest = max(steps["error"].max(), fine.table("joint/shaft.csv")["error"].max())
    assert stirred.summary["max_joint_error"] == largest > 0


def test_what_is_not_recorded_has_no_file_and_moves_the_same(scree, stirred):
    quiet = scree.run(STIRRER, "joint.shaft.record=false", "body.paddle.record=false")
    assert series_in(quiet) == {"body/tank.csv", "body/flap.csv", "joint/hinge.csv"}
    assert all(quiet.files()[name] == stirred.files()[name] for name in series_in(quiet))
    for field in ("state_hash", "joints", "max_joint_error"):
        assert quiet.summary[field] == stirred.summary[field]


def test_a_formula_reads_a_joint_that_is_not_recorded(scree, arm):
    results = scree.run(arm, "joint.pivot.record=false", "time.until=joint.pivot.speed > 1")
    acceleration = 2 * G * 0.5 / (0.1 + 2 * 0.5**2)
    assert results.summary["steps"] == np.ceil(1 / acceleration / 1e-3)


def test_overwrite_removes_the_series_of_old_joints_and_no_other_file(
    scree, arm, stirred, tmp_path
):
    folder = shutil.copytree(stirred.folder, tmp_path / "used")
    (folder / "joint/measured.csv").write_text("mine")
    results = scree.run(arm, "--overwrite", out=folder)
    assert series_in(results) == {"body/arm.csv", "joint/pivot.csv", "joint/measured.csv"}


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("joint.pivot.bodies=['ground', 'leg']", "joint.pivot.*leg"),
        ("joint.pivot.bodies=['arm', 'arm']", "joint.pivot.*itself"),
        ("joint.pivot.axis=[0, 0, 0]", "joint.pivot.axis"),
        (joint("pivot", "spherical", "at=[0, 0, 0], motor={speed=1}"), "joint.pivot.*motor"),
        ("body.arm.inertia=[1, 0.1, 0.1]", "body.arm.inertia"),
    ],
)
def test_an_impossible_table_is_refused_by_name(scree, arm, tmp_path, setting, words):
    assert re.search(words, the_error(scree.attempt(arm, tmp_path / "out", setting)))
    assert not (tmp_path / "out").exists()


def test_check_counts_mechanisms_that_the_ground_does_not_join(scree, arm):
    settings = [
        *(f"body.{name}={{mass=1, inertia=[1, 1, 1]}}" for name in ("hand", "other")),
        joint("wrist", "spherical", "at=[1, 0, 0]", "'arm', 'hand'"),
        joint("apart", "spherical", "at=[0, 1, 0]", "'other', 'ground'"),
    ]
    done = scree.call("check", arm, *(f"--set={setting}" for setting in settings))
    assert "joints: 3, in 2 mechanisms, of which the largest has 2\n" in done.stdout


def test_bodies_that_overlap_at_their_joint_draw_no_warning(scree):
    assert scree.call("check", STIRRER, "--set=body.flap.position[0]=0.05").stderr == ""


def the_contradiction(results):
    """The errors that the one warning gives, by joint."""
    [warning] = [line for line in results.stderr.splitlines() if APART in line]
    return {name: float(error) for name, error in re.findall(r"joint\.(\w+) by (\S+) m", warning)}


@pytest.mark.parametrize("ranks", [1, 2])
def test_two_rods_too_short_to_meet_are_named_and_nothing_explodes(scree, arm, ranks):
    rod = "at=[{}, 0, 0], at2=[0.5, 0, 0], length=0.4"
    rods = [joint("pivot", "distance", rod.format(0)), joint("stay", "distance", rod.format(1))]
    results = scree.run(arm, *rods, "world.gravity=[0, 0, 0]", ranks=ranks)
    errors = the_contradiction(results)
    assert errors.keys() == {"pivot", "stay"}
    assert sum(errors.values()) == pytest.approx(0.2, abs=0.01)
    assert results.table("steps.csv")["kinetic_energy"].max() < 1e-3


def test_two_motors_that_disagree_are_named_and_nothing_explodes(scree, arm):
    rival = joint("rival", "revolute", "at=[0, 0.1, 0], axis=[0, 1, 0], motor={speed=3}")
    results = scree.run(arm, "joint.pivot.motor={speed=1}", rival)
    assert the_contradiction(results).keys() == {"pivot", "rival"}
    assert 1 <= results.final("arm")["wy"][0] <= 3


def test_a_door_swings_on_two_hinges_as_on_one_and_draws_no_warning(scree, arm):
    one = scree.run(arm)
    two = scree.run(arm, joint("second", "revolute", "at=[0, 0.3, 0], axis=[0, 1, 0]"))
    assert two.stderr == ""
    state = "x y z wx wy wz"
    assert_allclose(columns(two.final("arm"), state), columns(one.final("arm"), state), atol=1e-4)
    both = sum(columns(two.table(f"joint/{name}.csv"), "fx fy fz") for name in ("pivot", "second"))
    assert_allclose(both, columns(one.table("joint/pivot.csv"), "fx fy fz"), atol=1e-2)


def test_a_joint_that_begins_apart_closes_and_draws_no_warning(scree, arm):
    rod = joint("pivot", "distance", "at=[0, 0, 0], at2=[0.5, 0, 0], length=0.4")
    results = scree.run(arm, rod, "time.end=0.5")
    assert APART not in results.stderr
    assert results.table("joint/pivot.csv")["position"][-1] == pytest.approx(0.4, abs=1e-5)


@pytest.mark.parametrize(("before", "after"), [(1, 3), (2, 1)])
def test_a_resume_on_other_ranks_gives_the_same_bytes(scree, stirred, tmp_path, before, after):
    # The last checkpoint is of step 102, which is two steps into a row.
    fail = "time.until=t < 0.2299 ? 0 : 1 / 0"
    the_failure(scree.attempt(STIRRER, tmp_path, fail, ranks=before))
    assert Results(tmp_path).table("joint/hinge.csv")["t"][-1] > 0.204
    resumed = scree.run(STIRRER, "--resume", out=tmp_path, ranks=after)
    assert resumed.summary["first_step"] == 102
    assert resumed.outcome() == stirred.outcome()


def test_a_driven_cart_on_grains_has_the_same_bytes_across_a_restart(scree):
    cart = REPOSITORY / "cluster/scenes/machines.toml"
    first = scree.run(cart, "time.end=0.04", "output.frame_interval=0", ranks=2)
    resumed = scree.run(cart, "--resume", "output.frame_interval=0", out=first.folder, ranks=4)
    assert resumed.summary["first_step"] == 20
    assert resumed.outcome() == scree.run(cart, "output.frame_interval=0").outcome()


def test_a_web_with_too_many_loops_to_factor_is_refused(scree, arm, tmp_path):
    # Each knot is tied to some that are far away in any order.
    count = 6007
    knots = (f"body.k{i} = {{ mass = 1, inertia = [1, 1, 1] }}\n" for i in range(1, count))
    ties = (
        f"joint.j{i}_{n} = {{ type = 'fixed', bodies = ['k{i}', 'k{i * n % count}'] }}\n"
        for i in range(1, count)
        for n in (7, 59, 401)
    )
    arm.write_text(ARM + "".join(knots) + "".join(ties))
    assert "too large to factor" in the_error(scree.attempt(arm, tmp_path / "out"))


@pytest.fixture
def swung(scree, arm):
    """The arm after a fall through 0.6 rad or so, and that angle."""
    results = scree.run(arm, "time.end=0.28")
    return results, results.table("joint/pivot.csv")["position"][-1]


def test_a_branch_keeps_a_joint_on_its_bodies_and_counts_its_turn_on(scree, arm, swung):
    earlier, angle = swung
    changes = ["joint.pivot.motor={speed=2}", "joint.pivot.at=[9, 0, 0]"]
    branch = scree.run(arm, f"start.from={earlier.folder}", *changes, ranks=2)
    assert branch.table("joint/pivot.csv")["position"][-1] == pytest.approx(angle + 0.2, abs=1e-4)
    assert np.linalg.norm(columns(branch.final("arm"), "x y z")) == pytest.approx(0.5, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "kind", "bodies", "sign"),
    [
        ("other", "revolute", "'ground', 'arm'", 1),
        ("pivot", "cylindrical", "'ground', 'arm'", 1),
        ("pivot", "revolute", "'arm', 'ground'", -1),
    ],
)
def test_a_branch_fits_any_other_joint_to_the_bodies_as_they_lie(
    scree, arm, swung, name, kind, bodies, sign
):
    earlier, angle = swung
    arm.write_text(ARM[: ARM.index("joint.pivot")])
    new = joint(name, kind, "at=[0, 0, 1], axis=[0, 1, 0], motor={speed=2}", bodies)
    branch = scree.run(arm, f"start.from={earlier.folder}", new)
    assert branch.table(f"joint/{name}.csv")["position"][-1] == pytest.approx(0.2, abs=1e-4)
    [was], [now] = earlier.final("arm"), branch.final("arm")
    assert np.hypot(now["x"], now["z"] - 1) == pytest.approx(np.hypot(was["x"], was["z"] - 1), 1e-5)
    assert 2 * np.arcsin(now["qy"]) == pytest.approx(angle + sign * 0.2, abs=1e-4)


def test_a_branch_without_the_joint_lets_the_body_fly(scree, arm, swung):
    earlier, _ = swung
    arm.write_text(ARM[: ARM.index("joint.pivot")])
    branch = scree.run(arm, f"start.from={earlier.folder}")
    gained = columns(branch.final("arm"), "vx vy vz") - columns(earlier.final("arm"), "vx vy vz")
    assert_allclose(gained, [[0, 0, -0.1 * G]], atol=1e-9)
    assert (branch.summary["joints"], branch.summary["max_joint_error"]) == (0, 0)
