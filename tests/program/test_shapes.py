"""Scenes with shapes, as users run them.

SCREE_LONG_TESTS=1 takes the wall to 1,000 bricks and the tray to 10,000 grains. With `pytest -s`
they print their figures.
"""

import numpy as np
from harness import LONG, REPOSITORY, columns

CONFIGS = REPOSITORY / "configs"
JUMBLE = REPOSITORY / "cluster" / "scenes" / "jumble.toml"
NO_FRAMES = "output.frame_interval=0"


def test_all_shapes_have_one_hash_on_any_ranks_and_across_a_restart(scree):
    size = "parameters.side=0.25"
    straight = scree.run(JUMBLE, size)
    assert straight.summary["contacts"] > straight.summary["bodies"]
    half = scree.run(JUMBLE, size, "time.end=0.05", ranks=3)
    resumed = scree.run(JUMBLE, size, "--resume", out=half.folder, ranks=4, device="gpu-schedule")
    assert resumed.summary["first_step"] == 25
    assert resumed.state_hash == straight.state_hash


def test_a_wall_twenty_bricks_high_stands_on_the_level_and_falls_on_a_slope(scree):
    def positions(*settings):
        count = f"parameters.count={1000 if LONG else 50}"
        results = scree.run(CONFIGS / "brick-wall.toml", NO_FRAMES, count, *settings)
        return columns(results.final("wall"), "x y z")

    start = positions("time.end=0")
    drift = np.abs(positions("parameters.slope=0", "time.end=10") - start).max()
    print(f"{len(start)} bricks drift by at most {drift:.2g} m")
    assert drift < 1e-3 * 0.05
    fallen = positions()
    assert 0.024 < fallen[:, 2].min() < fallen[:, 2].max() < 0.3


def test_no_grain_leaks_from_a_tray_of_slivers(scree, tmp_path):
    # Its floor and sides are strips 5 m long and 2 mm wide.
    section = [(-0.04, z) for z in np.linspace(0.3, 0, 151)]
    section += [(y, 0) for y in np.linspace(-0.04, 0.04, 41)[1:-1]]
    section += [(0.04, z) for z in np.linspace(0, 0.3, 151)]
    lines = [f"v {x} {y} {z}" for y, z in section for x in (-2.5, 2.5)]
    lines += [f"f {k} {k + 1} {k + 3} {k + 2}" for k in range(1, 2 * len(section) - 2, 2)]
    (tmp_path / "tray.obj").write_text("\n".join(lines))
    count, end = (10_000, 1.2) if LONG else (500, 0.06)
    (tmp_path / "tray.toml").write_text(f"""
        time = {{ step = 1e-3, end = 0.15 }}
        solver.iterations = 30
        material.glass = {{ density = 2500, friction = 0.4 }}
        body.tray = {{ material = "glass", shape = {{ type = "mesh", file = "tray.obj" }} }}
        [grains.sand]
        material = "glass"
        radius = [0.004, 0.005]
        velocity = [0, 2, -6]
        count = {count}
        region = {{ type = "box", min = [{-end}, -0.04, 0], max = [{end}, 0.04, 0.08] }}
    """)
    grains = scree.run(tmp_path / "tray.toml", NO_FRAMES).final("sand")
    clearance = np.minimum(grains["z"], 0.04 - np.abs(grains["y"])) / grains["r"]
    print(f"{len(grains)} grains have their centres at least {clearance.min():.5f} radii inside")
    assert len(grains) == count
    assert clearance.min() > 0.99


def test_rolling_resistance_makes_a_steeper_heap(scree):
    def mean_height(rolling):
        settings = ("parameters.count=300", f"parameters.rolling={rolling}", "time.end=0.7")
        return scree.run(CONFIGS / "heap.toml", NO_FRAMES, *settings).final("sand")["z"].mean()

    # Without it the grains roll away, and lie in one layer.
    assert mean_height(0) < 0.005 < mean_height(0.3)
