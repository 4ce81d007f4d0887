"""glTF's accessors, primitives, nodes, skins and cameras, as the queries see them."""

import base64
import ctypes
import ctypes.util
import math

import numpy as np
import pytest

from gltf_files import DRACO_COLORS, SQUARE, TRIANGLE, Gltf, draco_triangle, triangle
from support import film, orthographic

QUARTER_TURN_ABOUT_Z = [0, 0, math.sqrt(0.5), math.sqrt(0.5)]


def info(glimt, file, *flags):
    return glimt.ask("info", file.save(glimt), "--json", "--strict", *flags)


def bounds(report):
    return np.array([report["bounds"]["min"], report["bounds"]["max"]])


def near(values):
    return pytest.approx(np.array(values, float), abs=1e-6)


def names(items):
    return [item["name"] for item in items]


def from_front(glimt, file, *points):
    return glimt.trace(file.save(glimt), [[x, y, 1, 0, 0, -1] for x, y in points])


def sparse(file, indices, values):
    return {
        "count": len(indices),
        "indices": {"bufferView": file.view(np.array(indices, "uint16").tobytes()), "componentType": 5123},
        "values": {"bufferView": file.view(np.array(values, "float32").tobytes())},
    }


def test_sparse_data_replaces_a_vertex(glimt):
    file = Gltf()
    file.node(file.mesh(POSITION=file.accessor(TRIANGLE, sparse=sparse(file, [2], [[0, 2, 0]]))))
    assert info(glimt, file)["area"] == 1
    assert from_front(glimt, file, (0.1, 1.5))[0]["t"] == 1


def test_sparse_data_without_a_view_starts_from_zeros(glimt):
    file = Gltf()
    changes = sparse(file, [1, 2], [[3, 0, 0], [0, 2, 0]])
    file.node(file.mesh(POSITION=file.add("accessors", componentType=5126, count=3, type="VEC3", sparse=changes)))
    assert info(glimt, file)["area"] == 3


def test_attributes_may_be_interleaved(glimt):
    file = Gltf()
    uvs = [[0, 1], [0.5, 1], [0, 0.75]]
    view = file.view(np.hstack([uvs, TRIANGLE]).astype("float32").tobytes(), byteStride=20)
    positions = file.accessor(TRIANGLE, bufferView=view, byteOffset=8)
    file.node(file.mesh(POSITION=positions, TEXCOORD_0=file.accessor(uvs, bufferView=view)))
    assert from_front(glimt, file, (0.5, 0.25))[0]["uv"] == near([0.25, 0.0625])


@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "uint16"])
def test_positions_may_be_quantised(glimt, dtype, normalized):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    file = Gltf(extensionsRequired=["KHR_mesh_quantization"])
    file.node(file.mesh(POSITION=file.accessor([[low, 0, 0], [high, 0, 0], [0, 51, 0]], dtype, normalized=normalized)))
    expected = np.array([[low, 0, 0], [high, 51, 0]])
    assert bounds(info(glimt, file)) == near(np.maximum(expected / high, -1) if normalized else expected)


