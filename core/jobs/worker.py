"""Carrying out one job, in a process of its own or on the shared thread."""

import logging
import math
import os
import re
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from filelock import Timeout

from ..errors import InputError, ShowWorkError
from ..storage import workspace
from . import records
from .records import Job, JobState
from .work import JobContext, JobResult, named

PAUSE = 0.4  # seconds between writes of the record
GRACE = 15  # seconds that a cancelled process has to stop by itself
CURVE_POINTS = 200
NOTES_KEPT = 8


class Cancelled(BaseException):
    """Like Ctrl-C, it passes every `except Exception` on its way out."""


def run(folder: Path) -> None:
    """Run the job in `folder` in the current workspace, and record how it ended."""
    with suppress(Timeout), records.lock(folder).acquire(timeout=5):
        job = records.read(folder)
        if job.state is JobState.WAITING:  # else another process has had it
            _Attempt(job, workspace.current().limits.job_seconds).run()


def run_alone(folder: Path) -> None:
    """As `run`, in a process that is ended if it does not heed a cancellation."""

    def watch() -> None:
        while not (folder / records.CANCEL).exists() and folder.exists():
            time.sleep(0.5)
        time.sleep(GRACE)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    run(folder)


class _Attempt:
    def __init__(self, job: Job, seconds: float) -> None:
        self.job, self.allowed, self.earlier = job, seconds, job.seconds
        self.began = self.written = time.monotonic()
        self.step, self.since, self.first = "", self.began, 0  # the step's first report
        self.losses: Sequence[float] = ()

    def run(self) -> None:
        try:
            self.progress("Starting", 0, 0)
            work = JobContext(self.progress, self.curve)
            self.finish(named(self.job.function)(work, **self.job.arguments))
        except Cancelled:
            self.note(state=JobState.CANCELLED)
        except ShowWorkError as error:
            self.note(state=JobState.FAILED, message=str(error))
        except MemoryError:
            self.note(state=JobState.FAILED, message="The machine ran out of memory.")
        except OSError as error:
            self.note(
                state=JobState.FAILED, message=f"The system refused: {error.strerror or error}."
            )
        except Exception as error:
            logging.getLogger(__name__).exception("The job %r failed", self.job.title)
            self.note(state=JobState.FAILED, message=f"It met a fault in the app: {error!r:.300}")

    def progress(self, step: str, done: int, total: int) -> None:
        now = time.monotonic()
        if step != self.step:
            self.step, self.since, self.first = step, now, done
        elif now - self.written < PAUSE:
            return
        if self.job.cancelling or not self.job.folder.exists():
            raise Cancelled
        if now - self.began > self.allowed:
            raise InputError(
                f"On a shared app a job may take {self.allowed / 60:g} minutes, and this one took "
                "longer. Use fewer rows or a smaller model, or run the app on your own machine."
            )
        pace = (now - self.since) / (done - self.first) if done > self.first else None
        left = None if pace is None else pace * max(total - done, 0)
        self.note(
            state=JobState.RUNNING, step=step, done=int(done), total=int(total), seconds_left=left
        )

    def curve(self, losses: Sequence[float]) -> None:
        self.losses = losses

    def finish(self, outcome: JobResult) -> None:
        folder, notes = self.job.folder, "".join(f"{note}\n" for note in outcome.notes)
        workspace.current().check_room(len(notes) + sum(map(len, outcome.files.values())))
        (folder / records.FILES).mkdir(exist_ok=True)
        for name, content in outcome.files.items():
            if not re.fullmatch(r"\w[\w.-]*", name):
                raise ValueError(f"{name!r} is not a plain file name")
            (folder / records.FILES / name).write_bytes(content)
        (folder / records.NOTES).write_text(notes, encoding="utf-8", errors="replace")
        self.note(
            state=JobState.DONE,
            message=outcome.summary,
            scores={label: str(score) for label, score in outcome.scores.items()},
            notes=list(outcome.notes[:NOTES_KEPT]),
            note_count=len(outcome.notes),
            files=list(outcome.files),
            links=list(outcome.links),
        )

    def note(self, **changes: Any) -> None:
        self.written = time.monotonic()
        seconds = self.earlier + self.written - self.began
        curve = _thinned(self.losses) or self.job.curve
        self.job = replace(self.job, seconds=seconds, curve=curve, **changes)
        with suppress(OSError):  # on a full disk the job goes on, and is last seen as interrupted
            records.write(self.job)


def _thinned(losses: Sequence[float]) -> list[tuple[int, float]]:
    size = math.ceil(len(losses) / CURVE_POINTS) or 1
    means = ((at, fmean(losses[at : at + size])) for at in range(0, len(losses), size))
    return [(min(at + size, len(losses)), round(m, 4)) for at, m in means if math.isfinite(m)]
