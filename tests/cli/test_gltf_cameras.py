import numpy as np
import pytest

from gltf_files import SQUARE, Gltf, extended

PERSPECTIVE = {"type": "perspective", "perspective": {"yfov": 2 * np.arctan(0.25), "znear": 0.1}}
ORTHOGRAPHIC = {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0.1, "zfar": 100}}
kinds = pytest.mark.parametrize("kind", [PERSPECTIVE, ORTHOGRAPHIC], ids=lambda kind: kind["type"])


def add_card(file, color, z, **node):
    look = {"pbrMetallicRoughness": {"baseColorFactor": [*color, 1]}, **extended(unlit={})}
    return file.node(file.square(look, POSITION=np.multiply(SQUARE, 9)), translation=[0, 0, z], **node)


def add_camera(file, kind=PERSPECTIVE, z=4, node=None, **lens):
    """At z = 4, either kind sees from y = -1 to 1 in the plane z = 0."""
    camera = file.add("cameras", **kind | {kind["type"]: kind[kind["type"]] | lens})
    return file.add("nodes", camera=camera, translation=[0, 0, z], **node or {})


def cameras_of(glimt, name, *flags):
    return {camera["name"]: camera["position"][2] for camera in glimt.ask("info", name, "--json", *flags)["cameras"]}


@kinds
def test_nothing_nearer_than_znear_is_seen(glimt, kind):
    file = Gltf()
    add_card(file, [0, 1, 0], 0)
    add_card(file, [1, 0, 0], 2.01)
    add_camera(file, kind, znear=2)
    name = file.save(glimt)
    layers = glimt.layers(name, "--size", "8x4", "--spp", 2, "--pass", "depth,range")
    assert layers["color"] == pytest.approx(np.tile([0, 1, 0], (4, 8, 1)), abs=1e-6)
    assert layers["depth"] == pytest.approx(4)
    assert layers["range"].min() >= 4
    assert glimt.ask("pick", name, 4, 2, "--size", "8x4")["t"] == pytest.approx(4)
    assert glimt.ask("project", name, 0, 0, 0)["visible"]
    assert not glimt.ask("project", name, 0, 0, 2.01)["visible"]


@pytest.mark.parametrize(("kind", "wide"), [(PERSPECTIVE, {"aspectRatio": 2.5}), (ORTHOGRAPHIC, {"xmag": 2.5})])
def test_the_image_takes_the_shape_of_the_chosen_camera_unless_a_size_is_given(glimt, kind, wide):
    file = Gltf()
    add_card(file, [1, 1, 1], 0)
    add_camera(file, kind, **wide)
    add_camera(file, aspectRatio=0.5)
    name = file.save(glimt)
    assert glimt.ask("project", name, 2.4, 0.95, 0)["pixel"] == pytest.approx([400 + 2.4 * 160, 160 - 0.95 * 160])
    assert not glimt.ask("project", name, 2.4, 0.95, 0, "--size", "800x600")["in_frame"]
    for flags, size in [((), (800, 320)), (("--camera", 1), (400, 800)), (("--view", "front"), (800, 600))]:
        image = glimt.ask("info", name, "--json", *flags)["image"]
        assert (image["width"], image["height"]) == size


def test_cameras_that_share_a_name_can_each_be_chosen(glimt):
    file = Gltf()
    add_card(file, [1, 1, 1], 0)
    for z, name in enumerate(["Camera", "Camera", "Camera_2", "", "camera4"], 1):
        add_camera(file, z=z, node={"name": name})
    name = file.save(glimt)
    listed = cameras_of(glimt, name)
    assert listed == {"Camera": 1, "Camera_3": 2, "Camera_2": 3, "camera4": 4, "camera4_2": 5}
    for number, (camera, z) in enumerate(listed.items()):
        assert cameras_of(glimt, name, "--camera", camera) == cameras_of(glimt, name, "--camera", number) == {camera: z}
    glimt.run(name, "--all-cameras", "--size", "2x2", "--spp", 1, "-o", "{camera}.pfm")
    assert {path.stem for path in glimt.folder.glob("*.pfm")} == set(listed)


def test_a_hidden_node_keeps_its_cameras(glimt):
    file = Gltf()
    hidden = {"extensions": {"KHR_node_visibility": {"visible": False}}}
    add_card(file, [1, 1, 1], 0, name="shown")
    children = [add_card(file, [1, 1, 1], 1), add_camera(file, z=1, node={"name": "under"})]
    add_camera(file, z=9, node={"name": "on", "children": children, **hidden})
    name = file.save(glimt)
    assert cameras_of(glimt, name) == {"on": 9, "under": 10}
    assert [thing["name"] for thing in glimt.ask("info", name, "--json")["objects"]] == ["shown"]
