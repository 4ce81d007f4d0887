"""UsdGeomMesh: its faces, primvars, subdivision and animated points."""

from typing import Any

import numpy as np
from pxr import UsdGeom

from importer.model import Array, Mesh, Model, Primvar, morph
from importer.reply import Json
from importer.shading import Material

USUAL_UVS = ("st", "st0", "st_0", "uv", "UVMap", "map1")
# The most points in all of a mesh's time samples, and the most samples.
ANIMATED_POINT_LIMIT, SAMPLE_LIMIT = 1 << 24, 1000


class MeshReader:
    def __init__(self, prim: Any, model: Model, time: Any) -> None:
        self._mesh, self._model, self._time, self._name = UsdGeom.Mesh(prim), model, time, prim.GetName()
        self._primvars = UsdGeom.PrimvarsAPI(prim)
        self._points = self._array("points").reshape(-1, 3)
        self._counts, self._indices = self._array("faceVertexCounts", int), self._array("faceVertexIndices", int)
        self._order: Any = slice(None)
        if self._mesh.GetOrientationAttr().Get() == "leftHanded" and self._counts.sum() == len(self._indices):
            ends = np.cumsum(self._counts)
            self._order = np.repeat(2 * ends - self._counts - 1, self._counts) - np.arange(len(self._indices))

    def read(self, materials: list[Material], subsets: list[Any]) -> Mesh:
        """The first material is the mesh's own, and the others are the subsets'."""
        mesh = Mesh(self._points, self._counts, self._indices[self._order], materials)
        holes = self._array("holeIndices", int)
        if subsets or len(holes):
            mesh.face_materials = np.zeros(len(self._counts), int)
            lists = [np.array(subset.GetIndicesAttr().Get(self._time) or [], int) for subset in subsets]
            for number, faces in [*enumerate(lists, 1), (-1, holes)]:
                mesh.face_materials[faces[(faces >= 0) & (faces < len(self._counts))]] = number
        mesh.uvs = self._uvs({name for material in materials for name in material.uv_names})
        for material in materials:
            if name := material.color_name:
                colors = self._primvar(self._primvars.FindPrimvarWithInheritance(name), self._time)
                values, is_per_corner = colors or (np.tile(material.color_fallback, (len(self._points), 1)), False)
                mesh.colors[name] = Primvar(values if values.shape[1] > 2 else values[:, [0, 0, 0]], is_per_corner)

        scheme = self._mesh.GetSubdivisionSchemeAttr()
        mesh.normals = self._normals(self._time)
        # Exporters that write normals and forget the scheme mean a polygon mesh.
        if scheme.Get() in ("catmullClark", "loop") and (scheme.HasAuthoredValue() or not mesh.normals):
            if scheme.Get() == "loop":
                self._model.warn("Loop surfaces are subdivided by Catmull-Clark's rules", self._name)
            mesh.normals, mesh.subdivision = None, self._subdivision()
        if len(codes := self._mesh.GetPointsAttr().GetTimeSamples()) > 1:
            self._animate(mesh, codes)
        return mesh

    def _array(self, name: str, kind: type = float, time: Any = None) -> Array:
        value = self._mesh.GetPrim().GetAttribute(name).Get(self._time if time is None else time)
        return np.array([] if value is None else value, kind)

    def _uvs(self, names: set[str]) -> dict[str, Primvar]:
        pairs = [
            each.GetPrimvarName()
            for each in self._primvars.GetPrimvarsWithAuthoredValues()
            if each.GetTypeName().type.typeName.startswith("VtArray<GfVec2")
        ]
        first = [name for name in USUAL_UVS if name in pairs] + pairs
        found = {
            name: self._primvar(self._primvars.FindPrimvarWithInheritance(name), self._time)
            for name in [*first[:1], *sorted(names)]
            if name
        }
        return {
            name: Primvar(uvs.values[:, :2], uvs.is_per_corner)
            for name, uvs in found.items()
            if uvs and uvs.values.shape[1] > 1
        }

    def _normals(self, time: Any) -> Primvar | None:
        if normals := self._primvar(self._primvars.GetPrimvar("normals"), time):
            return normals
        return self._spread(self._mesh.GetNormalsAttr().Get(time), self._mesh.GetNormalsInterpolation())

    def _primvar(self, primvar: Any, time: Any) -> Primvar | None:
        return self._spread(primvar.ComputeFlattened(time), primvar.GetInterpolation()) if primvar else None

    def _spread(self, given: Any, interpolation: str) -> Primvar | None:
        if given is None or not (values := np.atleast_1d(np.array(given, np.float32))).size:
            return None
        values = values.reshape(len(values), -1)
        if interpolation == "constant":
            row = values[0] if values.shape[1] > 1 else values[:4, 0]
            return Primvar(np.broadcast_to(row, (len(self._points), len(row))), False)
        if interpolation == "uniform" and len(values) >= len(self._counts):
            return Primvar(np.repeat(values[: len(self._counts)], np.maximum(self._counts, 0), axis=0))
        if interpolation == "faceVarying" and len(values) >= len(self._indices):
            return Primvar(values[: len(self._indices)][self._order])
        if interpolation in ("vertex", "varying") and len(values) >= len(self._points):
            return Primvar(values[: len(self._points)], False)
        self._model.warn("primvars with too few values are left out", self._name)
        return None

    def _subdivision(self) -> Json:
        lengths, chain = self._array("creaseLengths", int), self._array("creaseIndices", int)
        sharpness = self._array("creaseSharpnesses")
        if lengths.sum() != len(chain) or (lengths < 1).any():
            lengths, chain, sharpness = lengths[:0], chain[:0], sharpness[:0]
        starts = np.delete(np.arange(len(chain)), np.cumsum(lengths) - 1)
        if len(sharpness) == len(lengths):
            sharpness = np.repeat(sharpness, lengths - 1)
        edges = zip(chain[starts].tolist(), chain[starts + 1].tolist(), sharpness.tolist(), strict=False)
        corners = zip(
            self._array("cornerIndices", int).tolist(), self._array("cornerSharpnesses").tolist(), strict=False
        )
        return {
            # A corner is an edge from a vertex to itself. USD's 10 is infinite.
            "creases": [
                [first, second, 1e9 if each >= 10 else each]
                for first, second, each in [*edges, *((vertex, vertex, each) for vertex, each in corners)]
                if each > 0 and 0 <= min(first, second) <= max(first, second) < len(self._points)
            ],
            "has_sharp_corners": self._mesh.GetInterpolateBoundaryAttr().Get() == "edgeAndCorner",
            "face_varying": self._mesh.GetFaceVaryingLinearInterpolationAttr().Get(),
        }

    def _animate(self, mesh: Mesh, codes: list[float]) -> None:
        """Each time sample is a morph target."""
        most = min(SAMPLE_LIMIT, ANIMATED_POINT_LIMIT // max(len(self._points), 1))
        samples = [self._array("points", time=code).reshape(-1, 3) for code in codes] if len(codes) <= most else []
        is_fixed = not self._mesh.GetFaceVertexIndicesAttr().ValueMightBeTimeVarying()
        if not samples or not is_fixed or any(points.shape != self._points.shape for points in samples):
            self._model.warn(
                "meshes whose topology changes, or with too many time samples, stay as they begin", self._name
            )
            return
        targets = [(points, mesh.normals and self._normals(code)) for points, code in zip(samples, codes, strict=True)]
        seconds = np.array(codes) / self._mesh.GetPrim().GetStage().GetTimeCodesPerSecond()
        mesh.morph = morph(targets, np.zeros(len(codes)), seconds.tolist(), np.eye(len(codes)))
