"""Shapes, lights, cameras and worlds, each against Cycles."""

import bpy
import numpy as np
import pytest

from stage import (
    Node,
    assert_like_cycles,
    ball,
    camera,
    configure,
    feed,
    image,
    light,
    material,
    new_scene,
    place,
    primitive,
    wire,
    world,
)

POLAR, AZIMUTH = np.arange(0, 91, 10), np.arange(0, 361, 20)
CANDELAS = 400 * np.cos(np.radians(POLAR)) + 200 * np.outer(np.cos(np.radians(AZIMUTH)), np.sin(np.radians(2 * POLAR)))
PROFILE = "IESNA91\nTILT=NONE\n1 -1 1 10 19 1 2 0 0 0\n1 1 0\n" + "".join(
    " ".join(f"{number:.0f}" for number in row) + "\n" for row in (POLAR, AZIMUTH, *abs(CANDELAS))
)


def paint(color):
    return material(Node("BsdfDiffuse", Color=color))


@pytest.fixture
def scene():
    """A floor and a cube, with a camera."""
    made = new_scene((64, 48))
    camera()
    primitive("plane", paint(0.6), size=12)
    primitive("cube", paint((0.7, 0.3, 0.1)), size=1, location=(-1, 1, 0.5), rotation=(0, 0, 0.5))
    return made


@pytest.fixture
def lit(scene):
    world(0.2)
    light("SUN", energy=2, angle=0.2)
    return scene


def with_profile(lamp):
    text = bpy.data.texts.new("lamp.ies")
    text.write(PROFILE)
    lamp.data.use_nodes = True
    wire(lamp.data, "OutputLight", Surface=Node("Emission", Strength=Node("TexIES", ies=text)))


LIGHTS = {
    "point": lambda: light("POINT", energy=400, color=(1, 0.8, 0.6)),
    "ball": lambda: light("POINT", energy=400, shadow_soft_size=0.6, use_soft_falloff=False),
    "soft ball": lambda: light("POINT", energy=400, shadow_soft_size=2.5, use_soft_falloff=True),
    "spot": lambda: light("SPOT", energy=900, spot_size=1, spot_blend=0.5),
    "spot ball": lambda: light("SPOT", energy=900, spot_size=1, spot_blend=0.3, shadow_soft_size=0.15),
    "wide spot": lambda: configure(light("SPOT", energy=900, spot_size=0.5, spot_blend=0.2), scale=(2, 2, 1)),
    "sun": lambda: light("SUN", energy=3, angle=0.3),
    "rectangle": lambda: configure(light("AREA", energy=200, shape="RECTANGLE", size=3, size_y=0.5), scale=(1, 2, 1)),
    "ellipse": lambda: light("AREA", energy=200, shape="ELLIPSE", size=3, size_y=1),
    "kelvin": lambda: light("POINT", energy=100, use_temperature=True, temperature=3000, exposure=2),
    "not normalised": lambda: (
        light("AREA", energy=20, size=2, normalize=False),
        light("POINT", energy=50, shadow_soft_size=0.3, normalize=False),
    ),
    "profile": lambda: with_profile(light("POINT", (0, 0, 2), (0, 0, 20), energy=5)),
    "one behind another": lambda: (light("AREA", (0, 0, 2), (0, 0, 0), energy=10, size=4), light("SUN", energy=3)),
}


@pytest.mark.parametrize("name", LIGHTS)
def test_a_light(scene, name):
    ball(material(Node("BsdfPrincipled", Metallic=1, Roughness=0.5)), smooth=True, radius=0.6, location=(1, 0, 0.6))
    LIGHTS[name]()
    assert_like_cycles()


def with_dof(lens):
    configure(lens.data.dof, use_dof=True, aperture_fstop=0.1, focus_object=bpy.data.objects["Cube"])


