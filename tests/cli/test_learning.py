"""What training paths learn changes a picture's noise, and neither its mean nor the promise of the same bits."""

import json

import numpy as np
import pytest

from support import FACING_DOWN, FACING_UP, film, floor, from_above, lamp, lit_room, quad, read_pfm, sky, sphere

# So many pixels that the first training iteration comes before the first sample, and the second before the next.
SIDE = 384


def room(*objects, materials=None, **keys):
    scene = lit_room(SIDE, SIDE, 4) | keys
    scene["objects"] += objects
    scene["materials"] |= materials or {}
    return scene


def lamps_under_the_ceiling():
    return [
        quad([x, 0.9, z], 0.05, rotate=FACING_DOWN, material="lamp") for x in (-0.7, 0.7) for z in (-0.6, 0, 0.6, 0.9)
    ]


SCENES = {
    "diffuse": room(),
    "under a shade": room(quad([0, 0.6, 0], 0.7, rotate=FACING_DOWN)),
    "glossy": room(
        sphere([-0.5, -0.6, 0.4], 0.35, material="glass"),
        quad([0, 0, -0.9], 0.6, material="metal"),
        materials={"glass": {"type": "glass", "roughness": 0.3}, "metal": {"type": "metal", "roughness": 0.3}},
    ),
    "hidden lights": room(
        lights=[sky(0.3), {"type": "sun", "direction": [1, -1, -1]}, {"type": "point", "position": [0, 1.5, 0]}]
    ),
    "many lights": room(*lamps_under_the_ceiling()),
    "half opaque": room(
        quad([0, 0.3, 0], 0.8, rotate=FACING_DOWN, material="veil"), materials={"veil": {"opacity": 0.5}}
    ),
    "fog": room(medium=0.3, image=lit_room(SIDE, SIDE, 16)["image"] | {"max_depth": 16}),
}


def blocks_of(image):
    """The pixels' brightness in each of 4 x 4 blocks."""
    side = SIDE // 4
    return image.mean(2).reshape(4, side, 4, side).swapaxes(1, 2).reshape(16, -1)


@pytest.mark.parametrize("name", SCENES)
def test_learning_keeps_the_mean_of_plain_paths(glimt, name):
    learned, plain = (glimt.render(SCENES[name], *flags) for flags in (["--unbiased"], ["--no-learning", "--seed", 9]))
    # Whatever was learned, pixels are independent estimates: the spread of their differences gives the error.
    for differences in (blocks_of(learned - plain), blocks_of(learned - plain).reshape(1, -1)):
        error = differences.std(1) / np.sqrt(differences.shape[1])
        assert (abs(differences.mean(1)) <= 4.5 * error).all()
    assert error < 0.004 * plain.mean()
    # Pixels share the noise of the irradiance cache.
    cached = glimt.render(SCENES[name])
    assert cached.mean() == pytest.approx(learned.mean(), rel=0.01)
    assert np.allclose(blocks_of(cached).mean(1), blocks_of(learned).mean(1), rtol=0.03, atol=0.002 * learned.mean())


def test_learning_gives_less_noise_for_each_ray(glimt):
    scene = SCENES["hidden lights"]
    brightness = glimt.render(scene, "--spp", 16)

    def noise_times_rays(*flags):
        a, b = (glimt.render(scene, "--spp", 8, "--stats", "stats", "--seed", seed, *flags) for seed in (1, 2))
        return np.mean((a - b) ** 2 / (brightness**2 + 0.01)) * json.loads(glimt.bytes_of("stats"))["rays"]

    assert noise_times_rays() < noise_times_rays("--no-learning")


@pytest.mark.parametrize("name", ["many lights", "fog"])
def test_every_way_to_split_the_work_learns_the_same(glimt, name):
    scene = SCENES[name]
    whole = glimt.render(scene, "--spp", 3, "--threads", 2)
    crop, expected = ("--crop", "100,200,50,30"), whole[200:230, 100:150]
    for flags in [("--threads", 1), ("--threads", 5, "--tile", 7), ("--isa", "portable")]:
        assert np.array_equal(glimt.render(scene, "--spp", 3, *crop, *flags), expected), flags

    for spp in (1, 2, 3):
        resumed = glimt.render(scene, "--spp", spp, *crop, "--checkpoint", "c")
    assert np.array_equal(resumed, expected)

    for number in (1, 2):
        glimt.run(scene, "--spp", 3, *crop, "--shard", f"{number}/2", "-o", f"{number}.shard")
    glimt.run("merge", "2.shard", "1.shard", "-o", "merged.pfm")
    assert np.array_equal(read_pfm(glimt.folder / "merged.pfm"), expected)
    assert not np.array_equal(glimt.render(scene, "--spp", 3, *crop, "--no-learning"), expected)


def test_a_clamp_holds_a_sample_with_all_its_split_paths(glimt):
    plain, learned = (glimt.render(room(), "--spp", 1, *flags) for flags in (["--no-learning"], []))
    assert not np.array_equal(plain, learned)
    expected = learned * np.minimum(1, 0.2 / learned.max(2, keepdims=True).clip(1e-9))
    assert np.allclose(glimt.render(room(), "--spp", 1, "--clamp", 0.2), expected, rtol=1e-5, atol=1e-9)


def test_a_caught_shadow_keeps_its_mean_and_has_less_noise(glimt):
    """Under an even sky, a black ball of radius r at height h shades a share r^2 h / d^3 of a floor, d away."""
    scene = {
        "image": film(SIDE, spp=8, transparent=True),
        "camera": from_above(0.1, height=12),
        "materials": {"black": {"color": 0}},
        "objects": [floor(role="shadow_catcher"), sphere([0, 1.2, 0], material="black")],
        "lights": [sky()],
    }
    along = (np.arange(SIDE) + 0.5) * 12 / SIDE - 6
    expected = 1.2 / (along**2 + along[:, None] ** 2 + 1.2**2) ** 1.5
    learned, plain = (glimt.layers(scene, *flags)["color"][..., 3] - expected for flags in ([], ["--no-learning"]))
    assert abs(learned.mean()) < 4.5 * learned.std() / SIDE
    assert learned.var() < plain.var() / 2


def test_both_rays_of_smooth_glass_are_traced(glimt):
    """A pane shows 2 F / (1 + F) of a lamp behind the camera, where F = 0.04, and the rest of one beyond it."""
    scene = {
        "image": film(SIDE, spp=4),
        "camera": from_above(1, height=1),
        "materials": {"pane": {"type": "glass", "thin": True}, "dim": lamp(0.1), "bright": lamp(10)},
        "objects": [
            quad(rotate=FACING_UP, material="pane"),
            quad([0, -1, 0], rotate=FACING_UP, material="dim"),
            quad([0, 2, 0], rotate=FACING_DOWN, material="bright"),
        ],
    }
    reflected = 0.08 / 1.04
    assert np.allclose(glimt.render(scene), 10 * reflected + 0.1 * (1 - reflected), rtol=1e-4)


def test_a_checkpoint_remembers_whether_it_learns(glimt):
    glimt.run(lit_room(spp=1), "--checkpoint", "c")
    assert "--no-learning is given" in glimt.run(lit_room(), "--checkpoint", "c", "--no-learning", status=1).stderr
