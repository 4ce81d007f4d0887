"""OBJ, PLY and STL files from the command line to the picture."""

import csv
import struct

import numpy as np
import pytest

from support import film, orthographic, sky

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"


def seen_at(file, x, y, lights, **keys):
    """A scene whose one pixel shows a point of the plane z = 0."""
    camera = orthographic([x, y, 3], [x, y, 0], height=1e-3)
    return {"image": film(1, spp=16), "camera": camera, "objects": [{"file": str(file), **keys}], "lights": lights}


def sun(direction):
    """It makes a white surface that faces it 1."""
    return [{"type": "sun", "direction": direction, "irradiance": np.pi}]


def binary_stl(label, triangles):
    facets = b"".join(struct.pack("<12x9f2x", *np.ravel(triangle)) for triangle in triangles)
    return label.ljust(80) + struct.pack("<I", len(triangles)) + facets


def test_awkward_obj_files_show_their_expected_colours(glimt, shared):
    table = shared("cases/obj/expected.tsv")
    rows = [row for row in csv.DictReader(table.read_text().splitlines(), delimiter="\t") if row["diffuse"] != "-"]
    assert rows
    for row in rows:
        image = glimt.render(seen_at(table.parent / row["file"], 0.25, 0.25, sun([0, 0, -1])))
        assert image[0, 0] == pytest.approx(np.array(row["diffuse"].split(), float), abs=2e-3), row["file"]


def test_a_concave_polygon_has_nothing_in_its_notch(glimt):
    file = glimt.write("l.obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n")
    info = glimt.ask("info", file, "--json")
    assert (info["triangles"], info["area"]) == (4, 3)
    notch, inside = glimt.trace(file, [[1.25, 1.25, 1, 0, 0, -1], [0.5, 0.5, 1, 0, 0, -1]])
    assert not notch["hit"]
    assert inside["t"] == pytest.approx(1)


def test_a_zero_normal_leaves_a_square_evenly_lit_by_the_sky(glimt):
    file = glimt.write("square.obj", SQUARE + "vn 0 0 1\nvn 0 0 0\nf 1//2 2//1 3//1 4//1\n")
    for place in (0.001, 0.5):
        assert glimt.render(seen_at(file, place, place, [sky()]), warns=True) == pytest.approx(0.5, rel=1e-4)


def test_a_cut_binary_stl_names_both_sizes_and_leaves_no_image(glimt):
    whole = binary_stl(b"solid cube", [np.eye(3)] * 12)
    (glimt.folder / "whole.stl").write_bytes(whole)
    (glimt.folder / "cut.stl").write_bytes(whole[:400])
    assert glimt.ask("info", "whole.stl", "--json")["triangles"] == 12
    message = glimt.run("cut.stl", status=1).stderr
    assert all(part in message for part in ("cut.stl", "400", "684"))
    assert not (glimt.folder / "cut.png").exists()


@pytest.mark.parametrize(("degrees", "cosine"), [(50, np.cos(np.pi / 6)), (70, 1)])
def test_the_ridge_of_an_stl_roof_is_round_only_below_the_crease_angle(glimt, degrees, cosine):
    eave = -np.tan(np.pi / 6)  # The two sides turn by 60 degrees.
    sides = [[[0, -1, 0], [0, 1, 0], [-1, 0, eave]], [[0, 1, 0], [0, -1, 0], [1, 0, eave]]]
    (glimt.folder / "roof.stl").write_bytes(binary_stl(b"", sides))
    image = glimt.render(seen_at("roof.stl", 0.001, 0, sun([0, 0, -1]), smooth=degrees), "--max-depth", 1)
    assert image == pytest.approx(0.5 * cosine, rel=0.01)


@pytest.mark.parametrize("scale", [1, 100])
def test_a_bump_map_that_rises_along_v_faces_down_at_any_scale(glimt, scale):
    glimt.write("ramp.pfm", np.broadcast_to(np.arange(16)[::-1, None, None] / 16, (16, 16, 3)))
    glimt.write("ramp.mtl", "newmtl m\nKd 1\nbump -bm 50 ramp.pfm\n")
    file = glimt.write("ramp.obj", f"mtllib ramp.mtl\nusemtl m\n{SQUARE}f 1/1 2/2 3/3 4/4\n")
    normal = np.array([0, -50 / 200, 1])
    for light in ([0, 0.6, -0.8], [0, -0.6, -0.8]):
        image = glimt.render(seen_at(file, scale / 2, scale / 2, sun(light), scale=scale), "--max-depth", 1)
        assert image == pytest.approx(-normal @ light / np.linalg.norm(normal), rel=0.03)
