"""Rendering on a Dask cluster, from the client's side. See docs/clusters.md."""

from __future__ import annotations

import hashlib
import math
import operator
import os
import shlex
import signal
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec
from threading import Timer
from typing import TYPE_CHECKING, Any, Unpack, overload

from glimt import _core, _worker
from glimt._dispatch import results_of
from glimt._errors import cluster_error, warn
from glimt._image import Image, rendered
from glimt._progress import Listener, listening

if TYPE_CHECKING:
    from dask.typing import Key
    from distributed import Client

    from glimt._options import Options
    from glimt._scene import Scene

# Enough for a fast worker to take over from a slow one, and for little to be lost with one that dies.
TASKS_PER_WORKER = 16
# Every shard traces all light paths. This limits their sum over a picture's shards, for each camera sample.
MOST_LIGHT_PATHS = 0.1
# A checkpoint keeps only whole shards, so it is worth about twice the work to have more of them.
MOST_LIGHT_PATHS_WITH_CHECKPOINT = 1.0


@overload
def render_distributed(
    scene: Scene,
    client: Client,
    *,
    cameras: None = None,
    frames: None = None,
    progress: bool | Listener = True,
    **options: Unpack[Options],
) -> Image: ...
@overload
def render_distributed(
    scene: Scene,
    client: Client,
    *,
    cameras: Iterable[str],
    frames: Iterable[int] | None = None,
    progress: bool | Listener = True,
    **options: Unpack[Options],
) -> list[Image]: ...
@overload
def render_distributed(
    scene: Scene,
    client: Client,
    *,
    cameras: None = None,
    frames: Iterable[int],
    progress: bool | Listener = True,
    **options: Unpack[Options],
) -> list[Image]: ...
def render_distributed(
    scene: Scene,
    client: Client,
    *,
    cameras: Iterable[str] | None = None,
    frames: Iterable[int] | None = None,
    progress: bool | Listener = True,
    **options: Unpack[Options],
) -> Image | list[Image]:
    """What `scene.render(**options)` gives, to the bit, but rendered by the client's workers.

    With `cameras` or `frames` it gives a list of images: each frame of the first camera, then of the next.
    """
    batch = _batch(cameras, frames)
    images = dict(_images(scene, client, batch, progress, options))
    return images[0] if cameras is None and frames is None else [images[index] for index in range(len(batch))]


def render_as_completed(
    scene: Scene,
    client: Client,
    *,
    cameras: Iterable[str] | None = None,
    frames: Iterable[int] | None = None,
    progress: bool | Listener = True,
    **options: Unpack[Options],
) -> Iterator[tuple[str | None, int | None, Image]]:
    """The same batch as (camera, frame, image), as each is done, so that they need not all fit in memory."""
    batch = _batch(cameras, frames)
    with closing(_images(scene, client, batch, progress, options)) as images:
        for index, image in images:
            yield *batch[index], image


def render_for_command(
    coordinator: _core.Coordinator,
    scheduler: str,
    workers: int,
    threads: int,
    progress: Listener,
    finish: Callable[[int, list[list[bytes]]], None],
) -> None:
    """Does the work of the command's --scheduler and --workers."""
    install = f"run: {shlex.quote(sys.executable)} -m pip install 'distributed>=2026.11' cryptography"
    if not find_spec("distributed"):
        raise cluster_error("Dask is not installed", install)
    if workers and not find_spec("cryptography"):
        raise cluster_error("--workers needs cryptography, to keep other users out of its cluster", install)
    from distributed import Client

    # Until now a signal ended the command at once. From here on the scene must first be taken off the scheduler.
    _interrupt_on_signals()
    with ExitStack() as stack:
        client = stack.enter_context(_local_client(workers, threads) if workers else Client(scheduler))
        for index, results in stack.enter_context(closing(_render_shards(coordinator, client, progress))):
            finish(index, results)


def _interrupt_on_signals() -> None:
    """Makes signals raise KeyboardInterrupt. Python drops one that is raised in a finaliser, so that is sent again."""

    def on_unraisable(event: sys.UnraisableHookArgs) -> None:
        if event.exc_type is KeyboardInterrupt:
            Timer(0.01, os.kill, (os.getpid(), signal.SIGINT)).start()
        else:
            sys.__unraisablehook__(event)

    sys.unraisablehook = on_unraisable
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)


