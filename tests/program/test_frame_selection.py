"""output.frame_columns, frame_region and frame_sample, and all that reads their frames."""

import numpy as np
import pytest
from harness import SCENES, the_error, the_failure
from pictures import attempt, render, require_pictures
from PIL import Image
from silo import FAIL_AT_STEP_250, SILO, end_at
from snapshots import array, points, read_collection

from scree import Results as PackageResults

SMALL = SCENES / "small.toml"
DUMPS = "output.lammps_dumps=true"
BOX = 'output.frame_region={type="box", min=[-0.05, -1, 0.01], max=[0.02, 1, 0.06]}'
TUBE = 'output.frame_region={type="cylinder", base=[0, 0, 0], radius=0.06, height=1}'
QUARTER = "output.frame_sample=0.25"
FEW = 'output.frame_columns=["velocity", "id"]'
DICE = """grains.dice={material="foam", shape={type="box", size=[0.01, 0.01, 0.01]}, \
layout={origin=[0, 0, 0.2], spacing=[0.02, 0.02, 0.02], counts=[2, 1, 1]}}"""
PICTURE = ["--size=48x32", "--samples=1", "--still=last"]


def frames_of(run):
    return read_collection(run.folder / "frames.pvd")


def names_in(frame):
    data = frame.GetPointData()
    return {data.GetArrayName(i) for i in range(data.GetNumberOfArrays())}


def last_dump(run):
    """Its columns by their names."""
    lines = max(run.folder.glob("frames/*.dump")).read_text().splitlines()
    assert int(lines[3]) == len(lines) - 9
    return dict(zip(lines[8].split()[2:], np.loadtxt(lines[9:]).T, strict=True))


@pytest.fixture(scope="module")
def whole(small_run):
    return frames_of(small_run)


def assert_is_part(frame, whole_frame, kept):
    assert 0 < np.count_nonzero(kept) < len(kept)
    np.testing.assert_array_equal(points(frame), points(whole_frame)[kept])
    for name in names_in(frame):
        np.testing.assert_array_equal(array(frame, name), array(whole_frame, name)[kept])


def test_frames_and_dumps_have_only_the_chosen_columns(scree, small_run, whole):
    run = scree.run(SMALL, FEW, DUMPS)
    assert run.state_hash == small_run.state_hash
    frame = frames_of(run)[0.1]
    assert names_in(frame) == {"id", "velocity"}
    np.testing.assert_array_equal(array(frame, "velocity"), array(whole[0.1], "velocity"))

    dump, final = last_dump(run), run.table("final.csv")[:400]
    assert list(dump) == ["id", "x", "y", "z", "vx", "vy", "vz"]
    for name, column in dump.items():
        np.testing.assert_array_equal(column, final[name])

    snapshot = PackageResults(run.folder).frames()[-1]
    np.testing.assert_array_equal(snapshot["id"], final["id"])
    with pytest.raises(KeyError, match=r"no array 'radius'.*velocity"):
        snapshot["radius"]


def test_no_columns_leave_the_positions(scree, whole):
    run = scree.run(SMALL, "output.frame_columns=[]", DUMPS)
    assert names_in(frames_of(run)[0.1]) == set()
    np.testing.assert_array_equal(points(frames_of(run)[0.1]), points(whole[0.1]))
    assert list(last_dump(run)) == ["x", "y", "z"]


@pytest.mark.parametrize(
    ("region", "holds"),
    [
        (BOX, lambda x, y, z: (x >= -0.05) & (x <= 0.02) & (z >= 0.01) & (z <= 0.06)),
        (TUBE, lambda x, y, z: np.hypot(x, y) <= 0.06),
    ],
    ids=["box", "cylinder"],
)
def test_a_region_keeps_the_grains_whose_centres_are_in_it(scree, whole, region, holds):
    for time, frame in frames_of(scree.run(SMALL, region)).items():
        assert_is_part(frame, whole[time], holds(*points(whole[time]).T))


