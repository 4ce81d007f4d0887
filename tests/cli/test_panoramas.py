"""Cameras that see every direction."""

import numpy as np
import pytest

from support import centroid, film, lamp, sphere

# A direction in glTF's axes, and where it lies in an image of 64 x 32.
PLACES = [
    ("equirectangular", [0, 0, -1], [32, 16]),
    ("equirectangular", [1, 0, 0], [48, 16]),
    ("equirectangular", [-1, 2**0.5, 1], [8, 8]),
    ("equal_area", [0, 0, -1], [32, 16]),
    ("equal_area", [1, 1, 0], [48, 8]),
    ("equal_area", [-(3.5**0.5), 3.5**0.5, -3], [24, 12]),  # A quarter of the front half lies within a cosine of 3/4.
]


def ball_towards(mapping, direction, radius):
    center = 10 * np.array(direction) / np.linalg.norm(direction)
    return center, {
        "image": film(64, 32, spp=64),
        "camera": {"type": "panorama", "mapping": mapping},
        "materials": {"lamp": lamp()},
        "objects": [sphere(center, radius, name="ball", material="lamp")],
    }


@pytest.mark.parametrize(("mapping", "direction", "pixel"), PLACES)
def test_render_project_and_pick_agree_on_a_direction(glimt, mapping, direction, pixel):
    center, scene = ball_towards(mapping, direction, 1)
    assert centroid(glimt.render(scene)) == pytest.approx(pixel, abs=0.25)
    seen = glimt.ask("project", scene, *center / 2)
    assert seen["pixel"] == pytest.approx(pixel, abs=1e-6)
    assert seen["visible"]
    assert not glimt.ask("project", scene, *center * 2)["visible"]
    assert glimt.ask("pick", scene, *pixel)["position"] == pytest.approx(center * 0.9, abs=1e-5)


@pytest.mark.parametrize("direction", [[1, 2, -3], [0, 0, 1], [1, 0, 1]])
@pytest.mark.parametrize("name", ["box", "tent"])
def test_an_equal_area_image_gives_a_ball_its_share_of_the_sphere_even_across_its_edges(glimt, direction, name):
    _, scene = ball_towards("equal_area", direction, 6)
    assert glimt.render(scene, "--filter", name).mean() == pytest.approx((1 - 0.8) / 2, rel=0.005)


def test_a_panorama_has_all_in_view_and_no_matrix(glimt):
    _, scene = ball_towards("equirectangular", [0, 0, 1], 1)
    camera = glimt.ask("info", scene, "--json")["cameras"][0]
    assert (camera["type"], camera["projection"]["opengl"]) == ("panorama", None)
    assert ["ball"] in camera.values()
    assert glimt.ask("project", scene, 0, 0, 5)["in_frame"]
    assert glimt.ask("project", scene, 0, 0, 0)["pixel"] is None
    assert not glimt.ask("pick", scene, 64.5, 16)["hit"]


@pytest.mark.parametrize(
    ("mapping", "center", "pixel"),
    [("equirectangular", "0 0 10", [16, 16]), ("equalarea", "0 10 0", [32, 16]), ("equalarea", "7 0 7", [48, 24])],
)
def test_pbrts_spherical_camera_has_pbrts_axes(glimt, mapping, center, pixel):
    text = f"""Camera "spherical" "string mapping" "{mapping}"
        Film "rgb" "integer xresolution" 64 "integer yresolution" 32
        WorldBegin AreaLightSource "diffuse" Translate {center} Shape "sphere"
        """
    assert centroid(glimt.render(glimt.write("s.pbrt", text))) == pytest.approx(pixel, abs=0.25)
