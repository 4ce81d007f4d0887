"""The camera, light and ground that a model file is given."""

import itertools

import numpy as np
import pytest

from meshes import as_obj, ball, gltf_squares
from support import read_codes, read_pfm, srgb_codes

CORNERS = np.array(list(itertools.product([0, 1], repeat=3)))
SIDES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
SMALL = ("--size", "48x36", "--spp", 16)
BACKDROP = 0.93


def box(glimt, corners=CORNERS):
    triangles = [triangle for a, b, c, d in SIDES for triangle in ([a, b, c], [a, c, d])]
    return glimt.write("box.obj", as_obj({"positions": corners, "triangles": triangles}))


def camera_of(glimt, model, *flags):
    return glimt.ask("info", model, "--json", *flags)["cameras"][0]


def rgba(glimt, model, *flags):
    glimt.run(model, "-o", "a.png", "--transparent", "--strict", *SMALL, *flags)
    return read_codes(glimt.folder / "a.png")


@pytest.mark.parametrize("size", ["800x600", "1000x100", "100x1000"])
@pytest.mark.parametrize(
    "corners",
    [
        CORNERS,
        CORNERS * 1e-6,
        CORNERS * 1e7,
        CORNERS + 1e6,
        CORNERS * [1, 30, 1],
        CORNERS * [30, 1, 1],
        CORNERS * [1, 1, 0],
        CORNERS * [1, 0, 1],
    ],
    ids=["cube", "tiny", "vast", "far", "tower", "beam", "card", "mat"],
)
def test_a_model_fills_the_frame_with_a_margin_at_any_aspect_and_scale(glimt, corners, size):
    camera = camera_of(glimt, box(glimt, corners), "--size", size)
    clip = np.c_[corners, np.ones(8)] @ np.transpose(camera["view"]) @ np.transpose(camera["projection"]["opengl"])
    points = clip[:, :3] / clip[:, 3:]
    assert 0.75 < np.abs(points[:, :2]).max() < 0.9
    assert points[:, :2].min(axis=0) + points[:, :2].max(axis=0) == pytest.approx([0, 0], abs=0.05)
    assert np.abs(points[:, 2]).max() < 1


@pytest.mark.parametrize(
    ("flags", "forward", "up"),
    [
        ("--view front", [0, 0, -1], [0, 1, 0]),
        ("--view right", [-1, 0, 0], [0, 1, 0]),
        ("--view top", [0, -1, 0], [0, 0, -1]),
        ("--view -90,30", [0.75**0.5, -0.5, 0], [0.5, 0.75**0.5, 0]),
        ("--view front --up z", [0, 1, 0], [0, 0, 1]),
        ("--view front --up -y", [0, 0, 1], [0, -1, 0]),
        ("--view front --up X", [0, 0, -1], [1, 0, 0]),
    ],
)
def test_flags_choose_the_view_and_the_up_axis(glimt, flags, forward, up):
    camera = camera_of(glimt, box(glimt), *flags.split())
    assert camera["forward"] + camera["up"] == pytest.approx(forward + up, abs=1e-9)


def test_the_usual_view_shows_the_front_the_right_and_the_top(glimt):
    x, y, z = -np.array(camera_of(glimt, box(glimt))["forward"])
    assert z > x > y > 0.2


def test_a_shallow_model_is_seen_from_nearer_its_front(glimt):
    facing = [-camera_of(glimt, box(glimt, CORNERS * [1, 1, depth]))["forward"][2] for depth in (0.1, 0.4, 0.7)]
    assert facing[0] > facing[1] > facing[2]


def test_a_flat_model_is_seen_from_the_side_that_it_faces(glimt):
    model = glimt.write("sign.obj", "v 0 0 0\nv 0 0 1\nv 0 1 0\nf 1 2 3\n")
    assert camera_of(glimt, model)["forward"][0] > 0.9


@pytest.mark.parametrize(
    ("corners", "flags"),
    [
        (CORNERS * 1e-6, []),
        (CORNERS * 1e7, []),
        (CORNERS + 1e6, []),
        (CORNERS[:, [0, 2, 1]] * [1, -1, 1], ["--up", "z"]),
    ],
    ids=["tiny", "vast", "far", "z-up"],
)
def test_the_picture_does_not_depend_on_scale_place_or_axes(glimt, corners, flags):
    usual = glimt.render(box(glimt), *SMALL)
    assert np.abs(glimt.render(box(glimt, corners), *SMALL, *flags) - usual).mean() < 0.015


