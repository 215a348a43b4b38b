"""A run that is stopped and resumed gives the results of one that never was."""

import re
import shutil
import signal

import numpy as np
import pytest
from checkpoint_files import rewrite_head
from harness import CHECKPOINT, SCENES, Results, the_error, the_failure
from jobs import Job
from silo import (
    ENDLESS,
    FAIL_AT_STEP_250,
    LAST_GOOD_STEP,
    NO_OUTPUT,
    SILO,
    STEP,
    STEPS,
    end_at,
    steps_beyond,
)
from snapshots import array, list_collection, read_collection

PLACED = 200 + 4
POURED = 50


def test_the_silo_recirculates_and_leaves_nothing_trivial_to_carry(silo):
    summary = silo.straight().summary
    assert summary["removed"] > 200
    assert summary["envelope_retries"] > 0
    assert summary["inserted"] + summary["waiting"] == summary["removed"] + POURED

    saved = silo.straight(LAST_GOOD_STEP)
    assert saved.summary["waiting"] > 0
    assert 0 < len(saved.final("tracer")) < POURED
    assert saved.table("body/ball.csv")["fz"][-1] > 0
    assert saved.table("probe/throat.csv")["pressure"][-1] > 0


def test_bodies_are_those_placed_and_inserted_less_those_removed_at_every_step(
    scree, silo, tmp_path
):
    """Insertions and removals are counted from the ids in a frame of each step."""
    settings = ["--resume", *NO_OUTPUT, f"output.frame_interval={STEP}"]
    settings += [f"output.series_interval={STEP}", "output.lammps_dumps=false"]
    for steps, ranks in [(170, 3), (290, 2), (STEPS, 1)]:
        run = scree.run(SILO, *settings, end_at(steps), ranks=ranks, out=tmp_path)
    assert run.state_hash == silo.straight().state_hash

    first, *frames = read_collection(tmp_path / "frames.pvd").values()
    present = set(array(first, "id"))
    assert len(present) + 4 == PLACED
    seen = set(present)
    inserted = removed = 0
    rows = zip(frames, run.table("steps.csv"), run.table("sink/exit.csv"), strict=True)
    for frame, step, sink in rows:
        ids = set(array(frame, "id"))
        assert not (ids - present) & seen, "an id is used again"
        inserted += len(ids - present)
        removed += len(present - ids)
        assert sink["count"] == removed
        assert step["bodies"] == PLACED + inserted - removed == frame.GetNumberOfPoints() + 4
        present = ids
        seen |= ids
    assert len(frames) == STEPS
    assert (run.summary["inserted"], run.summary["removed"]) == (inserted, removed)
    # Recycling keeps each grain's size, and makes no grains of its own.
    assert np.isin(run.final("bed")["r"], array(first, "radius")).all()
    assert len(set(run.final("bed")["r"])) == len(run.final("bed"))
    assert np.mean(run.final("bed")["id"] >= PLACED) > 0.5


def stop_after_checkpoints(scree, folder, count, *settings, ranks):
    def stamp():
        path = folder / CHECKPOINT
        return path.exists() and path.stat().st_mtime_ns

    with Job(scree, SILO, folder, "--resume", ENDLESS, *settings, ranks=ranks) as job:
        job.wait_until_stepping()
        for _ in range(count):
            last = stamp()
            job.wait_for(lambda last=last: stamp() != last)
        job.send(signal.SIGUSR1, rank=ranks - 1)
        done = job.finish()
    assert done.returncode == 75, done.stderr
    return Results(folder)


