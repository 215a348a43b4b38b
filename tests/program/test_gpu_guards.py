"""What a run does about GPUs and transports that are missing, shared, full or faulty."""

import math

import pytest
from gpu_stand_in import CHECK_SCENES, RESTING, machine
from harness import Results, execute, run_arguments, the_error
from scaling_study.timeline import kernel_of, read_timeline

BRIEF = "time.end=0.002"
WORTH_A_GPU = (BRIEF, "grains.bed.layout.counts=[12, 4, 100]", "body.ball.position=[0, 0, 3]")


def attempt(stand_in, out, *words, ranks=1, device="gpu", scene=RESTING, **settings):
    arguments = run_arguments(scene, out, *words, device=device)
    return stand_in.call(*arguments, ranks=ranks, env=machine(**settings))


@pytest.mark.parametrize(
    ("settings", "chosen", "warning"),
    [
        ({"cuda_aware": True}, "nccl", None),
        ({"cuda_aware": True, "spoil": "nccl"}, "cuda-aware", "nccl failed its test: known bytes"),
        ({"has_nccl": 0}, "staged", "nccl failed its test: NCCL: system error"),
        ({"nccl_failures": 2}, "staged", "nccl failed its test: NCCL: system error"),
        ({"cuda_aware": True, "gpus": 1}, "cuda-aware", "2 ranks share one GPU"),
        ({"cuda_aware": True, "gpus": 1, "spoil": "cuda-aware"}, "staged", "cuda-aware failed"),
    ],
)
def test_auto_takes_the_best_transport_that_works_and_says_which(
    stand_in, tmp_path, settings, chosen, warning
):
    done = attempt(stand_in, tmp_path, BRIEF, ranks=2, **settings)
    assert done.returncode == 0, done.stderr
    summary = Results(tmp_path).summary
    assert summary["transport"] == chosen
    assert f"with the transport {chosen}" in done.stdout
    warned = " ".join(text for text in summary["warnings"] if text.startswith("--"))
    assert warning in warned if warning else not warned


@pytest.mark.parametrize(
    ("transport", "settings", "cause"),
    [
        ("cuda-aware", {}, "does not say that it is CUDA-aware"),
        ("nccl", {"gpus": 1}, "a GPU of its own for each rank"),
        ("nccl", {"spoil": "nccl"}, "known bytes arrived changed"),
    ],
)
def test_a_transport_that_cannot_work_is_refused(stand_in, tmp_path, transport, settings, cause):
    done = attempt(stand_in, tmp_path / "out", f"--transport={transport}", ranks=2, **settings)
    assert the_error(done).startswith(f"--transport {transport}: ")
    assert cause in done.stderr


def test_a_transport_that_fails_on_one_rank_ends_the_job_and_names_another(stand_in, tmp_path):
    arguments = run_arguments(RESTING, tmp_path, device="gpu")
    command = ["mpirun", "--timeout", 60, "-n", 2, stand_in.path, *arguments]
    done = execute(command, machine(nccl_failures=1))
    assert (done.returncode, "Try --transport staged" in done.stderr) == (1, True)


def test_the_cases_of_a_sweep_are_warned_of_a_gpu_that_they_share(stand_in, tmp_path):
    options = ["--out", tmp_path / "out", "--vary", "time.end=0.001,0.002", "--device", "gpu"]
    done = stand_in.call("sweep", RESTING, *options, "--pictures=0", ranks=2, env=machine(gpus=1))
    assert "2 ranks share one GPU" in done.stderr


def test_a_transport_is_refused_for_cpus(scree, tmp_path):
    assert "between GPUs" in the_error(scree.attempt(RESTING, tmp_path, "--transport=nccl"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"has_code": 0}, "cannot run its code on the stand-in (sm_70)"),
        ({"driver": 12040}, "the NVIDIA driver is for CUDA 12.4, and this program needs 13.0"),
    ],
)
def test_a_gpu_that_cannot_be_used_is_named_and_auto_goes_on_without_it(
    stand_in, tmp_path, settings, cause
):
    assert cause in the_error(attempt(stand_in, tmp_path / "gpu", **settings))
    done = attempt(stand_in, tmp_path / "auto", *WORTH_A_GPU, device="auto", **settings)
    assert (done.returncode, Results(tmp_path / "auto").summary["device"]) == (0, "cpu")
    assert "warning: --device auto: this run is on the CPU" in done.stderr
    assert cause in done.stderr


@pytest.mark.parametrize(("driver", "device"), [(0, "cpu"), (13000, "gpu")])
def test_auto_does_not_warn_of_a_sound_machine(stand_in, tmp_path, driver, device):
    done = attempt(stand_in, tmp_path, *WORTH_A_GPU, device="auto", driver=driver)
    assert (Results(tmp_path).summary["device"], "--device" in done.stderr) == (device, False)


def test_the_kernels_stacks_do_not_count_as_free_memory(stand_in, tmp_path):
    """4,800 grains need 3.6 MB. The stand-in's stacks take 10 MB at first, and 20.5 when in use."""
    assert "but its GPU has" in the_error(attempt(stand_in, tmp_path, *WORTH_A_GPU, megabytes=23))


