"""The bar that a long render shows."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from glimt._errors import keyword_error

Listener: TypeAlias = Callable[[float], object]
QUIET_SECONDS = 1.0


@contextmanager
def listening(progress: bool | Listener) -> Iterator[Listener]:
    """What to tell the share that is done: the caller's own function, or else a bar if one is wanted."""
    if callable(progress):
        yield progress
        return
    if progress not in (True, False, None):
        raise keyword_error("progress", progress, "True, False or a function that takes the share that is done")
    due = time.monotonic() + QUIET_SECONDS
    bar = None

    def show(done: float) -> None:
        nonlocal bar
        if bar is None:
            if not progress or done >= 1 or time.monotonic() < due:
                return
            from tqdm import tqdm

            is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
            bar = tqdm(
                total=1,
                initial=done,
                bar_format="rendering {percentage:3.0f}%|{bar:30}| {remaining} left",
                mininterval=0.1 if is_watched else 10,
                leave=False,
            )
        bar.update(max(done - bar.n, 0))

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()
