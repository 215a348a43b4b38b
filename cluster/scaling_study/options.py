"""The command line."""

import argparse
import math
import shlex
from pathlib import Path

from locations import ROOT, default_program

from scaling_study.replay import H200_RATE

TANK = ROOT / "configs" / "tank-cylinder.toml"
TIMELINES = Path(__file__).with_name("timelines")
TRANSPORTS = ("nccl", "cuda-aware", "staged")
SHOW_DEFAULT = "; default: %(default)s"


def count(text: str) -> int:
    """Takes 1e6 too."""
    if not (1 <= float(text) < 2**53 and float(text).is_integer()):
        raise argparse.ArgumentTypeError(f"{text} must be a whole number above zero")
    return int(float(text))


def number(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} must be a finite number, and not negative")
    return float(text)


def positive(text: str) -> float:
    if number(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} must be above zero")
    return float(text)


def command(text: str) -> list[str]:
    if not (words := shlex.split(text)):
        raise argparse.ArgumentTypeError("give a command, such as mpirun or 'srun --mpi=pmix'")
    return words


def add_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--ranks", type=count, nargs="+", required=True, metavar="P", help="the rank counts")
    add(
        "--out",
        type=Path,
        default=Path("out/scaling"),
        metavar="DIR",
        help="a folder that all ranks can write" + SHOW_DEFAULT,
    )
    add(
        "--scene",
        type=Path,
        default=TANK,
        help="one with a parameter `count`" + SHOW_DEFAULT,
    )
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="as for scree run")
    add("--strong", type=count, metavar="COUNT", help="runs a strong series of this many grains")
    add(
        "--weak",
        type=count,
        metavar="COUNT",
        help="runs a weak series of this many for each rank. "
        "With neither, both are run, and end at the scene's own count",
    )
    add(
        "--settle",
        type=positive,
        default=0.2,
        metavar="SECONDS",
        help="simulated before any step is measured" + SHOW_DEFAULT,
    )
    add("--steps", type=count, default=50, help="that are measured" + SHOW_DEFAULT)
    add("--repeats", type=count, default=1, help="of which the median is kept" + SHOW_DEFAULT)
    add("--counts-only", action="store_true", help="keeps no times: for ranks that share cores")
    add("--device", choices=("cpu", "gpu", "gpu-schedule"), default="cpu", help="default: cpu")
    add("--transport", choices=("auto", *TRANSPORTS), default="auto", help="between GPUs")
    add("--threads", type=count, default=1, help="for each rank" + SHOW_DEFAULT)
    add(
        "--launcher",
        type=command,
        default="mpirun --bind-to none",
        metavar="COMMAND",
        help="to which -n P is added" + SHOW_DEFAULT,
    )
    add(
        "--ranks-per-node",
        type=count,
        metavar="N",
        help="for srun: adds --nodes, so that each run fills as few as it can",
    )
    add(
        "--program",
        type=Path,
        default=default_program(),
        metavar="PATH",
        help="default: %(default)s",
    )


def add_project_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "tables",
        type=Path,
        nargs="*",
        default=sorted(Path(__file__).with_name("traffic").glob("*.csv")),
        metavar="CSV",
        help="scaling.csv files of one scene; default: those kept for configs/tank-cylinder.toml",
    )
    add("--gpus", type=count, nargs="+", default=[8, 64, 512], help="default: 8 64 512")
    add("--strong", type=count, default=64_000_000, metavar="COUNT", help="grains" + SHOW_DEFAULT)
    add(
        "--weak",
        type=count,
        default=1_000_000,
        metavar="COUNT",
        help="grains for each GPU" + SHOW_DEFAULT,
    )
    add(
        "--dimensions",
        type=int,
        choices=(1, 2, 3),
        help="how many axes are cut; default: what fits best",
    )
    add("--transport", choices=TRANSPORTS, default="nccl", help="default: %(default)s")
    add(
        "--cuda-aware",
        action="store_const",
        const="cuda-aware",
        dest="transport",
        help="short for --transport cuda-aware",
    )
    add(
        "--timelines",
        type=Path,
        default=TIMELINES,
        metavar="DIR",
        help="as `scaling record` writes them; default: those kept for configs/tank-cylinder.toml",
    )
    assume = parser.add_argument_group("assumptions").add_argument
    assume(
        "--gpu-rate",
        type=positive,
        default=H200_RATE,
        metavar="RATE",
        help="contact-sweeps a second in whole steps, as gpu-check prints; default: an H200's",
    )
    assume("--latency", type=number, default=4, metavar="US", help="of a message" + SHOW_DEFAULT)
    assume(
        "--bandwidth",
        type=positive,
        default=25,
        metavar="GB/S",
        help="of the network, for each GPU" + SHOW_DEFAULT,
    )
    assume(
        "--host-bandwidth",
        type=positive,
        default=20,
        metavar="GB/S",
        help="between a GPU and its host" + SHOW_DEFAULT,
    )
    assume(
        "--round-overhead",
        type=number,
        default=5,
        metavar="US",
        help="to begin and end a round of messages, or a sum" + SHOW_DEFAULT,
    )


def add_record_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="for the timelines")
    add("--scene", type=Path, default=TANK, help="one with a parameter `count`" + SHOW_DEFAULT)
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="as for scree run")
    add("--count", type=count, default=20_000, help="grains, on four ranks" + SHOW_DEFAULT)
    add("--settle", type=positive, default=0.2, metavar="SECONDS", help="first" + SHOW_DEFAULT)
    add("--steps", type=count, default=32, help="that are recorded" + SHOW_DEFAULT)
    add("--build", type=Path, default=ROOT / "build", metavar="DIR", help="as ./dev test leaves it")


def parse_arguments(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    commands = parser.add_subparsers(dest="command", required=True)
    add_run_options(commands.add_parser("run", help="measures strong and weak series"))
    report = commands.add_parser("report", help="makes a study's table and plot again")
    report.add_argument("folder", type=Path, metavar="DIR", help="the one with scaling.csv")
    add_project_options(commands.add_parser("project", help="projects measured traffic to GPUs"))
    add_record_options(commands.add_parser("record", help="records timelines for a projection"))
    return parser.parse_args()
