"""pbrt's lights, and mapped lights in scene files, by the irradiance that they give a white floor."""

from math import atan, pi, sqrt

import numpy as np
import pytest

from support import film, floor, from_above

# The floor is z = 0. The camera is just over it, and sees one spot of it.
STAGE = """LookAt {x} {y} .01  {x} {y} 0  0 1 0
Camera "perspective" "float fov" 1
Film "rgb" "integer xresolution" 2 "integer yresolution" 2
Integrator "path" "integer maxdepth" 1
Sampler "zsobol" "integer pixelsamples" 2048
WorldBegin
Material "diffuse" "rgb reflectance" [1 1 1]
Shape "disk" "float radius" 50
Material "diffuse" "rgb reflectance" [0 0 0]
"""
CEILING = 'Shape "bilinearmesh" "point3 P" [-1 -1 1  -1 1 1  1 -1 1  1 1 1]'
UNDER_CEILING = 4 * sqrt(0.5) * atan(sqrt(0.5))
QUARTERS = np.array([[[1, 0, 0], [0, 2, 0]], [[0, 0, 3], [4, 4, 4]]], float)


def irradiance(glimt, lights, x=0, y=0, warns=False):
    image = glimt.render(glimt.write("scene.pbrt", STAGE.format(x=x, y=y) + lights), warns=warns)
    return pi * image.mean(axis=(0, 1))


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ('Translate 0 0 2 ReverseOrientation Shape "disk"', pi / 5),
        ('Translate 0 0 2 Shape "disk"', 0),
        ('Translate 0 0 2 Shape "sphere" "float phimax" 90', pi / 16),
        ('Translate 0 0 2 Shape "sphere" "float alpha" 0', pi / 4),
        ('Translate 0 0 2 Shape "sphere" "float alpha" .5', pi / 8),
        ('Translate 0 0 1 ReverseOrientation Shape "cylinder"', pi * 4 / 5),
        # A long tube's form factor is its radius over its height.
        ('Translate 0 0 2 Rotate 90 1 0 0 Shape "cylinder" "float zmin" -12 "float zmax" 12', pi / 2),
        (CEILING, UNDER_CEILING),
        (CEILING + ' "float alpha" 0', UNDER_CEILING),
    ],
)
def test_an_area_light_gives_its_form_factor(glimt, shape, expected):
    assert irradiance(glimt, f'AreaLightSource "diffuse" "float scale" 3 {shape}') == pytest.approx(
        3 * expected, rel=0.01
    )


def test_a_light_of_alpha_0_is_not_seen_and_casts_no_shadow(glimt):
    lights = f'LightSource "infinite" AreaLightSource "diffuse" {CEILING} "float alpha" 0'
    assert irradiance(glimt, lights) == pytest.approx(pi + UNDER_CEILING, rel=0.01)


@pytest.mark.parametrize(
    ("shape", "lights_facing_down"),
    [
        ('Shape "sphere" "float radius" .2', 1 / 4),
        ('Scale 2 3 1 ReverseOrientation Shape "disk" "float radius" .1 "float phimax" 100', 1),
        ('Shape "bilinearmesh" "point3 P" [0 0 0  0 .1 0  .2 0 0  .3 .2 0]', 1),
        ('Shape "trianglemesh" "point3 P" [0 0 0  0 .1 0  .1 0 0  .5 .5 0] "integer indices" [0 1 2  2 1 3]', 2),
    ],
)
@pytest.mark.parametrize("sides", [1, 2])
def test_each_triangle_patch_or_quadric_has_the_whole_power(glimt, shape, lights_facing_down, sides):
    light = f'AreaLightSource "diffuse" "float power" 400 "bool twosided" {str(sides == 2).lower()}'
    assert irradiance(glimt, f"Translate 0 0 20 {light} {shape}") == pytest.approx(
        lights_facing_down / pi / sides, rel=0.01
    )


