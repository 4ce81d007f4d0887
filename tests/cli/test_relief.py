"""Normal maps and bumps. Three suns, one for each colour, make a white surface show its shading normal."""

import itertools

import numpy as np
import pytest

from patterns import fbm
from support import centroid, film, orthographic, quad, sphere, turn

TO_SUNS = np.array([[0.6, 0, 0.8], [0, 0.6, 0.8], [0, 0, 1]])
TILT = np.array([0.36, -0.48, 0.8])
CORNERS = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
UPRIGHT, MIRRORED = [[0, 0], [1, 0], [1, 1], [0, 1]], [[1, 0], [0, 0], [0, 1], [1, 1]]


def unit(vector):
    return np.array(vector) / np.linalg.norm(vector)


def normal_in(image):
    return np.linalg.solve(TO_SUNS, image.mean(axis=(0, 1)))


def write_tilt(glimt):
    return glimt.write("tilt.pfm", (TILT / 2 + 0.5).reshape(1, 1, 3))


def json_normal(glimt, shape, **material):
    """At the point where the z axis meets the shape."""
    suns = [
        {"type": "sun", "direction": -to, "irradiance": np.pi * rgb} for to, rgb in zip(TO_SUNS, np.eye(3), strict=True)
    ]
    scene = {
        "image": film(4, spp=1024, max_depth=1),
        "camera": orthographic([0, 0, 3], height=1e-4),
        "materials": {"it": {"color": 1, **material}},
        "objects": [shape | {"material": "it"}],
        "lights": suns,
    }
    return normal_in(glimt.render(scene))


def square(uvs):
    return {"shape": "mesh", "positions": CORNERS, "triangles": [[0, 1, 2], [0, 2, 3]], "uvs": uvs}


X, Y, Z = TILT
MAPPED = {
    "plain": (quad(), {}, [X, Y, Z]),
    "stronger": (quad(), {"strength": 1.5}, unit([1.5 * X, 1.5 * Y, Z])),
    "mirrored uvs": (square(MIRRORED), {}, [-X, Y, Z]),
    "mirrored shape": (quad(half_side=[1, -3, 1]), {}, [X, -Y, Z]),
    "turned shape": (quad(rotate=turn([0, 0, 1], 90)), {}, [-Y, X, Z]),
    "back": (quad(rotate=180), {}, [X, -Y, Z]),
    "mirrored texture": (quad(), {"scale": [2, -1]}, [X, -Y, Z]),
    "turned texture": (quad(), {"rotate": 90}, [Y, -X, Z]),
    "sphere": (sphere(rotate=turn([1, 0, 0], -90)), {}, [X, Y, Z]),
}


@pytest.mark.parametrize("name", MAPPED)
def test_a_normal_map_stays_true_to_its_picture(glimt, name):
    shape, keys, expected = MAPPED[name]
    assert json_normal(glimt, shape, normal={"texture": write_tilt(glimt), **keys}) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("chart", "columns"),
    [("NormalTangentTest", [-0.16, 0.16]), ("NormalTangentMirrorTest", [-1.275, -0.955, -0.628, -0.29])],
)
def test_mapped_domes_in_a_gltf_chart_shine_as_the_modelled_one_does(glimt, shared, chart, columns):
    """The first column is modelled. Each row turns the coordinates, and in the second chart columns mirror them."""
    scene = {
        "image": film(400, spp=4, max_depth=1),
        "camera": orthographic([-0.5, 0, 3], [-0.5, 0, 0]),
        "objects": [{"file": str(shared(f"data/gltf/{chart}/glTF-Binary/{chart}.glb"))}],
        "lights": [{"type": "sun", "direction": [-0.3, -0.4, -0.8], "irradiance": np.pi}],
    }
    image = glimt.render(scene)

    def highlight(x, y):
        """Where it lies from the dome's centre."""
        left, top = round(300 + 200 * x) - 12, round(200 - 200 * y) - 12
        dome = image[top : top + 24, left : left + 24]
        column, row = centroid(np.maximum(dome - 1, 0))
        return [(left + column - 300) / 200 - x, (200 - top - row) / 200 - y]

    modelled = highlight(columns[0], 0)
    assert min(modelled) > 0.01
    for x, y in itertools.product(columns, (0.8, 0.4, 0, -0.4, -0.8)):
        assert highlight(x, y) == pytest.approx(modelled, abs=0.005), (x, y)


