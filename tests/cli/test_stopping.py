import json
import shutil

import numpy as np
import pytest

from support import ROOT, film, lamp, lit_room, orthographic, quad, read_exr_header, read_pfm, sky


def statistics(glimt):
    return json.loads(glimt.bytes_of("stats.json"))


def test_a_timed_render_equals_one_of_the_count_that_it_records(glimt):
    timed = glimt.layers(lit_room(), "--time", 0.2, "--pass", "variance", "--stats", "stats.json")
    count = statistics(glimt)["spp"]
    assert read_exr_header(glimt.folder / "image.exr")[0]["glimt/samples"] == b"%d" % count
    counted = glimt.layers(lit_room(), "--spp", count, "--pass", "variance")
    assert all(np.array_equal(timed[name], counted[name]) for name in counted)


@pytest.mark.parametrize(("seconds", "count"), [(1e-6, 1), (1000, 5)])
def test_a_timed_render_takes_one_sample_at_least_and_spp_at_most(glimt, seconds, count):
    glimt.render(lit_room(), "--time", seconds, "--spp", 5, "--stats", "stats.json")
    assert statistics(glimt)["spp"] == count


def test_each_pixel_is_sampled_until_it_is_quiet(glimt):
    scene = lit_room(48, 24) | {"lights": [sky(0.3)]}
    layers = glimt.layers(scene, "--noise", 0.03, "--spp", 2**17, "--pass", "variance,alpha", "--stats", "stats.json")
    assert (np.sqrt(layers["variance"].mean(2)) <= 0.03 * layers["color"].mean(2) * (1 + 1e-5)).all()
    figures = statistics(glimt)
    assert 32 < figures["mean_spp"] < 0.6 * figures["spp"] < 0.6 * 2**17

    room = layers["alpha"][..., 0] == 1
    errors = (layers["color"].mean(2) / glimt.render(scene, "--spp", 8192, "--seed", 9).mean(2) - 1)[room]
    assert 0.005 < np.sqrt((errors**2).mean()) < 0.03
    assert abs(errors.mean()) < 0.005


def test_an_adaptive_render_has_the_same_bits_however_it_is_run(glimt):
    expected = glimt.render(lit_room(), "--noise", 0.05)
    assert np.array_equal(glimt.render(lit_room(), "--noise", 0.05, "--threads", 1, "--tile", 5), expected)
    for most in (7, 45, 100):
        assert not np.array_equal(
            glimt.render(lit_room(), "--noise", 0.05, "--spp", most, "--checkpoint", "c"), expected
        )
    assert np.array_equal(glimt.render(lit_room(), "--noise", 0.05, "--checkpoint", "c"), expected)


@pytest.mark.parametrize("crop", [(5, 3, 20, 12), (17, 9, 1, 1), (8, 16, 22, 11)])
@pytest.mark.parametrize("radiance", [8, 0.05], ids=["bright", "dim"])
def test_an_adaptive_crop_has_the_pixels_of_the_full_render(glimt, crop, radiance):
    scene = lit_room(30, 27)
    scene["materials"]["lamp"] = lamp(radiance)
    flags = ("--noise", 0.05, "--pass", "variance,albedo,alpha,depth", "-o", "a.pfm")

    def images(*more):
        glimt.run(scene, *flags, *more)
        return [read_pfm(path) for path in sorted(glimt.folder.glob("a.*pfm"))]

    x, y, width, height = crop
    expected = [image[y : y + height, x : x + width] for image in images("--spp", 512)]
    cropped = ("--crop", ",".join(map(str, crop)), "--checkpoint", "c")
    images(*cropped, "--spp", 50)
    for found, wanted in zip(images(*cropped, "--spp", 512), expected, strict=True):
        assert np.array_equal(found, wanted)


def test_an_adaptive_crop_resumes_from_a_checkpoint_without_a_margin(glimt):
    stored = ROOT / "tests/cli/format-1"
    shutil.copy(stored / "crop.checkpoint", glimt.folder)
    flags = ("--checkpoint", "crop.checkpoint", "--noise", 0.5, "--crop", "6,1,4,1", "-o", "a.pfm")
    assert "which has 8 samples" in glimt.run(stored / "card.json", *flags).stderr
    assert np.allclose(read_pfm(glimt.folder / "a.pfm"), [[[4, 1, 1], [4, 1, 1], [2, 2, 2], [2, 2, 2]]], atol=1e-4)


def test_a_clamp_scales_bright_samples_and_keeps_their_hue(glimt):
    scene = {
        "image": film(2, 1, spp=4),
        "camera": orthographic([0, 0, 1]),
        "materials": {"bright": lamp([40, 20, 10]), "dim": lamp([1, 2, 3])},
        "objects": [quad([-1, 0, 0], material="bright"), quad([1, 0, 0], material="dim")],
    }
    assert np.allclose(glimt.render(scene, "--clamp", 4), [[[4, 2, 1], [1, 2, 3]]])


@pytest.mark.parametrize("flag", ["--time", "--noise"])
def test_a_shard_needs_a_fixed_count(glimt, flag):
    assert flag in glimt.run(lit_room(), flag, 1, "--shard", "1/2", "-o", "a.shard", status=2).stderr
