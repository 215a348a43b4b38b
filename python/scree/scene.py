"""What is to be simulated."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any, Self

from scree import _core
from scree._files import write_whole
from scree._toml import inline
from scree.errors import InputError

EXAMPLES = Path(__file__).parent / "scenes"


class Scene:
    """The tables and keys of a scene file, built up here or loaded and then changed.

    A value is a number, a bool, a string (a word or a formula), a list or an array, or a dict for a
    table. A `Path` counts from the working folder, and a path in a string from the scene's file.
    The whole is checked when it is read back or simulated, since only then is it complete.
    """

    _scene: _core.Scene

    def __init__(self, *, step: float | None = None, end: float) -> None:
        """An empty world, with an end in seconds. Without a time step, the run chooses each."""
        self._scene = _core.Scene.parse("", Path("scene"))
        self["time"] = {"end": end} if step is None else {"step": step, "end": end}

    @classmethod
    def load(cls, file: str | os.PathLike[str]) -> Self:
        """Reads a scene file."""
        return cls._of(_core.Scene.load(Path(file)))

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads the text of one. Its paths count from the working folder."""
        return cls._of(_core.Scene.parse(text, Path("scene")))

    @classmethod
    def example(cls, name: str) -> Self:
        """One of the scenes that `scree new` lists, such as "tank"."""
        names = sorted(file.stem for file in EXAMPLES.glob("*.toml"))
        if name not in names:
            raise InputError(f"there is no example {name!r}; there are {', '.join(names)}")
        return cls.load(EXAMPLES / f"{name}.toml")

    @classmethod
    def _of(cls, core: _core.Scene) -> Self:
        scene = cls.__new__(cls)
        scene._scene = core
        return scene

    def copy(self) -> Self:
        """One that can be changed by itself."""
        return self._of(self._scene)

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __setitem__(self, key: str, value: object) -> None:
        """Changes or adds any key, as `--set` does: `scene["body.ball.position[2]"] = 0.8`."""
        if not isinstance(key, str) or "=" in key:
            raise InputError(f"{key!r} is not a key; write one such as 'time.end'")
        self._scene = self._scene.changed(key, inline(value, key))

    def __getitem__(self, key: str) -> Any:
        """The value of a key or a table, or its default. A formula comes as its text."""
        value: Any = tomllib.loads(self.to_toml())
        for part in re.split(r"[.\[]", key):
            name = part.removesuffix("]").strip("\"' ")
            try:
                value = value[int(name) if isinstance(value, list) else name]
            except (LookupError, TypeError, ValueError):
                raise KeyError(key) from None
        return value

    def __contains__(self, key: str) -> bool:
        """Whether it has a value, given or by default."""
        try:
            self[key]
        except KeyError:
            return False
        return True

    def add_material(self, name: str, **keys: object) -> None:
        """Sets `[material.NAME]`: `density`, `friction` and so on."""
        self._add("material", name, keys)

    def add_body(self, name: str, **keys: object) -> None:
        """Sets `[body.NAME]`: `material`, `shape`, `position`, `motion` and so on."""
        self._add("body", name, keys)

    def add_grains(self, name: str, **keys: object) -> None:
        """Sets `[grains.NAME]`: `material`, and a `count` in a `region` or a `file`."""
        self._add("grains", name, keys)

    def add_joint(self, name: str, **keys: object) -> None:
        """Sets `[joint.NAME]`: `type`, `bodies`, `at`, `axis`, `motor` and so on."""
        self._add("joint", name, keys)

    def add_sink(self, name: str, **keys: object) -> None:
        """Sets `[sink.NAME]`, whose `region` removes grains."""
        self._add("sink", name, keys)

    def add_meter(self, name: str, **keys: object) -> None:
        """Sets `[meter.NAME]`: `center`, `normal`, and a `radius` or a `size`."""
        self._add("meter", name, keys)

    def add_bond(self, name: str, **keys: object) -> None:
        """Sets `[bond.NAME]`, which cements the `grains` that touch at the start."""
        self._add("bond", name, keys)

    def add_probe(self, name: str, **keys: object) -> None:
        """Sets `[probe.NAME]`, over whose `region` averages are taken."""
        self._add("probe", name, keys)

    def _add(self, kind: str, name: str, keys: dict[str, object]) -> None:
        if not isinstance(name, str) or not name or re.search(r"[.\[=\"']", name):
            raise InputError(f"{kind}: the name {name!r} may hold letters, digits, _, - and spaces")
        self[f'{kind}."{name}"'] = keys

    def to_toml(self) -> str:
        """Checks it, and gives it as a file's text, with its defaults and absolute paths."""
        return self._scene.expanded()

    def save(self, file: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Writes `to_toml`, for `scree run`. A file that holds anything else needs `overwrite`."""
        text = self.to_toml()
        write_whole(file, lambda path: path.write_text(text, encoding="utf-8"), overwrite)
