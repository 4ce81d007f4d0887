"""What glTF files are refused or warned of, and what is said."""

import base64
import math
from urllib.parse import quote

import pytest

from gltf_files import TRIANGLE, Gltf, animate, data_uri, encode_image, triangle

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 1234\n"


def complaint(glimt, name, *flags, status=1):
    message = glimt.run("info", name, *flags, status=status).stderr
    assert ("error" if status else "warning") in message
    return message


def lack(glimt, name):
    """What a render fails for, and a query only warns of."""
    message = glimt.run(name, "--size", "4x4", "--spp", 1, status=1).stderr
    assert message.splitlines()[0].replace("error", "warning", 1) in complaint(glimt, name, status=0)
    return message


def textured(uri):
    file = Gltf(images=[{"uri": uri}], textures=[{"source": 0}])
    file.node(file.square({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}))
    return file


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.glb", b"", "empty"),
        ("a.gltf", b"", "empty"),
        ("a.glb", LFS_POINTER, "Git LFS pointer"),
        ("a.gltf", LFS_POINTER, "Git LFS pointer"),
        ("a.glb", triangle().text().encode(), "misnamed"),
        ("a.gltf", triangle().binary(), "misnamed"),
        ("a.glb", b"hello", "misnamed"),
        ("a.gltf", b"<!DOCTYPE html>", "web page"),
        ("a.gltf", b'{"objects": []}', "misnamed"),
        ("a.gltf", b'{"asset": {"version": "1.0"}}', "glTF 2.0"),
        ("a.glb", b"glTF\1\0\0\0\14\0\0\0", "version 1"),
        ("a.gltf", b'{"asset": {"version": "2.0"}}', "no faces"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_gltf_says_what_it_is(glimt, name, content, cause):
    (glimt.folder / name).write_bytes(content)
    message = complaint(glimt, name)
    assert message.startswith(name)
    assert cause in message


@pytest.mark.parametrize(
    ("name", "content"), [("a.glb", triangle().binary()), ("a.gltf", triangle().text().encode())], ids=["glb", "gltf"]
)
def test_a_file_cut_anywhere_says_so(glimt, name, content):
    for size in [*range(2, len(content), 23), len(content) - 1]:
        (glimt.folder / name).write_bytes(content[:size])
        assert "cut short" in complaint(glimt, name), size


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "missing"), (b"", "empty"), (b"1234", "cut short"), (LFS_POINTER, "Git LFS")]
)
def test_a_bad_buffer_is_named(glimt, content, cause):
    if content is not None:
        (glimt.folder / "data.bin").write_bytes(content)
    message = complaint(glimt, triangle().save(glimt, "data.bin"))
    assert "data.bin" in message
    assert cause in message


@pytest.mark.parametrize(
    ("uri", "name"),
    [
        ("a%20b%E2%9D%A4.bin", "a b❤.bin"),
        ("a b❤.bin", "a b❤.bin"),
        ("100%.bin", "100%.bin"),
        ("a%20b.bin", "a%20b.bin"),
        ("a+b.bin", "a+b.bin"),
        (".\\data.bin", "data.bin"),
        ("Data.BIN", "data.bin"),
        ("C:\\Users\\me\\data.bin", "data.bin"),
    ],
)
def test_a_uri_finds_its_file(glimt, uri, name):
    (glimt.folder / name).write_bytes(triangle().buffer)
    assert glimt.ask("info", triangle().save(glimt, uri), "--json")["triangles"] == 1


@pytest.mark.parametrize(
    "encode",
    [
        lambda data: ";base64," + base64.encodebytes(data).decode(),
        lambda data: ";base64," + base64.urlsafe_b64encode(data).decode().rstrip("="),
        lambda data: ";base64," + quote(base64.b64encode(data), safe=""),
        lambda data: "," + quote(data),
    ],
    ids=["in lines", "for a URL", "escaped", "not base64"],
)
def test_a_data_uri_may_be_spelt_in_any_way(glimt, encode):
    file = triangle()
    uri = "data:application/octet-stream" + encode(bytes(file.buffer) + b"\xfb\xff")
    rays = [[x / 4, y / 4, 1, 0, 0, -1] for x in range(-5, 6) for y in range(-5, 6)]
    hits = glimt.trace(glimt.write("a.gltf", file.text(uri)), rays)
    assert hits == glimt.trace(glimt.write("a.gltf", file.text()), rays)


