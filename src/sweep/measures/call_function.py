"""Calls a user's function of a run: FILE FUNCTION [FOLDER]. Without a folder, only finds it.

The last line of the standard error has the number, or else what went wrong.
"""

import os
import runpy
import sys
import traceback
from pathlib import Path


def answer(file: str, name: str, *folder: str) -> str:
    sys.path[0] = str(Path(file).resolve().parent)
    function = runpy.run_path(file).get(name)
    if not callable(function):
        raise NameError(f"{file} has no function {name}")
    return repr(float(function(Path(*folder)))) if folder else "0"


def main() -> None:
    try:
        words, status = answer(*sys.argv[1:]), 0
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f"line {frame.lineno}: " for frame in frames if frame.filename == sys.argv[1]]
        words, status = f"{''.join(lines[-1:])}{type(error).__name__}: {error}", 1
    sys.stdout.flush()
    print("\n" + " ".join(words.split()), file=sys.stderr, flush=True)
    os._exit(status)  # so that nothing is printed after that line


if __name__ == "__main__":
    main()
