"""Objects of a JSON scene: model files, roles and volumes."""

import numpy as np
import pytest

from meshes import gltf_squares
from support import film, floor, from_above, lamp, orthographic, quad, sky, sphere


@pytest.fixture
def squares(glimt):
    return glimt.write("squares.gltf", gltf_squares())


def seen_from_the_front(objects, scale=1):
    """Three pixels: the left square, the gap and the right square."""
    middle = np.array([0.5, 0.5, 0]) * scale
    return {
        "image": film(3, 1, spp=16),
        "camera": orthographic(np.add(middle, [0, 0, 9]), middle, height=scale),
        "materials": {"green": lamp([0, 1, 0]), "white": lamp()},
        "objects": objects,
    }


def test_copies_of_a_model_keep_its_nodes_and_share_its_materials(glimt, squares):
    copies = [{"file": squares}, {"file": squares, "name": "big", "id": 7, "scale": 2, "translate": [0, 0, -5]}]
    info = glimt.ask("info", {"objects": copies}, "--json")
    assert [(item["name"], item["id"]) for item in info["objects"]] == [("left", 1), ("right", 2), *[("big", 7)] * 2]
    assert [item["name"] for item in info["materials"]] == ["red", "blue"]
    assert (info["triangles"], info["area"]) == (8, 2 + 8)
    assert info["bounds"] == {"min": [-2, 0, -5], "max": [4, 2, 0]}


@pytest.mark.parametrize(
    ("convention", "keys", "low", "high"),
    [
        ("blender", {}, [-1, 0, 0], [2, 0, 1]),
        ("unreal", {}, [0, -100, 0], [0, 200, 100]),
        ("blender", {"convention": "blender"}, [-1, 0, 0], [2, 1, 0]),
    ],
)
def test_a_gltf_model_is_converted_into_the_scenes_convention(glimt, squares, convention, keys, low, high):
    scene = {"convention": convention, "objects": [{"file": squares, **keys}]}
    assert glimt.ask("info", scene, "--json")["bounds"] == {"min": low, "max": high}


def test_words_may_have_capitals_and_paths_backslashes(glimt):
    (glimt.folder / "modèles").mkdir()
    glimt.write("modèles/a.gltf", gltf_squares())
    scene = {"convention": "OpenGL", "image": {"tonemap": "AgX"}, "objects": [{"file": "modèles\\a.gltf"}]}
    assert glimt.ask("info", scene, "--json")["triangles"] == 4


def test_materials_are_overridden_by_name_in_one_copy_alone(glimt, squares):
    first = {"file": squares, "materials": {"red": "green"}}
    hidden_copy = {"file": squares, "translate": [0, 0, -1], "materials": {"blue": "white"}}
    assert glimt.render(seen_from_the_front([hidden_copy, first]), "--max-depth", 0).tolist() == [
        [[0, 1, 0], [0, 0, 0], [0, 0, 0]]
    ]
    assert glimt.render(seen_from_the_front([first | {"material": "white"}])).tolist() == [
        [[0, 1, 0], [0, 0, 0], [1, 1, 1]]
    ]


def test_a_models_lamp_moves_with_it_and_lights_it_alike_at_any_scale(glimt):
    lit = {"file": glimt.write("lit.gltf", gltf_squares(lamp=True))}
    usual = glimt.render(seen_from_the_front([lit]))
    assert usual[0, 0, 0] > 0
    assert glimt.render(seen_from_the_front([lit | {"scale": 8}], 8)) == pytest.approx(usual, rel=1e-3)
    assert glimt.render(seen_from_the_front([lit | {"lights": False}])).max() == 0


