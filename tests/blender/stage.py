"""Builds small scenes in Blender, and renders them with either engine. Images have the top row first."""

import tempfile

import bpy
import numpy as np
import OpenEXR

import glimt.blender


def new_scene(size=48, samples=32):
    """Empty and black, with Cycles set to give the truth."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    glimt.blender.register()
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = np.broadcast_to(size, 2)
    scene.glimt.samples, scene.glimt.use_denoising = samples, False
    cycles = scene.cycles
    cycles.samples, cycles.use_denoising, cycles.use_adaptive_sampling = 2 * samples, False, False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = 32
    cycles.volume_bounces = 32
    cycles.pixel_filter_type, cycles.filter_width = "GAUSSIAN", 2
    return scene


def place(data, location=(0, 0, 0), rotation=(0, 0, 0), **settings):
    placed = bpy.data.objects.new(data.name if data else "Empty", data)
    bpy.context.scene.collection.objects.link(placed)
    placed.location, placed.rotation_euler = location, np.radians(rotation)
    return configure(placed, **settings)


def configure(thing, **settings):
    for name, value in settings.items():
        setattr(thing, name, value)
    return thing


def camera(location=(0, -6, 3), rotation=(65, 0, 0), **settings):
    bpy.context.scene.camera = place(configure(bpy.data.cameras.new("Camera"), **settings), location, rotation)
    return bpy.context.scene.camera


def light(kind, location=(2, -2, 4), rotation=(25, 20, 0), **settings):
    return place(configure(bpy.data.lights.new(kind.title(), kind), **settings), location, rotation)


def primitive(kind, material=None, *, smooth=False, **keys):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**keys)
    made = bpy.context.object
    if smooth:
        made.data.shade_smooth()
    if material:
        made.data.materials.append(material)
    return made


def ball(material, subdivisions=4, **keys):
    """An icosphere. A UV sphere's faces come in another order on each run, which changes the noise."""
    return primitive("ico_sphere", material, subdivisions=subdivisions, **keys)


class Node:
    """A node to be. Keys in lower case are its settings, and the others its inputs: `_1` is the second."""

    def __init__(self, kind, output=0, **keys):
        self.kind, self.output, self.keys = kind, output, keys

    def add_to(self, tree, prefix="ShaderNode"):
        node = tree.nodes.new(self.kind if "Node" in self.kind else prefix + self.kind)
        for key, value in self.keys.items():
            if key == "then":
                value(node)
            elif key[0].islower():
                setattr(node, key, value() if callable(value) else value)
            else:
                feed(tree, node.inputs[int(key[1:]) if key[0] == "_" else key.replace("_", " ")], value, prefix)
        return node.outputs[self.output]


def feed(tree, socket, value, prefix="ShaderNode"):
    if isinstance(value, Node):
        value = value.add_to(tree, prefix)
    if isinstance(value, bpy.types.NodeSocket):
        tree.links.new(value, socket)
    else:
        socket.default_value = (*np.broadcast_to(value, 3), 1) if socket.type == "RGBA" else value


def wire(owner, output, **inputs):
    owner.node_tree.nodes.clear()
    end = owner.node_tree.nodes.new("ShaderNode" + output)
    for name, value in inputs.items():
        feed(owner.node_tree, end.inputs[name], value)
    return owner


def material(surface=None, name="Material", **inputs):
    return wire(bpy.data.materials.new(name), "OutputMaterial", **({"Surface": surface} if surface else {}), **inputs)


def world(color=1.0, **inputs):
    surface = Node("Background", Color=color)
    bpy.context.scene.world = wire(bpy.data.worlds.new("World"), "OutputWorld", **({"Surface": surface} | inputs))
    return bpy.context.scene.world


def image(pixels, is_float=False, is_data=False):
    """A packed one, of rows from the bottom."""
    made = bpy.data.images.new(
        "Image", pixels.shape[1], pixels.shape[0], alpha=True, float_buffer=is_float, is_data=is_data
    )
    rgba = np.ones((*pixels.shape[:2], 4), np.float32)
    rgba[..., : pixels.shape[2]] = pixels
    made.pixels.foreach_set(rgba.ravel())
    made.pack()
    return made


def read_layers(path):
    """The passes of a multilayer EXR file by their names, and its attributes."""
    layers, attributes = {}, {}
    for part in OpenEXR.File(str(path), separate_channels=True).parts:
        attributes |= part.header
        for name, channel in part.channels.items():
            layers.setdefault(name.split(".")[-2], {})[name.split(".")[-1]] = channel.pixels
    in_order = {name: sorted(own, key="RGBUVAXYZrgba".index) for name, own in layers.items()}
    return {name: np.dstack([own[key] for key in in_order[name]]) for name, own in layers.items()}, attributes


def render_layers(engine="GLIMT"):
    output = bpy.context.scene.render
    output.engine, output.image_settings.media_type = engine, "MULTI_LAYER_IMAGE"
    output.image_settings.color_depth, output.image_settings.exr_codec = "32", "NONE"
    with tempfile.TemporaryDirectory() as folder:
        output.filepath = f"{folder}/image.exr"
        bpy.ops.render.render(write_still=True)
        return read_layers(output.filepath)


def render(engine="GLIMT"):
    """RGBA."""
    return render_layers(engine)[0]["Combined"]


def blocks(pixels, side):
    rows, columns = (count // side for count in pixels.shape[:2])
    return pixels[: rows * side, : columns * side].reshape(rows, side, columns, side, -1).mean((1, 3))


def disagreement(ours, theirs, side=8):
    """The mean relative difference over blocks, in each channel."""
    ours, theirs = blocks(ours, side), blocks(theirs, side)
    return float((abs(ours - theirs) / (abs(theirs) + 0.02)).mean())


def assert_like_cycles(tolerance=0.03, side=8, notes=()):
    ours, theirs = render(), render("CYCLES")
    assert theirs[..., :3].std() > 0.005, "the scene shows nothing"
    error = disagreement(ours[..., :3], theirs[..., :3], side)
    assert error < tolerance, f"{error:.3f}, with means of {ours.mean((0, 1))} and {theirs.mean((0, 1))}"
    assert abs(blocks(ours, side) - blocks(theirs, side))[..., 3].mean() < 0.02
    assert list(glimt.blender.ui.notes) == list(notes), glimt.blender.ui.notes
