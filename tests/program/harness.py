"""Runs the program as a user does, and reads what it writes."""

import hashlib
import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import numpy as np

REPOSITORY = Path(__file__).resolve().parents[2]
SCENES = Path(__file__).parent / "scenes"

CHECKPOINT = "checkpoint/state.bin"
VERSION = slice(16, 24)  # the bytes of a checkpoint that give its format

# Only a hang takes this long.
PATIENCE = 600

# Some tests then take their full size.
LONG = os.environ.get("SCREE_LONG_TESTS") == "1"

OPEN_MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",  # the same for Open MPI 5
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    "OMPI_MCA_btl": "self,vader",  # all ranks are on this machine
    "OMPI_MCA_memory": "^patcher",  # whose hooks overwrite the address sanitizer's
    "OMPI_MCA_pml": "ob1",  # spares each start the search for network hardware
}

# The environment in which another Python finds the build's package.
WITH_PACKAGE = {"PYTHONPATH": str(REPOSITORY / "build" / "python")}


def cmake_setting(variable):
    """What build/ was configured with."""
    cache = (REPOSITORY / "build" / "CMakeCache.txt").read_text()
    return re.search(rf"^{variable}:\w+=(.*)", cache, re.M)[1]


def execute(command, env=None, cwd=None, patience=PATIENCE):
    with subprocess.Popen(
        [str(word) for word in command],
        env=OPEN_MPI_SETTINGS | dict(os.environ) | (env or {}),
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            stdout, stderr = process.communicate(timeout=patience)
        except subprocess.TimeoutExpired:
            process.terminate()  # mpirun passes this on to its ranks; a kill would orphan them
            raise
    if "has no charts" in stderr and cmake_setting("SCREE_CHART_JS").endswith("NOTFOUND"):
        stderr = re.sub(r"scree: warning: the report has no charts.*\n", "", stderr)
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


def the_error(done, status=2):
    """The one message of a command that failed with this status."""
    assert done.returncode == status, done.stderr
    [message] = done.stderr.splitlines()
    assert message.startswith("scree: error: ")
    return message.removeprefix("scree: error: ")


def the_failure(done):
    """The one error of a run that began and failed. Warnings may come before it, and so may
    Open MPI's own line about a failed write."""
    assert done.returncode == 1, done.stderr
    others = ("scree: warning: ", "mca_fbtl_")
    [message] = [line for line in done.stderr.splitlines() if not any(w in line for w in others)]
    assert message.startswith("scree: error: ")
    return message.removeprefix("scree: error: ")


def run_arguments(scene, out, *words, threads=1, device="cpu"):
    """Each word is an option such as `--resume`, or a KEY=VALUE to set."""
    options = [part for word in words for part in ([word] if word[0] == "-" else ["--set", word])]
    return ["run", scene, "--out", out, "--threads", threads, "--device", device, *options]


def read_table(path):
    """A CSV file as an array whose fields are its columns."""
    return np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8", ndmin=1)


def columns(table, names):
    """`columns(table, "x y z")` has a vector for each row."""
    return np.column_stack([table[name] for name in names.split()]).astype(float)


def sphere_mass(radius, density):
    return density * 4 / 3 * np.pi * radius**3


@dataclass(frozen=True)
class Results:
    folder: Path
    stdout: str = ""
    stderr: str = ""

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text())

    @property
    def state_hash(self):
        return self.summary["state_hash"]

    def table(self, name):
        return read_table(self.folder / name)

    def final(self, group):
        rows = self.table("final.csv")
        return rows[rows["group"] == group]

    def files(self):
        """The bytes of every file, by its path within the folder."""
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in paths}

    def outcome(self):
        """All that must not depend on the ranks, or on stops: a digest of each file, and the fields
        of the summary that come before its timings."""
        files = self.files()
        del files["summary.json"]
        files.pop(CHECKPOINT, None)
        digests = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
        return digests | dict(takewhile(lambda field: field[0] != "seconds", self.summary.items()))


@dataclass(frozen=True)
class Program:
    path: Path
    scratch: Path
    patience: float = PATIENCE
    wrapper: tuple = ()  # a command through which each rank is started

    def call(self, *arguments, ranks=1, env=None, cwd=None):
        """Every rank must end by itself, and all with the same status."""
        command = [*self.wrapper, self.path, *arguments]
        cwd = cwd or self.scratch
        if ranks == 1:
            return execute(command, env, cwd, self.patience)
        # Once a rank fails, mpirun kills the others, which would hide one that hangs. So a shell
        # notes each status, and keeps it from mpirun.
        with tempfile.NamedTemporaryFile("r", dir=self.scratch) as notes:
            shell = ["sh", "-c", '"$@"; echo $? >> "$0"', notes.name]
            done = execute(["mpirun", "-n", ranks, *shell, *command], env, cwd, self.patience)
            statuses = notes.read().split()
        assert done.returncode == 0, done.stderr
        assert statuses == statuses[:1] * ranks, done.stderr
        done.returncode = int(statuses[0])
        return done

    def run(self, scene, *settings, ranks=1, threads=1, device="cpu", env=None, out=None):
        """Runs a scene to its end, by default into a new folder."""
        out = out or Path(tempfile.mkdtemp(dir=self.scratch))
        arguments = run_arguments(scene, out, *settings, threads=threads, device=device)
        done = self.call(*arguments, ranks=ranks, env=env)
        assert done.returncode == 0, done.stderr
        results = Results(out, done.stdout, done.stderr)
        used = [results.summary[field] for field in ("status", "ranks", "threads", "device")]
        assert used == ["done", ranks, threads, device]
        return results

    def attempt(self, scene, out, *words, ranks=1):
        """A run that may end with any status."""
        return self.call(*run_arguments(scene, out, *words), ranks=ranks)
