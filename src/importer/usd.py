"""A USD stage, through usd-core."""

from typing import Any

import numpy as np
from pxr import Usd, UsdGeom, UsdLux, UsdShade

from importer import usd_shapes
from importer.model import Model, Place, frames_between, scaling, world
from importer.reply import BadFile, Json, Request
from importer.shading import Material, constant, default_material, plain, vertex_colored
from importer.usd_lights import add_camera, add_light
from importer.usd_materials import read_material
from importer.usd_meshes import MeshReader
from importer.usd_skeletons import Skeletons, matrix_of
from importer.usd_stage import open_stage

DEPTH_LIMIT = 200
# The most keys in all of one point instancer's instances.
INSTANCE_KEY_LIMIT = 1 << 21
CHILDREN = Usd.TraverseInstanceProxies()


def read(request: Request) -> Json:
    model = Model(request)
    _Reader(open_stage(request, model), model)
    return model.reply()


class _Reader:
    def __init__(self, stage: Any, model: Model) -> None:
        self._stage, self._model = stage, model
        self._time, self._rate = stage.GetStartTimeCode(), stage.GetTimeCodesPerSecond()
        if not self._rate > 0:
            raise BadFile(f"timeCodesPerSecond is {self._rate:g}, and must be above 0")
        self._world = world(UsdGeom.GetStageMetersPerUnit(stage), UsdGeom.GetStageUpAxis(stage).lower())
        self._skeletons = Skeletons(model, self._time, self._place_in_world)
        self._materials: dict[object, Material | None] = {}
        self._shapes: dict[object, int | None] = {}
        self._default, self._colored = default_material(), vertex_colored("displayColor")
        for prim in stage.GetPseudoRoot().GetFilteredChildren(CHILDREN):
            self._add(prim, self._world, 0)

    def _add(self, prim: Any, parent: Place, depth: int) -> None:
        if depth > DEPTH_LIMIT:
            raise BadFile(f"prims or instancers nest deeper than the limit of {DEPTH_LIMIT}")
        if prim.IsA(UsdShade.NodeGraph):
            return
        kind, place = prim.GetTypeName(), self._place(prim, parent)
        if kind == "Camera":  # Also if it is invisible, as its icon often is.
            add_camera(prim, place, self._model, self._time)
        if not (shown := self._shown(prim, place)):
            return
        if kind == "PointInstancer":
            self._add_instances(UsdGeom.PointInstancer(prim), shown, depth)
            return
        if kind == "SkelRoot":
            self._skeletons.add_root(prim)
        elif prim.IsA(UsdGeom.Gprim):
            self._add_gprim(prim, kind, shown)
        elif prim.HasAPI(UsdLux.LightAPI):
            add_light(prim, shown, self._model, self._time)
        for child in prim.GetFilteredChildren(CHILDREN):
            self._add(child, shown, depth + 1)

    def _place(self, prim: Any, parent: Place) -> Place:
        if not (xform := UsdGeom.Xformable(prim)):
            return parent
        if xform.GetResetXformStack() and parent.matrix.ndim == 2:
            parent = self._world
        rest = matrix_of(xform.GetLocalTransformation(self._time))
        if not xform.TransformMightBeTimeVarying():
            return parent.then(rest)
        keys = xform.GetTimeSamples() or [self._time, self._stage.GetEndTimeCode()]  # A spline has no samples.
        codes = frames_between(min(keys), max(keys), min(1, 120 / self._rate), keys)
        matrices = [matrix_of(xform.GetLocalTransformation(code)) for code in codes]
        return self._model.animate(parent, [code / self._rate for code in codes], matrices, rest)

    def _place_in_world(self, prim: Any) -> Place:
        return self._world if prim.IsPseudoRoot() else self._place(prim, self._place_in_world(prim.GetParent()))

    def _shown(self, prim: Any, place: Place) -> Place | None:
        """None if it is never rendered. While it is invisible, its scale is zero."""
        if not (imageable := UsdGeom.Imageable(prim)):
            return place
        if imageable.GetPurposeAttr().Get() in ("proxy", "guide"):
            return None
        visibility = imageable.GetVisibilityAttr()
        if not visibility.ValueMightBeTimeVarying():
            return None if visibility.Get(self._time) == "invisible" else place
        codes = visibility.GetTimeSamples()
        rest, *keys = (scaling(float(visibility.Get(code) != "invisible")) for code in [self._time, *codes])
        return self._model.animate(place, [code / self._rate for code in codes], keys, rest, steps=True)

    def _add_instances(self, instancer: Any, place: Place, depth: int) -> None:
        def transforms(code: float) -> Any:
            matrices = instancer.ComputeInstanceTransformsAtTime(
                code, code, instancer.ExcludeProtoXform, instancer.IgnoreMask
            )
            return matrix_of(matrices) if matrices else np.zeros((0, 4, 4))

        name, rest = instancer.GetPrim().GetName(), transforms(self._time)
        numbers = np.array(instancer.GetProtoIndicesAttr().Get(self._time) or [], int)
        if len(numbers) != len(rest):
            self._model.warn("point instancers whose arrays disagree are left out", name)
            return
        if mask := instancer.ComputeMaskAtTime(self._time):
            numbers[~np.array(mask)] = -1
        moving = instancer.GetPositionsAttr(), instancer.GetOrientationsAttr(), instancer.GetScalesAttr()
        codes = Usd.Attribute.GetUnionedTimeSamples(moving)
        keys = [transforms(code) for code in codes] if 1 < len(codes) <= INSTANCE_KEY_LIMIT / max(len(rest), 1) else []
        moves = bool(keys) and all(each.shape == rest.shape for each in keys)
        if len(codes) > 1 and not moves:
            self._model.warn("point instancers whose count changes, or with too many keys, stay as they begin", name)
        seconds, stacked = [code / self._rate for code in codes], np.array(keys if moves else [])
        for number, path in enumerate(instancer.GetPrototypesRel().GetForwardedTargets()):
            prototype, own = self._stage.GetPrimAtPath(path), np.flatnonzero(numbers == number)
            if not prototype or not len(own):
                continue
            places = (
                [self._model.animate(place, seconds, stacked[:, i], rest[i]) for i in own]
                if moves
                else [place.then(rest[own])]
            )
            for each in places:
                self._add(prototype, each, depth + 1)

    def _add_gprim(self, prim: Any, kind: str, place: Place) -> None:
        name, model = prim.GetName(), self._model
        if kind not in ("Mesh", "Sphere", *usd_shapes.KINDS):
            model.warn(f"prims of the type {kind} are left out", name)
            return
        subsets = UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets() if kind == "Mesh" else []
        materials = [self._material(each, prim) for each in (prim, *(subset.GetPrim() for subset in subsets))]
        is_deformed = self._skeletons.is_bound(prim)
        shared = prim.GetPrimInPrototype() if prim.IsInstanceProxy() and not is_deformed else prim
        key = shared.GetPath(), *materials
        if kind == "Sphere":
            place = place.then(scaling(UsdGeom.Sphere(prim).GetRadiusAttr().Get(self._time)))
            if key not in self._shapes:
                self._shapes[key] = model.add_sphere(materials[0])
        elif key not in self._shapes or is_deformed:
            if kind == "Mesh":
                mesh = MeshReader(prim, model, self._time).read(materials, subsets)
            else:
                mesh = usd_shapes.mesh_of_shape(prim, materials[0], self._time)
            if is_deformed and place.matrix.ndim == 2:
                self._skeletons.deform(prim, mesh)
                place = Place(np.eye(4)) if "skin" in mesh.more else place
            self._shapes[key] = model.add_mesh(mesh, name)
        model.add_object(name, self._shapes[key], place)

    def _material(self, prim: Any, gprim: Any) -> Material:
        binding = UsdShade.MaterialBindingAPI(prim)
        bound = (
            binding.ComputeBoundMaterial(UsdShade.Tokens.full)[0]
            or binding.ComputeBoundMaterial(UsdShade.Tokens.preview)[0]
        )
        if bound:
            source = bound.GetPrim()
            # The inputs of an instance's own material may differ, but not those of one within it.
            key = (source.GetPrimInPrototype() if source.IsInstanceProxy() else source).GetPath()
            if key not in self._materials:
                self._materials[key] = read_material(bound, self._model, self._time)
            material = self._materials[key]
            if material and (material.color_name is None or gprim.IsA(UsdGeom.Mesh)):
                return material
        return self._displayed(gprim)

    def _displayed(self, gprim: Any) -> Material:
        """Of its display colour and opacity."""
        primvars = [
            UsdGeom.PrimvarsAPI(gprim).FindPrimvarWithInheritance(name) for name in ("displayColor", "displayOpacity")
        ]
        colors, opacities = (each.ComputeFlattened(self._time) if each else None for each in primvars)
        if colors and len(colors) > 1 and gprim.IsA(UsdGeom.Mesh):
            return self._colored
        if not colors and not opacities:
            return self._default
        key = (
            np.ravel(colors)[:3].tolist() if colors else [0.5] * 3,
            float(np.ravel(opacities)[0]) if opacities else 1.0,
        )
        if not (material := self._materials.get(repr(key))):
            material = self._materials[repr(key)] = plain("display color", constant(key[0]), constant(key[1]))
        return material
