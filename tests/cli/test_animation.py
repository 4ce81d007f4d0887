"""Where things are at a moment."""

import math

import numpy as np
import pytest

from gltf_files import TRIANGLE, Gltf, animate, bending_triangle, extended
from support import calibrated, film, keys, orthographic, quad, read_pfm, sky, sphere, turn

Z = [0, 0, 1]


def bounds_at(glimt, scene, time, *flags):
    bounds = glimt.ask("info", scene, "--json", "--at", time, *flags)["bounds"]
    return np.array([bounds["min"], bounds["max"]])


def middle_at(glimt, scene, time, *flags):
    return bounds_at(glimt, scene, time, *flags).mean(0)


def on_circle(degrees):
    return [math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0]


def arm(**parent):
    """A ball at x = 1 in its parent."""
    return {"objects": [{"children": [sphere([1, 0, 0], 0.1)], **parent}]}


@pytest.mark.parametrize(("time", "x"), [(-1, 0), (0, 0), (0.5, 1), (2, 4), (3, 3), (9, 2)])
def test_keys_are_joined_by_straight_lines_and_held_beyond_the_ends(glimt, time, x):
    scene = {"objects": [sphere(keyframes=keys("translate", [0, 0, 0], [4, 0, 0], [2, 0, 0], step=2))]}
    assert middle_at(glimt, scene, time) == pytest.approx([x, 0, 0])


def test_steps_hold_until_the_next_key(glimt):
    scene = {"objects": [sphere(keyframes=keys("scale", 1, 3), interpolation="step")]}
    assert [bounds_at(glimt, scene, time)[1, 0] for time in (0.99, 1)] == pytest.approx([1, 3])


@pytest.mark.parametrize(
    ("start", "end", "degrees"),
    [
        (turn(Z, 0), turn(Z, 120), 30),
        (turn(Z, 350), turn(Z, 30), 0),
        (turn(Z, 0), turn(Z, 200), -40),
        ([0, 0, 0, 1], [0, 0, -(0.5**0.5), -(0.5**0.5)], 22.5),
    ],
)
def test_children_follow_a_turn_that_is_even_and_takes_the_short_way(glimt, start, end, degrees):
    assert middle_at(glimt, arm(keyframes=keys("rotate", start, end)), 0.25) == pytest.approx(
        on_circle(degrees), abs=1e-9
    )


def test_what_keyframes_do_not_set_stays_and_parents_compose(glimt):
    inner = arm(scale=2, translate=[0, 0, 5], keyframes=keys("rotate", turn(Z, 0), turn(Z, 90)))["objects"]
    scene = {"objects": [{"children": inner, "keyframes": keys("translate", [0, 0, 0], [10, 0, 0])}]}
    assert middle_at(glimt, scene, 1) == pytest.approx([10, 2, 5])


def test_matrices_turn_and_do_not_shrink(glimt):
    scene = arm(keyframes=keys("matrix", np.eye(4), [[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 2], [0, 0, 0, 1]]))
    assert middle_at(glimt, scene, 0.5) == pytest.approx([0.5**0.5, 0.5**0.5, 1])


def test_a_scale_of_zero_hides_an_object(glimt):
    scene = {"objects": [sphere(keyframes=keys("scale", 1, 0))]}
    assert [glimt.trace(scene, [[0, 0, 5, 0, 0, -1]], "--at", time)[0].get("t") for time in (0.5, 1)] == [4.5, None]


@pytest.mark.parametrize(
    ("moving", "still"),
    [
        (
            {"target": [0, 0, 0], "keyframes": keys("position", [0, 0, 5], [4, 2, 5])},
            {"position": [2, 1, 5], "target": [0, 0, 0]},
        ),
        (
            {"position": [0, 0, 5], "keyframes": keys("target", [0, 0, 0], [2, 0, 0])},
            {"position": [0, 0, 5], "target": [1, 0, 0]},
        ),
        ({"position": [0, 0, 5], "keyframes": keys("yaw", -10, 30)}, {"position": [0, 0, 5], "yaw": 10}),
        (
            {"position": [0, 0, 5], "pitch": 8, "keyframes": keys("yaw", -10, 30)},
            {"position": [0, 0, 5], "yaw": 10, "pitch": 8},
        ),
        ({"position": [0, 0, 5], "keyframes": keys("fov", 20, 60)}, {"position": [0, 0, 5], "fov": 40}),
        (
            {"R": np.diag([1, -1, -1]), "keyframes": keys("t", [0, 0, 4], [2, 2, 6])},
            {"R": np.diag([1, -1, -1]), "t": [1, 1, 5]},
        ),
    ],
)
@pytest.mark.parametrize("convention", ["gltf", "unity"])
def test_a_camera_halfway_is_the_camera_that_stands_there(glimt, moving, still, convention):
    if "R" in still and convention == "unity":
        moving, still = (camera | {"R": np.diag([1, -1, 1])} for camera in (moving, still))
    point = (0.3, 0.2, 0.1 if convention == "gltf" or "target" in still else 10)
    expected = glimt.ask("project", {"convention": convention, "camera": still}, *point)
    seen = glimt.ask("project", {"convention": convention, "camera": moving}, *point, "--at", 0.5)
    assert [*seen["pixel"], seen["depth"]] == pytest.approx([*expected["pixel"], expected["depth"]])


