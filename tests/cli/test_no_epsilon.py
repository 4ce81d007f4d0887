"""One still life with contact shadows gives one picture, whatever its size, its place and the camera's distance."""

import numpy as np
import pytest

from meshes import ball, instanced_balls
from support import FACING_UP, film, floor, quad, sphere

SIDE, SPP = 40, 8
TO_LIGHT = np.array([12, 5, 0]) / 13
TO_CAMERA = np.array([0, 0.96, 0.28])
LIT_GROUND = 0.5 * TO_LIGHT[1]
TILT = np.array([[8, -1, 4], [4, 4, -7], [-1, 8, 4]]) / 9

GROUNDS = {
    "plane": floor(),
    "quad": quad(half_side=3, rotate=FACING_UP),
    "box": {"shape": "box", "scale": 3, "translate": [0, -3, 0]},
}
VAST_GROUNDS = {
    "middle of a quad": quad(half_side=5e4, rotate=FACING_UP),
    "corner of a quad": quad([4.9e4, 0, -4.3e4], 5e4, rotate=FACING_UP),
    "far along a plane": floor(translate=[4.9e4, 0, -4.3e4]),
    "sphere of 100 km": sphere([0, -1e5, 0], 1e5),
    "the Earth": sphere([0, -6.4e6, 0], 6.4e6),
}

tilts = pytest.mark.parametrize("axes", [np.eye(3), TILT], ids=["level", "tilted"])
grounds = pytest.mark.parametrize("ground", GROUNDS.values(), ids=list(GROUNDS))
lights = pytest.mark.parametrize("light", ["sun", "point", "bulb"])


def still_life(glimt, ground, light="sun", *, axes=None, size=1, origin=0, distance=6, orthographic=False):
    """Direct light on things that stand on y = 0, in a view 4 units across; scaled, turned and moved as a whole."""
    axes = np.eye(3) if axes is None else axes

    def point(p):
        return size * axes @ p + origin

    things = [
        ground,
        sphere([1.2, 0.3, -1], 0.3),
        {"shape": "box", "scale": 0.25, "rotate": 25, "translate": [1.2, 0.25, 0]},
        ball(4) | {"scale": 0.3, "translate": [1.2, 0.3, 1]},
        quad([-1, 0.04, 1.2], 0.5, rotate=FACING_UP),  # So low that any epsilon to speak of loses its shadow.
        *instanced_balls(glimt, {"scale": 0.4, "rotate": 40, "translate": [-0.6, 0.4, -0.6]}),
    ]
    sources = {
        "sun": [{"type": "sun", "direction": -axes @ TO_LIGHT, "irradiance": np.pi}],
        "point": [{"type": "point", "position": point(10 * TO_LIGHT), "intensity": 100 * np.pi * size**2}],
        "bulb": [],
    }
    if light == "bulb":
        things.append(sphere(10 * TO_LIGHT, 0.1, material="bulb"))
    matrix = np.vstack([np.column_stack([size * axes, point(np.zeros(3))]), [0, 0, 0, 1]])
    aim = {"position": point(distance * TO_CAMERA), "target": point(np.zeros(3)), "up": axes @ [0, 0, -1]}
    lens = (
        {"type": "orthographic", "height": 4 * size}
        if orthographic
        else {"fov": np.degrees(2 * np.arctan(2 / distance))}
    )
    return glimt.render(
        {
            "image": film(SIDE, spp=SPP, max_depth=1),
            "camera": aim | lens,
            "materials": {"bulb": {"color": 0, "emission": 1e4}},
            "objects": [{"matrix": matrix, "children": things}],
            "lights": sources[light],
        }
    )[..., 0]


def assert_same_picture(image, expected):
    """Both have the same samples, so only those that rounding moves over an edge differ.

    A quarter of the pixels have an edge, and edges may move by a hundredth of a pixel.
    """
    difference = abs(image - expected)
    assert difference.mean() < 0.25 * 0.01 * LIT_GROUND
    assert difference.max() < 3 / SPP * expected.max()


@tilts
@grounds
def test_open_ground_is_evenly_lit_and_the_low_card_casts_its_shadow(glimt, ground, axes):
    image = still_life(glimt, ground, axes=axes, orthographic=True)
    assert image[-2:] == pytest.approx(LIT_GROUND, rel=1e-5)
    # The card's shadow sticks out by 0.04 * 12 / 5, which is 0.96 pixels: nearly all of column 4.
    assert image[28:35, 3] == pytest.approx(LIT_GROUND, rel=1e-5)
    assert image[28:35, 4].max() <= LIT_GROUND / SPP * 1.001
    assert image[28:35, 6:14] == pytest.approx(LIT_GROUND, rel=1e-5)


@tilts
@lights
@grounds
def test_size_and_place_do_not_change_the_picture(glimt, ground, light, axes):
    expected = still_life(glimt, ground, light, axes=axes)
    for change in [{"size": 1e-3 / 4}, {"size": 1e5 / 4}, {"origin": 1e6}, {"origin": np.array([1e9, -7e8, 3e8])}]:
        print(change)
        assert_same_picture(still_life(glimt, ground, light, axes=axes, **change), expected)


@tilts
@grounds
@pytest.mark.parametrize("orthographic", [False, True], ids=["telephoto", "orthographic"])
def test_a_camera_100_km_away_sees_the_same_picture(glimt, orthographic, ground, axes):
    image = still_life(glimt, ground, axes=axes, distance=1e5, orthographic=orthographic)
    assert_same_picture(image, still_life(glimt, ground, axes=axes, orthographic=True))


@tilts
@pytest.mark.parametrize("name", VAST_GROUNDS)
def test_a_vast_ground_takes_the_same_shadows(glimt, name, axes):
    image = still_life(glimt, VAST_GROUNDS[name], axes=axes)
    assert_same_picture(image, still_life(glimt, GROUNDS["quad"], axes=axes))


@tilts
@pytest.mark.parametrize("name", VAST_GROUNDS)
def test_a_vast_ground_takes_the_same_shadows_from_100_km_away(glimt, name, axes):
    image = still_life(glimt, VAST_GROUNDS[name], axes=axes, distance=1e5)
    assert_same_picture(image, still_life(glimt, GROUNDS["quad"], axes=axes, orthographic=True))
