"""Checkpoints of every format still open whole. No test here depends on the solver's last bits."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import CHECKPOINT, VERSION, Results, columns, sphere_mass
from numpy.testing import assert_allclose, assert_array_equal
from snapshots import cell_array, read_collection

FOLDERS = list((Path(__file__).parent / "checkpoints").glob("format-*"))
STATE = "x y z qw qx qy qz vx vy vz wx wy wz r"
COUNTS = ["steps", "time", "bodies", "inserted", "removed", "waiting", "contact_iterations"]


def format_of(folder):
    return int.from_bytes((folder / CHECKPOINT).read_bytes()[VERSION], "little")


@pytest.fixture(params=sorted(FOLDERS), ids=lambda folder: folder.name)
def stored(request):
    return Results(request.param)


def resume(scree, stored, tmp_path, *settings, **how):
    folder = shutil.copytree(stored.folder, tmp_path / "resumed")
    # What the test compares must come from the checkpoint.
    for name in ("final.csv", "summary.json"):
        (folder / name).unlink()
    return scree.run(stored.folder / "scene.toml", "--resume", *settings, out=folder, **how)


def assert_same_bodies(found, expected):
    assert_array_equal(found["group"], expected["group"])
    assert columns(found, STATE).tobytes() == columns(expected, STATE).tobytes()


def test_there_is_one_of_each_format_up_to_the_one_that_is_written(small_run):
    stored = {folder.name: format_of(folder) for folder in FOLDERS}
    assert stored == {f"format-{n}": n for n in range(1, format_of(small_run.folder) + 1)}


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


@pytest.mark.parametrize("folder", [f for f in FOLDERS if format_of(f) >= 3], ids=lambda f: f.name)
def test_its_motor_turns_on_from_where_it_was(scree, folder, tmp_path):
    stored = Results(folder)
    resumed = resume(scree, stored, tmp_path, "time.end=0.2")
    assert_allclose(resumed.table("joint/pivot.csv")["position"], [0.3, 0.6], rtol=1e-3)
    assert resumed.summary["max_joint_error"] >= stored.summary["max_joint_error"]
    branch = scree.run(folder / "scene.toml", f"start.from={folder}")
    assert_allclose(branch.table("joint/pivot.csv")["position"], [0.6], rtol=1e-3)


def test_a_branch_has_its_bodies_and_its_forces(scree, stored):
    branch = scree.run(stored.folder / "scene.toml", f"start.from={stored.folder}", "time.end=0")
    expected = stored.table("final.csv")
    expected["wz"][expected["group"] == "plug"] = 0  # a driven body keeps no velocity
    assert_same_bodies(branch.table("final.csv"), expected)
    before = read_collection(stored.folder / "contacts.pvd")[0.1]
    after = read_collection(branch.folder / "contacts.pvd")[0]
    # Three contacts hold the stack, and one the ball.
    assert before.GetNumberOfCells() == 4
    assert_allclose(cell_array(after, "force"), cell_array(before, "force"), atol=1e-6)
