"""Writes a Python value as TOML on one line, which the libraries for whole files cannot."""

import json
import os
from collections.abc import Mapping
from numbers import Integral, Real
from pathlib import Path

import numpy as np

from scree.errors import InputError

DEEPEST = 16


def inline(value: object, key: str, depth: int = 0) -> str:
    """`key` names the value in errors. Entries of a table that are None are left out."""
    if depth > DEEPEST:
        raise InputError(f"{key}: values may nest at most {DEEPEST} deep")
    match value:
        case np.ndarray():
            return inline(value.tolist(), key, depth + 1)
        case bool() | np.bool_():
            return "true" if value else "false"
        case Integral():
            return str(int(value))
        case Real():
            return repr(float(value))
        case str():
            return quoted(value, key)
        case os.PathLike():
            return quoted(str(Path(value).absolute()), key)
        case Mapping():
            entries = (
                f"{quoted(str(name), key)} = {inline(item, f'{key}.{name}', depth + 1)}"
                for name, item in value.items()
                if item is not None
            )
            return "{" + ", ".join(entries) + "}"
        case list() | tuple() | range():
            return "[" + ", ".join(inline(item, key, depth + 1) for item in value) + "]"
    raise InputError(
        f"{key}: give a number, a bool, a string, a path, a list, an array or a dict, "
        f"not {type(value).__name__}"
    )


def quoted(text: str, key: str) -> str:
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise InputError(f"{key}: {text!r} is not valid Unicode")
    # TOML's escapes are JSON's, but it wants one more character escaped.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
