import numpy as np
import pytest

from estimates import assert_mean
from gltf_files import SQUARE, Gltf, animate, bending_triangle
from meshes import ball
from support import FACING_DOWN, film, floor, from_above, keys, lamp, orthographic, quad, sky, sphere, turn

RAMP = (np.arange(8) + 0.5) / 8


def strip(*objects, **camera):
    """Eight pixels over x from 0 to 8, with the shutter open for a second."""
    return {
        "image": film(8, 1, spp=2048, shutter=1),
        "camera": orthographic([4, 0, 5], [4, 0, 0], height=1) | camera,
        "materials": {"lamp": lamp()},
        "objects": list(objects),
    }


def sliding_card(glimt, kind):
    """Its right edge goes from x = 0 to 8."""
    if kind == "morph":
        file = Gltf()
        mesh = file.square({"emissiveFactor": [1, 1, 1]}, POSITION=np.array(SQUARE) - [1, 0, 0])
        file["meshes"][mesh]["primitives"][0]["targets"] = [
            {"POSITION": file.accessor([[0, 0, 0], [8, 0, 0], [8, 0, 0], [0, 0, 0]])}
        ]
        animate(file, file.node(mesh), "weights", [0, 1], times=(0, 1))
        return {"file": file.save(glimt)}
    shape = {"quad": quad(half_side=20), "box": {"shape": "box", "scale": [20, 20, 1]}}[kind]
    return shape | {"material": "lamp", "keyframes": keys("translate", [-20, 0, 0], [-12, 0, 0])}


@pytest.mark.parametrize("accel", ["bvh", "embree", "brute"])
@pytest.mark.parametrize("kind", ["quad", "box", "morph"])
def test_an_edge_that_slides_leaves_a_ramp(glimt, kind, accel):
    assert np.allclose(glimt.render(strip(sliding_card(glimt, kind)), "--accel", accel)[0, :, 0], 1 - RAMP, atol=0.01)


def test_a_camera_that_slides_leaves_a_ramp(glimt):
    scene = strip(quad([-20, 0, 0], 20, material="lamp"))
    scene["camera"] = {"type": "orthographic", "height": 1, "keyframes": keys("position", [4, 0, 5], [-4, 0, 5])}
    assert np.allclose(glimt.render(scene)[0, :, 0], 1 - RAMP, atol=0.01)


def test_the_shutter_opens_at_the_moment_and_data_passes_are_of_its_opening(glimt):
    layers = glimt.layers(strip(sliding_card(glimt, "quad")), "--at", 0.25, "--shutter", 0.5, "--pass", "id,alpha")
    assert np.allclose(layers["color"][0, :, 0], np.clip(1.5 - 2 * RAMP, 0, 1), atol=0.01)
    assert np.allclose(layers["alpha"][0, :, 0], layers["color"][0, :, 0], atol=1e-4)
    assert list(layers["id"].ravel()) == [1, 1, 0, 0, 0, 0, 0, 0]


def test_a_turning_blade_follows_its_arc(glimt):
    """A quadrant that turns three times round covers each point within its reach for a quarter of the time."""
    spin = keys("rotate", *(turn([0, 0, 1], 120 * i % 360) for i in range(10)), step=1 / 9)
    scene = strip({"children": [quad([4.2, 4.2, 0], 4.2, material="lamp")], "keyframes": spin})
    assert np.allclose(glimt.render(scene), 0.25, atol=0.015)


@pytest.mark.parametrize("shape", [sphere(radius=0.5), ball(24) | {"scale": 0.5}], ids=["sphere", "mesh"])
def test_a_moving_lamp_lights_from_where_it_is(glimt, shape):
    """A ball of radius r at height h gives the floor the radiance 0.5 (r / h)^2, whose mean over 1 to 3 is 1/24."""
    scene = {
        "image": film(16, spp=1024, shutter=1),
        "camera": from_above(0.2, height=0.001),
        "materials": {"lamp": lamp()},
        "objects": [floor(), shape | {"material": "lamp", "keyframes": keys("translate", [0, 1, 0], [0, 3, 0])}],
    }
    assert_mean(glimt.render(scene), 1 / 24, bias=2e-4 if "radius" in shape else 0.015)


