"""The module makes the command's files, byte for byte, whatever it has rendered before."""

import copy
import gc
import io
import os
import pickle

import numpy as np
import pytest
from PIL import Image as Png

import glimt
from support import ROOT, keys, lit_room, needs_denoiser, read_codes, read_exr, sphere

VASE = ROOT / "scenes/assets/vase.ply"
MAP = ROOT / "scenes/assets/glow.png"


def flags_of(options):
    for name, value in options.items():
        yield "--pass" if name == "passes" else "--" + name.replace("_", "-")
        if value is not True:
            yield ("x" if name == "size" else ",").join(map(str, value)) if isinstance(value, tuple) else value


def assert_as_the_command(cli, scene, path, *more_flags, **options):
    image = scene.render(**options)
    cli.run(path, *flags_of(options), *more_flags, "-o", "command.exr", "-o", "command.png")
    for kind in ("exr", "png"):
        image.save(f"module.{kind}")
        assert cli.bytes_of(f"module.{kind}") == cli.bytes_of(f"command.{kind}"), options
    channels = read_exr(cli.folder / "command.exr")
    assert np.array_equal(image.color, np.dstack([channels[name] for name in "RGB"])), options
    assert np.array_equal(image.alpha, channels.get("A")), options


def test_a_scene_file_under_one_set_of_options_after_another(cli):
    room = lit_room(spp=8)
    room["cameras"] = [room.pop("camera"), {"name": "near", "position": [0.5, 0, 2], "target": [0, -1, 0]}]
    room["objects"].append(sphere(radius=0.2, keyframes=keys("translate", [-0.5, 0, 0], [0.5, 0.3, 0])))
    scene = glimt.load(cli.write("room.json", room))
    for options in [
        {},
        {"spp": 150},  # Far enough for pilots to fly.
        {"spp": 150, "seed": 9},
        {"spp": 150, "seed": 9, "max_depth": 2},
        {"spp": 140, "seed": 9, "max_depth": 2, "passes": ("all",)},
        {"size": (40, 24), "crop": (3, 4, 20, 10), "filter": "mitchell"},
        {"camera": "near", "at": 0.5, "shutter": 0.25, "tonemap": "agx", "exposure": 1.5},
        {"view": (20, 10), "transparent": True, "threads": 1, "tile": 5, "isa": "portable"},
        {"env": MAP, "env_rotate": 40, "env_strength": 2, "background": "white", "clamp": 3},
        {"noise": 0.2, "spp": 64, "no_learning": True, "accel": "brute"},
        {},
    ]:
        assert_as_the_command(cli, scene, "room.json", **options)


def test_a_model_gets_the_studio_afresh_each_time(cli):
    scene = glimt.load(VASE, up="z", size=(30, 20))
    for options in [
        {},
        {"view": "top"},
        {"env": MAP},
        {"env": ROOT / "scenes/assets/marble.jpg"},
        {"no_ground": True},
        {"transparent": True},
        {},
    ]:
        assert_as_the_command(cli, scene, VASE, "--up", "z", "--size", "30x20", spp=4, **options)
    cli.run(VASE, "--up", "z", "--size", "30x20", "--spp", 4, "--turntable", 5, "-o", "#.exr")
    for frame in (3, 1):
        scene.render(spp=4, turntable=5, frame=frame).save("module.exr")
        assert cli.bytes_of("module.exr") == cli.bytes_of(f"{frame}.exr")


@pytest.mark.parametrize("name", ["Fox", "InterpolationTest", "AnimatedMorphCube"])
def test_an_animated_model_comes_back_to_rest(cli, shared, name):
    path = next(shared(f"data/gltf/{name}").rglob("*.gl*"))
    scene = glimt.load(path)
    for options in [{"at": 0.4}, {}, {"at": 0.7, "shutter": 0.1}, {}]:
        assert_as_the_command(cli, scene, path, size=(32, 24), spp=2, passes=("position",), **options)