@pytest.mark.parametrize("dtype", [None, "uint8", "uint16", "uint32"])
@pytest.mark.parametrize(("mode", "order"), [(4, [0, 1, 2, 0, 2, 3]), (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_lists_strips_and_fans_face_the_same_way(glimt, mode, order, dtype):
    file = Gltf()
    if dtype:
        file.node(file.mesh(POSITION=SQUARE, indices=file.accessor(order, dtype), mode=mode))
    else:
        file.node(file.mesh(POSITION=[SQUARE[i] for i in order], mode=mode))
    hits = from_front(glimt, file, (0.9, 0), (0, 0.9), (-0.9, 0), (0, -0.9))
    assert [hit["front"] for hit in hits] == [True] * 4
    assert {hit["primitive"] for hit in hits} == {0, 1}


def test_vertices_that_no_triangle_uses_do_not_count(glimt):
    file = Gltf()
    file.node(file.mesh(POSITION=[[math.nan] * 3, *TRIANGLE, [9, 9, 9]], indices=file.accessor([1, 2, 3], "uint8")))
    assert bounds(info(glimt, file)) == near([[0, 0, 0], [1, 1, 0]])


def test_a_child_is_scaled_turned_moved_and_then_placed_by_its_parent(glimt):
    file = triangle(scale=[2, 3, 1], rotation=QUARTER_TURN_ABOUT_Z, translation=[1, 0, 0])
    file.add("nodes", children=[0], matrix=[1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 10, 20, 30, 1])
    assert bounds(info(glimt, file)) == near([[8, 20, 30], [11, 20, 32]])


def test_a_front_stays_the_front_under_a_negative_scale(glimt):
    (hit,) = from_front(glimt, triangle(scale=[-1, 1, 1]), (-0.2, 0.2))
    assert hit["front"]
    assert hit["normal"] == [0, 0, 1]


def test_a_scale_of_zero_flattens_along_one_axis_and_hides_along_all(glimt):
    file = Gltf()
    mesh = file.mesh(POSITION=[[0, 0, 5], [1, 0, 6], [0, 1, 7]])
    file.node(mesh, scale=[1, 1, 0])
    file.node(mesh, scale=[0, 0, 0], translation=[9, 9, 9])
    assert bounds(info(glimt, file)) == near([[0, 0, 0], [1, 1, 0]])


def test_objects_are_listed_depth_first(glimt):
    file = triangle(name="leaf")
    file.node(0, name="trunk", children=[0])
    file.node(0)
    file.node(0, extensions={"KHR_node_visibility": {"visible": False}})
    file.add("scenes", nodes=[1, 3, 2])
    assert names(info(glimt, file)["objects"]) == ["trunk", "leaf", "object3"]


def test_a_hierarchy_may_be_deep(glimt):
    file = triangle()
    for child in range(20000):
        file.add("nodes", children=[child], translation=[1, 0, 0])
    assert bounds(info(glimt, file))[0] == near([20000, 0, 0])


@pytest.mark.parametrize(("flags", "shown"), [([], "b"), (["--scene", "first"], "a"), (["--scene", "0"], "a")])
def test_one_of_several_scenes_is_shown(glimt, flags, shown):
    file = triangle(name="a")
    file.node(0, name="b")
    file.update(scene=1, scenes=[{"name": "first", "nodes": [0]}, {"nodes": [1]}])
    assert names(info(glimt, file, *flags)["objects"]) == [shown]


def test_instances_are_placed_within_their_node(glimt):
    file = triangle(translation=[0, 0, 5])
    attributes = {
        "TRANSLATION": file.accessor([[0, 0, 0], [10, 0, 1]]),
        "ROTATION": file.accessor([[0, 0, 0, 127], [0, 0, 90, 90]], "int8", normalized=True),
        "SCALE": file.accessor([[1, 1, 1], [2, 3, 1]]),
    }
    file["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    report = info(glimt, file)
    assert (report["triangles"], report["area"]) == (2, pytest.approx(3.5))
    assert bounds(report["objects"][1]) == near([[7, 0, 6], [10, 2, 6]])


def test_morph_targets_have_the_weights_of_the_node_or_else_of_the_mesh(glimt):
    file = Gltf()
    shifts = [[0, 0, 0], [2, 0, 0], [0, 0, 0]], [[0, 0, 0], [0, 0, 0], [0, 4, 0]]
    mesh = file.mesh(POSITION=TRIANGLE, targets=[{"POSITION": file.accessor(shift)} for shift in shifts])
    file["meshes"][mesh]["weights"] = [0.5, 0]
    file.node(mesh)
    file.node(mesh, weights=[1, 0.25])
    assert [thing["bounds"]["max"] for thing in info(glimt, file)["objects"]] == [[2, 1, 0], [3, 2, 0]]


def test_joints_alone_place_a_skinned_mesh(glimt):
    file = Gltf()
    mesh = file.mesh(
        POSITION=TRIANGLE,
        JOINTS_0=file.accessor([[0, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]], "uint8"),
        WEIGHTS_0=[[1, 0, 0, 0], [1, 0, 0, 0], [0.75, 0, 0, 0]],
        JOINTS_1=file.accessor([[1, 0, 0, 0]] * 3, "uint16"),
        WEIGHTS_1=[[0, 0, 0, 0], [0, 0, 0, 0], [0.25, 0, 0, 0]],
    )
    file.node(mesh, skin=0, translation=[100, 100, 100])
    file.add("nodes", translation=[0, 0, -1], children=[2])
    file.add("nodes", translation=[7, 0, 0], scale=[1, 5, 1])
    back_by_3 = np.identity(4)
    back_by_3[3, 0] = -3
    file.add("skins", joints=[1, 2], inverseBindMatrices=file.accessor([np.identity(4), back_by_3]))
    # The second joint maps (x, y) to (x + 4, 5 y), so the corners go to (0, 0), (5, 0) and (1, 2).
    assert bounds(info(glimt, file)) == near([[0, 0, -1], [5, 2, -1]])


@pytest.mark.parametrize("scale", [[1, 1, 1], [3, 0.5, 7], [-1, 1, 1]])
def test_cameras_look_down_their_nodes_minus_z_at_any_scale(glimt, scale):
    file = triangle()
    file.add("cameras", type="perspective", perspective={"yfov": math.pi / 2, "znear": 0.1})
    file.add("cameras", type="orthographic", orthographic={"xmag": 4, "ymag": 4, "znear": 0, "zfar": 9})
    file.add("nodes", camera=0, name="lens", translation=[0, 0, 2], scale=scale)
    file.add("nodes", camera=1, name="plan", translation=[0, 0, 2], scale=scale)
    for flags, pixel in [([], [150, 25]), (["--camera", "plan"], [125, 37.5])]:
        answer = glimt.ask("project", file.save(glimt), 2, 1, 0, "--size", "200x100", *flags)
        assert answer["pixel"] == near(pixel)


def test_a_few_indices_may_reach_across_many_vertices(glimt):
    points = np.zeros((5000, 3))
    points[[7, 4999, 2000, 1]] = SQUARE
    file = Gltf()
    file.node(file.mesh(POSITION=points, indices=file.accessor([7, 4999, 2000, 7, 2000, 1], "uint16")))
    assert info(glimt, file)["area"] == 4


def test_keys_are_found_among_very_many(glimt):
    file = Gltf(**{f"{letter}{i}": i for letter in "zam" for i in range(50)})
    file.node(file.mesh(POSITION=SQUARE[:3]), scale=[3, 1, 1], matrix=None, **{f"s{i}": i for i in range(50)})
    assert info(glimt, file)["area"] == 6


@pytest.mark.parametrize("position_type", ["float32", "uint16"])
def test_dracos_integers_become_positions_normals_and_colours(glimt, position_type):
    file = draco_triangle(position_type)
    assert bounds(info(glimt, file)) == pytest.approx(np.array([[0, 0, 0], [300, 200, 0]]), abs=300 / 2**14)
    camera = orthographic([75, 50, 1], [75, 50, 0], height=1e-3)
    scene = {"image": film(1, spp=1), "camera": camera, "objects": [{"file": file.save(glimt)}]}
    layers = glimt.layers(scene, "--pass", "normal")
    assert layers["color"][0, 0, :3] == pytest.approx(np.array([0.5, 0.25, 0.25]) @ DRACO_COLORS / 255, abs=1e-4)
    assert layers["normal"][0, 0] == pytest.approx([0.28, 0, 0.96], abs=1e-3)


def add_compressed(file, packed, size, extension="EXT_meshopt_compression", **keys):
    """A view of `size` bytes whose buffer is only a placeholder."""
    file.view(packed)
    source = file["bufferViews"].pop()
    buffer = 1 + file.add("buffers", byteLength=size, extensions={extension: {"fallback": True}})
    return file.add("bufferViews", buffer=buffer, byteLength=size, extensions={extension: source | keys})


def meshopt_encoded(function, array, *sizes):
    encode = getattr(ctypes.CDLL(ctypes.util.find_library("meshoptimizer")), "meshopt_encode" + function)
    encode.restype = ctypes.c_size_t
    packed = ctypes.create_string_buffer(4096)
    size = encode(packed, ctypes.c_size_t(len(packed)), array.tobytes(), *map(ctypes.c_size_t, sizes))
    return packed.raw[:size]


@pytest.mark.parametrize(("mode", "function"), [("TRIANGLES", "IndexBuffer"), ("INDICES", "IndexSequence")])
def test_meshopt_views_are_decoded_and_filtered(glimt, mode, function):
    file = Gltf(extensionsRequired=["EXT_meshopt_compression"])
    order = np.array([0, 1, 2, 0, 2, 3], "uint32")
    indices = add_compressed(file, meshopt_encoded(function, order, 6), 12, mode=mode, count=6, byteStride=2)
    times_8 = (np.array(SQUARE, "int32") & 0xFFFFFF) | (3 << 24)
    packed = meshopt_encoded("VertexBuffer", times_8, 4, 12)
    positions = add_compressed(file, packed, 48, mode="ATTRIBUTES", filter="EXPONENTIAL", count=4, byteStride=12)
    file.node(
        file.mesh(
            POSITION=file.accessor(SQUARE, bufferView=positions),
            indices=file.accessor(order, "uint16", bufferView=indices),
        )
    )
    assert info(glimt, file)["area"] == 256


@pytest.mark.parametrize(
    ("name", "function", "dtype"),
    [("OCTAHEDRAL", "Oct", "int8"), ("OCTAHEDRAL", "Oct", "int16"), ("QUATERNION", "Quat", "int16")],
)
def test_meshopts_unit_vectors_are_within_a_unit_of_the_librarys(glimt, name, function, dtype):
    one = np.iinfo(dtype).max // 4
    elements = np.random.default_rng(1).integers(-one, one, (12, 4)).astype(dtype)
    if function == "Oct":
        elements[:, 2] = one
    else:
        elements[:, :3] //= 2
        elements[:, 3] = one - np.arange(12) % 4
    size, expected = elements[0].nbytes, elements.copy()
    decode = getattr(ctypes.CDLL(ctypes.util.find_library("meshoptimizer")), "meshopt_decodeFilter" + function)
    decode(ctypes.c_void_p(expected.ctypes.data), ctypes.c_size_t(12), ctypes.c_size_t(size))
    file = Gltf()
    packed = meshopt_encoded("VertexBuffer", elements, 12, size)
    view = add_compressed(file, packed, 12 * size, mode="ATTRIBUTES", filter=name, count=12, byteStride=size)
    file["bufferViews"][view]["byteStride"] = size
    triples = [(i, first) for i in range(12) for first in (0, 1)]
    for i, first in triples:  # Each triangle is one point.
        offset = i * size + first * elements.itemsize
        point = file.accessor([[0, 0, 0]], dtype, bufferView=view, byteOffset=offset)
        file.node(file.mesh(POSITION=point, indices=file.accessor([0, 0, 0], "uint8")))
    points = np.array([each["bounds"]["min"] for each in info(glimt, file)["objects"]])
    assert points == pytest.approx(np.array([expected[i, first : first + 3] for i, first in triples]), abs=1)


def test_version_1_of_meshopts_attribute_stream_is_decoded(glimt):
    i = np.arange(48)
    columns = (
        i // 7 + (i * i // 40 << 8) + (i * i * 37 % 256 << 16),
        (65000 + i * 150) % 65536 + (i * i // 3 << 16),
        i**3 % 61 << 14,
    )
    words = np.stack(columns, axis=1).astype("uint32")
    # What meshoptimizer 1.0 makes of them, with another kind of difference for each column.
    packed = base64.b64decode(
        "obWXugCAQAICIBACAggEAgIlAAIiIqqqq7sEBAQkJERERERERgBK3o0GmtE9VuqBEqbFMWL2dR6yuSVu/Wkqvq0ZevFdNsqhDYblUULWlQGS"
        "2UVO4gAsLCwsLCwsLCwsLCwsLCwsLCwsLCwsLCwsLCwsLCwsLCwsLCwsLCwsLCwsLCwsLBUVVVVVVVVVVVVVVVU+ACRGiKzO//8QEBIUFBYY"
        "GBocHB4gICIkJCYoKCosLC4wMDI0NDY4ODo8PD4AAQkTGAAiBz4iIiomFT0oHSgEPhI7ED46LwEhHAcUMRwDHCEBIzY6ED8WOgQoHSgAAAAA"
        "AAAAAAAAAAAA6P0AAAAAAAAAASI="
    )
    points = words.view("uint8").reshape(-1, 3)
    file = Gltf()
    view = add_compressed(
        file, packed, words.nbytes, "KHR_meshopt_compression", mode="ATTRIBUTES", count=48, byteStride=12
    )
    file.node(file.mesh(POSITION=file.accessor(points, "uint8", bufferView=view)))
    a, b, c = points.astype(float).reshape(-1, 3, 3).transpose(1, 0, 2)
    assert info(glimt, file)["area"] == pytest.approx(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2)


@pytest.mark.parametrize(
    ("dtype", "stored", "color"),
    [("uint8", [30, 234, 251, 51], [53, 101, 231]), ("uint16", [1946, 64103, 65229, 3276], [13123, 26230, 58990])],
)
def test_meshopts_colour_filter_is_undone_as_meshoptimizer_1_0_does(glimt, dtype, stored, color):
    elements = np.array([stored] * 3, dtype)
    size = elements[0].nbytes
    file = Gltf()
    packed = meshopt_encoded("VertexBuffer", elements, 3, size)
    view = add_compressed(
        file, packed, 3 * size, "KHR_meshopt_compression", mode="ATTRIBUTES", filter="COLOR", count=3, byteStride=size
    )
    file["bufferViews"][view]["byteStride"] = size
    file.node(file.mesh(POSITION=file.accessor([color] * 3, dtype, bufferView=view)))
    assert info(glimt, file)["bounds"]["min"] == color
