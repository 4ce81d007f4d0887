"""Times the queries beside Open3D's RaycastingScene and embreex, and a move beside a load.

Run it with the module on the path, and with the packages open3d, embreex and trimesh. The programs take turns, and each
figure is the best of the rounds. Each program gets its arrays in the type that it works in.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import open3d
import trimesh
from embreex import mesh_construction, rtcore_scene
from numpy.typing import NDArray

import glimt

Job = Callable[[], object]


def bumpy_ball(subdivisions: int, phase: float = 0) -> tuple[NDArray[np.float32], NDArray[np.uint32]]:
    ball = trimesh.creation.icosphere(subdivisions)
    heights = 1 + 0.1 * np.sin(7 * ball.vertices + phase).prod(axis=1, keepdims=True)
    return (ball.vertices * heights).astype(np.float32), ball.faces.astype(np.uint32)


def seconds(job: Job) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def race(name: str, count: int, rounds: int, **jobs: Job) -> None:
    times = np.array([[seconds(job) for job in jobs.values()] for _ in range(rounds + 1)])[1:].min(axis=0)
    figures = [
        f"{who} {1e6 * each / count:.3g} µs ({each / times[0]:.2f}x)" for who, each in zip(jobs, times, strict=True)
    ]
    print(f"{name:24}", ", ".join(figures), flush=True)


def repeated(count: int, job: Job) -> Job:
    def run() -> None:
        for _ in range(count):
            job()

    return run


def race_queries(positions: NDArray[np.float32], triangles: NDArray[np.uint32], rounds: int) -> None:
    ours = glimt.load({"objects": [{"shape": "mesh", "positions": positions, "triangles": triangles}]})
    theirs = open3d.t.geometry.RaycastingScene()
    theirs.add_triangles(open3d.core.Tensor(positions), open3d.core.Tensor(triangles))
    embree = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(embree, positions, triangles.astype(np.int32))
    stepping = trimesh.ray.ray_pyembree.RayMeshIntersector(trimesh.Trimesh(positions, triangles, process=False))

    random, low, high = np.random.default_rng(0), positions.min(axis=0), positions.max(axis=0)
    middle, size = (low + high) / 2, np.linalg.norm(high - low)
    away = random.normal(size=(1_000_000, 3))
    starts = middle + size * away / np.linalg.norm(away, axis=1, keepdims=True)
    grid = np.dstack(np.meshgrid(*[np.linspace(-0.35, 0.35, 1000)] * 2, -1.0)).reshape(-1, 3)
    for kind, origins, directions in (
        ("random", starts, random.uniform(low, high, starts.shape) - starts),
        ("a camera's", np.tile(middle + np.array([0, 0, size]), (len(grid), 1)), grid),
    ):
        single = origins.astype(np.float32), directions.astype(np.float32)
        rays = open3d.core.Tensor(np.hstack(single))
        race(
            f"first hits, {kind}",
            len(origins),
            rounds,
            glimt=partial(ours.trace, origins, directions),
            open3d=partial(theirs.cast_rays, rays),
            embreex=partial(embree.run, *single, output=1),
        )
        race(
            f"occlusion, {kind}",
            len(origins),
            rounds,
            glimt=partial(ours.occluded, origins, directions),
            open3d=partial(theirs.test_occlusions, rays),
            embreex=partial(embree.run, *single, query="OCCLUDED"),
        )
        few = origins[::5].copy(), directions[::5].copy()
        race(
            f"all hits, {kind}",
            len(few[0]),
            rounds,
            glimt=partial(ours.trace_all, *few),
            open3d=partial(theirs.list_intersections, rays[::5].contiguous()),
            embreex=partial(stepping.intersects_id, *few, return_locations=True),
        )

    points = random.uniform(low, high, (100_000, 3))
    tensor = open3d.core.Tensor(points.astype(np.float32))
    race(
        "nearest points",
        len(points),
        rounds,
        glimt=partial(ours.nearest, points),
        open3d=partial(theirs.compute_closest_points, tensor),
    )
    race(
        "signed distance",
        len(points),
        rounds,
        glimt=partial(ours.signed_distance, points),
        open3d=partial(theirs.compute_signed_distance, tensor),
    )
    race(
        "inside",
        len(points),
        rounds,
        glimt=partial(ours.contains, points),
        open3d=partial(theirs.compute_occupancy, tensor),
    )

    ray = np.hstack([starts[:1], middle - starts[:1]])
    single_ray = ray.astype(np.float32)
    race(
        "one ray a call",
        10_000,
        rounds,
        glimt=repeated(10_000, partial(ours.trace, ray[0, :3], ray[0, 3:])),
        open3d=repeated(10_000, lambda: theirs.cast_rays(open3d.core.Tensor(single_ray))["t_hit"].numpy()),
        open3d_tensors=repeated(10_000, partial(theirs.cast_rays, open3d.core.Tensor(single_ray))),
    )


def time_edits(rounds: int) -> None:
    objects = []
    for i in range(20):
        positions, triangles = bumpy_ball(6, i)
        place = [3 * (i % 5), 3 * (i // 5), 0]
        objects.append(
            {"name": f"m{i}", "shape": "mesh", "positions": positions, "triangles": triangles, "translate": place}
        )
    source = {"camera": {"position": [6, 4.5, 20]}, "lights": [{"type": "environment"}], "objects": objects}
    asks: dict[str, Callable[[glimt.Scene], object]] = {
        "a ray": lambda scene: scene.trace([0, 0, 9], [0, 0, -1]),
        "a 16 x 12 picture": lambda scene: scene.render(size=(16, 12), spp=1, progress=False),
    }
    for name, ask in asks.items():
        scenes: list[glimt.Scene] = []

        def load(ask: Callable[[glimt.Scene], object] = ask, scenes: list[glimt.Scene] = scenes) -> None:
            scenes[:] = [glimt.load(source)]
            ask(scenes[0])

        whole = min(seconds(load) for _ in range(3))

        def share(edit: Callable[..., object], *arguments: Any, **keys: Any) -> float:
            return (seconds(partial(edit, *arguments, **keys)) + seconds(partial(ask, scene))) / whole  # noqa: B023

        scene = scenes[0]
        first = share(scene.move_object, "m0", rotate=10)
        moves = [share(scene.move_object, f"m{i}", rotate=40, translate=[i, 1, -3]) for i in range(1, 1 + 2 * rounds)]
        removed, added = share(scene.remove_object, "m10"), share(scene.add_object, **objects[10])
        print(
            f"then {name}: load {whole:.2f} s; first move {first:.0%}, later ones {np.median(moves):.1%} "
            f"(most {max(moves):.1%}), removal {removed:.1%}, addition {added:.1%}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh", nargs="?", help="a mesh file, in place of the bumpy ball of 327,680 triangles")
    parser.add_argument("--rounds", type=int, default=5, choices=range(1, 10))
    arguments = parser.parse_args()
    if arguments.mesh:
        mesh = trimesh.load_mesh(arguments.mesh)
        race_queries(mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32), arguments.rounds)
    else:
        race_queries(*bumpy_ball(7), arguments.rounds)
        time_edits(arguments.rounds)


if __name__ == "__main__":
    main()
