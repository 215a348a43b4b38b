"""`cluster/scaling run` measures steps, and refuses runs that it cannot trust."""

import re

import pytest
from harness import REPOSITORY, SCENES
from made_up_cluster import made_up_machine, rows_of, scaling

TANK = REPOSITORY / "configs" / "tank-cylinder.toml"


def test_a_study_measures_the_steps_that_a_straight_run_takes(scree, tmp_path):
    out = tmp_path / "it's $(a) folder"
    settings = ["parameters.depth=0.1", "solver.iterations=20", "solver.tolerance=0"]
    options = ["--ranks", 1, 2, "--strong", 400, "--settle", 0.5, "--steps", 5, "--counts-only"]
    options += [f"--set={setting}" for setting in settings]
    done = scaling("run", "--program", scree.path, "--out", out, *options)
    assert done.returncode == 0, done.stderr

    settings += ["time.step=1e-3", "time.end=0.507", "output.series_interval=0.001"]
    straight = scree.run(TANK, *settings, "parameters.count=400")
    steps = straight.table("steps.csv")[-5:]
    one, two = rows_of(out).values()
    for row in (one, two):
        assert (row["state_hash"], row["step_ms"]) == (straight.state_hash, "")
        work = (steps["contacts"] * steps["iterations"]).mean()
        assert float(row["contact_sweeps"]) == pytest.approx(work)
    assert float(one["bytes"]) == 0 < float(two["most_bytes"]) < float(two["bytes"])
    assert float(two["messages"]) == 2 * float(two["rounds"])
    assert sorted(path.name for path in out.iterdir()) == ["scaling.csv", "scaling.md"]


def test_a_study_measures_a_scene_that_chooses_its_steps(scree, tmp_path):
    options = ["--ranks", 1, 2, "--strong", 1000, "--settle", 0.3, "--steps", 5, "--counts-only"]
    options += ["--scene", REPOSITORY / "configs" / "silo.toml"]
    done = scaling("run", "--program", scree.path, "--out", tmp_path, *options)
    assert done.returncode == 0, done.stderr
    one, two = rows_of(tmp_path).values()
    assert one["state_hash"] == two["state_hash"]
    assert float(one["contact_sweeps"]) == float(two["contact_sweeps"]) > float(one["contacts"])


def test_times_and_traffic_leave_out_set_up_output_and_the_first_steps(tmp_path):
    sizes = ["--ranks", 4, 1, 2, "--strong", 8000, "--weak", 1000]
    done = scaling("run", *made_up_machine(tmp_path), *sizes, plot=True)
    assert done.returncode == 0, done.stderr
    rows = rows_of(tmp_path / "out")
    names = ["bodies", "step_ms", "detect_ms", "solve_ms", "exchange_ms", "efficiency", "bytes"]
    for point, expected in {
        ("strong", 1): [8000, 32, 8, 24, 0, 1, 800],
        ("strong", 4): [8000, 11, 2, 6, 3, 8 / 11, 800],
        ("weak", 2): [2000, 5, 1, 3, 1, 4 / 5, 800],
    }.items():
        assert [float(rows[point][name]) for name in names] == pytest.approx(expected)
    assert re.search(r"\| +4 \| +8,000 \| +100 \| +11\.00 \|.* 73% \|", done.stdout)
    assert (tmp_path / "out" / "scaling.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("state_hash='bad'", "hashes differ\n0x3e8 on 1\nbad on 4"),
        ("ranks=1", "ranks = 1, not 4"),
        ("device='cpu'", "device = cpu, not gpu"),
        ("first_step=0", "began at step 0, not at 200"),
    ],
)
def test_a_faulty_run_fails_the_study_and_leaves_the_sound_ones(tmp_path, fault, cause):
    options = ["--ranks", 1, 4, "--strong", 1000, "--device", "gpu"]
    done = scaling("run", *made_up_machine(tmp_path, fault), *options)
    assert done.returncode == 1
    assert cause in done.stderr
    assert ("strong", 1) in rows_of(tmp_path / "out")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--scene", SCENES / "small.toml"], "needs a `count` in [parameters]"),
        (["--scene", "nowhere.toml"], "cannot read the scene nowhere.toml"),
        (["--set", "time.end=1"], "use --settle and --steps"),
        (["--steps", "0"], "whole number above zero"),
        (["--launcher", "no-such-launcher"], "cannot start no-such-launcher"),
        (["--program", "no-such-program"], "there is no no-such-program"),
    ],
)
def test_a_study_refuses_bad_input(tmp_path, options, cause):
    done = scaling("run", *made_up_machine(tmp_path), "--ranks", 1, *options)
    assert done.returncode == 2
    assert cause in done.stderr


def test_a_study_is_not_written_over_another(tmp_path):
    (tmp_path / "scaling.csv").write_text("kept")
    done = scaling("run", *made_up_machine(tmp_path), "--ranks", 1, "--out", tmp_path)
    assert (done.returncode, (tmp_path / "scaling.csv").read_text()) == (2, "kept")