CAMERAS = {
    "shift": lambda: camera(lens=30, shift_x=0.2, shift_y=-0.1),
    "vertical sensor": lambda: camera(sensor_fit="VERTICAL", rotation=(60, 10, 5)),
    "orthographic": lambda: camera(type="ORTHO", ortho_scale=5, shift_x=-0.1, shift_y=0.1),
    "clipped": lambda: camera(clip_start=6.5),
    "depth of field": lambda: with_dof(camera()),
    "wide pixels": lambda: configure(bpy.context.scene.render, pixel_aspect_x=2),
    "panorama": lambda: camera((0, 0, 1), (90, 0, 20), type="PANO", panorama_type="EQUIRECTANGULAR"),
    "region": lambda: configure(
        bpy.context.scene.render,
        use_border=True,
        use_crop_to_border=True,
        border_min_x=0.21,
        border_max_y=0.8,
        border_min_y=0.1,
    ),
}


@pytest.mark.parametrize("name", CAMERAS)
def test_a_camera(lit, name):
    feed(
        bpy.data.materials[0].node_tree,
        bpy.data.materials[0].node_tree.nodes["Diffuse BSDF"].inputs[0],
        Node("TexChecker", Scale=12),
    )
    CAMERAS[name]()
    assert_like_cycles(side=4)


def test_a_fisheye(lit):
    camera((0, -2, 1.5), type="PANO", panorama_type="FISHEYE_EQUISOLID", fisheye_lens=16, fisheye_fov=6)
    assert_like_cycles(side=4, notes=['camera "Camera.001"'])


def sky_map():
    return image(np.random.default_rng(3).random((4, 8, 3)) * 2, is_float=True)


WORLDS = {
    "map": lambda: world(Node("TexEnvironment", image=sky_map)),
    "turned map": lambda: world(
        Node("TexEnvironment", image=sky_map, Vector=Node("Mapping", Vector=Node("TexCoord"), Rotation=(0.2, 0, 1)))
    ),
    "gradient": lambda: world(Node("ValToRGB", _0=Node("SeparateXYZ", "Z", Vector=Node("TexCoord")))),
    "sky": lambda: world(
        Surface=Node("Background", Color=Node("TexSky", sun_elevation=0.6, sun_rotation=2), Strength=0.02)
    ),
    "another for the camera": lambda: world(Node("MixRGB", _0=Node("LightPath"), _1=(1, 0.9, 0.7), _2=(0.1, 0.1, 0.4))),
}


@pytest.mark.parametrize("name", WORLDS)
def test_a_world(scene, name):
    camera((0, -6, 1), (90, 0, 0), lens=20)
    WORLDS[name]()
    assert_like_cycles()


def scattered(grid, end):
    """Gives the grid geometry nodes, whose output is `end` of its geometry."""
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    feed(tree, tree.nodes.new("NodeGroupOutput").inputs[0], end(Node("NodeGroupInput")), "GeometryNode")
    grid.modifiers.new("Nodes", "NODES").node_group = tree


def grid():
    return primitive("grid", paint((0.1, 0.5, 0.1)), x_subdivisions=4, y_subdivisions=4, size=3, location=(0.5, 0, 0.3))


def two_materials():
    mesh = ball(paint((0.1, 0.1, 0.8)), location=(1, 0, 1)).data
    mesh.materials.append(None)
    mesh.materials.append(paint((0.8, 0.8, 0.1)))
    mesh.polygons.foreach_set("material_index", [2 * (face.center.z > 0) for face in mesh.polygons])


def modified():
    cube = primitive("cube", paint(0.8), size=1, location=(0.5, -1, 0.6))
    configure(cube.modifiers.new("Smooth", "SUBSURF"), levels=0, render_levels=2)
    cube.modifiers.new("Array", "ARRAY")


def linked_copies():
    cube = bpy.data.objects["Cube"]
    place(cube.data, (1, 0, 0.5), scale=(-1, 0.5, 2))
    place(cube.data, (1, -2, 0.5), hide_render=True)
    other = place(cube.data, (0, -1, 0.5))
    configure(other.material_slots[0], link="OBJECT", material=paint((0.1, 0.1, 0.8)))


