"""Starting, listing, cancelling and resuming the jobs of the person being served.

On a person's own machine each job is a process, which outlives the server. On a shared host all
jobs take turns on one thread of the server, so that they share its loaded models.
"""

import json
import logging
import os
import secrets
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import ArtefactError, InputError
from ..serving import tuning
from ..storage import workspace
from ..storage.workspace import Workspace
from . import records, worker
from .records import Job, JobState
from .work import PACKAGE, Task, name_of

MAX_QUEUED = 20  # on a shared host, of all visitors together

_lock = threading.RLock()
_processes: dict[Path, subprocess.Popen[bytes]] = {}
# A shared host's jobs, by folder. The first is being run, by a thread that ends with the last.
_queue: dict[Path, Workspace] = {}


def submit(function: Task, arguments: Mapping[str, Any], title: str) -> Job:
    """Start `function(work, **arguments)` in the current workspace, and return its job."""
    current = workspace.current()
    arguments = json.loads(json.dumps(arguments))  # as the record will give them back
    folder = _root() / f"{time.time_ns():020}-{secrets.token_hex(3)}"
    job = Job(folder, title, name_of(function), arguments, time.time())
    with _lock:
        _admit(job, current)
        most = current.limits.kept_jobs
        if len(listing()) >= most:
            raise InputError(f"A shared app keeps {most} jobs of yours. Remove one.")
        current.check_room(len(json.dumps(arguments)))
        _start(job, current)
    return job


def resume(job: Job) -> None:
    """Run a stopped job again. Training goes on from its last checkpoint."""
    current = workspace.current()
    with _lock:
        job = _current(job.folder)
        if job.can_resume:
            _admit(job, current)
            _start(replace(job, state=JobState.WAITING, message="", seconds_left=None), current)


def cancel(job: Job) -> None:
    """Ask a job to stop. One that is still waiting leaves the queue at once."""
    with _lock, suppress(OSError):
        (job.folder / records.CANCEL).touch()
        if ahead_of(job) > 0:
            del _queue[job.folder]


def remove(job: Job) -> None:
    """Delete a job's record and files. The models and runs that it made stay."""
    with _lock:
        if (job.folder / records.RECORD).exists() and _current(job.folder).active:
            raise InputError("This job is still running. Cancel it first.")
        shutil.rmtree(job.folder, ignore_errors=True)  # Windows keeps a log that is still open
        with workspace.writing(job.folder):
            (job.folder / records.RECORD).unlink(missing_ok=True)


def listing() -> list[Job]:
    """This person's jobs, the newest first."""
    found = sorted(_root().glob(f"*/{records.RECORD}"), reverse=True)
    jobs = [_current(record.parent) for record in found]
    # A job that was removed in the meantime would show as unreadable.
    return [job for job in jobs if (job.folder / records.RECORD).exists()]


def ahead_of(job: Job) -> int:
    """How many jobs, of any visitor, come before this one."""
    with _lock:
        return list(_queue).index(job.folder) if job.folder in _queue else 0


def _root() -> Path:
    return workspace.current().folder.absolute() / "jobs"


def _current(folder: Path) -> Job:
    """The job in `folder`. If its record says that it is active and nobody runs it, it stopped."""
    job = _read(folder)
    if job.active and not _is_alive(folder):
        job = _read(folder)  # it may have ended in good order just now
        if job.active:
            state = JobState.CANCELLED if job.cancelling else JobState.INTERRUPTED
            return replace(job, state=state)
    return job


def _read(folder: Path) -> Job:
    try:
        return records.read(folder)
    except ArtefactError as error:
        return Job(folder, f"Job {folder.name}", "", {}, 0, JobState.UNREADABLE, message=str(error))


def _is_alive(folder: Path) -> bool:
    with _lock:
        for ended in [key for key, process in _processes.items() if process.poll() is not None]:
            del _processes[ended]
        return folder in _queue or folder in _processes or records.is_held(folder)


def _admit(job: Job, current: Workspace) -> None:
    """Refuse a job that is running already, or for which there is no place."""
    active = [other for other in listing() if other.active]
    if any((other.function, other.arguments) == (job.function, job.arguments) for other in active):
        raise InputError("The same job is running already.")
    if len(active) >= current.limits.active_jobs:
        raise InputError(f"You have {len(active)} jobs going. Wait for one to end, or cancel it.")
    if current.is_shared and len(_queue) >= MAX_QUEUED:
        raise InputError("This shared app has too many jobs waiting. Try again in a few minutes.")


def _start(job: Job, current: Workspace) -> None:
    with workspace.writing(job.folder):
        job.folder.mkdir(parents=True, exist_ok=True)
        (job.folder / records.CANCEL).unlink(missing_ok=True)
        records.write(job)
        if not current.is_shared:
            _processes[job.folder] = _spawn(job.folder)
            return
    _queue[job.folder] = current
    if len(_queue) == 1:
        threading.Thread(target=_run_queue, name="jobs", daemon=True).start()


def _spawn(folder: Path) -> subprocess.Popen[bytes]:
    above_package = Path(__file__).resolve().parents[len(PACKAGE.split(".")) + 1]
    path = os.pathsep.join(filter(None, [str(above_package), os.environ.get("PYTHONPATH")]))
    flags = 0
    if sys.platform == "win32":  # apart from the server's console, and from its Ctrl-C
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    with (folder / records.LOG).open("ab") as log:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", f"{PACKAGE}.jobs", str(folder)],
            env=tuning.untuned_environment() | {"PYTHONPATH": path},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=flags,
        )


def _run_queue() -> None:
    while True:
        with _lock:
            folder, its_workspace = next(iter(_queue.items()))
        try:
            with workspace.using(its_workspace):
                worker.run(folder)
        except Exception:  # such as a visitor's folder that has gone; the others still get a turn
            logging.getLogger(__name__).exception("A job could not be run")
        with _lock:
            del _queue[folder]
            if not _queue:
                return
