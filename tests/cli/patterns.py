"""The procedural textures of pbrt-v4, from their formulas in NumPy. Points are arrays of ... x 3."""

import itertools
import re

import numpy as np

from support import ROOT

_TABLE = re.search(r"permutation\{(.*?)\}", (ROOT / "src/glimt/texture/noise.cpp").read_text(), re.DOTALL)[1]
PERMUTATION = np.array(re.findall(r"\d+", _TABLE), dtype=int)
assert sorted(PERMUTATION) == list(range(256))


def noise(p):
    cell = np.floor(p).astype(int)
    within = p - cell
    fade = 6 * within**5 - 15 * within**4 + 10 * within**3
    total = 0
    for corner in itertools.product((0, 1), repeat=3):
        code = 0
        for axis in range(3):
            code = PERMUTATION[(code + cell[..., axis] + corner[axis]) % 256]
        code = code % 16
        x, y, z = np.moveaxis(within - corner, -1, 0)
        again = (code == 12) | (code == 13)
        first, second = np.where((code < 8) | again, x, y), np.where((code < 4) | again, y, z)
        slope = first * (-1.0) ** (code % 2) + second * (-1.0) ** (code // 2 % 2)
        total += slope * np.where(corner, fade, 1 - fade).prod(axis=-1)
    return total


def fbm(p, octaves=8, roughness=0.5):
    return sum(roughness**i * noise(p * 1.99**i) for i in range(octaves))


def turbulence(p, octaves=8, roughness=0.5):
    return sum(roughness**i * abs(noise(p * 1.99**i)) for i in range(octaves)) + 0.2 * roughness**octaves


def windy(p):
    return abs(fbm(0.1 * p, 3)) * fbm(p, 6)


def marble(p, variation):
    stone = [0.58, 0.58, 0.6]
    colors = np.array([stone, stone, stone, [0.5] * 3, [0.6, 0.59, 0.58], stone, stone, [0.2, 0.2, 0.33], stone])
    t = 3 + 3 * np.sin(p[..., 1] + variation * fbm(p))
    first = np.minimum(t.astype(int), 5)
    points, t = [colors[first + i] for i in range(4)], (t - first)[..., None]
    while len(points) > 1:  # De Casteljau's construction.
        points = [a + (b - a) * t for a, b in itertools.pairwise(points)]
    return 1.5 * points[0]


def checker(*coordinates):
    """0 or 1."""
    return sum(map(np.floor, coordinates)) % 2


def in_dot(s, t):
    def at(ds, dt):
        return noise(np.stack([np.round(s) + ds, np.round(t) + dt, np.full_like(s, 0.5)], axis=-1))

    distance = np.hypot(s - np.round(s) - 0.15 * at(1.5, 2.8), t - np.round(t) - 0.15 * at(4.5, 9.8))
    return (at(0.5, 0.5) > 0) & (distance < 0.35)
