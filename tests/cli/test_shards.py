import numpy as np
import pytest

from job_files import DAMAGE, edit_header
from support import ROOT, lit_room, read_exr, read_pfm


def render_shards(glimt, count, *flags, scene=None):
    names = [f"{number}.shard" for number in range(1, count + 1)]
    for number, name in enumerate(names, 1):
        glimt.run(scene or lit_room(), "--shard", f"{number}/{count}", "--threads", number, "-o", name, *flags)
    return names


def refusal(glimt, *shards):
    message = glimt.run("merge", *shards, "-o", "merged.exr", status=1).stderr
    assert not (glimt.folder / "merged.exr").exists()
    return message


@pytest.mark.parametrize(
    ("count", "flags"),
    [
        (1, ()),
        (3, ()),
        (3, ("--pass", "all", "--transparent", "--tonemap", "agx")),
        (7, ("--crop", "5,3,11,9", "--pass", "id")),
    ],
)
def test_shards_in_any_order_make_the_files_of_one_render(glimt, count, flags):
    glimt.run(lit_room(), *flags, "-o", "whole.exr", "-o", "whole.png")
    shards = render_shards(glimt, count, *flags)
    for order in (shards, shards[1:] + shards[:1]):
        glimt.run("merge", *order, "-o", "merged.exr", "-o", "merged.png")
        assert glimt.bytes_of("merged.exr") == glimt.bytes_of("whole.exr")
        assert glimt.bytes_of("merged.png") == glimt.bytes_of("whole.png")


def test_a_shard_resumes_from_its_own_checkpoint_alone(glimt):
    render_shards(glimt, 2)
    for count in (5, 64):
        glimt.run(lit_room(spp=count), "--shard", "1/2", "--checkpoint", "c", "-o", "resumed.shard")
    assert glimt.bytes_of("resumed.shard") == glimt.bytes_of("1.shard")
    assert "--shard is 2/2 now and 1/2" in glimt.run(lit_room(), "--shard", "2/2", "--checkpoint", "c", status=1).stderr


def test_a_missing_or_repeated_shard_is_named(glimt):
    first, second, third = render_shards(glimt, 3, "--spp", 1)
    assert "shard 2/3 is missing" in refusal(glimt, first, third)
    assert "shards 1/3, 3/3 are missing" in refusal(glimt, second)
    assert "1.shard: error: shard 1/3 is repeated" in refusal(glimt, first, first)
    assert "2.shard: error: shard 2/3 is repeated" in refusal(glimt, first, second, third, second)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--seed", 1), "--seed is 1 in this one"),
        (("--spp", 2), "--spp is 2"),
        (("--pass", "id"), "--pass is id"),
        (("--size", "8x8"), "--size is 8x8"),
        (("--exposure", 1), "--exposure is 1 in this one and 0"),
        (("--tonemap", "agx"), "--tonemap is agx in this one and none"),
    ],
)
def test_a_foreign_shard_is_named(glimt, flags, message):
    shards = render_shards(glimt, 3, scene=lit_room(spp=1))
    glimt.run(lit_room(spp=1), "--shard", "1/3", "-o", shards[0], *flags)
    refused = refusal(glimt, *shards)
    assert refused.startswith("1.shard: error: the shard is of another job")
    assert message in refused


@pytest.mark.parametrize(
    ("flags", "message"),
    [(("--background", 0.25), "--background is 0.25,0.25,0.25"), (("--transparent",), "--transparent")],
)
def test_so_is_one_of_another_background(glimt, flags, message):
    shards = render_shards(glimt, 3, "--background", 1, scene=lit_room(spp=1))
    glimt.run(lit_room(spp=1), "--shard", "2/3", "-o", shards[1], "--background", 1, *flags)
    refused = refusal(glimt, *shards)
    assert refused.startswith("2.shard: error: ")
    assert message in refused


def test_shards_of_unlike_tone_merge_once_it_is_given(glimt):
    shards = render_shards(glimt, 2, scene=lit_room(spp=1))
    glimt.run(lit_room(spp=1), "--shard", "1/2", "-o", shards[0], "--exposure", 1, "--tonemap", "agx")
    tone = ("--exposure", -1, "--tonemap", "aces")
    glimt.run("merge", *shards, *tone, "-o", "merged.png")
    glimt.run(lit_room(spp=1), *tone, "-o", "whole.png")
    assert glimt.bytes_of("merged.png") == glimt.bytes_of("whole.png")


