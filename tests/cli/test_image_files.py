"""Each way of saving a PNG or JPEG gives the pixels that Pillow reads, which reach glimt as a plain TGA file."""

import numpy as np
import pytest
from PIL import Image

from support import png_of

COLORS = np.random.default_rng(1).integers(0, 256, (13, 19, 4), "uint8")


def assert_reads_as_pillow_does(glimt, name, most_difference=0):
    with Image.open(glimt.folder / name) as image:
        image.convert("RGBA").save(glimt.folder / "plain.tga")
    assert glimt.ask("diff", name, "plain.tga", "--json")["max_difference"] <= most_difference


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("a.png", "RGBA", {}),
        ("a.png", "LA", {}),
        ("a.png", "1", {}),
        ("a.png", "P", {"transparency": 3}),
        ("a.png", "RGB", {"transparency": tuple(COLORS[0, 0, :3].tolist())}),
        ("a.jpg", "L", {}),
        ("a.jpg", "RGB", {"subsampling": "4:2:0"}),
        ("a.jpg", "RGB", {"progressive": True}),
        ("a.jpg", "CMYK", {}),
    ],
)
def test_a_mode(glimt, name, mode, options):
    Image.fromarray(COLORS).convert(mode).save(glimt.folder / name, **options)
    assert_reads_as_pillow_does(glimt, name, 0.01 if mode == "CMYK" else 0)  # One code, from rounding.


def test_an_interlaced_png(glimt):
    adam7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
    rows = b"".join(b"\0" + row.tobytes() for x, y, dx, dy in adam7 for row in COLORS[y::dy, x::dx])
    (glimt.folder / "a.png").write_bytes(png_of(19, 13, rows, color_type=6, is_interlaced=True))
    assert_reads_as_pillow_does(glimt, "a.png")
