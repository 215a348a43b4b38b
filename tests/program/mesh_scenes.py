"""Small scenes with meshes, and the masses that their runs find."""

import tomllib

import numpy as np
from meshes import write_stl

DENSITY = 2000
HEAD = f"""
    output = {{ frame_interval = 0, series_interval = 0.01 }}
    material.m = {{ density = {DENSITY}, friction = 0.5 }}
"""


def mesh(folder, name, triangles, more=""):
    write_stl(folder / f"{name}.stl", triangles)
    return f'{{ type = "mesh", file = "{name}.stl"{more} }}'


def body(name, shape, *keys, fixed=False):
    lines = [f"[body.{name}]", 'material = "m"', f"shape = {shape}", *keys]
    return "\n".join([*lines, f"fixed = {str(fixed).lower()}", ""])


def scene(folder, end, *tables):
    path = folder / "scene.toml"
    path.write_text("\n".join([f"time.end = {end}", HEAD, *tables]))
    return path


def mass_as_run(results, name):
    table = tomllib.loads((results.folder / "scene.toml").read_text())["body"][name]
    inertia = np.array(table["inertia"])
    return (
        table["mass"],
        table["center_of_mass"],
        np.diag(inertia) if inertia.ndim == 1 else inertia,
    )


def assert_mass(found, expected, tolerance):
    reach = np.sqrt(np.trace(expected[2]) / expected[0])
    errors = [
        abs(found[0] / expected[0] - 1),
        np.abs(found[1] - expected[1]).max() / reach,
        np.abs(found[2] - expected[2]).max() / np.diag(expected[2]).min(),
    ]
    print("errors of mass, centre and inertia:", *(f"{error:.1e}" for error in errors))
    assert max(errors) < tolerance
