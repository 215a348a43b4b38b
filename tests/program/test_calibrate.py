"""The measures of a sweep, and scree calibrate, on scenes whose answers mechanics gives."""

import csv
import shutil

import numpy as np
import pytest
from harness import REPOSITORY, SCENES, the_error, the_failure

THROWN = SCENES / "thrown.toml"
G = 9.81
# A block slides to rest, in v² ÷ (2 μ g).
SLIDE = """
parameters.speed = 1
time = { step = 1e-3, end = 1.5 }
material.wood = { density = 600, friction = 0.3 }
body.floor = { material = "wood", shape = { type = "plane" } }
output = { frame_interval = 0, series_interval = 0.01 }
[body.my-block]
material = "wood"
shape = { type = "box", size = [0.2, 0.2, 0.02] }
position = [0, 0, 0.01]
velocity = ["speed", 0, 0]
"""
FRICTION = "--fit=material.wood.friction=0.1:0.9"
STOPS = f"--target=last.body.my-block.x=1 / (2 * 0.42 * {G})"


@pytest.fixture
def slide(tmp_path):
    (tmp_path / "slide.toml").write_text(SLIDE)
    return tmp_path / "slide.toml"


def call(scree, command, scene, out, *words, ranks=1):
    return scree.call(command, scene, "--out", out, "--pictures=0", *words, ranks=ranks)


def finish(scree, command, scene, out, *words, ranks=1):
    done = call(scree, command, scene, out, *words, ranks=ranks)
    assert (done.returncode, done.stderr) == (0, "")
    return rows_of(out)


def rows_of(out):
    with (out / "sweep.csv").open(newline="", encoding="utf-8") as table:
        return list(csv.DictReader(table))


def best_of(rows):
    return min((row for row in rows if row["miss"]), key=lambda row: float(row["miss"]))


def test_a_sweep_takes_the_statistics_of_a_thrown_ball(scree, tmp_path):
    speed = np.array([1, 3])
    expected = {
        "last.body.ball.x": 1 + 0.2 * speed,
        "last.body.ball.x[:0.1]": 1 + 0.1 * speed,
        "mean.body.ball.x[0.1:]": 1 + 0.1505 * speed,
        "slope.body.ball.vz": [-G, -G],
        "lowest.body.ball.vz[0.05:0.1]": [-0.1 * G] * 2,
        "highest.body.ball.vz[0.05:0.1]": [-0.05 * G] * 2,
        "highest.body.ball.x - lowest.body.ball.x": 0.199 * speed,
        "max(last.t, 0.1) * last.body.ball.vx ^ 2": 0.2 * speed**2,
        "last.body.pendule à gauche.y + last.step": [1e-3, 1e-3],
    }
    words = ["--vary=parameters.speed=1,3", *(f"--measure={each}" for each in expected)]
    rows = finish(scree, "sweep", THROWN, tmp_path, *words, ranks=2)
    for measure, values in expected.items():
        assert [float(row[measure]) for row in rows] == pytest.approx(values, rel=1e-5), measure


def test_a_finished_sweep_gains_a_function_that_its_report_never_calls(scree, browser, tmp_path):
    script, out = tmp_path / "my measure.py", tmp_path / "out"
    script.write_text(
        "import json\n"
        "def steps(folder):\n"
        "    print('a word of its own', end='')\n"
        "    return json.loads((folder / 'summary.json').read_text())['steps']\n"
    )
    varied, measure = "--vary=time.end=0.1,0.2", f"{script}:steps"
    finish(scree, "sweep", THROWN, out, varied)
    rows = finish(scree, "sweep", THROWN, out, varied, "--resume", "--measure", measure)
    assert [row[measure] for row in rows] == ["100", "200"]
    script.unlink()
    assert scree.call("report", out).returncode == 0
    assert rows_of(out) == rows
    with browser.report_of(out) as page:
        assert page.lines("response", measure) == {"": [[0.1, 100], [0.2, 200]]}


def test_a_resumed_sweep_keeps_its_measures_until_their_file_changes(scree, tmp_path):
    script, out = tmp_path / "m.py", tmp_path / "out"
    counts = (
        "def calls(folder):\n"
        "    with (folder / 'calls').open('a') as file:\n"
        "        file.write('.')\n"
        "        return file.tell()\n"
    )
    script.write_text(counts)

    def calls(*words):
        rows = finish(scree, "sweep", THROWN, out, "--vary=parameters.speed=1,2", *words)
        return [row[f"{script}:calls"] for row in rows]

    assert calls(f"--measure={script}:calls") == ["1", "1"]
    assert calls("--resume") == ["1", "1"]
    script.write_text(counts + "\n")
    assert calls("--resume") == ["2", "2"]