@pytest.mark.parametrize("settings", [[], NO_OUTPUT], ids=["output on", "output off"])
def test_stopped_and_resumed_on_3_then_2_then_4_ranks(scree, silo, tmp_path, settings):
    reached = 0
    for ranks in (1, 3, 2):
        stopped = stop_after_checkpoints(scree, tmp_path, 8, *settings, ranks=ranks)
        assert (stopped.summary["first_step"], stopped.summary["ranks"]) == (reached, ranks)
        reached = stopped.summary["steps"]
    steps = steps_beyond(stopped)
    resumed = silo.resume(tmp_path, *settings, steps=steps, ranks=4)
    assert resumed.summary["first_step"] == reached

    found, expected = resumed.outcome(), silo.straight(steps).outcome()
    if settings:
        assert resumed.files().keys() == {
            ".lock",
            "scene.toml",
            "summary.json",
            "final.csv",
            CHECKPOINT,
        }
        del found["scene.toml"]
        expected = {name: expected[name] for name in found}
    assert found == expected


def test_resumed_between_two_rebuilds_of_the_list_on_other_ranks(scree, tmp_path):
    scene = SCENES / "flowing.toml"
    lists = []
    for end, ranks in [(0.012, 2), (0.013, 5), (0.014, 1), (0.03, 3)]:
        run = scree.run(scene, f"time.end={end}", "--resume", ranks=ranks, out=tmp_path)
        lists.append((run.summary["list_rebuilds"], run.summary["list_appends"]))
    rebuilds, appends = zip(*lists, strict=True)
    assert rebuilds[0] == rebuilds[2] < rebuilds[3]
    assert 0 < appends[0] < appends[1] < appends[2]
    straight = scree.run(scene, "time.end=0.03")
    assert run.state_hash == straight.state_hash
    assert lists[-1] == (straight.summary["list_rebuilds"], straight.summary["list_appends"])


@pytest.mark.parametrize("how", [{"device": "gpu-schedule"}, {"threads": 2}], ids=str)
def test_a_checkpoint_resumes_on_another_schedule(silo, interrupted, how):
    silo.assert_resumes(interrupted.folder, **how)


def test_a_checkpoint_of_several_blocks_a_rank_is_shared_out_anew(scree, tmp_path):
    """A block holds 16,384 grains. The bed lands on the floor, so that many remember impulses."""
    scene = SCENES / "flowing.toml"
    settings = ["grains.bed.count=35000", "grains.bed.radius=0.0056", "solver.iterations=8"]
    settings += ["grains.bed.velocity=[0, 0, -1]", "output.series_interval=1e-3"]
    for end, ranks in [(0.006, 1), (0.008, 2), (0.009, 5)]:
        run = scree.run(scene, *settings, f"time.end={end}", "--resume", ranks=ranks, out=tmp_path)
    assert run.summary["first_step"] == 8
    assert run.summary["contacts"] > 35000
    assert run.outcome() == scree.run(scene, *settings, "time.end=0.009").outcome()


def test_a_moved_folder_resumes_from_its_own_scene(scree, silo, interrupted):
    folder = interrupted.folder
    resumed = scree.run(folder / "scene.toml", "--resume", "time.until=false", out=folder)
    assert resumed.summary["first_step"] == LAST_GOOD_STEP
    assert resumed.outcome() == silo.straight().outcome()


def test_resuming_leaves_the_users_files_alone(silo, interrupted):
    mine = ["notes.txt", "frames/view.png", "body/fit.csv", "checkpoint/copy.bin"]
    for name in mine:
        (interrupted.folder / name).write_text("t,mine\n9,9\n")
    mine.append("body/ball-yesterday.csv")
    shutil.copy(interrupted.folder / "body/ball.csv", interrupted.folder / mine[-1])
    before, after = interrupted.files(), silo.resume(interrupted.folder).files()
    assert [name for name in mine if after.get(name) != before[name]] == []


def test_resuming_a_finished_run_changes_no_result(silo, tmp_path):
    again = silo.resume(shutil.copytree(silo.straight().folder, tmp_path / "done"))
    assert again.outcome() == silo.straight().outcome()


