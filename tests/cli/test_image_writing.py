"""What a picture's file says of itself."""

import io
import struct

import numpy as np
from PIL import Image, ImageCms

from support import lit_room, read_exr, read_exr_header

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
