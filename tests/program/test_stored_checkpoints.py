"""Checkpoints of released formats still open whole. No test depends on the solver's last bits."""

import re
import shutil
import tomllib
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from checkpoint_files import rewrite_head
from harness import CHECKPOINT, VERSION, Results, columns, sphere_mass, the_error
from numpy.testing import assert_allclose, assert_array_equal
from snapshots import cell_array, read_collection

CHECKPOINTS = Path(__file__).parent / "checkpoints"
FOLDERS = list(CHECKPOINTS.glob("format-?"))
FIRST_RELEASED_FORMAT = 3
LOADED = Results(CHECKPOINTS / "format-3-loaded")
LOADED_SCENE = LOADED.folder / "input" / "loaded.toml"
STATE = "x y z qw qx qy qz vx vy vz wx wy wz r"
COUNTS = ["steps", "time", "bodies", "inserted", "removed", "waiting", "contact_iterations"]


def format_of(folder):
    return int.from_bytes((folder / CHECKPOINT).read_bytes()[VERSION], "little")


@pytest.fixture(params=sorted(FOLDERS), ids=lambda folder: folder.name)
def stored(request):
    return Results(request.param)


def resume(scree, stored, tmp_path, *settings, scene=None, **how):
    folder = shutil.copytree(stored.folder, tmp_path / "resumed")
    # What the test compares must come from the checkpoint.
    for name in ("final.csv", "summary.json"):
        (folder / name).unlink()
    return scree.run(
        scene or stored.folder / "scene.toml", "--resume", *settings, out=folder, **how
    )


def assert_same_bodies(found, expected):
    assert_array_equal(found["group"], expected["group"])
    assert columns(found, STATE).tobytes() == columns(expected, STATE).tobytes()


def test_there_is_one_of_each_format_up_to_the_one_that_is_written(small_run):
    stored = {folder.name: format_of(folder) for folder in FOLDERS}
    formats = range(FIRST_RELEASED_FORMAT, format_of(small_run.folder) + 1)
    assert stored == {f"format-{n}": n for n in formats}


@pytest.mark.parametrize("ranks", [1, 3])
def test_it_holds_every_body_bit_for_bit(scree, stored, tmp_path, ranks):
    resumed = resume(scree, stored, tmp_path, ranks=ranks)
    assert resumed.summary["first_step"] == stored.summary["steps"] > 0
    assert_same_bodies(resumed.table("final.csv"), stored.table("final.csv"))
    for field in [*COUNTS, "state_hash"]:
        assert resumed.summary[field] == stored.summary[field], field


def test_it_resumes_with_its_waiting_grains_and_its_series(scree, stored, tmp_path):
    assert len(stored.final("hail")) < 8
    assert len(stored.final("rain")) == 0
    resumed = resume(scree, stored, tmp_path, "time.end=0.2")
    assert "changed" not in resumed.stderr
    assert (len(resumed.final("hail")), len(resumed.final("rain"))) == (8, 6)
    assert resumed.summary["waiting"] == 0

    # Those that come in again have the mass that the sink took, and ids that are new.
    hail = resumed.final("hail")
    recycled = hail[hail["id"] > stored.table("final.csv")["id"].max()]
    sink = resumed.table("sink/exit.csv")
    assert sink["t"].tolist() == [0.1, 0.2]
    assert sink["count"].tolist() == [len(recycled)] * 2
    assert_allclose(sink["mass"], sphere_mass(recycled["r"], 2500).sum(), rtol=1e-12)
    assert list(read_collection(resumed.folder / "contacts.pvd")) == [0, 0.1, 0.2]

    assert np.all((hail["x"] >= 0) & (hail["x"] < 0.2))
    [plug] = resumed.final("plug")
    assert (plug["qw"], plug["qz"], plug["wz"]) == pytest.approx((np.cos(0.1), np.sin(0.1), 1))
    assert_allclose(resumed.table("body/ball.csv")["fz"], 9.81 * sphere_mass(0.02, 2500), rtol=0.01)


