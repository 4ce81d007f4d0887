"""Textures as pictures of a lit square from -1 to 1, against their formulas at the pixels' centres."""

import numpy as np
import pytest
from PIL import Image

from patterns import checker, fbm, in_dot, marble, turbulence, windy
from support import film, orthographic, quad

SIDE = 16
X, Y = np.meshgrid(*[(np.arange(SIDE) + 0.5) * 2 / SIDE - 1] * 2)
Y = -Y
U, V = (X + 1) / 2, (Y + 1) / 2
POINTS = np.stack([X, Y, np.zeros_like(X)], axis=-1)

PLACED = "Translate 0.31 -0.17 0.23 Rotate 90 1 0 0 Scale 0.5 0.25 0.4"
LOCAL = np.stack([(X - 0.31) / 0.5, np.full_like(X, -0.23 / 0.25), -(Y + 0.17) / 0.4], axis=-1)
LX, LY, LZ = np.moveaxis(LOCAL, -1, 0)


def pbrt_scene(textures):
    """The square has the reflectance "it", and the light that makes it show just that. `textures` are under PLACED."""
    return f"""Scale -1 1 1 LookAt 0 0 1  0 0 0  0 1 0 Camera "perspective" "float fov" 90
        Film "rgb" "integer xresolution" {SIDE} "integer yresolution" {SIDE}
        PixelFilter "box" "float xradius" 0.001 "float yradius" 0.001
        WorldBegin LightSource "distant" "point3 from" [0 0 1] "point3 to" [0 0 0] "float scale" {np.pi}
        AttributeBegin {PLACED} {textures} AttributeEnd
        Material "diffuse" "texture reflectance" "it"
        Shape "trianglemesh" "point3 P" [-1 -1 0  1 -1 0  1 1 0  -1 1 0] "integer indices" [0 1 2 0 2 3]
            "point2 uv" [0 0 1 0 1 1 0 1]"""


def assert_shows(glimt, textures, expected, tolerance=2e-4):
    image = glimt.render(glimt.write("s.pbrt", pbrt_scene(textures)), "--spp", 16, "--max-depth", 1)
    expected = np.asarray(expected, dtype=float)
    expected = expected[..., None] if expected.ndim == 2 else expected
    assert image == pytest.approx(np.broadcast_to(expected.clip(0, 1), image.shape), abs=tolerance)


def as_grey(definition):
    """Shows a float texture's values from -2 to 2 as greys from 0 to 1."""
    return f"""Texture "f" "float" {definition}
        Texture "it" "spectrum" "mix" "rgb tex1" [.5 .5 .5] "rgb tex2" [.75 .75 .75] "texture amount" "f" """


ONLY_S = '"bilerp" "float v01" 0 "float v10" 1 "string mapping"'
ONLY_T = '"bilerp" "string mapping"'
NUMBERS = {
    '"fbm"': fbm(LOCAL),
    '"fbm" "integer octaves" 3 "float roughness" 0.8': fbm(LOCAL, 3, 0.8),
    '"wrinkled" "integer octaves" 2 "float roughness" 0.7': turbulence(LOCAL, 2, 0.7),
    '"windy"': windy(LOCAL),
    '"checkerboard" "float uscale" 3 "float vscale" -5 "float udelta" 0.3': 1 - checker(3 * U + 0.3, -5 * V),
    '"checkerboard" "integer dimension" 3 "float tex1" 0.25 "float tex2" -1': 0.25 - 1.25 * checker(LX, LY, LZ),
    '"dots" "float uscale" 5 "float vscale" 7 "float vdelta" -3': 1.0 - in_dot(5 * U, 7 * V - 3),
    '"bilerp" "float v00" 0.1 "float v01" 0.2 "float v10" 0.4 "float v11" 1 "float uscale" 2': (
        0.1 * (1 - 2 * U) * (1 - V) + 0.2 * (1 - 2 * U) * V + 0.4 * 2 * U * (1 - V) + 2 * U * V
    ),
    '"directionmix" "vector3 dir" [8 12 0] "float tex1" 2 "float tex2" 0.5': np.full_like(X, 0.6 * 2 + 0.4 * 0.5),
    f'{ONLY_S} "spherical"': np.arccos(LZ / np.linalg.norm(LOCAL, axis=-1)) / np.pi,
    f'{ONLY_T} "spherical"': np.arctan2(LY, LX) / (2 * np.pi) % 1,
    f'{ONLY_S} "cylindrical"': 0.5 + np.arctan2(LY, LX) / (2 * np.pi),
    f'{ONLY_T} "cylindrical"': LZ,
    f'{ONLY_S} "planar" "vector3 v1" [0.1 0.2 0.3] "float udelta" 0.4': LOCAL @ [0.1, 0.2, 0.3] + 0.4,
    f'{ONLY_T} "planar" "vector3 v2" [0.5 0 0] "float vdelta" -0.2': 0.5 * LX - 0.2,
}


