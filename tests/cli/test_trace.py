"""`trace`, `pick` and `project`."""

import json
import select
import subprocess

import numpy as np
import pytest

from meshes import ball, instanced_balls
from support import film, floor, orthographic, quad, sphere, turn

TRIANGLE = {"shape": "mesh", "positions": [[0, 0, 0], [4, 0, 0], [0, 4, 0]], "triangles": [[0, 1, 2]]}
LAYERS = {"objects": [quad([0, 0, -z], name=f"z{z}") for z in (1, 2, 3)]}
accelerators = pytest.mark.parametrize("accel", ["bvh", "embree", "brute"])


def exactly(value):
    return pytest.approx(value, abs=1e-12)


@accelerators
def test_a_hit_has_every_field(glimt, accel):
    mesh = TRIANGLE | {"uvs": [[0, 0], [2, 0], [1, 8]], "name": 'a "b"', "id": 2049}
    hit, miss = glimt.trace({"objects": [mesh]}, [[2, 1, 3, 0, 0, -2], [3, 3, 3, 0, 0, -1]], "--accel", accel)
    assert miss == {"hit": False}
    assert hit == {
        "hit": True,
        "t": 1.5,
        "position": [2, 1, 0],
        "normal": [0, 0, 1],
        "front": True,
        "barycentric": [0.25, 0.5, 0.25],
        "uv": [1.25, 2],
        "object": 'a "b"',
        "id": 2049,
        "primitive": 0,
    }


def test_a_mirror_keeps_the_front_and_the_order_of_corners(glimt):
    scene = {"objects": [TRIANGLE | {"scale": [-1, 1, 1]}]}
    rays = [[-2, 1, 3, 0, 0, -1], [-2, 1, -3, 0, 0, 1]]
    above, below = glimt.trace(scene, rays)
    assert (above["front"], below["front"]) == (True, False)
    assert above["normal"] == below["normal"] == [0, 0, 1]
    assert above["barycentric"] == [0.25, 0.5, 0.25]
    assert [hit["hit"] for hit in glimt.trace(scene, rays, "--cull-backfaces")] == [True, False]


def test_spheres_and_planes_are_exact(glimt):
    scene = {"objects": [sphere([0, 5, 0], 2, scale=[1, 1, 2]), floor()]}
    outside, inside, ground = glimt.trace(scene, [[1.2, 5, 9, 0, 0, -1], [0, 5, 0, 0, 3, 0], [3, 1, 2, 0, -1, 0]])
    assert outside["t"] == exactly(9 - 3.2)
    assert outside["normal"] == exactly(np.array([0.6, 0, 0.4]) / np.sqrt(0.52))
    assert (inside["t"], inside["uv"], inside["front"]) == (exactly(2 / 3), exactly([0.25, 0.5]), False)
    assert (ground["normal"], ground["uv"], ground["barycentric"]) == ([0, 1, 0], [3, -2], [1, 0, 0])


def test_primitives_count_within_an_object_of_several_materials(glimt):
    glimt.write("two.mtl", "newmtl a\nnewmtl b\n")
    corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
    file = glimt.write("two.obj", f"mtllib two.mtl\n{corners}usemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\n")
    scene = {"objects": [{"shape": "box", "translate": [9, 0, 0]}, {"file": file}]}
    hits = glimt.trace(scene, [[0.7, 0.2, 1, 0, 0, -1], [0.2, 0.7, 1, 0, 0, -1]])
    assert [(hit["object"], hit["primitive"]) for hit in hits] == [("object2", 0), ("object2", 1)]


