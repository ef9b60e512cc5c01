"""Slow loads that go on when their visitor clicks away, and show every waiter the same progress."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from core.progress import Progress
from core.storage import workspace

from .progress import progress_bar

T = TypeVar("T")


@dataclass
class _Load:
    status: tuple[str, int, int] = ("Getting ready", 0, 1)
    outcome: Future[Any] = field(default_factory=Future)

    def report(self, task: str, done: int, total: int) -> None:
        self.status = task, done, total


_lock = threading.Lock()
_running: dict[Hashable, _Load] = {}


def wait_for(key: Hashable, work: Callable[[Progress], T]) -> T:
    """The result of `work`, which is started unless it is running under `key` already."""

    def run() -> None:
        try:
            load.outcome.set_result(work(load.report))
        except Exception as error:  # it is raised again on each page that waits
            load.outcome.set_exception(error)
        finally:
            with _lock:
                del _running[key]

    with _lock:
        is_new = key not in _running
        load = _running.setdefault(key, _Load())
    if is_new:
        threading.Thread(target=workspace.bound(run), daemon=True).start()
    with progress_bar() as progress:
        while not wait([load.outcome], timeout=0.15).done:
            progress(*load.status)
    return cast(T, load.outcome.result())
