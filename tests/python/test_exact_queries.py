"""Exact hits, all hits, nearest points and inside. The oracles are arithmetic, NumPy, and trying every primitive."""

import itertools

import numpy as np
import pytest

import glimt
from meshes import CORNERS, OUTWARD, as_obj, ball, instanced_balls
from support import floor, keys, quad, sphere, turn

CUBE = {"shape": "mesh", "positions": CORNERS, "triangles": OUTWARD}
TILTED = {"rotate": turn([1, 2, 3], 37), "scale": [1, -0.3, 2]}


def load(*objects, **rest):
    return glimt.load({"objects": list(objects), **rest})


def assert_same(ours, theirs):
    for name, values in vars(theirs).items():
        np.testing.assert_array_equal(getattr(ours, name), values, name)


def hard_rays(scene, name, count=120):
    """Through corners and edges: from any side, from very far, from very near, along axes and along the surface."""
    random = np.random.default_rng(0)
    positions, triangles = scene.mesh(name)
    a, b, c = positions[triangles[random.integers(len(triangles), size=count)]].transpose(1, 0, 2)
    size, share = np.ptp(positions, axis=0).max(), random.integers(0, 4, (count, 1)) / 4
    targets, aside = a + share * (b - a), random.normal(size=(count, 3)) * size
    axes = np.eye(3)[random.integers(3, size=count)] * size
    starts = [aside, aside * 1e6, aside * 1e-6, axes, (c - b) * 5 + aside * 1e-9]
    origins = np.concatenate([targets + offset for offset in starts])
    return origins, np.tile(targets, (len(starts), 1)) - origins


@pytest.fixture(params=["plain", "far", "tiny", "instanced", "moving", "edited"])
def scene(request, cli):
    others = [sphere([1, 0.5, 0], 0.6), floor(translate=[0, -0.7, 0]), CUBE | {"scale": 0.4}]
    subject = ball(6) | {"name": "subject", **TILTED}
    match request.param:
        case "far":
            return load({"translate": [3e7, -1e7, 0.1], "children": [subject, *others]})
        case "tiny":
            return load({"scale": 1e-9, "children": [subject, *others]})
        case "instanced":
            return load(*instanced_balls(cli, {"name": "subject", "translate": [9, 0.1, 0], **TILTED}))
        case "moving":
            return load(subject | {"keyframes": keys("translate", [0.1, 0, 0], [1, 0, 0])}, image={"shutter": 0.5})
        case "edited":
            scene = load(*others, subject | {"rotate": 5})
            for degrees in (10, 70):
                scene.nearest([0, 0, 0])
                scene.move_object("subject", rotate=turn([1, 1, 0], degrees))
            return scene
    return load(subject, *others)


def test_the_bvh_gives_the_answers_of_trying_everything(scene):
    rays = hard_rays(scene, "subject")
    points = np.concatenate([rays[0], rays[0] + rays[1]])[::4]
    ours = scene.trace(*rays), scene.trace_all(*rays), scene.nearest(points), scene.trace(*rays, cull_backfaces=True)
    assert ours[0].hit.mean() > 0.6
    # Ranges that end just at a hit, and just before it.
    for limits in (ours[0].t, np.nextafter(ours[0].t, 0), ours[0].t * 1.001):
        assert np.array_equal(scene.occluded(*rays, limits), ours[0].hit & (ours[0].t <= limits))
    assert_same(scene.trace(*rays, isa="portable"), ours[0])
    assert_same(scene.nearest(points, isa="portable"), ours[2])
    assert_same(scene.trace(*rays, accel="exact"), ours[0])
    assert_same(scene.trace_all(*rays, accel="exact"), ours[1])
    assert_same(scene.nearest(points, accel="exact"), ours[2])
    assert_same(scene.trace(*rays, cull_backfaces=True, accel="brute"), ours[3])


def test_every_crossing_of_a_closed_mesh_counts_once():
    scene = load(ball(6) | {"name": "ball", **TILTED})
    positions, triangles = scene.mesh("ball")
    for origins, directions in ((0, positions), (-2 * positions, positions), (0, positions[triangles[:, :2]].sum(1))):
        crossings = scene.trace_all(np.zeros(3) + origins, directions)
        counts = np.bincount(crossings.ray)
        assert (counts == (2 if np.any(origins) else 1)).all()
        assert np.array_equal(crossings.t[np.cumsum(counts) - counts], scene.trace(np.zeros(3) + origins, directions).t)


