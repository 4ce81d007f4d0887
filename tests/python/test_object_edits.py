"""Objects and lights are added, removed and restyled, and the scene gives the bits of one that is loaded so."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

import glimt
from meshes import as_obj, ball, gltf_squares
from support import ROOT, keys, lit_room, quad, sky, sphere, turn

VASE = str(ROOT / "scenes/assets/vase.ply")
MARBLE = str(ROOT / "scenes/assets/marble.jpg")
# So few samples that the BVH is refitted, and not built again.
BRIEF = {"size": (16, 12), "spp": 2, "passes": ["id", "depth"]}


def assert_as_loaded(scene, source, **options):
    edited, loaded = (each.render(**BRIEF | options) for each in (scene, glimt.load(source)))
    assert np.array_equal(edited.color, loaded.color)
    assert all(np.array_equal(edited[name], loaded[name]) for name in loaded.passes)


@pytest.fixture
def room():
    room = lit_room()
    room["objects"].insert(0, {"name": "vase", "file": VASE, "scale": 0.3, "translate": [-0.4, -1, 0]})
    room["materials"]["gold"] = {"type": "metal", "color": [1, 0.7, 0.3], "roughness": 0.3}
    return room


def test_a_long_run_of_random_edits(cli, room):
    random, scene = np.random.default_rng(0), glimt.load(room)
    model = cli.write("lit.gltf", gltf_squares(lamp=True))
    large = cli.write("ball.obj", as_obj(ball(70)))  # Its copies are instanced.
    fog = {"scattering": [3, 3, 3]}
    kinds = [
        {"file": VASE},
        {"file": large},
        {"file": large, "material": "gold"},
        {"file": model},
        ball(20),
        {"shape": "box", "id": 2},
        {"shape": "sphere", "material": "lamp"},
        {"shape": "box", "medium": fog},
        {"material": "gold", "children": [{"file": VASE}, sphere([0, 2, 0])]},
    ]
    own = [room["objects"][0]]
    for step in range(80):
        place = {
            "translate": random.uniform(-0.7, 0.7, 3),
            "rotate": random.normal(size=4),
            "scale": random.uniform(0.1, 0.3),
        }
        action = random.integers(4) if len(own) > 3 else 0
        subject = own[random.integers(len(own))]
        if action == 0:
            own.append(kinds[random.integers(len(kinds))] | place | {"name": f"part{step}"})
            room["objects"].append(own[-1])
            scene.add_object(**own[-1])
        elif action == 1:
            scene.remove_object(subject["name"])
            own = [each for each in own if each is not subject]
            room["objects"] = [each for each in room["objects"] if each is not subject]
        else:
            style = {"role": ["visible", "hidden", "hidden_from_camera"][random.integers(3)]}
            style |= {} if "medium" in subject else {"material": ["gold", "clay", "lamp"][random.integers(3)]}
            scene.set_object(subject["name"], **(place if action == 2 else style))
            subject.update(place if action == 2 else style)
        if step % 3 != 1:  # Some edits come in pairs.
            assert_as_loaded(scene, room)
        if step == 50:
            scene = pickle.loads(pickle.dumps(scene))
    assert_as_loaded(scene, room, size=(160, 120), spp=8)


def test_a_move_that_shifts_the_world_origin_or_the_fog(room):
    room |= {"medium": {"scattering": [0.5, 0.5, 0.5]}, "lights": [sky()]}
    scene = glimt.load(room)
    for place in ([0, 0, 0], [0, 3, 0], [9000, 0, 0], [0.3, 0, 0]):
        scene.set_object("vase", translate=place)
        room["objects"][0]["translate"] = place
        assert_as_loaded(scene, room)


def test_frames_in_any_order_are_those_of_a_new_scene(room):
    room["objects"][0]["keyframes"] = keys("rotate", 0, turn([1, 0, 1], 150))
    scene = glimt.load(room)
    for at, shutter in ((0, 0), (0.9, 0), (0.3, 0.2), (0.5, 0)):
        assert_as_loaded(scene, room, at=at, shutter=shutter)


def test_styles_reach_those_children_that_have_none(cli, room):
    squares = {
        "name": "squares",
        "file": cli.write("squares.gltf", gltf_squares()),
        "scale": 0.3,
        "materials": {"red": "lamp"},
    }
    ring = {"name": "ring", "shape": "cylinder", "radius": 0.2, "z": [0, 0.3], "translate": [0.5, 0.5, 0]}
    group = {"name": "group", "children": [squares, ring, sphere([0, 0.6, 0], 0.2, material="clay", role="visible")]}
    room["objects"].append(group)
    scene = glimt.load(room)
    for owner, change in [
        (group, {"material": "gold"}),
        (ring, {"radius": 0.4, "id": 1, "category": "ring"}),
        (squares, {"materials": {"red": "clay"}}),
        (group, {"role": "hidden"}),
        (ring, {"role": "visible", "shape": "sphere"}),
    ]:
        scene.set_object(owner["name"], **change)
        owner.update(change)
        assert_as_loaded(scene, room, size=(32, 32))
    assert scene.info() == glimt.load(room).info()


def test_lights_keep_the_keys_that_are_not_given(cli, room):
    spot = {"name": "spot", "type": "spot", "position": [0, 0.8, 0.8], "target": [0, -1, 0], "softness": 0.4}
    room["lights"] = [spot, {"name": "sky", "radiance": [1, 0.5, 0.2], "strength": 0.3}]
    room["objects"].append({"name": "model", "file": cli.write("lit.gltf", gltf_squares(lamp=True)), "scale": 0.3})
    scene = glimt.load(room)
    for light, change in [
        (spot, {"intensity": [5, 2, 1]}),
        (spot, {"position": [0.7, 0.5, 0], "degrees": 100}),
        (room["lights"][1], {"strength": 2}),
        (room["lights"][1], {"file": MARBLE, "rotate": 40}),
    ]:
        scene.set_light(light["name"], **change)
        light.update(change)
        assert_as_loaded(scene, room)

    scene.set_light("spot", type="point", position=[0, 0.5, 0])
    scene.remove_light("sky")
    room["lights"] = [{"type": "point", "position": [0, 0.5, 0]}, {"type": "sun", "direction": [0, -1, -3]}]
    assert scene.add_light(**room["lights"][1]) == "light2"
    scene.move_object("model", rotate=50)
    room["objects"][-1]["rotate"] = 50
    assert_as_loaded(scene, room)


def test_a_model_of_another_format_takes_edits(cli):
    scene = glimt.load(cli.write("lit.gltf", gltf_squares(lamp=True)))
    before = scene.render(**BRIEF).color
    scene.set_light(scene.lights[0], intensity=2)
    np.testing.assert_allclose(scene.render(**BRIEF).color, 2 * before * 1 / 683, rtol=1e-5)
    scene.add_material("green", color=[0, 1, 0])
    scene.set_object("left", material="green")
    name = scene.add_object(shape="box", material="green", scale=0.1)
    scene.remove_object("right")
    assert (scene.objects, scene.materials) == (["left", name], ["red", "blue", "green"])
    assert scene.render(**BRIEF).color[..., 0].max() < 1e-3 * scene.render(**BRIEF).color[..., 1].max()


def test_what_is_removed_is_freed_and_a_changed_file_is_read_again(cli, room):
    cli.write("stone.mtl", f"newmtl stone\nmap_Kd {MARBLE}\n")
    scene, sizes = glimt.load(room), []
    scene.set_material("clay", color={"texture": np.full((4, 4, 3), 0.5)})
    room["materials"]["clay"] = {"color": {"texture": np.full((4, 4, 3), 0.5)}}
    for rings in (40, 50, 60):
        cli.write("part.obj", "mtllib stone.mtl\nusemtl stone\n" + as_obj(ball(rings)))
        with pytest.warns(glimt.SceneWarning, match="outside"):
            scene.add_object(name="part", file="part.obj", scale=0.3)
        assert len(scene.mesh("part")[1]) == 4 * rings * (rings - 1)
        scene.render(**BRIEF)
        scene.remove_object("part")
        sizes.append(len(pickle.dumps(scene)))
    assert np.ptp(sizes) < 1000
    assert "stone" not in scene.materials
    assert_as_loaded(scene, room)


def test_a_material_is_read_once_and_keeps_what_it_shares(cli, room):
    cli.write("part.mtl", "newmtl gold\nKd 1 0 0\n")
    part = {"name": "part", "file": cli.write("part.obj", "mtllib part.mtl\nusemtl gold\n" + as_obj(ball(4)))}
    room["objects"][0]["material"] = "gold"
    scene = glimt.load(room | {"objects": [*room["objects"], part]})
    (cli.folder / "gone.jpg").write_bytes(Path(MARBLE).read_bytes())
    scene.set_material("clay", color={"texture": "gone.jpg"})
    (cli.folder / "gone.jpg").unlink()
    room["materials"] |= {"clay": {"color": {"texture": MARBLE}}, "gold": {"type": "glass", "tint": [1, 0.1, 0.1]}}
    scene.set_material("gold", **room["materials"]["gold"])
    scene = copy.copy(scene)
    scene.remove_object("part")
    assert_as_loaded(scene, room)

    for colour in ("1 0 0", "0 0.5 0"):  # The model's own gold is not the scene's, and only its MTL changes.
        cli.write("part.mtl", f"newmtl gold\nKd {colour}\n")
        scene.add_object(**part | {"name": colour, "scale": 0.5, "role": "hidden"})
    scene.set_object(colour, role="visible")
    room["objects"] += [part | {"role": "hidden", "name": "old"}, part | {"scale": 0.5}]
    assert_as_loaded(scene, room)

    sizes = []
    for name in ["clay", "gold"] * 4:
        scene.set_material(name, type="glass", tint=0.5, roughness={"texture": np.full((4, 4), 0.5)})
        sizes.append(len(pickle.dumps(scene)))
    assert len(set(sizes[2:])) == 1


def test_a_mix_cannot_name_what_leaves_with_a_model(cli, room):
    room["objects"].append({"name": "model", "file": cli.write("squares.gltf", gltf_squares())})
    with pytest.raises(glimt.InputError, match='unknown material "red"'):
        glimt.load(room).add_material("both", type="mix", materials=["red", "gold"])


def test_a_node_keeps_its_models_names_for_materials(cli):
    scene, other = (glimt.load(cli.write("squares.gltf", gltf_squares())) for _ in range(2))
    for each in (scene, other):
        each.add_material("green", color=[0, 1, 0])
        each.set_object("left", materials={"red": "blue" if each is scene else "green"})
    scene.set_object("left", material="blue", materials={"red": "green"})
    scene.set_object("left", role="visible")
    assert np.array_equal(scene.render(**BRIEF).color, other.render(**BRIEF).color)


def test_a_mesh_gains_and_loses_its_colours(room):
    room["objects"].append({"name": "ball", "scale": 0.5})
    plain = ball(4)
    room["objects"][-1] |= plain
    scene = glimt.load(room)
    for mesh in (plain | {"colors": [[1, 0, 0]] * len(plain["positions"])}, plain):
        scene.set_object("ball", **mesh)
        room["objects"][-1] = {"name": "ball", "scale": 0.5} | mesh
        assert_as_loaded(scene, room)


def test_a_removed_object_leaves_no_keyframes_and_no_name(room):
    scene = glimt.load(room)
    first = scene.add_object(shape="box", keyframes=keys("rotate", 0, 90))
    assert "animation" in scene.info()
    scene.remove_object(first)
    assert "animation" not in scene.info()
    assert scene.add_object(shape="box") != first


def test_a_close_up_far_from_the_middle_follows_edits():
    speck = {"name": "speck", "shape": "box", "scale": 1e-3, "rotate": 30, "translate": [500, 0, 0]}
    camera = {"position": [500, 0.002, 0.01], "target": [500, 0, 0]}
    source = {"camera": camera, "lights": [sky()], "objects": [speck, sphere([-500, 0, 0])]}
    scene = glimt.load(source)
    for height in (0, 1e-3, 0.5, -1e-3):
        speck["translate"] = [500, height, 0]
        scene.move_object("speck", translate=speck["translate"])
        assert_as_loaded(scene, source)


def test_a_refused_edit_changes_nothing(cli, room):
    room["objects"].append({"name": "model", "file": cli.write("lit.gltf", gltf_squares(lamp=True)), "scale": 0.3})
    room["lights"] = [{"name": "key", "type": "point"}]
    scene = glimt.load(room)
    before = copy.copy(scene)
    for message, action in [
        ('already named "vase"', lambda: scene.add_object(name="vase", shape="box")),
        (
            'unknown material "gilt"',
            lambda: scene.add_object(children=[{"file": VASE, "smooth": 9, "id": 1}, quad(material="gilt")]),
        ),
        ("no.ply", lambda: scene.add_object(file="no.ply")),
        ('did you mean "vase"', lambda: scene.remove_object("vaze")),
        ('unknown role "gone"', lambda: scene.set_object("vase", scale=2, id=9, material="gold", role="gone")),
        ('"file" cannot be changed', lambda: scene.set_object("vase", file=VASE)),
        ('unknown key "radius"', lambda: scene.set_object("vase", radius=2)),
        ("a name or a whole number", lambda: scene.set_object("vase", category=[1])),
        ('unknown light "kye"', lambda: scene.set_light("kye", intensity=2)),
        ('unknown key "degrees"', lambda: scene.set_light("key", position=[0, 1, 0], degrees=2)),
        ("no.hdr", lambda: scene.set_light("key", type="environment", file="no.hdr")),
        ("belongs to a model", lambda: scene.remove_light(scene.lights[1])),
        ('already named "key"', lambda: scene.add_light(name="key")),
        ("not free", lambda: scene.add_material("gold")),
        ('unknown key "colour"', lambda: scene.add_material("new", colour=1)),
    ]:
        with pytest.raises(glimt.Error, match=message):
            action()
        assert pickle.dumps(scene) == pickle.dumps(before), message
