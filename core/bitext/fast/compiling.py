"""Compiling loops with numba, and running them on every core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")


def compiled(function: Function) -> Function:
    """Compile a function when it is first called, and keep the machine code on disk.

    numba keeps it in `__pycache__`, or in the user's cache folder if the package is read-only. It
    notices changes to the function's own file alone, so settings from other files are arguments.
    """
    options: dict[str, Any] = {"nogil": True, "fastmath": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(function, cache=True, **options))
    except RuntimeError:  # no folder is writable, so each process compiles for itself
        return cast(Function, numba.njit(function, **options))


def cores() -> int:
    """How many cores to use: all that this process may, unless `NUMBA_NUM_THREADS` is set."""
    return int(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield `work(item)` for each item, in order. Only a few results wait in memory at a time.

    These are Python's threads. numba's own would end the process if two visitors used them at once.
    """
    with ThreadPoolExecutor(cores()) as threads:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(threads.submit(work, item))
            if len(waiting) > cores():
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
