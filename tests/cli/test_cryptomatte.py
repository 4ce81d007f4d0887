"""Cryptomatte, read as its specification 1.2 says."""

import json

import numpy as np
import pytest

from support import film, keys, lamp, orthographic, quad, read_exr, read_exr_header


def murmur3(data):
    """MurmurHash3_x86_32 with the seed 0."""

    def rotated(x, bits):
        return (x << bits | x >> 32 - bits) & 0xFFFFFFFF

    state = 0
    for at in range(0, len(data), 4):
        block = data[at : at + 4]
        state ^= rotated(int.from_bytes(block, "little") * 0xCC9E2D51 & 0xFFFFFFFF, 15) * 0x1B873593 & 0xFFFFFFFF
        if len(block) == 4:
            state = rotated(state, 13) * 5 + 0xE6546B64 & 0xFFFFFFFF
    state ^= len(data)
    for shift, factor in [(16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)]:
        state = (state ^ state >> shift) * factor & 0xFFFFFFFF
    return state


def id_of(name):
    bits = murmur3(name.encode())
    return bits ^ 1 << 23 if bits >> 23 & 255 in {0, 255} else bits


class Mattes:
    def __init__(self, path, kind):
        header = {name: value.decode(errors="replace") for name, value in read_exr_header(path)[0].items()}
        (key,) = (name[:-4] for name, value in header.items() if name.startswith("cryptomatte/") and value == kind)
        assert (header[key + "hash"], header[key + "conversion"]) == ("MurmurHash3_32", "uint32_to_float32")
        self.manifest = json.loads(header[key + "manifest"])
        channels = read_exr(path)
        self.ids = np.stack([channels[f"{kind}{i:02}.{c}"].view("<u4") for i in range(3) for c in "RB"])
        self.coverages = np.stack([channels[f"{kind}{i:02}.{c}"] for i in range(3) for c in "GA"])

    def of(self, name):
        return (self.coverages * (self.ids == id_of(name))).sum(0)


def cards(*objects, **image):
    return {
        "image": film(4, spp=64) | image,
        "camera": orthographic([0, 0, 5], height=4),
        "materials": {"red": lamp([1, 0, 0]), "green": lamp([0, 1, 0]), "veil": lamp([0, 0, 1]) | {"opacity": 0.5}},
        "objects": list(objects),
    }


def test_the_hash_is_the_specifications():
    assert [f"{id_of(name):08x}" for name in ("bunny", "default")] == ["13851a76", "42c9679f"]


@pytest.mark.parametrize("name", ["left", 'a "b", \\ ❤'])
def test_coverage_is_each_things_share_of_the_pixel(glimt, name):
    scene = cards(
        quad([-9.25, 0, 0], 9, name=name, material="red"),
        quad([9.5, 0, 0], 9, name="right", material="red"),
        quad([0, 9, -1], 9, name="back", material="green"),
        quad([0, 0, 1], 9, name="unseen", role="hidden_from_camera"),
    )
    glimt.run(scene, "--pass", "cryptomatte", "-o", "x.exr")
    objects, materials = (Mattes(glimt.folder / "x.exr", kind) for kind in ("CryptoObject", "CryptoMaterial"))
    assert objects.manifest == {n: f"{id_of(n):08x}" for n in (name, "right", "back")}
    assert (objects.of(name) == [1, 0.75, 0, 0]).all()
    assert (objects.of("right") == [0, 0, 0.5, 1]).all()
    assert (objects.of("back") == np.outer([1, 1, 0, 0], [0, 0.25, 0.5, 0])).all()
    assert (materials.of("red") == [1, 0.75, 0.5, 1]).all()
    assert (np.diff(objects.coverages, axis=0) <= 0).all()


def test_a_matte_has_the_colours_blur_and_transparency(glimt):
    scene = cards(
        quad(material="red", keyframes=keys("translate", [-1, 0, 0], [1, 1, 0])),
        quad([1, 0, 1], material="veil"),
        filter="gaussian",
    )
    scene["camera"] = {"position": [0, 0, 5], "lens_radius": 0.3, "focus_distance": 3}
    color = glimt.layers(scene, "--size", "24x24", "--at", 0, "--shutter", 1, "--pass", "cryptomatte")["color"]
    materials = Mattes(glimt.folder / "image.exr", "CryptoMaterial")
    assert len(np.unique(color[..., 0])) > 20
    assert np.array_equal(materials.of("red"), color[..., 0])
    assert np.array_equal(materials.of("veil"), color[..., 2])


def test_other_formats_get_an_exr_file_beside_them(glimt):
    glimt.run(cards(quad(half_side=9, name="card", material="red")), "--pass", "cryptomatte", "-o", "x.png")
    assert (Mattes(glimt.folder / "x.cryptomatte.exr", "CryptoObject").of("card") == 1).all()