def test_a_host_is_asked_for_less_memory_beside_a_gpu(stand_in, tmp_path):
    def capacity(device):
        words = "grains.bed.count=1e10", "parameters.side=1000"
        done = attempt(stand_in, tmp_path, *words, device=device, scene=CHECK_SCENES / "tank.toml")
        return int(the_error(done).split("enough for ")[1].split(".")[0])

    assert capacity("gpu") > 1.8 * capacity("cpu")


def embedded(stand_in, runs, ranks=1, scene=RESTING, device="gpu", **settings):
    launcher = ["mpirun", "--timeout", 60, "-n", ranks] if ranks > 1 else []
    command = [*launcher, stand_in.path.with_name("embedded"), scene, runs, device]
    return execute(command, machine(**settings))


def test_a_program_can_run_again_on_other_threads_of_a_gpu_with_room_for_one_run(
    scree, stand_in, tmp_path
):
    scene = tmp_path / "tall.toml"
    text = RESTING.read_text().replace("[12, 4, 3]", "[12, 4, 100]").replace("0.076", "3")
    scene.write_text(text.replace("0.012", "0.002"))
    results, _ = stand_in.on_gpus(scene)
    stacks, scratch = 20.5, 1
    megabytes = math.ceil(stacks + scratch + results.summary["peak_gpu_bytes"] / 1e6)
    done = embedded(stand_in, 3, scene=scene, megabytes=megabytes)
    assert done.stdout.split() == [scree.run(scene).state_hash] * 3, done.stderr


def test_a_simulation_may_outlive_mpi(stand_in):
    done = embedded(stand_in, 1, ranks=2, device="cpu")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("is_embedded", [False, True])
def test_one_rank_out_of_memory_ends_all_with_a_message(stand_in, tmp_path, is_embedded):
    timeline = tmp_path / "timeline"
    assert embedded(stand_in, 1, ranks=2, timeline=timeline).returncode == 0
    launches = timeline.with_suffix(".1").read_text().count("\nlaunch ")
    settings = {"fail_after": launches - 1000}
    if is_embedded:
        done = embedded(stand_in, 1, ranks=2, **settings)
    else:
        arguments = run_arguments(RESTING, tmp_path / "out", device="gpu")
        command = ["mpirun", "--timeout", 60, "-n", 2, stand_in.path, *arguments]
        done = execute(command, machine(**settings))
    assert done.returncode == 1
    assert "scree: error: rank 1: out of memory" in done.stderr


@pytest.mark.parametrize(
    ("scene", "kernel", "ranks"),
    [
        ("tank.toml", "ImproveSlots", 1),
        ("tank.toml", "SumNormalImpulses", 1),
        ("tank.toml", "FlagSunkGrains", 1),
        ("bed.toml", "AssembleCoarse", 1),
        ("bed.toml", "ExpandImpulses", 1),
        ("jumble.toml", "CollideBoxes", 1),
        ("machines.toml", "SolveMechanisms", 1),
        ("plant.toml", "MapContacts", 1),
        ("plant.toml", "SumSolidFractions", 1),
        ("laboratory.toml", "FollowCell", 1),
        ("laboratory.toml", "KeepBonds", 1),
        ("tank.toml", "Gather<Row,GhostRow>", 2),
    ],
)
def test_a_gpu_that_computes_wrongly_is_refused_before_anything_is_written(
    stand_in, tmp_path, scene, kernel, ranks
):
    out, scene = tmp_path / "out", CHECK_SCENES / scene
    done = attempt(stand_in, out, "parameters.side=0.2", scene=scene, ranks=ranks, spoil=kernel)
    assert "failed its self-test" in the_error(done, 1)
    assert not list(out.rglob("*.csv"))


@pytest.mark.parametrize(
    ("scene", "settings"),
    [
        ("tank.toml", ["solver.friction_model=relaxed", "material.glass.cohesion_force=0.01"]),
        ("bed.toml", []),
        ("sleep.toml", []),
        ("impacts.toml", ["material.glass.youngs_modulus=1e8", "time.end=0.006"]),
        ("jumble.toml", ["time.end=0.03"]),
        ("cascade.toml", []),
        ("plant.toml", ["time.end=0.02"]),
        ("laboratory.toml", ["time.end=0.004"]),
        ("machines.toml", ["time.end=0.006"]),
        ("machines.toml", ["parameters.rows=26", "time.end=0.006"]),
    ],
)
def test_the_self_test_has_launched_every_kernel_of_the_run(stand_in, tmp_path, scene, settings):
    """`scree contacts` takes the same test, and no step."""
    scene, settings = CHECK_SCENES / scene, ["parameters.side=0.2", *settings]
    options = [
        "--device=gpu",
        "--out",
        tmp_path / "touching.csv",
        *(f"--set={s}" for s in settings),
    ]
    stand_in.call("contacts", scene, *options, env=machine(timeline=tmp_path / "timeline"))
    tested = set(map(kernel_of, read_timeline(tmp_path / "timeline.0")))
    launched = set(map(kernel_of, stand_in.on_gpus(scene, *settings)[1]))
    assert sorted(launched - tested) == []
