"""`check`, `doctor`, and what `run` prints and does with its folder."""

import re
import shutil
import tomllib

import pytest
from harness import REPOSITORY, SCENES, Results, execute, sphere_mass

SMALL = SCENES / "small.toml"


def test_check_prints_counts_and_masses_and_writes_nothing(scree, small_run, tmp_path):
    done = scree.call("check", SMALL, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    masses = {
        "grains.fine: 300 spheres": sphere_mass(small_run.final("fine")["r"], 2500).sum(),
        "grains.coarse: 100 spheres": 100 * sphere_mass(0.01, 400),
        "body.ball: free": sphere_mass(0.03, 400),
    }
    masses["bodies: 402"] = sum(masses.values())
    for label, mass in masses.items():
        printed = re.search(rf"{label}.* (\S+) kg", done.stdout)
        assert float(printed[1]) == pytest.approx(mass, rel=1e-5), label
    assert "100 steps of 0.001 s" in done.stdout
    assert re.search(r"memory: about \d+ MB", done.stdout)
    assert not any(tmp_path.iterdir())
    assert scree.call("check", SMALL, ranks=3).stdout == done.stdout


def test_check_doubts_a_step_in_which_grains_move_several_radii(scree):
    done = scree.call("check", SMALL, "--set", "grains.fine.velocity=[30, 0, 0]")
    assert done.returncode == 0
    line = SMALL.read_text().splitlines().index("step = 1e-3") + 1
    assert re.fullmatch(rf"scree: warning: \S*small.toml:{line}: .*a step of .*\n", done.stderr)


CONFIGS = [*REPOSITORY.glob("configs/*.toml"), *REPOSITORY.glob("configs/experiments/*.toml")]


@pytest.mark.parametrize("config", sorted(CONFIGS), ids=lambda p: p.name)
def test_every_config_passes_check_with_no_warning(scree, config):
    done = scree.call("check", config)
    assert (done.returncode, done.stderr) == (0, "")
    assert "is valid" in done.stdout


@pytest.mark.parametrize("ranks", [1, 3])
def test_doctor_describes_every_rank_and_passes(scree, ranks):
    done = scree.call("doctor", "--threads", 1, ranks=ranks)
    assert done.returncode == 0, done.stderr
    assert re.search(rf"^MPI: .*; {ranks} ranks?$", done.stdout, re.M)
    described = re.findall(r"^rank (\d+) on .* cores, 1 threads?, \w+ vectors; ", done.stdout, re.M)
    assert described == [str(rank) for rank in range(ranks)]
    assert done.stdout.count("All is well") == 1


def test_the_vector_width_can_be_forced(scree):
    assert (
        "baseline vectors"
        in scree.call("doctor", "--threads", 1, env={"SCREE_VECTORS": "baseline"}).stdout
    )


@pytest.mark.parametrize("ranks", [1, 3])
def test_the_progress_line_shows_the_last_step_once(scree, ranks):
    results = scree.run(SMALL, "time.end=0.05", ranks=ranks)
    line = r"^t 0.05 s +(\d+) bodies +(\d+) contacts +(\d+) sweeps +overlap (\S+)% +0:00:00 left"
    [(bodies, contacts, sweeps, overlap)] = re.findall(line, results.stdout, re.M)
    last = results.table("steps.csv")[-1]
    assert (int(bodies), int(contacts), int(sweeps)) == (402, last["contacts"], last["iterations"])
    smallest = results.final("fine")["r"].min()
    assert float(overlap) == pytest.approx(100 * last["max_overlap"] / smallest, rel=0.05)
    assert str(results.folder) in results.stdout


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_log_gets_whole_lines_of_progress(scree, tmp_path, ranks):
    launcher = ["mpirun", "-n", ranks] if ranks > 1 else []
    command = [*launcher, scree.path, "run", SMALL, "--set", "time.end=0.01"]
    assert execute(["sh", "-c", '"$@" > log', "sh", *command], cwd=tmp_path).returncode == 0
    log = (tmp_path / "log").read_bytes()
    assert b"\r" not in log
    assert b"\nt 0.01 s " in log


def test_peak_bytes_leaves_out_the_memory_of_the_process_that_started_the_run(scree):
    ballast = b"x" * 300_000_000
    peak, held = scree.run(SMALL, "time.end=0.01").summary["peak_bytes"], len(ballast)
    assert 0 < peak < held


def test_a_quiet_run_prints_nothing_and_writes_to_out(scree, tmp_path):
    done = scree.call("run", SMALL, "--quiet", "--set", "time.end=0.002", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert Results(tmp_path / "out" / "small").summary["steps"] == 2


@pytest.fixture
def used_folder(small_run, tmp_path):
    folder = shutil.copytree(small_run.folder, tmp_path / "used")
    (folder / "notes.txt").write_text("mine")
    return Results(folder)


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_folder_that_holds_a_run_is_refused_and_left_alone(scree, used_folder, ranks):
    before = used_folder.files()
    done = scree.call("run", SMALL, "--out", used_folder.folder, ranks=ranks)
    assert done.returncode == 2
    [message] = done.stderr.splitlines()
    assert str(used_folder.folder) in message
    assert "--overwrite" in message
    assert used_folder.files() == before


@pytest.mark.parametrize("ranks", [1, 3])
def test_overwrite_removes_the_old_run_and_nothing_else(scree, used_folder, ranks):
    options = ["--out", used_folder.folder, "--overwrite", "--set", "time.end=0.01"]
    assert scree.call("run", SMALL, *options, ranks=ranks).returncode == 0
    found = used_folder.files()
    expected = scree.run(SMALL, "time.end=0.01", ranks=ranks).files() | {"notes.txt": b"mine"}
    assert found.keys() == expected.keys()
    assert [name for name in found if found[name] != expected[name]] == ["summary.json"]


def test_overwrite_does_not_remove_the_scene_that_it_runs(scree, used_folder):
    folder, before = used_folder.folder, used_folder.files()
    assert scree.call("run", folder / "scene.toml", "--out", folder, "--overwrite").returncode == 2
    assert used_folder.files() == before


def test_the_saved_scene_has_overrides_and_defaults_and_runs_to_the_same_hash(scree, small_run):
    first = scree.run(SMALL, "parameters.speed=1/3", "material.glass.friction=0.2")
    assert first.state_hash != small_run.state_hash
    saved = tomllib.loads((first.folder / "scene.toml").read_text())
    assert saved["material"]["glass"]["friction"] == 0.2
    assert saved["world"]["gravity"] == [0, 0, -9.81]
    assert saved["solver"]["method"] == "accelerated"
    assert scree.run(first.folder / "scene.toml").state_hash == first.state_hash
