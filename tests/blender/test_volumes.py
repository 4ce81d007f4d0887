"""Volume objects and the world's volume, each against Cycles. Volumes in meshes are in test_materials.py."""

import bpy
import numpy as np
import pytest

import glimt.blender
from stage import (
    Node,
    assert_like_cycles,
    camera,
    configure,
    light,
    material,
    new_scene,
    place,
    primitive,
    render,
    world,
)


def write_ball(path, radius=1.0):
    """Its density falls from the middle. Its flame is in the upper half, and its temperature is 1 in the core."""
    bpy.utils.expose_bundled_modules()
    import openvdb

    x, y, z = np.meshgrid(*[np.arange(-16, 17, dtype="f4") / 16 / radius] * 3, indexing="ij")
    density = np.maximum(1 - x * x - y * y - z * z, 0)
    grids = []
    for name, values in {
        "density": density,
        "flame": density * (z > 0),
        "temperature": np.minimum(4 * density, 1),
    }.items():
        grids.append(configure(openvdb.FloatGrid(), name=name, transform=openvdb.createLinearTransform(1 / 16)))
        grids[-1].copyFromArray(values, (-16, -16, -16))
    openvdb.write(str(path), grids)
    return str(path)


@pytest.fixture
def scene():
    made = new_scene(size=32)
    made.cycles.volume_biased = True  # Otherwise it spends seconds on an octree.
    camera(lens=80)
    light("AREA", energy=200, size=3)
    primitive("plane", material(Node("BsdfDiffuse", Color=Node("TexChecker", Scale=8))), size=10, location=(0, 0, -1.2))
    return made


@pytest.fixture
def smoke(scene, tmp_path):
    world(0.3)
    return place(configure(bpy.data.volumes.new("Smoke"), filepath=write_ball(tmp_path / "ball.vdb")))


def times(grid, factor):
    return Node("Math", operation="MULTIPLY", _0=grid, _1=factor)


SHADERS = {
    "no material": None,
    "principled": Node("VolumePrincipled", Color=(0.9, 0.5, 0.2), Density=4),
    "another grid": Node("VolumePrincipled", Density=4, Density_Attribute="flame"),
    "attribute": Node(
        "VolumeScatter", Color=(0.2, 0.5, 0.9), Density=times(Node("Attribute", "Fac", attribute_name="density"), 4)
    ),
    "flames": Node(
        "VolumePrincipled", Emission_Color=(1, 0.4, 0.1), Emission_Strength=times(Node("VolumeInfo", "Flame"), 2)
    ),
    "flames alone": Node("Emission", Strength=Node("VolumeInfo", "Flame")),
}


@pytest.mark.parametrize("name", SHADERS)
def test_a_volume_object(smoke, name):
    if SHADERS[name]:
        smoke.data.materials.append(material(Volume=SHADERS[name]))
    assert_like_cycles()


@pytest.mark.parametrize("space", ["OBJECT", "WORLD"])
def test_a_scaled_volume_object(smoke, space):
    smoke.data.materials.append(material(Volume=SHADERS["flames"]))
    smoke.scale, smoke.rotation_euler.y, smoke.data.render.space = (0.3, 2.5, 1), 0.5, space
    assert_like_cycles()


@pytest.mark.parametrize("kelvin", [1500, 2000])
def test_a_fire(smoke, kelvin):
    smoke.data.materials.append(
        material(name="Fire", Volume=Node("VolumePrincipled", Blackbody_Intensity=1, Temperature=kelvin))
    )
    assert_like_cycles()


def test_a_sequence_shows_the_frames_file(scene, smoke, tmp_path):
    paths = [write_ball(tmp_path / f"ball{frame}.vdb", frame / 2) for frame in (1, 2)]
    scene.glimt.samples, still = 1, []
    for smoke.data.filepath, smoke.hide_render in [(paths[1], False), (paths[1], True)]:
        still.append(render())
    smoke.hide_render = False
    configure(smoke.data, filepath=paths[0], is_sequence=True, frame_duration=2)
    for frame, expected in zip((2, 3), still, strict=True):
        scene.frame_set(frame)
        assert (render() == expected).all()


def test_what_a_volume_loses_is_listed(scene, smoke):
    scene.glimt.samples = 1
    smoke.data.materials.append(
        material(None, "Squared", Volume=Node("VolumePrincipled", Density=Node("VolumeInfo", "Density")))
    )
    place(bpy.data.volumes.new("No file"))
    primitive("cube", material(Node("BsdfPrincipled", Alpha=0.5), "Half clear", Volume=Node("VolumeScatter")))
    render()
    assert set(glimt.blender.ui.notes) == {'material "Squared"', 'object "No file"', 'material "Half clear"'}


def test_the_worlds_volume(scene):
    world(0, Volume=Node("VolumePrincipled", Color=(0.3, 0.5, 0.7), Density=0.1))
    assert_like_cycles()
    scene.glimt.samples = 1
    light("SUN")
    render()
    assert "does not hide suns" in glimt.blender.ui.notes["world"][0]
