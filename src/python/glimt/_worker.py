"""Rendering on a Dask cluster, from a worker's side."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from glimt import _core
from glimt._errors import cluster_error

# Two, so that clients whose tasks take turns do not make it load and load again.
JOBS_KEPT = 2

Task: TypeAlias = "tuple[_core.BatchItem, int, int]"


class Job(NamedTuple):
    """What all the tasks of a job share. The scene and the options are the SHA-256 of each of their pieces."""

    version: str
    id: str
    scene: str
    options: str


class Loaded(NamedTuple):
    renderer: _core.Worker
    job: Job


_lock = threading.Lock()
_jobs: dict[str, Loaded] = {}  # The one that was used last is last.
_ended: deque[str] = deque(maxlen=64)  # Their cancelled tasks may still be waiting for the lock.


def dataset_name(job_id: str, digest: str) -> str:
    return f"glimt-{job_id}-{digest}"


def check_versions(version: str, workers: dict[str, str]) -> None:
    unlike = [f"{address} has {theirs}" for address, theirs in workers.items() if theirs != f"glimt {version}"]
    if unlike:
        raise cluster_error(
            f"the client has glimt {version}, but the worker at {', and '.join(unlike[:4])}",
            "install the same version everywhere, since another may give other pixels",
        )


def light_paths_per_sample(item: _core.BatchItem, job: Job) -> float:
    with _renderer_for(job) as renderer:
        return renderer.light_paths_per_sample(item)


def render_shard(task: Task, job: Job) -> list[bytes]:
    with _renderer_for(job) as renderer:
        return renderer.render_shard(*task)


@contextmanager
def _renderer_for(job: Job) -> Iterator[_core.Worker]:
    """A worker's tasks take turns, and each uses all its threads, so that it holds a job's scene only once."""
    from distributed import get_worker

    worker = get_worker()
    check_versions(job.version, {worker.address: f"glimt {_core.version}"})  # It may have joined late.
    with _lock:
        if job.id in _ended:
            raise cluster_error("the job has ended", "run it again")
        loaded = _jobs.pop(job.id, None)
        if loaded is None:
            for oldest in list(_jobs)[: 1 - JOBS_KEPT]:
                _jobs.pop(oldest, None)
            loaded = Loaded(_core.Worker.of(_fetch(job, job.scene)), job)
            loaded.renderer.set_options(_fetch(job, job.options), worker.state.nthreads)
            worker.log_event("glimt", {"action": "load"})
        _jobs[job.id] = loaded
        if job.id in _ended:  # It has ended meanwhile.
            _jobs.pop(job.id, None)
        yield loaded.renderer


def end_job(job_id: str) -> None:
    """Frees the job's scene, as soon as no task is using it. It must not block the worker's event loop."""
    _ended.append(job_id)
    _jobs.pop(job_id, None)


def _fetch(job: Job, digests: str) -> list[bytes]:
    """The pieces, from the worker's own folder or else the scheduler. Those of no running job are then dropped."""
    from pathlib import Path

    from distributed import get_client, get_worker

    worker = get_worker()
    folder = Path(worker.local_directory, "glimt")
    folder.mkdir(exist_ok=True)
    held = {file.name for file in folder.iterdir()}
    if lacking := sorted(set(digests.split()) - held):
        pieces = get_client().get_dataset([dataset_name(job.id, digest) for digest in lacking])
        for digest, piece in zip(lacking, pieces, strict=True):
            (folder / "unfinished").write_bytes(piece)
            (folder / "unfinished").rename(folder / digest)
        worker.log_event("glimt", {"action": "fetch", "bytes": sum(map(len, pieces))})
    running = [job, *(loaded.job for loaded in list(_jobs.values()))]
    wanted = " ".join(f"{each.scene} {each.options}" for each in running)
    for name in held - set(wanted.split()):
        (folder / name).unlink(missing_ok=True)
    return [(folder / digest).read_bytes() for digest in digests.split()]
