"""Reads the part of the pbrt-v4 format that the raced scenes use, for the peers.

It shares nothing with glimt's reader, so that a fault there cannot flatter a comparison.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from images import Array, read_pfm

TOKEN = re.compile(r'"[^"]*"|\[|\]|#[^\n]*|[^\s\[\]"]+')

Parameters = dict[str, Any]
Geometry = tuple[Array, Array, Array | None, Array | None]


@dataclass
class State:
    matrix: Array = field(default_factory=lambda: np.eye(4))
    material: str = ""
    emission: list[float] | None = None


@dataclass
class Mesh:
    """In world space. A sphere has a `radius` too."""

    points: Array
    faces: Array
    normals: Array | None
    uvs: Array | None
    radius: float
    state: State


@dataclass
class Scene:
    camera_to_world: Array = field(default_factory=lambda: np.eye(4))
    fov: float = 90
    size: tuple[int, int] = (0, 0)
    depth: int = 5
    meshes: list[Mesh] = field(default_factory=list)
    suns: list[Parameters] = field(default_factory=list)
    # Latitude and longitude in world space, z up, bottom row first.
    sky: Array | None = None
    materials: dict[str, Parameters] = field(default_factory=lambda: {"": {"type": ["diffuse"]}})
    textures: dict[str, Path] = field(default_factory=dict)


def value_of(token: str) -> str | bool | float:
    if token[0] == '"':
        return token.strip('"')
    return token == "true" if token in ("true", "false") else float(token)


def statements(text: str) -> Iterator[tuple[str, list[Any], Parameters]]:
    """Each directive, with its positional values and its named parameters."""
    groups: list[list[Any]] = []
    values: list[Any] = []
    for token in TOKEN.findall(text):
        if token[0].isupper():
            groups.append(values := [token])
        elif token == "[":
            groups[-1].append(values := [])
        elif token == "]":
            values = groups[-1]
        elif token[0] != "#":
            values.append(value_of(token))
    for name, *rest in groups:
        split = next((i for i, v in enumerate(rest) if isinstance(v, str) and " " in v), len(rest))
        named = zip(rest[split::2], rest[split + 1 :: 2], strict=True)
        yield name, rest[:split], {k.split()[1]: v if isinstance(v, list) else [v] for k, v in named}


def read_ply(path: Path) -> Geometry:
    header, body = path.read_bytes().split(b"end_header\n", 1)
    names = re.findall(r"property float (\w+)", header.decode())
    vertices, faces = (int(n) for n in re.findall(r"element \w+ (\d+)", header.decode()))
    table = np.frombuffer(body, "<f4", vertices * len(names)).reshape(vertices, -1)
    corners = np.frombuffer(body, np.dtype([("n", "u1"), ("i", "<i4", 3)]), faces, table.nbytes)
    assert (corners["n"] == 3).all()

    def columns(*keys: str) -> Array:
        return table[:, [names.index(k) for k in keys]]

    normals, uvs = (columns(*keys) if keys[0] in names else None for keys in (("nx", "ny", "nz"), ("u", "v")))
    return columns("x", "y", "z"), corners["i"], normals, uvs


def grid_faces(rows: int, columns: int) -> Array:
    grid = np.arange(rows * columns).reshape(rows, columns)
    a, b, c, d = (g.ravel() for g in (grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]))
    return np.stack([a, b, c, a, c, d], 1).reshape(-1, 3)


def sphere_mesh(radius: float, rings: int = 32) -> Geometry:
    theta, phi = np.meshgrid(
        np.linspace(1e-3, np.pi - 1e-3, rings + 1), np.linspace(0, 2 * np.pi, 2 * rings + 1), indexing="ij"
    )
    normals = np.stack([np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)], -1).reshape(-1, 3)
    return normals * radius, grid_faces(*theta.shape), normals, None


def disk_mesh(radius: float, sides: int = 32) -> Geometry:
    phi, corners = np.linspace(0, 2 * np.pi, sides, endpoint=False), np.arange(1, sides - 1)
    points = radius * np.stack([np.cos(phi), np.sin(phi), 0 * phi], 1)
    return points, np.stack([0 * corners, corners, corners + 1], 1), np.tile([0.0, 0, 1], (sides, 1)), None


def read_shape(kind: str, params: Parameters, state: State, folder: Path) -> Mesh:
    if kind == "plymesh":
        points, faces, normals, uvs = read_ply(folder / params["filename"][0])
    elif kind == "sphere":
        points, faces, normals, uvs = sphere_mesh(params["radius"][0])
    elif kind == "disk":
        points, faces, normals, uvs = disk_mesh(params.get("radius", [1])[0])
    else:
        points, faces = (np.reshape(params[key], (-1, 3)) for key in ("P", "indices"))
        normals, uvs = (np.reshape(params[k], (-1, n)) if k in params else None for k, n in (("N", 3), ("uv", 2)))
    linear, faces = state.matrix[:3, :3], faces.astype(np.int32)
    points = points @ linear.T + state.matrix[:3, 3]
    if normals is not None:  # pbrt turns each face towards its vertex normals.
        normals = np.asarray(normals @ np.linalg.inv(linear))
        a, b, c = points[faces].transpose(1, 0, 2)
        flipped = (np.cross(b - a, c - a) * normals[faces].sum(1)).sum(1) < 0
        faces[flipped] = faces[flipped, ::-1]
    return Mesh(points, faces, normals, uvs, params["radius"][0] if kind == "sphere" else 0, replace(state))


def unfold_sky(square: Array, matrix: Array, height: int = 512) -> Array:
    """From pbrt's equal-area square."""
    v, u = np.meshgrid((np.arange(height) + 0.5) / height, (np.arange(2 * height) + 0.5) / (2 * height), indexing="ij")
    azimuth, elevation = (0.5 - u) * 2 * np.pi, (v - 0.5) * np.pi
    world = np.stack([np.cos(elevation) * np.cos(azimuth), np.cos(elevation) * np.sin(azimuth), np.sin(elevation)], -1)
    x, y, z = np.moveaxis(world @ np.linalg.inv(matrix[:3, :3]).T, -1, 0)
    radius = np.sqrt(np.maximum(0, 1 - abs(z)))
    t = radius * np.arctan2(abs(y), abs(x)) * 2 / np.pi
    s = radius - t
    s, t = np.where(z < 0, 1 - t, s), np.where(z < 0, 1 - s, t)
    column, row = (
        np.clip(((np.copysign(c, sign) + 1) / 2 * len(square)).astype(int), 0, len(square) - 1)
        for c, sign in ((s, x), (t, y))
    )
    return np.asarray(square[row, column], "f4")