def test_its_motor_turns_on_from_where_it_was(scree, stored, tmp_path):
    folder = stored.folder
    resumed = resume(scree, stored, tmp_path, "time.end=0.2")
    assert_allclose(resumed.table("joint/pivot.csv")["position"], [0.3, 0.6], rtol=1e-3)
    assert resumed.summary["max_joint_error"] >= stored.summary["max_joint_error"]
    branch = scree.run(folder / "scene.toml", f"start.from={folder}")
    assert_allclose(branch.table("joint/pivot.csv")["position"], [0.6], rtol=1e-3)


def test_a_branch_has_its_bodies_and_its_forces(scree, stored):
    branch = scree.run(stored.folder / "scene.toml", f"start.from={stored.folder}", "time.end=0")
    expected = stored.table("final.csv")
    expected["wz"][expected["group"] == "plug"] = 0  # a kinematic body keeps no velocity
    assert_same_bodies(branch.table("final.csv"), expected)
    before = read_collection(stored.folder / "contacts.pvd")[0.1]
    after = read_collection(branch.folder / "contacts.pvd")[0]
    # Three contacts hold the stack, and one the ball.
    assert before.GetNumberOfCells() == 4
    assert_allclose(cell_array(after, "force"), cell_array(before, "force"), atol=1e-6)


# The rest are about the checkpoint in which every kind of contact carries a load. They use the
# scene file as its user wrote it, without the defaults.


def branch_of_loaded(scree, *settings, **how):
    return scree.run(LOADED_SCENE, f"start.from={LOADED.folder}", *settings, **how)


def forces_by_pair(results, time):
    """The force on each body from each other. The points of a manifold are summed, since a narrow
    phase may place them as it likes. A branch numbers the named bodies anew, so they go by name."""
    network = read_collection(results.folder / "contacts.pvd")[time]
    named = tomllib.loads(LOADED_SCENE.read_text())["body"]
    label = {
        row["id"]: (row["group"], None if row["group"] in named else row["id"])
        for row in results.table("final.csv")
    }
    forces = defaultdict(lambda: np.zeros(3))
    for a, b, force in zip(*(cell_array(network, n) for n in ("a", "b", "force")), strict=True):
        forces[label[a], label[b]] += force
        forces[label[b], label[a]] -= force
    return forces


@pytest.mark.parametrize("ranks", [1, 3])
def test_the_users_own_scene_resumes_it_with_every_body(scree, tmp_path, ranks):
    resumed = resume(scree, LOADED, tmp_path, scene=LOADED_SCENE, ranks=ranks)
    assert resumed.summary["first_step"] == 300
    assert_same_bodies(resumed.table("final.csv"), LOADED.table("final.csv"))
    for field in [*COUNTS, "joints", "state_hash"]:
        assert resumed.summary[field] == LOADED.summary[field], field


@pytest.mark.parametrize("ranks", [1, 3])
def test_every_pair_has_its_stored_force(scree, ranks):
    stored = forces_by_pair(LOADED, 0.3)
    assert {f"{a} {b}" for (a, _), (b, _) in stored} >= {
        *("column column", "column floor", "rain rain", "cup rain"),
        *("rough_column rough_column", "on_ramp ramp", "bricks bricks", "lentils floor"),
        *("bricks slab", "slab block", "prop lever"),
    }
    branch = branch_of_loaded(scree, "time.end=0", ranks=ranks)
    found = forces_by_pair(branch, 0)
    assert found.keys() == stored.keys()
    for pair, force in stored.items():
        assert_allclose(found[pair], force, atol=1e-5 * np.linalg.norm(force), err_msg=str(pair))


@pytest.mark.parametrize("is_warm", [True, False])
def test_its_impulses_alone_keep_everything_at_rest(scree, is_warm):
    """One sweep cannot find the loads anew, as the cold start shows. The spheres on the ramp also
    need the torques of their rolling friction, and the lever needs its joints."""
    one_sweep = ["time.end=1e-3", "solver.iterations=1", "solver.min_iterations=1"]
    branch = branch_of_loaded(scree, *one_sweep, f"solver.warm_start={str(is_warm).lower()}")
    fall = 9.81 * 1e-3
    for group in ("column", "rough_column", "on_ramp", "bricks", "slab", "block", "prop", "lever"):
        bodies = branch.final(group)
        speed = np.abs(columns(bodies, "vx vy vz")).max()
        surface_speed = 0.01 * np.abs(columns(bodies, "wx wy wz")).max()
        if is_warm:
            assert max(speed, surface_speed) < 1e-3 * fall, group
        else:
            assert speed > 0.01 * fall, group


