"""The irradiance cache takes the noise out of light with many bounces, and neither loses that light nor leaks it."""

import json

import numpy as np
import pytest

from support import FACING_DOWN, FACING_UP, film, from_above, keys, lamp, lit_room, orthographic, quad, sphere, turn

SIDE = 192


def render(glimt, scene, *flags):
    """The picture and its statistics."""
    image = glimt.render(scene, "--stats", "stats", *flags)
    return image, json.loads(glimt.bytes_of("stats"))


def in_blocks(image, side=24):
    return image.reshape(len(image) // side, side, -1, side, 3).mean((1, 3))


@pytest.mark.parametrize("depth", [3, 6, 200])
def test_a_glowing_room_has_the_sum_of_its_bounces(glimt, depth):
    albedo = np.array([0.8, 0.5, 0])
    scene = {
        "image": film(SIDE, spp=16, max_depth=depth),
        "camera": {"position": [0.2, 0.1, 0.8], "target": [-1, -0.5, -1], "fov": 80},
        "materials": {"wall": {"color": albedo.tolist(), "emission": 1}},
        "objects": [
            quad(np.roll([side, 0, 0], axis).tolist(), rotate=rotate, material="wall")
            for side, turns in {1: (-90, 90, 180), -1: (90, -90, 0)}.items()
            for axis, degrees in enumerate(turns)
            for rotate in [{"axis": [1, 0, 0] if axis == 1 else [0, 1, 0], "degrees": degrees}]
        ],
    }
    image, statistics = render(glimt, scene)
    assert statistics["irradiance_cache"]
    expected = (1 - albedo ** (depth + 1)) / (1 - albedo)
    assert np.allclose(image.mean((0, 1)), expected, rtol=0.005)
    assert np.allclose(in_blocks(image), expected, rtol=0.02)


def two_rooms(gap):
    """From within, under their ceiling. A thin wall runs along the middle, but for a door. The left one has a lamp."""
    return {
        "image": film(SIDE, spp=16),
        "camera": from_above(0.9, height=3.9),
        "materials": {"white": {"color": 0.75}, "lamp": lamp(40)},
        "objects": [
            {"shape": "box", "scale": [2, 1, 2], "material": "white"},
            {
                "shape": "box",
                "scale": [0.005, 1.1, 2.1],
                "translate": [0.013, 0, gap + 0.1 * (gap > 0)],
                "material": "white",
            },
            quad([-1, 0.99, 1], 0.2, rotate=FACING_DOWN, material="lamp"),
        ],
    }


@pytest.mark.parametrize("degrees", [0, 25])
def test_no_light_leaks_into_a_room_of_which_little_is_seen(glimt, degrees):
    """Only the last three columns show it, so few training paths start there."""
    scene = two_rooms(gap=0)
    scene["objects"][1] |= {"scale": [0.005, 1.1, 4], "translate": [0, 0, 0], "rotate": turn([0, 1, 0], degrees)}
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    scene["camera"] = orthographic(
        [-0.72 * cos, 0.9, 0.72 * sin], [-0.72 * cos, 0, 0.72 * sin], height=1.5, up=[-sin, 0, -cos]
    )
    image, statistics = render(glimt, scene)
    assert statistics["irradiance_cache"]
    assert image[:, :180].min() > 0
    assert image[:, -3:].max() == 0


def test_no_light_leaks_through_a_wall_that_moves(glimt):
    scene = two_rooms(gap=0)
    del scene["objects"][1]["translate"]
    scene["objects"][1]["keyframes"] = keys("translate", [-0.5, 0, 0], [0.5, 0, 0])
    image = glimt.render(scene, "--shutter", 1)
    assert image[:, 110].mean() > 0.01 * image[:, :60].mean()
    assert image[:, 125:].max() == 0


def test_a_room_that_is_lit_through_a_door_agrees_with_plain_paths(glimt):
    scene = two_rooms(gap=1)
    cached, plain = glimt.render(scene, "--spp", 64), glimt.render(scene, "--spp", 128, "--no-learning")
    for room in (np.s_[:, :92], np.s_[:, 100:]):
        assert cached[room].mean() == pytest.approx(plain[room].mean(), rel=0.02)
    assert np.allclose(in_blocks(cached), in_blocks(plain), rtol=0.08)


def test_it_lessens_the_noise_for_each_ray_and_unbiased_has_none(glimt):
    def noise_times_rays(*flags):
        (a, statistics), (b, _) = (render(glimt, two_rooms(gap=1), "--seed", seed, *flags) for seed in (1, 2))
        assert statistics["irradiance_cache"] == (not flags)
        return np.mean((a - b) ** 2 / ((a + b) ** 2 + 0.01)) * statistics["rays"]

    assert noise_times_rays() < noise_times_rays("--unbiased") / 2


def test_an_open_scene_has_none(glimt):
    scene = lit_room(SIDE, SIDE, 2)
    assert render(glimt, scene)[1]["irradiance_cache"]
    scene["objects"] = [scene["objects"][0], sphere([0, -0.6, 0], 0.4), scene["objects"][-1]]
    image, statistics = render(glimt, scene)
    assert not statistics["irradiance_cache"]
    assert np.array_equal(image, glimt.render(scene, "--unbiased"))


def test_a_corridor_that_is_lit_from_round_a_corner_has_none(glimt):
    """Few paths reach its light, so a cache would be blotchy."""
    scene = {
        "image": film(160, 120, spp=16),
        "camera": {"position": [0, 1.5, 2.5], "target": [0, 1.3, -7], "fov": 50},
        "materials": {"white": {"color": 0.7}},
        "objects": [
            {"shape": "box", "scale": [3.8, 1.25, 5], "translate": [3.1, 1.25, -2], "material": "white"},
            {"shape": "box", "scale": [3.2, 1.3, 4.4], "translate": [3.9, 1.25, -1.2], "material": "white"},
        ],
        "lights": [{"type": "point", "position": [6, 2, -6.3], "intensity": 500}],
    }
    assert not render(glimt, scene)[1]["irradiance_cache"]


def test_each_light_group_keeps_its_own_bounces(glimt):
    scene = two_rooms(gap=0)
    scene["materials"]["lamp"]["group"] = "left"
    scene["lights"] = [{"type": "point", "position": [1, 0.5, 0], "intensity": 3, "group": "right"}]
    scene["objects"].append(quad([-1, -0.99, -1], 0.3, rotate=FACING_UP, role="shadow_catcher"))
    layers = glimt.layers(scene, "--pass", "lights,diffuse")
    assert np.array_equal(layers["color"], glimt.render(scene))
    assert np.allclose(layers["diffuse"], layers["color"], rtol=1e-5)
    assert np.allclose(layers["light_left"] + layers["light_right"], layers["color"], rtol=1e-4)
    for name, room in {"light_left": np.s_[:, :92], "light_right": np.s_[:, 100:]}.items():
        assert layers[name][room].mean() == pytest.approx(layers["color"][room].mean(), rel=2e-3)
