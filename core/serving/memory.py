"""Large things that are loaded once, shared by all threads, and let go when room is needed.

Sizes are the callers' estimates. Room is made before a load, so that the old and the new are not
in memory together; ready-made caches evict only afterwards. What was used longest ago goes first.
A thing that is evicted while a thread still uses it lives until that use ends.
"""

import ctypes
import gc
import os
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from ..errors import InputError

DEFAULT_MEGABYTES = 900
LARGE_MEGABYTES = 20  # from here on, it is worth returning freed memory to the system

T = TypeVar("T")


@dataclass(eq=False)
class _Slot:
    megabytes: float
    lock: threading.Lock = field(default_factory=threading.Lock)
    loaded: bool = False
    value: Any = None


_lock = threading.Lock()
_slots: OrderedDict[Hashable, _Slot] = OrderedDict()  # the one used longest ago comes first
_evicted: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()


def keep(key: Hashable, load: Callable[[], T], megabytes: float) -> T:
    """The thing kept under `key`. If there is none, `load` makes it, and it counts as `megabytes`.

    Whoever asks for it during the load waits for that load.
    """
    with _lock:
        slot = _slots.setdefault(key, _Slot(megabytes))
        _slots.move_to_end(key)
    with slot.lock:
        if not slot.loaded:
            try:
                slot.value = _evicted.get(key)  # another thread may still be using it
                _make_room(slot)
                if slot.value is None:
                    slot.value = load()
                slot.loaded = True
            finally:
                with _lock:  # a failed load leaves no trace, and a waiting thread tries anew
                    if slot.loaded:
                        _slots[key] = slot
                    else:
                        _slots.pop(key, None)
            if megabytes >= LARGE_MEGABYTES:
                give_back()
        return cast(T, slot.value)


def holds(key: Hashable) -> bool:
    """Whether `keep` would answer at once."""
    slot = _slots.get(key)
    return slot is not None and slot.loaded


def clear() -> None:
    """Let go of everything."""
    with _lock:
        _slots.clear()
        _evicted.clear()


def budget() -> float:
    """The megabytes that all kept things may take together: `$SHOWWORK_MEMORY`, or the default."""
    given = os.environ.get("SHOWWORK_MEMORY") or str(DEFAULT_MEGABYTES)
    if not given.strip().isdecimal():
        raise InputError(f"SHOWWORK_MEMORY must be a whole number of megabytes, not {given!r}.")
    return int(given)


def installed_bytes() -> int:
    """The machine's memory, or its container's limit. Where neither is told, 4 GB is assumed."""
    sizes = []
    with suppress(AttributeError, ValueError, OSError):
        sizes.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for file in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(ValueError, OSError):
            sizes.append(int(Path("/sys/fs/cgroup", file).read_text()))
    return min((size for size in sizes if size > 0), default=4_000_000_000)


def give_back() -> None:
    """Return freed memory to the system, which glibc would otherwise hold for later."""
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            ctypes.CDLL(None).malloc_trim(0)


def _make_room(wanted: _Slot) -> None:
    """Evict the things used longest ago, until `wanted` fits in the budget or nothing is left."""
    limit, freed = budget(), 0.0
    with _lock:
        excess = sum(slot.megabytes for slot in _slots.values()) - limit
        for key in list(_slots):
            if freed >= excess:
                break
            if _slots[key].loaded and _slots[key] is not wanted:
                freed += _slots[key].megabytes
                with suppress(TypeError):  # not everything can be referred to weakly
                    _evicted[key] = _slots[key].value
                del _slots[key]
    if freed >= LARGE_MEGABYTES:
        gc.unfreeze()  # a shared host freezes what has long been there
        gc.collect()
        give_back()
