"""Serves Mitsuba 3 renders of a scene: python mitsuba_peer.py SCENE.

Only the time that its kernels run is counted, not that of tracing and compiling them.
"""

import sys
import time
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np
import pbrt_subset
from images import Array
from serving import serve

Plugin = dict[str, Any]

SAMPLERS = ["independent", "multijitter", "ldsampler"]

mi.set_variant("llvm_ad_rgb")
mi.set_log_level(mi.LogLevel.Error)
began = time.perf_counter()
source = pbrt_subset.load(Path(sys.argv[-1]))


def color(value: list[Any]) -> Plugin:
    if isinstance(value[0], str):
        return {"type": "bitmap", "filename": str(source.textures[value[0]])}
    return {"type": "rgb", "value": value}


def make_bsdf(params: pbrt_subset.Parameters) -> Plugin:
    kind, alpha = params["type"][0], pbrt_subset.alpha_of(params)
    reflectance = params.get("reflectance", [0.5] * 3)

    def finished(name: str, **settings: Any) -> Plugin:
        facets = {"type": "rough" + name, "distribution": "ggx", "alpha": alpha}
        return {**(facets if alpha >= 1e-3 else {"type": name}), **settings}

    if kind == "dielectric":
        return finished("dielectric", int_ior=params.get("eta", [1.5])[0], ext_ior=1.0)
    if kind == "diffusetransmission":
        both = np.add(reflectance, params["transmittance"])
        share = float(np.sum(params["transmittance"]) / both.sum())
        return {"type": "principledthin", "base_color": color(both.tolist()), "diff_trans": 2 * share}
    if kind == "coateddiffuse":
        front = finished("plastic", diffuse_reflectance=color(reflectance), nonlinear=True, int_ior=1.5, ext_ior=1.0)
    elif kind == "conductor" and isinstance(params["eta"][0], str):
        front = finished("conductor", material=params["eta"][0].split("-")[1])
    elif kind == "conductor":
        front = finished("conductor", eta=color(params["eta"]), k=color(params["k"]))
    else:
        front = {"type": "diffuse", "reflectance": color(reflectance)}
    return {"type": "twosided", "front": front}


def make_shape(shape: pbrt_subset.Mesh, bsdf: Any) -> Any:
    parts = {"bsdf": bsdf}
    if shape.state.emission:
        parts["emitter"] = mi.load_dict({"type": "area", "radiance": color(shape.state.emission)})
    if shape.radius:
        return {"type": "sphere", "center": shape.state.matrix[:3, 3].tolist(), "radius": shape.radius, **parts}
    properties = mi.Properties()
    for name, part in parts.items():
        properties[name] = part
    has_normals, has_uvs = shape.normals is not None, shape.uvs is not None
    mesh = mi.Mesh("mesh", len(shape.points), len(shape.faces), properties, has_normals, has_uvs)
    buffers = mi.traverse(mesh)
    buffers["vertex_positions"] = mi.Float(shape.points.astype("f4").ravel())
    buffers["faces"] = mi.UInt32(shape.faces.astype("u4").ravel())
    if shape.uvs is not None:
        buffers["vertex_texcoords"] = mi.Float((shape.uvs * [1, -1] + [0, 1]).astype("f4").ravel())
    buffers.update()
    if shape.normals is not None:  # Last, since new positions make it compute normals of its own.
        lengths = np.linalg.norm(shape.normals, axis=1, keepdims=True)
        buffers["vertex_normals"] = mi.Float((shape.normals / np.maximum(lengths, 1e-30)).astype("f4").ravel())
        buffers.update()
    return mesh


def make_sensor(sampler: str) -> Plugin:
    width, height = source.size
    return {
        "type": "perspective",
        "fov": source.fov,
        "fov_axis": "smaller",
        "near_clip": 1e-3,
        "to_world": mi.ScalarTransform4f((source.camera_to_world @ np.diag([-1, 1, 1, 1])).tolist()),
        "film": {"type": "hdrfilm", "width": width, "height": height, "rfilter": {"type": "box"}},
        "sampler": {"type": sampler},
    }


def describe_scene() -> Plugin:
    bsdfs = {name: mi.load_dict(make_bsdf(params)) for name, params in source.materials.items()}
    parts = [make_shape(shape, bsdfs[shape.state.material]) for shape in source.meshes]
    for sun in source.suns:
        direction = np.subtract(sun["to"], sun["from"]).tolist()
        parts.append({"type": "directional", "direction": direction, "irradiance": color(sun["L"])})
    if source.sky is not None:
        z_up = mi.ScalarTransform4f([[0, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
        parts.append({"type": "envmap", "bitmap": mi.Bitmap(source.sky[::-1].copy()), "to_world": z_up})
    integrator = {"type": "path", "max_depth": source.depth + 1}
    return {"type": "scene", "integrator": integrator, **{f"part{i}": p for i, p in enumerate(parts)}}


def render(setting: str, spp: int, seed: int) -> tuple[Array, float]:
    """The setting is a sampler, or "ptracer" for the particle tracer."""
    is_particles = setting == "ptracer"
    integrator = mi.load_dict({"type": setting, "max_depth": source.depth + 1}) if is_particles else None
    sensor = sensors["independent" if is_particles else setting]
    with dr.scoped_set_flag(dr.JitFlag.KernelHistory):
        image = np.array(mi.render(scene, sensor=sensor, integrator=integrator, spp=spp, seed=seed))
    return image, sum(kernel["execution_time"] for kernel in dr.kernel_history()) / 1000


description = describe_scene()
converting = time.perf_counter() - began
scene = mi.load_dict(description)
sensors = {sampler: mi.load_dict(make_sensor(sampler)) for sampler in SAMPLERS}
serve(mi.__version__, converting, SAMPLERS, render)
