"""Each tree colours an emissive ball and floor, which Cycles renders too."""

import bpy
import numpy as np
import pytest

from glimt.blender import ui
from stage import Node, assert_like_cycles, ball, camera, image, material, new_scene, place, primitive, render

# Cycles interpolates sRGB codes and glimt their light, so the texels are small.
PIXELS = np.random.default_rng(1).random((5, 7, 4)).repeat(64, axis=0).repeat(64, axis=1)
GENERATED, UV, OBJECT = (Node("TexCoord", name) for name in ("Generated", "UV", "Object"))
X, Y = (Node("SeparateXYZ", axis, Vector=GENERATED) for axis in "XY")
NOISE = Node("TexNoise", "Color", Scale=3)


def picture(output="Color", is_float=False, **keys):
    return Node(
        "TexImage", output, image=lambda: image(PIXELS if output == "Alpha" else PIXELS[..., :3], is_float), **keys
    )


def mapped(vector, **keys):
    return Node("Mapping", Vector=vector, **keys)


def bend_ramp(node):
    node.color_ramp.elements.new(0.4).color = (1, 0.1, 0.3, 1)


def bend_curves(node):
    node.mapping.curves[0].points.new(0.3, 0.7)
    node.mapping.curves[-1].points.new(0.6, 0.4)
    node.mapping.update()


def doubling_group():
    group = bpy.data.node_groups.new("Group", "ShaderNodeTree")
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Color", in_out=side, socket_type="NodeSocketColor")
    doubled = Node("VectorMath", operation="SCALE", _0=Node("NodeReroute", _0=Node("NodeGroupInput")), Scale=2)
    group.links.new(doubled.add_to(group), group.nodes.new("NodeGroupOutput").inputs[0])
    return group


TREES = {
    "image": picture(),
    "float image": picture(is_float=True, interpolation="Closest"),
    "alpha": picture("Alpha"),
    "mapped image": picture(Vector=mapped(UV, Location=(0.2, 0.1, 0), Rotation=(0, 0, 0.5), Scale=(2, -1, 1))),
    "sheared image": picture(
        extension="MIRROR", Vector=mapped(UV, vector_type="TEXTURE", Rotation=(0, 0, 1), Scale=(0.3, 1, 1))
    ),
    "clipped image": picture(extension="CLIP", Vector=mapped(UV, Scale=(2, 2, 1))),
    "box": picture(projection="BOX", Vector=GENERATED),
    "sphere": picture(projection="SPHERE", Vector=GENERATED),
    "tube": picture(projection="TUBE", Vector=GENERATED),
    "environment": Node("TexEnvironment", image=lambda: image(PIXELS[..., :3])),
    "checker": Node(
        "TexChecker", Vector=mapped(OBJECT, Location=(0, 0, 0.1), Scale=(0.3,) * 3), Color1=(1, 0.2, 0.1), Scale=3
    ),
    "noise": Node("TexNoise", Scale=4, Detail=2.5, Roughness=0.7),
    "distorted noise": Node("TexNoise", "Color", Scale=3, Distortion=1.5),
    "2D noise": Node("TexNoise", "Color", noise_dimensions="2D", Vector=UV, Distortion=0.5),
    **{f"voronoi {name}": Node("TexVoronoi", name, Scale=3) for name in ("Distance", "Color", "Position")},
    "voronoi F2": Node("TexVoronoi", feature="F2", normalize=True, Scale=3, Randomness=0.7),
    "voronoi edge": Node("TexVoronoi", feature="DISTANCE_TO_EDGE", Scale=3),
    "2D voronoi": Node("TexVoronoi", voronoi_dimensions="2D", Scale=3),
    "bands": Node("TexWave", bands_direction="DIAGONAL", Scale=1, Distortion=4),
    "rings": Node("TexWave", wave_type="RINGS", rings_direction="Z", wave_profile="TRI", Scale=1),
    "saw": Node("TexWave", wave_profile="SAW", Scale=1, Phase_Offset=1),
    "brick": Node("TexBrick", Color2=0.8, Scale=1.5, Mortar_Size=0.04),
    **{
        kind: Node("TexGradient", gradient_type=kind)
        for kind in ("QUADRATIC", "EASING", "DIAGONAL", "SPHERICAL", "RADIAL")
    },
    "ramp": Node("ValToRGB", _0=NOISE, then=bend_ramp),
    "curves": Node("RGBCurve", Color=GENERATED, then=bend_curves),
    "hue": Node("HueSaturation", Hue=0.3, Saturation=1.5, Value=0.7, Color=GENERATED),
    "contrast": Node(
        "BrightContrast", _1=0.1, Contrast=0.6, Color=Node("Gamma", Gamma=2, Color=Node("Invert", Color=GENERATED))
    ),
    "map range": Node("MapRange", interpolation_type="SMOOTHERSTEP", _0=X, _1=0.2, _2=0.8, _3=0.1),
    "channels": Node(
        "CombineColor", mode="HSV", _0=X, _1=Node("SeparateColor", 2, Color=NOISE), _2=Node("RGBToBW", Color=GENERATED)
    ),
    "blackbody": Node("Blackbody", Temperature=Node("Math", operation="MULTIPLY_ADD", _0=X, _1=6000, _2=2500)),
    "normal": Node(
        "VectorMath", operation="ABSOLUTE", _0=Node("VectorRotate", Angle=1, Vector=Node("NewGeometry", "Normal"))
    ),
    "position": Node("VectorMath", operation="FRACTION", _0=Node("VectorMath", _0=Node("NewGeometry"), _1=(0, 0, 0.5))),
    "another object's axes": Node(
        "TexGradient", Vector=Node("TexCoord", "Object", object=lambda: place(None, (-1, 0, 0), (0, 0, 30)))
    ),
    "object colour": Node("MixRGB", _1=Node("ObjectInfo", "Color"), _2=GENERATED),
    "attribute": Node("VertexColor", layer_name="Paint"),
    "second uv map": picture(Vector=Node("UVMap", uv_map="Other")),
    "group": Node("Group", node_tree=doubling_group, Color=GENERATED),
    "muted": Node("Invert", Color=GENERATED, mute=True),
}