def test_a_models_glass_keeps_its_colour_at_any_scale(glimt):
    model = gltf_squares()
    volume = {"thicknessFactor": 1, "attenuationColor": [0.5, 0.25, 1], "attenuationDistance": 1}
    extensions = {
        "KHR_materials_transmission": {"transmissionFactor": 1},
        "KHR_materials_ior": {"ior": 1},
        "KHR_materials_volume": volume,
    }
    model["materials"][0] = {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0}}
    model["materials"][0]["extensions"] = extensions
    model["nodes"][1] = {"mesh": 0, "translation": [0, 0, -1], "rotation": [0, 1, 0, 0]}  # The slab's back.
    scene = seen_from_the_front([{"file": glimt.write("slab.gltf", model), "scale": 4}], 4) | {"lights": [sky()]}
    assert glimt.render(scene, "--spp", 1024)[0, 0] == pytest.approx([0.5, 0.25, 1], rel=0.05)


def shadow_scene(ground, **keys):
    """Seen from above: a black roof over the two left pixels, whose shadow falls on the two in the middle."""
    roof = quad([-1, 2, 0], [1, 9, 1], rotate={"axis": [1, 0, 0], "degrees": -90}, material="black")
    return {
        "image": film(4, 1, spp=4),
        "camera": from_above(5, height=1),
        "materials": {"black": {"color": 0}},
        "objects": [ground, {"children": [roof], **keys}],
        "lights": [{"type": "sun", "direction": [1, -2, 0], "irradiance": np.pi * 1.25**0.5}],
    }


def test_an_object_hidden_by_its_group_still_casts_a_shadow(glimt):
    assert glimt.render(shadow_scene(floor()))[0, :, 0] == pytest.approx([0, 0, 0, 0.5], abs=1e-4)
    hidden = shadow_scene(floor(), role="hidden_from_camera")
    assert glimt.render(hidden)[0, :, 0] == pytest.approx([0.5, 0, 0, 0.5], abs=1e-4)


def test_a_shadow_catcher_darkens_the_background(glimt):
    scene = shadow_scene(floor(role="shadow_catcher"), role="hidden_from_camera")
    assert glimt.render(scene, "--background", 0.8)[0, :, 0] == pytest.approx([0.8, 0, 0, 0.8], abs=1e-4)


def test_framing_leaves_out_what_the_camera_does_not_show(glimt):
    unseen = [quad(half_side=50, role="shadow_catcher"), sphere([0, 30, 0], role="hidden_from_camera")]
    cameras = [glimt.ask("info", {"objects": [sphere(), *more]}, "--json")["cameras"][0] for more in ([], unseen)]
    assert cameras[0]["position"] == cameras[1]["position"]


def test_an_object_may_be_only_a_volume(glimt):
    slab = {"shape": "box", "scale": [9, 9, 0.75], "medium": {"absorption": [1, 2, 0]}}
    scene = {"image": film(1, spp=4096), "camera": orthographic([0, 0, 5]), "objects": [slab], "lights": [sky()]}
    assert glimt.render(scene)[0, 0] == pytest.approx(np.exp([-1.5, -3, 0]), abs=0.02)


def test_a_volumes_grid_moves_with_it(glimt):
    medium = {"absorption": 1, "density": np.ones((8, 8, 8))}
    smoke = {"shape": "box", "scale": [9, 9, 0.5], "translate": [100, 0, 0], "medium": medium}
    camera = orthographic([100, 0, 5], [100, 0, 0])
    scene = {"image": film(1, spp=4096), "camera": camera, "objects": [smoke], "lights": [sky()]}
    depth = 1 - 2 / 8 / 8  # In the outer half of each end cell, the density falls to a half.
    assert glimt.render(scene)[0, 0] == pytest.approx(np.exp(-depth), abs=0.02)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"materials": {"rde": "green"}}, 'the model has no material "rde"\n  fix: did you mean "red"?'),
        ({"materials": {"red": "gren"}}, 'unknown material "gren"'),
        ({"role": "hidden_from"}, "hidden_from_camera"),
        ({"medium": 1, "material": "green"}, 'cannot go with "medium"'),
        ({"variant": "none such"}, "none such"),
        ({"file": "a.obj", "scene": 1}, "is only for a glTF file"),
        ({"smooth": 200}, "from 0 to 180"),
    ],
)
def test_a_mistake_is_named(glimt, squares, keys, message):
    done = glimt.run("info", seen_from_the_front([{"file": squares, **keys}]), status=1)
    assert message in done.stderr
