"""Hands out a job's tasks as the workers finish them.

Dask would give a worker a task for each of its threads, and count them all as running. But each uses every thread, so
they would wait in line on one worker while the others had nothing to do.
"""

from __future__ import annotations

import time
from collections import Counter, deque
from collections.abc import Callable, Generator
from concurrent import futures
from typing import TYPE_CHECKING, TypeVar

from glimt import _worker
from glimt._errors import cluster_error

if TYPE_CHECKING:
    from distributed import Client, Future

Task = TypeVar("Task")
Result = TypeVar("Result")

# One that runs, and one that is ready when that ends.
TASKS_IN_FLIGHT = 2
# How often the scheduler is asked which workers it has.
SECONDS_BETWEEN_LISTS = 0.5
# A poll is local. Dask's own ways of waiting have no timeout, or need the default client.
SECONDS_BETWEEN_POLLS = 0.005


def results_of(
    client: Client, function: Callable[[Task, _worker.Job], Result], work: list[Task], job: _worker.Job
) -> Generator[tuple[int, Result]]:
    """Each task's index and result, as it is done. Closing it cancels the rest."""
    waiting = deque(range(len(work)))
    pending: dict[Future[Result], tuple[int, str | None]] = {}
    loads: Counter[str | None] = Counter()

    def submit(index: int, worker: str | None) -> None:
        placement = {"workers": [worker], "allow_other_workers": True} if worker else {}
        future = client.submit(function, work[index], job, pure=False, **placement)
        pending[future] = index, worker
        loads[worker] += 1

    def take(future: Future[Result]) -> int:
        index, worker = pending.pop(future)
        loads[worker] -= 1
        return index

    # Dask logs a traceback if Ctrl-C arrives just as one of its calls begins, so they are made in other threads.
    executor = futures.ThreadPoolExecutor()
    # A result that is lost with its worker never arrives, so the loop goes on while one is fetched.
    fetches: dict[Future[Result], futures.Future[Result]] = {}
    workers: list[str | None] = []
    listed_at = -SECONDS_BETWEEN_LISTS
    try:
        while waiting or pending:
            if time.monotonic() - listed_at >= SECONDS_BETWEEN_LISTS:
                workers = [*executor.submit(client.nthreads).result()] or [None]  # None waits for the first.
                listed_at = time.monotonic()
                # Once a cluster has been empty, Dask starts no task that was meant for a worker that has gone.
                gone = {worker for worker in loads if worker and worker not in workers}
                for lost in [each for each, (_, own) in pending.items() if own in gone and not each.done()]:
                    lost.cancel()
                    fetches.pop(lost, None)
                    submit(take(lost), None)
            while waiting and loads[worker := min(workers, key=loads.__getitem__)] < TASKS_IN_FLIGHT:
                submit(waiting.popleft(), worker)
            if not fetches:
                future = next((each for each in pending if each.done()), None)
                if future is None:
                    time.sleep(SECONDS_BETWEEN_POLLS)
                    continue
                fetches[future] = executor.submit(future.result)
            if not futures.wait(fetches.values(), SECONDS_BETWEEN_POLLS).done:
                continue
            future, fetch = fetches.popitem()
            try:
                result = fetch.result()
            except futures.CancelledError as error:
                raise cluster_error(
                    f"the cluster dropped the job: {error}", "see that it is up, and run it again"
                ) from None
            future.release()
            yield take(future), result
    finally:
        executor.shutdown(wait=False)
        if pending and client.status == "running":
            client.cancel(list(pending))
