"""What a job's function is given, and what it gives back.

    @jobs.task
    def solve(work: jobs.Work, *, dataset: str) -> jobs.Outcome: ...

Its arguments are JSON, so a large input is stored as a data set first and named. To resume a job
is to call its function again, which goes on from any checkpoint that it kept. Cancelling raises
from inside `work.progress`, so a function that reports often stops promptly.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TypeVar

from ..belongings import SUBJECTS
from ..errors import InputError
from ..progress import Progress, silent

PACKAGE = __name__.removesuffix(".jobs.work")  # "core", or installed "showwork.core"


@dataclass(frozen=True)
class Work:
    """Where a function reports. The command line makes its own: `Work(progress)`."""

    progress: Progress = silent
    curve: Callable[[Sequence[float]], None] = lambda losses: None  # every loss so far, in order


@dataclass(frozen=True)
class Link:
    """A page on which to see a result."""

    page: str
    label: str
    query: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    """All of its text is plain, and is shown as it is."""

    summary: str
    scores: Mapping[str, str] = field(default_factory=dict)  # by what each measures
    notes: Sequence[str] = ()  # what was left out or should be doubted, however many
    files: Mapping[str, bytes] = field(default_factory=dict)  # to download, by plain file name
    links: Sequence[Link] = ()


Task = Callable[..., Outcome]
T = TypeVar("T", bound=Task)
_tasks: dict[str, Task] = {}


def task(function: T) -> T:
    """Mark a function of one of the three subjects as one that a job may run."""
    _tasks[name_of(function)] = function
    return function


def name_of(function: Task) -> str:
    return f"{function.__module__.removeprefix(f'{PACKAGE}.')}:{function.__qualname__}"


def named(name: str) -> Task:
    """The marked function called `name`. Nothing outside the subjects is even imported."""
    module = name.partition(":")[0]
    parts = module.split(".")
    if name not in _tasks and parts[0] in SUBJECTS and all(map(str.isidentifier, parts)):
        try:
            import_module(f"{PACKAGE}.{module}")
        except ModuleNotFoundError as error:
            if not (error.name or "").startswith(PACKAGE):
                raise
    if name not in _tasks:
        raise InputError(f"{name!r} is not something that a job can run.")
    return _tasks[name]
