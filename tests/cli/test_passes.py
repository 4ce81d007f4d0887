import json
import re
import shutil
import subprocess

import numpy as np
import pytest

from meshes import ball
from support import (
    calibrated,
    film,
    floor,
    from_above,
    lit_room,
    orthographic,
    quad,
    read_codes,
    read_exr,
    read_exr_header,
    read_pfm,
    sky,
    sphere,
    turn,
)

DATA = ["depth", "range", "position", "normal", "camera_normal", "uv", "id", "motion"]


def pinhole(*objects, spp=1):
    """101 x 101 pixels in OpenCV's axes, with x / z = (column - 50) / 50."""
    return {
        "convention": "opencv",
        "image": {"width": 101, "height": 101, "spp": spp, "filter": "gaussian"},
        "camera": calibrated(50, 50, 50, 50),
        "objects": list(objects),
        "lights": [sky()],
    }


def still_life(camera):
    return {
        "image": {"width": 40, "height": 30, "spp": 2},
        "camera": {"position": [1, 2, 4], "target": [0, 0.5, 0]} | camera,
        "objects": [
            quad(half_side=2, rotate=turn([1, 0, 0], -90), name="table"),
            sphere([-0.7, 0.5, 0], 0.5, name='the "ball"', id=70000),
            ball(2, smooth=True) | {"scale": 0.5, "translate": [0.6, 0.5, 0.3], "name": "größe"},
        ],
        "lights": [sky()],
    }


def test_depth_is_along_the_axis_and_range_along_the_ray(glimt):
    layers = glimt.layers(pinhole(quad([0, 0, 2], 10)), "--pass", "depth,range")
    y, x = (np.indices((101, 101)) - 50) / 50
    assert np.allclose(layers["depth"], 2, rtol=1e-6)
    assert np.allclose(layers["range"][..., 0], 2 * np.sqrt(1 + x * x + y * y), rtol=1e-6)


def test_depth_is_not_blended_across_a_silhouette(glimt):
    scene = pinhole(quad([0.005 - 10, 0, 1], 10), quad([0, 0, 3], 10), spp=64)
    depth = glimt.layers(scene, "--pass", "depth")["depth"]
    assert np.allclose(depth[:, :51], 1, rtol=1e-6)
    assert np.allclose(depth[:, 51:], 3, rtol=1e-6)


def test_ids_are_whole_and_are_what_pick_says(glimt):
    scene = pinhole(*(quad([0.013 + 0.31 * i, 0.007, 1], 0.155, id=n) for i, n in enumerate((1, 7, 2049), -1)))
    ids = glimt.layers(scene, "--pass", "id")["id"][..., 0]
    assert ids.dtype == np.uint32
    assert set(ids.ravel()) == {0, 1, 7, 2049}
    assert np.array_equal(glimt.layers(scene, "--pass", "id", "--spp", 64)["id"][..., 0], ids)
    borders = np.flatnonzero(np.diff(ids[50]))
    assert len(borders) == 4
    for column in [*borders, *(borders + 1)]:
        assert glimt.ask("pick", scene, column + 0.5, 50.5).get("id", 0) == ids[50, column]


@pytest.mark.parametrize(
    "camera",
    [
        {},
        {"lens_radius": 0.3},
        {"type": "orthographic", "height": 3},
        calibrated(45, 40, 15, 17, distortion=[0.2, 0, 0.01, 0, 0]),
    ],
    ids=["pinhole", "lens", "orthographic", "distorted"],
)
def test_passes_agree_with_project_and_pick(glimt, camera):
    scene = still_life(camera)
    layers = glimt.layers(scene, "--pass", "all")
    hits = np.argwhere(layers["id"][..., 0])
    assert set(layers["id"].ravel()) == {0, 1, 70000, 3}
    for row, column in np.random.default_rng(1).choice(hits, 6):
        at = {name: values[row, column] for name, values in layers.items()}
        seen = glimt.ask("project", scene, *at["position"])
        assert seen["pixel"] == pytest.approx([column + 0.5, row + 0.5], abs=1e-4)
        assert seen["depth"] == pytest.approx(at["depth"][0], rel=1e-6)
        hit = glimt.ask("pick", scene, column + 0.5, row + 0.5)
        assert [hit["id"], hit["t"], *hit["uv"]] == pytest.approx([*at["id"], *at["range"], *at["uv"]], abs=1e-6)
    assert not any(layers[name][layers["id"][..., 0] == 0].any() for name in DATA)