def test_a_function_may_run_scree_under_a_launcher(scree, tmp_path):
    script = tmp_path / "m.py"
    script.write_text(
        "import subprocess\n"
        "def status(folder):\n"
        f"    words = [{str(scree.path)!r}, 'check', folder / 'scene.toml']\n"
        "    return subprocess.run(words, capture_output=True, timeout=60).returncode\n"
    )
    words = ["--vary=parameters.speed=1,2", f"--measure={script}:status"]
    rows = finish(scree, "sweep", THROWN, tmp_path / "out", *words, ranks=2)
    assert [row[f"{script}:status"] for row in rows] == ["0", "0"]


def test_a_function_that_fails_is_told_of_with_its_line(scree, tmp_path):
    script = tmp_path / "m.py"
    script.write_text("def f(folder):\n    return 1 / (folder.name != 'case-2')\n")
    words = ["--vary=parameters.speed=1,2", f"--measure={script}:f"]
    done = call(scree, "sweep", THROWN, tmp_path / "out", *words)
    assert "case-2 lacks a measure" in the_failure(done)
    assert "line 2: ZeroDivisionError" in done.stderr
    assert [row[f"{script}:f"] for row in rows_of(tmp_path / "out")] == ["1", ""]


def test_friction_is_found_from_the_way_to_stop(scree, browser, slide, tmp_path):
    out = tmp_path / "out"
    rows = finish(scree, "calibrate", slide, out, FRICTION, STOPS)
    best = best_of(rows)
    assert float(best["material.wood.friction"]) == pytest.approx(0.42, rel=0.01)
    assert float(best["miss"]) <= 1e-3
    assert scree.run(out / "best.toml").state_hash == best["state_hash"]
    with browser.report_of(out) as page:
        assert best["material.wood.friction"] in page.texts("#best-trial b")
        rounds = page.lines("response", "last.body.my-block.x")
        assert sum(map(len, rounds.values())) == len(rows)


def test_two_keys_are_found_from_two_targets(scree, slide, tmp_path):
    words = [FRICTION, "--fit=parameters.speed=0.5:1.4", STOPS]
    words += [f"--target=slope.body.my-block.vx[0.01:0.05]=-0.42 * {G}"]
    best = best_of(finish(scree, "calibrate", slide, tmp_path / "out", *words, ranks=2))
    assert float(best["material.wood.friction"]) == pytest.approx(0.42, rel=0.01)
    assert float(best["parameters.speed"]) == pytest.approx(1, rel=0.01)


def test_the_trials_are_the_same_on_any_ranks_and_after_a_stop(scree, slide, tmp_path):
    def trials(name, *words, ranks=1):
        words = [FRICTION, STOPS, "--tolerance=0", *words]
        rows = finish(scree, "calibrate", slide, tmp_path / name, *words, ranks=ranks)
        return [(row["material.wood.friction"], row["state_hash"], row["miss"]) for row in rows]

    expected = trials("a", "--rounds=3")
    assert len(expected) == 12
    assert trials("b", "--rounds=3", ranks=3) == expected
    assert trials("c", "--rounds=2") == expected[:8]
    shutil.rmtree(tmp_path / "c" / "case-0007")
    assert trials("c", "--rounds=3", "--resume", ranks=2) == expected


def test_the_wall_time_stops_a_calibration(scree, slide, tmp_path):
    words = [FRICTION, STOPS, "--set=time.end=1e5", "--set=output.series_interval=100"]
    done = call(scree, "calibrate", slide, tmp_path / "out", *words, "--wall-time=00:00:01")
    assert done.returncode == 75
    assert [row["status"] for row in rows_of(tmp_path / "out")] == ["stopped"] + 3 * ["waiting"]


def test_values_that_a_scene_refuses_are_passed_over(scree, slide, tmp_path):
    done = call(
        scree, "calibrate", slide, tmp_path / "o", "--fit=material.wood.friction=-0.4:1", STOPS
    )
    assert done.returncode == 0
    assert "cannot be run: --fit material.wood.friction=-0.225" in done.stderr
    friction = best_of(rows_of(tmp_path / "o"))["material.wood.friction"]
    assert float(friction) == pytest.approx(0.42, rel=0.01)


