import re

import numpy as np
import pytest
from PIL import Image

from image_files import exr_of, rgb_channels
from support import read_codes


@pytest.fixture
def pair(glimt):
    a, b = (np.random.default_rng(seed).random((20, 30, 3)).astype("f4").astype(float) * 2 for seed in (1, 2))
    glimt.write("a.pfm", a)
    glimt.write("b.pfm", b)
    return a, b


def test_relmse_is_relative_to_the_second_image(glimt, pair):
    a, b = pair
    figures = glimt.ask("diff", "a.pfm", "b.pfm", "--json")
    assert figures["relMSE"] == pytest.approx(((a - b) ** 2 / (b**2 + 0.01)).mean(), rel=1e-9)
    assert figures["max_difference"] == pytest.approx(abs(a - b).max())
    printed = dict(line.split() for line in glimt.run("diff", "a.pfm", "b.pfm").stdout.splitlines())
    assert {name: float(text) for name, text in printed.items()} == figures
    assert set(glimt.ask("diff", "a.pfm", "a.pfm", "--json", "--max-error", 0).values()) == {0}


def test_max_error_decides_the_exit_status(glimt, pair):
    error = glimt.ask("diff", "a.pfm", "b.pfm", "--json")["relMSE"]
    glimt.run("diff", "a.pfm", "b.pfm", "--max-error", error * 1.001)
    done = glimt.run("diff", "a.pfm", "b.pfm", "--max-error", error * 0.999, "-o", "heat.png", status=1)
    assert "above --max-error" in done.stderr
    assert (glimt.folder / "heat.png").exists()


def test_a_pixel_that_is_not_a_number_passes_no_bound(glimt, pair):
    pair[0][3, 4] = np.nan
    glimt.run("diff", glimt.write("nan.pfm", pair[0]), "b.pfm", "--max-error", 1e9, status=1)


def patterns():
    """Waves, and the same with a blot and a shift."""
    y, x = np.indices((48, 64))
    waves = np.stack([0.5 + 0.4 * np.sin(x / 3), 0.5 + 0.4 * np.cos(y / 5), (x // 8 + y // 8) % 2 * 0.8 + 0.1], 2)
    changed = np.roll(waves, 1, axis=1)
    changed[10:20, 10:20] = [1, 0.1, 0.1]
    return changed, waves


def test_flip_is_that_of_its_authors_program(glimt):
    """The expected means are from NVIDIA's flip-evaluator 1.7, at its default of 67 pixels a degree."""
    for name, image in zip("ab", patterns(), strict=True):
        Image.fromarray(np.round(255 * image).astype("uint8")).save(glimt.folder / f"{name}.png")
        glimt.write(f"{name}.pfm", 20 * image**4)
    assert glimt.ask("diff", "a.png", "b.png", "--json")["FLIP"] == pytest.approx(0.285414, rel=1e-3)
    assert glimt.ask("diff", "a.pfm", "b.pfm", "--json")["FLIP"] == pytest.approx(0.343632, rel=1e-3)


def test_the_heat_map_is_bright_where_the_images_differ(glimt):
    grey = np.full((40, 80, 3), 0.2)
    glimt.write("b.pfm", grey)
    grey[10:30, 10:30] = 0
    glimt.run("diff", glimt.write("a.pfm", grey), "b.pfm", "-o", "heat.png")
    heat = read_codes(glimt.folder / "heat.png")
    assert heat[15:25, 15:25].min() > 100
    assert heat[:, 50:].max() < 10


def test_other_sizes_and_a_heat_map_over_an_input_are_refused(glimt, pair):
    small = glimt.write("small.pfm", pair[0][:5])
    assert "30 x 5" in glimt.run("diff", small, "b.pfm", status=1).stderr
    assert "will not be overwritten" in glimt.run("diff", "a.pfm", "b.pfm", "-o", "b.pfm", status=1).stderr


def test_alpha_counts_but_not_the_colour_that_it_hides(glimt):
    for name, color in {
        "clear": (0, 0, 0, 0),
        "hidden": (9, 99, 0, 0),
        "black": (0, 0, 0, 255),
        "rgb": (0, 0, 0),
    }.items():
        Image.fromarray(np.full((4, 4, len(color)), color, "uint8")).save(glimt.folder / f"{name}.png")
    assert "in alpha" in glimt.run("diff", "clear.png", "black.png", "--max-error", 0.9, status=1).stderr
    assert glimt.ask("diff", "clear.png", "rgb.png", "--json")["relMSE.A"] == pytest.approx(1 / 1.01)
    glimt.run("diff", "clear.png", "hidden.png", "--max-error", 0)
    glimt.run("diff", "black.png", "rgb.png", "--max-error", 0)


def test_every_shared_layer_counts_and_the_others_are_named(glimt):
    color, depth, ids = rgb_channels(np.ones((4, 5, 3))), np.full((4, 5), 2.0), np.full((4, 5), 2**30, "uint32")
    depth[0, 0] = np.inf
    changed = ids + (np.arange(5, dtype="uint32") == 0)
    files = {
        "a": {"depth.Z": depth, "Z": depth, "id.ID": ids},
        "b": {"depth.Z": depth + 1, "id.ID": changed},
        "c": {"depth.Z": depth, "uv.U": depth, "uv.V": depth},
        "nan": {"depth.Z": depth * np.nan},
    }
    for name, layers in files.items():
        (glimt.folder / name).write_bytes(exr_of(color | layers))
    figures = glimt.ask("diff", "a", "b", "--json", "--strict")
    assert [figures[f"relMSE{layer}"] for layer in ("", ".id", ".depth")] == pytest.approx([0, 0.2, 0.95 / 9.01])
    complaint = glimt.run("diff", "a", "b", "--max-error", 0.15, status=1).stderr
    assert '"id"' in complaint
    assert '"depth"' not in complaint
    assert re.search(
        r'a: warning: .*: "id"\nc: warning: .*: "uv"\n', glimt.run("diff", "a", "c", "--max-error", 0).stderr
    )
    assert "NaN" in glimt.run("diff", "a", "nan", status=1).stderr


def test_crops_are_compared_over_their_own_pixels(glimt, pair):
    expected = glimt.ask("diff", "a.pfm", "b.pfm", "--json")
    for name, image, corner in [("a", pair[0], (40, 7)), ("b", pair[1], (40, 7)), ("moved", pair[0], (41, 7))]:
        (glimt.folder / f"{name}.exr").write_bytes(exr_of(rgb_channels(image), corner=corner, display=(0, 0, 99, 99)))
    assert glimt.ask("diff", "a.exr", "b.exr", "--json") == glimt.ask("diff", "a.exr", "b.pfm", "--json") == expected
    glimt.run("diff", "moved.exr", "a.exr", "--max-error", 0.1, status=1)
