"""`scree.Results` reads what VTK's and NumPy's own readers do."""

import shutil

import numpy as np
import pytest
from harness import SCENES
from snapshots import array, cell_array, points, read_collection

from scree import InputError, Results

FIELD = (
    'field.bed={cells=[4, 3, 2], region={type="box", min=[-0.1, -0.08, 0], max=[0.1, 0.08, 0.1]}}'
)


@pytest.fixture(scope="module")
def run(scree):
    return scree.run(SCENES / "small.toml", FIELD, "output.contact_interval=0.05")


@pytest.fixture
def folder(run, tmp_path):
    return shutil.copytree(run.folder, tmp_path / "run")


def assert_same_table(table, expected):
    assert tuple(table) == expected.dtype.names
    for name, column in table.items():
        np.testing.assert_array_equal(column, expected[name])


def test_tables(run):
    results = Results(run.folder)
    assert results.summary() == run.summary
    assert results.scene()["solver.iterations"] == 30
    assert_same_table(results.steps(), run.table("steps.csv"))
    assert_same_table(results.body("ball"), run.table("body/ball.csv"))
    assert_same_table(results.final("coarse"), run.final("coarse"))


def test_the_series_of_joints_sinks_and_probes(scree):
    run = scree.run(SCENES / "stored.toml")
    results = Results(run.folder)
    assert_same_table(results.joint("pivot"), run.table("joint/pivot.csv"))
    assert_same_table(results.sink("exit"), run.table("sink/exit.csv"))
    assert_same_table(results.probe("stack"), run.table("probe/stack.csv"))
    with pytest.raises(InputError, match="no joint 'hinge' was recorded; there are: pivot"):
        results.joint("hinge")


def test_frames_and_networks(run):
    results = Results(run.folder)
    for ours, name, values in (
        (results.frames(), "frames.pvd", array),
        (results.contacts(), "contacts.pvd", cell_array),
    ):
        theirs = read_collection(run.folder / name)
        assert ours.times == [each.time for each in ours] == list(theirs)
        np.testing.assert_array_equal(ours[-1].points, points(theirs[0.1]))
        assert "normal_force" in ours[-1].arrays
        for key, column in ours[-1].arrays.items():
            np.testing.assert_array_equal(column, values(theirs[0.1], key))
    assert results.frames()[0].groups == ["fine", "coarse", "tank", "ball"]


def test_a_field_is_indexed_by_x_y_and_z(run):
    ours = Results(run.folder).field("bed")[-1]
    theirs = read_collection(run.folder / "field" / "bed.pvd")[0.1]
    for cell in np.ndindex(4, 3, 2):
        number = theirs.ComputeCellId(list(cell))
        np.testing.assert_array_equal(
            ours["velocity"][cell], cell_array(theirs, "velocity")[number]
        )
        corners = np.reshape(theirs.GetCell(number).GetBounds(), (3, 2))
        np.testing.assert_allclose(ours.points[cell], corners.mean(axis=1), atol=1e-15)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace(",", ";").replace(".", ",").encode(),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: text.replace("fine", '"fine"').rstrip().encode(),
        lambda text: (text + ",,,\n\n").encode(),
    ],
    ids=["Windows", "decimal commas", "Unicode text", "quotes", "empty rows"],
)
def test_a_table_as_people_save_it(run, folder, saved):
    file = folder / "final.csv"
    file.write_bytes(saved(file.read_text()))
    assert_same_table(Results(folder).final(), run.table("final.csv"))


def test_half_a_row_is_left_out_only_while_the_run_goes_on(run, folder):
    with (folder / "steps.csv").open("a") as file:
        file.write("0.101,402,")
    with pytest.raises(InputError, match=r"steps.csv:\d+: the file is damaged"):
        Results(folder).steps()
    summary = folder / "summary.json"
    summary.write_text(summary.read_text().replace('"done"', '"running"'))
    assert_same_table(Results(folder).steps(), run.table("steps.csv"))


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("summary.json", lambda results: results.summary()),
        ("steps.csv", lambda results: results.steps()),
        ("frames.pvd", lambda results: results.frames()),
        ("frames/000000.vtp", lambda results: results.frames()[0]),
        ("field/bed/000000.vti", lambda results: results.field("bed")[0]),
    ],
)
def test_a_damaged_file_is_named(folder, name, read):
    whole = (folder / name).read_bytes()
    for damaged in (b"", b"\xff\x00" * 99, whole[: len(whole) * 2 // 3] + b"?\n"):
        (folder / name).write_bytes(damaged)
        with pytest.raises(InputError, match=f"{name}.*damaged"):
            read(Results(folder))


def test_a_folder_without_a_run_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no run"):
        Results(tmp_path)


def test_a_row_that_is_cut_within_its_last_number_is_not_misread(folder):
    whole = Results(folder).steps()
    summary, steps = folder / "summary.json", folder / "steps.csv"
    summary.write_text(summary.read_text().replace('"done"', '"running"'))
    steps.write_text(steps.read_text()[:-3])
    assert list(Results(folder).steps()["kinetic_energy"]) == list(whole["kinetic_energy"][:-1])


def test_a_title_and_a_column_of_notes_change_nothing(folder):
    whole, steps = Results(folder).steps(), folder / "steps.csv"
    head, *rows = steps.read_text().splitlines()
    lines = ["My run", "", head.upper() + ",note,", *(row + ",fine," for row in rows)]
    steps.write_text("\n".join(lines))
    np.testing.assert_equal(Results(folder).steps(), whole)


def test_a_misspelt_group_is_refused(folder):
    with pytest.raises(InputError, match="no body is in the group 'bedd'; there are"):
        Results(folder).final("bedd")
