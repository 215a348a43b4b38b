"""Finds what the tests need, from the environment.

SCREE                 the program; by default build/scree
SCREE_UNOPTIMISED     a build with -O0 and the sanitizers; optional
SCREE_REFERENCE_DATA  the folder of reference data, with `yardstick` beside it; optional
SCREE_CONDA_CHANNEL   the folder that `./dev conda` makes; optional
"""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

pytest.register_assert_rewrite(
    "browser",
    "checkpoint_files",
    "gpu_stand_in",
    "harness",
    "jobs",
    "problem_files",
    "silo",
    "snapshots",
)

from browser import chromium  # noqa: E402
from gpu_stand_in import StandIn  # noqa: E402
from harness import LONG, PATIENCE, REPOSITORY, SCENES, Program, Results, columns  # noqa: E402
from silo import Silo  # noqa: E402


def pytest_addoption(parser):
    parser.addoption(
        "--whole-unoptimised",
        action="store_true",
        help="take the unoptimised build through all 500 steps of the flowing tank",
    )


def path_from(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable]).resolve()


def reference_folder(name):
    folder = (path_from("SCREE_REFERENCE_DATA") / name).resolve()
    if not folder.is_dir():
        pytest.skip(f"there is no {folder}")
    return folder


@pytest.fixture(scope="session")
def scree(tmp_path_factory):
    path = Path(os.environ.get("SCREE", REPOSITORY / "build" / "scree")).resolve()
    assert path.is_file(), f"there is no {path}; run ./dev build, or set SCREE"
    return Program(path, tmp_path_factory.mktemp("scree"))


@pytest.fixture(scope="session")
def unoptimised(tmp_path_factory):
    path = path_from("SCREE_UNOPTIMISED")
    return Program(path, tmp_path_factory.mktemp("unoptimised"), patience=10 * PATIENCE)


@pytest.fixture(scope="session")
def conda_channel():
    return path_from("SCREE_CONDA_CHANNEL")


@pytest.fixture(scope="session")
def stand_in(scree, tmp_path_factory):
    """The program on a stand-in for a GPU: tests/stand_in/README.md."""
    path = scree.path.parent / "tests" / "stand_in" / "scree"
    assert path.is_file(), f"there is no {path}; ./dev test builds it"
    return StandIn(path, tmp_path_factory.mktemp("stand-in"), patience=PATIENCE if LONG else 120)


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def yardstick():
    """The folder of bed.cpp and bed20k.csv."""
    return reference_folder("../yardstick")


@pytest.fixture(scope="session")
def poured_bed(scree, tmp_path_factory):
    """A folder with a bed20k.csv like the yardstick's: settled, and shrunk until none overlap."""
    results = scree.run(REPOSITORY / "bench" / "scenes" / "poured-bed.toml", threads=2)
    grains = columns(results.final("bed"), "x y z r")
    grains[:, 3] -= results.summary["max_overlap"]
    folder = tmp_path_factory.mktemp("poured")
    np.savetxt(folder / "bed20k.csv", grains, "%.9f", ",", header="x,y,z,r", comments="")
    return folder


@pytest.fixture(scope="session")
def adams():
    """The folder of cases.json, and of what MSC ADAMS finds for each case."""
    return reference_folder("joints")


@pytest.fixture(scope="session")
def fclib():
    """The folder of FCLib's problems."""
    return reference_folder("fclib")


@pytest.fixture(scope="session")
def small_run(scree):
    """Shared by many tests, which must leave its folder as it is."""
    return scree.run(SCENES / "small.toml")


@pytest.fixture(scope="session")
def sleeping(scree):
    """A run of sleeping.toml that ends wholly asleep, and the seed of its grains.

    Nothing stops a perfect sphere from rolling, so in about one pour in four a grain goes on for
    seconds and keeps its cells awake. This takes the first pour that has no such grain, even when
    a branch has woken it.
    """

    def rests_from(results, time):
        steps = results.table("steps.csv")
        return (
            results.summary["asleep"] == 3000 and not steps["iterations"][steps["t"] > time].any()
        )

    scene = SCENES / "sleeping.toml"
    for seed in range(12):
        results = scree.run(scene, f"grains.bed.seed={seed}")
        branch = f"start.from='{results.folder}'", "time.end=0.5"
        if rests_from(results, 1.4) and rests_from(scree.run(scene, *branch), 0.33):
            return results, seed
    pytest.fail("none of twelve beds fell asleep")


@pytest.fixture(scope="session")
def silo(scree):
    return Silo(scree)


@pytest.fixture
def interrupted(silo, tmp_path):
    """A test's own copy of the silo's folder, with results that reach past its checkpoint."""
    return Results(shutil.copytree(silo.interrupted, tmp_path / "interrupted"))


@pytest.fixture(scope="session")
def settled(scree):
    """Shared by many tests, which must leave its folder as it is."""
    results = scree.run(SCENES / "settling.toml")
    assert results.summary["time"] < 2, "the bed has not come to rest"
    return results
