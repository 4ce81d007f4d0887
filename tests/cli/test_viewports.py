"""Several cameras, in one image or one at a time."""

import numpy as np
import pytest

from support import calibrated, centroid, film, lamp, orthographic, quad, sphere


@pytest.fixture
def walls():
    """Each camera sees a wall of its own, of radiance 1, 2, 3 and 4. The first has no viewport."""
    viewports = {"whole": None, "left": [0, 0, 6, 8], "right": [6, 0, 4, 6], "inset": [4, 2, 4, 2]}
    return {
        "image": film(10, 8, spp=2),
        "cameras": [
            {"name": name, "position": [100 * i, 0, 1]} | ({"viewport": viewport} if viewport else {})
            for i, (name, viewport) in enumerate(viewports.items())
        ],
        "materials": {name: lamp(i + 1) for i, name in enumerate(viewports)},
        "objects": [quad([100 * i, 0, 0], 9, name=name, material=name) for i, name in enumerate(viewports)],
    }


def layout():
    expected = np.zeros((8, 10))
    expected[:, :6], expected[:6, 6:], expected[2:4, 4:8] = 2, 3, 4
    return expected


def test_later_viewports_lie_on_top_and_the_rest_is_black(glimt, walls):
    assert np.array_equal(glimt.render(walls)[..., 0], layout())
    assert np.array_equal(glimt.render(walls, "--size", "30x16")[..., 0], np.kron(layout(), np.ones((2, 3))))


def test_pick_uses_the_viewport_that_drew_the_pixel_at_any_size(glimt, walls):
    image = glimt.render(walls, "--size", "7x3")[..., 0]
    for (row, column), radiance in np.ndenumerate(image):
        assert glimt.ask("pick", walls, column + 0.5, row + 0.5, "--size", "7x3").get("id", 0) == radiance


def test_a_chosen_camera_is_drawn_alone_and_keeps_its_viewport(glimt, walls):
    assert (glimt.render(walls, "--camera", "whole") == 1).all()
    assert np.array_equal(glimt.render(walls, "--camera", "inset")[..., 0], np.where(layout() == 4, 4, 0))
    assert 'did you mean "inset"?' in glimt.run("info", walls, "--camera", "insett", status=1).stderr


def test_project_uses_the_first_camera_that_is_drawn(glimt, walls):
    seen = glimt.ask("project", walls, 100, 0, 0)
    assert (seen["camera"], seen["pixel"], seen["visible"]) == ("left", [3, 4], True)
    assert glimt.ask("project", walls, 200, 0, 0, "--camera", "right")["pixel"] == [8, 3]
    under_inset = [100.2, 0.1, 0]
    assert not glimt.ask("project", walls, *under_inset)["in_frame"]
    assert glimt.ask("project", walls, *under_inset, "--camera", "left")["in_frame"]


def test_a_sphere_stays_round_in_a_viewport(glimt):
    camera = {"position": [0, 0, 5], "viewport": [96, 0, 96, 108]}
    scene = {"image": film(192, 108, spp=16), "camera": camera, "materials": {"lamp": lamp()}}
    image = glimt.render(scene | {"objects": [sphere(material="lamp")]})[..., 0]
    diameter = 108 / np.tan(np.radians(20)) / np.sqrt(24)
    assert [image[54].sum(), image[:, 144].sum()] == pytest.approx([diameter, diameter], abs=0.2)


@pytest.mark.parametrize(
    "camera",
    [
        {"position": [1, 2, 5], "yaw": 10, "pitch": -15, "roll": 30},
        orthographic([3, 4, 1e6], height=3),
        calibrated(60, 70, 20, 25, position=[0, 0, 4], distortion=[-0.3, 0.1, 0.002, 0.001]),
    ],
    ids=["perspective", "orthographic", "distorted"],
)
def test_a_point_is_projected_onto_its_rendered_centroid(glimt, camera):
    scene = {
        "image": {"width": 100, "height": 60, "spp": 256},
        "camera": camera | {"viewport": [45, 8, 50, 44]},
        "materials": {"lamp": lamp()},
        "objects": [sphere([0.6, 0.5, 0], 0.06, material="lamp")],
    }
    pixel = glimt.ask("project", scene, 0.6, 0.5, 0, "--size", "77x91")["pixel"]
    assert centroid(glimt.render(scene, "--size", "77x91")) == pytest.approx(pixel, abs=0.1)


@pytest.mark.parametrize("lens", [{"type": "orthographic"}, {"fov": 1e-3}], ids=["orthographic", "telephoto"])
def test_a_far_camera_still_sees_what_is_close_to_it(glimt, lens):
    veil = quad([-5, 0, 1e5 - 1e3], 5, material="veil")
    scene = {
        "image": film(2, spp=16),
        "camera": lens | {"position": [0, 0, 1e5]},
        "materials": {"veil": lamp(2), "wall": lamp()},
        "objects": [{"shape": "plane", "material": "wall"}, veil],
    }
    assert glimt.render(scene)[..., 0].tolist() == [[2, 1], [2, 1]]
