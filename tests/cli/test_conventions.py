"""One scene gives one picture and one set of answers, in whichever axes it is written."""

import numpy as np
import pytest

from support import calibrated, centroid, film, lamp, sky, sphere, turn

X, Y, Z = np.eye(3)
# Right, up and forward.
AXES = {
    **dict.fromkeys(["gltf", "opengl", "bevy", "godot"], (X, Y, -Z)),
    "unity": (X, Y, Z),
    "unreal": (Y, Z, X),
    "blender": (X, Z, Y),
    "opencv": (X, -Y, Z),
    "ros": (-Y, Z, X),
}
LEFT_HANDED = {"unity", "unreal"}

conventions = pytest.mark.parametrize("name", AXES)


def marker_scene(name, camera, center):
    return {
        "convention": name,
        "image": film(101, spp=64, max_depth=0),
        "camera": calibrated(50, 50, 50, 50) | camera,
        "materials": {"lamp": lamp()},
        "objects": [sphere(center, 0.1, material="lamp")],
    }


def assert_marker_is_right_and_up(glimt, name, camera, center):
    """It lies 0.8 right, 0.4 up and 4 ahead: u = 50 + 50 * 0.8 / 4 and v = 50 - 50 * 0.4 / 4, plus a half."""
    scene = marker_scene(name, camera, center)
    seen = glimt.ask("project", scene, *center)
    assert [*seen["pixel"], seen["depth"]] == pytest.approx([60.5, 45.5, 4], abs=1e-9)
    assert centroid(glimt.render(scene)) == pytest.approx([60.5, 45.5], abs=0.1)
    assert glimt.ask("pick", scene, 60.5, 45.5)["t"] == pytest.approx(np.sqrt(16.8) - 0.1, abs=1e-12)


@conventions
def test_a_camera_at_rest_looks_forward_unmirrored(glimt, name):
    assert_marker_is_right_and_up(glimt, name, {}, [0.8, 0.4, 4] @ np.array(AXES[name]))


@pytest.mark.parametrize(
    "aim",
    [
        {"position": [1, 2, 3], "yaw": 90},
        {"position": [1, 2, 3], "rotate": turn([0, 1, 0], 90)},
        {"position": [1, 2, 3], "rotate": [0, 0.5**0.5, 0, 0.5**0.5]},
        {"position": [1, 2, 3], "target": [9, 2, 3]},
        {"R": [[0, 0, -1], [0, -1, 0], [1, 0, 0]], "t": [3, 2, -1]},
    ],
)
def test_a_turned_unity_camera_faces_x(glimt, aim):
    assert_marker_is_right_and_up(glimt, "unity", aim, [5, 2.4, 2.2])


@conventions
def test_yaw_follows_the_hand_then_pitch_rises_and_roll_is_clockwise(glimt, name):
    right, up, forward = AXES[name]
    side = right if name in LEFT_HANDED else -right
    level = 0.6 * forward + 0.8 * side
    angles = {"yaw": np.degrees(np.arctan2(4, 3)), "pitch": 45, "roll": 90}
    camera = glimt.ask("info", {"convention": name, "camera": angles}, "--json")["cameras"][0]
    assert camera["forward"] == pytest.approx((level + up) / np.sqrt(2))
    # After a quarter turn clockwise, its top points where its right side did.
    assert camera["up"] == pytest.approx(0.6 * right - 0.8 * forward * (side @ right))


@conventions
def test_framing_the_sky_and_default_lights_follow_the_convention(glimt, name):
    def picture(convention):
        balls = [sphere(center @ np.array(AXES[convention]), 0.7) for center in ([0, 0, 0], [2, 0, 0], [0, 1, 2])]
        lights = [{"type": "sun"}, {"file": "sky.pfm", "strength": 0.2}]
        return glimt.render(
            {"convention": convention, "image": film(16, spp=1024, max_depth=1), "objects": balls, "lights": lights}
        )

    glimt.write("sky.pfm", np.random.default_rng(1).random((8, 16, 3)))
    assert picture(name) == pytest.approx(picture("gltf"), abs=0.015)


def test_a_model_is_converted_from_the_convention_that_its_object_names(glimt):
    file = glimt.write("wall.obj", "v 500 100 200\nv 500 300 200\nv 500 100 300\nf 1 2 3\n")  # It faces forward.
    for name, forward in [("unity", Z), ("gltf", -Z)]:
        scene = {"convention": name, "objects": [{"file": file, "convention": "unreal", "translate": [10, 0, 0]}]}
        (hit,) = glimt.trace(scene, [[11.5, 2.5, 0, *forward]])
        assert [hit["t"], *hit["normal"], *hit["barycentric"]] == pytest.approx([5, *forward, 0.25, 0.25, 0.5])


@pytest.mark.parametrize("nudge", [0, 1e-7])
@pytest.mark.parametrize("height", [2, -2], ids=["down", "up"])
def test_looking_along_the_up_vector_warns_and_works(glimt, height, nudge):
    scene = {
        "convention": "blender",
        "image": film(8, spp=1024),
        "camera": {"position": [nudge, nudge, height], "target": [0, 0, 0], "up": [0, 0, 1]},
        "objects": [{"shape": "plane"}],
        "lights": [sky()],
    }
    assert glimt.render(scene, warns=True) == pytest.approx(0.5, abs=0.01)
    assert glimt.ask("pick", scene, 4, 4)["t"] == pytest.approx(2)
    assert "up vector" in glimt.run("pick", scene, 4, 4, "--strict", status=1).stderr
