"""Closed meshes, wound outwards, as arrays of triangles × corners × coordinates."""

import numpy as np


def quad(a, b, c, d):
    return [[a, b, c], [a, c, d]]


def box(low, high):
    """Its faces are at -x, +x, -y, +y, -z and +z, with two triangles each."""
    corner = [[(low, high)[i >> axis & 1][axis] for axis in range(3)] for i in range(8)]
    faces = ["0462", "1375", "0154", "2673", "0231", "4576"]
    return np.array([t for f in faces for t in quad(*(corner[int(i)] for i in f))], float)


def turned(profile, sectors):
    """A line of points [r, z] that runs counter-clockwise round the matter, turned about z."""

    def point(i, k):
        angle = 2 * np.pi * (k % sectors) / sectors
        return [profile[i][0] * np.cos(angle), profile[i][0] * np.sin(angle), profile[i][1]]

    cells = ((i, k) for i in range(len(profile) - 1) for k in range(sectors))
    quads = (
        quad(point(i, k), point(i, k + 1), point(i + 1, k + 1), point(i + 1, k)) for i, k in cells
    )
    triangles = np.array([t for q in quads for t in q]) + 0.0
    return triangles[[len(np.unique(t, axis=0)) == 3 for t in triangles]]


def bowl(radius=0.1, wall=0.003, sectors=32, rings=6):
    """It stands on the origin, on a flat foot."""
    angles = np.linspace(0.5, np.pi / 2, rings + 1)
    height = radius * np.cos(0.5)
    outer, inner = (
        [[r * np.sin(a), height - r * np.cos(a)] for a in angles] for r in (radius, radius - wall)
    )
    return turned([[0, 0], *outer, *inner[::-1], [0, inner[0][1]]], sectors)


def ring(radius, tube, sectors=16, sides=6):
    angles = 2 * np.pi * (np.arange(sides + 1) % sides) / sides
    return turned([[radius + tube * np.cos(a), tube * np.sin(a)] for a in angles], sectors)


def rock(radius):
    """A peanut, with a waist."""
    profile = [[0, -1], [0.55, -0.6], [0.3, 0], [0.5, 0.55], [0, 0.9]]
    return radius * turned(profile, 5)


def mass_properties(triangles, density):
    """Mass, centre and inertia, by the divergence theorem and a quadrature of degree 3."""
    origin = triangles.mean(axis=(0, 1))
    triangles = triangles - origin
    areas = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2
    places = np.vstack([np.full(3, 1 / 3), 0.2 + 0.4 * np.eye(3)])
    weights = np.array([-27, 25, 25, 25]) / 48
    points = np.einsum("qk,tkx->tqx", places, triangles)
    flux = np.einsum("q,tqx,tx->tq", weights, points, areas)
    volume = flux.sum() / 3
    centre = np.einsum("tq,tqx->x", flux, points) / 4 / volume
    second = np.einsum("tq,tqx,tqy->xy", flux, points, points) / 5
    second -= volume * np.outer(centre, centre)
    return density * volume, origin + centre, density * (np.trace(second) * np.eye(3) - second)


def write_stl(path, triangles):
    records = np.zeros(len(triangles), [("normal", "3<f4"), ("at", "(3,3)<f4"), ("spare", "<u2")])
    records["at"] = triangles
    path.write_bytes(bytes(80) + len(triangles).to_bytes(4, "little") + records.tobytes())
    return path


def read_text_stl(path):
    lines = (line.split() for line in path.read_text().splitlines())
    return np.array([words[1:] for words in lines if words[0] == "vertex"], float).reshape(-1, 3, 3)
