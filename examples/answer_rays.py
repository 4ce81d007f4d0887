"""Answers the rays that `glimt check --export FOLDER` wrote, in float32: python answer_rays.py FOLDER ROUTINE"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def moller_trumbore(origin: Floats, direction: Floats, corners: Floats) -> Floats:
    """The t of every triangle; infinite for a miss."""
    ab, ac, offset = corners[1] - corners[0], corners[2] - corners[0], origin - corners[0]
    p, q = np.cross(direction, ac), np.cross(offset, ab)
    u, v, t = ((x * y).sum(1) / (ab * p).sum(1) for x, y in ((offset, p), (direction, q), (ac, q)))
    return np.where((u >= 0) & (v >= 0) & (u + v <= 1), t, np.float32(np.inf))


def woop(origin: Floats, direction: Floats, corners: Floats) -> Floats:
    axes = (np.argmax(abs(direction)) + np.array([1, 2, 0])) % 3
    along, seen = direction[axes], (corners - origin)[..., axes]
    x, y = (seen[..., axis] - along[axis] / along[2] * seen[..., 2] for axis in (0, 1))
    sides = x[[1, 2, 0]] * y[[2, 0, 1]] - y[[1, 2, 0]] * x[[2, 0, 1]]
    t = (sides * seen[..., 2]).sum(0) / sides.sum(0) / along[2]
    return np.where((sides >= 0).all(0) | (sides <= 0).all(0), t, np.float32(np.inf))


folder, routine = Path(sys.argv[1]), {"moller-trumbore": moller_trumbore, "woop": woop}[sys.argv[2]]
lines = [line.split() for line in (folder / "mesh.obj").read_text().splitlines()]
vertices = np.array([line[1:] for line in lines if line[0] == "v"], np.float32)
triangles = vertices[np.array([line[1:] for line in lines if line[0] == "f"], int).T - 1]
for ray in np.loadtxt(folder / "rays.txt", np.float32):
    with np.errstate(all="ignore"):
        found = routine(ray[:3], ray[3:6], triangles)
    nearest = found[(found > ray[6]) & (found <= ray[7])].min(initial=np.inf)
    print(nearest if nearest < np.inf else "miss")
