"""Media whose radiance can be worked out on paper, or by quadrature."""

import numpy as np
import pytest

from estimates import assert_mean
from support import FACING_DOWN, film, floor, from_above, lamp, orthographic, quad, sky, sphere

COLORED = np.array([0.3, 1.0, 2.5])
NARROW = orthographic([0, 0, 5], height=1e-3)


def volume(medium):
    return {"type": "interface", "medium": medium}


def ball_in_sky(material, spp=256, camera=NARROW, max_depth=1000):
    """A ball of radius 1, which the narrow camera sees through its centre."""
    return {
        "image": film(8, spp=spp, max_depth=max_depth),
        "camera": camera,
        "materials": {"ball": material},
        "objects": [sphere(material="ball")],
        "lights": [sky()],
    }


def test_absorption_follows_beers_law_without_noise(glimt):
    image = glimt.render(ball_in_sky(volume({"absorption": COLORED}), spp=1))
    assert image == pytest.approx(np.broadcast_to(np.exp(-2 * COLORED), image.shape), rel=1e-4)


def test_at_depth_zero_scattering_only_dims(glimt):
    assert_mean(glimt.render(ball_in_sky(volume({"scattering": COLORED}), max_depth=0)), np.exp(-2 * COLORED))


@pytest.mark.parametrize("anisotropy", [-0.6, 0, 0.8])
@pytest.mark.parametrize("grid", [{}, {"density": [[[0, 2], [1, 3]], [[4, 0], [0, 1]]]}], ids=["even", "grid"])
def test_a_medium_that_only_scatters_vanishes_in_a_furnace(glimt, anisotropy, grid):
    medium = {"scattering": COLORED, "anisotropy": anisotropy, **grid}
    assert_mean(glimt.render(ball_in_sky(volume(medium), spp=2048)), 1)


def test_milky_glass_vanishes_in_a_furnace(glimt):
    assert_mean(glimt.render(ball_in_sky({"type": "glass", "medium": 2}, spp=1024)), 1)


def test_a_medium_gives_off_what_it_absorbs(glimt):
    seen = np.exp(-2 * COLORED)
    image = glimt.render(ball_in_sky(volume({"absorption": COLORED, "emission": 3}), spp=1))
    assert_mean(image, seen + 3 * (1 - seen))


def test_a_glowing_cloud_is_in_balance_with_a_sky_of_its_radiance(glimt):
    medium = {"absorption": COLORED, "scattering": COLORED[::-1], "emission": 1}
    assert_mean(glimt.render(ball_in_sky(volume(medium), spp=2048)), 1)


def test_tinted_glass_has_its_tint_after_its_distance(glimt):
    tint, face = np.array([0.9, 0.5, 0.2]), 0.04
    scene = ball_in_sky({"type": "glass", "ior": 1.5, "tint": tint, "tint_distance": 2}, spp=1024)
    assert_mean(glimt.render(scene), face + (1 - face) ** 2 * tint / (1 - face * tint))


def test_a_volume_within_a_volume_takes_its_place(glimt):
    scene = ball_in_sky(volume({"absorption": COLORED}), spp=1)
    scene["materials"]["core"] = volume({"absorption": 0.2})
    scene["objects"].append(sphere(radius=0.25, material="core"))
    assert_mean(glimt.render(scene), np.exp(-1.5 * COLORED - 0.5 * 0.2))


def floor_in(medium, lights=(), objects=(), max_depth=1):
    """A look at the floor from so close that the camera's own rays cross next to nothing."""
    return {
        "image": film(8, spp=1024, max_depth=max_depth),
        "camera": from_above(1e-5, height=1e-4),
        "materials": {"lamp": lamp(), "smoke": volume(medium)},
        "objects": [floor(), *objects],
        "lights": lights,
    }


def test_a_point_light_shines_through_a_volume(glimt):
    scene = floor_in({"absorption": COLORED}, [{"type": "point", "position": [0, 4, 0], "intensity": 16}])
    scene["objects"] += [sphere([0, height, 0], 0.25, material="smoke") for height in (1, 2)]
    assert_mean(glimt.render(scene), 0.5 / np.pi * np.exp(-COLORED))


def test_a_vast_lamp_behind_a_clear_volume_is_counted_once(glimt):
    above = [sphere([0, 0.5, 0], 0.4, material="smoke"), sphere([0, 2, 0], 1, material="lamp")]
    assert_mean(glimt.render(floor_in({"absorption": 0}, objects=above)), 0.5 / 4)


def test_the_sun_crosses_fog_up_to_its_top(glimt):
    scene = floor_in({}, [{"type": "sun", "direction": [3, -4, 0], "irradiance": 1}])
    scene["medium"] = {"absorption": COLORED, "top": 0.8}
    assert_mean(glimt.render(scene), 0.5 / np.pi * 0.8 * np.exp(-COLORED))


