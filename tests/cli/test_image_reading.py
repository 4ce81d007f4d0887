"""EXR, Radiance and TIFF files, and colour profiles. `diff` holds each against the light that it should show."""

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from image_files import ACESCG, adobe_rgb_profile, exr_of, rgb_channels, tiff_of

RANDOM = np.random.default_rng(1)
LIGHT = RANDOM.random((18, 20, 3))
WORDS = RANDOM.integers(0, 65536, (18, 20, 4), "uint16")
BYTES = (WORDS >> 8).astype("uint8")


def linear(codes, greatest=None):
    value = codes / (greatest or np.iinfo(codes.dtype).max)
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def assert_shows(glimt, content, light, tolerance=1e-6):
    if content is not None:
        (glimt.folder / "image").write_bytes(content)
    light = np.broadcast_to(light, (*light.shape[:2], 4 if light.shape[2] == 4 else 3))
    (glimt.folder / "expected").write_bytes(exr_of(rgb_channels(light)))
    assert glimt.ask("diff", "image", "expected", "--json")["max_difference"] <= tolerance


def refusal(glimt, content):
    (glimt.folder / "image").write_bytes(content)
    return glimt.run("diff", "image", "image", status=1).stderr


def even(*color):
    return np.full((4, 6, len(color)), color)


@pytest.mark.parametrize(
    ("chromaticities", "stored", "shown"),
    [
        (ACESCG, (0.5, 0.2, 0.1), (0.7198, 0.1620, 0.0775)),
        ((0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329), (1, 0, 0), (1.6605, -0.1246, -0.0182)),  # BT.2087.
        ((1, 0, 0, 1, 0, 0, 1 / 3, 1 / 3), (2, 2, 2), (2, 2, 2)),
        ((0,) * 8, (0.5, 0.2, 0.1), (0.5, 0.2, 0.1)),
    ],
)
def test_an_exr_has_its_own_primaries_and_white(glimt, chromaticities, stored, shown):
    assert_shows(glimt, exr_of(rgb_channels(even(*stored)), chromaticities=chromaticities), even(*shown), 2e-4)


@pytest.mark.parametrize("corner", [(0, 0), (13, 9), (-7, -3), (500, 0)])
def test_an_exr_is_its_display_window(glimt, corner):
    canvas = np.zeros((100, 600, 3))
    canvas[20 + corner[1] :][:18, 20 + corner[0] :][:, :20] = LIGHT
    assert_shows(glimt, exr_of(rgb_channels(LIGHT), corner=corner, display=(-2, 1, 27, 22)), canvas[21:43, 18:48])


OTHER = np.full((18, 20, 3), 7.0)


@pytest.mark.parametrize(
    "parts",
    [
        [rgb_channels(LIGHT, "View.Combined.") | rgb_channels(OTHER, "View.AO.") | {"View.Depth.Z": OTHER[..., 0]}],
        [rgb_channels(LIGHT, "sky.") | {f"N.{axis}": OTHER[..., 0] for axis in "XYZ"}],
        [rgb_channels(LIGHT) | rgb_channels(OTHER, "beauty.")],
        [{f"paint.{name}": LIGHT[..., i] for i, name in enumerate(["red", "green", "blue"])}],
        [("depth", {"Z": OTHER[..., 0]}), ("sky", rgb_channels(LIGHT))],
        [("mask", {"Y": OTHER[..., 0]}), ("sky", rgb_channels(LIGHT, "sky."))],
        [("albedo", rgb_channels(OTHER)), ("rgba", rgb_channels(LIGHT))],
    ],
)
def test_an_exrs_colour_is_found_in_any_layer_or_part(glimt, parts):
    assert_shows(glimt, exr_of(*parts), LIGHT)


def test_layers_that_are_equally_likely_are_named(glimt):
    assert '"day", "night"' in refusal(glimt, exr_of(rgb_channels(LIGHT, "day.") | rgb_channels(OTHER, "night.")))


