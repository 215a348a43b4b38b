"""scree sweep: its cases are plain runs, however they are shared out, stopped and resumed."""

import csv
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from harness import SCENES, Results, run_arguments, the_error, the_failure
from jobs import Job

THROWN, SMALL = SCENES / "thrown.toml", SCENES / "small.toml"
SPEEDS = "--vary=parameters.speed=1,2,3"
FRICTIONS = ["--vary=material.glass.friction=0.1,0.5", "--vary=grains.fine.seed=1,2"]
BRIEF = ["time.end=0.02", "output.frame_interval=0"]
ENDLESS = ["time.end=1e5", "output.series_interval=100"]


def sweep(scree, scene, out, *words, ranks=1):
    return scree.call("sweep", *run_arguments(scene, out, *words)[1:], ranks=ranks)


def finish(scree, scene, out, *words, ranks=1):
    done = sweep(scree, scene, out, *words, ranks=ranks)
    assert done.returncode == 0, done.stderr
    return done


def column(out, name):
    with (out / "sweep.csv").open(newline="", encoding="utf-8") as table:
        return [row[name] for row in csv.DictReader(table)]


@pytest.fixture(scope="module")
def hashes(scree):
    """Of plain runs, in the order of the cases of FRICTIONS."""
    cases = [
        (f"material.glass.friction={f}", f"grains.fine.seed={s}")
        for f in (0.1, 0.5)
        for s in (1, 2)
    ]
    found = [scree.run(SMALL, *BRIEF, *case).state_hash for case in cases]
    assert len(set(found)) == 4
    return found


@pytest.mark.parametrize(
    ("ranks", "options", "each"),
    [(1, [], "1"), (3, [], "1"), (4, ["--ranks-per-case=2"], "2")],
)
def test_each_case_has_the_hash_of_its_run(scree, hashes, tmp_path, ranks, options, each):
    done = finish(scree, SMALL, tmp_path, *FRICTIONS, *BRIEF, *options, ranks=ranks)
    assert column(tmp_path, "state_hash") == hashes
    assert column(tmp_path, "ranks") == [each] * 4
    assert column(tmp_path, "grains.fine.seed") == ["1", "2", "1", "2"]
    assert done.stdout.count(" begins\n") == 4
    assert not (tmp_path / ".claims").exists()


def test_spare_ranks_join_a_case_unless_its_method_forbids(scree, tmp_path):
    finish(scree, SMALL, tmp_path / "a", "--vary=solver.method=pgj", *BRIEF, ranks=2)
    finish(scree, SMALL, tmp_path / "b", "--vary=solver.method=pgs", *BRIEF, ranks=2)
    assert [column(tmp_path / name, "ranks") for name in "ab"] == [["2"], ["1"]]


def test_the_tasks_of_an_array_share_a_folder(scree, hashes, tmp_path):
    def task(number, *words):
        return sweep(scree, SMALL, tmp_path, *FRICTIONS, *BRIEF, f"--case={number}", *words)

    with ThreadPoolExecutor() as pool:
        assert [done.returncode for done in pool.map(task, [4, 1, 3])] == [0, 0, 0]
    assert not (tmp_path / "sweep.csv").exists()
    assert scree.call("report", tmp_path).returncode == 0
    assert column(tmp_path, "status") == ["done", "waiting", "done", "done"]

    assert "this case has been begun" in the_error(task(1))
    assert "holds another sweep" in the_error(task(2, "solver.iterations=31", "--overwrite"))
    assert task(2).returncode == 0
    assert column(tmp_path, "state_hash") == hashes


