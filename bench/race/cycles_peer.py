"""Serves Cycles renders of a scene, in Blender 3.4 to 5.0: ... cycles_peer.py -- SCENE.

There is no denoiser unless the setting asks for it.
"""

import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

sys.path.insert(0, str(Path(__file__).parent))
import pbrt_subset
from cycles_render import configure, render_image
from images import Array
from racers import DENOISED
from serving import serve

began = time.perf_counter()
source = pbrt_subset.load(Path(sys.argv[-1]))
width, height = source.size
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene


def add(data: Any) -> Any:
    placed = bpy.data.objects.new(data.name, data)
    scene.collection.objects.link(placed)
    return placed


def make_material(params: pbrt_subset.Parameters, emission: list[float] | None) -> Any:
    made = bpy.data.materials.new("material")
    made.use_nodes = True
    tree = made.node_tree

    def node(kind: str, operation: str = "", **inputs: Any) -> Any:
        new = tree.nodes.new("ShaderNode" + kind)
        if operation:
            new.operation = operation
        if kind == "BsdfGlass":
            new.distribution = "GGX"
        for key, value in inputs.items():
            socket = new.inputs[int(key[1:]) if key[0] == "_" else key.replace("_", " ")]
            if isinstance(value, bpy.types.NodeSocket):
                tree.links.new(value, socket)
            else:
                socket.default_value = (*value, 1) if socket.type == "RGBA" else value
        return new.outputs["Backfacing" if kind == "NewGeometry" else 0]

    def color(key: str) -> Any:
        value = params.get(key, [0.5] * 3)
        if not isinstance(value[0], str):
            return value
        texture = node("TexImage")
        texture.node.image = bpy.data.images.load(str(source.textures[value[0]]), check_existing=True)
        return texture

    def under_a_coat(albedo: Any) -> Any:
        """pbrt's coat sends 60% of the light back down, which darkens the base; Principled leaves that out."""
        if isinstance(albedo, list):
            return [a / (2.8 - 1.6 * a) for a in albedo]
        divisor = node("VectorMath", "MULTIPLY_ADD", _0=albedo, _1=(-1.6,) * 3, _2=(2.8,) * 3)
        return node("VectorMath", "DIVIDE", _0=albedo, _1=divisor)

    kind, roughness = params["type"][0], math.sqrt(pbrt_subset.alpha_of(params))
    if emission:
        shader = node("Emission", Color=emission, Strength=node("Math", "SUBTRACT", _0=1, _1=node("NewGeometry")))
    elif kind == "coateddiffuse":
        shader = node("BsdfPrincipled", Base_Color=under_a_coat(color("reflectance")), Roughness=roughness)
    elif kind == "conductor":
        facing: Any = (0.96, 0.95, 0.93)  # Silver, the one metal that the scenes name.
        if not isinstance(params["eta"][0], str):
            eta, k = np.array(params["eta"]), np.array(params["k"])
            facing = ((eta - 1) ** 2 + k**2) / ((eta + 1) ** 2 + k**2)
        shader = node("BsdfPrincipled", Base_Color=facing, Metallic=1, Roughness=roughness)
        shader.node.distribution = "GGX"  # As in pbrt, light that meets a second facet is lost.
    elif kind == "dielectric":
        shader = node("BsdfGlass", Color=(1, 1, 1), Roughness=roughness, IOR=params.get("eta", [1.5])[0])
    else:
        shader = node("BsdfDiffuse", Color=color("reflectance"))
        if kind == "diffusetransmission":
            shader = node("AddShader", _0=shader, _1=node("BsdfTranslucent", Color=color("transmittance")))
    tree.links.new(shader, tree.nodes["Material Output"].inputs[0])
    return made


def add_round_lamp(shape: pbrt_subset.Mesh, emission: list[float], placed: Any) -> None:
    """Cycles samples a round lamp far better than a glowing mesh, which stays for the camera to see."""
    lamp = bpy.data.lights.new("lamp", "POINT")
    lamp.shadow_soft_size, lamp.color = shape.radius, np.divide(emission, max(emission))
    lamp.energy = (2 * math.pi * shape.radius) ** 2 * max(emission)
    if hasattr(lamp, "use_soft_falloff"):
        lamp.use_soft_falloff = False
    add(lamp).location = shape.state.matrix[:3, 3]
    placed.visible_diffuse = placed.visible_glossy = placed.visible_transmission = placed.visible_shadow = False
    settings = placed.data.materials[0].cycles
    if hasattr(settings, "emission_sampling"):
        settings.emission_sampling = "NONE"
    else:
        settings.sample_as_light = False


def add_mesh(shape: pbrt_subset.Mesh) -> None:
    emission = shape.state.emission
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(shape.points.tolist(), [], shape.faces.tolist())
    if shape.uvs is not None:
        mesh.uv_layers.new().data.foreach_set("uv", shape.uvs[shape.faces].ravel())
    normals = None if emission else shape.normals
    mesh.polygons.foreach_set("use_smooth", [normals is not None] * len(shape.faces))
    if normals is not None:
        if hasattr(mesh, "use_auto_smooth"):
            mesh.use_auto_smooth = True
        mesh.normals_split_custom_set_from_vertices(normals.tolist())
    mesh.materials.append(make_material(source.materials[shape.state.material], emission))
    placed = add(mesh)
    if emission and shape.radius:
        add_round_lamp(shape, emission, placed)
    elif emission and hasattr(mesh.materials[0].cycles, "emission_sampling"):
        mesh.materials[0].cycles.emission_sampling = "FRONT"


def add_far_lights() -> None:
    scene.world = bpy.data.worlds.new("world")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    background = tree.nodes["Background"].inputs[0]
    background.default_value = (0, 0, 0, 1)
    for light in source.suns:
        sun = bpy.data.lights.new("sun", "SUN")
        sun.energy, sun.angle = light["L"][0], 0
        add(sun).rotation_euler = (Vector(light["from"]) - Vector(light["to"])).to_track_quat("Z", "Y").to_euler()
    if source.sky is not None:
        sky = tree.nodes.new("ShaderNodeTexEnvironment")
        sky.image = bpy.data.images.new("sky", source.sky.shape[1], source.sky.shape[0], float_buffer=True)
        sky.image.pixels.foreach_set(np.dstack([source.sky, np.ones(source.sky.shape[:2], "f4")]).ravel())
        tree.links.new(sky.outputs[0], background)


def add_camera() -> None:
    camera = bpy.data.cameras.new("camera")
    camera.sensor_fit = "VERTICAL" if height <= width else "HORIZONTAL"
    camera.sensor_width = camera.sensor_height = 36
    camera.lens, camera.clip_start = 18 / math.tan(math.radians(source.fov) / 2), 1e-3
    scene.camera = add(camera)
    scene.camera.matrix_world = Matrix((source.camera_to_world @ np.diag([1, 1, -1, 1])).tolist())


def render(setting: str, spp: int, seed: int) -> tuple[Array, float]:
    scene.cycles.use_denoising = setting.endswith(DENOISED)
    if len(SETTINGS) > 1:
        scene.cycles.use_light_tree, scene.cycles.use_guiding = "tree" in setting, "guided" in setting
    return render_image(scene, spp, seed)


SETTINGS = ["plain", "tree", "guided", "guided-tree"] if hasattr(scene.cycles, "use_light_tree") else ["plain"]

for each in source.meshes:
    add_mesh(each)
add_far_lights()
add_camera()
configure(scene, source.size, source.depth)
serve(".".join(map(str, bpy.app.version)), time.perf_counter() - began, SETTINGS, render)
