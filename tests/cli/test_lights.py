"""Lights over a floor of albedo 0.5, whose radiance is 0.5 / pi times the irradiance."""

import numpy as np
import pytest

from estimates import assert_mean
from meshes import ball
from support import FACING_DOWN, film, floor, from_above, lamp, orthographic, quad, sky, sphere

COLOR = np.array([3, 2, 1])
PER_IRRADIANCE = 0.5 / np.pi


def floor_under(objects=(), lights=(), emission=COLOR):
    """A close look at the origin of the floor, from below the lights. The objects glow and do not reflect."""
    return {
        "image": film(8, spp=512),
        "camera": from_above(0.01, height=1e-4),
        "materials": {"lamp": lamp(emission)},
        "objects": [floor(), {"material": "lamp", "children": objects}],
        "lights": lights,
    }


def from_point(position):
    """The irradiance at the origin from a point of unit intensity."""
    return position[1] / np.linalg.norm(position) ** 3


def from_sphere(center, radius):
    """The same from a sphere of unit radiance that is wholly above the horizon."""
    return np.pi * radius**2 * from_point(center)


def from_polygon(corners):
    """The same from a polygon of unit radiance (Lambert's formula)."""
    a = corners / np.linalg.norm(corners, axis=1, keepdims=True)
    b = np.roll(a, -1, 0)
    across = np.cross(a, b)
    sines = np.linalg.norm(across, axis=1)
    return abs(np.arctan2(sines, (a * b).sum(1)) @ (across[:, 1] / sines)) / 2


def from_square(center, half_side):
    return from_polygon(np.add(center, half_side * np.array([[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1]])))


@pytest.mark.parametrize("position", [[0, 2, 0], [3, 1, -2]], ids=str)
def test_a_point_light_falls_off_by_cosine_and_inverse_square(glimt, position):
    image = glimt.render(floor_under(lights=[{"type": "point", "position": position, "intensity": COLOR}]))
    assert_mean(image, PER_IRRADIANCE * COLOR * from_point(position))


@pytest.mark.parametrize(
    ("softness", "off_axis", "share"), [(0, 0, 1), (0, 29, 1), (0, 31, 0), (0.5, 14, 1), (0.5, 31, 0)]
)
def test_a_spot_is_a_point_light_inside_its_cone_and_dark_outside(glimt, softness, off_axis, share):
    axis = [np.sin(np.radians(off_axis)), -np.cos(np.radians(off_axis)), 0]
    spot = {"type": "spot", "position": [0, 2, 0], "direction": axis, "degrees": 60, "softness": softness}
    assert_mean(glimt.render(floor_under(lights=[spot])), PER_IRRADIANCE * share / 4)


@pytest.mark.parametrize("degrees", [0, 0.01, 0.53, 10, 90])
def test_a_sun_of_any_width_gives_its_irradiance_times_the_cosine(glimt, degrees):
    sun = {"type": "sun", "direction": [3, -4, 0], "irradiance": COLOR, "degrees": degrees}
    assert_mean(glimt.render(floor_under(lights=[sun])), PER_IRRADIANCE * COLOR * 0.8)


@pytest.mark.parametrize(("center", "radius"), [([0, 2, 0], 1), ([2, 1, 1], 0.9), ([1, 3, 0], 1e-3)], ids=str)
def test_a_sphere_light_shines_like_a_point_at_its_centre(glimt, center, radius):
    image = glimt.render(floor_under([sphere(center, radius)]))
    assert_mean(image, PER_IRRADIANCE * COLOR * from_sphere(center, radius))


@pytest.mark.parametrize(("center", "half_side"), [([2, 1, 1], 0.5), ([0, 0.1, 0], 50), ([1, 3, 0], 1e-3)], ids=str)
def test_a_square_light_gives_its_form_factor(glimt, center, half_side):
    image = glimt.render(floor_under([quad(center, half_side, rotate=FACING_DOWN)]))
    assert_mean(image, PER_IRRADIANCE * COLOR * from_square(center, half_side))


@pytest.mark.parametrize("rings", [2, 8])
def test_a_mesh_light_gives_the_form_factors_of_the_faces_that_are_seen(glimt, rings):
    mesh, center = ball(rings), [0.5, 2, 0.3]
    faces = (mesh["positions"] + center)[mesh["triangles"]]
    irradiance = sum(from_polygon(face) for face in faces if np.linalg.det(face) < 0)
    image = glimt.render(floor_under([mesh | {"translate": center}]), "--spp", 2048)
    assert_mean(image, PER_IRRADIANCE * COLOR * irradiance)


