"""Starts Scree, alone or under mpirun, and reads its summary."""

import hashlib
import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Summary = dict[str, Any]

# Containers run as root, and may show fewer cores than there are ranks. Other MPIs ignore these.
OPEN_MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",  # the same for Open MPI 5
    "OMPI_MCA_hwloc_base_binding_policy": "none",
}


class CheckError(Exception):
    """A check did not pass. The message says why."""


def digests_of_results(folder: Path) -> dict[str, str]:
    """Of the files that must not depend on the device or the ranks."""
    return {
        str(file.relative_to(folder)): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in folder.rglob("*")
        if file.suffix in (".csv", ".vtp", ".vti")
    }


@dataclass(frozen=True)
class Program:
    path: Path
    scratch: Path
    time_limit: float  # s, for each command
    wrapper: tuple[str, ...] = ()  # sets up a pack's environment
    mpirun: str = "mpirun"

    def call(self, arguments: Sequence[str], ranks: int = 1, under: Sequence[str] = ()) -> str:
        """Returns all that the command printed."""
        launcher = [self.mpirun, "-n", str(ranks)] if ranks > 1 else []
        command = [*self.wrapper, *launcher, *under, str(self.path), *arguments]
        try:
            process = subprocess.Popen(
                command,
                env=OPEN_MPI_SETTINGS | dict(os.environ),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
            )
        except OSError as error:
            raise CheckError(f"cannot start {command[0]}: {error.strerror}") from error
        try:
            output, _ = process.communicate(timeout=self.time_limit)
        except subprocess.TimeoutExpired:
            process.terminate()  # mpirun passes this on to its ranks; a kill would orphan them
            raise CheckError(f"no end after {self.time_limit:g} s: {' '.join(command)}") from None
        if process.returncode != 0:
            raise CheckError(f"status {process.returncode} from {' '.join(command)}\n{output}")
        return output

    def run(
        self,
        scene: Path,
        settings: Sequence[str],
        device: str,
        ranks: int = 1,
        threads: int | None = None,
        under: Sequence[str] = (),
        transport: str = "auto",
    ) -> Summary:
        """Runs a scene, and makes sure that it ran on the device and ranks that were asked for."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as out:
            arguments = ["run", str(scene), "--out", out, "--device", device, "--quiet"]
            arguments += [f"--set={setting}" for setting in (*settings, "output.frame_interval=0")]
            arguments += ["--transport", transport]
            if threads is not None:
                arguments += ["--threads", str(threads)]
            self.call(arguments, ranks, under)
            try:
                summary: Summary = json.loads((Path(out) / "summary.json").read_text())
            except (OSError, ValueError) as error:
                raise CheckError(f"{scene.name} left no summary: {error}") from error
            summary["files"] = digests_of_results(Path(out))
        for field, expected in {"status": "done", "device": device, "ranks": ranks}.items():
            if summary[field] != expected:
                raise CheckError(f"summary.json has {field} = {summary[field]}, not {expected}")
        if transport != "auto" and summary["transport"] != transport:
            raise CheckError(f"the transport was {summary['transport']}, not {transport}")
        if device == "gpu" and summary["peak_gpu_bytes"] == 0:
            raise CheckError("the run used no GPU memory")
        return summary
