"""BasisCurves, as round tubes."""

from typing import Any

import numpy as np
from pxr import UsdGeom

from importer.model import Array, Model
from importer.shading import Material


def add_curves(prim: Any, material: Material, model: Model, time: Any) -> int | None:
    """None if its arrays disagree."""
    curves, name = UsdGeom.BasisCurves(prim), prim.GetName()
    points = np.array(curves.GetPointsAttr().Get(time) or [], float).reshape(-1, 3)
    counts = np.array(curves.GetCurveVertexCountsAttr().Get(time) or [], np.int64)
    basis = "linear" if curves.GetTypeAttr().Get() == "linear" else curves.GetBasisAttr().Get()
    wrap = curves.GetWrapAttr().Get()
    least = 2 if basis == "linear" or (wrap == "pinned" and basis != "bezier") else 3 if wrap == "periodic" else 4
    is_known = basis in ("linear", "bezier", "bspline", "catmullRom")
    if not is_known or not len(counts) or counts.min() < least or counts.sum() != len(points):
        model.warn("curves whose counts do not fit their points or basis are left out", name)
        return None
    if curves.GetNormalsAttr().Get(time):
        model.warn("ribbons are shown as round tubes", name)
    if curves.GetPointsAttr().ValueMightBeTimeVarying():
        model.warn("the animation of the points of curves is not played", name)

    primvars = UsdGeom.PrimvarsAPI(prim)
    given = primvars.FindPrimvarWithInheritance("widths")
    widths = given.ComputeFlattened(time) if given and given.HasValue() else curves.GetWidthsAttr().Get(time)
    tint = primvars.FindPrimvarWithInheritance(material.color_name) if material.color_name else None
    colors = tint.ComputeFlattened(time) if tint else None
    spans = _span_counts(counts, basis, wrap) + (wrap != "periodic")
    radii = _per_point(np.array(widths or [1], float)[:, None] / 2, counts, spans)
    rgb = _per_point(np.array(colors or [material.color_fallback], float).reshape(-1, 3), counts, spans)
    return model.add_curves(*_unwrapped(np.hstack([points, radii, rgb]), counts, basis, wrap), basis, material)


def _span_counts(counts: Array, basis: str, wrap: str) -> Array:
    if basis == "bezier":
        return counts // 3
    return counts - (0 if wrap == "periodic" else 1 if basis == "linear" or wrap == "pinned" else 3)


def _places(counts: Array) -> tuple[Array, Array]:
    """For each point, its strand and its index in that."""
    strands = np.repeat(np.arange(len(counts)), counts)
    return strands, np.arange(counts.sum()) - (np.cumsum(counts) - counts)[strands]


def _per_point(values: Array, counts: Array, knots: Array) -> Array:
    """By their number they are for each point, each strand or each of the strands' `knots`; or else the first is."""
    strands, indices = _places(counts)
    if len(values) == len(strands):
        return values
    if len(values) != knots.sum():
        return np.array(values[strands if len(values) == len(counts) else 0 * strands])
    place = (np.cumsum(knots) - knots)[strands] + indices / (counts[strands] - 1) * (knots[strands] - 1)
    return np.column_stack([np.interp(place, np.arange(len(values)), column) for column in values.T])


def _unwrapped(controls: Array, counts: Array, basis: str, wrap: str) -> tuple[Array, Array]:
    """With the control points that a periodic curve repeats, or that a pinned one has beyond its ends."""
    is_uniform = basis in ("bspline", "catmullRom")
    if wrap != "periodic" and not (wrap == "pinned" and is_uniform):
        return controls, counts
    longer = counts + (2 if wrap == "pinned" else 3 if is_uniform else 1)
    strands, indices = _places(longer)
    firsts, sizes = (np.cumsum(counts) - counts)[strands], counts[strands]
    if wrap == "periodic":
        return controls[firsts + indices % sizes], longer
    within = np.clip(indices - 1, 0, sizes - 1)
    return 2 * controls[firsts + within] - controls[firsts + 2 * within - (indices - 1)], longer
