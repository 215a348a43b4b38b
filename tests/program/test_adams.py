"""One body on each kind of joint moves as it does in MSC ADAMS, and loads the ground alike."""

import json

import numpy as np
import pytest
from harness import columns

# Errors are proportional to the step. The two that slide fall 85 m, and need the shortest.
STEPS = {
    "Revolute_Case01": 5e-4,
    "Spherical_Case02": 5e-4,
    "Universal_Case01": 5e-4,
    "Prismatic_Case02": 1e-4,
    "Cylindrical_Case03": 1e-4,
    "Distance_Case01": 2e-4,
    "Distance_Case03": 2e-4,
    "RotSpring_Case01": 2e-4,
    "TranSpring_Case01": 2e-4,
    "TranSpring_Case02": 2e-4,
    "LinActuator_Case02": 2e-4,
}
SERIES_INTERVAL = 2e-3

TYPES = {"revolute_torsion_spring": "revolute", "prismatic_velocity_actuator": "prismatic"}
JOINT_KEYS = {
    "ground_point": "at",
    "axis_world": "axis",
    "ground_cross_axis_world": "axis",
    "body_cross_axis_world0": "axis2",
    "length": "length",
    "rest_length": "length",
    "k": "stiffness",
    "c": "damping",
}
BODY_KEYS = {
    "mass": "mass",
    "inertia_body": "inertia",
    "pos0": "position",
    "quat0_wxyz": "orientation",
    "vel0": "velocity",
    "angvel0": "angular_velocity",
}


@pytest.fixture(scope="module")
def study(adams):
    return json.loads((adams / "cases.json").read_text())


def scene_of(study, name, step):
    case = study["cases"][name]

    def lines(keys):
        return [f"{ours} = {case[theirs]}" for theirs, ours in keys.items() if theirs in case]

    kind = TYPES.get(case["type"], case["type"])
    joint = [f"type = '{kind}'", "bodies = ['ground', 'rod']", *lines(JOINT_KEYS)]
    if kind in ("distance", "spring"):
        joint.append(f"at2 = {case['body_point_world0']}")
    if "speed" in case:
        joint.append(f"motor.speed = {case['speed']}")
    end = study["t_end"] + SERIES_INTERVAL  # the last force needs a row on either side
    return "\n".join(
        [
            f"time = {{ step = {step}, end = {end} }}",
            f"world.gravity = {study['gravity']}",
            f"output = {{ frame_interval = 0, series_interval = {SERIES_INTERVAL} }}",
            *["[body.rod]", *lines(BODY_KEYS)],
            *["[joint.j]", *joint],
        ]
    )


def read_numbers(path):
    """Like `read_table`, and ten times as fast."""
    with path.open() as file:
        names = file.readline().strip().split(",")
        return np.loadtxt(file, delimiter=",", dtype=[(name, float) for name in names])


def at_times(times, table, names, delay=0):
    """The columns of a series whose rows tell of `delay` seconds before their `t`."""
    known = table["t"] - delay
    return np.column_stack([np.interp(times, known, table[name]) for name in names.split()])


def rotated(orientations, vector):
    w, v = orientations[:, :1], orientations[:, 1:]
    twice = 2 * np.cross(v, vector)
    return vector + w * twice + np.cross(v, twice)


def rms(vectors):
    return np.sqrt(np.mean(np.sum(vectors**2, axis=1)))


def errors_of(scree, adams, study, name, step, folder):
    """RMS errors: of position in m, of force as a share of its peak, of torque in that × 1 m."""
    case = study["cases"][name]
    (folder / "scene.toml").write_text(scene_of(study, name, step))
    results = scree.run(folder / "scene.toml")
    assert "warning" not in results.stderr
    body = read_numbers(results.folder / "body/rod.csv")
    joint = read_numbers(results.folder / "joint/j.csv")
    # A series has no row for t = 0.
    expected = read_numbers(adams / f"{name}.csv")[1:]
    times = expected["t"]
    assert 5 == times[-1] < body["t"][-1]

    # A row is the mean over some steps, and the force of each acts at its start.
    delay = (SERIES_INTERVAL + step) / 2
    force = -at_times(times, joint, "fx fy fz", delay)
    position = at_times(times, body, "x y z")
    anchor = position + rotated(at_times(times, body, "qw qx qy qz"), case["body_point_local"])
    torque = np.cross(anchor - case["ground_point"], force)
    torque -= at_times(times, joint, "tx ty tz", delay)

    expected_force = columns(expected, "Fx Fy Fz")
    peak = np.linalg.norm(expected_force, axis=1).max()
    if "speed" in case:  # ADAMS lists apart what the actuator exerts on the body
        expected_force -= columns(expected, "FAx FAy FAz")
    return (
        rms(position - columns(expected, "px py pz")),
        rms(force - expected_force) / peak,
        rms(torque - columns(expected, "Tx Ty Tz")) / peak,
    )


def test_every_case_is_tried(study):
    assert study["cases"].keys() == STEPS.keys()


@pytest.mark.parametrize("name", STEPS)
def test_motion_and_reaction_agree_with_adams_for_five_seconds(scree, adams, study, name, tmp_path):
    position, force, torque = errors_of(scree, adams, study, name, STEPS[name], tmp_path)
    print(f"{name}: {1e3 * position:.2g} mm, force {force:.3%}, torque {torque:.3%}")
    assert position < 2e-3
    assert force < 0.01
    assert torque < 0.01