@pytest.mark.parametrize("mirror", [1, -1])
def test_a_mirrored_light_shines_from_the_same_side(glimt, mirror):
    panel = {
        "shape": "mesh",
        "positions": [[-1, 1, -1], [1, 1, -1], [1, 1, 1], [-1, 1, 1]],
        "normals": [[0, -1, 0]] * 4,
        "triangles": [[0, 1, 2], [0, 2, 3]],
        "scale": [mirror, 1, 1],
    }
    scene = floor_under([panel], emission=1)
    assert_mean(glimt.render(scene), 0.277063)
    assert_mean(glimt.render(scene | {"camera": orthographic([0, 0.5, 0], [0, 1, 0], 1, up=[0, 0, 1])}), 1)
    assert_mean(glimt.render(scene | {"camera": from_above(2, height=1)}), 0)


@pytest.mark.parametrize("count", [1, 3, 9])
@pytest.mark.parametrize("gain", [1, 1e-6, 1e9])
def test_lights_of_every_kind_add_up_at_any_brightness(glimt, count, gain):
    def ring(radius, height):
        return [[radius * np.cos(a), height, radius * np.sin(a)] for a in 2 * np.pi * np.arange(count) / count]

    # As seen from the origin the rings are at different heights, so no light hides another.
    balls, squares, points, suns = ring(3, 1), ring(2, 2), ring(1, 3), ring(0.1, 1)
    objects = [sphere(p, 0.3) for p in balls] + [quad(p, 0.2, rotate=FACING_DOWN) for p in squares]
    lights = [{"type": "point", "position": p, "intensity": gain * (1 + i)} for i, p in enumerate(points)]
    lights += [{"type": "sun", "direction": np.negative(p), "irradiance": gain * 0.3} for p in suns]
    lights += [sky(gain * 0.1)]
    glowing = sum(from_sphere(p, 0.3) for p in balls) + sum(from_square(p, 0.2) for p in squares)
    irradiance = (
        10 * COLOR * glowing
        + 0.1 * (np.pi - glowing)
        + sum((1 + i) * from_point(p) for i, p in enumerate(points))
        + count * 0.3 / np.hypot(0.1, 1)
    )
    image = glimt.render(floor_under(objects, lights, emission=gain * 10 * COLOR), "--spp", 1024)
    assert_mean(image, gain * PER_IRRADIANCE * irradiance)


def test_a_textured_light_shines_by_the_form_factor_of_each_colour(glimt):
    colors = np.array([[[4, 0, 0], [0, 2, 0]], [[0, 0, 1], [0, 0, 0]]])
    texture = glimt.write("quarters.pfm", colors.repeat(128, 0).repeat(128, 1))
    scene = floor_under([quad([0.3, 1, 0.2], rotate=FACING_DOWN)], emission={"texture": texture})
    # Turned to face down, the texture has its top at +z. Bilinear lookup blurs 1 / 128 of each colour.
    expected = sum(
        colors[row, column] * from_square([0.3 + column - 0.5, 1, 0.2 + 0.5 - row], 0.5)
        for row, column in np.ndindex(2, 2)
    )
    assert_mean(glimt.render(scene, "--spp", 8192), PER_IRRADIANCE * expected, bias=2e-3)


def map_directions(rows):
    """Where each texel of a latitude-longitude map lies: its middle is forward (-z), its right +x and its top +y."""
    polar, azimuth = (np.indices((rows, 2 * rows)) + 0.5) * np.pi / rows
    return np.stack([-np.sin(polar) * np.sin(azimuth), np.cos(polar), np.sin(polar) * np.cos(azimuth)], -1)


def test_an_environment_map_lights_the_floor_by_its_cosine_weighted_sum(glimt):
    rows = 64
    up = map_directions(rows)[..., 1]
    texels = np.full((rows, 2 * rows, 3), 0.1)
    texels[14:16, 40:42] = 300 * COLOR
    texels[rows // 2 + 2 :] = 50  # Below the horizon, where it must not count.
    weights = np.maximum(up, 0) * np.sqrt(1 - up**2) * (np.pi / rows) ** 2
    light = {"file": glimt.write("sky.pfm", texels), "strength": 2}
    image = glimt.render(floor_under(lights=[light]), "--spp", 8192)
    # The sum is a midpoint rule, whose error is of the order of the square of a texel's angle.
    assert_mean(image, 2 * PER_IRRADIANCE * np.tensordot(weights, texels), bias=(np.pi / rows) ** 2)


@pytest.mark.parametrize(("degrees", "seen"), [(0, [2, 3, -6]), (90, [6, 3, 2])])
def test_an_environment_map_lies_forward_upright_and_unmirrored(glimt, degrees, seen):
    light = {"file": glimt.write("sky.pfm", 1 + map_directions(64)), "rotate": degrees}
    scene = {"image": film(1, spp=4), "camera": {"target": [2, 3, -6], "fov": 0.01}, "lights": [light]}
    assert glimt.render(scene)[0, 0] - 1 == pytest.approx(np.divide(seen, 7), abs=2e-3)


def test_a_scene_is_lit_by_nothing_that_it_does_not_declare(glimt):
    assert glimt.render(floor_under()).max() == 0