@pytest.mark.parametrize(
    ("keyframes", "message"),
    [
        ([{"translate": [0, 0, 0]}], 'needs a "time"'),
        (keys("scale", 1, 2, step=-1), "is not after the one before"),
        (keys("translation", [0, 0, 0]), "translate"),
        (keys("translate", [0, 0]), "translate"),
    ],
)
def test_a_bad_keyframe_is_named(glimt, keyframes, message):
    error = glimt.run("info", {"objects": [sphere(keyframes=keyframes)]}, status=1).stderr
    assert error.startswith("scene.json:1")
    assert message in error


def test_a_whole_turn_between_two_keys_is_warned_of(glimt):
    assert "the short way" in glimt.run("info", arm(keyframes=keys("rotate", turn(Z, 0), turn(Z, 360)))).stderr


@pytest.mark.parametrize(
    ("interpolation", "xs", "expected"),
    # Hermite's weights at a quarter are 27/32, 9/64, 5/32 and -3/64, and the slopes count for the 2 seconds.
    [
        ("LINEAR", [1, 5], 2),
        ("STEP", [1, 5], 1),
        ("CUBICSPLINE", [9, 1, 4, 8, 5, 9], 27 / 32 + 8 * 9 / 64 + 25 / 32 - 16 * 3 / 64),
    ],
)
def test_gltf_samplers(glimt, interpolation, xs, expected):
    file = Gltf()
    animate(file, file.node(file.mesh(POSITION=TRIANGLE)), "translation", [[x, 0, 0] for x in xs], interpolation)
    assert bounds_at(glimt, file.save(glimt), 0.5)[0, 0] == pytest.approx(expected)


def point_to(file, pointer, values):
    animate(file, 0, "", values)
    target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
    file["animations"][-1]["channels"][0]["target"] = target


def test_animation_pointers_move_nodes_and_zoom_and_others_are_named(glimt):
    file = Gltf(extensionsUsed=["KHR_animation_pointer"], extensionsRequired=["KHR_animation_pointer"])
    file.node(file.mesh(POSITION=TRIANGLE))
    file.add("nodes", camera=file.add("cameras", type="perspective", perspective={"yfov": 0.1}))
    point_to(file, "/nodes/0/translation", [[1, 0, 0], [5, 0, 0]])
    point_to(file, "/cameras/0/perspective/yfov", [np.pi / 3, np.pi])
    info = glimt.ask("info", file.save(glimt), "--at", 0.5, "--size", "8x8", "--json")
    assert (info["bounds"]["min"][0], info["cameras"][0]["projection"]["opengl"][1][1]) == pytest.approx((2, 1))
    point_to(file, "/materials/0/alphaCutoff", [0, 1])
    assert "/materials/0/alphaCutoff" in glimt.run("info", file.save(glimt)).stderr


def test_animation_pointers_change_materials_and_lights_from_frame_to_frame(glimt):
    matte = {"pbrMetallicRoughness": {"metallicFactor": 0}, **extended(specular={"specularFactor": 0})}
    file = Gltf(extensions={"KHR_lights_punctual": {"lights": [{"type": "directional"}]}})
    file.node(file.mesh(POSITION=np.multiply(TRIANGLE, 9) - [3, 3, 0], material=file.add("materials", **matte)))
    file.add("nodes", extensions={"KHR_lights_punctual": {"light": 0}})
    point_to(file, "/extensions/KHR_lights_punctual/lights/0/intensity", [0, 4 * np.pi])
    point_to(file, "/materials/0/pbrMetallicRoughness/baseColorFactor", [[0, 1, 0, 1], [1, 0, 0, 1]])
    point_to(file, "/materials/0/emissiveFactor", [[0, 0, 0], [0, 0, 1]])
    both = file["animations"].pop()
    file["animations"][-1]["samplers"] += both["samplers"]
    file["animations"][-1]["channels"].append(both["channels"][0] | {"sampler": 1})
    scene = {"camera": {"position": [0, 0, 2]}, "objects": [{"file": file.save(glimt), "scale": 2}]}
    glimt.run(scene, "--size", "2x2", "--spp", 4, "--fps", 2, "--frames", "1-2", "-o", "#.pfm")
    for frame, color in ((1, [0.25, 0.75, 0.25]), (2, [1, 1, 0.5])):
        assert read_pfm(glimt.folder / f"{frame}.pfm")[0, 0] == pytest.approx(color, rel=1e-3)