def test_its_pour_and_its_joints_go_on(scree, tmp_path):
    assert len(LOADED.final("rain")) == 15
    resumed = resume(scree, LOADED, tmp_path, "time.end=0.7", scene=LOADED_SCENE)
    assert "changed" not in resumed.stderr
    assert len(resumed.final("rain")) == 30
    pivot = resumed.table("joint/pivot.csv")
    assert_allclose(pivot["t"], np.arange(1, 8) / 10)
    assert_allclose(pivot["position"], 3 * pivot["t"], rtol=1e-3)
    # The lever's moments about the prop, 0.08 m from the hinge, balance.
    lever, weight = 9.81 * 2500 * 0.1 * 0.02 * 0.01, 9.81 * 0.05
    on_hinge = (0.03 * lever + 0.04 * weight) / 0.08
    assert_allclose(resumed.table("joint/hinge.csv")["fz"][3:], on_hinge, rtol=0.01)
    assert_allclose(resumed.table("joint/rod.csv")["fz"][3:], weight, rtol=0.01)
    assert_allclose(resumed.final("on_ramp")["x"], 0.1, atol=1e-4)


@pytest.fixture
def loaded(tmp_path):
    return Results(shutil.copytree(LOADED.folder, tmp_path / "loaded"))


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("\niterations = 500", "\niterations = 499", "solver.iterations"),
        ("tolerance = 5e-05", "tolerance = 4e-05", "solver.tolerance"),
        ("0.0, -9.81]", "0.0, -9.82]", "world.gravity"),
    ],
)
def test_it_keeps_a_default_that_has_changed_since(scree, loaded, old, new, key):
    """Format 3 does not say which keys were the user's, so there is a warning."""
    rewrite_head(loaded, old=old.encode(), new=new.encode())
    resumed = scree.run(LOADED_SCENE, "--resume", "time.end=0.302", out=loaded.folder)
    assert resumed.summary["first_step"] == 300
    assert re.search(
        r"warning: .*leaves out.* (was|is new|is missing) .*start\.from",
        resumed.stderr,
    )
    expected = tomllib.loads((LOADED.folder / "scene.toml").read_text().replace(old, new))
    as_run = tomllib.loads((loaded.folder / "scene.toml").read_text())
    table, name = key.split(".")
    assert as_run[table][name] == expected[table][name]

    again = scree.run(LOADED_SCENE, "--resume", "time.end=0.304", out=loaded.folder)
    assert "leaves out" not in again.stderr
    assert tomllib.loads((loaded.folder / "scene.toml").read_text())[table] == as_run[table]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("motor = { speed = 3 }", "", "joint.pivot.motor is missing"),
        ("[output]", "[solver]\niterations = 499\n[output]", "iterations was 500, and is 499"),
    ],
)
def test_a_change_of_the_users_is_not_taken_for_a_default(scree, loaded, old, new, cause):
    scene = loaded.folder / "input" / "loaded.toml"
    scene.write_text(scene.read_text().replace(old, new))
    assert cause in the_error(scree.attempt(scene, loaded.folder, "--resume", "time.end=0.4"))


def test_a_released_run_keeps_the_zero_of_a_value_that_a_material_left_out(scree, loaded):
    scene = loaded.folder / "input" / "loaded.toml"
    # The scene as it was run names its mesh by the folder in which that was.
    as_run, released = loaded.folder / "scene.toml", scene.with_name("released.toml")
    released.write_text(as_run.read_text().replace("/tmp/scree/input/", ""))
    before = tomllib.loads(released.read_text())["material"]
    scree.run(scene, "--resume", "time.end=0.302", out=loaded.folder)
    laws = [scree.call("check", each).stdout for each in (released, as_run)]
    pairs = [[line for line in said.splitlines() if "pair." in line] for said in laws]
    assert len(pairs[0]) == len(before) * (len(before) + 1) // 2
    assert pairs[0] == pairs[1]
