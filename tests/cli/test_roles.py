"""Objects that the camera does not see as they are, and the film's alpha, crop and limit."""

import numpy as np
import PIL.Image
import pytest

from estimates import assert_mean
from support import film, floor, from_above, lamp, orthographic, quad, sky, sphere

BALL_SHADE = 1 / 4  # The share of an even sky that a ball of radius 1 at height 2 takes from the point below it.


def under_a_ball(ground, ball=None, lights=None):
    return {
        "image": film(8, spp=1024),
        "camera": from_above(0.1, height=1e-4),
        "materials": {"black": {"color": 0}, "lamp": lamp([3, 2, 1])},
        "objects": [floor(**ground), sphere([0, 2, 0], material="black", **(ball or {}))],
        "lights": [sky()] if lights is None else lights,
    }


def test_a_hidden_object_still_casts_its_shadow(glimt):
    scene = under_a_ball({}, {"role": "hidden_from_camera"})
    scene["camera"] = from_above(9, height=1e-4)
    assert_mean(glimt.render(scene), 0.5 * (1 - BALL_SHADE))


def test_a_catcher_darkens_what_is_behind_it_by_its_shadow(glimt):
    assert_mean(
        glimt.render(under_a_ball({"role": "shadow_catcher"}, lights=[sky([3, 2, 1])])), np.array([3, 2, 1]) * 0.75
    )


def test_a_catcher_in_the_open_is_unseen_and_free_of_noise(glimt):
    scene = under_a_ball({"role": "shadow_catcher"}, lights=[sky(), {"type": "point", "position": [1, 1, 0]}])
    scene["objects"][1] = sphere([3, 2, 0], material="lamp")
    scene["lights"].pop(0)
    scene["objects"].append(floor(translate=[0, -1, 0], material="lamp"))
    assert glimt.render(scene, "--spp", 2) == pytest.approx(np.broadcast_to([3, 2, 1], (8, 8, 3)), rel=1e-5)


def test_a_transparent_picture_keeps_the_shadow_in_its_alpha(glimt):
    glimt.run(under_a_ball({"role": "shadow_catcher"}), "--transparent", "-o", "image.png")
    pixels = np.asarray(PIL.Image.open(glimt.folder / "image.png"), float)
    assert (pixels[..., :3] == 0).all()
    assert pixels[..., 3].mean() == pytest.approx(255 * BALL_SHADE, abs=1)


def test_a_crop_has_the_pixels_of_the_whole(glimt):
    scene = {
        "image": {"width": 20, "height": 12, "spp": 4},
        "camera": orthographic([0, 2, 5], height=4),
        "objects": [floor(), sphere(), quad([1, 1, 1])],
        "lights": [sky()],
    }
    assert (glimt.render(scene, "--crop", "3,2,11,7") == glimt.render(scene)[2:9, 3:14]).all()


def test_the_limit_scales_the_sum_of_a_samples_light(glimt):
    """At ISO 200, a glowing floor under a sky gives (2, 1, 0.5) and then 1 more. Neither part is above the limit."""
    glimt.write(
        "scene.pbrt",
        """LookAt 0 0 1  0 0 0  0 1 0
        Camera "orthographic"
        Film "rgb" "integer xresolution" 40 "integer yresolution" 40 "float maxcomponentvalue" 1.8 "float iso" 200
        WorldBegin
        LightSource "infinite" "rgb L" [1 1 1]
        AreaLightSource "diffuse" "rgb L" [1 0.5 0.25]
        Shape "trianglemesh" "point3 P" [-9 -9 0  9 -9 0  0 9 0]
        """,
    )
    light = np.array([3, 2, 1.5])
    greatest_of_xyz = light @ [0.4124, 0.3576, 0.1805]
    assert_mean(glimt.render("scene.pbrt", "--spp", 4), 1.8 / greatest_of_xyz * light)
