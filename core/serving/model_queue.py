"""One thread that does heavy work for all the others, in the order in which they ask.

Two searches at once would only slow each other, and each new thread that runs torch starts thread
pools and buffers of its own.
"""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import ParamSpec, TypeVar

from ..errors import BusyError

MAX_WAITING = 64

P = ParamSpec("P")
T = TypeVar("T")

_worker = ThreadPoolExecutor(1, "model-queue")
_places = threading.BoundedSemaphore(MAX_WAITING)


def in_turn(work: Callable[P, T]) -> Callable[P, T]:
    """Make `work` wait for its turn. It must not call anything else that does."""

    @wraps(work)
    def wait(*args: P.args, **kwargs: P.kwargs) -> T:
        if not _places.acquire(blocking=False):
            raise BusyError("Too many people are waiting for the model. Try again in a minute.")
        try:
            return _worker.submit(work, *args, **kwargs).result()
        finally:
            _places.release()

    return wait
