"""scree report: what its page shows in a browser, of sound runs and of awkward ones."""

import json
import shutil

import numpy as np
import pytest
from harness import SCENES, Results, columns, sphere_mass, the_error

THROWN = SCENES / "thrown.toml"
STEPS = "energy-and-convergence"
HOSTILE = "<img src=x onerror=alert(1)><!-- {{script}} \"é' \u2028 砂 &amp;"


@pytest.fixture(scope="module")
def thrown(scree):
    return scree.run(THROWN)


@pytest.fixture
def own(thrown, tmp_path):
    """A copy that the test may spoil."""
    return shutil.copytree(thrown.folder, tmp_path / "own")


def report(scree, folder, *options, ranks=1):
    done = scree.call("report", folder, *options, ranks=ranks)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == f"The report is {folder / 'report.html'}\n"
    return folder


def data_of(folder):
    """What the page draws from."""
    line = (folder / "report.html").read_text().partition('type="application/json">')[2]
    return json.loads(line.partition("</script>")[0])


def change_summary(folder, **fields):
    (folder / "summary.json").write_text(json.dumps(Results(folder).summary | fields))


def test_the_charts_show_the_series_of_the_run(scree, browser, own):
    with browser.report_of(report(scree, own)) as page:
        assert page.texts("h2") == [
            *("Findings", "Energy and convergence", "Bodies", "Joints"),
            *("Discharge", "Probes", "Time", "Scene"),
        ]
        assert page.texts(".finding h3") == ["goodNothing to warn of"]
        energy = columns(Results(own).table("steps.csv"), "t kinetic_energy")
        np.testing.assert_allclose(
            page.lines(STEPS, "Kinetic energy")["Kinetic energy"], energy, 1e-6
        )

        t, x = np.transpose(page.lines("bodies", "Position")["x"])
        np.testing.assert_allclose(x, 1 + 2 * t, 1e-6)
        page.press("bodies", "pendule à gauche")
        assert page.lines("bodies", "Position")["x"][0][1] == pytest.approx(-1, abs=1e-3)
        assert "Position, rad" in page.texts("#joints h3")

        mass = 20 * sphere_mass(0.01, 7800)
        assert page.lines("discharge", "Mass taken")["Mass taken"][-1][1] == pytest.approx(mass)
        t, rate = np.transpose(page.lines("discharge", "Rate of discharge")["Rate of discharge"])
        assert rate.sum() * (t[1] - t[0]) == pytest.approx(mass, rel=1e-5)


def test_a_drag_narrows_the_time_of_every_chart(scree, browser, own):
    with browser.report_of(report(scree, own)) as page:
        canvas = page.page.get_by_role("img", name="Kinetic energy")
        ends = {"source_position": {"x": 150, "y": 80}, "target_position": {"x": 250, "y": 80}}
        canvas.drag_to(canvas, **ends)
        start, end = page.chart("joints", "Speed")["times"]
        assert 0.03 < start < end < 0.17
        canvas.dblclick()
        assert page.chart("joints", "Speed")["times"] == [0, 0.2]


def test_each_rank_has_a_bar_whose_phases_add_up(scree, browser):
    run = scree.run(SCENES / "small.toml", "time.end=0.01", ranks=2)
    summary = run.summary
    assert summary["min_grain_radius"] == run.final("fine")["r"].min()
    assert len(summary["rank_seconds"]) == 2
    for phase, slowest in summary["seconds"].items():
        assert slowest == max(rank[phase] for rank in summary["rank_seconds"])
    with browser.report_of(report(scree, run.folder, "--pictures", 0, ranks=2)) as page:
        bars = np.sum(list(page.lines("time", "Time of each rank, by phase").values()), axis=0)
    assert bars == pytest.approx([rank["total"] for rank in summary["rank_seconds"]], rel=0.1)


def test_the_pictures_reach_to_the_last_frame(scree, browser, small_run, tmp_path):
    folder = shutil.copytree(small_run.folder, tmp_path / "small")
    with browser.report_of(report(scree, folder, "--pictures", 2)) as page:
        assert page.texts("#pictures figcaption")[1:] == ["t = 0.1 s"]
        sizes = page.page.evaluate(
            "Promise.all([...document.images].map(i => i.decode().then(() => i.naturalWidth)))"
        )
        assert sizes == [720, 720]

    for frame in (folder / "frames").glob("0*.vtp"):
        frame.write_bytes(frame.read_bytes()[:2000])
    data = data_of(report(scree, folder))
    assert "The pictures cannot be made" in [finding["title"] for finding in data["findings"]]
    assert data["steps"]["rows"] == 100


