"""cluster/gpu-check: its rehearsal, its pack, and its verdicts on a node that is made up."""

import os
import re
import sys
from collections import Counter
from pathlib import Path

import pytest
from harness import REPOSITORY, SCENES, Results, execute

GPU_CHECK = REPOSITORY / "cluster" / "gpu-check"


def verdicts(done):
    found = re.findall(r"^(passed|skipped|FAILED): (.*) \(\S+ s\)$", done.stdout, re.M)
    return {name: verdict for verdict, name in found}


@pytest.fixture(scope="module")
def pack(scree, tmp_path_factory):
    """Moved since it was written, as it will be on the way to a node."""
    if "v4." not in execute(["ompi_info", "--version"]).stdout:
        pytest.skip("a pack is made of Open MPI 4")
    parent = tmp_path_factory.mktemp("pack")
    done = execute([GPU_CHECK, "--program", scree.path, "--pack", parent / "written"])
    assert done.returncode == 0, done.stderr
    return (parent / "written").rename(parent / "moved")


def test_the_pack_is_under_60_mebibytes(pack):
    assert sum(file.stat().st_size for file in pack.rglob("*")) < 60 * 2**20


def test_the_pack_passes_its_rehearsal(pack):
    done = execute([pack / "cluster" / "gpu-check", "--rehearse", "--skip-sanitizer"], cwd="/")
    assert done.returncode == 0, done.stdout + done.stderr
    assert Counter(verdicts(done).values()) == {"passed": 18, "skipped": 4}
    assert re.search(r"ms a step: detect .*\n.* contact-sweeps a second", done.stdout)


def test_two_ranks_of_the_pack_load_only_glibc_from_outside_it(pack, small_run, tmp_path):
    assert execute([pack / "bin" / "in-pack", "true"]).returncode == 0  # restores its files
    launch = [pack / "bin" / "mpirun", "-n", 2, pack / "bin" / "scree"]
    options = ["--out", tmp_path / "out", "--device", "cpu", "--threads", 1]
    tracing = {"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": str(tmp_path / "loader")}
    done = execute([*launch, "run", SCENES / "small.toml", *options], env=tracing)
    assert done.returncode == 0, done.stderr
    results = Results(tmp_path / "out")
    assert (results.summary["ranks"], results.state_hash) == (2, small_run.state_hash)

    trace = "".join(log.read_text() for log in tmp_path.glob("loader.*"))
    loaded = {Path(path) for path in re.findall(r"calling init: (.+)", trace)}
    assert pack / "lib" / "openmpi" / "mca_btl_vader.so" in loaded
    outside = {path.name for path in loaded if not path.is_relative_to(pack)}
    glibc = r"ld-linux.*|lib(c|m|dl|rt|pthread|resolv|nss_\w+)\.so\.\d+"
    assert {name for name in outside if not re.fullmatch(glibc, name)} == set()


def test_a_pack_is_not_written_over_other_files(scree, tmp_path):
    (tmp_path / "notes.txt").touch()
    done = execute([GPU_CHECK, "--program", scree.path, "--pack", tmp_path])
    assert done.returncode == 1
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