@accelerators
def test_an_instance_far_from_the_origin_names_the_triangle_that_holds_the_hit(glimt, accel):
    far = np.array([1e7, -2e7, 3e7])
    scene = {"objects": [{"translate": far, "children": instanced_balls(glimt, {"scale": [-1, 1, 1]})}]}
    directions = np.random.default_rng(1).normal(size=(50, 3))
    positions, triangles = ball()["positions"].astype("f4") * [-1, 1, 1], ball()["triangles"]
    for hit, d in zip(glimt.trace(scene, [[*far, *d] for d in directions], "--accel", accel), directions, strict=True):
        assert hit["barycentric"] @ positions[triangles[hit["primitive"]]] == exactly(hit["t"] * d)
        assert not hit["front"]


def test_tmin_and_tmax_are_in_lengths_of_the_direction(glimt):
    for size in (1, 1e-30, 1e30):
        ranges = [(0, np.inf), (1.5, np.inf), (1.5, 1.9), (-9, 9), (2.5, 1.5)]
        hits = glimt.trace(LAYERS, [[0, 0, 0, 0, 0, -size, low / size, high / size] for low, high in ranges])
        assert [hit.get("object") for hit in hits] == ["z1", "z2", None, "z1", None]
        assert hits[1]["t"] == pytest.approx(2 / size, rel=1e-14)


def test_the_last_hit_as_tmin_gives_the_next(glimt):
    scene = {"objects": [LAYERS["objects"][0] | {"rotate": turn([1, 2, 3], 20)}, quad([0, 0, -5], 9, name="next")]}
    rays = [[x, y, 1, 0.01, 0.02, -0.7] for x, y in np.random.default_rng(1).random((200, 2)) / 2]
    again = [[*ray, hit["t"], np.inf] for ray, hit in zip(rays, glimt.trace(scene, rays), strict=True)]
    assert {hit["object"] for hit in glimt.trace(scene, again)} == {"next"}


def test_the_rays_that_check_prints_are_reproduced(glimt):
    scene = {"objects": [ball() | {"translate": [1e6, 0, 0], "rotate": 20}]}
    report = glimt.run("check", scene, "--plant-fault", "--rays", 200, status=1).stdout
    report = report[report.index("#") :]
    expected = [line.rpartition("has ")[2] for line in report.splitlines() if "the oracle has" in line]
    hits = [json.loads(line) for line in glimt.run("trace", scene, stdin=report).stdout.splitlines()]
    assert expected
    assert [hit["hit"] for hit in hits] == [outcome != "no hit" for outcome in expected]


def test_lines_may_be_untidy(glimt):
    text = (
        "\ufeff# rays\r\n\r\n  +0\t-.0 0e0 0 0 -1.  \r\n0 0 0 0 0 -1 1.5 inf # second\n\n0 0 0 0 0 -1E+0 2.5 Infinity"
    )
    assert [json.loads(line)["t"] for line in glimt.run("trace", LAYERS, stdin=text).stdout.splitlines()] == [1, 2, 3]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("0 0 0 0 0", "not 5"),
        ("0 0 0 0 0 -1 0", "not 7"),
        ("0 0 0 0 0 -1,5", '"-1,5" is not a number'),
        ("# A comment must not swallow this ray:\r0 0 0 0 0 -1", "carriage return"),
        ("0 0 0 0 0 0", "direction is zero"),
        ("0 0 0 0 nan 1", "direction is not finite"),
        ("inf 0 0 0 0 1", "origin is not finite"),
        ("0 0 0 0 0 1 0 nan", "tmax"),
        ("1e19 0 0 0 0 1", "limit"),
        ("0 0 0 0 0 1 1e19 inf", "limit"),
        pytest.param("0" * 300_000, "limit", id="endless"),
    ],
)
def test_a_bad_line_is_named_after_the_answers_before_it(glimt, line, cause):
    good = "0 0 0 0 0 -1\n"
    done = glimt.run("trace", LAYERS, "--accel", "embree", stdin=f"{good}\n{good}{line}\n{good}", status=1)
    assert len(done.stdout.splitlines()) == 2
    assert done.stderr.startswith("<stdin>:4: error:")
    assert cause in done.stderr


