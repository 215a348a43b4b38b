"""Plays a rank's timeline on a machine that is assumed, and at another size.

The host makes each call in turn, and each stream runs what it is given as soon as its events allow.
Every other rank is taken to do the same at the same time, so a message arrives one transfer after
this rank has sent its own.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from scaling_study.timeline import STEP_MARK, Call, kernel_of, steps_of

# What an H200 took for a million spheres with 3.4 million contacts: docs/validation/performance.md.
H200_RATE = 3.4e8 / 22.8e-3  # contact-sweeps a second, in whole steps of 100 sweeps
H200_HALF_SWEEP = 80e-6  # s, for the kernel over contacts and for that over spheres
H200_REST_OF_STEP = 22.8e-3 - 111 * 2 * H200_HALF_SWEEP
H200_BYTES_A_SECOND = 3.7e12

# Seconds that are assumed: docs/validation/scaling.md.
LAUNCH = 4e-6  # of the host, for a kernel, a copy or a call of NCCL
SMALL_CALL = 1e-6  # of the host, for an event, a message or a node of a graph
WAKING = 5e-6  # until the host knows that the GPU is done
LEAST_KERNEL = 2e-6  # of a stream, for any kernel or copy

GHOST_BYTES = 24
FIXED_ITEMS, FIXED_BYTES = 16, 512  # work up to these sizes is not for each grain


@dataclass(frozen=True)
class Machine:
    gpu_rate: float  # contact-sweeps a second, over whole steps
    latency: float  # s, of a message
    bandwidth: float  # bytes a second, out of each rank
    host_bandwidth: float  # bytes a second, between a GPU and its host
    round_overhead: float  # s, to begin and end a round of messages or a sum

    def __str__(self) -> str:
        return (
            f"{self.gpu_rate:.3g} contact-sweeps a second on each GPU; {self.latency * 1e6:g} us a "
            f"message; {self.bandwidth / 1e9:g} GB/s for each GPU, and "
            f"{self.host_bandwidth / 1e9:g} to its host; {self.round_overhead * 1e6:g} us a round"
        )


@dataclass(frozen=True)
class Size:
    """Of the busiest rank, in the job that is projected."""

    gpus: int
    rows: float  # grains and ghosts
    neighbours: float
    round_bytes: float  # that it sends in a sweep


def group_of(kernel: str) -> str:
    if kernel.startswith("ImproveSlots"):
        return "contacts"
    # The sums of the contacts with walls pass most grains by.
    is_of_pairs = kernel.startswith("SumOnGrains<ContactSweep") and ",false," in kernel
    return "spheres" if is_of_pairs else "rest"


def is_halo_work(call: Call) -> bool:
    kernel = kernel_of(call)
    is_sweep = kernel.startswith(("ImproveSlots", "SumOnGrains"))
    return (is_sweep and call[1] == "1") or kernel.startswith("Scatter") or "GhostRow" in kernel


def rows_in(calls: Sequence[Call]) -> int:
    return max(int(call[2]) for call in calls if kernel_of(call) == "FindSplittingFactors")


def round_bytes_in(calls: Sequence[Call]) -> int:
    packed = [int(call[2]) for call in calls if kernel_of(call) == "Gather<Row,GhostRow>"]
    return GHOST_BYTES * max(packed, default=0)


def item_seconds(timeline: Sequence[Call], gpu_rate: float) -> dict[str, float]:
    """For each group of kernels: the time of an item with which the group takes what it took on the
    H200. The border's work comes on top of that."""
    steps = steps_of(timeline)
    calls = [call for step in steps for call in step if not is_halo_work(call)]
    items: dict[str, int] = defaultdict(int)
    for call in calls:
        items[group_of(kernel_of(call))] += int(call[2]) if call[0] == "launch" else 0
    sweeps = sum(group_of(kernel_of(call)) == "spheres" for call in calls)
    millions = rows_in(timeline) / 1e6 * H200_RATE / gpu_rate
    rest = H200_REST_OF_STEP * len(steps)
    totals = {
        "contacts": H200_HALF_SWEEP * sweeps,
        "spheres": H200_HALF_SWEEP * sweeps,
        "rest": rest,
    }
    return {group: millions * total / items[group] for group, total in totals.items()}