def test_each_side_of_a_cube_has_a_tone_of_its_own(glimt):
    model = box(glimt)
    image = glimt.render(model, "--size", "48x36", "--spp", 128)
    pixels = [
        glimt.ask("project", model, *middle, "--size", "48x36")["pixel"]
        for middle in ([0.5, 1, 0.5], [0.5, 0.5, 1], [1, 0.5, 0.5])
    ]
    top, front, right = (image[int(y), int(x)].mean() for x, y in pixels)
    assert 0.65 > top > 1.1 * front > 1.4 * right > 0.2


def test_the_shadow_is_in_the_alpha_and_ends_within_the_frame(glimt):
    model = glimt.write("ball.obj", as_obj(ball()))
    with_ground, without = rgba(glimt, model), rgba(glimt, model, "--no-ground")
    shadow = with_ground[without[..., 3] == 0]
    assert shadow[:, 3].max() > 100
    assert (shadow[:, :3] == 0).all()
    assert with_ground[18, 24, 3] == 255
    border = np.r_[with_ground[[0, -1], :, 3].ravel(), with_ground[:, [0, -1], 3].ravel()]
    assert (border == 0).all()


def test_the_picture_is_the_cut_out_over_the_backdrop(glimt):
    model = box(glimt)
    alpha = rgba(glimt, model)[..., 3]
    is_ground = rgba(glimt, model, "--no-ground")[..., 3] == 0
    assert glimt.render(model, *SMALL)[is_ground, 0] == pytest.approx(
        BACKDROP * (1 - alpha[is_ground] / 255), abs=0.002
    )


def test_a_view_from_below_is_lit_and_has_no_ground(glimt):
    model = box(glimt)
    image = rgba(glimt, model, "--view", "bottom")
    assert np.array_equal(image, rgba(glimt, model, "--view", "bottom", "--no-ground"))
    assert image[18, 24].min() > 140


def test_the_tone_map_is_neutral(glimt):
    glimt.run(box(glimt), *SMALL, "-o", "a.png", "-o", "a.pfm")
    linear, codes = read_pfm(glimt.folder / "a.pfm"), read_codes(glimt.folder / "a.png")
    assert codes[18, 24] == pytest.approx(srgb_codes(linear[18, 24] - 0.04), abs=0.51)
    assert codes[0, 0] == pytest.approx(srgb_codes([BACKDROP] * 3), abs=0.51)


def test_a_map_lights_the_model_and_shows_behind_it(glimt):
    flags = (*SMALL, "--env", glimt.write("map.pfm", np.tile([2.0, 1, 0], (2, 4, 1))), "--no-ground")
    image = glimt.render(box(glimt), *flags)
    assert image[[0, 18], [0, 24]] == pytest.approx(np.array([[2, 1, 0], [1, 0.5, 0]]), abs=1e-3)
    image = glimt.render(box(glimt), *flags, "--background", "blue", "--env-strength", 0.5)
    assert image[[0, 18], [0, 24]] == pytest.approx(np.array([[0, 0, 1], [0.5, 0.25, 0]]), abs=1e-3)


def test_the_ground_gives_back_the_light_that_it_hides_of_a_map(glimt):
    sky = glimt.write("map.pfm", np.repeat([[[1.0, 1, 1]], [[0.6, 0.2, 0]]], 64, axis=0))
    wall = glimt.write("wall.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1e-6\nv 0 50 0\nv 1 50 0\nv 0 51 0\nf 1 2 3\nf 4 5 6\n")
    flags = ("--env", sky, "--view", "front", "--size", "40x400", "--spp", 1024)
    x, y = map(int, glimt.ask("project", wall, 0.3, 50.3, 0, *flags[2:6])["pixel"])
    pixel = glimt.render(wall, *flags, "--filter", "box", "--crop", f"{x},{y},1,1")[0, 0]
    assert pixel == pytest.approx(0.5 * (1 + np.array([0.6, 0.2, 0])) / 2, rel=0.03)


@pytest.mark.parametrize(
    ("flags", "seen"),
    [("--view front", 3), ("--view right", 1), ("--view front --env-rotate 90", 5), ("--view right --up z", 1)],
)
def test_the_middle_of_a_map_lies_forward(glimt, flags, seen):
    steps = np.repeat([7.0, 1, 1, 3, 3, 5, 5, 7], 4)
    sky = glimt.write("map.pfm", np.tile(steps[:, None], (16, 1, 3)))
    assert glimt.render(box(glimt), *SMALL, "--env", sky, "--no-ground", *flags.split())[0, 0] == pytest.approx(seen)


def test_a_map_takes_the_place_of_a_scenes_sky(glimt):
    scene = {"lights": [{"type": "environment", "radiance": 5}]}
    assert glimt.render(scene, *SMALL, "--env", glimt.write("map.pfm", np.ones((2, 4, 3)))) == pytest.approx(1)


