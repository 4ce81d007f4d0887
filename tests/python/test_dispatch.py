"""Handing out tasks, to a stand-in for a client whose workers come and go at set steps."""

import threading
from types import SimpleNamespace

import pytest

from glimt import _dispatch


class Client:
    """Its worker is gone from the second list. The two tasks that it had never end, or never give their results."""

    status = "closed"

    def __init__(self, first_are_done):
        self.lists, self.first_are_done, self.is_over = 0, first_are_done, threading.Event()

    def nthreads(self):
        self.lists += 1
        assert self.lists < 1000, "it hangs"
        return {} if self.lists == 2 else {"worker": 1}

    def submit(self, _function, task, _job, **_keywords):
        is_lost = self.lists == 1
        return Future(
            done=lambda: not is_lost or (self.first_are_done and self.lists == 1),
            result=self.is_over.wait if is_lost else lambda: [task],
            cancel=lambda: None,
            release=lambda: None,
        )


class Future(SimpleNamespace):
    __hash__ = object.__hash__


@pytest.mark.parametrize("dies_during_fetch", [False, True])
def test_a_worker_that_comes_back_at_its_address_gets_work_again(monkeypatch, dies_during_fetch):
    monkeypatch.setattr(_dispatch, "SECONDS_BETWEEN_LISTS", 0)
    client = Client(dies_during_fetch)
    try:
        results = dict(_dispatch.results_of(client, None, list("abcdef"), None))
        assert results == {i: [x] for i, x in enumerate("abcdef")}
    finally:
        client.is_over.set()
