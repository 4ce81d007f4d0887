"""Disks, cylinders, cut spheres, patches, subdivision, curves and displacement, by what queries say of them."""

from math import atan2, cos, pi, sin, sqrt

import numpy as np
import pytest

from support import film, orthographic, sky

ACCELERATORS = ["bvh", "embree", "brute"]
OCTAHEDRON = {
    "positions": [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]],
    "triangles": [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]],
}


def only(shape, **keys):
    return {"objects": [{"shape": shape, **keys}]}


def pbrt(glimt, world):
    return glimt.write("scene.pbrt", "WorldBegin\n" + world)


def array(values):
    return "[" + " ".join(str(value) for value in np.ravel(values)) + "]"


def down_at(x, y):
    return [x, y, 10, 0, 0, -1]


def bounds_of(glimt, scene):
    bounds = glimt.ask("info", scene, "--json")["bounds"]
    return bounds["min"] + bounds["max"]


@pytest.mark.parametrize("accel", ACCELERATORS)
def test_a_disk_has_its_hole_and_its_gap(glimt, accel):
    disk = pbrt(glimt, 'Shape "disk" "float radius" 2 "float innerradius" 1 "float height" 3 "float phimax" 270')
    rays = [down_at(-1.25, 0), down_at(0.5, 0.5), down_at(1, -1), down_at(2.1, 0)]
    hit, *misses = glimt.trace(disk, rays, "--accel", accel)
    assert [hit["t"], *hit["normal"], *hit["uv"]] == pytest.approx([7, 0, 0, 1, 2 / 3, 0.75])
    assert not any(miss["hit"] for miss in misses)


@pytest.mark.parametrize("accel", ACCELERATORS)
def test_a_ray_meets_the_inside_of_a_cut_cylinder_or_sphere(glimt, accel):
    through_gap, along_axis = [0, -9, 1, 0, 1, 0], down_at(0, 0)
    tube = only("cylinder", radius=2, z=[0, 4], degrees=180)
    hit, miss = glimt.trace(tube, [through_gap, along_axis], "--accel", accel)
    assert [hit["t"], *hit["normal"], *hit["uv"]] == pytest.approx([11, 0, 1, 0, 0.5, 0.25])
    assert not hit["front"]
    assert not miss["hit"]

    bowl = only("sphere", radius=2, z=[-2, 0])
    (hit,) = glimt.trace(bowl, [down_at(0, 1)], "--accel", accel)
    assert [hit["t"], *hit["uv"]] == pytest.approx([10 + sqrt(3), 0.25, 1 / 3])
    assert not hit["front"]


def test_bounds_are_tight(glimt):
    assert bounds_of(glimt, only("disk", inner_radius=0.5, degrees=60)) == pytest.approx([0.25, 0, 0, 1, sqrt(0.75), 0])
    assert bounds_of(glimt, only("sphere", radius=5, z=[3, 9])) == pytest.approx([-4, -4, 3, 4, 4, 5])
    tilted = only("cylinder", z=[0, 2], rotate={"axis": [1, 0, 0], "degrees": 45})
    assert bounds_of(glimt, tilted) == pytest.approx(np.array([-sqrt(2), -3, -1, sqrt(2), 1, 3]) / sqrt(2))


@pytest.mark.parametrize(
    ("scene", "point", "nearest"),
    [
        (only("disk", inner_radius=0.5), [0.06, -0.08, 1], [0.3, -0.4, 0]),
        (only("cylinder", degrees=90), [-1, 3, 0.25], [0, 1, 0.25]),
        (only("cylinder", scale=[1, 1, 500]), [4, -0.01, 7], [cos(atan2(-0.01, 4)), sin(atan2(-0.01, 4)), 7]),
        (only("sphere", radius=5, z=[-5, 3]), [0, 1, 9], [0, 4, 3]),
    ],
)
def test_the_nearest_point_respects_the_cuts(glimt, scene, point, nearest):
    answer = glimt.ask("info", scene, "--json", "--nearest", *point)
    assert answer["nearest"]["position"] == pytest.approx(nearest, abs=1e-5)


def test_check_passes_on_instances_of_every_shape(glimt):
    shapes = """Shape "disk" "float phimax" 100  Shape "cylinder" "float radius" .5  Shape "sphere" "float zmax" -.2
        Shape "bilinearmesh" "point3 P" [0 0 0  1 0 1  0 1 1  1 1 0]"""
    world = f'ObjectBegin "o" {shapes} ObjectEnd' + ' Rotate 40 1 2 3 Scale -1 1.2 1 ObjectInstance "o"' * 3
    glimt.run("check", pbrt(glimt, world), "--rays", 300)


