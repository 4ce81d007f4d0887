"""Cameras with OpenCV's K, R, t and distortion. An image point is OpenCV's pixel plus a half."""

import numpy as np
import pytest

from support import calibrated, centroid, film, lamp, quad, sky, sphere

POSE = {
    "R": [
        [0.8595338985586632, -0.26022671404809444, -0.43986763295823095],
        [0.11491695393636675, 0.937032437284918, -0.3297943376922551],
        [0.497991537002922, 0.23292116428443663, 0.8353156052067086],
    ],
    "t": [0.4, -0.2, 3],
}
PINHOLE = calibrated(520, 515, 310.25, 245.75)
PRISM = [-0.2, 0.05, 0.001, -0.002, 0.01, 0.02, -0.01, 0.003, 0.01, -0.004, -0.008, 0.002]
LENSES = {
    "ideal": PINHOLE,
    "four": PINHOLE | {"distortion": [-0.28, 0.074, 0.0012, -0.0008]},
    "five": PINHOLE | {"distortion": [[0.26, -0.95, -0.0054, 0.0026, 1.16]]},
    "barrel": PINHOLE | {"distortion": [-0.42, 0.23, 0.001, -0.002, -0.045]},
    "rational": PINHOLE | {"distortion": [0.52, -2.7, 0.0007, -0.0003, 1.6, 0.4, -2.5, 1.52]},
    "prism": PINHOLE | {"distortion": PRISM},
    "tilt": PINHOLE | {"distortion": [*PRISM, 0.03, -0.02]},
    "steep": PINHOLE | {"distortion": [0] * 12 + [-0.25, 0.3]},
    "fisheye": {
        "type": "fisheye",
        "K": [[230, 2.3, 310.25], [0, 228, 245.75], [0, 0, 1]],
        "distortion": [0.02, -0.011, 0.004, -0.0003],
    },
}
POINTS = [[0, 0, 0], [-2, -0.5, 1], [1.5, 0.5, -0.5], [-1.25, 1.5, 0.25]]
# From cv2.projectPoints and cv2.fisheye.projectPoints (alpha = 0.01) of OpenCV 5.1.0, rounded to 6 decimals.
OPENCV = {
    "ideal": [[379.583333, 211.416667], [-0.814014, 13.460560], [578.735037, 336.289828], [102.172796, 417.571065]],
    "four": [[379.119331, 211.655593], [40.626539, 44.927851], [557.896952, 329.488291], [116.439580, 405.864682]],
    "five": [[380.080317, 211.123642], [-16.705385, -0.534067], [585.741627, 337.689667], [98.774770, 419.925190]],
    "barrel": [[378.874730, 211.767562], [51.404515, 53.180122], [549.566323, 326.710955], [121.800898, 401.269722]],
    "rational": [[379.744595, 211.343106], [-8.968066, 7.639190], [584.427674, 338.332422], [97.747472, 421.288190]],
    "fisheye": [[340.553383, 230.654585], [190.485683, 156.901944], [419.811715, 282.605751], [225.768554, 316.162956]],
    # From OpenCV 4.9.0.
    "prism": [[379.291773, 211.526712], [32.273876, 35.215948], [563.314128, 329.752954], [114.098856, 407.626287]],
    "tilt": [[379.351385, 211.529668], [38.460044, 39.688216], [567.123779, 331.191545], [113.689330, 407.887991]],
    "steep": [[381.017008, 216.486372], [-159.027759, -134.847214], [542.563811, 340.35584], [82.762675, 413.966204]],
}

lenses = pytest.mark.parametrize("lens", LENSES)


def scene_with(camera, *objects, image=None):
    return {
        "convention": "opencv",
        "image": image or film(640, 480, spp=1),
        "camera": camera,
        "materials": {"lamp": lamp()},
        "objects": [thing | {"material": "lamp"} for thing in objects],
    }


@lenses
def test_project_agrees_with_opencv(glimt, lens):
    for point, pixel in zip(POINTS, OPENCV[lens], strict=True):
        seen = glimt.ask("project", scene_with(LENSES[lens] | POSE), *point)
        assert seen["pixel"] == pytest.approx(np.add(pixel, 0.5), abs=1e-6)
        assert seen["in_frame"] == (min(pixel) > -0.5)


