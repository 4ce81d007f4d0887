"""Glass whose index varies with the wavelength."""

import numpy as np
import pytest

from estimates import assert_mean
from support import film, floor, from_above, orthographic, quad, sky, sphere

FLINT = {"type": "glass", "ior": 1.6, "dispersion": 2}
# Of the light that each channel takes, in nanometres: the means of Rec. 709's responses, where they are positive.
WAVELENGTHS = np.array([606, 540, 455])


def index_at(wavelength):
    """KHR_materials_dispersion's formula."""
    return FLINT["ior"] + (FLINT["ior"] - 1) * FLINT["dispersion"] / 20 * (523655 / wavelength**2 - 1.5168)


def wedge(degrees, material):
    """Its bottom is the square from -1 to 1 at y = 10, and its top rises towards +x."""
    rise = 2 * np.tan(np.radians(degrees))
    corners = [[x, y, z] for z in (-1, 1) for x, y in [(-1, 10), (1, 10), (1, 10 + rise)]]
    faces = [[0, 2, 1], [3, 4, 5], [0, 1, 4, 3], [1, 2, 5, 4], [2, 0, 3, 5]]
    return {"shape": "mesh", "positions": corners, "faces": faces, "material": material}


@pytest.mark.parametrize("material", [FLINT, FLINT | {"type": "principled", "metallic": 0, "transmission": 1}])
@pytest.mark.parametrize("roughness", [0, 0.3])
def test_white_stays_white(glimt, material, roughness):
    scene = {
        "image": film(16, spp=1024),
        "camera": orthographic([0, 0, 5], height=1),
        "materials": {"flint": material | {"roughness": roughness}},
        "objects": [sphere(material="flint")],
        "lights": [sky()],
    }
    assert_mean(glimt.render(scene), 1, bias=0.015 if roughness else 2e-4)


def test_a_prism_throws_each_colour_where_snells_law_says(glimt):
    """A narrow beam falls on the wedge's top, so the floor is lit by paths from the light alone."""
    scene = {
        "image": film(200, 20, spp=64),
        "camera": from_above(5, height=0.2) | {"position": [2.5, 5, 0], "target": [2.5, 0, 0]},
        "materials": {"flint": FLINT},
        "objects": [floor(), wedge(20, "flint")],
        "lights": [{"type": "spot", "position": [0, 12, 0], "degrees": 0.2, "intensity": 1e4}],
    }
    rows = glimt.render(scene).sum(0)
    apex = np.radians(20)
    inside = apex - np.arcsin(np.sin(apex) / index_at(WAVELENGTHS))
    expected = np.tan(apex) * np.tan(inside) + 10 * np.tan(np.arcsin(index_at(WAVELENGTHS) * np.sin(inside)))
    places = 1.5 + (np.arange(200) + 0.5) / 100
    medians = [places[np.searchsorted(np.cumsum(channel), channel.sum() / 2)] for channel in rows.T]
    assert expected[2] - expected[0] > 0.2
    assert medians == pytest.approx(expected, abs=0.02)
    assert rows.sum(0) == pytest.approx(np.full(3, rows.sum() / 3), rel=0.05)


def test_glass_that_the_camera_never_meets_changes_no_bit(glimt):
    scene = {
        "image": film(8, spp=4),
        "camera": from_above(1),
        "objects": [floor(), quad([0, -5, 0], material="glass")],
        "lights": [sky()],
    }
    plain, flint = (glimt.render(scene | {"materials": {"glass": glass}}) for glass in ({"type": "glass"}, FLINT))
    assert np.array_equal(plain, flint)
