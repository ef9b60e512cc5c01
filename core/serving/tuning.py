"""Setting the process up to serve many people at once, on few cores and little memory."""

import ctypes
import gc
import os
import sys
import threading
import time
from contextlib import suppress
from functools import cache

from . import memory

SWEEP_SECONDS = 10
_BRIEF = 0.06  # seconds of processor time for one collection
_MALLOPT = {-8: 2, -3: 1 << 20, -1: 1 << 24}  # glibc's arenas, and its mmap and trim thresholds


@cache
def prepare() -> None:
    from threadpoolctl import threadpool_limits

    # Threads that share one product spin while they wait for a core that a page is using.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    threadpool_limits(1)
    # A search gives the interpreter up at each of its thousands of steps, and must get it back.
    sys.setswitchinterval(0.001)
    # Each run of a page has a new thread, and allocators hoard free memory for each thread.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if "pyarrow" in sys.modules:
        import pyarrow

        pyarrow.set_memory_pool(pyarrow.system_memory_pool())
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            for setting in _MALLOPT.items():
                ctypes.CDLL(None).mallopt(*setting)
    threading.Thread(target=_sweep, name="sweep", daemon=True).start()


def _sweep() -> None:
    """Free what finished pages left in cycles. Libraries and models are frozen out of the search,
    which would otherwise stop every page for a moment."""
    while True:
        time.sleep(SWEEP_SECONDS)
        start = time.thread_time()
        gc.collect()
        if time.thread_time() - start > _BRIEF:
            gc.unfreeze()
            gc.collect()
            gc.freeze()
        memory.give_back()