def test_noise_makes_bumps(glimt):
    center, step = np.array([0.3, 0.6, 0.2]), 1e-5
    x, y, _ = (fbm(center + step * np.eye(3), 2) - fbm(center - step * np.eye(3), 2)) / (2 * step)
    bump = {"type": "noise", "octaves": 2, "space": {"translate": -center}, "height": 0.5}
    assert json_normal(glimt, quad(half_side=500), bump=bump) == pytest.approx(unit([-x / 4, -y / 4, 1]), abs=0.01)


def numbers(rows):
    return "[" + " ".join(map(str, np.ravel(rows))) + "]"


def pbrt_normal(glimt, material, shape, textures=""):
    suns = "".join(
        f'LightSource "distant" "point3 from" {numbers(to)} "point3 to" [0 0 0] "rgb L" {numbers(np.pi * rgb)} '
        for to, rgb in zip(TO_SUNS, np.eye(3), strict=True)
    )
    scene = f"""LookAt 0 0 3  0 0 0  0 1 0 Camera "perspective" "float fov" 0.01 PixelFilter "box"
        WorldBegin {suns} {textures} Material "diffuse" "rgb reflectance" [1 1 1] {material} {shape}"""
    return normal_in(glimt.render(glimt.write("s.pbrt", scene), "--size", "4x4", "--spp", 1024, "--max-depth", 1))


def pbrt_square(uvs, normals=None):
    shape = (
        f'Shape "trianglemesh" "point3 P" {numbers(CORNERS)} "integer indices" [0 1 2 0 2 3] "point2 uv" {numbers(uvs)}'
    )
    return shape + (f' "normal N" {numbers(normals)}' if normals else "")


# It is 0.25 high in the middle of the coordinates, and rises by 0.4 with u and by 0.2 with v.
RAMP = 'Texture "h" "float" "bilerp" "float v00" -0.05 "float v10" 0.35 "float v01" 0.15 "float v11" 0.55'
BUMPS = '"texture displacement" "h"'


@pytest.mark.parametrize(("uvs", "expected"), [(UPRIGHT, [X, Y, Z]), (MIRRORED, [-X, -Y, Z])])
def test_a_pbrt_normal_map_keeps_its_hand_and_overrules_bumps(glimt, uvs, expected):
    material = f'"string normalmap" "{write_tilt(glimt)}" {BUMPS}'
    assert pbrt_normal(glimt, material, pbrt_square(uvs), RAMP) == pytest.approx(expected, abs=0.01)


PBRT_BUMPS = {
    "flat": (pbrt_square(MIRRORED), [0.4 / 2, -0.2 / 2]),
    "with normals, v is across u": (pbrt_square(MIRRORED, [[0, 0, 1]] * 4), [0.4 / 2, 0.2 / 2]),
    "raising stretches a mesh": (
        pbrt_square(UPRIGHT, [[0.6 * x, 0, 0.8] for x, _, _ in CORNERS]),
        [-0.4 / (2 + 0.25 * 1.2), -0.2 / 2],
    ),
    "raising stretches a sphere": (
        'Rotate -90 1 0 0 Rotate 90 0 0 1 Shape "sphere" "float radius" 0.25',
        [-0.4 / (2 * np.pi * 0.5), -0.2 / (np.pi * 0.5)],
    ),
}


@pytest.mark.parametrize("name", PBRT_BUMPS)
def test_pbrt_bumps_tilt_as_there(glimt, name):
    shape, tilt = PBRT_BUMPS[name]
    assert pbrt_normal(glimt, BUMPS, shape, RAMP) == pytest.approx(unit([*tilt, 1]), abs=0.005)
