"""The workspace: the one answer to "whose is this, and what may they do?".

It is decided once for a browser session, a job or a command. The machine's owner works in the
writable cache. Each visitor to a shared host has a folder of their own inside it, which is limited
in size and is removed a while after their last visit.
"""

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from ..errors import ArtefactError, InputError
from ..serving import limits
from ..serving.limits import Limits

ROOT = Path(__file__).resolve().parents[2]
SHIPPED = ROOT / "cache"
VISITOR_HOURS = 24

T = TypeVar("T")


@dataclass(frozen=True)
class Workspace:
    """Where one person's models, sets, runs, jobs and notes lie, and the limits on that person."""

    folder: Path
    limits: Limits
    is_shared: bool  # whether the person shares the server with strangers

    def check_room(self, size: int, replacing: Path | None = None) -> None:
        """Refuse `size` more bytes if they do not fit. The folder `replacing` will be freed."""
        if not self.is_shared:
            return
        if replacing:
            size -= _bytes_in(replacing)
        if _bytes_in(self.folder) + size > self.limits.stored_bytes:
            raise InputError(
                f"A visitor to a shared app can keep {self.limits.stored_bytes / 1e6:g} MB, and "
                "this would be more. Delete a model or a data set of yours, or run the app on your "
                "own machine."
            )
        if _bytes_in(_visitors()) + size > self.limits.all_visitors_bytes:
            raise InputError("This shared app has no room left. Run it on your own machine.")


find_session: Callable[[], Workspace | None] | None = None
"""Set by the app: the workspace of the browser session that this thread serves, if any."""

_chosen: ContextVar[Workspace | None] = ContextVar("workspace", default=None)


def current() -> Workspace:
    """The workspace set by `using`, else that of the browser session, else the owner's."""
    chosen = _chosen.get()
    if chosen is None and find_session is not None:
        chosen = find_session()
    return chosen or of_owner()


def of_owner() -> Workspace:
    """The workspace of the machine's owner, in which every command runs."""
    return Workspace(writable_cache(), limits.OWNER, is_shared=False)


def of_visitor(secret: str) -> Workspace:
    """The workspace of whoever holds `secret`. The folder's name, which errors show, hides it."""
    name = hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]
    return Workspace(_visitors() / name, limits.VISITOR, is_shared=True)


@contextmanager
def using(workspace: Workspace) -> Iterator[None]:
    """Make `workspace` the current one inside a `with` block, on this thread."""
    token = _chosen.set(workspace)
    try:
        yield
    finally:
        _chosen.reset(token)


def bound(function: Callable[[], T]) -> Callable[[], T]:
    """Tie `function` to the current workspace, so that another thread can call it later."""
    workspace = current()

    def call() -> T:
        with using(workspace):
            return function()

    return call


def note_visit(visitor: Workspace) -> None:
    """Keep a visitor's folder for `VISITOR_HOURS` from now."""
    with suppress(OSError):  # they may have stored nothing yet
        os.utime(visitor.folder)


def welcome(visitor: Workspace) -> None:
    """Note that a visitor has come, and remove the folders of those who have long gone."""
    note_visit(visitor)
    for other in _visitors().glob("*"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > VISITOR_HOURS * 3600:
                shutil.rmtree(other)


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Inside a `with` block, turn the system's refusal to write `folder` into a clear error."""
    try:
        yield
    except OSError as error:
        raise ArtefactError(
            f"Could not write {folder}: {error.strerror or error}. "
            "Set SHOWWORK_CACHE to a folder that you can write to, on a disk that has room."
        ) from error


def in_checkout() -> bool:
    """Whether the project runs from a git checkout, and not as an installed package."""
    return (ROOT / "pyproject.toml").is_file()


def writable_cache() -> Path:
    """`$SHOWWORK_CACHE`, else `cache/local` in a checkout, else the user's cache folder."""
    chosen = os.environ.get("SHOWWORK_CACHE")
    if chosen:
        return Path(chosen).expanduser()
    return SHIPPED / "local" if in_checkout() else user_cache_path("showwork")


def _visitors() -> Path:
    return writable_cache() / "visitors"


def _bytes_in(folder: Path) -> int:
    total = 0
    for parent, _, files in os.walk(folder):
        for file in files:
            with suppress(OSError):  # another thread may have just replaced it
                total += Path(parent, file).stat().st_size
    return total
