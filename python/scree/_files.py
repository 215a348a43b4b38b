"""Writes a file in one stroke, without losing one that is there."""

import contextlib
import filecmp
import os
from collections.abc import Callable
from pathlib import Path

from scree.errors import InputError


def write_whole(
    file: str | os.PathLike[str], write: Callable[[Path], object], overwrite: bool
) -> Path:
    """Has `write` fill a file beside it, renames that, and returns the absolute path.

    A file with the same bytes is no obstacle, so several ranks may write it at once.
    """
    path = Path(file).absolute()
    target = Path(os.path.realpath(path))
    partial = target.with_name(f"{target.name}.{os.urandom(4).hex()}.partial")
    try:
        write(partial)
        if not overwrite and _holds_other_bytes(target, partial):
            raise InputError(
                f"{file}: the file is there already. Choose another, or pass overwrite=True"
            )
        partial.replace(target)
    except OSError as error:
        raise InputError(f"{file}: cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()
    return path


def _holds_other_bytes(file: Path, new: Path) -> bool:
    return file.is_file() and file.stat().st_size > 0 and not filecmp.cmp(file, new, shallow=False)
