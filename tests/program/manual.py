"""Follows a page of the manual, as its reader would."""

import os
import re
import sys
from pathlib import Path

from harness import REPOSITORY, WITH_PACKAGE, execute

DOCS = REPOSITORY / "docs"
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# The first line of a block to be saved, such as "# chute.toml" or "# chute.toml, continued".
FILE = re.compile(r"(?:#|//|<!--) ([\w./-]+\.\w+)(, continued)?(?: -->)?\n")


def blocks(page, language):
    return [text for kind, text in BLOCK.findall((DOCS / page).read_text()) if kind == language]


def follow(page, scree, folder):
    """In the page's order, it saves each block that names its file, and runs each block of `sh`.
    Then it runs the other blocks of Python as one program. Returns what each of those has printed.
    """
    env = WITH_PACKAGE | {
        "PATH": f"{scree.path.parent}:{Path(sys.executable).parent}:{os.environ['PATH']}"
    }
    said, program = [], ""

    def run(*command):
        done = execute(command, env, folder)
        assert done.returncode == 0, command[-1] + done.stderr
        said.append(done.stdout)

    for language, text in BLOCK.findall((DOCS / page).read_text()):
        if language == "sh":
            run("bash", "-euc", text)
        elif named := FILE.match(text):
            (folder / named[1]).parent.mkdir(parents=True, exist_ok=True)
            with (folder / named[1]).open("a" if named[2] else "w") as file:
                file.write(text)
        elif language == "python":
            program += text
        else:
            assert language != "toml", f"this scene names no file, and so is never run:\n{text}"
    if program:
        run(sys.executable, "-c", program)
    return said