@pytest.mark.parametrize("corner", [(0, 0), (-4, 6)])
def test_luminance_and_chroma(glimt, corner):
    y, x = np.indices((18, 20)).clip(0, [[[16]], [[18]]])  # Beyond the last sample, the chroma stays.
    luminance, red, blue = LIGHT[..., 0], 0.5 + x / 20, 1.5 - y / 20
    light = np.stack([red, (1 - 0.2126 * red - 0.0722 * blue) / 0.7152, blue], 2) * luminance[..., None]
    channels = {"Y": luminance, "RY": red[::2, ::2] - 1, "BY": blue[::2, ::2] - 1}
    assert_shows(glimt, exr_of(channels, corner=corner), light, 2e-4)


def radiance_of(header, size, mantissas):
    pixels = np.dstack([mantissas, np.full(mantissas.shape[:2], 128)]).astype("uint8")
    return f"#?RADIANCE\n{header}\n{size}\n".encode() + pixels.tobytes()


MANTISSAS = RANDOM.integers(128, 256, (3, 5, 3))


@pytest.mark.parametrize(
    ("header", "gain"),
    [
        ("EXPOSURE=2\nFORMAT=32-bit_rle_rgbe\nEXPOSURE= 2.0e+00\n", 4),
        ("COLORCORR=1 2 4\nEXPOSURE=0.5\n", [0.5, 1, 2]),
        ("# EXPOSURE=2\nEXPOSURE=0\nPRIMARIES=0 0 0 0 0 0 0 0\n", 1),
    ],
)
def test_radiance_is_the_stored_value_over_the_exposures(glimt, header, gain):
    assert_shows(glimt, radiance_of(header, "-Y 3 +X 5", MANTISSAS), MANTISSAS / 256 / gain)


def test_radiance_in_xyz_is_in_lumens(glimt):
    assert_shows(glimt, radiance_of("FORMAT=32-bit_rle_xyze\n", "-Y 4 +X 6", even(179, 179, 179)), even(1 / 256))


@pytest.mark.parametrize("by_columns", [False, True])
@pytest.mark.parametrize(("x", "y"), ["++", "+-", "-+", "--"])
def test_radiance_axes_run_either_way(glimt, x, y, by_columns):
    stored = MANTISSAS[:: -1 if y == "+" else 1, :: -1 if x == "-" else 1]
    size = f"{x}X 5 {y}Y 3" if by_columns else f"{y}Y 3 {x}X 5"
    assert_shows(glimt, radiance_of("", size, stored.swapaxes(0, 1) if by_columns else stored), MANTISSAS / 256)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float16", "float32", "float64"])
@pytest.mark.parametrize(
    "layout", [{}, {"order": ">", "deflate": True}, {"tile": 16}, {"planar": True}, {"tile": 16, "planar": True}]
)
def test_a_tiff_keeps_all_its_bits_in_any_layout(glimt, dtype, layout):
    pixels = {"uint8": BYTES, "uint16": WORDS}.get(dtype, LIGHT * 2)[..., :3].astype(dtype)
    assert_shows(glimt, tiff_of(pixels, **layout), pixels if "float" in dtype else linear(pixels))


@pytest.mark.parametrize("bits", [1, 4, 12])
def test_a_grey_tiff_of_packed_bits_with_white_at_zero(glimt, bits):
    codes, greatest = WORDS[:, :19, :1] >> (16 - bits), 2**bits - 1
    assert_shows(glimt, tiff_of(codes, bits=bits, tags={262: [0]}), linear(greatest - codes, greatest), 2e-5)


def test_a_tiffs_alpha_is_straight_or_premultiplied(glimt):
    alpha = 0.5 + WORDS[..., 3:] / 131070
    light = np.dstack([linear(WORDS[..., :3]) * alpha, alpha])
    for kind, color in [(2, WORDS[..., :3]), (1, WORDS[..., :3] * alpha)]:
        codes = np.dstack([color, alpha * 65535]).round().astype("uint16")
        assert_shows(glimt, tiff_of(codes, tags={338: [kind]}), light, 1e-4)
    for kind, color in [(2, LIGHT), (1, LIGHT * alpha)]:
        assert_shows(glimt, tiff_of(np.dstack([color, alpha]), tags={338: [kind]}), np.dstack([LIGHT * alpha, alpha]))