def test_entries_and_exits_balance_on_a_lattice_of_rays():
    steps = [CUBE | {"translate": [2 * i, i, 0], "scale": [1, 1 + i, 1]} for i in range(3)]
    scene = load(*steps)
    directions = np.array(list(itertools.product((-2, -1, 1, 3), repeat=3)))
    targets = np.array(list(itertools.product(range(-1, 6), range(-1, 4), (-1, 0, 1))))[:, None]
    crossings = scene.trace_all(targets - 20 * directions, directions)
    assert len(crossings.t) > 10_000
    for i in range(3):
        own = crossings.object == i
        assert not np.bincount(crossings.ray[own], 2.0 * crossings.front[own] - 1).any()
        assert np.bincount(crossings.ray[own]).max() == 2  # Each is convex.


@pytest.mark.parametrize("x", [0, 0.3, 1])
def test_surfaces_that_coincide_each_count(cli, x):
    one_mesh = CUBE | {
        "positions": np.vstack([CORNERS, CORNERS + np.array([0, 0, 2])]),
        "triangles": np.vstack([OUTWARD, OUTWARD + 8]),
    }
    for objects in ([CUBE, CUBE | {"translate": [0, 0, 2]}], [one_mesh]):
        crossings = load(*objects).trace_all([x, 0, 5], [0, 0, -1])
        assert crossings.t.tolist() == [2, 4, 4, 6]
        assert crossings.front.sum() == 2
    (hits, none) = cli.trace({"objects": objects}, [[x, 0, 5, 0, 0, -1], [9, 0, 5, 0, 0, -1]], "--all")
    assert [hit["t"] for hit in hits["hits"]] == [2, 4, 4, 6]
    assert none == {"hits": []}


def test_all_hits_take_limits_round_shapes_and_boundaries():
    scene = load(sphere(), quad([1, 0, -3]), floor(translate=[0, -9, 0]))
    crossings = scene.trace_all(
        [[0, 0, 5], [7, 7, 7], [0, 0, 5]], [[0, 0, -1], [0, 1, 0], [0, 0, -1]], [0, 0, 4], [9, 9, 6]
    )
    assert (crossings.ray.tolist(), crossings.t.tolist()) == ([0, 0, 0, 2], [4, 6, 8, 6])
    assert scene.trace_all([0, 0, 5], [0, 0, -1], cull_backfaces=True).t.tolist() == [4, 8]
    assert scene.trace_all(np.empty((0, 3)), [0, 0, 1]).position.shape == (0, 3)


def test_distances_to_a_turned_box_and_round_shapes_follow_their_formulas():
    points = np.random.default_rng(2).uniform(-3, 3, (5000, 3))
    half = np.array([1, 0.5, 2])
    scene = load(
        CUBE | {"name": "box", "scale": half * [-1, 1, 1], "rotate": turn([1, 2, 3], 37), "translate": [0.2, 0, 0]}
    )
    pose = scene.pose("box")
    beyond = abs((points - pose[:3, 3]) @ (pose[:3, :3] / half)) - half
    expected = np.linalg.norm(np.maximum(beyond, 0), axis=1) + np.minimum(beyond.max(axis=1), 0)
    np.testing.assert_allclose(scene.signed_distance(points), expected, atol=1e-12)
    assert np.array_equal(scene.contains(points), expected < 0)
    nearest = scene.nearest(points)
    np.testing.assert_allclose(np.linalg.norm(nearest.position - points, axis=1), abs(expected), atol=1e-12)

    both = load(sphere([0, 1, 0]), floor(translate=[0, -2, 0]))
    to_ball, to_floor = np.linalg.norm(points - [0, 1, 0], axis=1) - 1, points[:, 1] + 2
    np.testing.assert_allclose(both.signed_distance(points), np.minimum(to_ball, to_floor), atol=1e-12)
    assert np.array_equal(both.nearest(points).object, abs(to_floor) < abs(to_ball))


def winding_numbers(positions, triangles, points):
    a, b, c = (positions[triangles][:, None] - points[:, None]).transpose(2, 0, 1, 3)
    a, b, c = (v / np.linalg.norm(v, axis=-1, keepdims=True) for v in (a, b, c))
    return np.arctan2((a * np.cross(b, c)).sum(-1), 1 + (a * b + b * c + c * a).sum(-1)).sum(0) / (2 * np.pi)


