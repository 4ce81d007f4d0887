"""The exposure that a model with lights of its own is given."""

import re

import numpy as np
import pytest

from gltf_files import Gltf, animate, extended
from meshes import ball
from support import film, floor, from_above, read_codes, read_pfm, sky, sphere

SMALL = ("--size", "48x36", "--spp", 8)
MATTE = {"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.8, 0.8, 1], "metallicFactor": 0}}


def ball_of(material):
    file, mesh = Gltf(), ball(2, smooth=True)
    indices = file.accessor(np.ravel(mesh["triangles"]), "uint32")
    points = mesh["positions"]
    file.node(file.mesh(POSITION=points, NORMAL=points, indices=indices, material=file.add("materials", **material)))
    return file


def under_lamp(intensity, material=MATTE, kind="point"):
    file = ball_of(material)
    file.light({"translation": [4, 3, 5]}, type=kind, intensity=intensity)
    return file


def codes_on_model(glimt, model, *flags):
    glimt.run(model, "-o", "a.png", *SMALL, *flags)
    return read_codes(glimt.folder / "a.png")[11:25, 17:31].max(2)


def exposure_told(glimt, model, *flags):
    return {float(stops) for stops in re.findall(r"exposure ([-+.\d]+)", glimt.run(model, *SMALL, *flags).stderr)}


@pytest.mark.parametrize("kind", ["point", "directional"])
@pytest.mark.parametrize("intensity", [1e-3, 0.3, 3, 30, 300, 54351])
def test_lamps_of_any_strength_show_the_model(glimt, kind, intensity):
    codes = codes_on_model(glimt, under_lamp(intensity, kind=kind).save(glimt))
    assert 70 < np.median(codes) < 240
    assert (codes == 255).mean() < 0.01


def test_it_is_told_and_a_given_exposure_replaces_it(glimt):
    (faint,) = exposure_told(glimt, under_lamp(0.05).save(glimt), "-o", "a.pfm", "-o", "a.png")
    model = under_lamp(0.05 * 2**20).save(glimt)
    (bright,) = exposure_told(glimt, model, "-o", "b.pfm", "-o", "b.png")
    assert faint - bright == pytest.approx(20, abs=0.11)
    assert read_pfm(glimt.folder / "b.pfm").mean() / read_pfm(glimt.folder / "a.pfm").mean() == pytest.approx(
        2**20, 0.01
    )
    codes_on_model(glimt, model, "--exposure", bright)
    assert glimt.bytes_of("a.png") == glimt.bytes_of("b.png")
    assert np.median(codes_on_model(glimt, model, "--exposure", 0)) == 255


@pytest.mark.parametrize("own", [{}, {"exposure": 3}])
def test_auto_meters_any_scene(glimt, own):
    """The floor's radiance is 0.45 * 2^10, and the meter brings an even picture to 0.45."""
    sun = {"type": "sun", "direction": [0, -1, 0], "irradiance": 0.9 * np.pi * 2**10}
    scene = {"image": film(8, spp=1, **own), "camera": from_above(1), "objects": [floor()], "lights": [sun]}
    assert not exposure_told(glimt, scene, "-o", "a.png") - {3}
    assert exposure_told(glimt, scene, "-o", "a.png", "--exposure", "auto") == {-10}
    glimt.run(scene, "--exposure", "auto", "--shard", "1/1", "-o", "a.shard")
    assert "exposure -10" in glimt.run("merge", "a.shard", "-o", "b.png").stderr
    assert "needs the scene" in glimt.run("merge", "a.shard", "-o", "b.png", "--exposure", "auto", status=1).stderr


def test_auto_meters_an_environment_when_asked(glimt):
    """A floor of albedo 0.5 under a sky of 0.9 * 2^6 has the radiance 0.45 * 2^6."""
    scene = {"image": film(8, spp=1), "camera": from_above(1), "objects": [floor()], "lights": [sky(0.9 * 2**6)]}
    assert exposure_told(glimt, scene, "-o", "a.png", "--exposure", "auto") == {-6}
    model = glimt.write("ball.json", {"studio": True, "objects": [sphere()]})
    lit = (model, *SMALL, "-o", "a.png", "--env", glimt.write("sky.pfm", np.full((2, 4, 3), 0.9 * 2**6)))
    assert not exposure_told(glimt, *lit)
    assert max(exposure_told(glimt, *lit, "--exposure", "auto")) < -5


def test_a_models_own_environment_is_metered(glimt):
    scene = {"studio": True, "camera": from_above(1), "objects": [floor()], "lights": [sky(0.9 * 2**6)]}
    assert exposure_told(glimt, scene, "--size", "8x8", "--spp", 1, "-o", "a.png") == {-6}


def test_crops_shards_and_resumed_renders_have_the_same(glimt):
    model = under_lamp(5e4).save(glimt)
    glimt.run(model, *SMALL, "-o", "whole.png")
    glimt.run(model, *SMALL, "--crop", "8,20,12,9", "-o", "crop.png")
    assert np.array_equal(read_codes(glimt.folder / "crop.png"), read_codes(glimt.folder / "whole.png")[20:29, 8:20])
    for number in (1, 2):
        glimt.run(model, *SMALL, "--shard", f"{number}/2", "-o", f"{number}.shard")
        glimt.run(model, *SMALL[:2], "--spp", 4 * number, "--checkpoint", "state", "-o", "resumed.png")
    glimt.run("merge", "1.shard", "2.shard", "-o", "merged.png")
    assert glimt.bytes_of("merged.png") == glimt.bytes_of("resumed.png") == glimt.bytes_of("whole.png")


def test_all_frames_have_the_same(glimt):
    file = under_lamp(5e4)
    animate(file, 1, "translation", [[4, 3, 5], [16, 12, 20]])
    model, flags = file.save(glimt), ("--fps", 1, "-o", "f##.png")
    stops = exposure_told(glimt, model, "--frames", "0-2", *flags)
    assert len(stops) == 1
    assert read_codes(glimt.folder / "f00.png").mean() > 2 * read_codes(glimt.folder / "f02.png").mean()
    assert exposure_told(glimt, model, "--frames", "2-2", *flags) == stops
    assert exposure_told(glimt, model, "--at", 1, "-o", "a.png") == stops


@pytest.mark.parametrize("is_glass", [False, True])
def test_a_model_that_lamps_cannot_show_gets_the_studio(glimt, is_glass):
    material = {"pbrMetallicRoughness": {"roughnessFactor": 0, "metallicFactor": 0 if is_glass else 1}}
    model = under_lamp(5e4, material | extended(transmission={"transmissionFactor": float(is_glass)})).save(glimt)
    assert np.median(codes_on_model(glimt, model)) > 70


def test_a_strong_emitter_burns_out_but_not_what_it_lights(glimt):
    file = ball_of(MATTE)
    panel = {"emissiveFactor": [1, 1, 1], **extended(emissive_strength={"emissiveStrength": 5000})}
    file.node(file.square(panel), translation=[0, 0, 9], rotation=[0, 1, 0, 0])
    file.add(
        "nodes",
        camera=file.add("cameras", type="perspective", perspective={"yfov": 0.5, "znear": 1}),
        translation=[0, 0, 5],
    )
    assert 70 < np.median(codes_on_model(glimt, file.save(glimt))) < 240
    assert not exposure_told(glimt, ball_of(MATTE | panel).save(glimt), "-o", "a.png")
