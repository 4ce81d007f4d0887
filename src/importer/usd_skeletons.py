"""UsdSkel: skins and blend shapes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from pxr import Usd, UsdSkel

from importer.model import Array, Mesh, Model, Place, Primvar, morph, skin


def from_gf(matrix: Any) -> Array:
    """USD's are for row vectors."""
    return np.array(matrix, float).swapaxes(-1, -2)


class Skeletons:
    def __init__(self, model: Model, time: Any, place_of: Callable[[Any], Place]) -> None:
        self._model, self._time, self._place_of = model, time, place_of
        self._cache = UsdSkel.Cache()
        self._bound: dict[Any, tuple[Any, Any]] = {}
        self._joints: dict[Any, list[Place]] = {}

    def add_root(self, prim: Any) -> None:
        root, predicate = UsdSkel.Root(prim), Usd.TraverseInstanceProxies()
        self._cache.Populate(root, predicate)
        for binding in self._cache.ComputeSkelBindings(root, predicate):
            for query in binding.GetSkinningTargets():
                self._bound[query.GetPrim().GetPath()] = self._cache.GetSkelQuery(binding.GetSkeleton()), query

    def is_bound(self, prim: Any) -> bool:
        return prim.GetPath() in self._bound

    def deform(self, prim: Any, mesh: Mesh) -> None:
        """With a "skin", the mesh is in the world."""
        skeleton, query = self._bound[prim.GetPath()]
        if not len(mesh.points):
            return
        if query.HasBlendShapes() and skeleton.GetAnimQuery():
            self._blend(prim, mesh, skeleton.GetAnimQuery())
        influences = (
            query.ComputeVaryingJointInfluences(len(mesh.points), self._time) if query.HasJointInfluences() else None
        )
        joints = self._joints_of(skeleton)
        if not influences or not joints:
            return
        if order := query.GetJointOrder():
            by_name = dict(zip(skeleton.GetJointOrder(), joints, strict=True))
            joints = [by_name.get(name, joints[0]) for name in order]
        bind = from_gf(query.GetGeomBindTransform(self._time))
        indices, weights = (np.array(each).reshape(len(mesh.points), -1) for each in influences)
        mesh.skin = skin([joint.child(bind) for joint in joints], indices, weights)
        if query.GetSkinningMethod() == "dualQuaternion":
            self._model.warn("dual-quaternion skins are blended linearly")

    def _joints_of(self, skeleton: Any) -> list[Place]:
        prim, animation = skeleton.GetPrim(), skeleton.GetAnimQuery()
        if prim.GetPath() in self._joints:
            return self._joints[prim.GetPath()]
        rest, binds = (
            skeleton.ComputeJointLocalTransforms(self._time),
            skeleton.GetSkeleton().GetBindTransformsAttr().Get(),
        )
        rest = skeleton.ComputeJointLocalTransforms(Usd.TimeCode.Default()) or rest  # As glTF's skins rest.
        places: list[Place] = []
        root = self._place_of(prim)
        if rest and binds and len(rest) == len(binds) and root.matrix.ndim == 2:
            codes = animation.GetJointTransformTimeSamples() if animation else []
            codes = codes or [self._time]
            keys = np.array([from_gf(skeleton.ComputeJointLocalTransforms(code)) for code in codes])
            seconds = [code / prim.GetStage().GetTimeCodesPerSecond() for code in codes]
            for joint, parent in enumerate(skeleton.GetTopology().GetParentIndices()):
                above = places[parent] if 0 <= parent < joint else root
                places.append(self._model.animate(above, seconds, keys[:, joint], from_gf(rest[joint])))
            places = [place.child(from_gf(bind.GetInverse())) for place, bind in zip(places, binds, strict=True)]
        else:
            self._model.warn("skeletons that are incomplete, or in point instances, do not deform", prim.GetName())
        self._joints[prim.GetPath()] = places
        return places

    def _blend(self, prim: Any, mesh: Mesh, animation: Any) -> None:
        binding, order = UsdSkel.BindingAPI(prim), list(animation.GetBlendShapeOrder())
        targets: list[tuple[Array, Primvar | None]] = []
        columns = []
        for name, path in zip(
            binding.GetBlendShapesAttr().Get(), binding.GetBlendShapeTargetsRel().GetTargets(), strict=False
        ):
            shape = UsdSkel.BlendShape(prim.GetStage().GetPrimAtPath(path))
            if name not in order or not shape or not (offsets := shape.GetOffsetsAttr().Get()):
                continue
            if shape.GetAuthoredInbetweens():
                self._model.warn("the in-betweens of blend shapes are left out", name)
            points, moved = mesh.points.copy(), np.array(shape.GetPointIndicesAttr().Get() or range(len(offsets)))
            if len(moved) != len(offsets) or moved.min() < 0 or moved.max() >= len(points) or mesh.morph:
                self._model.warn("blend shapes that do not fit their mesh, or of animated points, are left out", name)
                continue
            points[moved] += np.array(offsets)
            targets.append((points, None))
            columns.append(order.index(name))
        if targets and animation.ComputeBlendShapeWeights(self._time):
            codes = animation.GetBlendShapeWeightTimeSamples()
            rest, *keys = (np.array(animation.ComputeBlendShapeWeights(code))[columns] for code in [self._time, *codes])
            seconds = [code / prim.GetStage().GetTimeCodesPerSecond() for code in codes]
            mesh.morph = morph(targets, rest, seconds, keys)
