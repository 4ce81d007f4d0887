"""Real Dask clusters on loopback, whose workers are processes."""

import subprocess
import sys

import dask
import numpy as np
import pytest
from distributed import Client, LocalCluster

from support import keys, lit_room, sphere


@pytest.fixture(scope="module")
def cluster():
    # Otherwise Dask gives up a worker that happens to be dead again 15 s after a test has killed it.
    with (
        dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            silence_logs="CRITICAL",
        ) as cluster,
    ):
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster) as client:
        client.wait_for_workers(2)
        yield client
        assert client.list_datasets() == ()


def animated_room():
    room = lit_room(24, 16, spp=4)
    room["cameras"] = [{"name": "far", **room.pop("camera")}, {"name": "near", "position": [0, 0, 2]}]
    room["objects"].append(sphere(radius=0.2, keyframes=keys("translate", [-0.5, 0, 0], [0.5, 0.3, 0], step=0.2)))
    return room


def assert_same(image, expected):
    assert np.array_equal(image.color, expected.color)
    assert image._repr_png_() == expected._repr_png_()
    assert (image.spp, image.cameras, image.ids, list(image.passes)) == (
        expected.spp,
        expected.cameras,
        expected.ids,
        list(expected.passes),
    )
    assert all(np.array_equal(image[name], expected[name]) for name in expected.passes)


def command(*words, **keys):
    return subprocess.Popen(
        [sys.executable, "-m", "glimt", *map(str, words)], stderr=subprocess.PIPE, text=True, **keys
    )


def finish(process, status=0):
    errors = process.communicate(timeout=300)[1]
    assert process.returncode == status, errors
    return errors
