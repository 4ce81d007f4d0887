"""What a picture's file says of itself."""

import io
import re
import struct

import numpy as np
from PIL import Image, ImageCms

from support import lit_room, read_exr, read_exr_header, sky

ROOM = lit_room(32, 24, spp=2)


def windows(path):
    header, _ = read_exr_header(path)
    return [struct.unpack("<4i", header[name]) for name in ("dataWindow", "displayWindow")]


def test_an_exr_of_a_crop_says_where_it_lies(glimt):
    whole = glimt.layers(ROOM)["color"]
    assert windows(glimt.folder / "image.exr") == [(0, 0, 31, 23)] * 2
    assert np.array_equal(glimt.layers(ROOM, "--crop", "8,4,16,12")["color"], whole[4:16, 8:24])
    assert windows(glimt.folder / "image.exr") == [(8, 4, 23, 15), (0, 0, 31, 23)]
    for number in (1, 2):
        glimt.run(ROOM, "--crop", "8,4,16,12", "--shard", f"{number}/2", "-o", f"{number}.shard")
    glimt.run("merge", "1.shard", "2.shard", "-o", "merged.exr")
    assert glimt.bytes_of("merged.exr") == glimt.bytes_of("image.exr")


def test_depth_is_also_the_bare_z(glimt):
    glimt.run(ROOM, "--pass", "all", "-o", "all.exr")
    channels = read_exr(glimt.folder / "all.exr")
    assert np.array_equal(channels["Z"], channels["depth.Z"])
    glimt.run(ROOM, "--pass", "range", "-o", "range.exr")
    assert "Z" not in read_exr(glimt.folder / "range.exr")


def test_pictures_for_display_say_that_they_are_srgb(glimt):
    glimt.run(ROOM, "-o", "a.png", "-o", "a.jpg")
    with Image.open(glimt.folder / "a.png") as png, Image.open(glimt.folder / "a.jpg") as jpeg:
        assert png.info["srgb"] == 0
        assert png.info["Software"].startswith("glimt (samples 2, finished")
        png.load()
        profile = ImageCms.ImageCmsProfile(io.BytesIO(jpeg.info["icc_profile"]))
    assert "sRGB" in ImageCms.getProfileDescription(profile)
    assert profile.profile.creation_date.year <= 2000  # Or else the bytes would change with the clock.


def test_sixteen_bits_reach_each_format_also_through_shards(glimt):
    scene, flags = {"lights": [sky(0.5)]}, ("--size", "2x2", "--spp", 1, "--pass", "depth")
    glimt.run(scene, *flags, "--bits", 16, "-o", "a.png", "-o", "a.tif", "-o", "a.exr")
    assert glimt.bytes_of("a.png")[24] == 16  # The bit depth in IHDR.
    with Image.open(glimt.folder / "a.tif") as tiff:
        assert tiff.tag_v2[258] == (16, 16, 16)  # BitsPerSample.
    types = dict(
        re.findall(rb"([\w.]+)\0(.)\0\0\0.{12}", read_exr_header(glimt.folder / "a.exr")[0]["channels"], re.DOTALL)
    )
    assert (types[b"R"], types[b"depth.Z"]) == (b"\1", b"\2")  # HALF and FLOAT.

    for of_render, of_merge in ((("--bits", 16), ()), ((), ("--bits", 16))):
        glimt.run(scene, *flags, *of_render, "--shard", "1/1", "-o", "a.shard")
        glimt.run("merge", "a.shard", *of_merge, "-o", "merged.exr")
        assert glimt.bytes_of("merged.exr") == glimt.bytes_of("a.exr")
    assert "must be 8 or 16" in glimt.run(scene, "--bits", 12, status=2).stderr
