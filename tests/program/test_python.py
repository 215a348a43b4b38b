"""The Python package steps scenes as the program does, and its controls obey mechanics."""

import re
import signal
import sys
import threading
import warnings

import numpy as np
import pytest
from harness import REPOSITORY, SCENES, WITH_PACKAGE, Results, columns, execute, sphere_mass

from scree import RunWarning, Scene, Simulation, write_grains

pytestmark = pytest.mark.filterwarnings("ignore::scree.RunWarning")

GRAVITY = 9.81


def in_space(end=1.0):
    scene = Scene(step=0.01, end=end)
    scene["world.gravity"] = (0, 0, 0)
    scene.add_body("puck", mass=2, inertia=[0.5, 0.5, 0.5])
    return scene


def on_a_floor():
    scene = Scene(step=1e-3, end=0.5)
    scene.add_material("glass", density=2500, friction=0.4)
    scene.add_body("floor", material="glass", shape={"type": "plane"})
    return scene


def stepped(scene, **settings):
    simulation = Simulation(scene, threads=1, **settings)
    simulation.run()
    return simulation


@pytest.mark.parametrize("name", ["small", "stirrer", "stored", "medley"])
def test_it_has_the_hash_and_the_files_of_the_program(scree, tmp_path, name):
    expected = scree.run(SCENES / f"{name}.toml")
    scene = Scene.load(SCENES / f"{name}.toml")
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        stepped(scene, out=tmp_path)
        silent = Simulation(scene, threads=2)
    assert Results(tmp_path).outcome() == expected.outcome()
    for line in expected.stderr.splitlines():
        assert line.removeprefix("scree: warning: ") in [str(each.message) for each in heard]

    # Neither looking at it, nor writing nothing, changes a bit.
    while not silent.is_finished:
        silent.step(7)
        silent.grains(), silent.contacts()
    assert silent.state_hash() == expected.state_hash


def test_a_scene_built_in_python_runs_alike_from_its_file(scree, tmp_path):
    scene = on_a_floor()
    points = np.random.default_rng(1).uniform(0.01, 0.3, (40, 3))
    file = write_grains(tmp_path / "grains.csv", points, 0.004, velocity=[0.1, 0, 0])
    scene.add_grains("größere Körner", material="glass", file=file)
    scene["material.glass.friction"] = np.float32(0.25)
    scene.save(tmp_path / "built.toml")
    assert scene["material.glass.friction"] == 0.25
    assert scene["world.gravity[2]"] == -GRAVITY
    np.testing.assert_array_equal(Simulation(scene).grains().position, points)
    assert stepped(scene).state_hash() == scree.run(tmp_path / "built.toml").state_hash


def test_a_copy_of_a_scene_changes_by_itself():
    scene = in_space()
    scene.copy()["time.end"] = 5
    assert scene["time.end"] == 1


def test_the_state_is_that_of_the_result_files(small_run):
    simulation = stepped(Scene.load(SCENES / "small.toml"))
    rows, grains = small_run.table("final.csv")[:400], simulation.grains()
    last, ball = small_run.table("body/ball.csv")[-1:], simulation.body("ball")
    motion = {
        "position": "x y z",
        "orientation": "qw qx qy qz",
        "velocity": "vx vy vz",
        "angular_velocity": "wx wy wz",
    }
    for field, names in motion.items():
        np.testing.assert_array_equal(getattr(grains, field), columns(rows, names))
    for field, names in (motion | {"force": "fx fy fz", "torque": "tx ty tz"}).items():
        np.testing.assert_array_equal(getattr(ball, field), columns(last, names)[0])
    assert [simulation.groups[group] for group in grains.group] == list(rows["group"])
    assert (list(grains.id), list(grains.radius)) == (list(rows["id"]), list(rows["r"]))
    row = small_run.table("steps.csv")[-1]
    for name in row.dtype.names[1:]:
        assert getattr(simulation.last_step, name) == row[name]


def test_joints_sinks_and_probes_read_as_their_last_rows(scree):
    scene = Scene.load(SCENES / "stored.toml")
    scene["output.series_interval"] = scene["time.step"]
    results = scree.run(SCENES / "stored.toml", "output.series_interval=5e-4")
    simulation = stepped(scene)
    joint, row = simulation.joint("pivot"), results.table("joint/pivot.csv")[-1]
    assert [
        *joint.force,
        *joint.torque,
        joint.error,
        joint.position,
        joint.speed,
        joint.effort,
    ] == [row[name] for name in row.dtype.names[1:]]
    sink, row = simulation.sink("exit"), results.table("sink/exit.csv")[-1]
    assert (sink.count, sink.mass) == (row["count"], row["mass"]) != (0, 0)
    probe, row = simulation.probe("stack"), results.table("probe/stack.csv")[-1]
    assert (probe.solid_fraction, probe.pressure) == (row["solid_fraction"], row["pressure"])
    assert (probe.stress[2, 2], probe.stress[0, 2]) == (row["stress_zz"], row["stress_xz"])


