"""Every method and friction model in a run, stabilisation, and the export of a step's problem."""

import sys
from ctypes.util import find_library

import h5py
import numpy as np
import pytest
from harness import REPOSITORY, SCENES, columns, execute, run_arguments, the_error, the_failure
from numpy.testing import assert_allclose
from problem_files import METHODS, Problem, error_of, solve

MEDLEY = SCENES / "medley.toml"
G = 9.81


@pytest.fixture(scope="module")
def by_kernels(scree):
    return scree.run(MEDLEY)


@pytest.mark.parametrize(
    "setting", [*(f"method={method}" for method in METHODS[2:]), "bounds=outer"]
)
def test_each_method_moves_contacts_and_joints_as_the_kernels_do(scree, by_kernels, setting):
    results = scree.run(MEDLEY, f"solver.{setting}")
    assert results.summary["unconverged_steps"] == 0
    for names, tolerance in (("x y z", 1e-5), ("vx vy vz", 1e-3), ("wx wy wz", 0.05)):
        ours, theirs = (columns(run.table("final.csv"), names) for run in (results, by_kernels))
        assert_allclose(ours, theirs, atol=tolerance)
    efforts = [run.table("joint/hinge.csv")["effort"].mean() for run in (results, by_kernels)]
    assert efforts[0] == pytest.approx(efforts[1], rel=0.01)


COLUMN = """
time = { step = 1e-3, end = 0.3 }
material.glass = { density = 2500, friction = 0.4 }
body.floor = { material = "glass", shape = { type = "plane" } }
output.frame_interval = 0
"""


def column(folder, spacing, welded):
    """Twenty balls, one above the other."""
    shape = "material='glass', shape={type='sphere', radius=0.01}"
    lines = [f"body.b{k} = {{{shape}, position=[0, 0, {0.01 + k * spacing}]}}" for k in range(20)]
    if welded:
        lines += [f"joint.j{k} = {{type='fixed', bodies=['b{k}', 'b{k + 1}']}}" for k in range(19)]
    (folder / "column.toml").write_text(COLUMN + "\n".join(lines))
    return folder / "column.toml"


def test_the_few_sweeps_of_each_step_add_up_until_a_column_is_borne(scree, tmp_path):
    results = scree.run(column(tmp_path, 0.02, False), "solver.method=pgs", "solver.iterations=5")
    assert results.summary["max_overlap"] < 0.02 * 0.01


@pytest.mark.parametrize("method", ["pgs", "minres", "newton"])
def test_the_residual_is_the_speed_at_which_a_welded_column_sinks(scree, tmp_path, method):
    words = [f"solver.method={method}", "solver.tolerance=1e-3", "time.end=0.004"]
    results = scree.run(column(tmp_path, 0.03, True), *words, "solver.push_iterations=0")
    assert results.summary["unconverged_steps"] == 0
    assert results.table("body/b0.csv")["vz"].min() >= -1.001e-3


@pytest.mark.parametrize("method", ["amg", "newton", "cpg"])
def test_a_few_steps_and_their_export_pass_the_sanitizers(unoptimised, method):
    words = [f"solver.method={method}", "solver.friction_model=polyhedral", "time.end=0.004"]
    run = unoptimised.run(MEDLEY, *words, "output.problem_steps=2")
    solved = solve(
        unoptimised,
        run.folder / "problems/000002.hdf5",
        "--method=pgs",
        "--subsolver=lemke",
        "--friction-model=box",
    )
    assert solved.summary["converged"]


def test_a_scene_as_run_can_be_run_by_another_method(scree, by_kernels):
    again = scree.run(by_kernels.folder / "scene.toml", "solver.method=newton")
    assert again.state_hash == scree.run(MEDLEY, "solver.method=newton").state_hash


def test_a_run_by_matrices_resumes_to_the_same_bytes(scree):
    first = scree.run(MEDLEY, "solver.method=auto", "time.end=0.02")
    resumed = scree.run(MEDLEY, "solver.method=auto", "--resume", out=first.folder, threads=2)
    assert resumed.outcome() == scree.run(MEDLEY, "solver.method=auto").outcome()


@pytest.mark.parametrize("setting", ["method=newton", "friction_model=pyramid"])
def test_what_the_kernels_lack_is_refused_on_two_ranks_and_on_a_gpu(scree, tmp_path, setting):
    name = 'solver.{} = "{}"'.format(*setting.split("="))
    on_two = scree.attempt(MEDLEY, tmp_path, f"solver.{setting}", ranks=2)
    assert f"{name} runs on one rank" in the_error(on_two)
    on_gpu = scree.call(*run_arguments(MEDLEY, tmp_path, f"solver.{setting}", device="gpu"))
    assert f"{name} cannot run on a GPU" in the_error(on_gpu)
    assert name in scree.call("check", MEDLEY, f"--set=solver.{setting}").stdout


def test_a_pushed_block_shows_each_models_limit_curve(scree):
    script = REPOSITORY / "bench/limit_curves.py"
    done = execute([sys.executable, script, "--program", scree.path, "--angles=16"])
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(done.stdout.splitlines()) == 8


def test_the_comparison_of_methods_runs(scree):
    options = ["--program", scree.path, "--effort=0.05", "--studies", "relaxation", "stabilisation"]
    done = execute([sys.executable, REPOSITORY / "bench/methods.py", *options])
    assert done.returncode == 0, done.stderr
    assert "| pgj | 1 |" in done.stdout
    assert "| position correction |" in done.stdout


