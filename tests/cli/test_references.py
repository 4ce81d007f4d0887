"""Five production scenes against pbrt-v4's pictures of them, by the benchmark's own measure."""

import runpy

import pytest

from support import read_pfm


@pytest.mark.parametrize("name", ["cornell-box", "veach-mis", "coffee", "classroom", "kitchen"])
def test_a_production_scene_is_within_4_percent_of_its_reference(glimt, shared, name):
    folder = shared(f"scenes/{name}")
    disagreement = runpy.run_path(str(shared("bench/images.py")))["disagreement"]
    glimt.run(folder / "scene.pbrt", "--spp", 64, "-o", "image.pfm", timeout=600)
    apart = disagreement(read_pfm(glimt.folder / "image.pfm"), read_pfm(folder / "reference.pfm"), block=20)
    print(f"{name}: {apart:.2%}")
    assert apart < 0.04