def test_a_patch_is_curved_and_has_its_own_coordinates(glimt):
    saddle = pbrt(glimt, 'Shape "bilinearmesh" "point3 P" [0 0 0  1 0 0  0 1 0  1 1 1]')
    points = np.random.default_rng(1).random((50, 2))
    for (x, y), hit in zip(points, glimt.trace(saddle, [down_at(*point) for point in points]), strict=True):
        assert hit["position"][2] == pytest.approx(x * y, abs=1e-3)
        assert hit["uv"] == pytest.approx([x, y], abs=1e-5)
        assert hit["front"]


def test_a_trapezoids_texture_is_bilinear_and_a_rectangle_stays_two_triangles(glimt):
    uv = '"point2 uv" [0 0  2 0  0 4  2 4]'
    (hit,) = glimt.trace(
        pbrt(glimt, f'Shape "bilinearmesh" "point3 P" [-2 0 0  2 0 0  -1 1 0  1 1 0] {uv}'), [down_at(0.75, 0.5)]
    )
    assert hit["uv"] == pytest.approx([1.5, 2], abs=5e-3)
    rectangle = pbrt(glimt, f'Shape "bilinearmesh" "point3 P" [0 0 0  2 0 0  0 1 0  2 1 0] {uv}')
    assert glimt.ask("info", rectangle, "--json")["triangles"] == 2


def ply_quad(glimt, last_height):
    header = "".join(f"property float {name}\n" for name in "xyzuv")
    return glimt.write(
        "quad.ply",
        f"ply\nformat ascii 1.0\nelement vertex 4\n{header}element face 1\nproperty list uchar int vertex_indices\n"
        f"end_header\n0 0 0 0 0\n1 0 0 1 0\n1 1 {last_height} 1 1\n0 1 0 0 1\n4 0 1 2 3\n",
    )


def test_a_quad_in_a_ply_mesh_is_a_patch(glimt):
    (hit,) = glimt.trace(pbrt(glimt, f'Shape "plymesh" "string filename" "{ply_quad(glimt, 1)}"'), [down_at(0.4, 0.7)])
    assert hit["position"][2] == pytest.approx(0.28, abs=1e-3)
    assert hit["front"]


def test_displacement_moves_a_ply_mesh_by_its_texture(glimt):
    scene = pbrt(
        glimt,
        f"""Texture "h" "float" "bilerp" "float v00" 0 "float v01" 0 "float v10" 0 "float v11" 1
        Scale 2 2 2 Shape "plymesh" "string filename" "{ply_quad(glimt, 0)}"
        "texture displacement" "h" "float edgelength" .05""",
    )
    (hit,) = glimt.trace(scene, [down_at(0.8, 1.4)])
    assert hit["position"][2] == pytest.approx(2 * 0.28, abs=1e-3)


def test_a_displacement_finds_its_inputs_among_other_textures(glimt):
    def bilerp(name, corner):
        return f'Texture "{name}" "float" "bilerp" "float v00" 0 "float v01" 0 "float v10" 0 "float v11" {corner}\n'

    scene = pbrt(
        glimt,
        f"""{bilerp("a", 9)} {bilerp("b", 1)} {bilerp("c", 7)} {bilerp("d", 3)}
        Texture "h" "float" "mix" "texture tex1" "d" "texture tex2" "b" "float amount" .25
        Shape "plymesh" "string filename" "{ply_quad(glimt, 0)}" "texture displacement" "h" "float edgelength" .025""",
    )
    (hit,) = glimt.trace(scene, [down_at(0.4, 0.7)])
    assert hit["position"][2] == pytest.approx((0.75 * 3 + 0.25) * 0.28, abs=1e-3)


@pytest.mark.parametrize("levels", [0, 1, 3])
def test_subdivision_puts_vertices_on_the_limit_surface(glimt, levels):
    # Four neighbours that sum to zero each have the limit weight 1/8.
    scene = only("mesh", **OCTAHEDRON, subdivide=levels)
    assert glimt.ask("info", scene, "--json")["triangles"] == 8 * 4**levels
    assert bounds_of(glimt, scene) == pytest.approx([-0.5] * 3 + [0.5] * 3)


def test_a_subdivided_surface_of_pbrt_faces_against_its_winding(glimt):
    mesh = f'"point3 P" {array(OCTAHEDRON["positions"])} "integer indices" {array(OCTAHEDRON["triangles"])}'
    ray = [down_at(0.1, 0.05)]
    assert not glimt.trace(pbrt(glimt, f'Shape "loopsubdiv" {mesh}'), ray)[0]["front"]
    assert glimt.trace(only("mesh", **OCTAHEDRON, subdivide=3), ray)[0]["front"]


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_a_flat_fan_stays_flat_up_to_its_rim(glimt, count):
    """Lit head on, it has one brightness only if every normal is right."""
    rim = [[2 * cos(0.9 * k), 2 * sin(0.9 * k), 0] for k in range(count + 1)]
    fan = {"positions": [[0, 0, 0], *rim], "triangles": [[0, k + 1, k + 2] for k in range(count)], "subdivide": 1}
    scene = only("mesh", **fan) | {"camera": orthographic([0, 0, 5], height=4), "image": film(48, spp=1)}
    image = glimt.render(scene | {"lights": [{"type": "sun", "direction": [0, 0, -1], "irradiance": 2 * pi}]})
    assert image.max() > 0
    assert image[image > 0] == pytest.approx(1, abs=1e-4)


