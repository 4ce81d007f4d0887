"""Arm gives x86's bits for every kind of material, texture, light, medium, shape and camera."""

import re
import shutil

import numpy as np
import pytest

from emulated import assert_same_bits
from meshes import ball, instanced_balls
from support import FACING_DOWN, ROOT, film, floor, keys, lamp, quad, sphere

RANDOM = np.random.default_rng(1)
IMAGE = {"texture": "noise.pfm"}
BASE = {"metallic": 0, "roughness": 0.3, "color": [0.8, 0.5, 0.3]}
POINT = {"type": "geometry"}

MATERIALS = {
    "diffuse": [{}, {"transmission": 0.4}, {"opacity": IMAGE, "normal": IMAGE}, {"bump": IMAGE | {"height": 0.05}}],
    "metal": [{}, {"roughness": 0.4, "anisotropy": 0.7}, {"roughness": IMAGE, "clearcoat": 1, "iridescence": 1}],
    "plastic": [{}, {"roughness": 0.3}, {"displacement": {"type": "noise", "scale": 5, "height": 0.1}}],
    "glass": [{}, {"roughness": 0.3}, {"dispersion": 1}, {"thin": True, "color": 0.7}, {"tint": [0.5, 0.8, 0.9]}],
    "principled": [
        {"metallic": IMAGE, "roughness": 0.3, "emission": 0.2},
        BASE | {"clearcoat": 1, "clearcoat_normal": IMAGE, "sheen_color": 0.5, "anisotropy": 0.6},
        BASE | {"transmission": 0.8, "reflection_color": IMAGE},
        BASE | {"iridescence": 1, "diffuse_transmission": 0.3},
        BASE | {"subsurface": 0.8, "subsurface_radius": [0.2, 0.05, 0.01]},
    ],
    "hair": [{"melanin": 0.3}, {"color": [0.6, 0.3, 0.1]}],
    "mix": [{"materials": ["wall", "lamp"], "amount": IMAGE}],
    "interface": [{"medium": 2}],
}
OPERATIONS = {
    1: ["absolute", "floor", "sine", "to_hsv", "from_hsv", "hash"],
    2: [
        "add",
        "subtract",
        "multiply",
        "divide",
        "power",
        "logarithm",
        "minimum",
        "maximum",
        "less",
        "modulo",
        "arctan2",
        "fresnel",
        "dot",
        "cross",
    ],
}
TEXTURES = {
    "image": [
        IMAGE | {"projection": projection, "wrap": "mirror"}
        for projection in ("uv", "planar", "cylindrical", "spherical")
    ],
    **{
        kind: [{}]
        for kind in ("checker", "dots", "gradient", "noise", "turbulence", "waves", "marble", "facing", "vertex_color")
    },
    "mix": [{"amount": IMAGE}],
    "geometry": [{"output": output} for output in ("normal", "uv", "cosine", "random")],
    "transform": [{"input": POINT, "matrix": RANDOM.random((3, 4))}],
    "math": [
        {"operation": name, "inputs": [POINT, IMAGE][:count]} for count, names in OPERATIONS.items() for name in names
    ],
    "perlin": [{"input": POINT, "octaves": 3}],
    "voronoi": [{"input": POINT, "output": output} for output in ("distance", "color", "border")],
}
ABOVE = {"position": [1, 3, 2]}
LIGHTS = {
    "environment": [{"file": "noise.pfm", "rotate": 20}, {"radiance": 0.1}],
    "point": [ABOVE | {"range": 9}, ABOVE | {"radius": 0.2, "kelvin": 2700}, ABOVE | {"ies": "lamp.ies", "lumens": 9}],
    "spot": [ABOVE | {"target": [0, 0, 0]}, ABOVE | {"radius": 0.1, "soft_falloff": True}],
    "area": [ABOVE, ABOVE | {"shape": "disk"}],
    "sky": [{"elevation": 20}],
    "projector": [ABOVE | {"file": "noise.pfm", "target": [0, 0, 0]}],
    "goniometric": [ABOVE | {"file": "noise.pfm"}],
    "sun": [{"direction": [1, -1, 0]}, {"direction": [0, -1, -1], "degrees": 5}],
}
SMOKE = {"density": RANDOM.random((3, 10, 3)), "scattering": 2, "absorption": 1}
MEDIA = [
    {"absorption": [1, 2, 3]},
    {"scattering": [4, 3, 2], "anisotropy": 0.6},
    {"absorption": 1, "emission": 2},
    SMOKE,
    SMOKE | {"emission": [4, 2, 1]},
]
CAMERAS = {
    "perspective": {"lens_radius": 0.05, "shift": [0.1, 0]},
    "orthographic": {"height": 4},
    "fisheye": {"K": [[20, 0, 16], [0, 20, 8], [0, 0, 1]], "distortion": [0.1, 0.01, 0, 0]},
    "panorama": {"mapping": "equal_area"},
}