# Steps take 20 ms, 4 of them detection, and make 3e8 contact-sweeps. The first 200 take 1 s less.
MADE_UP_SCREE = """
import json, os, sys
words = sys.argv
if words[1] == "run":
    device, ranks = words[words.index("--device") + 1], int(os.environ.get("RANKS", 1))
    out = words[words.index("--out") + 1]
    steps = 300 if "--set=time.end=0.3" in words else 200
    detect, solve = 0.004 * steps, 0.016 * steps - 1
    summary = dict(
        status="done", device=device, ranks=ranks, steps=steps, bodies=10, contacts=30, removed=1,
        inserted=1, max_joint_error=1e-9, asleep=1, transport=words[words.index("--transport") + 1],
        state_hash="00", envelope_retries=1, contact_iterations=3e8 * steps, peak_gpu_bytes=5000,
        seconds=dict(total=detect + solve + 9, setup=7, output=2, detect=detect, solve=solve),
    )
    if {when}:
        summary.update({fault})
    with open(out + "/summary.json", "w") as file:
        json.dump(summary, file)
"""
MADE_UP_MPIRUN = '#!/bin/sh\nexport RANKS="$2"\nshift 2\nexec "$@"\n'
# Like the real one, it ends with status 0 in spite of errors, unless told otherwise.
MADE_UP_SANITIZER = """#!/bin/sh
status=0
while [ "${{1#--}}" != "$1" ]; do
  case $1 in --tool) tool=$2 ;; --error-exitcode) status=$2 ;; esac
  shift 2
done
"$@"
if [ "$tool" = "{faulty_tool}" ]; then echo "========= {complaint}"; exit "$status"; fi
"""


def check_made_up_node(folder, when="False", fault="", faulty_tool="", complaint=""):
    for name, text in {
        "scree": f"#!{sys.executable} -S" + MADE_UP_SCREE.format(when=when, fault=fault),
        "mpirun": MADE_UP_MPIRUN,
        "compute-sanitizer": MADE_UP_SANITIZER.format(faulty_tool=faulty_tool, complaint=complaint),
    }.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    path = f"{folder}{os.pathsep}{os.environ['PATH']}"
    return execute([GPU_CHECK, "--program", folder / "scree"], env={"PATH": path})


def test_a_sound_node_passes_and_gets_the_speed_of_its_dense_steps(tmp_path):
    done = check_made_up_node(tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert list(verdicts(done).values()) == ["passed"] * 25
    assert "20.00 ms a step: detect 4.00 ms" in done.stdout
    assert "1.5e+10 in whole steps" in done.stdout


@pytest.mark.parametrize(
    ("when", "fault", "cause"),
    [
        ("(device, ranks) == ('gpu', 1)", "state_hash='01'", "01 gpu on 1"),
        ("(device, ranks) == ('gpu', 2)", "state_hash='01'", "01 gpu on 2"),
        ("device == 'gpu'", "_=str(open(out + '/steps.csv', 'w'))", "steps.csv differs"),
        ("True", "device='cpu'", "device = cpu, not gpu"),
        ("True", "peak_gpu_bytes=0", "no GPU memory"),
        ("True", "ranks=1", "ranks = 1, not 2"),
        ("True", "envelope_retries=0", "envelope_retries is 0"),
    ],
)
def test_a_faulty_run_fails_the_check(tmp_path, when, fault, cause):
    done = check_made_up_node(tmp_path, when, fault)
    assert (done.returncode, verdicts(done)["hashes, fast impacts"]) == (1, "FAILED")
    assert cause in done.stdout


def test_a_transport_that_changes_a_result_fails_the_check(tmp_path):
    done = check_made_up_node(tmp_path, "'nccl' in words", "state_hash='01'")
    assert done.returncode == 1
    assert [name for name, v in verdicts(done).items() if v != "passed"] == ["transport nccl"]


@pytest.mark.parametrize(
    ("complaint", "status", "verdict"),
    [("Uninitialized __global__ memory read", 1, "FAILED"), ("Device not supported", 0, "skipped")],
)
def test_what_the_sanitizer_says_is_reported(tmp_path, complaint, status, verdict):
    done = check_made_up_node(tmp_path, faulty_tool="initcheck", complaint=complaint)
    assert done.returncode == status
    assert {name: v for name, v in verdicts(done).items() if v != "passed"} == {
        "initcheck": verdict
    }
    assert complaint in done.stdout


def test_a_node_without_a_gpu_fails(scree):
    done = execute([GPU_CHECK, "--program", scree.path], env={"CUDA_VISIBLE_DEVICES": ""})
    assert (done.returncode, verdicts(done)) == (1, {"doctor": "FAILED"})
