import runpy
import shutil
import subprocess

import numpy as np
import pytest

from support import HAS_SYSTEM_DENOISER, PROGRAM, lit_room, needs_denoiser, read_pfm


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
def test_without_the_library_it_says_how_to_get_it_before_rendering(glimt):
    command = [shutil.copy(PROGRAM, glimt.folder), *glimt.command(lit_room(), "-o", "a.png")[1:]]
    done = subprocess.run(
        [*command, "--denoise", "--time", "1000"], cwd=glimt.folder, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    assert "micromamba" in done.stderr
    assert not (glimt.folder / "a.png").exists()
    subprocess.run(command, cwd=glimt.folder, check=True)
