"""Working on two problems at a time."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_CHUNK = 64  # items that are handed out together, so that results do not pile up


def in_parallel(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """`map`, on two threads where there are two cores; NumPy's products then run side by side."""
    from threadpoolctl import threadpool_limits

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    context = copy_context()  # it says whose parts the threads must load

    def work_in_context(item: T) -> R:
        return context.copy().run(work, item)

    with threadpool_limits(1), ThreadPoolExecutor(min(2, cores or 1)) as threads:
        for start in range(0, len(items), _CHUNK):
            yield from threads.map(work_in_context, items[start : start + _CHUNK])