def test_the_text_of_users_stays_text(scree, browser, own):
    folder = own.rename(own.with_name(HOSTILE))
    change_summary(folder, status="failed", error=f"</script>{HOSTILE}")
    # Without a scene to go by, any file may be a series.
    (folder / "scene.toml").write_text(f"</script></pre>{HOSTILE}")
    (folder / "body" / "ball.csv").rename(folder / "body" / f"{HOSTILE}.csv")
    shutil.copy(folder / "joint" / "pivot.csv", folder / "joint" / "__proto__.csv")
    with browser.report_of(report(scree, folder)) as page:
        assert page.texts("h1") == [HOSTILE]
        assert page.texts(".finding p")[0].endswith(f"</script>{HOSTILE}")
        assert page.texts("#scene pre") == [f"</script></pre>{HOSTILE}"]
        assert HOSTILE in page.texts("#bodies .controls button")
        page.press("joints", "__proto__")
        assert page.page.locator("img").count() == 0


@pytest.mark.parametrize(
    "settings", [["time.end=0"], ["time.end=1e-3"], ["output.series_interval=0"]]
)
def test_a_run_with_no_rows_or_one_has_a_page(scree, browser, settings):
    with browser.report_of(report(scree, scree.run(THROWN, *settings).folder)) as page:
        assert "Time" in page.texts("h2")
        assert not any(word in page.texts("main")[0] for word in ("NaN", "undefined", "null"))


@pytest.mark.parametrize(
    ("fields", "title", "words"),
    [
        ({"status": "running"}, "The run has not ended", "t = 0.2 s"),
        (
            {"status": "stopped", "time": 0.1},
            "The run was stopped before its end",
            "0.1 s of 0.2 s",
        ),
        ({"unconverged_steps": 50}, "The loads were too great to solve", "50 solves"),
        ({"max_overlap": 0.002}, "Bodies overlap deeply", "20% of the smallest radius"),
        ({"max_joint_error": 0.003}, "A joint does not hold well", "0.003 m"),
        ({"fallen": 1}, "Bodies have fallen out of the world", "1 body is"),
        ({"waiting": 7}, "Grains are waiting to be poured", "7 grains have"),
        ({"imbalance": 1.5}, "The ranks have uneven work", "1.50 times"),
        ({"seconds": {"total": 100, "output": 60}}, "Writing results is slow", "60%"),
    ],
)
def test_what_is_amiss_is_said_in_words(scree, own, fields, title, words):
    change_summary(own, **fields)
    [finding] = data_of(report(scree, own))["findings"]
    assert finding["title"] == title
    assert words in finding["text"]


def test_steps_that_spent_their_budget_of_sweeps_are_counted(scree):
    run = scree.run(THROWN, "solver.iterations=50")
    change_summary(run.folder, unconverged_steps=50)
    [finding] = data_of(report(scree, run.folder))["findings"]
    assert finding["title"] == "Some steps did not converge"
    assert "50 of 200 steps" in finding["text"]


def test_a_run_that_failed_shows_its_cause_and_its_curves_so_far(scree, browser, tmp_path):
    done = scree.attempt(THROWN, tmp_path, 'body.ball.force=[0, 0, "sqrt(0.0505 - t)"]')
    cause = the_error(done, status=1)
    with browser.report_of(report(scree, tmp_path)) as page:
        assert page.texts("header .status") == ["failed"]
        assert page.texts(".finding.error p")[0].endswith(cause)
        assert page.chart("bodies", "Position")["times"][1] == pytest.approx(0.05, abs=0.0011)


def test_a_row_that_is_still_being_written_is_left_out(scree, own):
    change_summary(own, status="running")
    steps = own / "steps.csv"
    steps.write_bytes(steps.read_bytes()[:-3])
    (own / "joint" / "pivot.csv").write_text("")
    data = data_of(report(scree, own))
    assert data["steps"]["rows"] == 199
    assert data["families"]["joint"]["series"][0]["rows"] == 0


