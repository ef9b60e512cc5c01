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
_BRIEF_COLLECTION = 0.06  # seconds of processor time
_VARIABLES = {
    # The threads of one matrix product spin while they wait for a core that a page is using.
    "OMP_NUM_THREADS": "1",
    # Each run of a page has a new thread, and allocators hoard free memory for each thread.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}
# The same for glibc's allocator. The numbers of the options are from its malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_MALLOC_OPTIONS = {_M_ARENA_MAX: 2, _M_MMAP_THRESHOLD: 2**20, _M_TRIM_THRESHOLD: 2**24}

_added_variables: set[str] = set()


@cache
def prepare() -> None:
    """Tune this process for a crowd. Only the first call does anything."""
    from threadpoolctl import threadpool_limits

    for name, value in _VARIABLES.items():  # for libraries that are loaded later
        if name not in os.environ:
            _added_variables.add(name)
            os.environ[name] = value
    threadpool_limits(1)
    if "pyarrow" in sys.modules:
        import pyarrow

        pyarrow.set_memory_pool(pyarrow.system_memory_pool())
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            for option, setting in _MALLOC_OPTIONS.items():
                ctypes.CDLL(None).mallopt(option, setting)
    # A search gives the interpreter up at each of its thousands of steps, and must get it back.
    sys.setswitchinterval(0.001)
    threading.Thread(target=_sweep, name="sweep", daemon=True).start()


def untuned_environment() -> dict[str, str]:
    """The environment without what `prepare` added, for a process that may use every core."""
    return {name: value for name, value in os.environ.items() if name not in _added_variables}


def _sweep() -> None:
    """Free the cycles that finished pages leave behind.

    A slow collection stops every page. So after one, what is alive (libraries and models) is
    frozen, and later collections pass it over.
    """
    while True:
        time.sleep(SWEEP_SECONDS)
        start = time.thread_time()
        gc.collect()
        if time.thread_time() - start > _BRIEF_COLLECTION:
            gc.unfreeze()
            gc.collect()
            gc.freeze()
        memory.give_back()