def test_an_extended_run_keeps_its_last_row_and_frame_and_gains_no_others(silo, tmp_path):
    silo.resume(tmp_path, steps=181)
    extended, straight = silo.resume(tmp_path), silo.straight()
    assert extended.summary["first_step"] == 181
    assert extended.state_hash == straight.state_hash

    rows = extended.table("steps.csv")
    assert np.sum(rows["t"] == 0.362) == 1
    assert np.array_equal(rows[rows["t"] != 0.362], straight.table("steps.csv"))
    for collection in ("frames.pvd", "bodies.pvd", "contacts.pvd", "field/section.pvd"):
        found = [(t, file.read_bytes()) for t, file in list_collection(tmp_path / collection)]
        expected = [
            (t, file.read_bytes()) for t, file in list_collection(straight.folder / collection)
        ]
        assert [t for t, _ in found] == sorted([0.362, *(t for t, _ in expected)])
        assert [entry for entry in found if entry[0] != 0.362] == expected


def test_a_run_of_no_steps_can_be_extended(silo, tmp_path):
    silo.resume(tmp_path, steps=0)
    assert silo.resume(tmp_path).outcome() == silo.straight().outcome()


def test_output_may_change_on_resuming(silo, interrupted):
    settings = ["output.frame_interval=0.1", "output.series_interval=0.05"]
    settings += ["field.all={region={type='box', min=[-1,-1,0], max=[1,1,1]}, cells=[1,1,1]}"]
    resumed = silo.resume(interrupted.folder, *settings, "parallel.max_imbalance=0")
    assert resumed.state_hash == silo.straight().state_hash

    def times(collection):
        return [time for time, _ in list_collection(resumed.folder / collection)]

    assert times("frames.pvd")[-6:] == [0.45, 0.476, 0.5, 0.6, 0.7, 0.8]
    assert times("field/all.pvd") == [0.49, 0.56, 0.63, 0.7, 0.77, 0.8]
    assert resumed.table("steps.csv")["t"][-9:-5].tolist() == [0.474, 0.48, 0.5, 0.55]


def test_a_resumed_run_does_not_need_its_grain_file(scree, small_run, tmp_path):
    grains = shutil.copy(small_run.folder / "final.csv", tmp_path / "grains.csv")
    scene = SCENES / "small.toml"
    table = f"grains.fine={{material='glass', file='{grains}', group='fine', keep_ids=false}}"
    settings = [table, "grains.coarse.count=0"]
    straight = scree.run(scene, *settings, "time.end=0.05")
    first = scree.run(scene, *settings, "time.end=0.025")
    grains.unlink()
    resumed = scree.run(scene, *settings, "time.end=0.05", "--resume", out=first.folder)
    assert resumed.outcome() == straight.outcome()


def test_a_scene_without_grains_resumes(scree, tmp_path):
    scene = tmp_path / "ball.toml"
    scene.write_text("[time]\nstep = 0.01\nend = 0.5\n[body.ball]\nmass = 1\ninertia = [1, 2, 2]\n")
    first = scree.run(scene)
    [ball] = scree.run(scene, "--resume", "time.end=1", out=first.folder).final("ball")
    assert ball["vz"] == pytest.approx(-9.81, rel=1e-12)


OTHER_SCENES = {
    "material.glass.friction=0.31": r"material\.glass\.friction was 0\.3, and is 0\.31",
    "time.step=1e-3": r"time\.step was 0\.002, and is 0\.001",
    "grains.bed.seed=1": r"grains\.bed\.seed was 0, and is 1",
    "solver.iterations=16": r"solver\.iterations was 15, and is 16",
    "body.gate.active=t < 9": r"body\.gate\.active was .*0\.12",
    "probe.throat.region.max[2]=0.2": r"probe\.throat\.region\.max was",
    "body.more={mass=1, inertia=[1,1,1]}": r"body\.more is new",
}


