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
    """Stops a cancelled job. Like Ctrl-C, it passes every `except Exception` on its way out."""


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
    """One run of a job's task. It keeps the job's record up to date."""

    def __init__(self, job: Job, allowed_seconds: float) -> None:
        self.job = job
        self.allowed_seconds = allowed_seconds
        self.earlier_seconds = job.seconds  # spent in earlier attempts
        self.began = self.last_written = time.monotonic()
        self.step = ""
        self.step_began = self.began
        self.done_at_step_start = 0  # not 0 where training resumes from a checkpoint
        self.losses: Sequence[float] = ()

    def run(self) -> None:
        try:
            self.progress("Starting", 0, 0)
            task = named(self.job.function)
            self.finish(task(JobContext(self.progress, self.curve), **self.job.arguments))
        except Cancelled:
            self.update(state=JobState.CANCELLED)
        except ShowWorkError as error:
            self.fail(str(error))
        except MemoryError:
            self.fail("The machine ran out of memory.")
        except OSError as error:
            self.fail(f"The system refused: {error.strerror or error}.")
        except Exception as error:
            logging.getLogger(__name__).exception("The job %r failed", self.job.title)
            self.fail(f"It met a fault in the app: {error!r:.300}")

    def progress(self, step: str, done: int, total: int) -> None:
        now = time.monotonic()
        if step != self.step:
            self.step, self.step_began, self.done_at_step_start = step, now, done
        elif now - self.last_written < PAUSE:
            return
        if self.job.cancelling or not self.job.folder.exists():
            raise Cancelled
        if now - self.began > self.allowed_seconds:
            raise InputError(
                f"On a shared app a job may take {self.allowed_seconds / 60:g} minutes, and this "
                "one took longer. Use fewer rows or a smaller model, or run the app on your own "
                "machine."
            )
        left = None
        if done > self.done_at_step_start:
            seconds_each = (now - self.step_began) / (done - self.done_at_step_start)
            left = seconds_each * max(total - done, 0)
        self.update(
            state=JobState.RUNNING, step=step, done=int(done), total=int(total), seconds_left=left
        )

    def curve(self, losses: Sequence[float]) -> None:
        self.losses = losses

    def finish(self, result: JobResult) -> None:
        folder = self.job.folder
        notes = "".join(f"{note}\n" for note in result.notes)
        workspace.current().check_room(len(notes) + sum(map(len, result.files.values())))
        (folder / records.FILES).mkdir(exist_ok=True)
        for name, content in result.files.items():
            if not re.fullmatch(r"\w[\w.-]*", name):
                raise ValueError(f"{name!r} is not a plain file name")
            (folder / records.FILES / name).write_bytes(content)
        (folder / records.NOTES).write_text(notes, encoding="utf-8", errors="replace")
        self.update(
            state=JobState.DONE,
            message=result.summary,
            scores={label: str(score) for label, score in result.scores.items()},
            notes=list(result.notes[:NOTES_KEPT]),
            note_count=len(result.notes),
            files=list(result.files),
            links=list(result.links),
        )

    def fail(self, message: str) -> None:
        self.update(state=JobState.FAILED, message=message)

    def update(self, **changes: Any) -> None:
        self.last_written = time.monotonic()
        seconds = self.earlier_seconds + self.last_written - self.began
        curve = _averaged(self.losses) or self.job.curve
        self.job = replace(self.job, seconds=seconds, curve=curve, **changes)
        with suppress(OSError):  # on a full disk the job goes on, and is last seen as interrupted
            records.write(self.job)


def _averaged(losses: Sequence[float]) -> list[tuple[int, float]]:
    """At most `CURVE_POINTS` points: the last step of each stretch of losses, and their mean."""
    size = max(math.ceil(len(losses) / CURVE_POINTS), 1)
    points = []
    for start in range(0, len(losses), size):
        stretch = losses[start : start + size]
        mean = fmean(stretch)
        if math.isfinite(mean):
            points.append((start + len(stretch), round(mean, 4)))
    return points