def test_a_stray_character_in_base64_is_named(glimt):
    name = glimt.write("a.gltf", triangle().text("data:;base64,AAAA*AAA"))
    assert 'is not base64: it holds "*"' in complaint(glimt, name)


def test_the_last_of_a_repeated_key_counts(glimt):
    text = triangle().text().replace('"mesh": 0', '"mesh": 7, "mesh": 0')
    assert glimt.ask("info", glimt.write("model.gltf", text), "--json")["triangles"] == 1


def test_a_uri_must_be_a_local_file(glimt):
    for file, uri in [(triangle(), "https://example.invalid/a.bin"), (textured("ftp://example.invalid/a.png"), None)]:
        assert "not a local file" in glimt.run(file.save(glimt, uri), status=1).stderr


def test_a_missing_texture_says_where_it_was_looked_for(glimt):
    (glimt.folder / "chair").mkdir()
    name = glimt.write("chair/model.gltf", textured("maps/oak%20wood.png").text())
    assert "chair/maps/oak wood.png" in lack(glimt, name)
    glimt.render(name, "--size", "4x4", "--spp", 1, "--allow-missing", warns=True)


@pytest.mark.parametrize(("content", "cause"), [(LFS_POINTER, "Git LFS"), (b"", "empty")])
def test_a_bad_texture_is_named(glimt, content, cause):
    (glimt.folder / "wood.png").write_bytes(content)
    message = lack(glimt, textured("wood.png").save(glimt))
    assert "wood.png" in message
    assert cause in message


def test_a_damaged_embedded_image_is_named(glimt):
    assert "images[0]" in lack(glimt, textured(data_uri(encode_image([[0]])[:20])).save(glimt))