@dataclass
class Replay:
    machine: Machine
    size: Size
    item_seconds: dict[str, float]
    grain_scale: float
    halo_scale: float

    host: float = 0
    busy: float = 0  # for how long kernels have had the GPU
    streams: list[float] = field(default_factory=lambda: [0.0, 0.0])
    events: dict[str, float] = field(default_factory=dict)
    requests: dict[str, float] = field(default_factory=dict)
    posted: list[str] = field(default_factory=list)  # the messages of the round that has begun
    posted_bytes: float = 0
    borrowed: float = 0  # what the urgent stream has taken from the main one
    captured: list[Call] | None = None

    def transfer(self, size: float) -> float:
        machine = self.machine
        latency = machine.round_overhead + self.size.neighbours * machine.latency
        return latency + self.halo_scale * size / machine.bandwidth

    def reduction(self, size: float) -> float:
        hop = self.machine.latency + size / self.machine.bandwidth
        return self.machine.round_overhead + math.ceil(math.log2(self.size.gpus)) * hop

    def queue(self, stream: int, latency: float, work: float = 0) -> None:
        """Both streams share the GPU's memory, so the work of one also delays the other."""
        self.busy += work
        if stream == 1:
            self.borrowed += work
        elif work > 0:
            overlap = self.streams[1] > max(self.host, self.streams[0]) - self.borrowed
            work, self.borrowed = work + overlap * self.borrowed, 0
        self.streams[stream] = max(self.streams[stream], self.host) + max(latency, work)

    def run_on_gpu(self, call: Call) -> None:
        stream, amount = int(call[1]), int(call[2])
        if call[0] == "launch":
            scale = self.halo_scale if is_halo_work(call) else self.grain_scale
            items = amount * scale if amount > FIXED_ITEMS else amount
            self.queue(stream, LEAST_KERNEL, items * self.item_seconds[group_of(call[3])])
        elif call[3] == "host":
            size = amount * self.halo_scale if amount > FIXED_BYTES else amount
            self.queue(stream, LEAST_KERNEL + size / self.machine.host_bandwidth)
        else:
            size = amount * self.grain_scale if amount > FIXED_BYTES else amount
            self.queue(stream, LEAST_KERNEL + size / H200_BYTES_A_SECOND)

    def play_mpi(self, verb: str, words: Sequence[str]) -> None:
        self.host += SMALL_CALL
        if verb in ("send", "receive"):
            self.posted.append(words[0])
            self.posted_bytes += int(words[1]) if verb == "send" else 0
        elif verb == "start_sum":
            self.requests[words[0]] = self.host + self.reduction(int(words[1]))
        elif verb == "wait_mpi":
            self.host = max(self.host, *(self.requests.pop(word, 0) for word in words))
        else:
            self.host += self.reduction(int(words[0]) * (self.size.gpus if verb == "gather" else 1))

    def play(self, call: Call) -> None:
        verb = call[0]
        if self.posted and verb not in ("send", "receive"):
            self.requests |= dict.fromkeys(
                self.posted, self.host + self.transfer(self.posted_bytes)
            )
            self.posted, self.posted_bytes = [], 0
        if verb == "capture":
            self.captured = []
        elif self.captured is not None and verb != "graph":
            self.host += 2 * SMALL_CALL
            self.captured.append(call)
        elif verb in ("launch", "copy", "graph"):
            self.host += LAUNCH
            for each in self.captured or [call]:
                self.run_on_gpu(each)
            self.captured = None
        elif verb in ("nccl_exchange", "nccl_sum"):
            self.host += LAUNCH
            time_of = self.transfer if verb == "nccl_exchange" else self.reduction
            self.queue(int(call[1]), time_of(int(call[2])))
        elif verb == "record":
            self.host += SMALL_CALL
            self.events[call[2]] = max(self.streams[int(call[1])], self.host)
        elif verb == "hold":
            self.host += SMALL_CALL
            stream = int(call[1])
            self.streams[stream] = max(self.streams[stream], self.events.get(call[2], 0))
        elif verb in ("wait_event", "wait_stream"):
            until = (
                self.events.get(call[1], 0) if verb == "wait_event" else self.streams[int(call[1])]
            )
            self.host = max(self.host, until) + WAKING
        else:
            self.play_mpi(verb, call[1:])


def step_seconds(calls: Sequence[Call], machine: Machine, size: Size) -> tuple[float, float]:
    """The mean time of a step, and for how much of it kernels have the GPU."""
    halo_scale = size.round_bytes / (round_bytes_in(calls) or 1)
    seconds = item_seconds(calls, machine.gpu_rate)
    replay = Replay(machine, size, seconds, size.rows / rows_in(calls), halo_scale)
    ends = []
    for call in calls:
        replay.play(call)
        if kernel_of(call) == STEP_MARK:
            ends.append((replay.streams[0], replay.busy))
    (began, busy_before), (ended, busy), steps = ends[0], ends[-1], len(ends) - 1
    return (ended - began) / steps, (busy - busy_before) / steps