def test_the_header_has_the_names_and_a_camera_that_back_projects_depth(glimt):
    layers = glimt.layers(still_life({}), "--pass", "depth,position,id,normal,camera_normal", "--crop", "3,5,30,20")
    header, _ = read_exr_header(glimt.folder / "image.exr")
    assert json.loads(header["glimt/ids"]) == {"1": "table", "3": "größe", "70000": 'the "ball"'}
    camera = json.loads(header["glimt/cameras"])[0]
    lens, rotation, shift = (np.array(camera[key]) for key in "KRt")
    rows, columns = np.nonzero(layers["id"][..., 0])
    depth, position = layers["depth"][rows, columns], layers["position"][rows, columns]
    in_camera = np.stack([columns, rows, np.ones_like(rows)], 1) @ np.linalg.inv(lens).T * depth
    assert np.allclose((in_camera - shift) @ rotation, position, atol=1e-5)
    assert np.allclose(layers["normal"] @ rotation.T, layers["camera_normal"], atol=1e-6)

    to_camera, to_ndc = (np.frombuffer(header[key], "<f4").reshape(4, 4) for key in ("worldToCamera", "worldToNDC"))
    points = np.c_[position, np.ones(len(position))]
    assert np.allclose((points @ to_camera)[:, :3], in_camera * [1, -1, 1], atol=1e-5)
    ndc, frame = points @ to_ndc, np.frombuffer(header["displayWindow"], "<i4")[2:] + 1
    assert np.allclose(ndc[:, :2] / ndc[:, 3:] * frame, np.c_[columns + 3, rows + 5] + 0.5, atol=1e-3)


def test_normals_are_the_shading_ones(glimt):
    scene = {"image": film(24, spp=1), "camera": orthographic([0, 0, 5]), "lights": [sky()]}
    layers = glimt.layers(scene | {"objects": [ball(2, smooth=True)]}, "--pass", "normal,camera_normal,position")
    hit = layers["normal"].any(2)
    outward = layers["position"][hit] / np.linalg.norm(layers["position"][hit], axis=1, keepdims=True)
    assert np.allclose(layers["normal"][hit], outward, atol=1e-4)
    assert np.allclose(layers["camera_normal"][hit], outward * [1, -1, -1], atol=1e-4)


@pytest.mark.parametrize(("opacity", "depth"), [(0.49, 3), (0.51, 1)])
def test_data_passes_see_what_is_at_least_half_opaque(glimt, opacity, depth):
    scene = pinhole(quad([0, 0, 1], 10, material="veil"), quad([0, 0, 3], 10))
    scene["materials"] = {"veil": {"opacity": opacity}}
    assert np.allclose(glimt.layers(scene, "--pass", "depth", "--size", "8x8")["depth"], depth)


def test_data_passes_do_not_see_the_studio(glimt):
    model = glimt.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
    layers = glimt.layers(model, "--pass", "id,position", "--size", "32x24", "--spp", 1)
    assert set(layers["id"].ravel()) == {0, 1}
    assert -1e-6 < layers["position"].min() <= layers["position"].max() < 1 + 1e-6


def test_albedo_and_alpha_are_filtered_like_the_colour(glimt):
    scene = {
        "image": film(4, 1, spp=1024),
        "camera": orthographic([0, 0, 1], height=1),
        "materials": {"card": {"color": [0.8, 0.4, 0.2]}},
        "objects": [quad([0.25 - 10, 0, 0], 10, material="card")],
        "lights": [sky()],
    }
    layers = glimt.layers(scene, "--pass", "albedo,alpha")
    cover = np.array([[1], [1], [0.25], [0]])
    assert np.allclose(layers["alpha"][0], cover, atol=0.005)
    assert np.allclose(layers["albedo"][0], cover * [0.8, 0.4, 0.2], atol=0.005)
    assert np.allclose(layers["color"][0], layers["albedo"][0] + 1 - layers["alpha"][0], atol=0.005)