def test_what_the_scene_does_not_use_is_not_read(glimt):
    file = textured("missing.png")
    file["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = 99
    file.add("scenes", nodes=[file.node(file.mesh(POSITION=TRIANGLE))])
    assert glimt.ask("info", file.save(glimt), "--json", "--strict")["triangles"] == 1


@pytest.mark.parametrize(("key", "status"), [("extensionsUsed", 0), ("extensionsRequired", 1)])
def test_an_unknown_extension_is_named(glimt, key, status):
    file = triangle()
    file[key] = ["KHR_texture_transform", "ACME_holograms"]
    message = complaint(glimt, file.save(glimt), status=status)
    assert "ACME_holograms" in message
    assert "KHR_texture_transform" not in message


@pytest.mark.parametrize("children", [[[0]], [[1], [0]], [[1], [2], [1]]])
def test_nodes_must_not_form_a_cycle(glimt, children):
    file = triangle()
    file.update(nodes=[{"mesh": 0, "children": list_} for list_ in children], scenes=[{"nodes": [0]}])
    assert "cycle" in complaint(glimt, file.save(glimt))


@pytest.mark.parametrize(
    ("kind", "key", "value", "cause"),
    [
        ("nodes", "mesh", 7, "nodes[0].mesh is 7"),
        ("nodes", "mesh", -1, "whole number"),
        ("nodes", "children", [1], "nodes[0].children[0] is 1"),
        ("nodes", "scale", [1, 1], "3 numbers"),
        ("nodes", "translation", "far", "must be a list"),
        ("accessors", "count", 4, "ends at byte 48"),
        ("accessors", "count", 2**62, "limit"),
        ("accessors", "byteOffset", 4, "ends at byte 40"),
        ("accessors", "componentType", 5130, "5130"),
        ("accessors", "type", "VEC2", "3 are needed"),
        ("bufferViews", "byteLength", 400, "ends at byte 400"),
        ("bufferViews", "byteStride", 4, "byteStride is 4"),
    ],
)
def test_a_bad_value_is_named_with_its_line(glimt, kind, key, value, cause):
    file = triangle()
    file[kind][0][key] = value
    message = complaint(glimt, file.save(glimt))
    assert cause in message
    assert message.split(":")[1].isdigit()


def test_an_index_must_name_a_vertex(glimt):
    file = Gltf()
    file.node(file.mesh(POSITION=TRIANGLE, indices=file.accessor([0, 1, 3], "uint16")))
    assert "index 3, which is out of range" in complaint(glimt, file.save(glimt))


def test_a_position_must_be_finite(glimt):
    file = Gltf()
    file.node(file.mesh(POSITION=[[0, 0, 0], [1, 0, 0], [0, math.nan, 0]]))
    assert "not a finite number" in complaint(glimt, file.save(glimt))


def test_a_small_file_cannot_ask_for_all_memory(glimt):
    file = Gltf()
    file.node(file.mesh(POSITION=file.add("accessors", componentType=5126, type="VEC3", count=3 * 10**9)))
    assert "limit" in complaint(glimt, file.save(glimt))


def test_points_and_lines_are_refused_alone_and_left_out_beside_faces(glimt):
    file = Gltf()
    file.node(file.mesh(POSITION=TRIANGLE, mode=0))
    assert "only points or lines, and no faces" in complaint(glimt, file.save(glimt))
    file.node(file.mesh(POSITION=TRIANGLE))
    assert "left out" in complaint(glimt, file.save(glimt), status=0)


@pytest.mark.parametrize("flag", ["--scene", "--variant"])
def test_a_wrong_choice_lists_the_right_ones(glimt, flag):
    file = triangle()
    choices = [{"name": "oak"}, {"name": "ash"}]
    file.update(scenes=choices, extensions={"KHR_materials_variants": {"variants": choices}})
    assert '"oak", "ash"' in complaint(glimt, file.save(glimt), flag, "elm")


BILLION = b"\x80\x94\xeb\xdc\x03"  # Seven bits to a byte, the lowest first.


@pytest.mark.parametrize(
    ("method", "counts", "cause"),
    [(1, b"\0" + BILLION * 2, "limit"), (0, b"\1" + BILLION, "limit"), (1, b"\0\x80", "damaged Draco data")],
    ids=["edgebreaker", "sequential", "cut"],
)
def test_the_counts_in_draco_data_are_checked_before_it_is_decoded(glimt, method, counts, cause):
    file = triangle()
    view = file.view(b"DRACO" + bytes([2, 2, 1, method, 0, 0]) + counts)
    draco = {"bufferView": view, "attributes": {"POSITION": 0}}
    file["meshes"][0]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": draco}
    assert cause in complaint(glimt, file.save(glimt))


def test_a_name_that_many_nodes_share_counts_each_time(glimt):
    file = triangle()
    file.add("cameras", name="a" * (1 << 20), type="perspective", perspective={"yfov": 1})
    file["nodes"] += [{"camera": 0}] * 700
    assert "limit" in complaint(glimt, file.save(glimt))


def test_a_fault_in_every_node_does_not_take_the_square_of_their_number(glimt):
    file = triangle()
    file["animations"] = [{"channels": [{"target": {"node": 0, "path": "scale"}}] * 100_000}]
    message = glimt.run("info", file.save(glimt), timeout=60).stderr
    assert "animations[0].channels[0].sampler is missing" in message
    assert "99999 more like it" in message


def test_a_morph_target_must_be_within_the_limit_though_it_rests(glimt):
    file = Gltf()
    targets = [{"POSITION": file.accessor([[0, 0, 0], [0, 0, 0], [0, 1e38, 0]])}]
    animate(file, file.node(file.mesh(POSITION=TRIANGLE, targets=targets)), "weights", [0, 10])
    assert "morphs a position beyond the limit" in complaint(glimt, file.save(glimt))
