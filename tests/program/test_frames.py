"""The frames open in VTK's own readers, and hold what the CSV files hold."""

import numpy as np
import pytest
from harness import SCENES, columns
from snapshots import array, cell_array, cell_types, points, read_collection
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import VTK_TRIANGLE, VTK_VERTEX

TIMES = [0, 0.025, 0.05, 0.075, 0.1]
GROUPS = ["fine", "coarse", "tank", "ball"]


def group_of_each_point(frame):
    names = frame.GetFieldData().GetAbstractArray("group_name")
    return np.array([names.GetValue(int(group)) for group in array(frame, "group")])


@pytest.fixture(scope="module")
def grains(small_run):
    return read_collection(small_run.folder / "frames.pvd")


@pytest.fixture(scope="module")
def bodies(small_run):
    return read_collection(small_run.folder / "bodies.pvd")


def test_every_frame_knows_its_time_and_the_groups(grains, bodies):
    assert list(grains) == list(bodies) == TIMES
    for time, frame in [*grains.items(), *bodies.items()]:
        assert frame.GetFieldData().GetArray("TimeValue").GetValue(0) == time
        names = frame.GetFieldData().GetAbstractArray("group_name")
        assert [names.GetValue(i) for i in range(names.GetNumberOfValues())] == GROUPS


def test_each_grain_is_one_vertex(grains):
    for frame in grains.values():
        assert cell_types(frame) == [VTK_VERTEX] * 400
        assert list(vtk_to_numpy(frame.GetVerts().GetConnectivityArray())) == list(range(400))


def assert_frame_holds(frame, results):
    rows = results.table("final.csv")[:400]
    np.testing.assert_array_equal(points(frame), columns(rows, "x y z"))
    np.testing.assert_array_equal(array(frame, "id"), rows["id"])
    np.testing.assert_array_equal(array(frame, "radius"), rows["r"])
    np.testing.assert_array_equal(group_of_each_point(frame), rows["group"])
    for name, parts in {
        "velocity": "vx vy vz",
        "angular_velocity": "wx wy wz",
        "orientation": "qw qx qy qz",
    }.items():
        np.testing.assert_array_equal(array(frame, name), columns(rows, parts).astype(np.float32))


def test_the_last_frame_holds_the_final_state(grains, small_run):
    assert_frame_holds(grains[0.1], small_run)


@pytest.mark.parametrize("time", [0, 0.05])
def test_an_earlier_frame_holds_the_end_of_a_shorter_run(scree, grains, time):
    assert_frame_holds(grains[time], scree.run(SCENES / "small.toml", f"time.end={time}"))


def test_the_ball_is_drawn_where_it_ends(bodies, small_run):
    frame, ball = bodies[0.1], small_run.final("ball")
    assert set(cell_types(frame)) == {VTK_TRIANGLE}
    own = group_of_each_point(frame) == "ball"
    assert set(array(frame, "id")[own]) == set(ball["id"])
    arms = points(frame)[own] - columns(ball, "x y z")
    np.testing.assert_allclose(np.linalg.norm(arms, axis=1), 0.03, rtol=1e-6)
    assert np.all(np.ptp(arms, axis=0) > 0.055)
    rigid = columns(ball, "vx vy vz") + np.cross(columns(ball, "wx wy wz"), arms)
    np.testing.assert_allclose(array(frame, "velocity")[own], rigid, atol=1e-6)


def test_the_tank_is_drawn_where_its_motion_puts_it(bodies):
    corners = {(x, y, z) for x in (-0.1, 0.1) for y in (-0.08, 0.08) for z in (0, 0.3)}
    for time, frame in bodies.items():
        cos, sin = np.cos(2 * time), np.sin(2 * time)
        turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        drawn = points(frame)[group_of_each_point(frame) == "tank"]
        in_own_axes = (drawn - [0.3 * time, 0, 0]) @ turn
        assert {tuple(point) for point in in_own_axes.round(6).tolist()} == corners


def test_the_poses_of_the_bodies_are_those_of_the_final_state(bodies, small_run):
    rows = small_run.table("final.csv")[400:]
    fields = bodies[0.1].GetFieldData()
    for name, parts in {"body_position": "x y z", "body_orientation": "qw qx qy qz"}.items():
        np.testing.assert_array_equal(vtk_to_numpy(fields.GetArray(name)), columns(rows, parts))


def test_what_is_not_active_is_left_out(scree):
    settings = ["body.ball.active=t < 0.01", "grains.coarse.active=t > 0.01", "time.end=0.025"]
    folder = scree.run(SCENES / "small.toml", *settings).folder
    grains, bodies = (read_collection(folder / name) for name in ("frames.pvd", "bodies.pvd"))
    shown = [{*group_of_each_point(grains[t]), *group_of_each_point(bodies[t])} for t in (0, 0.025)]
    assert shown == [{"fine", "tank", "ball"}, {"fine", "coarse", "tank"}]
    assert list(vtk_to_numpy(bodies[0.025].GetFieldData().GetArray("body_active"))) == [1, 0]


# Rolling resistance puts the foam's contacts on the general path.
@pytest.mark.parametrize(("ranks", "device"), [(3, "cpu"), (1, "gpu-schedule")])
def test_a_grains_normal_force_is_the_sum_over_its_contacts(scree, ranks, device):
    settings = ["output.contact_interval=0.1", "material.foam.rolling_friction=0.1"]
    folder = scree.run(SCENES / "small.toml", *settings, ranks=ranks, device=device).folder
    frame = read_collection(folder / "frames.pvd")[0.1]
    network = read_collection(folder / "contacts.pvd")[0.1]
    sums = np.zeros(402)
    for end in "ab":
        np.add.at(sums, cell_array(network, end), cell_array(network, "normal_force"))
    assert np.count_nonzero(sums[:300]) > 100
    assert np.count_nonzero(sums[300:400]) > 10
    np.testing.assert_allclose(array(frame, "normal_force"), sums[:400], rtol=1e-5, atol=1e-9)
