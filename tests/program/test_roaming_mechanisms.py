"""A mechanism lives only on the ranks near it. No result shows that."""

import numpy as np
import pytest
from harness import SCENES, the_failure
from numpy.testing import assert_allclose

RINK = SCENES / "rink.toml"
GRITTY = SCENES / "gritty_rink.toml"
CHOSEN_STEPS = ("time={ end = 0.1 }", "solver={}")


@pytest.fixture(scope="module")
def alone(scree):
    return scree.run(RINK)


def test_the_carts_cross_the_rink_and_strike_each_other(alone):
    tracks = [alone.table(f"body/cart_{i}_frame.csv") for i in range(24)]
    ways = [np.hypot(t["x"][-1] - t["x"][0], t["y"][-1] - t["y"][0]) for t in tracks]
    assert max(ways) > 1
    # The floor alone would take 0.04 m/s in a row.
    assert sum(np.abs(np.diff(t["vx"])).max() > 0.5 for t in tracks) > 12


@pytest.mark.parametrize("ranks", [3, 8])
def test_all_files_are_those_of_one_rank(scree, alone, ranks):
    assert scree.run(RINK, ranks=ranks).outcome() == alone.outcome()


def test_so_they_are_with_chosen_steps_and_sweeps(scree):
    expected = scree.run(RINK, *CHOSEN_STEPS).outcome()
    assert scree.run(RINK, *CHOSEN_STEPS, ranks=3).outcome() == expected


def test_so_they_are_after_a_restart_on_other_ranks(scree, alone):
    first = scree.run(RINK, "time.end=0.2", ranks=3)
    resumed = scree.run(RINK, "--resume", out=first.folder, ranks=2)
    assert resumed.summary["first_step"] == 100
    assert resumed.outcome() == alone.outcome()


def test_a_gpu_has_the_same_bits(scree, stand_in):
    expected = scree.run(RINK, "time.end=0.1").state_hash
    assert stand_in.on_gpus(RINK, "time.end=0.1", ranks=3)[0].state_hash == expected


def test_a_formula_reads_a_body_on_another_rank(scree):
    results = scree.run(RINK, "time.end=0.05", "output.series_interval=0.002", ranks=4)
    pushes = results.table("body/cart_0_frame.csv")["vx"][:-1]
    assert_allclose(np.diff(results.table("body/follower.csv")["vx"]), 2e-3 * pushes, atol=1e-12)


def test_a_formula_that_fails_on_one_rank_ends_the_run_on_all(scree, tmp_path):
    fail = 'body.follower.force=["t < 0.01 ? 0 : 1 / 0", 0, 0]'
    alone, spread = (
        the_failure(scree.attempt(RINK, tmp_path / str(ranks), fail, ranks=ranks))
        for ranks in (1, 3)
    )
    assert "body.follower.force" in alone
    assert spread == alone


@pytest.fixture(scope="module")
def gritty(scree):
    return scree.run(GRITTY)


def test_the_carts_scatter_the_grit(gritty):
    # Only a cart can give a grain that speed along the floor.
    assert (np.abs(gritty.final("grit")["vx"]) > 0.5).sum() > 50
    assert len(gritty.final("chips")) == 100


@pytest.mark.parametrize("ranks", [2, 5, 8])
def test_among_grains_all_files_are_those_of_one_rank(scree, gritty, ranks):
    assert scree.run(GRITTY, ranks=ranks).outcome() == gritty.outcome()


def test_among_grains_a_restart_keeps_the_bits(scree, gritty):
    first = scree.run(GRITTY, "time.end=0.2", ranks=3)
    assert scree.run(GRITTY, "--resume", out=first.folder, ranks=4).outcome() == gritty.outcome()


def test_among_grains_chosen_steps_on_gpus_keep_the_bits(scree, stand_in):
    expected = scree.run(GRITTY, *CHOSEN_STEPS).state_hash
    assert stand_in.on_gpus(GRITTY, *CHOSEN_STEPS, ranks=3)[0].state_hash == expected
