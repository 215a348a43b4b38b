"""A run in the background, which a test can watch and signal."""

import json
import os
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from harness import OPEN_MPI_SETTINGS, run_arguments

# Each rank notes its process id and its status. The outer shell keeps that status from mpirun,
# which would kill the other ranks, and so hide one that hangs.
WATCHED_RANK = """
    notes="$0/$OMPI_COMM_WORLD_RANK"
    sh -c 'echo $$ > "$0.pid"; exec "$@"' "$notes" "$@"
    echo $? > "$notes.status"
"""


class Job:
    """For a `with`. If `bare`, no shell watches the ranks, and signals go to mpirun."""

    def __init__(self, program, scene, folder, *words, ranks=1, bare=False, verb="run"):
        self.folder = folder
        self.ranks = ranks
        self.is_watched = ranks > 1 and not bare
        self.deadline = time.monotonic() + program.patience
        self.notes = Path(tempfile.mkdtemp(dir=program.scratch))
        self.old_summary = self.summary()
        command = [program.path, verb, *run_arguments(scene, folder, *words)[1:]]
        if self.is_watched:
            command = ["sh", "-c", WATCHED_RANK, self.notes, *command]
        if ranks > 1:
            command = ["mpirun", "-n", ranks, *command]
        self.process = subprocess.Popen(
            [str(word) for word in command],
            env=OPEN_MPI_SETTINGS | dict(os.environ),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        # Killing mpirun would orphan its ranks.
        self.process.send_signal(signal.SIGTERM if self.ranks > 1 else signal.SIGKILL)
        self.process.__exit__(None, None, None)

    def is_alive(self):
        assert time.monotonic() < self.deadline, "the run hangs"
        return self.process.poll() is None

    def summary(self):
        with suppress(FileNotFoundError):
            return json.loads((self.folder / "summary.json").read_text())
        return None

    def reaches(self, condition, pause=0.002):
        """Waits for the condition. False if the run ends first."""
        while self.is_alive():
            if condition():
                return True
            time.sleep(pause)
        return False

    def wait_for(self, condition):
        assert self.reaches(condition), self.finish().stderr

    def wait_until_stepping(self):
        self.wait_for(lambda: self.summary() not in (None, self.old_summary))

    def pid(self, rank=0):
        """Of a run that has begun to write."""
        if not self.is_watched:
            return self.process.pid
        return int((self.notes / f"{rank}.pid").read_text())

    def send(self, number, rank=0):
        if self.is_alive() and not (self.notes / f"{rank}.status").exists():
            with suppress(ProcessLookupError):
                os.kill(self.pid(rank), number)

    def state(self, rank=0):
        """Linux's letter for it: T for stopped, Z for ended."""
        with suppress(FileNotFoundError, ProcessLookupError):
            return Path(f"/proc/{self.pid(rank)}/stat").read_text().rpartition(") ")[2][0]
        return "Z"

    def freeze(self):
        """Halts the first rank, which alone makes and renames files. False if it has ended."""
        self.send(signal.SIGSTOP)
        return self.reaches(lambda: self.state() in "TZ", pause=1e-4) and self.state() == "T"

    def thaw(self):
        self.send(signal.SIGCONT)

    def kill(self):
        for rank in range(self.ranks):
            self.send(signal.SIGKILL, rank)
        self.wait()

    def wait(self):
        return self.process.communicate(timeout=self.deadline - time.monotonic())

    def finish(self):
        """Every rank must end by itself, and all with the same status."""
        stdout, stderr = self.wait()
        status = self.process.returncode
        if self.is_watched:
            statuses = [int(path.read_text()) for path in self.notes.glob("*.status")]
            assert status == 0, stderr
            assert statuses == statuses[:1] * self.ranks, stderr
            status = statuses[0]
        return subprocess.CompletedProcess(self.process.args, status, stdout, stderr)
