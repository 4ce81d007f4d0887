"""UDIM tiles, and scenes with more texels than are kept whole."""

import json

import numpy as np
import pytest
from PIL import Image

from support import IS_SANITIZED, film, lamp, orthographic, quad


def test_udim_tiles_count_from_1001_in_rows_of_ten(glimt):
    for number in (1001, 1002, 1012):
        glimt.write(f"tile.{number}.pfm", np.full((2, 2, 3), number))
    scene = {
        "image": film(2, spp=4),
        "camera": orthographic([0, 0, 1], height=1.99),
        "materials": {"tiled": lamp({"texture": "tile.<UDIM>.pfm", "scale": 2})},
        "objects": [quad(material="tiled")],
    }
    assert glimt.render(scene)[..., 0] == pytest.approx(np.array([[0.5, 1012], [1001, 1002]]))
    scene["materials"]["tiled"]["emission"]["texture"] = "other.<UDIM>.pfm"
    assert "other.<UDIM>.pfm" in glimt.run("render", scene, status=1).stderr


@pytest.mark.skipif(IS_SANITIZED, reason="the sanitizers add memory and time")
def test_large_images_take_memory_for_the_detail_that_is_seen(glimt):
    """Sixteen cards show 768 MiB of stripes that are a texel wide. The camera sees 16 texels of the first."""
    stripes = np.zeros((4096, 4096, 3), "u1")
    stripes[:, ::2] = 255
    Image.fromarray(stripes).save(glimt.folder / "stripes.png", compress_level=1)
    for i in range(16):
        (glimt.folder / f"{i}.png").write_bytes(glimt.bytes_of("stripes.png"))
    scene = {
        "image": film(32, 16, spp=4),
        "camera": orthographic([0, 0, 1]),
        "materials": {str(i): lamp({"texture": f"{i}.png", "filter": "nearest"}) for i in range(16)},
        "objects": [
            quad([0, 0, -1], 256, material="0"),
            *(quad([i / 4 - 1.875, 0.875, 0], 0.125, material=str(i)) for i in range(1, 16)),
        ],
    }
    image = glimt.render(scene, "--threads", 2, "--stats", "stats.json")
    assert json.loads(glimt.bytes_of("stats.json"))["peak_memory_bytes"] < 500e6
    assert image[:2, 2:] == pytest.approx(np.full((2, 30, 3), 0.5), abs=0.005)
    assert image[8, :, 0] == pytest.approx([1, 0] * 16, abs=1e-3)
    assert np.array_equal(glimt.render(scene, "--threads", 1, "--crop", "4,0,8,2"), image[:2, 4:12])
