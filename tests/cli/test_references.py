"""Scenes against pbrt-v4's pictures of them, by the benchmark's own measures."""

import runpy

import pytest

from support import SHARED, read_pfm

# pbrt-v4 is spectral, and its references keep some noise. Each limit is about a fifth above what that leaves.
LIMITS = {"cornell-box": 0.017, "veach-mis": 0.0055, "coffee": 0.004, "classroom": 0.016, "kitchen": 0.008}


@pytest.mark.parametrize("name", LIMITS)
def test_a_benchmark_scene_agrees_with_its_reference(glimt, shared, name):
    folder = shared(f"scenes/{name}")
    disagreement = runpy.run_path(str(shared("bench/images.py")))["disagreement"]
    glimt.run(folder / "scene.pbrt", "--spp", 64, "-o", "image.pfm", timeout=600)
    apart = disagreement(read_pfm(glimt.folder / "image.pfm"), read_pfm(folder / "reference.pfm"), block=20)
    print(f"{name}: {apart:.2%}")
    assert apart < LIMITS[name]


@pytest.mark.parametrize("name", sorted(path.stem for path in SHARED.glob("cases/pbrt/*.pbrt")))
def test_a_scene_of_one_feature_agrees_with_pbrt(glimt, shared, name):
    measures = runpy.run_path(str(shared("bench/images.py")))
    glimt.run(shared(f"cases/pbrt/{name}.pbrt"), "-o", "image.pfm")
    pair = read_pfm(glimt.folder / "image.pfm"), read_pfm(shared(f"cases/pbrt/{name}.pfm"))
    assert measures["disagreement"](*pair, block=8) < 0.008
    assert measures["worst_block"](*pair) < 0.05
