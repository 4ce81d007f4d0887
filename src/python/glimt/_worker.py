"""Rendering on a Dask cluster, from a worker's side."""

from __future__ import annotations

import threading
from typing import NamedTuple

from glimt import _core
from glimt._errors import cluster_error

# Two, so that clients whose tasks take turns do not make it load and load again.
SCENES_KEPT = 2


class Order(NamedTuple):
    """What all the tasks of a job share. The scene and the options are the SHA-256 of each of their pieces."""

    version: str
    job: str
    scene: str
    options: str


class Loaded(NamedTuple):
    renderer: _core.Worker
    options: str


_lock = threading.Lock()
_scenes: dict[str, Loaded] = {}  # The one that was used last is last.


def dataset_name(job: str, digest: str) -> str:
    return f"glimt-{job}-{digest}"


def check_versions(version: str, workers: dict[str, str]) -> None:
    unlike = [f"{address} has {theirs}" for address, theirs in workers.items() if theirs != f"glimt {version}"]
    if unlike:
        raise cluster_error(
            f"the client has glimt {version}, but the worker at {', and '.join(unlike[:4])}",
            "install the same version everywhere, since another may give other pixels",
        )


def render_shard(work: tuple[_core.BatchItem, int, int], order: Order) -> list[bytes]:
    """A worker's tasks take turns, and each uses all its threads, so that it holds the scene only once."""
    from distributed import get_worker

    worker = get_worker()
    check_versions(order.version, {worker.address: f"glimt {_core.version}"})  # It may have joined late.
    with _lock:
        loaded = _scenes.pop(order.scene, None)
        if loaded is None:
            while len(_scenes) >= SCENES_KEPT:
                del _scenes[next(iter(_scenes))]
            loaded = Loaded(_core.Worker.of(_fetch(order, order.scene)), "")
            worker.log_event("glimt", {"action": "load"})
        if loaded.options != order.options:
            loaded.renderer.set_options(_fetch(order, order.options), worker.state.nthreads)
        _scenes[order.scene] = Loaded(loaded.renderer, order.options)
        return loaded.renderer.render_shard(*work)


def _fetch(order: Order, digests: str) -> list[bytes]:
    """The pieces, from the worker's own folder or else from the scheduler. Those of no kept scene are then dropped."""
    from pathlib import Path

    from distributed import get_client, get_worker

    worker = get_worker()
    folder = Path(worker.local_directory, "glimt")
    folder.mkdir(exist_ok=True)
    held = {file.name for file in folder.iterdir()}
    if lacking := sorted(set(digests.split()) - held):
        pieces = get_client().get_dataset([dataset_name(order.job, digest) for digest in lacking])
        for digest, piece in zip(lacking, pieces, strict=True):
            (folder / "unfinished").write_bytes(piece)
            (folder / "unfinished").rename(folder / digest)
        worker.log_event("glimt", {"action": "fetch", "bytes": sum(map(len, pieces))})
    wanted = " ".join([order.scene, order.options, *_scenes, *(loaded.options for loaded in _scenes.values())])
    for name in held - set(wanted.split()):
        (folder / name).unlink(missing_ok=True)
    return [(folder / digest).read_bytes() for digest in digests.split()]
