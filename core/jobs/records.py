"""A job on disk: a folder with its order, its latest state and the files that it left.

Whoever runs a job holds its lock, which the system lets go of when that process dies. That, and no
process id or heartbeat, is how a running job is told from an interrupted one.
"""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from ..errors import ArtefactError
from ..links import PageLink

T = TypeVar("T")

FORMAT_VERSION = 1
RECORD, CANCEL, NOTES, FILES, LOG = "job.json", "cancel", "notes.txt", "files", "log.txt"


class JobState(StrEnum):
    """Where a job stands. Job records store these values."""

    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"
    UNREADABLE = "unreadable"  # its record is damaged, or of a newer release


@dataclass(frozen=True)
class Job:
    """A job as its record last described it."""

    folder: Path
    title: str
    function: str
    arguments: Mapping[str, Any]
    created: float
    state: JobState = JobState.WAITING
    step: str = ""  # what is being done; `done`, `total` and `seconds_left` are of this step
    done: int = 0
    total: int = 0
    seconds_left: float | None = None
    seconds: float = 0.0  # spent so far, over all attempts
    curve: Sequence[Sequence[float]] = ()  # (step, loss), averaged down to a few hundred points
    message: str = ""  # the result's summary, or why it failed
    scores: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()  # the first few; `all_notes` reads the rest
    note_count: int = 0
    files: Sequence[str] = ()
    links: Sequence[PageLink] = ()

    @property
    def id(self) -> str:
        """Its folder's name, which sorts by the time it was ordered."""
        return self.folder.name

    @property
    def subject(self) -> str:
        """The subject of its task, or "" if its record cannot be read."""
        return self.function.partition(".")[0]

    @property
    def active(self) -> bool:
        """Whether it is waiting or running."""
        return self.state in (JobState.WAITING, JobState.RUNNING)

    @property
    def can_resume(self) -> bool:
        """Whether it stopped before its end."""
        return self.state in (JobState.FAILED, JobState.CANCELLED, JobState.INTERRUPTED)

    @property
    def cancelling(self) -> bool:
        """Whether it has been asked to stop."""
        return (self.folder / CANCEL).exists()

    def file(self, name: str) -> bytes:
        """The content of one of its `files`."""
        return (self.folder / FILES / name).read_bytes()

    def all_notes(self) -> str:
        """Every note of a finished job, one a line."""
        return (self.folder / NOTES).read_text(encoding="utf-8")


def read(folder: Path) -> Job:
    """The job in `folder`. Raises `ArtefactError` if its record is damaged or too new."""
    try:
        record = json.loads(_with_retries((folder / RECORD).read_bytes))
        if record.pop("format_version") > FORMAT_VERSION:
            raise ArtefactError(f"The job in {folder} was made by a newer release, which opens it.")
        record["state"] = JobState(record["state"])
        record["links"] = [PageLink(**link) for link in record["links"]]
        return Job(folder, **record)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise ArtefactError(f"The record of the job in {folder} is damaged.") from error


def write(job: Job) -> None:
    """Replace the record in one step. Only one thread at a time writes a job's record."""
    record = {"format_version": FORMAT_VERSION, **asdict(job)}
    del record["folder"]
    temporary = job.folder / f"{RECORD}.part"
    temporary.write_text(json.dumps(record), encoding="utf-8")
    _with_retries(lambda: temporary.replace(job.folder / RECORD))


def lock(folder: Path) -> FileLock:
    """The lock that is held for as long as the job in `folder` runs."""
    return FileLock(folder / "running.lock")


def is_held(folder: Path) -> bool:
    """Whether some process is running the job in `folder`."""
    try:
        with lock(folder).acquire(blocking=False):
            return False
    except Timeout:
        return True
    except OSError:  # nobody can be running a job in a folder that is read-only or gone
        return False


def _with_retries(action: Callable[[], T]) -> T:
    """Windows refuses to replace a file that is being read, and the reverse, for a moment."""
    for _ in range(20):
        try:
            return action()
        except PermissionError:
            time.sleep(0.02)
    return action()