def test_sixteen_bits(cli):
    cli.run(lit_room(spp=2), "--bits", 16, "-o", "command.png")
    glimt.load(lit_room(spp=2)).render(bits=16).save("module.png")
    assert cli.bytes_of("module.png") == cli.bytes_of("command.png")


@needs_denoiser
def test_denoising(cli):
    assert_as_the_command(cli, glimt.load(lit_room(spp=4)), lit_room(spp=4), denoise=True)


@pytest.mark.filterwarnings("ignore::glimt.SceneWarning")
def test_every_kind_of_scene_survives_pickling(shared):
    paths = [*(ROOT / "scenes").glob("*.json"), *shared("cases/pbrt").glob("*.pbrt")]
    paths += [
        next(shared(f"data/gltf/{name}").rglob("*.gl*")) for name in ("Fox", "LightsPunctualLamp", "AttenuationTest")
    ]
    for path in paths:
        scene = glimt.load(path)
        first, second = (one.render(size=(16, 12), spp=2, at=0.3) for one in (scene, pickle.loads(pickle.dumps(scene))))
        assert np.array_equal(first.color, second.color), path


def test_an_image_hands_out_views_that_outlive_it():
    image = glimt.load(lit_room(20, 10, spp=2)).render(passes=["depth", "id", "uv", "normal"])
    arrays = {"color": image.color, **image.passes}
    assert {name: (array.shape, array.dtype.name) for name, array in arrays.items()} == {
        "color": ((10, 20, 3), "float32"),
        "depth": ((10, 20), "float32"),
        "id": ((10, 20), "uint32"),
        "uv": ((10, 20, 2), "float32"),
        "normal": ((10, 20, 3), "float32"),
    }
    assert image.color.flags.c_contiguous
    assert np.shares_memory(np.asarray(image), image.color)
    assert (image.spp, image.alpha, image.ids[6], "uv" in image) == (2, None, "object6", True)
    assert repr(image) == "<glimt.Image 20 x 10, 2 spp, depth, normal, uv, id>"
    with pytest.raises(KeyError, match="no pass 'range'"):
        image["range"]

    # The renderer's own picture changes with them, so they are no copies.
    image.color[0, 0], image["depth"][0, 0] = 7, 9
    twin = copy.deepcopy(image)
    assert (twin.color[0, 0, 1], twin["depth"][0, 0]) == (7, 9)
    del image
    gc.collect()
    glimt.load(lit_room(20, 10, spp=1)).render(passes=["all"])
    assert all(np.array_equal(array, twin.color if name == "color" else twin[name]) for name, array in arrays.items())


def test_a_notebook_shows_the_png(cli):
    image = glimt.load(VASE).render(size=(24, 24), spp=4, transparent=True)
    image.save("vase.png")
    assert np.array_equal(Png.open(io.BytesIO(image._repr_png_())), read_codes("vase.png"))
    assert (image.alpha[12, 12], image.alpha[0, 0]) == (1, 0)


def test_a_timed_render_says_how_far_it_got():
    scene = glimt.load(lit_room())
    timed = scene.render(time=0.05)
    assert np.array_equal(timed.color, scene.render(spp=timed.spp).color)


def test_a_map_that_is_saved_again_is_read_again(cli):
    scene = glimt.load({"camera": {}})
    for radiance in (2, 3):
        cli.write("sky.pfm", np.full((2, 4, 3), radiance))
        os.utime("sky.pfm", (radiance, radiance))
        np.testing.assert_allclose(scene.render(size=(2, 2), spp=1, env="sky.pfm").color, radiance, rtol=1e-6)


@pytest.mark.parametrize(("name", "layer"), [("lights", "light_other"), ("cryptomatte", "CryptoObject00")])
def test_a_pass_of_several_layers_names_them(name, layer):
    scene = glimt.load(lit_room(spp=1))
    with pytest.raises(KeyError, match=f"comes in layers: give one of .*{layer}"):
        scene.render(passes=[name])[name]
    with pytest.raises(KeyError, match="ask for it"):
        scene.render()[name]
