"""scree solve: FCLib's problems, its forms and storages, and files that are wrong."""

import json
import shutil
import sys

import h5py
import numpy as np
import pytest
from harness import REPOSITORY, execute, the_error
from numpy.testing import assert_allclose
from problem_files import (
    BY_COLUMNS,
    BY_ROWS,
    METHODS,
    TRIPLETS,
    Problem,
    entries_of,
    error_of,
    read_solution,
    solve,
    write,
)

# Four contacts and two equalities on two bodies, each with a full mass matrix.
RANDOM = np.random.default_rng(3)
ROOT = np.kron(np.eye(2), np.ones((8, 8))) * RANDOM.normal(size=(16, 16))
M = ROOT @ ROOT.T + 8 * np.eye(16)
H, G = RANDOM.normal(size=(16, 12)), RANDOM.normal(size=(16, 2))
F, SPEEDS, B = RANDOM.normal(size=16), RANDOM.normal(size=12) - np.tile([1, 0, 0], 4), np.ones(2)
MU = np.array([0.3, 0.0, 0.5, 0.2])
W, Q = H.T @ np.linalg.solve(M, H), SPEEDS + H.T @ np.linalg.solve(M, F)
LOCAL = entries_of("local", W=W, q=Q, mu=MU)
GLOBAL = entries_of("global", M=M, H=H, f=F, w=SPEEDS, mu=MU)


@pytest.fixture
def local(tmp_path):
    return write(tmp_path / "local.hdf5", LOCAL)


def test_auto_solves_all_of_fclibs_problems(scree, fclib):
    files = sorted(fclib.glob("*.hdf5"))
    assert len(files) == 12
    for file in files:
        results = solve(scree, file)
        assert error_of(file, results) <= 1e-8, file.name
        assert results.summary["error"] == pytest.approx(
            error_of(file, results), rel=1e-3, abs=1e-12
        )


def test_the_script_finds_the_published_errors(fclib):
    published = json.loads((fclib / "index.json").read_text())
    del published["CubeH8.hdf5"]  # its figures take the stored triangle of M for the whole matrix
    for name, facts in published.items():
        problem = Problem.read(fclib / name)
        for normal, key in enumerate(["natural_map_at_r0", "natural_map_at_unit_normal"]):
            found = problem.natural_map(np.tile([float(normal), 0, 0], len(problem.mu)))
            assert np.linalg.norm(found) == pytest.approx(facts[key], rel=1e-6), name


@pytest.mark.parametrize("method", METHODS)
def test_every_method_obeys_coulombs_law(scree, local, method):
    results = solve(scree, local, f"--method={method}", "--error=1e-11")
    r = read_solution(results.folder).reshape(-1, 3)
    u = (W @ r.ravel() + Q).reshape(-1, 3)
    slip = np.linalg.norm(u[:, 1:], axis=1)
    assert_allclose(np.minimum(r[:, 0], u[:, 0]), 0, atol=1e-8)
    assert_allclose(r[:, 1:] * slip[:, None], -(MU * r[:, 0])[:, None] * u[:, 1:], atol=1e-8)
    assert (results.summary["converged"], results.summary["method"]) == (True, method)


@pytest.mark.parametrize("model", ["box", "pyramid", "prism", "polyhedral"])
def test_all_subsolvers_and_sweeps_find_one_solution(scree, local, model):
    common = ["--method=pgs", f"--friction-model={model}", "--error=1e-11"]
    ways = [[f"--subsolver={name}"] for name in ("block", "tangent", "enumeration", "lemke")]
    ways += [["--symmetric"], ["--omega=1.3", "--lambda=0.8"]]
    plain = read_solution(solve(scree, local, *common).folder)
    for way in ways:
        assert_allclose(read_solution(solve(scree, local, *common, *way).folder), plain, atol=1e-7)


def test_a_box_has_the_bounds_of_the_frictionless_solution(scree, local):
    results = solve(scree, local, "--friction-model=box")
    loads = solve(scree, local, "--friction-model=none").table("solution.csv")["rn"]
    assert_allclose(results.table("bounds.csv")["rn"], loads, atol=1e-5)
    friction = np.abs(read_solution(results.folder).reshape(-1, 3)[:, 1:]).max(axis=1)
    assert np.max(friction - MU * loads) == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize("storage", [BY_COLUMNS, BY_ROWS, TRIPLETS])
def test_every_storage_and_form_holds_the_same_problem(scree, local, tmp_path, storage):
    expected = read_solution(solve(scree, local, "--error=1e-12").folder)
    forms = [entries_of("local", storage, W=W, q=Q, mu=MU)]
    forms += [
        entries_of("global", storage, M=m, H=H, f=F, w=SPEEDS, mu=MU)
        for m in (M, np.triu(M), np.tril(M))
    ]
    for entries in forms:
        file = write(tmp_path / "other.hdf5", entries, compression="gzip")
        assert_allclose(
            read_solution(solve(scree, file, "--error=1e-12").folder), expected, atol=1e-8
        )