@pytest.fixture
def scene(glimt):
    """A floor under a lamp, a point light and a sky. Its ball is too fine for the list that tiny scenes use."""
    glimt.write("noise.pfm", np.random.default_rng(2).random((8, 16, 3)))
    shutil.copy(ROOT / "fuzz/cases/lamp.ies", glimt.folder)
    return {
        "image": film(33, 17, spp=8),
        "camera": {"position": [0, 2, 4], "target": [0, 0.4, 0]},
        "materials": {"wall": {}, "lamp": lamp(5)},
        "objects": [
            floor(material="wall"),
            quad([0, 3, 0], 0.5, rotate=FACING_DOWN, material="lamp"),
            ball(3, smooth=True) | {"scale": 0.5, "translate": [0, 0.5, -2]},
        ],
        "lights": [{"radiance": 0.2}, {"type": "point", **ABOVE}],
    }


def in_a_row(objects):
    side = min(0.6, 2.2 / len(objects))
    return [
        each | {"scale": side, "translate": [(2 * i + 1 - len(objects)) * side * 1.1, side + 0.01, 0]}
        for i, each in enumerate(objects)
    ]


def of_kind(kind, variants):
    return {f"{kind}{i}": {"type": kind, **variant} for i, variant in enumerate(variants)}


@pytest.mark.parametrize(
    ("kinds", "unknown"),
    [
        (MATERIALS, {"materials": {"a": {"type": "?"}}}),
        (TEXTURES, {"materials": {"a": {"color": {"type": "?"}}}}),
        (LIGHTS, {"lights": [{"type": "?"}]}),
        (CAMERAS, {"camera": {"type": "?"}}),
    ],
)
def test_no_kind_is_left_out(glimt, kinds, unknown):
    listing = glimt.run(unknown, status=1).stderr.partition("known here:")[2]
    assert set(re.findall(r"\w+", listing)) == set(kinds)


@pytest.mark.parametrize("kind", MATERIALS)
def test_materials(glimt, scene, kind):
    materials = of_kind(kind, MATERIALS[kind])
    strands = {
        "shape": "curves",
        "points": np.random.default_rng(3).normal(size=(30, 4, 3)).cumsum(1) / 3,
        "radius": 0.06,
    }
    scene["materials"] |= materials
    scene["objects"] += in_a_row([(strands if kind == "hair" else sphere()) | {"material": name} for name in materials])
    assert assert_same_bits(glimt, scene, "--pass", "all")["isa"] == "neon"


def test_textures(glimt, scene):
    textures = {name: each for kind, variants in TEXTURES.items() for name, each in of_kind(kind, variants).items()}
    scene["materials"] |= {name: {"color": texture} for name, texture in textures.items()}
    scene["objects"] += [
        quad([i % 9 * 0.5 - 2, i // 9 * 0.35 + 0.2, 0], 0.17, material=name) for i, name in enumerate(textures)
    ]
    assert_same_bits(glimt, scene, "--pass", "albedo")


@pytest.mark.parametrize("kind", LIGHTS)
def test_lights(glimt, scene, kind):
    scene["lights"] = list(of_kind(kind, LIGHTS[kind]).values())
    assert_same_bits(glimt, scene)


def test_lights_of_every_shape_in_a_light_bvh(glimt, scene):
    shapes = [sphere(), {"shape": "disk"}, {"shape": "cylinder"}, {"shape": "box"}, quad(), ball(2), sphere(z=[0, 1])]
    scene["materials"]["screen"] = lamp(IMAGE)
    scene["objects"] += in_a_row([shape | {"material": name} for shape in shapes for name in ("lamp", "screen")])
    scene["lights"] += [{"type": "point", "position": [i - 4, 2, 1]} for i in range(8)]
    assert_same_bits(glimt, scene)


@pytest.mark.parametrize("fog", [{}, {"medium": 0.1}])
def test_media(glimt, scene, fog):
    scene["objects"] += in_a_row([{"shape": "box", "medium": medium} for medium in MEDIA])
    assert_same_bits(glimt, scene | fog)


@pytest.mark.parametrize(("kind", "pixel_filter"), list(zip(CAMERAS, ["box", "tent", "mitchell", "sinc"], strict=True)))
def test_cameras_and_filters(glimt, scene, kind, pixel_filter):
    scene["camera"] |= {"type": kind, **CAMERAS[kind]}
    scene["image"]["filter"] = pixel_filter
    assert_same_bits(glimt, scene)


@pytest.mark.parametrize("isa", ["portable", "auto"])
def test_instances_motion_and_a_shadow_catcher(glimt, scene, isa):
    scene["objects"][0]["role"] = "shadow_catcher"
    scene["objects"] += instanced_balls(glimt, {"scale": 0.4, "translate": [1, 0.5, 1.5]}, {"scale": -0.2})
    scene["objects"].append(ball(2) | {"scale": 0.4, "keyframes": keys("translate", [-1, 0.5, 0], [0, 1, 0])})
    scene["image"]["shutter"] = 0.5
    assert_same_bits(glimt, scene, "--transparent", "--isa", isa, "--pass", "cryptomatte")
