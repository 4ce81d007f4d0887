"""Outliers far from a model do not decide where its camera and its ground are."""

import numpy as np
import pytest

from meshes import as_obj, ball

BALL = ball(2)
POINTS, FACES = np.array(BALL["positions"]), np.array(BALL["triangles"])


def model(glimt, *extras):
    """The ball, and further triangles."""
    corners = np.reshape(extras, (-1, 3))
    faces = np.r_[FACES, len(POINTS) + np.arange(len(corners)).reshape(-1, 3)]
    return glimt.write("model.obj", as_obj({"positions": np.r_[POINTS, corners], "triangles": faces}))


def outlier(place, size):
    return np.add(place, size * np.eye(3))


def are_in_frame(glimt, name, *points):
    return all(glimt.ask("project", name, "--", *point)["in_frame"] for point in points)


@pytest.mark.parametrize(
    "outliers",
    [
        [outlier([5000, 0, 0], 0.01)],
        [outlier([0, -9, 0], 0.02)],
        [outlier([0, 0, -4000], 0.4)],
        [outlier([7, 7, 7], 0)],
        [outlier(place, 0.01) for place in 300 * np.r_[np.eye(3), -np.eye(3)]],
    ],
)
@pytest.mark.parametrize("flags", [(), ("--turntable", 8, "--at", 0)])
def test_the_picture_is_that_of_the_model_alone(glimt, outliers, flags):
    flags = ("--size", "24x18", "--spp", 16, *flags)
    alone = glimt.render(model(glimt), *flags)
    assert abs(glimt.render(model(glimt, *outliers), *flags) - alone).mean() < 0.01


@pytest.mark.parametrize(("scale", "distance"), [(1, 1000), (0.1, 30)])
def test_a_real_part_far_away_is_framed_too(glimt, scale, distance):
    name = model(glimt, *(POINTS[FACES] * scale + [distance, 0, 0]))
    assert are_in_frame(glimt, name, [0, 0, 0], [distance, 0, 0])


def test_so_is_the_tip_of_a_thin_mast(glimt):
    name = model(glimt, *([[0, y, 0], [1e-4, y, 0], [0, y + 1, 0]] for y in range(1, 40)))
    assert are_in_frame(glimt, name, [0, -1, 0], [0, 40, 0])
