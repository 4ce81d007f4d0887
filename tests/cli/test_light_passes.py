"""The passes that split the colour: by the first lobe, and by light groups. And holdouts."""

import re

import numpy as np
import pytest

from estimates import assert_mean
from support import (
    FACING_DOWN,
    film,
    floor,
    from_above,
    lamp,
    lit_room,
    orthographic,
    quad,
    read_codes,
    read_exr_header,
    read_pfm,
    sky,
    sphere,
    srgb_codes,
)

LOBES = ["emission", "diffuse", "specular", "transmission", "volume"]
ALL = ("--pass", ",".join([*LOBES, "lights"]))
ORANGE = np.array([0.8, 0.4, 0.1])


def furnace(material, shape=None, spp=256):
    return {
        "image": film(16, spp=spp),
        "camera": orthographic([0, 0, 5], height=0.1),
        "materials": {"it": material},
        "objects": [(shape or quad()) | {"material": "it"}],
        "lights": [sky()],
    }


def everything(**image):
    """Each kind of light in a group of its own, and each kind of first scattering."""
    scene = lit_room(40, 32, 8)
    scene["image"] |= image
    scene["materials"] |= {
        "bulb": lamp(20) | {"group": "bulb"},
        "paint": {"type": "principled", "color": ORANGE, "metallic": 0, "roughness": 0.3, "clearcoat": 1},
        "glass": {"type": "glass", "tint": [1, 0.8, 0.8]},
        "pane": {"type": "glass", "thin": True, "color": [0.5, 1, 1]},
    }
    scene["objects"] += [
        sphere([-0.6, 0.5, 0], 0.1, material="bulb"),
        sphere([-0.5, -0.7, 0.4], 0.3, material="paint"),
        {"shape": "box", "translate": [0.6, 0, 0.5], "scale": [0.3, 0.3, 0.02], "material": "glass"},
        quad([1.3, 0.6, 1], 0.3, material="pane"),
        sphere([0, 0.3, 0], 0.3, medium=2),
        floor(translate=[0, -1.1, 0], role="shadow_catcher"),
    ]
    scene["lights"] = [
        sky(0.3) | {"group": "sky"},
        {"type": "sun", "direction": [1, -1, -2], "degrees": 20, "group": "sun"},
        {"type": "point", "position": [0.6, 0, 1.5], "group": "key"},
    ]
    return scene


def assert_only(layers, **expected):
    for lobe in LOBES:
        if lobe in expected:
            assert_mean(layers[lobe], expected[lobe], bias=0.005)
        else:
            assert abs(layers[lobe]).max() < 1e-6, lobe


@pytest.mark.parametrize(
    ("material", "expected"),
    [
        ({"color": ORANGE}, {"diffuse": ORANGE}),
        ({"color": ORANGE / 2, "transmission": 0.25}, {"diffuse": ORANGE / 2 + 0.25}),
        ({"type": "metal", "color": ORANGE, "roughness": 0}, {"specular": ORANGE}),
        ({"type": "metal", "color": 1, "roughness": 0.5}, {"specular": 1}),
        ({"color": 0.5, "emission": 3}, {"emission": 3, "diffuse": 0.5}),
        ({"type": "glass", "thin": True}, {"specular": 0.08 / 1.04, "transmission": 0.96 / 1.04}),
    ],
)
def test_each_lobe_has_its_albedo_in_a_furnace(glimt, material, expected):
    assert_only(glimt.layers(furnace(material), *ALL), **expected)


def test_solid_glass_reflects_by_fresnel_and_all_that_enters_is_transmission(glimt):
    layers = glimt.layers(furnace({"type": "glass"}, {"shape": "box"}, spp=1024), *ALL)
    assert_only(layers, specular=0.04, transmission=0.96)


def test_a_background_behind_glass_is_transmission(glimt):
    scene = furnace({"type": "glass", "thin": True}, spp=1024)
    scene["image"]["background"] = ORANGE
    assert_only(glimt.layers(scene, *ALL), specular=0.08 / 1.04, transmission=ORANGE * 0.96 / 1.04)