@pytest.mark.parametrize("setting", OTHER_SCENES)
def test_any_change_to_the_motion_is_refused_and_named(scree, interrupted, setting):
    before = interrupted.files()
    message = the_error(scree.attempt(SILO, interrupted.folder, "--resume", setting))
    assert re.search(f"another scene: {OTHER_SCENES[setting]}.*start.from", message)
    assert interrupted.files() == before


@pytest.mark.parametrize("key", ["solver.iterations=7", "world.gravity=[0, 0, -1]"])
def test_a_key_that_the_user_has_removed_is_a_change(scree, key):
    scene = SCENES / "thrown.toml"
    first = scree.run(scene, key, "time.end=0.01")
    message = the_error(scree.attempt(scene, first.folder, "--resume", "time.end=0.02"))
    assert f"another scene: {key.split('=')[0]} was" in message


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_run_keeps_the_defaults_with_which_it_began(scree, tmp_path, ranks):
    """The checkpoint is made that of a version with another gravity, before the ball has moved."""
    scene = tmp_path / "ball.toml"
    scene.write_text("[time]\nstep = 0.01\nend = 0\n[body.ball]\nmass = 1\ninertia = [1, 2, 2]\n")
    first = scree.run(scene)
    rewrite_head(first, old=b"-9.81]", new=b"-1.62]")
    for end in (1, 2):
        resumed = scree.run(scene, "--resume", f"time.end={end}", out=first.folder, ranks=ranks)
        assert resumed.final("ball")["vz"] == pytest.approx([-1.62 * end], rel=1e-12)
        assert resumed.stderr == ""


def test_an_extended_run_has_no_final_state_until_it_ends_again(scree, silo, tmp_path):
    silo.resume(tmp_path, steps=10)
    the_failure(scree.attempt(SILO, tmp_path, "--resume", FAIL_AT_STEP_250))
    assert not (tmp_path / "final.csv").exists()
    assert (tmp_path / CHECKPOINT).exists()


@pytest.mark.parametrize("steps", [LAST_GOOD_STEP - 1, LAST_GOOD_STEP])
def test_an_end_that_an_unfinished_run_has_reached_is_refused(scree, interrupted, steps):
    before = interrupted.files()
    done = scree.attempt(SILO, interrupted.folder, "--resume", end_at(steps))
    assert re.search(r"t = 0\.484 s.*time\.end", the_error(done))
    assert interrupted.files() == before


def test_an_until_that_already_holds_ends_the_run_with_its_last_row_and_frame(silo, interrupted):
    ended = silo.resume(interrupted.folder, "time.until=true").outcome()
    expected = silo.straight(LAST_GOOD_STEP + 1).outcome()
    assert ended | {"scene.toml": None} == expected | {"scene.toml": None}


def test_the_end_may_be_moved_through_a_parameter_or_a_probe(scree):
    scene, end = SCENES / "settling.toml", "time.end=duration"
    first = scree.run(scene, end, "parameters.duration=0.01")
    again = [scene, "--resume", end, "parameters.duration=0.05"]
    until = "time.until=t > 0.0195 && probe.cell.grains > 0"
    assert scree.run(*again, until, out=first.folder).summary["steps"] == 20
    assert (
        scree.run(*again, out=first.folder).state_hash
        == scree.run(scene, "time.end=0.05").state_hash
    )


def test_with_no_checkpoint_a_run_starts_afresh(silo, interrupted):
    (interrupted.folder / CHECKPOINT).unlink()
    afresh = silo.resume(interrupted.folder, steps=10)
    assert afresh.summary["first_step"] == 0
    assert afresh.outcome() == silo.straight(10).outcome()


def test_a_series_that_has_lost_rows_is_named(silo, interrupted):
    series = interrupted.folder / "body/ball.csv"
    series.write_text("".join(series.read_text().splitlines(keepends=True)[:20]))
    resumed = silo.resume(interrupted.folder)
    assert re.search(r"scree: warning: .*body/ball\.csv", resumed.stderr)
    assert resumed.state_hash == silo.straight().state_hash