def stage_with(color):
    new_scene(samples=32)
    camera()
    paint = material(Node("Emission", Color=color))
    sphere = ball(paint, smooth=True, radius=1.3, location=(0.2, 0, 0.6), rotation=(0.3, 0.2, 0.5))
    sphere.color = (1, 0, 0, 1)
    for mesh in (sphere.data, primitive("plane", paint, size=7).data):
        points = np.array([mesh.vertices[loop.vertex_index].co for loop in mesh.loops])
        colors = np.column_stack([abs(points) % 1, np.ones(len(points))])
        mesh.color_attributes.new("Paint", "BYTE_COLOR", "CORNER").data.foreach_set("color", colors.ravel())
        mesh.uv_layers.new(name="Other").uv.foreach_set("vector", points[:, :2].ravel() / 4)


@pytest.mark.parametrize("name", TREES)
def test_a_tree_gives_cycles_colours(name):
    stage_with(TREES[name])
    assert_like_cycles(0.015, side=4)


def enum_of(kind, name):
    return [item.identifier for item in getattr(bpy.types, kind).bl_rna.properties[name].enum_items]


def assert_strips_like_cycles(trees):
    new_scene((8 * len(trees), 32), samples=2)
    camera((0, 0, 1), (0, 0, 0), type="ORTHO", ortho_scale=len(trees), sensor_fit="HORIZONTAL")
    for index, tree in enumerate(trees.values()):
        shown = Node("VectorMath", operation="MINIMUM", _0=Node("VectorMath", _0=tree, _1=(4, 4, 4)), _1=(9, 9, 9))
        primitive(
            "plane", material(Node("Emission", Color=shown)), size=1, location=(index + (1 - len(trees)) / 2, 0, 0)
        ).scale.y = 4
    ours, theirs = (render(engine)[..., :3].reshape(32, -1, 8, 3)[:, :, 2:6].mean(2) for engine in ("GLIMT", "CYCLES"))
    errors = np.median(abs(ours - theirs).max(axis=2), axis=0)
    assert [name for name, error in zip(trees, errors, strict=True) if error > 0.02] == []


SIGNED = Node("Math", operation="MULTIPLY_ADD", _0=Y, _1=1.9, _2=-0.9)


def test_every_operation_on_numbers():
    trees = {
        name: Node("Math", operation=name, _0=SIGNED, _1=0.4, _2=0.3) for name in enum_of("ShaderNodeMath", "operation")
    }
    trees["DEGREES"] = Node("Math", operation="DEGREES", _0=Node("Math", operation="DIVIDE", _0=Y, _1=50))
    assert_strips_like_cycles(trees)


def test_every_operation_on_vectors():
    vector = Node("CombineXYZ", X=SIGNED, Y=Y, Z=0.3)
    trees = {}
    for name in {*enum_of("ShaderNodeVectorMath", "operation")} - {"REFRACT"}:
        output = "Value" if name in ("DOT_PRODUCT", "DISTANCE", "LENGTH") else "Vector"
        trees[name] = Node("VectorMath", output, _0=vector, _1=(0.4, 2, 0.7), _2=(0.1, -0.5, 0.2), operation=name)
    assert_strips_like_cycles(trees)


def test_every_blend_of_colours():
    first = Node("CombineXYZ", X=Y, Y=0.3, Z=0.8)
    keys = {"_0": 0.7, "_6": first, "_7": (0.2, 0.9, 0.6)}
    names = enum_of("ShaderNodeMix", "blend_type")
    assert_strips_like_cycles({name: Node("Mix", 2, data_type="RGBA", blend_type=name, **keys) for name in names})


def test_a_node_that_is_not_carried_over_is_listed_by_material_and_passes_its_colour_on():
    stage_with(Node("AmbientOcclusion", Color=(0.1, 0.2, 0.9)))
    assert render()[24, 24, :3] == pytest.approx([0.1, 0.2, 0.9], abs=1e-4)
    assert ui.notes == {'material "Material"': ["Ambient Occlusion: the node is not carried over"]}


def test_a_tree_that_doubles_at_each_step_is_cut_short_with_a_note():
    stage_with(0.5)
    tree = bpy.data.materials[0].node_tree
    socket = NOISE.add_to(tree)
    for _ in range(40):
        socket = Node("Math", operation="MINIMUM", _0=socket, _1=socket).add_to(tree)
    tree.links.new(socket, tree.nodes["Emission"].inputs[0])
    assert np.isfinite(render()).all()
    assert "too many nodes" in ui.notes['material "Material"'][0]