def test_a_medium_scatters_what_it_does_not_pass(glimt):
    scene = furnace({"type": "interface", "medium": {"scattering": 0.5}}, {"shape": "box"})
    assert_only(glimt.layers(scene, *ALL), emission=np.exp(-1), volume=1 - np.exp(-1))


@pytest.mark.parametrize("kind", [{"type": "plastic"}, {"type": "principled", "metallic": 0}])
@pytest.mark.parametrize("light", [sky(), {"type": "sun", "direction": [0.1, 0, -1]}])
def test_a_coat_is_the_same_on_any_base(glimt, kind, light):
    def layers(color):
        return glimt.layers(furnace(kind | {"color": color, "roughness": 0.4}, spp=1024) | {"lights": [light]}, *ALL)

    black = layers(0)
    assert not black["diffuse"].any()
    assert_mean(layers(ORANGE)["specular"], black["color"].mean((0, 1)), bias=0.005)


@pytest.mark.parametrize(
    ("image", "flags"),
    [
        ({}, ()),
        ({"background": [0.9, 0.5, 0.2]}, ()),
        ({"transparent": True}, ()),
        ({"filter": "mitchell"}, ("--clamp", 0.7)),
        ({"max_depth": 1}, ()),
        ({"width": 256, "height": 256, "spp": 3}, ()),
    ],
)
def test_they_sum_to_the_colour_and_change_no_bit_of_it(glimt, image, flags):
    scene = everything(**image)
    layers = glimt.layers(scene, *ALL, *flags)
    assert np.array_equal(layers["color"], glimt.layers(scene, *flags)["color"])
    groups = [f"light_{name}" for name in ("other", "bulb", "key", "sky", "sun")]
    assert set(layers) == {"color", *LOBES, *groups}
    for names in (LOBES, groups):
        assert all(layers[name].any() for name in names if name != "volume")
        assert np.allclose(sum(layers[name] for name in names), layers["color"][..., :3], rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("count", [2, 9])
def test_a_group_is_the_picture_of_its_lights_alone(glimt, count):
    """The lights are red, green and blue by their groups. Nine of a kind are picked by a tree."""
    colors = {"red": [1, 0, 0], "green": [0, 1, 0], "other": [0, 0, 1]}
    scene = {"image": film(16, spp=16), "camera": from_above(0.5), "objects": [floor()], "lights": []}
    scene["materials"] = {name: lamp(color) | {"group": name} for name, color in colors.items()}
    for i in range(count):
        name = list(colors)[i % 3]
        scene["lights"] += [{"type": "point", "position": [i, 1, 0], "intensity": colors[name], "group": name}]
        if count > 2:
            scene["objects"] += [
                quad([i, 1, 1], 0.2, rotate=FACING_DOWN, material=name),
                sphere([i, 1, -1], 0.2, material=name),
                {"shape": "disk", "translate": [i, 2, 0], "scale": 0.3, "rotate": FACING_DOWN, "material": name},
            ]
    layers = glimt.layers(scene, "--pass", "lights")
    for name, color in colors.items():
        assert np.array_equal(layers[f"light_{name}"], layers["color"] * color)


def test_every_way_to_split_the_work_gives_the_same_passes(glimt):
    scene, flags = everything(), (*ALL, "--pass", "cryptomatte")
    whole = glimt.layers(scene, *flags)
    expected = glimt.bytes_of("image.exr")
    for name, crop in glimt.layers(scene, *flags, "--crop", "9,5,20,17", "--isa", "portable", "--tile", 3).items():
        assert np.array_equal(crop, whole[name][5:22, 9:29]), name
    for spp in (3, 8):
        glimt.layers(scene, *flags, "--spp", spp, "--checkpoint", "c")
    assert glimt.bytes_of("image.exr") == expected
    for number in (1, 2):
        glimt.run(scene, *flags, "--shard", f"{number}/2", "-o", f"{number}.shard")
    glimt.run("merge", "1.shard", "2.shard", "-o", "merged.exr")
    assert glimt.bytes_of("merged.exr") == expected


def test_with_16_bits_they_are_half_floats_but_cryptomatte_and_data_are_not(glimt):
    glimt.run(lit_room(spp=1), "--pass", "diffuse,lights,cryptomatte,depth", "--bits", 16, "-o", "x.exr")
    channels = read_exr_header(glimt.folder / "x.exr")[0]["channels"]
    halves = {name.decode() for name in re.findall(rb"([\w.]+)\0\x01\0{7}", channels)}
    assert halves == {layer + c for layer in ("", "diffuse.", "light_other.") for c in "RGB"}


def test_a_checkpoint_cannot_gain_one(glimt):
    glimt.run(lit_room(spp=1), "--checkpoint", "c")
    assert (
        "without the diffuse pass" in glimt.run(lit_room(), "--checkpoint", "c", "--pass", "diffuse", status=1).stderr
    )


def test_their_files_stand_beside_the_picture(glimt):
    scene = furnace({"color": ORANGE}, spp=1) | {"lights": [sky() | {"group": "key-1"}]}
    glimt.run(scene, "--pass", "diffuse,lights", "--exposure", -1, "-o", "x.pfm", "-o", "x.png")
    for name in ("diffuse", "light_key-1"):
        assert np.allclose(read_pfm(glimt.folder / f"x.{name}.pfm"), ORANGE)
        assert abs(read_codes(glimt.folder / f"x.{name}.png") - srgb_codes(ORANGE / 2)).max() <= 1
    assert not read_pfm(glimt.folder / "x.light_other.pfm").any()


def test_all_does_not_include_them(glimt):
    assert not {*LOBES, "light_other", "CryptoObject00"} & set(glimt.layers(lit_room(spp=1), "--pass", "all"))


@pytest.mark.parametrize("name", ["", "a/b", "a.b", "x" * 49])
def test_a_groups_name_must_suit_a_file(glimt, name):
    assert "letters, digits" in glimt.run(lit_room() | {"lights": [sky() | {"group": name}]}, status=1).stderr


def half_held_out(**image):
    return furnace({"color": ORANGE}, quad([1, 0, 0], role="holdout"), spp=4) | {"image": film(16, spp=4, **image)}


def test_a_holdout_is_transparent_in_an_opaque_sky(glimt):
    layers = glimt.layers(half_held_out(), "--pass", "alpha")
    assert (layers["color"][:, :8] == 1).all()
    assert not layers["color"][:, 8:].any()
    assert not layers["alpha"].any()


def test_a_holdout_shows_the_background_and_not_what_is_behind_it(glimt):
    scene = half_held_out(background=[0, 0.5, 0])
    scene["objects"] += [quad([0, 0, -1], material="lamp")]
    scene["materials"]["lamp"] = lamp(2)
    image = glimt.render(scene)
    assert (image[:, :8] == 2).all()
    assert (image[:, 8:] == [0, 0.5, 0]).all()


def test_a_holdout_within_glass_leaves_only_its_reflection(glimt):
    scene = furnace({"type": "glass"}, {"shape": "box"}, spp=1024)
    scene["objects"] += [sphere(radius=0.5, role="holdout")]
    assert_mean(glimt.layers(scene)["color"][..., [3, 3, 3]], 0.04, bias=0.005)


def test_a_shadow_is_caught_in_front_of_a_holdout(glimt):
    scene = {
        "image": film(4, spp=4, transparent=True),
        "camera": from_above(0.5),
        "objects": [
            floor(role="shadow_catcher"),
            floor(translate=[0, -1, 0], role="holdout"),
            floor(translate=[0, 1, 0]),
        ],
        "lights": [{"type": "sun"}],
    }
    assert (glimt.layers(scene)["color"][..., 3] == 1).all()


def test_a_file_without_alpha_is_warned_of(glimt):
    assert "has no alpha" in glimt.run(half_held_out(), "-o", "a.jpg").stderr


def test_to_other_rays_a_holdout_is_an_ordinary_surface(glimt):
    def behind_the_camera(**role):
        scene = lit_room(spp=4)
        scene["materials"]["mirror"] = {"type": "metal", "roughness": 0}
        scene["objects"] += [quad([0, 0, -0.9], 0.5, material="mirror"), sphere([0, 0, 5], material="lamp", **role)]
        return glimt.layers(scene)["color"][..., :3]

    assert np.array_equal(behind_the_camera(role="holdout"), behind_the_camera())