def test_the_page_lays_the_cases_over_each_other(scree, browser, tmp_path):
    finish(scree, THROWN, tmp_path, SPEEDS, "--vary=world.gravity=[0, 0, -10],[0, 0, -1]")
    assert np.array(column(tmp_path, "last.body.ball.x"), float) == pytest.approx(
        np.repeat([1.2, 1.4, 1.6], 2)
    )
    with browser.report_of(tmp_path) as page:
        lines = page.lines("bodies", "Position")
        assert len(lines) == 6
        t, x = np.transpose(lines["speed = 3, world.gravity = [0, 0, -1]"])
        np.testing.assert_allclose(x, 1 + 3 * t, 1e-6)

        page.page.locator("#response select").select_option("body.ball.x")
        page.press("response", "mean")
        response = page.lines("response", "body.ball.x, mean")["world.gravity = [0, 0, -10]"]
        np.testing.assert_allclose(response, [[v, 1 + 0.1005 * v] for v in (1, 2, 3)], 1e-6)

        page.page.get_by_role("checkbox", name="2").uncheck()
        assert len(page.lines("bodies", "Position")) == 5
        for _ in range(2):
            page.page.get_by_role("columnheader", name="parameters.speed").click()
        assert page.texts("#cases tbody label") == ["5", "6", "3", "4", "1", "2"]


def test_a_large_sweep_has_all_its_points_and_some_of_its_curves(scree, browser, tmp_path):
    speeds = "--vary=parameters.speed=" + ",".join(str(speed) for speed in range(60))
    finish(scree, THROWN, tmp_path, speeds, "time.end=2e-3", "output.checkpoint_interval=0")
    assert column(tmp_path, "folder")[8:10] == ["case-09", "case-10"]
    with browser.report_of(tmp_path) as page:
        assert len(page.lines("bodies", "Position")) == 48
        page.page.locator("#response select").select_option("body.ball.vx")
        assert page.lines("response", "body.ball.vx, last")[""] == [[v, v] for v in range(60)]


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_case_that_fails_stops_no_other(scree, browser, tmp_path, ranks):
    forces = '--vary=body.ball.force=[0, 0, "sqrt(0.0505 - t)"],[0, 0],[0, 0, 1]'
    options = [forces, f"--ranks-per-case={ranks}"]
    done = sweep(scree, THROWN, tmp_path, *options, ranks=ranks)
    assert the_failure(done).startswith("2 of 3 cases have failed; the first is case-1: ")
    assert "case-2 cannot be run: --vary body.ball.force=[0, 0]: " in done.stderr
    assert column(tmp_path, "status") == ["failed", "failed", "done"]
    errors = column(tmp_path, "error")
    assert ["body.ball.force" in error for error in errors] == [True, True, False]
    with browser.report_of(tmp_path) as page:
        assert page.texts("header .status") == ["1 done", "2 failed"]
        assert page.texts(".finding.error p")[1] == "Case 2: " + errors[1].removeprefix("'")


