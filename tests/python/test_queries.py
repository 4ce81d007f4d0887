"""trace, pick, project and info on whole arrays."""

import numpy as np
import pytest

import glimt
from support import ROOT, calibrated, film, keys, sphere

BALL = {
    "image": film(40, 30, spp=1),
    "camera": calibrated(50, 60, 19.5, 14.5, position=[0, 0, 5]),
    "objects": [sphere(id=8)],
}


def test_many_rays_meet_a_sphere_where_arithmetic_says():
    xy = np.random.default_rng(0).uniform(-1.2, 1.2, (600_000, 2))  # More than are traced at a time.
    xy = xy[abs(np.hypot(*xy.T) - 1) > 1e-3]
    hits = glimt.load(BALL).trace(np.insert(xy, 2, 3, axis=1), [0, 0, -2])
    inside = np.hypot(*xy.T) < 1
    z = np.sqrt(1 - (xy[inside] ** 2).sum(1))
    assert np.array_equal(hits.hit, inside)
    assert np.array_equal(hits.front, inside)
    np.testing.assert_allclose(hits.t[inside], (3 - z) / 2, atol=1e-9)
    np.testing.assert_allclose(hits.position[inside], np.column_stack([xy[inside], z]), atol=1e-9)
    np.testing.assert_allclose(hits.normal[inside], hits.position[inside], atol=1e-9)
    assert np.array_equal(hits.id, 8 * inside)
    assert np.array_equal(hits.object, inside - 1)
    assert np.isposinf(hits.t[~inside]).all()
    assert np.isnan(hits.position[~inside]).all()


@pytest.mark.parametrize("path", ["scenes/showcase.json", "scenes/assets/knot.obj"])
def test_the_answers_are_the_commands_and_never_see_the_studio(cli, path):
    random = np.random.default_rng(1)
    origins, directions = random.normal([0, 1, 0], 0.6, (300, 3)), random.normal(size=(300, 3))
    scene = glimt.load(ROOT / path)
    scene.render(size=(8, 8), spp=1)
    hits = scene.trace(origins, directions)
    assert 30 < hits.hit.sum() < 300
    for i, answer in enumerate(cli.trace(ROOT / path, np.hstack([origins, directions]))):
        assert answer.pop("hit") == hits.hit[i]
        assert not answer or answer.pop("object") == scene.objects[hits.object[i]]
        assert answer == {key: getattr(hits, key)[i].tolist() for key in answer}
    assert scene.pick([41.5, 30], size=(80, 60)).t == cli.ask("pick", ROOT / path, 41.5, 30, "--size", "80x60").get(
        "t", np.inf
    )
    assert scene.project([0.1, 1, 0]).pixel.tolist() == cli.ask("project", ROOT / path, 0.1, 1, 0)["pixel"]
    assert scene.info(size=(80, 60)) == cli.ask("info", ROOT / path, "--json", "--size", "80x60")


def test_limits_culling_and_moments():
    scene = glimt.load({"objects": [sphere(keyframes=keys("translate", [0, 0, 0], [0, 0, -4]))]})
    ray = [0, 0, 5], [0, 0, -1]
    assert scene.trace(*ray, t_min=[0, 4.5, 6.5, 0], t_max=[9, 9, 9, 3]).t.tolist() == [4, 6, np.inf, np.inf]
    assert not scene.trace(*ray, t_min=4.5, cull_backfaces=np.True_).hit
    assert [scene.trace(*ray, at=0.5).t, scene.trace(*ray, frame=6).t, scene.trace(*ray).t] == [6, 5, 4]


def test_pick_and_project_undo_each_other_in_the_shape_of_the_image():
    scene = glimt.load(BALL)
    centres = np.dstack(np.meshgrid(np.arange(40), np.arange(30))) + 0.5
    hits = scene.pick(centres)
    seen = scene.project(hits.position)
    assert hits.position.shape == (30, 40, 3)
    assert np.array_equal(hits.id, scene.render(passes=["id"], env=np.ones((1, 1)))["id"])
    assert np.array_equal(seen.visible, hits.hit)
    np.testing.assert_allclose(seen.pixel[hits.hit], centres[hits.hit], atol=1e-9)

    seen = scene.project([[0.5, 0.5, -5], [2, 0, 0.1], [9, 0, 0], [0, 0, 6]])
    np.testing.assert_allclose(seen.pixel[0], [20 + 50 * 0.05, 15 - 60 * 0.05])
    assert seen.depth.tolist() == [10, 4.9, 5, -1]
    assert seen.in_frame.tolist() == [True, False, False, False]
    assert not seen.visible.any()
    assert np.isnan(seen.pixel[3]).all()


def test_no_rays_give_no_hits():
    assert glimt.load(BALL).trace(np.empty((0, 3)), np.empty((0, 3))).position.shape == (0, 3)


def test_the_first_bad_ray_is_named():
    scene, directions = glimt.load(BALL), np.ones((600_000, 3))
    directions[[550_000, 599_000]] = 0
    with pytest.raises(glimt.InputError, match="ray 550000: the direction is zero"):
        scene.trace([0, 0, 5], directions)
    with pytest.raises(ValueError, match=r"origins must have 3 numbers along its last axis, but its shape is \(3, 5\)"):
        scene.trace(np.zeros((3, 5)), [0, 0, 1])
    with pytest.raises(ValueError, match="cannot be broadcast"):
        scene.trace(np.zeros((4, 3)), np.ones((5, 3)))