def with_holes(share):
    mesh = ball()
    return mesh | {"triangles": np.array(mesh["triangles"])[np.random.default_rng(3).random(528) > share]}


@pytest.mark.parametrize(
    "shape",
    [
        with_holes(0.02),
        with_holes(0.3),
        CUBE | {"triangles": OUTWARD[2:]},
        CUBE | {"triangles": OUTWARD[:, ::-1]},
        {"shape": "sphere", "z": [-0.6, 0.8], "degrees": 300},
        {"shape": "cylinder", "z": [-2, 2]},
    ],
)
def test_inside_is_a_winding_number_beyond_a_half(shape):
    scene = load(shape | {"name": "open", **TILTED})
    points = np.random.default_rng(4).uniform(-1.2, 1.2, (500, 3)) @ scene.pose("open")[:3, :3].T
    numbers = abs(winding_numbers(*scene.mesh("open"), points))
    is_clear = (abs(numbers - 0.5) > 0.03) & (scene.nearest(points).distance > 0.01)
    assert 40 < (numbers[is_clear] > 0.5).sum() < 400
    assert np.array_equal(scene.contains(points)[is_clear], numbers[is_clear] > 0.5)


def test_pieces_enclose_together_and_a_sheet_encloses_nothing():
    points = np.random.default_rng(5).uniform(-1.5, 1.5, (50_000, 3))
    sides = [CUBE | {"triangles": OUTWARD[i : i + 2]} for i in range(0, 12, 2)]
    assert np.array_equal(load(*sides).contains(points), abs(points).max(axis=1) < 1)
    lids = [{"shape": "disk", "translate": [0, 0, z], "scale": [1, 1, z]} for z in (-1, 1)]
    in_can = (np.hypot(*points.T[:2]) < 1) & (abs(points[:, 2]) < 1)
    assert np.array_equal(load({"shape": "cylinder"}, *lids).contains(points), in_can)
    assert not load(quad(half_side=1000)).contains(points).any()
    on_sheet = load(quad([0, 0, -1], 1000), with_holes(0.02)).contains(points)
    assert on_sheet[np.linalg.norm(points, axis=1) < 0.9].all()


def test_a_model_has_no_ground_for_queries(cli):
    scene = glimt.load(cli.write("cube.obj", as_obj(CUBE)))
    scene.render(size=(4, 4), spp=1)
    for options in ({"size": (4, 4)}, {}):
        assert scene.signed_distance([0, -3, 0], **options) == 2
        assert not scene.occluded([5, 5, 5], [0, -1, 0], **options)


def test_meshes_and_poses_are_in_the_world():
    child = CUBE | {"name": "child", "translate": [0, 1, 0], "keyframes": keys("scale", 1, 3)}
    scene = load(
        {"name": "group", "translate": [5, 0, 0], "rotate": 90, "children": [child, quad()]}, floor(name="floor")
    )
    assert scene.pose("group").tolist() == [[0, 0, 1, 5], [0, 1, 0, 0], [-1, 0, 0, 0], [0, 0, 0, 1]]
    assert scene.pose("child", at=0.5).tolist() == [[0, 0, 2, 5], [0, 2, 0, 1], [-2, 0, 0, 0], [0, 0, 0, 1]]
    positions, triangles = scene.mesh("child")
    assert np.array_equal(positions, CORNERS[:, ::-1] * [1, 1, -1] + [5, 1, 0])
    assert np.array_equal(triangles, OUTWARD)
    assert len(scene.mesh("group")[1]) == 14
    with pytest.raises(glimt.InputError, match="unbounded plane"):
        scene.mesh("floor")
    with pytest.raises(glimt.InputError, match='did you mean "child"'):
        scene.pose("chold")


def test_bad_points_are_named_and_an_empty_scene_has_nothing_near():
    scene, points = load(CUBE), np.zeros((70_000, 3))
    points[[66_000, 69_000], 1] = np.nan
    for query in (scene.nearest, scene.contains, scene.signed_distance):
        with pytest.raises(glimt.InputError, match="point 66000: it is not finite"):
            query(points)
    with pytest.raises(glimt.InputError, match="ray 0: tmax is not a number"):
        scene.occluded([0, 0, 0], [0, 0, 1], np.nan)
    assert scene.signed_distance([[[0, 0, 0]]]).tolist() == [[-1]]
    nothing = load().nearest([1, 2, 3])
    assert (nothing.distance, nothing.object, load().contains([1, 2, 3])) == (np.inf, -1, False)
