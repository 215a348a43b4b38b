"""Robots from URDF files move as mechanics says, with the same bits on any ranks."""

import shutil
import sys

import numpy as np
import pytest
from harness import REPOSITORY, WITH_PACKAGE, Results, execute, the_error
from numpy.testing import assert_allclose

CONFIGS = REPOSITORY / "configs"
G = 9.81
RADIUS = 0.1
HUBS = [f"{end}_{side}_hub" for end in ("front", "rear") for side in ("left", "right")]
SMALL = ["parameters.grain=0.03", "parameters.travel=0.3", "output.frame_interval=0"]

# 2 kg at half a metre along x. With its own 0.1 kg m², that is 0.6 kg m² about y or z.
BOB = """<inertial><origin xyz="0.5 0 0"/><mass value="2"/>
<inertia ixx="0.1" iyy="0.1" izz="0.1"/></inertial>"""


def arm(name, kind, within):
    return f"""<link name="{name}">{BOB}</link><joint name="{name}" type="{kind}">
    <parent link="world"/><child link="{name}"/>{within}</joint>"""


@pytest.fixture
def swing(scree, tmp_path):
    """Runs arms that hang from the world for a second, and gives the series of their joints."""

    def run(arms, *settings):
        (tmp_path / "r.urdf").write_text(f'<robot name="r"><link name="world"/>{arms}</robot>')
        scene = tmp_path / "scene.toml"
        scene.write_text("time = { step = 1e-3, end = 1 }\ninclude.r.file = 'r.urdf'\n")
        keys = [f"include.r.joint.{setting}" for setting in settings]
        results = scree.run(scene, "output.frame_interval=0", *keys)
        assert results.stderr == ""
        return lambda name: results.table(f"joint/r_{name}.csv")

    return run


def test_an_arm_swings_about_the_urdfs_zero_from_where_the_scene_starts_it(swing):
    hanging = '<origin rpy="0 1.5707963267948966 0"/><axis xyz="0 1 0"/>'
    rows = swing(arm("a", "continuous", hanging), "a.start=0.02")("a")
    expected = 0.02 * np.cos(np.sqrt(2 * G * 0.5 / 0.6) * rows["t"])
    assert_allclose(rows["position"], expected, atol=1e-4)


def test_limits_and_springs_count_as_the_urdf_does(swing):
    turning = arm("a", "revolute", '<axis xyz="0 1 0"/><limit lower="-4" upper="0.7"/>')
    sliding = arm("b", "prismatic", '<axis xyz="0 0 -1"/><limit lower="2" upper="2.5"/>')
    sprung = arm("c", "continuous", '<axis xyz="0 0 1"/>')
    joints = swing(turning + sliding + sprung, "a.start=-1", "c={start=7, stiffness=5}")
    assert joints("a")["position"][[0, -1]] == pytest.approx([-1, 0.7], abs=1e-4)
    assert joints("b")["position"][[0, -1]] == pytest.approx([2, 2.5], abs=1e-4)
    assert_allclose(joints("c")["position"], 7, atol=1e-6)


@pytest.mark.parametrize(
    ("friction", "motor", "acceleration"),
    [
        (25, None, 0),
        (5, None, G - 2.5),
        (5, "{effort=4}", G + 2 - 2.5),
        (5, "{speed=0}", G - 5 - 2.5),
        (12, "{speed=0}", 0),
        (5, "{speed=-1}", G - 5 - 2.5),
    ],
)
def test_friction_opposes_a_slide_whatever_its_motor_does(swing, friction, motor, acceleration):
    within = f"""<axis xyz="0 0 -1"/><dynamics friction="{friction}"/>
    <limit lower="-9" upper="9" effort="10" velocity="99"/>"""
    rows = swing(arm("a", "prismatic", within), *([f"a.motor={motor}"] if motor else []))("a")
    assert_allclose(rows["speed"][1:], acceleration * rows["t"][1:], atol=1e-4)


def test_damping_sets_the_speed_of_a_fall(swing):
    within = '<axis xyz="0 0 -1"/><dynamics damping="40"/><limit lower="0" upper="9"/>'
    assert swing(arm("a", "prismatic", within))("a")["speed"][-1] == pytest.approx(2 * G / 40, 1e-4)


@pytest.mark.parametrize("motor", ["speed=-5", "effort=-50", "position=-9", "position='-9 * t'"])
def test_a_motor_keeps_to_the_effort_and_velocity_of_its_joint(swing, motor):
    within = '<axis xyz="0 0 1"/><limit effort="3" velocity="2"/>'
    rows = swing(arm("a", "continuous", within), f"a.motor={{{motor}}}")("a")
    assert_allclose(rows["speed"], -np.minimum(3 / 0.6 * rows["t"], 2), atol=3e-3)


def test_a_motor_with_a_top_speed_stops_at_its_goal(swing):
    upright = '<axis xyz="0 0 1"/>'
    arms = arm("a", "continuous", upright + '<limit effort="30" velocity="2"/>')
    arms += arm("b", "continuous", upright + '<limit velocity="2"/>')
    joints = swing(arms, *(f"{name}.motor.position='t < 0.1 ? 0 : 1'" for name in "ab"))
    for rows in map(joints, "ab"):
        assert rows["speed"].max() == pytest.approx(2, rel=1e-5)
        assert [rows["position"].max(), rows["position"][-1]] == pytest.approx([1, 1], abs=1e-3)


