"""What a job's function is given, and what it gives back.

    @jobs.task("stories.tasks:solve")
    def solve(work: jobs.JobContext, *, dataset: str) -> jobs.JobResult: ...

Its arguments are JSON, so a large input is stored as a data set first and named. To resume a job
is to call its function again, which goes on from any checkpoint that it kept. Cancelling raises
from inside `work.progress`, so a function that reports often stops promptly.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from .. import subjects
from ..errors import InputError
from ..links import PageLink
from ..progress import Progress, silent

PACKAGE = __name__.removesuffix(".jobs.work")  # "core", or installed "showwork.core"


@dataclass(frozen=True)
class JobContext:
    """Where a task reports its progress. The command line makes its own: `JobContext(progress)`."""

    progress: Progress = silent
    curve: Callable[[Sequence[float]], None] = lambda losses: None  # every loss so far, in order


@dataclass(frozen=True)
class JobResult:
    """What a finished job leaves. All of its text is plain, and is shown as it is."""

    summary: str
    scores: Mapping[str, str] = field(default_factory=dict)  # by what each measures
    notes: Sequence[str] = ()  # what was left out or should be doubted, however many
    files: Mapping[str, bytes] = field(default_factory=dict)  # to download, by plain file name
    links: Sequence[PageLink] = ()


Task = Callable[..., JobResult]
T = TypeVar("T", bound=Task)
_tasks: dict[str, Task] = {}


def task(name: str) -> Callable[[T], T]:
    """Mark a function in a subject's `tasks.py` as one that a job may run.

    `name` begins with the subject and a dot. Job records store it, so it must never change.
    """

    def register(function: T) -> T:
        _tasks[name] = function
        return function

    return register


def name_of(function: Task) -> str:
    """The name under which `function` was marked as a task."""
    for name, marked in _tasks.items():
        if marked is function:
            return name
    raise InputError(f"{function.__name__!r} is not something that a job can run.")


def named(name: str) -> Task:
    """The task called `name`. Only the `tasks.py` of a known subject is imported to find it."""
    subject = name.partition(".")[0]
    if name not in _tasks and subject in subjects.REGISTRY:
        subjects.import_part(subject, "tasks")
    if name not in _tasks:
        raise InputError(f"{name!r} is not something that a job can run.")
    return _tasks[name]