def test_a_missing_map_is_an_error_and_a_map_is_never_overwritten(glimt):
    assert glimt.run(box(glimt), "--env", "gone.hdr", status=1).stderr.startswith("gone.hdr")
    sky = glimt.write("map.pfm", np.ones((2, 4, 3)))
    assert "the scene reads this file" in glimt.run(box(glimt), "--env", sky, "-o", sky, status=1).stderr


def test_queries_never_see_the_studio(glimt):
    info = glimt.ask("info", box(glimt), "--json")
    assert (len(info["objects"]), len(info["materials"]), info["lights"]) == (1, 1, [])
    assert glimt.trace(box(glimt), [[5, 5, 5, 0, -1, 0]]) == [{"hit": False}]


def test_a_model_with_a_light_gets_no_other_and_no_ground(glimt):
    model = glimt.write("lit.gltf", gltf_squares(lamp=True))
    assert set(np.unique(rgba(glimt, model, "--spp", 1)[..., 3])) == {0, 255}
    assert glimt.render(model, *SMALL)[0].max() == 0
    unlit = glimt.render(glimt.write("unlit.gltf", gltf_squares()), *SMALL)
    assert np.array_equal(glimt.render(model, *SMALL, "--ignore-lights"), unlit)


def test_a_white_model_stands_out_from_the_backdrop(glimt):
    model = gltf_squares()
    for mesh in model["meshes"]:
        del mesh["primitives"][0]["material"]  # The default is a rough white metal.
    model["nodes"][1]["translation"] = [0, 0, 0]
    glimt.run(glimt.write("white.gltf", model), *SMALL, "-o", "a.png")
    codes = read_codes(glimt.folder / "a.png")
    assert codes[18, 24].min() > codes[0, 0].max() + 40


def test_a_glowing_model_still_gets_the_studio(glimt):
    model = gltf_squares()
    model["materials"][0]["emissiveFactor"] = [1, 0, 0]
    image = glimt.render(glimt.write("glow.gltf", model), *SMALL)
    assert image[0, 0] == pytest.approx(BACKDROP)
    assert image[..., 1].min() > 0


def test_a_models_own_camera_is_kept_unless_a_view_is_asked_for(glimt):
    model = gltf_squares()
    model["cameras"] = [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}]
    model["nodes"].append({"camera": 0, "translation": [1, 2, 9]})
    model["scenes"][0]["nodes"].append(2)
    assert camera_of(glimt, glimt.write("a.gltf", model))["position"] == [1, 2, 9]
    assert camera_of(glimt, "a.gltf", "--view", "back")["forward"] == pytest.approx([0, 0, 1])


def test_smooth_rounds_only_edges_below_the_angle(glimt):
    model = glimt.write("ball.obj", as_obj(ball(4)))
    flat = glimt.render(model, *SMALL)
    assert np.abs(glimt.render(model, *SMALL, "--smooth", 5) - flat).max() < 0.01
    assert np.abs(glimt.render(model, *SMALL, "--smooth", 60) - flat).max() > 0.05


@pytest.mark.parametrize("flags", ["--variant red", "--scene 1", "--smooth 30", "--no-ground", "--env-rotate 9"])
def test_a_flag_that_can_do_nothing_is_a_warning(glimt, flags):
    assert "warning" in glimt.run({}, *SMALL, *flags.split()).stderr


@pytest.mark.parametrize(
    "flags", ["--view 10", "--view 0,91", "--view front --camera a", "--up w", "--smooth 181", "--env-strength -1"]
)
def test_a_bad_value_is_bad_usage(glimt, flags):
    assert flags.split()[0] in glimt.run(box(glimt), *flags.split(), status=2).stderr


def test_a_crop_of_a_studio_picture_has_the_pixels_of_the_whole(glimt):
    whole = glimt.render(box(glimt), *SMALL)
    assert np.array_equal(glimt.render(box(glimt), *SMALL, "--crop", "30,20,18,16"), whole[20:, 30:])


@pytest.mark.parametrize("scale", [[0, 0, 0], [1, 0, 0], [0, 0, 1]], ids=["point", "line", "needle"])
@pytest.mark.parametrize("flags", [[], ["--view", "front"]], ids=["usual", "front"])
def test_a_model_without_area_gives_the_bare_backdrop(glimt, scale, flags):
    assert glimt.render(box(glimt, CORNERS * scale + 3), *SMALL, *flags) == pytest.approx(BACKDROP)


def test_a_shadow_on_a_visible_sky_reaches_the_border(glimt):
    sky = np.full((16, 32, 3), 0.1)
    sky[6, 4] = 100  # A low sun.
    flags = (*SMALL, "--env", glimt.write("map.pfm", sky))
    share = glimt.render(box(glimt), *flags) / glimt.render(box(glimt), *flags, "--no-ground")
    assert min(share[:, [0, -1]].min(), share[[0, -1]].min()) < 0.5