def test_a_joint_mimics_its_leader_a_step_behind(swing):
    upright = '<axis xyz="0 0 1"/>'
    mimic = '<mimic joint="a" multiplier="-2" offset="0.3"/>'
    arms = arm("a", "continuous", upright) + arm("b", "continuous", upright + mimic)
    joints = swing(arms, "a={start=0.1, motor.position='0.1 + t^2'}")
    assert joints("a")["position"][-1] == pytest.approx(1.1, abs=1e-5)
    assert_allclose(joints("b")["position"][1:], 0.3 - 2 * joints("a")["position"][:-1], atol=1e-5)


def speed_of(results, since):
    chassis = results.table("body/rover_chassis.csv")
    steady = chassis[chassis["t"] > since]
    return np.polyfit(steady["t"], steady["x"], 1)[0]


def test_the_rover_rolls_at_omega_r_on_a_hard_floor(scree):
    floor = ["grains={}", "include.rover.position=[0, 0, -0.05]"]
    results = scree.run(CONFIGS / "rover.toml", *SMALL, *floor)
    assert speed_of(results, 0.8) == pytest.approx(3 * RADIUS, rel=1e-3)
    load = results.table("body/bin.csv")["fz"][-20:]
    assert -load.mean() == pytest.approx(8.6 * G, rel=1e-3)


def test_the_rover_drives_over_gravel_at_omega_r_within_a_small_slip(scree):
    results = scree.run(CONFIGS / "rover.toml", *SMALL)
    assert results.summary["warnings"] == []
    for hub in HUBS:
        rows = results.table(f"joint/rover_{hub}.csv")
        assert rows["speed"][rows["t"] > 0.8].mean() == pytest.approx(3, rel=0.02)
        # The wheel is on the gravel, clear of the floor beneath.
        assert results.final(f"rover_{hub.replace('hub', 'wheel')}")["z"][0] > RADIUS - 0.04
    # Stones roll beneath a wheel, both ways, so over a few of them the slip has either sign.
    assert speed_of(results, 0.8) == pytest.approx(3 * RADIUS, rel=0.1)


BRIEF = [*SMALL, "parameters.starts=0", "parameters.ramp=0.05", "time.end=0.13"]


@pytest.fixture(scope="module")
def brief(scree):
    return scree.run(CONFIGS / "rover.toml", *BRIEF)


@pytest.mark.parametrize("ranks", [3, 8])
def test_the_rover_has_one_hash_on_any_ranks(scree, brief, ranks):
    assert scree.run(CONFIGS / "rover.toml", *BRIEF, ranks=ranks).state_hash == brief.state_hash


def test_the_rover_resumes_with_the_same_bits_unless_its_urdf_has_changed(scree, brief, tmp_path):
    assert scree.call("new", "rover", cwd=tmp_path).returncode == 0
    scene, urdf, out = tmp_path / "rover.toml", tmp_path / "parts/rover.urdf", tmp_path / "out"
    scree.run(scene, *BRIEF, "time.end=0.11", out=out)
    urdf.write_text(urdf.read_text().replace('effort="3"', 'effort="4"'))
    error = the_error(scree.attempt(scene, out, *BRIEF, "--resume"))
    assert "front_left_hub.motor.max_effort was 3.0, and is 4.0" in error

    # The run's own scene needs no URDF.
    shutil.rmtree(tmp_path / "parts")
    done = scree.attempt(out / "scene.toml", out, "time.end=0.13", "--resume", ranks=2)
    assert done.returncode == 0, done.stderr
    assert Results(out).state_hash == brief.state_hash


def test_a_branch_goes_on_with_the_joints_as_they_were(scree, brief):
    branch = scree.run(
        CONFIGS / "rover.toml", *BRIEF, f"start.from={brief.folder}", "time.end=0.02"
    )
    before, after = (run.table("joint/rover_rear_left_hub.csv") for run in (brief, branch))
    assert before["position"][-1] > 0.1
    assert after["position"][0] == pytest.approx(before["position"][-1], abs=0.04)


def test_python_drives_a_motor_within_the_urdfs_velocity(tmp_path):
    script = f"""
import scree
scene = scree.Scene(step=1e-3, end=1)
scene["world.gravity"] = [0, 0, 0]
scene["include.r.file"] = {str(CONFIGS / "parts/rover.urdf")!r}
scene["include.r.link.chassis.fixed"] = True
scene["include.r.joint.pan.motor.speed"] = 0
with scree.Simulation(scene) as simulation:
    simulation.set_motor("r_pan", speed=50)
    simulation.step(100)
    print(simulation.joint("r_pan").speed)
"""
    done = execute([sys.executable, "-c", script], WITH_PACKAGE, tmp_path)
    assert done.returncode == 0, done.stderr
    assert float(done.stdout) == pytest.approx(2, rel=1e-4)