@pytest.mark.parametrize("g", [-0.5, 0.7])
def test_fog_scatters_a_point_light_once_by_henyey_and_greenstein(glimt, g):
    scattering, extinction = COLORED / 5, COLORED / 5 + 0.1
    scene = {
        "image": film(16, spp=4096, max_depth=1),
        "camera": NARROW,
        "medium": {"scattering": scattering, "absorption": 0.1, "anisotropy": g, "top": 100},
        "lights": [{"type": "point", "position": [1, 0, 3], "intensity": 1}],
    }
    t = (np.arange(100_000)[:, None] + 0.5) / 1000
    distance = np.hypot(1, 2 - t)
    phase = (1 - g**2) / (4 * np.pi * (1 + g**2 - 2 * g * (2 - t) / distance) ** 1.5)
    expected = (scattering * phase * np.exp(-extinction * (t + distance)) / distance**2).sum(0) / 1000
    assert_mean(glimt.render(scene), expected)


def test_a_lamp_behind_a_thin_pane_is_counted_once(glimt):
    scene = floor_in({}, objects=[sphere([0, 2, 0], 1, material="lamp"), quad([0, 0.5, 0], 9, rotate=FACING_DOWN)])
    scene["materials"]["pane"] = {"type": "glass", "thin": True, "ior": 1}
    scene["objects"][-1]["material"] = "pane"
    assert_mean(glimt.render(scene), 0.5 / 4)


def test_a_lamp_behind_many_panes_is_counted_once(glimt):
    panes = [quad([0, height, 0], 9, rotate=FACING_DOWN, material="pane") for height in (0.5, 0.7, 0.9)]
    scene = floor_in({}, objects=[sphere([0, 2, 0], 1, material="lamp"), *panes], max_depth=8)
    scene["materials"]["pane"] = {"type": "glass", "thin": True, "ior": 1}
    assert_mean(glimt.render(scene), 0.5 / 4)


def test_a_shape_of_mixed_materials_keeps_its_pbrt_medium(glimt):
    text = """LookAt 0 0 5  0 0 0  0 1 0
        Camera "perspective" "float fov" 0.01
        Film "rgb" "integer xresolution" 4 "integer yresolution" 4
        WorldBegin
        LightSource "infinite"
        MakeNamedMedium "ink" "string type" "homogeneous" "rgb sigma_a" [0.3 1 2.5] "rgb sigma_s" [0 0 0]
        MakeNamedMaterial "a" "string type" "dielectric" "float eta" 1
        MakeNamedMaterial "b" "string type" "thindielectric" "float eta" 1
        Material "mix" "string materials" ["a" "b"]
        MediumInterface "ink" ""
        Shape "sphere"
        """
    assert_mean(glimt.render(glimt.write("a.pbrt", text), "--spp", 16384), np.exp(-2 * COLORED))


@pytest.mark.parametrize("camera_height", [0.5, 5])
@pytest.mark.parametrize("sunk", [0, 0.25])
def test_a_hidden_volume_shades_the_floor_within_it(glimt, camera_height, sunk):
    """The sun comes through one unit of it, and the camera's rays through none."""
    box = {"shape": "box", "translate": [0, 0.5 - sunk / 2, 0], "scale": [9, 0.5 + sunk / 2, 9]}
    scene = {
        "image": film(4, spp=4, max_depth=1),
        "camera": orthographic([0, camera_height, 0.1], height=0.1),
        "objects": [floor(), box | {"medium": {"absorption": COLORED}, "role": "hidden_from_camera"}],
        "lights": [{"type": "sun", "direction": [0, -1, 0], "irradiance": 2 * np.pi, "degrees": 0}],
    }
    assert_mean(glimt.render(scene), np.exp(-COLORED), bias=1e-3)


def test_fog_ends_at_a_shadow_catcher(glimt):
    """The camera sees the sky behind the catcher through two units of fog, and has no shadow at this depth."""
    scene = {
        "image": film(4, spp=4, max_depth=0),
        "camera": from_above(2),
        "medium": {"absorption": 0.25},
        "objects": [floor(role="shadow_catcher")],
        "lights": [sky()],
    }
    assert_mean(glimt.render(scene), np.exp(-0.5), bias=1e-3)

    # A slab of another medium, one unit thick, which the catcher cuts in half.
    scene["materials"] = {"smoke": volume({"absorption": 0.5})}
    scene["objects"].append({"shape": "box", "scale": [50, 0.5, 50], "material": "smoke"})
    assert_mean(glimt.render(scene), np.exp(-1.5 * 0.25 - 0.5), bias=1e-3)