def rotation(degrees: float, *axis: float) -> Array:
    """Rodrigues' formula."""
    turn, angle, matrix = np.cross(np.eye(3), np.divide(axis, np.linalg.norm(axis))), np.radians(degrees), np.eye(4)
    matrix[:3, :3] += np.sin(angle) * turn + (1 - np.cos(angle)) * turn @ turn
    return matrix


def load(path: Path) -> Scene:
    scene, state = Scene(), State()
    stack: list[State] = []
    for name, args, params in statements(path.read_text()):
        match name:
            case "AttributeBegin" | "TransformBegin":
                stack.append(replace(state))
            case "AttributeEnd" | "TransformEnd":
                state = stack.pop()
            case "WorldBegin":
                state.matrix = np.eye(4)
            case "Transform":
                state.matrix = np.reshape(args[0], (4, 4)).T
            case "ConcatTransform":
                state.matrix = state.matrix @ np.reshape(args[0], (4, 4)).T
            case "Rotate":
                state.matrix = state.matrix @ rotation(*args)
            case "Camera":
                scene.camera_to_world, scene.fov = np.linalg.inv(state.matrix), params["fov"][0]
            case "Film":
                scene.size = int(params["xresolution"][0]), int(params["yresolution"][0])
            case "Integrator":
                scene.depth = int(params["maxdepth"][0])
            case "Texture":
                scene.textures[args[0]] = path.parent / params["filename"][0]
            case "MakeNamedMaterial":
                scene.materials[args[0]] = params
            case "Material":
                state.material = f"#{len(scene.materials)}"
                scene.materials[state.material] = {"type": args, **params}
            case "NamedMaterial":
                state.material = args[0]
            case "AreaLightSource":
                state.emission = params["L"]
            case "LightSource" if args[0] == "distant":
                scene.suns.append(params)
            case "LightSource":
                scene.sky = unfold_sky(read_pfm(path.parent / params["filename"][0]), state.matrix)
            case "Shape":
                scene.meshes.append(read_shape(args[0], params, state, path.parent))
            case "Translate" | "Scale" | "LookAt" | "Include" | "ObjectBegin":
                raise ValueError(f"{path}: the peers cannot be given {name}")
    return scene


def alpha_of(material: Parameters) -> float:
    """The raced scenes do not remap their roughness."""
    return float((material.get("uroughness") or material.get("roughness") or [0])[0])