def test_a_gltf_file_rests_until_a_moment_or_an_animation_is_chosen(glimt):
    file = Gltf()
    node = file.node(file.mesh(POSITION=TRIANGLE), translation=[7, 0, 0])
    animate(file, node, "translation", [[0, 0, 0], [2, 0, 0]], name="walk")
    animate(file, node, "translation", [[0, 0, 0], [8, 0, 0]], name="run")
    model = file.save(glimt)
    info = glimt.ask("info", model, "--json")
    assert (info["bounds"]["min"][0], info["animation"]) == (7, {"start": 0, "end": 2})
    assert [bounds_at(glimt, model, 1, *flags)[0, 0] for flags in ((), ("--animation", "run"))] == [1, 4]
    assert "walk" in glimt.run("info", model, "--animation", "fly", status=1).stderr


def test_gltf_morphs_come_before_the_skin_and_its_own_node_is_ignored(glimt):
    expected = np.array([[-(2**0.5), 0, 0], [1, 2**0.5, 0]])
    assert bounds_at(glimt, bending_triangle().save(glimt), 1) == pytest.approx(expected, abs=1e-6)


def test_a_model_plays_inside_a_scene_that_moves_it(glimt):
    scene = {
        "objects": [{"file": bending_triangle().save(glimt), "keyframes": keys("translate", [0, 0, 0], [0, 0, 3])}]
    }
    assert bounds_at(glimt, scene, 1) == pytest.approx(np.array([[-(2**0.5), 0, 3], [1, 2**0.5, 3]]), abs=1e-6)


def test_pbrt_transforms_move_between_their_times(glimt):
    """As in pbrt, the whole transform's translation goes straight, here by (0, 0, 4), while its rotation slerps."""
    scene = glimt.write(
        "a.pbrt",
        """TransformTimes 1 3 WorldBegin
        ObjectBegin "ball" Translate 1 0 0 Shape "sphere" "float radius" 0.1 ObjectEnd
        ActiveTransform EndTime Translate 0 0 4 Rotate 90 0 0 1 ActiveTransform All
        ObjectInstance "ball\"""",
    )
    assert middle_at(glimt, scene, 2) == pytest.approx([0.5**0.5, 0.5**0.5, 2])


def flow(glimt, scene, *flags):
    layers = glimt.layers(scene, "--pass", "motion,id,position", *flags)
    hit = layers["id"][..., 0] > 0
    assert hit.sum() > 10
    return layers["motion"][hit], layers["position"][hit]


@pytest.mark.parametrize("mover", ["object", "camera", "neither"])
def test_motion_is_in_pixels_to_the_next_frame(glimt, mover):
    card, camera = quad([0, 0, 2]), calibrated(50, 50, 10, 10)
    if mover == "object":
        card["keyframes"] = keys("translate", [0, 0, 2], [1, -2, 2])
    if mover == "camera":
        camera["keyframes"] = keys("position", [0, 0, 0], [-1, 2, 0])
    scene = {
        "convention": "opencv",
        "image": film(20, spp=1, fps=10),
        "camera": camera,
        "objects": [card],
        "lights": [sky()],
    }
    assert np.allclose(flow(glimt, scene, "--at", 0.1)[0], 0 if mover == "neither" else [2.5, -5], atol=1e-5)


def test_motion_follows_a_deforming_mesh(glimt):
    scene = {
        "image": film(40, spp=1, fps=1),
        "camera": orthographic([0, 0, 1], height=4),
        "objects": [{"file": bending_triangle().save(glimt)}],
        "lights": [sky()],
    }
    motion, position = flow(glimt, scene, "--at", 0)
    assert np.allclose(motion, position[:, 1:2] * [-(2**0.5), 1 - 2**0.5] * 10, atol=1e-4)
