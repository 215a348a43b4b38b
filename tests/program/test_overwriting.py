"""Without --overwrite, nothing destroys a file that Scree did not write, or a finished result."""

import shutil

import pytest
from harness import CHECKPOINT, SCENES, Results, run_arguments, the_error

SCENE = SCENES / "stored.toml"
# Every kind of output, and no checkpoint.
BRIEF = [
    "time.end=0.002",
    "output={checkpoint_interval=0, contact_interval=1, lammps_dumps=true, problem_steps=2}",
    "field.all={region={type='box', min=[0,0,0], max=[0.2,1,1]}, cells=[1,1,1]}",
    "grains.brick={material='glass', shape={type='box', size=[0.01,0.01,0.01]}, count=1, "
    "region={type='box', min=[0,1,0], max=[0.1,1.1,0.1]}}",
]
RESULTS = [
    *("scene.toml", "summary.json", "final.csv", "steps.csv", "body/ball.csv", "frames.pvd"),
    *("frames/groups.json", "frames/000009.vtp", "frames/000009.dump", "shapes/brick.vtp"),
    *("field/all/000009.vti", "problems/000009.hdf5"),
]


def refusal(scree, results, *words, scene=SCENE, ranks=1):
    before = results.files() | {".lock": b""}
    message = the_error(scree.attempt(scene, results.folder, *BRIEF, *words, ranks=ranks))
    assert results.files() == before
    return message


def put(folder, name, text="# mine\n"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)


@pytest.fixture(scope="module")
def straight(scree):
    return scree.run(SCENE, *BRIEF)


@pytest.fixture
def finished(straight, tmp_path):
    return Results(shutil.copytree(straight.folder, tmp_path / "out"))


@pytest.fixture
def killed(finished):
    """Just before its last summary, so that it has written every kind of file."""
    summary = finished.folder / "summary.json"
    summary.write_text(summary.read_text().replace('"done"', '"running"'))
    return finished


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("option", ["--quiet", "--resume"])
def test_a_hand_written_scene_stays(scree, tmp_path, option, ranks):
    shutil.copy(SCENE, tmp_path / "scene.toml")
    message = refusal(scree, Results(tmp_path), option, ranks=ranks)
    assert message.startswith(f"{tmp_path / 'scene.toml'}: no run wrote this")
    assert "--resume" not in message
    own = tmp_path / "scene.toml"
    assert "this run reads the file" in refusal(scree, Results(tmp_path), option, scene=own)


@pytest.mark.parametrize("name", ["scene.toml", "final.csv"])
def test_a_copy_from_another_run_stays(scree, straight, tmp_path, name):
    shutil.copy(straight.folder / name, tmp_path)
    message = refusal(scree, Results(tmp_path), "--resume", "material.glass.friction=0.1")
    assert f"holds {name}, but neither a checkpoint nor" in message
    assert "--resume" not in message


@pytest.mark.parametrize(
    "words",
    [[], ["--resume"], ["--resume", "time.end=0.004"], ["--resume", "material.glass.friction=0.1"]],
    ids=str,
)
def test_a_finished_run_without_a_checkpoint_stays(scree, finished, words):
    message = refusal(scree, finished, *words)
    assert "a finished run, which has no checkpoint" in message
    assert "--overwrite" in message
    assert "--resume" not in message


@pytest.mark.parametrize("name", RESULTS)
def test_a_file_of_the_users_stays_when_a_run_would_start_again(scree, killed, name):
    put(killed.folder, name)
    assert refusal(scree, killed, "--resume").startswith(f"{killed.folder / name}: no run wrote")


@pytest.fixture(scope="module")
def with_checkpoint(scree):
    return scree.run(SCENE, *BRIEF, "output.checkpoint_interval=1")


@pytest.mark.parametrize("name", [n for n in RESULTS if n not in ("steps.csv", "body/ball.csv")])
def test_a_file_of_the_users_stays_when_a_run_would_go_on(scree, with_checkpoint, tmp_path, name):
    results = Results(shutil.copytree(with_checkpoint.folder, tmp_path / "out"))
    put(results.folder, name)
    message = refusal(scree, results, "--resume", "time.end=0.004")
    assert message.startswith(f"{results.folder / name}: the run did not write this")
    (results.folder / name).unlink()
    resumed = scree.run(SCENE, *BRIEF, "--resume", "time.end=0.004", out=results.folder)
    assert resumed.summary["first_step"] == 4


def test_a_checkpoint_beside_a_hand_written_scene_does_not_cost_it(
    scree, with_checkpoint, tmp_path
):
    shutil.copytree(with_checkpoint.folder / "checkpoint", tmp_path / "checkpoint")
    scene = shutil.copy(SCENE, tmp_path / "scene.toml")
    assert "Move it out" in refusal(scree, Results(tmp_path), "--resume", scene=scene)