SUNK = """
time = { step = 1e-3, end = 1e-3 }
world.gravity = [0, 0, 0]
material.glass = { density = 2500, friction = 0.4 }
body.floor = { material = "glass", shape = { type = "plane" } }
[body.ball]
material = "glass"
shape = { type = "sphere", radius = 0.1 }
position = [0, 0, 0.099]
[body.cube]
material = "glass"
shape = { type = "box", size = [0.2, 0.2, 0.2] }
position = [1, 0, 0.099]
"""


@pytest.mark.parametrize("method", ["accelerated", "newton"])
@pytest.mark.parametrize(
    ("settings", "speed"),
    [
        (["factor=1"], 1),
        (["factor=0.2"], 0.2),
        (["clamp=0.05"], 0.05),
        (["factor=0.2", "clamp=0.5"], 0.2),
    ],
)
def test_stabilisation_turns_overlap_into_speed(scree, tmp_path, method, settings, speed):
    (tmp_path / "sunk.toml").write_text(SUNK)
    words = [f"solver.stabilisation_{setting}" for setting in settings]
    results = scree.run(
        tmp_path / "sunk.toml", f"solver.method={method}", "solver.tolerance=1e-6", *words
    )
    for body in (results.final("ball"), results.final("cube")):
        assert body["vz"][0] == pytest.approx(speed, rel=1e-4)
        assert body["z"][0] == pytest.approx(0.099 + 1e-3 * speed, abs=1e-7)


def test_stabilisation_keeps_the_same_bits(scree):
    words = [
        "solver.stabilisation_factor=0.3",
        "solver.stabilisation_clamp=0.01",
        "solver.iterations=5",
    ]
    alone = scree.run(MEDLEY, *words).state_hash
    assert scree.run(MEDLEY, *words, ranks=3, device="gpu-schedule").state_hash == alone


def stored_solution(file):
    with h5py.File(file) as stored:
        return np.append(stored["solution/r"][()], stored["solution"].get("l", []))


@pytest.fixture(scope="module", params=["global", "local"])
def exported(scree, request):
    results = scree.run(
        MEDLEY, "output.problem_steps=[3, 20]", f"output.problem_form={request.param}"
    )
    return request.param, results, results.folder / "problems/000020.hdf5"


def test_an_exported_problem_is_the_one_that_the_run_solved(scree, by_kernels, exported):
    _, results, file = exported
    assert results.state_hash == by_kernels.state_hash
    problem = Problem.read(file)
    assert len(problem.mu) == results.table("steps.csv")["contacts"][19]
    assert len(problem.q) == 3 * len(problem.mu) + 5  # the hinge, whose motor is at its bound
    assert problem.error(stored_solution(file)) < 1e-4
    assert error_of(file, solve(scree, file)) <= 1e-8


def test_an_exported_problem_has_si_units(scree, tmp_path):
    (tmp_path / "ball.toml").write_text(SUNK)
    words = ["world.gravity=[0, 0, -9.81]", "body.cube.active=false", "body.ball.mass=3"]
    run = scree.run(tmp_path / "ball.toml", *words, "output.problem_steps=1")
    problem = Problem.read(run.folder / "problems/000001.hdf5")
    assert_allclose(problem.w, np.diag([1, 3.5, 3.5]) / 3, rtol=0.015, atol=1e-9)
    assert_allclose(problem.q, [-G * 1e-3, 0, 0], rtol=1e-6)
    assert_allclose(problem.mu, [0.4], rtol=1e-6)


def test_an_export_has_the_same_bytes_on_three_ranks_and_across_a_restart(
    scree, exported, tmp_path
):
    form, results, _ = exported
    words = ["output.problem_steps=[3, 20]", f"output.problem_form={form}"]
    fail = [
        "output.problem_steps=[3, 16]",
        "output.checkpoint_interval=0.03",
        "time.until=t < 0.035 ? 0 : 1 / 0",
    ]
    the_failure(scree.attempt(MEDLEY, tmp_path, words[1], *fail, ranks=2))
    assert (tmp_path / "problems/000016.hdf5").exists()
    resumed = scree.run(MEDLEY, *words, "--resume", out=tmp_path, ranks=3, device="gpu-schedule")
    assert resumed.outcome() == results.outcome()
    scree.run(MEDLEY, "--overwrite", "time.end=0.002", out=tmp_path)
    assert not list(tmp_path.glob("problems/*"))


COPY = """
import ctypes, sys
form, source, copy = sys.argv[1:]
fclib = ctypes.CDLL("libfclib.so")
for reader, writer in ((f"read_{form}", f"write_{form}"), ("read_solution", "write_solution")):
    read = getattr(fclib, f"fclib_{reader}")
    read.restype = ctypes.c_void_p
    assert getattr(fclib, f"fclib_{writer}")(ctypes.c_void_p(read(source.encode())), copy.encode())
"""


@pytest.mark.skipif(not find_library("fclib"), reason="FCLib's library is not installed")
def test_fclibs_own_library_reads_an_export(exported, tmp_path):
    form, _, file = exported
    done = execute([sys.executable, "-c", COPY, form, file, tmp_path / "copy.hdf5"])
    assert done.returncode == 0, done.stderr
    ours, theirs = Problem.read(file), Problem.read(tmp_path / "copy.hdf5")
    for name in ("w", "q", "mu"):
        assert np.array_equal(getattr(ours, name), getattr(theirs, name))
    assert np.array_equal(stored_solution(file), stored_solution(tmp_path / "copy.hdf5"))