@lenses
def test_pick_undoes_project_out_to_the_corners(glimt, lens):
    scene = scene_with(LENSES[lens] | POSE, sphere(radius=50))
    for pixel in [(0.01, 0.01), (639.99, 479.99), (639.99, 0.01), (310.75, 246.25), (100, 300)]:
        seen = glimt.ask("project", scene, *glimt.ask("pick", scene, *pixel)["position"])
        assert seen["pixel"] == pytest.approx(pixel, abs=1e-8)
        assert seen["visible"]


@lenses
def test_a_marker_is_rendered_where_opencv_projects_it_at_a_quarter_of_the_size(glimt, lens):
    scene = scene_with(LENSES[lens] | POSE, sphere(POINTS[3], 0.04))
    image = glimt.render(scene, "--size", "160x240", "--spp", 64, "--filter", "gaussian")
    assert centroid(image) == pytest.approx(np.add(OPENCV[lens][3], 0.5) / [4, 2], abs=0.1)


@pytest.mark.parametrize("lens", ["barrel", "tilt", "fisheye"])
def test_undistortion_has_the_same_bits_in_every_lane(glimt, lens):
    texture = glimt.write("noise.pfm", np.random.default_rng(1).random((8, 16, 3)))
    scene = scene_with(LENSES[lens]) | {"lights": [{"file": texture}]}
    flags = ["--size", "33x17", "--spp", 3, "--filter", "gaussian"]
    expected = glimt.render(scene, *flags, "--isa", "portable", "--tile", 1)
    assert np.array_equal(glimt.render(scene, *flags, "--tile", 7), expected)


@pytest.mark.parametrize(("cx", "u"), [(10, 30), (-15, 5)])
def test_the_principal_point_may_be_anywhere(glimt, cx, u):
    scene = scene_with(calibrated(80, 60, cx, 40), sphere([0.5, -0.5, 2], 0.05), image=film(64, 48, spp=256))
    assert glimt.ask("project", scene, 0.5, -0.5, 2)["pixel"] == pytest.approx([u + 0.5, 25.5], abs=1e-9)
    assert centroid(glimt.render(scene)) == pytest.approx([u + 0.5, 25.5], abs=0.1)


def test_opencvs_pixel_centres_are_on_whole_numbers(glimt):
    card = quad([-10, 0, 1], [10, 10, -1])  # Mirrored, so that it faces the camera.
    image = glimt.render(scene_with(calibrated(4, 4, 1.5, 1.5), card, image=film(4, spp=64)))
    assert image[..., 0].tolist() == [[1, 1, 0, 0]] * 4


def test_a_point_beyond_the_fold_does_not_come_back_into_the_frame(glimt):
    # 3.1 * (1 - 0.1 * 3.1²) = 0.12, which the bare formula puts near the middle.
    seen = glimt.ask("project", scene_with(PINHOLE | {"distortion": [-0.1, 0, 0, 0]}), 3.1, 0, 1)
    assert (seen["pixel"], seen["in_frame"], seen["visible"]) == (None, False, False)


def test_a_lens_that_folds_inside_the_image_is_refused_at_its_line(glimt):
    text = '{"camera": {"K": [[500, 0, 400], [0, 500, 300], [0, 0, 1]],\n"distortion": [-0.3333333, 0, 0, 0]}}'
    error = glimt.run("info", glimt.write("lens.json", text), status=1).stderr
    assert error.startswith("lens.json:2: error:")
    assert "45.0 degrees" in error  # r - r³ / 3 stops growing at r = 1.


def test_a_fisheye_sees_behind_itself(glimt):
    angle = np.radians(110)
    center = [5 * np.sin(angle), 0, 5 * np.cos(angle)]
    scene = scene_with(calibrated(20, 20, 49.5, 9.5, type="fisheye"), sphere(center, 0.2), image=film(100, 20, spp=256))
    assert glimt.ask("project", scene, *center)["pixel"] == pytest.approx([50 + 20 * angle, 10])
    assert centroid(glimt.render(scene)) == pytest.approx([50 + 20 * angle, 10], abs=0.1)
    assert glimt.ask("project", scene, 0, 1, -1)["pixel"] is None


def test_a_pinholes_skew_is_ignored_with_a_warning(glimt):
    scene = scene_with({"K": [[100, 7, 50], [0, 100, 50], [0, 0, 1]]}) | {"lights": [sky()]}
    assert glimt.ask("project", scene, 1, 1, 1)["pixel"] == [150.5, 150.5]
    assert "skew" in glimt.run("info", scene).stderr