def collection_instances():
    things = bpy.data.collections.new("Things")
    things.objects.link(bpy.data.objects["Cube"])
    for x in (1, 2.5):
        place(None, (x, -1, 0), instance_type="COLLECTION", instance_collection=things)


def text_and_curve():
    place(configure(bpy.data.curves.new("Text", "FONT"), body="glimt", extrude=0.1), (0, -1, 0.1), (90, 0, 0))
    bpy.ops.curve.primitive_bezier_circle_add(location=(1, 1, 1))
    bpy.context.object.data.bevel_depth = 0.2


def hair_curves(shader=None):
    curves = bpy.data.hair_curves.new("Hair")
    curves.add_curves([4] * 300)
    roots = np.random.default_rng(4).random((300, 1, 3)) * [2, 2, 0] - [0, 1, 0]
    curves.attributes["position"].data.foreach_set(
        "vector", (roots + np.array([[0, 0, 0], [0, 0, 0.4], [0.1, 0, 0.8], [0.4, 0, 1]])).ravel()
    )
    curves.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", [0.015] * 1200)
    curves.materials.append(material(shader) if shader else paint((0.8, 0.7, 0.1)))
    bpy.context.scene.cycles_curves.shape = "THICK"
    place(curves)


def particles(kind):
    emitter = grid()
    settings = emitter.modifiers.new("Particles", "PARTICLE_SYSTEM").particle_system.settings
    configure(settings, type="HAIR", count=150, hair_length=1, radius_scale=0.06)
    configure(settings, render_type=kind, instance_object=bpy.data.objects["Cube"], particle_size=0.2)
    bpy.context.scene.cycles_curves.shape = "THICK"


def random_colours():
    bpy.data.objects["Cube"].active_material = paint(Node("ObjectInfo", "Random"))
    linked_copies()
    particles("OBJECT")


SHAPES = {
    "two materials": two_materials,
    "modifiers": modified,
    "linked copies": linked_copies,
    "collection instances": collection_instances,
    "text and curve": text_and_curve,
    "instances on points": lambda: scattered(
        grid(), lambda given: Node("InstanceOnPoints", Points=given, Instance=Node("MeshCone"), Scale=(0.25,) * 3)
    ),
    "point cloud": lambda: scattered(grid(), lambda given: Node("MeshToPoints", Mesh=given, Radius=0.25)),
    "curves": hair_curves,
    "hair": lambda: hair_curves(Node("BsdfHairPrincipled", model="CHIANG", parametrization="MELANIN", Melanin=0.4)),
    "particle hair": lambda: particles("PATH"),
    "particles": lambda: particles("OBJECT"),
    "random colours": random_colours,
    "flattened": lambda: configure(grid(), scale=(1, 1, 0)),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape(lit, name):
    SHAPES[name]()
    assert_like_cycles(0.04)


ROLES = {
    "holdout": lambda: configure(bpy.data.objects["Cube"], is_holdout=True),
    "holdout shader": lambda: primitive("cube", material(Node("Holdout"))),
    "hidden from the camera": lambda: configure(bpy.data.objects["Cube"], visible_camera=False),
    "shadow catcher": lambda: configure(bpy.data.objects["Plane"], is_shadow_catcher=True),
}


@pytest.mark.parametrize("name", ROLES)
def test_a_role(lit, name):
    lit.render.film_transparent = True
    ROLES[name]()
    assert_like_cycles()


@pytest.mark.parametrize("mover", ["Cube", "Camera"])
def test_motion_blur(lit, mover):
    lit.render.use_motion_blur, lit.render.motion_blur_shutter = True, 1
    for frame, x in ((0, -2), (2, 1)):
        bpy.data.objects[mover].location.x = x
        bpy.data.objects[mover].keyframe_insert("location", frame=frame)
    lit.frame_set(1)
    assert_like_cycles(side=4)
