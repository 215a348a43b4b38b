"""Writes tables into a page of the manual, and leaves its prose alone."""

import re
from pathlib import Path


def table(columns: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in [columns, *rows]]
    return "\n".join([lines[0], "|---" * len(columns) + "|", *lines[1:]])


def fill(page: Path, tables: dict[str, str]) -> None:
    """Each table replaces what stands between <!-- NAME --> and <!-- end -->."""
    text = page.read_text()
    for name, lines in tables.items():
        found = re.search(rf"<!-- {name} -->\n(.*?)<!-- end -->", text, re.DOTALL)
        if found is None:
            raise ValueError(f"{page}: there is no <!-- {name} --> with an <!-- end --> after it")
        text = f"{text[: found.start(1)]}{lines}\n{text[found.end(1) :]}"
    page.write_text(text)
