"""cluster/scaling, what ranks send in a sweep, and the Slurm jobs with stand-ins for Slurm."""

import csv
import json
import os
import re
import sys

import pytest
from harness import REPOSITORY, SCENES, Results, execute

SCALING = REPOSITORY / "cluster" / "scaling"
JOBS = REPOSITORY / "cluster" / "slurm"
TANK = REPOSITORY / "configs" / "tank-cylinder.toml"


def scaling(*arguments, plot=False):
    """Without its site packages, Python has no matplotlib, and starts sooner."""
    return execute([sys.executable, *([] if plot else ["-S"]), SCALING, *arguments])


def rows_of(folder):
    with (folder / "scaling.csv").open() as file:
        return {(row["series"], int(row["ranks"])): row for row in csv.DictReader(file)}


def write_commands(folder, **texts):
    for name, text in texts.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)


# The study


def test_a_study_measures_the_steps_that_a_straight_run_takes(scree, tmp_path):
    out = tmp_path / "it's $(a) folder"
    settings = ["parameters.depth=0.1", "solver.iterations=20", "solver.tolerance=0"]
    options = ["--ranks", 1, 2, "--strong", 400, "--settle", 0.5, "--steps", 5, "--counts-only"]
    options += [f"--set={setting}" for setting in settings]
    done = scaling("run", "--program", scree.path, "--out", out, *options)
    assert done.returncode == 0, done.stderr

    settings += ["time.step=1e-3", "time.end=0.507", "output.series_interval=0.001"]
    straight = scree.run(TANK, *settings, "parameters.count=400")
    steps = straight.table("steps.csv")[-5:]
    one, two = rows_of(out).values()
    for row in (one, two):
        assert (row["state_hash"], row["step_ms"]) == (straight.state_hash, "")
        work = (steps["contacts"] * steps["iterations"]).mean()
        assert float(row["contact_sweeps"]) == pytest.approx(work)
    assert float(one["bytes"]) == 0 < float(two["most_bytes"]) < float(two["bytes"])
    assert float(two["messages"]) == 2 * float(two["rounds"])
    assert sorted(path.name for path in out.iterdir()) == ["scaling.csv", "scaling.md"]


def test_a_study_measures_a_scene_that_chooses_its_steps(scree, tmp_path):
    options = ["--ranks", 1, 2, "--strong", 1000, "--settle", 0.3, "--steps", 5, "--counts-only"]
    options += ["--scene", REPOSITORY / "configs" / "silo.toml"]
    done = scaling("run", "--program", scree.path, "--out", tmp_path, *options)
    assert done.returncode == 0, done.stderr
    one, two = rows_of(tmp_path).values()
    assert one["state_hash"] == two["state_hash"]
    assert float(one["contact_sweeps"]) == float(two["contact_sweeps"]) > float(one["contacts"])


# Setting up takes 7 s, writing 2 s, and a run's first step 1 s too long. Detection takes 1 ms a
# step for each 1,000 of a rank's grains, the solve 3 ms, and the exchange 1 ms for each other rank.
MADE_UP_SCREE = """
import json, os, sys
words, ranks = sys.argv, int(os.environ["RANKS"])
given = dict(word[6:].split("=") for word in words if word.startswith("--set="))
count, last = int(given["parameters.count"]), round(float(given["time.end"]) * 1000)
out = words[words.index("--out") + 1]
os.makedirs(out, exist_ok=True)
first = json.load(open(out + "/summary.json"))["steps"] if os.listdir(out) else 0
steps = last - first
detect, exchange = 1e-6 * count / ranks * steps, 1e-3 * (ranks - 1) * steps
seconds = dict(setup=7, output=2, detect=detect, solve=3 * detect + 1, exchange=exchange)
sent = dict(messages=6, most_messages=3, bytes=800, most_bytes=500, exchanges=2, collectives=4)
summary = dict(
    status="done", device=words[words.index("--device") + 1], ranks=ranks, threads=1, imbalance=1,
    first_step=first, steps=last, time=last / 1000, bodies=count, contacts=3 * count,
    state_hash=hex(count), contact_iterations=300 * count * last,
    seconds=dict(seconds, total=sum(seconds.values())),
    traffic=dict({{name: 99 + n * steps for name, n in sent.items()}}, most_neighbours=1),
)
if ranks == 4 and first:
    summary.update({fault})
open(out + "/final.csv", "w").close()
json.dump(summary, open(out + "/summary.json", "w"))
"""
MADE_UP_LAUNCHER = """#!/bin/sh
echo "$*" >> "$0.log"
while [ "$1" != -n ]; do shift; done
export RANKS="$2"
shift 2
exec "$@"
"""


