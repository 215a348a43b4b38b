"""Bad values raise exceptions, and never end the interpreter."""

import contextlib
import copy
import random
import tomllib
from pathlib import Path

import numpy as np
import pytest
from harness import SCENES

from scree import InputError, Results, RunError, Scene, Simulation, write_grains

pytestmark = pytest.mark.filterwarnings("ignore::scree.RunWarning")

ENDLESS = []
ENDLESS.append(ENDLESS)
ODDITIES = [
    *(None, True, 0, -1, 2**31, 2**64, 10**400, 1e-320, 1e300, -1e300, np.nan, np.inf, 1j),
    *("", "\0", "\ud800", "1 / 0", "a" * 5000, b"\xff", Path("/"), object(), ENDLESS),
    *([], [1], [0, 0, 0], [np.nan] * 3, [1e300] * 3, [[1], 2], {}, {1: 2}, np.zeros((2, 2))),
]


@pytest.fixture
def scene():
    return Scene.load(SCENES / "stored.toml")


def keys_of(table, prefix=""):
    for key, value in table.items():
        yield prefix + key
        if isinstance(value, dict):
            yield from keys_of(value, f"{prefix}{key}.")


def test_any_value_in_any_key_runs_or_raises_an_error_of_ours(scene):
    keys = list(keys_of(tomllib.loads(scene.to_toml())))
    dice = random.Random(7)
    refusals = 0
    for key in keys:
        for value in dice.sample(ODDITIES, 6):
            changed = copy.deepcopy(scene)
            try:
                changed[key] = value
                Simulation(changed, threads=1).step(2)
            except (InputError, RunError):
                refusals += 1
    assert 4 * len(keys) < refusals < 6 * len(keys)


@pytest.mark.parametrize(
    "call",
    [
        lambda run, odd: run.step(odd),
        lambda run, odd: run.body(odd),
        lambda run, odd: run.joint(odd),
        lambda run, odd: run.sink(odd),
        lambda run, odd: run.probe(odd),
        lambda run, odd: run.set_force(odd, [0, 0, 1]),
        lambda run, odd: run.set_force("ball", odd),
        lambda run, odd: run.set_torque("bob", odd),
        lambda run, odd: run.set_motor("pivot", position=odd),
        lambda run, odd: run.set_motor("pivot", speed=odd),
        lambda run, odd: run.set_motor("pivot", effort=odd),
        lambda run, odd: run.set_motor("pivot", max_effort=odd),
        lambda run, odd: run.set_motor("pivot", speed=1, second=odd),
        lambda run, odd: run.set_motion("plug", z=odd),
        lambda run, odd: run.set_motion("floor", angle=odd),
        lambda run, odd: run.set_active(odd, True),
        lambda run, odd: run.set_active("body.ball", odd),
    ],
)
def test_any_argument_is_taken_or_refused_and_the_state_can_still_be_read(scene, call):
    scene["time.end"] = 0.005
    for odd in ODDITIES:
        simulation = Simulation(scene, threads=1)
        with contextlib.suppress(InputError, RunError, TypeError):
            call(simulation, odd)
            simulation.step(2)
        with contextlib.suppress(RunError):
            simulation.contacts(), simulation.probe("stack")
        with contextlib.suppress(RunError):
            simulation.body("bob"), simulation.joint("pivot"), simulation.step()
        assert len(simulation.grains()) >= 3