@pytest.mark.parametrize("definition", NUMBERS)
def test_a_pbrt_float_texture_follows_its_formula(glimt, definition):
    assert_shows(glimt, as_grey(definition), 0.5 + NUMBERS[definition] / 4)


def test_pbrt_marble_follows_its_formula(glimt):
    texture = 'Rotate 90 1 0 0 Texture "it" "spectrum" "marble" "float scale" 1.5 "float variation" 0.7'
    assert_shows(glimt, texture, marble(1.5 * np.stack([LX, LZ, -LY], axis=-1), 0.7))


CODES = np.random.default_rng(1).integers(0, 256, (SIDE, SIDE, 3), dtype=np.uint8)
STORED = CODES / 255
LINEAR = np.where(STORED <= 0.04045, STORED / 12.92, ((STORED + 0.055) / 1.055) ** 2.4)
IMAGE = '"imagemap" "string filename" "a.PNG"'
COLORS = {
    f'Texture "it" "spectrum" {IMAGE} "string encoding" "gamma 1.8"': STORED**1.8,
    f'Texture "it" "spectrum" {IMAGE} "float scale" 1.5 "bool invert" true': 1 - 1.5 * LINEAR,
    f'Texture "it" "spectrum" {IMAGE} "string filter" "point" "float udelta" 0.05': np.roll(LINEAR, -1, axis=1),
    f'Texture "it" "spectrum" {IMAGE} "string wrap" "black" "float vdelta" 0.5': (
        np.roll(LINEAR, SIDE // 2, axis=0) * (V < 0.5)[..., None]
    ),
    f"""Texture "a" "spectrum" {IMAGE} Texture "b" "float" {IMAGE} "string encoding" "linear"
        Texture "it" "spectrum" "scale" "texture tex" "a" "texture scale" "b" """: (
        LINEAR * STORED.mean(axis=2, keepdims=True)
    ),
    f"""Texture "a" "spectrum" {IMAGE} "bool invert" true
        Texture "it" "spectrum" "scale" "texture tex" "a" "float scale" 0.5""": 1 - 0.5 * LINEAR,
    f"""Texture "a" "spectrum" {IMAGE} "float scale" 4
        Texture "it" "spectrum" "mix" "texture tex2" "a" """: 0.5 * np.minimum(4 * LINEAR, 1),
    as_grey(f'{IMAGE} "string filter" "point"'): 0.5 + LINEAR[..., 0] / 4,
}


@pytest.mark.parametrize("textures", COLORS, ids=range(len(COLORS)))
def test_a_pbrt_image_map_heeds_its_options(glimt, textures):
    Image.fromarray(CODES).save(glimt.folder / "a.PNG")
    assert_shows(glimt, textures, COLORS[textures], 3e-3)  # The filter reaches a little into the next texels.


DOUBLING = 'Texture "0" "float" "fbm"' + "".join(
    f'\nTexture "{i + 1}" "float" "scale" "texture tex" "{i}" "texture scale" "{i}"' for i in range(60)
)


@pytest.mark.parametrize(
    ("textures", "line", "message"),
    [
        (DOUBLING, 10, "limit of 1000"),
        ('Texture "t" "float" "checkerboard" "integer dimension" 4', 1, "dimension"),
        ('Texture "t" "float" "dots" "string mapping" "cubic"', 1, 'unknown mapping "cubic"'),
        ('Texture "t" "float" "directionmix" "vector3 dir" [0 0 0]', 1, "must not be zero"),
        (f'Texture "t" "float" {IMAGE} "string encoding" "gamma x"', 1, 'unknown encoding "gamma x"'),
        (f'Texture "t" "float" {IMAGE} "string filter" "cubic"', 1, 'unknown filter "cubic"'),
    ],
    ids=["limit", "dimension", "mapping", "direction", "encoding", "filter"],
)
def test_a_bad_pbrt_texture_is_refused_at_its_line(glimt, textures, line, message):
    Image.fromarray(CODES).save(glimt.folder / "a.PNG")
    error = glimt.run("info", glimt.write("s.pbrt", "WorldBegin " + textures), status=1).stderr
    assert error.startswith(f"s.pbrt:{line}:")
    assert message in error


def test_ptex_is_a_grey_with_a_warning(glimt):
    glimt.write("a.ptx", "Ptex")
    scene = pbrt_scene('Texture "it" "spectrum" "ptex" "string filename" "a.ptx" "float scale" 0.5')
    assert glimt.render(glimt.write("s.pbrt", scene), "--spp", 1, warns=True) == pytest.approx(0.25, abs=1e-4)


def glowing(texture):
    return {
        "image": film(SIDE, spp=64, max_depth=0),
        "camera": orthographic([0, 0, 3]),
        "materials": {"it": {"emission": texture}},
        "objects": [quad(material="it")],
    }


SPACE = {"translate": [0.25, 0, 0.1], "scale": 0.5}
IN_SPACE = (POINTS - [0.25, 0, 0.1]) / 0.5
SLOW = {"space": SPACE, "scale": 0.2}
JSON_GREYS = {
    "checker": ({"type": "checker", "scale": [4, 2], "colors": [0.25, 2]}, 0.25 + 1.75 * checker(4 * U, 2 * V)),
    "solid": ({"type": "checker", "projection": "solid", "space": SPACE}, checker(*np.moveaxis(IN_SPACE, -1, 0))),
    "gradient": ({"type": "gradient", "rotate": -90, "scale": 2, "offset": [-0.5, 0]}, (2 * V - 0.5).clip(0, 1)),
    "planar": ({"type": "gradient", "projection": "planar", "space": SPACE}, IN_SPACE[..., 0].clip(0, 1)),
    "noise": ({"type": "noise", "octaves": 2, **SLOW}, 0.5 + 0.5 * fbm(0.2 * IN_SPACE, 2)),
    "turbulence": ({"type": "turbulence", "octaves": 1, "roughness": 1, **SLOW}, turbulence(0.2 * IN_SPACE, 1, 1)),
    "facing": ({"type": "facing", "direction": [0, 3, -4]}, np.full_like(X, 0.8)),
    "mix": ({"type": "mix", "colors": [1, {"type": "gradient"}], "amount": 0.25}, 0.75 + 0.25 * U),
    "product": ({"type": "gradient", "factor": {"type": "checker", "scale": 2}}, U * checker(2 * U, 2 * V)),
    "channel": ({"texture": "a.webp", "channel": "blue", "filter": "nearest", "encoding": "linear"}, STORED[..., 2]),
    "mirror": (
        {"texture": "a.webp", "channel": "red", "filter": "nearest", "wrap": "mirror", "offset": [1, 0]},
        LINEAR[:, ::-1, 0],
    ),
}


@pytest.mark.parametrize("name", JSON_GREYS)
def test_a_scene_file_texture_follows_its_formula(glimt, name):
    Image.fromarray(CODES).save(glimt.folder / "a.webp", lossless=True)
    texture, expected = JSON_GREYS[name]
    assert glimt.render(glowing(texture))[..., 1] == pytest.approx(expected, abs=0.02)  # A pixel is a mean.


@pytest.mark.parametrize(
    ("texture", "message"),
    [
        ({"type": "chequer"}, "checker"),
        ({"type": "marble", "colors": [0, 1]}, "colors"),
        ({"type": "checker", "colors": [0]}, "2 colours"),
        ({"type": "dots", "space": {"scale": 2}}, 'needs a "projection"'),
        ({"type": "noise", "octaves": 1000}, "octaves"),
    ],
)
def test_a_bad_scene_file_texture_is_refused(glimt, texture, message):
    assert message in glimt.run("info", glowing(texture), status=1).stderr


def test_light_from_a_solid_texture_is_that_of_the_same_pattern_in_uv(glimt):
    def floor_under(texture):
        scene = glowing(texture) | {"image": film(4, spp=1024, max_depth=1)}
        scene["materials"]["it"]["color"] = 0
        scene["objects"] = [quad([0, 0, 1], rotate=180, material="it"), quad(half_side=2)]
        return glimt.render(scene | {"camera": orthographic([0, 0, 0.5])})

    in_uv = floor_under({"type": "gradient", "scale": -1, "offset": 1})
    in_space = floor_under({"type": "gradient", "projection": "planar", "scale": 0.5, "offset": 0.5})
    assert in_space == pytest.approx(in_uv, abs=0.01)
