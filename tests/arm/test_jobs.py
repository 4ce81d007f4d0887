"""One job can be shared between x86 and Arm, with all that it learns on the way."""

import numpy as np
import pytest

from emulated import Arm, assert_same_bits
from gltf_files import draco_triangle
from image_files import exr_of, rgb_channels
from meshes import ball
from support import ROOT, lit_room, read_pfm

SMALL = ("--size", "24x16", "--spp", 4)


def test_shards_and_a_checkpoint_from_both(glimt):
    arm, scene = Arm(glimt.folder), lit_room(24, 16, spp=48)
    expected = glimt.render(scene)
    for number, machine in enumerate([glimt, arm, glimt], 1):
        machine.run(scene, "--shard", f"{number}/3", "-o", f"{number}.shard")
    for machine in (glimt, arm):
        machine.run("merge", "1.shard", "2.shard", "3.shard", "-o", "merged.pfm")
        assert np.array_equal(read_pfm(glimt.folder / "merged.pfm"), expected)
    glimt.render(scene, "--spp", 10, "--checkpoint", "kept")
    arm.render(scene, "--spp", 30, "--checkpoint", "kept")
    assert np.array_equal(glimt.render(scene, "--checkpoint", "kept"), expected)


def test_light_paths(glimt):
    statistics = assert_same_bits(glimt, ROOT / "scenes/caustics.json", "--size", "24x16", "--spp", 48)
    assert statistics["light_paths_per_sample"] > 0


def test_the_irradiance_cache(glimt):
    assert assert_same_bits(glimt, ROOT / "scenes/cornell-box.json", "--size", "64x64", "--spp", 16)["irradiance_cache"]


def test_a_model_in_the_studio(glimt):
    assert_same_bits(glimt, ROOT / "scenes/assets/ring.obj", *SMALL)


def test_dracos_quantised_values(glimt):
    assert_same_bits(glimt, draco_triangle("float32").save(glimt), *SMALL, "--pass", "normal,position")


def test_the_codes_of_a_png(glimt):
    for name, machine in [("x86.png", glimt), ("arm.png", Arm(glimt.folder))]:
        machine.run(ROOT / "scenes/textures.json", *SMALL, "--tonemap", "agx", "-o", name)
    assert glimt.bytes_of("arm.png") == glimt.bytes_of("x86.png")


def test_neither_runs_the_others_kernels(glimt):
    assert "cannot run neon" in glimt.run(lit_room(), "--isa", "neon", status=1).stderr
    assert "cannot run avx2" in Arm(glimt.folder).run(lit_room(), "--isa", "avx2", status=1).stderr


def test_neon_agrees_with_exact_arithmetic_on_hard_rays(glimt):
    assert "neon" in Arm(glimt.folder).run("check", {"objects": [ball(3)]}, "--rays", 500).stdout


@pytest.mark.parametrize(
    "name", ["camera-lens", "coatedconductor", "coateddiffuse-rough", "light-blackbody", "loopsubdiv", "medium-grid"]
)
def test_what_only_pbrt_has(glimt, shared, name):
    assert_same_bits(glimt, shared(f"cases/pbrt/{name}.pbrt"), *SMALL)


def test_an_obj_files_numbers_are_read_alike(glimt):
    corners = np.random.default_rng(1).normal(size=(40, 3)) * 10.0 ** np.arange(-20, 20)[:, None] / 1e6
    for i, (x, y, z) in enumerate(corners):
        glimt.write(
            f"{i}.obj", f"v {x:.12f} {y:.15e} {z:.6f}\nv {2 * x:.9e} {y:.7f} {3 * z:.11e}\nv 1.1 2.3 3.7\nf 1 2 3\n"
        )
    scene = {"objects": [{"file": f"{i}.obj"} for i in range(40)]}
    assert Arm(glimt.folder).ask("info", scene, "--json") == glimt.ask("info", scene, "--json")


def test_a_sky_in_other_primaries(glimt):
    pixels = rgb_channels(np.random.default_rng(1).random((4, 8, 3)))
    (glimt.folder / "sky.exr").write_bytes(
        exr_of(pixels, chromaticities=[0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767])
    )
    assert_same_bits(glimt, {"lights": [{"file": "sky.exr"}]}, *SMALL)