def made_up_machine(folder, fault=""):
    program = f"#!{sys.executable} -S" + MADE_UP_SCREE.format(fault=fault)
    write_commands(folder, scree=program, srun=MADE_UP_LAUNCHER)
    return ["--program", folder / "scree", "--launcher", folder / "srun", "--out", folder / "out"]


def test_times_and_traffic_leave_out_set_up_output_and_the_first_steps(tmp_path):
    sizes = ["--ranks", 4, 1, 2, "--strong", 8000, "--weak", 1000]
    done = scaling("run", *made_up_machine(tmp_path), *sizes, plot=True)
    assert done.returncode == 0, done.stderr
    rows = rows_of(tmp_path / "out")
    names = ["bodies", "step_ms", "detect_ms", "solve_ms", "exchange_ms", "efficiency", "bytes"]
    for point, expected in {
        ("strong", 1): [8000, 32, 8, 24, 0, 1, 800],
        ("strong", 4): [8000, 11, 2, 6, 3, 8 / 11, 800],
        ("weak", 2): [2000, 5, 1, 3, 1, 4 / 5, 800],
    }.items():
        assert [float(rows[point][name]) for name in names] == pytest.approx(expected)
    assert re.search(r"\| +4 \| +8,000 \| +100 \| +11\.00 \|.* 73% \|", done.stdout)
    assert (tmp_path / "out" / "scaling.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("state_hash='bad'", "hashes differ\n0x3e8 on 1\nbad on 4"),
        ("ranks=1", "ranks = 1, not 4"),
        ("device='cpu'", "device = cpu, not gpu"),
        ("first_step=0", "began at step 0, not at 200"),
    ],
)
def test_a_faulty_run_fails_the_study_and_leaves_the_sound_ones(tmp_path, fault, cause):
    options = ["--ranks", 1, 4, "--strong", 1000, "--device", "gpu"]
    done = scaling("run", *made_up_machine(tmp_path, fault), *options)
    assert done.returncode == 1
    assert cause in done.stderr
    assert ("strong", 1) in rows_of(tmp_path / "out")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--scene", SCENES / "small.toml"], "needs a `count` in [parameters]"),
        (["--scene", "nowhere.toml"], "cannot read the scene nowhere.toml"),
        (["--set", "time.end=1"], "use --settle and --steps"),
        (["--steps", "0"], "whole number above zero"),
        (["--launcher", "no-such-launcher"], "cannot start no-such-launcher"),
        (["--program", "no-such-program"], "there is no no-such-program"),
    ],
)
def test_a_study_refuses_bad_input(tmp_path, options, cause):
    done = scaling("run", *made_up_machine(tmp_path), "--ranks", 1, *options)
    assert done.returncode == 2
    assert cause in done.stderr


def test_a_study_is_not_written_over_another(tmp_path):
    (tmp_path / "scaling.csv").write_text("kept")
    done = scaling("run", *made_up_machine(tmp_path), "--ranks", 1, "--out", tmp_path)
    assert (done.returncode, (tmp_path / "scaling.csv").read_text()) == (2, "kept")


# The projection