@pytest.mark.parametrize("storage", [BY_COLUMNS, BY_ROWS, TRIPLETS])
def test_an_unsymmetric_matrix_is_not_transposed(scree, tmp_path, storage):
    askew = W + 0.1 * np.triu(W, 1)
    file = write(tmp_path / "askew.hdf5", entries_of("local", storage, W=askew, q=Q, mu=MU))
    assert Problem(askew, Q, MU).error(read_solution(solve(scree, file).folder)) <= 1e-8


def test_a_file_as_other_programs_save_it_gives_the_same_answer(scree, local, tmp_path):
    """Sizes as scalars, indices as big-endian doubles, vectors as columns, and spare room."""
    saved = {path: np.array(value, dtype=">f8").reshape(-1, 1) for path, value in LOCAL.items()}
    saved |= {path: np.int64(value[0, 0]) for path, value in saved.items() if value.size == 1}
    saved |= {
        path: np.append(LOCAL[path], np.nan) for path in ("fclib_local/W/i", "fclib_local/W/x")
    }
    other = solve(scree, write(tmp_path / "sol ü, 1.h5", saved))
    assert other.files()["solution.csv"] == solve(scree, local).files()["solution.csv"]


def test_equalities_hold_in_both_forms(scree, tmp_path):
    mobility = np.linalg.inv(M)
    joined = {"V": H.T @ mobility @ G, "R": G.T @ mobility @ G, "s": B + G.T @ mobility @ F}
    for entries in (LOCAL | entries_of("local", **joined), GLOBAL | entries_of("global", G=G, b=B)):
        file = write(tmp_path / "mixed.hdf5", entries)
        results = solve(scree, file)
        velocity = mobility @ (np.hstack([H, G]) @ read_solution(results.folder) + F)
        assert_allclose(G.T @ velocity + B, 0, atol=1e-6)
        assert error_of(file, results) <= 1e-8


def test_a_problem_without_contacts_is_solved(scree, tmp_path):
    entries = entries_of("local", W=np.zeros((0, 0)), q=np.zeros(0), mu=np.zeros(0))
    for method in METHODS:
        results = solve(
            scree, write(tmp_path / "empty.hdf5", entries), f"--method={method}", "--error=0"
        )
        assert results.files()["solution.csv"] == b"rn,rt1,rt2\n"


def test_a_solve_that_is_cut_short_writes_its_best_answer(scree, local):
    results = solve(scree, local, "--method=pgj", "--iterations=7", "--reference", status=1)
    assert "did not converge" in results.stderr
    assert (results.summary["converged"], results.summary["iterations"]) == (False, 7)
    assert results.summary["error"] == pytest.approx(error_of(local, results))
    curve = results.table("convergence.csv")
    assert curve["iteration"].tolist() == list(range(8))
    exact = read_solution(solve(scree, local, "--error=1e-12").folder)
    missed = [np.linalg.norm(W @ (r - exact)) for r in (0, read_solution(results.folder))]
    assert_allclose(curve["velocity_error"][[0, -1]], missed / np.linalg.norm(Q), rtol=1e-5)
    assert curve["active_changes"][1] == np.count_nonzero(Q[::3] < 0)


@pytest.mark.parametrize("method", METHODS)
def test_a_problem_that_has_no_solution_is_not_called_solved(scree, tmp_path, method):
    """Two walls close in on a body. Its impulses grow for ever, which makes the error small."""
    squeezed = np.kron([[1.0, -1], [-1, 1]], np.eye(3))
    entries = entries_of("local", W=squeezed, q=np.tile([-1.0, 0, 0], 2), mu=np.full(2, 0.3))
    results = solve(scree, write(tmp_path / "jam.hdf5", entries), f"--method={method}", status=1)
    assert results.summary["converged"] is False
    assert np.isfinite(read_solution(results.folder)).all()


def changed(entries, path, index, value):
    array = np.array(entries[path], dtype=float)
    array[index] = value
    return entries | {path: array}


