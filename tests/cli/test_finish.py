"""From light to a file: tone maps, exposure, backgrounds, alpha and crops."""

import numpy as np
import pytest

from support import film, floor, lamp, orthographic, quad, read_codes, read_exr, read_pfm, sky, sphere, srgb_codes

RNG = np.random.default_rng(5)
SWATCHES = np.vstack(
    [np.zeros(3), np.eye(3), np.outer(2.0 ** np.arange(-12, 8), [1, 1, 1]), 2 ** RNG.uniform(-8, 5, (40, 3))]
)


def agx(color):
    """With the constants of three.js's AgXToneMapping."""
    to_2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0113], [0.0164, 0.0880, 0.8956]])
    to_709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])
    inset = np.array([[0.856627, 0.137319, 0.111898], [0.095121, 0.761242, 0.076799], [0.048252, 0.101439, 0.811302]])
    narrowing = np.array(
        [[0.899797, 0.111421, 0.111421], [0.087200, 0.875576, 0.087200], [0.013003, 0.013003, 0.801379]]
    )
    x = ((np.log2(np.maximum(to_2020 @ color @ inset, 1e-10)) + 12.47393) / (4.026069 + 12.47393)).clip(0, 1)
    curve = np.polyval([15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232], x)
    return to_709 @ np.maximum(curve @ np.linalg.inv(narrowing), 0) ** 2.2


def aces(color):
    """Stephen Hill's fit."""
    v = np.array([[0.59719, 0.35458, 0.04823], [0.07600, 0.90834, 0.01566], [0.02840, 0.13383, 0.83777]]) @ color
    v = np.polyval([1, 0.0245786, -0.000090537], v) / np.polyval([0.983729, 0.4329510, 0.238081], v)
    return np.array([[1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605], [-0.00327, -0.07276, 1.07602]]) @ v


def neutral(color):
    """Khronos PBR Neutral."""
    x = color.min()
    color = color - (x - 6.25 * x * x if x < 0.08 else 0.04)
    peak = color.max()
    if peak < 0.76:
        return color
    new_peak = 1 - 0.24**2 / (peak + 0.24 - 0.76)
    whiteness = 1 - 1 / (0.15 * (peak - new_peak) + 1)
    return (1 - whiteness) * color * new_peak / peak + whiteness * new_peak


def chart(colors, **keys):
    """One pixel of each colour."""
    return {
        "image": film(len(colors), 1, spp=1, **keys),
        "camera": orthographic([len(colors) - 1, 0, 1], [len(colors) - 1, 0, 0]),
        "materials": {str(i): lamp(color) for i, color in enumerate(colors)},
        "objects": [quad([2 * i, 0, 0], material=str(i)) for i in range(len(colors))],
    }


def card(radiance=1, **keys):
    """It covers the 24 columns on the left, and half of the next. The sky behind it is bright blue."""
    return {
        "image": film(48, 16, spp=64, **keys),
        "camera": orthographic([0, 0, 1], height=16),
        "materials": {"card": lamp(radiance)},
        "objects": [quad([0.5 - 32, 0, 0], 32, material="card")],
        "lights": [sky([0, 0, 9])],
    }


def written(glimt, scene, name, *flags):
    assert glimt.run(scene, "-o", name, "--quiet", *flags).stderr == ""
    return glimt.folder / name


@pytest.mark.parametrize("stops", [0, -1.5])
@pytest.mark.parametrize(("name", "formula"), [("none", np.array), ("agx", agx), ("aces", aces), ("neutral", neutral)])
def test_a_tone_map_follows_its_published_formula(glimt, name, formula, stops):
    codes = read_codes(written(glimt, chart(SWATCHES), "a.png", "--tonemap", name, "--exposure", stops))[0]
    assert codes == pytest.approx(srgb_codes([formula(color * 2**stops) for color in SWATCHES]), abs=0.6)


def test_the_scene_sets_the_tone_and_a_flag_overrides_it(glimt):
    scene = chart([[0.25, 0.1, 0.05]], tonemap="neutral", exposure=1)
    assert read_codes(written(glimt, scene, "a.png"))[0, 0] == pytest.approx(srgb_codes([0.46, 0.16, 0.06]), abs=0.51)
    plain = read_codes(written(glimt, scene, "a.png", "--tonemap", "none", "--exposure", 0))
    assert plain[0, 0] == pytest.approx(srgb_codes([0.25, 0.1, 0.05]), abs=0.51)


def test_linear_formats_get_no_tone_map_or_exposure(glimt):
    assert glimt.render(chart(SWATCHES), "--tonemap", "agx", "--exposure", 3)[0] == pytest.approx(SWATCHES, rel=1e-6)


def test_a_jpeg_has_the_tones_of_a_png(glimt):
    scene = card([2, 0.5, 0.1], tonemap="agx")
    assert read_codes(written(glimt, scene, "a.jpg"))[8, 4] == pytest.approx(srgb_codes(agx([2, 0.5, 0.1])), abs=2)


