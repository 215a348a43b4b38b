"""A scene in motion."""

import operator
import os
import warnings
from collections.abc import Sequence
from dataclasses import fields
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scree import _core
from scree.errors import InputError, RunWarning
from scree.scene import Scene
from scree.state import Amount, Body, Bonds, Cell, Contacts, Field, Grains, Joint, Probe, Sink, Step


class Communicator(Protocol):
    """Such as `mpi4py.MPI.COMM_WORLD`."""

    def py2f(self) -> int: ...


class Simulation:
    """Steps a scene, with the same bits as `scree run`.

    Under mpirun each rank must make the same calls in the same order, with the same values. Only
    these need no other rank: the properties, `body`, `joint`, `sink`, `meter`, `bond`, `cell`, and
    reading with `own=True`.
    """

    def __init__(
        self,
        scene: Scene,
        out: str | os.PathLike[str] | None = None,
        *,
        overwrite: bool = False,
        resume: bool = False,
        device: Literal["auto", "cpu", "gpu"] = "auto",
        threads: int = 0,
        comm: Communicator | None = None,
        transport: Literal["auto", "staged", "cuda-aware", "nccl"] = "auto",
    ) -> None:
        """Places the grains, and finds their contacts.

        `out` is a folder for the files of `scree run`; without it nothing is written. `threads` is
        for each rank, with 0 for its share of the cores. `comm` is by default all ranks of the job.
        `transport` carries messages between their GPUs.
        """
        if not isinstance(scene, Scene):
            raise TypeError(f"give a Scene, such as Scene.load(file), not {type(scene).__name__}")
        if comm is not None and not hasattr(comm, "py2f"):
            raise TypeError(f"comm must be a communicator of mpi4py, not {type(comm).__name__}")
        settings = _core.Settings(
            "" if out is None else Path(out),
            overwrite,
            resume,
            device,
            threads,
            None if comm is None else comm.py2f(),
        )
        settings.transport = transport
        self._core = _core.Simulation(scene._scene, settings)
        self._warn()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        # The other ranks may know nothing of an error, and would never join in.
        if error_type is None or self.ranks == 1:
            self._core.close()
            self._warn()

    def _warn(self) -> None:
        for warning in self._core.take_warnings():
            warnings.warn(warning, RunWarning, stacklevel=3)

    def step(self, count: int = 1) -> None:
        """Takes `count` steps, or as many as are left. Raises RunError if none is."""
        if operator.index(count) < 0:
            raise InputError(f"the count of steps must be 0 or more, not {count}")
        # One at a time, so that Ctrl-C is heard.
        for _ in range(count):
            self._core.step(1)
            self._warn()
            if self.is_finished:
                return

    def run(self) -> None:
        """Takes all steps that are left."""
        while not self.is_finished:
            self._core.step(1)
            self._warn()

    def close(self) -> None:
        """Ends it, as leaving a `with` block does. An unfinished run leaves a checkpoint."""
        self._core.close()
        self._warn()

    @property
    def is_finished(self) -> bool:
        """Whether `time.end` or `time.until` has been reached. The results are then complete."""
        return self._core.is_finished()

    @property
    def time(self) -> float:
        """Simulated seconds so far."""
        return self._core.time()

    @property
    def time_step(self) -> float:
        """The length of a step, in seconds."""
        return self._core.time_step()

    @property
    def last_step(self) -> Step:
        """Its residual, overlap and energy."""
        return Step(**_fields(self._core.last_step()))

    @property
    def rank(self) -> int:
        """This process's number among the `ranks`."""
        return self._core.rank()

    @property
    def ranks(self) -> int:
        """How many processes share it."""
        return self._core.ranks()

    @property
    def groups(self) -> list[str]:
        """The names of the grains tables, and then of the named bodies."""
        return self._core.groups()

    @property
    def joints(self) -> list[str]:
        """The names of the joints."""
        return self._core.joints()

    def state_hash(self) -> str:
        """As in summary.json."""
        return self._core.state_hash()

    def grains(self, *, own: bool = False) -> Grains:
        """All grains, on every rank; with `own`, only this rank's."""
        arrays = self._core.grains(_share(own))
        for array in arrays.values():
            array.flags.writeable = False
        grains = Grains(**{field.name: arrays.pop(field.name) for field in fields(Grains)})
        vars(grains).update(arrays)
        return grains

    def contacts(self, *, own: bool = False) -> Contacts:
        """All contacts, on every rank; with `own`, only this rank's share."""
        return Contacts(**_columns(self._core.contacts(_share(own))))

    def body(self, name: str) -> Body:
        """The state of `[body.NAME]`."""
        return Body(**_fields(self._core.body(name)))

    def joint(self, name: str) -> Joint:
        """The state of `[joint.NAME]`."""
        return Joint(**_fields(self._core.joint(name)))

    def sink(self, name: str) -> Sink:
        """What `[sink.NAME]` has taken."""
        return Sink(**_fields(self._core.sink(name)))

    def meter(self, name: str) -> Amount:
        """What has crossed `[meter.NAME]`."""
        return Amount(**_fields(self._core.meter(name)))

    def bond(self, name: str) -> Bonds:
        """The bonds of `[bond.NAME]`."""
        return Bonds(**_fields(self._core.bond(name)))

    def cell(self) -> Cell:
        """The state of `[cell]`."""
        return Cell(**_fields(self._core.cell()))

    def by_table(self, key: str) -> dict[str, Amount]:
        """What "sink.NAME" has taken, or "probe.NAME" holds, of each grains table."""
        amounts = (Amount(*each) for each in self._core.by_table(key).tolist())
        return dict(zip(self.groups, amounts, strict=False))

    def field(self, low: ArrayLike, high: ArrayLike, cells: Sequence[int]) -> Field:
        """Measures the solid fraction and the like on a grid, in the box with these corners."""
        if len(cells) != 3 or not all(isinstance(count, Integral) for count in cells):
            raise InputError(f"cells: give three whole numbers, not {cells!r}")
        records = self._core.field(_vector(low, "low"), _vector(high, "high"), cells)
        return Field(**_columns(records.reshape(tuple(cells)[::-1]).T))

    def probe(self, name: str) -> Probe:
        """Measures `[probe.NAME]`."""
        return Probe(**_fields(self._core.probe(name)))

    def set_force(self, body: str, force: ArrayLike) -> None:
        """Replaces a body's `force`, which acts at its centre of mass, until it is set again."""
        self._core.set_force(body, _vector(force, f"body.{body}.force"))

    def set_torque(self, body: str, torque: ArrayLike) -> None:
        """Replaces a body's `torque`, until it is set again."""
        self._core.set_torque(body, _vector(torque, f"body.{body}.torque"))

    def set_surface_velocity(self, body: str, velocity: ArrayLike) -> None:
        """Replaces a belt's `surface_velocity`, in its own axes, until it is set again."""
        self._core.set_surface_velocity(body, _vector(velocity, f"body.{body}.surface_velocity"))

    def set_grain_forces(self, ids: ArrayLike, forces: ArrayLike, *, own: bool = False) -> None:
        """Puts a row of `forces` on each of these grains, and none on others, until the next call.

        An id that no grain has is passed over. With `own`, each rank gives some of them.
        """
        advice = "the grains' forces: give a list of ids, and three numbers for each"
        try:
            grains, rows = np.asarray(ids), np.asarray(forces)
        except ValueError:
            raise InputError(advice) from None
        are_ids = grains.ndim == 1 and grains.dtype.kind in "iu" and bool(np.all(grains >= 0))
        are_forces = rows.shape == (grains.size, 3) and rows.dtype.kind in "iuf"
        if grains.size + rows.size > 0 and not (are_ids and are_forces):
            raise InputError(advice)
        self._core.set_grain_forces(grains, rows, _share(own))

    def set_motor(
        self,
        joint: str,
        *,
        position: float | None = None,
        speed: float | None = None,
        effort: float | None = None,
        max_effort: float | None = None,
        second: bool = False,
    ) -> None:
        """Gives a joint's motor one of `position`, `speed` and `effort`, or a new `max_effort`.

        The scene must give the joint a motor. A position is to be reached by the end of the next
        step. `second` means the motor of the joint's second coordinate.
        """
        self._core.set_motor(joint, _core.MotorSetting(position, speed, effort, max_effort, second))

    def set_motion(
        self,
        body: str,
        *,
        x: float | None = None,
        y: float | None = None,
        z: float | None = None,
        angle: float | None = None,
    ) -> None:
        """Moves a fixed or kinematic body to these offsets from its start, in the next step."""
        self._core.set_motion(body, _core.MotionSetting(x, y, z, angle))

    def set_active(self, key: str, active: bool) -> None:
        """Replaces the `active` of "body.NAME", "grains.NAME", "joint.NAME" or "sink.NAME"."""
        self._core.set_active(key, active)


def _share(own: bool) -> _core.Share:
    return _core.Share.own if own else _core.Share.all


def _columns(records: NDArray[np.void]) -> dict[str, Any]:
    records.flags.writeable = False
    return {name: records[name] for name in records.dtype.names or ()}


def _fields(record: NDArray[np.void]) -> dict[str, Any]:
    return {name: one[0] if one.ndim > 1 else one.item() for name, one in _columns(record).items()}


def _vector(value: ArrayLike, key: str) -> list[float]:
    try:
        vector = np.asarray(value)
    except ValueError:
        vector = np.empty(0)
    if vector.shape != (3,) or vector.dtype.kind not in "iuf":
        raise InputError(f"{key}: give three numbers, not {value!r}")
    return [float(component) for component in vector]