def write_grid_traffic(path, sides, dimensions=2, last_sends=1):
    """Ranks in a grid send 100 rounds of 32 bytes for each body on a face."""
    rows = []
    for side in sides:
        ranks, each = side**dimensions, 2**18 if side == 3 else 2**12
        messages = 100 * 2 * dimensions * (side - 1) * side ** (dimensions - 1)
        size = 32 * each ** (1 - 1 / dimensions) * (last_sends if side == sides[-1] else 1)
        rows.append(
            {"series": "weak", "ranks": ranks, "threads": 1, "device": "cpu", "state_hash": "0"}
            | {"bodies": each * ranks, "contacts": 1, "contact_sweeps": 400 * each * ranks}
            | {"imbalance": 1.25, "rounds": 100, "collectives": 20, "most_neighbours": 4}
            | {"messages": messages, "most_messages": 200 * dimensions}
            | {"bytes": size * messages, "most_bytes": size * 200 * dimensions}
            | dict.fromkeys(["step_ms", "detect_ms", "solve_ms", "exchange_ms", "efficiency"], "")
        )
    with path.open("w") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def cells_after(text, *first):
    lines = ([cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines())
    return next(cells[len(first) :] for cells in lines if tuple(cells[: len(first)]) == first)


@pytest.mark.parametrize(
    ("dimensions", "last_sends", "law", "held_out"),
    [(2, 1, "n^(1/2)", 0), (3, 1, "n^(2/3)", 0), (2, 1.02, "n^(1/2)", -2)],
)
def test_the_fit_finds_a_grid_and_is_tested_on_a_run_that_it_has_not_seen(
    tmp_path, dimensions, last_sends, law, held_out
):
    table = write_grid_traffic(tmp_path / "grid.csv", [3, 4, 5, 8], dimensions, last_sends)
    found, _, error = cells_after(scaling("project", table).stdout, "bytes, mean")
    assert found.endswith(law)
    assert int(error.rstrip("%")) == held_out


def test_a_projected_step_is_the_sum_of_its_parts(tmp_path):
    table = write_grid_traffic(tmp_path / "grid.csv", [3, 4, 5, 6])
    machine = ["--gpu-rate", 1e10, "--latency", 10, "--bandwidth", 1, "--host-bandwidth", 4]
    done = scaling("project", table, "--gpus", 64, "--weak", 1e6, *machine, "--round-overhead", 20)
    assert "PROJECTION, not a measurement" in done.stdout
    # A round is 4 messages of 32 kB, and an even share of the work takes 40 ms.
    compute, network = 40 * 1.25, 100 * (4 * 0.01 + 0.128)
    staging, collectives = 100 * (0.02 + 2 * 0.032), (20 * 6 + 2 * 63) * 0.01
    step = compute + network + staging + collectives
    assert cells_after(done.stdout, "64", "64,000,000", "4", "128") == [
        *(f"{time:.1f}" for time in (step, compute, network, staging, collectives)),
        *(f"{40 / time:.0%}" for time in (step, step - network)),
    ]


@pytest.mark.parametrize(
    ("sides", "damage", "cause"),
    [
        ([3, 4, 5], ("", ""), "needs traffic from 4 rank counts"),
        ([4, 5, 6, 7], ("", ""), "add a strong series, or give --dimensions"),
        ([3, 4, 5, 6], ("1.25", "nan"), "grid.csv:2: imbalance cannot be 'nan'"),
        ([3, 4, 5, 6], ("rounds", "laps"), "there is no rounds"),
    ],
)
def test_a_projection_refuses_a_table_that_it_cannot_fit(tmp_path, sides, damage, cause):
    table = write_grid_traffic(tmp_path / "grid.csv", sides)
    table.write_text(table.read_text().replace(*damage))
    done = scaling("project", table)
    assert done.returncode == 2
    assert cause in done.stderr


def test_the_manual_has_the_projection_that_the_kept_traffic_gives():
    tables = re.findall(r"^\|.*", scaling("project").stdout, re.M)
    manual = (REPOSITORY / "docs" / "scaling.md").read_text()
    assert len(tables) == 16
    assert [line for line in tables if line not in manual] == []


# A sweep

ROW_ON_A_FLOOR = """
[time]
step = 1e-3
end = 1e-3
[solver]
tolerance = 0
push_iterations = 0
[material.glass]
density = 2500
friction = 0.4
[body.floor]
material = "glass"
shape = {{ type = "plane" }}
[body.ball]
material = "glass"
shape = {{ type = "sphere", radius = 0.01 }}
position = {position}
fixed = {fixed}
[grains.row]
material = "glass"
file = "row.csv"
"""


ON_THE_FIRST_SPHERE, ON_THE_MIDDLE_CUT = [0, 0, 0.03], [0.39, 0, 0.01 + 0.01 * 3**0.5]


@pytest.mark.parametrize(
    ("fixed", "position", "sums"),
    [
        ("true", ON_THE_MIDDLE_CUT, 0),
        ("false", ON_THE_MIDDLE_CUT, 1),
        ("false", ON_THE_FIRST_SPHERE, 0),
    ],
)
def test_in_a_sweep_a_rank_talks_only_to_its_neighbours(scree, tmp_path, fixed, position, sums):
    """Four ranks share a row of touching spheres, so there are three cuts with a ghost each way."""
    row = "".join(f"{0.02 * i:.2f},0,0.01,0.01\n" for i in range(40))
    (tmp_path / "row.csv").write_text("x,y,z,r\n" + row)
    (tmp_path / "row.toml").write_text(ROW_ON_A_FLOOR.format(fixed=fixed, position=position))
    fewer, more = (
        scree.run(tmp_path / "row.toml", f"solver.iterations={sweeps}", ranks=4).summary["traffic"]
        for sweeps in (90, 150)
    )
    # Envelopes are tested too, but after sweeps 10, 20, 40, 80, 160 and so on.
    sweeps, stopping_tests = 60, 6
    assert {name: more[name] - fewer[name] for name in more} == {
        "exchanges": sweeps,
        "messages": 6 * sweeps,
        "bytes": 6 * sweeps * 32,
        "most_messages": 2 * sweeps,
        "most_bytes": 2 * sweeps * 32,
        "most_neighbours": 0,
        "collectives": sums * sweeps + stopping_tests,
    }


# The Slurm jobs

NOTE_WORDS = f"""#!{sys.executable} -S
import json, os, sys
json.dump(sys.argv[1:], open(sys.argv[0] + ".json", "w"))
"""
SRUN_THE_PROGRAM = """
words = sys.argv[1:]
while words[0].startswith("--"):
    del words[0]
os.execv(words[0], words)
"""


def run_job(
    folder, *arguments, job="run", srun="", scontrol="", left="4:00:00", program="true", **env
):
    """Returns how the job ended, and the words that srun and scontrol got, if they were called."""
    squeue = f"#!/bin/sh\necho {left}\n"
    write_commands(folder, srun=NOTE_WORDS + srun, scontrol=NOTE_WORDS + scontrol, squeue=squeue)
    env |= {"PATH": f"{folder}:{os.environ['PATH']}", "SLURM_JOB_ID": "7", "SCREE": str(program)}
    done = execute([JOBS / f"{job}.sbatch", *arguments], env, cwd=REPOSITORY)
    notes = (folder / f"{name}.json" for name in ("srun", "scontrol"))
    return done, *(json.loads(note.read_text()) if note.exists() else None for note in notes)


def test_the_job_gives_scree_words_that_it_takes(scree, small_run, tmp_path):
    out = tmp_path / "it's $(a) *"
    arguments = [SCENES / "small.toml", "--out", out, "--threads", 1]
    done, _, requeue = run_job(tmp_path, *arguments, srun=SRUN_THE_PROGRAM, program=scree.path)
    assert (done.returncode, requeue) == (0, None), done.stderr
    assert Results(out).state_hash == small_run.state_hash


@pytest.mark.parametrize(
    ("slurm", "status", "requeue"),
    [
        ({"srun": "sys.exit(75)"}, 0, ["requeue", "7"]),
        ({"srun": "sys.exit(75)", "scontrol": "sys.exit(1)"}, 75, ["requeue", "7"]),
        (
            {"srun": "sys.exit(75)", "SLURM_ARRAY_JOB_ID": "7", "SLURM_ARRAY_TASK_ID": "3"},
            0,
            ["requeue", "7_3"],
        ),
        ({"srun": "os.kill(os.getppid(), 15); sys.exit(75)"}, 75, None),  # as scancel does
        ({"srun": "sys.exit(1)"}, 1, None),
    ],
)
def test_only_a_run_that_stopped_for_time_is_requeued(tmp_path, slurm, status, requeue):
    done, srun, scontrol = run_job(tmp_path, "scene.toml", **slurm)
    assert (done.returncode, scontrol) == (status, requeue)
    assert "--resume" in srun


@pytest.mark.parametrize(
    ("left", "wall_time"),
    [
        ("2-08:09:08", ["56:08:48"]),
        ("9:00", ["00:08:40"]),
        ("0:05", ["00:00:01"]),
        ("UNLIMITED", []),
    ],
)
def test_the_wall_time_ends_before_the_job_does(tmp_path, left, wall_time):
    _, srun, _ = run_job(tmp_path, "scene.toml", left=left)
    assert [srun[i + 1] for i, word in enumerate(srun) if word == "--wall-time"] == wall_time


@pytest.mark.parametrize(
    ("gpus", "given", "words"),
    [("0,1", [], "--device gpu s"), ("0", ["--device=cpu"], "s --device=cpu"), ("", [], "s")],
)
def test_a_job_with_gpus_insists_on_them_unless_told_otherwise(tmp_path, gpus, given, words):
    _, srun, _ = run_job(tmp_path, "s", *given, left="UNLIMITED", SLURM_JOB_GPUS=gpus)
    assert " ".join(srun).endswith(f"run --resume {words}")


def test_a_job_that_would_overwrite_its_own_turns_is_refused(tmp_path):
    done, srun, _ = run_job(tmp_path, "scene.toml", "--overwrite")
    assert (done.returncode, srun) == (2, None)
    assert "leave out --overwrite" in done.stderr


def test_a_task_of_an_array_runs_its_own_case_and_a_plain_job_the_rest(scree, small_run, tmp_path):
    out = tmp_path / "it's $(a) *"
    arguments = [SCENES / "small.toml", "--out", out, "--threads", 1, "--pictures", 0]
    arguments += ["--vary", "time.end=0.002, 0.1"]
    slurm = {"job": "sweep", "srun": SRUN_THE_PROGRAM, "program": scree.path}
    task = {"SLURM_ARRAY_JOB_ID": "7", "SLURM_ARRAY_TASK_ID": "2"}
    done, _, requeue = run_job(tmp_path, *arguments, **slurm, **task)
    assert (done.returncode, requeue) == (0, None), done.stderr
    assert [folder.name for folder in out.glob("case-*")] == ["case-2"]
    assert Results(out / "case-2").state_hash == small_run.state_hash

    done, _, _ = run_job(tmp_path, *arguments, **slurm)
    assert "Cases to run: 1. Done before: 1" in done.stdout
    assert Results(out / "case-1").summary["steps"] == 2


def test_the_scaling_job_doubles_its_ranks_on_as_few_nodes_as_hold_them(tmp_path):
    made_up_machine(tmp_path)
    (tmp_path / "cluster").symlink_to(SCALING.parent)
    write_commands(tmp_path, python3=f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "SCREE": "./scree", "SLURM_JOB_ID": "7"}
    env |= {"SLURM_JOB_NUM_NODES": "3", "SLURM_NTASKS_PER_NODE": "2", "SLURM_JOB_GPUS": "0,1"}
    done = execute([JOBS / "scaling.sbatch", "--strong", 1000], env, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    launches = re.findall(r"--nodes=(\d) -n (\d)", (tmp_path / "srun.log").read_text())
    assert set(launches) == {("1", "1"), ("1", "2"), ("2", "4"), ("3", "6")}
    assert {row["device"] for row in rows_of(tmp_path / "out" / "scaling-7").values()} == {"gpu"}