def test_a_case_that_failed_is_tried_again_and_those_that_are_done_are_not(scree, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text("x,y,z,r\n0,0,0.5,0.01\n")
    (tmp_path / "a.csv").write_text("x,y,z,r\n0,0,high,0.01\n")
    out = tmp_path / "out"
    options = [
        "grains.more.material=steel",
        f'--vary=grains.more.file="{tmp_path}/a.csv","{tmp_path}/b.csv"',
    ]
    assert "a.csv:2" in the_failure(sweep(scree, THROWN, out, *options))
    done_before = Results(out / "case-2").files()
    shutil.copy(tmp_path / "b.csv", tmp_path / "a.csv")
    finish(scree, THROWN, out, *options, "--resume")
    assert Results(out / "case-2").files() == done_before
    assert column(out, "state_hash") == [Results(out / "case-2").state_hash] * 2


def test_the_text_of_users_stays_text(scree, browser, tmp_path):
    values = [
        "-1",
        "-2 * 3",
        '=HYPERLINK("a", 1)',
        "@a;b",
        "</script><img src=x onerror=alert(1)> 砂",
    ]
    done = sweep(
        scree, THROWN, tmp_path, "--vary=parameters.speed=" + ",".join(values), "time.end=0.01"
    )
    assert the_failure(done).startswith("3 of 5 cases")
    quoted = [values[0], *("'" + value for value in values[1:4]), values[4]]
    assert column(tmp_path, "parameters.speed") == quoted
    assert not any(error.startswith(("-", "=")) for error in column(tmp_path, "error"))
    with browser.report_of(tmp_path) as page:
        assert page.texts("#cases tbody td:nth-child(2)") == values
        assert page.page.locator("img").count() == 0


def test_a_warning_names_its_case(scree, tmp_path):
    done = finish(scree, SMALL, tmp_path, "--vary=solver.iterations=2", *BRIEF, "--quiet")
    assert done.stdout == ""
    assert "scree: warning: case-1: " in done.stderr
    assert "did not reach solver.tolerance" in (tmp_path / "case-1" / "log.txt").read_text()


@pytest.mark.parametrize(("ranks", "number"), [(1, signal.SIGINT), (2, signal.SIGUSR1)])
def test_a_signal_to_one_rank_stops_all_cases_and_they_resume(scree, tmp_path, ranks, number):
    begun = [tmp_path / f"case-{case + 1}" for case in range(ranks)]
    with Job(scree, THROWN, tmp_path, SPEEDS, *ENDLESS, ranks=ranks, verb="sweep") as job:
        job.wait_for(lambda: all((folder / "summary.json").exists() for folder in begun))
        for other in ("--resume", "--overwrite", "--case=3"):
            done = sweep(scree, THROWN, tmp_path, SPEEDS, *ENDLESS, other)
            assert "another sweep is writing" in the_error(done)
        job.send(number, rank=ranks - 1)
        assert job.finish().returncode == 75
    assert column(tmp_path, "status") == ["stopped"] * ranks + ["waiting"] * (3 - ranks)

    end = f"time.end={max(Results(folder).summary['time'] for folder in begun) + 0.01}"
    finish(scree, THROWN, tmp_path, SPEEDS, ENDLESS[1], end, "--resume")
    assert Results(begun[0]).summary["first_step"] > 0
    straight = scree.run(THROWN, "parameters.speed=1", ENDLESS[1], end)
    assert column(tmp_path, "state_hash")[0] == straight.state_hash


def test_the_wall_time_is_that_of_the_whole_sweep(scree, tmp_path):
    done = sweep(scree, THROWN, tmp_path, SPEEDS, *ENDLESS, "--wall-time=00:00:01")
    assert done.returncode == 75
    assert column(tmp_path, "status") == ["stopped", "waiting", "waiting"]


@pytest.fixture
def swept(scree, tmp_path):
    finish(scree, THROWN, tmp_path / "out", SPEEDS, "time.end=0.01")
    return tmp_path / "out"


def test_a_later_end_takes_every_case_further(scree, swept):
    finish(scree, THROWN, swept, SPEEDS, "time.end=0.02", "--resume")
    assert column(swept, "steps") == ["20"] * 3
    assert Results(swept / "case-3").summary["first_step"] == 10


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([SPEEDS], "the folder holds a sweep. Add --resume"),
        (["--vary=parameters.speed=1,2,4", "--resume"], "it has --vary parameters.speed=1,2,3"),
        ([SPEEDS, "material.steel.friction=0.5", "--resume"], "friction was 0.3, and is 0.5"),
        ([SPEEDS, "solver.tolerance=0", "--resume"], "holds another sweep: solver.tolerance"),
        ([SPEEDS, "start.from={out}/case-2", "--overwrite"], "the sweep reads this"),
        (["--vary=parameters.sped=1,2", "--overwrite"], 'did you mean "speed"'),
    ],
)
def test_a_folder_is_not_mixed_with_another_sweep(scree, swept, words, cause):
    before = Results(swept).files()
    done = sweep(scree, THROWN, swept, "time.end=0.01", *(word.format(out=swept) for word in words))
    assert cause in the_error(done)
    assert Results(swept).files() == before


def test_overwriting_removes_the_old_cases_but_not_the_files_of_users(scree, swept):
    (swept / "case-2" / "notes.txt").write_text("mine")
    finish(scree, THROWN, swept, "--vary=parameters.speed=5", "time.end=0.01", "--overwrite")
    assert column(swept, "last.body.ball.vx") == ["5"]
    assert [path.name for path in (swept / "case-2").iterdir()] == ["notes.txt"]
    assert not (swept / "case-3").exists()


