"""Lamps and suns behind parallel faces of glass. The floor is small and far off, so none of its light returns."""

import numpy as np
import pytest

from estimates import assert_mean
from meshes import CORNERS, OUTWARD
from support import film, lamp, orthographic, quad, sphere, turn

ALBEDO = 0.8
GLASS = {"type": "glass", "ior": 1.5}
CLEAR = {"type": "principled", "metallic": 0, "roughness": 0, "transmission": 1}


def pane(height, thickness=0.1, **keys):
    return {"shape": "box", "scale": [99, 99, thickness / 2], "translate": [0, 0, height], "material": "glass", **keys}


def floor_under(objects, *lights, glass=GLASS, spp=64):
    return {
        "image": film(16, spp=spp),
        "camera": orthographic([0, 0, 1], height=1e-3),
        "materials": {"floor": {"color": ALBEDO}, "glass": glass, "lamp": lamp()},
        "objects": [quad(half_side=0.01, material="floor"), *objects],
        "lights": lights,
    }


def towards(degrees):
    return np.array([np.sin(np.radians(degrees)), 0, np.cos(np.radians(degrees))])


def sun(degrees, width=0):
    return {"type": "sun", "direction": -towards(degrees), "irradiance": np.pi, "degrees": width}


def refracted(angle):
    return np.arcsin(np.sin(angle) / 1.5)


def face(angle):
    """Fresnel's reflectance, unpolarised."""
    angle = np.maximum(angle, 1e-6)
    less, more = angle - refracted(angle), angle + refracted(angle)
    return ((np.sin(less) / np.sin(more)) ** 2 + (np.tan(less) / np.tan(more)) ** 2) / 2


def passed(angle, panes=1):
    return 1 / (1 + 2 * panes * face(angle) / (1 - face(angle)))


def lit_by_sun(degrees, panes=1):
    return ALBEDO * towards(degrees)[2] * passed(np.radians(degrees), panes)


@pytest.mark.parametrize("degrees", [0, 40, 75])
@pytest.mark.parametrize("width", [0, 0.5])
@pytest.mark.parametrize("glass", [GLASS, CLEAR | {"thin": False}], ids=["glass", "principled"])
def test_a_sun_shines_through_a_pane_without_noise(glimt, degrees, width, glass):
    image = glimt.render(floor_under([pane(10)], sun(degrees, width), glass=glass))
    assert_mean(image, lit_by_sun(degrees), bias=1e-3)
    assert image.std() < 0.003 * image.mean()


@pytest.mark.parametrize("panes", [2, 5])
@pytest.mark.parametrize("degrees", [0, 60])
@pytest.mark.parametrize("is_thin", [False, True])
def test_light_bounces_between_panes(glimt, panes, degrees, is_thin):
    sheets = [quad([0, 0, 10 + i / 5], 99, material="glass") if is_thin else pane(10 + i / 5) for i in range(panes)]
    scene = floor_under(sheets, sun(degrees), glass=GLASS | {"thin": is_thin})
    assert_mean(glimt.render(scene), lit_by_sun(degrees, panes))


def test_panes_need_not_be_parallel_to_each_other(glimt):
    slanted = pane(0, rotate=turn([0, 1, 0], 45), scale=[1, 1, 0.05], translate=[0, 0, 20])
    assert_mean(glimt.render(floor_under([pane(10), slanted], sun(0))), lit_by_sun(0) * passed(np.pi / 4))


def test_a_display_case_may_be_one_solid_with_air_in_it(glimt):
    case = [{"shape": "box", "scale": half, "material": name} for half, name in [(10, "glass"), (9.9, "air")]]
    scene = floor_under(case, sun(20))
    scene["materials"]["air"] = GLASS | {"ior": 1}
    assert_mean(glimt.render(scene), lit_by_sun(20), bias=0.01)  # The other walls reflect a little.


def test_a_mesh_with_rounded_normals_is_flat(glimt):
    corners = [[-9, -9, 0], [9, -9, 0], [0, 9, 0]]
    top = {"shape": "mesh", "positions": corners, "normals": [[0.002, 0, 1]] * 3, "triangles": [[0, 1, 2]]}
    bottom = top | {"normals": [[0, 0.003, -1]] * 3, "triangles": [[0, 2, 1]]}
    faces = [
        top | {"translate": [0, 0, 5.1], "material": "glass"},
        bottom | {"translate": [0, 0, 5], "material": "glass"},
    ]
    assert_mean(glimt.render(floor_under(faces, sun(10))), lit_by_sun(10), bias=1e-3)


def test_tinted_glass_absorbs_along_the_bent_path(glimt):
    tint, angle = np.array([0.8, 0.5, 0.2]), np.radians(60)
    left, r = tint ** (1 / np.cos(refracted(angle))), face(angle)
    scene = floor_under([pane(10, 1)], sun(60), glass=GLASS | {"tint": tint})
    assert_mean(glimt.render(scene), ALBEDO * 0.5 * (1 - r) ** 2 * left / (1 - (r * left) ** 2))


@pytest.mark.parametrize(
    ("degrees", "thickness", "bias"), [(0, 0.1, 1e-3), (0, 5, 1e-3), (50, 0.1, 1e-3), (50, 1, 0.01)]
)
@pytest.mark.parametrize("kind", ["point", "spot"])
def test_a_lamp_seems_nearer_through_glass(glimt, degrees, thickness, bias, kind):
    """The flux into a cone about the normal falls on a disk of the floor, whose radius follows from Snell's law."""
    angles = np.linspace(1e-4, 1.3, 20_000)
    radii = (20 - thickness) * np.tan(angles) + thickness * np.tan(refracted(angles))
    irradiance = 1000 * passed(angles) * np.sin(angles) / (radii * np.gradient(radii, angles))
    position = towards(degrees) * 20 / towards(degrees)[2]
    light = {"type": kind, "position": position, "intensity": 1000} | ({"target": [0, 0, 0]} if kind == "spot" else {})
    image = glimt.render(floor_under([pane(10, thickness)], light))
    assert_mean(image, ALBEDO / np.pi * np.interp(position[0], radii, irradiance), bias=bias)


