"""Serves Cycles renders of a pickled scene from feature_scenes.py, in Blender 5: ... feature_peer.py SCENE."""

import math
import pickle
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from cycles_render import configure, render_image
from images import Array
from mathutils import Matrix, Vector
from serving import serve

began = time.perf_counter()
source = pickle.loads(Path(sys.argv[-1]).read_bytes())
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
settings = ["plain"]


def add(data: Any) -> Any:
    placed = bpy.data.objects.new(data.name, data)
    scene.collection.objects.link(placed)
    return placed


def rgb(value: Any) -> tuple[float, ...]:
    return tuple(np.broadcast_to(value, 3))


def node(tree: Any, kind: str, **inputs: Any) -> Any:
    new = tree.nodes.new("ShaderNode" + kind)
    for key, value in inputs.items():
        socket = new.inputs[int(key[1:]) if key[0] == "_" else key.replace("_", " ")]
        if isinstance(value, bpy.types.Node):
            tree.links.new(value.outputs[0], socket)
        else:
            socket.default_value = (*rgb(value), 1) if socket.type == "RGBA" else value
    return new


def surface_node(tree: Any, keys: dict[str, Any]) -> Any:
    color = keys["color"]
    if keys.get("type") == "hair":
        return node(tree, "BsdfHairPrincipled", Color=color, Roughness=keys["roughness"])
    if "diffuse_transmission" in keys:
        sides = {"_1": node(tree, "BsdfDiffuse", Color=color), "_2": node(tree, "BsdfTranslucent", Color=1)}
        return node(tree, "MixShader", _0=keys["diffuse_transmission"], **sides)
    if keys.get("type") != "principled":
        return node(tree, "BsdfDiffuse", Color=color)
    return node(
        tree,
        "BsdfPrincipled",
        Base_Color=color,
        Metallic=keys["metallic"],
        Roughness=keys["roughness"],
        Thin_Film_Thickness=keys.get("iridescence_thickness", 0),
        Thin_Film_IOR=keys.get("iridescence_ior", 1.3),
        Subsurface_Weight=keys.get("subsurface", 0),
        Subsurface_Radius=keys.get("subsurface_radius", (1, 1, 1)),
        Subsurface_Scale=4 * math.pi,  # Cycles divides its radius by that.
    )


def make_material(keys: dict[str, Any]) -> Any:
    made = bpy.data.materials.new("material")
    tree = made.node_tree
    output = tree.nodes["Material Output"]
    tree.links.new(surface_node(tree, keys).outputs[0], output.inputs["Surface"])
    if relief := keys.get("displacement"):
        heights, texture = relief["texture"], node(tree, "TexImage")
        texture.image = bpy.data.images.new("heights", *heights.shape, float_buffer=True, is_data=True)
        texture.image.pixels.foreach_set(np.repeat(heights[::-1], 4).astype("f4"))
        texture.image.alpha_mode = "NONE"
        offset = node(tree, "Displacement", Height=texture, Midlevel=0, Scale=relief["height"])
        tree.links.new(offset.outputs[0], output.inputs["Displacement"])
        made.displacement_method = "DISPLACEMENT"
    return made


def add_volume(medium: dict[str, Any]) -> Any:
    volume, made = bpy.data.volumes.new("volume"), bpy.data.materials.new("smoke")
    volume.filepath, volume.render.space = medium["file"], "WORLD"
    tree, extinction = made.node_tree, medium["scattering"] + medium["absorption"]
    shader = node(tree, "VolumePrincipled", Color=medium["scattering"] / extinction, Density=extinction)
    tree.links.clear()
    tree.links.new(shader.outputs[0], tree.nodes["Material Output"].inputs["Volume"])
    volume.materials.append(made)
    settings[:] = ["null-scattering", "ray-marching"]
    return add(volume)


def add_curves(points: Array, radius: float) -> Any:
    curves = bpy.data.hair_curves.new("curves")
    curves.add_curves([points.shape[1]] * len(points))
    curves.position_data.foreach_set("vector", points.ravel())
    curves.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", np.full(points.size // 3, radius, "f4"))
    settings[:] = ["THICK_LINEAR", "THICK", "RIBBONS"]
    return add(curves)


def add_shape(keys: dict[str, Any]) -> Any:
    if "medium" in keys:
        return add_volume(keys["medium"])
    if "points" in keys:
        return add_curves(keys["points"], keys["radius"])
    if "file" in keys:
        bpy.ops.wm.obj_import(filepath=keys["file"])
        bpy.ops.object.shade_smooth(keep_sharp_edges=False)
    elif keys["shape"] == "sphere":
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=6, radius=keys["radius"])
        bpy.ops.object.shade_smooth()
    else:
        cuts = 400 if "displacement" in source["materials"][keys["material"]] else 1
        bpy.ops.mesh.primitive_grid_add(x_subdivisions=cuts, y_subdivisions=cuts)
    return bpy.context.object


def add_object(keys: dict[str, Any]) -> None:
    placed, turn = add_shape(keys), keys.get("rotate", {"axis": (0, 0, 1), "degrees": 0})
    rotation = Matrix.Rotation(math.radians(turn["degrees"]), 3, turn["axis"])
    placed.matrix_world = Matrix.LocRotScale(keys.get("translate"), rotation, rgb(keys.get("scale", 1)))
    if "material" in keys:
        placed.data.materials.clear()
        placed.data.materials.append(make_material(source["materials"][keys["material"]]))


def add_lights_and_camera() -> None:
    sky, lamp = source["lights"]
    scene.world = bpy.data.worlds.new("world")
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (*sky["radiance"], 1)
    sun = bpy.data.lights.new("sun", "SUN")
    sun.energy, sun.angle = lamp["irradiance"], math.radians(lamp["degrees"])
    add(sun).rotation_euler = Vector(lamp["direction"]).to_track_quat("-Z", "Y").to_euler()
    view = source["camera"]
    scene.camera = add(bpy.data.cameras.new("camera"))
    scene.camera.data.angle, scene.camera.location = math.radians(view["fov"]), view["position"]
    scene.camera.rotation_euler = (
        (Vector(view["target"]) - Vector(view["position"])).to_track_quat("-Z", "Y").to_euler()
    )


def render(setting: str, spp: int, seed: int) -> tuple[Array, float]:
    if setting.isupper() and scene.cycles_curves.shape != setting:
        scene.cycles_curves.shape = setting
    if scene.cycles.volume_biased != (setting == "ray-marching"):
        scene.cycles.volume_biased = setting == "ray-marching"
    return render_image(scene, spp, seed)


for each in source["objects"]:
    add_object(each)
add_lights_and_camera()
configure(scene, (source["image"]["width"], source["image"]["height"]), source["image"]["max_depth"])
serve(".".join(map(str, bpy.app.version)), time.perf_counter() - began, settings, render)
