"""The anchor and the wheel of configs/ obey mechanics in small beds."""

import numpy as np
import pytest
from harness import REPOSITORY, Results, columns, execute

CONFIGS = REPOSITORY / "configs"
QUICK = ["solver.iterations=20", "output.frame_interval=0"]
SIZE = 0.4  # in a smaller one the grains are so coarse that the screw slips
SHALLOW_BED = ["parameters.bed_depth=2.2 * size", "parameters.bed_radius=size", "time.step=4e-3"]


@pytest.mark.parametrize("config", ["anchor", "wheel"])
def test_the_config_is_valid_as_it_is(scree, config):
    done = scree.call("check", CONFIGS / f"{config}.toml")
    assert (done.returncode, done.stderr) == (0, "")


def test_more_torque_takes_the_anchor_deeper_where_it_holds_more(scree, tmp_path):
    settings = [*QUICK, *SHALLOW_BED, "parameters.driving=2.5", "parameters.pulling=0.4"]
    command = [REPOSITORY / "bench" / "anchor.py", "--program", scree.path, "--out", tmp_path]
    command += ["--size", SIZE, "--torques", 0, 100, 1000, "--pulls"]
    done = execute([*command, *(f"--set={setting}" for setting in settings)])
    assert done.returncode == 0, done.stderr
    rows = [line.replace(",", "").split("|")[1:-1] for line in done.stdout.splitlines()[2:]]
    _, turns, depth, force, rise = np.array(rows, dtype=float).T
    assert np.all(np.diff(depth) > 0.2)
    assert np.all(np.diff(force) > 0)

    # At the surface only its own 10 kg hold it down, and 300 N lift it clear.
    assert force[0] == pytest.approx(10 * 9.806, rel=0.2)
    assert rise[0] > 1
    assert abs(rise[-1]) < 0.05

    # A screw in a loose nut gains less than its pitch of 0.5 m a turn.
    assert 0.25 < (depth[-1] - depth[0]) / turns[-1] < 0.5
    effort = Results(tmp_path / "driven" / "case-2").table("joint/guide.csv")["effort"]
    assert np.abs(effort).max() == pytest.approx(100 * SIZE**4, rel=1e-3)


def test_a_slanted_anchor_goes_in_along_its_shaft(scree):
    settings = [f"parameters.size={SIZE}", "parameters.angle=0.3", "time.end=1.5"]
    run = scree.run(CONFIGS / "anchor.toml", *QUICK, *SHALLOW_BED, *settings)
    path = columns(run.table("body/anchor.csv"), "x y z")
    assert path[-1, 2] < -0.1
    moved = path[-1] - path[0]
    direction = moved / np.linalg.norm(moved)
    np.testing.assert_allclose(direction, [np.sin(0.3), 0, -np.cos(0.3)], atol=1e-5)


def test_the_wheel_carries_its_load_and_pulls_and_sinks_more_as_it_slips(scree):
    pulls, heights = [], []
    for slip in (0, 0.6):
        settings = [f"parameters.slip={slip}", "parameters.grain=0.03", "parameters.travel=0.3"]
        run = scree.run(CONFIGS / "wheel.toml", *QUICK, *settings, "time.step=4e-3")
        assert run.summary["fallen"] == 0
        wheel = run.table("body/wheel.csv")
        steady = wheel[wheel["x"] > 0.1]
        np.testing.assert_allclose(steady["vx"], (1 - slip) * 0.15 * steady["wy"], rtol=1e-6)
        assert steady["fz"].mean() == pytest.approx(60, rel=0.05)

        # The gravel takes work, and gives none.
        assert np.mean(steady["fx"] * steady["vx"] + steady["ty"] * steady["wy"]) < 0
        pulls.append(steady["fx"].mean())
        heights.append(steady["z"].mean())
    assert pulls[1] > max(pulls[0], 0)
    assert heights[1] < heights[0]