def test_png_has_straight_alpha_and_exr_premultiplied(glimt):
    png = read_codes(written(glimt, card(), "a.png", "--transparent", "-o", "a.exr"))
    assert png[:, 23:26] == pytest.approx(np.tile([[255] * 4, [255, 255, 255, 128], [0] * 4], (16, 1, 1)), abs=2)
    exr = read_exr(glimt.folder / "a.exr")
    for name in "RGBA":
        assert exr[name][:, 23:26] == pytest.approx(np.tile([1, 0.5, 0], (16, 1)), abs=0.01)


@pytest.mark.parametrize("name", ["none", "agx", "aces", "neutral"])
def test_an_edge_has_the_colour_of_what_covers_it_under_any_tone_map(glimt, name):
    png = read_codes(written(glimt, card([0.8, 0.3, 0.1], transparent=True, tonemap=name), "a.png"))
    assert png[8, 24] == pytest.approx([*png[8, 23, :3], 128], abs=1)


def test_alpha_is_coverage_however_bright_the_object(glimt):
    assert read_codes(written(glimt, card(50, transparent=True, tonemap="agx"), "a.png"))[8, 24, 3] == 128


@pytest.mark.parametrize("name", ["a.jpg", "a.pfm", "a.hdr"])
def test_a_format_without_alpha_says_so(glimt, name):
    assert "has no alpha" in glimt.run(card(), "--transparent", "-o", name, "--quiet").stderr
    assert (glimt.folder / name).exists()
    assert glimt.run(card(), "--transparent", "-o", f"b{name}", "--strict", status=1).stderr.startswith(f"b{name}")


@pytest.mark.parametrize(
    ("color", "codes"),
    [
        ("#1e90ff", [30, 144, 255]),
        ("1E90FF", [30, 144, 255]),
        ("#f80", [255, 136, 0]),
        ("White", [255, 255, 255]),
        ("0.5, 1,0", [188, 255, 0]),
        ("0.5", [188, 188, 188]),
    ],
)
def test_the_background_has_exactly_its_colour_under_any_tone_map(glimt, color, codes):
    png = read_codes(written(glimt, card(), "a.png", "--background", color, "--tonemap", "aces", "--exposure", 2))
    assert (png[:, 25:] == codes).all()


def test_a_linear_file_blends_the_background_at_edges(glimt):
    image = read_pfm(written(glimt, card(2, background=[0.5, 0, 1]), "a.pfm"))
    assert image[8, 23:26] == pytest.approx(np.array([[2, 2, 2], [1.25, 1, 1.5], [0.5, 0, 1]]), abs=0.02)
    assert set(read_exr(written(glimt, card(background="#f00"), "a.exr"))) == set("RGB")


def test_the_background_does_not_change_the_light(glimt):
    scene = {"image": film(8, spp=4), "camera": orthographic([0, 0, 3], height=3), "objects": [sphere()]}
    image = glimt.render(scene | {"lights": [sky()]}, "--background", "red")
    assert image[0, 0].tolist() == [1, 0, 0]
    assert image[3:5, 3:5] == pytest.approx(0.5, abs=1e-4)


def test_a_crop_has_the_pixels_of_the_whole(glimt):
    scene = {"image": {"width": 20, "height": 12, "spp": 2}, "objects": [sphere([0, 1, 0]), floor()], "lights": [sky()]}
    whole = glimt.render(scene)
    assert np.array_equal(glimt.render(scene, "--crop", "7,3,13,5"), whole[3:8, 7:])
    cropped = scene | {"image": scene["image"] | {"crop": [7, 3, 4, 5]}}
    assert np.array_equal(glimt.render(cropped), whole[3:8, 7:11])
    assert np.array_equal(glimt.render(cropped, "--size", "40x24"), glimt.render(scene, "--size", "40x24")[6:16, 14:22])
    assert "frame of 20 x 12" in glimt.run(scene, "--crop", "7,3,14,5", status=1).stderr


@pytest.mark.parametrize(
    "flags",
    [
        "--tonemap filmic",
        "--exposure nan",
        "--exposure 1000",
        "--background 255,255,255",
        "--background #12",
        "--background 1,1",
        "--crop 1,2,3",
        "--crop 0,0,0,4",
        "--crop -1,0,4,4",
    ],
)
def test_a_bad_value_is_bad_usage(glimt, flags):
    assert flags.split()[0] in glimt.run(card(), *flags.split(), status=2).stderr


@pytest.mark.parametrize(
    ("key", "value"),
    [("tonemap", "AgY"), ("exposure", 1000), ("background", "reddish"), ("transparent", 1), ("crop", [40, 0, 9, 1])],
)
def test_a_bad_image_key_is_refused_at_its_line(glimt, key, value):
    assert glimt.run(card(**{key: value}), status=1).stderr.startswith("scene.json:1")
