"""Files with one flaw that are otherwise whole."""

import struct

import numpy as np
import pytest

from gltf_files import Gltf

SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
FACES = [[0, 1, 2], [0, 2, 3]]


def words(numbers):
    return " ".join(map(str, numbers))


def ply_header(kind, points, faces):
    axes = "".join(f"property double {axis}\n" for axis in "xyz")
    lists = f"element face {len(faces)}\nproperty list uchar int vertex_indices\n"
    return f"ply\nformat {kind} 1.0\nelement vertex {len(points)}\n{axes}{lists}end_header\n"


def obj(points, faces, spare=""):
    return "".join([*(f"v {words(p)}{spare}\n" for p in points), *(f"f {words(np.add(f, 1))}\n" for f in faces)])


def ply(points, faces, spare=""):
    rows = [*points, *([len(face), *face] for face in faces)]
    return ply_header("ascii", points, faces) + "".join(f"{words(row)}{spare}\n" for row in rows)


def binary_ply(points, faces):
    rows = b"".join(struct.pack("<B3i", 3, *face) for face in faces)
    return ply_header("binary_little_endian", points, faces).encode() + np.array(points, "<f8").tobytes() + rows


def stl(points, faces, spare=""):
    loops = ("".join(f"vertex {words(points[i])}{spare}\n" for i in face) for face in faces)
    return "solid\n" + "".join(f"facet\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops) + "endsolid\n"


def binary_stl(points, faces):
    facets = (bytes(12) + np.array(points, "<f4")[face].tobytes() + bytes(2) for face in faces)
    return bytes(80) + struct.pack("<I", len(faces)) + b"".join(facets)


def gltf(points, faces):
    file = Gltf()
    file.node(file.mesh(POSITION=points, indices=file.accessor(np.ravel(faces), "uint8")))
    return file.text()


def json(points, faces):
    return f'{{"objects": [{{"shape": "mesh", "positions": {points}, "triangles": {faces}}}]}}'


def pbrt(points, faces):
    mesh = f'"point3 P" [{words(np.ravel(points))}] "integer indices" [{words(np.ravel(faces))}]'
    return f'WorldBegin\nShape "trianglemesh" {mesh}\n'


def save(glimt, write, *arguments):
    name, content = "model." + write.__name__.removeprefix("binary_"), write(*arguments)
    (glimt.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


models = pytest.mark.parametrize("write", [obj, ply, binary_ply, stl, binary_stl, gltf])


@models
@pytest.mark.parametrize("lost", [np.nan, -np.inf])
def test_a_face_with_a_corner_that_is_not_finite_is_left_out(glimt, write, lost):
    name = save(glimt, write, [*SQUARE, [0, lost, 0]], [FACES[0], [1, 4, 2], FACES[1]])
    info = glimt.ask("info", name, "--json")
    assert (info["area"], info["triangles"]) == (4, 2)
    place = {obj: ":5:", ply: ":14:", stl: ":12:"}.get(write, ":")
    assert glimt.run("info", name).stderr.startswith(name + place)
    assert glimt.trace(name, [[-0.5, 0.5, 1, 0, 0, -1]])[0]["t"] == 1


@models
def test_it_is_an_error_if_no_face_is_left(glimt, write):
    name = save(glimt, write, [*SQUARE, [np.nan, 0, 0]], [[1, 4, 2]])
    assert "every face has a corner that is not a finite number" in glimt.run("info", name, status=1).stderr


def test_an_object_that_loses_all_its_faces_is_left_out(glimt):
    name = glimt.write("model.obj", obj([*SQUARE, [np.nan, 0, 0]], []) + "o lost\nf 1 2 5\no whole\nf 1 2 3 4\n")
    assert [thing["name"] for thing in glimt.ask("info", name, "--json")["objects"]] == ["whole"]


@pytest.mark.parametrize(("write", "spare"), [(ply, " 255 0 0"), (obj, " 7 7"), (obj, " 1 1 1 1 7"), (stl, " 1")])
def test_spare_values_at_the_end_of_a_line_are_skipped(glimt, write, spare):
    name = save(glimt, write, SQUARE, FACES, spare)
    assert glimt.ask("info", name, "--json")["area"] == 4
    (warning,) = glimt.run("info", name).stderr.splitlines()
    assert warning.startswith(name)
    assert "skipped" in warning


@pytest.mark.parametrize("write", [obj, ply, binary_ply, json, pbrt])
def test_a_vertex_that_no_face_uses_costs_no_precision(glimt, write):
    slope = [[500000.3 + x, 5000000.3 + y, 100 + y] for x, y, _ in SQUARE]
    name = save(glimt, write, [*slope, [0, 0, 0]], FACES)
    assert glimt.trace(name, [[500000.5, 5000000, 102, 0, 0, -1]])[0]["t"] == pytest.approx(2.3, abs=1e-5)


@pytest.mark.parametrize("end", ["AttributeEnd", "TransformEnd", 'Import "stray.pbrt"'])
def test_the_end_of_a_block_that_never_began_is_passed_over(glimt, end):
    glimt.write("stray.pbrt", "\n\nAttributeEnd")
    name = glimt.write("a.pbrt", f'WorldBegin\nTranslate 3 0 0\n{end}\nShape "sphere"')
    assert ".pbrt:3:1: warning" in glimt.run("info", name).stderr
    assert glimt.ask("info", name, "--json")["bounds"] == {"min": [2, -1, -1], "max": [4, 1, 1]}