def test_a_sample_is_the_same_grains_in_every_frame_and_part_of_a_larger_one(scree, whole):
    run = scree.run(SMALL, QUARTER, DUMPS)
    ids = last_dump(run)["id"]
    assert abs(len(ids) - 100) < 3 * np.sqrt(400 * 0.25 * 0.75)
    for time, frame in frames_of(run).items():
        assert_is_part(frame, whole[time], np.isin(array(whole[time], "id"), ids))
    half = frames_of(scree.run(SMALL, "output.frame_sample=0.5", "time.end=0"))[0]
    assert set(ids) < set(array(half, "id"))
    assert len(run.table("final.csv")) == 402


@pytest.mark.parametrize("chosen", [FEW, "output.frame_columns=[]"])
def test_a_resumed_run_knows_its_own_dumps_whatever_their_columns(scree, tmp_path, chosen):
    the_failure(scree.attempt(SILO, tmp_path, FAIL_AT_STEP_250, chosen, DUMPS))
    resumed = scree.run(SILO, "--resume", end_at(260), chosen, DUMPS, out=tmp_path)
    assert resumed.summary["first_step"] < 250


def test_a_selection_survives_other_ranks_the_scene_as_run_and_a_resume(scree, tmp_path):
    lower_half = 'output.frame_region={type="box", min=[-1, -1, -1], max=[0, 1, 1]}'
    settings = [FEW, lower_half, "output.frame_sample=0.5", DUMPS]
    straight = scree.run(SILO, end_at(100), *settings)
    assert names_in(frames_of(straight)[0.2]) == {"id", "velocity"}
    assert len(last_dump(straight)["id"]) > 0

    as_run = scree.run(straight.folder / "scene.toml", ranks=3)
    scree.run(SILO, end_at(50), *settings, ranks=2, out=tmp_path)
    resumed = scree.run(SILO, "--resume", end_at(100), *settings, out=tmp_path)
    assert resumed.summary["first_step"] == 50
    for other in (as_run, resumed):
        for name in (name for name in straight.files() if name.startswith("frames/")):
            assert other.files()[name] == straight.files()[name], name


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('frame_columns = ["id", "veloctiy"]', 'frame_columns[1] cannot be "veloctiy"; did you'),
        ('frame_columns = ["skin"]', 'cannot be "skin"'),
        ("frame_columns = 3", "frame_columns must be"),
        ("frame_sample = 0", "frame_sample is 0, but must be above 0 and at most 1"),
        ("frame_sample = 10", "such as 0.1 for one in ten"),
        ('frame_region = { type = "box", min = [0, 0, 0], max = [1, 0, 1] }', "must be above min"),
    ],
)
def test_a_bad_value_is_refused_with_its_place(scree, tmp_path, line, words):
    scene = tmp_path / "scene.toml"
    scene.write_text(f"{SMALL.read_text()}{line}\n")
    message = the_error(scree.call("check", scene))
    assert message.startswith(f"{scene}:{len(scene.read_text().splitlines())}: output.frame_")
    assert words in message


def test_a_picture_needs_only_the_columns_that_it_shows(scree, tmp_path):
    require_pictures(scree)
    pictures = []
    for columns in ([], ['output.frame_columns=["id", "group", "radius"]']):
        run = scree.run(SMALL, *columns)
        render(scree, run.folder, *PICTURE)
        [picture] = run.folder.glob("images/*.png")
        pictures.append(np.asarray(Image.open(picture)))
    np.testing.assert_array_equal(*pictures)

    for by, column in {"speed": "velocity", "force": "normal_force"}.items():
        message = the_error(attempt(scree, run.folder, *PICTURE, f"--set=colour.by={by}"))
        assert f'no array "{column}", which colouring by {by} needs' in message


@pytest.mark.parametrize(
    ("columns", "shape", "missing"),
    [
        ('["group"]', [], "radius"),
        ('["radius"]', [], "group"),
        ('["group", "radius"]', [DICE], "orientation"),
    ],
)
def test_render_and_report_name_the_column_that_pictures_lack(scree, columns, shape, missing):
    require_pictures(scree)
    run = scree.run(SMALL, "time.end=0.002", f"output.frame_columns={columns}", *shape)
    message = the_error(attempt(scree, run.folder, *PICTURE))
    assert f'no array "{missing}"' in message
    assert "output.frame_columns" in message
    assert scree.call("report", run.folder).returncode == 0
    assert f'no array \\"{missing}\\"' in (run.folder / "report.html").read_text()