@pytest.mark.parametrize("spp", [16, 45])
def test_variance_is_that_of_the_mean_over_seeds(glimt, spp):
    scene = {
        "image": film(24, spp=spp),
        "camera": from_above(0.5, height=0.1),
        "objects": [floor(), *(sphere([x, 1.2, z], 0.6) for x in (-1, 1) for z in (-1, 1))],
        "lights": [sky()],
    }
    renders = [glimt.layers(scene, "--pass", "variance", "--seed", seed) for seed in range(6)]
    over_seeds = np.var([layers["color"] for layers in renders], axis=0, ddof=1).mean()
    # The whole is better stratified than its batches, so the estimate errs on the high side.
    assert 0.9 < np.mean([layers["variance"] for layers in renders]) / over_seeds < 2.5


def test_passes_and_crops_do_not_change_a_bit(glimt):
    whole = glimt.layers(lit_room(spp=9), "--pass", "all")
    assert np.array_equal(whole["color"], glimt.render(lit_room(spp=9)))
    part = glimt.layers(lit_room(spp=9), "--pass", "all", "--crop", "3,10,17,5", "--threads", 1, "--tile", 3)
    assert all(np.array_equal(part[name], values[10:15, 3:20]) for name, values in whole.items())


def test_passes_stand_beside_a_pfm_and_as_pictures_beside_a_png(glimt):
    layers = glimt.layers(still_life({}), "--pass", "all", "-o", "x.pfm", "-o", "x.png")
    for name in layers.keys() - {"color"}:
        beside = read_pfm(glimt.folder / f"x.{name}.pfm")
        assert np.array_equal(beside[..., : layers[name].shape[2]], layers[name]), name
        assert read_codes(glimt.folder / f"x.{name}.png").shape == (30, 40, 3)
    hit = layers["id"][..., 0] > 0
    assert abs(read_codes(glimt.folder / "x.normal.png") - 127.5 * (1 + layers["normal"]))[hit].max() < 0.51
    assert len(np.unique(read_codes(glimt.folder / "x.id.png").reshape(-1, 3), axis=0)) == 4
    grey = read_codes(glimt.folder / "x.depth.png")[hit, 0]
    assert np.corrcoef(grey, layers["depth"][hit, 0])[0, 1] < -0.99


def test_a_pfm_holds_the_greatest_ids_exactly(glimt):
    glimt.run(pinhole(quad([0, 0, 1], id=2**24 - 1)), "--pass", "id", "-o", "x.pfm")
    assert read_pfm(glimt.folder / "x.id.pfm").max() == 2**24 - 1


@pytest.mark.skipif(not shutil.which("exrheader"), reason="needs OpenEXR's tools")
def test_openexrs_own_tools_open_the_layers(glimt):
    layers = glimt.layers(still_life({}), "--pass", "all", "--transparent")
    text = subprocess.check_output(["exrheader", "image.exr"], cwd=glimt.folder, text=True)
    passes = {"depth": "Z", "range": "Z", "uv": "UV", "motion": "XY", "alpha": "A", "albedo": "RGB", "variance": "RGB"}
    passes |= dict.fromkeys(["position", "normal", "camera_normal"], "XYZ")
    floats = [*"RGBAZ", *(f"{name}.{channel}" for name, channels in passes.items() for channel in channels)]
    expected = dict.fromkeys(floats, "floating-point") | {"id.ID": "unsigned integer"}
    assert dict(re.findall(r"^ +(\S+), 32-bit ([\w -]+),", text, re.MULTILINE)) == expected
    assert "worldToCamera (type m44f)" in text

    # This one decodes every pixel, and encodes it again.
    subprocess.run(["exrstdattr", "-owner", "us", "image.exr", "copy.exr"], cwd=glimt.folder, check=True)
    assert np.array_equal(read_exr(glimt.folder / "copy.exr")["depth.Z"], layers["depth"][..., 0])