def test_an_area_lights_image_lies_upright_on_its_coordinates(glimt):
    image = np.kron(QUARTERS, np.ones((32, 32, 1)))
    light = f'AreaLightSource "diffuse" "string filename" "{glimt.write("map.pfm", image)}"'
    # u runs along y and v along x, so the top left quarter is at +x and -y.
    near = irradiance(glimt, f"Scale 1 1 .02 {light} {CEILING}", x=0.5, y=-0.5)
    assert near == pytest.approx([pi, 0, 0], abs=0.02)
    colour = QUARTERS.mean(axis=(0, 1))
    far = irradiance(glimt, f'Translate 0 0 99 {light} "float power" 1e4 {CEILING}')
    assert far == pytest.approx(colour / (colour @ [0.2126, 0.7152, 0.0722]) / pi, rel=0.01)


def test_a_projection_throws_its_image_upright(glimt):
    name = glimt.write("map.pfm", QUARTERS)
    light = f'Translate 0 0 2 Rotate 180 0 1 0 LightSource "projection" "string filename" "{name}"'
    fall_off = 2 / 6**1.5
    assert irradiance(glimt, light + ' "float scale" 5', 1, 1) == pytest.approx(QUARTERS[0, 0] * 5 * fall_off, rel=1e-3)
    assert irradiance(glimt, light, -1, -1) == pytest.approx(QUARTERS[1, 1] * fall_off, rel=1e-3)
    assert irradiance(glimt, light + ' "float fov" 40', 1, 1) == pytest.approx(0)


def test_power_is_a_mapped_lights_flux(glimt):
    name = glimt.write("map.pfm", np.full((64, 64, 3), 0.3))
    light = f'Translate 0 0 1 Rotate 180 0 1 0 LightSource "{{}}" "string filename" "{name}" "float power" 7'
    assert irradiance(glimt, light.format("projection")) == pytest.approx(7 / (4 * pi / 6), rel=1e-3)
    assert irradiance(glimt, light.format("goniometric")) == pytest.approx(7 / (4 * pi), rel=1e-3)


def test_a_goniometric_map_is_grey_and_its_middle_is_plus_y(glimt):
    image = np.ones((3, 3, 3))
    image[1, 1] = [9, 3, 0]
    light = f'LightSource "goniometric" "string filename" "{glimt.write("map.pfm", image)}" "rgb I" [1 2 3]'
    assert irradiance(glimt, "Translate 0 0 1 Rotate -90 1 0 0 " + light) == pytest.approx([4, 8, 12], rel=1e-3)
    assert irradiance(glimt, "Translate 0 0 1 Rotate 90 1 0 0 " + light) == pytest.approx([1, 2, 3], rel=1e-3)


def test_a_sky_map_gives_twice_its_illuminance_as_in_pbrt(glimt):
    name = glimt.write("map.pfm", np.full((64, 64, 3), 0.3))
    light = f'LightSource "infinite" "string filename" "{name}" "float illuminance" 5'
    assert irradiance(glimt, light) == pytest.approx(10, rel=0.01)


def test_a_portal_is_reported(glimt):
    light = 'LightSource "infinite" "point3 portal" [0 0 1  1 0 1  1 1 1  0 1 1]'
    assert irradiance(glimt, light, warns=True) == pytest.approx(pi, rel=0.01)


def floor_under(glimt, light):
    scene = {"objects": [floor()], "lights": [light], "camera": from_above(0.5, height=2), "image": film(2, spp=256)}
    return glimt.render(scene)


def test_a_projector_shows_its_image_as_a_camera_there_would(glimt):
    projector = {"type": "projector", "position": [0, 100, 0], "up": [0, 0, -1], "intensity": 2e4 * pi}
    assert floor_under(glimt, projector | {"file": glimt.write("map.pfm", QUARTERS)}) == pytest.approx(
        QUARTERS, abs=0.02
    )


def test_a_goniometric_light_has_a_map_like_an_environments(glimt):
    lamp = {"type": "goniometric", "position": [0, 100, 0], "intensity": 2e4 * pi}
    image = floor_under(glimt, lamp | {"file": glimt.write("map.pfm", QUARTERS)})
    assert image == pytest.approx(np.array([QUARTERS[1]] * 2), abs=0.02)
