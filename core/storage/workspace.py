"""Where files go, and whose they are.

On a person's own machine everything lies in the writable cache. On a shared host each visitor has
a folder of their own inside it, bounded in size and removed a while after their last visit.
"""

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from platformdirs import user_cache_path

from ..errors import InputError

ROOT = Path(__file__).resolve().parents[2]
SHIPPED = ROOT / "cache"

VISITOR_BYTES = 50_000_000
ALL_VISITORS_BYTES = 2_000_000_000
VISITOR_HOURS = 24

find_owner: Callable[[], Path | None] | None = None
"""Set by the app: the folder of the visitor whom this thread serves, if they have their own."""

_owner: ContextVar[Path | None] = ContextVar("owner", default=None)


def in_checkout() -> bool:
    return (ROOT / "pyproject.toml").is_file()


def writable_cache() -> Path:
    """`$SHOWWORK_CACHE`, else `cache/local` in a checkout, else the user's cache folder."""
    if chosen := os.environ.get("SHOWWORK_CACHE"):
        return Path(chosen).expanduser()
    return SHIPPED / "local" if in_checkout() else user_cache_path("showwork")


def own_folder() -> Path:
    """Where the models, data sets, runs, jobs and notes of the person being served lie."""
    return _owner.get() or (find_owner and find_owner()) or writable_cache()


def serves_a_visitor() -> bool:
    """Whether this thread works for a visitor to a shared host, not for the machine's owner."""
    return own_folder().parent == _visitors()


@contextmanager
def owned_by(folder: Path) -> Iterator[None]:
    """Work for the owner of `folder`, in a thread or a process that serves no page."""
    token = _owner.set(folder)
    try:
        yield
    finally:
        _owner.reset(token)


def visitor_folder(secret: str) -> Path:
    """The folder of whoever holds `secret`. Its name, which errors show, hides that."""
    return _visitors() / hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]


def welcome(folder: Path) -> None:
    """Note that a visitor has come, and remove the folders of those who have long gone."""
    with suppress(OSError):
        os.utime(folder)
    for other in _visitors().glob("*"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > VISITOR_HOURS * 3600:
                shutil.rmtree(other)


def check_room(size: int, replacing: Path | None = None) -> None:
    """Refuse a visitor `size` more bytes if they do not fit. The machine's owner has no limit."""
    if not serves_a_visitor():
        return
    folder = own_folder()
    size -= _size(replacing) if replacing else 0
    if _size(folder) + size > VISITOR_BYTES:
        raise InputError(
            f"A visitor to a shared app can keep {VISITOR_BYTES / 1e6:g} MB, and this would be "
            "more. Delete a model or a data set of yours, or run the app on your own machine."
        )
    if _size(folder.parent) + size > ALL_VISITORS_BYTES:
        raise InputError("This shared app has no room left. Run it on your own machine.")


def _visitors() -> Path:
    return writable_cache() / "visitors"


def _size(folder: Path) -> int:
    total = 0
    for parent, _, files in os.walk(folder):
        for file in files:
            with suppress(OSError):  # another thread may have just replaced it
                total += Path(parent, file).stat().st_size
    return total
