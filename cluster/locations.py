"""Where these scripts find the program: in a checkout, an installation or a pack."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]  # holds cluster/ and configs/
IS_PACK = (ROOT / "bin" / "in-pack").exists()  # as `gpu-check --pack` writes it


def default_program() -> Path:
    if IS_PACK:
        return ROOT / "libexec" / "scree"
    if ROOT.match("share/scree") and not (ROOT / "CMakeLists.txt").exists():
        return ROOT.parents[1] / "bin" / "scree"
    return ROOT / "build" / "scree"