def test_a_target_out_of_reach_is_warned_of(scree, slide, tmp_path):
    words = [FRICTION, "--target=last.body.my-block.x=5", "--rounds=3"]
    done = call(scree, "calibrate", slide, tmp_path / "out", *words)
    assert "no trial reaches last.body.my-block.x = 5" in done.stderr
    rows = rows_of(tmp_path / "out")
    assert best_of(rows)["material.wood.friction"] == "0.1"
    assert [row["material.wood.friction"] for row in rows].count("0.1") == 1


def test_targets_in_conflict_and_spare_keys_are_warned_of(scree, slide, tmp_path):
    both = ["--target=last.body.my-block.x=0.1", "--target=highest.body.my-block.x=0.2"]
    done = call(scree, "calibrate", slide, tmp_path / "a", FRICTION, *both, "--rounds=2")
    assert "warning: the best trial misses by" in done.stderr
    keys = [FRICTION, "--fit=parameters.speed=0.5:1.4"]
    done = call(scree, "calibrate", slide, tmp_path / "b", *keys, STOPS, "--rounds=1")
    assert "more keys than targets" in done.stderr


@pytest.mark.parametrize(
    ("fit", "target", "cause"),
    [
        ("material.wood.friction=0.5", "last.t=1", "write KEY=LOW:HIGH"),
        ("material.wood.friction=0.5:0.2", "last.t=1", "must be the higher"),
        ("material.wood.friction=0,1:0,5", "last.t=1", "write a decimal as 0.5"),
        ("material.wood.frictoin=0.1:0.5", "last.t=1", 'did you mean "friction"'),
        ("parameters.speed=1:2", "last.t", "write MEASURE=VALUE"),
        ("parameters.speed=1:2", "body.floor.fz=1", "as in last.body.floor.fz"),
        ("parameters.speed=1:2", "mean.body.flor.fz=1", 'did you mean "floor"'),
        ("parameters.speed=1:2", "mean.body.floor.force=1", 'no column "force"'),
        ("parameters.speed=1:2", "mean.body.floor=1", "write a column"),
        ("parameters.speed=1:2", "mean.contacts[2]=1", "write the times as"),
        ("parameters.speed=1:2", "mean.contacts *=1", "it ends too soon"),
        ("parameters.speed=1:2", "last.t=0", "cannot be 0"),
        ("parameters.speed=1:2", "mean.contacts[2:]=1", "ends at t = 1.5 s"),
        ("parameters.speed=1:2", "last.body.floor.wear_volume=1", 'no column "wear_volume"'),
        ("parameters.speed=1:2", "3=1", "reads nothing from a run"),
        ("parameters.speed=1:2", "repose_degrees=30", "has no grains"),
        ("parameters.speed=1:2", "absent.py:f=1", "FileNotFoundError"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(scree, slide, tmp_path, fit, target, cause):
    done = call(scree, "calibrate", slide, tmp_path / "out", "--fit", fit, "--target", target)
    assert cause in the_error(done)
    assert not (tmp_path / "out").exists()


def test_no_other_calibration_or_file_is_replaced_unasked(scree, slide, tmp_path):
    out, words = tmp_path / "out", [FRICTION, STOPS, "--rounds=1"]
    finish(scree, "calibrate", slide, out, *words)
    assert "Add --resume" in the_error(call(scree, "calibrate", slide, out, *words))
    other = call(scree, "calibrate", slide, out, FRICTION, "--target=last.t=1", "--resume")
    assert "it has --fit material.wood.friction=0.1:0.9" in the_error(other)
    again = call(scree, "calibrate", out / "best.toml", out, *words, "--overwrite")
    assert "reads this, and would replace it" in the_error(again)
    edited = (out / "best.toml").read_text() + "# mine\n"
    (out / "best.toml").write_text(edited)
    for flag in "--resume", "--overwrite":
        assert "Move it away" in the_error(call(scree, "calibrate", slide, out, *words, flag))
    assert (out / "best.toml").read_text() == edited


def test_rolling_friction_steepens_a_heap(scree, tmp_path):
    words = ["--vary=material.gravel.rolling_friction=0,0.05", "--measure=repose_degrees"]
    words += ["--vary=grains.sample.seed=0,1,2,3,4,5"]  # so small a heap scatters by 3°
    words += ["--set=parameters.radius=0.007", "--set=parameters.lift=0.12", "--set=time.end=1.5"]
    rows = finish(scree, "sweep", REPOSITORY / "configs" / "repose.toml", tmp_path, *words, ranks=2)
    angles = {"0": [], "0.05": []}
    for row in rows:
        angles[row["material.gravel.rolling_friction"]].append(float(row["repose_degrees"]))
    smooth, rough = (sum(each) / len(each) for each in angles.values())
    assert 10 < smooth < rough - 3 < 45
