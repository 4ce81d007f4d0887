"""Polygons and Catmull-Clark surfaces in scene files."""

import numpy as np
import pytest

CORNERS = [[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
FACES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
EDGES = [(face[i - 1], face[i]) for face in FACES for i in range(4)]


def cube(**keys):
    return {"objects": [{"shape": "mesh", "positions": CORNERS, "faces": FACES, **keys}]}


def reach(glimt, scene, direction):
    """From the middle to the surface, in units of the direction."""
    return glimt.trace(scene, [[0, 0, 0, *direction]])[0]["t"]


def test_polygons_may_be_concave(glimt):
    ell = [[2, 0, 0], [2, 1, 0], [1, 1, 0], [1, 2, 0], [0, 2, 0], [0, 0, 0]]
    info = glimt.ask("info", {"objects": [{"shape": "mesh", "positions": ell, "faces": [list(range(6))]}]}, "--json")
    assert (info["triangles"], info["area"]) == (4, pytest.approx(3))


@pytest.mark.parametrize("keys", [{"subdivide": 1}, {"subdivide": 3}, {"scheme": "catmull-clark"}])
def test_a_cubes_points_are_on_its_limit_surface(glimt, keys):
    # Halstead's masks, after one step, give 1/2 at a corner and 68/81 in the middle of a face.
    assert reach(glimt, cube(**keys), [1, 1, 1]) == pytest.approx(1 / 2, rel=1e-6)
    assert reach(glimt, cube(**keys), [0, 0, 1]) == pytest.approx(68 / 81, rel=1e-6)


def test_a_regular_cage_gives_a_bicubic_spline(glimt):
    # A cubic B-spline of the control points x^2 is x^2 + 1/3.
    points = [[x, y, x * x - 2 * y * y] for y in range(-3, 4) for x in range(-3, 4)]
    faces = [[i, i + 1, i + 8, i + 7] for i in range(42) if i % 7 < 6]
    scene = {"objects": [{"shape": "mesh", "positions": points, "faces": faces, "subdivide": 3}]}
    places = np.array([[0, 0], [0.625, -0.375], [1.5, 1.25]])
    hits = glimt.trace(scene, [[x, y, 50, 0, 0, -1] for x, y in places])
    assert [50 - hit["t"] for hit in hits] == pytest.approx(places**2 @ [1, -2] - 1 / 3, abs=1e-5)


def test_creases_hold_for_as_many_levels_as_they_are_sharp(glimt):
    def creased(sharpness):
        return cube(subdivide=4, creases=[[*edge, sharpness] for edge in EDGES])

    assert glimt.ask("info", creased(9), "--json")["area"] == pytest.approx(24)
    corners = [reach(glimt, creased(sharpness), [1, 1, 1]) for sharpness in (0, 0.5, 1, 2)]
    # Each sharp level halves the cells at a corner, whose limit is a quarter of a cell within it.
    assert corners == pytest.approx([1 / 2, 5 / 8, 3 / 4, 7 / 8], rel=1e-6)
    chosen = cube(scheme="catmull-clark", creases=[[*edge, 2] for edge in EDGES])
    assert reach(glimt, chosen, [1, 1, 1]) == pytest.approx(7 / 8, rel=1e-6)
    assert reach(glimt, cube(subdivide=2, creases=[[7, 7, 9]]), [1, 1, 1]) == pytest.approx(1)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"subdivide": 20}, "more than the limit"),
        ({"creases": [[0, 1, 2]]}, "only for a Catmull-Clark surface"),
        ({"subdivide": 1, "creases": [[0, 8, 2]]}, "there are 8 positions"),
        ({"subdivide": 1, "creases": [[0, 7, 2]]}, "not an edge"),
        ({"faces": [[0, 1]]}, "at least 3 indices"),
        ({"scheme": "loop", "subdivide": 1}, 'needs "triangles"'),
    ],
)
def test_a_bad_cage_is_named(glimt, keys, message):
    assert message in glimt.run("info", cube(**keys), status=1).stderr
