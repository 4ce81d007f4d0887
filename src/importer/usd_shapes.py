"""Meshes of USD's simple shapes."""

import math
from typing import Any

import numpy as np

from importer.model import Array, Mesh, Primvar
from importer.shading import Material

SIDES = 128
KINDS = ("Cube", "Plane", "Cylinder", "Cylinder_1", "Cone", "Capsule", "Capsule_1")


def mesh_of_shape(prim: Any, material: Material, time: Any) -> Mesh:
    def value(name: str, default: Any = None) -> Any:
        return prim.GetAttribute(name).Get(time) if prim.HasAttribute(name) else default

    kind = prim.GetTypeName().removesuffix("_1")
    if kind == "Cube":
        corners = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]) * value("size") / 2
        faces = [0, 1, 3, 2, 4, 6, 7, 5, 0, 4, 5, 1, 2, 3, 7, 6, 0, 2, 6, 4, 1, 5, 7, 3]
        return Mesh(corners, np.full(6, 4), np.array(faces), [material])
    axis = "XYZ".index(value("axis"))
    if kind == "Plane":
        uvs = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
        size = [value("width"), value("length")][:: 1 if axis == 2 else -1]
        points = np.roll(np.c_[(uvs - 0.5) * size, np.zeros(4)], axis + 1, axis=1)
        return Mesh(points, np.array([4]), np.arange(4), [material], uvs={"st": Primvar(uvs, False)})

    half, low = value("height") / 2, value("radiusBottom", value("radius"))
    high = 0 if kind == "Cone" else value("radiusTop", value("radius"))
    if kind == "Capsule":
        tangent = math.asin(np.clip((low - high) / (2 * half or 1), -1, 1))
        caps = (low, -half, -math.pi / 2, tangent), (high, half, tangent, math.pi / 2)
        profile = [
            (radius * math.cos(a) * (abs(a) < 1.57), z + radius * math.sin(a), math.cos(a), math.sin(a))
            for radius, z, start, end in caps
            for a in np.linspace(start, end, SIDES // 4 + 1)
        ]
    else:
        side = np.array([2 * half, low - high]) / (math.hypot(2 * half, low - high) or 1)
        profile = [(0, -half, 0, -1), (low, -half, 0, -1), (low, -half, *side), (high, half, *side)]
        profile += [(high, half, 0, 1), (0, half, 0, 1)]
    return _revolved(np.array(profile), axis, material)


def _revolved(profile: Array, axis: int, material: Material) -> Mesh:
    """Each row of the profile has a radius, a height, and the normal's parts along those."""
    angles = np.arange(SIDES) * 2 * math.pi / SIDES

    def swept(radii: Array, heights: Array) -> Array:
        parts = np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles)), np.outer(heights, np.ones(SIDES))
        return np.roll(np.stack(parts, axis=-1).reshape(-1, 3), axis + 1, axis=1)

    here, ahead = np.arange(SIDES), (np.arange(SIDES) + 1) % SIDES
    triangles = []
    for row in np.flatnonzero(np.diff(profile[:, :2], axis=0).any(axis=1)):
        low, high = row * SIDES, (row + 1) * SIDES
        if profile[row, 0] > 0:
            triangles.append(np.c_[low + here, low + ahead, high + ahead])
        if profile[row + 1, 0] > 0:
            triangles.append(np.c_[low + here, high + ahead, high + here])
    indices = np.array(triangles, int).ravel()
    normals = Primvar(swept(profile[:, 2], profile[:, 3]), False)
    return Mesh(swept(profile[:, 0], profile[:, 1]), np.full(len(indices) // 3, 3), indices, [material], None, normals)
