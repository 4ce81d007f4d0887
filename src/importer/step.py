"""STEP, meshed by Open CASCADE through cascadio, which gives binary glTF in metres."""

import json
import struct
from collections.abc import Iterator
from typing import Any

import cascadio
import numpy as np

from importer.model import Array, Mesh, Model, Place, Primvar, from_trs, world
from importer.reply import BadFile, Json, Request
from importer.shading import Material, constant, default_material, plain

# A circle gets about 125 sides, which is within a fifth of a pixel if it fills a picture 1,000 pixels high.
RADIANS = 0.1
# The furthest that a mesh may be from its surface, over the size of the face's edges.
DEFLECTION = 0.002


def read(request: Request) -> Json:
    data = request.path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    if b"ISO-10303-21" not in data[:4096]:
        raise BadFile('the file is not STEP, which begins with "ISO-10303-21"')
    if b"END-ISO-10303-21" not in data:
        raise BadFile("the file is cut short", "copy or download it again")
    glb = cascadio.load(data, tol_linear=DEFLECTION, tol_angular=RADIANS, tol_relative=True)
    if not glb:
        raise BadFile("the file is damaged, or has no surfaces", "export it again, as solids")
    return _Reader(glb, Model(request)).model.reply()


class _Reader:
    def __init__(self, glb: bytes, model: Model) -> None:
        (size,) = struct.unpack_from("<I", glb, 12)
        self.model, self._root, self._data = (
            model,
            json.loads(glb[20 : 20 + size].decode(errors="replace")),
            glb[28 + size :],
        )
        self._materials = [_material(each) for each in self._root.get("materials", [])] + [default_material()]
        self._shapes = [self._shape(mesh) for mesh in self._root.get("meshes", [])]
        for node in self._root["scenes"][0].get("nodes", []):
            self._add(self._root["nodes"][node], world(1, "z"))

    def _add(self, node: Json, parent: Place) -> None:
        parts = node.get("translation", [0] * 3), node.get("rotation", [0, 0, 0, 1]), node.get("scale", [1] * 3)
        place = parent.child(np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else from_trs(*parts))
        if "mesh" in node:  # A node's own name is that of an occurrence, such as NAUO12.
            name = self._root["meshes"][node["mesh"]].get("name") or node.get("name", "")
            self.model.add_object(name, self._shapes[node["mesh"]], place)
        for child in node.get("children", []):
            self._add(self._root["nodes"][child], place)

    def _shape(self, mesh: Json) -> int | None:
        primitives = [each for each in mesh["primitives"] if each.get("mode", 4) == 4]
        if len(primitives) < len(mesh["primitives"]):
            self.model.warn("curves and points are left out", mesh.get("name", ""))
        if not primitives:
            return None
        points, normals = (
            list(self._arrays(each["attributes"][key] for each in primitives)) for key in ("POSITION", "NORMAL")
        )
        indices = list(self._arrays(each["indices"] for each in primitives))
        firsts = np.cumsum([0, *map(len, points)])
        owners = np.repeat(np.arange(len(primitives)), [len(each) // 3 for each in indices])
        joined = Mesh(
            np.concatenate(points),
            np.full(len(owners), 3),
            np.concatenate([each.ravel() + first for each, first in zip(indices, firsts, strict=False)]),
            [self._materials[each.get("material", -1)] for each in primitives],
            owners,
            Primvar(np.concatenate(normals), False),
        )
        return self.model.add_mesh(joined, mesh.get("name", ""))

    def _arrays(self, numbers: Any) -> Iterator[Array]:
        for number in numbers:
            accessor = self._root["accessors"][number]
            start = self._root["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get(
                "byteOffset", 0
            )
            kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
            width = 3 if accessor["type"] == "VEC3" else 1
            yield np.frombuffer(self._data, kind, accessor["count"] * width, start).reshape(-1, width)


def _material(material: Json) -> Material:
    *color, alpha = material.get("pbrMetallicRoughness", {}).get("baseColorFactor", [1] * 4)
    return plain(material.get("name", "").replace("mat_", "color"), constant(color), constant(alpha))