def test_a_damaged_case_does_not_keep_the_others_from_the_table(scree, swept):
    (swept / "case-1" / "summary.json").write_text("{")
    (swept / "case-2" / "steps.csv").write_text("t\n")
    assert scree.call("report", swept).returncode == 0
    assert column(swept, "status") == ["failed", "failed", "done"]
    assert "steps.csv:1: " in column(swept, "error")[1]


@pytest.mark.parametrize(
    ("file", "cause"), [("summary.json", "a single run"), ("sweep.csv", "but no sweep.json")]
)
def test_a_folder_with_other_results_is_refused(scree, tmp_path, file, cause):
    (tmp_path / file).write_text("mine")
    assert cause in the_error(sweep(scree, THROWN, tmp_path, SPEEDS, "--resume"))
    assert (tmp_path / file).read_text() == "mine"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "--vary is required"),
        (["--vary=parameters.speed"], "write KEY=V1,V2"),
        (["--vary=time.step=-1,0"], "--vary time.step=-1: "),
        ([SPEEDS, "parameters.speed=4"], "--set parameters.speed=4: the --vary of"),
        ([SPEEDS, "time.ned=4"], 'did you mean "end"'),
        ([SPEEDS, "--case=0"], "the cases are numbered from 1 to 3"),
        ([SPEEDS, "--ranks-per-case=2"], "the number of ranks, 1, is no multiple"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(scree, tmp_path, words, cause):
    assert cause in the_error(sweep(scree, THROWN, tmp_path / "out", *words))
    assert not (tmp_path / "out").exists()


def test_the_list_names_each_case_and_runs_none(scree, tmp_path):
    lines = finish(scree, SMALL, tmp_path / "out", *FRICTIONS, "--list").stdout.splitlines()
    assert lines[2:] == [
        f"case-{2 + s} (material.glass.friction=0.5, grains.fine.seed={s})" for s in (1, 2)
    ]
    assert not (tmp_path / "out").exists()


def test_a_resume_is_refused_whole_if_any_case_has_changed(scree, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text("x,y,z,r\n0,0,0,0.1\n")
    scene, out = tmp_path / "scene.toml", tmp_path / "out"
    scene.write_text("""
        time = { step = 0.01, end = 0.04 }
        parameters.later = 1
        material.glass = { density = 2500, friction = "0 * later" }
        grains.one = { material = "glass", file = "a.csv" }
    """)
    varied = "--vary=grains.one.file=a.csv,b.csv"
    finish(scree, scene, out, varied)
    before = (out / "sweep.csv").read_bytes()
    assert "run past" in the_error(sweep(scree, scene, out, varied, "--resume", "time.end=0.02"))
    as_run = out / "case-2" / "scene.toml"
    as_run.write_text(as_run.read_text().replace("2500", "2400"))
    assert "case-2 cannot be resumed" in the_error(sweep(scree, scene, out, varied, "--resume"))
    assert (out / "sweep.csv").read_bytes() == before


@pytest.mark.parametrize("name", ["sweep.csv", "sweep.json"])
def test_overwriting_spares_a_file_that_no_sweep_wrote(scree, tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert "no sweep wrote" in the_error(sweep(scree, THROWN, tmp_path, SPEEDS, "--overwrite"))
    assert (tmp_path / name).read_text() == "mine"


def test_the_last_task_sums_up_although_another_was_killed(scree, tmp_path):
    for case in (1, 2):
        finish(scree, THROWN, tmp_path, SPEEDS, f"--case={case}")
    summary = tmp_path / "case-1" / "summary.json"
    summary.write_text(summary.read_text().replace('"done"', '"running"'))
    finish(scree, THROWN, tmp_path, SPEEDS, "--case=3")
    assert column(tmp_path, "status") == ["running", "done", "done"]