@pytest.mark.parametrize("setting", ["overwrite", "resume", "device", "threads", "comm"])
def test_any_setting_is_taken_or_refused(scene, setting):
    refusals = 0
    for odd in ODDITIES:
        try:
            Simulation(scene, **{setting: odd})
        except (InputError, TypeError):
            refusals += 1
    assert refusals > len(ODDITIES) / 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda run: run.body("bal"), 'body.bal: .* did you mean "ball"'),
        (lambda run: run.set_force("ball", [0, np.nan, 0]), "body.ball.force: must be a finite"),
        (lambda run: run.set_force("ball", [1, 2]), "body.ball.force: give three numbers"),
        (lambda run: run.set_force("floor", [0, 0, 1]), "body.floor.force: the body is not free"),
        (lambda run: run.set_motor("pivot", speed=1, effort=1), "joint.pivot.motor: give one of"),
        (
            lambda run: run.set_motor("pivot", speed=9, max_effort=-1),
            "max_effort must be 0 or more",
        ),
        (lambda run: run.set_motor("pivot", speed=1, second=True), "second.motor: .* has none"),
        (lambda run: run.set_motion("ball", x=1), "body.ball.motion: the body is free"),
        (lambda run: run.set_motion("plug", x=1, z=np.inf), "body.plug.motion.z: must be a finite"),
        (lambda run: run.set_active("ball", False), "write body.NAME"),
        (lambda run: run.step(-1), "0 or more"),
    ],
)
def test_a_refusal_names_the_place_and_changes_nothing(scene, call, message):
    scene["time.end"] = 0.005
    refused, untouched = Simulation(scene), Simulation(scene)
    with pytest.raises(InputError, match=message):
        call(refused)
    refused.run(), untouched.run()
    assert refused.state_hash() == untouched.state_hash()


def test_a_bad_scene_is_blamed_on_its_key(scene):
    scene["material.glass.friction"] = -1
    with pytest.raises(InputError, match=r"^material.glass.friction=-1: .*from 0 to 100"):
        Simulation(scene)
    with pytest.raises(InputError, match="nowhere.toml"):
        Scene.load("nowhere.toml")
    with pytest.raises(InputError, match="there is no example '../README'"):
        Scene.example("../README")
    with pytest.raises(InputError, match="'ball.shape' may hold letters"):
        scene.add_body("ball.shape", radius=1)
    with pytest.raises(KeyError):
        Scene.example("tank")["time.stop"]


def test_more_grains_than_memory_holds_are_refused_at_once():
    scene = Scene.example("tank-cylinder")
    scene["parameters.count"] = 10**10
    with pytest.raises(InputError, match="memory"):
        Simulation(scene)


def test_a_failed_step_is_in_the_summary_and_is_the_last(scene, tmp_path):
    scene["body.ball.force[0]"] = "1 / (t < 0.001)"
    simulation = Simulation(scene, tmp_path)
    with pytest.raises(RunError, match="not a finite number"):
        simulation.run()
    assert Results(tmp_path).summary()["status"] == "failed"
    with pytest.raises(RunError, match="a step has failed"):
        simulation.step()
    # It has let go of the folder.
    Simulation(Scene.load(SCENES / "stored.toml"), tmp_path, overwrite=True).close()


def test_there_is_no_step_after_the_end_or_after_closing(scene):
    with Simulation(scene) as closed:
        pass
    with pytest.raises(RunError, match="closed"):
        closed.step()
    scene["time.end"] = 0
    with pytest.raises(RunError, match="later time.end"):
        Simulation(scene).step()


def test_a_folder_that_holds_a_run_is_left_alone(scene, small_run):
    before = small_run.files()
    with pytest.raises(InputError, match="overwrite"):
        Simulation(scene, small_run.folder)
    assert small_run.files() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2, 3], 1), "position: give a row of three"),
        (([[1, 2, 3]], [1, 2]), "radius: give shape"),
        (([[1, 2, np.nan]], 1), "position: every number must be finite"),
        (([[1, 2, 3]], "large"), "radius: "),
    ],
)
def test_bad_arrays_of_grains_write_nothing(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        write_grains(tmp_path / "grains.csv", *arguments)
    assert not list(tmp_path.iterdir())


def test_files_that_are_there_are_replaced_only_on_request(tmp_path):
    scene, file = Scene.load(SCENES / "thrown.toml"), tmp_path / "scene.toml"
    for write in (scene.save, lambda file, **how: write_grains(file, [[0, 0, 0]], 1, **how)):
        file.write_text("# mine")
        with pytest.raises(InputError, match="overwrite=True"):
            write(file)
        with pytest.raises(InputError, match="no run wrote this"):
            Simulation(scene, tmp_path, resume=True)
        assert file.read_text() == "# mine"
        write(file, overwrite=True)
        assert file.read_text() != "# mine"
        write(file)  # the same bytes, as when a script is run again
    assert not list(tmp_path.glob("*.partial"))
