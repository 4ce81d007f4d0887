"""Materials that move their surface."""

import numpy as np
import pytest

from meshes import ball
from support import film, floor, lamp, orthographic, quad, sky, sphere

NOISE = {"type": "noise", "scale": 3, "octaves": 2, "height": 0.4}


def scene_of(shape, displacement, size=32, **material):
    return {
        "image": film(size, spp=1),
        "camera": orthographic([0, 0, 5], height=1.8),
        "materials": {"moved": {"displacement": displacement, **material}},
        "objects": [shape | {"material": "moved"}],
        "lights": [sky()],
    }


def heights(glimt, scene, *flags):
    return 5 - glimt.layers(scene, "--pass", "depth", *flags)["depth"][..., 0]


def test_a_number_moves_a_surface_in_scene_units(glimt):
    assert heights(glimt, scene_of(quad(half_side=3), 0.25)) == pytest.approx(np.full((32, 32), 0.25), abs=1e-5)
    assert heights(glimt, scene_of(sphere(), 0.5, size=1))[0, 0] == pytest.approx(1.5, abs=5e-3)


@pytest.mark.parametrize("size", [32, 256])
def test_two_triangles_follow_a_texture_to_a_part_of_a_pixel(glimt, size):
    def wave(x):
        return 0.5 + 0.5 * np.sin(2 * np.pi * x)

    texels = np.tile(wave((np.arange(1024) + 0.5) / 512 - 1)[None, :, None], (2, 1, 3))
    displacement = {"texture": glimt.write("wave.pfm", texels), "height": 0.2, "middle": 0.5}
    expected = 0.2 * (wave(((np.arange(size) + 0.5) / size - 0.5) * 1.8) - 0.5)
    assert abs(heights(glimt, scene_of(quad(), displacement, size)) - expected).max() < 0.3 * 1.8 / size


@pytest.mark.parametrize("shape", [{"shape": "box", "scale": 0.5, "rotate": 30}, ball(3), sphere()])
@pytest.mark.parametrize("texture", [NOISE, {"type": "checker", "scale": 2.5, "height": 0.2}])
def test_a_closed_shape_gets_no_cracks(glimt, shape, texture):
    scene = scene_of(shape, texture, **lamp(0))
    scene |= {"camera": {"type": "panorama", "position": [0.1, 0.1, 0]}, "image": film(128, 64, spp=32)}
    assert not glimt.render(scene).any()


def test_a_crop_has_the_bits_of_the_whole(glimt):
    scene = scene_of(ball(4, smooth=True), NOISE)
    assert np.array_equal(heights(glimt, scene, "--crop", "3,5,10,12"), heights(glimt, scene)[5:17, 3:13])


def test_a_plane_gets_bumps_and_a_warning(glimt):
    assert "bump map" in glimt.run("render", scene_of(floor(), NOISE), "-o", "image.png").stderr
