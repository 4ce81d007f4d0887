import runpy
import shutil
import subprocess

import numpy as np
import pytest

from support import (
    HAS_SYSTEM_DENOISER,
    PROGRAM,
    film,
    floor,
    from_above,
    lit_room,
    needs_denoiser,
    orthographic,
    quad,
    read_pfm,
    sky,
)


@needs_denoiser
def test_the_cornell_box_is_eight_times_quieter_and_still_right(glimt, shared):
    folder, measures = shared("scenes/cornell-box"), runpy.run_path(str(shared("bench/images.py")))
    reference = read_pfm(folder / "reference.pfm")

    def noise(*flags):
        pair = (glimt.render(folder / "scene.pbrt", "--spp", 4, "--seed", seed, *flags) for seed in (1, 2))
        return measures["noise"](*pair, reference)

    gain = noise() / noise("--denoise")
    apart = measures["disagreement"](glimt.render(folder / "scene.pbrt", "--spp", 16, "--denoise"), reference)
    print(f"noise falls {gain:.1f} times; disagreement {apart:.2%}")
    assert gain >= 8
    assert apart < 0.05


@needs_denoiser
def test_only_the_colour_changes(glimt):
    flags = (lit_room(96, 64, spp=4), "--pass", "all", "--transparent")
    plain, denoised = glimt.layers(*flags), glimt.layers(*flags, "--denoise")
    assert plain.keys() == denoised.keys()
    assert [name for name in plain if not np.array_equal(plain[name], denoised[name])] == ["color"]
    assert np.array_equal(plain["color"][..., 3], denoised["color"][..., 3])
    assert not denoised["color"][:, :8].any()


@needs_denoiser
def test_merged_shards_are_denoised_as_one_render_is(glimt):
    for number in (1, 2):
        glimt.run(lit_room(spp=4), "--denoise", "--shard", f"{number}/2", "-o", f"{number}.shard")
    glimt.run("merge", "1.shard", "2.shard", "-o", "merged.pfm")
    assert np.allclose(read_pfm(glimt.folder / "merged.pfm"), glimt.render(lit_room(spp=4), "--denoise"), rtol=1e-4)


@pytest.mark.skipif(HAS_SYSTEM_DENOISER, reason="Open Image Denoise is installed for all programs")
def test_without_the_library_it_says_how_to_get_it_before_rendering(glimt, monkeypatch):
    monkeypatch.setenv("GLIMT_PYTHON", "/bin/false")
    command = [shutil.copy(PROGRAM, glimt.folder), *glimt.command(lit_room(), "-o", "a.png")[1:]]
    done = subprocess.run(
        [*command, "--denoise", "--time", "1000"], cwd=glimt.folder, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    assert "GLIMT_DENOISER" in done.stderr
    assert not (glimt.folder / "a.png").exists()
    subprocess.run(command, cwd=glimt.folder, check=True)


@pytest.mark.skipif(HAS_SYSTEM_DENOISER, reason="Open Image Denoise is installed for all programs")
@pytest.mark.skipif(not any(PROGRAM.parent.glob("venv/lib/*/site-packages/pyoidn")), reason="needs PyPI's pyoidn")
def test_an_installed_command_finds_the_library_that_its_fix_installs(glimt, monkeypatch):
    monkeypatch.setenv("HOME", str(glimt.folder))
    for name in ("GLIMT_DENOISER", "GLIMT_PYTHON"):
        monkeypatch.delenv(name, raising=False)
    command = [shutil.copy(PROGRAM, glimt.folder), *glimt.command(lit_room(spp=4), "--denoise", "-o", "a.pfm")[1:]]
    refusal = subprocess.run(command, cwd=glimt.folder, capture_output=True, text=True).stderr
    assert "~/.local/share/glimt/venv/bin/pip install pyoidn" in refusal
    (glimt.folder / ".local/share/glimt").mkdir(parents=True)
    (glimt.folder / ".local/share/glimt/venv").symlink_to(PROGRAM.parent / "venv")
    subprocess.run(command, cwd=glimt.folder, check=True)
    clean, noisy = glimt.render(lit_room(spp=1024)), glimt.render(lit_room(spp=4))
    assert np.median(abs(read_pfm(glimt.folder / "a.pfm") - clean)) < np.median(abs(noisy - clean)) / 2


@needs_denoiser
@pytest.mark.parametrize(("opacity", "spp"), [(0.5, 4), (0.5, 1), (0.1, 4), (0.5, 16), (0.9, 16)])
def test_a_partial_alpha_is_denoised_with_its_colour(glimt, opacity, spp):
    color = np.array([0.8, 0.4, 0.2])
    scene = {
        "image": film(64, spp=spp),
        "camera": orthographic([0, 0, 5], height=1),
        "objects": [quad(half_side=0.375, material="veil")],
        "lights": [sky()],
        "materials": {"veil": {"color": color, "opacity": opacity}},
    }

    def error_over_white(*flags):
        image = glimt.layers(scene, "--transparent", *flags)["color"]
        assert not image[:5].any()
        shown = (image[..., :3] + 1 - image[..., 3:])[12:52, 12:52]  # The denoiser rings a little at a hard edge.
        return np.sqrt(np.mean((shown - (opacity * color + 1 - opacity)) ** 2))

    noisy, denoised = error_over_white(), error_over_white("--denoise")
    assert denoised < noisy / 2.5


@needs_denoiser
def test_no_background_shows_through_a_product(glimt):
    posts = [
        {"shape": "box", "scale": [0.08, 1, 0.001], "translate": [x, 1, 0], "material": "dark"} for x in (-1, 0, 1)
    ]
    scene = {
        "image": film(96, spp=16),
        "camera": {"position": [0.5, 2, 5], "target": [0, 1, 0]},
        "objects": [*posts, {"shape": "plane", "role": "shadow_catcher"}],
        "lights": [sky()],
        "materials": {"dark": {"color": [0.1, 0.03, 0]}},
    }
    noisy, denoised = (glimt.layers(scene, "--transparent", *flags)["color"][..., 3] for flags in ((), ("--denoise",)))
    assert np.sum(noisy == 1) > 100
    assert np.mean(denoised[noisy == 1] < 0.97) < 0.01


@needs_denoiser
def test_an_even_picture_stays_even_in_its_corners(glimt):
    scene = {"image": film(40, 24, spp=4), "camera": from_above(1), "objects": [floor()], "lights": [sky()]}
    assert glimt.render(scene, "--denoise") == pytest.approx(0.5, rel=0.04)