@pytest.mark.parametrize("radius", [0.05, 3])
def test_a_glowing_ball_is_counted_once_and_is_no_noisier_than_in_the_open(glimt, radius):
    ball = sphere(towards(30) * 20, radius, material="lamp")
    bare, glazed = (glimt.render(floor_under([ball, *panes])) for panes in ([], [pane(10, 0.01)]))
    assert_mean(glazed, ALBEDO * (radius / 20) ** 2 * towards(30)[2] * passed(np.radians(30)), bias=2e-3)
    assert glazed.std() / glazed.mean() < bare.std() / bare.mean() + 0.002


def test_a_vast_lamp_is_counted_once(glimt):
    angles = (np.arange(9000) + 0.5) * np.pi / 18000
    ceiling = quad([0, 0, 1], 1000, material="lamp", rotate=turn([1, 0, 0], 180))
    scene = floor_under([ceiling, pane(0.5, 0.001, scale=[1000, 1000, 0.0005])], spp=256)
    scene["camera"]["position"] = [0, 0, 0.1]
    assert_mean(glimt.render(scene), ALBEDO * np.average(passed(angles), weights=np.sin(2 * angles)), bias=2e-3)


@pytest.mark.parametrize(
    ("scale", "bias"), [([1, 1, 1], 0.005), ([2.9, 2.9, 1], 0.005), ([4, 4, 0.1], 0.005), ([2.9, 2.9, 0.1], 0.012)]
)
def test_thick_glass_among_near_lamps_makes_no_light(glimt, scale, bias):
    """A shadow ray misjudges a slab's edge by the shift. In the last case 1.1% of the light is that near to it."""
    room = {"shape": "mesh", "positions": 3 * CORNERS, "triangles": OUTWARD[:, ::-1], "material": "lamp"}
    scene = floor_under([room, pane(1.2, scale=scale)], spp=256)
    scene["camera"]["position"] = [0, 0, 0.1]
    assert_mean(glimt.render(scene), ALBEDO, bias=bias)


def test_glass_of_any_shape_keeps_the_light_of_a_sampled_sky(glimt):
    """A wide sun and the rest of the sky would add up to a furnace, so each way to the light must count once."""
    things = [
        pane(1, 0.8, scale=[0.7, 0.5, 0.4], rotate=turn([1, 2, 3], 25)),
        sphere([1.4, 0, 0.6], 0.5, material="glass"),
    ]
    things.append(pane(0.5, translate=[-1, 0, 0.5], scale=[0.05, 1, 0.4]))
    halves = [{"type": "sun", "direction": [0, 0, z], "degrees": 180, "irradiance": np.pi} for z in (1, -1)]
    scene = floor_under(things, *halves, spp=1024)
    scene["materials"]["floor"]["color"] = 1
    scene["camera"]["position"] = [0, 0, 0.1]
    assert_mean(glimt.render(scene), 1)


@pytest.mark.parametrize(
    "light",
    [
        sun(0),
        sun(50),
        sun(50, 0.5),
        sun(50, 5),
        {"type": "point", "position": towards(50) * 999, "intensity": np.pi * 999**2},
    ],
)
def test_a_surface_that_touches_its_glass_is_lit_through_it(glimt, light):
    """Light enters, is scattered and leaves, which dilutes radiance by the index squared."""
    degrees = np.degrees(np.arccos(-light["direction"][2])) if "direction" in light else 50
    scene = floor_under([pane(0.25, 0.5)], light)
    expected = ALBEDO * towards(degrees)[2] * (1 - face(np.radians(degrees))) * 0.96 / 1.5**2
    image = glimt.render(scene, "--max-depth", 3)
    assert_mean(image, expected, bias=2e-3)
    assert image.std() < 0.02 * image.mean()


def test_a_floor_under_its_glass_counts_each_way_to_the_sky_once(glimt):
    halves = [{"type": "sun", "direction": [0, 0, z], "degrees": 180, "irradiance": np.pi} for z in (1, -1)]
    scene = floor_under([pane(0.25, 0.5, scale=[0.7, 0.7, 0.25])], *halves, spp=256)
    scene["objects"][0]["scale"] = 0.6
    scene["materials"]["floor"]["color"] = 1
    assert_mean(glimt.render(scene), 1)


def test_a_frame_behind_the_glass_still_casts_its_shadow(glimt):
    assert not glimt.render(floor_under([pane(10), quad([0, 0, 11])], sun(0))).any()


@pytest.mark.parametrize(("depth", "expected"), [(2, 0), (3, ALBEDO * 0.96**2)])
def test_a_given_depth_counts_each_refraction(glimt, depth, expected):
    image = glimt.render(floor_under([pane(10)], sun(0)), "--max-depth", depth)
    assert image == pytest.approx(np.full(image.shape, expected), rel=1e-4)


def test_fog_is_lit_through_a_pane(glimt):
    def scattered(*panes):
        scene = floor_under(
            [{"shape": "box", "scale": [0.1, 0.1, 0.1], "translate": [0, 0, 0.5], "medium": 1}, *panes],
            sun(30),
            spp=1024,
        )
        scene["materials"]["floor"]["color"] = 0
        return glimt.render(scene)

    assert_mean(scattered(pane(10)), scattered().mean() * passed(np.radians(30)), bias=5e-3)