@contextmanager
def _local_client(workers: int, threads: int) -> Iterator[Client]:
    """Every user of the machine can reach a port on loopback, so the cluster takes only its own temporary TLS keys."""
    import dask.config
    from dask.system import CPU_COUNT  # Those that affinity and a container's quota leave to this process.
    from distributed import Client, LocalCluster

    with (
        dask.config.set({"distributed.scheduler.http.routes": [], "distributed.worker.http.routes": []}),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=threads or max(CPU_COUNT // workers, 1),
            host="127.0.0.1",
            security=True,
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            # A terminal sends Ctrl-C to the workers too, but it is this process that closes them.
            preload=["import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)"],
            silence_logs="CRITICAL",
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def _batch(cameras: Iterable[str] | None, frames: Iterable[int] | None) -> list[_core.BatchItem]:
    if isinstance(cameras, str):
        raise TypeError(f"cameras must be a list of names; for one, give camera={cameras!r}")
    numbers: list[int | None] = [None] if frames is None else [operator.index(frame) for frame in frames]
    return [(name, number) for name in ([None] if cameras is None else cameras) for number in numbers]


def _images(
    scene: Scene, client: Client, batch: list[_core.BatchItem], progress: bool | Listener, options: Options
) -> Generator[tuple[int, Image]]:
    if not batch:
        return
    with scene._locked as core:
        coordinator = _core.Coordinator.of(
            core, core.options("render_distributed()", {**options, **_keywords_of(batch[0])}, warn), batch
        )
        origins = [scene._origin({**options, **_keywords_of(item)}) for item in batch]
    with closing(coordinator), closing(_render_shards(coordinator, client, progress)) as finished:
        for index, results in finished:
            yield index, rendered(coordinator.merge(results, warn), origins[index])


def _keywords_of(item: _core.BatchItem) -> dict[str, object]:
    return {key: value for key, value in zip(("camera", "frame"), item, strict=True) if value is not None}


def _render_shards(
    coordinator: _core.Coordinator, client: Client, progress: bool | Listener
) -> Generator[tuple[int, list[list[bytes]]]]:
    """Each picture's index and the results of its shards, once they are all there."""
    if client.asynchronous:
        raise cluster_error("the client is asynchronous", "give one that was made with asynchronous=False")
    batch = coordinator.batch()
    workers = max(_count_workers(client), 1)
    with _published(client, coordinator) as job, listening(progress) as listener:
        shards = _shards(coordinator, client, job, workers)
        tasks = [(item, *shard) for item in batch for shard in shards]
        gathered: dict[int, list[list[bytes]]] = {}
        with closing(results_of(client, _worker.render_shard, tasks, job)) as results:
            for done, (task, result) in enumerate(results, 1):
                coordinator.keep(result, warn)
                index = task // len(shards)
                listener(done / len(tasks))
                gathered.setdefault(index, []).append(result)
                if len(gathered[index]) == len(shards):
                    yield index, gathered.pop(index)


def _shards(coordinator: _core.Coordinator, client: Client, job: _worker.Job, workers: int) -> list[tuple[int, int]]:
    """The shards to render of each picture. The more light paths the first picture has, the fewer there are."""
    batch = coordinator.batch()

    def shards_for(tasks: int) -> list[tuple[int, int]]:
        return coordinator.shards(math.ceil(tasks / len(batch)))

    if shards_for(workers) == shards_for(workers * TASKS_PER_WORKER):
        return shards_for(workers)
    # Each worker must load and train anyway, so all are asked.
    with closing(results_of(client, _worker.light_paths_per_sample, batch[:1] * workers, job)) as answers:
        _, rate = next(answers)
    workers = max(_count_workers(client), 1)  # Others may have joined during the training.
    most = MOST_LIGHT_PATHS_WITH_CHECKPOINT if coordinator.has_checkpoint() else MOST_LIGHT_PATHS
    return shards_for(workers * tasks_for_each(workers, rate, most))


def tasks_for_each(workers: int, light_paths_per_sample: float, most: float = MOST_LIGHT_PATHS) -> int:
    counts = range(1, TASKS_PER_WORKER + 1)
    return max((count for count in counts if count * workers * light_paths_per_sample <= most), default=1)


def _count_workers(client: Client) -> int:
    """Raises ClusterError unless they all have this version of glimt."""

    def installed() -> str:  # A local function travels whole, so it runs where glimt is missing too.
        try:
            import glimt
        except ImportError:
            return "no glimt"
        return f"glimt {glimt.__version__}"

    versions: dict[str, Any] = client.run(installed, on_error="ignore")
    _worker.check_versions(_core.version, versions)
    return len(versions)


@contextmanager
def _published(client: Client, coordinator: _core.Coordinator) -> Iterator[_worker.Job]:
    """Keeps the pieces of the scene on the scheduler, where a worker that lacks any finds it, even after a restart."""
    job_id = os.urandom(8).hex()
    pieces: dict[Key, bytes] = {}

    def digests_of(chunks: list[bytes]) -> str:
        digests = [hashlib.sha256(piece).hexdigest() for piece in chunks]
        pieces.update(
            (_worker.dataset_name(job_id, digest), piece) for digest, piece in zip(digests, chunks, strict=True)
        )
        return " ".join(digests)

    job = _worker.Job(
        _core.version, job_id, digests_of(coordinator.take_scene()), digests_of(coordinator.take_options())
    )
    names = list(pieces)
    try:
        client.publish_dataset(pieces)
        pieces.clear()
        yield job
    finally:
        if client.status == "running":
            client.unpublish_dataset(names)
            client.run(_worker.end_job, job_id, on_error="ignore")