def test_subdivision_takes_edges_of_many_triangles_and_repeated_corners(glimt):
    triangles = [*OCTAHEDRON["triangles"], [0, 2, 1], [0, 2, 1], [3, 3, 4], [5, 5, 5]]
    scene = only("mesh", positions=OCTAHEDRON["positions"], triangles=triangles, subdivide=2)
    assert max(map(abs, bounds_of(glimt, scene))) <= 1


def test_a_mesh_shows_its_vertex_colours(glimt):
    mesh = {"positions": [[-3, -3, 0], [6, -3, 0], [-3, 6, 0]], "triangles": [[0, 1, 2]]}
    scene = only("mesh", **mesh, colors=[[0.9, 0, 0], [0, 0.6, 0], [0, 0, 0.3, 1]])
    scene |= {"camera": orthographic([0, 0, 5], height=0.01), "image": film(1, spp=16), "lights": [sky()]}
    assert glimt.render(scene)[0, 0] == pytest.approx([0.3, 0.2, 0.1], abs=2e-3)


@pytest.mark.parametrize(
    ("curve", "middle"),
    [
        ('"point3 P" [0 0 0  1 2 0  2 2 0  3 0 0]', [1.5, 1.5]),
        ('"integer degree" 2 "point3 P" [0 0 0  1 2 0  2 0 0]', [1, 1]),
        ('"string basis" "bspline" "point3 P" [0 0 0  1 0 0  2 3 0  3 0 0  4 0 0]', [2, 2]),
        ('"string type" "ribbon" "normal N" [0 0 1  0 0 1] "point3 P" [0 0 0  1 2 0  2 2 0  3 0 0]', [1.5, 1.5]),
    ],
)
def test_curves_become_one_object(glimt, curve, middle):
    scene = pbrt(glimt, f'Shape "curve" "float width" .2 {curve}\n' * 3)
    assert glimt.run("info", scene).stderr.count("warning") == 0
    assert len(glimt.ask("info", scene, "--json")["objects"]) == 1
    x, y = middle
    hits = glimt.trace(scene, [down_at(x, y + offset) for offset in (-0.15, -0.06, 0.06, 0.15)])
    assert [hit["hit"] for hit in hits] == [False, True, True, False]
    assert hits[1]["front"]


@pytest.mark.parametrize(
    "shape", ['"disk"', '"cylinder"', '"sphere"', '"bilinearmesh" "point3 P" [-1 -1 0  1 -1 0  -1 1 0  1 1 0]']
)
def test_alpha_cuts_every_shape(glimt, shape):
    ray = [[0.5, 3, 2, 0, -1, -0.6]]
    assert glimt.trace(pbrt(glimt, f'Shape {shape} "float alpha" 1'), ray)[0]["hit"]
    assert not glimt.trace(pbrt(glimt, f'Shape {shape} "float alpha" 0'), ray)[0]["hit"]


FOUR_POINTS = '"point3 P" [0 0 0  1 0 0  0 1 0  1 1 0]'


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        (
            f'"bilinearmesh" {FOUR_POINTS}\n "integer indices" [0 1 2 4]',
            ":3:2: error: index 4 is out of the range 0 to 3",
        ),
        (f'"loopsubdiv" {FOUR_POINTS}\n "integer indices" [0 1 -1]', ":3:2: error: index -1 is out of the range"),
        (f'"bilinearmesh" {FOUR_POINTS} "integer indices" [0 1 2]', "each patch takes four indices"),
        (f'"loopsubdiv" {FOUR_POINTS} "integer indices" [0 1 2] "integer levels" 20', "above the limit"),
        ('"curve" "point3 P" [0 0 0  1 1 1]', "takes 4 points"),
        (f'"curve" {FOUR_POINTS} "string type" "ribbon"', "needs 2 values"),
    ],
)
def test_a_faulty_shape_of_pbrt_is_refused(glimt, shape, message):
    assert message in glimt.run("info", pbrt(glimt, "Shape " + shape), status=1).stderr


@pytest.mark.parametrize(
    ("scene", "key"),
    [
        (only("disk", inner_radius=1), "inner_radius"),
        (only("disk", degrees=0), "degrees"),
        (only("cylinder", z=[1, 1]), "z"),
        (only("sphere", z=[1, 2]), "z"),
        (only("mesh", **OCTAHEDRON, subdivide=30), "limit"),
        (only("mesh", **OCTAHEDRON, colors=[[1, 1]] * 6), "colors"),
    ],
)
def test_a_faulty_shape_of_a_scene_file_is_refused(glimt, scene, key):
    assert key in glimt.run("info", scene, status=1).stderr