def test_shards_of_two_accelerators_merge_with_a_warning(glimt):
    shards = render_shards(glimt, 2, scene=lit_room(spp=1))
    glimt.run(lit_room(spp=1), "--shard", "1/2", "-o", shards[0], "--accel", "embree")
    assert (
        "warning: the shards were made with --accel bvh and embree" in glimt.run("merge", *shards, "-o", "a.pfm").stderr
    )


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_shard_is_named(glimt, damage):
    shards = render_shards(glimt, 2, "--spp", 1)
    (glimt.folder / "2.shard").write_bytes(DAMAGE[damage](glimt.bytes_of("2.shard")))
    refused = refusal(glimt, *shards)
    assert refused.startswith("2.shard: error: ")
    assert "damaged" in refused


def test_shards_of_two_versions_merge_with_a_warning(glimt):
    shards = render_shards(glimt, 2)
    edit_header(glimt.folder / shards[1], glimt="0.0.1")
    assert "warning: the shards are from glimt 0.0.1 and" in glimt.run("merge", *shards, "-o", "a.pfm").stderr
    assert np.array_equal(read_pfm(glimt.folder / "a.pfm"), glimt.render(lit_room()))


def test_stored_shards_of_format_1_merge(glimt):
    glimt.run("merge", *(ROOT / "tests/cli/format-1").glob("*.shard"), "-o", "a.pfm")
    for name, left, right in (("", [4, 1, 1], 2), (".depth", 1, 0), (".id", 1, 0), (".albedo", 0.5, 0)):
        image = read_pfm(glimt.folder / f"a{name}.pfm")
        assert np.allclose(image[:, :8], left, atol=1e-4)
        assert np.allclose(image[:, 8:], right, atol=1e-4)


def test_stored_shards_of_format_2_merge(glimt):
    glimt.run("merge", *(ROOT / "tests/cli/format-2").glob("*.shard"), "-o", "a.exr")
    channels = read_exr(glimt.folder / "a.exr")
    expected = {"R": [4, 2, 0], "A": [1, 1, 0], "light_sky.G": [1, 2, 0], "CryptoObject00.G": [1, 0, 1]}
    for name, values in expected.items():
        assert np.allclose(channels[name], np.repeat(values, [8, 4, 4]), atol=1e-4), name


def test_one_of_format_1_can_be_rendered_again_in_format_2(glimt):
    stored = ROOT / "tests/cli/format-1"
    flags = ("--shard", "2/2", "--spp", 8, "--max-depth", 16, "--pass", "all", "-o", "2.shard")
    glimt.run(stored / "card.json", *flags)
    assert "formats 1 and 2" in glimt.run("merge", stored / "card.1.shard", "2.shard", "-o", "a.pfm").stderr
    assert np.allclose(read_pfm(glimt.folder / "a.pfm")[:, 7:9], [[4, 1, 1], [2, 2, 2]], atol=1e-4)
    glimt.run(lit_room(16, 2), *flags, "--filter", "box")
    assert "the input file has other contents" in refusal(glimt, stored / "card.1.shard", "2.shard")


@pytest.mark.parametrize(
    ("shard", "output"), [("0/2", "a.shard"), ("3/2", "a.shard"), ("2", "a.shard"), ("1/2", "a.png")]
)
def test_a_bad_shard_flag_is_bad_usage(glimt, shard, output):
    assert "--shard" in glimt.run(lit_room(), "--shard", shard, "-o", output, status=2).stderr


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"shape": [4, 3, 3]}, "more data"),
        ({"shape": [2**32 + 4, 4, 3]}, "no proper shape"),
        ({"shard": 2**32 + 1}, "no proper shard"),
        ({"passes": ["id", "id"]}, "no proper passes"),
        ({"passes": ["guide_albedo"]}, "two guides"),
        ({"exposure": 1e30}, "no proper exposure"),
        ({"notes": {"type": "deepscanline"}}, "no proper notes"),
        ({"notes": {"glimt/\0": ""}}, "no proper notes"),
        ({"notes": {"glimt/" + "x" * 250: ""}}, "no proper notes"),
    ],
)
def test_a_header_that_no_render_writes_is_refused(glimt, keys, cause):
    (shard,) = render_shards(glimt, 1, scene=lit_room(4, 4, spp=1))
    edit_header(glimt.folder / shard, **keys)
    refused = refusal(glimt, shard)
    assert refused.startswith("1.shard: error: the shard is damaged")
    assert cause in refused