@pytest.mark.parametrize("has_checkpoint", [False, True])
def test_copies_of_results_under_other_names_stay(scree, killed, with_checkpoint, has_checkpoint):
    folder = killed.folder
    if has_checkpoint:
        shutil.copytree(with_checkpoint.folder, folder, dirs_exist_ok=True)
    shutil.copytree(folder / "field/all", folder / "field/old")
    shutil.copy(folder / "body/ball.csv", folder / "body/old.csv")
    shutil.copy(folder / "shapes/brick.vtp", folder / "shapes/old.vtp")
    copies = {name: data for name, data in killed.files().items() if "old" in name}
    scree.run(SCENE, *BRIEF, "--resume", out=folder)
    assert killed.files().items() >= copies.items()


def test_the_advice_for_a_run_that_can_go_on_is_to_resume(scree, killed, interrupted, small_run):
    assert "Start it again with --resume" in refusal(scree, killed)
    assert "Continue it with --resume" in refusal(scree, interrupted)
    assert (small_run.folder / CHECKPOINT).exists()
    assert "--resume and a later time.end" in refusal(scree, small_run)


# What a run has written when it is killed, in the order in which it writes.
BEGINNINGS = {
    "in scene.toml": ["scene.toml.partial"],
    "after scene.toml": ["scene.toml"],
    "in its first frame": ["scene.toml", "steps.csv", "body/ball.csv", "frames/groups.json"],
    "in its first summary": ["scene.toml", "steps.csv", "frames.pvd", "summary.json.partial"],
    "while it cleared a killed run": ["summary.json"],
}


@pytest.mark.parametrize("moment", BEGINNINGS)
def test_a_job_that_was_killed_at_its_start_starts_again(scree, straight, killed, tmp_path, moment):
    folder = tmp_path / "begun"
    for name in BEGINNINGS[moment]:
        put(folder, name, (killed.folder / name.removesuffix(".partial")).read_text())
    assert scree.run(SCENE, *BRIEF, "--resume", out=folder).outcome() == straight.outcome()


@pytest.mark.parametrize("emptied", [None, "steps.csv", "frames/000000.vtp"])
def test_a_job_that_was_killed_at_its_end_starts_again(scree, straight, killed, emptied):
    if emptied:
        put(killed.folder, emptied, "")
    again = scree.run(SCENE, *BRIEF, "--resume", out=killed.folder, ranks=2)
    assert again.outcome() == straight.outcome()


def test_overwrite_replaces_a_hand_written_scene(scree, straight, tmp_path):
    put(tmp_path, "scene.toml")
    assert scree.run(SCENE, *BRIEF, "--overwrite", out=tmp_path).outcome() == straight.outcome()


@pytest.mark.parametrize("command", ["contacts", "pad"])
def test_a_command_that_writes_one_file_spares_what_is_there(scree, tmp_path, command):
    mesh, out = tmp_path / "corner.obj", tmp_path / "grains.csv"
    mesh.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
    words = {"contacts": [SCENE], "pad": [mesh, "--error=0.1"]}[command]
    out.write_text(mine := "x,y,z,r\n0,0,0,1\n")
    assert "--overwrite" in the_error(scree.call(command, *words, "--out", out))
    assert out.read_text() == mine
    assert scree.call(command, *words, "--out", out, "--overwrite").returncode == 0
    assert out.read_text() != mine


def sweep(scree, out, *words):
    settings = ["--vary=parameters.speed=1,2", "time.end=0.002", "output.checkpoint_interval=0"]
    return scree.call("sweep", *run_arguments(SCENES / "thrown.toml", out, *settings, *words)[1:])


@pytest.fixture
def swept(scree, tmp_path):
    assert sweep(scree, tmp_path).returncode == 0
    return Results(tmp_path)


def test_a_sweep_does_not_run_finished_cases_anew_for_a_later_end(scree, swept):
    before = swept.files()
    message = the_error(sweep(scree, swept.folder, "--resume", "time.end=0.004"))
    assert "case-1 cannot be resumed: it has finished with another end" in message
    assert swept.files() == before


def test_a_finished_case_outlasts_an_attempt_that_was_refused(scree, swept):
    case = Results(swept.folder / "case-1")
    before = case.files()
    put(case.folder, "error.txt", "a file of the scene was missing\n")
    assert sweep(scree, swept.folder, "--resume").returncode == 0
    assert case.files() == before


def test_a_table_of_the_users_stays_beside_a_sweep(scree, swept):
    put(swept.folder, "sweep.csv")
    before = swept.files()
    assert "no sweep wrote" in the_error(scree.call("report", swept.folder))
    assert "no sweep wrote" in the_error(sweep(scree, swept.folder, "--resume"))
    assert swept.files() == before