def test_a_long_series_is_thinned_and_keeps_its_peaks(scree, own):
    header = (own / "steps.csv").read_text().partition("\n")[0]
    energies = {123_457: 9, 200_001: -4}
    rows = (f"{i},1,0,1,0,0,{energies.get(i, i % 3)},1\n" for i in range(1, 300_001))
    (own / "steps.csv").write_text(header + "\n" + "".join(rows))
    curve = data_of(report(scree, own))["steps"]["curves"]["kinetic_energy"]
    points = dict(zip(curve["t"], curve["y"], strict=True))
    assert len(points) <= 1202
    assert points.items() >= (energies | {1: 1, 300_000: 0}).items()


def test_of_thousands_of_bodies_a_few_are_shown_and_any_can_be_asked_for(scree, browser, tmp_path):
    balls = "".join(
        f"[body.b{i}]\nmass = 1\ninertia = [1, 1, 1]\nposition = [{i}, 0, 0]\n" for i in range(2000)
    )
    (tmp_path / "many.toml").write_text("[time]\nstep = 1e-3\nend = 3e-3\n" + balls)
    folder = scree.run(tmp_path / "many.toml", "output.frame_interval=0").folder
    with browser.report_of(report(scree, folder, "--show", "b199?")) as page:
        assert page.texts("#bodies option")[8:12] == ["b1998", "b1999", "b0", "b1"]
        assert "1,976 more" in page.texts("#bodies .remark")[0]
        page.page.locator("#bodies select").select_option("b1997")
        assert page.lines("bodies", "Position")["x"][0][1] == 1997
    assert 'did you mean "b1999"' in the_error(scree.call("report", folder, "--show", "B1999"))


def as_a_german_spreadsheet(text):
    return ("\ufeff" + text.replace(",", ";").replace(".", ",").replace("\n", ";;\r\n")).encode()


def with_a_title_and_a_column(text):
    return (
        "My run\n\n" + "".join(f'"note, {i}",{row}\n' for i, row in enumerate(text.splitlines()))
    ).encode()


@pytest.mark.parametrize(
    "save",
    [
        as_a_german_spreadsheet,
        with_a_title_and_a_column,
        lambda text: text.rstrip().encode("utf-16"),
    ],
)
def test_a_series_that_was_saved_again_gives_the_same_curves(scree, own, save):
    before = data_of(report(scree, own))
    for series in own.glob("**/*.csv"):
        series.write_bytes(save(series.read_text()))
    after = data_of(report(scree, own))
    assert (after["steps"], after["families"]) == (before["steps"], before["families"])


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("steps.csv", "\n0.003,", "\n0.003,x", 'steps.csv:4: bodies is "x22"'),
        ("steps.csv", "\n0.003,", "\n0.001,", "steps.csv:4: t goes from 0.002 to 0.001"),
        ("steps.csv", "residual", "rest", "steps.csv:1: the header has no column residual"),
        ("sink/drain.csv", "\n0.003,", "\n", "drain.csv:4: the row has 2 cells, and the header 3"),
        ("summary.json", '"steps"', "steps", "summary.json: this is damaged"),
        ("summary.json", '"done"', '"dome"', 'did you mean "done"'),
    ],
)
def test_damage_is_named_and_the_last_report_stays(scree, own, file, old, new, cause):
    before = (report(scree, own) / "report.html").read_bytes()
    (own / file).write_text((own / file).read_text().replace(old, new, 1))
    assert cause in the_error(scree.call("report", own))
    assert (own / "report.html").read_bytes() == before


def test_what_is_not_a_run_is_refused(scree, own, tmp_path):
    assert "there is no such folder" in the_error(scree.call("report", tmp_path / "none"))
    assert "this is a file" in the_error(scree.call("report", own / "steps.csv"))
    assert "neither the summary.json" in the_error(scree.call("report", tmp_path))


def test_a_report_goes_with_its_run_but_a_page_of_the_users_stays(scree, own):
    page = report(scree, own) / "report.html"
    scree.run(THROWN, "time.end=0", "--overwrite", out=own)
    assert not page.exists()

    page.write_text("<!doctype html>\n<p>Mine")
    assert "Scree did not write this" in the_error(scree.call("report", own))
    scree.run(THROWN, "time.end=0", "--overwrite", out=own)
    assert page.read_text().endswith("Mine")