def test_a_ray_that_a_tiny_instance_would_magnify_past_the_limit_is_refused(glimt):
    scene = {"objects": instanced_balls(glimt, {"scale": 1e-3})}
    done = glimt.run("trace", scene, "--accel", "embree", stdin="0 0 1e16 0 0 -1\n", status=1)
    assert "limit of 1e+15" in done.stderr


def test_each_line_is_answered_while_the_pipe_stays_open(glimt):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(glimt.command("trace", LAYERS), cwd=glimt.folder, **pipes) as process:
        for text, t in [(b"0 0 4 0 0 -1\n0 0 ", 5), (b"6 0 0 -1\n", 7)]:
            process.stdin.write(text)
            assert select.select([process.stdout], [], [], 30)[0]
            assert json.loads(process.stdout.readline())["t"] == t


def test_many_rays_keep_their_order(glimt):
    heights = range(30_000)
    assert [hit["t"] - 1 for hit in glimt.trace(LAYERS, [[0, 0, z, 0, 0, -1] for z in heights])] == list(heights)


def test_queries_see_what_is_at_least_half_opaque_through_the_middle_of_the_lens(glimt):
    scene = {
        "camera": {"lens_radius": 1, "focus_distance": 50},
        "materials": {"thin": {"opacity": 0.4}, "thick": {"opacity": 0.6}},
        "objects": [quad([0, 0, -1], material="thin"), quad([0, 0, -2], 0.01, material="thick")],
    }
    assert glimt.ask("pick", scene, 400, 300)["position"] == [0, 0, -2]


def test_an_orthographic_camera_maps_units_to_pixels_at_any_depth(glimt):
    scene = {"camera": orthographic([0, 0, 1e9], height=15), "objects": [{"shape": "plane"}]}
    for z in (0, 7):
        assert glimt.ask("project", scene, 5, 3, z)["pixel"] == exactly([600, 180])
    assert glimt.ask("pick", scene, 600, 180)["position"] == exactly([5, 3, 0])
    assert glimt.ask("project", scene | {"camera": orthographic([0, 0, 9], height=7.5)}, 5, 3, 0)["pixel"] == [800, 60]


def test_project_tells_behind_beside_and_hidden_apart(glimt):
    scene = LAYERS | {"camera": {"fov": 90}, "image": film(200, spp=1)}
    for point, pixel, depth, in_frame, visible in [
        (["-.5", "-1e-3", "-1"], exactly([50, 100.1]), 1, True, True),
        ([0, 0, -1.00001], [100, 100], 1.00001, True, False),
        ([3, 0, -1], exactly([400, 100]), 1, False, False),
        ([0, 0, 2], None, -2, False, False),
        ([0, 0, 0], None, 0, False, False),
    ]:
        seen = glimt.ask("project", scene, *point)
        assert [seen[key] for key in ("pixel", "depth", "in_frame", "visible")] == [pixel, depth, in_frame, visible]
    for bad in ("nan", "1,5", "1e19"):
        glimt.run("project", scene, 0, 0, bad, status=2)


@pytest.mark.parametrize(("size", "place"), [(1, 0), (1e-6, 0), (1e6, 0), (1, 1e8)])
def test_a_point_on_a_surface_is_visible_and_one_just_under_it_is_not(glimt, size, place):
    mesh = ball(6)
    scene = {
        "camera": {"position": np.array([1, 2, 9]) * size + place, "target": [place] * 3},
        "objects": [mesh | {"scale": size, "translate": [place] * 3}, sphere([place, place + 2 * size, place], size)],
    }
    corners = mesh["positions"][mesh["positions"][:, 2] > 0.8]
    for center, outward in [*(([0, 0, 0], corner) for corner in corners[:3]), ([0, 2, 0], np.array([0.6, 0, 0.8]))]:
        for radius, visible in [(1, True), (0.9999, False)]:
            assert glimt.ask("project", scene, *((center + radius * outward) * size + place))["visible"] == visible
