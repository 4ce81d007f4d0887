"""Measures two one-thread workers against one process of two threads, and the costs that limit a large cluster.

    PYTHONPATH=build/python build/venv/bin/python bench/cluster.py ../shared/scenes/kitchen/scene.pbrt

Each pair has a new cluster and a newly loaded scene, so both sides pay for the BVH and training, and the workers for
the scene's journey too. Starting the cluster and reading the files are not timed. The sides take turns at going first.
"""

import argparse
import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import TypeVar

import numpy as np
from distributed import Client, LocalCluster

import glimt
from glimt import _cluster, _core

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


@contextmanager
def two_workers() -> Iterator[Client]:
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster) as client,
    ):
        yield client


def print_pair(path: Path, spp: int, is_local_first: bool) -> float:
    scene = glimt.load(path)
    with two_workers() as client:
        sides: dict[bool, Callable[[], glimt.Image]] = {
            True: lambda: scene.render(spp=spp, threads=2, progress=False),
            False: lambda: glimt.render_distributed(scene, client, spp=spp, progress=False),
        }
        runs = {is_local: timed(sides[is_local]) for is_local in (is_local_first, not is_local_first)}
    (local, expected), (spread, image) = runs[True], runs[False]
    if not np.array_equal(image.color, expected.color):
        raise SystemExit("the pixels differ")
    print(f"one process {local:.1f} s\ttwo workers {spread:.1f} s\tshare of its speed {local / spread:.3f}", flush=True)
    return local / spread


def print_costs(path: Path, spp: int) -> None:
    """The steps of a job for a hundred workers, one at a time and on one thread."""
    core, item = glimt.load(path)._locked._core, (None, None)

    def coordinator(samples: int) -> _core.Coordinator:
        return _core.Coordinator.of(core, core.options("", {"spp": samples}, print), [item])

    packing, pieces = timed(lambda: coordinator(spp).take_scene())
    hashing, _ = timed(lambda: [hashlib.sha256(piece).digest() for piece in pieces])
    print(f"the scene\t{sum(map(len, pieces)) / 1e6:.0f} MB in {len(pieces)} pieces")
    print(f"client: pack and hash\t{packing + hashing:.2f} s")

    unpacking, worker = timed(lambda: _core.Worker.of(pieces))
    worker.set_options(coordinator(spp).take_options(), 1)
    training, rate = timed(lambda: worker.light_paths_per_sample(item))
    count = 100 * _cluster.tasks_for_each(100, rate)
    numbers = range(2, count, count // 40)
    share = np.mean([timed(lambda n=n: worker.render_shard(item, n, count))[0] for n in numbers])  # type: ignore[misc]
    print(f"worker: unpack, build and train\t{unpacking + training:.2f} s")
    print(f"light paths for each camera sample\t{rate:.3g}")
    print(f"worker: one shard of {count}\t{1000 * share:.0f} ms")
    idle, _ = timed(lambda: worker.render_shard(item, 1 << 16, 1 << 16))
    print(f"worker: a shard with no pixels\t{1000 * idle:.0f} ms")

    worker.set_options(coordinator(1).take_options(), 1)
    results = [worker.render_shard(item, number, count) for number in range(1, count + 1)]
    print(f"client: merge {count} shards\t{timed(lambda: coordinator(1).merge(results, print))[0] - packing:.2f} s")
    with two_workers() as client:
        scheduling, _ = timed(lambda: client.gather(client.map(abs, range(count))))
    print(f"Dask: {count} empty tasks\t{scheduling:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--spp", type=int, help="by default, what takes a minute")
    parser.add_argument("--pairs", type=int, default=3)
    options = parser.parse_args()
    spp = options.spp or 6 * glimt.load(options.scene).render(time=10, threads=2, progress=False).spp
    print(f"{spp} samples a pixel")
    shares = [print_pair(options.scene, spp, pair % 2 == 0) for pair in range(options.pairs)]
    if shares:
        print(f"median share\t{median(shares):.3f}")
    print_costs(options.scene, spp)


if __name__ == "__main__":
    main()