def test_each_contact_of_a_column_carries_the_weight_above_it(tmp_path):
    scene = on_a_floor()
    scene["solver.tolerance"] = 1e-7
    centres = [[0, 0, 0.01 + 0.02 * i] for i in range(4)]
    scene.add_grains(
        "column", material="glass", file=write_grains(tmp_path / "c.csv", centres, 0.01)
    )
    contacts = stepped(scene).contacts()
    assert list(zip(contacts.a, contacts.b, strict=True)) == [(0, 1), (0, 4), (1, 2), (2, 3)]
    weight = sphere_mass(0.01, 2500) * GRAVITY
    np.testing.assert_allclose(contacts.force[:, 2] / weight, [3, -4, 2, 1], rtol=1e-3)
    np.testing.assert_allclose(contacts.normal[:, 2], [1, -1, 1, 1])
    np.testing.assert_allclose(contacts.point[:, 2], [0.02, 0, 0.04, 0.06], atol=1e-5)


def test_a_force_and_a_torque_act_from_the_next_step_until_they_are_set_again():
    simulation = Simulation(in_space())
    simulation.step(10)
    simulation.set_force("puck", np.array([4, 0, 0]))
    simulation.set_torque("puck", (0, 0, 1))
    simulation.step(25)
    simulation.set_force("puck", [0, 0, 0])
    simulation.step(25)
    puck = simulation.body("puck")
    np.testing.assert_allclose(puck.velocity, [4 / 2 * 0.25, 0, 0])
    np.testing.assert_allclose(puck.angular_velocity, [0, 0, 1 / 0.5 * 0.5])


def hinged():
    scene = in_space()
    hinge = {"type": "revolute", "at": [0, 0, 0], "axis": [0, 0, 1], "motor": {"effort": 0}}
    scene.add_joint("axle", bodies=["ground", "puck"], **hinge)
    return scene


def test_a_motor_takes_an_effort_a_speed_and_a_position():
    simulation = Simulation(hinged())
    simulation.set_motor("axle", effort=2)
    simulation.step(10)
    assert simulation.joint("axle").speed == pytest.approx(2 / 0.5 * 0.1, rel=1e-4)
    simulation.set_motor("axle", speed=-10, max_effort=1)
    simulation.step(10)
    assert simulation.joint("axle").speed == pytest.approx(0.4 - 1 / 0.5 * 0.1, rel=1e-4)
    simulation.set_motor("axle", position=0.1, max_effort=np.inf)
    for steps in (1, 5):
        simulation.step(steps)
        assert simulation.joint("axle").position == pytest.approx(0.1, abs=1e-6)
    assert simulation.joint("axle").speed == pytest.approx(0, abs=1e-4)


# What the scene's formula does, a controller does with the same bits. Its steps are 2 ms.
@pytest.mark.parametrize(
    ("key", "formula", "control"),
    [
        (
            "joint.shaft.motor.speed",
            "t < 0.101 ? 3 : -5",
            lambda run, n: run.set_motor("shaft", speed=3 if n + 1 <= 50 else -5),
        ),
        (
            "body.flap.force",
            [0, 0, "t < 0.101 ? 0.25 : -1"],
            lambda run, n: run.set_force("flap", [0, 0, 0.25 if n <= 50 else -1]),
        ),
        (
            "body.tank.motion.x",
            "0.125 * t",
            lambda run, n: run.set_motion("tank", x=0.125 * ((n + 1) * 2e-3)),
        ),
        (
            "joint.hinge.active",
            "t < 0.101 || t > 0.121",
            lambda run, n: run.set_active("joint.hinge", not 50 < n <= 60),
        ),
        (
            "grains.beads.active",
            "t > 0.101",
            lambda run, n: run.set_active("grains.beads", n > 50),
        ),
    ],
    ids=["motor", "force", "motion", "joint", "grains"],
)
def test_a_control_gives_the_bits_of_a_formula(key, formula, control):
    scene = Scene.load(SCENES / "stirrer.toml")
    scene["time.end"] = 0.16
    simulation = Simulation(scene, threads=1)
    untouched = stepped(scene).state_hash()
    while not simulation.is_finished:
        control(simulation, simulation.last_step.steps)
        simulation.step()
    scene[key] = formula
    assert simulation.state_hash() == stepped(scene).state_hash() != untouched


