"""Where a radiance-1 card lands in the image, through each filter and kind of lens."""

import numpy as np
import pytest

from estimates import assert_mean
from support import film, lamp, orthographic, quad, sky

OFFSETS = np.linspace(-3, 3, 12000)
FILTERS = {
    "box": 1.0 * (abs(OFFSETS) < 0.5),
    "tent": np.maximum(1 - abs(OFFSETS), 0),
    "gaussian": np.maximum(np.exp(-2 * OFFSETS**2) - np.exp(-2 * 1.5**2), 0),
    "mitchell": np.select(
        [abs(OFFSETS) < 1, abs(OFFSETS) < 2],
        [np.polyval([21, -36, 0, 16], abs(OFFSETS)), np.polyval([-7, 36, -60, 32], abs(OFFSETS))],
    ),
    "sinc": np.sinc(OFFSETS) * np.sinc(OFFSETS / 3),
}
# Of a mean of 8 pixels of 512 samples. Each pixel's are stratified, so few of them straddle a straight edge.
EDGE_ERROR = 0.003


def card(camera, image, center, half_side):
    return {
        "image": image,
        "camera": camera,
        "materials": {"lamp": lamp()},
        "objects": [quad(center, half_side, material="lamp")],
    }


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("axis", [0, 1], ids=["x", "y"])
def test_an_edge_takes_the_profile_of_the_filter(glimt, name, axis):
    center = [[0.25 - 10, 0, 0], [0, 10 - 0.25, 0]][axis]  # It covers all that is left of, or above, 4.25 pixels.
    spp = 512 if FILTERS[name].min() >= 0 else 8192  # Every lobe has edges of its own.
    scene = card(orthographic([0, 0, 1], height=8), film(8, spp=spp), center, 10)
    profile = glimt.render(scene, "--filter", name)[..., 0].mean(axis)
    expected = [FILTERS[name][pixel + 0.5 + OFFSETS < 4.25].sum() / FILTERS[name].sum() for pixel in range(8)]
    assert profile == pytest.approx(expected, abs=EDGE_ERROR)


@pytest.mark.parametrize(
    ("camera", "distance"),
    [
        ({"type": "orthographic", "height": 8}, 1),
        ({"type": "orthographic", "height": 8}, 5000),
        ({"fov": 90}, 4),
        ({"fov": 90, "lens_radius": 1, "focus_distance": 4}, 4),
    ],
    ids=["orthographic", "orthographic beyond far", "pinhole", "thin lens in focus"],
)
def test_a_card_covers_exactly_the_pixels_that_it_projects_to(glimt, camera, distance):
    image = glimt.render(card(camera, film(12, 8, spp=64), [3, 2, -distance], 1))
    expected = np.zeros((8, 12, 3))
    expected[1:3, 8:10] = 1
    assert image == pytest.approx(expected, abs=1.5 / 64)  # Rounding may move a sample over a border.


def test_a_thin_lens_blurs_an_edge_by_its_circle_of_confusion(glimt):
    # At twice the focus distance the blur has the lens's radius, 1, and a pixel is 0.25 wide.
    camera = {"fov": 2 * np.degrees(np.arctan(0.25)), "lens_radius": 1, "focus_distance": 4}
    profile = glimt.render(card(camera, film(16, spp=512), [-10, 0, -8], 10))[..., 0].mean(0)
    x = np.clip((np.arange(1600) + 0.5) / 400 - 2, -1, 1)
    segment = (np.arccos(x) - x * np.sqrt(1 - x**2)) / np.pi
    # Independent samples would have a deviation of 0.5 / sqrt(16 * 512) = 0.0055, and stratified ones have less.
    assert profile == pytest.approx(segment.reshape(16, 100).mean(1), abs=0.015)


@pytest.mark.parametrize("shift", [0, 1e-7])
def test_looking_along_the_up_vector_warns_and_shows_the_floor(glimt, shift):
    scene = {
        "image": film(8, spp=16),
        "camera": {"position": [shift, shift, 2], "target": [0, 0, 0], "up": [0, 0, 1]},
        "objects": [{"shape": "plane"}],
        "lights": [sky()],
    }
    assert_mean(glimt.render(scene, warns=True), 0.5)