def test_a_point_light_on_a_gltf_node_moves(glimt):
    file = Gltf()
    file.light({}, type="point", intensity=1)
    animate(file, 0, "translation", [[0, 1, 0], [0, 3, 0]], times=(0, 1))
    scene = {
        "image": film(16, spp=256),
        "camera": from_above(0.2, height=0.001),
        "objects": [floor(), {"file": file.save(glimt)}],
    }
    at_the_start = glimt.render(scene, "--at", 0).mean()
    assert_mean(glimt.render(scene, "--shutter", 1), at_the_start / 3)


@pytest.fixture
def commotion(glimt):
    hop = [
        {"time": 0, "translate": [0, 0.4, 0], "rotate": 0},
        {"time": 1, "translate": [1, 1, 0], "rotate": 100, "scale": 0.5},
    ]
    return {
        "image": {"width": 33, "height": 17, "spp": 9, "shutter": 0.8},
        "camera": {"target": [0, 0.5, 0], "keyframes": keys("position", [0, 2, 5], [0.5, 2, 5])},
        "materials": {"lamp": lamp(5), "steel": {"type": "metal", "roughness": 0.2}},
        "objects": [
            floor(),
            {
                "children": [sphere([-1, 0, 0], 0.4, material="steel"), ball(2, smooth=True) | {"scale": 0.4}],
                "keyframes": hop,
            },
            {"file": bending_triangle().save(glimt), "translate": [-1, 0.1, -1]},
            quad(
                half_side=0.4, rotate=FACING_DOWN, material="lamp", keyframes=keys("translate", [0, 2, 0], [-1, 2, 1])
            ),
        ],
        "lights": [sky(0.3)],
    }


def test_blur_has_the_same_bits_however_it_is_run(glimt, commotion):
    expected = glimt.render(commotion, "--isa", "portable", "--threads", 1)
    assert np.array_equal(glimt.render(commotion, "--tile", 5), expected)
    for accel in ("embree", "brute"):
        assert (glimt.render(commotion, "--accel", accel) != expected).any(2).sum() <= 2


def test_blur_is_the_mean_of_the_moments(glimt, commotion):
    moments = [
        glimt.render(commotion, "--shutter", 0, "--at", (i + 0.5) / 30, "--spp", 64, "--seed", i) for i in range(24)
    ]
    blurred, expected = glimt.render(commotion, "--spp", 1536), np.mean(moments, 0)
    assert abs(blurred / expected - 1).mean() < 0.01
    assert abs(blurred / moments[0] - 1).mean() > 0.03


def test_pbrt_blurs_by_its_cameras_shutter(glimt):
    scene = glimt.write(
        "a.pbrt",
        """Camera "orthographic" "float screenwindow" [0 8 -.5 .5] "float shutteropen" 0.25 "float shutterclose" 0.75
        Film "rgb" "integer xresolution" 8 "integer yresolution" 1 PixelFilter "box" WorldBegin
        ActiveTransform EndTime Translate 8 0 0 ActiveTransform All
        AreaLightSource "diffuse" "rgb L" [1 1 1] "bool twosided" true
        Shape "trianglemesh" "point3 P" [0 -9 5  0 9 5  -99 0 5]""",
    )
    exposure = 0.75 - 0.25
    assert np.allclose(glimt.render(scene, "--spp", 2048)[0, :, 1] / exposure, np.clip(1.5 - 2 * RAMP, 0, 1), atol=0.01)


def test_a_turntables_sky_turns_with_the_camera_while_the_shutter_is_open(glimt):
    """A mirror ball looks the same from all round, so a quarter turn leaves no blur."""
    file = Gltf()
    mesh = ball(16, smooth=True)
    indices, mirror = file.accessor(np.ravel(mesh["triangles"]), "uint32"), {"roughnessFactor": 0}
    material = file.add("materials", pbrMetallicRoughness=mirror)
    file.node(file.mesh(POSITION=mesh["positions"], NORMAL=mesh["normals"], indices=indices, material=material))
    sky_map = glimt.write("sky.pfm", np.broadcast_to(np.linspace(0, 1, 16)[:, None], (8, 16, 3)))
    job = [file.save(glimt), "--env", sky_map, "--no-ground", "--size", "16x16", "--turntable", 24, "--at", 0]
    assert abs(glimt.render(*job, "--shutter", 0.25) - glimt.render(*job)).mean() < 0.01