def test_one_that_is_closed_early_resumes_to_the_same_files(small_run, tmp_path):
    scene = Scene.load(SCENES / "small.toml")
    with Simulation(scene, tmp_path) as first:
        first.step(33)
    assert Results(tmp_path).summary["status"] == "stopped"
    with Simulation(scene, tmp_path, resume=True) as second:
        assert second.state_hash() == first.state_hash()
        second.run()
    assert Results(tmp_path).outcome() == small_run.outcome()


def switchable(is_active):
    """A bed that settles on a floor; `is_active` is what the scene says of both."""
    text = (SCENES / "switchable.toml").read_text()
    return Scene.parse(text.replace("on = 1", f"on = {int(is_active)}"))


def test_what_a_script_sets_again_after_resuming_gives_the_same_bits(tmp_path):
    def switch_on(simulation):
        simulation.set_active("grains.bed", True)
        simulation.set_active("body.floor", True)

    with Simulation(switchable(False), tmp_path) as first:
        switch_on(first)
        first.step(60)
        assert first.last_step.contacts > 40
    straight = Simulation(switchable(False))
    switch_on(straight)
    straight.step(70)
    with Simulation(switchable(False), tmp_path, resume=True) as second:
        switch_on(second)
        second.step(10)
        assert second.state_hash() == straight.state_hash()


@pytest.mark.parametrize("in_scene", [False, True])
def test_after_resuming_grains_are_active_as_the_scene_says(tmp_path, in_scene):
    with Simulation(switchable(in_scene), tmp_path) as first:
        first.set_active("grains.bed", not in_scene)
        first.step(2)
    with Simulation(switchable(in_scene), tmp_path, resume=True) as second:
        before = second.grains().position.copy()
        second.step()
        assert (second.grains().position != before).any() == in_scene


def test_a_warning_that_is_an_error_leaves_the_simulation_whole(small_run):
    simulation = Simulation(Scene.load(SCENES / "small.toml"))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(RunWarning, match="did not reach"):
            simulation.run()
    assert simulation.state_hash() == small_run.state_hash


def test_threads_that_share_a_simulation_take_turns(small_run):
    simulation = Simulation(Scene.load(SCENES / "small.toml"), threads=1)
    threads = [
        threading.Thread(
            target=lambda: [(simulation.step(), simulation.contacts()) for _ in range(25)]
        )
        for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert simulation.state_hash() == small_run.state_hash


def test_an_interrupt_ends_a_run_between_steps():
    simulation = Simulation(in_space(end=1e9))
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        simulation.run()
    steps = simulation.last_step.steps
    simulation.step()
    assert simulation.last_step.steps == steps + 1


def on_ranks(ranks, script, *arguments):
    command = ["mpirun", "-n", ranks, sys.executable, "-W", "ignore", "-c", script, *arguments]
    done = execute(command, WITH_PACKAGE)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_under_mpirun_it_has_the_same_bits_and_all_ranks_see_all(small_run):
    script = """
import sys, scree
from mpi4py import MPI
world = MPI.COMM_WORLD
scene = scree.Scene.load(sys.argv[1])
hashes = []
for comm in (None, world.Split(world.rank // 2)):
    with scree.Simulation(scene, comm=comm, threads=1) as run:
        run.run()
        hashes.append(run.state_hash())
        ours = comm or world
        assert (run.rank, run.ranks) == (ours.rank, ours.size)
        assert list(run.grains().id) == list(range(400))
        assert ours.allreduce(len(run.grains(own=True))) == 400
        assert ours.allreduce(len(run.contacts(own=True))) == len(run.contacts())
        hashes.append(hash(tuple(run.contacts().force.flat)))
assert hashes[1] == hashes[3]
gathered = world.gather(hashes[::2])
if world.rank == 0:
    print(*sum(gathered, []))
"""
    assert on_ranks(3, script, SCENES / "small.toml") == [small_run.state_hash] * 6


def test_the_example_steers_the_vehicle_into_the_next_lane():
    script = REPOSITORY / "examples" / "python" / "steer.py"
    done = execute([sys.executable, script, "--seconds", 5], WITH_PACKAGE)
    assert done.returncode == 0, done.stderr
    x, y, worst = map(float, re.findall(r"(-?[\d.]+) m", done.stdout))
    assert x > 1.5
    assert y > 0.15
    assert worst < 0.15


def test_without_mpi4py_it_starts_mpi_and_refuses_ranks_that_disagree():
    script = """
import sys, scree
run = scree.Simulation(scree.Scene.load(sys.argv[1]), threads=1)
run.set_force("ball", [run.rank, 0, 0])
try:
    run.step()
except scree.RunError as error:
    print(f"{run.ranks}:{'different' in str(error)}\\n", end="")
"""
    assert on_ranks(2, script, SCENES / "small.toml") == ["2:True"] * 2