def without(entries, part):
    return {path: value for path, value in entries.items() if part not in path}


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"other": [1]}, "holds no FCLib problem"),
        (without(LOCAL, "/vectors"), "/fclib_local/vectors is missing"),
        (without(GLOBAL, "/H"), "/fclib_global/H is missing"),
        (without(LOCAL, "/W/x"), "/fclib_local/W/x is missing"),
        (LOCAL | {"fclib_local/vectors/q": Q[:-1]}, "q has 11 numbers, but the length of mu, 4,"),
        (LOCAL | {"fclib_local/vectors/q": "text"}, "q does not hold numbers"),
        (LOCAL | {"fclib_local/W/m": [2**31 - 1]}, "W has 2147483647 rows"),
        (GLOBAL | {"fclib_global/vectors/f": F[:-1]}, "M has 16 rows, but the length of f"),
        (LOCAL | {"fclib_local/W/x": [1.0]}, "W/x has 1 numbers, but more are needed"),
        (changed(LOCAL, "fclib_local/W/i", 5, 12), "W/i[5] = 12 is out of the range 0 to 11"),
        (changed(LOCAL, "fclib_local/W/i", 5, -1), "W/i[5] = -1 is out of the range"),
        (changed(LOCAL, "fclib_local/W/i", 5, 0.5), "W/i[5] = 0.5 is not a whole number"),
        (changed(LOCAL, "fclib_local/W/p", 2, 3), "W/p[2] = 3 is out of the range"),
        (changed(LOCAL, "fclib_local/W/nz", 0, -3), "W/nz[0] = -3 is out of the range"),
        (changed(LOCAL, "fclib_local/W/x", 3, np.nan), "W/x[3] = nan is not a finite number"),
        (changed(LOCAL, "fclib_local/W/x", 0, -1), "W has -1 on its diagonal"),
        (changed(LOCAL, "fclib_local/vectors/mu", 2, -0.1), "mu[2] = -0.1 is a negative friction"),
        (changed(GLOBAL, "fclib_global/M/x", 0, 0), "M has 0 on its diagonal"),
        (GLOBAL | entries_of("global", M=np.ones((16, 16))), "M is singular"),
        (GLOBAL | entries_of("global", M=2 - np.eye(16)), "not positive definite"),
        (GLOBAL | entries_of("global", M=1e-310 * np.eye(16)), "velocities overflow"),
        (LOCAL | {"fclib_local/spacedim": [2]}, "not 2D"),
        (GLOBAL | {"fclib_global/vectors/mu_r": MU}, "rolling-friction"),
        ({"fclib_global_rolling/spacedim": [5]}, "rolling-friction"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_problem_is_refused_with_its_cause(scree, tmp_path, entries, cause):
    file = write(tmp_path / "wrong.hdf5", entries)
    message = the_error(scree.call("solve", file, "--out", tmp_path / "out"))
    assert message.startswith(f"{file}: ")
    assert cause in message
    assert not (tmp_path / "out").exists()


def test_what_is_no_whole_hdf5_file_is_refused(scree, local, tmp_path):
    def refusal(file):
        return the_error(scree.call("solve", file, "--out", tmp_path / "out"))

    assert "cannot be read" in refusal(tmp_path / "missing.hdf5")
    assert "not an HDF5 file" in refusal(tmp_path)
    assert "not an HDF5 file" in refusal(REPOSITORY / "README.md")
    (tmp_path / "half.hdf5").write_bytes(local.read_bytes()[:3000])
    assert "cut short" in refusal(tmp_path / "half.hdf5")
    double = bytes.fromhex("11203f0008000000")  # the type, and its size of eight bytes
    (tmp_path / "vast.hdf5").write_bytes(local.read_bytes().replace(double, double[:-1] + b"\x70"))
    assert "does not hold numbers" in refusal(tmp_path / "vast.hdf5")
    with h5py.File(local, "a") as file:
        del file["fclib_local/vectors/mu"]
        file.create_dataset("fclib_local/vectors/mu", shape=(10**12,), dtype="f8", chunks=True)
    assert "claims more numbers" in refusal(local)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--method=newtn"], 'did you mean "newton"'),
        (["--friction-model=glue"], "--friction-model: "),
        (["--method=pgs", "--subsolver=lemke"], "does not take the friction model coulomb"),
        (["--omega=1.5"], "--omega: omega applies only"),
        (["--error=-1"], "--error: "),
        (["--error=nan"], "--error: "),
        (["--iterations=0"], "--iterations"),
    ],
)
def test_a_wrong_option_is_refused(scree, local, tmp_path, options, cause):
    assert cause in the_error(scree.call("solve", local, "--out", tmp_path / "out", *options))


def test_it_replaces_an_earlier_solve_and_nothing_else(scree, local, small_run, tmp_path):
    first = solve(scree, local, "--friction-model=box")
    (first.folder / "notes.txt").write_text("mine")
    before = first.files()
    assert "--overwrite" in the_error(scree.call("solve", local, "--out", first.folder))
    assert first.files() == before
    assert scree.call("solve", local, "--out", first.folder, "--overwrite").returncode == 0
    assert set(first.files()) == {"notes.txt", "solution.csv", "convergence.csv", "summary.json"}
    run = shutil.copytree(small_run.folder, tmp_path / "run")
    assert "summary.json: is not from" in the_error(scree.call("solve", local, "--out", run))
    (tmp_path / "joints.csv").write_text("mine")
    assert "joints.csv: is not from" in the_error(scree.call("solve", local, "--out", tmp_path))
    assert "one rank" in scree.call("solve", local, "--out", first.folder, ranks=2).stderr


def test_the_curves_of_several_solves_are_plotted(scree, local, tmp_path):
    folders = [solve(scree, local, f"--method={method}").folder for method in ("pgs", "newton")]
    done = execute(
        [
            sys.executable,
            REPOSITORY / "bench/plot_convergence.py",
            *folders,
            "--out",
            tmp_path / "a.svg",
        ]
    )
    assert done.returncode == 0, done.stderr
    assert all(folder.name in (tmp_path / "a.svg").read_text() for folder in folders)