@pytest.mark.parametrize("code", range(1, 9))
def test_a_tiff_is_turned_upright(glimt, code):
    turned = LIGHT.swapaxes(0, 1) if code > 4 else LIGHT
    shown = [turned, turned[:, ::-1], turned[::-1, ::-1], turned[::-1]][(code - 1) % 4]
    assert_shows(glimt, tiff_of(LIGHT, tags={274: [code]}), shown)


@pytest.mark.parametrize(
    ("mode", "compression"),
    [
        ("RGB", "tiff_lzw"),
        ("RGB", "jpeg"),
        ("YCbCr", "jpeg"),
        ("L", "packbits"),
        ("P", "tiff_adobe_deflate"),
        ("1", "group4"),
        ("CMYK", "raw"),
    ],
)
def test_a_tiff_is_what_pillow_reads(glimt, mode, compression):
    Image.fromarray(BYTES[..., :3]).convert(mode).save(glimt.folder / "image", "TIFF", compression=compression)
    with Image.open(glimt.folder / "image") as image:
        assert_shows(glimt, None, linear(np.asarray(image.convert("RGB"))))


def test_a_tiff_that_cannot_be_read_says_why(glimt):
    assert "signed" in refusal(glimt, tiff_of(WORDS.astype("int16")))
    assert "damaged" in refusal(glimt, tiff_of(BYTES)[:200])
    assert "damaged" in refusal(glimt, tiff_of(BYTES, tags={259: [8]}))
    assert "cut short" in refusal(glimt, tiff_of(BYTES, tags={257: [40]}))
    assert "above the limit" in refusal(glimt, tiff_of(BYTES[:5], tags={256: [20000], 257: [20000], 278: [20000]}))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP"])
def test_a_profile_says_what_the_codes_mean(glimt, kind):
    """The matrix is from Adobe RGB (1998) to Rec. 709, which share their red, blue and white."""
    options = {"quality": 100} if kind == "JPEG" else {"lossless": True}
    image = Image.fromarray(even(160, 110, 60).astype("uint8"))
    image.save(glimt.folder / "image", kind, icc_profile=adobe_rgb_profile(), **options)
    matrix = [[1.39835, -0.39835, 0], [0, 1, 0], [0, -0.04293, 1.04293]]
    assert_shows(glimt, None, even(*matrix @ (np.array([160, 110, 60]) / 255) ** (563 / 256)), 0.008)
    image.save(glimt.folder / "image", kind, icc_profile=b"not a profile" * 20, **options)
    assert_shows(glimt, None, linear(even(160, 110, 60), 255), 0.008)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_a_pngs_gamma_counts_unless_it_stands_for_srgb(glimt, channels):
    codes = BYTES[..., :channels]
    color, alpha = (codes, 1) if channels % 2 else (codes[..., :-1], codes[..., -1:] / 255)
    for gamma, light, tolerance in [(100000, color / 255, 0.006), (45455, linear(color), 1e-6)]:
        chunks = PngImagePlugin.PngInfo()
        chunks.add(b"gAMA", gamma.to_bytes(4, "big"))
        Image.fromarray(codes.squeeze()).save(glimt.folder / "image", "PNG", pnginfo=chunks)
        assert_shows(glimt, None, np.dstack([np.ones(3) * light * alpha, np.ones((18, 20, 1)) * alpha]), tolerance)


def test_a_tga_may_run_leftwards_and_pad_its_pixels(glimt):
    header = b"\0\0\2" + bytes(9) + b"\x14\0\x12\0\x20\x30"
    pixels = np.pad(BYTES[:, ::-1, 2::-1], [(0, 0), (0, 0), (0, 1)])
    assert_shows(glimt, header + pixels.tobytes(), linear(BYTES[..., :3]))


def test_the_env_flag_mends_a_map_and_converts_its_colours(glimt):
    pixels = even(0.5, 0.2, 0.1)
    pixels[1, 1] = np.inf
    (glimt.folder / "a.exr").write_bytes(exr_of(rgb_channels(pixels), chromaticities=ACESCG))
    sky = {"image": {"width": 4, "height": 2, "spp": 1}, "camera": {"type": "panorama"}}
    assert np.allclose(glimt.render(sky, "--env", "a.exr", warns=True), [0.7198, 0.1620, 0.0775], atol=2e-4)
